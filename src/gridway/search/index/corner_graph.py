"""The graph that every index is built on: the corners of walls, joined where they see each other."""

import math
from collections.abc import Callable
from typing import NamedTuple

from gridway._kernels.index.corners.corner_sight import CornerSight, corner_ranks
from gridway.base.arrays import Floats, Indices
from gridway.model.moves import COMPASS
from gridway.model.terrain import Terrain
from gridway.search.choice.case import TINIEST_UNIT
from gridway.search.views.bit_planes import CornerBits, Words, corner_bits, corner_cells, floor_bytes

# A callback that receives the share of the work that is done.
Report = Callable[[float], object]

SMALL_GRID_ALLOWANCE = 2**10
MAX_ITEMS = 2**30
MAX_EDGES_PER_CELL = 3


class Corners(NamedTuple):
    """The data that a kernel needs to find the corners that a cell sees."""

    bits: CornerBits
    shape: tuple[int, ...]
    ranks: tuple[Words, Indices]  # These map a corner's cell to its node.
    slanting: bool


class CornerGraph(NamedTuple):
    cells: Indices  # By node.
    ends: Indices  # By edge, two nodes.
    lengths: Floats


def suits_corner_graph(terrain: Terrain) -> bool:
    """Return whether the grid has uniform costs, only walls, and equal 4-way moves or default octile moves."""
    moves, (cheapest, most_expensive) = terrain.moves, terrain.cost_range
    if not terrain.is_bare or terrain.thin_walls is not None or cheapest != most_expensive:
        return False
    shortest = min(moves.lengths)
    if terrain.cheapest_step <= TINIEST_UNIT or set(moves.offsets) != set(COMPASS[:: 2 if moves.cuts_corners else 1]):
        return False
    return moves.corners != "one" and all(
        math.isclose(length, shortest * math.sqrt(2), rel_tol=1e-15) if all(offset) else length == shortest
        for offset, length in zip(moves.offsets, moves.lengths, strict=True)
    )


def allowance(terrain: Terrain, per_cell: float) -> int:
    """Return how many items an index may have, at this many per cell."""
    return min(int(per_cell * (terrain.walls.size + SMALL_GRID_ALLOWANCE)), MAX_ITEMS)


def numbered_corners(terrain: Terrain, bits: CornerBits, cells: Indices) -> Corners:
    """Number the corners. `cells` are all the corners in `bits`, in the order of their nodes."""
    return Corners(bits, terrain.shape, corner_ranks(cells, terrain.walls.size), not terrain.moves.cuts_corners)


def bits_of(terrain: Terrain) -> CornerBits:
    return corner_bits(floor_bytes(terrain.blocked))


def corner_graph(terrain: Terrain, bits: CornerBits) -> CornerGraph | None:
    """Return the graph, or None if it has too many edges."""
    cells = corner_cells(bits, terrain.shape)
    sight = CornerSight(*numbered_corners(terrain, bits, cells))
    ends = sight.edges(cells, allowance(terrain, MAX_EDGES_PER_CELL))
    return None if ends is None else CornerGraph(cells, ends, sight.lengths(cells, ends))
