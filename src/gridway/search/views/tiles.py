"""A grid's costs in 8×8 tiles, for TileSweep."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.tiles.tile_sweep import MOST_NARROW_COST, MOST_NARROW_TOTAL, fill_tiles
from gridway.model.terrain import Terrain

# Buckets are this many typical steps wide. Wider ones settle more tiles twice, and narrower ones are mostly empty.
BUCKET_STEPS = 4


class CostTiles(NamedTuple):
    # By tile row, tile column, row and column, in a ring of walls: int16 with -1, or float64 with inf.
    costs: NDArray[Any]
    cheapest: float
    bucket_width: float


def cost_tiles(terrain: Terrain) -> CostTiles:
    """The moves must have a length of 1."""
    assert terrain.wide_costs is not None
    (height, width), (cheapest, dearest) = terrain.shape, terrain.cost_range
    most = min(MOST_NARROW_COST, MOST_NARROW_TOTAL / terrain.walls.size)
    is_narrow = dearest <= most and terrain.has_whole_costs
    tiles = np.empty((-(-height // 8) + 2, -(-width // 8) + 2, 8, 8), np.int16 if is_narrow else np.float64)
    tiles[0] = tiles[-2:] = tiles[:, 0] = tiles[:, -2:] = -1 if is_narrow else math.inf
    fill_tiles(tiles, terrain.blocked.view(np.uint8), terrain.wide_costs)
    return CostTiles(tiles, cheapest, BUCKET_STEPS * terrain.typical_cost)
