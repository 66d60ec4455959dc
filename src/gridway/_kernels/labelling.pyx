"""Gives every node a few hubs, so that any two share one on a best route (Akiba, Iwata and Yoshida).

Nodes become hubs one by one. A hub's search labels each node that it reaches, and stops wherever
the earlier hubs already give the distance. The next hub is the node that lies on the most of a
sample of the routes that no hub covers yet.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport calloc, free

from gridway._kernels.graph cimport Arc, Arcs, Graph, append_arc, as_array, free_arcs
from gridway._kernels.queue cimport is_empty, pop
from gridway._kernels.samples cimport Samples
from gridway._kernels.searcher cimport spend
from gridway._kernels.support cimport Stack, stack_up

cdef enum:
    SAMPLED_A_NODE = 48  # Nodes that a sample's searches reach. With far fewer, labels grow by a third.
    MOST_SAMPLED = 1 << 24
    SHRINKAGE = 6  # A sample is taken anew once it has shrunk this many times over.


@cython.final
cdef class Labelling(Graph):
    cdef Arcs* labels  # By node: each hub's number, its distance, and the first edge toward it.
    cdef double[::1] from_hub
    cdef int32_t[::1] parent, arrival, number, roots
    cdef Stack tree, tree_sizes, tree_edges
    cdef Samples samples
    cdef int32_t next_root
    cdef readonly int32_t hubs
    cdef readonly int64_t entries

    def __init__(self, int32_t nodes, ends, weights):
        Graph.__init__(self, nodes, ends, weights)
        self.labels = <Arcs*>calloc(nodes + 1, sizeof(Arcs))
        if self.labels == NULL:
            raise MemoryError("no memory is left for the index")
        self.from_hub = np.full(nodes, INFINITY)
        self.parent, self.arrival, self.number = np.full((3, nodes), -1, np.int32)
        # Stepping round by the golden ratio spreads the roots evenly, the same way every time.
        self.roots = np.argsort(np.arange(nodes, dtype=np.uint32) * np.uint32(2654435769)).astype(np.int32)
        self.samples = Samples(nodes)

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

    cdef int grow_tree(self, int32_t root) except -1 nogil:
        """Fill `tree` with the nodes to which no hub gives the distance from this one."""
        cdef Arcs* own = &self.labels[root]
        cdef Arc* arc
        cdef int32_t node
        cdef size_t at
        for at in range(own.count):
            self.from_hub[own.items[at].end] = own.items[at].weight
        self.tree.count = 0
        self.begin(root)
        while not is_empty(&self.queue):
            node = pop(&self.queue)
            if self.queue.last > self.distance[node] or (node != root and self.is_covered(node, self.queue.last)):
                continue
            stack_up(&self.tree, node)
            for at in range(self.arcs[node].count):
                arc = &self.arcs[node].items[at]
                if self.queue.last + arc.weight < self.distance[arc.end] and self.number[arc.end] < 0:
                    self.improve(arc.end, self.queue.last + arc.weight)
                    self.parent[arc.end], self.arrival[arc.end] = node, arc.edge
            spend(self, self.arcs[node].count + self.labels[node].count)
        for at in range(own.count):
            self.from_hub[own.items[at].end] = INFINITY
        return 0

    cdef int sample(self) except -1 nogil:
        cdef int32_t root, _tried
        cdef int64_t work_left = min(<int64_t>SAMPLED_A_NODE * self.nodes, MOST_SAMPLED)
        self.samples.clear()
        for _tried in range(self.nodes):
            root, self.next_root = self.roots[self.next_root], (self.next_root + 1) % self.nodes
            if self.number[root] < 0:
                self.grow_tree(root)
                self.samples.add_tree(&self.tree, &self.parent[0])
                work_left -= self.reached.count
                if work_left < 0:
                    break
        return self.samples.rank()

    cdef int add_hub(self, int32_t hub) except -1 nogil:
        cdef int32_t node
        cdef size_t at
        self.grow_tree(hub)
        for at in range(self.tree.count):
            node = self.tree.cells[at]
            append_arc(&self.labels[node], self.distance[node], self.hubs, self.arrival[node])
            if at:
                stack_up(&self.tree_edges, self.arrival[node])
        self.number[hub] = self.hubs
        self.hubs += 1
        self.entries += self.tree.count
        return stack_up(&self.tree_sizes, <int32_t>self.tree.count - 1)

    def add_hubs(self, int64_t entries):
        """Go on until every node is a hub, or the labels have this many entries."""
        with nogil:
            while self.hubs < self.nodes and self.entries < entries:
                if SHRINKAGE * self.samples.routes <= <int64_t>self.samples.count:
                    self.sample()
                self.add_hub(self.samples.take_best())

    def trees(self):
        """The hubs in order, the number of edges in each one's tree, and those edges from the hub outward."""
        return np.argsort(self.number).astype(np.int32), as_array(&self.tree_sizes), as_array(&self.tree_edges)
