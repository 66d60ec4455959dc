"""`cost_distance`: its arguments, and the search in memory."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.arguments import number_array
from gridway.base.arrays import Ints, frozen
from gridway.base.errors import ArgumentError, CellError, LimitError
from gridway.base.limits import MAX_CELLS
from gridway.base.wording import shape_text
from gridway.grid.field import free_scratch, nearest_of
from gridway.model.cells import Cells, cells_at, flat_indices
from gridway.model.moves import MoveName, Moves
from gridway.raster.result import CostDistance
from gridway.raster.rules import Rules, are_walls, as_floats, costs_of, read_rules, sources_on_walls


def cost_distance(
    friction: Any,
    sources: Cells,
    moves: MoveName | Moves = "king",
    spacing: Any = None,
    limit: float | None = None,
    *,
    wrap: bool | Sequence[bool] | None = None,
    elevation: Any = None,
    max_slope: float | None = None,
) -> CostDistance:
    """The least total cost from any source to each cell of a raster, and which source that is.

    A step costs its true length times the mean friction under it. A Dask array is solved chunk by chunk on Dask's
    current scheduler: this call finds the totals along the chunks' borders, and the results are lazy.

    Args:
        friction: A 2-D array of the cost per unit of length. NaN, inf and masked cells are walls.
        sources: One cell, a sequence or `(n, 2)` array of cells, or a mask.
        moves: `"king"`, `"orthogonal"`, `"octile"`, `"sixteen"`, or a `Moves` that does not jump.
        spacing: A cell's size: one number, or `(dy, dx)`, each a number or an array with one size per row.
        limit: Cells whose total is more than this stay unreached. It also bounds the work.
        wrap: Whether opposite edges join: one bool, or one for each axis.
        elevation: Each cell's height, in the units of `spacing`. Slopes then change the cost, as in `Grid`.
        max_slope: The steepest step allowed, as rise over run.

    Example:
        >>> found = cost_distance([[1, 1, 3, 1]], [(0, 0), (0, 3)])
        >>> found.distance, found.nearest.tolist()
        (array([[0., 1., 2., 0.]]), [[0, 0, 1, 1]])
    """
    friction = _read_raster(friction, "friction")
    if elevation is not None and (elevation := _read_raster(elevation, "elevation")).shape != friction.shape:
        raise ArgumentError(f"friction is {shape_text(friction.shape)} but elevation is {shape_text(elevation.shape)}")
    rules = read_rules(friction.shape[0], moves, spacing, limit, wrap, max_slope, elevation is not None)
    cells = _read_sources(sources, friction.shape)
    if _is_dask(friction):
        from gridway.raster.chunked import solve_chunked

        return solve_chunked(friction, cells, rules, elevation)
    return solve_in_memory(friction, cells, rules, elevation.compute() if _is_dask(elevation) else elevation)


def solve_in_memory(
    friction: NDArray[Any], sources: Ints, rules: Rules, elevation: NDArray[Any] | None = None
) -> CostDistance:
    costs, heights = costs_of(friction), None if elevation is None else as_floats(elevation)
    if (is_wall := are_walls(sources, costs, heights)).any():
        raise sources_on_walls(sources[is_wall])
    field = rules.grid(costs, heights).field(sources, rules.limit)
    # `nearest` reads the costs, so finding it later would need a copy of them, which is at least as large.
    free_scratch(field)
    return CostDistance(field.distance, frozen(nearest_of(field)), np.ones((1, 1), np.int64))


def _is_dask(array: object) -> bool:
    return "dask.array" in sys.modules and isinstance(array, sys.modules["dask.array"].Array)


def _read_raster(values: Any, name: str) -> Any:
    array: Any = values if _is_dask(values) or isinstance(values, np.ma.MaskedArray) else number_array(values, name)
    if array.dtype.kind not in "iuf":
        advice = "; for a mask of open cells, pass np.where(mask, 1.0, np.nan)" if array.dtype.kind == "b" else ""
        raise ArgumentError(f"{name} must hold real numbers, not {array.dtype}{advice}")
    if array.ndim != 2:
        advice = f"; pick one band, as in {name}[0]" if array.ndim == 3 else ""
        raise ArgumentError(f"{name} must be 2-D, not {array.ndim}-D{advice}")
    _check_known_size(array, name)
    if array.size == 0:
        raise ArgumentError(f"{name} is empty; a raster needs at least one cell")
    if array.size > MAX_CELLS and name == "friction" and not _is_dask(array):
        raise LimitError(
            f"{shape_text(array.shape)} is past the limit of {MAX_CELLS:,} cells for one search in memory; "
            "pass dask.array.from_array(friction, chunks=2000)"
        )
    return array


def _check_known_size(array: Any, name: str) -> None:
    if np.isnan(array.shape).any():
        raise ArgumentError(f"the chunks of {name} have unknown sizes; call {name}.compute_chunk_sizes() first")


def _read_sources(sources: Any, shape: tuple[int, ...]) -> Ints:
    if _is_dask(sources) and sources.dtype.kind == "b":
        from gridway.raster.chunked import cells_of_mask

        _check_known_size(sources, "sources")
        if sources.shape != shape:
            raise CellError(f"the mask for source is {shape_text(sources.shape)}, but the grid is {shape_text(shape)}")
        return cells_of_mask(sources)
    if _is_dask(sources):
        if sources.shape == shape and shape[1] != 2:
            raise CellError("sources has the shape of the raster, but a mask must have the dtype bool")
        sources = sources.compute()
    return cells_at(flat_indices(sources, shape, "source"), shape)
