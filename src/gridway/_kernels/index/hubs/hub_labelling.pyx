"""Hub labelling: gives every node a few hubs, so that any two share one on a best route (Akiba, Iwata and Yoshida).

Nodes become hubs one by one. A hub's search labels each node that it reaches, and stops wherever the earlier hubs
already give the distance. The next hub is the node that lies on the most sampled routes that no hub covers yet.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport calloc, free

from gridway._kernels.common.bucket_queue cimport Queue, free_queue, is_empty, pop, push, restart
from gridway._kernels.common.buffers cimport Stack, grown, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.index.corners.mutable_graph cimport Arc, Arcs, MutableGraph, append_arc, as_array, free_arcs

cdef enum:
    SAMPLED_PER_NODE = 48  # Nodes that a sample's searches reach. With far fewer, labels grow by a third.
    MAX_SAMPLED = 1 << 24
    RESAMPLE_FACTOR = 6  # A new sample is taken once the old one has shrunk by this factor.
    NONE = -1

# A node's place in one tree. Its descendants follow it directly.
cdef struct Slot:
    int32_t node, parent
    int32_t span  # How many slots it and its descendants take.
    int32_t routes  # How many of those are not cut off.
    int32_t previous  # The same node's slot in an earlier tree.


@cython.final
cdef class Samples:
    """Shortest-path trees from sample nodes, which show the node that most routes pass (Delling and others).

    A slot represents the route from its tree's root to its node. Taking a node removes every route that passes through
    it, so the next node taken is the best one for the remaining routes.
    """

    cdef Slot* slots
    cdef size_t count, capacity
    cdef int64_t routes
    cdef int64_t[::1] score
    cdef int32_t[::1] latest, sizes, free_slot
    cdef int64_t top
    cdef Queue queue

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
        """Queue the nodes by score, once the trees are added. Scores then only fall, so their keys only rise."""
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
        """Take and return the node that lies on the most routes. At least one route must remain."""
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


@cython.final
cdef class HubLabelling(MutableGraph):
    cdef Arcs* labels  # By node: each hub's number, its distance, and the first edge toward it.
    cdef double[::1] from_hub
    cdef int32_t[::1] parent, arrival, number, roots
    cdef Stack tree, tree_sizes, tree_edges
    cdef Samples samples
    cdef int32_t next_root
    cdef readonly int32_t hubs
    cdef readonly int64_t entries

    def __init__(self, int32_t nodes, ends, weights):
        MutableGraph.__init__(self, nodes, ends, weights)
        self.labels = <Arcs*>calloc(nodes + 1, sizeof(Arcs))
        if self.labels == NULL:
            raise MemoryError("no memory is left for the index")
        self.from_hub = np.full(nodes, INFINITY)
        self.parent, self.arrival, self.number = np.full((3, nodes), -1, np.int32)
        # Golden-ratio hashing spreads the roots evenly, and in the same order every time.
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
            spend(&self.meter, self.arcs[node].count + self.labels[node].count)
        for at in range(own.count):
            self.from_hub[own.items[at].end] = INFINITY
        return 0

    cdef int sample(self) except -1 nogil:
        cdef int32_t root, _tried
        cdef int64_t work_left = min(<int64_t>SAMPLED_PER_NODE * self.nodes, MAX_SAMPLED)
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
                if RESAMPLE_FACTOR * self.samples.routes <= <int64_t>self.samples.count:
                    self.sample()
                self.add_hub(self.samples.take_best())

    def trees(self):
        """Return the hubs in order, the number of edges in each one's tree, and those edges from the hub outward."""
        return np.argsort(self.number).astype(np.int32), as_array(&self.tree_sizes), as_array(&self.tree_edges)
