# A flat grid with a border of walls as wide as the longest move, so that a move needs no bounds check.

from libc.stdint cimport int32_t, uint32_t

from gridway._kernels.common.points cimport Point, split

cdef enum:
    MAX_MOVES = 32

cdef struct Padded:
    int ndim, moves
    Point size, border
    uint32_t row, plane
    Point offsets[MAX_MOVES]
    int32_t deltas[MAX_MOVES]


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
