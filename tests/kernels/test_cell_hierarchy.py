"""The index for ground with costs, against the oracle, and stored."""

import math
import pickle
from unittest import mock

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from worlds import check_path, draws, grid_for, pick, some

import gridway as gw
from gridway.search.index import cell_hierarchy
from gridway.search.index.prepared_engine import restored


def rough_world(seed, shape, moves, prices):
    rng = np.random.default_rng(seed)
    walls = rng.random(shape) < rng.choice([0, 0.1, 0.35])
    walls[0, 0] = False
    return oracle.World(walls, rng.choice(prices, shape), moves)


@settings(max_examples=60)
@given(draws())
def test_every_answer_is_the_oracles(draw):
    shape, moves = (
        pick(draw, [(1, 9), (9, 2), (12, 17), (22, 20)]),
        pick(draw, ["orthogonal", "octile", "king", "knight"]),
    )
    world = rough_world(pick(draw, range(999)), shape, moves, pick(draw, [[1, 2], [1, 4, 9, 999], [0.1, 0.3, 2.7]]))
    grid, cells = grid_for(world).prepare(), world.open_cells()
    start = pick(draw, cells)
    expected = oracle.distances(world, [start])
    for goal, cost in zip(cells, grid.distances(start, cells, workers=1), strict=True):
        assert oracle.same(cost, expected.get(goal, math.inf))
    for goal in some(draw, cells, 10, 10):
        cost = expected.get(goal, math.inf)
        check_path(world, grid.path(start, goal, limit=cost), [start], [goal], cost)
        assert cost in (0, math.inf) or grid.path(start, goal, limit=cost - 0.01) is None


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


@pytest.mark.parametrize("part", ["ranks", "steps", "firsts", "ends", "middles"])
def test_a_damaged_index_is_refused_or_gives_true_routes(world, part):
    engine, rng, refused = grid_for(world).prepare()._engine, np.random.default_rng(0), 0
    for _ in range(40):
        array = getattr(engine.index, part).copy()
        array[rng.integers(len(array))] = rng.integers(256)
        try:
            grid = grid_for(world)
            grid._engine = restored(engine.terrain, engine.index._replace(**{part: array}))
        except gw.FormatError:
            refused += 1
            continue
        for goal in world.open_cells()[::20]:
            if path := grid.path((0, 0), goal):
                check_path(world, path, [(0, 0)], [goal], path.cost)
    assert refused


def test_a_trial_that_does_not_fit_spares_the_whole_map(world):
    shares = []
    with mock.patch.multiple(cell_hierarchy, TRIAL_SIDE=8, MOST_SHORTCUTS_A_CELL=0):
        assert "prepared" not in repr(grid_for(world).prepare(shares.append))
    assert set(shares) == {0, 1}
    with mock.patch.object(cell_hierarchy, "TRIAL_SIDE", 8):
        assert "prepared" in repr(grid_for(world).prepare())
