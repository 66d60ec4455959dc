from libc.stdint cimport int32_t, int64_t, uint64_t

from gridway._kernels.common.cell_store cimport CellStore
from gridway._kernels.common.interruptible cimport Meter


cdef class Searcher:
    cdef int columns
    cdef Meter meter
    cdef CellStore cells
    cdef bint owns_view

    cdef int follow(self, CellStore cells) except -1
    cdef int own_view(self) except -1
    cdef int set_cell(self, int32_t cell, double before, double after) except -1
    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil
    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil
    cdef int64_t count_steps(self) except -1 nogil
    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil
    cdef tuple answer(self, double cost)


cdef class SearcherPool:
    cdef object make
    cdef CellStore cells
    cdef readonly double unit
    cdef readonly list idle

    cdef Searcher new(self)
    cpdef Searcher take(self, CellStore cells)


cdef class BitScanner(Searcher):
    cdef uint64_t[::1] planes
    cdef int64_t origin[4]
    cdef int64_t per_row[4]
    cdef int64_t per_col[4]
    cdef int64_t sideways[4]  # The way to the right of each heading, in its own plane.
    cdef int32_t down[4]
    cdef int32_t right[4]
    cdef int32_t width
