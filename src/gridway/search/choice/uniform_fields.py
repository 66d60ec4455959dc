"""The kernel for fields on uniform ground."""

from gridway._kernels.fields.dijkstra_canonical import MOST_CELLS, MOST_LENGTH_RATIO, CanonicalDijkstra
from gridway.search.choice.case import TINIEST_UNIT, Case, Kernel
from gridway.search.views.move_tables import move_table
from gridway.search.views.pruning import MOST_PRUNED_MOVES, pruning


def _is_exact(case: Case) -> bool:
    terrain = case.terrain
    cost, most_expensive = terrain.cost_range
    if case.is_pair or case.is_seeded or cost != most_expensive or len(terrain.portals.costs):
        return False
    if (lengths := terrain.fixed_lengths) is None or terrain.walls.size > MOST_CELLS:
        return False
    shortest, can_differ = min(lengths), len(lengths) <= MOST_PRUNED_MOVES and not terrain.moves.row_shift
    longest_allowed = shortest * MOST_LENGTH_RATIO if can_differ else shortest
    return cost * shortest > TINIEST_UNIT and max(lengths) <= longest_allowed and move_table(terrain).has_exits


def _arguments(case: Case) -> tuple[object, ...]:
    terrain, lengths, turns = case.terrain, case.terrain.fixed_lengths, None
    assert lengths is not None
    if len(lengths) <= MOST_PRUNED_MOVES:
        has_only_walls = terrain.thin_walls is None and terrain.move_costs is None
        turns = pruning(terrain.moves, lengths, case.is_backward, has_only_walls)
    return move_table(terrain), case.cells, case.is_backward, terrain.cost_range[0], lengths, turns


CANONICAL_DIJKSTRA = Kernel(
    CanonicalDijkstra, is_exact=_is_exact, is_fastest=lambda case: True, arguments=_arguments, unit=lambda case: 1.0
)
