from libc.stdint cimport int32_t

from gridway._kernels.padded cimport Padded
from gridway._kernels.searcher cimport Searcher


cdef enum:
    AT_SOURCE = -1
    UNREACHED = -2

cdef class Spreader(Searcher):
    cdef Padded grid
    cdef int32_t goal

    cdef int arrival(self, int32_t cell) noexcept nogil
