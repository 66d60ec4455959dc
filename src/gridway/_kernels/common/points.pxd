# Coordinates. Kernels see a 2-D grid as one plane of a 3-D grid.

from libc.stdint cimport int32_t, int64_t, uint32_t

cdef struct Point:
    int32_t z, y, x


cdef inline Point split(uint32_t index, uint32_t plane, uint32_t row, int ndim) noexcept nogil:
    cdef Point point
    point.z = index // plane if ndim == 3 else 0
    index -= point.z * plane
    point.y = index // row
    point.x = index % row
    return point


cdef inline void write_point(int64_t* row, Point at, int ndim) noexcept nogil:
    row[0] = at.z
    row[ndim - 2] = at.y
    row[ndim - 1] = at.x
