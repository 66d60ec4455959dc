"""Both indexes against the oracle. Preparing a grid runs every kernel that builds its index."""

import math

import numpy as np
import oracle
import pytest
from forcing import has_landmarks, with_hierarchy, with_landmarks
from hypothesis import given, note, settings
from worlds import any_corridors, any_shape, any_walls, check_path, draws, grid_for, pick, some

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
@settings(max_examples=70)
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
