"""Batches with cells to avoid, and tables with a limit."""

import math
from unittest import mock

import numpy as np
import oracle
import pytest
from hypothesis import given
from worlds import any_world, check_path, draws, grid_for, pick, some, with_corners_and_thin_walls, with_walls

import gridway as gw
from gridway.search import family


@given(draws())
def test_each_pair_avoids_all_but_its_own_start(draw):
    world = with_corners_and_thin_walls(draw, any_world(draw, side=6))
    grid, starts, goals = grid_for(world), some(draw, world.open_cells(), 5, 5), some(draw, world.open_cells(), 5, 5)
    avoid = [cell for cell in starts[1:] + some(draw, world.cells(), 0, 4) if cell not in goals]
    workers = pick(draw, [1, 2])
    paths, costs = grid.paths(starts, goals, workers, avoid=avoid), grid.distances(starts, goals, workers, avoid=avoid)
    for start, goal, path, cost in zip(starts, goals, paths, costs, strict=True):
        seen = with_walls(world, [cell for cell in avoid if cell != start])
        check_path(seen, path, [start], [goal], oracle.distance(seen, [start], [goal]))
        assert oracle.same(cost, oracle.distance(seen, [start], [goal]))
        assert oracle.same(grid.distance(start, goal), oracle.distance(world, [start], [goal]))


@given(draws())
def test_with_closest_an_avoided_goal_is_treated_as_in_path(draw):
    world = any_world(draw, side=6)
    grid, starts, goals = grid_for(world), some(draw, world.open_cells(), 4, 4), some(draw, world.cells(), 4, 4)
    avoid = starts[1:] + goals[:2]
    for start, goal, path in zip(starts, goals, grid.paths(starts, goals, avoid=avoid, closest=True), strict=True):
        alone = grid.path(start, goal, avoid=avoid, closest=True)
        seen = with_walls(world, [cell for cell in avoid if cell != start])
        check_path(seen, path, [start], seen.open_cells(), alone.cost)
        assert path.partial == alone.partial
        assert math.isclose(world.gap(tuple(path.cells[-1]), goal), world.gap(tuple(alone.cells[-1]), goal))


@pytest.mark.parametrize("query", ["paths", "distances"])
def test_an_avoided_goal_is_an_error_unless_it_is_its_own_start(query):
    grid, units = gw.Grid(walls=np.zeros((2, 3), bool)), [(0, 0), (0, 1)]
    assert grid.distances(units, units, avoid=units).tolist() == [0, 0]
    with pytest.raises(gw.CellError, match=r"goal \(0, 1\) is in avoid"):
        getattr(grid, query)(units, (0, 1), avoid=units)


@pytest.mark.parametrize("prepare", [False, True])
def test_a_crowd_shares_its_searchers(prepare):
    rng = np.random.default_rng(0)
    walls = np.zeros((120, 120), bool)
    walls[60, 5:] = True
    grid = gw.Grid(walls=walls, moves="octile")
    grid = grid.prepare() if prepare else grid
    crowd, goals = np.split(rng.permutation(np.argwhere(~walls))[:2040], [2000])
    with mock.patch.object(family, "best_searchers", wraps=family.best_searchers) as set_up:
        costs = grid.distances(crowd[:40], goals, avoid=crowd)
    assert set_up.call_count == 1
    alone = [grid.distance(start, goal, avoid=crowd) for start, goal in zip(crowd, goals, strict=False)]
    assert np.allclose(costs, alone, rtol=1e-12)


def test_smoothing_a_path_of_a_batch_keeps_off_the_avoided_cells():
    grid, units = gw.Grid(walls=np.zeros((5, 9), bool), moves="octile"), [(0, 0), (2, 4)]
    path = grid.paths(units, (4, 8), avoid=units)[0]
    assert grid.smooth(path).length > math.hypot(4, 8) + 0.01


@given(draws())
def test_tables_with_a_limit(draw):
    world = with_corners_and_thin_walls(draw, any_world(draw, side=6))
    starts, goals = (some(draw, world.open_cells(), count, count) for count in pick(draw, [(3, 18), (18, 3), (2, 2)]))
    expected = np.array([[oracle.distance(world, [start], [goal]) for goal in goals] for start in starts])
    limit = pick(draw, [0, *expected[0]])
    found = grid_for(world).table(starts, goals, 1, limit=limit)
    for got, cost in zip(found.flat, expected.flat, strict=True):
        if cost <= limit or not math.isclose(cost, limit, rel_tol=1e-9):
            assert oracle.same(got, cost if cost <= limit else math.inf)
