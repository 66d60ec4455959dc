"""A* over a corner graph, with a heuristic from distances to landmarks (ALT, by Goldberg and Harrelson).

No route is shorter than the difference between its endpoints' distances from a landmark. That is nearly its true length
when the landmark lies straight behind one endpoint, so each query uses the few landmarks that give the best estimate.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free

from gridway._kernels.common.bit_scan cimport gap
from gridway._kernels.common.bucket_queue cimport Queue, free_queue, is_empty, pop, push, restart
from gridway._kernels.common.buffers cimport Stack, prefetch, reverse_from, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.index.corners.corner_search cimport CornerSearch
from gridway._kernels.index.corners.corner_sight cimport CornerSight, cell_at, node_at

cdef enum:
    GUIDES = 6
    THE_START = -1
    # Marks on the parts of the graph that the ends see.
    BY_START = 1
    BY_BOTH = 2

cdef struct Node:
    double cost  # Infinite until the node is reached.
    double bound
    int32_t row, col, parent
    uint32_t first_arc  # Its arcs end where the next node's begin.

# A node at a distance d from the landmark is at least sign * d + offset from the goal.
cdef struct Guide:
    const double* distances
    double sign, offset
    double promise  # Roughly its heuristic at the start.

NODE = [("cost", "f8"), ("bound", "f8"), ("row", "i4"), ("col", "i4"), ("parent", "i4"), ("first_arc", "u4")]


@cython.final
cdef class LandmarkQuery(CornerSearch):
    cdef const int32_t[::1] targets, parts
    cdef const double[:, ::1] distances
    cdef Node[::1] nodes
    cdef unsigned char[::1] part_seen, sees_goal
    cdef Stack gates[2]  # The nodes that each end sees.
    cdef Stack touched
    cdef Guide guides[GUIDES]
    cdef Queue queue
    cdef int32_t last_node

    def __init__(self, bits, shape, ranks, bint slanting, index, firsts, targets, parts):
        """`index` is a search.index.landmarks.Landmarks, and the other arrays are those of its LandmarkDistances."""
        CornerSight.__init__(self, bits, shape, ranks, slanting)
        self.targets, self.parts, self.distances = targets, parts, index.distances
        self.part_seen, self.sees_goal = np.zeros((2, len(index.cells)), np.uint8)
        nodes = np.zeros(len(index.cells) + 1, NODE)
        nodes["cost"], nodes["first_arc"] = INFINITY, firsts
        nodes["row"][:len(index.cells)], nodes["col"][:len(index.cells)] = np.divmod(index.cells, shape[1])
        self.nodes, self.queue.per_key = nodes, 64

    def __dealloc__(self):
        free(self.gates[0].cells)
        free(self.gates[1].cells)
        free(self.touched.cells)
        free_queue(&self.queue)

    cdef inline double gap_to(self, int side, int32_t node) noexcept nogil:
        return gap(self.slanting, self.nodes[node].row - self.rows[side], self.nodes[node].col - self.cols[side])

    cdef int find_gates(self, int side) except -1 nogil:
        cdef Py_ssize_t at
        self.seen_count = self.gates[side].count = 0
        self.look_around(self.rows[side], self.cols[side], False)
        for at in range(self.seen_count):
            stack_up(&self.gates[side], node_at(self, cell_at(self, self.seen[at])))
        return 0

    cdef void keep_gates(self, int side, unsigned char seen, unsigned char mark) noexcept nogil:
        """Keep one end's gates whose parts of the graph have at least this mark, and give those parts a new one."""
        cdef Stack* gates = &self.gates[side]
        cdef size_t at, count = gates.count
        gates.count = 0
        for at in range(count):
            if self.part_seen[self.parts[gates.cells[at]]] >= seen:
                self.part_seen[self.parts[gates.cells[at]]] = mark
                gates.cells[at], gates.cells[gates.count] = gates.cells[gates.count], gates.cells[at]
                gates.count += 1

    cdef void drop_unconnected_gates(self) noexcept nogil:
        """Drop the gates in components that the other side does not see. Their distances are from other landmarks."""
        cdef size_t at, count = self.gates[0].count
        self.keep_gates(0, 0, BY_START)
        self.keep_gates(1, BY_START, BY_BOTH)
        self.keep_gates(0, BY_BOTH, BY_BOTH)
        for at in range(count):
            self.part_seen[self.parts[self.gates[0].cells[at]]] = 0

    cdef int32_t nearest_gate(self, int side) noexcept nogil:
        cdef int32_t nearest = self.gates[side].cells[0]
        cdef size_t at
        for at in range(1, self.gates[side].count):
            if self.gap_to(side, self.gates[side].cells[at]) < self.gap_to(side, nearest):
                nearest = self.gates[side].cells[at]
        return nearest

    cdef void choose_guides(self) noexcept nogil:
        cdef int32_t first = self.nearest_gate(0), last = self.nearest_gate(1), gate
        cdef Guide guide
        cdef Py_ssize_t landmark, place
        cdef size_t at
        for place in range(GUIDES):
            self.guides[place] = Guide(&self.distances[0, 0], 0, INFINITY, -1)
        for landmark in range(self.distances.shape[0]):
            guide.distances, guide.offset = &self.distances[landmark, 0], INFINITY
            guide.sign = 1 if guide.distances[first] > guide.distances[last] else -1
            guide.promise = guide.sign * (guide.distances[first] - guide.distances[last])
            for place in range(GUIDES):
                if guide.promise > self.guides[place].promise:
                    guide, self.guides[place] = self.guides[place], guide
        for place in range(GUIDES):
            guide = self.guides[place]
            for at in range(self.gates[1].count):
                gate = self.gates[1].cells[at]
                guide.offset = min(guide.offset, self.gap_to(1, gate) - guide.sign * guide.distances[gate])
            self.guides[place] = guide

    cdef inline int reach(self, int32_t index, double cost, int32_t parent) except -1 nogil:
        cdef Node* node = &self.nodes[index]
        cdef double bound
        cdef int at
        if cost >= node.cost:
            return 0
        if node.cost == INFINITY:
            stack_up(&self.touched, index)
            bound = self.gap_to(1, index)
            for at in range(GUIDES):
                bound = max(bound, self.guides[at].sign * self.guides[at].distances[index] + self.guides[at].offset)
            node.bound = bound
            prefetch(&self.targets[node.first_arc])
        node.cost, node.parent = cost, parent
        return push(&self.queue, max(cost + node.bound, self.queue.last), index)

    cdef inline int expand(self, int32_t index) except -1 nogil:
        cdef Node node = self.nodes[index]
        cdef int32_t target, at
        cdef uint32_t arc, end = self.nodes[index + 1].first_arc
        if self.sees_goal[index] and node.cost + self.gap_to(1, index) < self.best:
            self.best, self.last_node = node.cost + self.gap_to(1, index), index
        for arc in range(node.first_arc, end):
            prefetch(&self.nodes[self.targets[arc]])
            for at in range(GUIDES):
                prefetch(self.guides[at].distances + self.targets[arc])
        for arc in range(node.first_arc, end):
            target = self.targets[arc]
            self.reach(
                target,
                node.cost + gap(self.slanting, self.nodes[target].row - node.row, self.nodes[target].col - node.col),
                index,
            )
        return spend(&self.meter, 32)

    cdef int search(self, double least, double limit) except -1 nogil:
        cdef int32_t index
        cdef size_t at
        for at in range(self.touched.count):
            self.nodes[self.touched.cells[at]].cost = INFINITY
        for at in range(self.gates[1].count):
            self.sees_goal[self.gates[1].cells[at]] = False
        self.best, self.touched.count = INFINITY, 0
        self.find_gates(0)
        self.find_gates(1)
        self.drop_unconnected_gates()
        if self.gates[0].count == 0:
            return 0
        self.choose_guides()
        restart(&self.queue, least)
        for at in range(self.gates[1].count):
            self.sees_goal[self.gates[1].cells[at]] = True
        for at in range(self.gates[0].count):
            self.reach(self.gates[0].cells[at], self.gap_to(0, self.gates[0].cells[at]), THE_START)
        while not is_empty(&self.queue):
            index = pop(&self.queue)
            if self.queue.last >= self.best or self.queue.last > limit:
                break
            # A higher key is from before the node was improved, unless rounding alone has raised it.
            if self.queue.last <= self.nodes[index].cost + self.nodes[index].bound + 1e-6:
                self.expand(index)
        return spend(&self.meter, 256)

    cdef int list_waypoints(self) except -1 nogil:
        cdef int32_t index = self.last_node
        stack_up(&self.waypoints, self.ends[1])
        while index != THE_START:
            stack_up(&self.waypoints, self.nodes[index].row * self.width + self.nodes[index].col)
            index = self.nodes[index].parent
        stack_up(&self.waypoints, self.ends[0])
        reverse_from(&self.waypoints, 0)
        return 0
