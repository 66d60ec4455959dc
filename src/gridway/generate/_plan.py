"""The result type of the generators, and functions that several of them share."""

from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Mask, first_cell
from gridway.grid.grid import Grid

Cell = tuple[int, ...]
Shape = tuple[int, int]


class FloorPlan(NamedTuple):
    """A mask of walls that includes an outer wall, and two different cells with a route between them."""

    walls: Mask
    start: Cell
    exit: Cell


def corner_to_corner(walls: Mask) -> FloorPlan:
    """Return the plan from the top left to the bottom right. The floor must be connected."""
    floor = ~walls
    row, col = nearest_to_origin(floor[::-1, ::-1])
    return FloorPlan(walls, nearest_to_origin(floor), (walls.shape[0] - 1 - row, walls.shape[1] - 1 - col))


def nearest_to_origin(cells: Mask) -> Cell:
    """Return the cell with the smallest sum of row and column. Ties go to the top one."""
    reach = sum(first_cell(cells)) + 1
    near = cells[:reach, :reach]
    rows = np.flatnonzero(near.any(axis=1))
    cols = near.argmax(axis=1)[rows]
    best = (rows + cols).argmin()
    return int(rows[best]), int(cols[best])


def largest_region(walls: Mask) -> Mask:
    """Return a mask of the largest connected region. It is empty if every cell is a wall."""
    regions = Grid(walls=walls).regions()
    areas = np.bincount(regions.ravel())
    areas[0] = 0
    largest: Mask = (regions == areas.argmax()) & ~walls
    return largest


def dig(walls: Mask, one: Cell, other: Cell) -> None:
    """Open a corridor along the row of one cell and then the column of the other."""
    (top, bottom), (left, right) = map(sorted, zip(one, other, strict=True))
    walls[one[0], left : right + 1] = walls[top : bottom + 1, other[1]] = False
