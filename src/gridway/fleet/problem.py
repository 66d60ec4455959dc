"""A fleet's task as plain arrays, which is all that its kernels know."""

from typing import NamedTuple

from gridway.base.arrays import Indices

FAR = 2**30


class Problem(NamedTuple):
    """Nodes are the open cells. Agents collide if they share a node at a tick, or a midpoint between two ticks."""

    successors: Indices  # By node and move, or -1. A wait is not listed.
    midpoints: Indices  # By node and move. Moves that swap two cells, or cross each other, have the same one.
    starts: Indices  # By agent.
    goals: Indices
    to_goal: Indices  # By agent and node: the fewest ticks alone, or FAR. Every start has a route.
