"""Reads rasters of costs, from GeoTIFFs and ESRI ASCII grids, through rasterio."""

import io
import math
import os
import sys
from typing import Any, BinaryIO

from gridway.base.errors import FormatError, LimitError, argument
from gridway.base.limits import check_size
from gridway.base.wording import shape_text
from gridway.formats.extras import from_extra
from gridway.formats.geo.ascii_grid import checked_ascii_grid
from gridway.formats.geo.band import band_costs, window_heights
from gridway.formats.geo.crs import system_of
from gridway.formats.geo.datasets import MAX_RASTER_BYTES, RasterFiles, opened_raster
from gridway.formats.geo.ground import REPROJECT, ground_of, spacing_unit, without_repeats
from gridway.formats.geo.heights import Heights, check_same_cells, height_scale
from gridway.formats.geo.tiff_tags import declared_shape
from gridway.formats.geo.windows import whole
from gridway.formats.maps.layers import chosen_layer
from gridway.formats.terrain_maze import unmarked_maze, without_places
from gridway.model.moves import Moves
from gridway.puzzle.frame import Frame, cell_size
from gridway.puzzle.maze import Maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.legend import Legend
from gridway.puzzle.text.lines import read_whole

AS_PICTURE = ("to read it as a picture, pass ", argument("format", "picture"))
USE_FIELD = "`gridway field` computes cost distances over a GeoTIFF of any size"
# The band, its masks, its costs and the grid's copy of them.
MIN_BYTES_PER_CELL = 12
# The largest cosine between rows and columns that counts as a rounding error.
MAX_SHEAR = 1e-9
# Corners are cut, as in GRASS and scikit-image, since a road one cell wide is joined only by its corners.
RASTER_MOVES = Moves.named("octile", corners="always")


def read_geotiff(
    file: BinaryIO, legend: Legend, rules: dict[str, Any], origin: Origin, *, metres: bool, layer: str | int | None
) -> Maze:
    return _read_raster(_tiff_files(file), legend, rules, origin, metres, layer)


def read_ascii_grid(
    file: BinaryIO, legend: Legend, rules: dict[str, Any], origin: Origin, *, metres: bool, layer: str | int | None
) -> Maze:
    return _read_raster(_ascii_files(file), legend, rules, origin, metres, layer)


def read_raster_heights(file: BinaryIO, driver: str) -> Heights:
    files = _tiff_files(file) if driver == "GTiff" else _ascii_files(file)
    with opened_raster(files) as raster:
        band, frame, unit = height_band(raster)
        return Heights(window_heights(raster, band, files, whole(raster.shape)), frame, unit)


def cost_band(raster: Any, layer: object) -> tuple[int, Frame]:
    """The band that `layer` picks, and the raster's frame."""
    frame = _frame(raster)
    bands = [band for band, kind in enumerate(raster.colorinterp) if kind.name != "alpha"]
    names = [raster.descriptions[band] or "" for band in bands]
    return bands[chosen_layer(names, layer, "band", ["; or, ", *AS_PICTURE] if len(bands) > 1 else ())], frame


def height_band(raster: Any) -> tuple[int, Frame | None, str | None]:
    """The band of an elevation raster, its frame if it has one, and the unit that it names."""
    bands = [band for band, kind in enumerate(raster.colorinterp) if kind.name != "alpha"]
    if len(bands) != 1:
        raise FormatError(
            f"it has {len(bands)} bands", advice="copy the one with the heights, as with gdal_translate -b"
        )
    is_placed = not raster.transform.is_identity or raster.crs or raster.gcps[0]
    unit = raster.units[bands[0]] or raster.tags(bands[0] + 1).get("units")
    return bands[0], _frame(raster) if is_placed else None, unit


def _tiff_files(file: BinaryIO) -> RasterFiles:
    from_extra("rasterio", "geo", "a GeoTIFF", AS_PICTURE)
    if not file.seekable():  # A piped TIFF is already in memory.
        raise FormatError("this is not a GeoTIFF")
    if (size := file.seek(0, io.SEEK_END)) > MAX_RASTER_BYTES:
        raise LimitError(f"the file is past the limit of {MAX_RASTER_BYTES:,} bytes for a GeoTIFF", advice=USE_FIELD)
    if size == 0:
        raise FormatError("the file is empty")
    file.seek(0)
    _check_fits(declared_shape(file))
    return RasterFiles(file, _path(file), "GTiff")


def _check_fits(shape: tuple[int, int]) -> None:
    """Reject a raster that cannot fit in memory, before any of it is read."""
    check_size(shape, USE_FIELD)
    if sys.platform != "win32":  # On Windows, an allocation that is too large fails at once.
        import resource

        sizes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), resource.getrlimit(resource.RLIMIT_AS)[0]
        if any(0 < size < math.prod(shape) * MIN_BYTES_PER_CELL for size in sizes):
            raise LimitError(f"there is not enough memory for {shape_text(shape)} cells", advice=USE_FIELD)


def _ascii_files(file: BinaryIO) -> RasterFiles:
    text = checked_ascii_grid(read_whole(file, MAX_RASTER_BYTES, "an ESRI ASCII grid"))
    from_extra("rasterio", "geo", "an ESRI ASCII grid")
    return RasterFiles(io.BytesIO(text), _path(file), "AAIGrid")


def _path(file: BinaryIO) -> str | None:
    """Return the file's path, or None for standard input."""
    return name if isinstance(name := getattr(file, "name", None), str) else None


def _read_raster(
    files: RasterFiles, legend: Legend, rules: dict[str, Any], origin: Origin, metres: bool, layer: object
) -> Maze:
    with opened_raster(files) as raster:
        band, frame = cost_band(raster, layer)
        ground = ground_of(frame, raster.shape, rules.get("spacing"), rules.get("wrap"))
        costs = band_costs(raster, band, files, legend)
    if (heights := rules.get("elevation")) is not None:
        check_same_cells("the elevation", heights.frame, heights.values.shape, frame, costs.shape)
        scale = height_scale(heights, frame, spacing_unit(frame), rules.get("spacing") is not None)
        values = heights.values if scale == 1 else heights.values * scale
        rules = rules | {"elevation": without_repeats(values, ground, "the elevation")}
    rules = rules | {"spacing": ground.spacing, "wrap": ground.wrap}
    costs = without_repeats(costs, ground, "the raster")
    origin = origin._replace(
        frame=frame, unit=system_of(frame.crs).unit, no_ends="a raster marks no start or goal", repeated=ground.repeated
    )
    others, places = without_places(rules, metres)
    maze = unmarked_maze(None, costs, others, origin, moves=RASTER_MOVES, charge="crossed")
    return maze.replace(**places, metres=True) if places else maze


def _frame(raster: Any) -> Frame:
    if raster.transform.is_identity:
        if raster.gcps[0]:
            raise FormatError("the raster has ground control points in place of a cell size", advice=REPROJECT)
        if not raster.crs:
            raise FormatError("this TIFF has no georeference", advice=AS_PICTURE)
    frame = Frame(raster.transform, raster.crs or None)
    a, b, _, d, e, _ = frame.transform
    if abs(a * b + d * e) > MAX_SHEAR * math.prod(cell_size(frame)):
        raise FormatError("the raster is sheared, so its cells are not rectangles", advice=REPROJECT)
    return frame
