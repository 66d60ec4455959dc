"""A grid cut into square blocks. Neighbours share a line of cells, so every step lies within one block."""

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from gridway.base.arrays import Floats, Indices
from gridway.model.terrain import Terrain
from gridway.search.family import store_of
from gridway.search.views.move_tables import move_table

# Sums of the same steps in another order differ by rounding, and are still ties.
TIE_FACTOR = 1 + 1e-14


class Blocks(NamedTuple):
    """A place is a cell's index in its block, a node a cell on any perimeter, and a row one block's use of a node."""

    span: int  # From one line to the next.
    counts: tuple[int, int]  # The number of blocks, down and across.
    width: int  # The width of the grid.
    legal: NDArray[np.uint8]  # By direction, block and place, a bit for each move that can leave it, or enter it.
    costs: Floats  # By block and place.
    deltas: Indices  # By move, the change of place.
    lengths: Floats
    perimeter: Indices  # Places.
    node_of: Indices  # By row.
    rows_of: Indices  # By node, four rows, padded with -1.
    positions: Indices  # By axis and node.
    typical_step: float
    tie_factor: float


def block_counts(shape: tuple[int, ...], span: int) -> tuple[int, int]:
    return max(-((1 - shape[0]) // span), 1), max(-((1 - shape[1]) // span), 1)


def blocks_of(terrain: Terrain, span: int) -> Blocks:
    assert terrain.wide_costs is not None
    moves, side, counts = terrain.moves, span + 1, block_counts(terrain.shape, span)
    padding = [(0, count * span + 1 - length) for count, length in zip(counts, terrain.shape, strict=True)]

    def cut(array: NDArray[Any]) -> NDArray[Any]:
        return sliding_window_view(array, (side, side))[::span, ::span].copy().reshape(-1, side, side)

    table = move_table(terrain)
    exits = cut(np.pad(table.exits(store_of(terrain)).reshape(terrain.shape), padding))
    legal = np.zeros((2, *exits.shape), np.uint8)
    for bit, move in enumerate(table.columns):
        down, right = moves.offsets[move]
        top, bottom, left, end = max(-down, 0), side - max(down, 0), max(-right, 0), side - max(right, 0)
        bits = (exits[:, top:bottom, left:end] >> bit & 1) << move
        legal[0, :, top:bottom, left:end] |= bits
        legal[1, :, top + down : bottom + down, left + right : end + right] |= bits

    # Nodes are numbered along the lines, first those that run across and then those that run down.
    numbers = np.full((counts[0] * span + 1, counts[1] * span + 1), -1, np.int32)
    is_across, is_down = np.zeros((2, *numbers.shape), bool)
    is_across[::span] = is_down[:, ::span] = True
    positions = np.hstack([np.nonzero(is_across), np.nonzero((is_down & ~is_across).T)[::-1]]).astype(np.int32)
    nodes = positions.shape[1]
    numbers[positions[0], positions[1]] = np.arange(nodes)
    by_place = cut(numbers).reshape(-1, side * side)
    perimeter = np.flatnonzero(by_place[0] >= 0).astype(np.int32)
    perimeter = perimeter[np.argsort(by_place[0, perimeter])]
    node_of = by_place[:, perimeter].ravel()
    rows = np.argsort(node_of, kind="stable")
    rows_of = np.full((nodes, 4), -1, np.int32)
    rows_of[node_of[rows], np.arange(len(rows)) - np.searchsorted(node_of[rows], node_of[rows])] = rows
    return Blocks(
        span=span,
        counts=counts,
        width=terrain.shape[1],
        legal=legal.reshape(2, -1, side * side),
        costs=cut(np.pad(terrain.wide_costs, padding)).reshape(-1, side * side),
        deltas=np.array([down * side + right for down, right in moves.offsets], np.int32),
        lengths=np.array(moves.lengths, float),
        perimeter=perimeter,
        node_of=node_of,
        rows_of=rows_of,
        positions=positions,
        typical_step=terrain.typical_cost * min(moves.lengths),
        tie_factor=1 if terrain.is_whole else TIE_FACTOR,
    )
