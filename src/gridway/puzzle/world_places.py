"""A maze's ends and stops, given as points of its world."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gridway.base.arguments import is_list, number_array
from gridway.base.errors import ArgumentError, CellError
from gridway.base.wording import shown
from gridway.grid.grid import Grid
from gridway.puzzle.frame import Frame, cell_size
from gridway.puzzle.origin import UNIT_SYMBOLS, Origin

PLACES = {"start": "start", "exits": "exit", "via": "a stop", "collect": "a cell to collect"}


class WorldPlaces:
    """Turns points into open cells. `told` keeps each cell in the words in which it was given."""

    def __init__(self, grid: Grid, origin: Origin, wall_advice: str = "") -> None:
        if origin.frame is None:
            raise ArgumentError("metres need a frame, which only a ROS map, a GeoTIFF or a Tiled map has")
        self._grid, self._frame, self._unit = grid, origin.frame, UNIT_SYMBOLS[origin.unit]
        self._wall_advice = wall_advice
        self.told: dict[tuple[int, ...], str] = {}

    def in_cells(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Those of a maze's arguments that are places."""
        given = {place: arguments[place] for place in PLACES if arguments.get(place) is not None}
        if not is_list(given.get("via", [])):
            raise ArgumentError(f"in metres, via takes a list of (x, y) points, not {shown(given['via'])}")
        return {
            place: [self._cells(stop, place) for stop in points] if place == "via" else self._cells(points, place)
            for place, points in given.items()
        }

    def _cells(self, points: Any, place: str) -> list[tuple[int, int]]:
        array = number_array(points, place)
        if array.size and (array.ndim not in (1, 2) or array.shape[-1] != 2 or not np.isfinite(array).all()):
            raise ArgumentError(f"in metres, {place} takes (x, y) points, not {shown(points)}")
        array = array.reshape(-1, 2).astype(float)
        cells = [(row, col) for row, col in self._frame.to_cells(array).tolist()]
        height, width = self._grid.shape
        for (x, y), cell in zip(array.tolist(), cells, strict=True):
            told = self.told[cell] = f"({x:.10g}, {y:.10g}) {self._unit}"
            if not (0 <= cell[0] < height and 0 <= cell[1] < width):
                raise CellError(
                    f"{told} is outside the map, which is {_extent(self._frame, height, width, self._unit)}"
                )
            if self._grid.walls[cell]:
                raise CellError(f"{PLACES[place]} {told} is on a wall", advice=self._wall_advice)
        return cells


def with_places_as_cells(changes: Mapping[str, Any], grid: Grid, origin: Origin) -> dict[str, Any]:
    """Changes to a maze, which may bring a grid of their own, with their points as cells."""
    if isinstance(new := changes.get("grid"), Grid):
        if origin.frame and new.shape != grid.shape:
            raise ArgumentError("a grid of another shape leaves the maze's frame behind, so it has no metres")
        grid = new
    return {**changes, **WorldPlaces(grid, origin).in_cells(changes)}


def _extent(frame: Frame, height: int, width: int, unit: str) -> str:
    tall, wide = cell_size(frame)
    a, b, x, d, e, y = frame.transform
    corner = "upper"
    if a * e < b * d:  # y runs up the picture.
        corner, (x, y) = "lower", frame.to_world((height - 0.5, -0.5))
    return f"{width * wide:g} {unit} by {height * tall:g} {unit} with its {corner} left corner at ({x:.10g}, {y:.10g})"
