"""Both indexes against the oracle. Preparing a grid runs every kernel that builds its index."""

import math
from unittest import mock

import numpy as np
import oracle
import pytest
from budget import examples
from forcing import has_landmarks, with_hierarchy, with_landmarks
from hypothesis import given, note
from worlds import any_corridors, any_shape, any_walls, check_path, draws, grid_for, pick, some

import gridway as gw
from gridway._kernels.index.corners.corner_sight import CornerSight
from gridway._kernels.index.hubs.hub_gates import HubGates
from gridway.search.choice.case import PAIR
from gridway.search.index import corner_graph, hierarchy

ROOM = 33, 33


def staircases(draw):
    """Round and slanting walls, whose corners face each other in rows."""
    shape = any_shape(draw, ROOM)
    rows, cols = np.indices(shape)
    walls = np.zeros(shape, bool)
    for _ in range(pick(draw, range(1, 7))):
        down, right = np.abs(rows - pick(draw, range(shape[0]))), np.abs(cols - pick(draw, range(shape[1])))
        walls |= pick(draw, [np.hypot(down, right), down + right, down + 2 * right]) < pick(draw, range(2, 8))
    walls[0, 0] = False
    return walls


WALLS = [
    lambda draw: any_walls(draw, any_shape(draw, ROOM), ROOM),
    staircases,
    lambda draw: any_corridors(draw, any_shape(draw, (12, 12))),
]


@pytest.mark.parametrize(("moves", "by_landmarks"), [("orthogonal", False), ("octile", False), ("octile", True)])
@examples(70)
@given(draws())
def test_every_answer_is_the_oracles(moves, by_landmarks, draw):
    walls = pick(draw, WALLS)(draw)
    world = oracle.World(walls, pick(draw, [None, None, np.full(walls.shape, 3)]), moves)
    world.charge, world.spacing = pick(draw, ["entered", "crossed"]), pick(draw, [None, (30, 30), (0.05, 0.05)])
    note(world)
    # A hierarchy's core has from every corner to none.
    grid = grid_for(world)
    grid = with_landmarks(grid) if by_landmarks else with_hierarchy(grid, pick(draw, [1, 16, 64, 10**6]))
    assert has_landmarks(grid) == by_landmarks
    cells = world.open_cells()
    start = pick(draw, cells)
    expected = oracle.distances(world, [start])
    for goal, cost in zip(cells, grid.distances(start, cells, workers=1), strict=True):
        assert oracle.same(cost, expected.get(goal, math.inf))
    for goal in some(draw, cells, 10, 10):
        cost = expected.get(goal, math.inf)
        check_path(world, grid.path(start, goal), [start], [goal], cost)
        check_path(world, grid.path(goal, start, limit=cost), [goal], [start], cost)
        assert cost in (0, math.inf) or grid.path(start, goal, limit=cost - 0.01) is None


def blocks(shape, count):
    """Rectangles of wall with long views between them."""
    rng, walls = np.random.default_rng(count), np.zeros(shape, bool)
    for row, col, rows, cols in rng.integers(0, [*shape, 7, 7], (count, 4)):
        walls[row : row + rows, col : col + cols] = True
    return walls


def check_against_oracle(world, grid):
    cells = world.open_cells()
    for start in cells[:: len(cells) // 2 + 1]:
        expected = oracle.distances(world, [start])
        costs = [expected.get(goal, math.inf) for goal in cells]
        assert all(map(oracle.same, grid.distances(start, cells, workers=1), costs))
        for goal, cost in list(zip(cells, costs, strict=True))[::97]:
            check_path(world, grid.path(start, goal), [start], [goal], cost)


@pytest.mark.parametrize("moves", ["orthogonal", "octile"])
@pytest.mark.parametrize("room", [0, 300, 10**5])
def test_gates_are_listed_for_none_some_or_all_of_the_corners(moves, room):
    world = oracle.World(blocks((40, 50), 90), moves=moves)
    with mock.patch.object(hierarchy, "HubGates", lambda index, _: HubGates(index, room)):
        check_against_oracle(world, with_hierarchy(grid_for(world), 32))


@pytest.mark.parametrize("shape", [(32, 48), (41, 40), (9, 120)])
def test_sweeps_see_the_same_corners_in_the_same_order_on_any_processor(shape):
    world = oracle.World(blocks(shape, 10), moves="octile")
    grid = with_hierarchy(grid_for(world), 1)
    terrain, cells = grid._engine.terrain, grid._engine.index.cells
    sight = CornerSight(*corner_graph.numbered_corners(terrain, corner_graph.bits_of(terrain), cells))
    edges = sight.edges(cells, 10**6)
    sight.is_baseline = True
    assert len(edges)
    assert np.array_equal(sight.edges(cells, 10**6), edges)

    check_against_oracle(world, grid)
    (searcher,) = grid._engine.pool(PAIR).idle
    searcher.is_baseline = True
    check_against_oracle(world, grid)


def test_no_query_sees_what_earlier_ones_left():
    """Routes this long exhaust the range for stale distances many times over."""
    walls = np.zeros((5, 30_000), bool)
    walls[:4, 100::600] = walls[1:, 400::600] = walls[:, 15_000] = True
    plain = gw.Grid(walls=walls, moves="octile")
    starts, goals = np.random.default_rng(0).choice(np.argwhere(~walls), (2, 50))
    expected = plain.distances(starts, goals)
    costs = plain.prepare().distances(np.tile(starts, (200, 1)), np.tile(goals, (200, 1)), workers=1)
    assert np.isinf(expected).any()
    assert np.array_equal(costs, np.tile(expected, 200))
