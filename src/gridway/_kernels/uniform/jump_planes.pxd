# What jump point search scans: for each heading of a BitScanner, words of floor and of stops in turn.
#
# Planes of events spare most scans. An event is a cell from which a scan ends at an open stop, or a wall, or with
# diagonal moves the cell before a wall. Elsewhere a diagonal has nothing to find and nothing in its way.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from gridway._kernels.common.bit_scan cimport FLOOR
from gridway._kernels.common.buffers cimport lowest_bit

cdef extern from *:
    const uint64_t ODD_BITS "0x5555555555555555ULL"
    const uint64_t ODD_PAIRS "0x3333333333333333ULL"
    const uint64_t ODD_NIBBLES "0x0F0F0F0F0F0F0F0FULL"
    const uint64_t ODD_BYTES "0x00FF00FF00FF00FFULL"
    const uint64_t ODD_QUARTERS "0x0000FFFF0000FFFFULL"

cdef enum:
    STOPS = 1
    WORDS = 2


cdef inline uint64_t word_at(const uint8_t* bits) noexcept nogil:
    """Compilers make one load of this, where the lowest byte comes first."""
    cdef uint64_t low = bits[0] | bits[1] << 8 | bits[2] << 16 | <uint64_t>bits[3] << 24
    return low | <uint64_t>bits[4] << 32 | <uint64_t>bits[5] << 40 | <uint64_t>bits[6] << 48 | <uint64_t>bits[7] << 56


cdef inline uint64_t mirrored(uint64_t word) noexcept nogil:
    word = word >> 1 & ODD_BITS | (word & ODD_BITS) << 1
    word = word >> 2 & ODD_PAIRS | (word & ODD_PAIRS) << 2
    word = word >> 4 & ODD_NIBBLES | (word & ODD_NIBBLES) << 4
    # Compilers make one instruction of the rest.
    word = word >> 8 & ODD_BYTES | (word & ODD_BYTES) << 8
    word = word >> 16 & ODD_QUARTERS | (word & ODD_QUARTERS) << 16
    return word >> 32 | word << 32


cdef inline void fill_planes(uint64_t* forward, uint64_t* backward, const uint8_t[:, ::1] floor) noexcept nogil:
    """Fill the planes of two opposite headings. A run stops at a wall, or just past one beside it."""
    cdef int64_t row = floor.shape[1], words = floor.shape[0] * row // 8, at
    cdef const uint8_t* bits
    cdef uint64_t ahead, back
    for at in range(words):
        bits = &floor[0, 0] + 8 * at
        ahead = back = ~word_at(bits)
        forward[WORDS * at + FLOOR], backward[WORDS * (words - 1 - at) + FLOOR] = ~ahead, mirrored(~ahead)
        if row < 8 * at < 8 * (words - 1) - row:
            ahead |= word_at(bits - row) & ~(word_at(bits - row) << 1 | bits[-row - 1] >> 7)
            ahead |= word_at(bits + row) & ~(word_at(bits + row) << 1 | bits[row - 1] >> 7)
            back |= word_at(bits - row) & ~(word_at(bits - row) >> 1 | <uint64_t>bits[8 - row] << 63)
            back |= word_at(bits + row) & ~(word_at(bits + row) >> 1 | <uint64_t>bits[8 + row] << 63)
        forward[WORDS * at + STOPS], backward[WORDS * (words - 1 - at) + STOPS] = ahead, mirrored(back)


cdef inline uint64_t is_open(const uint64_t* planes, int64_t bit) noexcept nogil:
    return planes[WORDS * (bit >> 6) + FLOOR] >> (bit & 63) & 1


cdef inline int64_t steps_to_stop(const uint64_t* planes, int64_t bit) noexcept nogil:
    """How far on the next stop is. The border is one, so there always is."""
    cdef int64_t at = (bit >> 6) + 1
    cdef uint64_t stops = planes[WORDS * at + STOPS]
    # Looking a whole word ahead at once, a short scan never mispredicts for crossing into the next.
    cdef uint64_t near = planes[WORDS * (at - 1) + STOPS] >> 1 >> (bit & 63) | stops << (~bit & 63)
    if near:
        return 1 + lowest_bit(near)
    while stops == 0:
        at += 1
        stops = planes[WORDS * at + STOPS]
    return (at << 6 | lowest_bit(stops)) - bit


cdef inline void mark_events(
    const uint64_t* planes, uint64_t* events, bint slanting, int64_t first, int64_t last
) noexcept nogil:
    """Bring the events up to date with the floor and stops between two bits."""
    cdef int64_t at = last >> 6, top = last | 63
    cdef uint64_t floor, stops, live, free, ends_open = is_open(planes, top + steps_to_stop(planes, top))
    cdef int level
    while at >= 0:
        floor, stops = planes[WORDS * at + FLOOR], planes[WORDS * at + STOPS]
        # Open stops spread back as far as the stop before, in strides that double.
        live, free = (floor & stops) >> 1 | ends_open << 63, ~stops >> 1
        if stops == 0:
            live = -ends_open
        elif live:
            for level in range(6):
                live |= free & live >> (1 << level)
                free &= free >> (1 << level)
        events[at] = live | ~floor | ~(floor >> 1 | planes[WORDS * (at + 1) + FLOOR] << 63) & -<uint64_t>slanting
        if stops and at < first >> 6:
            break
        ends_open = (floor if stops & 1 else live) & 1
        at -= 1
