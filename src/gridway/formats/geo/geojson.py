"""Writes routes as GeoJSON (RFC 7946): longitude and then latitude, on WGS 84."""

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gridway.base.arrays import Floats
from gridway.base.atomic_write import replacing
from gridway.base.errors import ArgumentError
from gridway.formats.extras import from_extra
from gridway.formats.geo.ground import columns_around
from gridway.puzzle.origin import Origin

# About a millimetre.
DECIMALS = 8
# In cells. Longer segments are divided, since GeoJSON's lines are straight in degrees and a route's are straight on the
# map.
MAX_SEGMENT_CELLS = 16


def save_geojson(
    file: str | os.PathLike[str],
    origin: Origin,
    points: ArrayLike | None,
    properties: Mapping[str, object],
    *,
    wraps: bool = False,
) -> None:
    """Write one feature: the line through these `(row, col)` points, or with None, one that has no geometry.

    If the columns wrap around the globe, each step goes the shorter way.
    """
    if origin.frame is None or origin.frame.crs is None:
        raise ArgumentError("GeoJSON needs a place on Earth, so the map must be a raster with a coordinate system")
    geometry = None
    if points is not None:
        places = np.array(points, float).reshape(-1, 2)
        if wraps and (around := columns_around(origin.frame)):
            places[:, 1] = np.unwrap(places[:, 1], period=around)
        world = origin.frame.to_world(_divided(places))
        geometry = _line(_in_degrees(world, origin.frame.crs))
    feature = {"type": "Feature", "geometry": geometry, "properties": dict(properties)}
    with replacing(file) as stream:
        stream.write(json.dumps({"type": "FeatureCollection", "features": [feature]}).encode() + b"\n")


def _divided(points: Floats) -> Floats:
    if len(points) == 1:  # A LineString has two positions or more.
        return points.repeat(2, axis=0)
    parts = np.ceil(abs(np.diff(points, axis=0)).max(axis=1) / MAX_SEGMENT_CELLS).clip(min=1)
    marks = np.append(0, parts.cumsum())
    return np.stack([np.interp(np.arange(marks[-1] + 1), marks, axis) for axis in points.T], axis=-1)


def _in_degrees(world: Floats, crs: str) -> Floats:
    warp = from_extra("rasterio.warp", "geo", "GeoJSON")
    refusal = ArgumentError("this route's coordinates cannot be converted to longitude and latitude")
    try:
        # rasterio puts longitude first, whatever the order of the system's own axes.
        degrees = np.transpose(warp.transform(crs, "EPSG:4326", *world.T))
    except Exception:  # GDAL's errors have no public class.
        raise refusal from None
    if not np.isfinite(degrees).all():
        raise refusal
    # PROJ leaves longitudes such as 0 to 360 as they are.
    degrees[:, 0] -= 360 * np.round(degrees[:, 0].round(DECIMALS) / 360)
    return degrees.round(DECIMALS)


def _line(degrees: Floats) -> dict[str, Any]:
    """The line, cut in parts where it crosses the antimeridian."""
    parts = [[degrees[0].tolist()]]
    for east, north in degrees[1:].tolist():
        last_east, last_north = parts[-1][-1]
        if abs(east - last_east) > 180:
            edge = 180.0 if last_east > 0 else -180.0
            share = (edge - last_east) / (east + 2 * edge - last_east or 1)
            crossing = round(last_north + share * (north - last_north), DECIMALS)
            parts[-1].append([edge, crossing])
            parts.append([[-edge, crossing]])
        parts[-1].append([east, north])
    if len(parts) == 1:
        return {"type": "LineString", "coordinates": parts[0]}
    return {"type": "MultiLineString", "coordinates": parts}
