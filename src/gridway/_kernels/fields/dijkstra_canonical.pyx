"""Dijkstra's search for octile moves on even ground, along canonical routes alone (Sturtevant and Rabin).

A straight move goes on, and turns only round the end of a wall. A diagonal goes on or splits. Any other turn is dearer
than a short cut, or ties with a route that ends in a straight move. So most cells are offered a total just once.

Buckets are one straight step wide, so nothing in a bucket improves on the rest of it, and a step lands in one of the
next two. Cells are not padded: a table allows no move off the grid. So the totals are themselves the field.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free

from gridway._kernels.common.buffers cimport Stack, lowest_bit, make_room, prefetch, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.padded_grid cimport Point, flat_offset, padded_index
from gridway._kernels.common.searcher cimport AT_SOURCE
from gridway._kernels.fields.linking_searcher cimport SPARSE_SHARE, LinkingSearcher

cdef enum:
    MOVES = 8
    STRAIGHT_MOVES = 4  # These come first.
    NO_MOVE = 8  # How a source was entered.
    MOVE_BITS = 4  # A bucket's entry is a cell, and below it the move that entered it.
    WORDS = 32
    BATCH = 8 * WORDS

MOST_CANONICAL_CELLS = 1 << (31 - MOVE_BITS)


@cython.final
cdef class CanonicalDijkstra(LinkingSearcher):
    cdef double[::1] totals
    cdef bint has_totals  # Not once they have been given away.
    cdef uint8_t[::1] around  # For each cell, a bit for each move that ends on an open cell.
    cdef uint8_t onward[MOVES + 1][256]  # The moves to try, by the last move and `around`.
    cdef int64_t deltas[MOVES]
    cdef double slack
    cdef Stack buckets[3]
    cdef Stack touched  # Entries of the cells that have totals, some more than once, until there are `most_touched`.
    cdef size_t most_touched

    def __init__(self, layout, floor, tables):
        """`floor` is padded, with 1 where open. The tables' lengths are prices."""
        cdef int64_t width, y, x
        cdef int move
        cdef uint8_t* row
        cdef const uint8_t* ahead
        LinkingSearcher.__init__(self, layout, floor, tables.steps["length"][0])
        for move, guards in enumerate(tables.steps["guards"][0]):
            self.guards[move], self.deltas[move] = guards, flat_offset(&self.grid, move)
        self.has_guards, self.slack, self.tolerance = True, tables.slack, 2 * tables.slack
        width = self.grid.size.x
        self.around = np.zeros(self.grid.size.y * width, np.uint8)
        self.most_touched = self.around.shape[0] // SPARSE_SHARE + 1
        for y in range(self.grid.size.y):
            for move in range(MOVES):
                row, ahead = &self.around[y * width], &self.floor[(y + 1) * self.grid.row + 1 + self.grid.deltas[move]]
                for x in range(width):
                    row[x] |= ahead[x] << move
        self.list_onward_moves()

    def __dealloc__(self):
        free(self.touched.cells)
        for bucket in range(3):
            free(self.buckets[bucket].cells)

    cdef uint32_t bit_of(self, int y, int x) noexcept:
        cdef int move = 0
        while self.grid.offsets[move].y != y or self.grid.offsets[move].x != x:
            move += 1
        return 1 << move

    cdef void list_onward_moves(self) noexcept:
        cdef uint32_t around, allowed, behind, turns
        cdef int move, side
        cdef Point ahead, aside
        for around in range(256):
            allowed = around
            for move in range(STRAIGHT_MOVES, MOVES):
                allowed &= ~(<uint32_t>(self.guards[move] & ~around != 0) << move)
            self.onward[NO_MOVE][around] = allowed
            for move in range(MOVES):
                self.onward[move][around] = allowed & (1 << move | self.guards[move])
        for move in range(STRAIGHT_MOVES):
            ahead = self.grid.offsets[move]
            for side in (-1, 1):
                aside = Point(0, side * ahead.x, side * ahead.y)
                behind = self.bit_of(aside.y - ahead.y, aside.x - ahead.x)
                turns = self.bit_of(aside.y, aside.x) | self.bit_of(aside.y + ahead.y, aside.x + ahead.x)
                for around in range(256):
                    if not around & behind:
                        self.onward[move][around] |= turns & self.onward[NO_MOVE][around]

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int32_t y = cell // self.grid.size.x, x = cell % self.grid.size.x
        cdef Point offset
        cdef int move
        self.floor[padded_index(&self.grid, cell)] = after < INFINITY
        for move in range(MOVES if (before < INFINITY) != (after < INFINITY) else 0):
            offset = self.grid.offsets[move]
            if 0 <= y - offset.y < self.grid.size.y and 0 <= x - offset.x < self.grid.size.x:
                self.around[cell - self.deltas[move]] ^= 1 << move
        return 0

    cdef int undo(self) except -1 nogil:
        cdef size_t at
        if not self.has_totals or self.touched.count >= self.most_touched:
            with gil:
                self.totals, self.has_totals = np.full(self.around.shape[0], INFINITY), True
        else:
            for at in range(self.touched.count):
                self.totals[self.touched.cells[at] >> MOVE_BITS] = INFINITY
        self.touched.count = self.buckets[0].count = self.buckets[1].count = self.buckets[2].count = 0
        return 0

    cdef inline int expand(self, const int32_t* entries, int64_t count, double far, double limit) except -1 nogil:
        """Try the onward moves of a batch, without branches. A total from `far` up skips a bucket."""
        make_room(&self.buckets[1], count * MOVES + 1)
        make_room(&self.buckets[2], count * MOVES + 1)
        cdef int32_t* near_end = self.buckets[1].cells + self.buckets[1].count
        cdef int32_t* far_end = self.buckets[2].cells + self.buckets[2].count
        cdef double* totals = &self.totals[0]
        cdef const uint8_t* around = &self.around[0]
        cdef uint64_t words[WORDS]  # The moves of eight cells each, so that the loop over their bits is long.
        cdef uint64_t word = 0
        cdef double either[2]
        cdef double offer, margin = self.slack * self.lengths[0]
        cdef int64_t at, cell, bit, move, is_better, is_far
        for at in range(count):
            cell = entries[at] >> MOVE_BITS
            word = word >> 8 | <uint64_t>self.onward[entries[at] & ((1 << MOVE_BITS) - 1)][around[cell]] << 56
            words[at >> 3] = word
        words[(count - 1) >> 3] >>= 8 * (-count & 7)
        for at in range((count + 7) >> 3):
            word = words[at]
            while word:
                bit = lowest_bit(word)
                word &= word - 1
                cell, move = entries[8 * at + (bit >> 3)] >> MOVE_BITS, bit & 7
                offer = totals[cell] + self.lengths[move]
                cell += self.deltas[move]
                prefetch(&around[cell])
                either[0], either[1] = totals[cell], offer
                is_better, is_far = (offer + margin < either[0]) & (offer <= limit), offer >= far
                totals[cell] = either[is_better]
                near_end[0] = far_end[0] = <int32_t>(cell << MOVE_BITS | move)
                near_end += is_better & ~is_far
                far_end += is_better & is_far
        self.buckets[1].count, self.buckets[2].count = near_end - self.buckets[1].cells, far_end - self.buckets[2].cells
        return spend(&self.meter, 2 * count + 16)

    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        """Give totals up to the limit, or to the best goal. Return that goal's."""
        cdef Stack* bucket = &self.buckets[0]
        cdef double best = INFINITY, step = self.lengths[0]
        cdef size_t at, first, unchecked = 0
        cdef int64_t level = 0
        cdef bint is_over = False
        self.undo()
        for at in range(start_count):
            self.totals[starts[at]] = 0
            stack_up(bucket, starts[at] << MOVE_BITS | NO_MOVE)
        while bucket.count or self.buckets[1].count:
            for at in range(bucket.count if self.touched.count < self.most_touched else 0):
                stack_up(&self.touched, bucket.cells[at])
            first = 0
            while first < bucket.count and not is_over:
                self.expand(bucket.cells + first, min(bucket.count - first, <size_t>BATCH), (level + 2) * step, limit)
                first += BATCH
            unchecked += bucket.count
            bucket.count = 0
            self.buckets[0], self.buckets[1], self.buckets[2] = self.buckets[1], self.buckets[2], self.buckets[0]
            level += 1
            # Looking at the goals takes no longer than the search since the last look.
            if unchecked >= goal_count or not (bucket.count or self.buckets[1].count):
                for at in range(goal_count):
                    if self.totals[goals[at]] < best:
                        best, self.goal = self.totals[goals[at]], padded_index(&self.grid, goals[at])
                is_over, unchecked = best <= level * step, 0
        return best

    cdef int arrival(self, int32_t cell) noexcept nogil:
        cdef int64_t here = self.unpadded(cell), origin
        cdef double offer
        cdef int move
        for move in range(MOVES):
            origin = cell - self.grid.deltas[move]
            if self.floor[origin] and not self.is_guarded(origin, move):
                offer = self.totals[here - self.deltas[move]] + self.lengths[move] * (1 - self.tolerance)
                if offer <= self.totals[here]:
                    return move
        return AT_SOURCE

    cdef tuple listed_totals(self):
        cdef int32_t[::1] cells = np.empty(self.touched.count, np.int32)
        cdef double[::1] totals = np.empty(self.touched.count)
        cdef size_t at, count = 0
        cdef int32_t cell
        for at in range(self.touched.count):
            cell = self.touched.cells[at] >> MOVE_BITS
            cells[count], totals[count] = cell, self.totals[cell]
            count += self.totals[cell] < INFINITY
            self.totals[cell] = INFINITY  # So that it is listed once.
        return cells.base[:count], totals.base[:count]

    def field(self, sources, initial, double limit):
        """As DeltaStepping.field, but with no initial totals."""
        cdef const int32_t[::1] starts = sources
        with nogil:
            self.find_any(&starts[0], starts.shape[0], NULL, 0, limit)
        if self.touched.count < self.most_touched:
            return self.listed_totals() + (sources, sources)
        totals, self.has_totals = self.totals.base, False
        self.totals = None
        return None, totals, sources, sources
