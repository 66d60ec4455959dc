"""Breadth-first search from both ends at once, for mazes of one-cell corridors.

There a bound says little, and two short searches cover far fewer cells than one long one. Both
sides share a queue, so they advance a layer each in turn, and the first touch between them lies
on a shortest route.

A cell's mark is 0 for a wall, FRESH, or its side beneath the move that led there.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t

from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.padded_grid cimport Padded, Point, lay_out, padded_index, point_of, step_back, write_point
from gridway._kernels.common.searcher cimport Searcher

cdef enum:
    MOVES = 4
    FRESH = 1
    FROM_START = 2
    FROM_GOAL = 4
    SIDES = 6
    MOVE_SHIFT = 3


@cython.final
cdef class TwoWayBfs(Searcher):
    cdef Padded grid
    cdef uint8_t[::1] marks
    cdef int32_t[::1] queue
    cdef int64_t queued, steps, start_steps
    cdef int32_t start_side, goal_side  # The two cells that touch.

    def __init__(self, layout, floor):
        """`layout` has four moves in opposite pairs. `floor` is padded, with 1 where open."""
        lay_out(&self.grid, layout)
        self.columns = layout.ndim
        self.marks = floor.copy()
        self.queue = np.empty(len(floor) + 1, np.int32)

    cdef void undo(self) noexcept nogil:
        cdef int64_t at
        for at in range(self.queued):
            self.marks[self.queue[at]] = FRESH
        self.queued = 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        self.undo()
        self.marks[padded_index(&self.grid, cell)] = FRESH if after < INFINITY else 0
        return 0

    cdef inline int64_t advance(self, int64_t head, int64_t end) noexcept nogil:
        """Expand part of the queue. Stop early, at a cell that touches the other side."""
        cdef uint8_t[::1] marks = self.marks
        cdef int32_t[::1] queue = self.queue
        cdef int64_t tail = self.queued, cell, neighbour
        cdef int64_t deltas[MOVES]
        cdef unsigned int side, mark, around, fresh
        cdef unsigned int nearby[MOVES]
        cdef int move
        for move in range(MOVES):
            deltas[move] = self.grid.deltas[move]
        while head < end:
            cell = queue[head]
            side = around = marks[cell] & SIDES
            # Reading first keeps the loads from waiting on stores whose places depend on them.
            for move in range(MOVES):
                nearby[move] = marks[cell + deltas[move]]
            # Every neighbour is written to the queue, but only a fresh one is counted: no branches.
            for move in range(MOVES):
                neighbour = cell + deltas[move]
                mark = nearby[move]
                fresh = mark & FRESH
                around |= mark
                marks[neighbour] = <uint8_t>(mark ^ -fresh & (FRESH | side | move << MOVE_SHIFT))
                queue[tail] = <int32_t>neighbour
                tail += fresh
            if around & SIDES == SIDES:
                break
            head += 1
        self.queued = tail
        return head

    cdef void join(self, int32_t cell, int64_t layer) noexcept nogil:
        cdef int32_t other = cell
        cdef int move
        for move in range(MOVES):
            other = cell + self.grid.deltas[move]
            if (self.marks[other] ^ self.marks[cell]) & SIDES == SIDES:
                break
        # The start's side goes first, so the goal's side finds it a layer further on.
        if self.marks[cell] & FROM_START:
            self.start_side, self.goal_side, self.start_steps = cell, other, layer
        else:
            self.start_side, self.goal_side, self.start_steps = other, cell, layer + 1
        self.steps = self.start_steps + 1 + layer

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int64_t head = 0, end, layer = 0
        self.undo()
        self.start_side = self.goal_side = padded_index(&self.grid, start)
        self.steps = self.start_steps = 0
        if start == goal:
            return 0
        self.queue[0], self.queue[1] = self.start_side, padded_index(&self.grid, goal)
        self.marks[self.queue[0]], self.marks[self.queue[1]] = FROM_START, FROM_GOAL
        self.queued = 2
        while head < self.queued and 2 * layer < limit:
            end = self.queued
            if (self.marks[self.queue[head]] ^ self.marks[self.queue[end - 1]]) & SIDES == 0:
                break  # One side is shut in.
            spend(&self.meter, MOVES * (end - head))
            head = self.advance(head, end)
            if head < end:
                self.join(self.queue[head], layer)
                return <double>self.steps if self.steps <= limit else INFINITY
            layer += 1
        return INFINITY

    cdef int64_t count_steps(self) except -1 nogil:
        return self.steps

    cdef void walk_home(self, int32_t cell, int64_t* row, int64_t rows, int direction) noexcept nogil:
        cdef Point at = point_of(&self.grid, cell)
        cdef int64_t written
        cdef int move
        for written in range(rows):
            write_point(row + written * direction * self.columns, at, self.columns)
            move = self.marks[cell] >> MOVE_SHIFT
            cell -= self.grid.deltas[move]
            step_back(&self.grid, &at, move)

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int64_t* middle = route + self.start_steps * self.columns
        self.walk_home(self.start_side, middle, self.start_steps + 1, -1)
        self.walk_home(self.goal_side, middle + self.columns, steps - self.start_steps, 1)
        return 0
