# An arena: many small allocations, which one count limits and one call frees.

from libc.stdint cimport int32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

cdef enum:
    BLOCK_BYTES = 1 << 16

cdef struct Arena:
    void** block  # The newest. Each begins with a pointer to the one before.
    char* unused
    size_t room, size, limit


cdef inline void* allocate(Arena* arena, size_t size) except NULL nogil:
    """Zeroed bytes, or a MemoryError past the arena's limit."""
    cdef void** block = NULL
    cdef size_t room
    size = (size + 7) // 8 * 8
    if size >= arena.room:
        room = max(size, <size_t>BLOCK_BYTES)
        if arena.size + room <= arena.limit:
            block = <void**>calloc(room + 8, 1)
        if block == NULL:
            with gil:
                raise MemoryError("no memory is left for the search")
        block[0] = arena.block
        arena.block, arena.unused, arena.room = block, <char*>block + 8, room
        arena.size += room
    arena.unused += size
    arena.room -= size
    return arena.unused - size


cdef inline void release(Arena* arena) noexcept nogil:
    cdef void** block
    while arena.block != NULL:
        block = arena.block
        arena.block = <void**>block[0]
        free(block)
    arena.room = arena.size = 0


cdef inline void* enlarged(Arena* arena, void* items, size_t* capacity, size_t needed, size_t size) except NULL nogil:
    """The items, with room for `needed` of them."""
    if needed < capacity[0]:
        return items
    cdef void* moved = allocate(arena, (2 * needed + 16) * size)
    if items != NULL:
        memcpy(moved, items, capacity[0] * size)
    capacity[0] = 2 * needed + 16
    return moved


cdef inline int32_t* allocate_integers(Arena* arena, size_t count) except NULL nogil:
    return <int32_t*>allocate(arena, count * sizeof(int32_t))
