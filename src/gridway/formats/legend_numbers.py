"""Finds the cells of a table or raster that hold the numbers which a legend names."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats, Mask
from gridway.base.errors import ArgumentError, argument
from gridway.puzzle.text.legend import NUMBER, ROLES, Legend, key_characters, listed_numbers, role_characters

# Roles whose characters have an order, and so may spell a number by chance.
ORDERED_ROLES = ("via", "keys", "doors", "arrows")


def holds(values: NDArray[Any], numbers: Iterable[float]) -> Mask:
    """The cells that hold one of the numbers, compared in the cells' own type: 0.1 matches a float32 0.1."""
    if values.dtype.kind == "f":
        with np.errstate(over="ignore"):
            return np.isin(values, np.array(list(numbers), values.dtype))
    limits = np.iinfo(values.dtype)
    whole = [int(number) for number in numbers if limits.min <= number <= limits.max and number % 1 == 0]
    return np.isin(values, np.array(whole, values.dtype), kind="sort")


def class_costs(values: NDArray[Any], costs: Mapping[float, float]) -> NDArray[Any]:
    """Each cell's cost by its number, or NaN. It is float32 where that loses nothing."""
    with np.errstate(over="ignore"):
        is_single = all(float(np.float32(cost)) == cost for cost in costs.values())
    found = np.full(values.shape, math.nan, np.float32 if is_single else float)
    classes: dict[float, list[float]] = {}
    for number, cost in costs.items():
        classes.setdefault(cost, []).append(number)
    for cost, numbers in classes.items():
        found[holds(values, numbers)] = cost
    return found


def named_numbers(values: NDArray[Any], is_number: Mask, legend: Legend) -> tuple[Mask, Floats | None, Legend]:
    """Apply a legend to a table's numbers other than 0 to 9. Those digits are marks, like any other character.

    Returns:
        The walls, with every infinite cell. The costs that it gives, with NaN elsewhere, or None if it gives none.
        The legend with only its characters.
    """
    _check_marks(values, legend)
    walls, wall = _split(values, is_number, "wall", legend.wall)
    floors, floor = _split(values, is_number, "floor", legend.floor)
    costs: dict[float, float] = dict.fromkeys(floors, 1)
    # A digit that has another role cannot be one of these.
    wall, floor = (text and role_characters(legend, role) for role, text in (("wall", wall), ("floor", floor)))
    plain = replace(legend, wall=wall, floor=floor)
    if isinstance(legend.costs, Mapping):
        by_character: dict[str, float] = {}
        for key, cost in legend.costs.items():
            numbers, characters = _split(values, is_number, "costs", key)
            costs |= dict.fromkeys(numbers, cost)
            by_character |= dict.fromkeys(characters, cost)
        plain = replace(plain, costs=by_character)
    is_wall = holds(values, [math.inf, *walls])
    return is_wall, class_costs(values, costs).astype(float) if costs else None, plain


def _split(values: NDArray[Any], is_number: Mask, role: str, key: str | float) -> tuple[list[float], str]:
    """Split a legend's entry into numbers other than 0 to 9, and characters.

    The table's contents decide whether "12" means 12, or 1 and 2.
    """
    numbers = [number for number in listed_numbers(key) if number not in range(10)]
    if not (isinstance(key, str) and len(key) > 1 and NUMBER.fullmatch(key)):
        return numbers, key_characters(key)
    if key.isdigit() and len(set(key)) == len(key) and not holds(values, numbers).any():
        if (holds(values, [*range(10), math.inf]) | ~is_number).all():
            return [], key
        if all(holds(values, [int(digit)]).any() for digit in key):
            suffix = ":COST" * (role == "costs")
            one, each = (argument("legend", {role: text + suffix}) for text in (f"{key},", ",".join(key)))
            raise ArgumentError(f"{role} {key} may be one number or several", advice=["pass ", one, " or ", each])
    return listed_numbers(key), ""


def _check_marks(values: NDArray[Any], legend: Legend) -> None:
    """Reject start=50 for a table that holds 50, since it would make starts of 5 and 0."""
    for role in ROLES:
        text = getattr(legend, role)
        if role in ("wall", "floor") or len(text) < 2 or not holds(values, listed_numbers(text)).any():
            continue
        if not (role in ORDERED_ROLES and text.isdigit() and all(holds(values, [int(digit)]).any() for digit in text)):
            raise ArgumentError(f"a number other than 0 to 9, such as {text}, can be wall or floor but not {role}")
