# The moves of octile routes that go diagonally as early as they can, and cut no corners (Sturtevant and Rabin).
#
# Moves are numbered clockwise from east, so that odd ones are diagonal. A block has a bit for each that lands on floor.

cdef enum:
    MOVES = 8
    AT_START = 8  # In place of a way in.
    MOST_USEFUL = 5  # But at the start.


cdef inline int down_of(int move) noexcept nogil:
    return (0 < move < 4) - (move > 4)


cdef inline int right_of(int move) noexcept nogil:
    return down_of((move + 2) & 7)


cdef inline bint is_open(int block, int move) noexcept nogil:
    return block >> (move & 7) & 1


cdef inline int useful_moves(int block, int way_in) noexcept nogil:
    cdef int useful, move, side
    if way_in == AT_START:
        useful = 0xFF
    else:
        useful = 1 << way_in
        for side in range(-1, 2, 2):
            if way_in & 1:
                useful |= 1 << ((way_in + side) & 7)
            elif not is_open(block, way_in + 3 * side):
                # Just past a wall, the cells beside this one cannot be reached sooner.
                useful |= 1 << ((way_in + side) & 7) | 1 << ((way_in + 2 * side) & 7)
    for move in range(MOVES):
        if not is_open(block, move) or (move & 1 and not (is_open(block, move - 1) and is_open(block, move + 1))):
            useful &= ~(1 << move)
    return useful


cdef inline int useful_of_four_moves(int block, int way_in) noexcept nogil:
    """Here a step up or down takes the place of a diagonal one."""
    cdef int useful = 0x55 if way_in == AT_START else 1 << way_in, side
    for side in range(-1, 2, 2):
        if way_in & 2 or not is_open(block, way_in + 3 * side):
            useful |= 1 << ((way_in + 2 * side) & 7)
    return useful & block
