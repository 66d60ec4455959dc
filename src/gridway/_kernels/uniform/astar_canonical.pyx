"""A* for octile moves among scattered walls, where jumps would be too short to pay.

As in jump point search, only routes that go diagonally as early as they can are tried (Sturtevant
and Rabin), so a table gives a cell's one or two useful moves from its neighbours and the way in.
As in delta-stepping, cells wait in a ring of buckets of f. Each is emptied in batches, without a branch
to mispredict, and a cell whose total drops is queued anew. Once the goal's bucket is empty, its
total is final.

That sweeps every route tied with the best, where an exact order would dive down one. Ties abound
where a route is nearly straight, as across a clearing or among pillars, so a scout tries for those first.
It also takes the rare route that is too long for a label.

A cell's label is 0 until it is reached, and then higher for a lower total. Its low bits hold the way in.
A cell's place is its offset from the goal: the row above the column, in 16 bits each.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.stdlib cimport abs, free
from libc.string cimport memset

from gridway._kernels.common.buffers cimport Stack, make_room, stack_up
from gridway._kernels.common.cell_store cimport CellStore
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.searcher cimport Searcher, SearcherPool
from gridway._kernels.uniform.neighbour_bits cimport flip_cell, mark_neighbours

cdef enum:
    # Lengths are whole. No fraction with a smaller denominator lies between this one and the square root of 2, so
    # routes with fewer diagonal steps than STRAIGHT compare exactly as their true lengths do.
    STRAIGHT = 13860
    SLANTED = 19601
    LONGEST = 9600  # In straight steps. A total of a few more still fits a label.
    MOVES = 8
    AT_START = 8
    WAY_IN = 15
    EXPANDED = 16
    TOTAL_SHIFT = 5
    BUCKET_SHIFT = 13  # A bucket is a little over half a straight step wide.
    RING = 8  # A step raises f by fewer buckets than this.
    BATCH = 128
    SCOUTED_DETOUR = 2

cdef extern from *:
    const uint32_t AT_NO_COST "0xFFFFFFE0U"

# Clockwise from east, so that odd moves are diagonal.
cdef int32_t[MOVES] DOWN = [0, 1, 1, 1, 0, -1, -1, -1]
cdef int32_t[MOVES] RIGHT = [1, 1, 0, -1, -1, -1, 0, 1]
# By move: what it adds to a place, and to a label that has no low bits.
cdef int32_t TO_PLACE[MOVES]
cdef uint32_t TO_LABEL[MOVES]
# By way in and open neighbours, a bit for each useful move; and by such bits, how many moves they are and which.
# An expanded cell has none.
cdef uint8_t USEFUL[2 * EXPANDED][256]
cdef uint8_t COUNT[256]
cdef uint16_t LISTED[256][MOVES]


cdef bint is_open(int block, int move) noexcept:
    return block >> (move & 7) & 1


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
        for block in range(256):
            USEFUL[way_in][block] = useful_moves(block, way_in)
    for move in range(MOVES):
        TO_PLACE[move] = DOWN[move] * (1 << 16) + RIGHT[move]
        TO_LABEL[move] = move - ((SLANTED if move & 1 else STRAIGHT) << TOTAL_SHIFT)
    for moves in range(256):
        for move in range(MOVES):
            LISTED[moves][COUNT[moves]] = move
            COUNT[moves] += moves >> move & 1


fill_tables()


cdef inline int64_t total_in(uint32_t label) noexcept nogil:
    return ~label >> TOTAL_SHIFT


cdef inline int32_t row_in(int32_t place) noexcept nogil:
    return (place + (1 << 15)) >> 16


cdef inline int64_t bound(int32_t rows, int32_t cols) noexcept nogil:
    rows, cols = abs(rows), abs(cols)
    return STRAIGHT * <int64_t>(rows + cols) + (SLANTED - 2 * STRAIGHT) * <int64_t>min(rows, cols)


@cython.final
cdef class CanonicalAStar(Searcher):
    cdef uint8_t[:, ::1] neighbours
    cdef uint32_t[:, ::1] labels
    cdef int32_t width, start_row, start_col, goal_row, goal_col
    cdef int64_t stride, steps
    cdef int64_t swept  # No labelled cell's f is more steps than this.
    cdef Searcher scout
    cdef bint is_scouted
    cdef Stack ring[RING]

    def __init__(self, blocked, SearcherPool scouts):
        self.columns, self.width, self.scout = 2, blocked.shape[1], scouts.new()
        # An odd number of cache lines, or the rows of a grid 512 wide would all compete for the same few.
        self.stride = self.width + 16 * (self.width % 128 == 0)
        self.labels = np.zeros((len(blocked), self.stride), np.uint32)
        self.neighbours = np.zeros((len(blocked), self.stride), np.uint8)
        mark_neighbours(self.neighbours, np.ascontiguousarray(blocked).view(np.uint8), DOWN, RIGHT, MOVES)

    def __dealloc__(self):
        for bucket in range(RING):
            free(self.ring[bucket].cells)

    cdef int follow(self, CellStore cells) except -1:
        self.scout.follow(cells)
        return Searcher.follow(self, cells)

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        if (before < INFINITY) != (after < INFINITY):
            flip_cell(self.neighbours, self.width, cell, DOWN, RIGHT, MOVES)
        return 0

    cdef void undo(self) noexcept nogil:
        """Clear the box that holds every route as long as the last sweep's. That is quicker than listing cells."""
        cdef int64_t rows = <int64_t>self.start_row + self.goal_row, cols = <int64_t>self.start_col + self.goal_col, row
        cdef int64_t left = max((cols - self.swept) // 2, 0), right = min((cols + self.swept) // 2 + 1, self.width)
        for row in range(max((rows - self.swept) // 2, 0), min((rows + self.swept) // 2 + 1, self.labels.shape[0])):
            memset(&self.labels[row, left], 0, (right - left) * sizeof(uint32_t))
        for row in range(RING):
            self.ring[row].count = 0
        self.swept = 0

    cdef int expand(self, Stack* bucket, size_t first, size_t count) except -1 nogil:
        cdef uint32_t* labels = &self.labels[self.goal_row, self.goal_col]
        cdef const uint8_t* neighbours = &self.neighbours[self.goal_row, self.goal_col]
        cdef int32_t places[BATCH]
        cdef uint32_t totals[BATCH]
        cdef uint16_t steps[MOVES * BATCH]  # A cell's number in the batch, above a move.
        cdef int32_t* tops[RING]
        cdef size_t at, step_count = 0, useful, move
        cdef int64_t cell, stride = self.stride
        cdef int32_t place
        cdef uint32_t label, known, is_better
        for at in range(count):
            place = places[at] = bucket.cells[first + at]
            cell = row_in(place) * stride + <int16_t>place
            label = labels[cell]
            labels[cell], totals[at] = label | EXPANDED, label & AT_NO_COST
            useful = USEFUL[label & ~AT_NO_COST][neighbours[cell]]
            for move in range(MOVES):
                steps[step_count + move] = <uint16_t>(at << 3) | LISTED[useful][move]
            step_count += COUNT[useful]
        for at in range(RING):
            make_room(&self.ring[at], step_count + 1)
            tops[at] = self.ring[at].cells + self.ring[at].count
        # Each step is written to its bucket, but counted only if it is better.
        for at in range(step_count):
            move = steps[at] & 7
            place, label = places[steps[at] >> 3] + TO_PLACE[move], totals[steps[at] >> 3] + TO_LABEL[move]
            cell = row_in(place) * stride + <int16_t>place
            known = labels[cell]
            is_better = label & AT_NO_COST > known
            labels[cell] = known ^ (known ^ label) & -is_better
            move = (total_in(label) + bound(row_in(place), <int16_t>place)) >> BUCKET_SHIFT & (RING - 1)
            tops[move][0] = place
            tops[move] += is_better
        for at in range(RING):
            self.ring[at].count = tops[at] - self.ring[at].cells
        return spend(&self.meter, 8 * count)

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        self.undo()
        self.start_row, self.start_col = start // self.width, start % self.width
        self.goal_row, self.goal_col = goal // self.width, goal % self.width
        cdef double least = bound(self.start_row - self.goal_row, self.start_col - self.goal_col) / <double>STRAIGHT
        cdef double cost = self.scout.find(start, goal, min(limit, least + SCOUTED_DETOUR))
        self.is_scouted = cost < INFINITY
        if self.is_scouted:
            return cost
        if least < LONGEST:
            if self.sweep(min(limit, <double>LONGEST)):
                cost = self.measure()
                return cost if cost <= limit else INFINITY
            if self.swept <= LONGEST:
                return INFINITY
        self.is_scouted = True
        return self.scout.find(start, goal, limit)

    cdef bint sweep(self, double limit) except -1 nogil:
        """Whether the goal's label is final."""
        cdef int32_t rows = self.start_row - self.goal_row, cols = self.start_col - self.goal_col
        cdef uint32_t* goal = &self.labels[self.goal_row, self.goal_col]
        cdef int64_t level = bound(rows, cols) >> BUCKET_SHIFT, idle = 0
        cdef size_t at, count
        cdef Stack* bucket
        self.labels[self.start_row, self.start_col] = AT_NO_COST | AT_START
        stack_up(&self.ring[level & (RING - 1)], rows * (1 << 16) + cols)
        # The extra step allows for the rounding of lengths.
        while idle < RING and level << BUCKET_SHIFT <= min((limit + 1) * STRAIGHT, <double>total_in(goal[0])):
            bucket, at = &self.ring[level & (RING - 1)], 0
            idle = 0 if bucket.count else idle + 1
            while at < bucket.count:
                count = min(bucket.count - at, <size_t>BATCH)
                self.expand(bucket, at, count)
                at += count
            bucket.count = 0
            level += 1
        self.swept = ((level + RING) << BUCKET_SHIFT) // STRAIGHT
        return total_in(goal[0]) < level << BUCKET_SHIFT

    cdef double measure(self) noexcept nogil:
        """Count the steps back to the start, and give their true length."""
        cdef const uint32_t* label = &self.labels[self.goal_row, self.goal_col]
        cdef int64_t slanted = 0
        self.steps = 0
        while label[0] & WAY_IN != AT_START:
            self.steps += 1
            slanted += label[0] & 1
            label -= DOWN[label[0] & 7] * self.stride + RIGHT[label[0] & 7]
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
            move = self.labels[row, col] & 7
            row, col, steps = row - DOWN[move], col - RIGHT[move], steps - 1
        return 0
