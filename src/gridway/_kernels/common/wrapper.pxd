from cpython.ref cimport PyObject
from libc.stdint cimport int32_t

from gridway._kernels.common.searcher cimport Searcher, SearcherPool


cdef class Wrapper(Searcher):
    cdef Searcher first_try, fallback
    cdef double first_unit, fallback_unit
    cdef object choose_fallback
    cdef PyObject* route_owner  # One of the two. It is not a counted reference, so it can be set without the GIL.

    cdef int wrap(self, SearcherPool first_try, choose_fallback) except -1
    cdef double try_first(self, int32_t start, int32_t goal, double limit) except -1 nogil
    cdef double fall_back(self, int32_t start, int32_t goal, double limit) except -1 nogil
