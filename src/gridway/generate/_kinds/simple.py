"""Independent random walls, and walls in a fixed pattern."""

import numpy as np

from gridway._kernels.carving import RandomStream
from gridway.base.arrays import Mask
from gridway.generate._plan import FloorPlan, Shape, dig, largest_region, nearest_to_origin


def noise(shape: Shape, random: RandomStream, density: float = 0.3) -> FloorPlan:
    """Random walls. To connect the corners, a corridor is dug from each to the nearest cell of the largest region."""
    walls = scattered(shape, random, density)
    walls[1, 1] = False
    region = largest_region(walls)
    for view in (np.s_[:, :], np.s_[::-1, ::-1]):
        dig(walls[view], (1, 1), nearest_to_origin(region[view]))
    return FloorPlan(walls, (1, 1), (shape[0] - 2, shape[1] - 2))


def serpentine(shape: Shape, _: RandomStream) -> FloorPlan:
    """One corridor that sweeps every other row."""
    last_row, last_col = (shape[0] - 3) | 1, shape[1] - 2
    walls = np.ones(shape, bool)
    walls[1:-1:2, 1:-1] = walls[2:last_row:4, last_col] = walls[4:last_row:4, 1] = False
    return FloorPlan(walls, (1, 1), (last_row, last_col if last_row % 4 == 1 else 1))


def scattered(shape: Shape, random: RandomStream, density: float) -> Mask:
    return np.pad(random.scatter(shape[0] - 2, shape[1] - 2, density), 1, constant_values=True)
