# Bit scans, allocation and growing buffers, inlined into every kernel.

from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport calloc, realloc


cdef extern from "bits.h" nogil:
    int lowest_bit(uint64_t word)
    int highest_bit(uint64_t word)
    void prefetch(const void* place)


cdef inline void* zeroed(size_t count, size_t item_size) except NULL nogil:
    cdef void* data = calloc(count + 1, item_size)  # An empty allocation may return NULL.
    if data == NULL:
        with gil:
            raise MemoryError("no memory is left for the search")
    return data


cdef inline void* grown(void* data, size_t* capacity, size_t needed, size_t item_size) except NULL nogil:
    """Return the buffer resized to hold at least `needed` items. On failure, the caller still owns the old one."""
    cdef size_t room = max(needed, capacity[0] + capacity[0] // 2, <size_t>64)
    data = realloc(data, room * item_size)
    if data == NULL:
        with gil:
            raise MemoryError("no memory is left for the search")
    capacity[0] = room
    return data


cdef struct Stack:
    int32_t* cells
    size_t count, capacity


cdef inline int make_room(Stack* stack, size_t more) except -1 nogil:
    if stack.count + more > stack.capacity:
        stack.cells = <int32_t*>grown(stack.cells, &stack.capacity, stack.count + more, sizeof(int32_t))
    return 0


cdef inline int stack_up(Stack* stack, int32_t cell) except -1 nogil:
    make_room(stack, 1)
    stack.cells[stack.count] = cell
    stack.count += 1
    return 0


cdef inline void reverse_from(Stack* stack, size_t first) noexcept nogil:
    cdef size_t end = stack.count
    while first + 1 < end:
        end -= 1
        stack.cells[first], stack.cells[end] = stack.cells[end], stack.cells[first]
        first += 1
