"""Checks that elevation lies on the same cells as a raster, and is in the units of its spacing."""

import math
from typing import Any, NamedTuple

import numpy as np

from gridway.base.errors import FormatError, Phrase, argument
from gridway.base.wording import shape_text, shown
from gridway.formats.geo.crs import FOOT, is_same_crs, metres_in, system_of
from gridway.puzzle.frame import Frame, cell_size

# The maximum distance between two rasters' corners, in cells.
MAX_SHIFT = 0.02
RESAMPLE = "resample it to the same cells, as with rio warp --like or rio.reproject_match"


class Heights(NamedTuple):
    values: Any  # With NaN for nodata.
    frame: Frame | None = None
    unit: str | None = None  # As the file or the array names it.


def check_same_cells(
    role: str, its_frame: Frame | None, its_shape: tuple[int, ...], frame: Frame | None, shape: tuple[int, ...]
) -> None:
    """Raise an error unless two rasters cover the same cells. A frame or CRS is compared only if both have one."""
    if its_shape != shape:
        raise FormatError(f"{role} is {shape_text(its_shape)} but the raster is {shape_text(shape)}", advice=RESAMPLE)
    if frame is None or its_frame is None:
        return
    if frame.crs and its_frame.crs and not is_same_crs(frame.crs, its_frame.crs):
        raise FormatError(f"{role} has a different coordinate system from the raster", advice=RESAMPLE)
    corners = [(row, col) for row in (0, shape[0] - 1) for col in (0, shape[1] - 1)]
    a, b, _, d, e, _ = frame.transform
    shifts = np.linalg.solve([[a, b], [d, e]], (its_frame.to_world(corners) - frame.to_world(corners)).T)
    if not abs(shifts).max() <= MAX_SHIFT:
        raise FormatError(
            f"{role} is not aligned with the raster: their cells lie up to {abs(shifts).max():.3g} cells apart",
            advice=RESAMPLE,
        )


def height_scale(heights: Heights, frame: Frame | None, spacing_size: float, has_spacing: bool) -> float:
    """Return the factor that converts the heights to the unit of the spacing.

    Args:
        heights: Only their frame and their unit are read.
        frame: The frame of the raster.
        spacing_size: The metres in a unit of the raster's own spacing, or NaN if that is unknown.
        has_spacing: The user gave a spacing, which replaces the raster's own.
    """
    size = _stated_size(heights)
    if has_spacing:
        if abs(size / spacing_size - 1) > 1e-5:
            raise FormatError(
                ["the elevation and the raster have different units, so ", argument("spacing"), " is ambiguous"],
                advice="leave it out, or convert the elevation",
            )
        return 1
    if size > 0 and spacing_size > 0:
        return size / spacing_size
    give: Phrase = ["give the size of a cell in the unit of the heights, with ", argument("spacing")]
    if frame is None:
        if heights.frame:
            raise FormatError("the elevation has cells of a known size, but the grid does not", advice=give)
    elif size > 0 and size != 1:
        raise FormatError("the elevation is not in metres, and the raster does not state its unit", advice=give)
    elif spacing_size > 0 and spacing_size != 1:
        is_feet = abs(spacing_size / FOOT - 1) < 1e-5
        name = "feet" if is_feet else f"units of {spacing_size:g} m"
        own, metres = (
            argument("spacing", tuple(float(f"{side * factor:.10g}") for side in cell_size(frame)))
            for factor in (1, spacing_size)
        )
        raise FormatError(
            f"the raster is in {name}, and the elevation does not state its unit",
            advice=[
                f"if it is in {name} too, pass ",
                own,
                "; if it is in metres, pass ",
                metres,
                ", which makes costs per metre",
            ],
        )
    return 1


def _stated_size(heights: Heights) -> float:
    """The metres in a unit of height, or NaN."""
    if heights.unit and heights.unit.lower() not in ("unknown", "unspecified", "none"):
        if math.isnan(size := metres_in(heights.unit)):
            raise FormatError(f"the elevation's unit, {shown(heights.unit)}, is not a known length, like m or ft")
        return size
    return (heights.frame and system_of(heights.frame.crs).height_size) or math.nan
