from libc.stdint cimport int32_t, int64_t

from gridway._kernels.queue cimport Queue
from gridway._kernels.support cimport Stack

# A node's place in one tree. Its descendants follow it directly.
cdef struct Slot:
    int32_t node, parent
    int32_t span  # How many slots it and its descendants take.
    int32_t routes  # How many of those are not cut off.
    int32_t previous  # The same node's slot in an earlier tree.


cdef class Samples:
    cdef Slot* slots
    cdef size_t count, capacity
    cdef int64_t routes
    cdef int64_t[::1] score
    cdef int32_t[::1] latest, sizes, free_slot
    cdef int64_t top
    cdef Queue queue

    cdef void clear(self) noexcept nogil
    cdef int add_tree(self, Stack* tree, const int32_t* parents) except -1 nogil
    cdef int rank(self) except -1 nogil
    cdef int32_t take_best(self) except -1 nogil
