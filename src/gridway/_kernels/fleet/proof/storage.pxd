# A heap and a hash map that live in an arena.

from libc.stdint cimport int32_t, int64_t, uint64_t

from gridway._kernels.fleet.arena cimport Arena, allocate, enlarged

cdef struct Entry:
    int64_t rank
    int32_t tie, item

cdef struct Heap:
    Entry* entries
    size_t count, capacity


cdef inline bint precedes(Entry a, Entry b) noexcept nogil:
    return a.rank < b.rank or (a.rank == b.rank and a.tie < b.tie)


cdef inline int grow_heap(Arena* arena, Heap* heap, size_t more) except -1 nogil:
    heap.entries = <Entry*>enlarged(arena, heap.entries, &heap.capacity, heap.count + more, sizeof(Entry))
    return 0


cdef inline void push(Heap* heap, int32_t first, int32_t second, int32_t third, int32_t item) noexcept nogil:
    """Add an item, to be ordered by three keys. There must be room for it."""
    cdef Entry entry = Entry((<int64_t>first << 32) + second, third, item)
    cdef size_t hole = heap.count
    heap.count += 1
    while hole and precedes(entry, heap.entries[(hole - 1) // 2]):
        heap.entries[hole] = heap.entries[(hole - 1) // 2]
        hole = (hole - 1) // 2
    heap.entries[hole] = entry


cdef inline int32_t pop(Heap* heap) noexcept nogil:
    cdef int32_t item = heap.entries[0].item
    cdef size_t hole = 0, child = 1
    heap.count -= 1
    cdef Entry last = heap.entries[heap.count]
    while child < heap.count:
        child += child + 1 < heap.count and precedes(heap.entries[child + 1], heap.entries[child])
        if not precedes(heap.entries[child], last):
            break
        heap.entries[hole] = heap.entries[child]
        hole, child = child, 2 * child + 1
    heap.entries[hole] = last
    return item


cdef struct Slot:
    uint64_t key
    int64_t generation
    void* value

cdef struct PairMap:  # From two integers to a pointer. It is emptied by starting a new generation.
    Slot* slots
    size_t count, capacity
    int64_t generation


cdef inline void forget(PairMap* table) noexcept nogil:
    table.generation += 1
    table.count = 0


cdef inline Slot* probe(PairMap* table, uint64_t key) noexcept nogil:
    cdef size_t index = (key * 0x9E3779B97F4A7C15ULL >> 36) & (table.capacity - 1)
    while table.slots[index].generation > table.generation and table.slots[index].key != key:
        index = (index + 1) & (table.capacity - 1)
    return &table.slots[index]


cdef inline Slot* slot_of(Arena* arena, PairMap* table, int32_t a, int32_t b) except NULL nogil:
    """The slot of a pair, whose value is NULL at first. It stays in place until the next call."""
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
