"""A terrain as the tables that the general kernel reads."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.cost_survey import typical
from gridway._kernels.common.move_table import MoveTable
from gridway._kernels.rules.rule_searcher import PORTAL
from gridway.base.arrays import Floats
from gridway.model.moves import corner_guards, has_unusual_lengths
from gridway.model.terrain import Portals, Terrain
from gridway.search.views.lower_bounds import bound_weights
from gridway.search.views.move_tables import move_table
from gridway.search.views.padded import in_3d

TIE_SLACK = 1e-11
# With whole prices up to this, the slack and the rounding of the bound both stay far below 1.
MODEST_PRICE = 2**20
BUCKETS_TO_A_STEP = 256


class StepTables(NamedTuple):
    ndim: int
    size: tuple[int, ...]
    wraps: tuple[bool, ...]
    terrain: NDArray[np.uint8]
    costs: Floats  # Empty if every cell costs the same; the steps' lengths then include that cost.
    blends_costs: bool  # Whether a step pays the mean cost of its ends and of any cells that it passes over.
    move_costs: Floats  # Empty if there are none.
    thin_walls: NDArray[np.uint8]  # Empty if there are none.
    moves: MoveTable
    lengths: Floats  # In the order of `moves`.
    guards: list[int]
    portals: Portals  # Sorted by start.
    backward: bool  # Whether moves and portals are reversed, to search from the goals.
    shear: float  # How far odd rows are shifted.
    weights: Floats
    slack: float
    bucket_width: float


def step_tables(
    terrain: Terrain, *, backward: bool = False, breakable: bool = False, surcharge: float = 0
) -> StepTables:
    """With `breakable`, walls have a cost too: their own if it is finite, else 1.

    `surcharge` is the most that rules may add to the price of a step.
    """
    costs, (cheapest, dearest) = terrain.wide_costs, terrain.cost_range
    if breakable and costs is not None:
        costs = np.where(costs < math.inf, costs, 1.0)
        cheapest, dearest = float(costs.min()), float(costs.max())

    if terrain.move_costs is None:
        lengths = shortest = np.array(terrain.moves.lengths)
        longest, usual = lengths.max(), typical(lengths)
    else:
        lengths = np.ones(len(terrain.moves))
        shortest = terrain.move_costs.reshape(-1, len(lengths)).min(axis=0)
        longest = terrain.move_costs.max(where=terrain.move_costs < math.inf, initial=0)
        usual = typical(terrain.move_costs)
    if cheapest == dearest:
        costs, lengths = None, lengths * cheapest

    shear = terrain.moves.row_shift
    spans = np.array(terrain.moves.offsets, np.float64)
    spans[:, -1] += shear * (spans[:, -2] % 2)
    least_prices = np.multiply(shortest, cheapest, out=np.full(len(spans), math.inf), where=shortest < math.inf)
    weights = bound_weights(np.abs(spans), least_prices, fitted=has_unusual_lengths(terrain.moves))
    slack = TIE_SLACK
    if terrain.is_whole and max(longest * dearest + surcharge, terrain.portals.costs.max(initial=0)) > MODEST_PRICE:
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
    offsets = [terrain.moves.offsets[move] for move in table.columns]
    return StepTables(
        ndim=len(terrain.shape),
        size=in_3d(terrain.shape, 1),
        wraps=in_3d(terrain.wrap, False),
        terrain=cells,
        costs=np.empty(0) if costs is None else costs.ravel(),
        blends_costs=costs is not None and terrain.charge == "crossed",
        move_costs=np.empty(0) if terrain.move_costs is None else terrain.move_costs.ravel(),
        thin_walls=np.empty(0, np.uint8) if terrain.thin_walls is None else terrain.thin_walls.ravel(),
        moves=table,
        lengths=lengths[list(table.columns)],
        guards=[
            sum(1 << offsets.index(cell) for cell in corner_guards(terrain.moves, offset) if cell in offsets)
            for offset in offsets
        ],
        portals=Portals(starts[order], ends[order], portal_costs[order]),
        backward=backward,
        shear=shear,
        weights=np.hstack([np.zeros((len(weights), 3 - spans.shape[1])), weights]),
        slack=slack,
        bucket_width=max(usual * terrain.typical_cost / BUCKETS_TO_A_STEP, 1e-300),
    )
