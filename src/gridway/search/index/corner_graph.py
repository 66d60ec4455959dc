"""The graph that every index is built on: the corners of walls, joined where they see each other."""

from collections.abc import Callable
from typing import NamedTuple

from gridway._kernels.index.corners.corner_sight import CornerSight, corner_ranks
from gridway.base.arrays import Floats, Indices
from gridway.model.terrain import Terrain
from gridway.search.views.bit_planes import CornerBits, Words, corner_bits, corner_cells, floor_bytes

# It is told the share of the work that is done.
Report = Callable[[float], object]

SMALL_GRID_ALLOWANCE = 2**10
MOST_ITEMS = 2**30
MOST_EDGES_A_CELL = 3


class Corners(NamedTuple):
    """What a kernel needs to find the corners that a cell sees."""

    bits: CornerBits
    shape: tuple[int, ...]
    ranks: tuple[Words, Indices]  # They tell the node at a corner.
    slanting: bool


class CornerGraph(NamedTuple):
    cells: Indices  # By node.
    ends: Indices  # By edge, two nodes.
    lengths: Floats


def allowance(terrain: Terrain, a_cell: float) -> int:
    """How many of something an index may have, at this many for each cell."""
    return min(int(a_cell * (terrain.walls.size + SMALL_GRID_ALLOWANCE)), MOST_ITEMS)


def numbered_corners(terrain: Terrain, bits: CornerBits, cells: Indices) -> Corners:
    """`cells` are all the corners in `bits`, in the order of their nodes."""
    return Corners(bits, terrain.shape, corner_ranks(cells, terrain.walls.size), not terrain.moves.cuts_corners)


def bits_of(terrain: Terrain) -> CornerBits:
    return corner_bits(floor_bytes(terrain.blocked))


def corner_graph(terrain: Terrain, bits: CornerBits) -> CornerGraph | None:
    """The graph, or None if it has too many edges."""
    cells = corner_cells(bits, terrain.shape)
    sight = CornerSight(*numbered_corners(terrain, bits, cells))
    ends = sight.edges(cells, allowance(terrain, MOST_EDGES_A_CELL))
    return None if ends is None else CornerGraph(cells, ends, sight.lengths(cells, ends))
