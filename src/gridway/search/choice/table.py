"""The table that picks a kernel for a job: the first row that is both exact and the fastest of those that remain."""

from collections.abc import Sequence
from functools import partial

from gridway._kernels.common.searcher import SearcherPool
from gridway._kernels.shortcuts.astar_legs import MAX_SHORTCUTS, LegAStar
from gridway.search.choice import cellwise, jumps, sweeps, uniform_fields, waves
from gridway.search.choice.case import Case, Kernel
from gridway.search.views.step_tables import step_tables


def _for_legs(case: Case) -> tuple[object, ...]:
    plain = case.without_shortcuts
    exact = partial(best_searchers, case, [kernel for kernel in KERNELS if kernel.kind is not LegAStar])
    tables, usual_step = step_tables(plain.terrain), case.terrain.typical_cost * max(case.moves.lengths)
    return best_searchers(plain), exact, tables, case.moves, case.terrain.portals, case.unusual, usual_step


def _are_legs_exact(case: Case) -> bool:
    if not case.is_pair or case.terrain.has_surface:
        return False
    if portals := len(case.terrain.portals.costs):
        # A route through portals lists its moves, and a leg's moves are recovered from their offsets.
        return portals <= MAX_SHORTCUTS and len(set(case.moves.offsets)) == len(case.moves)
    # A cheap cell's saving is computed from the moves' own lengths, and the legs of a route list no moves.
    return case.terrain.is_bare and bool(case.unusual)


LEGS = Kernel(
    LegAStar,
    is_exact=_are_legs_exact,
    is_fastest=lambda case: True,
    arguments=_for_legs,
    unit=lambda case: 1.0,
    needs_pair=True,
)

KERNELS = (
    LEGS,
    waves.CORRIDORS,
    waves.WAVES,
    waves.UNIT_MOVES,
    jumps.CANONICAL_BFS,
    jumps.CANONICAL_ASTAR,
    jumps.JUMP_POINTS,
    uniform_fields.CANONICAL_DIJKSTRA,
    sweeps.TILE_SWEEP,
    cellwise.BUCKETS,
    cellwise.BOTTLENECK,
    cellwise.GENERAL,
)


def best_searchers(case: Case, among: Sequence[Kernel] = ()) -> SearcherPool:
    """Return a pool of searchers of the first kernel that suits a case."""
    # This is written for speed: on a small grid, choosing a kernel can take longer than the search.
    is_pair, _, _, has_ceiling, is_bottleneck = case.job
    for kernel in among or KERNELS:
        if (kernel.needs_pair and not is_pair) or is_bottleneck != kernel.finds_bottleneck:
            continue
        if (kernel.takes_ceiling or not has_ceiling) and kernel.is_exact(case) and kernel.is_fastest(case):
            return kernel.pool(case)
    raise AssertionError("the last kernels suit every job")
