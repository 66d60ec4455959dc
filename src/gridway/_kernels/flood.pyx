"""Dijkstra's search for moves of one length and small whole costs: fields, many ends, rough terrain.

A cell costs the same to enter from every side, so the first route to touch it is the best, and it
is queued once, in the bucket of its total (Dial's queue). One byte a cell holds its cost until it
is touched and 0 after, like a wall. With every cost 1 this is breadth-first search.

A settled cell's label is its total plus one. Parents are not stored: the labels give them.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from gridway._kernels.padded cimport (
    Padded, Point, lay_out, padded_index, point_of, step_back, write_point
)
from gridway._kernels.searcher cimport Searcher, spend
from gridway._kernels.support cimport grown

cdef enum:
    BUCKETS = 256
    GOAL = -1  # The label of a goal that is not yet settled.
    NOT_FOUND = 0  # A padded index that is always border.
    CHUNK = 1024

cdef struct Bucket:
    int32_t* cells
    size_t count, capacity


cdef inline int reserve(Bucket* bucket, size_t more) except -1 nogil:
    if bucket.count + more > bucket.capacity:
        bucket.cells = <int32_t*>grown(bucket.cells, &bucket.capacity, bucket.count + more, sizeof(int32_t))
    return 0


@cython.final
cdef class Flood(Searcher):
    cdef Padded grid
    cdef const uint8_t[::1] prices
    cdef uint8_t[::1] untouched
    cdef int32_t[::1] labels
    cdef Bucket buckets[BUCKETS]
    cdef int32_t dearest, ring_mask, margin, lowest, highest, goal

    def __init__(self, layout, prices):
        """`prices` is padded, with 0 for a wall. Their sum is below 2**31, so that labels fit."""
        lay_out(&self.grid, layout)
        self.columns = layout.ndim
        self.prices = prices
        self.untouched = prices.copy()
        self.labels = np.zeros(len(prices), np.int32)
        self.dearest = max(1, int(prices.max()))
        self.ring_mask = (1 << int(self.dearest).bit_length()) - 1
        self.margin = max([abs(self.grid.deltas[move]) for move in range(self.grid.moves)])
        self.lowest, self.highest = len(prices), 0

    def __dealloc__(self):
        for bucket in range(BUCKETS):
            free(self.buckets[bucket].cells)

    cdef void undo(self) noexcept nogil:
        """Restore the stretch of the arrays that the last search reached."""
        cdef int32_t first = self.lowest - self.margin, count = self.highest + self.margin + 1 - first, at
        if self.lowest <= self.highest:
            memcpy(&self.untouched[first], &self.prices[first], count)
            memset(&self.labels[first], 0, count * sizeof(int32_t))
        self.lowest, self.highest = <int32_t>self.labels.shape[0], 0
        for at in range(self.ring_mask + 1):
            self.buckets[at].count = 0

    cdef int add_source(self, int32_t cell, bint paid) except -1 nogil:
        cdef int32_t index = padded_index(&self.grid, cell)
        cdef Bucket* bucket = &self.buckets[self.prices[index] if paid else 0]
        if self.untouched[index]:
            self.untouched[index] = 0
            reserve(bucket, 1)
            bucket.cells[bucket.count] = index
            bucket.count += 1
            self.lowest, self.highest = min(self.lowest, index), max(self.highest, index)
        return 0

    cdef inline int32_t settle(
        self, const int32_t* cells, size_t count, int32_t total, int moves, bint even
    ) except -1 nogil:
        """Settle cells of one total and queue their neighbours. Return a goal among them, if any."""
        cdef uint8_t[::1] untouched = self.untouched
        cdef int32_t[::1] labels = self.labels
        cdef Bucket* bucket = &self.buckets[(total + 1) & self.ring_mask]
        cdef int32_t lowest = self.lowest, highest = self.highest, found = NOT_FOUND, cell, neighbour, price
        cdef int32_t deltas[32]
        cdef int32_t* tail = NULL
        cdef size_t at
        cdef int move
        for move in range(moves):
            deltas[move] = self.grid.deltas[move]
        if even:
            reserve(bucket, count * moves + 1)
            tail = bucket.cells + bucket.count
        for at in range(count):
            cell = cells[at]
            lowest, highest = min(lowest, cell), max(highest, cell)
            if labels[cell] == GOAL:
                labels[cell] = total + 1
                found = cell
                break
            labels[cell] = total + 1
            # Every neighbour is written to a bucket, but only a fresh one is counted: no branch to mispredict.
            for move in range(moves):
                neighbour = cell + deltas[move]
                price = untouched[neighbour]
                untouched[neighbour] = 0
                if even:
                    tail[0] = neighbour
                    tail += price
                else:
                    bucket = &self.buckets[(total + price) & self.ring_mask]
                    bucket.cells[bucket.count] = neighbour
                    bucket.count += price != 0
                    reserve(bucket, 1)
        if even:
            bucket.count = tail - bucket.cells
        self.lowest, self.highest = lowest, highest
        return found

    cdef int32_t spread(self, double limit) except -1 nogil:
        """Settle cells in order, up to a goal (which is returned) or the limit."""
        cdef int32_t total = 0, idle = 0, found = NOT_FOUND
        cdef Bucket* bucket
        cdef size_t done, count
        cdef bint even = self.dearest == 1
        for total in range(self.ring_mask + 1):
            reserve(&self.buckets[total], 1)
        total = 0
        while idle <= self.dearest and total <= limit:
            bucket = &self.buckets[total & self.ring_mask]
            idle = 0 if bucket.count else idle + 1
            done = 0
            while done < bucket.count:
                count = min(bucket.count - done, <size_t>CHUNK)
                # Constant arguments let the compiler unroll the commonest cases.
                if self.grid.moves == 4 and even:
                    found = self.settle(bucket.cells + done, count, total, 4, True)
                elif self.grid.moves == 4:
                    found = self.settle(bucket.cells + done, count, total, 4, False)
                else:
                    found = self.settle(bucket.cells + done, count, total, self.grid.moves, even)
                if found != NOT_FOUND:
                    return found
                done += count
                spend(self, count * self.grid.moves)
            bucket.count = 0
            total += 1
        return NOT_FOUND

    cdef inline void mark(self, int32_t goal, int32_t old, int32_t new) noexcept nogil:
        cdef int32_t index = padded_index(&self.grid, goal)
        if self.labels[index] == old:
            self.labels[index] = new

    cdef double search(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        cdef size_t at
        self.undo()
        for at in range(start_count):
            self.add_source(starts[at], False)
        for at in range(goal_count):
            self.mark(goals[at], 0, GOAL)
        self.goal = self.spread(limit)
        for at in range(goal_count):
            self.mark(goals[at], GOAL, 0)
        return INFINITY if self.goal == NOT_FOUND else self.labels[self.goal] - 1

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        return self.search(&start, 1, &goal, 1, limit)

    cdef double find_any(
        self, const int32_t[::1] starts, const int32_t[::1] goals, double limit
    ) except -1 nogil:
        return self.search(&starts[0], starts.shape[0], &goals[0], goals.shape[0], limit)

    cdef inline int arrival(self, int32_t cell) noexcept nogil:
        """The straightest move by which a best route enters a settled cell, or -1 at a source."""
        cdef int32_t before = self.labels[cell] - self.prices[cell]
        cdef int move
        if before > 0:
            for move in range(self.grid.moves):
                if self.labels[cell - self.grid.deltas[move]] == before:
                    return move
        return -1

    cdef int64_t count_steps(self) except -1 nogil:
        cdef int32_t cell = self.goal
        cdef int64_t steps = 0
        if self.dearest == 1:
            return self.labels[cell] - 1
        while self.labels[cell] > 1:
            cell -= self.grid.deltas[self.arrival(cell)]
            steps += 1
        return steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int32_t cell = self.goal, move
        cdef Point at = point_of(&self.grid, cell)
        while steps:
            write_point(route + steps * self.columns, at, self.columns)
            move = self.arrival(cell)
            cell -= self.grid.deltas[move]
            step_back(&self.grid, &at, move)
            steps -= 1
        write_point(route, at, self.columns)
        return 0

    def field(self, const int32_t[::1] sources, double limit, bint backward, double[::1] distance):
        """Write every cell's distance.

        Searching backward, over reversed moves, a route pays for its source and not for its last cell.
        """
        cdef int32_t[::1] labels = self.labels
        cdef int32_t width = self.grid.size.x, index, total
        cdef int64_t line, at
        with nogil:
            self.undo()
            for at in range(sources.shape[0]):
                self.add_source(sources[at], backward)
            self.spread(limit + self.dearest if backward else limit)
            for line in range(distance.shape[0] // width):
                index = padded_index(&self.grid, <int32_t>(line * width))
                if backward:
                    for at in range(width):
                        total = labels[index + at] - 1 - self.prices[index + at]
                        distance[line * width + at] = total if 0 <= total <= limit else INFINITY
                else:
                    # Infinity comes from adding, not from a branch, so that the loop is vectorised.
                    for at in range(width):
                        total = labels[index + at] - 1
                        distance[line * width + at] = total + (INFINITY if total < 0 else 0)

    def parents(self, int32_t[::1] parents):
        """After field: write the flat index of the cell before each, a source's own, or -1."""
        cdef int32_t width = self.grid.size.x, index, move
        cdef int64_t line, at, cell
        cdef Point offset
        with nogil:
            for line in range(parents.shape[0] // width):
                index = padded_index(&self.grid, <int32_t>(line * width))
                for at in range(width):
                    cell = line * width + at
                    move = self.arrival(<int32_t>(index + at))
                    if move < 0:
                        parents[cell] = <int32_t>cell if self.labels[index + at] else -1
                    else:
                        offset = self.grid.offsets[move]
                        parents[cell] = <int32_t>cell - (offset.z * self.grid.size.y + offset.y) * width - offset.x
