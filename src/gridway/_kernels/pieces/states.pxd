# The set of states that a search has reached, numbered in the order of their arrival.
#
# A record is a key of 32-bit words and then the parent's number. Records lie in pages that never move. The hash table
# holds only numbers, so it is freed before a larger one is built from the records, and growth never holds two copies.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport free

from gridway._kernels.common.buffers cimport grown, highest_bit, prefetch, zeroed
from gridway._kernels.common.interruptible cimport Meter, spend

cdef enum:
    PAGE_BITS = 8
    PAGE = 256
    FIRST_SLOTS = 1024
    SMALL_TABLE = 16384
    LOOKAHEAD = 16

# All zeros, except for `words`, is an empty set.
cdef struct States:
    int64_t words, count
    uint32_t** pages
    size_t page_count, page_capacity
    uint32_t* slots  # A state's number plus 1, or 0. The unused high bits hold part of its hash.
    int64_t slot_count
    uint32_t number_mask


cdef inline uint32_t* record_of(const States* states, int64_t number) noexcept nogil:
    return states.pages[number >> PAGE_BITS] + (number & (PAGE - 1)) * (states.words + 1)


cdef inline int32_t read_field(const uint32_t* key, int64_t bit, int width) noexcept nogil:
    """Read a bit field of a key. Like `flip_field`, it may access the word after the key."""
    return (key[bit >> 5] | <uint64_t>key[(bit >> 5) + 1] << 32) >> (bit & 31) & ((<uint64_t>1 << width) - 1)


cdef inline void flip_field(uint32_t* key, int64_t bit, uint64_t change) noexcept nogil:
    change <<= bit & 31
    key[bit >> 5] ^= <uint32_t>change
    key[(bit >> 5) + 1] ^= change >> 32


cdef inline bint is_same(const uint32_t* key, const uint32_t* other, int64_t words) noexcept nogil:
    cdef int64_t word
    for word in range(words):
        if key[word] != other[word]:
            return False
    return True


cdef inline uint64_t hash_of(const uint32_t* key, int64_t words) noexcept nogil:
    cdef uint64_t mixed = 0
    cdef int64_t word
    for word in range(words):
        mixed = (mixed ^ key[word]) * 0x9E3779B97F4A7C15ULL
        mixed ^= mixed >> 32
    return mixed * 0x9E3779B97F4A7C15ULL


cdef inline int64_t home_slot(const States* states, uint64_t mixed) noexcept nogil:
    return (mixed >> 32) * <uint64_t>states.slot_count >> 32


cdef inline int grow_table(States* states, Meter* meter) except -1 nogil:
    cdef uint64_t hashes[LOOKAHEAD]
    cdef uint64_t mixed
    cdef int64_t number, slot, size = states.slot_count
    # Long keys leave less of a state's 32 bytes for empty slots.
    size = 4 * size if size < SMALL_TABLE else 2 * size if states.words < 3 else size + size // states.words
    states.slot_count = min(max(size, states.slot_count * 5 // 4, FIRST_SLOTS), 0xFFFFFFFFLL)
    states.number_mask = (<uint64_t>2 << highest_bit(states.slot_count)) - 1
    free(states.slots)
    states.slots = NULL
    states.slots = <uint32_t*>zeroed(states.slot_count, sizeof(uint32_t))
    for number in range(-LOOKAHEAD, states.count):
        if number >= 0:
            mixed = hashes[number & (LOOKAHEAD - 1)]
            slot = home_slot(states, mixed)
            while states.slots[slot]:
                slot = slot + 1 if slot + 1 < states.slot_count else 0
            states.slots[slot] = <uint32_t>mixed & ~states.number_mask | (number + 1)
        if number + LOOKAHEAD < states.count:
            mixed = hash_of(record_of(states, number + LOOKAHEAD), states.words)
            hashes[number & (LOOKAHEAD - 1)] = mixed
            prefetch(states.slots + home_slot(states, mixed))
        spend(meter, states.words)
    return 0


cdef inline int add_state(States* states, const uint32_t* record, uint64_t mixed, Meter* meter) except -1 nogil:
    """Add a record, unless its key is there already. Return whether it was added."""
    if 5 * states.count >= 4 * states.slot_count:
        grow_table(states, meter)
    cdef int64_t slot = home_slot(states, mixed), word
    cdef uint32_t tag = <uint32_t>mixed & ~states.number_mask, entry = states.slots[slot]
    while entry:
        if entry ^ tag <= states.number_mask and is_same(record_of(states, (entry ^ tag) - 1), record, states.words):
            return False
        slot = slot + 1 if slot + 1 < states.slot_count else 0
        entry = states.slots[slot]
    if states.count & (PAGE - 1) == 0:
        if states.page_count == states.page_capacity:
            states.pages = <uint32_t**>grown(states.pages, &states.page_capacity, 0, sizeof(uint32_t*))
        states.pages[states.page_count] = <uint32_t*>zeroed(PAGE * (states.words + 1), sizeof(uint32_t))
        states.page_count += 1
    cdef uint32_t* kept = record_of(states, states.count)
    for word in range(states.words + 1):
        kept[word] = record[word]
    states.count += 1
    states.slots[slot] = tag | states.count
    return True


cdef inline void free_states(States* states) noexcept nogil:
    cdef size_t page
    for page in range(states.page_count):
        free(states.pages[page])
    free(states.pages)
    free(states.slots)
