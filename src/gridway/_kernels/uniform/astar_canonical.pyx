"""A* for octile moves among scattered walls, where jumps would be too short to pay.

As in jump point search, only routes that go diagonally as early as they can are tried (Sturtevant
and Rabin), so a table gives a cell's one or two useful moves from its 3×3 block and the way in.
As in delta-stepping, cells wait in a ring of buckets of f. Each is emptied in batches, without a branch
to mispredict, and a cell whose total drops is queued anew. Once the goal's bucket is empty, its
total is final.

That sweeps every route tied with the best, where an exact order would dive down one. Ties abound
where a route is nearly straight, as across a clearing or among pillars, so a scout tries for those first.

A cell's label is 0 until it is reached, and then higher for a lower total. Its low bits hold the way in.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.stdlib cimport abs, free

from gridway._kernels.common.buffers cimport Stack, make_room, prefetch
from gridway._kernels.common.cell_store cimport CellStore
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.searcher cimport Searcher, SearcherPool

cpdef enum:
    # A place is its row above its column, in 16 bits each. No route is then longer than LONGEST, which fits a label.
    MOST_SIDE = 1 << 14

cdef enum:
    # Lengths are whole: DIAGONAL's denominator and numerator.
    STRAIGHT = 1 << 29
    SLANTED = 759250125
    LONGEST = 400_000_000
    MOVES = 8
    AT_START = 8
    WAY_IN = 15
    EXPANDED = 16
    TOTAL_SHIFT = 5
    BUCKET_SHIFT = 28  # A bucket is half a straight step wide.
    RING = 8  # A step raises f by fewer buckets than this.
    BATCH = 128
    SCOUTED_DETOUR = 2

cdef extern from *:
    const int64_t AT_NO_COST "0x7FFFFFFFFFFFFFE0LL"

# Clockwise from east, so that odd moves are diagonal.
cdef int32_t[MOVES] DOWN = [0, 1, 1, 1, 0, -1, -1, -1]
cdef int32_t[MOVES] RIGHT = [1, 1, 0, -1, -1, -1, 0, 1]
cdef int64_t[2] LENGTH = [STRAIGHT, SLANTED]
# By way in and 3×3 block, a bit for each useful move; and by such bits, how many moves they are and which.
cdef uint8_t USEFUL[AT_START + 1][512]
cdef uint8_t COUNT[256]
cdef uint16_t LISTED[256][MOVES]


cdef bint is_open(int block, int move) noexcept:
    return block >> (3 * DOWN[move & 7] + RIGHT[move & 7] + 4) & 1


cdef int useful_moves(int block, int way_in) noexcept:
    cdef int useful, move, side
    if way_in == AT_START:
        useful = 0xFF
    else:
        useful = 1 << way_in
        for side in range(-1, 2, 2):
            if way_in & 1:
                useful |= 1 << ((way_in + side) & 7)
            elif not is_open(block, way_in + 3 * side):
                # Just past a wall, the cells beside this one cannot be reached sooner.
                useful |= 1 << ((way_in + side) & 7) | 1 << ((way_in + 2 * side) & 7)
    for move in range(MOVES):
        if not is_open(block, move) or (move & 1 and not (is_open(block, move - 1) and is_open(block, move + 1))):
            useful &= ~(1 << move)
    return useful


cdef void fill_tables() noexcept:
    cdef int way_in, block, moves, move
    for way_in in range(AT_START + 1):
        for block in range(512):
            USEFUL[way_in][block] = useful_moves(block, way_in)
    for moves in range(256):
        for move in range(MOVES):
            LISTED[moves][COUNT[moves]] = move
            COUNT[moves] += moves >> move & 1


fill_tables()


cdef inline int64_t total_in(int64_t label) noexcept nogil:
    return (AT_NO_COST >> TOTAL_SHIFT) - (label >> TOTAL_SHIFT)


@cython.final
cdef class CanonicalAStar(Searcher):
    cdef uint8_t[:, ::1] floor
    cdef int64_t[::1] labels
    cdef int32_t width, stride, goal_row, goal_col
    cdef int64_t steps
    cdef Searcher scout
    cdef bint is_scouted
    cdef Stack ring[RING]
    cdef Stack touched

    def __init__(self, floor, shape, SearcherPool scouts):
        """`floor` is what search.views.bit_planes.floor_bytes returns, for a grid with no side above MOST_SIDE."""
        self.columns, self.floor, self.width, self.scout = 2, floor, shape[1], scouts.new()
        # An odd number of cache lines, or the rows of a grid 512 wide would all compete for the same few.
        self.stride = (shape[1] + 7) // 8 * 8 | 8
        self.labels = np.zeros(shape[0] * self.stride, np.int64)

    def __dealloc__(self):
        free(self.touched.cells)
        for bucket in range(RING):
            free(self.ring[bucket].cells)

    cdef int follow(self, CellStore cells) except -1:
        self.scout.follow(cells)
        return Searcher.follow(self, cells)

    cdef int own_view(self) except -1:
        self.floor = np.array(self.floor)
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int32_t row = cell // self.width + 8, col = cell % self.width + 8
        self.floor[row, col >> 3] ^= ((before < INFINITY) != (after < INFINITY)) << (col & 7)
        return 0

    cdef inline int64_t bound(self, int32_t row, int32_t col) noexcept nogil:
        cdef int64_t rows = abs(row - self.goal_row), cols = abs(col - self.goal_col)
        return STRAIGHT * max(rows, cols) + (SLANTED - STRAIGHT) * min(rows, cols)

    cdef inline int block_at(self, int32_t row, int32_t col) noexcept nogil:
        cdef int block = 0, line, byte = (col + 7) >> 3, shift = (col + 7) & 7
        cdef const uint8_t* pair
        for line in range(3):
            pair = &self.floor[row + 7 + line, byte]
            block |= ((pair[0] | pair[1] << 8) >> shift & 7) << 3 * line
        return block

    cdef inline int offer(self, int32_t row, int32_t col, int64_t total, int way_in) except -1 nogil:
        """The cell is written to both stacks, but counted only where it belongs. `touched` must have room."""
        cdef int32_t cell = row * self.stride + col
        cdef int64_t known = self.labels[cell], label = AT_NO_COST - (total << TOTAL_SHIFT) | way_in
        cdef bint is_better = label > (known | WAY_IN | EXPANDED)
        cdef Stack* bucket = &self.ring[((total + self.bound(row, col)) >> BUCKET_SHIFT) & (RING - 1)]
        self.labels[cell] = known ^ (known ^ label) & -<int64_t>is_better
        self.touched.cells[self.touched.count] = cell
        self.touched.count += known == 0
        prefetch(&self.labels[cell] - self.stride)
        prefetch(&self.labels[cell] + self.stride)
        make_room(bucket, 1)
        bucket.cells[bucket.count] = row << 16 | col
        bucket.count += is_better
        return 0

    cdef inline int expand(self, const int32_t* waiting, size_t count) except -1 nogil:
        cdef int32_t places[BATCH]
        cdef int64_t totals[BATCH]
        cdef uint16_t steps[MOVES * BATCH]  # A cell's number in the batch, above a move.
        cdef size_t at, step_count = 0
        cdef int32_t row, col, place
        cdef int64_t label
        cdef int useful, move
        for at in range(count):
            place = places[at] = waiting[at]
            row, col = place >> 16, place & 0xFFFF
            label = self.labels[row * self.stride + col]
            self.labels[row * self.stride + col] = label | EXPANDED
            totals[at] = total_in(label)
            useful = USEFUL[label & WAY_IN][self.block_at(row, col)] & -<int>(label & EXPANDED == 0)
            for move in range(MOVES):
                steps[step_count + move] = <uint16_t>(at << 3) | LISTED[useful][move]
            step_count += COUNT[useful]
        make_room(&self.touched, step_count)
        for at in range(step_count):
            move, place = steps[at] & 7, places[steps[at] >> 3]
            row, col = (place >> 16) + DOWN[move], (place & 0xFFFF) + RIGHT[move]
            self.offer(row, col, totals[steps[at] >> 3] + LENGTH[move & 1], move)
        return spend(&self.meter, 8 * count)

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int32_t row = start // self.width, col = start % self.width
        self.goal_row, self.goal_col = goal // self.width, goal % self.width
        cdef double least = self.bound(row, col) / <double>STRAIGHT
        cdef double cost = self.scout.find(start, goal, min(limit, least + SCOUTED_DETOUR))
        self.is_scouted = cost < INFINITY
        return cost if self.is_scouted else self.sweep(row, col, limit)

    cdef double sweep(self, int32_t row, int32_t col, double limit) except -1 nogil:
        cdef int32_t goal = self.goal_row * self.stride + self.goal_col
        cdef int64_t level, idle = 0, most = <int64_t>(min(limit, <double>LONGEST) * STRAIGHT)
        cdef size_t at, count
        cdef Stack* bucket
        for at in range(self.touched.count):
            self.labels[self.touched.cells[at]] = 0
        for at in range(RING):
            self.ring[at].count = 0
        self.touched.count = 0
        make_room(&self.touched, 1)
        self.offer(row, col, 0, AT_START)
        level = self.bound(row, col) >> BUCKET_SHIFT
        while idle < RING and level << BUCKET_SHIFT <= min(most, total_in(self.labels[goal])):
            bucket, at = &self.ring[level & (RING - 1)], 0
            idle = 0 if bucket.count else idle + 1
            while at < bucket.count:
                count = min(bucket.count - at, <size_t>BATCH)
                self.expand(bucket.cells + at, count)
                at += count
            bucket.count = 0
            level += 1
        return self.measure(goal) if total_in(self.labels[goal]) <= most else INFINITY

    cdef double measure(self, int32_t cell) noexcept nogil:
        """Count the steps back to the start, and give their true length."""
        cdef int64_t slanted = 0
        cdef int move = self.labels[cell] & WAY_IN
        self.steps = 0
        while move != AT_START:
            self.steps += 1
            slanted += move & 1
            cell -= DOWN[move] * self.stride + RIGHT[move]
            move = self.labels[cell] & WAY_IN
        return self.steps - slanted + slanted * sqrt(2)

    cdef int64_t count_steps(self) except -1 nogil:
        return self.scout.count_steps() if self.is_scouted else self.steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int32_t row = self.goal_row, col = self.goal_col
        cdef int move
        if self.is_scouted:
            return self.scout.trace(route, steps)
        while steps >= 0:
            route[2 * steps], route[2 * steps + 1] = row, col
            move = self.labels[row * self.stride + col] & 7
            row, col, steps = row - DOWN[move], col - RIGHT[move], steps - 1
        return 0
