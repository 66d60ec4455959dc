"""One tick of traffic (lifelong MAPF), on the nodes of a graph.

PIBT chooses the moves. `Priorities` orders the agents for it, `Groups` decides which agents rest, and `Escapes` takes
over an area where PIBT is deadlocked.
"""

import numpy as np

from gridway._kernels.fleet.pibt import Pibt
from gridway._kernels.fleet.traffic.areas import dead_ends
from gridway._kernels.fleet.traffic.guidance import Guidance
from gridway._kernels.fleet.traffic.lookahead import Lookahead
from gridway.base.arrays import Indices
from gridway.fleet.deadlocks import Escapes
from gridway.fleet.graph import FleetGraph
from gridway.fleet.groups import Groups
from gridway.fleet.priorities import Priorities

# After this many ticks without progress, an agent may back away to swap places with another.
SWAP_TICKS = 16
# After this many ticks without progress while promoted, an agent ignores the others' plans.
IGNORE_OTHERS_TICKS = 5
# After this many such ticks, it is assumed to be deadlocked.
DEADLOCK_TICKS = 30
# The fleet counts as busy for this many ticks after any goal changes.
BUSY_TICKS = 16


class Controller:
    """Moves all agents by one tick at a time. `nodes`, `goals` and `is_stalled` are indexed by agent."""

    def __init__(self, graph: FleetGraph, nodes: Indices, seed: int) -> None:
        agents = len(nodes)
        self.graph, self.nodes, self.seed, self.tick, self.last_change = graph, nodes, seed, 0, 0
        self.goals, self.is_stalled = np.full(agents, -1, np.int32), np.zeros(agents, bool)
        self.is_mid_step = False
        self.pibt = pibt = Pibt(graph, agents, seed)
        self.guidance, self.lookahead = Guidance(pibt, graph), Lookahead(pibt)
        self.groups = groups = Groups(pibt, self.guidance, self.goals, graph.node_count)
        self.priorities, self.escapes = Priorities(groups, self.guidance), Escapes(graph, self.guidance, self.goals)
        is_closed = self.escapes.is_closed
        pibt.enable_traffic(groups.preferred, groups.is_resting, self.is_stalled, is_closed, dead_ends(graph))
        pibt.place(nodes)

    def step(self, goals: Indices) -> None:
        """Advance by one tick. The agents move only at the end, so an interrupted step leaves them where they were."""
        groups, priorities = self.groups, self.priorities
        if self.is_mid_step:  # After an interrupt, the escapes may no longer match the agents' positions.
            self.escapes.clear()
        self.is_mid_step = True
        self.pibt.place(self.nodes)
        self._set_goals(goals)
        self.guidance.update(priorities.stalls)
        priorities.forget_stalls(groups.take_returned(self.nodes))
        groups.gather(self.nodes)
        priorities.update(self.nodes)
        self._plan_escapes()
        forced, order = self.escapes.forced_nodes(), priorities.order(self.nodes)
        self.is_stalled[:] = priorities.stalls >= SWAP_TICKS
        # An agent that was pushed off its goal has no right of way, so it takes no detour around the others.
        self.lookahead.plan(order, (priorities.promoted_stalls >= IGNORE_OTHERS_TICKS) | groups.has_arrived)
        nodes = self.pibt.tick(order, forced)
        self.escapes.advance()
        groups.record_pushes(self.nodes, nodes, self.tick)
        self.pibt.place(nodes)
        self.lookahead.advance()
        self.nodes, self.tick, self.is_mid_step = nodes, self.tick + 1, False

    def _set_goals(self, goals: Indices) -> None:
        changed = np.flatnonzero(goals != self.goals)
        if not len(changed):
            return
        self.last_change = self.tick
        self.groups.reset(changed)
        self.priorities.reset(changed)
        self.escapes.cancel_outdated(goals)
        self.goals[changed] = -1  # If this is interrupted, the next step repeats the change.
        for agent, goal in zip(changed.tolist(), goals[changed].tolist(), strict=True):
            self.guidance.set_goal(agent, goal)
        self.goals[:] = goals

    def _plan_escapes(self) -> None:
        """Plan an escape for the agent that has been deadlocked longest, or else check new goals for one-way traps."""
        groups, priorities, escapes = self.groups, self.priorities, self.escapes
        escapes.drop_finished()
        # Closing an area jams a busy fleet, so a busy fleet waits twice as long before it does so.
        is_busy, seed = self.tick - self.last_change < BUSY_TICKS, self.seed + self.tick
        is_overdue = priorities.promoted_stalls >= DEADLOCK_TICKS * (1 + is_busy)
        is_stuck = is_overdue & ~groups.is_resting & ~escapes.is_closed[self.nodes]
        if is_stuck.any():
            stuck = int(np.where(is_stuck, priorities.stalls, 0).argmax())
            routes_all = not is_busy or bool(groups.has_arrived[stuck])
            escapes.free(stuck, self.nodes, priorities.begin_attempt(stuck), routes_all, seed)
        elif self.last_change == self.tick and not escapes.active:
            escapes.avoid_traps(self.nodes, groups.is_resting, seed)
