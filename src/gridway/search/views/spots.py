"""Ground that is plain but for a few spots of another cost."""

from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Floats, Indices
from gridway.model.terrain import Terrain

# With more of the cells odd, so many routes meet one that a search of the terrain is faster.
LARGEST_SHARE = 1 / 50
FEW_SPOTS = 8
# Each cheap spot weakens the bound a little.
MOST_CHEAP_SPOTS = 64


class Spots(NamedTuple):
    plain: float
    cheapest: float
    cells: Indices  # In order.
    costs: Floats


def spots_of(terrain: Terrain) -> Spots | None:
    """None unless the spots are few."""
    plain = terrain.typical_cost
    if terrain.costs is None or terrain.cost_survey[:2] == (plain, plain):
        return Spots(plain, min(terrain.cost_range[0], plain), np.empty(0, np.int32), np.empty(0))
    costs, blocked = terrain.costs.ravel(), terrain.blocked.ravel()
    most, sampled = FEW_SPOTS + LARGEST_SHARE * len(costs), slice(None, None, len(costs) // 997 | 1)
    if np.mean((costs[sampled] != plain) & ~blocked[sampled]) > 4 * most / len(costs):
        return None
    cells = np.flatnonzero((costs != plain) & ~blocked).astype(np.int32)
    if len(cells) > most or np.count_nonzero(costs[cells] < plain) > MOST_CHEAP_SPOTS:
        return None
    return Spots(plain, min(terrain.cost_range[0], plain), cells, costs[cells].astype(np.float64))
