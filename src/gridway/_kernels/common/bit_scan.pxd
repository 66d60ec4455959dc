# Lines of sight and straight routes, tested on the bit planes of a BitScanner.

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport abs

from gridway._kernels.common.buffers cimport lowest_bit
from gridway._kernels.common.searcher cimport BitScanner

cdef extern from *:
    # Within 1e-11 of the square root of 2, with so few bits that sums are exact and equal routes tie exactly.
    const double DIAGONAL "(759250125.0 / 536870912.0)"

cdef enum:
    FLOOR = 0  # The first of the words that lie together. The others hold stop bits.


cdef inline int32_t sign(int32_t number) noexcept nogil:
    return (number > 0) - (number < 0)


cdef inline int64_t bit_of(BitScanner grid, int heading, int32_t row, int32_t col) noexcept nogil:
    return grid.origin[heading] + row * grid.per_row[heading] + col * grid.per_col[heading]


cdef inline uint64_t is_set(BitScanner grid, int words, int word, int64_t bit) noexcept nogil:
    return grid.planes[words * (bit >> 6) + word] >> (bit & 63) & 1


cdef inline bint is_open_ahead(
    BitScanner grid, int words, int32_t row, int32_t col, int32_t rows, int32_t cols
) noexcept nogil:
    """Whether the cells from this one to one in its row or column are all open."""
    cdef int64_t bit = bit_of(grid, (rows != 0) + 2 * (rows + cols < 0), row, col), at = bit >> 6
    cdef int64_t last = bit + abs(rows + cols)
    cdef uint64_t walls = ~grid.planes[words * at + FLOOR] & ~<uint64_t>0 << (bit & 63)
    while walls == 0 and at < last >> 6:
        at += 1
        walls = ~grid.planes[words * at + FLOOR]
    return walls == 0 or at << 6 | lowest_bit(walls) > last


cdef inline bint is_in_sight(
    BitScanner grid, int words, bint slanting, int32_t row, int32_t col, int32_t rows, int32_t cols
) noexcept nogil:
    """Return whether the route with one turn to the cell at this offset is open.

    The route goes diagonally first or, with four moves, horizontally first.
    """
    if not slanting:
        return is_open_ahead(grid, words, row, col, 0, cols) and is_open_ahead(grid, words, row, col + cols, rows, 0)
    cdef int32_t slant = min(abs(rows), abs(cols)), down = sign(rows) * slant, right = sign(cols) * slant
    cdef int64_t bit = bit_of(grid, 0, row, col), below = sign(rows) * grid.per_row[0], beside = sign(cols)
    if not is_open_ahead(grid, words, row + down, col + right, rows - down, cols - right):
        return False
    while slant and (
        is_set(grid, words, FLOOR, bit) & is_set(grid, words, FLOOR, bit + below)
        & is_set(grid, words, FLOOR, bit + beside)
    ):
        bit += below + beside
        slant -= 1
    return slant == 0


cdef inline double gap(bint slanting, int32_t rows, int32_t cols) noexcept nogil:
    """Return the octile or Manhattan length of an offset, which ignores walls."""
    return abs(rows) + abs(cols) + ((DIAGONAL - 2) * min(abs(rows), abs(cols)) if slanting else 0)


cdef inline int32_t straight_steps(bint slanting, int32_t rows, int32_t cols) noexcept nogil:
    return max(abs(rows), abs(cols)) if slanting else abs(rows) + abs(cols)


cdef inline void write_straight(
    int64_t* route, int direction, bint slanting, int32_t row, int32_t col, int32_t rows, int32_t cols
) noexcept nogil:
    """Write a route with one turn, diagonal first or with four moves across first, up or down from `route`."""
    cdef int64_t bend = min(abs(rows), abs(cols)) if slanting else abs(cols), _step
    cdef int64_t down = sign(rows) * slanting, right = sign(cols), y = row, x = col
    for _step in range(bend):
        route[0], route[1] = y, x
        route, y, x = route + 2 * direction, y + down, x + right
    down, right = sign(<int32_t>(row + rows - y)), sign(<int32_t>(col + cols - x))
    for _step in range(bend, straight_steps(slanting, rows, cols) + 1):
        route[0], route[1] = y, x
        route, y, x = route + 2 * direction, y + down, x + right
