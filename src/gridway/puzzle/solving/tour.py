"""Searches between points of interest: keys, doors, stops and cells to collect.

A leg runs from one point to another and passes no door. It may pass over other points, since what
they give can only help. It is found for each heading and each number of walls broken, so only a
deadline, a dynamic rule, or a locked door that blocks an octile corner, could make its cost depend on the past.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.cost_survey import typical
from gridway._kernels.errors import TooManyStatesError
from gridway._kernels.rules.rule_searcher import DEAD_END
from gridway.base.arrays import Floats, Indices, Ints
from gridway.model.terrain import Terrain
from gridway.puzzle.rules import NOWHERE, Rules
from gridway.puzzle.solving.compile import RuleTables
from gridway.puzzle.solving.tour_bounds import END, START, BoundingTree, PointDistances, flags_after, measure_distances
from gridway.search.choice.rules import general_searcher
from gridway.search.views.automaton import Automaton

MAX_POINTS = 400
# A state of the tour takes as much memory as this many states of the grid.
STATE_WEIGHT = 5


class TourLeg(NamedTuple):
    origin: int  # Nodes.
    end: int
    spends: int  # Walls broken.
    cost: float


class TourProblem(NamedTuple):
    point_of: Indices  # By node.
    first_leg: Indices
    leg_ends: Indices
    leg_spends: Indices
    leg_costs: Floats
    automaton: Automaton  # Its marks are by point.
    distances: PointDistances
    tree: BoundingTree
    after: NDArray[np.uint64]
    bucket_width: float


def points_of_interest(terrain: Terrain, rules: Rules, automaton: Automaton) -> Indices | None:
    """The cells that rules care about, or None if legs between them would not be exact or are too many."""
    doors = rules.door_cells
    if rules.exits is None and not rules.stops and len(rules.collect) == 0:
        return None
    if rules.is_timed or rules.is_dynamic or (len(doors) and not terrain.moves.cuts_corners):
        return None
    if any(ends is not None and np.isin(ends, doors).any() for ends in (rules.starts, rules.exits)):
        return None
    keys = [cells for name, cells in rules.keys.items() if len(rules.doors.get(name, NOWHERE))]
    points = np.unique(np.concatenate([doors, rules.collect, *keys, *rules.stops]))
    return points if len(automaton.marks) and len(points) <= MAX_POINTS else None


class TourLegs:
    """Finds the legs from each node that can be reached. Points are numbered after START and END."""

    def __init__(self, tables: RuleTables, rules: Rules, points: Indices, max_states: int) -> None:
        assert rules.starts is not None
        self.starts, self.points, self.exits = rules.starts, points, rules.exits
        self.targets = np.concatenate([points, NOWHERE if rules.exits is None else rules.exits])
        terrain = tables.steps.terrain.copy()
        terrain[rules.door_cells] |= DEAD_END
        automaton = Automaton(terrain, budget=tables.automaton.budget, turns=tables.automaton.turns)
        self.searcher = general_searcher(tables.steps, automaton, max_states)

        self.nodes = [(START, self.searcher.first_heading), (END, 0)]
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        self.legs: list[TourLeg] = []
        for origin, _ in enumerate(self.nodes):  # The list grows meanwhile.
            if origin != END:
                self.legs += [TourLeg(origin, *key, cost) for key, (cost, _) in self._arrivals_from(origin).items()]
                if self.exits is None:
                    self.legs.append(TourLeg(origin, END, 0, 0.0))
            if len(self.legs) * STATE_WEIGHT > max(max_states, 2**16):
                raise TooManyStatesError("the legs need more memory than the limit on states allows")

    def route(self, leg: TourLeg) -> Ints:
        """Search again for a leg's cells: keeping them all would take far more memory."""
        _, state = self._arrivals_from(leg.origin, leg.cost)[leg.end, leg.spends]
        return self.searcher.route_to(state)

    def _arrivals_from(self, origin: int, limit: float = math.inf) -> dict[tuple[int, int], tuple[float, int]]:
        """For each node and number of walls broken, the minimum cost and the searcher's state."""
        point, self.searcher.first_heading = self.nodes[origin]
        self.searcher.explore(self.starts if point == START else self.points[point - 2 : point - 1], limit)
        arrivals: dict[tuple[int, int], tuple[float, int]] = {}
        for target, heading, spent, cost, state in self.searcher.arrivals(self.targets):
            node = (target + 2, heading) if target < len(self.points) else (END, 0)
            if node not in self.numbers:
                self.numbers[node] = len(self.nodes)
                self.nodes.append(node)
            key = self.numbers[node], spent
            if key[0] != origin and (key not in arrivals or cost < arrivals[key][0]):
                arrivals[key] = cost, state
        return arrivals

    def joined(self, chosen: list[int]) -> Ints:
        """The route along some legs, of which the last leads to END."""
        routes = [self.route(self.legs[leg]) for leg in (chosen[:-1] if self.exits is None else chosen)]
        return np.concatenate([routes[0], *(route[1:] for route in routes[1:])])


def tour_problem(found: TourLegs, automaton: Automaton) -> TourProblem:
    point_of = np.array([point for point, _ in found.nodes], np.int32)
    table = np.array(found.legs, np.float64).reshape(-1, 4).T
    origins, ends, spends = np.ascontiguousarray(table[:3], np.int32)
    costs = table[3].copy()

    marks = np.pad(automaton.marks[found.points], (2, 0))
    gives, needs = automaton.gives[marks], automaton.needs[marks]
    distances, tree = measure_distances(point_of[origins], point_of[ends], costs, gives, automaton.wanted)
    return TourProblem(
        point_of=point_of,
        first_leg=np.searchsorted(origins, np.arange(len(point_of) + 1)).astype(np.int32),
        leg_ends=ends,
        leg_spends=spends,
        leg_costs=costs,
        automaton=automaton._replace(marks=marks),
        distances=distances,
        tree=tree,
        after=flags_after(point_of[origins], point_of[ends], needs, gives, automaton.wanted),
        bucket_width=max(typical(costs) / 512, 1e-300),
    )
