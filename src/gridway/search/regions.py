"""Which cells are joined to which, and through which."""

import math
from collections.abc import Sequence

import numpy as np

from gridway._kernels.geometry.cut_cells import cut_steps
from gridway._kernels.geometry.parent_forest import number_trees, unite
from gridway.base.arrays import Indices, Mask
from gridway.model.cells import indices_of
from gridway.model.moves import corner_guards, offsets_by_row
from gridway.model.terrain import Terrain
from gridway.search.engine import Engine
from gridway.search.views.step_tables import step_tables


def region_labels(terrain: Terrain) -> Indices:
    """Number the groups of open cells that moves and portals join, in either direction, from 1."""
    shape, moves = terrain.shape, terrain.moves
    cells = np.arange(terrain.walls.size, dtype=np.int32).reshape(shape)
    cells[terrain.blocked] = -1
    parents = cells.ravel().copy()
    for move, (from_even, from_odd) in enumerate(zip(*offsets_by_row(moves).tolist(), strict=True)):
        mirror = tuple(-step for step in from_even)
        if terrain.move_costs is None and not moves.row_shift and mirror in moves.offsets[:move]:
            continue
        targets = _shifted(cells, from_even, terrain.wrap)
        if from_odd != from_even:
            targets[1::2] = _shifted(cells, from_odd, terrain.wrap)[1::2]
        for corner in corner_guards(moves, from_even):
            targets[_shifted(cells, corner, terrain.wrap) < 0] = -1
        if terrain.move_costs is not None:
            targets[terrain.move_costs[..., move] == math.inf] = -1
        unite(parents, cells.ravel(), targets.ravel())
    unite(parents, cells.ravel()[terrain.portals.starts], cells.ravel()[terrain.portals.ends])
    number_trees(parents)
    return parents.reshape(shape)


def _shifted(cells: Indices, offset: Sequence[int], wrap: tuple[bool, ...]) -> Indices:
    """What lies at an offset from each cell, or -1 off the grid."""
    moved = np.roll(cells, [-step for step in offset], axis=tuple(range(cells.ndim)))
    for axis, step in enumerate(offset):
        if step and not wrap[axis]:
            off_grid = slice(-step, None) if step > 0 else slice(None, -step)
            moved[(slice(None),) * axis + (off_grid,)] = -1
    return moved


def chokepoints(engine: Engine, starts: Indices, goals: Indices) -> Mask:
    terrain = engine.terrain
    is_cut = np.zeros(terrain.shape, bool)
    if (route := engine.best_route(starts, goals, math.inf)[1]) is not None:
        cells = indices_of(route, terrain.shape)
        is_cut.flat[cells] = cut_steps(
            step_tables(terrain), engine.cells, terrain.blocked.ravel(), cells, starts, goals
        )
        is_cut.flat[starts] = is_cut.flat[goals] = False
    return is_cut
