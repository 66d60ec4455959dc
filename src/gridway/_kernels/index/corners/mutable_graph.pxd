from libc.stdint cimport int32_t

from gridway._kernels.common.bucket_queue cimport Queue
from gridway._kernels.common.buffers cimport Stack
from gridway._kernels.common.interruptible cimport Meter

cdef struct Arc:
    double weight
    int32_t end, edge

cdef struct Arcs:
    Arc* items
    size_t count, capacity


cdef class MutableGraph:
    cdef Meter meter
    cdef Arcs* arcs  # By node. Each edge is an arc at both ends.
    cdef int32_t nodes
    cdef double[::1] distance
    cdef Stack reached
    cdef Queue queue

    cdef int begin(self, int32_t source) except -1 nogil
    cdef bint improve(self, int32_t node, double distance) except -1 nogil


cdef int append_arc(Arcs* arcs, double weight, int32_t end, int32_t edge) except -1 nogil
cdef object as_array(Stack* stack)
cdef void free_arcs(Arcs* arcs, int32_t nodes) noexcept nogil
