"""Each agent's preferred move, from a plan for the next few ticks that avoids the others' plans where that is cheap.

PIBT alone sees one tick ahead. A plan pays a penalty for each collision with another, instead of avoiding all of them,
so one always exists, and PIBT still decides the real moves. A step costs its regret: how much worse it is than the best
step from that node. Dijkstra's search over (tick, node) then goes straight on wherever nothing blocks it.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport free

from gridway._kernels.common.interruptible cimport Meter, spend
from gridway._kernels.common.random cimport random_below
from gridway._kernels.fleet.graph cimport GraphView, midpoint_of, successor
from gridway._kernels.fleet.heuristics cimport FAR, UNKNOWN, Distances, distance_at, step_cost
from gridway._kernels.fleet.label_heap cimport LabelHeap, dequeue, enqueue
from gridway._kernels.fleet.pibt cimport Pibt

cdef enum:
    RING = 16  # Ticks are stored modulo this.
    WINDOW = 8  # The ticks in a new plan.
    MIN_PLAN_TICKS = 5  # A plan this short is replaced, and so is one that collides within this many ticks.
    SWEEPS = 2  # Passes over all agents per tick. The second lets early agents react to later agents' plans.
    MAX_EXPANSIONS = 80
    MAX_STATES = 1024
    # Costs in sixteenths of a step with no traffic. They were tuned together with those of `step_cost`.
    COLLISION_COST = 90
    WAIT_COST = 34
    RESTING_COST = 20  # A resting agent can be pushed aside, so it is not worth waiting for.

cdef struct State:
    int32_t node, midpoint, cost
    int32_t parent, ticks
    bint is_closed

cdef struct Step:
    int32_t node, midpoint  # A wait has the midpoint -1.


@cython.final
cdef class Lookahead:
    cdef Pibt pibt
    cdef GraphView graph
    cdef Meter meter
    cdef int64_t tick
    cdef uint8_t[:, ::1] visits, crossings  # By node or midpoint, and by tick: how many plans use it.
    cdef int32_t[:, :, ::1] plans  # By agent and tick: a Step.
    cdef int32_t[::1] lengths, goals  # By agent: the steps left in its plan, and the goal that it was made for.
    cdef int32_t[:, ::1] options  # By move: its target, its midpoint and its total.
    cdef uint16_t[:, ::1] state_numbers  # By node and tick. An entry counts only if that state agrees with it.
    cdef State states[MAX_STATES]
    cdef int32_t state_count
    cdef LabelHeap heap

    def __init__(self, Pibt pibt):
        self.pibt, self.graph = pibt, pibt.graph
        self.visits = np.zeros((self.graph.node_count, RING), np.uint8)
        self.crossings = np.zeros((self.graph.midpoint_count, RING), np.uint8)
        self.state_numbers = np.zeros((self.graph.node_count, RING), np.uint16)
        self.plans = np.zeros((pibt.agents, RING, 2), np.int32)
        self.lengths, self.goals = np.zeros((2, pibt.agents), np.int32)
        self.options = np.zeros((self.graph.moves, 3), np.int32)

    def __dealloc__(self):
        free(self.heap.items)

    def advance(self):
        """Drop the step that each agent has just taken, or its whole plan if it did something else."""
        cdef int32_t agent
        for agent in range(self.pibt.agents):
            if self.lengths[agent] and self.step(agent, 1).node == self.pibt.here[agent]:
                self.count_step(agent, 1, -1)
                self.lengths[agent] -= 1
            else:
                self.drop(agent)
        self.tick += 1

    def plan(self, const int32_t[::1] order, const uint8_t[::1] ignores_others):
        """Set the preferred node of each agent that is not resting. One that ignores the others gets none."""
        cdef Py_ssize_t rank, sweep
        cdef int32_t agent
        with nogil:
            for sweep in range(SWEEPS):
                for rank in range(self.pibt.agents):
                    agent = order[rank]
                    if self.pibt.is_resting[agent]:
                        self.drop(agent)
                    elif self.needs_plan(agent, sweep == 0):
                        self.search(agent, 0 if ignores_others[agent] else COLLISION_COST)
            for agent in range(self.pibt.agents):
                if self.lengths[agent] and not ignores_others[agent]:
                    self.pibt.preferred[agent] = self.step(agent, 1).node
                elif not self.pibt.is_resting[agent]:
                    self.pibt.preferred[agent] = -1

    cdef inline Step* step(self, int32_t agent, int32_t ticks) noexcept nogil:
        return <Step*>&self.plans[agent, (self.tick + ticks) & (RING - 1), 0]

    cdef inline void count_step(self, int32_t agent, int32_t ticks, int change) noexcept nogil:
        cdef Step* step = self.step(agent, ticks)
        self.visits[step.node, (self.tick + ticks) & (RING - 1)] += change
        if step.midpoint >= 0:
            self.crossings[step.midpoint, (self.tick + ticks) & (RING - 1)] += change

    cdef inline int32_t collisions(self, Step step, int32_t ticks, int32_t own) noexcept nogil:
        """How many other plans collide with a step. `own` is 1 if the step itself is counted."""
        cdef int64_t at = (self.tick + ticks) & (RING - 1)
        return self.visits[step.node, at] - own + (self.crossings[step.midpoint, at] - own if step.midpoint >= 0 else 0)

    cdef void drop(self, int32_t agent) noexcept nogil:
        while self.lengths[agent]:
            self.count_step(agent, self.lengths[agent], -1)
            self.lengths[agent] -= 1

    cdef bint needs_plan(self, int32_t agent, bint is_first_sweep) noexcept nogil:
        cdef int32_t length = self.lengths[agent], ticks
        if self.goals[agent] != self.pibt.goals[agent] or (is_first_sweep and length <= MIN_PLAN_TICKS):
            return True
        for ticks in range(1, min(length, <int32_t>MIN_PLAN_TICKS) + 1):
            if self.collisions(self.step(agent, ticks)[0], ticks, 1):
                return True
        return False

    cdef int search(self, int32_t agent, int32_t penalty) except -1 nogil:
        cdef const Distances* table = &self.pibt.to_goal[agent]
        cdef int32_t number, last = 0, goal = self.pibt.goals[agent], expanded = 0
        cdef State* state
        self.drop(agent)
        self.states[0], self.state_count, self.heap.count = State(self.pibt.here[agent], -1, 0, -1, 0, False), 1, 0
        enqueue(&self.heap, 0, 0)
        while self.heap.count and expanded < MAX_EXPANSIONS:
            number = dequeue(&self.heap)
            state = &self.states[number]
            if state.is_closed:
                continue
            state.is_closed = True
            if state.ticks > self.states[last].ticks or state.node == goal:
                last = number
            if state.ticks == WINDOW or state.node == goal:
                break
            self.expand(table, number, penalty)
            expanded += 1
        self.goals[agent], self.lengths[agent] = goal, self.states[last].ticks
        while last:
            state = &self.states[last]
            self.step(agent, state.ticks)[0] = Step(state.node, state.midpoint)
            self.count_step(agent, state.ticks, 1)
            last = state.parent
        return spend(&self.meter, expanded * self.graph.moves)

    cdef inline int expand(self, const Distances* table, int32_t number, int32_t penalty) except -1 nogil:
        cdef int32_t node = self.states[number].node, here = distance_at(table, node), best = FAR, count = 0
        cdef int32_t target, distance, midpoint, total, at, unit = self.pibt.flows.unit
        cdef Py_ssize_t move
        for move in range(self.graph.moves):
            target = successor(&self.graph, node, move)
            distance = FAR if target < 0 else distance_at(table, target)
            if distance < UNKNOWN:
                midpoint = midpoint_of(&self.graph, node, move)
                total = distance + step_cost(self.pibt.flows, node, target, midpoint)
                # The table may be older than the costs, and a step away from the goal must never look free.
                if distance < here:
                    best = min(best, total)
                else:
                    total = -total
                self.options[count, 0], self.options[count, 1], self.options[count, 2] = target, midpoint, total
                count += 1
        self.relax(number, Step(node, -1), WAIT_COST, penalty)
        for at in range(count):
            total = self.options[at, 2]
            total = total - best if total > 0 else max(-total - best, unit)
            total = min(total, 1 << 16) << 4 >> self.pibt.flows.unit_bits
            self.relax(number, Step(self.options[at, 0], self.options[at, 1]), total, penalty)
        return 0

    cdef inline int relax(self, int32_t parent, Step step, int32_t regret, int32_t penalty) except -1 nogil:
        cdef int32_t ticks = self.states[parent].ticks + 1, number = self.state_numbers[step.node, ticks]
        cdef int32_t cost = self.states[parent].cost + regret + penalty * self.collisions(step, ticks, 0)
        cdef int32_t agent_at = self.pibt.agent_at[step.node]
        if agent_at >= 0 and self.pibt.is_resting[agent_at] and step.midpoint >= 0:
            cost += RESTING_COST
        if number < self.state_count and self.states[number].node == step.node and self.states[number].ticks == ticks:
            if cost >= self.states[number].cost or self.states[number].is_closed:
                return 0
        elif self.state_count == MAX_STATES:
            return 0
        else:
            number = self.state_numbers[step.node, ticks] = self.state_count
            self.state_count += 1
        self.states[number] = State(step.node, step.midpoint, cost, parent, ticks, False)
        # Later ticks are favoured a little, which saves many expansions.
        cdef uint64_t key = <uint64_t>(cost + WINDOW - ticks) << 8 | (WINDOW - ticks)
        return enqueue(&self.heap, key << 8 | random_below(&self.pibt.random, 256), number)
