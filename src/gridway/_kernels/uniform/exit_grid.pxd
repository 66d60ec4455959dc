# The exits of each cell of a 2-D grid, and which of them a canonical route may take.
#
# Among equally short routes, a canonical one goes diagonally as early as it can (Sturtevant and Rabin). With four
# moves, a step up or down takes the place of a diagonal one. A turn at a cell is pruned if the cell before has a
# shortcut to the same place: one or two moves that are shorter, or as long and diagonal first. That is exact for any
# set of exits, so corner rules, thin walls and one-way cells need no rules of their own. It needs only that opposite
# moves are equally long, and that a diagonal is longer than either side and shorter than both together.
#
# Headings 0 to 3 go clockwise from north. Heading 4 + k is the diagonal to the right of heading k.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport abs

cdef extern from *:
    """
    static const int32_t WAY_DOWN[8] = {-1, 0, 1, 0, -1, 1, 1, -1}, WAY_RIGHT[8] = {0, 1, 0, -1, 1, 1, -1, -1};
    """
    const int32_t DOWN "WAY_DOWN"[8]
    const int32_t RIGHT "WAY_RIGHT"[8]

cdef enum:
    NORTH = 0
    EAST = 1
    DIAGONAL = 4
    WAYS = 8
    AT_START = 8  # The incoming heading of the start.

# The two-move shortcuts on one side of an incoming heading. The first move leads to the cell at `middle` from the turn.
cdef struct Shortcut:
    int64_t middle
    uint8_t first
    uint8_t second, replaced  # The second move, and the onward heading that the two replace.
    uint8_t back, replaced_back  # The same for a hairpin round the end of a barrier. WAYS if there is none.

cdef struct ExitGrid:
    # By `place_of`. The border is empty, or on a wrapped axis a copy of the far edge.
    uint8_t* exits
    int32_t height, width
    int64_t rows, pitch  # With the border. Both are multiples of 8.
    bint wraps_rows, wraps_cols, wraps
    int count  # The number of headings: 4 or 8.
    bint has_barriers  # Whether something other than a wall may close the second move of a shortcut.
    int64_t deltas[WAYS]
    const uint8_t* unpruned  # By incoming heading and the exits of the previous cell, if there are no barriers.
    Shortcut shortcuts[WAYS][2]


cdef inline int way_of(int32_t down, int32_t right) noexcept nogil:
    cdef int way = 0
    while DOWN[way] != down or RIGHT[way] != right:
        way += 1
    return way


cdef inline int turned(int way, int eighths) noexcept nogil:
    """Return the heading after turning clockwise by some eighths of a circle."""
    cdef int bearing = (2 * way + (way >> 2) + eighths) & 7
    return bearing >> 1 | (bearing & 1) << 2


cdef inline int64_t place_of(const ExitGrid* grid, int32_t row, int32_t col) noexcept nogil:
    return (row + 1) * grid.pitch + col + 1


cdef inline int32_t onto_axis(int32_t at, int32_t size) noexcept nogil:
    """Wrap a coordinate that is at most one step outside."""
    return size - 1 if at < 0 else 0 if at == size else at


cdef inline int32_t span_along(int32_t change, int32_t size, bint wraps) noexcept nogil:
    return min(abs(change), size - abs(change)) if wraps else abs(change)


cdef inline uint8_t unpruned_ways(int count, int way_in, int before) noexcept nogil:
    """Return the onward headings that no shortcut replaces, given the previous cell's exits and no barriers."""
    cdef int ways = 1 << way_in, side
    for side in range(-1, 2, 2):
        if count < WAYS:
            if RIGHT[way_in] == 0 or not before >> turned(way_in, 2 * side) & 1:
                ways |= 1 << turned(way_in, 2 * side)
            continue
        if way_in >= DIAGONAL or not before >> turned(way_in, side) & 1:
            ways |= 1 << turned(way_in, side)
        if not before >> turned(way_in, side) & 1:
            ways |= 1 << turned(way_in, 2 * side)
        if not before >> turned(way_in, side if way_in >= DIAGONAL else 2 * side) & 1:
            ways |= 1 << turned(way_in, 3 * side)
    return ways


cdef inline Shortcut shortcut_of(const ExitGrid* grid, int way_in, int side) noexcept nogil:
    cdef int first = turned(way_in, side if grid.count == WAYS else 2 * side)
    cdef int64_t middle = grid.deltas[first] - grid.deltas[way_in]
    if way_in >= DIAGONAL:
        return Shortcut(middle, first, first, turned(first, side), WAYS, WAYS)
    if grid.count < WAYS:
        return Shortcut(middle, first, way_in, first, WAYS, WAYS)
    return Shortcut(middle, first, way_in, first, turned(way_in, 4), turned(way_in, 3 * side))


cdef inline uint32_t ways_on(const ExitGrid* grid, const uint8_t* here, int way_in, bint has_barriers) noexcept nogil:
    """Return a bit for each heading in which a canonical route may continue. `here` points into the exits."""
    cdef const Shortcut* shortcut
    cdef uint32_t before = here[-grid.deltas[way_in]], ways = grid.unpruned[way_in << 8 | before], middle
    cdef int side
    for side in range(2 if has_barriers else 0):
        shortcut = &grid.shortcuts[way_in][side]
        middle = here[shortcut.middle]
        ways |= (~middle >> shortcut.second & 1) << shortcut.replaced
        ways &= ~((before >> shortcut.first & middle >> shortcut.back & 1) << shortcut.replaced_back)
    return ways & here[0]


cdef inline bint is_forced(const ExitGrid* grid, int64_t place, int way_in) noexcept nogil:
    """Return whether a route may make a turn here that it would not make without walls."""
    return ways_on(grid, grid.exits + place, way_in, grid.has_barriers) & ~grid.unpruned[way_in << 8 | 0xFF] != 0
