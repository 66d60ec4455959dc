"""Works out the distances of a search.index.cell_hierarchy.CellHierarchy, and checks its shortcuts on the way.

The index holds no distance, so each one here is the price of a route that is open on this very grid.
"""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t

from gridway._kernels.common.bucket_queue cimport free_queue, is_empty, pop, push, restart
from gridway._kernels.common.interruptible cimport spend


cdef class CellArcs:
    def __init__(self, index, steps, by_rank, double typical_step):
        """Everything but the meeting of the shortcuts' halves has been checked."""
        self.ranks, self.steps, self.firsts = index.ranks, index.steps, index.firsts
        self.ends, self.middles, self.by_rank = index.ends, index.middles, by_rank
        self.deltas, self.lengths, self.costs = steps.deltas, steps.lengths, steps.costs
        self.first_core, self.weights = len(index.ranks) - index.core, np.empty(len(index.ends))
        self.per_key = self.queue.per_key = 4 / typical_step
        self.weigh_shortcuts(np.empty(len(index.ends), np.int32))
        self.table = np.full((index.core, index.core), INFINITY)
        self.before = np.empty((index.core, index.core), np.uint16)

    def __dealloc__(self):
        free_queue(&self.queue)

    cdef int32_t arc_between(self, int32_t tail, int32_t head) noexcept nogil:
        """A shortcut's place, or -1 less a step's move, or MISSING."""
        cdef bint is_upward = self.ranks[head] >= min(self.ranks[tail], self.first_core)
        cdef int32_t row = 2 * tail + OUT if is_upward else 2 * head + IN, arc, move
        for move in range(<int32_t>self.deltas.shape[0]):
            if self.steps[row] >> move & 1 and self.deltas[move] == head - tail:
                return -1 - move
        for arc in range(self.firsts[row], self.firsts[row + 1]):
            if self.ends[arc] == (head if is_upward else tail):
                return arc
        return MISSING

    cdef double weight_of(self, int32_t arc, int32_t head) noexcept nogil:
        return self.weights[arc] if arc >= 0 else self.lengths[-1 - arc] * self.costs[head]

    cdef int weigh_shortcuts(self, int32_t[::1] spans) except -1 nogil:
        """A shortcut's halves belong to its middle, which ranks below both its ends, and so they are weighed first."""
        cdef int32_t rank, cell, arc, tail, head, middle, first, second
        cdef int64_t span
        for rank in range(<int32_t>self.ranks.shape[0]):
            cell = self.by_rank[rank]
            for arc in range(self.firsts[2 * cell], self.firsts[2 * cell + 2]):
                tail, head, middle = cell, self.ends[arc], self.middles[arc]
                if arc >= self.firsts[2 * cell + IN]:
                    tail, head = head, tail
                first, second = self.arc_between(tail, middle), self.arc_between(middle, head)
                if (
                    tail == head or first == MISSING or second == MISSING
                    or self.ranks[middle] >= min(self.ranks[tail], self.ranks[head], self.first_core)
                    or self.ranks[self.ends[arc]] < min(rank, self.first_core)
                ):
                    with gil:
                        raise ValueError("a shortcut's halves do not meet")
                span = <int64_t>(spans[first] if first >= 0 else 1) + (spans[second] if second >= 0 else 1)
                if span > 2 * self.ranks.shape[0]:
                    with gil:
                        raise ValueError("a shortcut is longer than any route")
                spans[arc] = <int32_t>span
                self.weights[arc] = self.weight_of(first, middle) + self.weight_of(second, head)
                spend(&self.meter, 32)
        return 0

    def core_graph(self):
        """Where each core cell's arcs begin, and their ends and weights, with cells numbered within the core."""
        cdef int32_t cell, arc, move, head
        firsts, ends, weights = [0], [], []
        for cell in self.by_rank[self.first_core:]:
            arcs = [(arc, self.ends[arc]) for arc in range(self.firsts[2 * cell], self.firsts[2 * cell + 1])]
            for move in range(<int32_t>self.deltas.shape[0]):
                if self.steps[2 * cell] >> move & 1:
                    arcs.append((-1 - move, cell + self.deltas[move]))
            for arc, head in arcs:
                if self.ranks[head] < self.first_core:
                    raise ValueError("an arc leads out of the core")
                ends.append(self.ranks[head] - self.first_core)
                weights.append(self.weight_of(arc, head))
            firsts.append(len(ends))
        return np.array(firsts, np.int32), np.array(ends, np.int32), np.array(weights, np.float64)

    def fill_row(self, int32_t source, const int32_t[::1] firsts, const int32_t[::1] ends, const double[::1] weights):
        """Dijkstra's search of `core_graph`."""
        cdef double* distance = &self.table[source, 0]
        cdef double so_far
        cdef int32_t node, arc
        with nogil:
            restart(&self.queue, 0)
            distance[source] = 0
            push(&self.queue, 0, source)
            while not is_empty(&self.queue):
                node = pop(&self.queue)
                so_far = distance[node]
                if self.queue.last == so_far:
                    for arc in range(firsts[node], firsts[node + 1]):
                        if so_far + weights[arc] < distance[ends[arc]]:
                            distance[ends[arc]], self.before[source, ends[arc]] = so_far + weights[arc], <uint16_t>node
                            push(&self.queue, so_far + weights[arc], ends[arc])
