"""Rasters of costs, as GeoTIFFs and ESRI ASCII grids, through rasterio."""

import io
import math
from typing import Any, BinaryIO

from gridway.base.errors import FormatError, LimitError, argument
from gridway.formats.extras import from_extra
from gridway.formats.geo.ascii_grid import checked_ascii_grid
from gridway.formats.geo.band import band_costs
from gridway.formats.geo.datasets import MAX_RASTER_BYTES, RasterFiles, opened_raster
from gridway.formats.geo.ground import REPROJECT
from gridway.formats.maps.layers import chosen_layer
from gridway.formats.terrain_maze import unmarked_maze, without_places
from gridway.model.moves import Moves
from gridway.puzzle.frame import Frame, cell_size
from gridway.puzzle.maze import Maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.legend import Legend
from gridway.puzzle.text.lines import read_whole

AS_PICTURE = ("to read it as a picture, pass ", argument("format", "picture"))
# The cosine between rows and columns that rounding may explain.
MOST_SHEAR = 1e-9
# Corners are cut, as in GRASS and scikit-image, since a road one cell wide is joined only by its corners.
RASTER_MOVES = Moves.named("octile", corners="always")


def read_geotiff(
    file: BinaryIO, legend: Legend, rules: dict[str, Any], origin: Origin, *, metres: bool, layer: str | int | None
) -> Maze:
    from_extra("rasterio", "geo", "a GeoTIFF", AS_PICTURE)
    if not file.seekable():  # A piped TIFF is already in memory.
        raise FormatError("this is no GeoTIFF")
    if (size := file.seek(0, io.SEEK_END)) > MAX_RASTER_BYTES:
        raise LimitError(f"the file is past the limit of {MAX_RASTER_BYTES:,} bytes for a GeoTIFF")
    if size == 0:
        raise FormatError("the file is empty")
    file.seek(0)
    return _read_raster(RasterFiles(file, _path(file), "GTiff"), legend, rules, origin, metres, layer)


def read_ascii_grid(
    file: BinaryIO, legend: Legend, rules: dict[str, Any], origin: Origin, *, metres: bool, layer: str | int | None
) -> Maze:
    text = checked_ascii_grid(read_whole(file, MAX_RASTER_BYTES, "an ESRI ASCII grid"))
    from_extra("rasterio", "geo", "an ESRI ASCII grid")
    return _read_raster(RasterFiles(io.BytesIO(text), _path(file), "AAIGrid"), legend, rules, origin, metres, layer)


def _path(file: BinaryIO) -> str | None:
    """Standard input has none."""
    return name if isinstance(name := getattr(file, "name", None), str) else None


def _read_raster(
    files: RasterFiles, legend: Legend, rules: dict[str, Any], origin: Origin, metres: bool, layer: object
) -> Maze:
    with opened_raster(files) as raster:
        frame, unit = _frame(raster), _unit(raster.crs)
        bands = [band for band, kind in enumerate(raster.colorinterp) if kind.name != "alpha"]
        names = [raster.descriptions[band] or "" for band in bands]
        band = bands[chosen_layer(names, layer, "band", ["; or, ", *AS_PICTURE] if len(bands) > 1 else ())]
        costs = band_costs(raster, band, files, legend)
    origin = origin._replace(frame=frame, unit=unit, no_ends="a raster marks no start or goal")
    others, places = without_places(rules, metres)
    maze = unmarked_maze(None, costs, others, origin, moves=RASTER_MOVES, charge="crossed", spacing=cell_size(frame))
    return maze.replace(**places, metres=True) if places else maze


def _frame(raster: Any) -> Frame:
    if raster.transform.is_identity:
        if raster.gcps[0]:
            raise FormatError("the raster is placed by control points, so it has no one cell size", advice=REPROJECT)
        if not raster.crs:
            raise FormatError("this TIFF has no georeference", advice=AS_PICTURE)
    frame = Frame(raster.transform, raster.crs or None)
    a, b, _, d, e, _ = frame.transform
    if abs(a * b + d * e) > MOST_SHEAR * math.prod(cell_size(frame)):
        raise FormatError("the raster is sheared, so its cells are not rectangles", advice=REPROJECT)
    return frame


def _unit(crs: Any) -> str:
    if crs and crs.is_geographic:
        raise FormatError("the raster is in degrees, so its cells have no one size on the ground", advice=REPROJECT)
    metres = crs.units_factor[1] if crs else math.nan
    # The US survey foot is longer by two millionths.
    return "metres" if metres == 1 else "feet" if math.isclose(metres, 0.3048, rel_tol=1e-5) else "units"
