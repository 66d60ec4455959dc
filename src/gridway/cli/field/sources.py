"""Convert the user's source points to open cells of the map."""

import math
from importlib import import_module
from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Floats, Ints, Mask
from gridway.base.errors import ArgumentError, CellError, FormatError
from gridway.base.wording import counted, shape_text
from gridway.cli.field.snapping import OpenCells
from gridway.cli.messages import note
from gridway.formats.geo.crs import parsed_crs, system_of
from gridway.formats.geo.ground import columns_around
from gridway.formats.geo.points import Points
from gridway.puzzle.frame import FAR, Frame


class Sources(NamedTuple):
    points: Points
    cells: Ints  # Some may be outside the map.
    places: Floats  # Like `cells`, but not rounded.

    def describe(self, index: int) -> str:
        where = ", ".join(f"{number:.10g}" for number in self.points.values[index])
        return f"source {index} at ({where})" + (f", line {self.points.lines[index]}" if self.points.lines else "")


class SnappedSource(NamedTuple):
    """A source that --snap moved."""

    source: int
    cell: tuple[int, ...]
    distance: float


def locate_points(points: Points, frame: Frame | None, shape: tuple[int, ...], repeated: int) -> Sources:
    """Find each point's cell. A global raster may have `repeated` columns past `shape` that copy its first ones."""
    if points.values.shape[1] != len(shape):
        raise CellError(f"the map is {len(shape)}-D, but a source has {points.values.shape[1]} coordinates")
    if points.kind == "crs" and not (frame and frame.crs):
        advice = "give a table with the columns x,y in its own coordinates, or row,col"
        raise FormatError("the map has no coordinate system, so these points cannot be placed on it", advice=advice)
    if points.kind == "cells" or frame is None:
        if points.kind == "bare":
            raise FormatError("the numbers may be x,y or row,col", advice="put one of those above them as a header")
        places = (points.values if points.kind == "cells" else points.values[:, ::-1]).clip(-FAR, FAR)
        if (places % 1).any():
            raise FormatError("on a map with no coordinates, x is a column and y is a row, so both are whole numbers")
        places[(places[:, 1] >= shape[1]) & (places[:, 1] < shape[1] + repeated), 1] -= shape[1]
        return Sources(points, places.astype(np.int64), places)
    xy = points.values.copy() if points.crs is None else _transformed(points.values, points.crs, frame)
    a, b, left, d, e, top = frame.transform
    if around := columns_around(frame):
        # Of the longitudes that are 360 degrees apart, take the one nearest the map.
        turn, middle = abs(a) * around, left + a * min(shape[1], around) / 2
        xy[:, 0] -= np.floor((xy[:, 0] - middle) * np.sign(a) / turn + 0.5) * turn * np.sign(a)
    cells = frame.to_cells(xy)
    is_projected = system_of(frame.crs).projection is not None
    if points.crs is None and is_projected and not _inside(cells, shape).any() and (abs(xy) <= 180).all():
        advice = (
            "name the columns lon,lat" if points.lines else "put them in a --sources file, under the header lon,lat"
        )
        raise FormatError("the points are outside the map, and look like degrees", advice=advice)
    places = np.linalg.solve([[b, a], [e, d]], (xy - (left, top)).T).T - 0.5
    return Sources(points, cells, np.nan_to_num(places, nan=FAR).clip(-FAR, FAR))


def _transformed(values: Floats, crs: str, frame: Frame) -> Floats:
    """Transform the points to the frame's coordinate system."""
    assert frame.crs is not None
    systems = parsed_crs(crs), parsed_crs(frame.crs)
    rasterio, warp = import_module("rasterio"), import_module("rasterio.warp")

    def convert(part: Floats) -> Floats:
        try:
            return np.transpose(warp.transform(*systems, *part.T))
        except Exception:  # GDAL's errors have no public class.
            if len(part) == 1:
                return np.full((1, 2), math.inf)
            return np.concatenate([convert(half) for half in np.array_split(part, 2)])

    with rasterio.Env():
        xy = convert(values)
    if len(lost := np.flatnonzero(~np.isfinite(xy).all(axis=1))):
        numbers = ", ".join(map(str, lost))
        raise CellError(f"the map's coordinate system does not cover {counted(len(lost), 'source')}: {numbers}")
    return xy


def _inside(cells: Ints, shape: tuple[int, ...]) -> Mask:
    return np.asarray(((cells >= 0) & (cells < shape)).all(axis=1))


def on_open_cells(
    sources: Sources, shape: tuple[int, ...], open_cells: OpenCells | Mask, *, snap: bool
) -> tuple[Ints, list[SnappedSource]]:
    """Return the sources' cells, and the sources that were snapped.

    `open_cells` is a plain mask if the map is not a 2-D grid of rectangles, and then snapping is not possible.
    """
    cells = sources.cells.copy()
    is_inside = _inside(cells, shape)
    is_open = is_inside.copy()
    inner = cells[is_inside]
    is_open[is_inside] = open_cells.contain(inner) if isinstance(open_cells, OpenCells) else open_cells[tuple(inner.T)]
    misplaced = np.flatnonzero(~is_open).tolist()
    if misplaced and not snap:
        error = CellError(
            f"{len(misplaced):,} of {counted(len(cells), 'source')} {'is' if len(misplaced) == 1 else 'are'} on a wall "
            f"or outside the {shape_text(shape)} map; pass --snap to move each to the nearest open cell"
        )
        for index in misplaced:
            problem = f"on a wall, in cell {tuple(cells[index].tolist())}" if is_inside[index] else "outside the map"
            error.add_note(f"  {sources.describe(index)}: {problem}")
        raise error
    snapped = []
    for index in misplaced:
        if not isinstance(open_cells, OpenCells):
            raise ArgumentError("--snap needs a 2-D map of rectangular cells")
        if (found := open_cells.nearest(sources.places[index])) is None:
            raise CellError("the map has no open cell")
        cells[index] = found[0]
        snapped.append(SnappedSource(index, *found))
    return cells, snapped


def report_moves(sources: Sources, snapped: list[SnappedSource], unit: str) -> None:
    for source, cell, distance in snapped:
        length = np.format_float_positional(distance, 6, fractional=False, trim="-")
        note(f"{sources.describe(source)}: moved {length} {unit} to cell {cell}")
