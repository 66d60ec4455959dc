from libc.stdint cimport int32_t, int64_t, uint64_t

from gridway._kernels.common.searcher cimport BitScanner

cdef enum:
    WORDS = 1

cdef struct Seen:
    int32_t cell
    double gap

# A quadrant is swept in lines that begin on its diagonal or, with four moves, on its right edge.
cdef struct Sweep:
    int32_t row, col, quadrant
    int32_t down, across  # From one line's first cell to the next.
    int32_t line  # How many are done.
    int32_t reach[2]  # How far the next line may see, along the quadrant's left heading and its right.
    bint goes_on  # Whether there may be a next line.


cdef class CornerSight(BitScanner):
    cdef const int32_t[::1] node_at
    cdef const uint64_t[::1] lanes
    cdef int64_t plane_rows[4]
    cdef int64_t plane_cols[4]
    cdef int64_t first_lane[4][2]
    cdef bint slanting
    cdef Seen* seen
    cdef size_t seen_count, seen_capacity

    cdef int look_along(self, int32_t row, int32_t col, Sweep* sweeps) except -1 nogil
    cdef bint sweep_on(self, Sweep* sweep, int32_t lines) except -1 nogil
    cdef int look_from_corner(self, int32_t row, int32_t col) except -1 nogil
