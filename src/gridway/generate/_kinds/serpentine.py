"""One corridor that sweeps every other row."""

import numpy as np

from gridway._kernels.carving import Dice
from gridway.generate._plan import Plan, Shape


def serpentine(shape: Shape, _: Dice) -> Plan:
    last_row, last_col = (shape[0] - 3) | 1, shape[1] - 2
    walls = np.ones(shape, bool)
    walls[1:-1:2, 1:-1] = walls[2:last_row:4, last_col] = walls[4:last_row:4, 1] = False
    return Plan(walls, (1, 1), (last_row, last_col if last_row % 4 == 1 else 1))
