"""Frame: where a grid lies in the world."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gridway.base.arguments import is_list, number_array
from gridway.base.arrays import Floats
from gridway.base.errors import ArgumentError
from gridway.base.wording import shown

# Rounding puts a point that was typed on a cell's edge, such as 0.15 with cells of 0.05, in the cell that starts there.
EDGE_DECIMALS = 9
# A distance in cells that is outside any grid, but fits in an integer.
FAR = 2.0**53


class Frame:
    """Converts between a grid's `(row, col)` and the world's `(x, y)`. It is immutable.

    Args:
        transform: Six numbers `(a, b, c, d, e, f)`, or rasterio's `Affine`. With `col` and `row` counted from the
            outer corner of cell `(0, 0)`, `x = a * col + b * row + c` and `y = d * col + e * row + f`.
        crs: The coordinate reference system of `x` and `y`: WKT, or rasterio's or pyproj's `CRS`. It is ignored
            when frames are compared.

    Example:
        >>> frame = Frame((30, 0, 500_000, 0, -30, 4_000_000))
        >>> frame.to_world((0, 2)), frame.to_cells((500_075, 3_999_999))
        ((500075.0, 3999985.0), (0, 2))
    """

    __slots__ = ("_affine", "_crs", "_has_diamonds", "_height", "_stagger")

    def __init__(self, transform: Iterable[float], crs: Any = None) -> None:
        self._crs: str | None = (crs.to_wkt() if hasattr(crs, "to_wkt") else crs) or None
        if not isinstance(self._crs, str | None):
            raise ArgumentError(f"crs must be WKT or a CRS object, not {shown(crs)}")
        numbers = number_array(list(transform) if is_list(transform) else [], "transform").astype(float)
        if numbers.shape == (9,) and numbers[6:].tolist() == [0, 0, 1]:
            numbers = numbers[:6]
        if numbers.shape != (6,) or not np.isfinite(numbers).all():
            raise ArgumentError(f"a transform is six finite numbers, (a, b, c, d, e, f), not {shown(transform)}")
        a, b, _, d, e, _ = self._affine = tuple(numbers.tolist())
        if not 0 < abs(a * e - b * d) < math.inf:
            raise ArgumentError(f"the transform {self._affine} gives a cell no area, or one too large to measure")
        # If nonzero, `_affine` counts rows up from the bottom of this many rows. That decides which cell owns an edge.
        self._height = 0
        # For hexagons: an axis, and the parity of its lines that are shifted half a cell along the other axis.
        self._stagger: tuple[int, int] | None = None
        self._has_diamonds = False  # The staggered cells are diamonds, not hexagons.

    @property
    def transform(self) -> tuple[float, ...]:
        """The six numbers of the transform. On a hex map, they apply to the rows or columns that are not shifted."""
        a, b, c, d, e, f = self._affine
        return (a, 0 - b, c + b * self._height, d, 0 - e, f + e * self._height) if self._height else self._affine

    @property
    def crs(self) -> str | None:
        """The coordinate reference system as WKT, or None if there is none."""
        return self._crs

    def to_world(self, cells_or_points: ArrayLike) -> Any:
        """Return the `(x, y)` of a cell's centre or of a point as a tuple. An `(n, 2)` array gives an array."""
        return _tuple_if_one(self._world(_pairs(cells_or_points, "to_world", "(row, col)")))

    def to_cells(self, xy: ArrayLike) -> Any:
        """Return the cell that contains an `(x, y)` as a tuple. An `(n, 2)` array gives an array of integers.

        A frame has no edge, so the cell may lie outside the grid.
        """
        points = _pairs(xy, "to_cells", "(x, y)")
        a, b, c, d, e, f = self._affine
        with np.errstate(over="ignore", invalid="ignore"):
            x, y = points[..., 0] - c, points[..., 1] - f
            places = (np.stack([a * y - d * x, e * x - b * y], axis=-1) / (a * e - b * d)).round(EDGE_DECIMALS)
        places = np.nan_to_num(places, nan=FAR).clip(-FAR, FAR)
        cells = self._nearest_hexagons(places, points, *self._stagger) if self._stagger else np.floor(places)
        if self._height:
            cells[..., 0] = self._height - 1 - cells[..., 0]
        return _tuple_if_one(cells.astype(np.int64))

    def _world(self, points: Floats) -> Floats:
        places = points + 0.5
        if self._stagger:
            axis, parity = self._stagger
            # Half a cell on a shifted line and none on its neighbours, so that steps between them stay straight.
            places[..., 1 - axis] += abs((points[..., axis] - parity) % 2 - 1) / 2
        rows, cols = self._height - places[..., 0] if self._height else places[..., 0], places[..., 1]
        a, b, c, d, e, f = self._affine
        return np.stack([c + a * cols + b * rows, f + d * cols + e * rows], axis=-1)

    def _nearest_hexagons(self, places: Floats, points: Floats, axis: int, parity: int) -> Floats:
        """Return the cell with the nearest centre, as Tiled does. It is in one of the two lines beside the point."""
        before, after = np.empty_like(places), np.empty_like(places)
        for step, cells in enumerate((before, after)):
            cells[..., axis] = np.floor(places[..., axis] - 0.5) + step
            cells[..., 1 - axis] = np.floor(places[..., 1 - axis] - (cells[..., axis] % 2 == parity) / 2)
        offsets = np.array([self._world(cells) - points for cells in (before, after)])
        if self._has_diamonds:  # A diamond is two lines thick and one cell long.
            diagonals = np.multiply(cell_size(self), (1 + (axis == 0), 1 + (axis == 1)))[::-1]
            gaps = (abs(offsets) / diagonals).sum(axis=-1, keepdims=True)
        else:
            gaps = np.hypot.reduce(offsets, axis=-1, keepdims=True)
        return np.where(gaps[0] < gaps[1], before, after)

    def __getstate__(self) -> dict[str, Any]:
        return {
            "affine": self._affine,
            "height": self._height,
            "stagger": self._stagger,
            "diamonds": self._has_diamonds,
            "crs": self._crs,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._affine, self._height, self._stagger = state["affine"], state["height"], state["stagger"]
        self._has_diamonds, self._crs = state.get("diamonds", False), state.get("crs")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frame) and self.__getstate__() | {"crs": other.crs} == other.__getstate__()

    def __hash__(self) -> int:
        return hash(self._affine)

    def __repr__(self) -> str:
        layout = ", staggered" if self._has_diamonds else ", hexagonal" if self._stagger else ""
        return f"Frame({self.transform}{layout})"


def robot_frame(side: float, pose: tuple[float, float, float], height: int) -> Frame:
    """Return the frame of a map whose lower left corner has this x, y and yaw, as in ROS."""
    left, bottom, yaw = pose
    along, across = side * math.cos(yaw), side * math.sin(yaw)
    frame = Frame((along, 0 - across, left, across, along, bottom))
    frame._height = height
    return frame


def staggered_frame(transform: Iterable[float], axis: int, parity: int, *, has_diamonds: bool = False) -> Frame:
    """Return a frame of hexagons or diamonds whose rows (axis 0) or columns of this parity are shifted half a cell."""
    frame = Frame(transform)
    frame._stagger, frame._has_diamonds = (axis, parity), has_diamonds
    return frame


def is_staggered(frame: Frame | None) -> bool:
    return frame is not None and frame._stagger is not None


def cell_size(frame: Frame) -> tuple[float, float]:
    """Return the distance from row to row, and from column to column."""
    a, b, _, d, e, _ = frame.transform
    return math.hypot(b, e), math.hypot(a, d)


def step_lengths(frame: Frame, points: ArrayLike, offsets: ArrayLike) -> Floats:
    """Return the length in world units of each offset from its point. The origin is left out, to keep precision."""
    a, b, _, d, e, _ = frame.transform
    local = Frame((a, b, 0, d, e, 0))
    local._stagger = frame._stagger
    starts = np.asarray(points, float) if frame._stagger else np.full(2, -0.5)
    lengths: Floats = np.hypot.reduce(local._world(starts + np.asarray(offsets)) - local._world(starts), axis=-1)
    return lengths


def _pairs(values: ArrayLike, name: str, pair: str) -> Floats:
    array = number_array(values, f"the argument of {name}")
    array = array.reshape(0, 2) if array.shape == (0,) else array
    if array.shape[-1:] != (2,) or array.dtype == bool or not np.isfinite(array).all():
        raise ArgumentError(f"{name} takes a finite {pair}, or an array of them, not {shown(values)}")
    return array.astype(float)


def _tuple_if_one(pairs: Any) -> Any:
    return tuple(pairs.tolist()) if pairs.ndim == 1 else pairs
