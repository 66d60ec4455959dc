"""Groups the open cells into patterns: cells from which every move shifts the flat index by the same amount."""

import math
from typing import NamedTuple

import numpy as np

from gridway._kernels.fleet.patterns import PatternClassifier
from gridway.base.arrays import Indices, Ints
from gridway.model.moves import offsets_by_row, true_vector
from gridway.model.terrain import Terrain
from gridway.search.views.allowed_moves import allowed_moves


class Patterns(NamedTuple):
    nodes: Indices  # By flat index, or -1 on a wall.
    indices: Indices  # By node.
    patterns: Indices  # By node.
    examples: Indices  # By pattern: the flat index of one of its cells.


def is_symmetric(terrain: Terrain) -> bool:
    """Whether every step can also be taken backward."""
    vectors = {true_vector(terrain.moves, offset) for offset in terrain.moves.offsets}
    return terrain.move_costs is None and all(tuple(-part for part in vector) in vectors for vector in vectors)


def find_patterns(terrain: Terrain, open_cells: int, deadline: float) -> Patterns:
    """Cells share a pattern if they are in one zone, and have the same walls and forbidden moves around them."""
    shape, sizes, wrap = terrain.shape, np.array(terrain.shape), np.array(terrain.wrap)
    probes = _probes(terrain)
    probes[:, 1:] = np.where(wrap, (probes[:, 1:] + sizes // 2) % sizes - sizes // 2, probes[:, 1:])
    probes = probes[(np.abs(probes[:, 1:]) < sizes).all(axis=1)]
    margins: list[int] = np.abs(probes[:, 1:]).max(axis=0, initial=0).tolist()

    masks = terrain.blocked[None]
    if _has_forbidden_moves(terrain):
        masks = np.stack([terrain.blocked, *map(np.logical_not, allowed_moves(terrain, range(len(terrain.moves))))])
    if wrap.any():
        masks = np.pad(masks, [(0, 0), *((margin, margin) for margin in margins * wrap)], "wrap")
    masks = np.pad(masks, [(0, 0), *((margin, margin) for margin in margins * ~wrap)], constant_values=True)
    strides = np.array([math.prod(masks.shape[axis + 1 :]) for axis in range(masks.ndim)], np.int64)

    offsets, zones = [np.zeros(1, np.int64)], [np.zeros(1, np.int32)]  # A 2-D grid is one layer.
    for axis, (size, margin) in enumerate(zip(shape, margins, strict=True)):
        count = size if axis < len(shape) - 1 else 1  # The kernel walks along a row from its first cell.
        offsets.append(np.arange(margin, margin + count, dtype=np.int64) * strides[axis + 1])
        period = 2 if axis == 0 and terrain.moves.row_shift else 1
        zones.append(_zones(size, margin if wrap[axis] else 0, period) * math.prod(shape[axis + 1 :]))
    shifts = np.unique(probes @ strides)
    classifier = PatternClassifier(masks.ravel().view(np.uint8), shifts[shifts != 0], terrain.walls.size, open_cells)
    return Patterns(*classifier.classify(offsets[-3:], zones[-3:], deadline))


def _has_forbidden_moves(terrain: Terrain) -> bool:
    """Whether a move between two open cells may be forbidden."""
    return terrain.move_costs is not None or terrain.thin_walls is not None or not terrain.moves.cuts_corners


def _probes(terrain: Terrain) -> Ints:
    """Rows of a mask's number and an offset to read. Mask 0 is the walls. The others mark forbidden moves."""
    by_row, ndim = offsets_by_row(terrain.moves), len(terrain.shape)
    walls = [by_row] if is_symmetric(terrain) else [by_row, -by_row]
    offsets = np.concatenate([part.reshape(-1, ndim) for part in walls])
    numbers = np.zeros(len(offsets), np.int64)
    if _has_forbidden_moves(terrain):
        offsets = np.concatenate([offsets, np.zeros_like(by_row[0]), *-by_row])
        numbers = np.append(numbers, np.tile(np.arange(len(terrain.moves)) + 1, 3))
    return np.column_stack([numbers, offsets])


def _zones(size: int, edge: int, period: int) -> Indices:
    """For each position on an axis, the first equivalent one. Positions within `edge` of an end are unique."""
    zones = np.arange(size, dtype=np.int32)
    for first in range(edge, edge + period):
        zones[first : size - edge : period] = first
    return zones
