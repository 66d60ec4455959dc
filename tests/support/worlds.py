"""Random worlds for the oracle tests. Hypothesis draws a seed, and everything follows from it."""

import math

import numpy as np
import oracle
from hypothesis import strategies as st

import gridway as gw

seeds = st.integers(0, 2**32).map(np.random.default_rng)


def pick(rng, options):
    return options[rng.integers(len(options))]


def some(rng, options, least=1, most=3):
    return [pick(rng, options) for _ in range(rng.integers(least, most + 1))]


def random_walls(rng, shape):
    """Noise or blocks, with at least one open cell."""
    if rng.random() < 0.5:
        walls = rng.random(shape) < pick(rng, [0, 0.05, 0.2, 0.3, 0.45])
    else:
        walls = np.zeros(shape, bool)
        for _ in range(rng.integers(1, 2 + max(shape) // 2)):
            corner = [rng.integers(size) for size in shape]
            walls[tuple(slice(at, at + pick(rng, [1, 1, 2, 5, 20])) for at in corner)] = True
    walls.flat[rng.integers(walls.size)] = False
    return walls


def random_corridors(rng, side):
    """A maze of one-cell corridors, with a few loops and a few parts cut off."""
    walls = np.ones((side, side + 2), bool)
    walls[::2, ::2] = False
    for row, col in np.argwhere(~walls)[1:]:
        up = col == 0 or (row > 0 and rng.random() < 0.5)
        walls[(row - 1, col) if up else (row, col - 1)] = rng.random() < 0.005
    walls[::2, 1::2] &= rng.random(walls[::2, 1::2].shape) > 0.05
    return walls


def random_prices(rng, shape):
    prices = pick(
        rng,
        [
            lambda: rng.integers(1, 10, shape),
            lambda: rng.integers(0, 3, shape),
            lambda: rng.integers(1, 256, shape),
            lambda: rng.integers(1, 2**40, shape),
            lambda: np.where(rng.random(shape) < 0.9, 1, 5),
            lambda: np.full(shape, pick(rng, [0, 3, 0.1])),
            lambda: rng.uniform(1, 10, shape),
            lambda: rng.uniform(1, 10, shape) * 1e-9,
            lambda: 10 ** rng.uniform(-12, 12, shape),
        ],
    )()
    return np.where(rng.random(shape) < 0.15, math.inf, prices) if rng.random() < 0.25 else prices


def random_moves(rng, ndim):
    if rng.random() < 0.7:
        return pick(rng, ["orthogonal", "king", "octile", "knight"] + ["hex"] * (ndim == 2))
    offsets = [tuple(d) for d in rng.integers(-3, 4, (rng.integers(1, 8), ndim)).tolist() if any(d)]
    lengths = pick(rng, [[1], [1], [2], [0, 1, 7], [0.3, 1.5, 4]])
    return [(offset, pick(rng, lengths)) for offset in offsets or [(1,) * ndim]]


def random_world(rng, side=9):
    """Any combination of what a Grid takes."""
    shape = tuple(rng.integers(1, side + 1, 2).tolist() if rng.random() < 0.8 else rng.integers(1, 5, 3).tolist())
    world = oracle.World(random_walls(rng, shape), moves=random_moves(rng, len(shape)))
    if rng.random() < 0.5:
        world.costs = random_prices(rng, shape)
        if not world.open_cells():
            world.costs = None
    if rng.random() < 0.2:
        world.move_costs = random_prices(rng, (*shape, len(world.move_list())))
    if rng.random() < 0.25:
        wrap = (rng.random(len(shape)) < 0.6).tolist()
        wrap[0] = wrap[0] and not (world.moves == "hex" and shape[0] % 2)
        world.wrap = tuple(wrap)
    if rng.random() < 0.25:
        cells = world.cells()
        world.portals = [(pick(rng, cells), pick(rng, cells), pick(rng, [0, 1, 2.5, 9])) for _ in range(3)]
    return world


def grid_for(world):
    moves = world.moves if isinstance(world.moves, str) else gw.Moves(*zip(*world.moves, strict=True))
    return gw.Grid(
        walls=world.walls,
        costs=world.costs,
        moves=moves,
        move_costs=world.move_costs,
        wrap=world.wrap[: world.walls.ndim],
        portals=world.portals,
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
