"""A* for octile moves among scattered walls, where jumps would be too short to pay.

As in jump point search, only routes that go diagonally as early as they can are tried (Sturtevant
and Rabin), so a table gives a cell's one or two useful moves from its neighbours and the way in.
As in delta-stepping, steps wait in a ring of buckets of f. Each is emptied in batches, without a branch
to mispredict, and a step that lowers its cell's total leads to more. Once the goal's bucket is empty, its
total is final.

That sweeps every route tied with the best, where an exact order would dive down one. Ties abound
where a route is nearly straight, as across a clearing or among pillars, so a scout tries for those first.
It also takes the rare route that is too long for a label.

A cell's label is 0 until it is reached, and then higher for a lower total. Its low bits hold the way in.
A step is one word: the label that it offers, above the cell's row and column in 16 bits each. Those count from
the corner of a window round the goal.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport abs, free
from libc.string cimport memset

from gridway._kernels.common.buffers cimport Stack, make_room
from gridway._kernels.common.cell_store cimport CellStore
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.searcher cimport Searcher, SearcherPool
from gridway._kernels.uniform.canonical_moves cimport AT_START, MOST_USEFUL, MOVES, down_of, right_of, useful_moves
from gridway._kernels.uniform.neighbour_bits cimport flip_cell, mark_neighbours

cdef enum:
    # Lengths are whole. No fraction with a smaller denominator lies between this one and the square root of 2, so
    # routes with fewer diagonal steps than STRAIGHT compare exactly as their true lengths do.
    STRAIGHT = 13860
    SLANTED = 19601
    LONGEST = 9600  # In straight steps. A total of a few more still fits a label.
    WINDOW = 1 << 14  # Cells from the goal to each side. No step gets so far.
    WAY_IN = 15
    TOTAL_SHIFT = 5
    BUCKET_SHIFT = 14  # A bucket is a little over a straight step wide.
    RING = 4  # A step raises f by fewer buckets than this.
    BATCH = 256
    SCOUTED_DETOUR = 2
    STEP_SIZE = 2  # In the items of a Stack.

cdef extern from *:
    const uint32_t AT_NO_COST "0xFFFFFFE0U"

cdef struct Onward:
    uint64_t changes[MOST_USEFUL + 1]  # What each move adds to a step that has no way in. One spare fills a vector.
    uint64_t count, padding

cdef int32_t DOWN[MOVES]
cdef int32_t RIGHT[MOVES]
cdef uint64_t CHANGES[MOVES]
cdef uint8_t USEFUL[256][MOVES]  # By open neighbours and way in, a bit for each move.
cdef Onward ONWARD[256]  # By such bits.


cdef void fill_tables() noexcept:
    cdef int block, moves, move
    cdef int64_t length
    for move in range(MOVES):
        DOWN[move], RIGHT[move], length = down_of(move), right_of(move), SLANTED if move & 1 else STRAIGHT
        CHANGES[move] = (<uint64_t>(move - (length << TOTAL_SHIFT)) << 32) + DOWN[move] * (1 << 16) + RIGHT[move]
        for block in range(256):
            USEFUL[block][move] = useful_moves(block, move)
    for moves in range(256):
        for move in range(MOVES):
            if moves >> move & 1 and ONWARD[moves].count < MOST_USEFUL:
                ONWARD[moves].changes[ONWARD[moves].count] = CHANGES[move]
                ONWARD[moves].count += 1


fill_tables()


cdef inline int64_t total_in(uint32_t label) noexcept nogil:
    return ~label >> TOTAL_SHIFT


cdef inline int64_t bound(int32_t rows, int32_t cols) noexcept nogil:
    rows, cols = abs(rows), abs(cols)
    return STRAIGHT * <int64_t>(rows + cols) + (SLANTED - 2 * STRAIGHT) * <int64_t>min(rows, cols)


cdef inline uint16_t bucket_of(uint64_t step, int16_t goal_row, int16_t goal_col) noexcept nogil:
    """The ring spans 16 bits of f. With no more than those, compilers do eight steps at a time."""
    cdef int16_t rows = <int16_t>(step >> 16) - goal_row, cols = <int16_t>step - goal_col
    rows, cols = max(rows, <int16_t>-rows), max(cols, <int16_t>-cols)
    cdef uint16_t total = ~<uint16_t>(step >> (32 + TOTAL_SHIFT))
    return <uint16_t>(total + STRAIGHT * max(rows, cols) + (SLANTED - STRAIGHT) * min(rows, cols)) >> BUCKET_SHIFT


@cython.final
cdef class CanonicalAStar(Searcher):
    cdef uint8_t[:, ::1] neighbours
    cdef uint32_t[:, ::1] labels
    cdef int32_t width, start_row, start_col, goal_row, goal_col
    cdef int32_t top, left  # Of the window.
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

    def cancel(self):
        self.meter.cancelled = True
        self.scout.cancel()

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

    cdef int take_steps(self, const uint64_t* batch, size_t count) except -1 nogil:
        cdef uint32_t* labels = &self.labels[self.top, self.left]
        cdef const uint8_t* neighbours = &self.neighbours[self.top, self.left]
        cdef uint64_t steps[MOST_USEFUL * BATCH + 1]
        cdef uint8_t moves[BATCH]
        cdef uint64_t* end = steps
        cdef const Onward* onward
        cdef size_t at, move, cell, stride = self.stride
        cdef uint64_t step
        cdef uint32_t label, known, useful
        for at in range(count):
            cell, label = (<uint32_t>batch[at] >> 16) * stride + <uint16_t>batch[at], batch[at] >> 32
            known, useful = labels[cell], USEFUL[neighbours[cell]][label & 7]
            labels[cell] = max(label, known)
            moves[at] = useful & -<uint32_t>(known | WAY_IN < label)
        # Apart from this loop, the one above is short, and so waits for more labels at once.
        for at in range(count):
            step, onward = batch[at] & ~(<uint64_t>7 << 32), &ONWARD[moves[at]]
            for move in range(MOST_USEFUL + 1):
                end[move] = step + onward.changes[move]
            end += onward.count
        self.queue(steps, end - steps)
        return spend(&self.meter, 8 * count)

    cdef int queue(self, const uint64_t* steps, size_t count) except -1 nogil:
        cdef uint16_t buckets[MOST_USEFUL * BATCH]
        cdef uint64_t* tops[RING]
        cdef uint64_t* top
        cdef int16_t goal_row = self.goal_row - self.top, goal_col = self.goal_col - self.left
        cdef size_t at
        for at in range(count):
            buckets[at] = bucket_of(steps[at], goal_row, goal_col)
        for at in range(RING):
            make_room(&self.ring[at], STEP_SIZE * count + 1)
            tops[at] = <uint64_t*>(self.ring[at].cells + self.ring[at].count)
        for at in range(count):
            top = tops[buckets[at]]
            tops[buckets[at]] = top + 1
            top[0] = steps[at]
        for at in range(RING):
            self.ring[at].count = <int32_t*>tops[at] - self.ring[at].cells
        return 0

    cdef int set_out(self) except -1 nogil:
        cdef int useful = useful_moves(self.neighbours[self.start_row, self.start_col], AT_START), move
        cdef uint64_t step
        self.top, self.left = max(self.goal_row - WINDOW, 0), max(self.goal_col - WINDOW, 0)
        self.labels[self.start_row, self.start_col] = AT_NO_COST | AT_START
        for move in range(MOVES):
            step = <uint64_t>AT_NO_COST << 32 | (self.start_row - self.top) << 16 | self.start_col - self.left
            step += CHANGES[move]
            self.queue(&step, useful >> move & 1)
        return 0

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
        self.set_out()
        # The extra step allows for the rounding of lengths.
        while idle < RING and level << BUCKET_SHIFT <= min((limit + 1) * STRAIGHT, <double>total_in(goal[0])):
            bucket, at = &self.ring[level & (RING - 1)], 0
            idle = 0 if bucket.count else idle + 1
            while at < bucket.count:
                count = min(bucket.count - at, <size_t>(STEP_SIZE * BATCH))
                self.take_steps(<uint64_t*>(bucket.cells + at), count // STEP_SIZE)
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
