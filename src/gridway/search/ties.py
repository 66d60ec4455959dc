"""Tied optimal routes: how many there are, and which is first in an order of moves.

A route is its sequence of cells, and it ends as soon as it may. Without rules, the optimal steps are read from a
backward field. With them, the general kernel lists the optimal steps between its states.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from gridway._kernels.geometry.parent_forest import mark_ancestors
from gridway._kernels.rules.astar_general import BY_REST, GeneralAStar
from gridway._kernels.ties.optimal_graph import FieldGraph, ListedGraph, OptimalGraph, ZeroCostCycle
from gridway.base.arrays import Indices, Ints, Mask
from gridway.base.errors import ArgumentError, LimitError
from gridway.base.limits import EXACT_BELOW, MAX_MERGED_STATES
from gridway.model.cells import cell_at, cells_at, indices_of
from gridway.model.terrain import Terrain
from gridway.search.choice.rules import general_searcher
from gridway.search.engine import Engine
from gridway.search.fields import reach_of
from gridway.search.stops import Journey, best_journey, legs_of, stop_tables
from gridway.search.views.step_tables import step_tables

# Two sums of the same costs differ by at most this share of the total for each step, whatever their order.
ROUNDING_PER_STEP = 2.0**-51
# A tied route may have more steps than the one that was found.
SPARE_STEPS = 256
# The kernel that found the best cost may differ from another by this share.
SEARCH_MARGIN = 1e-9


def tolerance_for(engine: Engine, cost: float, steps: int) -> float:
    """Return how far apart the totals of two routes may be and still tie. Different integer totals never tie."""
    tolerance = cost * (steps + SPARE_STEPS) * ROUNDING_PER_STEP
    return min(tolerance, 0.25) if engine.rounding.is_whole and cost < EXACT_BELOW and cost.is_integer() else tolerance


class FieldRoutes(NamedTuple):
    """The optimal routes between two sets of cells."""

    terrain: Terrain
    graph: OptimalGraph

    def count_paths(self) -> int:
        with _naming_cycles(self.terrain, None):
            return self.graph.count_paths()

    def first_route(self, ranks: Indices) -> Ints:
        with _naming_cycles(self.terrain, None):
            cells, moves = self.graph.first_path(ranks).T
        return np.column_stack([cells_at(cells, self.terrain.shape), moves])


class StateRoutes:
    """The optimal routes under rules, given the cost of one. With no goals, they end wherever they are finished."""

    def __init__(
        self, engine: Engine, searcher: GeneralAStar, starts: Indices, goals: Indices, cost: float, steps: int
    ) -> None:
        tolerance = tolerance_for(engine, cost, steps)
        arcs, cells, totals, is_start, is_sliding = searcher.tied_steps(
            starts, goals, cost * (1 + SEARCH_MARGIN), tolerance
        )
        is_end = totals - totals.min() <= tolerance
        arcs = arcs[totals[arcs[:, 0]] == math.inf]
        is_kept = is_end.copy()
        mark_ancestors(arcs, is_kept.view(np.uint8))
        arcs = arcs[is_kept[arcs[:, 1]]]
        if (is_rest := arcs[:, 2] == BY_REST).any():
            # Coming to rest is no step, so the step before it leads straight to the state at rest.
            rests = np.arange(len(cells), dtype=np.int32)
            rests[arcs[is_rest, 0]] = arcs[is_rest, 1]
            arcs = arcs[~is_rest]
            arcs[:, 1] = rests[arcs[:, 1]]
        firsts = np.flatnonzero(is_start & is_kept).astype(np.int32)
        listed, places = np.unique(starts, return_index=True)
        self.starts = firsts[places[listed.searchsorted(cells[firsts])].argsort()]
        self.terrain, self.arcs, self.cells, self.is_end, self.is_sliding = engine.base, arcs, cells, is_end, is_sliding
        self.graph = ListedGraph(self.starts, is_end.view(np.uint8), arcs, cells)

    def count_paths(self) -> int:
        with _naming_cycles(self.terrain, self.cells):
            count = self.graph.count_paths()
        return self._merged().count_paths() if self._is_ambiguous() else count

    def first_route(self, ranks: Indices) -> Ints:
        """Return the first route by move ranks. Its last column marks the steps that continue a slide."""
        with _naming_cycles(self.terrain, self.cells):
            states, moves = self.graph.first_path(ranks).T
        repeats = np.append(False, self.is_sliding[states[:-1]])
        return np.column_stack([cells_at(self.cells[states], self.terrain.shape), moves, repeats])

    def _is_ambiguous(self) -> bool:
        """Whether some state has steps to two states of one cell, as by a move and by a portal."""
        if self.terrain.is_regular and len(set(self.terrain.moves.offsets)) == len(self.terrain.moves):
            return False
        keys = self.arcs[:, 0].astype(np.int64) << 32 | self.cells[self.arcs[:, 1]]
        order = keys.argsort(kind="stable")
        return bool(((np.diff(keys[order]) == 0) & (np.diff(self.arcs[order, 1]) != 0)).any())

    def _merged(self) -> ListedGraph:
        """The subset construction: a graph with one path for each sequence of cells."""
        arcs = self.arcs[self.arcs[:, 0].argsort()]
        bounds, targets = arcs[:, 0].searchsorted(np.arange(len(self.cells) + 1)), arcs[:, 1]
        subsets = [frozenset([start]) for start in self.starts.tolist()]
        numbers, held = {subset: number for number, subset in enumerate(subsets)}, 0
        merged: list[int] = []
        for number, subset in enumerate(subsets):
            by_cell = defaultdict(set)
            for state in subset:
                for target in targets[bounds[state] : bounds[state + 1]].tolist():
                    by_cell[self.cells.item(target)].add(target)
            for after in map(frozenset, by_cell.values()):
                if numbers.setdefault(after, len(subsets)) == len(subsets):
                    subsets.append(after)
                merged += number, numbers[after], 0
            if (held := held + len(subset)) > MAX_MERGED_STATES:
                raise LimitError(
                    "two moves or portals join the same cells, and counting the distinct routes "
                    f"needs more than {MAX_MERGED_STATES:,} states"
                )
        is_end = np.array([any(map(self.is_end.item, subset)) for subset in subsets], np.uint8)
        nodes = np.arange(len(subsets), dtype=np.int32)
        return ListedGraph(nodes[: len(self.starts)], is_end, np.array(merged, np.int32).reshape(-1, 3), nodes)


def count_journeys(engine: Engine, starts: Indices, stops: Sequence[Indices], goals: Indices, limit: float) -> int:
    """Return the number of optimal routes from a start, through each stop, to a goal."""
    if (best := best_journey(engine, starts, stops, goals, limit)) is None:
        return 0
    legs = list(legs_of(starts, stops, goals))
    return math.prod(_routes(engine, *leg, best if len(legs) == 1 else None).count_paths() for leg in legs)


def first_journey(
    engine: Engine, starts: Indices, stops: Sequence[Indices], goals: Indices, limit: float, ranks: Indices
) -> Journey | None:
    """As `best_journey`, but of tied routes the first by the ranks of their moves."""
    if (best := best_journey(engine, starts, stops, goals, limit)) is None:
        return None
    # From several starts, the moves of one first leg may begin those of another, so later legs can decide.
    legs = list(legs_of(starts, stops, goals)) if len(starts) == 1 else [(starts, list(stops), goals)]
    shape = engine.base.shape
    parts = [
        _routes(engine, *leg, best if len(legs) == 1 else None).first_route(ranks)[:, : len(shape) + 1] for leg in legs
    ]
    route = np.concatenate([parts[0], *(part[1:] for part in parts[1:])])
    cells, stop_steps = indices_of(route, shape).tolist(), [0]
    for stop in (set(stop.tolist()) for stop in stops):
        stop_steps.append(next(step for step in range(stop_steps[-1], len(cells)) if cells[step] in stop))
    return Journey(best.cost, route, stop_steps[1:])


def _routes(
    engine: Engine, starts: Indices, stops: Sequence[Indices], goals: Indices, best: Journey | None
) -> FieldRoutes | StateRoutes:
    best = best or best_journey(engine, starts, stops, goals)
    assert best is not None
    if stops:
        searcher = general_searcher(*stop_tables(engine, stops))
        return StateRoutes(engine, searcher, starts, goals, best.cost, len(best.route))
    tolerance = tolerance_for(engine, best.cost, len(best.route))
    distance = reach_of(engine, goals, best.cost * (1 + SEARCH_MARGIN), backward=True).distance().ravel()
    starts = starts[np.sort(np.unique(starts, return_index=True)[1])]
    starts = starts[distance[starts] - distance[starts].min() <= tolerance]
    is_goal: Mask = np.zeros(len(distance), bool)
    is_goal[goals] = True
    tables = step_tables(engine.terrain)
    return FieldRoutes(
        engine.base, FieldGraph(starts, is_goal.view(np.uint8), tables, engine.cells, distance, tolerance)
    )


@contextmanager
def _naming_cycles(terrain: Terrain, cells: Indices | None) -> Iterator[None]:
    try:
        yield
    except ZeroCostCycle as cycle:
        cell = cell_at(cycle.args[0] if cells is None else cells[cycle.args[0]], terrain.shape)
        raise ArgumentError(
            f"an optimal route can go around a zero-cost cycle through {cell}, so there are infinitely many",
            advice=["give those steps a cost that is large enough to change the total"],
        ) from None
