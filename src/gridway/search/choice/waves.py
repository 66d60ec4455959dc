"""Kernels for paths whose steps all cost the same."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.searcher import SearcherPool
from gridway._kernels.waves.astar_unit_moves import UnitMoveAStar, suits_unit_moves
from gridway._kernels.waves.astar_waves import WaveAStar, suits_waves
from gridway._kernels.waves.bfs_two_way import TwoWayBfs, suits_two_ways
from gridway.base.arrays import Mask
from gridway.search.choice.case import ORTHOGONAL, SMALL_GRID, TINY_GRID, Case, Kernel
from gridway.search.views.bit_planes import floor_bytes, texture_of
from gridway.search.views.move_tables import table_for

# Jumps stop at every forbidden move, so they help only if there is at most one per this many cells.
CELLS_PER_FORBIDDEN_MOVE = 2000
SAMPLED_ROWS = 128


def _is_maze(case: Case) -> bool:
    return case.terrain.walls.size > TINY_GRID and case.passages[1].is_corridors


def _suits_jumps(case: Case) -> bool:
    terrain = case.terrain
    if terrain.walls.size <= SMALL_GRID or terrain.thin_walls is not None:
        return False
    if sorted(case.moves.offsets) != sorted(ORTHOGONAL.offsets) or not case.texture.suits_jumps:
        return False
    forbidden = 0 if terrain.move_costs is None else np.count_nonzero(terrain.move_costs == math.inf)
    return bool(forbidden * CELLS_PER_FORBIDDEN_MOVE <= terrain.walls.size)


def _for_unit_moves(case: Case) -> tuple[object, ...]:
    return case.unit_moves, case.cells


CORRIDORS = Kernel(
    TwoWayBfs,
    is_exact=lambda case: case.unit_moves is not None and suits_two_ways(case.unit_moves),
    is_fastest=_is_maze,
    arguments=_for_unit_moves,
    needs_pair=True,
)

WAVES = Kernel(
    WaveAStar,
    is_exact=lambda case: case.unit_moves is not None and suits_waves(case.unit_moves),
    is_fastest=lambda case: not _suits_jumps(case),
    arguments=_for_unit_moves,
    needs_pair=True,
)

UNIT_MOVES = Kernel(
    UnitMoveAStar,
    is_exact=lambda case: case.unit_moves is not None and suits_unit_moves(case.unit_moves, case.cells),
    is_fastest=lambda case: not _suits_jumps(case),
    arguments=_for_unit_moves,
    needs_pair=True,
)


def four_way_steps(walls: Mask, stops: Sequence[int]) -> float:
    """Return the fewest steps through some open cells in order, given by flat index, on 2-D walls searched only once.

    On a contest's small maps, making a Grid and going through the table would take longer than the search.
    """
    table, cells = table_for(walls.shape, ORTHOGONAL, (False, False), False), CellStore(walls, None)
    band = walls[max(len(walls) - SAMPLED_ROWS, 0) // 2 :][:SAMPLED_ROWS]
    is_maze = walls.size > TINY_GRID and suits_two_ways(table) and texture_of(floor_bytes(band)).is_corridors
    pool = SearcherPool(partial(TwoWayBfs if is_maze else WaveAStar, table, cells), 1, cells)
    return sum(pool.between(cells, start, goal, math.inf, False)[0] for start, goal in pairwise(stops))
