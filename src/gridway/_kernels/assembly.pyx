"""Works out an index's distances from its edges, and checks every number on the way.

A core.index.Index holds no distance, so none can be false: each one here is the length of a route
that is open on this very grid. Anything else raises ValueError, with what is wrong.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

from gridway._kernels.planes cimport Planes, gap, is_in_sight
from gridway._kernels.sight cimport WORDS


cdef int fail(const char* fault) except -1 nogil:
    with gil:
        raise ValueError(fault.decode())


@cython.final
cdef class Assembly(Planes):
    cdef const int32_t[::1] cells, counts, listed
    cdef const int32_t[:, ::1] ends, halves
    cdef double[::1] lengths
    cdef bint slanting
    cdef int32_t core
    cdef double longest
    # A node's entries: for the core its label, with hubs in rising order; else its upward arcs.
    cdef readonly int64_t[::1] firsts
    cdef readonly int32_t[::1] targets, via  # `via` is the first edge toward the target.
    cdef readonly double[::1] weights

    def __init__(self, planes, shape, bint slanting, index):
        """The index's cells are this grid's corners, its counts are from 0 up, and its arrays' lengths agree."""
        Planes.__init__(self, planes, shape)
        self.cells, self.ends, self.halves = index.cells, index.ends, index.halves
        self.core, self.counts, self.listed = index.core, index.counts, index.listed
        self.slanting, self.longest = slanting, 2.0 * shape[0] * shape[1]
        self.lengths = np.empty(len(index.ends))
        self.firsts = np.zeros(len(index.cells) + 1, np.int64)
        self.targets, self.via = np.empty((2, len(index.listed) + index.core), np.int32)
        self.weights = np.empty(len(index.listed) + index.core)
        cdef int32_t[::1] labelled = np.empty(len(index.listed), np.int32), hub_of = np.full(index.core, -1, np.int32)
        cdef int64_t[::1] filled = np.zeros(index.core, np.int64)
        cdef double[::1] distance = np.empty(index.core)
        with nogil:
            self.measure_edges()
            self.grow_trees(labelled, hub_of)
            self.fill_labels(labelled, filled, distance)
            self.fill_arcs()
        self.lengths = None

    cdef inline int32_t across(self, int32_t edge, int32_t node) except -1 nogil:
        if <uint32_t>edge >= <uint32_t>self.ends.shape[0]:
            fail("it names an edge that it lacks")
        if node != self.ends[edge, 0] and node != self.ends[edge, 1]:
            fail("an edge does not touch its node")
        return self.ends[edge, 0] ^ self.ends[edge, 1] ^ node

    cdef int measure_edges(self) except -1 nogil:
        cdef int32_t plain = <int32_t>(self.ends.shape[0] - self.halves.shape[0]), edge, one, other
        cdef int32_t row, col, rows, cols, first, second
        for edge in range(<int32_t>self.ends.shape[0]):
            one, other = self.ends[edge, 0], self.ends[edge, 1]
            if one == other or max(<uint32_t>one, <uint32_t>other) >= <uint32_t>self.cells.shape[0]:
                fail("an edge does not join two nodes")
            if edge < plain:
                first, second = min(self.cells[one], self.cells[other]), max(self.cells[one], self.cells[other])
                row, col = first // self.width, first % self.width
                rows, cols = second // self.width - row, second % self.width - col
                if not is_in_sight(self, WORDS, self.slanting, row, col, rows, cols):
                    fail("an edge runs through a wall")
                self.lengths[edge] = gap(self.slanting, rows, cols)
            else:
                first, second = self.halves[edge - plain, 0], self.halves[edge - plain, 1]
                if max(first, second) >= edge or self.across(first, one) != self.across(second, other):
                    fail("a shortcut's halves do not meet")
                self.lengths[edge] = self.lengths[first] + self.lengths[second]
                if self.lengths[edge] > self.longest:
                    fail("a shortcut is longer than any route")
        return 0

    cdef int grow_trees(self, int32_t[::1] labelled, int32_t[::1] hub_of) except -1 nogil:
        """Find the node that each edge of a hub's tree adds to it, and so the size of each label."""
        cdef int32_t hub, node, edge, one, other
        cdef int64_t place = 0, end
        for hub in range(self.core):
            hub_of[hub], end = hub, place + self.counts[hub]
            while place < end:
                edge = self.listed[place]
                if <uint32_t>edge >= <uint32_t>self.ends.shape[0]:
                    fail("it names an edge that it lacks")
                one, other = self.ends[edge, 0], self.ends[edge, 1]
                if max(one, other) >= self.core or min(one, other) < hub:
                    fail("a hub's tree leaves the later hubs")
                if (hub_of[one] == hub) == (hub_of[other] == hub):
                    fail("a hub's edges are no tree")
                node = labelled[place] = other if hub_of[one] == hub else one
                hub_of[node] = hub
                self.firsts[node + 1] += 1
                place += 1
        for node in range(<int32_t>self.cells.shape[0]):
            self.firsts[node + 1] += self.firsts[node] + (1 if node < self.core else self.counts[node])
        return 0

    cdef inline void write(self, int64_t entry, int32_t target, int32_t edge, double weight) noexcept nogil:
        self.targets[entry], self.via[entry], self.weights[entry] = target, edge, weight

    cdef void fill_labels(self, int32_t[::1] labelled, int64_t[::1] filled, double[::1] distance) noexcept nogil:
        cdef int32_t hub, node, edge
        cdef int64_t place = 0, end
        for hub in range(self.core):
            distance[hub], end = 0, place + self.counts[hub]
            self.write(self.firsts[hub] + filled[hub], hub, -1, 0)
            while place < end:
                node, edge = labelled[place], self.listed[place]
                distance[node] = distance[self.ends[edge, 0] ^ self.ends[edge, 1] ^ node] + self.lengths[edge]
                self.write(self.firsts[node] + filled[node], hub, edge, distance[node])
                filled[node] += 1
                place += 1

    cdef int fill_arcs(self) except -1 nogil:
        cdef int32_t node, edge, target
        cdef int64_t entry
        for node in range(self.core, <int32_t>self.cells.shape[0]):
            for entry in range(self.firsts[node], self.firsts[node + 1]):
                edge = self.listed[entry - self.core]
                target = self.across(edge, node)
                if target > node:
                    fail("an arc leads downward")
                self.write(entry, target, edge, self.lengths[edge])
        return 0
