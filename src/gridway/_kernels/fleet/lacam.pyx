"""A fleet's first plan, by lazy constraints addition search (LaCAM).

It is a depth-first search over configurations, in which PIBT proposes one successor at a time. Each return to a
configuration fixes the moves of its first few agents in a new way, and in the end those of all agents in every way. So
no successor is missed, and an empty stack proves that there is no plan.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free

from gridway._kernels.common.buffers cimport Stack, stack_up
from gridway._kernels.fleet.configurations cimport Configurations, bytes_held, forget, number_of, row_of
from gridway._kernels.common.random cimport random_below
from gridway._kernels.fleet.graph cimport successor
from gridway._kernels.fleet.pibt cimport Pibt

cdef enum:
    # Once in this many meetings with a known configuration, the search goes back to the start, to leave a bad region.
    RESTART_ODDS = 1000

# In a configuration's row, these follow the agents' nodes and then their order of priority.
cdef struct Notes:
    int32_t parent
    int32_t fixed  # How many agents have their moves fixed.
    int32_t way  # Which way of fixing them comes next, with a digit an agent.
    int32_t shift  # Added to every digit, so that no move is always tried first.


cdef class Lacam:
    cdef Pibt pibt
    cdef const int32_t[:, ::1] to_goal  # An agent has arrived wherever this is 0.
    cdef Configurations known
    cdef Stack waiting
    cdef Py_ssize_t agents
    cdef int32_t[::1] farthest_first, horizons
    cdef int32_t arrived
    cdef readonly bint is_past_horizon  # Some agent has been pushed to where its distances no longer guide it.

    def __init__(self, problem, seed):
        cdef const int32_t[::1] starts = problem.starts
        cdef Py_ssize_t agent
        self.pibt, self.agents, self.arrived = Pibt(problem.graph, starts.shape[0], seed), starts.shape[0], -1
        self.to_goal, self.pibt.goals = problem.to_goal, problem.goals.copy()
        for agent in range(self.agents):
            self.pibt.to_goal[agent].values = &self.to_goal[agent, 0]
        lone = problem.to_goal[np.arange(self.agents), problem.starts]
        self.farthest_first = np.argsort(-lone, kind="stable").astype(np.int32)
        self.horizons = lone + np.int32(problem.margin)
        self.known.agents, self.known.width = self.agents, 2 * self.agents + sizeof(Notes) // sizeof(int32_t)
        self.enter(&starts[0], -1)

    def __dealloc__(self):
        forget(&self.known)
        free(self.waiting.cells)

    cdef inline Notes* notes(self, int32_t number) noexcept nogil:
        return <Notes*>(row_of(&self.known, number) + 2 * self.agents)

    cdef int enter(self, const int32_t* nodes, int32_t parent) except -1 nogil:
        cdef int32_t fresh = self.known.count, number = number_of(&self.known, nodes)
        if number < fresh:
            return stack_up(&self.waiting, number if random_below(&self.pibt.random, RESTART_ODDS) else 0)
        self.notes(number)[0] = Notes(parent, 0, 0, random_below(&self.pibt.random, 1 << 20))
        if self.set_order(number, parent) == 0:
            self.arrived = number
        return stack_up(&self.waiting, number)

    cdef Py_ssize_t set_order(self, int32_t number, int32_t parent) noexcept nogil:
        """Whoever has been away from its goal the longest goes first. Returns how many are away."""
        cdef int32_t* nodes = row_of(&self.known, number)
        cdef int32_t* order = nodes + self.agents
        cdef int32_t* before = &self.farthest_first[0] if parent < 0 else row_of(&self.known, parent) + self.agents
        cdef Py_ssize_t rank, away = 0, home = 0
        cdef int32_t agent
        for rank in range(self.agents):
            if self.to_goal[before[rank], nodes[before[rank]]]:
                order[away] = before[rank]
                away += 1
        for rank in range(self.agents):
            agent = self.farthest_first[rank]
            self.is_past_horizon |= self.to_goal[agent, nodes[agent]] >= self.horizons[agent]
            if self.to_goal[agent, nodes[agent]] == 0:
                order[away + home] = agent
                home += 1
        return away

    cdef bint fix_moves(self, Notes* notes, const int32_t* order) noexcept nogil:
        """Claim the moves of the next way, and count on. Returns whether they are free of collisions."""
        cdef int32_t digits = notes.way, node, options, option
        cdef Py_ssize_t rank, move
        cdef bint is_clear = True, is_last = True
        for rank in range(notes.fixed):
            node, options = self.pibt.here[order[rank]], 1
            for move in range(self.pibt.moves):
                options += successor(&self.pibt.graph, node, move) >= 0
            is_last &= digits % options == options - 1
            option, move = (digits % options + (notes.shift >> (rank & 15))) % options, -1
            digits //= options
            while option >= 0:
                move += 1
                option -= self.pibt.target(node, move) >= 0
            is_clear = is_clear and self.pibt.claim(order[rank], move)
        notes.fixed, notes.way = notes.fixed + is_last, 0 if is_last else notes.way + 1
        return is_clear

    def advance(self, int64_t attempts):
        """Try up to this many successors."""
        cdef int32_t number
        cdef int32_t* nodes
        with nogil:
            while attempts and self.waiting.count and self.arrived < 0 and not self.is_past_horizon:
                attempts -= 1
                number = self.waiting.cells[self.waiting.count - 1]
                if self.notes(number).fixed > self.agents:
                    self.waiting.count -= 1
                    continue
                nodes = row_of(&self.known, number)
                self.pibt.begin(nodes)
                if self.fix_moves(self.notes(number), nodes + self.agents) and self.pibt.complete(nodes + self.agents):
                    self.enter(&self.pibt.there[0], number)

    @property
    def is_done(self):
        return self.arrived >= 0 or self.waiting.count == 0

    @property
    def memory(self):
        return bytes_held(&self.known) + self.waiting.capacity * sizeof(int32_t)

    def routes(self):
        """Nodes by agent and tick, or None if no plan has been found."""
        cdef int32_t number = self.arrived
        ticks = []
        while number >= 0:
            ticks.append(np.asarray(<int32_t[:self.agents]>row_of(&self.known, number)))
            number = self.notes(number).parent
        return np.stack(ticks[::-1], axis=1) if ticks else None
