"""What the field kernels share: the step into each cell is worked out from the totals, after the search.

A cell's parent is the neighbour of lower total from which the straightest move accounts for the cell's own total.
Totals fall along such links, so they make no loop. A search lists the few links that totals cannot tell.

The totals are the caller's, so any searcher of the same version of the grid can link them, at any later time.
"""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from gridway._kernels.common.buffers cimport lowest_bit
from gridway._kernels.common.crossing cimport mean_by_deltas, passed_over
from gridway._kernels.common.padded_grid cimport MOST_MOVES, flat_offset, lay_out, padded_index, point_of, split


cdef inline const double* total_of(Totals totals, int64_t cell) noexcept nogil:
    """Where a cell's total is, or NULL if it is not listed."""
    cdef int64_t low = 0, high = totals.count, middle
    if totals.cells == NULL:
        return totals.values + cell
    while low < high:
        middle = (low + high) // 2
        if totals.cells[middle] < cell:
            low = middle + 1
        else:
            high = middle
    return totals.values + low if low < totals.count and totals.cells[low] == cell else NULL


cdef inline void mark_fits(
    double* marks, double bit, const double* before, const double* after, const double* costs, double length,
    int64_t count
) noexcept nogil:
    """Add `bit` where a step fits the totals. Bits are kept in floats so that the loop is vectorised."""
    cdef int64_t at
    cdef double offer
    for at in range(count):
        offer = before[at] + (length * costs[at] if costs else length)
        marks[at] += bit if (offer <= after[at]) & (before[at] < after[at]) else 0.0


cdef class LinkingSearcher(FieldSearcher):
    def __init__(self, layout, floor, lengths):
        """`floor` is padded, with 1 where open. `lengths` go with the layout's offsets."""
        lay_out(&self.grid, layout)
        self.columns, self.floor = layout.ndim, floor
        for move, length in enumerate(lengths):
            self.lengths[move] = length

    cdef int own_view(self) except -1:
        self.floor = np.array(self.floor)
        if self.has_costs:
            self.costs = np.array(self.costs)
        return 0

    cdef int32_t unpadded(self, int32_t cell) noexcept nogil:
        cdef Point at = point_of(&self.grid, cell)
        return (at.z * self.grid.size.y + at.y) * self.grid.size.x + at.x

    cdef double mean_cost(self, int64_t origin, int move) noexcept nogil:
        cdef uint32_t passed = passed_over(move, self.guards[move], self.grid.ndim)
        return mean_by_deltas(&self.costs[0], origin, self.grid.deltas, move, passed)

    cdef bint is_guarded(self, int64_t origin, int move) noexcept nogil:
        cdef uint64_t guards = self.guards[move]
        while guards:
            if not self.floor[origin + self.grid.deltas[lowest_bit(guards)]]:
                return True
            guards &= guards - 1
        return False

    cdef void find_moves(self, Totals totals, Point first, int64_t count, double* moves) noexcept nogil:
        """For some cells along a row, or one if the totals are listed: a bit for each move that may lead there."""
        cdef Point size = self.grid.size, offset
        cdef int32_t cell = (first.z * size.y + first.y) * size.x + first.x
        cdef int64_t place = padded_index(&self.grid, cell), low, high, at
        cdef const double* after = total_of(totals, cell)
        cdef const double* before
        cdef double length, bit, mean
        cdef int move
        for at in range(count):
            moves[at] = 0
        for move in range(self.grid.moves if after else 0):
            offset = self.grid.offsets[move]
            low, high = max(0, offset.x - first.x), min(count, <int64_t>size.x + offset.x - first.x)
            if not (low < high and 0 <= first.z - offset.z < size.z and 0 <= first.y - offset.y < size.y):
                continue
            before = total_of(totals, cell + low - flat_offset(&self.grid, move))
            length, bit = self.lengths[move] * (1 - self.tolerance), <double>(<int64_t>1 << move)
            if before and self.blends_costs:
                for at in range(low, high):
                    mean = self.mean_cost(place + at - self.grid.deltas[move], move)
                    mark_fits(moves + at, bit, before + at - low, after + at, &mean, length, 1)
            elif before and self.has_costs:
                at = place + low - (self.grid.deltas[move] if self.backward else 0)
                mark_fits(moves + low, bit, before, after + low, &self.costs[at], length, high - low)
            elif before:
                mark_fits(moves + low, bit, before, after + low, NULL, length, high - low)
        for at in range(count if after else 0):
            moves[at] = moves[at] if after[at] < INFINITY else 0.0
        if self.has_guards:
            for at in range(count):
                while moves[at]:
                    move = lowest_bit(<int64_t>moves[at])
                    if not self.is_guarded(place + at - self.grid.deltas[move], move):
                        break
                    moves[at] -= <int64_t>1 << move

    def parents_at(self, const int32_t[::1] listed, const double[::1] values, const int32_t[::1] cells):
        """The parent of each of some cells, or -1. The values, at least one, are for the listed cells or for all."""
        cdef Totals totals = Totals(&values[0], NULL, values.shape[0])
        cdef int32_t[::1] parents = np.empty(cells.shape[0], np.int32)
        cdef Point size = self.grid.size
        cdef double moves
        cdef Py_ssize_t at
        if listed is not None:
            totals.cells = &listed[0]
        with nogil:
            for at in range(cells.shape[0]):
                self.find_moves(totals, split(cells[at], size.y * size.x, size.x, self.grid.ndim), 1, &moves)
                parents[at] = cells[at] - flat_offset(&self.grid, lowest_bit(<int64_t>moves)) if moves else -1
        return parents.base

    def link_all(self, const double[::1] values, int32_t[::1] parents, int64_t[::1] cells):
        """Write each cell's parent, or -1: as a flat index or, if `parents` is None, as coordinates."""
        cdef Totals totals = Totals(&values[0], NULL, values.shape[0])
        cdef Point size = self.grid.size, offset
        cdef double[::1] moves = np.empty(size.x)
        cdef int64_t ndim = self.grid.ndim, first, x, none
        cdef int32_t deltas[MOST_MOVES]
        cdef int64_t* row
        cdef int32_t z, y
        cdef int move
        cdef bint is_flat = parents is not None
        for move in range(self.grid.moves):
            deltas[move] = flat_offset(&self.grid, move)
        cdef int64_t last_move = <int64_t>1 << (self.grid.moves - 1)
        with nogil:
            for z in range(size.z):
                for y in range(size.y):
                    first = (z * size.y + y) * size.x
                    self.find_moves(totals, Point(z, y, 0), size.x, &moves[0])
                    for x in range(size.x):
                        move, none = lowest_bit(<int64_t>moves[x] | last_move), -<int64_t>(<int64_t>moves[x] == 0)
                        if is_flat:
                            parents[first + x] = <int32_t>((first + x - deltas[move]) | none)
                        else:
                            row, offset = &cells[(first + x) * ndim], self.grid.offsets[move]
                            row[0] = (z - offset.z) | none
                            row[ndim - 2] = (y - offset.y) | none
                            row[ndim - 1] = (x - offset.x) | none
