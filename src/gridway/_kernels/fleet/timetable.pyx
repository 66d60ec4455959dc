"""Who is where and when, and the quickest route among them, by safe-interval path planning (SIPP).

A state is a node and a gap between its visits. Since an agent may wait, the earliest arrival in a gap is the best, and
A* keeps just that. A route is a node for each tick, and holds its last one for ever. One thread uses a table at a time.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memmove

from gridway._kernels.common.buffers cimport Stack, grown, make_room, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.random cimport random_below
from gridway._kernels.fleet.graph cimport midpoint_of, successor, view_graph
from gridway._kernels.fleet.label_heap cimport dequeue, enqueue

cdef enum:
    NOBODY = -1


cdef inline size_t first_ending_from(Diary* diary, int32_t tick) noexcept nogil:
    """The first visit that is not over before the tick."""
    cdef size_t low = 0, count = diary.count, half
    while count > 1:
        half = count >> 1
        low += half if diary.visits[low + half - 1].last < tick else 0
        count -= half
    return low


@cython.final
cdef class Timetable:
    def __init__(self, graph, bint has_crossings, uint64_t seed=0):
        self.owner, self.has_crossings, self.random = graph, has_crossings, seed
        view_graph(&self.graph, graph)
        self.nodes, self.moves = self.graph.node_count, self.graph.moves
        self.diaries = <Diary*>calloc(self.nodes + has_crossings * self.graph.midpoint_count, sizeof(Diary))
        if self.diaries == NULL:
            raise MemoryError("no memory is left for the search")

    def __dealloc__(self):
        cdef size_t at
        for at in range(self.used.count):
            free(self.diaries[self.used.cells[at]].visits)
        free(self.used.cells)
        free(self.diaries)
        free(self.labels)
        free(self.heap.items)

    cdef Diary* diary(self, Py_ssize_t place) except NULL nogil:
        """With room for one more visit."""
        cdef Diary* diary = &self.diaries[place]
        cdef void* visits
        if diary.count == diary.capacity:
            make_room(&self.used, 1)
            visits = realloc(diary.visits, (2 * diary.capacity + 2) * sizeof(Visit))
            if visits == NULL:
                with gil:
                    raise MemoryError("no memory is left for the search")
            diary.visits, diary.capacity = <Visit*>visits, 2 * diary.capacity + 2
            if diary.count == 0:
                diary.visits[0], diary.count = Visit(FOREVER + 1, FOREVER + 1, NOBODY, 0), 1
                stack_up(&self.used, <int32_t>place)
        return diary

    cdef int note(self, Py_ssize_t place, int32_t first, int32_t last, int32_t agent) except -1 nogil:
        """Add a visit that overlaps no other or, for NOBODY, strike it out."""
        cdef Diary* diary = self.diary(place)
        cdef size_t at = first_ending_from(diary, first)
        if agent == NOBODY:
            diary.count -= 1
            memmove(diary.visits + at, diary.visits + at + 1, (diary.count - at) * sizeof(Visit))
        else:
            memmove(diary.visits + at + 1, diary.visits + at, (diary.count - at) * sizeof(Visit))
            diary.visits[at] = Visit(first, last, agent, 0)
            diary.count += 1
        return 0

    cdef int32_t visitor(self, Py_ssize_t place, int32_t tick) noexcept nogil:
        cdef Diary* diary = &self.diaries[place]
        if diary.count == 0:
            return NOBODY
        cdef Visit* visit = diary.visits + first_ending_from(diary, tick)
        return visit.agent if visit.first <= tick else NOBODY

    cdef Py_ssize_t midpoint(self, int32_t node, int32_t target) noexcept nogil:
        cdef Py_ssize_t move = 0
        while successor(&self.graph, node, move) != target:
            move += 1
        return self.nodes + midpoint_of(&self.graph, node, move)

    cdef int book(self, Stack* route, int32_t agent) except -1 nogil:
        """Enter a route or, for NOBODY, strike it out."""
        cdef int32_t tick, since = 0
        for tick in range(1, <int32_t>route.count):
            if route.cells[tick] != route.cells[since]:
                self.note(route.cells[since], since, tick - 1, agent)
                if self.has_crossings:
                    self.note(self.midpoint(route.cells[since], route.cells[tick]), tick, tick, agent)
                since = tick
        return self.note(route.cells[since], since, FOREVER, agent)

    cdef bint admits(self, Stack* route) noexcept nogil:
        """Whether a route collides with none that is booked."""
        cdef int32_t tick, here, there, other, end = <int32_t>route.count - 1
        cdef Diary* home = &self.diaries[route.cells[end]]
        for tick in range(1, end + 1):
            here, there = route.cells[tick - 1], route.cells[tick]
            other = self.visitor(here, tick)
            if self.visitor(there, tick) != NOBODY or (other != NOBODY and other == self.visitor(there, tick - 1)):
                return False
            if self.has_crossings and here != there and self.visitor(self.midpoint(here, there), tick) != NOBODY:
                return False
        return home.count < 2 or home.visits[home.count - 2].last < end

    cdef int search(
        self, int32_t start, int32_t goal, const int32_t* to_goal, int32_t limit, Stack* route
    ) except -1 nogil:
        """Find the quickest route, if it takes at most `limit` ticks, which is less than FOREVER."""
        cdef Diary* home = self.diary(goal)
        cdef int32_t last_gap = <int32_t>home.count - 1, number
        cdef int32_t soonest = home.visits[last_gap - 1].last + 1 if last_gap else 0
        cdef Label label
        self.label_count = self.heap.count = 0
        if max(soonest, to_goal[start]) > limit or self.diary(start).visits[0].first == 0:
            return False
        self.offer(Label(start, 0, 0, -1), to_goal[start], soonest)
        while self.heap.count:
            number = dequeue(&self.heap)
            label = self.labels[number]
            if label.node == goal and label.interval == last_gap:
                self.trace(number, route)
                return True
            if self.diaries[label.node].visits[label.interval].label == number:
                self.expand(number, to_goal, soonest, limit)
                spend(&self.meter, 4 * self.moves)
        return False

    cdef int expand(self, int32_t number, const int32_t* to_goal, int32_t soonest, int32_t limit) except -1 nogil:
        cdef Label label = self.labels[number]
        cdef Visit evictor = self.diaries[label.node].visits[label.interval]
        cdef int32_t target, latest, arrival, until
        cdef Py_ssize_t move, midpoint
        cdef size_t gap
        cdef Diary* diary
        for move in range(self.moves):
            target = successor(&self.graph, label.node, move)
            if target < 0 or (self.is_closed and self.is_closed[label.node * self.moves + move]):
                continue
            arrival, latest = label.arrival + 1, min(evictor.first, limit - to_goal[target])
            if arrival > latest:
                continue
            diary = &self.diaries[target] if self.diaries[target].count else self.diary(target)
            gap = first_ending_from(diary, arrival)
            while arrival <= latest:
                until = min(latest, diary.visits[gap].first - 1)
                if self.has_crossings:
                    midpoint = self.nodes + midpoint_of(&self.graph, label.node, move)
                    while arrival <= until and self.visitor(midpoint, arrival) != NOBODY:
                        arrival += 1
                elif arrival == evictor.first and gap and diary.visits[gap - 1].agent == evictor.agent:
                    # Leaving at the last moment, for the node that the evictor comes from, is a swap.
                    arrival += diary.visits[gap - 1].last == arrival - 1
                if arrival <= until:
                    self.offer(Label(target, <int32_t>gap, arrival, number), to_goal[target], soonest)
                arrival = diary.visits[gap].last + 1
                gap += 1
        return 0

    cdef int offer(self, Label label, int32_t left, int32_t soonest) except -1 nogil:
        """Queue an arrival, unless one as early is known. Ties go to the nearest to the goal, and then by chance."""
        cdef Visit* visit = &self.diaries[label.node].visits[label.interval]
        cdef Label* known
        if <size_t>visit.label < self.label_count:
            known = &self.labels[visit.label]
            if known.node == label.node and known.interval == label.interval and known.arrival <= label.arrival:
                return 0
        if self.label_count == self.label_capacity:
            self.labels = <Label*>grown(self.labels, &self.label_capacity, self.label_count + 1, sizeof(Label))
        self.labels[self.label_count], visit.label = label, <int32_t>self.label_count
        self.label_count += 1
        cdef uint64_t total = max(label.arrival + left, soonest)
        return enqueue(&self.heap, total << 32 | <uint64_t>left << 6 | random_below(&self.random, 64), visit.label)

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
        """Enter rows of place, first tick, last tick and agent. No two of one place overlap."""
        cdef Py_ssize_t at
        for at in range(visits.shape[0]):
            self.note(visits[at, 0], visits[at, 1], visits[at, 2], visits[at, 3])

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
