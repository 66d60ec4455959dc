"""The distances between the cells of a block's perimeter, by routes within the block.

Bellman-Ford for all sources at once: each cell has a distance from every source, so the inner loop vectorises.
Sweeps begin at each corner in turn, and a cell looks only at neighbours that have changed since its last visit.
"""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcmp, memcpy


cdef inline void lower(double* least, const double* before, double step, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t source
    cdef double total
    for source in range(count):
        total = before[source] + step
        least[source] = least[source] if least[source] < total else total


def fill_table(blocks, Py_ssize_t block, double[:, ::1] table):
    """`blocks` is a search.index.blocks.Blocks. The table is by source and then by end."""
    cdef const uint8_t[::1] entering = blocks.legal[1, block]
    cdef const double[::1] costs = blocks.costs[block], lengths = blocks.lengths
    cdef const int32_t[::1] deltas = blocks.deltas, perimeter = blocks.perimeter
    cdef Py_ssize_t side = blocks.span + 1, count = perimeter.shape[0], size = count * sizeof(double)
    cdef double[:, ::1] distance = np.full((side * side, count), INFINITY)
    cdef double[::1] least = np.empty(count)
    cdef int64_t[::1] changed = np.zeros(side * side, np.int64), visited = np.zeros(side * side, np.int64)
    cdef int64_t clock = 1, last_change = 1, sweep = 0
    cdef Py_ssize_t source, end, row, col, cell, move, before
    cdef bint is_stale
    with nogil:
        for source in range(count):
            distance[perimeter[source], source], changed[perimeter[source]] = 0, clock
        while clock - last_change < side * side:
            for row in range(side):
                for col in range(side):
                    cell = (side - 1 - row if sweep & 1 else row) * side + (side - 1 - col if (sweep + 1) & 2 else col)
                    clock, is_stale = clock + 1, False
                    for move in range(deltas.shape[0]):
                        before = cell - deltas[move]
                        if entering[cell] >> move & 1 and changed[before] > visited[cell]:
                            if not is_stale:
                                memcpy(&least[0], &distance[cell, 0], size)
                                is_stale = True
                            lower(&least[0], &distance[before, 0], costs[cell] * lengths[move], count)
                    visited[cell] = clock
                    if is_stale and memcmp(&least[0], &distance[cell, 0], size):
                        memcpy(&distance[cell, 0], &least[0], size)
                        changed[cell] = last_change = clock
            sweep += 1
        for source in range(count):
            for end in range(count):
                table[source, end] = distance[perimeter[end], source]
