from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from gridway._kernels.common.searcher cimport BitScanner

cdef enum:
    WORDS = 1


cdef class CornerSight(BitScanner):
    cdef const uint64_t[::1] lanes, ranks
    cdef const int32_t[::1] node_by_rank
    cdef int64_t plane_rows[2]  # Of the planes that head east or west, and of the others.
    cdef int64_t first_lane[4][2]
    cdef bint slanting
    cdef public bint is_baseline  # Set it to avoid AVX2, for tests.
    cdef int64_t[::1] seen  # Points, with room for all that a cell can see.
    cdef int64_t seen_count

    cdef void look_around(self, int32_t row, int32_t col, bint is_corner) noexcept nogil


# A point is a row and a column in one number, so that one addition moves both.
cdef inline int64_t point_at(int64_t row, int64_t col) noexcept nogil:
    return row * (<int64_t>1 << 32) + col


cdef inline int32_t row_of(int64_t point) noexcept nogil:
    return <int32_t>(point >> 32)


cdef inline int32_t col_of(int64_t point) noexcept nogil:
    return <int32_t>point


cdef inline uint32_t rank_in(uint64_t word, int32_t cell) noexcept nogil:
    """Return how many corners precede a cell.

    Its word has a bit for each of 32 cells, and above them the count so far.
    """
    cdef uint32_t bits = <uint32_t>word & ((<uint32_t>1 << (cell & 31)) - 1)
    bits -= bits >> 1 & 0x55555555U
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U)
    return <uint32_t>(word >> 32) + (<uint32_t>(((bits + (bits >> 4)) & 0x0F0F0F0FU) * 0x01010101U) >> 24)


cdef inline int32_t cell_at(CornerSight sight, int64_t point) noexcept nogil:
    return row_of(point) * sight.width + col_of(point)


cdef inline int32_t node_at(CornerSight sight, int32_t cell) noexcept nogil:
    return sight.node_by_rank[rank_in(sight.ranks[cell >> 5], cell)]
