"""Walls between cells. Each cell has a byte, with a bit for each of its sides in the order of `side_offsets`."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridway.base.arguments import is_list
from gridway.base.arrays import Indices, Ints, Mask
from gridway.base.errors import ArgumentError, CellError
from gridway.base.wording import shown
from gridway.model.cells import Cell, cell_at, cell_indices, cells_at
from gridway.model.moves import Moves, Offset, has_jumps, side_offsets

CellPairs: TypeAlias = Iterable[Sequence[Cell]] | NDArray[np.integer[Any]]
SideBits: TypeAlias = NDArray[np.uint8]


def read_sides(
    pairs: object, shape: tuple[int, ...], moves: Moves, wrap: tuple[bool, ...], name: str
) -> tuple[Indices, SideBits]:
    """Return both cells of each pair, and for each cell the bit of the side that it shares with the other."""
    ends = _read_pairs(pairs, shape, name)
    if len(ends):
        refuse_jumps(moves, name)
    cells, others = ends.ravel(), ends[:, ::-1].ravel()
    bits = np.packbits(_neighbours(cells, shape, moves, wrap) == others[:, None], axis=1, bitorder="little").ravel()
    if not bits.all():
        one, other = (cell_at(cell, shape) for cell in ends[bits.argmin() // 2])
        raise CellError(f"{name} has the cells {one} and {other}, which do not share a side")
    return cells, bits


def refuse_jumps(moves: Moves, name: str = "thin_walls") -> None:
    if has_jumps(moves):
        raise ArgumentError(f"{name} does not apply to {moves.name or 'these'} moves, which jump over cells")


def side_bits(pairs: object, shape: tuple[int, ...], moves: Moves, wrap: tuple[bool, ...]) -> SideBits | None:
    """Return each cell's byte of side bits, or None if there are no pairs."""
    cells, bits = read_sides(pairs, shape, moves, wrap, "thin_walls")
    if not len(cells):
        return None
    sides = np.zeros(shape, np.uint8)
    np.bitwise_or.at(sides.ravel(), cells, bits)
    return sides


def pairs_of(sides: SideBits | None, moves: Moves, wrap: tuple[bool, ...]) -> Ints:
    """Return each thin wall once, in array order, as an array of shape (n, 2, ndim)."""
    if sides is None:
        return np.empty((0, 2, moves.ndim), np.int64)
    cells = np.flatnonzero(sides).astype(np.int32)
    others = _neighbours(cells, sides.shape, moves, wrap)
    is_walled = np.unpackbits(sides.ravel()[cells, None], axis=1, count=others.shape[1], bitorder="little").view(bool)
    if any(wraps and size == 2 for wraps, size in zip(wrap, sides.shape, strict=True)):
        # Two cells may then share two sides, and a drawing may block only one. A pair means both sides.
        is_walled &= ((others[:, :, None] != others[:, None]) | is_walled[:, None]).all(axis=2)
    keys = np.sort((cells[:, None].astype(np.int64) * sides.size + others)[is_walled & (cells[:, None] <= others)])
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return cells_at(np.stack(np.divmod(keys, sides.size), axis=1), sides.shape)


def onward_sides(moves: Moves) -> list[int]:
    """Return the sides that face later cells, which include every wall once. Squares and cubes use axis order."""
    offsets = side_offsets(moves)[0]
    return sorted(range(len(offsets)), key=offsets.__getitem__, reverse=True)[: len(offsets) // 2]


def wall_planes(sides: SideBits, moves: Moves) -> list[Mask]:
    """Return, for each side in `onward_sides`, a mask of the cells that have a thin wall there."""
    return [sides & 1 << side != 0 for side in onward_sides(moves)]


def sides_from_planes(planes: Iterable[Mask], moves: Moves, wrap: Sequence[bool]) -> SideBits | None:
    """Invert `wall_planes`, dropping walls on an edge that does not wrap. Return None if no wall remains."""
    planes, by_row = list(planes), side_offsets(moves)
    sides, axes = np.zeros(planes[0].shape, np.uint8), tuple(range(moves.ndim))
    for plane, side in zip(planes, onward_sides(moves), strict=True):
        for parity, offsets in enumerate(by_row):
            offset, walls = offsets[side], plane.astype(np.uint8)
            walls[..., 1 - parity :: 2, :] = 0
            for axis, step in enumerate(offset):
                if step and not wrap[axis]:
                    walls.swapaxes(0, axis)[-1 if step > 0 else 0] = 0
            facing = by_row[(parity + offset[-2]) % 2].index(tuple(-step for step in offset))
            sides |= walls << side | np.roll(walls, offset, axes) << facing
    return sides if sides.any() else None


def walled_toward(sides: SideBits, moves: Moves, offset: Offset) -> Mask:
    """Return a mask of the cells with a thin wall toward the next cell along an axis. It works for hexagons too."""
    bits = np.array([1 << offsets.index(offset) for offsets in side_offsets(moves)], np.uint8)
    return np.asarray(sides & np.resize(bits, sides.shape[-2])[:, None] != 0)


def _read_pairs(pairs: object, shape: tuple[int, ...], name: str) -> Indices:
    advice = f"{name} must be a list of pairs of cells, like [({(0,) * len(shape)}, {(0,) * (len(shape) - 1) + (1,)})]"
    if not is_list(pairs):
        raise ArgumentError(f"{advice}, not {shown(pairs)}")
    try:
        array = np.asanyarray(pairs if isinstance(pairs, np.ndarray) else list(map(tuple, pairs)))
    except (TypeError, ValueError):
        raise ArgumentError(advice) from None
    if array.shape in ((0,), (0, 2, len(shape))):
        return np.empty((0, 2), np.int32)
    if array.ndim not in (2, 3) or array.shape[-2:] != (2, len(shape)) or array.dtype == bool:
        raise ArgumentError(f"{advice}, not of the shape {array.shape}")
    return cell_indices(array.reshape(-1, len(shape)), shape, f"a cell of {name}").reshape(-1, 2)


def _neighbours(cells: Indices, shape: tuple[int, ...], moves: Moves, wrap: tuple[bool, ...]) -> Indices:
    """Return, for each cell and side, the flat index of the neighbour there, or -1."""
    here, by_row = np.unravel_index(cells, shape), np.array(side_offsets(moves), np.int32)
    steps = by_row[here[-2] % 2] if moves.row_shift else by_row[:1]
    others, is_outside = np.zeros((2, len(cells), by_row.shape[1]), np.int32)
    for axis, size in enumerate(shape):
        there = here[axis].astype(np.int32)[:, None] + steps[..., axis]
        if wrap[axis]:
            there %= size
        else:
            is_outside |= there.view(np.uint32) >= size
        others = others * size + there
    return np.asarray(others | -is_outside)
