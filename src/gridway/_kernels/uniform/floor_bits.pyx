"""A 2-D grid's open cells as bits. On a small grid, the NumPy calls for this would take longer than a search."""

import numpy as np

from libc.stdint cimport int64_t, uint8_t, uint64_t

cdef extern from *:
    const uint64_t EVERY_BYTE "0x0101010101010101ULL"

cdef object zeros = np.zeros
cdef object uint8 = np.dtype(np.uint8)
cdef object uint64 = np.dtype(np.uint64)


cdef inline uint64_t word_at(const uint8_t* place, int64_t stride) noexcept nogil:
    """Return eight bytes this far apart, the first lowest, on any processor."""
    return (
        <uint64_t>place[0] | <uint64_t>place[stride] << 8 | <uint64_t>place[2 * stride] << 16
        | <uint64_t>place[3 * stride] << 24 | <uint64_t>place[4 * stride] << 32 | <uint64_t>place[5 * stride] << 40
        | <uint64_t>place[6 * stride] << 48 | <uint64_t>place[7 * stride] << 56
    )


cdef inline int64_t bit_count(uint64_t word) noexcept nogil:
    word -= word >> 1 & 0x55 * EVERY_BYTE
    word = (word & 0x33 * EVERY_BYTE) + (word >> 2 & 0x33 * EVERY_BYTE)
    return (word + (word >> 4) & 0x0F * EVERY_BYTE) * EVERY_BYTE >> 56


def floor_bytes(const uint8_t[:, ::1] blocked):
    """Return the open cells, eight to a byte from the lowest bit up, in whole 8×8 tiles inside a border of empty ones.
    """
    cdef int64_t height = blocked.shape[0], width = blocked.shape[1], row, byte, col
    cdef uint8_t[:, ::1] floor = zeros(((height + 7) // 8 * 8 + 16, (width + 7) // 8 + 2), uint8)
    with nogil:
        for row in range(height):
            for byte in range(width // 8):
                # The product gathers the lowest bit of each byte in the highest byte.
                floor[row + 8, byte + 1] = ~(word_at(&blocked[row, 8 * byte], 1) * 0x0102040810204080ULL >> 56)
            for col in range(width & -8, width):
                floor[row + 8, col // 8 + 1] |= (blocked[row, col] == 0) << (col & 7)
    return floor.base


def floor_tiles(const uint8_t[:, ::1] floor):
    """Return each 8×8 tile as one word, with a byte for each of its rows."""
    cdef uint64_t[:, ::1] tiles = zeros((floor.shape[0] // 8, floor.shape[1]), uint64)
    cdef int64_t row, col
    for row in range(1, tiles.shape[0] - 1):
        for col in range(tiles.shape[1]):
            tiles[row, col] = word_at(&floor[8 * row, col], floor.shape[1])
    return tiles.base


def count_links(const uint8_t[:, ::1] floor):
    """Count the open cells, the pairs of adjacent open cells, and the open 2×2 blocks."""
    cdef int64_t cells = 0, links = 0, squares = 0, stride = floor.shape[1], at
    cdef const uint8_t* start = &floor[8, 0]
    cdef uint64_t here, above, pairs, pairs_above
    for at in range(0, (floor.shape[0] - 16) * stride, 8):
        here, above = word_at(start + at, 1), word_at(start + at - stride, 1)
        pairs = here & (here << 1 | start[at - 1] >> 7)
        pairs_above = above & (above << 1 | start[at - stride - 1] >> 7)
        cells += bit_count(here)
        links += bit_count(pairs) + bit_count(here & above)
        squares += bit_count(pairs & pairs_above)
    return cells, links, squares
