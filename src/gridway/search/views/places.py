"""Cells grouped by where their moves lead, so that one table serves edges, wrapping and hex rows alike."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Indices
from gridway.model.moves import offsets_by_row, straightest_first
from gridway.model.terrain import Terrain

MOST_PLACES = 256


class Places(NamedTuple):
    of_cells: NDArray[np.uint8]
    deltas: Indices  # By direction (forward, backward), place and move, straightest first. 0 if it leaves the grid.
    inland: int  # The place of the cells that are far from every edge, or -1.


def has_few_places(terrain: Terrain) -> bool:
    along_axes = (min(size, 2 * reach + 1) for size, reach in zip(terrain.shape, _reaches(terrain), strict=True))
    return math.prod(along_axes) <= MOST_PLACES


def places_of(terrain: Terrain) -> Places:
    shape, reaches = terrain.shape, _reaches(terrain)
    of_cells, examples = np.zeros((), np.uint8), []
    for axis, (size, reach) in enumerate(zip(shape, reaches, strict=True)):
        along = np.arange(size)
        alike = reach + (along - reach) % 2 if axis == 0 and terrain.moves.row_shift else reach
        kinds, of_lines = np.unique(
            np.where((along < reach) | (along >= size - reach), along, alike), return_inverse=True
        )
        of_cells = of_cells[..., None] * np.uint8(len(kinds) % MOST_PLACES) + of_lines.astype(np.uint8)
        examples.append(kinds)

    cells = np.stack(np.meshgrid(*examples, indexing="ij"), axis=-1).reshape(-1, 1, len(shape))
    offsets = offsets_by_row(terrain.moves)[:, straightest_first(terrain.moves)]
    # A hex move that changes row was made from a row of the other parity.
    targets = cells + np.stack([offsets, -offsets[::-1]])[:, cells[:, 0, 0] % 2]
    targets = np.where(terrain.wrap, targets % shape, targets)
    is_inside = ((targets >= 0) & (targets < shape)).all(axis=-1)
    deltas = (targets - cells) @ [math.prod(shape[axis + 1 :]) for axis in range(len(shape))] * is_inside
    has_inland = all(size > 2 * reach for size, reach in zip(shape, reaches, strict=True))
    inland = int(of_cells[reaches]) if has_inland else -1
    return Places(of_cells.ravel(), np.ascontiguousarray(deltas, np.int32), inland)


def _reaches(terrain: Terrain) -> tuple[int, ...]:
    return tuple(np.abs(offsets_by_row(terrain.moves)).max(axis=(0, 1)).tolist())
