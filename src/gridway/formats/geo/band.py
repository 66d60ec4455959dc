"""What the numbers of a raster's band mean: walls, costs or land-cover classes."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Mask, first_cell
from gridway.base.errors import ArgumentError, FormatError, Phrase, argument
from gridway.formats.geo.datasets import RasterFiles, masked_by_sidecar
from gridway.formats.legend_numbers import class_costs, holds
from gridway.puzzle.text.legend import Legend, listed_numbers

MOST_LISTED = 12
DIGITS_AS_COSTS = {digit: digit for digit in range(10)}


def band_costs(raster: Any, band: int, files: RasterFiles, legend: Legend) -> NDArray[Any]:
    """The costs in a band, counted from 0, with inf on the walls. They are float32 where that loses nothing."""
    wall_numbers, floor_numbers, classes = _legend_numbers(legend)
    if are_costs := classes == DIGITS_AS_COSTS:
        classes = {}
    if raster.dtypes[band].startswith("complex"):
        raise FormatError("the band holds complex numbers, which are no costs")
    stored, scale, offset = raster.read(band + 1), raster.scales[band], raster.offsets[band]
    with np.errstate(over="ignore", invalid="ignore"):
        # Text has no type of its own.
        if files.driver == "AAIGrid" and np.array_equal(single := stored.astype(np.float32), stored, equal_nan=True):
            stored = single
        masked = _masked(raster, band, stored, files)
        walls = masked | holds(stored, wall_numbers)
        costs = _scaled(stored, scale, offset)
    is_unnamed = ~walls
    if named := dict.fromkeys(floor_numbers, 1.0) | classes:
        given = class_costs(stored, named)
        is_unnamed &= np.isnan(given)
        costs = np.where(is_unnamed, costs, given)
    costs[walls] = math.inf
    if any(number and cost != number * scale + offset for number, cost in classes.items()):
        _check_every_class_is_named(stored, is_unnamed)
    if not costs.min() >= 0:
        cell = first_cell(~(costs >= 0))
        as_wall = argument("legend", {"wall": _written(stored[cell])})
        raise FormatError(f"{costs[cell]:g} at {cell} is not a valid cost", advice=["if it is a wall, pass ", as_wall])
    if raster.nodatavals[band] is None and not are_costs:
        # With an offset, the zeros that fill an unmasked border are cheap rather than free.
        _check_edge(stored, costs, is_unnamed, may_have_fill=not masked.any())
    if legend == Legend():
        _check_not_a_mask(stored, is_unnamed)
    return costs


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


def _masked(raster: Any, band: int, stored: NDArray[Any], files: RasterFiles) -> Mask:
    """The cells with no data. GDAL's mask is only the first source that it finds, and skips most types of alpha."""
    masked: Mask = (raster.read_masks(band + 1) == 0) | np.isnan(stored)
    if (nodata := raster.nodatavals[band]) is not None:
        masked |= holds(stored, [nodata])
    for other, kind in enumerate(raster.colorinterp):
        if kind.name == "alpha":
            masked |= ~(raster.read(other + 1).real > 0)
    if (hidden := masked_by_sidecar(files.path, band, raster.shape)) is not None:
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


def _check_every_class_is_named(stored: NDArray[Any], is_unnamed: Mask) -> None:
    """A class that was forgotten must not cost its own number. Fractions are costs, never classes."""
    others = stored[is_unnamed & np.isfinite(stored)]
    if len(others) == 0 or (others % 1).any():
        return
    numbers = np.unique(others)
    listed = ",".join(map(_written, numbers[:MOST_LISTED]))
    more = f" and {len(numbers) - MOST_LISTED:,} more" if len(numbers) > MOST_LISTED else ""
    own = argument("legend", {"costs": {int(number): abs(int(number)) for number in numbers[:MOST_LISTED]}})
    raise FormatError(
        f"the legend gives costs to some classes, but not to {listed}{more}",
        advice=["add ", argument("legend", {"wall": listed}), ", or a cost for each, like ", own],
    )


def _check_edge(stored: NDArray[Any], costs: NDArray[Any], is_unnamed: Mask, *, may_have_fill: bool) -> None:
    """Ask about the zeros with which gdalwarp fills the corners, since a route would run round the map on them."""
    for edge in np.s_[0], np.s_[-1], np.s_[:, 0], np.s_[:, -1]:
        is_suspect = is_unnamed[edge] & ((costs[edge] == 0) | ((stored[edge] == 0) & may_have_fill))
        if is_suspect.any():
            number, cost = stored[edge][is_suspect][0], costs[edge][is_suspect][0].item()
            as_wall = argument("legend", {"wall": _written(number)})
            as_cost = argument("legend", {"costs": {_plain(number.item()): _plain(cost)}})
            raise FormatError(
                f"the raster has no nodata value, and cells of {_written(number)} on its edge may be an empty border",
                advice=["if they are, pass ", as_wall, f", and if they really cost {cost:g}, ", as_cost],
            )


def _check_not_a_mask(stored: NDArray[Any], is_open: Mask) -> None:
    zeros, ones = (np.count_nonzero((stored == number) & is_open) for number in (0, 1))
    if zeros and ones and zeros + ones == np.count_nonzero(is_open):
        one, zero = argument("legend", {"wall": "1", "floor": "0"}), argument("legend", {"wall": "0", "floor": "1"})
        advice: Phrase = ["say which is the wall with ", one, " or ", zero]
        raise FormatError(
            "the raster holds only 0 and 1, so it may be a mask of walls",
            advice=[*advice, ", or if they are costs, pass ", argument("legend", {"costs": "digits"})],
        )


def _plain(number: float) -> float:
    return int(number) if number % 1 == 0 else number


def _written(number: object) -> str:
    return str(number).removesuffix(".0").replace("e+", "e")
