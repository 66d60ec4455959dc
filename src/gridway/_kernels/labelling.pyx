"""Gives every node a few hubs, so that any two share one on a best route (Akiba, Iwata and Yoshida).

Nodes become hubs one by one. A hub's search labels each node that it reaches, and stops wherever
the earlier hubs already give the distance. The next hub is taken from the last search's heaviest
branch, where many routes that are not yet covered part ways (Li and others).
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport calloc, free

from gridway._kernels.graph cimport Arc, Arcs, Graph, append_arc, as_array, free_arcs
from gridway._kernels.queue cimport is_empty, pop
from gridway._kernels.searcher cimport spend
from gridway._kernels.support cimport Stack, stack_up


@cython.final
cdef class Labelling(Graph):
    cdef Arcs* labels  # By node: each hub's number, its distance, and the first edge toward it.
    cdef double[::1] from_hub
    cdef int32_t[::1] parent, arrival, descendants, heaviest, number, by_degree
    cdef Stack tree, tree_sizes, tree_edges
    cdef int32_t spare, proposed
    cdef readonly int32_t hubs
    cdef readonly int64_t entries

    def __init__(self, int32_t nodes, ends, weights):
        Graph.__init__(self, nodes, ends, weights)
        self.labels = <Arcs*>calloc(nodes + 1, sizeof(Arcs))
        if self.labels == NULL:
            raise MemoryError("no memory is left for the index")
        self.from_hub = np.full(nodes, INFINITY)
        self.parent, self.arrival, self.descendants, self.heaviest, self.number = np.full((5, nodes), -1, np.int32)
        self.by_degree = np.argsort(-np.bincount(ends.ravel(), minlength=nodes), kind="stable").astype(np.int32)
        self.proposed = -1

    def __dealloc__(self):
        free_arcs(self.labels, self.nodes)
        free(self.tree.cells)
        free(self.tree_sizes.cells)
        free(self.tree_edges.cells)

    cdef inline bint is_covered(self, int32_t node, double distance) noexcept nogil:
        cdef Arc* label = self.labels[node].items
        cdef size_t at
        # The newest hubs are the likeliest to be near.
        for at in reversed(range(self.labels[node].count)):
            if self.from_hub[label[at].end] + label[at].weight <= distance:
                return True
        return False

    cdef int spread(self, int32_t hub) except -1 nogil:
        cdef Arcs* own = &self.labels[hub]
        cdef Arc* arc
        cdef int32_t node
        cdef size_t at
        for at in range(own.count):
            self.from_hub[own.items[at].end] = own.items[at].weight
        self.tree.count = 0
        self.parent[hub] = self.arrival[hub] = -1
        self.begin(hub)
        while not is_empty(&self.queue):
            node = pop(&self.queue)
            if self.queue.last > self.distance[node] or (node != hub and self.is_covered(node, self.queue.last)):
                continue
            append_arc(&self.labels[node], self.queue.last, self.hubs, self.arrival[node])
            stack_up(&self.tree, node)
            if node != hub:
                stack_up(&self.tree_edges, self.arrival[node])
            self.descendants[node], self.heaviest[node] = 1, -1
            for at in range(self.arcs[node].count):
                arc = &self.arcs[node].items[at]
                if self.queue.last + arc.weight < self.distance[arc.end] and self.number[arc.end] < 0:
                    self.improve(arc.end, self.queue.last + arc.weight)
                    self.parent[arc.end], self.arrival[arc.end] = node, arc.edge
            spend(self, self.arcs[node].count + self.labels[node].count)
        for at in range(own.count):
            self.from_hub[own.items[at].end] = INFINITY
        self.number[hub] = self.hubs
        self.hubs += 1
        self.entries += self.tree.count
        return stack_up(&self.tree_sizes, <int32_t>self.tree.count - 1)

    cdef int32_t propose(self) noexcept nogil:
        """A good next hub from the last search's tree, or -1."""
        cdef int32_t node, parent, child, best = -1
        cdef int64_t score, best_score = 0
        cdef size_t at
        for at in reversed(range(1, self.tree.count)):
            node = self.tree.cells[at]
            parent = self.parent[node]
            self.descendants[parent] += self.descendants[node]
            if self.heaviest[parent] < 0 or self.descendants[node] > self.descendants[self.heaviest[parent]]:
                self.heaviest[parent] = node
        node = self.heaviest[self.tree.cells[0]]
        while node >= 0:
            child = self.heaviest[node]
            score = self.descendants[node] - (self.descendants[child] if child >= 0 else 0)
            score *= self.arcs[node].count
            if score > best_score:
                best, best_score = node, score
            node = child
        return best

    def add_hubs(self, int64_t entries):
        """Go on until every node is a hub, or the labels have this many entries."""
        with nogil:
            while self.hubs < self.nodes and self.entries < entries:
                while self.number[self.by_degree[self.spare]] >= 0:
                    self.spare += 1
                self.spread(self.proposed if self.proposed >= 0 else self.by_degree[self.spare])
                self.proposed = self.propose()

    def trees(self):
        """The hubs in order, the number of edges in each one's tree, and those edges from the hub outward."""
        return np.argsort(self.number).astype(np.int32), as_array(&self.tree_sizes), as_array(&self.tree_edges)
