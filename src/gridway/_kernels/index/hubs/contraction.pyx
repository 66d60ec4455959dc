"""Contracts a graph's least important nodes one by one, and keeps all distances (Geisberger and others).

When a node is removed, each pair of its neighbours gets a shortcut, unless a short witness search finds another path
between them that is no longer. The node keeps its arcs, which now all lead to later nodes. Dead ends and corridors are
removed first, at almost no cost.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t
from libc.stdlib cimport free

from gridway._kernels.common.bucket_queue cimport is_empty, pop
from gridway._kernels.common.buffers cimport Stack, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.index.corners.mutable_graph cimport Arc, Arcs, MutableGraph, append_arc, as_array

cdef enum:
    PRIORITIES = 256
    MAX_DEGREE = 48
    MAX_SETTLED = 24


@cython.final
cdef class Contraction(MutableGraph):
    cdef int32_t[::1] depth, priority  # A priority of -1 marks a removed node.
    cdef Stack waiting[PRIORITIES]
    cdef int least
    cdef Stack order
    cdef Stack shortcuts  # Four numbers each: the two ends, and the edge from each to the removed node.
    cdef int32_t edges

    def __init__(self, int32_t nodes, ends, weights):
        MutableGraph.__init__(self, nodes, ends, weights)
        self.depth, self.priority = np.zeros(nodes, np.int32), np.full(nodes, PRIORITIES, np.int32)
        self.edges = len(ends)
        for node in range(nodes):
            self.rank(node)

    def __dealloc__(self):
        for priority in range(PRIORITIES):
            free(self.waiting[priority].cells)
        free(self.order.cells)
        free(self.shortcuts.cells)

    cdef int rank(self, int32_t node) except -1 nogil:
        """Update a node's priority.

        Few neighbours mean few shortcuts, and a small depth keeps upward searches short.
        """
        cdef int priority = <int>min(self.arcs[node].count + self.depth[node], <size_t>PRIORITIES - 1)
        if priority != self.priority[node]:
            self.priority[node], self.least = priority, min(self.least, priority)
            stack_up(&self.waiting[priority], node)
        return 0

    cdef int search_around(self, int32_t source, double limit) except -1 nogil:
        cdef int32_t node, settled = 0
        cdef size_t at
        cdef Arc* arc
        self.begin(source)
        while settled < MAX_SETTLED and not is_empty(&self.queue):
            node = pop(&self.queue)
            if self.queue.last > self.distance[node]:
                continue
            settled += 1
            for at in range(self.arcs[node].count):
                arc = &self.arcs[node].items[at]
                if self.queue.last + arc.weight <= limit and self.queue.last + arc.weight < self.distance[arc.end]:
                    self.improve(arc.end, self.queue.last + arc.weight)
            spend(&self.meter, self.arcs[node].count)
        return 0

    cdef void unlink(self, int32_t node, int32_t end) noexcept nogil:
        cdef Arcs* arcs = &self.arcs[node]
        cdef size_t at
        for at in range(arcs.count):
            if arcs.items[at].end == end:
                arcs.count -= 1
                arcs.items[at] = arcs.items[arcs.count]
                return

    cdef int add_shortcut(self, Arc one, Arc other) except -1 nogil:
        self.unlink(one.end, other.end)
        self.unlink(other.end, one.end)
        append_arc(&self.arcs[one.end], one.weight + other.weight, other.end, self.edges)
        append_arc(&self.arcs[other.end], one.weight + other.weight, one.end, self.edges)
        self.edges += 1
        stack_up(&self.shortcuts, one.end)
        stack_up(&self.shortcuts, other.end)
        stack_up(&self.shortcuts, one.edge)
        return stack_up(&self.shortcuts, other.edge)

    cdef int remove(self, int32_t node) except -1 nogil:
        cdef Arc* arcs = self.arcs[node].items
        cdef size_t count = self.arcs[node].count, one, other
        cdef double longest = 0
        for one in range(count):
            self.unlink(arcs[one].end, node)
        for one in range(count):
            if one:
                self.search_around(arcs[one].end, arcs[one].weight + longest)
            for other in range(one):
                if self.distance[arcs[other].end] > arcs[one].weight + arcs[other].weight:
                    self.add_shortcut(arcs[one], arcs[other])
            longest = max(longest, arcs[one].weight)
        for one in range(count):
            self.depth[arcs[one].end] = max(self.depth[arcs[one].end], self.depth[node] + 1)
            self.rank(arcs[one].end)
        self.priority[node] = -1
        return stack_up(&self.order, node)

    def reduce_to(self, int32_t left, int32_t most_edges):
        """Remove nodes until `left` remain, or until their degrees or the number of edges grow too large."""
        cdef Stack* waiting
        cdef int32_t node
        with nogil:
            while self.nodes - <int32_t>self.order.count > left and self.least < PRIORITIES and self.edges < most_edges:
                waiting = &self.waiting[self.least]
                if waiting.count == 0:
                    self.least += 1
                    continue
                waiting.count -= 1
                node = waiting.cells[waiting.count]
                if self.priority[node] == self.least and self.arcs[node].count <= MAX_DEGREE:
                    self.remove(node)
                spend(&self.meter, 16)

    def removed(self):
        """Return the removed nodes in order, and the shortcuts, which are numbered after the original edges."""
        return as_array(&self.order), as_array(&self.shortcuts).reshape(-1, 4)

    def arcs_of(self, const int32_t[::1] nodes):
        """Return the number of arcs of each of these nodes, and flat arrays of the arcs' ends, edges and weights."""
        cdef int32_t[::1] counts = np.empty(nodes.shape[0], np.int32)
        cdef Py_ssize_t at, item, place = 0
        cdef Arc arc
        for at in range(nodes.shape[0]):
            counts[at] = <int32_t>self.arcs[nodes[at]].count
        cdef int32_t[::1] ends = np.empty(counts.base.sum(), np.int32), edges = np.empty(len(ends), np.int32)
        cdef double[::1] weights = np.empty(len(ends))
        for at in range(nodes.shape[0]):
            for item in range(counts[at]):
                arc = self.arcs[nodes[at]].items[item]
                ends[place], edges[place], weights[place] = arc.end, arc.edge, arc.weight
                place += 1
        return counts.base, ends.base, edges.base, weights.base
