"""Kernels for paths whose steps all cost the same."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.searcher import SearcherPool
from gridway._kernels.uniform.astar_bit_tiles import BitTileAStar
from gridway._kernels.uniform.astar_knight_tiles import KnightTileAStar
from gridway._kernels.uniform.astar_unit_moves import UnitMoveAStar
from gridway._kernels.uniform.bfs_two_way import MOST_CELLS, TwoWayBfs
from gridway.base.arrays import Mask
from gridway.model.moves import Moves
from gridway.search.choice.case import Case, Kernel
from gridway.search.views.bit_planes import (
    floor_bytes,
    floor_tiles,
    texture_of,
)
from gridway.search.views.padded import Layout, padded_floor

KNIGHT_LEAPS = set(Moves.named("knight").offsets)
# On a board of so few cells any search is quick, so the kernel that is simplest to set up wins.
SMALL_BOARD = 32 * 32
# A label of UnitMoveAStar holds a count of moves in 26 bits.
MOST_UNIT_MOVE_CELLS = 2**26


def _for_padded_floor(case: Case, layout: Layout) -> tuple[object, ...]:
    return layout, padded_floor(layout, case.terrain.blocked)


CORRIDORS = Kernel(
    TwoWayBfs,
    is_exact=lambda case: case.goes_four_ways and case.terrain.walls.size < MOST_CELLS,
    is_fastest=lambda case: case.terrain.walls.size > SMALL_BOARD and case.texture.is_corridors,
    arguments=lambda case: (case.terrain.blocked,),
)

BIT_TILES = Kernel(
    BitTileAStar,
    is_exact=lambda case: case.goes_four_ways,
    is_fastest=lambda case: case.terrain.walls.size <= SMALL_BOARD or not case.texture.suits_jumps,
    arguments=lambda case: (floor_tiles(case.floor), case.terrain.shape[1]),
)

KNIGHT_TILES = Kernel(
    KnightTileAStar,
    is_exact=lambda case: case.is_pair and case.has_unit_moves and set(case.moves.offsets) == KNIGHT_LEAPS,
    is_fastest=lambda case: case.terrain.walls.size > SMALL_BOARD,
    arguments=lambda case: (floor_tiles(case.floor), case.terrain.shape[1]),
)

UNIT_MOVES = Kernel(
    UnitMoveAStar,
    is_exact=lambda case: case.is_pair and case.has_unit_moves and case.layout.cells < MOST_UNIT_MOVE_CELLS,
    is_fastest=lambda case: True,
    arguments=lambda case: _for_padded_floor(case, case.layout),
)


def four_way_steps(walls: Mask, stops: Sequence[int]) -> float:
    """The fewest steps through some open cells in turn, by flat index, on 2-D walls that are searched only once.

    On a contest's small maps, making a Grid and going through the table would take longer than the search.
    """
    floor, cells = floor_bytes(walls), CellStore(walls, None)
    if walls.size <= MOST_CELLS and texture_of(floor).is_corridors:
        pool = SearcherPool(partial(TwoWayBfs, walls), 1, cells)
    else:
        pool = SearcherPool(partial(BitTileAStar, floor_tiles(floor), walls.shape[1]), 1, cells)
    return sum(pool.between(cells, start, goal, math.inf, False)[0] for start, goal in pairwise(stops))
