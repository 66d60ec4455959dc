"""Answers queries on an edited grid from the index of the unedited grid, if the edits cannot change the answer.

The old best route keeps its cost if it avoids every changed cell. A route that beats it must then enter a cell that has
become cheaper, or pass the corner of one, and the straight-line distance gives a lower bound on that. Otherwise an
unindexed searcher answers. The choice depends only on the version and the query, so ties are repeatable.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport abs, free

from gridway._kernels.common.buffers cimport grown
from gridway._kernels.common.cell_store cimport CellStore, base_value, cost_in
from gridway._kernels.common.searcher cimport Searcher, SearcherPool

cdef enum:
    MAX_CHEAPER = 64
    AS_BEFORE = 0
    NEW_COST = 1
    WALLED = 2


@cython.final
cdef class EditedQuery(Searcher):
    cdef Searcher indexed, unindexed
    cdef double indexed_unit, unindexed_unit
    cdef int32_t width
    cdef double rate, slant, cheapest, longest_move
    cdef int32_t min_span
    cdef bint checks_corners
    cdef uint8_t[::1] changes
    cdef int64_t changed_count
    cdef dict cheaper  # Each such cell's cost.
    cdef int64_t cheaper_count
    cdef int32_t cheaper_rows[MAX_CHEAPER]
    cdef int32_t cheaper_cols[MAX_CHEAPER]
    cdef double discount  # The most that a route can cost less than its lower bound.
    cdef int64_t* rows
    cdef size_t capacity
    cdef int64_t steps  # Of the old route in `rows`, or -1 if the unindexed searcher answered.

    def __init__(self, SearcherPool indexed, SearcherPool unindexed, shape, geometry, int32_t min_span):
        """`geometry` is a search.index.prepared_engine.Geometry. Endpoints within `min_span` go to `unindexed`."""
        self.indexed, self.unindexed = indexed.new(), unindexed.new()
        self.indexed_unit, self.unindexed_unit = indexed.unit, unindexed.unit
        self.rate, self.slant, self.cheapest, self.longest_move, self.checks_corners = geometry
        self.columns, self.width, self.min_span = 2, shape[1], min_span
        self.changes, self.cheaper = np.zeros(shape[0] * shape[1], np.uint8), {}

    def __dealloc__(self):
        free(self.rows)

    def cancel(self):
        self.meter.cancelled = True
        self.indexed.cancel()
        self.unindexed.cancel()

    cdef int follow(self, CellStore cells) except -1:
        cdef int at
        cdef int32_t cell
        cdef double cost
        self.unindexed.follow(cells)
        if cells is self.cells:
            return 0
        Searcher.follow(self, cells)
        self.cheaper_count, self.discount = len(self.cheaper), 0
        if self.cheaper_count <= MAX_CHEAPER:
            for at, (cell, cost) in enumerate(self.cheaper.items()):
                self.cheaper_rows[at], self.cheaper_cols[at] = cell // self.width, cell % self.width
                self.discount += max(self.cheapest - cost, 0.0) * self.longest_move
        # A diagonal past a corner is 2 - sqrt(2) shorter than the route through the corner cell.
        self.discount += 0.6 * self.rate * self.checks_corners
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef double first = cost_in(base_value(self.cells, cell))
        self.changed_count += (after != first) - (before != first)
        self.changes[cell] = AS_BEFORE if after == first else WALLED if after == INFINITY else NEW_COST
        if after < first:
            self.cheaper[cell] = after
        elif before < first:
            del self.cheaper[cell]
        return 0

    cdef inline double bound(self, int32_t cell, int32_t row, int32_t col) noexcept nogil:
        cdef int32_t rows = abs(cell // self.width - row), cols = abs(cell % self.width - col)
        return self.rate * (max(rows, cols) + self.slant * min(rows, cols))

    cdef double least_by_cheaper(self, int32_t start, int32_t goal) noexcept nogil:
        cdef double least = INFINITY
        cdef int32_t row, col
        cdef int64_t at
        for at in range(self.cheaper_count):
            row, col = self.cheaper_rows[at], self.cheaper_cols[at]
            least = min(least, self.bound(start, row, col) + self.bound(goal, row, col))
        return least * (1 - 1e-12) - self.discount * (1 + 1e-12)

    cdef bint is_worth_trying(self, int32_t start, int32_t goal) noexcept nogil:
        cdef int32_t row = goal // self.width, col = goal % self.width
        cdef int64_t span = max(abs(start // self.width - row), abs(start % self.width - col))
        if span < self.min_span or self.changes[start] or self.changes[goal] or self.cheaper_count > MAX_CHEAPER:
            return False
        # If the changes were scattered evenly, the old route would probably meet two of them.
        if span * self.changed_count > 2 * self.changes.shape[0] + MAX_CHEAPER * span:
            return False
        return self.least_by_cheaper(start, goal) >= self.bound(start, row, col)

    cdef int reserve(self, size_t numbers) except -1 nogil:
        if numbers > self.capacity:
            self.rows = <int64_t*>grown(self.rows, &self.capacity, numbers, sizeof(int64_t))
        return 0

    cdef bint is_untouched(self) except -1 nogil:
        """Trace the old route, and tell whether it misses every change."""
        cdef int64_t at
        cdef int64_t* step
        self.steps = self.indexed.count_steps()
        self.reserve(2 * self.steps + 2)
        self.indexed.trace(self.rows, self.steps)
        for at in range(self.steps):
            step = self.rows + 2 * at
            if self.changes[step[2] * self.width + step[3]]:
                return False
            if self.checks_corners and WALLED & (
                self.changes[step[0] * self.width + step[3]] | self.changes[step[2] * self.width + step[1]]
            ):
                return False
        return True

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef double cost, least
        if self.is_worth_trying(start, goal):
            cost = self.indexed.find(start, goal, limit / self.indexed_unit) * self.indexed_unit
            least = self.least_by_cheaper(start, goal)
            if (least >= cost or least > limit) and (cost == INFINITY or self.is_untouched()):
                return cost
        self.steps = -1
        return self.unindexed.find(start, goal, limit / self.unindexed_unit) * self.unindexed_unit

    cdef int64_t count_steps(self) except -1 nogil:
        return self.unindexed.count_steps() if self.steps < 0 else self.steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int64_t at, columns = 2
        if self.steps < 0:
            columns = self.unindexed.columns
            if columns == 2:
                return self.unindexed.trace(route, steps)
            self.reserve(columns * (steps + 1))
            self.unindexed.trace(self.rows, steps)
        for at in range(steps + 1):
            route[2 * at], route[2 * at + 1] = self.rows[columns * at], self.rows[columns * at + 1]
        return 0
