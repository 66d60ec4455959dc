"""What the numbers of a raster's band mean: walls, costs or land-cover classes."""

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
# As the floor of a legend: every number that is not named otherwise.
ALL_NUMBERS = "all"
DIGITS_AS_COSTS = {digit: digit for digit in range(10)}
NODATA_HEIGHTS = (-9999, -32767, -32768, -99999)


class Survey(NamedTuple):
    """What a window shows, for the checks that depend on the whole band."""

    classes: NDArray[Any] | None  # The unnamed numbers, if the legend has to name them all. None if one is a fraction.
    invalid: FormatError | None
    has_mask: bool
    free_edge: FormatError | None
    zero_edge: FormatError | None  # It counts only if nothing in the band is masked.
    mask_numbers: frozenset[int] | None  # Which of 0 and 1 it holds. None if it holds others, or there is a legend.


def band_costs(raster: Any, band: int, files: RasterFiles, legend: Legend) -> NDArray[Any]:
    """The costs in a band, counted from 0, with inf on the walls. They are float32 where that loses nothing."""
    costs, survey = window_costs(raster, band, files, legend, whole(raster.shape))
    check_surveys([survey])
    return costs


def window_costs(
    raster: Any, band: int, files: RasterFiles, legend: Legend, window: Window
) -> tuple[NDArray[Any], Survey]:
    """As `band_costs`, for one window. The costs are valid once the surveys of all windows pass `check_surveys`."""
    is_all_floor = legend.floor == ALL_NUMBERS
    wall_numbers, floor_numbers, classes = _legend_numbers(replace(legend, floor="") if is_all_floor else legend)
    if are_costs := classes == DIGITS_AS_COSTS:
        classes = {}
    if raster.dtypes[band].startswith("complex"):
        raise FormatError("the band holds complex numbers, which are not costs")
    stored, scale, offset = raster.read(band + 1, window=bounds(window)), raster.scales[band], raster.offsets[band]
    with np.errstate(over="ignore", invalid="ignore"):
        # Text has no type of its own.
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
        free_edge=_border_question(stored, costs, is_unnamed, edges, costs),
        # With an offset, the zeros that fill an unmasked border are cheap rather than free.
        zero_edge=_border_question(stored, costs, is_unnamed, edges, stored),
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
            advice=f"declare the file's nodata value, as with rio edit-info --nodata {_written(stored[cell].item())}",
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
    """The walls, the floor, and the cost of each class. On a raster, bare digits are always one number."""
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
    """The cells with no data. GDAL's mask is only the first source that it finds, and skips most types of alpha."""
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
    """Fractions are costs, never classes."""
    others = stored[is_unnamed & np.isfinite(stored)]
    return None if (others % 1).any() else np.unique(others)


def _check_every_class_is_named(numbers: NDArray[Any]) -> None:
    """A class that was forgotten must not cost its own number."""
    if len(numbers) == 0:
        return
    listed = ",".join(map(_written, numbers[:MAX_LISTED]))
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
        advice=["if it is a wall, pass ", argument("legend", {"wall": _written(stored[cell])})],
    )


def _edges(window: Window, shape: tuple[int, int]) -> list[Any]:
    """The sides of a window that lie on the raster's edge, as indices."""
    rows, cols = window
    sides = np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]
    return list(compress(sides, (rows.start == 0, rows.stop == shape[0], cols.start == 0, cols.stop == shape[1])))


def _border_question(
    stored: NDArray[Any], costs: NDArray[Any], is_unnamed: Mask, edges: list[Any], suspects: NDArray[Any]
) -> FormatError | None:
    """Ask about the zeros with which gdalwarp fills the corners, since a route would run round the map on them."""
    for edge in edges:
        if (is_suspect := is_unnamed[edge] & (suspects[edge] == 0)).any():
            number, cost = stored[edge][is_suspect][0], costs[edge][is_suspect][0].item()
            as_wall = argument("legend", {"wall": _written(number)})
            as_cost = argument("legend", {"costs": {_plain(number.item()): _plain(cost)}})
            return FormatError(
                f"the raster has no nodata value, and cells of {_written(number)} on its edge may be an empty border",
                advice=["if they are, pass ", as_wall, f", and if they really cost {cost:g}, ", as_cost],
            )
    return None


def _mask_numbers(stored: NDArray[Any], is_open: Mask) -> frozenset[int] | None:
    counts = {number: np.count_nonzero((stored == number) & is_open) for number in (0, 1)}
    return frozenset(compress(counts, counts.values())) if sum(counts.values()) == np.count_nonzero(is_open) else None


def _plain(number: float) -> float:
    return int(number) if number % 1 == 0 else number


def _written(number: object) -> str:
    return str(number).removesuffix(".0").replace("e+", "e")
