"""The padded layouts that the fast kernels search: a border of walls replaces bounds checks."""

import math
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridway.core.moves import Moves, straightest_first
from gridway.core.numbers import Mask

Item = TypeVar("Item")


def in_3d(values: tuple[Item, ...], filler: Item) -> tuple[Item, ...]:
    """Kernels see a 2-D grid as one plane of a 3-D grid."""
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
    def cells(self) -> int:
        return math.prod(self.padded_shape)


def lay_out(shape: tuple[int, ...], moves: Moves, sign: int = 1) -> Layout:
    """With a sign of -1, the moves are reversed."""
    offsets = [in_3d(tuple(sign * step for step in moves.offsets[move]), 0) for move in straightest_first(moves)]
    border = tuple(max(map(abs, axis)) for axis in zip(*offsets, strict=True))
    return Layout(len(shape), in_3d(shape, 1), border, offsets)


def padded_prices(layout: Layout, blocked: Mask, costs: NDArray[Any] | None = None) -> NDArray[np.uint8]:
    """A flat byte a cell: its cost, or 0 for a wall."""
    padded = np.zeros(layout.padded_shape, np.uint8)
    inner = padded[tuple(slice(edge, edge + size) for edge, size in zip(layout.border, layout.size, strict=True))]
    if costs is None:
        np.logical_not(blocked.reshape(layout.size), out=inner.view(bool))
    else:
        np.copyto(inner, costs.reshape(layout.size), casting="unsafe", where=~blocked.reshape(layout.size))
    return padded.ravel()


def floor_bytes(blocked: Mask) -> NDArray[np.uint8]:
    """Each row's open cells as bits, eight to a byte from the lowest bit up."""
    floor = ~np.packbits(blocked, axis=1, bitorder="little")
    floor[:, -1] &= 0xFF >> (-blocked.shape[1] % 8)
    return floor


def floor_tiles(floor: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """The open cells as 8×8 tiles of one word each, inside a border of empty tiles."""
    down, across = -(-len(floor) // 8) + 2, floor.shape[1] + 2
    rows = np.zeros((8 * down, across), np.uint8)
    rows[8 : 8 + len(floor), 1:-1] = floor
    tiles = np.ascontiguousarray(rows.reshape(down, 8, across).transpose(0, 2, 1))
    return tiles.view("<u8").reshape(down, across).astype(np.uint64, copy=False)
