from libc.stdint cimport int32_t, int64_t

cdef enum:
    WORK_BETWEEN_POLLS = 1 << 22

cdef class Searcher:
    cdef int columns
    cdef int64_t work_left
    cdef public bint cancelled

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil
    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil
    cdef int64_t count_steps(self) except -1 nogil
    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil
    cdef int poll(self) except -1 nogil
    cdef tuple answer(self, double cost)


cdef inline int spend(Searcher searcher, int64_t work) except -1 nogil:
    """Count work, in moves tried, and now and then let Ctrl-C through."""
    searcher.work_left -= work
    return searcher.poll() if searcher.work_left < 0 else 0
