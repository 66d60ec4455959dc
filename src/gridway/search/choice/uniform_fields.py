"""The kernel for fields on uniform-cost grids."""

from gridway._kernels.fields.dijkstra_canonical import MAX_CELLS, MAX_LENGTH_RATIO, CanonicalDijkstra
from gridway.search.choice.case import TINIEST_UNIT, Case, Kernel
from gridway.search.views.move_tables import move_table, table_for
from gridway.search.views.pruning import pruning


def _is_exact(case: Case) -> bool:
    terrain = case.terrain
    cost, most_expensive = terrain.cost_range
    if case.is_pair or case.is_seeded or cost != most_expensive or len(terrain.portals.costs):
        return False
    if (lengths := terrain.fixed_lengths) is None or terrain.walls.size > MAX_CELLS:
        return False
    shortest, longest = min(lengths), max(lengths)
    if cost * shortest <= TINIEST_UNIT or longest > shortest * MAX_LENGTH_RATIO or not move_table(terrain).has_exits:
        return False
    return shortest == longest or not (terrain.moves.row_shift or pruning(terrain.moves, lengths, False) is None)


def _arguments(case: Case) -> tuple[object, ...]:
    terrain, lengths = case.terrain, case.terrain.fixed_lengths
    assert lengths is not None
    arguments = move_table(terrain), case.cells, case.is_backward, terrain.cost_range[0], lengths
    if (pruned := pruning(terrain.moves, lengths, case.is_backward)) is None:
        return arguments
    has_thin_walls = terrain.thin_walls is not None
    sensed = table_for(terrain.shape, pruned.sensed, terrain.wrap, has_thin_walls)
    return *arguments, sensed, pruned.onward, has_thin_walls and not pruned.senses_thin_walls


CANONICAL_DIJKSTRA = Kernel(
    CanonicalDijkstra, is_exact=_is_exact, is_fastest=lambda case: True, arguments=_arguments, unit=lambda case: 1.0
)
