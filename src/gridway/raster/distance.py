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
from gridway.formats.geo.data_array import decoded, is_data_array
from gridway.grid.field import free_scratch, nearest_of
from gridway.grid.grid import engine_of
from gridway.model.cells import Cells, cells_at, flat_indices
from gridway.model.moves import MoveName, Moves
from gridway.raster.labelled import RasterLabels
from gridway.raster.result import CostDistance
from gridway.raster.rules import RasterOptions, are_walls, as_floats, checked_nodata, read_rules, sources_on_walls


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
    """Compute the minimum total cost from any source to each cell of a raster, and which source is nearest.

    A step costs its true length times the mean friction under it. A Dask array is solved chunk by chunk on Dask's
    current scheduler: this call finds the totals along the chunks' borders, and the results are lazy.

    Args:
        friction: A 2-D array of the cost per unit of length. NaN, inf and masked cells are walls. An xarray
            `DataArray` gives its own nodata, `spacing` and `wrap`; degrees and Mercator are measured in metres.
            Cells, `spacing` and `wrap` then follow the array's own order of dimensions.
        sources: One cell, a sequence or `(n, 2)` array of cells, or a mask.
        moves: `"king"`, `"orthogonal"`, `"octile"`, `"sixteen"`, or a `Moves` that does not jump.
        spacing: A cell's size: one number, or `(dy, dx)`, each a number or an array with one size per row.
        limit: Cells whose total is more than this stay unreached. The search stops there, so it also saves time.
        wrap: Whether opposite edges join: one bool, or one for each axis.
        elevation: Each cell's height, in the units of `spacing`. Slopes then change the cost, as in `Grid`.
            A `DataArray` is aligned with the friction by its coordinates, and may state its unit in `attrs["units"]`.
        max_slope: The steepest step allowed, as rise over run.

    Returns:
        A `CostDistance`, whose rasters are the same kind of array as `friction`. Where two sources are equally near,
        `nearest` may name either, and may differ between runs on several threads.

    Raises:
        ArgumentError: The friction is negative, or an argument is invalid.
        CellError: A source is outside the raster or on a wall.
        ConnectionError: The Dask scheduler was lost. The work of a lost worker is simply repeated.

    Example:
        >>> found = cost_distance([[1, 1, 3, 1]], [(0, 0), (0, 3)])
        >>> found.distance, found.nearest.tolist()
        (array([[0., 1., 2., 0.]]), [[0, 0, 1, 1]])
    """
    if is_data_array(friction):
        return _solve_labelled(friction, sources, moves, spacing, limit, wrap, elevation, max_slope)
    for name, value in ("sources", sources), ("elevation", elevation):
        if is_data_array(value) and value.coords and (name == "elevation" or value.dtype == bool):
            raise ArgumentError(
                f"{name} has coordinates, but friction has none to align them with",
                advice=f"pass friction as a DataArray too, or pass {name}.data",
            )
    if is_data_array(elevation):
        elevation = decoded(elevation, "elevation")
    friction = _read_raster(friction, "friction")
    elevation = None if elevation is None else _read_elevation(elevation, friction.shape)
    rules = read_rules(friction.shape[0], moves, spacing, limit, wrap, max_slope, elevation is not None)
    cells = _read_sources(sources, friction.shape)
    if _is_dask(friction):
        from gridway.raster.chunked import solve_chunked

        return solve_chunked(friction, cells, rules, elevation)
    return solve_in_memory(friction, cells, rules, elevation.compute() if _is_dask(elevation) else elevation)


def _solve_labelled(
    friction: Any,
    sources: Any,
    moves: MoveName | Moves,
    spacing: Any,
    limit: float | None,
    wrap: Any,
    elevation: Any,
    max_slope: float | None,
) -> CostDistance:
    labels = RasterLabels(friction, spacing, wrap)
    values = _read_raster(decoded(labels.array, "friction"), "friction")
    cells = labels.search_cells(_read_sources(labels.plain_sources(sources), values.shape))
    if elevation is not None:
        heights, scale = labels.plain_elevation(elevation)
        heights = _read_elevation(heights, values.shape)
        elevation = labels.search_raster(heights if scale == 1 else heights * scale, "elevation")
    values, moves, ground = labels.search_raster(values, "friction"), labels.search_moves(moves), labels.ground
    with labels.explaining_cells():
        found = cost_distance(
            values, cells, moves, ground.spacing, limit, wrap=ground.wrap, elevation=elevation, max_slope=max_slope
        )
    return CostDistance(
        labels.labelled(found.distance, "distance"), labels.labelled(found.nearest, "nearest"), found.solves
    )


def solve_in_memory(
    friction: NDArray[Any], sources: Ints, rules: RasterOptions, elevation: NDArray[Any] | None = None
) -> CostDistance:
    costs, heights = as_floats(friction), None if elevation is None else as_floats(elevation)
    nodata = checked_nodata(costs)
    if (is_wall := are_walls(sources, costs, heights)).any():
        raise sources_on_walls(sources[is_wall])
    grid = rules.grid(costs, heights, nodata)
    del nodata  # The grid has its own copy.
    # With `initial`, uniform costs are also summed step by step, so the totals are bit-identical to those in chunks.
    least, greatest = engine_of(grid).base.cost_range
    field = grid.field(sources, rules.limit, initial=0.0 if least == greatest else None)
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


def _read_elevation(values: Any, shape: tuple[int, ...]) -> Any:
    if (elevation := _read_raster(values, "elevation")).shape != shape:
        raise ArgumentError(f"friction is {shape_text(shape)} but elevation is {shape_text(elevation.shape)}")
    return elevation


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
