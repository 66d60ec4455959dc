"""An optimal plan for a very small problem, by A* over the joint state space of all agents.

An agent's state is twice its node, plus one once it has stopped permanently on its goal. A tick costs one for each
agent that has not stopped. The sum of the agents' individual distances is a consistent heuristic, so the smallest
f-value in the queue is a lower bound.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free

from gridway._kernels.fleet.configurations cimport Configurations, bytes_used, free_configurations, number_of, row_of
from gridway._kernels.fleet.graph cimport GraphView, midpoint_of, successor, view_graph
from gridway._kernels.fleet.heuristics cimport FAR
from gridway._kernels.fleet.label_heap cimport LabelHeap, Queued, dequeue, enqueue
cdef struct Record:
    int32_t parent, cost, is_expanded


cdef class JointSearch:
    cdef object problem
    cdef GraphView graph
    cdef const int32_t[:, ::1] to_goal
    cdef int32_t[::1] before, after
    cdef uint8_t[::1] is_claimed, is_crossed
    cdef Configurations known
    cdef LabelHeap heap
    cdef Py_ssize_t agents
    cdef int32_t parent, solution
    cdef int64_t work
    cdef readonly int64_t lower_bound

    def __init__(self, problem):
        self.problem, starts, self.to_goal = problem, problem.starts, problem.to_goal
        view_graph(&self.graph, problem.graph)
        self.agents, self.parent, self.solution = len(starts), -1, -1
        self.before, self.after = 2 * starts, 2 * starts
        self.is_claimed = np.zeros(self.graph.node_count, np.uint8)
        self.is_crossed = np.zeros(self.graph.midpoint_count, np.uint8)
        self.known.agents, self.known.width = self.agents, self.agents + sizeof(Record) // sizeof(int32_t)
        self.relax(0, problem.to_goal[np.arange(self.agents), starts].sum())

    def __dealloc__(self):
        free_configurations(&self.known)
        free(self.heap.items)

    cdef inline Record* record(self, int32_t number) noexcept nogil:
        return <Record*>(row_of(&self.known, number) + self.agents)

    cdef int relax(self, int32_t cost, int32_t heuristic) except -1 nogil:
        cdef int32_t next_number = self.known.count, number = number_of(&self.known, &self.after[0])
        if number == next_number or cost < self.record(number).cost:
            self.record(number)[0] = Record(self.parent, cost, False)
            enqueue(&self.heap, <uint64_t>(cost + heuristic) << 32 | <uint64_t>heuristic, number)
        return 0

    cdef int branch(self, Py_ssize_t agent, int32_t cost, int32_t heuristic) except -1 nogil:
        """Generate every combination of moves for this agent and the later ones."""
        cdef Py_ssize_t move
        cdef int32_t node, target, midpoint
        self.work += 1
        if agent == self.agents:
            return self.relax(cost, heuristic)
        node = self.before[agent] >> 1
        if self.to_goal[agent, node] == 0:
            self.place(agent, 2 * node + 1, cost, heuristic)
        if self.before[agent] & 1:
            return 0
        self.place(agent, 2 * node, cost + 1, heuristic)
        for move in range(self.graph.moves):
            target, midpoint = successor(&self.graph, node, move), midpoint_of(&self.graph, node, move)
            if target >= 0 and not self.is_crossed[midpoint]:
                self.is_crossed[midpoint] = True
                self.place(agent, 2 * target, cost + 1, heuristic)
                self.is_crossed[midpoint] = False
        return 0

    cdef int place(self, Py_ssize_t agent, int32_t state, int32_t cost, int32_t heuristic) except -1 nogil:
        cdef int32_t node = state >> 1
        if not self.is_claimed[node] and self.to_goal[agent, node] < FAR:
            self.is_claimed[node], self.after[agent] = True, state
            self.branch(agent + 1, cost, heuristic + self.to_goal[agent, node])
            self.is_claimed[node] = False
        return 0

    def advance(self, int64_t work):
        """Search for about this much work, in moves tried."""
        cdef Py_ssize_t agent
        cdef uint64_t key
        self.work = 0
        with nogil:
            while self.work < work and self.heap.count and self.solution < 0:
                key = self.heap.items[0].key
                self.parent, self.lower_bound = dequeue(&self.heap), key >> 32
                if key & 0xFFFFFFFFULL == 0:
                    self.solution = self.parent
                elif not self.record(self.parent).is_expanded:
                    self.record(self.parent).is_expanded = True
                    for agent in range(self.agents):
                        self.before[agent] = row_of(&self.known, self.parent)[agent]
                    self.branch(0, self.record(self.parent).cost, 0)

    @property
    def is_done(self):
        return self.solution >= 0 or self.heap.count == 0

    @property
    def memory(self):
        return bytes_used(&self.known) + self.heap.capacity * sizeof(Queued)

    def routes(self):
        """Nodes by agent and tick, or None if no plan has been found."""
        cdef int32_t number = self.solution
        ticks = []
        while number >= 0:
            ticks.append(np.asarray(<int32_t[:self.agents]>row_of(&self.known, number)) >> 1)
            number = self.record(number).parent
        return np.stack(ticks[::-1], axis=1) if ticks else None
