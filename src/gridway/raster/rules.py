"""The moves and cost rules of a raster search, and checks on its friction."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.base.arguments import amount, is_list
from gridway.base.arrays import Ints, Mask, first_cell
from gridway.base.errors import ArgumentError, CellError, LimitError
from gridway.base.limits import FLOAT32_MAX, MAX_COST
from gridway.base.wording import counted
from gridway.grid.grid import Grid, grid_of
from gridway.model.moves import MoveName, Moves, has_jumps
from gridway.model.terrain import Charge
from gridway.model.terrain_input import read_moves, read_terrain

MAX_LISTED_SOURCES = 50


class RasterOptions(NamedTuple):
    """The options of a search, as for `Grid`. `spacing` is None or `(dy, dx)`, each a number or one size per row."""

    moves: Moves
    charge: Charge = "crossed"
    spacing: Any = None
    wrap: tuple[bool, ...] = (False, False)
    limit: float | None = None
    max_slope: float | None = None

    @property
    def reach(self) -> int:
        """The maximum number of rows or columns that one move spans."""
        return max(abs(step) for offset in self.moves.offsets for step in offset)

    def for_rows(self, rows: Ints) -> "RasterOptions":
        """The rules of a window over these rows of the raster. A window does not wrap."""
        spacing = self.spacing
        if is_list(spacing):
            spacing = tuple(np.take(size, rows, mode="wrap") if np.ndim(size) else size for size in spacing)
        return self._replace(spacing=spacing, wrap=(False, False))

    def grid(self, costs: NDArray[Any], elevation: NDArray[Any] | None = None, nodata: Mask | None = None) -> Grid:
        """Return a grid that may share the memory of `costs`, so it is valid only while they do not change.

        `nodata` is from `checked_nodata`, and lets `costs` hold NaN.
        """
        terrain = read_terrain(
            nodata,
            costs,
            self.moves,
            None,
            self.wrap,
            None,
            self.charge,
            self.spacing,
            elevation=elevation,
            max_slope=self.max_slope,
            borrows_costs=True,
            checks_costs=nodata is None,
        )
        return grid_of(terrain)


def read_rules(
    height: int,
    moves: MoveName | Moves,
    spacing: Any,
    limit: float | None,
    wrap: bool | Sequence[bool] | None,
    max_slope: float | None,
    has_elevation: bool,
) -> RasterOptions:
    """The checked rules of `cost_distance`, for a raster of this many rows."""
    moves = read_moves(moves, 2)
    if has_jumps(moves):
        raise ArgumentError(
            f"cost_distance charges for every cell that a step crosses, and {moves.name or 'these'} moves jump over "
            "cells; 'sixteen' has the knight's offsets as straight lines"
        )
    if spacing is None and moves.name == "king":
        spacing = 1  # With a spacing, a diagonal has its true length.
    if is_list(spacing) and not isinstance(spacing, set | frozenset):
        spacing = tuple(np.array(size) if is_list(size) else size for size in spacing)
    limit = None if limit is None else amount(limit, "limit", endless=True)
    rules = RasterOptions(moves, "crossed", spacing, False if wrap is None else wrap, limit, max_slope)  # type: ignore[arg-type]
    # Building a grid of one column validates the other options.
    column = np.ones((height, 1), np.float32)
    return rules._replace(wrap=rules.grid(column, column if has_elevation else None).wrap)


def float_type(given: np.dtype[Any]) -> type:
    """Return float32 if it holds the type exactly, or else float64."""
    return np.float32 if np.can_cast(given, np.float32) else np.float64


def as_floats(values: NDArray[Any]) -> NDArray[Any]:
    """A plain float array, with NaN where the values are masked. It may share their memory."""
    return np.asarray(np.ma.filled(values.astype(float_type(values.dtype), copy=False), np.nan))


def costs_of(friction: NDArray[Any], corner: tuple[int, int] = (0, 0)) -> NDArray[Any]:
    """Checked costs, with inf for every wall. `corner` is where this part lies in the raster, for errors."""
    costs = as_floats(friction)
    return costs if checked_nodata(costs, corner) is None else np.fmin(costs, math.inf)


def checked_nodata(costs: NDArray[Any], corner: tuple[int, int] = (0, 0)) -> Mask | None:
    """Check the costs, and return where they are NaN, or None if none is."""
    minimum = costs.min()
    nodata = np.isnan(costs) if math.isnan(minimum) else None
    if minimum < 0 or (nodata is not None and (costs < 0).any()):
        row, col = first_cell(costs < 0)
        raise ArgumentError(
            f"friction is negative ({costs[row, col]:g}) at {(row + corner[0], col + corner[1])}; "
            "if that value means no data, replace it with NaN, which is a wall"
        )
    if np.fmax.reduce(costs, axis=None) >= FLOAT32_MAX[0]:
        _check_large_costs(costs, corner)
    return nodata


def _check_large_costs(costs: NDArray[Any], corner: tuple[int, int]) -> None:
    is_nodata = (costs >= FLOAT32_MAX[0]) & (costs <= np.float64(FLOAT32_MAX[1]))
    if (is_bad := is_nodata | (costs > np.float64(MAX_COST)) & (costs < math.inf)).any():
        row, col = first_cell(is_bad)
        cause = "is probably a nodata value" if is_nodata[row, col] else f"is past {MAX_COST:g}"
        raise LimitError(f"friction at {(row + corner[0], col + corner[1])} {cause}; use NaN for a wall")


def are_walls(cells: Ints, costs: NDArray[Any], elevation: NDArray[Any] | None) -> NDArray[np.bool_]:
    at = tuple(cells.T)
    is_wall: NDArray[np.bool_] = ~(costs[at] < math.inf)
    return is_wall if elevation is None else is_wall | np.isnan(elevation[at])


def sources_on_walls(cells: Ints) -> CellError:
    listed = ", ".join(str(tuple(cell)) for cell in cells[:MAX_LISTED_SOURCES].tolist())
    if len(cells) > MAX_LISTED_SOURCES:
        listed += f" and {len(cells) - MAX_LISTED_SOURCES:,} more"
    verb = "is on a wall" if len(cells) == 1 else "are on walls"
    return CellError(f"{counted(len(cells), 'source')} {verb} (NaN, inf or masked): {listed}", is_on_wall=True)
