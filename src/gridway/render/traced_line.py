"""A polyline mapped onto a maze's cells, so that every output format can treat it as a route."""

import math
from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from gridway.base.arrays import Floats, Ints, Mask
from gridway.base.errors import ArgumentError
from gridway.base.wording import shape_text
from gridway.grid.grid import engine_of
from gridway.model.path import Event, Path
from gridway.model.polyline import Polyline
from gridway.puzzle.maze import Maze


class TracedLine(Path):
    """The cells under a polyline. Its cost is the line's length, and its events are the stops among the line's points.

    Attributes:
        places: For each cell, the point of the line that lies on it. Every bend is among them.
        bends: For each point of the polyline, its step number.
        travelled: The length of the line up to each place.
    """

    __slots__ = ("_maze", "bends", "line", "places", "travelled")

    def __init__(self, maze: Maze, line: Polyline) -> None:
        grid, points = maze.grid, line.points
        if points.shape[1] != len(grid.shape) or not ((points >= -0.5) & (points + 0.5 <= grid.shape)).all():
            raise ArgumentError(
                f"the line does not fit in this grid of {shape_text(grid.shape)}; is it from another grid?"
            )
        if grid.moves.row_shift or any(grid.wrap):
            raise ArgumentError(
                f"a Polyline cannot be drawn on a grid with {'wrap' if any(grid.wrap) else 'hex moves'}"
            )
        pieces = [points[:1], *(_places_after(start, end) for start, end in pairwise(points))]
        self._maze, self.line = maze, line
        self.places: Floats = np.concatenate(pieces)
        self.bends: Ints = np.cumsum([len(piece) for piece in pieces]) - 1
        spans = np.diff(self.places, axis=0, prepend=points[:1]) * engine_of(grid).base.spacing
        self.travelled: Floats = np.linalg.norm(spans, axis=1).cumsum()
        super().__init__(line.length, _cells_under(self.places, grid.walls), tuple(_stops(maze, points, self.bends)))

    def __reduce__(self) -> tuple[type["TracedLine"], tuple[Maze, Polyline]]:
        return TracedLine, (self._maze, self.line)

    def __repr__(self) -> str:
        return repr(self.line)


def length_text(length: float) -> str:
    return f"{length:,.3f}".rstrip("0").rstrip(".") if length >= 1 else f"{length:.4g}"


def _places_after(start: Floats, end: Floats) -> Floats:
    """Return the points at each cell centre along a segment's longest axis, and its end. Empty for zero length."""
    span = end - start
    axis = np.abs(span).argmax()
    if span[axis] == 0:
        return np.empty((0, len(span)))
    low, high = sorted((start[axis], end[axis]))
    levels = np.arange(math.floor(low) + 1, math.ceil(high))[:: 1 if span[axis] > 0 else -1]
    return np.vstack([start + np.outer(levels - start[axis], span) / span[axis], end])


def _cells_under(places: Floats, walls: Mask) -> Ints:
    """Return the cell under each point. A point on an edge or a corner touches several, so choose an open one."""
    last = np.subtract(walls.shape, 1)
    low, high = (ends.astype(np.int64).clip(0, last) for ends in (np.ceil(places - 0.5), np.floor(places + 0.5)))
    cells: Ints = low.copy()
    for corner in product((False, True), repeat=walls.ndim):
        on_wall = walls[tuple(cells.T)]
        cells[on_wall] = np.where(corner, high, low)[on_wall]
    return cells


def _stops(maze: Maze, points: Floats, steps: Ints) -> Iterator[Event]:
    at = 0
    for number, cells in enumerate(maze.via, 1):
        stop_cells = set(map(tuple, cells.tolist()))
        at = next((later for later in range(at, len(points)) if tuple(points[later]) in stop_cells), -1)
        if at < 0:
            return
        yield Event(int(steps[at]), "stop", tuple(map(int, points[at])), str(number))
