"""Straight-line distances across a grid, in the units of its spacing: to the nearest wall, open cell or goal.

Where cell sizes are by row, a distance from a cell counts every column at the width of that cell's own row.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.geometry.distance_transform import spread_parabolas
from gridway.base.arrays import Floats, Indices, Ints, Mask
from gridway.base.errors import ArgumentError
from gridway.model.cells import cells_at, indices_of
from gridway.model.moves import side_offsets
from gridway.model.terrain import Terrain
from gridway.model.thin_walls import onward_sides, wall_planes
from gridway.search.engine import Engine

HEX_SPACING = (math.sqrt(3) / 2, 0.5)  # Between rows, and between half columns.
# Setting up a window takes about as long as transforming this many cells.
CELLS_PER_WINDOW = 2**13
FIRST_MARGIN = 4


def squared_gaps(terrain: Terrain, cells: Mask, reach: float = math.inf) -> Floats:
    """Return each cell's squared Euclidean distance to the nearest of some cells. Beyond `reach`, it may be inf."""
    return _transform(terrain, np.where(cells, 0.0, math.inf), None, reach)[0]


def _transform(
    terrain: Terrain, squares: Floats, owners: Indices | None, reach: float, first_row: int = 0
) -> tuple[Floats, Indices | None]:
    """Return the squared distance to the nearest zero, and that zero's owner.

    The arrays may be a window from an even row.
    """
    spacing: Sequence[float] = terrain.spacing
    arrays: list[NDArray[Any]] = [squares] if owners is None else [squares, owners]
    if is_hex := terrain.moves.row_shift > 0:
        arrays, spacing = [np.repeat(array, 2, axis=1) for array in arrays], HEX_SPACING
        arrays[0][::2, 1::2] = arrays[0][1::2, ::2] = math.inf
    if terrain.row_spacing is None:
        arrays = _along_each_axis(arrays, spacing, terrain.wrap, reach)
    else:
        arrays = _row_by_row(arrays, terrain.row_spacing[:, first_row : first_row + len(squares)], terrain.wrap, reach)
    if is_hex:
        for array in arrays:
            array[1::2, ::2] = array[1::2, 1::2]
        arrays = [array[:, ::2] for array in arrays]
    return arrays[0], None if owners is None else arrays[1]


def _along_each_axis(
    arrays: list[NDArray[Any]], spacing: Sequence[float], wrap: tuple[bool, ...], reach: float
) -> list[NDArray[Any]]:
    for axis, wraps in enumerate(wrap):
        size = arrays[0].shape[axis]
        margin = int(min(size // 2, reach / spacing[axis]) + 1) if wraps else 0
        padded = np.arange(-margin, size + margin)
        arrays = [np.ascontiguousarray(np.moveaxis(array, axis, -1).take(padded, -1, mode="wrap")) for array in arrays]
        lines, *named = (array.reshape(-1, len(padded)) for array in arrays)
        spread_parabolas(lines, spacing[axis] ** 2, *named)
        arrays = [np.moveaxis(array[..., margin : margin + size], -1, axis) for array in arrays]
    return arrays


def _row_by_row(arrays: list[NDArray[Any]], sizes: Floats, wrap: tuple[bool, ...], reach: float) -> list[NDArray[Any]]:
    """As `_along_each_axis`, for squares that are all 0 or inf, and rows of these heights and widths."""
    count, width = arrays[0].shape
    rows = np.arange(-count, 2 * count) % count if wrap[0] else np.arange(count)
    centres, places = np.cumsum(sizes[0, rows]) - sizes[0, rows] / 2, np.arange(len(rows), dtype=np.int32)[:, None]
    is_zero, columns = arrays[0][rows] == 0, np.arange(width)
    # In each column, the last zero so far and the next one. Where there is none, the place holds inf.
    above = np.maximum.accumulate(np.where(is_zero, places, 0))
    below = np.minimum.accumulate(np.where(is_zero, places, len(rows) - 1)[::-1])[::-1]
    found = [np.empty_like(array) for array in arrays]
    for row, place in enumerate(range(count, 2 * count) if wrap[0] else range(count)):
        options = np.stack([above[place], below[place]])
        gaps = np.where(is_zero[options, columns], np.square(centres[options] - centres[place]), math.inf)
        nearest = rows[options[gaps.argmin(axis=0), columns]]
        line = [gaps.min(axis=0), *(owners[nearest, columns] for owners in arrays[1:])]
        for array, part in zip(found, _along_each_axis(line, [sizes[1, row]], wrap[1:], reach), strict=True):
            array[row] = part
    return found


def squared_clearance(terrain: Terrain, reach: float = math.inf) -> Floats:
    """Like `squared_gaps`, to the centres of walls and of thin walls."""
    if terrain.thin_walls is None:
        return squared_gaps(terrain, terrain.blocked, reach)
    if terrain.row_spacing is not None:
        raise ArgumentError("clearance and inflate do not work on a grid with both thin_walls and spacing by row")
    # On a lattice that is twice as fine, the middle of each side is a point too.
    moves, is_hex = terrain.moves, terrain.moves.row_shift > 0
    scales = (2, 4) if is_hex else (2,) * moves.ndim
    spacing = np.divide(HEX_SPACING if is_hex else terrain.spacing, 2).tolist()
    centres = [index * scale for index, scale in zip(np.indices(terrain.shape, sparse=True), scales, strict=True)]
    if is_hex:
        centres[1] = centres[1] + centres[0] % 4
    squares = np.full(np.multiply(terrain.shape, scales), math.inf)
    offsets = [(0,) * moves.ndim, *(side_offsets(moves)[0][side] for side in onward_sides(moves))]
    for offset, mask in zip(offsets, [terrain.blocked, *wall_planes(terrain.thin_walls, moves)], strict=True):
        steps = (offset[0], 2 * offset[1] + offset[0]) if is_hex else offset
        places = zip(np.broadcast_arrays(*centres), steps, squares.shape, strict=True)
        squares[tuple((centre[mask] + step) % size for centre, step, size in places)] = 0
    return np.asarray(_along_each_axis([squares], spacing, terrain.wrap, reach)[0][tuple(centres)])


def nearest_open(engine: Engine, cells: Indices) -> Indices:
    """Return the open cell nearest to each cell, or -1. A few walls get a window each, and many share one."""
    nearest, walls = cells.copy(), np.flatnonzero(engine.cells.blocked_at(cells))
    are_few = len(walls) * CELLS_PER_WINDOW <= engine.base.walls.size and not any(engine.base.wrap)
    for group in walls[:, None] if are_few or len(walls) == 0 else [walls]:
        nearest[group] = _nearest_in_window(engine, cells_at(cells[group], engine.base.shape))
    return nearest


def _nearest_in_window(engine: Engine, walls: Ints) -> Indices:
    shape = np.array(engine.base.shape)
    margin = int(shape.max()) if any(engine.base.wrap) else FIRST_MARGIN
    sizes = engine.base.row_spacing
    least_size = min(engine.base.spacing) if sizes is None else min(sizes[0].min(), sizes[1, walls[:, 0]].min())
    while True:
        low, high = np.maximum(walls.min(axis=0) - margin, 0) & ~1, np.minimum(walls.max(axis=0) + margin + 1, shape)
        window = np.ravel_multi_index(np.ix_(*map(range, low, high)), engine.base.shape).astype(np.int32)
        is_wall = engine.cells.blocked_at(window.ravel()).reshape(window.shape)
        squares, owners = _transform(engine.base, np.where(is_wall, math.inf, 0.0), window, math.inf, low[0])
        assert owners is not None
        asked = tuple((walls - low).T)
        # Rows of hexagons lie closer than a cell apart.
        if margin >= shape.max() or squares[asked].max() <= (margin * HEX_SPACING[0] * least_size) ** 2:
            return np.where(squares[asked] < math.inf, owners[asked], np.int32(-1))
        margin *= 4


def inflated_walls(terrain: Terrain, radius: float) -> Mask:
    """Return a mask of the cells whose centres are within the radius of a wall's centre."""
    squares = squared_clearance(terrain, radius)
    return np.ascontiguousarray(squares <= radius * radius * (1 + 1e-12))


def least_squared_gaps(terrain: Terrain, cells: Ints, others: Ints) -> Floats:
    """Return the squared distance from each of a few cells to the nearest of a few others, without wrap or shifted
    rows.
    """
    return np.asarray(np.square((cells[:, None] - others) * terrain.spacing).sum(axis=2).min(axis=1))


def is_least(gaps: Floats) -> Mask:
    return np.asarray(gaps <= gaps.min() * (1 + 1e-12))


def closest_reached(terrain: Terrain, reached: Ints, costs: Floats, goals: Indices) -> Indices:
    """Return the reached cell that is nearest to a goal in a straight line, if any. Ties go to the lowest cost."""
    if len(reached) == 0 or len(goals) == 0:
        return goals[:0]
    if terrain.is_regular and terrain.row_spacing is None and len(goals) * len(reached) <= terrain.walls.size:
        gaps = least_squared_gaps(terrain, reached, cells_at(goals, terrain.shape))
    else:
        is_goal = np.zeros(terrain.shape, bool)
        is_goal.flat[goals] = True
        gaps = squared_gaps(terrain, is_goal)[tuple(reached.T)]
    nearest = np.flatnonzero(is_least(gaps))
    return indices_of(reached[nearest[[costs[nearest].argmin()]]], terrain.shape)
