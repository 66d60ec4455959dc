cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from gridway._kernels.common.buffers cimport Stack
from gridway._kernels.common.interruptible cimport Meter
from gridway._kernels.fleet.arena cimport Arena
from gridway._kernels.fleet.graph cimport GraphView
from gridway._kernels.fleet.label_heap cimport LabelHeap
from gridway._kernels.fleet.reservations cimport Reservations

cdef struct Label:
    int32_t node, interval, arrival, parent


@cython.final
cdef class Sipp:
    cdef object owner  # Keeps the graph's arrays alive.
    cdef GraphView graph
    cdef Py_ssize_t nodes, moves
    cdef bint has_crossings
    cdef Arena arena
    cdef Reservations table  # No visits overlap. It has the midpoints only if moves can cross.
    cdef const uint8_t* is_closed  # By node and move, or NULL.
    cdef Label* labels
    cdef size_t label_count, label_capacity
    cdef LabelHeap heap
    cdef uint64_t random
    cdef Meter meter

    cdef int search(
        self, int32_t start, int32_t goal, const int32_t* to_goal, int32_t limit, Stack* route
    ) except -1 nogil
    cdef int expand(self, int32_t number, const int32_t* to_goal, int32_t earliest, int32_t limit) except -1 nogil
    cdef int relax(self, Label label, int32_t heuristic, int32_t earliest) except -1 nogil
    cdef int trace(self, int32_t number, Stack* route) except -1 nogil
