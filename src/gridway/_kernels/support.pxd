# Bit scans and growing buffers, inlined into every kernel.

from libc.stdint cimport uint64_t
from libc.stdlib cimport realloc


cdef extern from "bits.h" nogil:
    int lowest_bit(uint64_t word)
    int highest_bit(uint64_t word)


cdef inline void* grown(void* data, size_t* capacity, size_t needed, size_t item_size) except NULL nogil:
    """The buffer with room for at least `needed` items. On failure the old one is left to its owner."""
    cdef size_t room = max(needed, capacity[0] + capacity[0] // 2, <size_t>64)
    data = realloc(data, room * item_size)
    if data == NULL:
        with gil:
            raise MemoryError("no memory is left for the search")
    capacity[0] = room
    return data
