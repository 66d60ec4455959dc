"""Answers a query from a search.index.hierarchy.Hierarchy and the entries that HubAssembly works out for it.

Each end looks for the corners that it sees, and climbs from them by upward arcs until it reaches
the core. There it reads labels instead of searching. Some best route has a node that both ends
find in this way, at its true distance from each. Each end takes its nodes in A* order, and stops
when none can improve on the best route so far.

Nodes are numbered from the most important, so the core comes first and a hub's number is its node's.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.stdlib cimport free

from gridway._kernels.common.bit_scan cimport gap
from gridway._kernels.common.bucket_queue cimport Queue, free_queue, is_empty, pop, push, restart
from gridway._kernels.common.buffers cimport Stack, prefetch, reverse_from, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.index.corner_search cimport CornerSearch
from gridway._kernels.index.corner_sight cimport CornerSight, Sweep

cdef enum:
    SEEN_DIRECTLY = -1
    LINES_AT_ONCE = 48


@cython.final
cdef class HubQuery(CornerSearch):
    cdef const int32_t[::1] cell_of, targets, via, onward, listed
    cdef const int64_t[::1] firsts
    cdef const double[::1] weights
    cdef const int32_t[:, ::1] edge_ends, halves
    cdef int32_t core, plain_edges
    # By side, the start's and the goal's.
    cdef double[:, ::1] distance
    cdef int32_t[:, ::1] arrival, touched
    cdef int64_t touched_count[2]
    cdef Stack gates[2]  # The core nodes whose labels were read.
    cdef Queue queues[2]
    cdef Sweep sweeps[2][4]  # Queued beside the nodes, as -1 - quadrant.
    cdef int32_t meeting
    cdef Stack edges, pending

    def __init__(self, bits, shape, node_at, bint slanting, index, entries):
        CornerSight.__init__(self, bits, shape, node_at, slanting)
        self.cell_of, self.edge_ends, self.halves = index.cells, index.ends, index.halves
        self.firsts, self.targets = entries.firsts, entries.targets
        self.via, self.onward, self.weights, self.listed = entries.via, entries.onward, entries.weights, index.listed
        self.core, self.plain_edges = index.core, len(index.ends) - len(index.halves)
        self.distance = np.full((2, len(index.cells)), INFINITY)
        self.arrival = np.empty((2, len(index.cells)), np.int32)
        self.touched = np.empty((2, len(index.cells) + 1), np.int32)
        self.queues[0].per_key = self.queues[1].per_key = 4

    def __dealloc__(self):
        free(self.gates[0].cells)
        free(self.gates[1].cells)
        free(self.edges.cells)
        free(self.pending.cells)
        free_queue(&self.queues[0])
        free_queue(&self.queues[1])

    cdef inline double bound(self, int side, int32_t node) noexcept nogil:
        return gap(
            self.slanting,
            self.cell_of[node] // self.width - self.rows[1 - side],
            self.cell_of[node] % self.width - self.cols[1 - side],
        )

    cdef inline int reach(self, int side, int32_t node, double distance, int32_t place) except -1 nogil:
        cdef double key = distance + self.bound(side, node)
        if distance >= self.distance[side, node] or key > self.best:
            return 0
        self.touched[side, self.touched_count[side]] = node
        self.touched_count[side] += self.distance[side, node] == INFINITY
        self.distance[side, node], self.arrival[side, node] = distance, place
        if distance + self.distance[1 - side, node] < self.best:
            self.best, self.meeting = distance + self.distance[1 - side, node], node
        if node < self.core:
            prefetch(&self.targets[self.firsts[node]])
            prefetch(&self.weights[self.firsts[node]])
        return push(&self.queues[side], max(key, self.queues[side].last), node)

    cdef inline void read_label(self, int side, int32_t gate, double so_far) noexcept nogil:
        cdef double* distance = &self.distance[side, 0]
        cdef double* opposite = &self.distance[1 - side, 0]
        cdef int32_t* touched = &self.touched[side, 0]
        cdef int64_t count = self.touched_count[side], entry
        cdef double known, offer, best = self.best
        cdef int32_t hub
        for entry in range(self.firsts[gate], self.firsts[gate + 1]):
            hub, offer = self.targets[entry], so_far + self.weights[entry]
            known = distance[hub]
            distance[hub] = offer if offer < known else known
            touched[count] = hub
            count += known == INFINITY
            if offer + opposite[hub] < best:
                best, self.meeting = offer + opposite[hub], hub
        self.touched_count[side], self.best = count, best

    cdef inline int reach_seen(self, int side) except -1 nogil:
        cdef size_t at
        for at in range(self.seen_count):
            self.reach(side, self.node_at[self.seen[at].cell], self.seen[at].gap, SEEN_DIRECTLY)
        self.seen_count = 0
        return 0

    cdef int queue_sweep(self, int side, int quadrant) except -1 nogil:
        """Whatever it has yet to see is reached by way of its next line's first cell."""
        cdef Sweep* sweep = &self.sweeps[side][quadrant]
        cdef int32_t rows = (sweep.line + 1) * sweep.down, cols = (sweep.line + 1) * sweep.across
        cdef double key = gap(self.slanting, rows, cols) + gap(
            self.slanting, sweep.row + rows - self.rows[1 - side], sweep.col + cols - self.cols[1 - side]
        )
        if key >= self.best:
            return 0
        return push(&self.queues[side], max(key, self.queues[side].last), <uint32_t>(-1 - quadrant))

    cdef int climb(self, int side) except -1 nogil:
        """Take one side's most promising node. Tell whether any could still improve on the best route."""
        cdef Queue* queue = &self.queues[side]
        cdef int64_t entry
        if is_empty(queue) or queue.last >= self.best:
            return False
        cdef int32_t node = <int32_t>pop(queue)
        if node < 0:
            if queue.last < self.best and self.sweep_on(&self.sweeps[side][-1 - node], LINES_AT_ONCE):
                self.queue_sweep(side, -1 - node)
            self.reach_seen(side)
            return True
        cdef double so_far = self.distance[side, node]
        # This also passes over a core node to which an earlier gate's label knows a shorter way.
        if queue.last >= self.best or so_far + self.bound(side, node) < queue.last * (1 - 1e-15):
            return True
        if node < self.core:
            stack_up(&self.gates[side], node)
            self.read_label(side, node, so_far)
        else:
            for entry in range(self.firsts[node], self.firsts[node + 1]):
                self.reach(side, self.targets[entry], so_far + self.weights[entry], self.via[entry])
        return True

    cdef int search(self, double least, double limit) except -1 nogil:
        cdef int side, quadrant
        cdef int64_t entry
        self.best = INFINITY
        for side in range(2):
            for entry in range(self.touched_count[side]):
                self.distance[side, self.touched[side, entry]] = INFINITY
            self.touched_count[side] = self.gates[side].count = 0
            restart(&self.queues[side], least)
        for side in range(2):
            self.look_along(self.rows[side], self.cols[side], self.sweeps[side])
            self.reach_seen(side)
            for quadrant in range(4):
                self.queue_sweep(side, quadrant)
        while self.climb(0) | self.climb(1):
            spend(&self.meter, 64)
        return spend(&self.meter, 256)

    # Unpacking the route

    cdef inline int64_t entry_for(self, int32_t node, int32_t hub) noexcept nogil:
        """Routes mostly meet at important hubs, which come first, so a scan beats a binary search."""
        cdef int64_t entry
        for entry in range(self.firsts[node], self.firsts[node + 1]):
            if self.targets[entry] >= hub:
                return entry if self.targets[entry] == hub else -1
        return -1

    cdef inline int32_t other_end(self, int32_t edge, int32_t node) noexcept nogil:
        return self.edge_ends[edge, 0] ^ self.edge_ends[edge, 1] ^ node

    cdef inline int32_t walk_edge(self, int32_t node, int32_t edge) except -1 nogil:
        """Add the cells of the corners along an edge, after the one at `node`, to the waypoints. Return the last."""
        cdef int flipped
        stack_up(&self.pending, edge)
        while self.pending.count:
            self.pending.count -= 1
            edge = self.pending.cells[self.pending.count]
            while edge >= self.plain_edges:
                flipped = self.edge_ends[edge, 0] != node
                stack_up(&self.pending, self.halves[edge - self.plain_edges, 1 - flipped])
                edge = self.halves[edge - self.plain_edges, flipped]
            node = self.other_end(edge, node)
            stack_up(&self.waypoints, self.cell_of[node])
        return node

    cdef int unpack(self, int side) except -1 nogil:
        """Add the waypoints from one end of the route to the meeting node."""
        cdef int32_t node = self.meeting, gate = self.meeting, place = -1
        cdef int64_t entry
        cdef size_t at
        for at in range(self.gates[side].count if node < self.core else 0):
            entry = self.entry_for(self.gates[side].cells[at], node)
            if entry >= 0:
                if self.distance[side, self.gates[side].cells[at]] + self.weights[entry] <= self.distance[side, node]:
                    gate, place = self.gates[side].cells[at], self.via[entry]
                    break
        self.edges.count, node = 0, gate
        while self.arrival[side, node] != SEEN_DIRECTLY:
            stack_up(&self.edges, self.listed[self.arrival[side, node]])
            node = self.other_end(self.listed[self.arrival[side, node]], node)
        reverse_from(&self.edges, 0)
        # All the edges are listed before any is followed, so that their cache misses overlap.
        while place >= 0:
            stack_up(&self.edges, self.listed[place])
            prefetch(&self.edge_ends[self.listed[place], 0])
            place = self.onward[place]
        stack_up(&self.waypoints, self.ends[side])
        stack_up(&self.waypoints, self.cell_of[node])
        for at in range(self.edges.count):
            node = self.walk_edge(node, self.edges.cells[at])
        return 0

    cdef int list_waypoints(self) except -1 nogil:
        self.unpack(0)
        cdef size_t first = self.waypoints.count
        self.unpack(1)
        reverse_from(&self.waypoints, first)
        return 0
