# A hash set of configurations. A configuration is a row of one number per agent, followed by room for a search's data.

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from gridway._kernels.common.buffers cimport Stack, grown, make_room
from gridway._kernels.common.random cimport mixed

cdef struct Configurations:
    Stack rows
    int32_t* slots  # Open addressing, at most half full. -1 is empty.
    size_t slot_count, agents, width
    int32_t count


cdef inline int32_t* row_of(Configurations* known, int32_t number) noexcept nogil:
    """The row of a configuration. The pointer is valid until the next one is added."""
    return known.rows.cells + number * known.width


cdef inline int32_t* slot_of(Configurations* known, const int32_t* nodes) noexcept nogil:
    cdef uint64_t code = 0
    cdef size_t agent, at
    for agent in range(known.agents):
        code = (code + <uint32_t>nodes[agent]) * 0x9E3779B97F4A7C15ULL + (code >> 32)
    at = mixed(code) & (known.slot_count - 1)
    while known.slots[at] >= 0 and memcmp(row_of(known, known.slots[at]), nodes, known.agents * sizeof(int32_t)):
        at = (at + 1) & (known.slot_count - 1)
    return known.slots + at


cdef inline int32_t number_of(Configurations* known, const int32_t* nodes) except -1 nogil:
    """The number of a configuration. A new one is added, and gets the next number."""
    cdef size_t unused = 0, new_size = max(2 * known.slot_count, <size_t>64)
    cdef int32_t number
    cdef int32_t* slot
    if 2 * <size_t>known.count >= known.slot_count:
        known.slots = <int32_t*>grown(known.slots, &unused, new_size, sizeof(int32_t))
        known.slot_count = new_size
        memset(known.slots, 0xFF, new_size * sizeof(int32_t))
        for number in range(known.count):
            slot_of(known, row_of(known, number))[0] = number
    slot = slot_of(known, nodes)
    if slot[0] < 0:
        make_room(&known.rows, known.width)
        known.rows.count += known.width
        memcpy(row_of(known, known.count), nodes, known.agents * sizeof(int32_t))
        slot[0] = known.count
        known.count += 1
    return slot[0]


cdef inline size_t bytes_used(Configurations* known) noexcept nogil:
    return (known.rows.capacity + known.slot_count) * sizeof(int32_t)


cdef inline void free_configurations(Configurations* known) noexcept nogil:
    free(known.rows.cells)
    free(known.slots)
