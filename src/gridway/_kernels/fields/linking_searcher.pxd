from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from gridway._kernels.common.padded_grid cimport MOST_MOVES, Point
from gridway._kernels.common.searcher cimport FieldSearcher

cdef enum:
    SPARSE_SHARE = 16  # A search that met under one cell in this many lists them, and leaves the rest alone.

cdef struct Totals:
    const double* values
    const int32_t* cells  # In order; NULL if there is a value for every cell.
    int64_t count


cdef class LinkingSearcher(FieldSearcher):
    cdef uint8_t[::1] floor
    cdef double[::1] costs
    cdef double lengths[MOST_MOVES]
    cdef uint32_t guards[MOST_MOVES]
    cdef double tolerance  # A step is on a best route if it is within this share of its price of being so.
    cdef bint backward, blends_costs, has_costs, has_guards

    cdef int32_t unpadded(self, int32_t cell) noexcept nogil
    cdef double mean_cost(self, int64_t origin, int move) noexcept nogil
    cdef bint is_guarded(self, int64_t origin, int move) noexcept nogil
    cdef void find_moves(self, Totals totals, Point first, int64_t count, double* moves) noexcept nogil
