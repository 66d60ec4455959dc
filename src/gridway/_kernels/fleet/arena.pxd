# An arena allocator: many small allocations that share one memory limit, and are all freed by one call.

from libc.stdint cimport int32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

cdef enum:
    BLOCK_BYTES = 1 << 16

cdef struct Arena:
    void** block  # The newest block. Each begins with a pointer to the previous one.
    char* unused
    size_t available, size, limit


cdef inline void* allocate(Arena* arena, size_t size) except NULL nogil:
    """Allocate zeroed bytes. Raises MemoryError if the arena would exceed its limit."""
    cdef void** block = NULL
    cdef size_t available
    size = (size + 7) // 8 * 8
    if size >= arena.available:
        available = max(size, <size_t>BLOCK_BYTES)
        if arena.size + available <= arena.limit:
            block = <void**>calloc(available + 8, 1)
        if block == NULL:
            with gil:
                raise MemoryError("no memory is left for the search")
        block[0] = arena.block
        arena.block, arena.unused, arena.available = block, <char*>block + 8, available
        arena.size += available
    arena.unused += size
    arena.available -= size
    return arena.unused - size


cdef inline void release(Arena* arena) noexcept nogil:
    cdef void** block
    while arena.block != NULL:
        block = arena.block
        arena.block = <void**>block[0]
        free(block)
    arena.available = arena.size = 0


cdef inline void* enlarged(Arena* arena, void* items, size_t* capacity, size_t needed, size_t size) except NULL nogil:
    """Return the array, or a larger copy if it has no room for `needed` items."""
    if needed < capacity[0]:
        return items
    cdef void* moved = allocate(arena, (2 * needed + 16) * size)
    if items != NULL:
        memcpy(moved, items, capacity[0] * size)
    capacity[0] = 2 * needed + 16
    return moved


cdef inline int32_t* allocate_integers(Arena* arena, size_t count) except NULL nogil:
    return <int32_t*>allocate(arena, count * sizeof(int32_t))
