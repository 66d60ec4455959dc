"""The kernel that sweeps tiles of costs."""

import numpy as np

from gridway._kernels.tiles.tile_sweep import TileSweep
from gridway.search.choice.case import Case, Kernel
from gridway.search.views.padded import padded
from gridway.search.views.tiles import cost_tiles

# On a grid with a shorter side than this, too much of TileSweep's work is on the ring of tiles round it.
LEAST_TILED_SIDE = 48


def _for_tile_sweep(case: Case) -> tuple[object, ...]:
    costs = None if case.is_pair else case.terrain.wide_costs
    linked_costs = np.empty(0) if costs is None else padded(case.layout, costs.ravel(), 1)
    return case.layout, linked_costs, case.is_backward, cost_tiles(case.terrain)


def _are_tiles_fastest(case: Case) -> bool:
    if min(case.terrain.shape) < LEAST_TILED_SIDE or case.texture.is_corridors:
        return False
    return not (case.is_pair and case.is_smooth)


TILE_SWEEP = Kernel(
    TileSweep,
    is_exact=lambda case: case.suits_tiles,
    is_fastest=_are_tiles_fastest,
    arguments=_for_tile_sweep,
    unit=lambda case: 1.0,
)
