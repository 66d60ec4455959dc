"""Trees of best routes from sample nodes, which tell the node that most routes pass (Delling and others).

A slot stands for the route from its tree's root to its node. Taking a node cuts off every route
that passes it, so the next one taken is the best for the routes that are left.
"""

import numpy as np

from libc.stdint cimport int32_t
from libc.stdlib cimport free

from gridway._kernels.queue cimport free_queue, pop, push, restart
from gridway._kernels.support cimport Stack, grown

cdef enum:
    NONE = -1


cdef class Samples:
    def __init__(self, int32_t nodes):
        self.score = np.empty(nodes, np.int64)
        self.latest, self.sizes, self.free_slot = np.empty((3, nodes), np.int32)
        self.clear()

    def __dealloc__(self):
        free(self.slots)
        free_queue(&self.queue)

    cdef void clear(self) noexcept nogil:
        self.score[:] = 0
        self.latest[:] = NONE
        self.count = self.routes = 0

    cdef int add_tree(self, Stack* tree, const int32_t* parents) except -1 nogil:
        """`tree` lists its nodes with the root first and each parent before its children."""
        cdef int32_t node, place, parent, size
        cdef size_t at
        if self.count + tree.count > self.capacity:
            self.slots = <Slot*>grown(self.slots, &self.capacity, self.count + tree.count, sizeof(Slot))
        for at in range(tree.count):
            self.sizes[tree.cells[at]] = 1
        for at in reversed(range(1, tree.count)):
            self.sizes[parents[tree.cells[at]]] += self.sizes[tree.cells[at]]
        for at in range(tree.count):
            node, place, parent = tree.cells[at], <int32_t>self.count, NONE
            size = self.sizes[node]
            if at:
                place, parent = self.free_slot[parents[node]], self.latest[parents[node]]
                self.free_slot[parents[node]] += size
            self.slots[place] = Slot(node, parent, size, size, self.latest[node])
            self.latest[node], self.free_slot[node] = place, place + 1
            self.score[node] += size
        self.count += tree.count
        self.routes += tree.count
        return 0

    cdef int rank(self) except -1 nogil:
        """Call this once the trees are added. Scores then only fall, so their keys only rise."""
        cdef int32_t node
        self.top = 1
        for node in range(<int32_t>self.score.shape[0]):
            self.top = max(self.top, self.score[node])
        self.queue.per_key = 4000.0 / self.top
        restart(&self.queue, 0)
        for node in range(<int32_t>self.score.shape[0]):
            if self.score[node]:
                push(&self.queue, self.top - self.score[node], node)
        return 0

    cdef int32_t take_best(self) except -1 nogil:
        """The node on the most routes, of which some must be left."""
        cdef int32_t node = pop(&self.queue), place
        while self.queue.last < self.top - self.score[node]:
            push(&self.queue, self.top - self.score[node], node)
            node = pop(&self.queue)
        place = self.latest[node]
        while place != NONE:
            if self.slots[place].routes:
                cut(self, place)
            place = self.slots[place].previous
        return node


cdef inline void cut(Samples samples, int32_t place) noexcept nogil:
    cdef Slot* slots = samples.slots
    cdef int32_t routes = slots[place].routes, above = slots[place].parent, end = place + slots[place].span
    samples.routes -= routes
    while above != NONE:
        slots[above].routes -= routes
        samples.score[slots[above].node] -= routes
        above = slots[above].parent
    while place < end:
        samples.score[slots[place].node] -= slots[place].routes
        slots[place].routes, place = 0, place + (1 if slots[place].routes else slots[place].span)
