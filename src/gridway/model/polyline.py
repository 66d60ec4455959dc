"""A route of straight lines."""

from __future__ import annotations

import numpy as np

from gridway.base.arrays import Floats, frozen


class Polyline:
    """Straight lines from point to point. They come from `Grid.any_angle` and `Grid.smooth`, and cannot be changed.

    A point is on the same axes as a cell, whose centre it is if it is whole.
    """

    __slots__ = ("_length", "_points")

    def __init__(self, points: Floats, length: float) -> None:
        self._points, self._length = frozen(points), length

    @property
    def points(self) -> Floats:
        """An `(n, ndim)` array of the two ends and each bend between them."""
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
