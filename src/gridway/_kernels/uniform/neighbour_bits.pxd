# A byte for each cell of a 2-D grid, with a bit for each move that lands on an open cell.

from libc.stdint cimport int32_t, int64_t, uint8_t


cdef inline void mark_neighbours(
    uint8_t[:, ::1] marks, const uint8_t[:, ::1] walls, const int32_t* down, const int32_t* right, int moves
) noexcept nogil:
    """Fill marks that are zero. Their rows may be longer than those of the walls."""
    cdef int64_t height = walls.shape[0], width = walls.shape[1], row, col, count
    cdef const uint8_t* there
    cdef uint8_t* here
    cdef uint8_t bit
    cdef int move
    for row in range(height):
        for move in range(moves):
            count, bit = width - (right[move] != 0), 1 << move
            if count and 0 <= row + down[move] < height:
                here, there = &marks[row, <int>(right[move] < 0)], &walls[row + down[move], <int>(right[move] > 0)]
                for col in range(count):
                    here[col] |= bit & -<uint8_t>(there[col] == 0)


cdef inline void flip_cell(
    uint8_t[:, ::1] marks, int32_t width, int32_t cell, const int32_t* down, const int32_t* right, int moves
) noexcept nogil:
    """Tell a cell's neighbours that it has opened or closed."""
    cdef int32_t row, col
    cdef int move
    for move in range(moves):
        row, col = cell // width - down[move], cell % width - right[move]
        if 0 <= row < marks.shape[0] and 0 <= col < width:
            marks[row, col] ^= 1 << move
