"""Kernels that queue cells one by one, over any costs."""

import numpy as np

from gridway._kernels.common.cost_survey import cheap_cost, typical
from gridway._kernels.rules.astar_general import GeneralAStar
from gridway._kernels.weighted.bottleneck_flood import BottleneckFlood
from gridway._kernels.weighted.bucket_search import BucketSearch
from gridway.model.terrain import Portals, Terrain
from gridway.search.choice.case import SMALL_GRID, TINIEST_UNIT, Case, Kernel
from gridway.search.views.automaton import NO_RULES
from gridway.search.views.heuristics import heuristic_weights
from gridway.search.views.move_tables import move_table
from gridway.search.views.step_tables import MAX_SMALL_COST, TIE_SLACK, step_tables

# Buckets are this many cheap steps wide, where this share of all steps is cheaper still.
# Wider ones make longer batches, but expand more cells twice.
BUCKET_STEPS, CHEAP_SHARE = 1.5, 0.05
# Past this share, zero-cost cells join into large regions, which a wide bucket would flood once per entrance.
MANY_FREE, FREE_NARROWING = 0.3, 1 / 64
SAMPLES = 997
# A step that costs less than this share of the most expensive one may be outweighed by the slack of ties.
MIN_STEP_SHARE = 1e-6
# Cells join into regions once each has about this many neighbours of its kind.
JOINING_MOVES = 1.6


def has_many_free_cells(terrain: Terrain) -> bool:
    if (costs := terrain.costs) is None or costs.size <= SMALL_GRID:
        return False
    return bool(np.mean(costs.ravel()[:: costs.size // SAMPLES | 1] == 0) > MANY_FREE)


def _bucket_width(terrain: Terrain) -> float:
    if (lengths := terrain.level_lengths) is not None:
        width = min(filter(None, lengths if terrain.row_spacing is None else terrain.moves.lengths), default=1.0)
    else:
        assert terrain.move_costs is not None
        width = cheap_cost(terrain.move_costs, CHEAP_SHARE)
    if (costs := terrain.costs) is not None:
        # About this share of the cells is enough to join them into regions, so it must not count as free.
        joining = min(max(JOINING_MOVES / len(terrain.moves), CHEAP_SHARE), 0.5)
        width *= min(cheap_cost(costs, CHEAP_SHARE, terrain.walls), typical(costs, joining, terrain.walls))
        if has_many_free_cells(terrain):
            width *= FREE_NARROWING
    return max(width * BUCKET_STEPS, TINIEST_UNIT)


def _portals_by_side(portals: Portals) -> tuple[object, ...]:
    """Return the near ends, far ends and costs, each in the order of both sides' near ends."""
    orders = np.argsort([portals.starts, portals.ends], kind="stable")
    ends = np.stack([portals.starts, portals.ends])
    near, far = np.take_along_axis(ends, orders, 1), np.take_along_axis(ends[::-1], orders, 1)
    return near, np.ascontiguousarray(far), portals.costs[orders]


def _tie_slack(case: Case) -> float:
    """Return the slack for ties. A tie lowers a total but keeps its parent, so zero-cost steps could form a cycle."""
    terrain, portals = case.terrain, case.terrain.portals.costs
    if terrain.is_whole:
        return 0
    least, most = terrain.cheapest_step, terrain.cost_range[1] * max(terrain.length_range[1])
    if len(portals):
        least, most = portals.min(initial=least), portals.max(initial=most)
    # Fields find their parents afterward, from the totals.
    return 0 if case.is_pair and least <= most * MIN_STEP_SHARE else TIE_SLACK


def _for_buckets(case: Case) -> tuple[object, ...]:
    terrain, has_portals = case.terrain, len(case.terrain.portals.costs) > 0
    (cheapest, most), (shortest, longest) = terrain.cost_range, terrain.length_range
    # Whole totals stay exact with potentials in fractions only while they are small.
    is_small = most * max(longest) <= MAX_SMALL_COST and case.cells.count < 2**26
    return (
        move_table(terrain),
        case.cells,
        case.job,
        terrain.level_lengths,
        terrain.charge == "crossed",
        cheapest if cheapest == most else 0,
        _tie_slack(case),
        _bucket_width(terrain),
        heuristic_weights(terrain.moves, shortest, cheapest) if case.is_pair and not has_portals else (),
        0 if not terrain.is_whole else 1 / 16 if is_small else 2,
        _portals_by_side(terrain.portals) if has_portals else None,
        terrain.surface,
    )


def _are_buckets_exact(case: Case) -> bool:
    field_is_supported = not (case.job.has_ceiling or len(case.terrain.portals.costs))
    return (case.is_pair or field_is_supported) and move_table(case.terrain).has_exits


def is_nearly_flat(terrain: Terrain, share: float = CHEAP_SHARE) -> bool:
    """Return whether nearly all cells have the minimum cost, so that A* crosses an area that buckets would fill."""
    by_move, walls = terrain.move_costs, terrain.blocked.ravel()
    if terrain.has_surface:
        return False
    if terrain.costs is not None and typical(terrain.costs, 1 - share, terrain.walls) > terrain.cost_range[0]:
        return False
    if by_move is not None and typical(by_move, 1 - CHEAP_SHARE) > 1.5 * typical(by_move, CHEAP_SHARE):
        return False
    return bool(np.mean(walls[:: walls.size // SAMPLES | 1]) <= share)


def _are_buckets_fastest(case: Case) -> bool:
    if not case.is_pair or len(case.terrain.portals.costs) or case.cells.count <= SMALL_GRID:
        return True
    return not is_nearly_flat(case.terrain)


BUCKETS = Kernel(
    BucketSearch,
    is_exact=_are_buckets_exact,
    is_fastest=_are_buckets_fastest,
    arguments=_for_buckets,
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
