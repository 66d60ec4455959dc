"""The padded layouts that the fast rule kernels search. A border of walls replaces bounds checks."""

import math
from functools import lru_cache
from typing import NamedTuple, TypeVar, cast

import numpy as np

from gridway.base.arrays import AnyArray
from gridway.model.moves import Moves, straightest_first

Item = TypeVar("Item")

MAX_PADDED_MOVES = 32


def in_3d(values: tuple[Item, ...], filler: Item) -> tuple[Item, ...]:
    """Pad per-axis values to three, since kernels see a 2-D grid as one plane of a 3-D grid."""
    return (filler,) * (3 - len(values)) + values


class Layout(NamedTuple):
    ndim: int
    size: tuple[int, ...]
    border: tuple[int, ...]
    offsets: list[tuple[int, ...]]

    @property
    def padded_shape(self) -> tuple[int, ...]:
        return tuple(size + 2 * border for size, border in zip(self.size, self.border, strict=True))

    @property
    def inner(self) -> tuple[slice, ...]:
        return tuple(slice(edge, edge + size) for edge, size in zip(self.border, self.size, strict=True))

    @property
    def cells(self) -> int:
        return math.prod(self.padded_shape)


@lru_cache(64)
def lay_out(shape: tuple[int, ...], moves: Moves, sign: int = 1) -> Layout:
    """With a sign of -1, the moves are reversed."""
    offsets = [in_3d(tuple(sign * step for step in moves.offsets[move]), 0) for move in straightest_first(moves)]
    border = tuple(max(map(abs, axis)) for axis in zip(*offsets, strict=True))
    return Layout(len(shape), in_3d(shape, 1), border, offsets)


def pads_well(layout: Layout) -> bool:
    """Whether the moves are few and distinct, and short enough that the border stays in proportion."""
    is_few = len(set(layout.offsets)) == len(layout.offsets) <= MAX_PADDED_MOVES
    return is_few and layout.cells <= min(4 * math.prod(layout.size) + 4096, 2**31 - 1)


def padded(layout: Layout, values: AnyArray, border: int) -> AnyArray:
    """Add a border to values along the last axis, one per cell or one for all. An empty array stays empty."""
    if len(values) == 0:
        return values
    frames = values.shape[:-1]
    grid = np.full((*frames, *layout.padded_shape), border, values.dtype)
    planes, rows, cols = layout.inner
    grid[..., planes, rows, cols] = values.reshape(*frames, *layout.size) if values.size > 1 else values
    return cast(AnyArray, grid.reshape(*frames, -1))
