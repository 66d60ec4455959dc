"""An undirected graph that can change, with Dijkstra's algorithm. Both steps of building an index use it."""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libc.stdlib cimport calloc, free, realloc

from gridway._kernels.common.bucket_queue cimport free_queue, push, restart
from gridway._kernels.common.buffers cimport Stack, stack_up


cdef int append_arc(Arcs* arcs, double weight, int32_t end, int32_t edge) except -1 nogil:
    cdef Arc* items
    if arcs.count == arcs.capacity:
        # There are many lists and most stay short, so they start small.
        items = <Arc*>realloc(arcs.items, (arcs.capacity + arcs.capacity // 2 + 4) * sizeof(Arc))
        if items == NULL:
            with gil:
                raise MemoryError("no memory is left for the index")
        arcs.items, arcs.capacity = items, arcs.capacity + arcs.capacity // 2 + 4
    arcs.items[arcs.count] = Arc(weight, end, edge)
    arcs.count += 1
    return 0


cdef object as_array(Stack* stack):
    return np.array(<int32_t[:stack.count]>stack.cells) if stack.count else np.empty(0, np.int32)


cdef void free_arcs(Arcs* arcs, int32_t nodes) noexcept nogil:
    cdef int32_t node
    for node in range(nodes if arcs else 0):
        free(arcs[node].items)
    free(arcs)


cdef class MutableGraph:
    def __init__(self, int32_t nodes, const int32_t[:, ::1] ends, const double[::1] weights):
        cdef int32_t edge
        self.arcs = <Arcs*>calloc(nodes + 1, sizeof(Arcs))
        if self.arcs == NULL:
            raise MemoryError("no memory is left for the index")
        self.nodes, self.distance = nodes, np.full(nodes, INFINITY)
        self.queue.per_key = 8
        for edge in range(<int32_t>ends.shape[0]):
            append_arc(&self.arcs[ends[edge, 0]], weights[edge], ends[edge, 1], edge)
            append_arc(&self.arcs[ends[edge, 1]], weights[edge], ends[edge, 0], edge)

    def __dealloc__(self):
        free_arcs(self.arcs, self.nodes)
        free(self.reached.cells)
        free_queue(&self.queue)

    cdef int begin(self, int32_t source) except -1 nogil:
        cdef size_t at
        for at in range(self.reached.count):
            self.distance[self.reached.cells[at]] = INFINITY
        self.reached.count = 0
        restart(&self.queue, 0)
        return self.improve(source, 0)

    cdef bint improve(self, int32_t node, double distance) except -1 nogil:
        if distance >= self.distance[node]:
            return False
        if self.distance[node] == INFINITY:
            stack_up(&self.reached, node)
        self.distance[node] = distance
        push(&self.queue, distance, node)
        return True
