"""Reads the ellipsoid, units and projection of a coordinate reference system (CRS)."""

import json
import math
import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gridway.base.arrays import Floats
from gridway.base.errors import FormatError
from gridway.base.wording import shown
from gridway.formats.extras import from_extra

WGS_84 = "EPSG:4326"
FOOT = 0.3048
# PROJJSON names these units, and gives a factor for all others.
UNIT_SIZES = {"metre": 1.0, "degree": math.pi / 180}
# The metres in each unit of length, by the names that GDAL and CF give it.
LENGTHS = {
    r"m|met(re|er)s?( .*)?|masl": 1,
    r"km|kilomet(re|er)s?": 1000,
    r"dm|decimet(re|er)s?": 0.1,
    r"cm|centimet(re|er)s?": 0.01,
    r"mm|millimet(re|er)s?": 0.001,
    r"(international )?(ft|foot|feet)": FOOT,
    r"us (survey )?(ft|foot|feet)|(ft|foot) ?us": 1200 / 3937,
}
# Only normal Mercator: in Transverse and Oblique Mercator, rows do not follow parallels.
MERCATOR = re.compile(r"(Popular Visualisation Pseudo )?Mercator")


class Ellipsoid(NamedTuple):
    """The shape of the Earth. Lengths are in metres and angles in radians."""

    radius: float  # At the equator.
    flattening: float

    def meridian_radius(self, latitudes: Floats) -> Floats:
        """The metres in a radian of latitude."""
        return self._normal_radius(latitudes) ** 3 * ((1 - self.flattening) / self.radius) ** 2

    def parallel_radius(self, latitudes: Floats) -> Floats:
        """The metres in a radian of longitude."""
        return self._normal_radius(latitudes) * np.cos(latitudes)

    def positions(self, longitudes: Floats, latitudes: Floats) -> Floats:
        """Return 3-D Cartesian coordinates, measured from the centre of the ellipsoid."""
        across = self.parallel_radius(latitudes)
        up = self._normal_radius(latitudes) * (1 - self.flattening) ** 2 * np.sin(latitudes)
        return np.stack([across * np.cos(longitudes), across * np.sin(longitudes), up], axis=-1)

    def _normal_radius(self, latitudes: Floats) -> Floats:
        radii: Floats = self.radius / np.sqrt(1 - self.flattening * (2 - self.flattening) * np.sin(latitudes) ** 2)
        return radii


class System(NamedTuple):
    """The horizontal part of a CRS."""

    unit_size: float  # In radians if it is geographic, and otherwise in metres.
    is_geographic: bool = False
    ellipsoid: Ellipsoid | None = None  # A local system has none.
    projection: dict[str, Any] | None = None  # The whole projected system, as PROJJSON.
    height_size: float | None = None  # The metres in a unit of height, if the CRS has heights.

    @property
    def unit(self) -> str:
        if self.is_geographic:
            return "degrees" if math.isclose(self.unit_size, UNIT_SIZES["degree"]) else "units"
        # The US survey foot is longer by two millionths.
        return "metres" if self.unit_size == 1 else "feet" if abs(self.unit_size / FOOT - 1) < 1e-5 else "units"

    @property
    def is_global(self) -> bool:
        """Whether it is geographic or Mercator, so that x follows parallels and y follows meridians."""
        method = self.projection["conversion"]["method"]["name"] if self.projection else ""
        return self.is_geographic or bool(MERCATOR.match(method))

    def angles(self, xy: Floats) -> tuple[Floats, Floats]:
        """The longitudes and latitudes of `(x, y)` points, in radians. They are NaN if some point is off the globe."""
        if self.projection is None:
            return xy[..., 0] * self.unit_size, xy[..., 1] * self.unit_size
        # The projection's own base needs no change of datum, so PROJ opens no grid file and fetches nothing.
        base = {"type": "GeographicCRS"} | self.projection["base_crs"]
        rasterio, warp = (from_extra(name, "geo", "a projected raster") for name in ("rasterio", "rasterio.warp"))
        try:
            with rasterio.Env():
                ends = [rasterio.CRS.from_user_input(json.dumps(each)) for each in (self.projection, base)]
                found = np.array(warp.transform(*ends, *xy.reshape(-1, 2).T)) * _axis_size(base, 0)
        except Exception:  # GDAL's errors have no public class.
            found = np.full(xy.size, math.nan)
        longitudes, latitudes = np.where(np.isfinite(found), found, math.nan).reshape(2, *xy.shape[:-1])
        return longitudes, latitudes


@lru_cache(32)
def system_of(crs: str | None) -> System:
    if crs is None:
        return System(math.nan)
    if crs == WGS_84:  # So that plain longitudes and latitudes need no rasterio.
        return System(UNIT_SIZES["degree"], True, Ellipsoid(6_378_137, 1 / 298.257223563))
    flat, *others = _parts(parsed_crs(crs).to_dict(projjson=True))
    if "coordinate_system" not in flat:
        return System(math.nan)
    heights = [_axis_size(part, -1) for part in (flat, *others) if _has_height(part)]
    is_geographic = flat["coordinate_system"]["subtype"] in ("ellipsoidal", "spherical")
    projection = flat if flat["type"] == "ProjectedCRS" else None
    return System(_axis_size(flat, 0), is_geographic, _ellipsoid(flat), projection, heights[0] if heights else None)


def parsed_crs(crs: str) -> Any:
    """Return rasterio's CRS. Each form has its own parser, since GDAL's general one also opens paths and URLs."""
    rasterio = from_extra("rasterio", "geo", "a coordinate system")
    try:
        with rasterio.Env():
            if "[" in crs:
                return rasterio.CRS.from_wkt(crs)
            if code := re.fullmatch(r"(?:\+init=)?(EPSG|ESRI|OGC|IAU_2015):(\w+)", crs.strip(), re.IGNORECASE):
                return rasterio.CRS.from_authority(code[1].upper(), code[2])
            if "+proj=" in crs:
                return rasterio.CRS.from_proj4(crs)
    except ValueError:
        pass
    raise FormatError(
        f"{shown(crs)} is not a coordinate system", advice="give WKT, a PROJ string or a code like EPSG:4326"
    )


def metres_in(unit: object) -> float:
    """The size of a named unit of length, or NaN."""
    name = re.sub("[-_]", " ", str(unit).strip().lower())
    return next((size for pattern, size in LENGTHS.items() if re.fullmatch(pattern, name)), math.nan)


def is_same_crs(one: str, other: str) -> bool:
    """Return whether both give a cell the same position. Heights, names and the order of axes may differ."""
    if one == other:
        return True
    first, second = (parsed_crs(crs) for crs in (one, other))
    flat = [first.from_user_input(json.dumps(_parts(crs.to_dict(projjson=True))[0])) for crs in (first, second)]
    return bool(flat[0] == flat[1] or (flat[0].to_dict() and flat[0].to_proj4() == flat[1].to_proj4()))


def _parts(crs: dict[str, Any]) -> list[dict[str, Any]]:
    """The horizontal system and any vertical one, without their datum shifts."""
    inner = [crs["source_crs"]] if "source_crs" in crs else crs.get("components")
    return [part for each in inner for part in _parts(each)] if inner else [crs]


def _has_height(crs: dict[str, Any]) -> bool:
    return "coordinate_system" in crs and crs["coordinate_system"]["axis"][-1]["direction"] == "up"


def _axis_size(crs: dict[str, Any], axis: int) -> float:
    return _unit_size(crs["coordinate_system"]["axis"][axis].get("unit"))


def _unit_size(unit: Any) -> float:
    return float(unit["conversion_factor"]) if isinstance(unit, dict) else UNIT_SIZES.get(unit, math.nan)


def _ellipsoid(crs: dict[str, Any]) -> Ellipsoid | None:
    if "base_crs" in crs:
        return _ellipsoid(crs["base_crs"])
    if not (shape := (crs.get("datum") or crs.get("datum_ensemble") or {}).get("ellipsoid")):
        return None
    radius = _metres(shape.get("radius") or shape["semi_major_axis"])
    if inverse := shape.get("inverse_flattening"):
        return Ellipsoid(radius, 1 / inverse)
    return Ellipsoid(radius, 1 - _metres(shape.get("semi_minor_axis", radius)) / radius)


def _metres(length: Any) -> float:
    return float(length["value"] * _unit_size(length["unit"]) if isinstance(length, dict) else length)
