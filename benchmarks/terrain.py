"""Seeded square maps of any size, as arrays that are True on the walls."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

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


def patches(side: int) -> tuple[Walls, NDArray[np.float64]]:
    """Walls and costs: grass at 2 with patches at 3 and mud at 4, rocks, and winding roads at 1."""
    random = np.random.default_rng(0)
    ground, rocks, roads = (gaussian_filter(random.standard_normal((side, side)), blur) for blur in (10, 4, 30))
    costs = 2.0 + np.digitize(ground, np.quantile(ground, [0.5, 0.75]))
    is_road = abs(roads) < np.quantile(abs(roads), 0.06)
    return (rocks > np.quantile(rocks, 0.93)) & ~is_road, np.where(is_road, 1.0, costs)


def friction(shape: tuple[int, ...], blur: float = 0) -> NDArray[np.float64]:
    """Real costs from 1 to 10: noise, or with a blur hills."""
    ground = gaussian_filter(np.random.default_rng(0).random(shape), blur)
    return np.asarray(1 + 9 * (ground - ground.min()) / np.ptp(ground))


def corner_to_corner(terrain: Callable[[int], Walls], side: int) -> Task:
    return Task(terrain.__name__.replace("_", " "), terrain(side), [((0, 0), (side - 1, side - 1))])
