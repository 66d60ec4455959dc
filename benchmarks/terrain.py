"""Seeded square maps of any size, as arrays that are True on the walls."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from benchmarks.stand_ins import unframed
from benchmarks.tasks import Task

Walls = NDArray[np.bool_]


def open_ground(side: int) -> Walls:
    return np.zeros((side, side), dtype=bool)


def noise(side: int, seed: int = 0) -> Walls:
    """A quarter of the cells are walls, except near the first and last corner, where a knight needs room."""
    walls = unframed("noise", side, seed=seed, density=0.25)
    walls[:8, :8] = walls[-8:, -8:] = False
    return walls


def serpentine(side: int) -> Walls:
    """One corridor that sweeps every other row, and reaches the last corner at an even size too."""
    walls = unframed("serpentine", side)
    walls[-1] = False
    return walls


def binary_tree_maze(side: int) -> Walls:
    """A maze whose rooms each open up or to the left, so all lead to the first corner."""
    rooms = (side + 1) // 2
    up = np.random.default_rng(0).integers(2, size=(rooms, rooms), dtype=bool)
    up[0], up[:, 0] = False, True
    walls = ~open_ground(side)
    walls[::2, ::2] = walls[-2:, -2:] = False
    walls[1:-1:2, ::2] = ~up[1:]
    walls[::2, 1:-1:2] = up[:, 1:]
    return walls


def corner_to_corner(terrain: Callable[[int], Walls], side: int) -> Task:
    return Task(terrain.__name__.replace("_", " "), terrain(side), [((0, 0), (side - 1, side - 1))])
