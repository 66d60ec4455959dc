"""Breadth-first search for moves of one price, from many cells or to many: fields, and sets of ends.

One byte a cell says whether it is still fresh. A reached cell's label is its steps plus one.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.padded_grid cimport MOST_MOVES, padded_index
from gridway._kernels.common.searcher cimport AT_SOURCE, UNREACHED
from gridway._kernels.fields.linking_searcher cimport SPARSE_SHARE, LinkingSearcher

cdef enum:
    FRESH = 1
    GOAL = 2
    BATCH = 256


@cython.final
cdef class Bfs(LinkingSearcher):
    cdef uint8_t[::1] marks
    cdef int32_t[::1] labels, queue
    cdef int64_t queued
    cdef unsigned int met  # Every mark seen so far.

    def __init__(self, layout, floor, double price):
        """`floor` is padded, with 1 where open. Limits and routes count steps, but a field's totals are true."""
        LinkingSearcher.__init__(self, layout, floor, [price] * len(layout.offsets))
        self.tolerance = 0.5  # Totals differ by whole steps.
        self.marks = floor.copy()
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
        return <double>(label - 1) if self.met & GOAL else INFINITY

    cdef int arrival(self, int32_t cell) noexcept nogil:
        cdef int move
        if self.labels[cell] > 1:
            for move in range(self.grid.moves):
                if self.labels[cell - self.grid.deltas[move]] == self.labels[cell] - 1:
                    return move
        return AT_SOURCE if self.labels[cell] else UNREACHED

    cdef tuple listed_totals(self):
        cdef int32_t[::1] cells = np.empty(self.queued, np.int32)
        cdef double[::1] totals = np.empty(self.queued)
        cdef int64_t at
        for at in range(self.queued):
            cells[at], totals[at] = self.unpadded(self.queue[at]), (self.labels[self.queue[at]] - 1) * self.lengths[0]
        return cells.base, totals.base

    cdef tuple all_totals(self):
        cdef int64_t width = self.grid.size.x, lines = self.grid.size.y * self.grid.size.z, line, at
        cdef double[::1] distance = np.empty(lines * width)
        cdef double price = self.lengths[0]
        cdef int32_t* labels
        cdef int32_t steps
        with nogil:
            for line in range(lines):
                labels = &self.labels[padded_index(&self.grid, <int32_t>(line * width))]
                # Infinity comes from adding, not from a branch, so that the loop is vectorised.
                for at in range(width):
                    steps, labels[at] = labels[at] - 1, 0
                    distance[line * width + at] = steps * price + (<double>INFINITY if steps < 0 else 0.0)
            memcpy(&self.marks[0], &self.floor[0], self.marks.shape[0])
        self.queued = 0
        return None, distance.base

    def field(self, sources, initial, double limit):
        """As DeltaStepping.field, but with no initial totals."""
        cdef const int32_t[::1] starts = sources
        with nogil:
            self.find_any(&starts[0], starts.shape[0], NULL, 0, limit)
        is_sparse = self.queued < self.marks.shape[0] // SPARSE_SHARE
        return (self.listed_totals() if is_sparse else self.all_totals()) + (sources, sources)
