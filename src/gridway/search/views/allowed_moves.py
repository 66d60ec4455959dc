"""Where each move is allowed, as masks of the whole grid."""

from collections.abc import Iterable, Iterator

import numpy as np

from gridway._kernels.common.cell_store import CellStore
from gridway.base.arrays import Mask
from gridway.model.terrain import Terrain
from gridway.search.views.move_tables import move_table


def allowed_moves(terrain: Terrain, moves: Iterable[int], onto_walls: bool = False) -> Iterator[Mask]:
    """For each move, the cells from which it may be made. With `onto_walls`, its two ends need not be open."""
    table, cells = move_table(terrain), CellStore(terrain.blocked, None, terrain.thin_walls, terrain.move_costs)
    if table.has_exits and not onto_walls:
        exits = table.exits(cells)
        for byte, bit in (divmod(table.columns.index(move), 8) for move in moves):
            yield (exits[:, byte] & 1 << bit != 0).reshape(terrain.shape)
    else:
        origins = np.arange(cells.count, dtype=np.int32)
        for move in moves:
            yield (table.targets(cells, origins, [move], onto_walls=onto_walls) >= 0).reshape(terrain.shape)
