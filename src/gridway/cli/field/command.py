"""`gridway field`: compute each cell's lowest total cost from a set of sources, and its nearest source."""

import io
import json
import math
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import click

from gridway.base.errors import ArgumentError, FormatError, GridwayError, LimitError
from gridway.base.limits import MAX_CELLS
from gridway.base.wording import cost_text, counted, shape_text
from gridway.cli.field.in_memory import solve_in_memory
from gridway.cli.field.job import FieldJob, FieldSummary
from gridway.cli.field.outputs import Outputs
from gridway.cli.messages import fail, printable
from gridway.cli.solve.reading_flags import READING_OPTIONS, picture_options, read_lines, world_options
from gridway.cli.solve.rule_flags import RULE_OPTIONS, RuleFlags
from gridway.cli.values import read_amount, read_count
from gridway.formats.extras import from_extra
from gridway.formats.geo.large import costs_band
from gridway.formats.geo.raster import AS_PICTURE
from gridway.formats.geo.tiff_tags import holds_floats
from gridway.formats.loading import checked_format, format_named
from gridway.search.batches import MAX_WORKERS

# A larger GeoTIFF is solved in chunks.
MAX_CELLS_IN_MEMORY = 2**24
# Each thread holds a chunk, so a fixed default uses the same memory on every machine.
DEFAULT_JOBS = 2
# These flags say where a route ends, which does not apply to a field.
GOAL_FLAGS = ("goal", "no_exit", "via", "collect")
# These rules need the whole map in memory.
PUZZLE_RULES = ("key", "door", "portal", "one_way_portal", "breaks", "turn_cost", "facing", "deadline", "wait")

DETAILS = """
\b
Files for --sources, and their coordinates:
  GeoJSON Point or MultiPoint       degrees on WGS 84, unless crs names an EPSG code
  CSV: lon,lat, longitude,latitude  degrees on WGS 84; preferred to other columns
  CSV: x,y or easting,northing      the map's own; if it has none, column and row
  CSV: row,col                      cells
  CSV of two numbers, no header     the map's own x and y

Each point of a MultiPoint is a source. CSV column names may be in any case and order, among other columns and below a
title. Semicolons, tabs and decimal commas are accepted.

Output files: A GeoTIFF has the input's coordinate system and transform. It is tiled and compressed with Zstandard,
which needs GDAL 2.3 or later. Walls and unreached cells hold its nodata value, -1. In .npy files they are inf for
--out and -1 for --nearest. Existing files are replaced only when both new files are complete. The old GeoTIFF's
sidecar files (.aux.xml, .aux, .ovr and .msk) are then removed.

Large rasters: A GeoTIFF of more than 16,777,216 cells is solved in chunks of 2,048 by 2,048, so it need not fit in
memory. The totals are the same. This needs Dask, and a temporary file in the output folder with 4 or 8 bytes per cell
for the costs, and again for any heights. Pictures and puzzle rules, such as --breaks or --portal, always need the
whole raster in memory.

Clusters: With --scheduler, the workers read the GeoTIFF and any --elevation GeoTIFF themselves. They need gridway,
rasterio, and those files at the same absolute paths. They keep a striped file in memory, and read a tiled file again
as needed. The command itself writes the outputs.
"""


def _hidden(option: click.Option) -> click.Option:
    return click.Option(option.opts, multiple=option.multiple, is_flag=option.is_flag or None, hidden=True)


@click.command(
    params=[*(_hidden(each) if each.name in GOAL_FLAGS else each for each in RULE_OPTIONS), *READING_OPTIONS],
    epilog=DETAILS,
)
@click.argument("file", metavar="FILE", help="The map. Use - for standard input.")
@click.option("--sources", metavar="FILE", help="Read the source points from this GeoJSON or CSV file.")
@click.option(
    "--snap",
    is_flag=True,
    help="Move each source that is on a wall or outside the map to the nearest open cell, and report the distance. "
    "Without it, such sources are an error. It needs a 2-D map of rectangular cells.",
)
@click.option(
    "--out",
    "-o",
    metavar="FILE",
    help="Save the totals as float64 in a .tif or .npy file, or draw them as a heat map in a .png, .svg, .gif or "
    ".html file.",
)
@click.option(
    "--nearest",
    metavar="FILE",
    help="Save each cell's nearest source as int32 in a .tif or .npy file. Sources are numbered from 0, in the order "
    "given.",
)
@click.option("--limit", metavar="COST", help="Treat cells whose total is larger than this as not reached.")
@click.option(
    "--jobs",
    "-j",
    default=str(DEFAULT_JOBS),
    metavar="N",
    help="Solve a large raster in N threads. More threads use more memory.",
)
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Solve a GeoTIFF of any size on the Dask cluster whose scheduler has this address.",
)
@click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print the summary as JSON, with the keys file, shape, sources (as cells), snapped (a source, cell and "
    "distance for each), reached, largest, out and nearest.",
)
def field(file: str, as_json: bool, **values: Any) -> None:
    """Save each cell's cost from the nearest source.

    The result, called a field, is the lowest total cost of reaching each cell. FILE is any file that solve reads, with
    the same flags and legend. The sources are the points in --sources, or each --start, or else the maze's own start.

    Doors, fire, ice and the other rules of movement apply. A field has no goal, so exits, stops and cells to collect
    are ignored. On a ROS or Tiled map, totals count cells, not metres or pixels. A TIFF of floats with no georeference
    is an error, unless you pass --format picture.

    \b
    Examples:
      gridway field friction.tif --sources clinics.geojson --out time.tif --nearest zones.tif
      gridway field friction.tif --sources wells.csv --snap --limit 60 --out hour.tif
      gridway field friction.tif --metres --start 500015,3999985 --elevation dem.tif --out time.npy
      gridway field maze.txt --out heat.png
    """
    flags = SimpleNamespace(**values)
    job = _job(file, flags)
    job.outputs.check_names(file, job.format, [flags.sources, flags.elevation])
    with (
        _exiting_on_sigterm(),
        job.outputs.temporary_files(),
        open(0 if file == "-" else file, "rb", closefd=file != "-") as stream,
    ):
        try:
            summary = _solve(job, stream, flags)
        except GridwayError as error:
            fail(error, file)
        except OSError as error:
            if error.errno and error.filename is None:  # Otherwise the error would name an output file.
                error.filename = file
            raise
    print(json.dumps(_as_json(job, summary)) if as_json else _as_text(job, summary))


@contextmanager
def _exiting_on_sigterm() -> Iterator[None]:
    """Exit cleanly on SIGTERM. The default handler would leave unfinished files, which may be very large."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _job(file: str, flags: SimpleNamespace) -> FieldJob:
    if flag := _first_given(flags, GOAL_FLAGS):
        raise ArgumentError(f"a field has a total for every cell and no goal, so it does not take {flag}")
    if flags.sources is not None and flags.start:
        raise ArgumentError("give --sources or --start, not both")
    if file == flags.sources == "-":
        raise ArgumentError("standard input can be read only once, but - is given again")
    return FieldJob(
        file=file,
        format=format_named(flags.format),
        rules=RuleFlags(flags, metres=flags.metres),
        world=world_options(flags),
        picture=picture_options(flags),
        lines=read_lines(flags.lines),
        sources_file=flags.sources,
        snap=flags.snap,
        limit=None if flags.limit is None else read_amount(flags.limit, "--limit", allow_inf=True),
        jobs=min(read_count(flags.jobs, "--jobs", minimum=1), MAX_WORKERS),
        scheduler=flags.scheduler,
        outputs=Outputs(flags.out, flags.nearest),
    )


def _first_given(flags: SimpleNamespace, names: tuple[str, ...]) -> str | None:
    return next(
        (f"--{name.replace('_', '-')}" for name in names if getattr(flags, name) not in (None, False, ())), None
    )


def _solve(job: FieldJob, file: io.BufferedReader, flags: SimpleNamespace) -> FieldSummary:
    format = None
    if job.file != "-" and os.path.isfile(job.file):
        format = checked_format(file, job.file, job.format, job.rules.legend, job.world, job.picture, job.lines)
    if format == "picture" and job.format is None and holds_floats(file):
        raise FormatError(
            "this TIFF has no georeference of its own, so its numbers may be costs or shades of grey",
            advice="for costs, give it a transform or save it as .npy; for a picture, pass --format picture",
        )
    if format == "geotiff":
        from_extra("rasterio", "geo", "a GeoTIFF", AS_PICTURE)
        band, frame = costs_band(job.file, job.rules.legend, job.world.layer)
        cells = math.prod(band.shape)
        needs_memory = "a picture" if job.outputs.is_picture else _first_given(flags, PUZZLE_RULES)
        if needs_memory and job.scheduler is not None:
            raise ArgumentError(
                f"{needs_memory} needs the whole raster in memory, so it does not work with --scheduler"
            )
        if needs_memory and cells > MAX_CELLS:
            raise LimitError(
                f"{needs_memory} needs the whole raster in memory, "
                f"and {shape_text(band.shape)} is past the limit of {MAX_CELLS:,} cells"
            )
        if not needs_memory and (cells > MAX_CELLS_IN_MEMORY or job.scheduler is not None):
            from_extra("dask.array", "dask", "a large raster")
            from gridway.cli.field.in_chunks import solve_in_chunks

            return solve_in_chunks(job, band, frame)
    elif job.scheduler is not None:
        raise ArgumentError("--scheduler needs a GeoTIFF file, which the workers read in windows")
    return solve_in_memory(job, file, format, read_count(flags.max_states, "--max-states", minimum=1))


def _as_text(job: FieldJob, summary: FieldSummary) -> str:
    return printable(
        f"{summary.reached:,} of {counted(math.prod(summary.shape), 'cell')} reached from "
        f"{counted(len(summary.sources), 'source')}, largest total {cost_text(summary.farthest)}; "
        f"wrote {' and '.join(job.outputs.names.values())}"
    )


def _as_json(job: FieldJob, summary: FieldSummary) -> dict[str, Any]:
    return {
        "file": job.file,
        "shape": summary.shape,
        "sources": summary.sources.tolist(),
        "snapped": [each._asdict() for each in summary.snapped],
        "reached": summary.reached,
        "largest": summary.farthest,
        "out": job.outputs.out,
        "nearest": job.outputs.nearest,
    }
