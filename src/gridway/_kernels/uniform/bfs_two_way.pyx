"""Breadth-first search from both ends at once, for mazes of one-cell corridors.

There a bound says little, and two short searches cover far fewer cells than one long one. Both
sides share a queue, so they advance a layer each in turn, and the first cell that both take lies
on a shortest route.

Loops are rare, so a cell queues all its exits but the way back, without looking at where they lead.
A cell's byte has a bit for each exit, beneath its arrival: the move that led there, and the side.
An entry in the queue is a cell above an arrival.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridway._kernels.common.buffers cimport Stack, make_room
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.uniform.neighbour_bits cimport flip_cell, mark_neighbours

cpdef enum:
    MOST_CELLS = 1 << 27  # So that an entry fits.

cdef enum:
    MOVES = 4
    EXITS = 15
    MOVE = 3
    FROM_START = 4
    FROM_GOAL = 8
    SIDES = 12
    SHIFT = 4
    SWEEP_SPEED = 24  # Cells cleared by a sweep, in the time that it takes to clear one from the queue.

# Clockwise, so that a move's opposite is two on.
cdef int32_t[MOVES] DOWN = [-1, 0, 1, 0]
cdef int32_t[MOVES] RIGHT = [0, 1, 0, -1]


@cython.final
cdef class TwoWayBfs(Searcher):
    cdef uint8_t[:, ::1] rows
    cdef uint8_t* marks
    cdef int32_t width
    cdef int32_t deltas[MOVES]
    # By byte: what to add to a cell's entry to get the next ones, and how many those are.
    cdef int32_t onward[256][MOVES]
    cdef uint8_t onward_count[256]
    cdef Stack queue
    cdef int64_t steps, start_steps
    cdef int32_t meeting  # The entry that found its cell taken by the other side.

    def __init__(self, blocked):
        """`blocked` is a 2-D mask of fewer than MOST_CELLS cells."""
        cdef int mark, move
        self.columns, self.width = 2, blocked.shape[1]
        self.deltas = [-self.width, 1, self.width, -1]
        self.rows = np.zeros(blocked.shape, np.uint8)
        self.marks = &self.rows[0, 0]
        mark_neighbours(self.rows, np.ascontiguousarray(blocked).view(np.uint8), DOWN, RIGHT, MOVES)
        for mark in range(256):
            for move in range(MOVES):
                if mark >> move & 1 and move != (mark >> SHIFT & MOVE) ^ 2:
                    self.onward[mark][self.onward_count[mark]] = (
                        self.deltas[move] * (1 << SHIFT) + move - (mark >> SHIFT & MOVE)
                    )
                    self.onward_count[mark] += 1

    def __dealloc__(self):
        free(self.queue.cells)

    cdef void undo(self) noexcept nogil:
        cdef uint8_t* marks = self.marks
        cdef const int32_t* entries = self.queue.cells
        cdef size_t at, cells = self.rows.shape[0] * self.width, queued = self.queue.count
        if queued * SWEEP_SPEED > cells:
            for at in range(cells):
                marks[at] &= EXITS
        else:
            for at in range(queued):
                marks[entries[at] >> SHIFT] &= EXITS
        self.queue.count = 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        if (before < INFINITY) != (after < INFINITY):
            flip_cell(self.rows, self.width, cell, DOWN, RIGHT, MOVES)
        return 0

    cdef inline size_t advance(self, size_t head, size_t end) noexcept nogil:
        """Expand part of the queue, which has room. Stop early, at a cell that the other side has taken."""
        cdef uint8_t* marks = self.marks
        cdef const int32_t* queue = self.queue.cells
        cdef int32_t* tail = self.queue.cells + self.queue.count
        cdef int32_t entries[MOVES]
        cdef int32_t entry
        cdef size_t mark, move
        while head < end:
            entry = queue[head]
            mark = marks[entry >> SHIFT]
            if mark <= EXITS:
                mark = <uint8_t>(mark | <size_t>entry << SHIFT)
                # One vector sum and store, of which only the real exits are counted: no branches.
                for move in range(MOVES):
                    entries[move] = entry + self.onward[mark][move]
                memcpy(tail, entries, sizeof(entries))
                tail += self.onward_count[mark]
                marks[entry >> SHIFT] = <uint8_t>mark
            elif (mark >> SHIFT ^ entry) & SIDES:
                break
            head += 1
        self.queue.count = tail - self.queue.cells
        return head

    cdef void set_out(self, int32_t cell, int side) noexcept nogil:
        """Take an end, and queue all its exits. It stays in the queue for undo alone."""
        cdef int move
        for move in range(MOVES):
            if self.marks[cell] >> move & 1:
                self.queue.cells[self.queue.count] = (cell + self.deltas[move]) << SHIFT | side | move
                self.queue.count += 1
        self.marks[cell] |= side << SHIFT

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef size_t head = 2, end
        cdef int64_t layer = 1
        self.undo()
        self.steps = self.start_steps = 0
        self.meeting = start << SHIFT
        if start == goal:
            return 0
        make_room(&self.queue, 2 + 2 * MOVES)
        self.queue.cells[0], self.queue.cells[1], self.queue.count = start << SHIFT, goal << SHIFT, 2
        self.set_out(start, FROM_START)
        self.set_out(goal, FROM_GOAL)
        while head < self.queue.count and 2 * layer - 1 <= limit:
            end = self.queue.count
            if (self.queue.cells[head] ^ self.queue.cells[end - 1]) & SIDES == 0:
                break  # One side is shut in.
            spend(&self.meter, 2 * (end - head))
            make_room(&self.queue, MOVES * (end - head))
            head = self.advance(head, end)
            if head < end:
                # The start's side goes first, so it finds the goal's side a layer behind.
                self.meeting, self.start_steps = self.queue.cells[head], layer
                self.steps = 2 * layer - (self.meeting & FROM_START != 0)
                return <double>self.steps if self.steps <= limit else INFINITY
            layer += 1
        return INFINITY

    cdef int64_t count_steps(self) except -1 nogil:
        return self.steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int32_t cell = self.meeting >> SHIFT
        cdef int second = self.meeting & MOVE, first = self.marks[cell] >> SHIFT & MOVE
        if self.meeting & FROM_START:
            first, second = second, first
        self.walk_home(cell, first, route + 2 * self.start_steps, self.start_steps, -2)
        self.walk_home(cell, second, route + 2 * self.start_steps, steps - self.start_steps, 2)
        return 0

    cdef void walk_home(self, int64_t cell, int move, int64_t* route, int64_t steps, int stride) noexcept nogil:
        cdef int64_t row = cell // self.width, col = cell % self.width, _step
        route[0], route[1] = row, col
        for _step in range(steps):
            cell, row, col, route = cell - self.deltas[move], row - DOWN[move], col - RIGHT[move], route + stride
            route[0], route[1] = row, col
            move = self.marks[cell] >> SHIFT & MOVE
