"""One axis of the exact Euclidean distance transform, in linear time (Felzenszwalb and Huttenlocher).

Each finite value is the vertex of a parabola. Their lower envelope is found by keeping, from left to right, only those
that are lowest somewhere.
"""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int32_t


def spread_parabolas(double[:, ::1] lines, double steepness, int32_t[:, ::1] owners=None):
    """Replace each line[x] by the least line[y] + steepness * (x - y)**2, and any owner at x by that at y."""
    cdef Py_ssize_t size = lines.shape[1], line, at, top, lowest
    cdef double[::1] places = np.empty(size), heights = np.empty(size), takes_over = np.empty(size)
    cdef int32_t[::1] kept_owners = np.empty(size, np.int32)
    cdef double height, crossing
    cdef bint has_owners = owners is not None
    with nogil:
        for line in range(lines.shape[0]):
            top = -1
            for at in range(size):
                height, crossing = lines[line, at], -INFINITY
                if height == INFINITY:
                    continue
                while top >= 0:
                    crossing = ((height - heights[top]) / (steepness * (at - places[top])) + at + places[top]) / 2
                    if crossing > takes_over[top]:
                        break
                    top -= 1
                top += 1
                places[top], heights[top], takes_over[top] = at, height, crossing
                if has_owners:
                    kept_owners[top] = owners[line, at]
            lowest = 0
            for at in range(size if top >= 0 else 0):
                while lowest < top and takes_over[lowest + 1] < at:
                    lowest += 1
                lines[line, at] = heights[lowest] + steepness * (at - places[lowest]) * (at - places[lowest])
                if has_owners:
                    owners[line, at] = kept_owners[lowest]
