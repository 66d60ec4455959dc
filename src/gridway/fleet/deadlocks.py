"""Resolves the deadlocks of PIBT in traffic, by a complete search of the area around a stuck agent."""

import math
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from gridway._kernels.fleet.distances import distances_to
from gridway._kernels.fleet.traffic.areas import nodes_around
from gridway._kernels.fleet.traffic.guidance import Guidance
from gridway.base.arrays import Indices, Mask
from gridway.base.errors import LimitError
from gridway.fleet.graph import FleetGraph, with_step_tables
from gridway.fleet.planner import first_routes
from gridway.fleet.problem import FAR, NO_NODES, FleetProblem

# The nodes in the area of a first attempt. Each later one, up to MAX_LEVEL, has 4 times the area and the work.
FIRST_AREA, MAX_LEVEL = 16, 5
# The limit on agents times nodes in an area.
MAX_ESCAPE_DISTANCES = 2**24
# A graph with one-way moves and at most this many nodes is planned in full, with this many slices of work.
MAX_TRAP_NODES, TRAP_SLICES = 256, 8


class Escape(NamedTuple):
    """A plan for all the agents in an area. The area is closed to other agents until the plan ends."""

    stuck: int
    area: Indices
    agents: Indices
    steps: list[Indices]  # The agents' nodes at each future tick, the last tick first.


class Escapes:
    """Plans escapes and follows them. `goals` is the controller's array, and `is_closed` is indexed by node."""

    def __init__(self, graph: FleetGraph, guidance: Guidance, goals: Indices) -> None:
        self.graph, self.guidance, self.goals = graph, guidance, goals
        self.is_closed = np.zeros(graph.node_count, bool)
        self.active: list[Escape] = []

    def clear(self) -> None:
        self.active, self.is_closed[:] = [], False

    def cancel_outdated(self, new_goals: Indices) -> None:
        """End the escapes whose stuck agent is about to get another goal."""
        for escape in self.active:
            if new_goals[escape.stuck] != self.goals[escape.stuck]:
                escape.steps.clear()

    def drop_finished(self) -> None:
        for escape in self.active:
            if not escape.steps:
                self.is_closed[escape.area] = False
        self.active = [escape for escape in self.active if escape.steps]

    def forced_nodes(self) -> Indices:
        """Close the escapes' areas, and return the next node of each agent in one, with -1 for the other agents."""
        forced = np.full(len(self.goals), -1, np.int32)
        for escape in self.active:
            forced[escape.agents], self.is_closed[escape.area] = escape.steps[-1], True
        return forced

    def advance(self) -> None:
        for escape in self.active:
            escape.steps.pop()

    def free(self, stuck: int, nodes: Indices, attempts: int, routes_all: bool, seed: int) -> None:
        """Try to plan an escape for a stuck agent, in an area that grows with the number of earlier attempts."""
        slices = 4 ** min(attempts, MAX_LEVEL)
        area = nodes_around(self.graph, nodes[stuck], FIRST_AREA * slices, self.is_closed)
        while len(area) * np.count_nonzero(np.isin(nodes, area)) > MAX_ESCAPE_DISTANCES:
            area = area[: len(area) // 2]
        self._plan(stuck, nodes, np.sort(area), slices, routes_all, seed)

    def avoid_traps(self, nodes: Indices, is_resting: Mask, seed: int) -> None:
        """Plan a small map in full if a one-way move could cut an agent off from its goal permanently."""
        if self.graph.backward is self.graph.forward or self.graph.node_count > MAX_TRAP_NODES:
            return
        area = np.arange(self.graph.node_count, dtype=np.int32)
        moving = np.flatnonzero(~is_resting).tolist()
        if moving and any(FAR in self.guidance.distances(agent, area) for agent in range(len(nodes))):
            self._plan(moving[0], nodes, area, TRAP_SLICES, routes_all=True, seed=seed)

    def _plan(self, stuck: int, nodes: Indices, area: Indices, slices: int, routes_all: bool, seed: int) -> None:
        """Add an escape, if one is found, that takes the stuck agent to the sorted area's node nearest its goal.

        With `routes_all`, first try to take the other agents to their goals too, if those are unshared and inside.
        """
        agents = np.flatnonzero(np.isin(nodes, area)).astype(np.int32)
        inner, first = _subgraph(self.graph, area), int(np.searchsorted(agents, stuck))
        starts, targets = _positions(area, nodes[agents]), _positions(area, self.goals[agents])
        known = np.stack([self.guidance.distances(agent, area) for agent in agents.tolist()])
        is_routed = (np.bincount(self.goals)[self.goals] == 1) & routes_all
        targets[~is_routed[agents]] = -1
        targets[targets == (best := known[first].argmin())] = -1
        targets[first] = best
        to_goal = distances_to(inner, starts, np.where(targets < 0, starts, targets), FAR, NO_NODES, math.inf)
        targets[to_goal[np.arange(len(agents)), starts] == FAR] = -1
        if targets[first] < 0:
            return
        only_stuck = np.where(agents == stuck, targets, -1)
        for goals in [targets] if (targets == only_stuck).all() else [targets, only_stuck]:
            # An agent with no target may end anywhere, except where it could no longer reach its goal.
            heuristic = np.where(known == FAR, FAR, np.where(goals[:, None] < 0, 0, to_goal)).astype(np.int32)
            routes = _search(FleetProblem(inner, starts, goals, heuristic, FAR), seed, slices)
            if routes is not None and routes.shape[1] > 1:
                self.active.append(Escape(stuck, area, agents, list(area[routes.T[:0:-1]])))
                return


def _search(problem: FleetProblem, seed: int, slices: int) -> Indices | None:
    """Look for routes within a number of slices. A slice is a fixed amount of work, of a millisecond or two."""
    used = count(1)

    def check_slices() -> None:
        if next(used) >= slices:
            raise TimeoutError

    with suppress(TimeoutError, LimitError):
        return first_routes(problem, seed, math.inf, check_slices)
    return None


def _positions(area: Indices, nodes: Indices) -> Indices:
    """Return the position of each node in a sorted area, or -1 if it is outside."""
    positions = np.searchsorted(area, nodes).clip(max=len(area) - 1)
    return np.where(area[positions] == nodes, positions, -1).astype(np.int32)


def _subgraph(graph: FleetGraph, area: Indices) -> FleetGraph:
    """Return the graph of a sorted area, with its nodes and midpoints numbered from 0."""
    inner = with_step_tables(replace(graph, indices=graph.indices[area], patterns=graph.patterns[area]))
    used, midpoints = np.unique(inner.midpoints, return_inverse=True)
    return replace(
        inner,
        successors=_positions(area, inner.successors),
        predecessors=_positions(area, inner.predecessors),
        midpoints=midpoints.astype(np.int32),
        midpoint_count=len(used),
    )
