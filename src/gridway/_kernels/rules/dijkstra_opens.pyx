"""Dijkstra's search where the only rule is opening times, and a cell costs the same to enter from every side.

Leaving later never means arriving earlier, so the first neighbour to be settled gives a cell its final total, and each
cell is queued once. Non-negative floats sort like their bit patterns, so those serve as the levels of a radix heap,
and a wait of any length takes constant time.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t

from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.points cimport write_point
from gridway._kernels.common.radix_queue cimport RadixQueue, free_queue, push, release, rise
from gridway._kernels.rules.padded_grid cimport Padded, lay_out, padded_index, point_of
from gridway._kernels.rules.rule_searcher cimport RuleSearcher
from gridway._kernels.rules.state_store cimport take_room

# A cell's byte is 0 until it is queued, and 1 if it is a wall. After that it records how the cell was entered.
cdef enum:
    AT_START = 2
    FIRST_MOVE = 3
    ENTRY = 127
    IS_GOAL = 128

cdef union Total:
    double value
    int64_t level


@cython.final
cdef class OpensDijkstra(RuleSearcher):
    """Serves a single query."""

    cdef Padded grid
    cdef RadixQueue queue
    cdef uint8_t[::1] entries
    cdef const double[::1] opens, costs
    cdef double length
    cdef const int32_t[::1] move_columns
    cdef int32_t found

    def __init__(self, layout, walls, opens, costs, tables):
        """The arrays are padded, `walls` with ones. `costs` is empty if all are 1."""
        lay_out(&self.grid, layout)
        self.entries, self.opens, self.costs, self.length = walls, opens, costs, tables.lengths[0]
        self.columns, self.move_columns = layout.ndim + 1, np.array(tables.moves.columns, np.int32)

    def __dealloc__(self):
        free_queue(&self.queue)

    cdef inline int expand(self, int32_t cell, double total) except -1 nogil:
        cdef int32_t target, move
        cdef Total arrival
        for move in range(self.grid.moves):
            target = cell + self.grid.deltas[move]
            if self.entries[target] & ENTRY == 0:
                self.entries[target] |= FIRST_MOVE + move
                arrival.value = self.opens[target] if self.opens[target] > total else total
                arrival.value += self.length * self.costs[target] if self.costs.shape[0] else self.length
                if arrival.value < INFINITY:
                    push(&self.queue, arrival.level, target)
        return 0

    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        """There must be a goal, and no limit."""
        cdef size_t at
        cdef int bucket
        cdef Total total
        self.states.room = self.max_states
        for at in range(start_count):
            self.entries[padded_index(&self.grid, starts[at])] = AT_START
            push(&self.queue, 0, padded_index(&self.grid, starts[at]))
        for at in range(goal_count):
            self.entries[padded_index(&self.grid, goals[at])] |= IS_GOAL
        while (bucket := rise(&self.queue)) >= 0:
            total.level, at = self.queue.level, 0
            while at < self.queue.buckets[bucket].count:  # A free step adds to this same bucket.
                self.found = self.queue.buckets[bucket].cells[at]
                if self.entries[self.found] & IS_GOAL:
                    return total.value
                self.expand(self.found, total.value)
                at += 1
            take_room(&self.states, at)
            spend(&self.meter, at * self.grid.moves)
            release(&self.queue, bucket)
        return INFINITY

    cdef inline int move_into(self, int32_t cell) noexcept nogil:
        """The move by which a cell was entered. It is negative at a start."""
        return (self.entries[cell] & ENTRY) - FIRST_MOVE

    cdef int64_t count_steps(self) except -1 nogil:
        cdef int32_t cell = self.found
        cdef int64_t steps = 0
        while self.move_into(cell) >= 0:
            cell, steps = cell - self.grid.deltas[self.move_into(cell)], steps + 1
        return steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int32_t cell = self.found, move
        cdef int64_t step
        for step in reversed(range(steps + 1)):
            move = max(self.move_into(cell), 0)
            write_point(route + step * self.columns, point_of(&self.grid, cell), self.grid.ndim)
            route[step * self.columns + self.grid.ndim] = self.move_columns[move]
            cell -= self.grid.deltas[move]
        return 0
