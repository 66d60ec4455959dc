# Where each move leads on any grid, from a search.views.step_tables.StepTables.

from libc.stdint cimport int32_t, uint32_t

from gridway._kernels.common.padded_grid cimport Point, split

cdef struct Step:
    Point offset
    int32_t delta
    uint32_t guards  # The earlier moves whose targets must be clear.
    int32_t column  # Where move_costs has it.
    double length

cdef struct Space:
    Point size
    int ndim
    bint wraps[3]
    bint wraps_at_all


cdef inline int measure_space(Space* space, tables) except -1:
    space.size.z, space.size.y, space.size.x = tables.size
    space.ndim, space.wraps, space.wraps_at_all = tables.ndim, tables.wraps, any(tables.wraps)
    return 0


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
    """The cell that a point off the grid stands for, or -1."""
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
    """Where a move leads, or -1 off the grid."""
    there.z, there.y, there.x = here.z + step.offset.z, here.y + step.offset.y, here.x + step.offset.x
    if is_inside(space, there[0]):
        return cell + step.delta
    return wrap_around(space, there) if space.wraps_at_all else -1


cdef inline Py_ssize_t first_portal(const int32_t[::1] starts, int32_t cell) noexcept nogil:
    """Where the portals from a cell begin, among all of them in order."""
    cdef Py_ssize_t first = 0, end = starts.shape[0], middle
    while first < end:
        middle = (first + end) // 2
        if starts[middle] < cell:
            first = middle + 1
        else:
            end = middle
    return first
