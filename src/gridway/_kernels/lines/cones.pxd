# The cone of rays from a point, swept a row at a time over rows of bits.
#
# Here cell (r, c) spans r to r + 1 and c to c + 1, so that walls' corners are whole points. A cone lies on the line
# between two rows, and has just crossed one run of open cells. It goes on into each run of the next row that shares a
# side with that one, which keeps rays from passing between two walls that touch. A cone may narrow to a single ray.
#
# From a centre, corner or middle of a side, a ray meets a line at a quotient of small exact numbers. That is exact
# if it is whole, and else far from whole, so comparing it with a corner is exact too.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from gridway._kernels.common.buffers cimport grown, highest_bit, lowest_bit

cdef enum:
    BORDER = 8  # Of search.views.bit_planes.floor_bytes.

cdef struct Floor:
    uint64_t* words
    int64_t stride

cdef struct Ray:
    double across, along  # `along` is from 0 up, in the cone's own direction.

cdef struct Cone:
    Ray left, right
    double low, high  # Where those meet the line.
    int32_t line, down  # `down` is 1 or -1.
    int32_t first, end  # The run behind it.
    uint32_t root

cdef struct Cones:
    Cone* items
    size_t count, capacity


cdef inline int add_cone(Cones* cones, const Cone* cone) except -1 nogil:
    if cones.count == cones.capacity:
        cones.items = <Cone*>grown(cones.items, &cones.capacity, cones.count + 1, sizeof(Cone))
    cones.items[cones.count] = cone[0]
    cones.count += 1
    return 0


cdef inline int64_t row_start(const Floor* floor, int32_t row) noexcept nogil:
    return (row + BORDER) * floor.stride + BORDER


cdef inline int64_t row_ahead(const Floor* floor, const Cone* cone) noexcept nogil:
    return row_start(floor, cone.line - (cone.down < 0))


cdef inline bint is_open(const Floor* floor, int64_t bit) noexcept nogil:
    return floor.words[bit >> 6] >> (bit & 63) & 1


cdef inline int32_t next_open(const Floor* floor, int64_t row, int32_t col, int32_t last) noexcept nogil:
    """Return the first open column from this one, or any past `last`."""
    cdef int64_t at = (row + col) >> 6
    cdef uint64_t found = floor.words[at] & ~<uint64_t>0 << ((row + col) & 63)
    while found == 0:
        at += 1
        if at << 6 > row + last:
            return last + 1
        found = floor.words[at]
    return <int32_t>((at << 6 | lowest_bit(found)) - row)


cdef inline int32_t run_end(const Floor* floor, int64_t row, int32_t col) noexcept nogil:
    cdef int64_t at = (row + col) >> 6
    cdef uint64_t walls = ~floor.words[at] & ~<uint64_t>0 << ((row + col) & 63)
    while walls == 0:
        at += 1
        walls = ~floor.words[at]
    return <int32_t>((at << 6 | lowest_bit(walls)) - row)


cdef inline int32_t run_first(const Floor* floor, int64_t row, int32_t col) noexcept nogil:
    cdef int64_t at = (row + col) >> 6
    cdef uint64_t walls = ~floor.words[at] & ~<uint64_t>0 >> (63 - ((row + col) & 63))
    while walls == 0:
        at -= 1
        walls = ~floor.words[at]
    return <int32_t>((at << 6 | highest_bit(walls)) + 1 - row)


cdef inline int32_t first_touched(const Cone* cone) noexcept nogil:
    """Return the first cell ahead that both the cone and its run touch."""
    return max(<int32_t>cone.low - (<int32_t>cone.low == cone.low), cone.first)


cdef inline int32_t last_touched(const Cone* cone) noexcept nogil:
    return min(<int32_t>cone.high, cone.end - 1)


cdef inline double meeting(Ray ray, double x, double along) noexcept nogil:
    return x + ray.across * along / ray.along


cdef inline int32_t run_first_near(
    const Floor* floor, int64_t row, int32_t col, const Cone* cone, double x, double along
) noexcept nogil:
    """As `run_first`, or any column of the run that is clear of a cone, so that a long run is not read whole."""
    cdef int64_t at = (row + col) >> 6
    cdef uint64_t walls = ~floor.words[at] & ~<uint64_t>0 >> (63 - ((row + col) & 63))
    cdef double limit
    if walls == 0:
        limit = min(cone.low, meeting(cone.left, x, along + 1)) - 2
        while walls == 0:
            if (at << 6) - row < limit:
                return <int32_t>((at << 6) - row)
            at -= 1
            walls = ~floor.words[at]
    return <int32_t>((at << 6 | highest_bit(walls)) + 1 - row)


cdef inline int32_t run_end_near(
    const Floor* floor, int64_t row, int32_t col, const Cone* cone, double x, double along
) noexcept nogil:
    cdef int64_t at = (row + col) >> 6
    cdef uint64_t walls = ~floor.words[at] & ~<uint64_t>0 << ((row + col) & 63)
    cdef double limit
    if walls == 0:
        limit = max(cone.high, meeting(cone.right, x, along + 1)) + 2
        while walls == 0:
            at += 1
            if (at << 6) - row > limit:
                return <int32_t>((at << 6) - row)
            walls = ~floor.words[at]
    return <int32_t>((at << 6 | lowest_bit(walls)) - row)


cdef inline void enter_run(Cone* cone, int32_t first, int32_t end, double x, double along) noexcept nogil:
    """Narrow a cone, whose root is at x and this far back, to a run ahead."""
    cone.first, cone.end = first, end
    if first > cone.low:
        cone.left, cone.low = Ray(first - x, along), first
    if end < cone.high:
        cone.right, cone.high = Ray(end - x, along), end


cdef inline bint cross_run(Cone* cone, double x, double along) noexcept nogil:
    """Move a cone to the far side of its run, which is this far from its root. Tell whether any ray gets there."""
    cone.low, cone.high = meeting(cone.left, x, along), meeting(cone.right, x, along)
    cone.line += cone.down
    if cone.low > cone.end or cone.high < cone.first:
        return False
    enter_run(cone, cone.first, cone.end, x, along)
    return True
