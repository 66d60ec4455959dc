from libc.stdint cimport int32_t

from gridway._kernels.sight cimport Sight
from gridway._kernels.support cimport Stack


cdef class Waypoints(Sight):
    # By side, the start's and the goal's.
    cdef int32_t ends[2]
    cdef int32_t rows[2]
    cdef int32_t cols[2]
    cdef double best
    cdef bint is_direct
    cdef Stack waypoints

    cdef int search(self, double least, double limit) except -1 nogil
    cdef int list_waypoints(self) except -1 nogil
    cdef void reverse_from(self, size_t first) noexcept nogil
    cdef double true_length(self, double length) noexcept nogil
