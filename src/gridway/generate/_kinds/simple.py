"""Walls that fall at random, each on its own, and walls that follow a fixed pattern."""

import numpy as np

from gridway._kernels.carving import Dice
from gridway.base.arrays import Mask
from gridway.generate._plan import Plan, Shape, dig, largest_region, nearest_to_origin


def noise(shape: Shape, dice: Dice, density: float = 0.3) -> Plan:
    """The two corners are joined by digging from each to the nearest cell of the largest region."""
    walls = scattered(shape, dice, density)
    walls[1, 1] = False
    region = largest_region(walls)
    for turned in (np.s_[:, :], np.s_[::-1, ::-1]):
        dig(walls[turned], (1, 1), nearest_to_origin(region[turned]))
    return Plan(walls, (1, 1), (shape[0] - 2, shape[1] - 2))


def serpentine(shape: Shape, _: Dice) -> Plan:
    """One corridor that sweeps every other row."""
    last_row, last_col = (shape[0] - 3) | 1, shape[1] - 2
    walls = np.ones(shape, bool)
    walls[1:-1:2, 1:-1] = walls[2:last_row:4, last_col] = walls[4:last_row:4, 1] = False
    return Plan(walls, (1, 1), (last_row, last_col if last_row % 4 == 1 else 1))


def scattered(shape: Shape, dice: Dice, density: float) -> Mask:
    return np.pad(dice.scatter(shape[0] - 2, shape[1] - 2, density), 1, constant_values=True)
