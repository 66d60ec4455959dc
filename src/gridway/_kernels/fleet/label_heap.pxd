# A binary min-heap of labels. Unlike the queues in common/, it accepts keys below the last one popped, which the
# fleet searches need because they pack tie-breakers into the key.

from libc.stdint cimport int32_t, uint64_t

from gridway._kernels.common.buffers cimport grown

cdef struct Queued:
    uint64_t key
    int32_t label

cdef struct LabelHeap:
    Queued* items
    size_t count, capacity


cdef inline int enqueue(LabelHeap* heap, uint64_t key, int32_t label) except -1 nogil:
    cdef size_t at = heap.count
    if at == heap.capacity:
        heap.items = <Queued*>grown(heap.items, &heap.capacity, at + 1, sizeof(Queued))
    while at and heap.items[(at - 1) >> 1].key > key:
        heap.items[at] = heap.items[(at - 1) >> 1]
        at = (at - 1) >> 1
    heap.items[at] = Queued(key, label)
    heap.count += 1
    return 0


cdef inline int32_t dequeue(LabelHeap* heap) noexcept nogil:
    cdef int32_t label = heap.items[0].label
    cdef size_t at = 0, child = 1, count = heap.count - 1
    cdef Queued last = heap.items[count]
    while child < count:
        child += heap.items[child + 1].key < heap.items[child].key
        if heap.items[child].key >= last.key:
            break
        heap.items[at] = heap.items[child]
        at, child = child, 2 * child + 1
    heap.items[at], heap.count = last, count
    return label
