"""Dijkstra's search from both ends, for moves of one length over small whole costs (Dial's queue).

A cell costs the same to enter from every side, so the first route to touch it is the best, and it
is queued once, in the bucket of its total. One byte holds its cost until then, and 0 after.

The goal's side follows the moves backward, and its totals include the cell itself. So a cell that
both sides have touched lies on a route of their two totals less its cost. Once the sides have
expanded all totals below a and b, every route cheaper than a + b has been seen in that way.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridway._kernels.common.buffers cimport Stack, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.padded_grid cimport MOST_MOVES, Padded, lay_out, padded_index, point_of, write_point
from gridway._kernels.common.searcher cimport Searcher

cdef enum:
    FORWARD = 0
    BACKWARD = 1
    RING = 256
    BATCH = 256

cdef struct Side:
    int64_t total  # Every cell below this total has been expanded.
    int64_t waiting
    Stack ring[RING]


@cython.final
cdef class TwoWayDijkstra(Searcher):
    cdef Padded grid
    cdef uint8_t[::1] prices
    cdef uint8_t[::1] untouched  # A byte for each side, cell by cell; so too `prices`.
    cdef int32_t[:, ::1] totals  # By side. Only those of touched cells mean anything.
    cdef int32_t[::1] fresh
    cdef Side sides[2]
    cdef int64_t ring_mask, lowest, highest, best, meeting
    cdef int64_t ends[2]

    def __init__(self, layout, prices, int dearest):
        """`prices` is padded, with 0 for a wall. Their sum is below 2**31."""
        lay_out(&self.grid, layout)
        self.columns = layout.ndim
        self.prices = np.multiply(prices, 0x0101, dtype=np.uint16).view(np.uint8)
        self.untouched = self.prices.copy()
        self.totals = np.empty((2, len(prices)), np.int32)
        self.fresh = np.empty(BATCH * self.grid.moves + 1, np.int32)
        self.ring_mask = (1 << int(dearest).bit_length()) - 1

    def __dealloc__(self):
        for side in range(2):
            for bucket in range(RING):
                free(self.sides[side].ring[bucket].cells)

    cdef void undo(self) noexcept nogil:
        cdef int64_t first = 2 * self.lowest, side, bucket
        memcpy(&self.untouched[first], &self.prices[first], 2 * (self.highest + 1) - first)
        for side in range(2):
            self.sides[side].total = self.sides[side].waiting = 0
            for bucket in range(self.ring_mask + 1):
                self.sides[side].ring[bucket].count = 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int64_t first = 2 * <int64_t>padded_index(&self.grid, cell), at
        for at in range(first, first + 2):
            self.prices[at] = self.untouched[at] = <uint8_t>after if after < INFINITY else 0
        return 0

    cdef inline int enqueue(self, int side, int64_t count, int64_t before) except -1 nogil:
        """Queue the first cells of `fresh`, reached from cells of the total `before`."""
        cdef const uint8_t[::1] prices = self.prices, untouched = self.untouched
        cdef int32_t[::1] totals = self.totals[side], fresh = self.fresh
        cdef Stack* ring = self.sides[side].ring
        cdef int64_t lowest = self.lowest, highest = self.highest, mask = self.ring_mask, at, cell, total
        for at in range(count):
            cell = fresh[at]
            total = before + prices[2 * cell]
            totals[cell] = <int32_t>total
            lowest, highest = min(lowest, cell), max(highest, cell)
            stack_up(&ring[total & mask], <int32_t>cell)
            if untouched[2 * cell + 1 - side] == 0 and before + self.totals[1 - side, cell] < self.best:
                self.best, self.meeting = before + self.totals[1 - side, cell], cell
        self.lowest, self.highest = lowest, highest
        self.sides[side].waiting += count
        return 0

    cdef inline int64_t touch(self, int side, const int32_t* cells, int64_t count, int moves) noexcept nogil:
        """Put the untouched neighbours of some cells in `fresh`, without branches, and count them."""
        cdef uint8_t[::1] untouched = self.untouched
        cdef int32_t[::1] fresh = self.fresh
        cdef int64_t deltas[MOST_MOVES]
        cdef int64_t found = 0, at, cell, neighbour
        cdef int move
        for move in range(moves):
            deltas[move] = self.grid.deltas[move] * (1 - 2 * side)
        for at in range(count):
            cell = cells[at]
            for move in range(moves):
                neighbour = cell + deltas[move]
                fresh[found] = <int32_t>neighbour
                found += untouched[2 * neighbour + side] != 0
                untouched[2 * neighbour + side] = 0
        return found

    cdef int advance(self, int side) except -1 nogil:
        """Expand the cells of the side's next total."""
        cdef int64_t total = self.sides[side].total, done = 0, count, found
        cdef Stack* bucket = &self.sides[side].ring[total & self.ring_mask]
        while done < <int64_t>bucket.count:
            count = min(<int64_t>bucket.count - done, <int64_t>BATCH)
            # A constant count lets the compiler unroll the commonest case.
            if self.grid.moves == 4:
                found = self.touch(side, bucket.cells + done, count, 4)
            else:
                found = self.touch(side, bucket.cells + done, count, self.grid.moves)
            self.enqueue(side, found, total)
            done += count
        bucket.count = 0
        self.sides[side].waiting -= done
        self.sides[side].total += 1
        return spend(&self.meter, 1 + done * self.grid.moves)

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef Side* forward = &self.sides[FORWARD]
        cdef Side* backward = &self.sides[BACKWARD]
        cdef int side
        self.undo()
        self.ends[FORWARD], self.ends[BACKWARD] = padded_index(&self.grid, start), padded_index(&self.grid, goal)
        self.lowest = self.highest = self.ends[FORWARD]
        self.best = INT32_MAX
        for side in range(2):
            self.fresh[0] = <int32_t>self.ends[side]
            self.untouched[2 * self.ends[side] + side] = 0
            # The start is not paid for.
            self.enqueue(side, 1, 0 if side == BACKWARD else -self.prices[2 * self.ends[side]])
        self.advance(FORWARD)
        while forward.waiting and backward.waiting and forward.total + backward.total <= min(self.best - 1, limit):
            self.advance(FORWARD if forward.waiting <= backward.waiting else BACKWARD)
        return self.best if self.best < INT32_MAX and self.best <= limit else INFINITY

    cdef int64_t step_home(self, int side, int64_t cell) noexcept nogil:
        """The cell before this one on its side's best route."""
        cdef int64_t before = cell
        cdef int move
        for move in range(self.grid.moves):
            before = cell - self.grid.deltas[move] * (1 - 2 * side)
            if (
                self.untouched[2 * before + side] != self.prices[2 * before]
                and self.totals[side, before] == self.totals[side, cell] - self.prices[2 * cell]
            ):
                break
        return before

    cdef int64_t steps_home(self, int side) noexcept nogil:
        cdef int64_t cell = self.meeting, steps = 0
        while cell != self.ends[side]:
            cell = self.step_home(side, cell)
            steps += 1
        return steps

    cdef int64_t count_steps(self) except -1 nogil:
        return self.steps_home(FORWARD) + self.steps_home(BACKWARD)

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int64_t middle = self.steps_home(FORWARD), cell, step
        cdef int side
        for side in range(2):
            cell, step = self.meeting, middle
            while True:
                write_point(route + step * self.columns, point_of(&self.grid, <int32_t>cell), self.columns)
                if cell == self.ends[side]:
                    break
                cell = self.step_home(side, cell)
                step += 2 * side - 1
        return 0
