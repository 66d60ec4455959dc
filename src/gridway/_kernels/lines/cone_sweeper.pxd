from libc.stdint cimport int32_t, uint64_t

from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.lines.cones cimport Cones, Floor


cdef class ConeSweeper(Searcher):
    cdef uint64_t[::1] words
    cdef Floor floor
    cdef int32_t height, width
    cdef Cones pending
