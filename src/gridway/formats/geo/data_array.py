"""Reading an xarray DataArray as a raster, by the conventions of CF and rioxarray. A Dask array stays lazy.

- The spacing comes from the coordinates, which must be evenly spaced. With no coordinates it is 1.
- The CRS comes from the grid mapping, such as rioxarray's `spatial_ref`, or from `attrs["crs"]`. Reading it needs
  rasterio. With no CRS, names such as `lat` and units such as `degrees_north` mean WGS 84.
- NaN and the attributes `_FillValue`, `missing_value` and `nodata` mark walls. `scale_factor` and `add_offset` apply to
  the other cells.
"""

import math
import sys
from typing import Any, TypeGuard

import numpy as np

from gridway.base.arguments import is_integer
from gridway.base.arrays import Floats
from gridway.base.errors import ArgumentError, FormatError, Phrase, argument
from gridway.base.wording import shown
from gridway.formats.geo.crs import WGS_84, metres_in, system_of
from gridway.formats.legend_numbers import holds
from gridway.puzzle.frame import Frame

# The names, standard names and units that mark a coordinate as an angle.
ANGLES = {
    "y": {"lat", "lats", "latitude", "grid_latitude", "degrees_north", "degree_north", "degrees_n", "degree_n"},
    "x": {"lon", "lons", "long", "longitude", "grid_longitude", "degrees_east", "degree_east", "degrees_e", "degree_e"},
}
AXES = {
    "y": ANGLES["y"] | {"y", "northing", "projection_y_coordinate"},
    "x": ANGLES["x"] | {"x", "easting", "projection_x_coordinate"},
}
# How far a coordinate may be from its exact position, in cells, as when it was written with few decimals.
# The Gaussian latitudes of climate models are up to 0.016 off.
COORDINATE_ROUNDING = 0.02
GIVE_SPACING: Phrase = ("or give the size of a cell with ", argument("spacing"))


def is_data_array(value: object) -> TypeGuard[Any]:
    return "xarray" in sys.modules and isinstance(value, sys.modules["xarray"].DataArray)


def flat_raster(array: Any, role: str) -> Any:
    """Return the array without extra axes of length 1, such as a band."""
    extra = [dim for dim in array.dims if array.sizes[dim] == 1 and axis_of(array, dim) is None]
    flat = array.squeeze(extra[: max(array.ndim - 2, 0)], drop=True)
    if flat.ndim != 2:
        raise ArgumentError(
            f"{role} has the axes {dict(array.sizes)}, but a raster has two", advice="choose one layer with sel or isel"
        )
    return flat


def axis_of(array: Any, dim: Any) -> str | None:
    """Return "x" or "y" for a dimension, or None if its labels do not say."""
    return next((axis for axis, words in AXES.items() if words & _labels(array, dim)), None)


def map_dims(array: Any) -> tuple[Any, Any]:
    """Return the y and x dimensions. They are assumed to be in that order unless their labels say otherwise."""
    first, second = array.dims
    return (second, first) if axis_of(array, first) == "x" or axis_of(array, second) == "y" else (first, second)


def decoded(array: Any, role: str) -> Any:
    """Return the scaled values, with NaN for nodata.

    Settings that xarray has already applied are in `encoding`, so they are not applied twice.
    """
    if array.dtype.kind not in "biuf":
        raise ArgumentError(f"{role} must hold real numbers, not {array.dtype}")
    marks = (array.attrs.get(name) for name in ("_FillValue", "missing_value", "nodata", "nodatavals"))
    try:
        nodata = [float(each) for mark in marks for each in np.ravel(mark) if each is not None]
        scale, offset = float(array.attrs.get("scale_factor", 1)), float(array.attrs.get("add_offset", 0))
    except (TypeError, ValueError):
        raise FormatError(f"the nodata, scale_factor and add_offset of {role} must be numbers") from None
    nodata = [number for number in nodata if not math.isnan(number)]
    if array.dtype == bool or not (nodata or (scale, offset) != (1, 0)):
        return array.data
    is_single = array.dtype == np.float32 or ((scale, offset) == (1, 0) and np.can_cast(array.dtype, np.float32))
    dtype = np.float32 if is_single else np.float64
    if array.chunks is None:
        return _decoded_block(array.values, nodata, scale, offset, dtype)
    return array.data.map_blocks(_decoded_block, nodata, scale, offset, dtype, meta=np.empty((0, 0), dtype))


def _decoded_block(stored: Any, nodata: list[float], scale: float, offset: float, dtype: Any) -> Any:
    with np.errstate(over="ignore", invalid="ignore"):
        values = stored.astype(dtype)
        values *= scale
        values += offset
        values[holds(stored, nodata)] = math.nan
    return values


def frame_of(array: Any) -> Frame | None:
    """Return the array's frame, for dimensions in the order of `map_dims`, or None if it has no coordinates."""
    dims = map_dims(array)
    ys, xs = (coordinate(array, dim) for dim in dims)
    if ys is None or xs is None:
        if stated_crs(array) or any(each.ndim for each in array.coords.values()):
            raise FormatError(
                f"the array has no coordinate along {dims[0] if ys is None else dims[1]!r}, so its cells have no size",
                advice=["resample it to a regular grid, ", *GIVE_SPACING],
            )
        return None
    crs = _checked_crs(array, dims)
    system = system_of(crs)
    turn = math.tau / system.unit_size if system.is_geographic else None
    # Lengths are converted to the unit of the CRS, or else to that of x.
    unit = system.unit_size if crs else coordinate_unit(array)
    y_scale, x_scale = (np.nan_to_num(metres_in(each.attrs.get("units")) / unit, nan=1) for each in (ys, xs))
    (y, height), (x, width) = _start_and_step(ys, None) * y_scale, _start_and_step(xs, turn) * x_scale
    # No step crosses an axis of length 1, so any size will do.
    height, width = height or abs(width) or 1, width or abs(height) or 1
    return Frame((width, 0, x - width / 2, 0, height, y - height / 2), crs)


def coordinate(array: Any, dim: Any) -> Any:
    """The coordinate along a dimension, or None."""
    if dim in array.coords:
        return array.coords[dim]
    along = (each for name, each in array.coords.items() if each.dims == (dim,))
    return next((each for each in along if _words(each) & (AXES["x"] | AXES["y"])), None)


def coordinate_unit(array: Any) -> float:
    """The metres in a unit of the x coordinate, or NaN if it does not say."""
    xs = coordinate(array, map_dims(array)[1])
    return math.nan if xs is None else metres_in(xs.attrs.get("units"))


def stated_crs(array: Any) -> str | None:
    """The CRS in the array's grid mapping or in its attributes."""
    mapping = _grid_mapping(array)
    crs = mapping.get("crs_wkt") or mapping.get("spatial_ref") or array.attrs.get("crs")
    if hasattr(crs, "to_wkt"):
        return str(crs.to_wkt()) or None
    if is_integer(crs):
        return f"EPSG:{crs}"
    if crs:
        return WGS_84 if str(crs).upper().replace(" ", "") == "WGS84" else str(crs)
    return _cf_crs(mapping) if "grid_mapping_name" in mapping else None


def check_crs_not_lost(array: Any) -> None:
    """Raise an error for an empty grid mapping.

    Even without a CRS, rioxarray stores a transform there, so an empty one has lost its attributes.
    """
    is_empty = any(name in array.coords and not array.coords[name].attrs for name in ("spatial_ref", "crs"))
    if is_empty and math.isnan(coordinate_unit(array)):
        raise FormatError(
            "the array's grid mapping has lost its CRS, as happens in xr.where, so x and y may be degrees or Mercator",
            advice=["restore it with .rio.write_crs(original.rio.crs), ", *GIVE_SPACING],
        )


def _grid_mapping_name(array: Any) -> Any:
    return array.encoding.get("grid_mapping") or array.attrs.get("grid_mapping")


def _grid_mapping(array: Any) -> dict[str, Any]:
    """Return the grid mapping's attributes. Arithmetic loses its name, but keeps the coordinate itself."""
    names = [name for name in (_grid_mapping_name(array), "spatial_ref", *array.coords) if name in array.coords]
    found = (array.coords[name].attrs for name in names)
    return next((attrs for attrs in found if {"crs_wkt", "spatial_ref", "grid_mapping_name"} & set(attrs)), {})


def _cf_crs(mapping: dict[str, Any]) -> str:
    """A PROJ string for a grid mapping that has no WKT."""
    names = {"earth_radius": "R", "semi_major_axis": "a", "semi_minor_axis": "b", "inverse_flattening": "rf"}
    shape = [f"+{short}={mapping[name]}" for name, short in names.items() if mapping.get(name)] or ["+ellps=WGS84"]
    if (kind := mapping["grid_mapping_name"]) not in ("latitude_longitude", "rotated_latitude_longitude"):
        raise FormatError(
            f"the grid mapping {shown(kind)} has no crs_wkt", advice=["add it with rio.write_crs, ", *GIVE_SPACING]
        )
    return " ".join(["+proj=longlat", *shape])


def _checked_crs(array: Any, dims: tuple[Any, Any]) -> str | None:
    """The CRS, which must agree with the coordinates on whether they are angles."""
    crs = stated_crs(array)
    advice: Phrase = ["state the CRS with rio.write_crs, ", *GIVE_SPACING]
    units = [str(coordinate(array, dim).attrs.get("units", "")).lower() for dim in dims]
    angles = [
        bool(ANGLES[axis] & _labels(array, dim)) or unit.startswith("deg")
        for axis, dim, unit in zip("yx", dims, units, strict=True)
    ]
    has_lengths = any(metres_in(unit) > 0 for unit in units)
    is_geographic = system_of(crs).is_geographic if crs else all(angles)
    if has_lengths if is_geographic else any(angles):
        raise FormatError(f"the labels of {dims} disagree on whether the coordinates are degrees", advice=advice)
    if crs is None and not is_geographic and (name := _grid_mapping_name(array)) and name not in array.coords:
        advice = ['open the dataset with decode_coords="all", ', *GIVE_SPACING]
        raise FormatError(f"the array's CRS is in {shown(name)}, which is not among its coordinates", advice=advice)
    return crs or (WGS_84 if is_geographic else None)


def _labels(array: Any, dim: Any) -> set[str]:
    along = coordinate(array, dim)
    return {str(dim).lower()} | (set() if along is None else _words(along))


def _words(along: Any) -> set[str]:
    return {str(word).lower() for word in (along.name, *map(along.attrs.get, ("axis", "standard_name", "units")))}


def _start_and_step(along: Any, turn: float | None) -> Floats:
    """Return the first value and the step of an evenly spaced coordinate. Longitudes may jump by a full `turn`."""
    if along.dtype.kind in "iuf" and along.size and np.isfinite(values := along.values.astype(float)).all():
        if len(values) == 1:
            return np.array([values[0], 0])
        # They may have been float32 before they were widened.
        is_single = abs(values).max() < 1e38 and (values.astype(np.float32) == values).all()
        noise = float(np.spacing(np.float32(abs(values).max()))) if is_single else 0
        values = values if turn is None else np.unwrap(values, period=turn)
        even, step = np.linspace(values[0], values[-1], len(values), retstep=True)
        if abs(values - even).max() < min(COORDINATE_ROUNDING * abs(step) + noise, abs(step) / 4):
            return np.array([values[0], step])
    raise FormatError(
        f"the coordinates along {along.name!r} are not evenly spaced numbers",
        advice=["sort or resample the array, ", *GIVE_SPACING],
    )
