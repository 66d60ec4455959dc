"""Worlds for the oracle tests, drawn by Hypothesis so that a failing one shrinks to a few cells.

Hypothesis is slow for each value, and often repeats small ones, so all the choices of an example come from one string
of bytes. In every choice the first option, or a zero, is the simplest. An array is cut from a `room` of fixed size, so
that its cells stay the same as it shrinks.
"""

import math
import random
import struct
from dataclasses import replace

import numpy as np
import oracle
from hypothesis import note
from hypothesis import strategies as st

import gridway as gw

# For bulk data that is not worth shrinking.
seeds = st.integers(0, 2**32).map(np.random.default_rng)

COSTS = [
    lambda byte: 1 + byte % 9,
    lambda byte: byte % 3,
    lambda byte: np.maximum(byte, 1),
    lambda byte: 1 + byte**5,
    lambda byte: np.where(byte < 230, 1, 5),
    lambda byte: np.full(byte.shape, [3, 0, 0.1][byte.flat[0] % 3]),
    lambda byte: 1 + 9 * np.sqrt(byte / 256),
    lambda byte: (1 + 9 * np.sqrt(byte / 256)) * 1e-9,
    lambda byte: 10 ** (byte * 24 / 255 - 12),
]
HEIGHTS = [
    lambda byte: (byte % 3).astype(np.uint8),
    lambda byte: byte / 1000,
    lambda byte: np.float32(byte / 90 + 1000),
    lambda byte: np.where(byte < 230, 0.0, 500),
]
# With (3, 4), even a diagonal has a whole length.
SPACINGS = [(1, 1, 1), (30, 30, 30), (3, 4, 12), (2, 1, 1), (0.05, 0.05, 0.05), (0.3, 7.1, 1)]


class Choices:
    """`draw(count)` returns the next choice, from 0 to count - 1."""

    def __init__(self, content):
        self.words = struct.iter_unpack(">H", content)
        self.spare = random.Random(content)  # For an example that uses up its bytes.

    def __call__(self, count):
        word = next(self.words, None)
        return self.spare.randrange(count) if word is None else word[0] * count >> 16


def draws():
    """The `draw` that the functions below take."""
    return st.binary(min_size=512, max_size=512).map(Choices)


def generator(draw):
    return np.random.default_rng(draw(2**16))


def pick(draw, options):
    return options[draw(len(options))]


def some(draw, options, least=1, most=3):
    return [pick(draw, options) for _ in range(pick(draw, range(least, most + 1)))]


def happens(draw, chance):
    return pick(draw, range(100)) >= 100 * (1 - chance)


def noise(draw, shape, room=None):
    """A number from 0 to 255 for each cell."""
    return generator(draw).integers(256, size=room or shape)[tuple(map(slice, shape))]


def scatter(draw, shape, share, room=None):
    return noise(draw, shape, room) >= 256 * (1 - share)


def any_shape(draw, room):
    return tuple(pick(draw, range(1, side + 1)) for side in room)


def any_walls(draw, shape, room=None):
    """Noise or blocks, with at least one open cell."""
    if happens(draw, 0.5):
        walls = np.zeros(shape, bool)
        for _ in range(pick(draw, range(1, 2 + max(shape) // 2))):
            corner = [pick(draw, range(size)) for size in shape]
            walls[tuple(slice(at, at + pick(draw, [1, 1, 2, 5, 20])) for at in corner)] = True
    else:
        walls = scatter(draw, shape, pick(draw, [0, 0.05, 0.2, 0.3, 0.45]), room)
    if walls.all():
        walls.flat[pick(draw, range(walls.size))] = False
    return walls


def any_corridors(draw, shape):
    """A maze of one-cell corridors, with a few loops and a few parts cut off. `shape` counts its junctions."""
    walls = np.ones((2 * shape[0] - 1, 2 * shape[1] - 1), bool)
    walls[::2, ::2] = False
    for (row, col), byte in list(np.ndenumerate(noise(draw, shape)))[1:]:
        up, left = (2 * row - 1, 2 * col), (2 * row, 2 * col - 1)
        walls[up if col == 0 or (row > 0 and byte % 2) else left] = byte == 255
        if col > 0 and 242 <= byte < 255:
            walls[left] = False
    return walls


def any_costs(draw, shape, room=None):
    step_costs = pick(draw, COSTS)(noise(draw, shape, room))
    return np.where(scatter(draw, shape, 0.15, room), math.inf, step_costs) if happens(draw, 0.25) else step_costs


def any_moves(draw, ndim):
    if not happens(draw, 0.3):
        return pick(draw, ["orthogonal", "king", "octile", "knight"] + ["hex", "sixteen"] * (ndim == 2))
    offsets = [tuple(some(draw, [0, 1, -1, 2, -2, 3, -3], ndim, ndim)) for _ in range(pick(draw, range(1, 8)))]
    lengths = pick(draw, [[1], [1], [2], [1, 0, 7], [0.3, 1.5, 4]])
    return [(offset, pick(draw, lengths)) for offset in list(filter(any, offsets)) or [(1,) * ndim]]


def measured(draw, world):
    """The world, at times with a spacing or a charge for the cells crossed, where its moves allow."""
    offsets, lengths = zip(*world.move_list(), strict=True)
    if happens(draw, 0.35) and (world.moves == "sixteen" or np.abs(offsets).max() == 1):
        world.charge = "crossed"
    if happens(draw, 0.35) and world.moves != "hex" and (isinstance(world.moves, str) or set(lengths) == {1}):
        world.spacing = pick(draw, SPACINGS)[: world.walls.ndim]
    return world


def with_corners_and_thin_walls(draw, world):
    """The world, at times with another corner rule or thin walls, where its moves allow."""
    offsets = np.abs([offset for offset, _ in world.move_list()])
    if happens(draw, 0.4) and world.moves != "hex" and ((offsets.max(axis=1) == 1) & (offsets.sum(axis=1) > 1)).any():
        world.corners = pick(draw, ["one", "always", "never"])
    if happens(draw, 0.3) and (world.moves == "sixteen" or offsets.max() == 1):
        rng, share = generator(draw), pick(draw, [0.01, 0.1, 0.35])
        world.thin_walls = frozenset(frozenset(pair) for pair in world.sides() if rng.random() < share)
    return world


def with_surface(draw, world):
    """A 2-D world whose moves do not jump, with elevation, cell sizes by row or both."""
    shape, lengths = world.walls.shape, {length for _, length in world.move_list()}
    has_free_lengths = (
        world.moves != "hex" and world.move_costs is None and (isinstance(world.moves, str) or lengths == {1})
    )
    if has_free_lengths and happens(draw, 0.5):
        world.spacing, world.row_spacing = None, tuple((1 + noise(draw, (2, shape[0])) / 37).tolist())
    if not world.row_spacing or happens(draw, 0.6):
        world.elevation = pick(draw, HEIGHTS)(noise(draw, shape))
        world.max_slope = pick(draw, [None, None, 0, 0.37, 2.1])
        if world.elevation.dtype.kind == "f" and happens(draw, 0.4):
            is_missing = scatter(draw, shape, 0.15)
            is_missing[world.open_cells()[0]] = False
            world.elevation[is_missing] = math.nan
    note(world)
    return world


def any_world(draw, side=9):
    """Any combination of what a Grid takes."""
    room = (min(side - 2, 4),) * 3 if happens(draw, 0.2) else (side, side)
    shape = any_shape(draw, room)
    world = oracle.World(any_walls(draw, shape, room), moves=any_moves(draw, len(shape)))
    if happens(draw, 0.5):
        world.costs = any_costs(draw, shape, room)
        if not world.open_cells():
            world.costs = None
    if happens(draw, 0.2):
        moves = len(world.move_list())
        world.move_costs = any_costs(draw, (*shape, moves), (*room, moves))
        if world.costs is not None and float(world.costs.max()) * float(world.move_costs.max()) > 2**41:
            world.move_costs = world.move_costs / 3  # Totals may pass 2**53, which only floats are allowed to.
    if happens(draw, 0.25):
        wrap = [happens(draw, 0.6) for _ in shape]
        wrap[0] = wrap[0] and not (world.moves == "hex" and shape[0] % 2)
        world.wrap = tuple(wrap)
    if happens(draw, 0.25):
        cells = world.cells()
        world.portals = [(cell, pick(draw, cells), pick(draw, [0, 1, 2.5, 9])) for cell in some(draw, cells)]
    note(with_corners_and_thin_walls(draw, measured(draw, world)))
    return world


def with_walls(world, cells):
    walls = world.walls.copy()
    for cell in cells:
        walls[cell] = True
    return replace(world, walls=walls)


def grid_for(world):
    moves = world.moves if isinstance(world.moves, str) else gw.Moves(*zip(*world.moves, strict=True))
    if world.corners and isinstance(moves, str):
        moves = gw.Moves.named(moves, world.walls.ndim, corners=world.corners)
    elif world.corners:
        moves = gw.Moves(moves.offsets, moves.lengths, corners=world.corners)
    return gw.Grid(
        walls=world.walls,
        costs=world.costs,
        moves=moves,
        move_costs=world.move_costs,
        wrap=world.wrap[: world.walls.ndim],
        portals=world.portals,
        charge=world.charge,
        spacing=world.row_spacing or world.spacing,
        elevation=world.elevation,
        max_slope=world.max_slope,
        thin_walls=[sorted(pair) for pair in world.thin_walls] or None,
    )


def check_path(world, path, starts, goals, expected):
    """The path is there if it should be, joins a start to a goal, and costs what it says and the least."""
    if expected == math.inf:
        assert path is None
        return
    assert isinstance(path.cost, float)
    assert oracle.same(path.cost, expected)
    assert path.cells.shape == (path.steps + 1, world.walls.ndim)
    assert tuple(path.cells[0]) in starts
    assert tuple(path.cells[-1]) in goals
    assert oracle.same(oracle.walk(world, path.cells), expected)


def check_pairs(world, start, goals, grid=None):
    """Routes, costs and limits from one start. All go to one grid, so its searcher is used again after each."""
    grid, expected = grid or grid_for(world), oracle.distances(world, [start])
    for goal in goals:
        cost = expected.get(goal, math.inf)
        check_path(world, grid.path(start, goal), [start], [goal], cost)
        assert oracle.same(grid.distance(start, goal), cost)
        if 0 < cost < math.inf:
            assert oracle.same(grid.distance(start, goal, limit=cost), cost)
            assert grid.distance(start, goal, limit=cost * (1 - 1e-6)) == math.inf


def check_any_pairs(draw, world, goals):
    grid, cells = grid_for(world), world.open_cells()
    for start in some(draw, cells, 2, 2):
        check_pairs(world, start, some(draw, cells, goals, goals), grid)
