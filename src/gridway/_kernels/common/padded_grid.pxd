# A flat grid with a border of walls as wide as the longest move, so that a move needs no bounds check.

from libc.stdint cimport int32_t, int64_t, uint32_t

cdef enum:
    MOST_MOVES = 32

cdef struct Point:
    int32_t z, y, x

cdef struct Padded:
    int ndim, moves
    Point size, border
    uint32_t row, plane
    Point offsets[MOST_MOVES]
    int32_t deltas[MOST_MOVES]


cdef inline int lay_out(Padded* grid, layout) except -1:
    """Read a search.views.padded.Layout."""
    cdef int move
    grid.ndim = layout.ndim
    grid.size.z, grid.size.y, grid.size.x = layout.size
    grid.border.z, grid.border.y, grid.border.x = layout.border
    grid.row = grid.size.x + 2 * grid.border.x
    grid.plane = grid.row * (grid.size.y + 2 * grid.border.y)
    grid.moves = len(layout.offsets)
    for move, (z, y, x) in enumerate(layout.offsets):
        grid.offsets[move] = Point(z, y, x)
        grid.deltas[move] = z * grid.plane + y * grid.row + x
    return 0


cdef inline Point split(uint32_t index, uint32_t plane, uint32_t row, int ndim) noexcept nogil:
    cdef Point point
    point.z = index // plane if ndim == 3 else 0
    index -= point.z * plane
    point.y = index // row
    point.x = index % row
    return point


cdef inline int32_t padded_index(Padded* grid, int32_t cell) noexcept nogil:
    cdef Point at = split(cell, grid.size.y * grid.size.x, grid.size.x, grid.ndim)
    return (at.z + grid.border.z) * grid.plane + (at.y + grid.border.y) * grid.row + at.x + grid.border.x


cdef inline Point point_of(Padded* grid, int32_t index) noexcept nogil:
    """The coordinates that a padded index has in the grid without its border."""
    cdef Point at = split(index, grid.plane, grid.row, grid.ndim)
    at.z -= grid.border.z
    at.y -= grid.border.y
    at.x -= grid.border.x
    return at


cdef inline void step_back(Padded* grid, Point* at, int move) noexcept nogil:
    at.z -= grid.offsets[move].z
    at.y -= grid.offsets[move].y
    at.x -= grid.offsets[move].x


cdef inline void write_point(int64_t* row, Point at, int ndim) noexcept nogil:
    row[0] = at.z
    row[ndim - 2] = at.y
    row[ndim - 1] = at.x


cdef inline int32_t flat_offset(Padded* grid, int move) noexcept nogil:
    """A move's change of flat index in the grid without its border."""
    return (grid.offsets[move].z * grid.size.y + grid.offsets[move].y) * grid.size.x + grid.offsets[move].x
