"""Questions about a grid's shape in space: what is near, what is joined."""

import math
from collections.abc import Sequence

import numpy as np

from gridway._kernels.forest import number_trees, unite
from gridway._kernels.parabolas import spread_parabolas
from gridway.core.cells import cells_at, indices_of
from gridway.core.moves import corner_guards, offsets_by_row
from gridway.core.numbers import Floats, Indices, Ints, Mask
from gridway.core.terrain import Terrain

HEX_SPACING = (math.sqrt(3) / 2, 0.5)  # Between rows, and between half columns.


def region_labels(terrain: Terrain) -> Indices:
    """Number the groups of open cells that moves and portals join, in either direction, from 1."""
    shape, moves = terrain.shape, terrain.moves
    cells = np.arange(terrain.walls.size, dtype=np.int32).reshape(shape)
    cells[terrain.blocked] = -1
    parents = cells.ravel().copy()
    for move, (from_even, from_odd) in enumerate(zip(*offsets_by_row(moves).tolist(), strict=True)):
        mirror = tuple(-step for step in from_even)
        if terrain.move_costs is None and moves.name != "hex" and mirror in moves.offsets[:move]:
            continue
        targets = _shifted(cells, from_even, terrain.wrap)
        if from_odd != from_even:
            targets[1::2] = _shifted(cells, from_odd, terrain.wrap)[1::2]
        for corner in corner_guards(moves, from_even):
            targets[_shifted(cells, corner, terrain.wrap) < 0] = -1
        if terrain.move_costs is not None:
            targets[terrain.move_costs[..., move] == math.inf] = -1
        unite(parents, cells.ravel(), targets.ravel())
    unite(parents, cells.ravel()[terrain.portals.starts], cells.ravel()[terrain.portals.ends])
    number_trees(parents)
    return parents.reshape(shape)


def _shifted(cells: Indices, offset: Sequence[int], wrap: tuple[bool, ...]) -> Indices:
    """What lies at an offset from each cell, or -1 off the grid."""
    moved = np.roll(cells, [-step for step in offset], axis=tuple(range(cells.ndim)))
    for axis, step in enumerate(offset):
        if step and not wrap[axis]:
            off_grid = slice(-step, None) if step > 0 else slice(None, -step)
            moved[(slice(None),) * axis + (off_grid,)] = -1
    return moved


def squared_gaps(terrain: Terrain, cells: Mask, reach: float) -> Floats:
    """Each cell's squared straight-line distance to the nearest of some cells; inf may stand for one past `reach`."""
    spacing: Sequence[float] = (1.0,) * cells.ndim
    if is_hex := terrain.moves.name == "hex":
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
