"""The first plan for a fleet, by LaCAM (lazy constraints addition search).

This is a depth-first search over configurations, in which PIBT generates one successor at a time. Each time the search
returns to a configuration, it constrains the moves of the first few agents differently, until it has tried every
combination for all agents. So no successor is missed, and an empty stack proves that there is no plan.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free

from gridway._kernels.common.buffers cimport Stack, stack_up
from gridway._kernels.fleet.configurations cimport Configurations, bytes_used, free_configurations, number_of, row_of
from gridway._kernels.common.random cimport random_below
from gridway._kernels.fleet.graph cimport successor
from gridway._kernels.fleet.pibt cimport Pibt

cdef enum:
    # On reaching a known configuration, restart with a probability of 1 in this many, to leave a bad region.
    RESTART_ODDS = 1000

# In a configuration's row, these follow the agents' nodes and then their order of priority.
cdef struct LowLevelState:
    int32_t parent
    int32_t fixed  # How many agents have their moves fixed.
    int32_t combination  # The next combination of moves to try, with one digit per agent.
    int32_t shift  # Added to every digit, so that no move is always tried first.


cdef class Lacam:
    cdef Pibt pibt
    cdef const int32_t[:, ::1] to_goal  # An agent has arrived wherever this is 0.
    cdef Configurations known
    cdef Stack stack
    cdef Py_ssize_t agents
    cdef int32_t[::1] farthest_first, horizons
    cdef int32_t solution
    cdef readonly bint is_past_horizon  # Some agent has been pushed to where its distances no longer guide it.

    def __init__(self, problem, seed):
        cdef const int32_t[::1] starts = problem.starts
        cdef Py_ssize_t agent
        self.pibt, self.agents, self.solution = Pibt(problem.graph, starts.shape[0], seed), starts.shape[0], -1
        self.to_goal, self.pibt.goals = problem.to_goal, problem.goals.copy()
        for agent in range(self.agents):
            self.pibt.to_goal[agent].values = &self.to_goal[agent, 0]
        distances = problem.to_goal[np.arange(self.agents), problem.starts]
        self.farthest_first = np.argsort(-distances, kind="stable").astype(np.int32)
        self.horizons = distances + np.int32(problem.margin)
        self.known.agents, self.known.width = self.agents, 2 * self.agents + sizeof(LowLevelState) // sizeof(int32_t)
        self.enter(&starts[0], -1)

    def __dealloc__(self):
        free_configurations(&self.known)
        free(self.stack.cells)

    cdef inline LowLevelState* low_level(self, int32_t number) noexcept nogil:
        return <LowLevelState*>(row_of(&self.known, number) + 2 * self.agents)

    cdef int enter(self, const int32_t* nodes, int32_t parent) except -1 nogil:
        cdef int32_t next_number = self.known.count, number = number_of(&self.known, nodes)
        if number < next_number:
            return stack_up(&self.stack, number if random_below(&self.pibt.random, RESTART_ODDS) else 0)
        self.low_level(number)[0] = LowLevelState(parent, 0, 0, random_below(&self.pibt.random, 1 << 20))
        if self.set_order(number, parent) == 0:
            self.solution = number
        return stack_up(&self.stack, number)

    cdef Py_ssize_t set_order(self, int32_t number, int32_t parent) noexcept nogil:
        """Put first the agents that have been away from their goals the longest. Returns how many are away."""
        cdef int32_t* nodes = row_of(&self.known, number)
        cdef int32_t* order = nodes + self.agents
        cdef int32_t* before = &self.farthest_first[0] if parent < 0 else row_of(&self.known, parent) + self.agents
        cdef Py_ssize_t rank, away = 0, at_goal = 0
        cdef int32_t agent
        for rank in range(self.agents):
            if self.to_goal[before[rank], nodes[before[rank]]]:
                order[away] = before[rank]
                away += 1
        for rank in range(self.agents):
            agent = self.farthest_first[rank]
            self.is_past_horizon |= self.to_goal[agent, nodes[agent]] >= self.horizons[agent]
            if self.to_goal[agent, nodes[agent]] == 0:
                order[away + at_goal] = agent
                at_goal += 1
        return away

    cdef bint fix_moves(self, LowLevelState* low_level, const int32_t* order) noexcept nogil:
        """Claim the next combination of moves, and advance the counter. Returns whether they are collision-free."""
        cdef int32_t digits = low_level.combination, node, options, option
        cdef Py_ssize_t rank, move
        cdef bint is_clear = True, is_last = True
        for rank in range(low_level.fixed):
            node, options = self.pibt.here[order[rank]], 1
            for move in range(self.pibt.moves):
                options += successor(&self.pibt.graph, node, move) >= 0
            is_last &= digits % options == options - 1
            option, move = (digits % options + (low_level.shift >> (rank & 15))) % options, -1
            digits //= options
            while option >= 0:
                move += 1
                option -= self.pibt.target(node, move) >= 0
            is_clear = is_clear and self.pibt.claim(order[rank], move)
        low_level.fixed, low_level.combination = low_level.fixed + is_last, 0 if is_last else low_level.combination + 1
        return is_clear

    def advance(self, int64_t attempts):
        """Try up to this many successors."""
        cdef int32_t number
        cdef int32_t* nodes
        cdef int32_t* order
        with nogil:
            while attempts and self.stack.count and self.solution < 0 and not self.is_past_horizon:
                attempts -= 1
                number = self.stack.cells[self.stack.count - 1]
                if self.low_level(number).fixed > self.agents:
                    self.stack.count -= 1
                    continue
                nodes = row_of(&self.known, number)
                self.pibt.begin(nodes)
                order = nodes + self.agents
                if self.fix_moves(self.low_level(number), order) and self.pibt.complete(order):
                    self.enter(&self.pibt.there[0], number)

    @property
    def is_done(self):
        return self.solution >= 0 or self.stack.count == 0

    @property
    def memory(self):
        return bytes_used(&self.known) + self.stack.capacity * sizeof(int32_t)

    def routes(self):
        """Nodes by agent and tick, or None if no plan has been found."""
        cdef int32_t number = self.solution
        ticks = []
        while number >= 0:
            ticks.append(np.asarray(<int32_t[:self.agents]>row_of(&self.known, number)))
            number = self.low_level(number).parent
        return np.stack(ticks[::-1], axis=1) if ticks else None
