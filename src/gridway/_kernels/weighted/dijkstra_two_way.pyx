"""Dijkstra's search from both ends, for moves of one length over whole costs that are mostly small (Dial).

A cell costs the same to enter from every side, so the first route to touch it is the best, and it
is queued once, at the level of its total. Two bytes hold its cost until then, and its label after.

The goal's side follows the moves backward, and its totals include the cell itself. A cell belongs to
the side that touches it first. When the other comes, the best route through it is known, so that side
goes no further. Once the sides have expanded all totals below a and b, every route cheaper than a + b
has been seen in that way.

A label keeps only the low byte of a total, which with the side's level gives the total of a cell that
waits. For a cell already expanded it gives too much, but its routes were seen at an earlier meeting.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint16_t, uint64_t
from libc.string cimport memcpy

from gridway._kernels.common.buffers cimport Stack, highest_bit, lowest_bit
from gridway._kernels.common.cell_store cimport cost_at
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.padded_grid cimport (
    MOST_MOVES, Padded, Point, lay_out, padded_index, point_of, write_point
)
from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.common.radix_queue cimport RadixQueue, free_queue, push, push_all, release, restart, rise

cpdef enum:
    DEAR = 255  # The label of an untouched cell is its cost, or this if that must be looked up.
    WALL = 0x300  # As if both sides had touched it.

cdef enum:
    FORWARD = 0
    BACKWARD = 1
    BATCH = 256
    TOUCHED = 0x100  # By the start's side. The next bit is the other's.
    MOVE_SHIFT = 10

cdef struct Side:
    RadixQueue queue
    int64_t waiting, end
    int64_t meeting  # Its last cell on the best route so far, which is a move from the other side's.
    int64_t lowest, highest, batches  # What bounds the cells expanded: each batch goes one move further at most.
    int64_t deltas[MOST_MOVES]


@cython.final
cdef class TwoWayDijkstra(Searcher):
    cdef Padded grid
    cdef uint16_t[::1] labels, prices  # The labels are the prices until a search touches them.
    cdef Side sides[2]
    cdef int32_t fresh[BATCH * MOST_MOVES]
    cdef int64_t totals[BATCH * MOST_MOVES]
    cdef int64_t best, longest_delta
    cdef public double ceiling  # Dearer cells are walls, but for the start. The goal must not be one.

    def __init__(self, layout, prices):
        """`prices` is padded. The costs add up to less than 2**62."""
        lay_out(&self.grid, layout)
        self.columns, self.ceiling = layout.ndim, INFINITY
        self.labels, self.prices = prices.copy(), prices.copy()
        for move in range(self.grid.moves):
            self.sides[FORWARD].deltas[move] = self.grid.deltas[move]
            self.sides[BACKWARD].deltas[move] = -self.grid.deltas[move]
            self.longest_delta = max(self.longest_delta, abs(self.grid.deltas[move]))

    def __dealloc__(self):
        for side in range(2):
            free_queue(&self.sides[side].queue)

    cdef void undo(self, int side) noexcept nogil:
        """Restore the rows that the side reached, as far to left and right as it can have gone."""
        cdef Side* own = &self.sides[side]
        cdef int64_t row = self.grid.row, reach = min(own.batches * self.grid.border.x, row // 2)
        cdef int64_t lowest = max(own.lowest - self.longest_delta, 0), first, end
        cdef int64_t highest = min(own.highest + self.longest_delta, self.prices.shape[0] - 1)
        cdef int64_t middle = own.end - ((own.end - lowest) // row + 1) * row
        while middle - reach <= highest:
            first, end = max(middle - reach, lowest), min(middle + reach, highest) + 1
            if first < end:
                memcpy(&self.labels[first], &self.prices[first], (end - first) * sizeof(uint16_t))
            middle += row
        own.waiting = own.batches = 0
        restart(&own.queue)

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int64_t at = padded_index(&self.grid, cell)
        self.labels[at] = self.prices[at] = <uint16_t>min(after, <double>DEAR) if after < INFINITY else WALL
        return 0

    cdef int64_t cost_of(self, int64_t cell) noexcept nogil:
        if self.prices[cell] < DEAR:
            return self.prices[cell]
        cdef Point at = point_of(&self.grid, <int32_t>cell)
        return <int64_t>cost_at(self.cells, (at.z * self.grid.size.y + at.y) * self.grid.size.x + at.x)

    cdef inline int64_t step_home(self, int side, int64_t cell) noexcept nogil:
        """The cell before this one on its side's best route."""
        return cell - self.sides[side].deltas[self.labels[cell] >> MOVE_SHIFT]

    cdef int64_t total_of(self, int side, int64_t cell) noexcept nogil:
        cdef int64_t level = self.sides[side].queue.level, total = 0
        if self.prices[cell] < DEAR:
            return level + ((self.labels[cell] - level) & 255)
        while cell != self.sides[side].end:
            total += self.cost_of(cell)
            cell = self.step_home(side, cell)
        return total + (self.cost_of(cell) if side == BACKWARD else 0)

    cdef void meet(self, int side, int64_t origin, int64_t cell) noexcept nogil:
        """The side has touched, from its current level, a cell of the other's."""
        cdef int64_t cost = self.sides[side].queue.level + self.total_of(1 - side, cell)
        if cost < self.best:
            self.best, self.sides[side].meeting, self.sides[1 - side].meeting = cost, origin, cell

    cdef inline int expand(self, int side, const int32_t* cells, int count, int moves, int shift) except -1 nogil:
        """Mark the untouched neighbours of some cells, in 2**shift bits a cell and without branches. Queue them."""
        cdef Side* own = &self.sides[side]
        cdef uint16_t* labels = &self.labels[0]
        cdef int64_t deltas[MOST_MOVES]
        cdef uint64_t marks[BATCH]
        cdef uint64_t word, untouched, label, touched = TOUCHED << side
        cdef uint64_t unusual = <uint64_t>min(self.ceiling + 1, <double>DEAR)
        cdef int64_t level = own.queue.level, lowest = own.lowest, highest = own.highest, found = 0, cell, total
        cdef int64_t per_word = 64 >> shift, words = (count + per_word - 1) >> (6 - shift), group, at, move, bit
        for move in range(moves):
            deltas[move] = own.deltas[move]
        for at in range(count):
            lowest, highest = min(lowest, cells[at]), max(highest, cells[at])
        for group in range(words):
            word = 0
            for at in range(min((group + 1) * per_word, count) - 1, group * per_word - 1, -1):
                cell, untouched = cells[at], 0
                for move in range(moves):
                    label = labels[cell + deltas[move]]
                    labels[cell + deltas[move]] = label | touched
                    untouched |= (~label & touched) << move
                word = word << (1 << shift) | untouched >> (8 + side)
            marks[group] = word
        for group in range(words):
            word = marks[group]
            while word:
                bit = lowest_bit(word)
                word &= word - 1
                move = bit & ((1 << shift) - 1)
                cell = cells[group * per_word + (bit >> shift)] + deltas[move]
                label = labels[cell] ^ touched
                total = level + label
                if label >= unusual:
                    if label > DEAR:
                        self.meet(side, cell - deltas[move], cell)
                        continue
                    total = level + self.cost_of(cell)
                    if total - level > self.ceiling:
                        labels[cell] = WALL
                        continue
                labels[cell] = move << MOVE_SHIFT | touched | total & 255
                self.fresh[found], self.totals[found] = <int32_t>cell, total
                found += 1
        push_all(&own.queue, self.totals, self.fresh, found)
        own.lowest, own.highest = lowest, highest
        own.waiting += found - count
        own.batches += 1
        return spend(&self.meter, count * moves)

    cdef int empty_bucket(self, int side, int bucket) except -1 nogil:
        cdef Stack* cells = &self.sides[side].queue.buckets[bucket]
        cdef int64_t done = 0
        cdef int count, moves = self.grid.moves
        while done < <int64_t>cells.count:
            count = <int>min(<int64_t>cells.count - done, <int64_t>BATCH)
            # A constant count lets the compiler unroll the commonest case.
            if moves == 4 and side == FORWARD:
                self.expand(FORWARD, cells.cells + done, count, 4, 2)
            elif moves == 4:
                self.expand(BACKWARD, cells.cells + done, count, 4, 2)
            else:
                self.expand(side, cells.cells + done, count, moves, highest_bit(moves - 1 | 1) + 1)
            done += count
        release(&self.sides[side].queue, bucket)
        return 0

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef Side* forward = &self.sides[FORWARD]
        cdef Side* backward = &self.sides[BACKWARD]
        cdef int buckets[2]
        cdef int64_t end, total, levels
        cdef int side
        for side in range(2):
            self.undo(side)
        for side in range(2):
            end = padded_index(&self.grid, start if side == FORWARD else goal)
            self.sides[side].end = self.sides[side].lowest = self.sides[side].highest = self.sides[side].meeting = end
            total = 0 if side == FORWARD else self.cost_of(end)
            self.labels[end], self.sides[side].waiting = TOUCHED << side | total & 255, 1
            push(&self.sides[side].queue, total, <int32_t>end)
            buckets[side] = rise(&self.sides[side].queue)
        self.best = 0 if start == goal else INT64_MAX
        while buckets[FORWARD] >= 0 and buckets[BACKWARD] >= 0:
            levels = forward.queue.level + backward.queue.level
            if levels >= self.best or levels > limit:
                break
            side = FORWARD if forward.waiting <= backward.waiting else BACKWARD
            self.empty_bucket(side, buckets[side])
            buckets[side] = rise(&self.sides[side].queue)
        return <double>self.best if self.best < INT64_MAX and self.best <= limit else INFINITY

    cdef int64_t steps_home(self, int side) noexcept nogil:
        cdef int64_t cell = self.sides[side].meeting, steps = 0
        while cell != self.sides[side].end:
            cell = self.step_home(side, cell)
            steps += 1
        return steps

    cdef int64_t count_steps(self) except -1 nogil:
        cdef bint has_step = self.sides[FORWARD].end != self.sides[BACKWARD].end
        return self.steps_home(FORWARD) + has_step + self.steps_home(BACKWARD)

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int64_t middle = self.steps_home(FORWARD), cell, step
        cdef int side
        for side in range(2):
            cell, step = self.sides[side].meeting, min(middle + side, steps)
            while True:
                write_point(route + step * self.columns, point_of(&self.grid, <int32_t>cell), self.columns)
                if cell == self.sides[side].end:
                    break
                cell = self.step_home(side, cell)
                step += 2 * side - 1
        return 0
