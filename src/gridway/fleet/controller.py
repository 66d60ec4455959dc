"""One tick of traffic, on the nodes of a graph: who goes first, who rests, and who needs help."""

import numpy as np

from gridway._kernels.fleet.pibt import Pibt
from gridway._kernels.fleet.traffic.areas import dead_ends, nodes_around
from gridway._kernels.fleet.traffic.gathering import Gathering
from gridway._kernels.fleet.traffic.guidance import Guidance
from gridway._kernels.fleet.traffic.lookahead import Lookahead
from gridway.base.arrays import Indices, Mask
from gridway.fleet.deadlocks import Escape, find_escape
from gridway.fleet.graph import Graph
from gridway.fleet.problem import FAR

# After so many ticks in which it got no closer to its goal, an agent may be promoted, or may back away to swap.
PROMOTION_TICKS, SWAP_TICKS = 12, 16
# One agent is promoted at a time, and one more for each so many ticks of the longest wait.
TICKS_PER_PROMOTION = 150
# After so many such ticks while promoted, it ignores the others' plans, and then a deadlock is assumed.
IMPATIENT_TICKS, DEADLOCK_TICKS = 5, 30
# Each attempt to free an agent has 4 times the area and the work of the last, after twice the wait.
FIRST_AREA, LAST_LEVEL = 16, 5
MAX_ESCAPE_DISTANCES = 2**24
MAX_TRAP_NODES, TRAP_TURNS = 256, 8
# The fleet is busy for so many ticks after any goal changes.
BUSY_TICKS = 16
# A member of a group that has found no place in this many ticks, and two more per member of its group, stops pushing.
GATHERING_TICKS = 64


class Controller:
    """Its arrays are by agent, except `is_closed` and `trail`, which are by node.

    Attributes:
        stalls: The ticks since the agent last got closer to its goal than ever before.
        promoted: The ticks for which it has gone before the others, or 0.
        urged: Those of its stalled ticks in which it was promoted.
        attempts: How many searches have tried to free it.
        has_arrived: Whether it has ever reached its present goal, or the group round it.
        unplaced: The ticks that it has spent since then in looking for a place.
        disturbed_at: The last tick at which it had not arrived, or that of an agent who pushed it, if later.
        is_disturbed: Whether `disturbed_at` has risen since it was last on its goal.
        trail: The `disturbed_at` of the last agent on the node.
    """

    def __init__(self, graph: Graph, nodes: Indices, seed: int) -> None:
        agents = len(nodes)
        self.graph, self.nodes, self.seed, self.tick, self.last_change = graph, nodes, seed, 0, 0
        self.goals, self.wishes = np.full((2, agents), -1, np.int32)
        self.stalls, self.promoted, self.urged, self.attempts, self.unplaced = np.zeros((5, agents), np.int32)
        self.has_joined, self.is_resting, self.is_stalled = np.zeros((3, agents), bool)
        self.has_arrived, self.is_disturbed = np.zeros((2, agents), bool)
        self.disturbed_at, self.trail = np.zeros(agents, np.int64), np.zeros(graph.node_count, np.int64)
        self.is_mid_step = False
        self.is_closed = np.zeros(graph.node_count, bool)
        self.escapes: list[Escape] = []
        self.pibt = Pibt(graph, agents, seed)
        self.pibt.steer_by(self.wishes, self.is_resting, self.is_stalled, self.is_closed, dead_ends(graph))
        self.pibt.place(nodes)
        self.guidance, self.lookahead = Guidance(self.pibt, graph), Lookahead(self.pibt)
        self.gathering = Gathering(self.pibt)
        self.is_cut_off = np.asarray(self.guidance.is_cut_off).view(bool)

    @property
    def is_busy(self) -> bool:
        """Whether goals are still changing."""
        return self.tick - self.last_change < BUSY_TICKS

    def step(self, goals: Indices) -> None:
        """The agents move only at the end, so an interrupted step leaves them where they were."""
        if self.is_mid_step:  # After an interrupt, the escapes may be out of step with the agents.
            self.escapes, self.is_closed[:] = [], False
        self.is_mid_step = True
        self.pibt.place(self.nodes)
        self._set_goals(goals)
        self.guidance.update(self.stalls)
        self._rest_and_gather()
        self._promote()
        forced, order = self._follow_escapes(), self._order()
        self.is_stalled[:] = self.stalls >= SWAP_TICKS
        # An agent that was pushed off its goal has no right of way, so it takes no detour round the others.
        self.lookahead.plan(order, (self.urged >= IMPATIENT_TICKS) | self.has_arrived)
        nodes = self.pibt.tick(order, forced)
        for escape in self.escapes:
            escape.steps.pop()
        self._pass_on_disturbances(nodes)
        self.pibt.place(nodes)
        self.lookahead.advance()
        self.nodes, self.tick, self.is_mid_step = nodes, self.tick + 1, False

    def _set_goals(self, goals: Indices) -> None:
        changed = np.flatnonzero(goals != self.goals)
        if not len(changed):
            return
        self.last_change = self.tick
        if self.unplaced.any():  # A group that loses a member closes up again.
            self.unplaced[np.isin(self.goals, self.goals[changed[self.has_arrived[changed]]])] = 0
        for state in self.promoted, self.stalls, self.attempts, self.unplaced, self.has_joined, self.has_arrived:
            state[changed] = 0
        for escape in self.escapes:
            if goals[escape.stuck] != self.goals[escape.stuck]:
                escape.steps.clear()
        self.goals[changed] = -1  # So that an interrupted change is made again.
        for agent, goal in zip(changed.tolist(), goals[changed].tolist(), strict=True):
            self.guidance.set_goal(agent, goal)
        self.goals[:] = goals

    def _pass_on_disturbances(self, nodes: Indices) -> None:
        """Tell traffic from livelock: agents who only push one another off their places pass on nothing new."""
        self.disturbed_at[~(self.has_arrived | self.is_cut_off)] = self.tick + 1
        self.trail[nodes] = self.disturbed_at
        pushed_at = self.trail[self.nodes]
        pushed = np.flatnonzero(pushed_at > self.disturbed_at)
        self.disturbed_at[pushed], self.is_disturbed[pushed], self.unplaced[pushed] = pushed_at[pushed], True, 0

    def _rest_and_gather(self) -> None:
        is_home = self.nodes == self.goals
        returned = np.flatnonzero(is_home & self.is_disturbed)
        self.stalls[returned] = self.attempts[returned] = self.is_disturbed[returned] = 0
        self.gathering.enrol(self.has_joined, self.is_cut_off)
        self.has_arrived |= self.has_joined
        has_given_up = self._give_up(is_home)
        self.is_resting[:], self.wishes[:] = self.has_joined | self.is_cut_off, self.nodes
        members = np.flatnonzero(self.has_joined).astype(np.int32)
        members = members[np.argsort(self.goals[members], kind="stable")]
        self.gathering.arrange(members, self.has_joined, has_given_up)
        self.unplaced += (self.wishes != self.nodes) | (self.has_arrived & ~self.is_resting)
        self.stalls[self.has_joined & ~is_home] = 0

    def _give_up(self, is_home: Mask) -> Mask:
        """Those who have found no place push nobody. A group's nearest member still heads for the goal."""
        has_given_up = self.unplaced > GATHERING_TICKS
        if has_given_up.any():
            _, groups, sizes = np.unique(self.goals, return_inverse=True, return_counts=True)
            has_given_up &= self.unplaced > GATHERING_TICKS + 2 * sizes[groups]
            left = np.where(self.is_cut_off, FAR, self.guidance.left)
            nearest = np.lexsort((left, groups))[np.cumsum(sizes) - sizes]
            self.has_joined |= has_given_up
            nearest = nearest[has_given_up[nearest]]
            self.has_joined[nearest] = is_home[nearest]
        return has_given_up

    def _promote(self) -> None:
        """Let the few agents who have waited longest go first until they arrive. Many would only jam one another."""
        self.promoted[self.is_resting] = 0
        waits = np.where(self.is_resting | (self.promoted > 0), 0, self.stalls >> self.attempts)
        if waits.max() >= PROMOTION_TICKS and np.count_nonzero(self.promoted) <= waits.max() // TICKS_PER_PROMOTION:
            self.promoted[waits.argmax()] = 1
        self.promoted += self.promoted > 0
        self.urged += self.promoted > 0
        self.urged[self.stalls == 0] = 0

    def _order(self) -> Indices:
        """Promoted agents, those nearest their goals, those pushed off them, members of groups, and those who wait."""
        rank = np.where(self.promoted, -self.promoted, np.where(self.has_arrived, 2**30 - 1, self.guidance.left))
        rank[self.is_resting] = np.where(self.wishes == self.nodes, 2**31 - 1, 2**30)[self.is_resting]
        return np.argsort(rank, kind="stable").astype(np.int32)

    def _follow_escapes(self) -> Indices:
        """For each agent, the node that an escape takes it to, or -1."""
        forced = np.full(len(self.nodes), -1, np.int32)
        for escape in self.escapes:
            if not escape.steps:
                self.is_closed[escape.area] = False
        self.escapes = [escape for escape in self.escapes if escape.steps]
        # Closing an area jams a busy fleet, so that waits longer.
        is_stuck = (self.urged >= DEADLOCK_TICKS * (1 + self.is_busy)) & ~self.is_resting & ~self.is_closed[self.nodes]
        if is_stuck.any():
            self._free(int(np.where(is_stuck, self.stalls, 0).argmax()))
        elif self.last_change == self.tick and not self.escapes:
            self._avoid_traps()
        for escape in self.escapes:
            forced[escape.agents], self.is_closed[escape.area] = escape.steps[-1], True
        return forced

    def _free(self, stuck: int) -> None:
        size = FIRST_AREA * (turns := 4 ** min(int(self.attempts[stuck]), LAST_LEVEL))
        self.attempts[stuck] += 1
        self.urged[stuck] = self.promoted[stuck] = 0
        area = nodes_around(self.graph, self.nodes[stuck], size, self.is_closed)
        while len(area) * np.count_nonzero(np.isin(self.nodes, area)) > MAX_ESCAPE_DISTANCES:
            area = area[: len(area) // 2]
        self._plan_escape(stuck, area, turns, takes_all_home=not self.is_busy or bool(self.has_arrived[stuck]))

    def _avoid_traps(self) -> None:
        """A one-way move with no way back can shut an agent out for good, so a small map gets a full plan."""
        if self.graph.backward is self.graph.forward or self.graph.node_count > MAX_TRAP_NODES:
            return
        area = np.arange(self.graph.node_count, dtype=np.int32)
        moving = np.flatnonzero(~self.is_resting).tolist()
        if moving and any(FAR in self.guidance.distances(agent, area) for agent in range(len(self.nodes))):
            self._plan_escape(moving[0], area, TRAP_TURNS, takes_all_home=True)

    def _plan_escape(self, stuck: int, area: Indices, turns: int, takes_all_home: bool) -> None:
        has_own_goal = (np.bincount(self.goals)[self.goals] == 1) & takes_all_home
        facts = self.nodes, self.goals, has_own_goal, self.guidance.distances
        if escape := find_escape(self.graph, area, stuck, *facts, turns, self.seed + self.tick):
            self.escapes.append(escape)
