"""Compute the field of a GeoTIFF of any size, chunk by chunk, on threads or on a cluster."""

import os
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

import dask
import dask.array as da
import numpy as np

from gridway.base.arrays import Mask
from gridway.base.errors import ArgumentError, FormatError
from gridway.cli.field.chunks import copied_to_disk, on_workers, results
from gridway.cli.field.job import NO_SOURCES, FieldJob, FieldSummary
from gridway.cli.field.outputs import ResultPart
from gridway.cli.field.snapping import OpenCells
from gridway.cli.messages import blaming, fail, warn
from gridway.cli.progress import stopwatch
from gridway.cli.solve.workers import cluster
from gridway.formats.elevation import check_not_costs, read_heights
from gridway.formats.geo.crs import system_of
from gridway.formats.geo.ground import Ground, ground_of, spacing_unit, without_repeats
from gridway.formats.geo.heights import check_same_cells, height_scale
from gridway.formats.geo.large import Band, heights_band
from gridway.formats.geo.raster import RASTER_MOVES
from gridway.formats.geo.windows import Window, windows
from gridway.formats.loading import TIFF, format_of
from gridway.model.terrain_input import read_moves
from gridway.puzzle.frame import Frame
from gridway.raster.chunked import solve_chunked
from gridway.raster.result import CostDistance
from gridway.raster.rules import RasterOptions

# A multiple of the usual sizes of a GeoTIFF's tiles.
CHUNK_SIDE = 2048
# The side of the tiles read to check and snap sources. It is larger on a cluster, where each request is slower.
TILE_SIDE, CLUSTER_TILE_SIDE = 256, 1024


def solve_in_chunks(job: FieldJob, band: Band, frame: Frame) -> FieldSummary:
    keywords = job.rules.keywords
    check_not_costs(keywords.get("elevation"), job.file, job.rules.legend)
    ground = ground_of(frame, band.shape, keywords.get("spacing"), keywords.get("wrap"))
    shape = band.shape[0], band.shape[1] - ground.repeated
    rules = _rules(job, ground, shape)
    if (sources := job.locate(frame, shape, ground.repeated)) is None:
        raise ArgumentError(f"a raster marks no start; {NO_SOURCES}")
    heights, scale = _heights(keywords, frame, band.shape)
    with ExitStack() as stack:
        _use_scheduler(job, stack)
        stored = [_stored(job, band, job.file, stack)]
        if heights is not None:
            stored.append(_stored(job, heights, keywords["elevation"], stack) if isinstance(heights, Band) else heights)
        friction, *elevation = (
            without_repeats(_in_chunks(each), ground, role)
            for each, role in zip(stored, ("the raster", "the elevation"), strict=False)
        )

        def read_open(window: Window) -> Mask:
            return np.asarray(np.all([np.isfinite(np.asarray(each[window])) for each in stored], axis=0))

        side = TILE_SIDE if job.scheduler is None else CLUSTER_TILE_SIDE
        open_cells = OpenCells(read_open, shape, side, rules.spacing, rules.wrap)
        cells, snapped = job.place(sources, shape, open_cells, job.snap_unit(frame, system_of(frame.crs).unit))
        with stopwatch("Searching") as relabel:
            found = solve_chunked(
                friction,
                cells,
                rules,
                (elevation[0] if scale == 1 else elevation[0] * scale) if elevation else None,
                lambda done, left: relabel(f"Searching: {done:,} chunks solved, {left:,} waiting"),
            )
        parts = results("Writing", _part_tasks(job, found), found.distance, found.nearest)
        reached, farthest = job.outputs.write(
            stack.enter_context(closing(parts)), shape, ground.repeated, frame, job.jobs
        )
    return FieldSummary(band.shape, cells, snapped, reached, farthest)


def _rules(job: FieldJob, ground: Ground, shape: tuple[int, int]) -> RasterOptions:
    """Return the same movement rules that the raster reader gives to a grid in memory."""
    keywords = job.rules.keywords
    moves = read_moves(keywords.get("moves", RASTER_MOVES), 2, corners=keywords.get("corners"))
    charge, max_slope = keywords.get("charge", "crossed"), keywords.get("max_slope")
    rules = RasterOptions(moves, charge, ground.spacing, ground.wrap, job.limit, max_slope)
    # Validate them by building a grid of a few columns.
    columns = np.ones((shape[0], min(shape[1], 2 * rules.reach + 1)), np.float32)
    grid = rules.grid(columns, columns if "elevation" in keywords else None)
    return rules._replace(spacing=grid.spacing, wrap=grid.wrap)


def _heights(keywords: dict[str, Any], frame: Frame, shape: tuple[int, int]) -> tuple[Any, float]:
    """Return the heights (a band, an array or None) and the factor that converts them to the unit of the spacing."""
    if (name := keywords.get("elevation")) is None:
        return None, 1
    with blaming(name):
        with open(name, "rb") as file:
            is_tiff = os.path.isfile(name) and file.read(4) in TIFF
        heights = heights_band(name) if is_tiff else None
    heights = heights or read_heights(name, format_of)
    check_same_cells("the elevation", heights.frame, heights.values.shape, frame, shape)
    return heights.values, height_scale(heights, frame, spacing_unit(frame), "spacing" in keywords)


def _use_scheduler(job: FieldJob, stack: ExitStack) -> None:
    if job.scheduler is None:
        stack.enter_context(dask.config.set(scheduler="threads", num_workers=job.jobs))
        return
    client, _ = stack.enter_context(cluster(job.scheduler))
    from gridway.base.dask_watch import DaskWatch

    stack.enter_context(DaskWatch(client, warn).naming_the_loss())
    stack.enter_context(dask.config.set(scheduler=client))


def _stored(job: FieldJob, band: Band, name: str, stack: ExitStack) -> Any:
    """Check the band, and return it in a form from which any window can be read quickly."""
    try:
        if job.scheduler is not None:
            return on_workers(band, CHUNK_SIDE)
        # The system's temporary folder may be held in memory.
        return copied_to_disk(band, CHUNK_SIDE, job.outputs.folder, stack)
    except FormatError as error:
        fail(error, name)
    except (FileNotFoundError, ImportError) as error:
        if job.scheduler is None:
            raise
        fail(f"every worker needs gridway, rasterio and the file {band.path}, but one reports: {error}", name)


def _in_chunks(array: Any) -> Any:
    if isinstance(array, da.Array):
        return array
    return da.from_array(array, CHUNK_SIDE, name=False, meta=np.empty((0, 0), array.dtype))


def _part_tasks(job: FieldJob, found: CostDistance) -> list[tuple[Any, ...]]:
    arrays = [found.distance, found.nearest] if job.outputs.nearest else [found.distance]
    places = zip(
        windows(found.distance.shape, (CHUNK_SIDE, CHUNK_SIDE)), np.ndindex(found.distance.numblocks), strict=True
    )
    return [(partial(ResultPart, window), *((array.name, *chunk) for array in arrays)) for window, chunk in places]
