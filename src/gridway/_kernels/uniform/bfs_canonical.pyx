"""Breadth-first search along canonical routes, for mazes with narrow passages and no loops, on edges that do not wrap.

In such mazes a heuristic helps little, and jumps are short. But only one canonical route leads to each cell, so no
routes need to be compared: the search keeps no totals, and has no branch to mispredict. It lists every canonical route
with so few steps that it could cost less than the goal's. A best route is among those, so if no cell is reached twice,
the one found is best. A cell that is reached twice shows a loop, and jump point search then takes that query.

A queue entry is a step: the place that it leaves, above its heading. So the exits of both cells load at once.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memmove, memset

from gridway._kernels.common.buffers cimport Stack, make_room, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.uniform.exit_grid cimport DOWN, EAST, NORTH, RIGHT, WAYS, ExitGrid, place_of, ways_on
from gridway._kernels.uniform.jump_points cimport JumpPointSearch, total_length

cpdef enum:
    MAX_CELLS = 1 << 24  # Even in one row, their places then fit an entry.

cdef enum:
    WAY = 7
    SHIFT = 3
    REACHED = 8
    VECTOR = 4
    STRETCH = 64  # The number of entries between checks of the goal.
    SWEEP_SPEED = 32  # Cells cleared by a sweep, in the time that it takes to clear one from the queue.

# By a bit for each way: a list of those ways, and its length.
cdef int32_t LISTED[256][WAYS]
cdef uint8_t COUNTS[256]
cdef int mask, bit
for mask in range(256):
    for bit in range(WAYS):
        if mask >> bit & 1:
            LISTED[mask][COUNTS[mask]] = bit
            COUNTS[mask] += 1


@cython.final
cdef class CanonicalBfs(JumpPointSearch):
    cdef uint8_t* ways_in  # By place, with REACHED, or else 0.
    cdef int64_t start  # A place.
    cdef size_t head
    cdef bint has_loop
    cdef bint lists_all  # Whether the queue still holds every cell reached.
    cdef Stack queue
    cdef Stack route  # Its ways, from the goal back.

    def __init__(self, *arguments):
        JumpPointSearch.__init__(self, *arguments)
        self.ways_in, self.lists_all = <uint8_t*>calloc(self.grid.rows, self.grid.pitch), True
        if self.ways_in == NULL:
            raise MemoryError("no memory is left for the search")

    def __dealloc__(self):
        free(self.ways_in)
        free(self.queue.cells)
        free(self.route.cells)

    cdef int expand_start(self, int64_t start) except -1 nogil:
        """Undo the last search. Queue the exits of the start."""
        cdef uint8_t* ways_in = self.ways_in
        cdef size_t at, count = COUNTS[self.grid.exits[start]]
        if self.lists_all:
            for at in range(self.queue.count):
                ways_in[(self.queue.cells[at] >> SHIFT) + self.grid.deltas[self.queue.cells[at] & WAY]] = 0
            ways_in[self.start] = 0
        else:
            memset(ways_in, 0, self.grid.rows * self.grid.pitch)
        self.queue.count, self.route.count, self.lists_all, self.has_loop = 0, 0, True, False
        make_room(&self.queue, WAYS)
        ways_in[start], self.start = REACHED, start
        for at in range(count):
            self.queue.cells[at] = <int32_t>(start << SHIFT) + LISTED[self.grid.exits[start]][at]
        self.head, self.queue.count = 0, count
        return 0

    cdef inline int advance(self, size_t most, bint has_barriers) except -1 nogil:
        """Expand up to `most` entries of the queue."""
        cdef const ExitGrid* grid = &self.grid
        if self.head * SWEEP_SPEED > <size_t>(grid.rows * grid.pitch):
            self.queue.count -= self.head
            memmove(self.queue.cells, self.queue.cells + self.head, self.queue.count * sizeof(int32_t))
            self.head, self.lists_all = 0, False
        make_room(&self.queue, WAYS * most)
        cdef const uint8_t* exits = grid.exits
        cdef const uint8_t* unpruned = grid.unpruned
        cdef uint8_t* ways_in = self.ways_in
        cdef const int32_t* head = self.queue.cells + self.head
        cdef const int32_t* end = head + most
        cdef int32_t* tail = self.queue.cells + self.queue.count
        cdef int32_t entries[VECTOR]
        cdef size_t at, entry, way, place, ways
        cdef uint8_t known = 0
        while head != end and head != tail:
            entry, head = <uint32_t>head[0], head + 1
            way = entry & WAY
            place = (entry >> SHIFT) + grid.deltas[way]
            if has_barriers:
                ways = ways_on(grid, exits + place, <int>way, True)
            else:
                ways = unpruned[way << 8 | exits[entry >> SHIFT]] & exits[place]
            known |= ways_in[place]
            ways_in[place] = <uint8_t>entry | REACHED
            # One vector sum and store, of which only the onward headings are counted.
            for at in range(<size_t>VECTOR):
                entries[at] = <int32_t>(place << SHIFT) + LISTED[ways][at]
            memcpy(tail, entries, sizeof(entries))
            if COUNTS[ways] > VECTOR:
                for at in range(<size_t>VECTOR, <size_t>WAYS):
                    tail[at] = <int32_t>(place << SHIFT) + LISTED[ways][at]
            tail += COUNTS[ways]
        self.head, self.queue.count, self.has_loop = head - self.queue.cells, tail - self.queue.cells, known != 0
        return spend(&self.meter, 2 * most)

    cdef double measure(self, int64_t place) except -1 nogil:
        """List the headings that lead to a place, and return their total length."""
        cdef int64_t counts[WAYS]
        cdef int way
        memset(counts, 0, sizeof(counts))
        while place != self.start:
            way = self.ways_in[place] & WAY
            stack_up(&self.route, way)
            place -= self.grid.deltas[way]
            counts[way] += 1
        self.steps = self.route.count
        return total_length(self, counts)

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int64_t layer = 1  # All before it are done.
        cdef double cost = INFINITY, shortest = min(self.true_lengths[NORTH], self.true_lengths[EAST])
        cdef size_t most
        cdef int64_t last = place_of(&self.grid, goal // self.grid.width, goal % self.grid.width)
        self.expand_start(place_of(&self.grid, start // self.grid.width, start % self.grid.width))
        while not self.has_loop:
            if self.ways_in[last] and cost == INFINITY:
                cost = self.measure(last)
                layer = max(layer, self.steps)
            if self.head == self.queue.count or layer * shortest > min(cost, limit):
                return cost if cost <= limit else INFINITY
            # The end of each layer mispredicts, so layers are counted only once the last one is known.
            most = STRETCH if min(cost, limit) == INFINITY else self.queue.count - self.head
            layer += min(cost, limit) < INFINITY
            self.advance(most, self.grid.has_barriers)
        return JumpPointSearch.find(self, start, goal, limit)

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int64_t row = self.start // self.grid.pitch - 1, col = self.start % self.grid.pitch - 1, step, way
        if self.has_loop:
            return JumpPointSearch.trace(self, route, steps)
        route[0], route[1] = row, col
        for step in range(1, steps + 1):
            way = self.route.cells[steps - step]
            row, col = row + DOWN[way], col + RIGHT[way]
            route[2 * step], route[2 * step + 1] = row, col
        return 0
