"""A terrain as the tables that the general kernel reads."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.cost_survey import typical
from gridway._kernels.common.move_table import MoveTable
from gridway._kernels.common.surface import Surface
from gridway._kernels.rules.rule_searcher import PORTAL
from gridway.base.arrays import Floats
from gridway.model.terrain import Portals, Terrain
from gridway.search.views.heuristics import heuristic_weights
from gridway.search.views.move_tables import move_table
from gridway.search.views.padded import in_3d

TIE_SLACK = 1e-11
# With whole step costs up to this, the slack and the rounding of the heuristic both stay far below 1.
MAX_SMALL_COST = 2**20
BUCKETS_PER_STEP = 256


class StepTables(NamedTuple):
    ndim: int
    size: tuple[int, ...]
    wraps: tuple[bool, ...]
    terrain: NDArray[np.uint8]
    costs: Floats  # Empty if every cell costs the same; the steps' lengths then include that cost.
    blends_costs: bool  # Whether a step pays the mean cost of its ends and of any cells that it passes over.
    move_costs: Floats  # Empty if there are none.
    surface: Surface | None
    thin_walls: NDArray[np.uint8]  # Empty if there are none.
    moves: MoveTable
    lengths: Floats  # In the order of `moves`.
    portals: Portals  # Sorted by start.
    backward: bool  # Whether moves and portals are reversed, to search from the goals.
    shear: float  # How far odd rows are shifted.
    weights: Floats
    slack: float
    bucket_width: float


def step_tables(
    terrain: Terrain, *, backward: bool = False, breakable: bool = False, surcharge: float = 0
) -> StepTables:
    """Build the tables. With `breakable`, walls have a cost too: their own if it is finite, or else 1.

    `surcharge` is the most that rules may add to the cost of a step.
    """
    costs, (cheapest, most) = terrain.wide_costs, terrain.cost_range
    if breakable and costs is not None:
        costs = np.where(costs < math.inf, costs, 1.0)
        cheapest, most = float(costs.min()), float(costs.max())

    shortest, longest = terrain.length_range[0], max(terrain.length_range[1])
    lengths = np.array(terrain.moves.lengths) if terrain.move_costs is None else np.ones(len(terrain.moves))
    usual = typical(lengths if terrain.move_costs is None else terrain.move_costs)
    if terrain.row_spacing is not None:
        lengths = np.ones(len(terrain.moves))
    if cheapest == most:
        costs, lengths = None, lengths * cheapest

    weights = np.reshape(heuristic_weights(terrain.moves, shortest, cheapest), (-1, 3))
    slack = TIE_SLACK
    if terrain.is_whole and max(longest * most + surcharge, terrain.portals.costs.max(initial=0)) > MAX_SMALL_COST:
        # Even whole weights keep every sum exact, half-cell shifts included.
        weights, slack = np.floor(weights / 2) * 2, 0.0

    starts, ends, portal_costs = terrain.portals
    cells = terrain.blocked.ravel().view(np.uint8)
    if backward:
        starts, ends = ends, starts
    if len(starts):
        cells = cells.copy()
        cells[starts] |= PORTAL
    order = np.argsort(starts, kind="stable")

    table = move_table(terrain)
    return StepTables(
        ndim=len(terrain.shape),
        size=in_3d(terrain.shape, 1),
        wraps=in_3d(terrain.wrap, False),
        terrain=cells,
        costs=np.empty(0) if costs is None else costs.ravel(),
        blends_costs=costs is not None and terrain.charge == "crossed",
        move_costs=np.empty(0) if terrain.move_costs is None else terrain.move_costs.ravel(),
        surface=terrain.surface,
        thin_walls=np.empty(0, np.uint8) if terrain.thin_walls is None else terrain.thin_walls.ravel(),
        moves=table,
        lengths=lengths[list(table.columns)],
        portals=Portals(starts[order], ends[order], portal_costs[order]),
        backward=backward,
        shear=terrain.moves.row_shift,
        weights=weights,
        slack=slack,
        bucket_width=max(usual * terrain.typical_cost / BUCKETS_PER_STEP, 1e-300),
    )
