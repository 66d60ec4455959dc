"""Compute the field of a maze that fits in memory."""

import io
import math
import os
from contextlib import suppress
from typing import Any

import numpy as np

from gridway.base.cautions import collecting_cautions
from gridway.base.errors import ArgumentError, CellError, words
from gridway.cli.field.job import NO_SOURCES, FieldJob, FieldSummary
from gridway.cli.field.outputs import ResultPart, naming_file, suffix_of
from gridway.cli.field.snapping import OpenCells
from gridway.cli.field.sources import SnappedSource
from gridway.cli.messages import as_flag, warn
from gridway.cli.progress import stopwatch
from gridway.formats.geo.windows import Window, windows
from gridway.formats.loading import read_maze
from gridway.grid.field import Field
from gridway.puzzle.frame import cell_size, is_staggered
from gridway.puzzle.maze import Maze, origin_of, rules_of
from gridway.puzzle.solving.fields import without_goal_conditions
from gridway.render.picture import draw, write_picture

TILE_SIDE = 256
WINDOW_SIZE = (256, 2**14)


def solve_in_memory(job: FieldJob, file: io.BufferedReader, format: str | None, max_states: int) -> FieldSummary:
    """Read the maze, search it and write the outputs. `format` is the file's format, if it is known."""
    with stopwatch("Reading") as relabel:
        with collecting_cautions() as cautions:
            maze, is_placed = _read(job, file, format)
        origin, grid = origin_of(maze), maze.grid
        snapped: list[SnappedSource] = []
        job.outputs.check_map(grid.shape, maze.frame)
        if not is_placed and (sources := job.locate(maze.frame, grid.shape, origin.repeated)):
            cells, snapped = job.place(sources, grid.shape, _open_cells(maze), job.snap_unit(maze.frame, origin.unit))
            maze = maze.replace(start=cells)
        if maze.start is None:
            raise ArgumentError(f"{origin.no_ends or 'the maze has no start'}; {NO_SOURCES}")
        for caution in cautions:
            warn(words(caution, as_flag), job.file)
        relabel("Searching")
        field = _field(maze, job.limit, max_states)
        relabel("Writing")
        reached, farthest = _write(job, maze, field)
    return FieldSummary((*grid.shape[:-1], grid.shape[-1] + origin.repeated), maze.start, snapped, reached, farthest)


def _read(job: FieldJob, file: io.BufferedReader, format: str | None) -> tuple[Maze, bool]:
    """Return the maze, and whether the cells of --start have already been applied to it."""
    name, keywords = None if job.file == "-" else job.file, job.rules.keywords

    def read(stream: io.BufferedReader, rules: dict[str, Any]) -> Maze:
        maze = read_maze(stream, name, job.format, job.rules.legend, job.world, rules, job.picture, job.lines)
        return job.rules.apply(maze)

    if "start" in keywords and format not in ("geotiff", "asc") and name and os.path.isfile(name):
        # As in `solve`, the start may decide how a picture or a table is read.
        with suppress(CellError), open(name, "rb") as again:
            return read(again, keywords), True
    return read(file, {rule: value for rule, value in keywords.items() if rule != "start"}), False


def _open_cells(maze: Maze) -> Any:
    grid = maze.grid
    if len(grid.shape) != 2 or grid.moves.row_shift or is_staggered(maze.frame):
        return ~grid.walls
    # A ROS or Tiled map has a frame, but counts its steps in cells.
    spacing = cell_size(maze.frame) if maze.frame and all(np.all(size == 1) for size in grid.spacing) else grid.spacing
    return OpenCells(lambda window: ~grid.walls[window], grid.shape, TILE_SIDE, spacing, grid.wrap)


def _field(maze: Maze, limit: float | None, max_states: int) -> Field:
    if without_goal_conditions(rules_of(maze)).has_only_stops:
        return maze.grid.field(maze.start, limit=limit)
    if limit is not None:
        # A total must be below a deadline but may equal the limit, so add a margin. `_write` applies the exact limit.
        deadlines = np.full(maze.grid.shape, limit * (1 + 1e-6) + 1e-6)
        maze = maze.replace(deadlines=deadlines if maze.deadlines is None else np.minimum(deadlines, maze.deadlines))
    return maze.field(max_states)


def _write(job: FieldJob, maze: Maze, field: Field) -> tuple[int, float]:
    outputs, shape, repeated = job.outputs, maze.grid.shape, origin_of(maze).repeated
    distance = field.distance.reshape(shape[0], -1)
    nearest = field.nearest.reshape(shape[0], -1) if outputs.nearest else None

    def part(window: Window) -> ResultPart:
        is_within = distance[window] <= (math.inf if job.limit is None else job.limit)
        zones = None if nearest is None else np.where(is_within, nearest[window], -1)
        return ResultPart(window, np.where(is_within, distance[window], math.inf), zones)

    if outputs.out and outputs.is_picture:
        with naming_file(outputs.out):
            write_picture(draw(maze, field=field), suffix_of(outputs.out), outputs.temporaries[outputs.out])
    return outputs.write(map(part, windows(distance.shape, WINDOW_SIZE)), shape, repeated, maze.frame, job.jobs)
