"""The random numbers and the loops that make mazes, against their definitions."""

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from worlds import any_corridors, any_shape, any_walls, draws, pick

from gridway._kernels.carving import RandomStream, progress

DIRECTIONS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
ROOT = 4
words = st.integers(0, 2**64 - 1)


def splitmix64(state):
    while True:
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        word = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        yield word ^ word >> 31


@given(words, st.integers(1, 2**32), st.floats(0, 1))
def test_the_numbers_are_splitmix64s(seed, bound, probability):
    random, stream = RandomStream(seed), splitmix64(seed)
    assert random.scatter(2, 3, probability).ravel().tolist() == [
        (next(stream) >> 11) / 2**53 < probability for _ in range(6)
    ]
    scaled = ((word >> 32) * bound for word in stream)
    fair = (number >> 32 for number in scaled if number % 2**32 >= 2**32 % bound)
    assert [random.below(bound) for _ in range(6)] == [next(fair) for _ in range(6)]


@pytest.mark.parametrize("carve", [RandomStream.depth_first, RandomStream.wilson])
@given(words, st.integers(1, 9), st.integers(1, 9))
def test_every_room_leads_to_the_one_root(carve, seed, rows, cols):
    rooms = dict(np.ndenumerate(carve(RandomStream(seed), rows, cols)))
    (root,) = [room for room, direction in rooms.items() if direction == ROOT]
    children = {room: [] for room in rooms}
    for (row, col), direction in rooms.items():
        if direction != ROOT:
            children[row + DIRECTIONS[direction][0], col + DIRECTIONS[direction][1]].append(((row, col), 1))
    assert len(oracle.dijkstra([root], lambda room, _: children[room])) == rows * cols


def cells_with_exits(walls, count):
    world = oracle.World(walls)
    return [cell for cell in world.open_cells() if len(world.open_steps(cell)) == count]


@given(words, draws())
def test_braiding_opens_only_walls_beside_dead_ends(seed, draw):
    before = np.pad(any_corridors(draw, (pick(draw, range(2, 7)), pick(draw, range(2, 7)))), 1, constant_values=True)
    after = before.copy()
    RandomStream(seed).braid(after.view(np.uint8).ravel(), after.shape[1], 0)
    assert (after == before).all()
    RandomStream(seed).braid(after.view(np.uint8).ravel(), after.shape[1], 1)
    # A sealed room becomes a dead end once a neighbour opens into it.
    ends, sealed = cells_with_exits(before, 1), cells_with_exits(before, 0)
    beside = {(row + down, col + right) for row, col in ends + sealed for down, right in DIRECTIONS}
    assert set(map(tuple, np.argwhere(after != before).tolist())) <= beside
    assert after[[0, -1]].all() and after[:, [0, -1]].all()
    assert not set(cells_with_exits(after, 1)) & set(ends)


@given(draws())
def test_progress_is_the_farthest_level_that_still_joins_the_goal(draw):
    world = oracle.World(np.pad(any_walls(draw, any_shape(draw, (7, 7)), (7, 7)), 1, constant_values=True))
    reached = oracle.distances(world, [pick(draw, world.open_cells())])
    goal, width = pick(draw, list(reached)), world.walls.shape[1]
    distance, expected = np.full((2, *world.walls.shape), -1, np.int32)
    for cell, steps in reached.items():
        distance[cell] = steps
    for level in range(reached[goal] + 1):
        for cell in oracle.distances(oracle.World(distance < level), [goal]):
            expected[cell] = level
    assert progress(distance.ravel(), width, goal[0] * width + goal[1]).tolist() == expected.ravel().tolist()
