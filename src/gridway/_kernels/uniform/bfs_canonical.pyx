"""Breadth-first search along canonical routes, for mazes with narrow passages and no loops.

There a bound says little, and jumps are short. But only one canonical route leads to each cell, so none need be
compared: the search keeps no totals, and has no branch to mispredict. It lists every canonical route with no more steps
than the goal's cost. A best route is among those, so if no cell is reached twice, the one found is best.

A cell that is reached twice shows a loop. Another searcher then takes that query, and no other, so that which of two
tied routes is given never depends on earlier queries.

An entry in the queue is a cell above the move that leads there.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memmove, memset

from gridway._kernels.common.buffers cimport Stack, make_room, stack_up
from gridway._kernels.common.cell_store cimport CellStore
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.searcher cimport Searcher, SearcherPool
from gridway._kernels.uniform.canonical_moves cimport (
    AT_START, MOST_USEFUL, MOVES, down_of, right_of, useful_moves, useful_of_four_moves
)
from gridway._kernels.uniform.neighbour_bits cimport flip_cell, mark_neighbours

cdef enum:
    MOVE = 7
    SHIFT = 3
    REACHED = 8
    VECTOR = 4
    STRETCH = 64  # Entries between looks at the goal.
    SWEEP_SPEED = 32  # Cells cleared by a sweep, in the time that it takes to clear one from the queue.

cdef int32_t DOWN[MOVES]
cdef int32_t RIGHT[MOVES]
cdef uint8_t USEFUL[2][256][MOVES]  # For four moves and for eight, by open neighbours and way in.
cdef uint8_t COUNT[256]


cdef void fill_tables() noexcept:
    cdef int block, move
    for move in range(MOVES):
        DOWN[move], RIGHT[move] = down_of(move), right_of(move)
        for block in range(256):
            USEFUL[False][block][move] = useful_of_four_moves(block, move)
            USEFUL[True][block][move] = useful_moves(block, move)
            COUNT[block] += block >> move & 1


fill_tables()


@cython.final
cdef class CanonicalBfs(Searcher):
    cdef uint8_t[:, ::1] neighbours
    cdef uint8_t[::1] ways_in  # With REACHED, or else 0.
    cdef int32_t width, start
    cdef size_t head
    cdef bint has_loop
    cdef bint lists_all  # Whether the queue still holds every cell reached.
    cdef bint slanting
    cdef int32_t deltas[MOVES]
    cdef int32_t onward[256][MOVES]  # By useful moves: what each adds to an entry that has no move.
    cdef Stack queue
    cdef Stack moves  # Of the route, from the goal back.
    cdef SearcherPool fallbacks
    cdef Searcher fallback

    def __init__(self, blocked, bint slanting, SearcherPool fallbacks):
        """`blocked` is a 2-D mask of fewer than 2**27 cells. Without `slanting` there are four moves."""
        cdef int useful, move, count
        self.columns, self.width, self.slanting, self.fallbacks = 2, blocked.shape[1], slanting, fallbacks
        self.lists_all = True
        self.neighbours, self.ways_in = np.zeros(blocked.shape, np.uint8), np.zeros(blocked.size, np.uint8)
        mark_neighbours(self.neighbours, np.ascontiguousarray(blocked).view(np.uint8), DOWN, RIGHT, MOVES)
        for move in range(MOVES):
            self.deltas[move] = DOWN[move] * self.width + RIGHT[move]
            for useful in range(256):
                if useful >> move & 1:
                    count = COUNT[useful & ((1 << move) - 1)]
                    self.onward[useful][count] = self.deltas[move] * (1 << SHIFT) + move

    def __dealloc__(self):
        free(self.queue.cells)
        free(self.moves.cells)

    def cancel(self):
        self.meter.cancelled = True
        if self.fallback is not None:
            self.fallback.cancel()

    cdef int follow(self, CellStore cells) except -1:
        Searcher.follow(self, cells)
        return 0 if self.fallback is None else self.fallback.follow(cells)

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        if (before < INFINITY) != (after < INFINITY):
            flip_cell(self.neighbours, self.width, cell, DOWN, RIGHT, MOVES)
        return 0

    cdef void undo(self) noexcept nogil:
        cdef uint8_t* ways_in = &self.ways_in[0]
        cdef size_t at
        if self.lists_all:
            for at in range(self.queue.count):
                ways_in[self.queue.cells[at] >> SHIFT] = 0
        else:
            memset(ways_in, 0, self.ways_in.shape[0])
        self.queue.count, self.moves.count, self.lists_all = 0, 0, True

    cdef int set_out(self) except -1 nogil:
        """Queue the start, for undo alone, and its exits."""
        cdef int block = self.neighbours[self.start // self.width, self.start % self.width], at
        cdef int useful = useful_moves(block, AT_START) if self.slanting else useful_of_four_moves(block, AT_START)
        make_room(&self.queue, 1 + MOVES)
        self.ways_in[self.start], self.queue.cells[0] = REACHED, self.start << SHIFT
        for at in range(MOVES):
            self.queue.cells[1 + at] = (self.start << SHIFT) + self.onward[useful][at]
        self.head, self.queue.count = 1, 1 + COUNT[useful]
        return 0

    cdef int advance(self, size_t most) except -1 nogil:
        """Expand so many entries, or all that come."""
        if self.head * SWEEP_SPEED > <size_t>self.ways_in.shape[0]:
            self.queue.count -= self.head
            memmove(self.queue.cells, self.queue.cells + self.head, self.queue.count * sizeof(int32_t))
            self.head, self.lists_all = 0, False
        make_room(&self.queue, MOST_USEFUL * most)
        cdef const uint8_t* neighbours = &self.neighbours[0, 0]
        cdef const uint8_t* useful_by_block = USEFUL[self.slanting][0]
        cdef uint8_t* ways_in = &self.ways_in[0]
        cdef const int32_t* head = self.queue.cells + self.head
        cdef const int32_t* end = head + most
        cdef int32_t* tail = self.queue.cells + self.queue.count
        cdef int32_t entries[VECTOR]
        cdef size_t move, entry, useful
        cdef uint8_t known = 0
        while head != end and head != tail:
            entry, head = <uint32_t>head[0], head + 1
            useful = useful_by_block[<size_t>neighbours[entry >> SHIFT] * MOVES + (entry & MOVE)]
            known |= ways_in[entry >> SHIFT]
            ways_in[entry >> SHIFT] = <uint8_t>entry | REACHED
            # One vector sum and store, of which only the useful moves are counted.
            for move in range(VECTOR):
                entries[move] = <int32_t>(entry & ~MOVE) + self.onward[useful][move]
            memcpy(tail, entries, sizeof(entries))
            if COUNT[useful] > VECTOR:
                tail[VECTOR] = <int32_t>(entry & ~MOVE) + self.onward[useful][VECTOR]
            tail += COUNT[useful]
        self.head, self.queue.count, self.has_loop = head - self.queue.cells, tail - self.queue.cells, known != 0
        return spend(&self.meter, 2 * most)

    cdef double measure(self, int64_t cell) except -1 nogil:
        """List the moves that lead to a cell, and give their length."""
        cdef const uint8_t* ways_in = &self.ways_in[0]
        cdef int64_t slanted = 0, move
        while cell != self.start:
            move = ways_in[cell] & MOVE
            stack_up(&self.moves, <int32_t>move)
            cell, slanted = cell - self.deltas[move], slanted + (move & 1)
        return self.moves.count - slanted + slanted * sqrt(2)

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int64_t layer = 1  # All before it are done.
        cdef double cost = INFINITY
        self.undo()
        self.start, self.has_loop = start, False
        self.set_out()
        while not self.has_loop:
            if self.ways_in[goal] and cost == INFINITY:
                cost = self.measure(goal)
                layer = max(layer, <int64_t>self.moves.count)
            if self.head == self.queue.count or layer > min(cost, limit):
                return cost if cost <= limit else INFINITY
            # The end of each layer mispredicts, so layers are told apart only once there is a last one.
            if min(cost, limit) == INFINITY:
                self.advance(STRETCH)
            else:
                self.advance(self.queue.count - self.head)
                layer += 1
        if self.fallback is None:
            with gil:
                self.fallback = self.fallbacks.take(self.cells)
                self.fallback.meter.cancelled = self.meter.cancelled
        return self.fallback.find(start, goal, limit)

    cdef int64_t count_steps(self) except -1 nogil:
        return self.fallback.count_steps() if self.has_loop else <int64_t>self.moves.count

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int64_t row = self.start // self.width, col = self.start % self.width, step, move
        if self.has_loop:
            return self.fallback.trace(route, steps)
        route[0], route[1] = row, col
        for step in range(1, steps + 1):
            move = self.moves.cells[steps - step]
            row, col = row + DOWN[move], col + RIGHT[move]
            route[2 * step], route[2 * step + 1] = row, col
        return 0
