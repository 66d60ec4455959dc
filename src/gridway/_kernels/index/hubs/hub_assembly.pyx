"""Computes an index's distances from its edges, and validates every number in it.

A search.index.hierarchy.Hierarchy stores no distances, so a damaged file cannot supply a wrong one: each distance here
is the length of a route that is open on this grid. An invalid index raises ValueError.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.stdlib cimport abs

from gridway._kernels.common.buffers cimport lowest_bit

ENTRY = [("weight", "f8"), ("target", "i4")]
NODE = [("first", "u4"), ("first_gate", "u4"), ("cell", "i4"), ("span", "i4")]
CORE_NODE = [("first", "u4"), ("end", "u4"), ("row", "i4"), ("col", "i4"), ("shared", [("words", "u8", 2)])]
SHORTCUT = [("first", "u4"), ("second", "u4"), ("middle", "i4"), ("size", "i4")]


cdef int fail(const char* fault) except -1 nogil:
    with gil:
        raise ValueError(fault.decode())


@cython.final
cdef class HubAssembly:
    def __init__(self, index, plain_lengths, shape):
        """The caller has checked the original edges, that no count is negative, and that the array lengths agree."""
        self.cells, self.ends, self.halves = index.cells, index.ends, index.halves
        self.core, self.counts, self.listed = index.core, index.counts, index.listed
        self.lengths = np.concatenate([plain_lengths, np.empty(len(index.halves))])
        self.longest, self.width, self.sides = 2 * shape[0] * shape[1], shape[1], shape[0] + shape[1]
        self.nodes = np.zeros(len(index.cells) + 1, NODE)
        self.entries = np.empty(len(index.listed) + index.core + 1, ENTRY)
        self.row_scale, self.col_scale = [(<int64_t>REGIONS_PER_SIDE << 32) // side for side in shape]
        self.core_nodes = np.zeros(index.core + 1, CORE_NODE)
        self.shortcuts = np.ones(len(index.halves) + 1, SHORTCUT)
        self.via = np.empty(index.counts[:index.core].sum() + index.core, np.int32)
        self.onward = np.empty(index.counts[:index.core].sum(), np.int32)
        cdef int32_t[::1] hub_of = np.full(index.core, -1, np.int32)
        cdef Branch[::1] branches = np.empty(index.core, [("distance", "f8"), ("entry", "i4"), ("place", "i4")])
        cdef uint32_t[::1] regions = np.zeros(index.core, np.uint32)
        with nogil:
            self.measure_shortcuts()
            self.grow_trees(hub_of)
            self.fill_labels(branches)
            self.mark_shared(regions)
            self.fill_arcs()
        self.lengths = None

    cdef int32_t across(self, int32_t edge, int32_t node) except -1 nogil:
        if <uint32_t>edge >= <uint32_t>self.ends.shape[0]:
            fail("it names an edge that it lacks")
        if node != self.ends[edge, 0] and node != self.ends[edge, 1]:
            fail("an edge does not touch its node")
        return self.ends[edge, 0] ^ self.ends[edge, 1] ^ node

    cdef int measure_shortcuts(self) except -1 nogil:
        cdef int32_t plain = <int32_t>(self.ends.shape[0] - self.halves.shape[0]), edge, one, other, first, second
        cdef Shortcut shortcut
        for edge in range(plain, <int32_t>self.ends.shape[0]):
            one, other = self.ends[edge, 0], self.ends[edge, 1]
            first, second = self.halves[edge - plain, 0], self.halves[edge - plain, 1]
            if one == other or max(first, second) >= edge or self.across(first, one) != self.across(second, other):
                fail("a shortcut's halves do not meet")
            self.lengths[edge] = self.lengths[first] + self.lengths[second]
            if self.lengths[edge] > self.longest:
                fail("a shortcut is longer than any route")
            shortcut.first, shortcut.second = self.leaving(first, one), self.leaving(second, other)
            shortcut.middle = self.cells[self.across(first, one)]
            shortcut.size = self.shortcuts[shortcut.first >> 1].size + self.shortcuts[shortcut.second >> 1].size
            self.shortcuts[edge - plain + 1] = shortcut
        return 0

    cdef uint32_t leaving(self, int32_t edge, int32_t node) noexcept nogil:
        """Return twice an edge's position in `shortcuts`, plus one if this node is its second end."""
        cdef int64_t place = max(0, edge + self.shortcuts.shape[0] - self.ends.shape[0])
        return <uint32_t>(2 * place + (self.ends[edge, 0] != node))

    cdef int grow_trees(self, int32_t[::1] hub_of) except -1 nogil:
        """Store in `onward` the node that each edge of a hub's tree adds, and count the size of each label."""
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
                self.nodes[node + 1].first += 1
                place += 1
        for node in range(<int32_t>self.cells.shape[0]):
            self.nodes[node + 1].first += self.nodes[node].first + (1 if node < self.core else self.counts[node])
            self.nodes[node].cell = self.cells[node]
        return 0

    cdef void write(self, int64_t entry, int32_t target, double weight, int64_t place) noexcept nogil:
        self.entries[entry].weight, self.entries[entry].target, self.via[entry] = weight, target, <int32_t>place
        self.farthest_hub = max(self.farthest_hub, weight)

    cdef void fill_labels(self, Branch[::1] branches) noexcept nogil:
        cdef int32_t hub, node, edge, place = 0, end
        cdef Branch parent
        for node in range(self.core):
            branches[node].entry = <int32_t>self.nodes[node].first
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

    cdef void mark_shared(self, uint32_t[::1] regions) noexcept nogil:
        """`regions` gets, for each hub, a bit for each region where it labels a node."""
        cdef int32_t node
        cdef uint32_t entry, region, found, fresh
        cdef int64_t eighth
        cdef CoreNode* own
        for node in range(self.core):
            own = &self.core_nodes[node]
            own.first, own.end = self.nodes[node].first, self.nodes[node + 1].first
            own.row, own.col = self.cells[node] // self.width, self.cells[node] % self.width
            region = 1U << region_of(self, own.row, own.col)
            for entry in range(own.first, own.end):
                regions[self.entries[entry].target] |= region
        for node in range(self.core):
            own, found = &self.core_nodes[node], 0
            for entry in reversed(range(own.first, own.end)):
                fresh = regions[self.entries[entry].target] & ~found
                found |= fresh
                while fresh:
                    eighth = <int64_t>(entry - own.first) * 8 // (own.end - own.first)
                    set_byte(&own.shared, lowest_bit(fresh), 1 << eighth)
                    fresh &= fresh - 1

    cdef int fill_arcs(self) except -1 nogil:
        cdef int32_t node, edge, target
        cdef int64_t entry, span
        for node in range(self.core, <int32_t>self.cells.shape[0]):
            for entry in range(self.nodes[node].first, self.nodes[node + 1].first):
                edge = self.listed[entry - self.core]
                target = self.across(edge, node)
                if target >= node:
                    fail("an arc leads downward")
                self.entries[entry].weight, self.entries[entry].target = self.lengths[edge], target
                if target >= self.core:
                    span = <int64_t>self.nodes[target].span + max(
                        abs(self.cells[node] // self.width - self.cells[target] // self.width),
                        abs(self.cells[node] % self.width - self.cells[target] % self.width),
                    )
                    self.nodes[node].span = <int32_t>max(self.nodes[node].span, min(span, self.sides))
        return 0
