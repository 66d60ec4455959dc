"""A maze's start, exits, stops and other places, given as world coordinates."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gridway.base.arguments import is_list, number_array
from gridway.base.arrays import Floats, Ints
from gridway.base.errors import ArgumentError, CellError
from gridway.base.wording import shown
from gridway.grid.grid import Grid
from gridway.puzzle.frame import Frame, cell_size
from gridway.puzzle.origin import UNIT_SYMBOLS, Origin

NAMED_PLACES = {"keys": "key", "doors": "door"}
PLACES = {"start": "start", "exits": "exit", "via": "a stop", "collect": "a cell to collect"}
PLACES |= NAMED_PLACES | {"slides": "a slippery cell"}


class WorldPlaces:
    """Converts world points to open cells. It records how each cell was given, for error messages."""

    def __init__(self, grid: Grid, origin: Origin, wall_advice: str = "") -> None:
        if origin.frame is None:
            raise ArgumentError("metres need a frame, which only a ROS map, a raster or a Tiled map has")
        self._grid, self._frame, self._unit = grid, origin.frame, UNIT_SYMBOLS[origin.unit]
        self._is_in_degrees = origin.unit == "degrees"
        self._wall_advice = wall_advice
        self.told: dict[tuple[int, ...], str] = {}

    def in_cells(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Return those of a maze's arguments that are places, converted to cells."""
        given = {place: arguments[place] for place in PLACES if arguments.get(place) is not None}
        return {place: self._place(place, points) for place, points in given.items()}

    def _place(self, place: str, points: Any) -> Any:
        role = PLACES[place]
        if place == "via":
            if not is_list(points):
                raise ArgumentError(f"in metres, via takes a list of (x, y) points, not {shown(points)}")
            return [self.cells(stop, role) for stop in points]
        if place in NAMED_PLACES:
            if not isinstance(points, Mapping):
                raise ArgumentError(f"in metres, {place} takes (x, y) points by name, not {shown(points)}")
            return {name: self.cells(each, f"{role} {name!r}") for name, each in points.items()}
        return self.cells(points, role, may_be_wall=place == "slides")

    def cells(self, points: Any, role: str, *, may_be_wall: bool = False) -> Any:
        """Return the cells that contain some points. A mask has no units, and is returned unchanged."""
        if getattr(points, "dtype", None) == np.bool_:
            return points
        array = number_array(points, role)
        if array.size and (array.ndim not in (1, 2) or array.shape[-1] != 2 or not np.isfinite(array).all()):
            raise ArgumentError(f"in metres, {role} takes (x, y) points, not {shown(points)}")
        array = array.reshape(-1, 2).astype(float)
        cells = [
            (row, col) for row, col in cells_holding(self._frame, self._grid.shape, array, self._is_in_degrees).tolist()
        ]
        height, width = self._grid.shape
        for (x, y), cell in zip(array.tolist(), cells, strict=True):
            text = self.told[cell] = f"({x:.10g}, {y:.10g}) {self._unit}"
            if not (0 <= cell[0] < height and 0 <= cell[1] < width):
                raise CellError(
                    f"{text} is outside the map, which is {_extent(self._frame, height, width, self._unit)}"
                )
            if self._grid.walls[cell] and not may_be_wall:
                raise CellError(f"{role} {text} is on a wall", advice=self._wall_advice)
        return cells


def cells_holding(frame: Frame, shape: tuple[int, ...], points: Floats, is_in_degrees: bool) -> Ints:
    """Return the cells of `(x, y)` points. Longitudes may run from -180 to 180 or from 0 to 360, on any map."""
    cells: Ints = frame.to_cells(points)
    for turn in (360, -360) if is_in_degrees else ():
        is_outside = ((cells < 0) | (cells >= shape)).any(axis=1) & (abs(points[:, 0]) <= 360)
        cells[is_outside] = frame.to_cells(points[is_outside] + (turn, 0))
    return cells


def with_places_as_cells(changes: Mapping[str, Any], grid: Grid, origin: Origin) -> dict[str, Any]:
    """Return the arguments of `Maze.replace` with their points converted to cells. They may include a new grid."""
    if isinstance(new := changes.get("grid"), Grid):
        if origin.frame and new.shape != grid.shape:
            raise ArgumentError("a grid of another shape does not keep the maze's frame, so it has no metres")
        grid = new
    return {**changes, **WorldPlaces(grid, origin).in_cells(changes)}


def _extent(frame: Frame, height: int, width: int, unit: str) -> str:
    tall, wide = cell_size(frame)
    a, b, x, d, e, y = frame.transform
    corner = "upper"
    if a * e < b * d:  # y runs up the picture.
        corner, (x, y) = "lower", frame.to_world((height - 0.5, -0.5))
    return f"{width * wide:g} {unit} by {height * tall:g} {unit} with its {corner} left corner at ({x:.10g}, {y:.10g})"
