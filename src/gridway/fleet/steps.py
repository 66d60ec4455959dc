"""Where each move leads from given cells, and which steps collide between two ticks."""

from collections.abc import Iterator

import numpy as np

from gridway._kernels.common.cell_store import CellStore
from gridway.base.arrays import Indices, Ints, Mask
from gridway.model.cells import cells_at, indices_of
from gridway.model.terrain import Terrain
from gridway.search.views.move_tables import move_table

# Steps are computed this many at a time, which bounds the temporary arrays and the time between checks of the clock.
STEPS_PER_CHUNK = 2**15


def chunks(count: int, moves: int) -> Iterator[slice]:
    size = max(1, STEPS_PER_CHUNK // moves)
    return (slice(first, first + size) for first in range(0, count, size))


def open_indices(terrain: Terrain, blocked: Mask, cells: Ints) -> Indices:
    """The flat index of each cell once it is wrapped, or -1 if it is outside the grid or blocked."""
    indices, is_inside = np.zeros(cells.shape[:-1], np.int64), np.ones(cells.shape[:-1], bool)
    for axis, (size, wraps) in enumerate(zip(terrain.shape, terrain.wrap, strict=True)):
        along = cells[..., axis]
        if not wraps:
            is_inside &= (along >= 0) & (along < size)
        indices = indices * size + (along % size if wraps else along)
    return np.where(is_inside & ~blocked.ravel()[indices * is_inside], indices, -1).astype(np.int32)


def neighbours(terrain: Terrain, blocked: Mask, indices: Indices, backward: bool = False) -> Indices:
    """By open cell and move: the flat index that the move leads to or, backward, comes from. It is -1 if forbidden."""
    cells = CellStore(blocked, None, terrain.thin_walls, terrain.move_costs)
    return move_table(terrain).targets(cells, np.ascontiguousarray(indices), slice(None), backward)


def drop_repeats(targets: Indices, indices: Indices) -> None:
    """Set to -1 each target that repeats another or is the cell itself, as can happen on a short wrapped axis."""
    order = np.argsort(targets, axis=1, kind="stable")
    rows, ranks = np.nonzero(np.diff(np.take_along_axis(targets, order, axis=1), axis=1) == 0)
    targets[rows, order[rows, ranks + 1]] = -1
    targets[targets == indices[:, None]] = -1


def anchors_and_spans(terrain: Terrain, tails: Indices, heads: Indices) -> tuple[Indices, Indices]:
    """Return each step's anchor and span. Both are the same for steps that swap two cells or cross one diagonal.

    The anchor is the flat index of one corner of the step's bounding box, and the span is the shift to the opposite
    corner. For a jump or a hex step, those corners are its endpoints.
    """
    shape, sizes = terrain.shape, np.array(terrain.shape)
    here, there = cells_at(tails, shape), cells_at(heads, shape)
    # On a wrapped axis of two cells, both directions give the same step, which is taken to lie inside the grid.
    offsets = np.where(np.array(terrain.wrap) & (sizes > 2), (there - here + 1) % sizes - 1, there - here)
    is_boxed = (np.abs(offsets).max(axis=1) <= 1) & (not terrain.moves.row_shift)
    is_reversed = np.where(is_boxed[:, None], offsets < 0, (heads < tails)[:, None])
    anchors = indices_of(np.where(is_reversed, there, here), shape)
    return anchors, indices_of(np.where(is_reversed, here, there), shape) - anchors
