"""Kernels for paths whose steps all cost the same."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.move_table import MoveTable
from gridway._kernels.common.searcher import SearcherPool
from gridway._kernels.waves.astar_unit_moves import UnitMoveAStar, suits_unit_moves
from gridway._kernels.waves.astar_waves import WaveAStar, suits_waves
from gridway._kernels.waves.bfs_two_way import TwoWayBfs, suits_two_ways
from gridway.base.arrays import Mask
from gridway.model.moves import Moves, is_plain_octile
from gridway.search.choice.case import TINIEST_UNIT, Case, Kernel
from gridway.search.views.bit_planes import floor_bytes, texture_of
from gridway.search.views.move_tables import move_table, table_for

ORTHOGONAL = Moves.named("orthogonal")
# On a grid of so few cells, looking at the walls would take longer than the better kernel saves.
SMALL_GRID, SMALL_MAZE = 128 * 128, 32 * 32


def _has_one_step_cost(case: Case) -> bool:
    terrain = case.terrain
    if not case.is_pair or len(terrain.portals.costs) or terrain.blends_costs:
        return False
    (cheapest, most_expensive), lengths = terrain.cost_range, terrain.fixed_lengths
    if cheapest != most_expensive or lengths is None or cheapest * min(lengths) <= TINIEST_UNIT:
        return False
    # Moves with one offset share a mask, which would not tell the allowed one from the forbidden one.
    if terrain.move_costs is not None and len(set(case.moves.offsets)) < len(case.moves):
        return False
    return min(lengths) == max(lengths) or _has_no_diagonals(case)


def _has_no_diagonals(case: Case) -> bool:
    """With no open 2×2 block, octile moves cannot go diagonally. Opening a wall may make one."""
    terrain = case.terrain
    if not is_plain_octile(case.moves) or terrain.fixed_lengths != case.moves.lengths or case.has_opened:
        return False
    if True in terrain.wrap:
        return not texture_of(
            floor_bytes(np.pad(terrain.blocked, [(0, int(wraps)) for wraps in terrain.wrap], "wrap"))
        ).squares
    return not case.texture.squares


def _table(case: Case) -> MoveTable:
    terrain = case.terrain
    if case.is_octile and terrain.move_costs is None:
        return table_for(terrain.shape, ORTHOGONAL, terrain.wrap, terrain.thin_walls is not None)
    return move_table(terrain)


def _is_large(case: Case) -> bool:
    return case.terrain.walls.size > SMALL_GRID


CORRIDORS = Kernel(
    TwoWayBfs,
    is_exact=lambda case: _has_one_step_cost(case) and suits_two_ways(_table(case)),
    is_fastest=lambda case: case.terrain.walls.size > SMALL_MAZE and case.texture.is_corridors,
    arguments=lambda case: (_table(case), case.cells),
)

WAVES = Kernel(
    WaveAStar,
    is_exact=lambda case: _has_one_step_cost(case) and suits_waves(_table(case)),
    is_fastest=lambda case: not (_is_large(case) and case.suits_bits and case.texture.suits_jumps),
    arguments=lambda case: (_table(case), case.cells),
)

UNIT_MOVES = Kernel(
    UnitMoveAStar,
    is_exact=lambda case: _has_one_step_cost(case) and suits_unit_moves(_table(case), case.cells),
    is_fastest=lambda case: not suits_waves(_table(case)),
    arguments=lambda case: (_table(case), case.cells),
)


def four_way_steps(walls: Mask, stops: Sequence[int]) -> float:
    """The fewest steps through some open cells in turn, by flat index, on 2-D walls that are searched only once.

    On a contest's small maps, making a Grid and going through the table would take longer than the search.
    """
    table, cells = table_for(walls.shape, ORTHOGONAL, (False, False), False), CellStore(walls, None)
    is_maze = walls.size > SMALL_MAZE and suits_two_ways(table) and texture_of(floor_bytes(walls)).is_corridors
    pool = SearcherPool(partial(TwoWayBfs if is_maze else WaveAStar, table, cells), 1, cells)
    return sum(pool.between(cells, start, goal, math.inf, False)[0] for start, goal in pairwise(stops))
