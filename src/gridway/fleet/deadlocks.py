"""A way out for an agent that PIBT cannot move closer to its goal: a complete search of the area round it."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from gridway._kernels.fleet.distances import distances_to
from gridway.base.arrays import Indices, Mask
from gridway.base.errors import LimitError
from gridway.fleet.graph import Graph
from gridway.fleet.planner import first_routes
from gridway.fleet.problem import FAR, NO_NODES, Problem


class Escape(NamedTuple):
    """A plan for all the agents in an area, which is closed to the others meanwhile."""

    stuck: int
    area: Indices
    agents: Indices
    steps: list[Indices]  # The agents' nodes at each tick to come, the last tick first.


def find_escape(
    graph: Graph,
    area: Indices,
    stuck: int,
    nodes: Indices,
    goals: Indices,
    has_own_goal: Mask,
    distances: Callable[[int, Indices], Indices],
    turns: int,
    seed: int,
) -> Escape | None:
    """Take the stuck agent to the area's node nearest its goal. If possible, also take others to goals in the area."""
    area = np.sort(area)
    agents = np.flatnonzero(np.isin(nodes, area)).astype(np.int32)
    inner, first = _subgraph(graph, area), int(np.searchsorted(agents, stuck))
    starts, targets = _positions(area, nodes[agents]), _positions(area, goals[agents])
    known = np.stack([distances(agent, area) for agent in agents.tolist()])
    targets[~has_own_goal[agents]] = -1
    targets[targets == (best := known[first].argmin())] = -1
    targets[first] = best
    to_goal = distances_to(inner, starts, np.where(targets < 0, starts, targets), FAR, NO_NODES, math.inf)
    targets[to_goal[np.arange(len(agents)), starts] == FAR] = -1
    if targets[first] < 0:
        return None
    only_stuck = np.where(agents == stuck, targets, -1)
    for wanted in [targets] if (targets == only_stuck).all() else [targets, only_stuck]:
        # An agent with no target may end anywhere, except where it could no longer reach its goal.
        heuristic = np.where(known == FAR, FAR, np.where(wanted[:, None] < 0, 0, to_goal)).astype(np.int32)
        routes = _search(Problem(inner, starts, wanted, heuristic, FAR), seed, turns)
        if routes is not None and routes.shape[1] > 1:
            return Escape(stuck, area, agents, list(area[routes.T[:0:-1]]))
    return None


def _search(problem: Problem, seed: int, turns: int) -> Indices | None:
    """A turn is a fixed amount of work, of a millisecond or two."""
    taken = count(1)

    def check_turns() -> None:
        if next(taken) >= turns:
            raise TimeoutError

    with suppress(TimeoutError, LimitError):
        return first_routes(problem, seed, math.inf, check_turns)
    return None


def _positions(area: Indices, nodes: Indices) -> Indices:
    """Of nodes in a sorted area, with -1 for those outside it."""
    positions = np.searchsorted(area, nodes).clip(max=len(area) - 1)
    return np.where(area[positions] == nodes, positions, -1).astype(np.int32)


def _subgraph(graph: Graph, area: Indices) -> Graph:
    indices, patterns = graph.indices[area], graph.patterns[area]

    def neighbours(shifts: Indices) -> Indices:
        return _positions(area, np.where(shifts[patterns], graph.nodes[indices[:, None] + shifts[patterns]], -1))

    anchors = graph.nodes[indices[:, None] + graph.anchors[patterns]]
    used, midpoints = np.unique(anchors * len(graph.spans) + graph.span_numbers[patterns], return_inverse=True)
    return replace(
        graph,
        indices=indices,
        patterns=patterns,
        successors=neighbours(graph.forward),
        predecessors=neighbours(graph.backward),
        midpoints=midpoints.astype(np.int32),
        midpoint_count=len(used),
    )
