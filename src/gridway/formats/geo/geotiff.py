"""GeoTIFF rasters of costs, through rasterio.

GDAL gets the file's bytes, no path and only its TIFF driver, so it has no neighbouring file or address to open.
"""

import io
import math
import os
import shutil
import warnings
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np

from gridway.base.arrays import Floats, first_cell
from gridway.base.cautions import caution
from gridway.base.errors import ArgumentError, FormatError, LimitError, argument
from gridway.base.limits import check_size
from gridway.formats.extras import from_extra
from gridway.formats.maps.layers import chosen_layer
from gridway.formats.terrain_maze import unmarked_maze, without_places
from gridway.puzzle.frame import Frame, cell_size
from gridway.puzzle.maze import Maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.legend import Legend

MAX_GEOTIFF_BYTES = 2**32
AS_PICTURE = ("to read it as a picture, pass ", argument("format", "picture"))
REPROJECT = "reproject it first, as with gdalwarp -t_srs and the area's UTM zone"
# The cosine between rows and columns that rounding may explain.
MOST_SHEAR = 1e-9


def read_geotiff(
    file: BinaryIO, legend: Legend, rules: dict[str, Any], origin: Origin, *, metres: bool, layer: str | int | None
) -> Maze:
    rasterio = from_extra("rasterio", "geo", "a GeoTIFF", AS_PICTURE)
    wall = _wall_number(legend)
    if not file.seekable():  # A piped TIFF is already in memory.
        raise FormatError("this is no GeoTIFF")
    if (size := file.seek(0, io.SEEK_END)) > MAX_GEOTIFF_BYTES:
        raise LimitError(f"the file is past the limit of {MAX_GEOTIFF_BYTES:,} bytes for a GeoTIFF")
    if size == 0:
        raise FormatError("the file is empty")
    file.seek(0)
    try:
        with (
            warnings.catch_warnings(action="ignore", category=rasterio.errors.NotGeoreferencedWarning),
            rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR", GDAL_PAM_ENABLED="NO"),
            rasterio.MemoryFile() as memory,
        ):
            shutil.copyfileobj(file, memory)
            with memory.open(driver="GTiff") as raster:
                _check(raster)
                frame, unit, crs = _frame(raster), _unit(raster.crs), raster.crs.to_wkt() if raster.crs else None
                costs = _costs(raster, layer, wall)
    except (rasterio.errors.RasterioError, rasterio.errors.CRSError, UnicodeError):
        raise FormatError("this is no GeoTIFF, or it is damaged or cut short") from None
    if isinstance(name := getattr(file, "name", None), str) and os.path.exists(f"{name}.msk"):
        caution(["the .msk file beside it is not read, so the cells that it masks are not walls"], origin.name)
    origin = origin._replace(frame=frame, unit=unit, crs=crs, no_ends="a raster marks no start or goal")
    others, places = without_places(rules, metres)
    maze = unmarked_maze(None, costs, others, origin, moves="octile", charge="crossed", spacing=cell_size(frame))
    return maze.replace(**places, metres=True) if places else maze


def _wall_number(legend: Legend) -> float | None:
    try:
        if replace(legend, wall="") == Legend():
            return float(legend.wall) if legend.wall else None
    except ValueError:
        pass
    example = argument("legend", {"wall": "0"})
    raise ArgumentError(["a raster's legend can name only one number, as the wall, like ", example], advice=AS_PICTURE)


def _check(raster: Any) -> None:
    check_size(raster.shape)
    # GDAL decodes a whole block at once, of every band if they are interleaved.
    is_interleaved = raster.tags(ns="IMAGE_STRUCTURE").get("INTERLEAVE") == "PIXEL"
    check_size((*raster.block_shapes[0], raster.count) if is_interleaved else raster.block_shapes[0])
    # GDAL would open that file on being asked for a mask.
    if raster.get_tag_item("OVERVIEW_FILE", "OVERVIEWS"):
        raise FormatError("the raster names another file for its overviews", advice="copy it with gdal_translate")


def _frame(raster: Any) -> Frame:
    if raster.transform.is_identity:
        if raster.gcps[0]:
            raise FormatError("the raster is placed by control points, so it has no one cell size", advice=REPROJECT)
        if not raster.crs:
            raise FormatError("this TIFF has no georeference", advice=AS_PICTURE)
    frame = Frame(raster.transform)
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


def _costs(raster: Any, layer: object, wall: float | None) -> Floats:
    bands = [band for band, kind in enumerate(raster.colorinterp) if kind.name != "alpha"]
    names = [raster.descriptions[band] or "" for band in bands]
    band = bands[chosen_layer(names, layer, "band", ["; or, ", *AS_PICTURE])]
    if raster.dtypes[band].startswith("complex"):
        raise FormatError("the band holds complex numbers, which are no costs")
    stored = raster.read(band + 1)
    with np.errstate(over="ignore", invalid="ignore"):
        walls = (raster.read_masks(band + 1) == 0) | np.isnan(stored)
        if wall is not None:
            walls |= stored == wall
        costs: Floats = stored.astype(float)
        costs *= raster.scales[band]
        costs += raster.offsets[band]
    costs[walls] = math.inf
    if not costs.min() >= 0:
        cell = first_cell(~(costs >= 0))
        as_wall = argument("legend", {"wall": str(stored[cell]).removesuffix(".0")})
        raise FormatError(f"{costs[cell]:g} at {cell} is no cost", advice=["if it is a wall, pass ", as_wall])
    return costs
