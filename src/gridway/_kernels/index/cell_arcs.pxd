from libc.stdint cimport int32_t, uint8_t, uint16_t

from gridway._kernels.common.bucket_queue cimport Queue
from gridway._kernels.common.interruptible cimport Meter

cdef enum:
    OUT = 0
    IN = 1
    MISSING = -9


cdef class CellArcs:
    cdef const int32_t[::1] ranks, firsts, ends, middles, deltas, by_rank
    cdef const uint8_t[::1] steps
    cdef const double[::1] lengths, costs
    cdef double[::1] weights
    cdef int32_t first_core
    cdef double per_key
    # From each cell of the core to each: the distance, and the last cell of the core before the end.
    cdef double[:, ::1] table
    cdef uint16_t[:, ::1] before
    cdef Meter meter
    cdef Queue queue

    cdef int32_t arc_between(self, int32_t tail, int32_t head) noexcept nogil
    cdef double weight_of(self, int32_t arc, int32_t head) noexcept nogil
    cdef int weigh_shortcuts(self, int32_t[::1] spans) except -1 nogil
