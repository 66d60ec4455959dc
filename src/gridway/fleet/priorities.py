"""The order in which PIBT moves the agents in traffic."""

import numpy as np

from gridway._kernels.fleet.traffic.guidance import Guidance
from gridway.base.arrays import Indices, Ints
from gridway.fleet.groups import Groups

# An agent may be promoted after this many ticks without progress.
PROMOTION_TICKS = 12
# One agent is promoted at a time, plus one more for every this many ticks of the longest wait.
TICKS_PER_PROMOTION = 150


class Priorities:
    """Tracks each agent's progress, and promotes a few stalled agents so that they move before all others.

    Attributes:
        stalls: The ticks since the agent last got closer to its goal than ever before.
        promoted: The ticks for which it has been promoted, or 0.
        promoted_stalls: How many of its stalled ticks it has spent promoted.
        attempts: How many escapes have been tried for it. Each one doubles the wait for its next promotion.
    """

    def __init__(self, groups: Groups, guidance: Guidance) -> None:
        self.groups, self.guidance = groups, guidance
        self.stalls, self.promoted, self.promoted_stalls, self.attempts = np.zeros((4, len(groups.goals)), np.int32)

    def reset(self, agents: Ints) -> None:
        """Start again for agents that have new goals."""
        self.promoted[agents] = self.stalls[agents] = self.attempts[agents] = 0

    def forget_stalls(self, agents: Ints) -> None:
        self.stalls[agents] = self.attempts[agents] = 0

    def begin_attempt(self, agent: int) -> int:
        """End an agent's promotion because an escape will be tried. Returns the number of earlier attempts."""
        self.attempts[agent] += 1
        self.promoted_stalls[agent] = self.promoted[agent] = 0
        return int(self.attempts[agent]) - 1

    def update(self, nodes: Indices) -> None:
        """Promote the few agents that have waited longest, until they arrive. Many would only block one another."""
        groups = self.groups
        self.stalls[groups.has_joined & (nodes != groups.goals)] = 0
        self.promoted[groups.is_resting] = 0
        waits = np.where(groups.is_resting | (self.promoted > 0), 0, self.stalls >> self.attempts)
        if waits.max() >= PROMOTION_TICKS and np.count_nonzero(self.promoted) <= waits.max() // TICKS_PER_PROMOTION:
            self.promoted[waits.argmax()] = 1
        self.promoted += self.promoted > 0
        self.promoted_stalls += self.promoted > 0
        self.promoted_stalls[self.stalls == 0] = 0

    def order(self, nodes: Indices) -> Indices:
        """Return the agents from highest priority to lowest.

        Promoted agents come first, then travelling agents by distance to their goals, then agents that were pushed off
        their goals, then group members that want to move, and last those that want to wait.
        """
        groups = self.groups
        rank = np.where(self.promoted, -self.promoted, np.where(groups.has_arrived, 2**30 - 1, self.guidance.remaining))
        rank[groups.is_resting] = np.where(groups.preferred == nodes, 2**31 - 1, 2**30)[groups.is_resting]
        return np.argsort(rank, kind="stable").astype(np.int32)
