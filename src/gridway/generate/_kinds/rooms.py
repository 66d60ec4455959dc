"""A dungeon: a room on each plot of a lattice, with corridors between neighbours."""

from itertools import pairwise

import numpy as np

from gridway._kernels.carving import RandomStream
from gridway.generate._kinds.perfect import braided
from gridway.generate._plan import FloorPlan, Shape, corner_to_corner, dig

PLOT = 10
LOOPS = 0.5


def rooms(shape: Shape, random: RandomStream) -> FloorPlan:
    """Rooms connected like the cells of a small braided maze, so all are reachable and there are some loops."""
    rows, cols = map(_plots, shape)
    separators = braided((2 * len(rows) + 1, 2 * len(cols) + 1), random, LOOPS).walls
    walls = np.ones(shape, bool)
    hubs = {}
    for row, col in np.ndindex(len(rows), len(cols)):
        down, across = _span(rows[row], random), _span(cols[col], random)
        walls[down.start : down.stop, across.start : across.stop] = False
        hubs[row, col] = hub = down[random.below(len(down))], across[random.below(len(across))]
        if not separators[2 * row, 2 * col + 1]:
            dig(walls, hub, hubs[row - 1, col])
        if not separators[2 * row + 1, 2 * col]:
            dig(walls, hubs[row, col - 1], hub)
    return corner_to_corner(walls)


def _plots(side: int) -> list[range]:
    """Divide a side into ranges of about the same length, with a wall before and after each."""
    count = max(1, (side - 1 + PLOT // 2) // PLOT)
    return [range(wall + 1, end) for wall, end in pairwise(plot * (side - 1) // count for plot in range(count + 1))]


def _span(plot: range, random: RandomStream) -> range:
    """Choose a room's range within a plot. It has at least three cells, if the plot is that large."""
    min_length = min(len(plot), 3)
    length = min_length + random.below(max(1, len(plot) - min_length))
    first = random.below(len(plot) - length + 1)
    return plot[first : first + length]
