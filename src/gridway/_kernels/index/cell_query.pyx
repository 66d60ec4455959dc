"""Answers a query from a hierarchy of cells.

Each end climbs by arcs to later cells, the goal against their direction, and stops at the core. A best route either
tops out at a cell that both reach, or crosses the core from a gate of one to a gate of the other, as a table tells.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free

from gridway._kernels.common.bucket_queue cimport Queue, free_queue, is_empty, pop, push, restart
from gridway._kernels.common.buffers cimport Stack, lowest_bit, prefetch, reverse_from, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.index.cell_arcs cimport IN, MISSING, OUT, CellArcs


@cython.final
cdef class CellQuery(Searcher):
    cdef CellArcs arcs
    cdef int32_t width
    # By cell and side: OUT from the start, and IN to the goal.
    cdef double[::1] distance
    cdef int32_t[::1] parent
    cdef Queue queues[2]
    cdef Stack gates[2]
    cdef int32_t tops[2]  # Where each side's part of the best route ends.
    cdef double best
    cdef Stack touched, route, pending

    def __init__(self, CellArcs arcs, int32_t width):
        self.arcs, self.width, self.columns = arcs, width, 2
        self.distance = np.full(arcs.steps.shape[0], INFINITY)
        self.parent = np.empty(arcs.steps.shape[0], np.int32)
        self.queues[OUT].per_key = self.queues[IN].per_key = arcs.per_key

    def __dealloc__(self):
        for side in range(2):
            free_queue(&self.queues[side])
            free(self.gates[side].cells)
        free(self.touched.cells)
        free(self.route.cells)
        free(self.pending.cells)

    cdef inline int reach(self, int side, int32_t cell, double distance, int32_t parent) except -1 nogil:
        cdef int32_t row = 2 * cell + side
        if distance >= self.distance[row]:
            return 0
        if self.distance[row] == INFINITY:
            stack_up(&self.touched, row)
            prefetch(&self.arcs.firsts[row])
            prefetch(&self.arcs.ranks[cell])
            prefetch(&self.arcs.steps[row])
        self.distance[row], self.parent[row] = distance, parent
        return push(&self.queues[side], distance, cell)

    cdef inline bint is_stalled(self, int side, int32_t cell, double so_far) noexcept nogil:
        """Whether a later cell knows a cheaper way here, so that no best route climbs through this one."""
        cdef int32_t row = 2 * cell + 1 - side, arc
        for arc in range(self.arcs.firsts[row], self.arcs.firsts[row + 1]):
            if self.distance[2 * self.arcs.ends[arc] + side] + self.arcs.weights[arc] < so_far * (1 - 1e-12):
                return True
        return False

    cdef int climb(self, int side, double limit) except -1 nogil:
        """Take one side's nearest cell. Tell whether any could still improve on the best route."""
        cdef Queue* queue = &self.queues[side]
        if is_empty(queue) or queue.last >= self.best or queue.last > limit:
            return False
        cdef int32_t cell = pop(queue), row = 2 * cell + side, arc, move, end
        cdef double so_far = self.distance[row], price
        cdef uint64_t steps = self.arcs.steps[row]
        if queue.last > so_far:
            return True
        if so_far + self.distance[row ^ 1] < self.best:
            self.best, self.tops[OUT], self.tops[IN] = so_far + self.distance[row ^ 1], cell, cell
        if self.arcs.ranks[cell] >= self.arcs.first_core:
            stack_up(&self.gates[side], cell)
        elif not self.is_stalled(side, cell, so_far):
            while steps:
                move, steps = lowest_bit(steps), steps & (steps - 1)
                end = cell + self.arcs.deltas[move] if side == OUT else cell - self.arcs.deltas[move]
                price = self.arcs.lengths[move] * self.arcs.costs[end if side == OUT else cell]
                self.reach(side, end, so_far + price, cell)
            for arc in range(self.arcs.firsts[row], self.arcs.firsts[row + 1]):
                self.reach(side, self.arcs.ends[arc], so_far + self.arcs.weights[arc], cell)
        return True

    cdef inline int32_t in_core(self, int32_t cell) noexcept nogil:
        return self.arcs.ranks[cell] - self.arcs.first_core

    cdef void cross_core(self) noexcept nogil:
        cdef size_t one, other
        cdef int32_t entrance, exit
        cdef double total
        cdef double* across
        for one in range(self.gates[OUT].count):
            entrance = self.gates[OUT].cells[one]
            across = &self.arcs.table[self.in_core(entrance), 0]
            for other in range(self.gates[IN].count):
                exit = self.gates[IN].cells[other]
                total = self.distance[2 * entrance + OUT] + across[self.in_core(exit)] + self.distance[2 * exit + IN]
                if total < self.best:
                    self.best, self.tops[OUT], self.tops[IN] = total, entrance, exit

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef size_t at
        cdef int side
        for at in range(self.touched.count):
            self.distance[self.touched.cells[at]] = INFINITY
        self.touched.count, self.best = 0, INFINITY
        for side in range(2):
            self.gates[side].count = 0
            restart(&self.queues[side], 0)
            self.reach(side, start if side == OUT else goal, 0, -1)
        while self.climb(OUT, limit) | self.climb(IN, limit):
            spend(&self.meter, 64)
        self.cross_core()
        return self.best if self.best <= limit else INFINITY

    cdef int list_waypoints(self) except -1 nogil:
        """Fill `pending` with the ends of the route's arcs, from the goal back to the start."""
        cdef int32_t cell = self.tops[IN]
        self.pending.count = 0
        while cell >= 0:
            stack_up(&self.pending, cell)
            cell = self.parent[2 * cell + IN]
        reverse_from(&self.pending, 0)
        cell = self.tops[IN]
        while cell != self.tops[OUT]:
            cell = self.arcs.by_rank[
                self.arcs.first_core + self.arcs.before[self.in_core(self.tops[OUT]), self.in_core(cell)]
            ]
            stack_up(&self.pending, cell)
        while self.parent[2 * cell + OUT] >= 0:
            cell = self.parent[2 * cell + OUT]
            stack_up(&self.pending, cell)
        return 0

    cdef int64_t count_steps(self) except -1 nogil:
        cdef int32_t here = 0, ahead, arc
        self.list_waypoints()
        self.route.count = 0
        while self.pending.count:
            ahead = self.pending.cells[self.pending.count - 1]
            arc = self.arcs.arc_between(here, ahead) if self.route.count else MISSING
            if arc >= 0:
                stack_up(&self.pending, self.arcs.middles[arc])
            else:
                here = ahead
                stack_up(&self.route, here)
                self.pending.count -= 1
            spend(&self.meter, 16)
        return self.route.count - 1

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int64_t at
        for at in range(steps + 1):
            route[2 * at], route[2 * at + 1] = self.route.cells[at] // self.width, self.route.cells[at] % self.width
        return 0
