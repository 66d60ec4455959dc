"""A* for any small set of moves of one price: knights, kings, leapers, six ways in 3-D.

No move covers more than `stride` along an axis or `reach` along all axes together, which bounds
the moves left. If every move changes the colour of the square, the bound is rounded up to the
right parity. A move then raises f by 0, 1 or 2, so a ring of stacks stands in for a heap.

A cell's label is its count of moves plus one, above five bits for the move that led there.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport abs, free

from gridway._kernels.common.buffers cimport Stack, highest_bit, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.padded_grid cimport Padded, Point, lay_out, padded_index, point_of, step_back, write_point
from gridway._kernels.common.searcher cimport Searcher

cdef enum:
    WALL = 0
    UNSEEN = 0x7FFFFFFF
    MOVE_BITS = 5
    MOVE_MASK = 31
    STACKS = 4


@cython.final
cdef class UnitMoveAStar(Searcher):
    cdef Padded grid
    cdef int32_t[::1] labels
    cdef int32_t[::1] touched
    cdef int64_t touched_count
    cdef Stack stacks[STACKS]
    cdef uint64_t per_stride, per_reach
    cdef int32_t stride, reach, alternates, goal
    cdef Point target

    def __init__(self, layout, floor):
        """`floor` is padded and nonzero where open. It has under 2**26 cells, so that labels fit."""
        lay_out(&self.grid, layout)
        self.columns = layout.ndim
        self.labels = np.multiply(floor != 0, UNSEEN, dtype=np.int32)
        self.touched = np.empty(len(floor) // 4 + 1, np.int32)
        spans = np.abs(layout.offsets)
        self.stride, self.reach = spans.max(), spans.sum(axis=1).max()
        self.alternates = bool((spans.sum(axis=1) % 2).all())
        # Division by multiplication. Rounding the factor up is exact while gap * divisor < 2**36.
        self.per_stride = -(-2**36 // int(self.stride))
        self.per_reach = -(-2**36 // int(self.reach))

    def __dealloc__(self):
        for stack in range(STACKS):
            free(self.stacks[stack].cells)

    cdef void undo(self) noexcept nogil:
        cdef int64_t at
        if self.touched_count < self.touched.shape[0]:
            for at in range(self.touched_count):
                self.labels[self.touched[at]] = UNSEEN
        else:
            for at in range(self.labels.shape[0]):
                self.labels[at] = UNSEEN if self.labels[at] else WALL
        self.touched_count = 0
        for at in range(STACKS):
            self.stacks[at].count = 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        self.undo()
        self.labels[padded_index(&self.grid, cell)] = UNSEEN if after < INFINITY else WALL
        return 0

    cdef inline int32_t bound(self, int32_t z, int32_t y, int32_t x) noexcept nogil:
        z, y, x = abs(z), abs(y), abs(x)
        cdef uint64_t by_axis = <uint64_t>(max(z, y, x) + self.stride - 1) * self.per_stride >> 36
        cdef uint64_t by_sum = <uint64_t>(z + y + x + self.reach - 1) * self.per_reach >> 36
        cdef int32_t moves = <int32_t>max(by_axis, by_sum)
        return moves + ((moves + z + y + x) & self.alternates)

    cdef inline int open_cell(self, int32_t cell, int32_t label, int32_t f) except -1 nogil:
        stack_up(&self.stacks[f & (STACKS - 1)], cell)
        self.labels[cell] = label
        # Once the list is full, undo sweeps the whole grid instead.
        if self.touched_count < self.touched.shape[0]:
            self.touched[self.touched_count] = cell
            self.touched_count += 1
        return 0

    cdef inline int expand(self, int32_t cell, int moves) except -1 nogil:
        cdef int32_t steps = self.labels[cell] >> MOVE_BITS, label = (steps + 1) << MOVE_BITS
        cdef uint32_t improved = 0
        cdef int move
        cdef Point at, offset
        for move in range(moves):
            improved |= <uint32_t>(self.labels[cell + self.grid.deltas[move]] > label + MOVE_MASK) << move
        if improved == 0:
            return 0
        at = point_of(&self.grid, cell)
        at.z -= self.target.z
        at.y -= self.target.y
        at.x -= self.target.x
        # The straightest move is stacked last, so that it is tried first.
        while improved:
            move = highest_bit(improved)
            improved ^= <uint32_t>1 << move
            offset = self.grid.offsets[move]
            self.open_cell(
                cell + self.grid.deltas[move],
                label | move,
                steps + self.bound(at.z + offset.z, at.y + offset.y, at.x + offset.x),
            )
        return 0

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int32_t cell = padded_index(&self.grid, start), f, idle = 0
        cdef Point at = point_of(&self.grid, cell)
        cdef Stack* stack
        self.undo()
        self.goal = padded_index(&self.grid, goal)
        self.target = point_of(&self.grid, self.goal)
        f = self.bound(at.z - self.target.z, at.y - self.target.y, at.x - self.target.x)
        self.open_cell(cell, 1 << MOVE_BITS, f)
        while idle < STACKS and f <= limit:
            stack = &self.stacks[f & (STACKS - 1)]
            idle = 0 if stack.count else idle + 1
            while stack.count:
                stack.count -= 1
                cell = stack.cells[stack.count]
                if cell == self.goal:
                    return self.count_steps()
                # A constant count lets the compiler unroll the commonest case.
                if self.grid.moves == 8:
                    self.expand(cell, 8)
                else:
                    self.expand(cell, self.grid.moves)
                spend(&self.meter, 8)
            f += 1
        return INFINITY

    cdef int64_t count_steps(self) except -1 nogil:
        return (self.labels[self.goal] >> MOVE_BITS) - 1

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int32_t cell = self.goal, move
        cdef Point at = self.target
        while steps >= 0:
            write_point(route + steps * self.columns, at, self.columns)
            move = self.labels[cell] & MOVE_MASK
            cell -= self.grid.deltas[move]
            step_back(&self.grid, &at, move)
            steps -= 1
        return 0
