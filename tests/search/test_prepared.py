"""Prepared grids against the oracle and the published lengths."""

import math
import pickle
from unittest import mock

import numpy as np
import oracle
import pytest
from budget import examples
from forcing import has_landmarks
from hypothesis import given
from worlds import (
    any_world,
    draws,
    grid_for,
    happens,
    pick,
    some,
)

import gridway as gw
from gridway.formats.maps.movingai import read_map, read_scenario
from gridway.search.index import corner_graph as corners
from gridway.search.index import hierarchy


def is_prepared(grid):
    return "prepared" in repr(grid)


@pytest.mark.parametrize("moves", ["orthogonal", "octile"])
@pytest.mark.parametrize("share", [0.002, 0.08, 0.12, 0.3, 0.4])
@pytest.mark.slow
def test_larger_grids_cost_the_same_as_unprepared(moves, share):
    rng = np.random.default_rng(7)
    plain = gw.Grid(walls=rng.random((130, 190)) < share, moves=moves)
    starts, goals = rng.choice(np.argwhere(~plain.walls), (2, 1500))
    grid = plain.prepare()
    if share in (0.08, 0.12):
        assert has_landmarks(grid) if moves == "octile" else not is_prepared(grid)
    else:
        assert not has_landmarks(grid)
    assert np.array_equal(grid.distances(starts, goals), plain.distances(starts, goals))


@examples(150)
@given(draws())
def test_tables_on_any_grid_prepared_or_not(draw):
    world = any_world(draw, side=6)
    grid = grid_for(world).prepare() if happens(draw, 0.5) else grid_for(world)
    starts, goals = (some(draw, world.open_cells(), 0, pick(draw, [2, 20])) for _ in range(2))
    table = grid.table(starts, goals, workers=pick(draw, [1, 2]))
    assert table.shape == (len(starts), len(goals))
    for start, row in zip(starts, table, strict=True):
        expected = oracle.distances(world, [start])
        assert all(oracle.same(cost, expected.get(goal, math.inf)) for goal, cost in zip(goals, row, strict=True))


@pytest.mark.slow
def test_every_published_length(data):
    scenarios = sorted((data / "movingai").glob("*.scen"))
    assert scenarios
    for scenario in scenarios:
        rows = list(read_scenario(scenario.read_text()))
        walls = read_map((scenario.parent / rows[0].map_name.rpartition("/")[2]).read_text())
        rows = [row for row in rows if not (walls[row.start] or walls[row.goal])]
        grid = gw.Grid(walls=walls, moves="octile").prepare()
        assert is_prepared(grid)
        paths = grid.paths([row.start for row in rows], [row.goal for row in rows])
        for row, path in zip(rows, paths, strict=True):
            assert abs(path.cost - row.length) <= row.tolerance
        for row, path in list(zip(rows, paths, strict=True))[::7]:
            (down, right), (rows_at, cols_at) = path.directions.T, path.cells[:-1].T
            assert (tuple(path.cells[0]), tuple(path.cells[-1])) == (row.start, row.goal)
            assert np.abs(path.directions).max(initial=0) <= 1
            assert not (
                walls[rows_at, cols_at] | walls[rows_at + down, cols_at] | walls[rows_at, cols_at + right]
            ).any()
            assert math.isclose(np.hypot(down, right).sum(), path.cost)


def test_changes_leave_no_stale_index():
    grid = gw.Grid(walls=[[0, 0, 0], [0, 1, 0], [0, 0, 0]]).prepare()
    assert grid.edit(block=(0, 1)).distance((0, 0), (0, 2)) == 6
    assert grid.edit(clear=(1, 1)).distance((1, 0), (1, 2)) == 2
    assert grid.edit(cost=((0, 1), 9)).distance((0, 0), (0, 2)) == 6
    assert grid.distance((0, 0), (0, 2), avoid=(0, 1)) == 6
    assert grid.inflate(1).distance((0, 0), (0, 2)) == math.inf
    assert gw.Maze(grid, (0, 0), (0, 2)).replace(wrap=True).solve().cost == 1
    assert grid.distance((0, 0), (0, 2)) == 2


@pytest.mark.parametrize(("moves", "share"), [("orthogonal", 0.3), ("octile", 0.3), ("octile", 0.1)])
def test_progress_rises_to_one_and_can_interrupt(moves, share):
    grid, shares = gw.Grid(walls=np.random.default_rng(0).random((90, 90)) < share, moves=moves), []
    grid.prepare(shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    with pytest.raises(KeyboardInterrupt):
        grid.prepare(mock.Mock(side_effect=[None, KeyboardInterrupt]))
    with pytest.raises(gw.ArgumentError, match="progress"):
        grid.prepare(True)


def test_landmarks_stand_in_for_a_hierarchy_too_large():
    shares = []
    with mock.patch.object(hierarchy, "MAX_ENTRIES_PER_CELL", 0):
        grid = gw.Grid(walls=np.pad([[1]], 8), moves="octile").prepare(shares.append)
    assert has_landmarks(grid)
    assert shares == sorted(shares)
    assert grid.distance((8, 7), (8, 9)) == 4


@pytest.mark.parametrize(("module", "limit"), [(corners, "MAX_EDGES_PER_CELL"), (hierarchy, "MAX_ENTRIES_PER_CELL")])
def test_an_index_too_large_is_left_out(module, limit):
    with mock.patch.object(module, limit, 0):
        grid = gw.Grid(walls=np.pad([[1]], 8)).prepare()
    assert not is_prepared(grid)
    assert grid.distance((8, 7), (8, 9)) == 4


def test_a_prepared_grid_pickles():
    grid = pickle.loads(pickle.dumps(gw.Grid(walls=np.pad([[1]], 8)).prepare()))
    assert is_prepared(grid)
    assert grid.distance((8, 7), (8, 9)) == 4
