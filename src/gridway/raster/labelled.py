"""xarray support for `cost_distance`: converts DataArrays to plain arrays and sizes, and back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from gridway.base.arguments import is_list
from gridway.base.arrays import Ints
from gridway.base.errors import ArgumentError, CellError, FormatError, GridwayError
from gridway.formats.geo.data_array import (
    axis_of,
    check_crs_not_lost,
    coordinate,
    coordinate_unit,
    decoded,
    flat_raster,
    frame_of,
    is_data_array,
    map_dims,
    stated_crs,
)
from gridway.formats.geo.ground import Ground, ground_of, spacing_unit, without_repeats
from gridway.formats.geo.heights import Heights, check_same_cells, height_scale
from gridway.model.moves import MoveName, Moves
from gridway.model.terrain_input import read_moves
from gridway.puzzle.frame import Frame

# The friction's other attributes describe its values, not its place.
PLACE_ATTRIBUTES = ("crs", "grid_mapping", "transform", "res", "AREA_OR_POINT")


class RasterLabels:
    """The labels of a friction DataArray.

    The caller's cells, spacing, wrap and moves are in the array's own order of axes. The search gets rows that run
    along y, and no columns that repeat.
    """

    def __init__(self, friction: Any, spacing: Any, wrap: bool | Sequence[bool] | None) -> None:
        self.array = flat_raster(friction, "friction")
        self._has_spacing = spacing is not None
        self._frame = self._frame_of(self.array)
        if spacing is None and self._frame and not self._frame.crs:
            check_crs_not_lost(self.array)
        self._is_swapped = map_dims(self.array) != self.array.dims
        self._shape = self._swapped(self.array.shape)
        if self._is_swapped and is_list(spacing) and any(map(is_list, spacing)):
            raise ArgumentError(f"spacing by row needs the dimensions in the order {map_dims(self.array)}")
        spacing, wrap = self._swapped(spacing), self._swapped(wrap)
        self.ground = (
            ground_of(self._frame, self._shape, spacing, wrap) if self._frame else Ground(spacing, wrap, "units")
        )

    def aligned(self, other: Any, role: str) -> Any:
        """Another DataArray with its cells in the friction's order, matched by their dimensions and coordinates."""
        other = flat_raster(other, role)
        dims = self.array.dims
        if set(other.dims) != set(dims):
            if all(any(axis_of(each, dim) for dim in each.dims) for each in (other, self.array)):
                dims = self._swapped(map_dims(other))
            elif other.dims == ("dim_0", "dim_1") and not other.coords:
                dims = other.dims
            else:
                raise ArgumentError(f"{role} has the dimensions {other.dims}, but friction has {dims}; rename them")
        other = other.transpose(*dims)
        for dim, own_dim in zip(dims, self.array.dims, strict=True):
            its, own = coordinate(other, dim), coordinate(self.array, own_dim)
            if its is None or own is None or its.size != own.size:
                continue
            if _runs_backward(its.values, own.values):
                other = other.isel({dim: slice(None, None, -1)})
                its = its[::-1]
            if self._frame is None and not np.array_equal(its.values, own.values):
                raise ArgumentError(f"{role} is not aligned with friction: their coordinates along {dim!r} differ")
        frame = frame_of(other) if self._frame and _has_coordinates(other) else None
        if frame and not stated_crs(other):  # Its degrees need not be those of WGS 84.
            frame = Frame(frame.transform)
        check_same_cells(role, frame, self._swapped(other.shape), self._frame, self._shape)
        return other

    def plain_sources(self, sources: Any) -> Any:
        if not is_data_array(sources):
            return sources
        if sources.dtype == bool:
            return self.aligned(sources, "sources").data
        if set(self.array.dims) <= set(sources.dims):
            raise CellError("sources is a raster, but a mask must have the dtype bool, like sources > 0")
        return sources.data

    def plain_elevation(self, elevation: Any) -> tuple[Any, float]:
        """The heights, and the factor that puts them in the units of the spacing."""
        heights = Heights(elevation)
        if is_data_array(elevation):
            array = self.aligned(elevation, "elevation")
            frame = self._frame_of(array) if _has_coordinates(array) else None
            heights = Heights(decoded(array, "elevation"), frame, array.attrs.get("units"))
        size = spacing_unit(self._frame) if self._frame and self._frame.crs else coordinate_unit(self.array)
        return heights.values, height_scale(heights, self._frame, size, self._has_spacing)

    def search_raster(self, values: Any, role: str) -> Any:
        return without_repeats(values.T if self._is_swapped else values, self.ground, role)

    def search_cells(self, cells: Ints) -> Ints:
        rows, columns = self._shape
        return np.asarray((cells[:, ::-1] if self._is_swapped else cells) % (rows, columns - self.ground.repeated))

    def search_moves(self, moves: MoveName | Moves) -> MoveName | Moves:
        moves = read_moves(moves, 2)
        turned = {offset[::-1]: length for offset, length in zip(moves.offsets, moves.lengths, strict=True)}
        if self._is_swapped and (moves.row_shift or turned != dict(zip(moves.offsets, moves.lengths, strict=True))):
            raise ArgumentError(f"these moves need the dimensions in the order {map_dims(self.array)}")
        return moves

    @contextmanager
    def explaining_cells(self) -> Iterator[None]:
        """Add a note to errors if their cells are in the search's order of axes rather than the caller's."""
        try:
            yield
        except GridwayError as error:
            if self._is_swapped:
                error.add_note(f"Any cell above is in the order {map_dims(self.array)}.")
            raise

    def labelled(self, values: Any, name: str) -> Any:
        """A result of the search, on the friction's coordinates."""
        if self.ground.repeated:
            values = values[:, np.arange(self._shape[1]) % values.shape[1]]
        array = self.array
        attrs = {key: array.attrs[key] for key in PLACE_ATTRIBUTES if key in array.attrs}
        result = type(array)(values.T if self._is_swapped else values, array.coords, array.dims, name, attrs)
        result.encoding = {key: array.encoding[key] for key in ("grid_mapping",) if key in array.encoding}
        return result

    def _frame_of(self, array: Any) -> Frame | None:
        try:
            return frame_of(array)
        except FormatError:
            if self._has_spacing:  # The coordinates are then only labels.
                return None
            raise

    def _swapped(self, pair: Any) -> Any:
        return tuple(pair)[::-1] if self._is_swapped and is_list(pair) else pair


def _has_coordinates(array: Any) -> bool:
    return any(coordinate(array, dim) is not None for dim in array.dims)


def _runs_backward(its: Any, own: Any) -> bool:
    """Return whether one coordinate ascends and the other descends."""
    if its.dtype.kind in "iuf" and own.dtype.kind in "iuf":
        return bool((its[0] < its[-1]) != (own[0] < own[-1]))
    return False
