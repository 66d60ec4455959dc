"""Kernels for fields on uniform ground."""

from gridway._kernels.fields.bfs import Bfs
from gridway._kernels.fields.dijkstra_canonical import MOST_CANONICAL_CELLS, CanonicalDijkstra
from gridway.search.choice.case import Case, Kernel
from gridway.search.views.padded import Layout, padded_floor
from gridway.search.views.step_tables import TIE_SLACK


def _for_padded_floor(case: Case, layout: Layout) -> tuple[object, ...]:
    return layout, padded_floor(layout, case.terrain.blocked)


def _for_canonical_dijkstra(case: Case) -> tuple[object, ...]:
    cost, lengths = case.terrain.cost_range[0], case.moves.lengths
    return *_for_padded_floor(case, case.layout), cost * min(lengths), cost * max(lengths), TIE_SLACK


CANONICAL_DIJKSTRA = Kernel(
    CanonicalDijkstra,
    is_exact=lambda case: (
        case.is_uniform
        and (case.is_octile or (case.is_four_way and len(case.moves) == 4))
        and not (case.is_pair or case.is_seeded)
        and case.layout.cells < MOST_CANONICAL_CELLS
    ),
    is_fastest=lambda case: True,
    arguments=_for_canonical_dijkstra,
    unit=lambda case: 1.0,
)

BFS = Kernel(
    Bfs,
    is_exact=lambda case: case.has_unit_moves and not case.is_seeded,
    is_fastest=lambda case: True,
    arguments=lambda case: (*_for_padded_floor(case, case.layout), case.terrain.cheapest_step),
)
