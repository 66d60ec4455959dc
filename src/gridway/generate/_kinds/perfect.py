"""Perfect mazes, in which exactly one route joins any two cells, and the braided ones made from them."""

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.carving import RandomStream
from gridway.base.errors import LimitError
from gridway.generate._plan import FloorPlan, Shape

NORTH, EAST, SOUTH, WEST = range(4)
# A random walk needs about n² steps to cross a side of length n, however narrow the maze is.
MAX_WILSON_SIDE = 50_001


def depth_first(shape: Shape, random: RandomStream) -> FloorPlan:
    """Long winding corridors with few branches."""
    return _to_floor_plan(shape, random.depth_first(*_lattice(shape)))


def wilson(shape: Shape, random: RandomStream) -> FloorPlan:
    """Every perfect maze of this shape is equally likely."""
    if max(shape) > MAX_WILSON_SIDE:
        raise LimitError(f"a wilson maze is at most {MAX_WILSON_SIDE:,} cells per side; a perfect one may be longer")
    return _to_floor_plan(shape, random.wilson(*_lattice(shape)))


def braided(shape: Shape, random: RandomStream, loops: float = 1) -> FloorPlan:
    """A maze with loops: a perfect one whose dead ends are opened."""
    plan = depth_first(shape, random)
    random.braid(plan.walls.view(np.uint8).ravel(), shape[1], loops)
    return plan


def _lattice(shape: Shape) -> Shape:
    return (shape[0] - 1) // 2, (shape[1] - 1) // 2


def _to_floor_plan(shape: Shape, directions: NDArray[np.uint8]) -> FloorPlan:
    """Open the rooms, which lie at odd rows and columns, and the wall between each and its parent."""
    bottom, right = 2 * directions.shape[0], 2 * directions.shape[1]
    walls = np.ones(shape, bool)
    walls[1:bottom:2, 1:right:2] = False
    walls[2:bottom:2, 1:right:2] = (directions[:-1] != SOUTH) & (directions[1:] != NORTH)
    walls[1:bottom:2, 2:right:2] = (directions[:, :-1] != EAST) & (directions[:, 1:] != WEST)
    return FloorPlan(walls, (1, 1), (bottom - 1, right - 1))
