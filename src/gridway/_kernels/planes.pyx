"""What the kernels share that scan a 2-D grid 64 cells at a time.

There is a plane of bits for each heading (east, south, west, north), turned so that a scan always
runs toward higher bits. A diagonal, or a quadrant, is known by the heading to its left.
"""

from libc.stdint cimport int64_t

from gridway._kernels.searcher cimport Searcher

cdef enum:
    BORDER = 8


cdef class Planes(Searcher):
    def __init__(self, planes, shape):
        """`planes` comes from core.bitmaps, for a grid of this shape."""
        cdef int64_t height = shape[0] + -shape[0] % 8 + 2 * BORDER, width = shape[1] + -shape[1] % 8 + 2 * BORDER
        self.columns = 2
        self.planes, self.width = planes, shape[1]
        self.down, self.right = [0, 1, 0, -1], [1, 0, -1, 0]
        self.per_row = [width, 1, -width, -1]
        self.per_col = [1, height, -1, -height]
        self.sideways = [width, -height, width, -height]
        self.origin = [0, height * width, 3 * height * width - 1, 4 * height * width - 1]
        for heading in range(4):
            self.origin[heading] += BORDER * (self.per_row[heading] + self.per_col[heading])
