"""Kernels that queue cells one by one, over any costs."""

import numpy as np

from gridway._kernels.common.cost_survey import cheap_cost, typical
from gridway._kernels.fields.delta_stepping import DeltaStepping
from gridway._kernels.rules.astar_general import GeneralAStar
from gridway._kernels.weighted.astar_two_way import TwoWayAStar
from gridway._kernels.weighted.bottleneck_flood import BottleneckFlood
from gridway._kernels.weighted.dijkstra_two_way import DEAR, WALL, TwoWayDijkstra
from gridway.search.choice.case import CHEAP_SHARE, TINIEST_UNIT, Case, Kernel
from gridway.search.views.automaton import NO_RULES
from gridway.search.views.padded import Layout, padded, padded_floor, padded_prices, pads_well
from gridway.search.views.places import places_of
from gridway.search.views.step_tables import step_tables

# Buckets are this many cheap steps wide. Wider ones make longer batches, but expand more cells twice.
BUCKET_STEPS = 1.5


def _for_padded_floor(case: Case, layout: Layout) -> tuple[object, ...]:
    return layout, padded_floor(layout, case.terrain.blocked)


def _for_two_way_astar(case: Case) -> tuple[object, ...]:
    terrain, tables = case.terrain, step_tables(case.terrain)
    lengths = np.array(case.moves.lengths) if terrain.move_costs is None else terrain.move_costs
    cheap = 1.0 if terrain.costs is None else cheap_cost(terrain.costs, CHEAP_SHARE)
    width = max(cheap * cheap_cost(lengths, CHEAP_SHARE) * BUCKET_STEPS, TINIEST_UNIT)
    # Whole totals stay exact with rebates in fractions only while they are small.
    grain = 0 if not terrain.is_whole else 1 / 16 if tables.slack and terrain.walls.size < 2**26 else 2
    return tables, places_of(terrain), width, grain


def _for_delta_stepping(case: Case) -> tuple[object, ...]:
    terrain, tables = case.terrain, step_tables(case.terrain, backward=case.is_backward)
    costs, lengths = tables.costs, tables.lengths
    width = lengths.min(where=lengths > 0, initial=lengths.max())
    if len(costs):
        # Cells that are cheaper than a bucket is wide may be expanded many times, so they must be few.
        width *= cheap_cost(costs, 1 / 32)
        costs = padded(case.layout, np.where(terrain.blocked.ravel(), 1.0, costs), 1)
    return *_for_padded_floor(case, case.layout), costs, tables, max(width, 1e-300) if width else 1.0


DELTA_STEPPING = Kernel(
    DeltaStepping,
    is_exact=lambda case: (
        case.has_usual_ways
        and not case.is_pair
        and case.terrain.is_regular
        and case.terrain.move_costs is None
        and pads_well(case.layout)
    ),
    is_fastest=lambda case: True,
    arguments=_for_delta_stepping,
    unit=lambda case: 1.0,
)

TWO_WAY_DIJKSTRA = Kernel(
    TwoWayDijkstra,
    is_exact=lambda case: (
        case.is_pair
        and case.has_one_length
        and case.has_whole_costs
        and (case.moves.lengths[0] == 1 or not case.job.has_ceiling)
    ),
    # Where most cells are near the cheapest, the bound of A* saves more.
    is_fastest=lambda case: (
        case.terrain.typical_cost >= 2 * case.terrain.cost_range[0]
        and case.terrain.costs is not None
        and typical(case.terrain.costs, 1 - CHEAP_SHARE) < DEAR
    ),
    arguments=lambda case: (case.layout, padded_prices(case.layout, case.terrain, DEAR, WALL)),
    unit=lambda case: case.moves.lengths[0],
    takes_ceiling=True,
)

TWO_WAY_ASTAR = Kernel(
    TwoWayAStar,
    is_exact=lambda case: case.is_pair and case.has_few_moves and case.has_usual_ways,
    is_fastest=lambda case: bool(len(case.terrain.portals.costs)) or not case.is_smooth,
    arguments=_for_two_way_astar,
    unit=lambda case: 1.0,
    takes_ceiling=True,
)

GENERAL = Kernel(
    GeneralAStar,
    is_exact=lambda case: True,
    is_fastest=lambda case: True,
    arguments=lambda case: (step_tables(case.terrain, backward=case.is_backward), NO_RULES),
    unit=lambda case: 1.0,
    takes_ceiling=True,
)

BOTTLENECK = Kernel(
    BottleneckFlood,
    is_exact=lambda case: True,
    is_fastest=lambda case: True,
    arguments=lambda case: (step_tables(case.terrain), step_tables(case.terrain, backward=True)),
    unit=lambda case: 1.0,
    finds_bottleneck=True,
)
