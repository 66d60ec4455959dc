"""Measures a raster's cells on the ground, and detects whether it spans all longitudes.

A raster in degrees or Mercator has a cell size for each row, in metres on its ellipsoid. It may repeat its first column
at the end, as -180 to 180 inclusive does. The two must hold the same values, and only the first is kept. Steps along a
row on a pole cost almost nothing. Without such a row, a route goes around the pole.

A step spans the distance between its rows' centres, and the mean width of the rows under its line. A straight-line
distance from a cell counts columns at the width of that cell's row. Near a pole, cells are far from square, so routes
exceed the geodesic by more than elsewhere.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gridway.base.arrays import Floats
from gridway.base.errors import FormatError, argument
from gridway.formats.geo.crs import System, system_of
from gridway.puzzle.frame import Frame, cell_size, step_lengths

# Without -dstalpha, gdalwarp fills the new corners with zeros.
REPROJECT = "reproject it first, as with gdalwarp -dstalpha -t_srs and the area's UTM zone"
MAX_SCALE_ERROR = 0.05
# The scale changes smoothly, so it is measured at this many points along each side.
SCALE_SAMPLES = 17
# The error, in cells, that a rounded cell size may add up to across a raster.
ROUNDING = 0.25
MIN_DIGITS = 3  # A cell size with fewer significant digits is taken to be exact.
# The cells of a row on a pole are all one point, but a step needs a length. This is their width over their height.
POLE_WIDTH = 1e-6
# In radians: an arc this long is as long as its chord, to seven digits.
CHORD = 1e-3


class Ground(NamedTuple):
    spacing: Any  # As for a Grid. On the globe, it is the height and the width of each row's cells.
    wrap: Any  # As for a Grid.
    unit: str  # Of the measured spacing: "metres", "feet" or "units".
    repeated: int = 0  # The columns at the end that repeat the first ones. The raster wraps once they are dropped.


def ground_of(frame: Frame, shape: tuple[int, ...], spacing: Any = None, wrap: Any = None) -> Ground:
    """Return the spacing and wrap of a raster. A `spacing` or `wrap` that the user gave is kept.

    Raises:
        FormatError: There is no `spacing`, and the size of the cells cannot be determined to within 5%.
    """
    system = system_of(frame.crs)
    if spacing is None:
        spacing = _row_sizes(frame, system, shape[0]) if system.is_global else _projected_size(frame, system, shape)
    around = _unrounded(columns_around(frame), shape[1])
    spans_globe = around is not None and shape[1] > around - ROUNDING
    repeated = 0
    if around and spans_globe and (wrap is None or np.array(wrap, object).ravel()[-1:].any()):
        if abs(around - round(around)) < ROUNDING and round(around):
            repeated = shape[1] - round(around)
        elif wrap is None:
            raise FormatError(
                f"the raster overlaps itself, since {around:.6g} of its {shape[1]:,} columns span 360°",
                advice=["crop or resample it, or pass ", argument("wrap", False)],
            )
    return Ground(
        spacing, (False, spans_globe) if wrap is None else wrap, "metres" if system.is_global else system.unit, repeated
    )


def spacing_unit(frame: Frame) -> float:
    """The metres in a unit of the spacing that `ground_of` measures, or NaN if the frame does not say."""
    system = system_of(frame.crs)
    return 1 if system.is_global else system.unit_size


def without_repeats(values: Any, ground: Ground, role: str) -> Any:
    """A NumPy or Dask array without the columns that repeat its first ones, with which they must agree."""
    if not ground.repeated:
        return values
    first, again = (
        np.ma.filled(np.asanyarray(part).astype(float), math.nan)
        for part in (values[:, : ground.repeated], values[:, -ground.repeated :])
    )
    if not np.allclose(first, again, rtol=1e-5, atol=1e-9, equal_nan=True):
        raise FormatError(
            f"the first and last columns of {role} lie on the same meridian, but hold different values",
            advice=["crop the raster to 360°, or pass ", argument("wrap", False)],
        )
    return values[:, : -ground.repeated]


def line_length(frame: Frame, shape: tuple[int, ...], points: ArrayLike, offsets: ArrayLike) -> float | None:
    """Return the total length on the ground, in metres, of the offsets from their points.

    It is None if the map's own lengths are accurate enough, and NaN if the line leaves the globe.
    """
    system = system_of(frame.crs)
    if not system.is_global and (system.projection is None or _scale_error(frame, system, shape) <= MAX_SCALE_ERROR):
        return None
    assert system.ellipsoid is not None
    angles = step_lengths(frame, points, offsets) * system.unit_size
    counts = np.ceil(angles / (1 if system.is_geographic else system.ellipsoid.radius) / CHORD).clip(1, 1e4).astype(int)
    parts = (np.asarray(offsets) / counts[:, None]).repeat(counts, axis=0)
    before = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    starts = np.repeat(points, counts, axis=0) + before[:, None] * parts
    longitudes, latitudes = system.angles(frame.to_world(np.stack([starts, starts + parts])))
    if (abs(latitudes) > math.pi / 2 + CHORD).any():
        return math.nan
    places = system.ellipsoid.positions(longitudes, latitudes)
    return float(np.linalg.norm(places[1] - places[0], axis=-1).sum())


def columns_around(frame: Frame) -> float | None:
    """How many columns go once around the globe, if the columns follow meridians."""
    system = system_of(frame.crs)
    if not system.is_global or _is_rotated(frame):
        return None
    angle = _column_angle(frame, system)
    return math.tau / angle if angle > 0 else None


def _unrounded(around: float | None, columns: int) -> float | None:
    """Correct `around` for a rounded cell size, such as 0.008333 for 1/120°. The error can add up to whole columns."""
    if around is None or abs(around - round(around)) < 1e-6:
        return around
    exact = max(columns - columns % 2, 2)  # An odd count repeats the first column.
    sizes = (float(f"{360 / exact:.{digits}g}") for digits in range(MIN_DIGITS, 10))
    return exact if any(math.isclose(size * around, 360) for size in sizes) else around


def _is_rotated(frame: Frame) -> bool:
    a, b, _, d, e, _ = frame.transform
    return abs(b) > 1e-12 * abs(a) or abs(d) > 1e-12 * abs(e)


def _column_angle(frame: Frame, system: System) -> float:
    width, _, left, _, _, top = frame.transform
    if system.is_geographic:
        return abs(width) * system.unit_size
    # Longitude is linear in x. Measuring over a fixed distance avoids the rounding error of a narrow cell.
    assert system.ellipsoid is not None
    reach = system.ellipsoid.radius / system.unit_size / 100
    longitudes, _ = system.angles(np.array([(left, top), (left + reach, top)]))
    return abs(math.remainder(longitudes[1] - longitudes[0], math.tau) * width / reach)


def _row_sizes(frame: Frame, system: System, rows: int) -> tuple[Floats, Floats]:
    if _is_rotated(frame):
        raise _cell_size_error("the raster is rotated, so its rows do not follow parallels")
    assert system.ellipsoid is not None
    # The edges and the centres of the rows, in turn.
    points = np.stack([np.arange(2 * rows + 1) / 2 - 0.5, np.zeros(2 * rows + 1)], axis=-1)
    longitudes, latitudes = system.angles(frame.to_world(points))
    spans = abs(np.diff(latitudes[::2]))
    if not (abs(latitudes[1::2]) <= math.pi / 2 + ROUNDING * spans).all() or not spans.all():
        raise _cell_size_error("the raster has rows beyond a pole", "correct its coordinate system")
    if abs(longitudes[0]) > 2 * math.tau:
        raise _cell_size_error("the raster's x is too large for a longitude", "correct its coordinate system")
    radii = system.ellipsoid.meridian_radius(latitudes)
    heights = spans * (radii[:-1:2] + 4 * radii[1::2] + radii[2::2]) / 6  # Simpson's rule.
    widths = system.ellipsoid.parallel_radius(latitudes[1::2]) * _column_angle(frame, system)
    return heights, np.maximum(widths, POLE_WIDTH * heights)


def _projected_size(frame: Frame, system: System, shape: tuple[int, ...]) -> tuple[float, float]:
    if system.projection is not None:
        error = _scale_error(frame, system, shape)
        if math.isnan(error):
            raise _cell_size_error("part of the raster lies outside its projection, so its cell size is undefined")
        if error > MAX_SCALE_ERROR:
            raise _cell_size_error(f"the raster's projection distorts lengths by up to {error:.1%} here")
    return cell_size(frame)


def _scale_error(frame: Frame, system: System, shape: tuple[int, ...]) -> float:
    """Return the maximum difference of the map's scale from 1 in any direction (Tissot's indicatrix)."""
    assert system.ellipsoid is not None
    cells = np.stack(np.meshgrid(*(np.linspace(0, size - 1, SCALE_SAMPLES) for size in shape)), axis=-1)
    metre = np.array([(0, 0), (1, 0), (0, 1)]) / system.unit_size
    places = system.ellipsoid.positions(*system.angles(frame.to_world(cells).reshape(-1, 1, 2) + 10 * metre))
    if not np.isfinite(places).all():
        return math.nan
    stretches = np.linalg.svd((places[:, 1:] - places[:, :1]) / 10, compute_uv=False)
    return float(abs(1 / stretches - 1).max()) if stretches.all() else math.nan


def _cell_size_error(cause: str, remedy: str = REPROJECT) -> FormatError:
    return FormatError(cause, advice=[remedy, ", or give the size of a cell with ", argument("spacing")])
