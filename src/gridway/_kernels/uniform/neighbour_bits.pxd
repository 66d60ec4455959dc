# A byte for each cell of a 2-D grid, with a bit for each move that lands on an open cell.

from libc.stdint cimport int32_t, int64_t, uint8_t


cdef inline uint8_t mark_on_edge(
    const uint8_t* walls, int64_t height, int64_t width, int64_t row, int64_t col,
    const int32_t* down, const int32_t* right, int moves,
) noexcept nogil:
    cdef uint8_t mark = 0
    cdef int move
    for move in range(moves):
        if 0 <= row + down[move] < height and 0 <= col + right[move] < width:
            mark |= (walls[(row + down[move]) * width + col + right[move]] == 0) << move
    return mark


cdef inline void mark_neighbours(
    uint8_t[:, ::1] marks, const uint8_t[:, ::1] walls, const int32_t* down, const int32_t* right, int moves
) noexcept nogil:
    """The rows of the marks may be longer than those of the walls."""
    cdef int64_t height = walls.shape[0], width = walls.shape[1], row, col
    cdef const uint8_t* there[8]
    cdef uint8_t* here
    cdef uint8_t mark
    cdef int move
    for row in range(height):
        here, col = &marks[row, 0], 0
        while col < width:
            here[col] = mark_on_edge(&walls[0, 0], height, width, row, col, down, right, moves)
            col = max(col + 1, width - 1) if 0 < row < height - 1 else col + 1
        if 0 < row < height - 1 and width > 2:
            for move in range(moves):
                there[move] = &walls[row + down[move], 1 + right[move]]
            for col in range(width - 2):
                mark = 0
                for move in range(moves):
                    mark |= <uint8_t>(1 << move) & -<uint8_t>(there[move][col] == 0)
                here[col + 1] = mark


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
