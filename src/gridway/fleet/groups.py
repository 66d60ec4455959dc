"""The agents in traffic that have arrived. Each rests on its goal, or in a group around a shared goal."""

import numpy as np

from gridway._kernels.fleet.pibt import Pibt
from gridway._kernels.fleet.traffic.gathering import Gathering
from gridway._kernels.fleet.traffic.guidance import Guidance
from gridway.base.arrays import Indices, Ints, Mask
from gridway.fleet.problem import FAR

# A member stops pushing if it has found no place in this many ticks, plus two per member of its group.
GATHERING_TICKS = 64


class Groups:
    """Decides which agents rest, and where. Its arrays are indexed by agent, except `trail`, which is by node.

    Attributes:
        goals: The controller's array of goals.
        preferred: The node that PIBT tries first for the agent.
        has_joined: Whether the agent is now on its goal, or in the group around it.
        has_arrived: Whether it has joined at any time since it got this goal.
        is_resting: Whether it has joined, or cannot reach its goal.
        unplaced: The ticks that it has spent looking for a place since it arrived.
        disturbed_at: The last tick at which it was still travelling, or that of an agent that pushed it, if later.
        is_disturbed: Whether a push has raised `disturbed_at` since it was last on its goal.
        trail: The `disturbed_at` of the last agent on the node.
    """

    def __init__(self, pibt: Pibt, guidance: Guidance, goals: Indices, node_count: int) -> None:
        agents = len(goals)
        self.gathering, self.guidance, self.goals = Gathering(pibt), guidance, goals
        self.is_cut_off = np.asarray(guidance.is_cut_off).view(bool)
        self.preferred, self.unplaced = np.full(agents, -1, np.int32), np.zeros(agents, np.int32)
        self.has_joined, self.has_arrived, self.is_resting, self.is_disturbed = np.zeros((4, agents), bool)
        self.disturbed_at, self.trail = np.zeros(agents, np.int64), np.zeros(node_count, np.int64)

    def reset(self, agents: Ints) -> None:
        """Take agents out of their groups, before their goals change."""
        if self.unplaced.any():  # A group that loses a member closes the gap.
            self.unplaced[np.isin(self.goals, self.goals[agents[self.has_arrived[agents]]])] = 0
        self.unplaced[agents] = self.has_joined[agents] = self.has_arrived[agents] = 0

    def take_returned(self, nodes: Indices) -> Ints:
        """Return the agents that are back on their goals after giving way, and clear their `is_disturbed`."""
        returned = np.flatnonzero((nodes == self.goals) & self.is_disturbed)
        self.is_disturbed[returned] = False
        return returned

    def gather(self, nodes: Indices) -> None:
        """Update the members of each group, and set their preferred nodes."""
        self.gathering.update_members(self.has_joined, self.is_cut_off)
        self.has_arrived |= self.has_joined
        has_given_up = self._give_up(nodes)
        self.is_resting[:], self.preferred[:] = self.has_joined | self.is_cut_off, nodes
        members = np.flatnonzero(self.has_joined).astype(np.int32)
        members = members[np.argsort(self.goals[members], kind="stable")]
        self.gathering.arrange(members, self.has_joined, has_given_up)
        self.unplaced += (self.preferred != nodes) | (self.has_arrived & ~self.is_resting)

    def record_pushes(self, before: Indices, after: Indices, tick: int) -> None:
        """Pass `disturbed_at` on to each pushed agent.

        This distinguishes passing traffic from livelock: if arrived agents only push one another, no value rises.
        """
        self.disturbed_at[~(self.has_arrived | self.is_cut_off)] = tick + 1
        self.trail[after] = self.disturbed_at
        pushed_at = self.trail[before]
        pushed = np.flatnonzero(pushed_at > self.disturbed_at)
        self.disturbed_at[pushed], self.is_disturbed[pushed], self.unplaced[pushed] = pushed_at[pushed], True, 0

    def _give_up(self, nodes: Indices) -> Mask:
        """Return a mask of the agents that stop looking for a place. A group's nearest one still heads for the goal."""
        has_given_up = self.unplaced > GATHERING_TICKS
        if has_given_up.any():
            _, groups, sizes = np.unique(self.goals, return_inverse=True, return_counts=True)
            has_given_up &= self.unplaced > GATHERING_TICKS + 2 * sizes[groups]
            remaining = np.where(self.is_cut_off, FAR, self.guidance.remaining)
            nearest = np.lexsort((remaining, groups))[np.cumsum(sizes) - sizes]
            self.has_joined |= has_given_up
            nearest = nearest[has_given_up[nearest]]
            self.has_joined[nearest] = nodes[nearest] == self.goals[nearest]
        return has_given_up
