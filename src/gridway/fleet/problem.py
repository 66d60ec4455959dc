"""A fleet's task on its graph, which is all that its kernels know."""

import math
from typing import NamedTuple

import numpy as np

from gridway._kernels.fleet.distances import distances_to
from gridway.base.arrays import Indices
from gridway.base.errors import LimitError
from gridway.base.limits import MAX_FLEET_DISTANCES
from gridway.fleet.graph import Graph, count_nodes, graph_of
from gridway.model.terrain import Terrain

FAR = 2**30
# On a graph of more nodes than this, an agent's distances are exact only up to this many ticks beyond its start's.
MAX_NODES_IN_FULL, MARGIN = 2**16, 32
NO_NODES = np.empty(0, np.int32)


class Problem(NamedTuple):
    """Agents collide if they share a node at a tick, or a midpoint between two ticks."""

    graph: Graph
    starts: Indices  # By agent.
    goals: Indices  # For a first plan alone, -1 means wherever `to_goal` is 0.
    to_goal: Indices  # By agent and node: the fewest ticks alone, or FAR. Every start has a route.
    margin: int  # From this many ticks beyond the start's, the horizon, `to_goal` is only a lower bound.


def margin_for(graph: Graph) -> int:
    return MARGIN if graph.node_count > MAX_NODES_IN_FULL else FAR


def problem_of(
    terrain: Terrain, starts: Indices, goals: Indices, deadline: float = math.inf, has_horizon: bool = True
) -> Problem | None:
    """The task between flat indices of open cells, or None if some goal is out of its agent's reach.

    Raises TimeoutError past the deadline, which is a value of `time.monotonic`.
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
    return Problem(graph, starts, goals, to_goal, margin)
