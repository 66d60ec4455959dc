# Random numbers that are the same on every platform: SplitMix64.

from libc.stdint cimport int32_t, uint64_t


cdef inline uint64_t mixed(uint64_t word) noexcept nogil:
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)


cdef inline uint64_t random_word(uint64_t* random) noexcept nogil:
    random[0] += 0x9E3779B97F4A7C15ULL
    return mixed(random[0])


cdef inline int32_t random_below(uint64_t* random, int32_t end) noexcept nogil:
    """Return a number from 0 up to but not including `end`."""
    return <int32_t>((random_word(random) >> 32) * <uint64_t>end >> 32)
