"""A fixed corner graph: each node's neighbours and connected component, and distances across the graph."""

import numpy as np

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t, uint32_t

from gridway._kernels.common.bucket_queue cimport Queue, free_queue, is_empty, pop, push, restart
from gridway._kernels.common.interruptible cimport Meter, spend

cdef enum:
    # Distances are cut off here, which keeps them consistent, and keeps every sum with one exact.
    FARTHEST = 1 << 22


@cython.final
cdef class LandmarkDistances:
    cdef Meter meter
    # A node's arcs run from its own place in `firsts` to the next node's.
    cdef readonly uint32_t[::1] firsts
    cdef readonly int32_t[::1] targets
    cdef double[::1] weights
    cdef readonly object parts  # The lowest node in each node's connected component.
    cdef Queue queue

    def __init__(self, int32_t nodes, const int32_t[:, ::1] ends, const double[::1] lengths):
        """Each edge joins two of the nodes."""
        cdef Py_ssize_t edge, side
        cdef int32_t node
        self.firsts = np.append(np.bincount(np.ravel(ends), minlength=nodes), 0).cumsum(dtype=np.uint32)
        self.targets, self.weights = np.empty(ends.size + 1, np.int32), np.empty(ends.size)
        self.parts, self.queue.per_key = np.arange(nodes, dtype=np.int32), 32
        cdef int32_t[::1] parts = self.parts
        with nogil:
            for edge in range(ends.shape[0]):
                for side in range(2):
                    node = ends[edge, side]
                    self.firsts[node] -= 1
                    self.targets[self.firsts[node]] = ends[edge, 1 - side]
                    self.weights[self.firsts[node]] = lengths[edge]
                join(&parts[0], ends[edge, 0], ends[edge, 1])
            for node in range(nodes):
                parts[node] = parts[parts[node]]

    def __dealloc__(self):
        free_queue(&self.queue)

    def distances_from(self, const int32_t[::1] sources):
        """Return each node's distance from the nearest source."""
        cdef double[::1] distance = np.full(len(self.parts), <double>FARTHEST)
        cdef int32_t node
        cdef Py_ssize_t at
        with nogil:
            restart(&self.queue, 0)
            for at in range(sources.shape[0]):
                distance[sources[at]] = 0
                push(&self.queue, 0, sources[at])
            while not is_empty(&self.queue):
                node = pop(&self.queue)
                if self.queue.last > distance[node]:
                    continue
                for at in range(self.firsts[node], self.firsts[node + 1]):
                    if self.queue.last + self.weights[at] < distance[self.targets[at]]:
                        distance[self.targets[at]] = self.queue.last + self.weights[at]
                        push(&self.queue, distance[self.targets[at]], self.targets[at])
                spend(&self.meter, 16)
        return distance.base


cdef inline void join(int32_t* parents, int32_t one, int32_t other) noexcept nogil:
    """Merge two trees, in which a parent is never above its child (Rem's algorithm)."""
    while parents[one] != parents[other]:
        if parents[one] < parents[other]:
            one, other = other, one
        parents[one], one = parents[other], parents[one]


def are_consistent(const double[:, ::1] distances, const int32_t[:, ::1] ends, const double[::1] lengths):
    """Return whether no row differs across an edge by more than its length. Such rows give an admissible heuristic."""
    cdef Py_ssize_t node, edge, landmark
    cdef double one, other
    cdef int faults = 0
    with nogil:
        for landmark in range(distances.shape[0]):
            for node in range(distances.shape[1]):
                faults |= not (0 <= distances[landmark, node] <= FARTHEST)
            for edge in range(ends.shape[0]):
                one, other = distances[landmark, ends[edge, 0]], distances[landmark, ends[edge, 1]]
                faults |= fabs(one - other) > lengths[edge]
    return not faults
