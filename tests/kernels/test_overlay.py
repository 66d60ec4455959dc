"""The index for grids with costs: its answers against the oracle, and its stored form."""

import math
import pickle
from dataclasses import replace
from unittest import mock

import numpy as np
import oracle
import pytest
from budget import examples
from hypothesis import given
from worlds import check_pairs, check_path, draws, grid_for, pick, some, with_corners_and_thin_walls

import gridway as gw
from gridway.search.index import overlay
from gridway.search.index.prepared_engine import restored


@pytest.fixture(autouse=True, scope="module")
def small_blocks():
    with mock.patch.multiple(overlay, SPAN=4, NEAR_SPANS=1, MAX_BYTES_PER_CELL=999):
        yield


def rough_world(seed, shape, moves, step_costs):
    rng = np.random.default_rng(seed)
    walls = rng.random(shape) < rng.choice([0, 0.1, 0.35])
    walls[0, 0] = False
    return oracle.World(walls, rng.choice(step_costs, shape), moves)


@examples(60)
@given(draws())
def test_every_answer_is_the_oracles(draw):
    shape, moves = (
        pick(draw, [(1, 9), (9, 2), (12, 17), (22, 20)]),
        pick(draw, ["orthogonal", "octile", "king"]),
    )
    world = rough_world(pick(draw, range(999)), shape, moves, pick(draw, [[1, 2], [1, 4, 9, 999], [0.1, 0.3, 2.7]]))
    grid, cells = grid_for(with_corners_and_thin_walls(draw, world)).prepare(), world.open_cells()
    start = pick(draw, cells)
    expected = oracle.distances(world, [start])
    for goal, cost in zip(cells, grid.distances(start, cells, workers=1), strict=True):
        assert oracle.same(cost, expected.get(goal, math.inf))
    for goal in some(draw, cells, 10, 10):
        cost = expected.get(goal, math.inf)
        check_path(world, grid.path(start, goal, limit=cost), [start], [goal], cost)
        assert cost in (0, math.inf) or grid.path(start, goal, limit=cost - 0.01) is None


@pytest.mark.slow
@pytest.mark.parametrize("corners", ["never", "one", "always"])
@pytest.mark.parametrize("thin_share", [0, 0.1])
def test_any_corner_rule_and_thin_walls_are_indexed_saved_and_edited(corners, thin_share):
    rng = np.random.default_rng(2)
    world = oracle.World(rng.random((9, 60)) < 0.2, rng.integers(1, 4, (9, 60)), "octile", corners=corners)
    world.thin_walls = frozenset(frozenset(pair) for pair in world.sides() if rng.random() < thin_share)
    grid, cells = pickle.loads(pickle.dumps(grid_for(world).prepare())), world.open_cells()
    assert "prepared" in repr(grid)
    start, goals = min(cells, key=lambda cell: cell[1]), [cell for cell in cells if cell[1] > 54]
    check_pairs(world, start, goals, grid)
    route = [tuple(cell) for cell in grid.path(start, goals).cells.tolist()]
    for row, col in route[5:-10:3]:
        # Flipping a cell beside the old route may close one of its diagonals, or open a better one.
        walls, beside = world.walls.copy(), (row + 1 if row < 8 else row - 1, col)
        walls[beside] ^= True
        edited = grid.edit(block=beside) if walls[beside] else grid.edit(clear=beside)
        check_pairs(replace(world, walls=walls), start, route[-1:], edited)
        pair = (row, col), (row, col + 1)
        walled = replace(world, thin_walls=world.thin_walls | {frozenset(pair)})
        check_pairs(walled, start, route[-1:], grid.edit(block_between=[pair]))


@pytest.fixture(scope="module")
def world():
    return rough_world(1, (14, 15), "octile", [1, 2, 3, 4])


def test_it_is_saved_as_version_2_and_an_edit_of_it_as_version_1(world, tmp_path):
    grid, file, cells = grid_for(world).prepare(), tmp_path / "grid", world.open_cells()
    for version, saved in ((2, grid), (1, grid.edit(cost=(cells[1], 9)))):
        saved.save(file)
        assert file.read_bytes()[8] == version
        for copy in (gw.Grid.load(file), pickle.loads(pickle.dumps(saved))):
            assert ("prepared" in repr(copy)) == (version == 2)
            assert np.allclose(copy.distances((0, 0), cells), saved.distances((0, 0), cells))


@pytest.mark.parametrize("scale", [1e-60, 1, 2**30 + 1, 1e130])
@pytest.mark.parametrize("moves", ["orthogonal", "octile"])
def test_full_blocks_agree_with_the_plain_search_before_and_after_an_edit(moves, scale):
    rng = np.random.default_rng(0)
    costs = np.kron(rng.integers(1, 5, (13, 16)), np.ones((10, 10))) * scale
    plain = gw.Grid(walls=rng.random(costs.shape) < 0.2, costs=costs, moves=moves)
    with mock.patch.object(overlay, "SPAN", 32):
        grid = plain.prepare()
    assert "prepared" in repr(grid)
    starts, goals, blocked = rng.permutation(np.argwhere(~plain.walls))[:120].reshape(3, 40, 2)
    for fast, slow in ((grid, plain), (grid.edit(block=blocked[:5]), plain.edit(block=blocked[:5]))):
        expected = slow.distances(starts, goals)
        assert np.allclose(fast.distances(starts, goals), expected, rtol=1e-12, atol=0)
        for path, cost in zip(fast.paths(starts, goals), expected, strict=True):
            assert (path is None) == (cost == math.inf)
            if path:
                cells = np.asarray(path.cells)
                walked = np.hypot(*np.diff(cells, axis=0).T) @ costs[tuple(cells[1:].T)]
                assert math.isclose(walked, cost)


@pytest.mark.parametrize("forged", [0, -7.5, 1e38, math.inf, -math.inf, math.nan])
def test_forged_potentials_give_true_routes(world, forged):
    engine, grid = grid_for(world).prepare()._engine, grid_for(world)
    potentials = engine.index.potentials.copy()
    potentials[np.random.default_rng(0).random(potentials.shape) < 0.002] = forged
    grid._engine = restored(engine.terrain, engine.index._replace(potentials=potentials))
    paths = {goal: path for goal in world.open_cells() if (path := grid.path((0, 0), goal))}
    assert len(paths) > 30
    for goal, path in paths.items():
        check_path(world, path, [(0, 0)], [goal], path.cost)


@pytest.mark.parametrize("span", [0, 2, 7, 1000])
def test_an_index_of_other_blocks_is_refused(world, span):
    engine = grid_for(world).prepare()._engine
    with pytest.raises(gw.FormatError, match="inconsistent"):
        restored(engine.terrain, engine.index._replace(span=span))


def test_progress_rises_to_one(world):
    shares = []
    grid_for(world).prepare(shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_a_strip_whose_blocks_would_be_mostly_empty_gets_no_index():
    with mock.patch.multiple(overlay, SPAN=32, MAX_BYTES_PER_CELL=200):
        assert "prepared" not in repr(grid_for(rough_world(1, (2, 900), "octile", [1, 2, 3])).prepare())
