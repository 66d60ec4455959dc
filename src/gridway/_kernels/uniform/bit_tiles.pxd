from libc.stdint cimport int32_t, int64_t, uint64_t

from gridway._kernels.common.searcher cimport Searcher


cdef inline int64_t tile_of(int64_t row, int64_t col, int64_t across) noexcept nogil:
    return ((row >> 3) + 1) * across + (col >> 3) + 1


cdef inline uint64_t bit_of(int64_t row, int64_t col) noexcept nogil:
    return <uint64_t>1 << ((row & 7) << 3 | col & 7)


cdef class BitTileSearcher(Searcher):
    cdef uint64_t[::1] floor
    cdef int32_t[:, ::1] waiting  # Stacks of seeded tiles, for even waves and odd.
    cdef int32_t[::1] touched
    cdef int64_t touched_count, across, steps
    cdef int32_t width, goal_row, goal_col

    cdef void undo(self) noexcept nogil
    cdef void freshen(self, int64_t tile) noexcept nogil
