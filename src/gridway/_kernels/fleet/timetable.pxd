cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from gridway._kernels.common.buffers cimport Stack
from gridway._kernels.common.interruptible cimport Meter
from gridway._kernels.fleet.graph cimport GraphView
from gridway._kernels.fleet.label_heap cimport LabelHeap

cdef enum:
    FOREVER = 1 << 30

# An agent's stay on a node, or its passing of a midpoint. It also stands for the safe interval that it ends.
cdef struct Visit:
    int32_t first, last, agent
    int32_t label  # The best arrival in that interval, if the label of this number says so too.

# In order of time, and closed by a visit that never comes. It is empty until it is first needed.
cdef struct Diary:
    Visit* visits
    size_t count, capacity

cdef struct Label:
    int32_t node, interval, arrival, parent


@cython.final
cdef class Timetable:
    cdef object owner  # Of the graph's arrays.
    cdef GraphView graph
    cdef Py_ssize_t nodes, moves
    cdef bint has_crossings
    cdef Diary* diaries  # Of the nodes, and then of the midpoints.
    cdef Stack used  # The places that have visits to free. The rest of a large table is never touched.
    cdef const uint8_t* is_closed  # By node and move, or NULL.
    cdef Label* labels
    cdef size_t label_count, label_capacity
    cdef LabelHeap heap
    cdef uint64_t random
    cdef Meter meter

    cdef Diary* diary(self, Py_ssize_t place) except NULL nogil
    cdef int note(self, Py_ssize_t place, int32_t first, int32_t last, int32_t agent) except -1 nogil
    cdef int32_t visitor(self, Py_ssize_t place, int32_t tick) noexcept nogil
    cdef Py_ssize_t midpoint(self, int32_t node, int32_t target) noexcept nogil
    cdef int book(self, Stack* route, int32_t agent) except -1 nogil
    cdef bint admits(self, Stack* route) noexcept nogil
    cdef int search(
        self, int32_t start, int32_t goal, const int32_t* to_goal, int32_t limit, Stack* route
    ) except -1 nogil
    cdef int expand(self, int32_t number, const int32_t* to_goal, int32_t soonest, int32_t limit) except -1 nogil
    cdef int offer(self, Label label, int32_t left, int32_t soonest) except -1 nogil
    cdef int trace(self, int32_t number, Stack* route) except -1 nogil
