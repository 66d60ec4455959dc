"""A* over rough terrain, with buckets of f in place of a heap (Dinitz; Meyer and Sanders).

Cells are queued in a ring of buckets, each about one cheapest step wide. A bucket is expanded in
any order, and again while it refills; a cell whose total drops is simply queued anew. Once every
bucket below a value is empty, all totals below it are final. Work in batches has no branches to
mispredict, and its memory can be fetched ahead.

A cell's total lies beside its cost. A wall's total is negative, so that nothing improves on it.
A total must fall by more than `slack` to count, which keeps rounding from bending a straight route.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport abs, free

from gridway._kernels.common.buffers cimport Stack, prefetch, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.lower_bound cimport Aim, weigh
from gridway._kernels.common.padded_grid cimport MOST_MOVES, Point, lay_out, padded_index, point_of
from gridway._kernels.common.searcher cimport AT_SOURCE, UNREACHED, FieldSearcher

cpdef enum:
    RING = 2048  # One step may raise f by fewer buckets than this.

cdef enum:
    TOTAL = 0
    COST = 1
    BATCH = 256
    AHEAD = 8


@cython.final
cdef class BucketAStar(FieldSearcher):
    cdef double[::1] labels
    cdef uint8_t[::1] is_goal
    cdef int32_t[::1] improved
    cdef double lengths[MOST_MOVES]
    cdef uint32_t guards[MOST_MOVES]
    cdef Aim aim  # Only its weights: one goal on a grid that does not wrap has a quicker bound than its own.
    cdef int weights_in_use
    cdef bint backward, has_costs, has_guards, has_many_goals
    cdef double per_key, slack, limit, best
    cdef Stack ring[RING]
    cdef Stack working
    cdef int64_t level, last_level
    cdef Point target, lowest, highest

    def __init__(self, layout, floor, tables, double bucket_width, double slack):
        """`floor` is padded, with 1 where open. No open cell and no move of the tables is free of charge."""
        lay_out(&self.grid, layout)
        self.columns = layout.ndim
        cells = np.empty((len(floor), 2))
        cells[:, TOTAL] = np.array([-1, INFINITY]).take(floor)
        cells[:, COST] = 1
        self.has_costs = len(tables.costs) > 0
        if self.has_costs:
            cells.reshape(*layout.padded_shape, 2)[(*layout.inner, COST)] = tables.costs.reshape(layout.size)
        self.labels = cells.ravel()
        self.is_goal = np.zeros(len(floor), np.uint8)
        self.improved = np.empty(BATCH * self.grid.moves + 1, np.int32)
        for move, step in enumerate(tables.steps[0]):
            self.lengths[move], self.guards[move] = step["length"], step["guards"]
        weigh(&self.aim, tables)
        self.backward, self.has_guards = tables.backward, tables.steps["guards"].any()
        self.per_key, self.slack = 1 / bucket_width, slack

    def __dealloc__(self):
        free(self.working.cells)
        for bucket in range(RING):
            free(self.ring[bucket].cells)

    cdef void undo(self) noexcept nogil:
        """Clear the box of cells that the last search reached."""
        cdef int64_t z, y, first, cell
        for z in range(self.lowest.z, self.highest.z + 1):
            for y in range(self.lowest.y, self.highest.y + 1):
                first = padded_index(&self.grid, <int32_t>((z * self.grid.size.y + y) * self.grid.size.x))
                for cell in range(first + self.lowest.x, first + self.highest.x + 1):
                    self.labels[2 * cell + TOTAL] = -1 if self.labels[2 * cell + TOTAL] < 0 else INFINITY
        self.lowest, self.highest = self.grid.size, Point(0, 0, 0)
        while self.level <= self.last_level:
            self.ring[self.level & (RING - 1)].count = 0
            self.level += 1

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int64_t first = 2 * <int64_t>padded_index(&self.grid, cell)
        self.labels[first + TOTAL] = INFINITY if after < INFINITY else -1
        if self.has_costs and after < INFINITY:
            self.labels[first + COST] = after
        return 0

    cdef inline double bound(self, Point at) noexcept nogil:
        cdef double z = abs(at.z - self.target.z), y = abs(at.y - self.target.y), x = abs(at.x - self.target.x)
        cdef double best = 0
        cdef double* weights
        cdef int row
        for row in range(self.weights_in_use):
            weights = self.aim.weights[row]
            best = max(best, weights[0] * z + weights[1] * y + weights[2] * x)
        return best

    cdef int enqueue(self, int64_t count) except -1 nogil:
        """Queue the first cells of `improved`."""
        cdef Point at, lowest = self.lowest, highest = self.highest
        cdef int64_t place, level, last_level = self.last_level
        cdef int32_t cell
        for place in range(count):
            cell = self.improved[place]
            at = point_of(&self.grid, cell)
            lowest = Point(min(lowest.z, at.z), min(lowest.y, at.y), min(lowest.x, at.x))
            highest = Point(max(highest.z, at.z), max(highest.y, at.y), max(highest.x, at.x))
            level = max(<int64_t>((self.labels[2 * <int64_t>cell + TOTAL] + self.bound(at)) * self.per_key), self.level)
            last_level = max(last_level, level)
            stack_up(&self.ring[level & (RING - 1)], cell)
            if cell == self.goal or (self.has_many_goals and self.is_goal[cell]):
                if self.labels[2 * <int64_t>cell + TOTAL] < self.best:
                    self.best, self.goal = self.labels[2 * <int64_t>cell + TOTAL], cell
        self.lowest, self.highest, self.last_level = lowest, highest, last_level
        return 0

    cdef inline int64_t expand(self, size_t first, size_t end, int moves, bint guarded) noexcept nogil:
        """Lower the totals around some of the working cells. Return how many were lowered."""
        cdef double[::1] cells = self.labels
        cdef int32_t[::1] improved = self.improved
        cdef double totals[MOST_MOVES]
        cdef double offers[MOST_MOVES]
        cdef double total, slack = self.slack
        cdef int64_t count = 0, cell, coming, row = self.grid.row
        cdef uint32_t clear
        cdef size_t at
        cdef bint better
        cdef int move
        for at in range(first, end):
            coming = self.working.cells[min(at + AHEAD, self.working.count - 1)]
            prefetch(&cells[2 * coming])
            prefetch(&cells[2 * max(coming - row, 0)])
            prefetch(&cells[min(2 * (coming + row), cells.shape[0] - 1)])
            cell = self.working.cells[at]
            total, clear = cells[2 * cell + TOTAL], 0
            for move in range(moves):
                totals[move] = cells[2 * (cell + self.grid.deltas[move]) + TOTAL]
                offers[move] = total + self.lengths[move] * cells[
                    2 * (cell if self.backward else cell + self.grid.deltas[move]) + COST
                ]
                clear |= <uint32_t>(guarded and totals[move] >= 0) << move
            for move in range(moves):
                better = (offers[move] + slack < totals[move]) & (not guarded or self.guards[move] & ~clear == 0)
                # The cost of the first cell, which is border, takes the writes that are not wanted.
                cells[COST + ((2 * (cell + self.grid.deltas[move]) + TOTAL - COST) & -<int64_t>better)] = offers[move]
                improved[count] = <int32_t>(cell + self.grid.deltas[move])
                count += better
        return count

    cdef int spread(self) except -1 nogil:
        cdef Stack* bucket
        cdef size_t first, end
        cdef int64_t count
        # One bucket more than is needed allows for rounding.
        while self.level <= self.last_level and self.level <= min(self.best, self.limit) * self.per_key + 1:
            bucket = &self.ring[self.level & (RING - 1)]
            if bucket.count == 0:
                self.level += 1
                continue
            self.working, bucket[0] = bucket[0], self.working
            bucket.count = end = 0
            while end < self.working.count:
                first, end = end, min(end + BATCH, self.working.count)
                # Constant arguments let the compiler unroll the commonest cases.
                if self.grid.moves == 4:
                    count = self.expand(first, end, 4, False)
                elif self.grid.moves == 8:
                    count = self.expand(first, end, 8, self.has_guards)
                else:
                    count = self.expand(first, end, self.grid.moves, self.has_guards)
                self.enqueue(count)
                spend(&self.meter, (end - first) * self.grid.moves)
        return 0

    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        cdef size_t at
        self.undo()
        self.limit, self.best, self.has_many_goals = limit, INFINITY, goal_count > 1
        self.goal = padded_index(&self.grid, goals[0]) if goal_count else 0
        self.target = point_of(&self.grid, self.goal)
        # Several starts could lie further apart in f than the ring reaches.
        self.weights_in_use = self.aim.weight_count if start_count == goal_count == 1 else 0
        self.level = <int64_t>(self.bound(point_of(&self.grid, padded_index(&self.grid, starts[0]))) * self.per_key)
        self.last_level = self.level
        for at in range(goal_count):
            self.is_goal[padded_index(&self.grid, goals[at])] = True
        for at in range(start_count):
            self.improved[0] = padded_index(&self.grid, starts[at])
            self.labels[2 * <int64_t>self.improved[0] + TOTAL] = 0
            self.enqueue(1)
        self.spread()
        for at in range(goal_count):
            self.is_goal[padded_index(&self.grid, goals[at])] = False
        return self.best if self.best <= limit else INFINITY

    cdef inline bint is_guarded(self, int64_t origin, int move) noexcept nogil:
        cdef int other
        for other in range(move if self.guards[move] else 0):
            if self.guards[move] >> other & 1 and self.labels[2 * (origin + self.grid.deltas[other]) + TOTAL] < 0:
                return True
        return False

    cdef int arrival(self, int32_t cell) noexcept nogil:
        cdef double total = self.labels[2 * <int64_t>cell + TOTAL], before, price
        cdef int64_t origin
        cdef int move
        if not 0 < total < INFINITY or total > self.limit:
            return AT_SOURCE if total == 0 else UNREACHED
        for move in range(self.grid.moves):
            origin = cell - self.grid.deltas[move]
            before = self.labels[2 * origin + TOTAL]
            price = self.lengths[move] * self.labels[2 * (origin if self.backward else cell) + COST]
            if before >= 0 and before + price <= total + 2 * self.slack and not self.is_guarded(origin, move):
                return move
        return UNREACHED

    def field(self, const int32_t[::1] sources, double limit, double[::1] distance):
        cdef int64_t width = self.grid.size.x, line, first, at
        cdef double total
        with nogil:
            self.find_any(&sources[0], sources.shape[0], NULL, 0, limit)
            for line in range(distance.shape[0] // width):
                first = padded_index(&self.grid, <int32_t>(line * width))
                for at in range(width):
                    total = self.labels[2 * (first + at) + TOTAL]
                    distance[line * width + at] = total if 0 <= total <= limit else INFINITY
