"""Breadth-first search for moves of one price, from many cells or to many: fields, and sets of ends.

One byte a cell says whether it is still fresh. A reached cell's label is its steps plus one.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.padded_grid cimport MOST_MOVES, lay_out, padded_index
from gridway._kernels.common.searcher cimport AT_SOURCE, UNREACHED, FieldSearcher

cdef enum:
    FRESH = 1
    GOAL = 2
    BATCH = 256


@cython.final
cdef class Bfs(FieldSearcher):
    cdef uint8_t[::1] floor, marks
    cdef int32_t[::1] labels, queue
    cdef int64_t queued
    cdef unsigned int met  # Every mark seen so far.

    def __init__(self, layout, floor):
        """`floor` is padded, with 1 where open."""
        lay_out(&self.grid, layout)
        self.columns = layout.ndim
        self.floor, self.marks = floor, floor.copy()
        self.labels = np.zeros(len(floor), np.int32)
        self.queue = np.empty(len(floor) + 1, np.int32)

    cdef void undo(self) noexcept nogil:
        cdef int64_t at, size = self.marks.shape[0]
        if self.queued > size // 32:
            memcpy(&self.marks[0], &self.floor[0], size)
            memset(&self.labels[0], 0, size * sizeof(int32_t))
        else:
            for at in range(self.queued):
                self.marks[self.queue[at]], self.labels[self.queue[at]] = FRESH, 0
        self.queued = self.met = 0

    cdef int own_view(self) except -1:
        self.floor = np.array(self.floor)
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        self.undo()
        cell = padded_index(&self.grid, cell)
        self.marks[cell] = self.floor[cell] = FRESH if after < INFINITY else 0
        return 0

    cdef inline int32_t spread(self, double limit, int moves) except -1 nogil:
        """Label layer after layer, up to one that holds a goal or to the limit. Return the last label."""
        cdef uint8_t[::1] marks = self.marks
        cdef int32_t[::1] labels = self.labels, queue = self.queue
        cdef int64_t head = 0, tail = self.queued, end, count, at, cell
        cdef int64_t deltas[MOST_MOVES]
        cdef unsigned int found[BATCH]
        cdef unsigned int met = self.met, mark, fresh
        cdef int32_t label = 0
        cdef int move
        for move in range(moves):
            deltas[move] = self.grid.deltas[move]
        while head < tail:
            label += 1
            end = tail
            if met & GOAL or label > limit:
                for at in range(head, end):
                    labels[queue[at]] = label
                break
            spend(&self.meter, moves * (end - head))
            # No branches to mispredict: every neighbour is written to the queue, but only a fresh one is counted.
            while head < end:
                count = min(end - head, <int64_t>BATCH)
                for at in range(count):
                    cell, fresh = queue[head + at], 0
                    labels[cell] = label
                    for move in range(moves):
                        mark = marks[cell + deltas[move]]
                        marks[cell + deltas[move]] = 0
                        fresh |= (mark & FRESH) << move
                        met |= mark
                    found[at] = fresh
                for at in range(count):
                    cell, fresh = queue[head + at], found[at]
                    for move in range(moves):
                        queue[tail] = <int32_t>(cell + deltas[move])
                        tail += fresh >> move & 1
                head += count
        self.queued, self.met = tail, met
        return label

    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        cdef int32_t cell, label
        cdef size_t at
        self.undo()
        for at in range(goal_count):
            self.marks[padded_index(&self.grid, goals[at])] |= GOAL
        for at in range(start_count):
            cell = padded_index(&self.grid, starts[at])
            self.queue[self.queued] = cell
            self.queued += self.marks[cell] & FRESH
            self.met |= self.marks[cell]
            self.marks[cell] = 0
        # A constant count lets the compiler unroll the commonest cases.
        if self.grid.moves == 4:
            label = self.spread(limit, 4)
        elif self.grid.moves == 8:
            label = self.spread(limit, 8)
        else:
            label = self.spread(limit, self.grid.moves)
        for at in reversed(range(goal_count)):
            cell = padded_index(&self.grid, goals[at])
            self.marks[cell] &= FRESH
            if self.labels[cell]:
                self.goal = cell
        return label - 1 if self.met & GOAL else INFINITY

    cdef int arrival(self, int32_t cell) noexcept nogil:
        cdef int move
        if self.labels[cell] > 1:
            for move in range(self.grid.moves):
                if self.labels[cell - self.grid.deltas[move]] == self.labels[cell] - 1:
                    return move
        return AT_SOURCE if self.labels[cell] else UNREACHED

    def field(self, const int32_t[::1] sources, double limit, double[::1] distance):
        cdef int32_t[::1] labels = self.labels
        cdef int64_t width = self.grid.size.x, line, first, at
        cdef int32_t steps
        with nogil:
            self.find_any(&sources[0], sources.shape[0], NULL, 0, limit)
            for line in range(distance.shape[0] // width):
                first = padded_index(&self.grid, <int32_t>(line * width))
                # Infinity comes from adding, not from a branch, so that the loop is vectorised.
                for at in range(width):
                    steps = labels[first + at] - 1
                    distance[line * width + at] = steps + (<double>INFINITY if steps < 0 else 0.0)
