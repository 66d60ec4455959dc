from libc.stdint cimport int32_t

from gridway._kernels.common.buffers cimport Stack
from gridway._kernels.index.corners.corner_sight cimport CornerSight


cdef class CornerSearch(CornerSight):
    # By side, the start's and the goal's.
    cdef int32_t ends[2]
    cdef int32_t rows[2]
    cdef int32_t cols[2]
    cdef double best
    cdef bint is_direct
    cdef Stack waypoints

    cdef int search(self, double least, double limit) except -1 nogil
    cdef int list_waypoints(self) except -1 nogil
    cdef double true_length(self, double length) noexcept nogil
