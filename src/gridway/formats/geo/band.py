"""Interprets the numbers of a raster's band as walls, costs or land-cover classes.

Nodata, NaN, masked cells and 0 in an alpha band are walls. A legend names stored numbers, before any scale and offset.
These are errors unless the legend explains them:

- A class with no cost, in a band of whole numbers where a class other than 0 was given a new cost.
- 3.4e38, the largest float32, which is probably an undeclared nodata value.
- A raster of only 0 and 1, which may be a mask.
- Zeros on the edge of a raster that has no nodata value.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Mask, first_cell
from gridway.base.errors import ArgumentError, FormatError, Phrase, argument
from gridway.base.limits import FLOAT32_MAX, MAX_COST
from gridway.formats.geo.datasets import RasterFiles, masked_by_sidecar
from gridway.formats.geo.windows import Window, bounds, whole
from gridway.formats.legend_numbers import class_costs, holds
from gridway.puzzle.text.legend import Legend, listed_numbers

MAX_LISTED = 12
# `floor=all` in a legend: every number that the legend does not name is floor.
ALL_NUMBERS = "all"
DIGITS_AS_COSTS = {digit: digit for digit in range(10)}
NODATA_HEIGHTS = (-9999, -32767, -32768, -99999)


class Survey(NamedTuple):
    """The findings in one window, for the checks that depend on the whole band."""

    classes: NDArray[Any] | None  # The unnamed numbers, if the legend has to name them all. None if one is a fraction.
    invalid: FormatError | None
    has_mask: bool
    free_edge: FormatError | None
    zero_edge: FormatError | None  # Raised only if nothing in the band is masked.
    mask_numbers: frozenset[int] | None  # Which of 0 and 1 it holds. None if it holds others, or there is a legend.


def band_costs(raster: Any, band: int, files: RasterFiles, legend: Legend) -> NDArray[Any]:
    """Return the costs in a band, counted from 0, with inf on the walls. They are float32 if that is exact."""
    costs, survey = window_costs(raster, band, files, legend, whole(raster.shape))
    check_surveys([survey])
    return costs


def window_costs(
    raster: Any, band: int, files: RasterFiles, legend: Legend, window: Window
) -> tuple[NDArray[Any], Survey]:
    """Like `band_costs`, for one window. The costs are valid once all windows pass `check_surveys`."""
    is_all_floor = legend.floor == ALL_NUMBERS
    wall_numbers, floor_numbers, classes = _legend_numbers(replace(legend, floor="") if is_all_floor else legend)
    if are_costs := classes == DIGITS_AS_COSTS:
        classes = {}
    if raster.dtypes[band].startswith("complex"):
        raise FormatError("the band holds complex numbers, which are not costs")
    stored, scale, offset = raster.read(band + 1, window=bounds(window)), raster.scales[band], raster.offsets[band]
    with np.errstate(over="ignore", invalid="ignore"):
        # An ASCII grid does not declare a data type.
        if files.driver == "AAIGrid" and np.array_equal(single := stored.astype(np.float32), stored, equal_nan=True):
            stored = single
        masked = _masked(raster, band, stored, files, window)
        walls = masked | holds(stored, wall_numbers)
        costs = _scaled(stored, scale, offset)
    is_unnamed = ~walls
    if named := dict.fromkeys(floor_numbers, 1.0) | classes:
        given = class_costs(stored, named)
        is_unnamed &= np.isnan(given)
        costs = np.where(is_unnamed, costs, given)
    if is_all_floor:
        costs[is_unnamed] = 1
        is_unnamed[...] = False
    costs[walls] = math.inf
    has_classes = any(number and cost != number * scale + offset for number, cost in classes.items())
    edges = _edges(window, raster.shape) if raster.nodatavals[band] is None and not are_costs else []
    return costs, Survey(
        classes=_unnamed_classes(stored, is_unnamed) if has_classes else None,
        invalid=_invalid_cost(stored, costs, is_unnamed, window),
        has_mask=bool(masked.any()),
        free_edge=_border_error(stored, costs, is_unnamed, edges, costs),
        # With an offset, the zeros that fill an unmasked border are cheap rather than free.
        zero_edge=_border_error(stored, costs, is_unnamed, edges, stored),
        mask_numbers=_mask_numbers(stored, is_unnamed) if legend == Legend() else None,
    )


def window_heights(raster: Any, band: int, files: RasterFiles, window: Window) -> NDArray[Any]:
    """The heights in a window of a band, with NaN for nodata."""
    if raster.dtypes[band].startswith("complex"):
        raise FormatError("the band holds complex numbers, which are not heights")
    stored = raster.read(band + 1, window=bounds(window))
    with np.errstate(over="ignore", invalid="ignore"):
        heights = _scaled(stored, raster.scales[band], raster.offsets[band])
        heights[_masked(raster, band, stored, files, window)] = math.nan
    is_suspect = (abs(heights) >= FLOAT32_MAX[0]) & (abs(heights) <= np.float64(FLOAT32_MAX[1]))
    if raster.nodatavals[band] is None:
        is_suspect |= np.isin(heights, NODATA_HEIGHTS)
    if is_suspect.any():
        row, col = cell = first_cell(is_suspect)
        raise FormatError(
            f"the height {heights[cell]:g} at {(row + window[0].start, col + window[1].start)} "
            "is probably an undeclared nodata value",
            advice=f"declare the file's nodata value, as with rio edit-info --nodata {_as_text(stored[cell].item())}",
        )
    return heights


def check_surveys(surveys: Sequence[Survey]) -> None:
    classes = [survey.classes for survey in surveys if survey.classes is not None]
    if len(classes) == len(surveys):
        _check_every_class_is_named(np.unique(np.concatenate(classes)))
    errors = [survey.invalid for survey in surveys] + [survey.free_edge for survey in surveys]
    if not any(survey.has_mask for survey in surveys):
        errors += [survey.zero_edge for survey in surveys]
    for error in filter(None, errors):
        raise error
    numbers = [survey.mask_numbers for survey in surveys if survey.mask_numbers is not None]
    if len(numbers) == len(surveys) and frozenset().union(*numbers) == {0, 1}:
        one, zero = argument("legend", {"wall": "1", "floor": "0"}), argument("legend", {"wall": "0", "floor": "1"})
        advice: Phrase = ["say which is the wall with ", one, " or ", zero]
        raise FormatError(
            "the raster holds only 0 and 1, so it may be a mask of walls",
            advice=[*advice, ", or if they are costs, pass ", argument("legend", {"costs": "digits"})],
        )


def _legend_numbers(legend: Legend) -> tuple[list[float], list[float], dict[float, float]]:
    """Return the wall numbers, the floor numbers and the cost of each class. On a raster, "12" is always 12."""
    costs: Mapping[Any, float] = legend.costs if isinstance(legend.costs, Mapping) else {}
    has_other_roles = replace(legend, wall="", floor="", costs=None) != Legend()
    if has_other_roles or not all(listed_numbers(key) for key in (legend.wall, legend.floor, *costs) if key != ""):
        examples: Phrase = [argument("legend", {"wall": "1,2"}), " or ", argument("legend", {"costs": {10: 1, 20: 5}})]
        raise ArgumentError(
            ["a raster's legend can name only numbers, as walls, floor or classes, like ", *examples],
            advice=["to read a TIFF as a picture, pass ", argument("format", "picture")],
        )
    if legend.costs == "digits":
        costs = DIGITS_AS_COSTS
    classes = {number: cost for key, cost in costs.items() for number in listed_numbers(key)}
    return listed_numbers(legend.wall), listed_numbers(legend.floor), classes


def _masked(raster: Any, band: int, stored: NDArray[Any], files: RasterFiles, window: Window) -> Mask:
    """Return the cells with no data. GDAL's own mask uses only one source, and ignores most types of alpha."""
    masked: Mask = (raster.read_masks(band + 1, window=bounds(window)) == 0) | np.isnan(stored)
    if (nodata := raster.nodatavals[band]) is not None:
        masked |= holds(stored, [nodata])
    for other, kind in enumerate(raster.colorinterp):
        if kind.name == "alpha":
            masked |= ~(raster.read(other + 1, window=bounds(window)).real > 0)
    if (hidden := masked_by_sidecar(files, band, raster.shape, window)) is not None:
        masked |= hidden
    return masked


def _scaled(stored: NDArray[Any], scale: float, offset: float) -> NDArray[Any]:
    is_unscaled = (scale, offset) == (1, 0)
    is_single = stored.dtype == np.float32 or (is_unscaled and np.can_cast(stored.dtype, np.float32))
    costs = stored.astype(np.float32 if is_single else float)
    if not is_unscaled:
        costs *= scale
        costs += offset
    return costs


def _unnamed_classes(stored: NDArray[Any], is_unnamed: Mask) -> NDArray[Any] | None:
    """Return the numbers that the legend does not name, or None if any is a fraction and so a cost."""
    others = stored[is_unnamed & np.isfinite(stored)]
    return None if (others % 1).any() else np.unique(others)


def _check_every_class_is_named(numbers: NDArray[Any]) -> None:
    """Raise an error for unnamed classes, so that a forgotten class does not cost its own number."""
    if len(numbers) == 0:
        return
    listed = ",".join(map(_as_text, numbers[:MAX_LISTED]))
    more = f" and {len(numbers) - MAX_LISTED:,} more" if len(numbers) > MAX_LISTED else ""
    own = argument("legend", {"costs": {int(number): abs(int(number)) for number in numbers[:MAX_LISTED]}})
    raise FormatError(
        f"the legend gives costs to some classes, but not to {listed}{more}",
        advice=["add ", argument("legend", {"wall": listed}), ", or a cost for each, like ", own],
    )


def _invalid_cost(stored: NDArray[Any], costs: NDArray[Any], is_unnamed: Mask, window: Window) -> FormatError | None:
    is_invalid = ~(costs >= 0) | (costs > np.float64(MAX_COST)) & (costs < math.inf)
    if stored.dtype.kind == "f" and stored.itemsize > 2:
        is_invalid |= is_unnamed & (stored >= FLOAT32_MAX[0]) & (stored <= np.float64(FLOAT32_MAX[1]))
    if not is_invalid.any():
        return None
    row, col = cell = first_cell(is_invalid)
    cause = "is probably an undeclared nodata value" if costs[cell] >= 0 else "is not a valid cost"
    return FormatError(
        f"{costs[cell]:g} at {(row + window[0].start, col + window[1].start)} {cause}",
        advice=["if it is a wall, pass ", argument("legend", {"wall": _as_text(stored[cell])})],
    )


def _edges(window: Window, shape: tuple[int, int]) -> list[Any]:
    """The sides of a window that lie on the raster's edge, as indices."""
    rows, cols = window
    sides = np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]
    return list(compress(sides, (rows.start == 0, rows.stop == shape[0], cols.start == 0, cols.stop == shape[1])))


def _border_error(
    stored: NDArray[Any], costs: NDArray[Any], is_unnamed: Mask, edges: list[Any], suspects: NDArray[Any]
) -> FormatError | None:
    """Return an error for zeros on the edge.

    gdalwarp fills empty corners with them, and a route would follow them for free.
    """
    for edge in edges:
        if (is_suspect := is_unnamed[edge] & (suspects[edge] == 0)).any():
            number, cost = stored[edge][is_suspect][0], costs[edge][is_suspect][0].item()
            as_wall = argument("legend", {"wall": _as_text(number)})
            as_cost = argument("legend", {"costs": {_int_if_whole(number.item()): _int_if_whole(cost)}})
            return FormatError(
                f"the raster has no nodata value, and cells of {_as_text(number)} on its edge may be an empty border",
                advice=["if they are, pass ", as_wall, f", and if they really cost {cost:g}, ", as_cost],
            )
    return None


def _mask_numbers(stored: NDArray[Any], is_open: Mask) -> frozenset[int] | None:
    counts = {number: np.count_nonzero((stored == number) & is_open) for number in (0, 1)}
    return frozenset(compress(counts, counts.values())) if sum(counts.values()) == np.count_nonzero(is_open) else None


def _int_if_whole(number: float) -> float:
    return int(number) if number % 1 == 0 else number


def _as_text(number: object) -> str:
    return str(number).removesuffix(".0").replace("e+", "e")
