"""Answers a query from a search.index.hierarchy.Hierarchy, using the tables of HubAssembly and HubGates.

The start and the goal each find the corners that they see, and climb from those by upward arcs to their gates in the
core. Some best route has a node that both climb to, or else a hub that is in the label of a gate of each. If they are
too far apart for their climbs to meet, a node's list of gates replaces the climb from it.

The start's labels are written to an array indexed by hub, and the goal's labels are compared with that. A label is read
only as far as it can share a hub with the regions of the other side's gates. No step waits on a queue, so memory loads
overlap.

Nodes are numbered from the most important, so the core comes first and a hub's number is its node's.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport abs, free

from gridway._kernels.common.bit_scan cimport gap, sign
from gridway._kernels.common.buffers cimport Stack, grown, highest_bit, make_room, prefetch, reverse_from, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.index.corners.corner_search cimport CornerSearch
from gridway._kernels.index.corners.corner_sight cimport CornerSight, cell_at, col_of, node_at, row_of
from gridway._kernels.index.hubs.hub_assembly cimport (
    ByRegion,
    CoreNode,
    Entry,
    HubAssembly,
    Node,
    Shortcut,
    region_of,
    set_byte,
)
from gridway._kernels.index.hubs.hub_gates cimport HubGates

cdef enum:
    NONE = -1
    EXACT_BELOW = 1 << 23  # Below this, sums of 1s and DIAGONALs are exact.

cdef struct Gate:
    double distance
    double bound  # A lower bound on a route through it.
    int32_t cell, node  # For one that was seen, the node is NONE until it is needed.
    uint32_t first, end  # The part of its label that may matter.

# One end of the route.
cdef struct Side:
    double* distance  # By node, and infinite unless it is in `reached`.
    int32_t* source  # By node, the one that it was reached from, or NONE if it was seen.
    Stack reached
    Gate* gates
    size_t gate_count, gate_capacity
    double farthest  # The largest distance of its gates.
    ByRegion regions  # All ones for each that has a gate.


cdef inline int reach_all(Side* side, const Entry* entry, const Entry* end, int32_t source) except -1 nogil:
    make_room(&side.reached, end - entry)
    cdef double so_far = side.distance[source], offer, known
    cdef size_t count = side.reached.count
    cdef int32_t node
    while entry < end:
        node, offer = entry.target, so_far + entry.weight
        known, side.reached.cells[count] = side.distance[node], node
        count += known >= INFINITY
        side.source[node] ^= (side.source[node] ^ source) & -<int32_t>(offer < known)
        side.distance[node] = offer if offer < known else known
        entry += 1
    side.reached.count = count
    return 0


cdef inline const Entry* entry_for(const Entry* entry, const Entry* end, int32_t target) noexcept nogil:
    while entry < end and entry.target != target:
        entry += 1
    return entry if entry < end else NULL


@cython.final
cdef class HubQuery(CornerSearch):
    cdef HubAssembly index
    cdef HubGates lists
    cdef const Node* nodes
    cdef const CoreNode* core_nodes
    cdef const Entry* entries
    cdef const Entry* gate_entries
    cdef int32_t core
    cdef int32_t top  # This query climbs from the nodes from here on, and reads the gates of the others.
    cdef double[:, ::1] node_distances
    cdef int32_t[:, ::1] sources
    cdef Side sides[2]
    cdef Stack climbing  # Twice a node, and its side, in rising order.
    # By hub, `floor` plus the distance from the start. Each query lowers the floor, which invalidates the old entries.
    cdef double[::1] from_start
    cdef double floor, ceiling
    cdef int32_t meeting  # The node where the climbs meet, or the goal's gate.
    cdef Stack edges, pending

    def __init__(self, bits, shape, ranks, bint slanting, HubGates gates):
        CornerSight.__init__(self, bits, shape, ranks, slanting)
        self.index, self.lists, self.core = gates.index, gates, gates.index.core
        self.nodes, self.core_nodes = &self.index.nodes[0], &self.index.core_nodes[0]
        self.entries, self.gate_entries = &self.index.entries[0], &gates.entries[0]
        self.node_distances = np.full((2, self.index.nodes.shape[0]), INFINITY)
        self.sources = np.full((2, self.index.nodes.shape[0]), NONE, np.int32)
        self.from_start = np.full(self.core + 1, INFINITY)
        for side in range(2):
            self.sides[side].distance, self.sides[side].source = &self.node_distances[side, 0], &self.sources[side, 0]

    def __dealloc__(self):
        for side in range(2):
            free(self.sides[side].reached.cells)
            free(self.sides[side].gates)
        free(self.climbing.cells)
        free(self.edges.cells)
        free(self.pending.cells)

    cdef inline const Entry* entries_of(self, int32_t node) noexcept nogil:
        return self.entries + self.nodes[node].first

    cdef inline const Entry* gates_of(self, int32_t node) noexcept nogil:
        return self.gate_entries + self.nodes[node].first_gate

    cdef inline double bound(self, int side, int32_t node) noexcept nogil:
        cdef int32_t row = self.nodes[node].cell // self.width, col = self.nodes[node].cell % self.width
        row, col = row - self.rows[1 - side], col - self.cols[1 - side]
        return self.sides[side].distance[node] + gap(self.slanting, row, col)

    cdef int reach_seen(self, int side) except -1 nogil:
        cdef Side* own = &self.sides[side]
        cdef int32_t row = self.rows[side], col = self.cols[side], node
        cdef int64_t at, point
        for at in range(<int64_t>own.reached.count):
            own.distance[own.reached.cells[at]] = INFINITY
        own.reached.count = 0
        make_room(&own.reached, self.seen_count)
        for at in range(self.seen_count):
            point = self.seen[at]
            node = own.reached.cells[at] = node_at(self, cell_at(self, point))
            own.distance[node] = gap(self.slanting, row_of(point) - row, col_of(point) - col)
            own.source[node] = NONE
            prefetch(&self.nodes[node])
        own.reached.count = self.seen_count
        return 0

    cdef bint may_meet(self) noexcept nogil:
        """Whether the climbs could meet below the core."""
        cdef int64_t spans = 0, widest
        cdef int32_t node
        cdef int side
        cdef size_t at
        for side in range(2):
            widest = 0
            for at in range(self.sides[side].reached.count):
                node = self.sides[side].reached.cells[at]
                widest = max(widest, self.nodes[node].span + <int64_t>self.sides[side].distance[node])
                prefetch(self.gates_of(node))
            spans += widest
        return spans >= max(abs(self.rows[0] - self.rows[1]), abs(self.cols[0] - self.cols[1]))

    cdef inline int line_up(self, int side, size_t first) except -1 nogil:
        """Queue the nodes to climb from, among those in `reached` from position `first` on."""
        cdef int32_t node, item
        cdef size_t at, place
        for at in range(first, self.sides[side].reached.count):
            node = self.sides[side].reached.cells[at]
            if node >= self.top:
                prefetch(self.entries_of(node))
                item, place = 2 * node + side, self.climbing.count
                stack_up(&self.climbing, item)
                while place and self.climbing.cells[place - 1] > item:
                    self.climbing.cells[place] = self.climbing.cells[place - 1]
                    place -= 1
                self.climbing.cells[place] = item
        return 0

    cdef int climb(self) except -1 nogil:
        """Search upward from both sides.

        Arcs lead to earlier nodes, so the latest queued node has its final distances.
        """
        cdef int32_t node
        cdef int side
        cdef size_t count
        self.line_up(0, 0)
        self.line_up(1, 0)
        while self.climbing.count:
            self.climbing.count -= 1
            node, side = self.climbing.cells[self.climbing.count] >> 1, self.climbing.cells[self.climbing.count] & 1
            if self.sides[0].distance[node] + self.sides[1].distance[node] < self.best:
                self.best, self.meeting = self.sides[0].distance[node] + self.sides[1].distance[node], node
            if self.best == INFINITY or self.bound(side, node) < self.best:
                count = self.sides[side].reached.count
                reach_all(&self.sides[side], self.entries_of(node), self.entries_of(node + 1), node)
                self.line_up(side, count)
            spend(&self.meter, 16 + self.climbing.count)
        return 0

    cdef int read_gate_lists(self, int side) except -1 nogil:
        cdef Side* own = &self.sides[side]
        cdef size_t at, count = own.reached.count
        cdef int32_t node
        for at in range(count):
            node = own.reached.cells[at]
            if node < self.top:
                reach_all(own, self.gates_of(node), self.gates_of(node + 1), node)
        return 0

    cdef inline int list_gates(self, int side, bint are_seen) except -1 nogil:
        """List an end's gates with the most promising first: the points that it sees, or the core nodes reached."""
        cdef Side* own = &self.sides[side]
        cdef int32_t own_row = self.rows[side], own_col = self.cols[side], row, col
        cdef int32_t other_row = self.rows[1 - side], other_col = self.cols[1 - side]
        cdef double farthest = 0, least = INFINITY
        cdef int64_t at, first = 0, count = self.seen_count if are_seen else <int64_t>own.reached.count
        cdef Gate* gate
        if <size_t>count >= own.gate_capacity:
            own.gates = <Gate*>grown(own.gates, &own.gate_capacity, count + 1, sizeof(Gate))
        if not are_seen:
            count = 0
            for at in range(<int64_t>own.reached.count):
                own.gates[count].node = own.reached.cells[at]
                count += own.reached.cells[at] < self.core
        own.regions.words[0] = own.regions.words[1] = 0
        for at in range(count):
            gate = &own.gates[at]
            if are_seen:
                row, col = row_of(self.seen[at]), col_of(self.seen[at])
                gate.node, gate.distance = NONE, gap(self.slanting, row - own_row, col - own_col)
                gate.cell = row * self.width + col
                prefetch(&self.ranks[gate.cell >> 5])
            else:
                row, col = self.core_nodes[gate.node].row, self.core_nodes[gate.node].col
                gate.distance = own.distance[gate.node]
            gate.bound = gate.distance + gap(self.slanting, row - other_row, col - other_col)
            set_byte(&own.regions, region_of(self.index, row, col), 255)
            first ^= (first ^ at) & -<int64_t>(gate.bound < least)
            least, farthest = min(gate.bound, least), max(gate.distance, farthest)
        if count:
            own.gates[0], own.gates[first] = own.gates[first], own.gates[0]
        own.gate_count, own.farthest = count, farthest
        return 0

    cdef inline void fetch_labels(self, Gate* gates, size_t count, ByRegion regions) noexcept nogil:
        """Locate and prefetch the part of each gate's label that can share a hub with these regions."""
        cdef const CoreNode* node
        cdef uint64_t shared, eighths, size
        cdef size_t at
        for at in range(count):
            if gates[at].node == NONE:
                gates[at].node = node_at(self, gates[at].cell)
                prefetch(&self.core_nodes[gates[at].node])
        for at in range(count):
            node = &self.core_nodes[gates[at].node]
            shared = node.shared.words[0] & regions.words[0] | node.shared.words[1] & regions.words[1]
            shared |= shared >> 32
            shared |= shared >> 16
            eighths = highest_bit(((shared | shared >> 8) & 255) << 1 | 1)
            size = (eighths * (node.end - node.first) + 7) // 8
            gates[at].first, gates[at].end = node.first, node.first + <uint32_t>size
            prefetch(self.entries + node.first)
            prefetch(self.entries + node.first + size // 2)
            prefetch(self.entries + node.first + size)

    cdef void prune_gates(self, Side* side) noexcept nogil:
        cdef Gate* gates = side.gates
        cdef size_t at, count = 1
        cdef double best = self.best
        for at in range(1, side.gate_count):
            gates[count] = gates[at]
            count += gates[at].bound < best
        side.gate_count = count

    cdef inline void spread_label(self, Gate* gate) noexcept nogil:
        cdef const Entry* entry = self.entries + gate.first
        cdef const Entry* end = self.entries + gate.end
        cdef double* from_start = &self.from_start[0]
        cdef double so_far = self.floor + gate.distance, offer, known
        while entry < end:
            offer, known = so_far + entry.weight, from_start[entry.target]
            from_start[entry.target] = offer if offer < known else known
            entry += 1

    cdef inline void read_label(self, Gate* gate) noexcept nogil:
        """Match a goal label against the start's. It is read from both ends, so that the comparisons overlap."""
        cdef const Entry* front = self.entries + gate.first
        cdef const Entry* back = self.entries + gate.end
        cdef const double* from_start = &self.from_start[0]
        cdef double least = INFINITY, other = INFINITY
        while front < back:
            back -= 1
            least = min(from_start[front.target] + front.weight, least)
            other = min(from_start[back.target] + back.weight, other)
            front += 1
        least = min(least, other)
        if least < self.ceiling and least - self.floor + gate.distance < self.best:
            self.best, self.meeting = least - self.floor + gate.distance, gate.node

    cdef void sink_floor(self, double depth) noexcept nogil:
        """Lower the floor, so that every sum below `depth` is smaller than all old entries of `from_start`."""
        self.ceiling, self.floor = self.floor, self.floor - <int64_t>min(depth, <double>EXACT_BELOW) - 1
        if self.floor < -EXACT_BELOW:
            self.from_start[:] = INFINITY
            self.ceiling, self.floor = INFINITY, 0

    cdef int join_labels(self) except -1 nogil:
        cdef Side* start = &self.sides[0]
        cdef Side* goal = &self.sides[1]
        cdef size_t at
        if not (start.gate_count and goal.gate_count) or max(start.gates[0].bound, goal.gates[0].bound) >= self.best:
            return 0
        self.fetch_labels(start.gates, 1, goal.regions)
        self.fetch_labels(goal.gates, 1, start.regions)
        self.sink_floor(start.farthest + 2 * self.index.farthest_hub)
        # The best route by the first two gates rules out many of the others.
        self.spread_label(start.gates)
        self.read_label(goal.gates)
        self.prune_gates(start)
        self.prune_gates(goal)
        self.fetch_labels(start.gates + 1, start.gate_count - 1, goal.regions)
        self.fetch_labels(goal.gates + 1, goal.gate_count - 1, start.regions)
        for at in range(1, start.gate_count):
            self.spread_label(&start.gates[at])
        for at in range(goal.gate_count):
            if goal.gates[at].bound < self.best:
                self.read_label(&goal.gates[at])
        return spend(&self.meter, 64 * (start.gate_count + goal.gate_count))

    cdef int search(self, double least, double limit) except -1 nogil:
        cdef bint is_all_core = self.core == self.index.cells.shape[0]
        cdef int side
        self.best = INFINITY
        for side in range(2):
            self.seen_count = 0
            self.look_around(self.rows[side], self.cols[side], False)
            if is_all_core:
                self.list_gates(side, True)
            else:
                self.reach_seen(side)
        if not is_all_core:
            self.top = self.core if self.may_meet() else self.lists.covered
            self.climb()
            for side in range(2):
                self.read_gate_lists(side)
            for side in range(2):
                self.list_gates(side, False)
        self.join_labels()
        return spend(&self.meter, 256)

    # Unpacking the route

    cdef int32_t best_hub(self, int32_t gate) noexcept nogil:
        cdef const Entry* best = self.entries_of(gate)
        cdef const Entry* entry = best
        while entry < self.entries_of(gate + 1):
            if self.from_start[entry.target] + entry.weight < self.from_start[best.target] + best.weight:
                best = entry
            entry += 1
        return best.target

    cdef int32_t best_gate(self, int32_t hub) noexcept nogil:
        """Return the start's gate that gave a hub its distance."""
        cdef Gate* gate = self.sides[0].gates
        cdef const Entry* entry
        while True:
            entry = entry_for(self.entries_of(gate.node), self.entries_of(gate.node + 1), hub)
            if entry and self.floor + gate.distance + entry.weight <= self.from_start[hub]:
                return gate.node
            gate += 1

    cdef const Entry* first_arc(self, int32_t node, int32_t target) noexcept nogil:
        """Return the first arc on the path by which a node reached a target.

        The target is a neighbour or a listed gate.
        """
        cdef const Entry* arc = self.entries_of(node)
        cdef const Entry* best = arc
        cdef const Entry* gate
        cdef double least = INFINITY, length
        while arc < self.entries_of(node + 1):
            length = arc.weight if arc.target == target else INFINITY
            if node < self.top:
                gate = entry_for(self.gates_of(arc.target), self.gates_of(arc.target + 1), target)
                length = arc.weight + gate.weight if gate else length
            if length < least:
                best, least = arc, length
            arc += 1
        return best

    cdef int32_t list_edges(self, int side, int32_t node, int32_t hub) except -1 nogil:
        """List the edges from a corner that one end sees up to a node, and on to its hub if any. Return the corner."""
        cdef int32_t corner = node, place = NONE, target
        cdef const Entry* arc
        cdef size_t first
        if hub != NONE:
            place = self.index.via[entry_for(self.entries_of(node), self.entries_of(node + 1), hub) - self.entries]
        self.edges.count = 0
        while self.sides[side].source[corner] != NONE:
            target, corner, first = corner, self.sides[side].source[corner], self.edges.count
            node = corner
            while node != target:
                arc = self.first_arc(node, target)
                node = arc.target
                stack_up(&self.edges, self.index.listed[arc - self.entries - self.core])
            reverse_from(&self.edges, first)
        reverse_from(&self.edges, 0)
        while place != NONE:
            stack_up(&self.edges, self.index.listed[place])
            prefetch(&self.index.ends[self.index.listed[place], 0])
            place = self.index.onward[place]
        return corner

    cdef inline void defer(self, uint32_t leaving, int64_t begin, int64_t end) noexcept nogil:
        """If an edge between two waypoints is a shortcut, add it to `pending`, with the places of its ends in order."""
        cdef int32_t* item = self.pending.cells + self.pending.count
        item[0], item[1 + (leaving & 1)], item[2 - (leaving & 1)] = leaving >> 1, <int32_t>begin, <int32_t>end
        self.pending.count += 3 * (leaving > 1)
        prefetch(&self.index.shortcuts[leaving >> 1])

    cdef int unpack(self, int side, int32_t node, int32_t hub) except -1 nogil:
        """Add the waypoints from one end of the route to where it meets the other.

        A shortcut's size gives the position of its middle, so shortcuts are unpacked breadth-first and loads overlap.
        """
        cdef const Shortcut* shortcuts = &self.index.shortcuts[0]
        cdef const Shortcut* shortcut
        cdef int64_t begin, middle, end, size
        cdef uint32_t leaving
        cdef size_t at
        node, self.pending.count = self.list_edges(side, node, hub), 0
        stack_up(&self.waypoints, self.ends[side])
        stack_up(&self.waypoints, self.nodes[node].cell)
        make_room(&self.pending, 3 * self.edges.count)
        for at in range(self.edges.count):
            leaving = self.index.leaving(self.edges.cells[at], node)
            node, size = self.index.ends[self.edges.cells[at], ~leaving & 1], shortcuts[leaving >> 1].size
            if self.waypoints.count + size > INT32_MAX:
                with gil:
                    raise MemoryError("no memory is left for the route")
            make_room(&self.waypoints, size)
            self.defer(leaving, self.waypoints.count - 1, self.waypoints.count - 1 + size)
            self.waypoints.count += size
            self.waypoints.cells[self.waypoints.count - 1] = self.nodes[node].cell
        make_room(&self.pending, 3 * self.waypoints.count)
        at = 0
        while at < self.pending.count:
            shortcut = &shortcuts[self.pending.cells[at]]
            begin, end = self.pending.cells[at + 1], self.pending.cells[at + 2]
            middle = begin + sign(<int32_t>(end - begin)) * shortcuts[shortcut.first >> 1].size
            self.waypoints.cells[middle] = shortcut.middle
            self.defer(shortcut.first, begin, middle)
            self.defer(shortcut.second, end, middle)
            at += 3
        return 0

    cdef int list_waypoints(self) except -1 nogil:
        cdef int32_t hub = self.best_hub(self.meeting) if self.meeting < self.core else NONE
        self.unpack(0, self.meeting if hub == NONE else self.best_gate(hub), hub)
        cdef size_t first = self.waypoints.count
        self.unpack(1, self.meeting, hub)
        reverse_from(&self.waypoints, first)
        return 0
