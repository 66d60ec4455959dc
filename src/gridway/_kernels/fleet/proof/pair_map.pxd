# A hash map from two integers to a pointer, in an arena.

from libc.stdint cimport int32_t, int64_t, uint64_t

from gridway._kernels.fleet.arena cimport Arena, allocate

cdef struct Slot:
    uint64_t key
    int64_t generation
    void* value

cdef struct PairMap:  # It is emptied by starting a new generation.
    Slot* slots
    size_t count, capacity
    int64_t generation


cdef inline void clear_map(PairMap* table) noexcept nogil:
    table.generation += 1
    table.count = 0


cdef inline Slot* probe(PairMap* table, uint64_t key) noexcept nogil:
    cdef size_t index = (key * 0x9E3779B97F4A7C15ULL >> 36) & (table.capacity - 1)
    while table.slots[index].generation > table.generation and table.slots[index].key != key:
        index = (index + 1) & (table.capacity - 1)
    return &table.slots[index]


cdef inline Slot* slot_of(Arena* arena, PairMap* table, int32_t a, int32_t b) except NULL nogil:
    """The slot of a pair, whose value is NULL at first. The pointer is valid until the next call."""
    cdef Slot* old = table.slots
    cdef size_t index, capacity = table.capacity
    if 2 * table.count >= capacity:
        table.slots = <Slot*>allocate(arena, max(2 * capacity, <size_t>256) * sizeof(Slot))
        table.capacity = max(2 * capacity, <size_t>256)
        for index in range(capacity):
            if old[index].generation > table.generation:
                probe(table, old[index].key)[0] = old[index]
    cdef uint64_t key = <uint64_t>a << 32 | <uint64_t>b
    cdef Slot* slot = probe(table, key)
    if slot.generation <= table.generation:
        slot[0] = Slot(key, table.generation + 1, NULL)
        table.count += 1
    return slot
