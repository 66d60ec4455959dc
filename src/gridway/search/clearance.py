"""Straight-line distances across a grid: to the nearest wall, or the nearest goal."""

import math
from collections.abc import Sequence

import numpy as np

from gridway._kernels.geometry.distance_transform import spread_parabolas
from gridway.base.arrays import Floats, Indices, Ints, Mask
from gridway.model.cells import cells_at, indices_of
from gridway.model.terrain import Terrain

HEX_SPACING = (math.sqrt(3) / 2, 0.5)  # Between rows, and between half columns.


def squared_gaps(terrain: Terrain, cells: Mask, reach: float) -> Floats:
    """Each cell's squared straight-line distance to the nearest of some cells; inf may stand for one past `reach`."""
    spacing: Sequence[float] = (1.0,) * cells.ndim
    if is_hex := terrain.moves.row_shift > 0:
        halves = np.zeros((len(cells), 2 * cells.shape[1]), bool)
        halves[::2, ::2], halves[1::2, 1::2] = cells[::2], cells[1::2]
        cells, spacing = halves, HEX_SPACING
    squares = np.where(cells, 0.0, math.inf)
    for axis, wraps in enumerate(terrain.wrap):
        lines = np.moveaxis(squares, axis, -1)
        size = lines.shape[-1]
        margin = int(min(size // 2, reach / spacing[axis]) + 1) if wraps else 0
        padded = np.ascontiguousarray(lines.take(np.arange(-margin, size + margin), axis=-1, mode="wrap"))
        spread_parabolas(padded.reshape(-1, padded.shape[-1]), spacing[axis] ** 2)
        squares = np.moveaxis(padded[..., margin : margin + size], -1, axis)
    if is_hex:
        squares[1::2, ::2] = squares[1::2, 1::2]
        squares = squares[:, ::2]
    return squares


def inflated_walls(terrain: Terrain, radius: float) -> Mask:
    """Every cell whose centre is within the radius of a wall's centre."""
    squares = squared_gaps(terrain, terrain.blocked, radius)
    return np.ascontiguousarray(squares <= radius * radius * (1 + 1e-12))


def closest_reached(terrain: Terrain, reached: Ints, costs: Floats, goals: Indices) -> Indices:
    """Of the cells reached at these costs, the one nearest a goal in a straight line, and then the cheapest; if any."""
    if len(reached) == 0 or len(goals) == 0:
        return goals[:0]
    if terrain.is_regular and len(goals) * len(reached) <= terrain.walls.size:
        gaps = np.square(reached[:, None] - cells_at(goals, terrain.shape)).sum(axis=2).min(axis=1)
    else:
        is_goal = np.zeros(terrain.shape, bool)
        is_goal.flat[goals] = True
        gaps = squared_gaps(terrain, is_goal, math.inf)[tuple(reached.T)]
    nearest = np.flatnonzero(gaps <= gaps.min() * (1 + 1e-12))
    return indices_of(reached[nearest[[costs[nearest].argmin()]]], terrain.shape)
