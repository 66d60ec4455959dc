"""`gridway field`: a map and its sources in, each cell's least total and nearest source out."""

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
from gridway.cli.field.job import FieldJob, Summary
from gridway.cli.field.outputs import Outputs
from gridway.cli.messages import fail, printable
from gridway.cli.solve.reading_flags import READING_OPTIONS, picture_options, read_lines, world_options
from gridway.cli.solve.rule_flags import RULE_OPTIONS, StatedRules
from gridway.cli.values import read_amount, read_count
from gridway.formats.extras import from_extra
from gridway.formats.geo.large import costs_band
from gridway.formats.geo.raster import AS_PICTURE
from gridway.formats.geo.tiff_tags import holds_floats
from gridway.formats.loading import checked_format, format_named
from gridway.search.batches import MAX_WORKERS

# A larger GeoTIFF is solved in chunks.
MAX_CELLS_IN_MEMORY = 2**24
# Each thread holds a chunk, so the default keeps the memory the same on every machine.
USUAL_JOBS = 2
# These flags say where a route ends, and a field has no end.
ENDS = ("goal", "no_exit", "via", "collect")
# These need a search of the whole map.
PUZZLE_RULES = ("key", "door", "portal", "one_way_portal", "breaks", "turn_cost", "facing", "deadline", "wait")


def _hidden(option: click.Option) -> click.Option:
    return click.Option(option.opts, multiple=option.multiple, is_flag=option.is_flag or None, hidden=True)


@click.command(params=[*(_hidden(each) if each.name in ENDS else each for each in RULE_OPTIONS), *READING_OPTIONS])
@click.argument("file", metavar="FILE", help="The map; - is standard input.")
@click.option("--sources", metavar="FILE", help="Start from these points: GeoJSON, or a CSV file of x,y or lon,lat.")
@click.option("--snap", is_flag=True, help="Move each source on a wall or outside to the nearest open cell.")
@click.option("--out", "-o", metavar="FILE", help="Save the totals as .tif or .npy, or draw them as .png or .svg.")
@click.option("--nearest", metavar="FILE", help="Save each cell's nearest source, counted from 0, as .tif or .npy.")
@click.option("--limit", metavar="COST", help="Leave cells with a larger total unreached.")
@click.option("--jobs", "-j", default=str(USUAL_JOBS), metavar="N", help="Solve a large raster in N threads.")
@click.option("--scheduler", metavar="ADDRESS", help="Solve a GeoTIFF on the Dask cluster with this scheduler.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary as a line of JSON.")
def field(file: str, as_json: bool, **values: Any) -> None:
    """Find each cell's least total cost from the nearest source, and save it.

    FILE is any file that solve reads. A large GeoTIFF is solved in chunks, so it need not fit in memory.
    The sources are --sources, or each --start, or else the maze's own start.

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
        job.outputs.drafted(),
        open(0 if file == "-" else file, "rb", closefd=file != "-") as stream,
    ):
        try:
            summary = _solve(job, stream, flags)
        except GridwayError as error:
            fail(error, file)
        except OSError as error:
            if error.errno and error.filename is None:  # Otherwise an output would take the blame.
                error.filename = file
            raise
    print(json.dumps(_as_json(job, summary)) if as_json else _as_text(job, summary))


@contextmanager
def _exiting_on_sigterm() -> Iterator[None]:
    """By default the signal would end the process at once, and leave unfinished files that may be very large."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _job(file: str, flags: SimpleNamespace) -> FieldJob:
    if flag := _first_given(flags, ENDS):
        raise ArgumentError(f"a field has a total for every cell and no end, so it does not take {flag}")
    if flags.sources is not None and flags.start:
        raise ArgumentError("give --sources or --start, not both")
    if file == flags.sources == "-":
        raise ArgumentError("standard input can be read only once, but - is given again")
    return FieldJob(
        file=file,
        format=format_named(flags.format),
        rules=StatedRules(flags, metres=flags.metres),
        world=world_options(flags),
        picture=picture_options(flags),
        lines=read_lines(flags.lines),
        sources_file=flags.sources,
        snap=flags.snap,
        limit=None if flags.limit is None else read_amount(flags.limit, "--limit", endless=True),
        jobs=min(read_count(flags.jobs, "--jobs", least=1), MAX_WORKERS),
        scheduler=flags.scheduler,
        outputs=Outputs(flags.out, flags.nearest),
    )


def _first_given(flags: SimpleNamespace, names: tuple[str, ...]) -> str | None:
    return next(
        (f"--{name.replace('_', '-')}" for name in names if getattr(flags, name) not in (None, False, ())), None
    )


def _solve(job: FieldJob, file: io.BufferedReader, flags: SimpleNamespace) -> Summary:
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
    return solve_in_memory(job, file, format, read_count(flags.max_states, "--max-states", least=1))


def _as_text(job: FieldJob, summary: Summary) -> str:
    return printable(
        f"{summary.reached:,} of {counted(math.prod(summary.shape), 'cell')} reached from "
        f"{counted(len(summary.sources), 'source')}, largest total {cost_text(summary.farthest)}; "
        f"wrote {' and '.join(job.outputs.names.values())}"
    )


def _as_json(job: FieldJob, summary: Summary) -> dict[str, Any]:
    return {
        "file": job.file,
        "shape": summary.shape,
        "sources": summary.sources.tolist(),
        "snapped": [move._asdict() for move in summary.moves],
        "reached": summary.reached,
        "largest": summary.farthest,
        "out": job.outputs.out,
        "nearest": job.outputs.nearest,
    }
