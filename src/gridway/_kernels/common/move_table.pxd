from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from gridway._kernels.common.cell_store cimport CLOSED, CellStore, state_at
from gridway._kernels.common.points cimport Point, split

cdef enum:
    FORWARD = 0
    BACKWARD = 1
    PROBES = 27  # The 3×3×3 block round a cell, in array order.
    MAX_TESTS = 18
    MAX_EXITS = 32  # The maximum number of moves in a mask of exits.
    MAX_AFFECTED = 2 * MAX_EXITS + PROBES + 1
    MAX_PLACES = 256

cdef struct Step:
    Point offset
    int32_t delta
    int32_t column  # Its position in the Moves, and in move_costs.
    uint32_t passed  # A bit for the step to each cell that its line passes over.
    double length
    # A step needs one open way around its corners, if it lists any. A way is open if no probed cell has a masked bit.
    uint8_t way_count, way_length
    uint8_t probes[MAX_TESTS]
    uint8_t masks[MAX_TESTS]

cdef struct Space:
    Point size
    int ndim
    bint wraps[3]
    bint wraps_at_all


cdef class MoveTable:
    cdef Space space
    cdef readonly int count
    cdef readonly double shear  # How far odd rows are shifted.
    cdef readonly bint has_exits
    cdef readonly tuple columns
    cdef Point reach  # The length of the longest step along each axis.
    cdef Step* steps  # By direction, parity of the row, and move.
    cdef int probe_count
    cdef uint8_t probes[PROBES]  # The probes that some step tests.
    cdef Step to_probes[PROBES]
    # A *place* is a class of cells with the same deltas, such as a corner or the interior. Set only with `has_exits`.
    cdef Point places
    cdef int place_count
    cdef int32_t* deltas  # By direction, place and move. 0 if the step leaves the grid.

    cdef uint32_t exits_at(self, CellStore cells, int direction, int32_t cell) noexcept nogil
    cdef int fill_exits(self, CellStore cells, int direction, uint8_t* exits, int64_t stride) except -1 nogil
    cdef int list_affected(self, int32_t cell, int32_t* affected) noexcept nogil
    cdef int place_of(self, Point at) noexcept nogil
    cdef void fill_places(self, uint8_t* places, int64_t stride) noexcept nogil


cdef inline const Step* steps_from(MoveTable table, int direction, int32_t row) noexcept nogil:
    return table.steps + (2 * direction + (row & 1)) * table.count


cdef inline bint has_open_way(const Step* step, const uint8_t* around) noexcept nogil:
    """Return whether a step can pass its corners and thin walls. `around` has the state of each probed cell."""
    cdef int way, test
    cdef uint8_t shut = 0
    for way in range(step.way_count):
        shut = 0
        for test in range(way * step.way_length, (way + 1) * step.way_length):
            shut |= around[step.probes[test]] & step.masks[test]
        if not shut:
            break
    return not shut


cdef inline Point point_in(const Space* space, int32_t cell) noexcept nogil:
    return split(cell, space.size.y * space.size.x, space.size.x, space.ndim)


cdef inline bint is_inside(const Space* space, Point at) noexcept nogil:
    return (
        <uint32_t>at.x < <uint32_t>space.size.x
        and <uint32_t>at.y < <uint32_t>space.size.y
        and <uint32_t>at.z < <uint32_t>space.size.z
    )


cdef inline int32_t wrapped(int32_t at, int32_t size) noexcept nogil:
    at %= size
    return at + size if at < 0 else at


cdef inline int32_t wrap_around(const Space* space, Point* at) noexcept nogil:
    """Wrap a point that is off the grid and return its cell, or -1 if that axis does not wrap."""
    if space.wraps[0]:
        at.z = wrapped(at.z, space.size.z)
    if space.wraps[1]:
        at.y = wrapped(at.y, space.size.y)
    if space.wraps[2]:
        at.x = wrapped(at.x, space.size.x)
    return (at.z * space.size.y + at.y) * space.size.x + at.x if is_inside(space, at[0]) else -1


cdef inline int32_t target_of(
    const Space* space, int32_t cell, Point here, const Step* step, Point* there
) noexcept nogil:
    """Return the cell that a move leads to, or -1 if it leaves the grid."""
    there.z, there.y, there.x = here.z + step.offset.z, here.y + step.offset.y, here.x + step.offset.x
    if is_inside(space, there[0]):
        return cell + step.delta
    return wrap_around(space, there) if space.wraps_at_all else -1


cdef inline void look_around(
    MoveTable table, CellStore cells, int32_t cell, Point here, uint8_t* around
) noexcept nogil:
    """Read the states that `has_open_way` needs."""
    cdef int32_t target
    cdef Point there
    cdef int at
    for at in range(table.probe_count):
        target = target_of(&table.space, cell, here, &table.to_probes[table.probes[at]], &there)
        around[table.probes[at]] = CLOSED if target < 0 else state_at(cells, target)


cdef inline Py_ssize_t first_portal(const int32_t[::1] starts, int32_t cell) noexcept nogil:
    """Return the position of a cell's first portal in the sorted array of portal starts."""
    cdef Py_ssize_t first = 0, end = starts.shape[0], middle
    while first < end:
        middle = (first + end) // 2
        if starts[middle] < cell:
            first = middle + 1
        else:
            end = middle
    return first
