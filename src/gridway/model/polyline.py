"""A route of straight lines."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from gridway.base.arguments import amount, number_array
from gridway.base.arrays import Floats, frozen
from gridway.base.errors import ArgumentError


class Polyline:
    """A route of straight lines between points. `Grid.any_angle` and `Grid.smooth` return one, and it is immutable.

    Points use the same axes as cells: the point `(r, c)` is the centre of the cell `(r, c)`.
    """

    __slots__ = ("_length", "_points")

    def __init__(self, points: ArrayLike, length: float) -> None:
        array = number_array(points, "points").astype(np.float64)
        if array.ndim != 2 or not len(array) or array.shape[1] not in (2, 3) or not np.isfinite(array).all():
            raise ArgumentError("points must be one or more pairs of finite numbers (triples in 3-D), like [(0, 1.5)]")
        self._points, self._length = frozen(array), amount(length, "length")

    @property
    def points(self) -> Floats:
        """An `(n, ndim)` array of the endpoints and each bend between them. A line of zero length has one point."""
        return self._points

    @property
    def length(self) -> float:
        """The sum of the lines' lengths, in the units of the grid's `spacing`."""
        return self._length

    def __eq__(self, other: object) -> bool:
        return np.array_equal(self._points, other._points) if isinstance(other, Polyline) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._points.flat))

    def __reduce__(self) -> tuple[type[Polyline], tuple[Floats, float]]:
        return Polyline, (self._points, self._length)

    def __repr__(self) -> str:
        start, end = (f"({', '.join(f'{at:g}' for at in point)})" for point in self._points[[0, -1]].tolist())
        return f"Polyline(length={self._length:.10g}, points={len(self._points)}, from {start} to {end})"


def polyline_of(points: Floats, length: float) -> Polyline:
    """Make a Polyline without the argument checks, which take longer than smoothing a short path does."""
    line = Polyline.__new__(Polyline)
    line._points, line._length = frozen(points), length
    return line
