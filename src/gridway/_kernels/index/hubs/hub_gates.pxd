cimport cython
from libc.stdint cimport int32_t, int64_t

from gridway._kernels.index.hubs.hub_assembly cimport Entry, HubAssembly


@cython.final
cdef class HubGates:
    cdef HubAssembly index
    cdef Entry[::1] entries
    cdef int32_t covered  # The nodes from the core's end to this one have their gates listed.
