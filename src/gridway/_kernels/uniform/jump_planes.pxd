# The bit planes that jump point search scans: one per straight heading, turned so that scans run toward higher bits.
#
# A *slant* is a diagonal or, with four moves, a step up or down. A plane has four words for every 64 cells: two for its
# straight heading, and two for the slant to the right of that. One word of each pair marks the cells that can be
# entered with that heading. The other marks where a scan stops: at a forced turn, or at a cell that is not open.
#
# A plane of events avoids most scans. An event is a cell where the slant stops, or from which a straight scan ends at
# an open stop. Elsewhere a slant has nothing to find and nothing blocks it.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from gridway._kernels.common.buffers cimport lowest_bit

cdef extern from *:
    const uint64_t ODD_BITS "0x5555555555555555ULL"
    const uint64_t ODD_PAIRS "0x3333333333333333ULL"
    const uint64_t ODD_NIBBLES "0x0F0F0F0F0F0F0F0FULL"
    const uint64_t ODD_BYTES "0x00FF00FF00FF00FFULL"
    const uint64_t ODD_QUARTERS "0x0000FFFF0000FFFFULL"
    const uint64_t LOW_SEVENS "0x7F7F7F7F7F7F7F7FULL"

cdef enum:
    OPEN = 0
    STOPS = 1
    SLANT = 2  # Added to either.
    WORDS = 4

cdef enum Corners:
    NO_DIAGONALS, NEVER, PAST_ONE, ALWAYS


cdef inline uint64_t word_at(const uint8_t* place, int64_t stride) noexcept nogil:
    """Return eight bytes this far apart, the first lowest. Compilers make one load of neighbouring ones."""
    return (
        <uint64_t>place[0] | <uint64_t>place[stride] << 8 | <uint64_t>place[2 * stride] << 16
        | <uint64_t>place[3 * stride] << 24 | <uint64_t>place[4 * stride] << 32 | <uint64_t>place[5 * stride] << 40
        | <uint64_t>place[6 * stride] << 48 | <uint64_t>place[7 * stride] << 56
    )


cdef inline uint64_t mirrored(uint64_t word) noexcept nogil:
    word = word >> 1 & ODD_BITS | (word & ODD_BITS) << 1
    word = word >> 2 & ODD_PAIRS | (word & ODD_PAIRS) << 2
    word = word >> 4 & ODD_NIBBLES | (word & ODD_NIBBLES) << 4
    # Compilers make one instruction of the rest.
    word = word >> 8 & ODD_BYTES | (word & ODD_BYTES) << 8
    word = word >> 16 & ODD_QUARTERS | (word & ODD_QUARTERS) << 16
    return word >> 32 | word << 32


cdef inline void pack_floor(const uint8_t* exits, int64_t count, uint8_t* floor) noexcept nogil:
    """Write `count` bytes, with a bit for each cell that has any exit."""
    cdef int64_t at
    cdef uint64_t word
    for at in range(count):
        word = word_at(exits + 8 * at, 1)
        # The product gathers the highest bit of each byte in the highest byte.
        floor[at] = (((word & LOW_SEVENS) + LOW_SEVENS | word) & ~LOW_SEVENS) * 0x0002040810204081ULL >> 56


cdef inline void transpose(const uint8_t* floor, int64_t down, int64_t across, uint8_t* turned) noexcept nogil:
    """`down` and `across` count tiles of 8×8 bits."""
    cdef int64_t row, col, line
    cdef uint64_t tile, swap
    for col in range(across):
        for row in range(down):
            tile = word_at(floor + 8 * row * across + col, across)
            swap = (tile ^ tile >> 7) & 0x00AA00AA00AA00AAULL
            tile ^= swap | swap << 7
            swap = (tile ^ tile >> 14) & 0x0000CCCC0000CCCCULL
            tile ^= swap | swap << 14
            swap = (tile ^ tile >> 28) & 0x00000000F0F0F0F0ULL
            tile ^= swap | swap << 28
            for line in range(8):
                turned[(8 * col + line) * down + row] = <uint8_t>(tile >> 8 * line)


cdef inline uint64_t shifted(const uint64_t* floor, int64_t bits) noexcept nogil:
    return floor[bits >> 6] >> (bits & 63) | floor[(bits >> 6) + 1] << 1 << (~bits & 63)


cdef inline void fill_plane(
    uint64_t* plane, const uint64_t* floor, int64_t words, int64_t side, Corners corners
) noexcept nogil:
    """Compute `is_forced` for 64 cells at a time, where only walls forbid moves. `side` leads one cell to the right."""
    cdef uint64_t here, behind, ahead, forced, slant_open, slant_forced, last_left, last_right, left = 0, right = 0
    cdef uint64_t next_left = shifted(floor, -side), next_right = shifted(floor, side), behind_right
    cdef uint64_t anywhere = -<uint64_t>(corners == ALWAYS), has_diagonals = -<uint64_t>(corners != NO_DIAGONALS)
    cdef int64_t _at
    for _at in range(words):
        last_left, left, next_left = left, next_left, shifted(floor + 1, -side)
        last_right, right, next_right = right, next_right, shifted(floor + 1, side)
        here, behind, behind_right = floor[0], shifted(floor, -1), right << 1 | last_right >> 63
        if corners <= NEVER:
            forced = left & ~(left << 1 | last_left >> 63) | right & ~behind_right
            slant_open, slant_forced = here & (behind & left | ~has_diagonals), 0
        else:
            ahead = shifted(floor, 1) | anywhere
            slant_open, slant_forced = here & (behind | left | anywhere), ahead & ~left & (left >> 1 | next_left << 63)
            forced = slant_forced | ahead & ~right & (right >> 1 | next_right << 63)
            slant_forced |= (right | anywhere) & ~behind & behind_right
        plane[OPEN], plane[STOPS] = here, ~here | forced
        plane[SLANT + OPEN], plane[SLANT + STOPS] = slant_open, ~slant_open | slant_forced
        plane, floor = plane + WORDS, floor + 1


cdef inline uint64_t is_set(const uint64_t* planes, int word, int64_t bit) noexcept nogil:
    return planes[WORDS * (bit >> 6) + word] >> (bit & 63) & 1


cdef inline uint64_t set_bit(uint64_t* planes, int word, int64_t bit, uint64_t value) noexcept nogil:
    """Set a bit to a value, and return whether it changed."""
    value ^= is_set(planes, word, bit)
    planes[WORDS * (bit >> 6) + word] ^= value << (bit & 63)
    return value


cdef inline bint is_open_ahead(const uint64_t* planes, int64_t bit, int64_t steps) noexcept nogil:
    cdef int64_t at = bit >> 6, last = bit + steps
    cdef uint64_t shut = ~planes[WORDS * at + OPEN] & ~<uint64_t>1 << (bit & 63)
    while shut == 0 and at < last >> 6:
        at += 1
        shut = ~planes[WORDS * at + OPEN]
    return shut == 0 or at << 6 | lowest_bit(shut) > last


cdef inline int64_t steps_to_stop(const uint64_t* planes, int64_t bit) noexcept nogil:
    """Return the distance to the next stop. There always is one, since the border is a stop."""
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


cdef inline void mark_events(const uint64_t* planes, uint64_t* events, int64_t first, int64_t last) noexcept nogil:
    """Bring the events up to date with the planes between two bits."""
    cdef int64_t at = last >> 6, top = last | 63
    cdef uint64_t opened, stops, live, free, ends_open = is_set(planes, OPEN, top + steps_to_stop(planes, top))
    cdef int level
    while at >= 0:
        opened, stops = planes[WORDS * at + OPEN], planes[WORDS * at + STOPS]
        # Open stops spread back as far as the stop before, in strides that double.
        live, free = (opened & stops) >> 1 | ends_open << 63, ~stops >> 1
        if stops == 0:
            live = -ends_open
        elif live:
            for level in range(6):
                live |= free & live >> (1 << level)
                free &= free >> (1 << level)
        events[at] = live | planes[WORDS * at + SLANT + STOPS]
        if stops and at < first >> 6:
            break
        ends_open = (opened if stops & 1 else live) & 1
        at -= 1
