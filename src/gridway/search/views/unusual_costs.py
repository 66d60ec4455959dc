"""Detects grids that have one cost except at a few cells of unusual cost."""

from typing import NamedTuple

import numpy as np

from gridway._kernels.common.cost_survey import typical
from gridway.base.arrays import Floats, Indices
from gridway.model.terrain import Terrain

# If more cells are unusual, so many routes meet one that a weighted search is faster.
LARGEST_SHARE = 1 / 50
FEW_CELLS = 8
# Each cheap cell weakens the heuristic a little.
MAX_CHEAP_CELLS = 64


class UnusualCosts(NamedTuple):
    plain: float
    cheapest: float
    cells: Indices  # In order.
    costs: Floats


def unusual_costs_of(terrain: Terrain) -> UnusualCosts | None:
    """Return the cells of unusual cost, or None if there are too many."""
    plain = terrain.typical_cost
    if terrain.costs is None or terrain.cost_survey[:2] == (plain, plain):
        return UnusualCosts(plain, min(terrain.cost_range[0], plain), np.empty(0, np.int32), np.empty(0))
    most = FEW_CELLS + LARGEST_SHARE * terrain.costs.size
    # A sample rules out most grids without reading every cell.
    tail = min(4 * most / terrain.costs.size, 0.5)
    if typical(terrain.costs, tail, terrain.walls) != typical(terrain.costs, 1 - tail, terrain.walls):
        return None
    costs, blocked = terrain.costs.ravel(), terrain.blocked.ravel()
    cells = np.flatnonzero((costs != plain) & ~blocked).astype(np.int32)
    if len(cells) > most or np.count_nonzero(costs[cells] < plain) > MAX_CHEAP_CELLS:
        return None
    return UnusualCosts(plain, min(terrain.cost_range[0], plain), cells, costs[cells].astype(np.float64))
