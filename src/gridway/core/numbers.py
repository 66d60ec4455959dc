"""Checks on the numbers and arrays that callers pass in."""

import math
from numbers import Integral, Real
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridway.core.errors import ArgumentError, LimitError
from gridway.core.limits import MAX_COST

Mask: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Indices: TypeAlias = NDArray[np.int32]  # Cells by their place in the flattened grid.
AnyArray = TypeVar("AnyArray", bound=NDArray[Any])


def frozen(array: AnyArray) -> AnyArray:
    array.setflags(write=False)
    return array


def shape_text(shape: tuple[int, ...]) -> str:
    return "×".join(map(str, shape))


def first_cell(mask: Mask) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(mask.argmax(), mask.shape)))


def number_array(values: ArrayLike, name: str) -> NDArray[Any]:
    """The values as an array of bools or real numbers, which may share the caller's memory."""
    if isinstance(values, np.ndarray) and np.any(getattr(values, "mask", False)):
        raise ArgumentError(f"{name} is a masked array; say what the masked cells hold with .filled(...)")
    try:
        array = np.asarray(values)
    except ValueError:
        raise ArgumentError(f"{name} is ragged: its rows differ in length") from None
    if array.dtype.kind == "O" and array.ndim and all(isinstance(value, Real) for value in array.flat):
        if any(isinstance(value, int) and abs(value) >= 2**63 for value in array.flat):
            raise LimitError(f"{name} holds a whole number past 2**63, which cannot be added exactly")
        return np.array(array.tolist(), dtype=None if all(isinstance(v, int) for v in array.flat) else float)
    if array.dtype.kind in "US":
        raise ArgumentError(f"{name} must hold numbers, not text; Maze.parse reads a maze from text")
    if array.dtype.kind not in "biuf":
        raise ArgumentError(f"{name} must be an array of real numbers, not of {array.dtype}")
    return array


def price_array(array: NDArray[Any], name: str) -> Floats:
    """A float copy of costs or lengths, in which inf forbids."""
    if array.dtype.kind == "b":
        raise ArgumentError(f"{name} must be numbers, not bools; a mask belongs in walls")
    with np.errstate(over="ignore"):
        prices = array.astype(np.float64, order="C")
    if prices.size and not prices.min() >= 0:
        cell = first_cell(~(prices >= 0))
        fault = "NaN" if math.isnan(prices[cell]) else f"negative ({array[cell]})"
        raise ArgumentError(f"{name} is {fault} at {cell}; use 0 or more, or inf to forbid")
    if array.dtype.kind == "f" and array.dtype.itemsize >= 8 and prices.size and prices.max() > MAX_COST:
        vast = (prices > MAX_COST) & np.isfinite(array)
        if vast.any():
            raise LimitError(f"{name} at {first_cell(vast)} is past {MAX_COST:g}; use inf to forbid")
    return prices


def is_whole(values: Floats) -> bool:
    """Whether every value is a whole number or inf."""
    sample = values.ravel()[:64]
    return bool((sample == np.floor(sample)).all() and (values == np.floor(values)).all())


def amount(value: object, name: str, *, endless: bool = False) -> float:
    """One real number from 0 up."""
    if isinstance(value, bool) or not isinstance(value, Real) or not value >= 0:  # type: ignore[operator]
        raise ArgumentError(f"{name} must be a number from 0 up, not {value!r}")
    if not value <= MAX_COST:
        if endless:
            return math.inf
        raise ArgumentError(f"{name} must be finite and at most {MAX_COST:g}")
    return float(value)


def count(value: object, name: str, least: int = 0) -> int:
    """One whole number."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ArgumentError(f"{name} must be a whole number from {least} up, not {value!r}")
    return int(value)
