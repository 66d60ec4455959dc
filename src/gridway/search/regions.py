"""Connected regions, and the chokepoints between cells."""

import math

import numpy as np

from gridway._kernels.geometry.cut_cells import cut_steps
from gridway._kernels.geometry.parent_forest import number_trees, unite
from gridway.base.arrays import Indices, Mask
from gridway.model.cells import indices_of
from gridway.model.moves import offsets_by_row
from gridway.model.terrain import Terrain
from gridway.search.engine import Engine
from gridway.search.routes import best_route
from gridway.search.views.allowed_moves import allowed_moves
from gridway.search.views.move_tables import move_table
from gridway.search.views.step_tables import step_tables


def region_labels(terrain: Terrain) -> Indices:
    """Number the groups of open cells that moves and portals join, in either direction, from 1."""
    shape, moves = terrain.shape, terrain.moves
    cells = np.arange(terrain.walls.size, dtype=np.int32).reshape(shape)
    cells |= -terrain.blocked.view(np.int8)  # ORing in -1 is several times faster than assigning through a mask.
    parents = cells.ravel().copy()
    by_row, axes = offsets_by_row(moves), tuple(range(len(shape)))
    # A move joins the same cells as its reverse, unless `move_costs` bans one of the two.
    has_twins = terrain.move_costs is None and not moves.row_shift
    needed = [
        move
        for move, offset in enumerate(moves.offsets)
        if not (has_twins and tuple(-step for step in offset) in moves.offsets[:move])
    ]
    for move, is_allowed in zip(needed, allowed_moves(terrain, needed), strict=True):
        if terrain.max_slope is not None and (surface := terrain.surface):
            origins = np.flatnonzero(is_allowed).astype(np.int32)
            factors = surface.multipliers(move_table(terrain), origins, np.full(1, move, np.int32))
            is_allowed.flat[origins[factors == math.inf]] = False
        targets = np.roll(cells, -by_row[0, move], axes)
        if moves.row_shift:
            targets[1::2] = np.roll(cells, -by_row[1, move], axes)[1::2]
        targets |= is_allowed.view(np.int8) - 1
        unite(parents, cells.ravel(), targets.ravel())
    unite(parents, cells.ravel()[terrain.portals.starts], cells.ravel()[terrain.portals.ends])
    number_trees(parents)
    return parents.reshape(shape)


def chokepoints(engine: Engine, starts: Indices, goals: Indices) -> Mask:
    """Return a mask of the cells, other than starts and goals, that every route between them passes through."""
    terrain = engine.terrain
    is_cut = np.zeros(terrain.shape, bool)
    if (route := best_route(engine, starts, goals, math.inf)[1]) is not None:
        cells = indices_of(route, terrain.shape)
        is_cut.flat[cells] = cut_steps(
            step_tables(terrain), engine.cells, terrain.blocked.ravel(), cells, starts, goals
        )
        is_cut.flat[starts] = is_cut.flat[goals] = False
    return is_cut
