# A monotone queue of cells with integer levels, which yields one level at a time (a radix heap in base 256).
#
# A cell waits in the tier of the highest digit in which its level differs from the current one. So typical steps land
# in the first tier, which has one bucket per level, and any step is moved down at most seven times.

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridway._kernels.common.buffers cimport Stack, highest_bit, lowest_bit, make_room

cdef enum:
    DIGITS = 256
    BUCKETS = 8 * DIGITS
    WORDS = BUCKETS // 64
    FAR_ENTRY = 3  # Above the first tier, a cell is followed by the two halves of its level.

# All zeros is an empty queue.
cdef struct RadixQueue:
    int64_t level
    uint64_t in_use[WORDS]
    Stack buckets[BUCKETS]
    Stack spares[BUCKETS]  # Emptied buckets pass on their memory while it is still in the cache.
    int spare_count


cdef inline int push(RadixQueue* queue, int64_t level, int32_t cell) except -1 nogil:
    """The level must not be below the current one."""
    cdef int tier = highest_bit(level ^ queue.level | 1) >> 3
    cdef int bucket = tier * DIGITS + (level >> 8 * tier & (DIGITS - 1))
    cdef Stack* stack = &queue.buckets[bucket]
    if stack.capacity == 0 and queue.spare_count:
        queue.spare_count -= 1
        stack[0] = queue.spares[queue.spare_count]
    queue.in_use[bucket >> 6] |= <uint64_t>1 << (bucket & 63)
    make_room(stack, FAR_ENTRY)
    stack.cells[stack.count] = cell
    memcpy(&stack.cells[stack.count + 1], &level, sizeof(level))
    stack.count += FAR_ENTRY if tier else 1
    return 0


cdef inline int push_all(RadixQueue* queue, const int64_t* levels, const int32_t* cells, int64_t count) except -1 nogil:
    cdef int64_t current = queue.level, level, at
    cdef size_t size
    cdef Stack* stack
    for at in range(count):
        level = levels[at]
        stack = &queue.buckets[level & (DIGITS - 1)]
        size = stack.count
        if level ^ current >= DIGITS or size == stack.capacity:
            push(queue, level, cells[at])
        else:
            stack.count = size + 1
            stack.cells[size] = cells[at]
    return 0


cdef inline int first_bucket(RadixQueue* queue) noexcept nogil:
    cdef int word
    for word in range(WORDS):
        if queue.in_use[word]:
            return word << 6 | lowest_bit(queue.in_use[word])
    return -1


cdef inline void release(RadixQueue* queue, int bucket) noexcept nogil:
    """Empty a bucket that is in use."""
    queue.buckets[bucket].count = 0
    queue.spares[queue.spare_count] = queue.buckets[bucket]
    queue.spare_count += 1
    queue.buckets[bucket] = Stack(NULL, 0, 0)
    queue.in_use[bucket >> 6] ^= <uint64_t>1 << (bucket & 63)


cdef inline int rise(RadixQueue* queue) except -2 nogil:
    """Advance to the lowest level that has cells, and return its bucket, or -1. Call `release` after emptying it."""
    cdef int bucket = first_bucket(queue)
    cdef int64_t level = 0, entry
    cdef Stack far
    while bucket >= DIGITS:
        far = queue.buckets[bucket]
        memcpy(&queue.level, &far.cells[1], sizeof(level))
        for entry in range(1, <int64_t>far.count // FAR_ENTRY):
            memcpy(&level, &far.cells[FAR_ENTRY * entry + 1], sizeof(level))
            queue.level = min(queue.level, level)
        for entry in range(<int64_t>far.count // FAR_ENTRY):
            memcpy(&level, &far.cells[FAR_ENTRY * entry + 1], sizeof(level))
            push(queue, level, far.cells[FAR_ENTRY * entry])
        release(queue, bucket)
        bucket = first_bucket(queue)
    if bucket >= 0:
        queue.level = queue.level & -DIGITS | bucket
    return bucket


cdef inline void restart(RadixQueue* queue) noexcept nogil:
    cdef int word
    for word in range(WORDS):
        while queue.in_use[word]:
            release(queue, word << 6 | lowest_bit(queue.in_use[word]))
    queue.level = 0


cdef inline void free_queue(RadixQueue* queue) noexcept nogil:
    cdef int spare
    restart(queue)
    for spare in range(queue.spare_count):
        free(queue.spares[spare].cells)
