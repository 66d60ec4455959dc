"""Safe-interval path planning (SIPP; Phillips and Likhachev, 2011): the quickest route among reservations.

A state is a node and a safe interval, which is a gap between its visits. Since an agent may wait, the earliest arrival
in a gap is the best, and A* keeps only that. A route is a node for each tick, and occupies its last node forever.
"""

import numpy as np

cimport cython
from libc.stdint cimport SIZE_MAX, int32_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memmove

from gridway._kernels.common.buffers cimport Stack, grown, make_room
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.random cimport random_below
from gridway._kernels.fleet.arena cimport release
from gridway._kernels.fleet.graph cimport midpoint_of, successor, view_graph
from gridway._kernels.fleet.label_heap cimport dequeue, enqueue
from gridway._kernels.fleet.reservations cimport (
    NO_AGENT, Timeline, Visit, allocate_table, first_ending_from, occupant, set_reserved, timeline_of,
)


@cython.final
cdef class Sipp:
    def __init__(self, graph, bint has_crossings, uint64_t seed=0):
        self.owner, self.has_crossings, self.random = graph, has_crossings, seed
        view_graph(&self.graph, graph)
        self.nodes, self.moves = self.graph.node_count, self.graph.moves
        self.arena.limit = SIZE_MAX
        allocate_table(&self.table, self.nodes + has_crossings * self.graph.midpoint_count, &self.arena)

    def __dealloc__(self):
        release(&self.arena)
        free(self.table.places)
        free(self.labels)
        free(self.heap.items)

    cdef int search(
        self, int32_t start, int32_t goal, const int32_t* to_goal, int32_t limit, Stack* route
    ) except -1 nogil:
        """Find the quickest route, if it takes at most `limit` ticks, which is less than FOREVER."""
        cdef Timeline* at_goal = timeline_of(&self.table, goal)
        cdef int32_t last_gap = <int32_t>at_goal.count - 1, number
        cdef int32_t earliest = at_goal.visits[last_gap - 1].last + 1 if last_gap else 0
        cdef Label label
        self.label_count = self.heap.count = 0
        if max(earliest, to_goal[start]) > limit or timeline_of(&self.table, start).visits[0].first == 0:
            return False
        self.relax(Label(start, 0, 0, -1), to_goal[start], earliest)
        while self.heap.count:
            number = dequeue(&self.heap)
            label = self.labels[number]
            if label.node == goal and label.interval == last_gap:
                self.trace(number, route)
                return True
            if self.table.places[label.node].visits[label.interval].label == number:
                self.expand(number, to_goal, earliest, limit)
                spend(&self.meter, 4 * self.moves)
        return False

    cdef int expand(self, int32_t number, const int32_t* to_goal, int32_t earliest, int32_t limit) except -1 nogil:
        cdef Label label = self.labels[number]
        cdef Visit next_visit = self.table.places[label.node].visits[label.interval]
        cdef int32_t target, midpoint, latest, arrival, until
        cdef Py_ssize_t move
        cdef size_t gap
        cdef Timeline* line
        for move in range(self.moves):
            target = successor(&self.graph, label.node, move)
            if target < 0 or (self.is_closed and self.is_closed[label.node * self.moves + move]):
                continue
            arrival, latest = label.arrival + 1, min(next_visit.first, limit - to_goal[target])
            if arrival > latest:
                continue
            line = &self.table.places[target] if self.table.places[target].count else timeline_of(&self.table, target)
            gap = first_ending_from(line, arrival)
            while arrival <= latest:
                until = min(latest, line.visits[gap].first - 1)
                if self.has_crossings:
                    midpoint = self.nodes + midpoint_of(&self.graph, label.node, move)
                    while arrival <= until and occupant(&self.table, midpoint, arrival) != NO_AGENT:
                        arrival += 1
                elif arrival == next_visit.first and gap and line.visits[gap - 1].agent == next_visit.agent:
                    # Leaving at the last moment, for the node that the next visitor comes from, is a swap conflict.
                    arrival += line.visits[gap - 1].last == arrival - 1
                if arrival <= until:
                    self.relax(Label(target, <int32_t>gap, arrival, number), to_goal[target], earliest)
                arrival = line.visits[gap].last + 1
                gap += 1
        return 0

    cdef int relax(self, Label label, int32_t heuristic, int32_t earliest) except -1 nogil:
        """Queue an arrival, unless one as early is known. Ties go to the nearest to the goal, then at random."""
        cdef Visit* visit = &self.table.places[label.node].visits[label.interval]
        cdef Label* known
        if <size_t>visit.label < self.label_count:
            known = &self.labels[visit.label]
            if known.node == label.node and known.interval == label.interval and known.arrival <= label.arrival:
                return 0
        if self.label_count == self.label_capacity:
            self.labels = <Label*>grown(self.labels, &self.label_capacity, self.label_count + 1, sizeof(Label))
        self.labels[self.label_count], visit.label = label, <int32_t>self.label_count
        self.label_count += 1
        cdef uint64_t total = max(label.arrival + heuristic, earliest)
        cdef uint64_t tie = <uint64_t>heuristic << 6 | random_below(&self.random, 64)
        return enqueue(&self.heap, total << 32 | tie, visit.label)

    cdef int trace(self, int32_t number, Stack* route) except -1 nogil:
        cdef int32_t tick = self.labels[number].arrival
        route.count = 0
        make_room(route, tick + 1)
        route.count = tick + 1
        while tick >= 0:
            if tick < self.labels[number].arrival:
                number = self.labels[number].parent
            route.cells[tick] = self.labels[number].node
            tick -= 1
        return 0

    def reserve(self, const int32_t[:, ::1] visits):
        """Add rows of place, first tick, last tick and agent. No two of one place overlap."""
        cdef Py_ssize_t at
        for at in range(visits.shape[0]):
            set_reserved(&self.table, visits[at, 0], visits[at, 1], visits[at, 2], visits[at, 3], True)

    def route(
        self, int32_t start, int32_t goal, const int32_t[::1] to_goal, int32_t limit, const int32_t[:, ::1] closed
    ):
        """The quickest route's node at each tick, or None. It takes no step in `closed`, rows of node and move."""
        cdef uint8_t[:, ::1] is_closed = np.zeros((self.nodes if closed.shape[0] else 0, self.moves), np.uint8)
        cdef Py_ssize_t step
        for step in range(closed.shape[0]):
            is_closed[closed[step, 0], closed[step, 1]] = True
        self.is_closed = &is_closed[0, 0] if closed.shape[0] else NULL
        cdef Stack route = Stack(NULL, 0, 0)
        cdef int32_t[::1] nodes
        self.random = 0  # The same query gives the same route.
        try:
            with nogil:
                self.search(start, goal, &to_goal[0], limit, &route)
            if route.count == 0:
                return None
            found = np.empty(route.count, np.int32)
            nodes = found
            memmove(&nodes[0], route.cells, route.count * sizeof(int32_t))
            return found
        finally:
            self.is_closed = NULL
            free(route.cells)
