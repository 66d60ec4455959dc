"""A MAPF problem on a graph, in the form that the kernels read."""

import math
from typing import NamedTuple

import numpy as np

from gridway._kernels.fleet.distances import distances_to
from gridway.base.arrays import Indices
from gridway.base.errors import LimitError
from gridway.base.limits import MAX_FLEET_DISTANCES
from gridway.fleet.graph import FleetGraph, count_nodes, graph_of
from gridway.model.terrain import Terrain

FAR = 2**30
# On a graph of more nodes than this, an agent's distances are exact only up to this many ticks beyond its start's.
# That makes a short trip cheap. If an agent is pushed further away, the planner starts again with full tables.
MAX_NODES_IN_FULL, MARGIN = 2**16, 32
NO_NODES = np.empty(0, np.int32)


class FleetProblem(NamedTuple):
    """Starts and goals. Agents may not share a node (a vertex conflict) or a midpoint (an edge conflict)."""

    graph: FleetGraph
    starts: Indices  # By agent.
    goals: Indices  # In a search for a first plan, -1 means any node where `to_goal` is 0.
    to_goal: Indices  # By agent and node: the distance ignoring other agents, or FAR. Every start has a route.
    margin: int  # From this many ticks beyond the start's, the horizon, `to_goal` is only a lower bound.


def margin_for(graph: FleetGraph) -> int:
    return MARGIN if graph.node_count > MAX_NODES_IN_FULL else FAR


def problem_of(
    terrain: Terrain, starts: Indices, goals: Indices, deadline: float = math.inf, has_horizon: bool = True
) -> FleetProblem | None:
    """Return the problem for flat indices of open cells, or None if some agent cannot reach its goal.

    Raises TimeoutError after the deadline, which is a value of `time.monotonic`.
    """
    if len(starts) * (nodes := count_nodes(terrain)) > MAX_FLEET_DISTANCES:
        raise LimitError(
            f"{len(starts):,} agents times {nodes:,} open cells is past the limit of {MAX_FLEET_DISTANCES:,}"
        )
    graph = graph_of(terrain, deadline=deadline)
    starts, goals = graph.nodes[starts], graph.nodes[goals]
    margin = margin_for(graph) if has_horizon else FAR
    to_goal = distances_to(graph, starts, goals, margin, NO_NODES, deadline)
    if (to_goal[np.arange(len(starts)), starts] == FAR).any():
        return None
    return FleetProblem(graph, starts, goals, to_goal, margin)
