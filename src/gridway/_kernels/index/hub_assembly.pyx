"""Works out an index's distances from its edges, and checks every number on the way.

A search.index.hierarchy.Hierarchy holds no distance, so none can be false: each one here is the length of a route
that is open on this very grid. Anything else raises ValueError, with what is wrong.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

# A core node, as the latest tree to reach it left it.
cdef struct Branch:
    double distance
    int32_t entry  # The next to fill in its label.
    int32_t place


cdef int fail(const char* fault) except -1 nogil:
    with gil:
        raise ValueError(fault.decode())


@cython.final
cdef class HubAssembly:
    cdef const int32_t[::1] cells, counts, listed
    cdef const int32_t[:, ::1] ends, halves
    cdef double[::1] lengths
    cdef int32_t core
    cdef double longest
    # A node's entries: for the core its label, with hubs in rising order; else its upward arcs.
    cdef readonly int64_t[::1] firsts
    cdef readonly int32_t[::1] targets
    # Places in `listed`, or -1 at a tree's hub: each entry's first edge toward its target, and each tree edge's next.
    cdef readonly int32_t[::1] via, onward
    cdef readonly double[::1] weights

    def __init__(self, index, plain_lengths, double longest):
        """The index's plain edges are checked, its counts are from 0 up, and its arrays' lengths agree."""
        self.cells, self.ends, self.halves = index.cells, index.ends, index.halves
        self.core, self.counts, self.listed = index.core, index.counts, index.listed
        self.lengths, self.longest = np.concatenate([plain_lengths, np.empty(len(index.halves))]), longest
        self.firsts = np.zeros(len(index.cells) + 1, np.int64)
        self.weights = np.empty(len(index.listed) + index.core)
        self.targets, self.via = np.empty((2, len(self.weights)), np.int32)
        self.onward = np.empty(index.counts[:index.core].sum(), np.int32)
        cdef int32_t[::1] hub_of = np.full(index.core, -1, np.int32)
        cdef Branch[::1] branches = np.empty(index.core, [("distance", "f8"), ("entry", "i4"), ("place", "i4")])
        with nogil:
            self.measure_shortcuts()
            self.grow_trees(hub_of)
            self.fill_labels(branches)
            self.fill_arcs()
        self.lengths = None

    cdef inline int32_t across(self, int32_t edge, int32_t node) except -1 nogil:
        if <uint32_t>edge >= <uint32_t>self.ends.shape[0]:
            fail("it names an edge that it lacks")
        if node != self.ends[edge, 0] and node != self.ends[edge, 1]:
            fail("an edge does not touch its node")
        return self.ends[edge, 0] ^ self.ends[edge, 1] ^ node

    cdef int measure_shortcuts(self) except -1 nogil:
        cdef int32_t plain = <int32_t>(self.ends.shape[0] - self.halves.shape[0]), edge, one, other, first, second
        for edge in range(plain, <int32_t>self.ends.shape[0]):
            one, other = self.ends[edge, 0], self.ends[edge, 1]
            first, second = self.halves[edge - plain, 0], self.halves[edge - plain, 1]
            if one == other or max(first, second) >= edge or self.across(first, one) != self.across(second, other):
                fail("a shortcut's halves do not meet")
            self.lengths[edge] = self.lengths[first] + self.lengths[second]
            if self.lengths[edge] > self.longest:
                fail("a shortcut is longer than any route")
        return 0

    cdef int grow_trees(self, int32_t[::1] hub_of) except -1 nogil:
        """Find the node that each edge of a hub's tree adds to it, which waits in `onward`, and each label's size."""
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
                node = self.onward[place] = other if hub_of[one] == hub else one
                hub_of[node] = hub
                self.firsts[node + 1] += 1
                place += 1
        for node in range(<int32_t>self.cells.shape[0]):
            self.firsts[node + 1] += self.firsts[node] + (1 if node < self.core else self.counts[node])
        return 0

    cdef inline void write(self, int64_t entry, int32_t target, double weight, int64_t place) noexcept nogil:
        self.targets[entry], self.weights[entry], self.via[entry] = target, weight, <int32_t>place

    cdef void fill_labels(self, Branch[::1] branches) noexcept nogil:
        cdef int32_t hub, node, edge, place = 0, end
        cdef Branch parent
        for node in range(self.core):
            branches[node].entry = <int32_t>self.firsts[node]
        for hub in range(self.core):
            branches[hub].distance, branches[hub].place, end = 0, -1, place + self.counts[hub]
            self.write(branches[hub].entry, hub, 0, -1)
            while place < end:
                node, edge = self.onward[place], self.listed[place]
                parent = branches[self.ends[edge, 0] ^ self.ends[edge, 1] ^ node]
                self.onward[place] = parent.place
                self.write(branches[node].entry, hub, parent.distance + self.lengths[edge], place)
                branches[node] = Branch(parent.distance + self.lengths[edge], branches[node].entry + 1, place)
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
                self.write(entry, target, self.lengths[edge], entry - self.core)
        return 0
