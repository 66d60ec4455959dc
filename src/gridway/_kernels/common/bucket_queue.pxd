# A monotone priority queue: no key may be below the last one popped.
#
# Keys near the last one go in a ring of narrow buckets, with a bitmap of the buckets in use. Keys beyond the ring share
# one more bucket. Each bucket is a pairing heap, so the order is exact for any keys. An operation takes O(1) time when
# the bucket width suits the keys, and O(log n) otherwise. Equal keys in a bucket come out newest first, which sends A*
# straight across a plateau.

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free

from gridway._kernels.common.buffers cimport grown, lowest_bit

cdef enum:
    RING = 4096  # 64 words of 64 bits.

cdef struct Entry:
    double key
    uint32_t item
    uint32_t child  # Entry 0 means none.
    uint32_t sibling

# All zeros is an empty queue.
cdef struct Queue:
    Entry* entries
    size_t capacity
    uint32_t used
    uint32_t spare  # Popped entries, linked by sibling.
    double per_key  # Buckets per unit of key.
    double last
    int64_t cursor  # The bucket of `last`, before it is folded into the ring.
    uint32_t distant
    uint64_t words_in_use
    uint64_t in_use[64]
    uint32_t roots[RING]


cdef inline int64_t bucket_of(Queue* queue, double key) noexcept nogil:
    return <int64_t>min(key * queue.per_key, 4e18)


cdef inline uint32_t meld(Entry* entries, uint32_t newer, uint32_t older) noexcept nogil:
    if entries[older].key < entries[newer].key:
        newer, older = older, newer
    entries[older].sibling = entries[newer].child
    entries[newer].child = older
    return newer


cdef inline uint32_t meld_siblings(Entry* entries, uint32_t first) noexcept nogil:
    """Meld in pairs from the left, then the pairs from the right."""
    cdef uint32_t pairs = 0, second, rest, root
    if first == 0 or entries[first].sibling == 0:
        return first
    while first:
        second = entries[first].sibling
        rest = entries[second].sibling if second else 0
        root = meld(entries, first, second) if second else first
        entries[root].sibling = pairs
        pairs = root
        first = rest
    root = pairs
    pairs = entries[root].sibling
    while pairs:
        rest = entries[pairs].sibling
        root = meld(entries, pairs, root)
        pairs = rest
    return root


cdef inline int push(Queue* queue, double key, uint32_t item) except -1 nogil:
    cdef uint32_t entry = queue.spare
    cdef int64_t bucket = bucket_of(queue, key)
    cdef uint32_t* root = &queue.distant
    if entry:
        queue.spare = queue.entries[entry].sibling
    else:
        queue.used += 1
        entry = queue.used
        if entry >= queue.capacity:
            queue.entries = <Entry*>grown(queue.entries, &queue.capacity, entry + 1, sizeof(Entry))
    queue.entries[entry].key = key
    queue.entries[entry].item = item
    queue.entries[entry].child = 0
    if bucket - queue.cursor < RING - 64:
        bucket &= RING - 1
        root = &queue.roots[bucket]
        queue.in_use[bucket >> 6] |= <uint64_t>1 << (bucket & 63)
        queue.words_in_use |= <uint64_t>1 << (bucket >> 6)
    root[0] = meld(queue.entries, entry, root[0]) if root[0] else entry
    return 0


cdef inline bint is_empty(Queue* queue) noexcept nogil:
    return queue.words_in_use == 0 and queue.distant == 0


cdef inline int first_bucket(Queue* queue) noexcept nogil:
    """The ring stops a word short of a full turn, so the cursor's word holds nothing behind it."""
    cdef int word = (queue.cursor >> 6) & 63
    cdef uint64_t words = queue.words_in_use
    word = (word + lowest_bit(words >> word | words << (-word & 63))) & 63
    return word << 6 | lowest_bit(queue.in_use[word])


cdef inline uint32_t pop(Queue* queue) noexcept nogil:
    """Remove and return the item with the smallest key, and leave that key in `last`. The queue must not be empty."""
    cdef Entry* entries = queue.entries
    cdef int bucket = 0
    cdef uint32_t entry = 0, rest
    if queue.words_in_use:
        bucket = first_bucket(queue)
        entry = queue.roots[bucket]
    if queue.distant and (entry == 0 or entries[queue.distant].key < entries[entry].key):
        entry = queue.distant
        queue.distant = meld_siblings(entries, entries[entry].child)
    else:
        rest = meld_siblings(entries, entries[entry].child)
        queue.roots[bucket] = rest
        queue.in_use[bucket >> 6] ^= <uint64_t>(rest == 0) << (bucket & 63)
        queue.words_in_use ^= <uint64_t>(queue.in_use[bucket >> 6] == 0) << (bucket >> 6)
    entries[entry].sibling = queue.spare
    queue.spare = entry
    queue.last = entries[entry].key
    queue.cursor = bucket_of(queue, queue.last)
    return entries[entry].item


cdef inline void restart(Queue* queue, double least) noexcept nogil:
    """Empty the queue, ready for keys from `least` up."""
    cdef int word
    while queue.words_in_use:
        word = lowest_bit(queue.words_in_use)
        queue.words_in_use &= queue.words_in_use - 1
        while queue.in_use[word]:
            queue.roots[word << 6 | lowest_bit(queue.in_use[word])] = 0
            queue.in_use[word] &= queue.in_use[word] - 1
    queue.used = queue.spare = queue.distant = 0
    queue.last = least
    queue.cursor = bucket_of(queue, least)


cdef inline void free_queue(Queue* queue) noexcept nogil:
    free(queue.entries)
