"""Walls between cells. Each cell has a byte, with a bit for each of its sides in the order of `side_offsets`."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridway.base.arguments import is_list
from gridway.base.arrays import Indices, Ints
from gridway.base.errors import ArgumentError, CellError
from gridway.base.wording import shown
from gridway.model.cells import Cell, cell_at, cell_indices, cells_at
from gridway.model.moves import Moves, has_jumps, side_offsets

CellPairs: TypeAlias = Iterable[Sequence[Cell]] | NDArray[np.integer[Any]]
SideBits: TypeAlias = NDArray[np.uint8]


def read_sides(
    pairs: object, shape: tuple[int, ...], moves: Moves, wrap: tuple[bool, ...], name: str
) -> tuple[Indices, SideBits]:
    """Both cells of each pair, and the bit of the side that each shares with the other."""
    ends = _read_pairs(pairs, shape, name)
    if len(ends) and has_jumps(moves):
        raise ArgumentError(f"{name} does not apply to {moves.name or 'these'} moves, which jump over cells")
    cells, others = ends.ravel(), ends[:, ::-1].ravel()
    bits = np.packbits(_neighbours(cells, shape, moves, wrap) == others[:, None], axis=1, bitorder="little").ravel()
    if not bits.all():
        one, other = (cell_at(cell, shape) for cell in ends[bits.argmin() // 2])
        raise CellError(f"{name} has the cells {one} and {other}, which do not share a side")
    return cells, bits


def side_bits(pairs: object, shape: tuple[int, ...], moves: Moves, wrap: tuple[bool, ...]) -> SideBits | None:
    """The byte of each cell, or None if there are no pairs."""
    cells, bits = read_sides(pairs, shape, moves, wrap, "thin_walls")
    if not len(cells):
        return None
    sides = np.zeros(shape, np.uint8)
    np.bitwise_or.at(sides.ravel(), cells, bits)
    return sides


def pairs_of(sides: SideBits | None, moves: Moves, wrap: tuple[bool, ...]) -> Ints:
    """Each thin wall once, in array order, as an array of shape (n, 2, ndim)."""
    if sides is None:
        return np.empty((0, 2, moves.ndim), np.int64)
    cells = np.flatnonzero(sides).astype(np.int32)
    others = _neighbours(cells, sides.shape, moves, wrap)
    is_walled = np.unpackbits(sides.ravel()[cells, None], axis=1, count=others.shape[1], bitorder="little").view(bool)
    keys = np.unique((cells[:, None].astype(np.int64) * sides.size + others)[is_walled & (cells[:, None] <= others)])
    return cells_at(np.stack(np.divmod(keys, sides.size), axis=1), sides.shape)


def _read_pairs(pairs: object, shape: tuple[int, ...], name: str) -> Indices:
    advice = f"{name} must be a list of pairs of cells, like [({(0,) * len(shape)}, {(0,) * (len(shape) - 1) + (1,)})]"
    if not is_list(pairs):
        raise ArgumentError(f"{advice}, not {shown(pairs)}")
    try:
        array = np.asanyarray(pairs if isinstance(pairs, np.ndarray) else list(pairs))
    except (TypeError, ValueError):
        raise ArgumentError(advice) from None
    if array.shape == (0,):
        return np.empty((0, 2), np.int32)
    if array.ndim not in (2, 3) or array.shape[-2:] != (2, len(shape)) or array.dtype == bool:
        raise ArgumentError(f"{advice}, not of the shape {array.shape}")
    return cell_indices(array.reshape(-1, len(shape)), shape, f"a cell of {name}").reshape(-1, 2)


def _neighbours(cells: Indices, shape: tuple[int, ...], moves: Moves, wrap: tuple[bool, ...]) -> Ints:
    """For each cell and side, the flat index of the cell beyond it, or -1."""
    here = cells_at(cells, shape)
    there = here[:, None] + np.array(side_offsets(moves))[here[:, -2] % 2]
    is_inside = ((there >= 0) & (there < shape) | wrap).all(axis=-1)
    return np.where(is_inside, np.ravel_multi_index(tuple(np.moveaxis(there, -1, 0)), shape, "wrap"), -1)
