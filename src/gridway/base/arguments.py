"""Checks on the numbers and arrays that callers pass in."""

import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridway.base.arrays import Floats, Mask, first_cell
from gridway.base.errors import ArgumentError, LimitError
from gridway.base.limits import MAX_COST
from gridway.base.wording import shown


def is_list(value: object) -> TypeGuard[Iterable[Any]]:
    """Return True for an iterable of items. Text, mappings and 0-D arrays do not count."""
    is_misleading = isinstance(value, str | bytes | bytearray | Mapping) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_misleading


def number_array(values: ArrayLike, name: str) -> NDArray[Any]:
    """Convert values to an array of bools or real numbers, which may share the caller's memory."""
    if type(values) is np.ndarray and values.dtype.kind in "biuf":
        return values
    if isinstance(values, np.ndarray) and np.any(getattr(values, "mask", False)):
        raise ArgumentError(f"{name} is a masked array; give the masked cells a value with .filled(...)")
    try:
        array = np.asarray(values)
    except ValueError:
        raise ArgumentError(f"{name} is ragged: its rows differ in length") from None
    except TypeError as error:
        raise ArgumentError(f"{name} cannot be read as an array: {error}") from None
    if array.dtype.kind == "O":
        return _from_objects(array, name)
    if array.dtype.kind in "US":
        raise ArgumentError(f"{name} must hold numbers, not text; Maze.parse reads a maze from text")
    if array.dtype.kind not in "biuf":
        raise ArgumentError(f"{name} must be an array of real numbers, not of {array.dtype}")
    return array


def _from_objects(objects: NDArray[Any], name: str) -> NDArray[Any]:
    """Convert an array of Python objects to one of bools, integers or floats."""
    for value in objects.flat:
        if not isinstance(value, bool | np.bool_) and not _is_real(value):
            raise ArgumentError(f"{name} must be an array of real numbers, and {shown(value)} is not one")
        if not isinstance(value, float | np.generic) and abs(value) >= 2**63:
            raise LimitError(f"{name} holds a number past 2**63, which cannot be added exactly")
    array = np.array(objects.tolist()).reshape(objects.shape)
    return array.astype(float) if array.dtype.kind == "O" else array


def cost_array(array: NDArray[Any], name: str, walls: Mask | None = None, kind: type = np.float64) -> Floats:
    """Return a checked float copy of costs or lengths. An invalid cost under a wall becomes inf."""
    if array.dtype.kind == "b":
        raise ArgumentError(f"{name} must be numbers, not bools; a mask belongs in walls")
    with np.errstate(over="ignore"):
        costs: NDArray[Any] = array.astype(kind, order="C")
    is_valid = not costs.size or costs.min() >= 0
    if not is_valid and walls is not None:
        costs[walls & ~(costs >= 0)] = math.inf
    if not is_valid and not costs.min() >= 0:
        cell = first_cell(~(costs >= 0))
        fault = "NaN" if math.isnan(costs[cell]) else f"negative ({array[cell]})"
        raise ArgumentError(f"{name} is {fault} at {cell}; use 0 or more, or inf to forbid")
    if array.dtype.kind == "f" and array.dtype.itemsize >= 8 and costs.size and costs.max() > MAX_COST:
        too_large = (costs > MAX_COST) & np.isfinite(array)
        if too_large.any():
            raise LimitError(f"{name} at {first_cell(too_large)} is past {MAX_COST:g}; use inf to forbid")
    return costs


def amount(value: object, name: str, *, endless: bool = False) -> float:
    """Check and return a non-negative number. With `endless`, any value above `MAX_COST` becomes inf."""
    # A narrow NumPy float would round MAX_COST to inf in the comparison.
    number: Any = value.item() if isinstance(value, np.floating) else value
    if not _is_real(value) or not number >= 0:
        raise ArgumentError(f"{name} must be a number from 0 up, not {shown(value)}")
    if number > MAX_COST:
        if endless:
            return math.inf
        kind = ArgumentError if number == math.inf else LimitError
        raise kind(f"{name} must be finite and at most {MAX_COST:g}")
    return float(number)


def count(value: object, name: str, least: int = 0) -> int:
    """Check and return an integer that is not below the minimum."""
    if not is_integer(value) or int(value) < least:
        raise ArgumentError(f"{name} must be a whole number from {least} up, not {shown(value)}")
    return int(value)


def is_integer(value: object) -> TypeGuard[Integral]:
    return type(value) is int or (isinstance(value, Integral) and _is_real(value))


def _is_real(value: object) -> bool:
    # The check against the abstract class takes longer than a short search does, so it comes second.
    return type(value) in (int, float) or (isinstance(value, Real) and not isinstance(value, bool | np.timedelta64))
