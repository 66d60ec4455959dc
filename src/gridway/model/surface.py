"""Elevation and per-row cell sizes, which make a step's length depend on where it is."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridway.base.arguments import amount, is_list, number_array
from gridway.base.arrays import Costs, Floats, first_cell
from gridway.base.errors import ArgumentError, LimitError
from gridway.base.limits import MAX_COST, MAX_SPACING
from gridway.base.wording import shape_text, shown
from gridway.model.moves import Moves, Offset, given_spacing

# The number of values that `span_of` can take.
SPANS = 8


def read_row_spacing(spacing: Any, shape: tuple[int, ...]) -> Floats | None:
    """Return the cell height and width of each row, of shape (2, rows), or None if the spacing is not by row."""
    parts = list(spacing[:3]) if isinstance(spacing, tuple | list) or getattr(spacing, "ndim", 0) > 1 else []
    if len(parts) != 2 or len(shape) != 2 or not any(map(is_list, parts)):
        return None
    sizes = np.empty((2, shape[0]))
    for axis, given in enumerate(parts):
        values = number_array(given, "spacing")
        if values.dtype.kind == "b" or values.shape not in ((), shape[:1], (shape[0], 1)):
            raise ArgumentError(
                f"each part of spacing must be a number, or one for each of the {shape[0]} rows, not {shown(given)}"
            )
        sizes[axis] = values.ravel()
    if not (is_valid := (sizes >= 1 / MAX_SPACING) & (sizes <= MAX_SPACING)).all():
        size, row = sizes[~is_valid][0], first_cell(~is_valid)[1]
        kind = LimitError if 0 < size < math.inf else ArgumentError
        raise kind(f"spacing must be from {1 / MAX_SPACING:g} to {MAX_SPACING:g}, not {size:g} as in row {row}")
    return sizes


def heights_of(elevation: ArrayLike) -> NDArray[Any]:
    """Return the elevation as an array, which may share the caller's memory. A masked cell becomes NaN."""
    if isinstance(elevation, np.ndarray) and np.any(mask := getattr(elevation, "mask", False)):
        return np.where(mask, np.float32(math.nan), number_array(np.asarray(elevation), "elevation"))
    return number_array(elevation, "elevation")


def read_elevation(heights: NDArray[Any], shape: tuple[int, ...]) -> Costs:
    """Return a checked copy of the heights, in single precision if that is exact."""
    if len(shape) != 2:
        raise ArgumentError("elevation needs a 2-D grid")
    if heights.shape != shape:
        raise ArgumentError(f"elevation is {shape_text(heights.shape)} but the grid is {shape_text(shape)}")
    if heights.dtype.kind == "b":
        raise ArgumentError("elevation must be numbers, not bools; a mask belongs in walls")
    extent = checked_extent(heights)
    is_narrow = np.can_cast(heights.dtype, np.float32) or (heights.dtype.kind in "iu" and extent <= 2**24)
    return heights.astype(np.float32 if is_narrow else np.float64, order="C")


def checked_extent(heights: NDArray[Any], corner: tuple[int, int] = (0, 0)) -> float:
    """Return the largest absolute height. `corner` is the array's position in its raster, for error messages."""
    extent = max(abs(float(extreme.reduce(heights, axis=None))) for extreme in (np.fmin, np.fmax))
    if extent > MAX_COST:
        row, col = first_cell(np.abs(heights) > np.float64(MAX_COST))
        cell = row + corner[0], col + corner[1]
        raise ArgumentError(f"elevation is {heights[row, col]} at {cell}; use NaN for a cell that has no height")
    return extent


def read_max_slope(max_slope: object) -> float | None:
    slope = math.inf if max_slope is None else amount(max_slope, "max_slope", endless=True)
    return None if slope == math.inf else slope


def level_runs(moves: Moves, row_spacing: Floats | None) -> Floats:
    """Return the horizontal length of a step, indexed by its `span_of` and by the upper of its rows.

    There is one row unless the spacing is by row. Neighbouring hexagons are 1 apart.
    """
    sizes = np.reshape(given_spacing(moves) or (1.0, 1.0), (2, 1)) if row_spacing is None else row_spacing
    runs = np.ones((SPANS, sizes.shape[1]))
    if moves.row_shift:
        return runs
    runs[span_of((0, 1))] = sizes[1]
    for rows, columns in (1, 0), (1, 1), (1, 2), (2, 1):
        height, width = (sizes + np.roll(sizes, -rows, axis=1)) / 2
        if rows == 2:
            height, width = height + np.roll(sizes[0], -1), (width + np.roll(sizes[1], -1)) / 2
        runs[span_of((rows, columns))] = np.hypot(height, width * columns)
    return runs


def span_of(offset: Offset) -> int:
    """Return an index for an offset's absolute size, as in surface.h."""
    return 3 * abs(offset[0]) + abs(offset[1])
