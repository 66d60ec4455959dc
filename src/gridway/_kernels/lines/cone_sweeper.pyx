"""Field of view from one cell, over a 2-D grid's open cells stored as rows of bits."""

import numpy as np

from libc.math cimport INFINITY, ceil, floor, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.lines.cones cimport (
    Cone, Ray, add_cone, cross_run, enter_run, first_touched, last_touched, meeting, next_open, row_ahead,
    row_start, run_end, run_first
)

cdef object zeros = np.zeros
cdef object boolean = np.dtype(bool)

cdef struct Viewpoint:
    int32_t row, col
    double squared_radius
    uint8_t* seen


cdef inline int32_t reach_in(ConeSweeper sweeper, const Viewpoint* eye, int32_t row) noexcept nogil:
    """Return how many columns to either side lie within the radius, or -1."""
    cdef double room = eye.squared_radius - <double>(row - eye.row) * (row - eye.row)
    return <int32_t>sqrt(min(room, 3e17)) if room >= 0 and 0 <= row < sweeper.height else -1


cdef inline void light(
    ConeSweeper sweeper, Viewpoint* eye, int32_t row, int32_t reach, double first, double last
) noexcept nogil:
    first, last = max(first, <double>max(eye.col - reach, 0)), min(last, eye.col + <double>reach, sweeper.width - 1.0)
    if first <= last:
        memset(eye.seen + <int64_t>row * sweeper.width + <int32_t>first, 1, <size_t>(last - first) + 1)


cdef int look_through(ConeSweeper sweeper, Viewpoint* eye, Cone cone) except -1 nogil:
    """Mark the cells that a cone reaches in the next row, and leave the parts that get across in `pending`."""
    cdef int32_t row = cone.line - (cone.down < 0), reach = reach_in(sweeper, eye, row)
    cdef int64_t start = row_ahead(&sweeper.floor, &cone)
    cdef double x = eye.col + 0.5, along = (cone.line - eye.row - 0.5) * cone.down, low, high
    cdef int32_t col = first_touched(&cone), last = last_touched(&cone), opening
    cdef Cone part
    if reach < 0:
        return 0
    col, last = max(col, eye.col - reach - 1), min(last, eye.col + reach + 1)
    while col <= last:
        opening = min(next_open(&sweeper.floor, start, col, last), last + 1)
        if opening > col:
            # A ray that meets a wall just at its corner ends there only if it heads into it.
            low = ceil(cone.low) - 1 if cone.left.across < 0 else floor(cone.low)
            high = floor(cone.high) if cone.right.across > 0 else ceil(cone.high) - 1
            light(sweeper, eye, row, reach, max(<double>col, low), min(opening - 1.0, high))
        if opening > last:
            break
        part = cone
        enter_run(&part, run_first(&sweeper.floor, start, opening), run_end(&sweeper.floor, start, opening), x, along)
        light_run(sweeper, eye, &part, row, reach, along + 0.5)
        col = part.end
        if cross_run(&part, x, along + 1):
            add_cone(&sweeper.pending, &part)
    return 0


cdef inline void light_run(
    ConeSweeper sweeper, Viewpoint* eye, const Cone* cone, int32_t row, int32_t reach, double along
) noexcept nogil:
    """Mark the cell centres in a cone at this distance from the eye, and the walls at the run's ends if rays hit them.
    """
    cdef double x = eye.col + 0.5
    light(
        sweeper, eye, row, reach,
        max(ceil(meeting(cone.left, x, along) - 0.5), <double>cone.first),
        min(floor(meeting(cone.right, x, along) - 0.5), cone.end - 1.0),
    )
    if meeting(cone.left, x, along + 0.5) < cone.first:
        light(sweeper, eye, row, reach, cone.first - 1, cone.first - 1)
    if meeting(cone.right, x, along + 0.5) > cone.end:
        light(sweeper, eye, row, reach, cone.end, cone.end)


cdef class ConeSweeper(Searcher):
    def __init__(self, bits, shape):
        """`bits` is what search.views.bit_planes.floor_bytes returns."""
        self.words = bits.ravel().view("<u8").astype(np.uint64)
        self.floor.words, self.floor.stride = &self.words[0], 8 * bits.shape[1]
        self.height, self.width = shape

    def __dealloc__(self):
        free(self.pending.items)

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int64_t bit = row_start(&self.floor, cell // self.width) + cell % self.width
        self.words[bit >> 6] ^= <uint64_t>((before < INFINITY) != (after < INFINITY)) << (bit & 63)
        return 0

    def visible(self, int32_t cell, double radius):
        """Return a mask of the cells that are visible from a cell, which is treated as open."""
        mask = zeros((self.height, self.width), boolean)
        cdef uint8_t[:, ::1] seen = mask
        cdef Viewpoint eye = Viewpoint(
            cell // self.width, cell % self.width, radius * radius * (1 + 1e-15), &seen[0, 0]
        )
        cdef int64_t start = row_start(&self.floor, eye.row), bit = start + eye.col
        cdef uint64_t word = self.words[bit >> 6]
        cdef Cone cone
        cdef int down
        with nogil:
            self.words[bit >> 6] |= <uint64_t>1 << (bit & 63)
            cone.first, cone.end = run_first(&self.floor, start, eye.col), run_end(&self.floor, start, eye.col)
            self.words[bit >> 6] = word
            light(self, &eye, eye.row, reach_in(self, &eye, eye.row), cone.first - 1, cone.end)
            cone.low, cone.high, self.pending.count = cone.first, cone.end, 0
            cone.left, cone.right = Ray(cone.first - eye.col - 0.5, 0.5), Ray(cone.end - eye.col - 0.5, 0.5)
            for down in range(-1, 2, 2):
                cone.line, cone.down = eye.row + (down > 0), down
                add_cone(&self.pending, &cone)
            while self.pending.count:
                self.pending.count -= 1
                look_through(self, &eye, self.pending.items[self.pending.count])
                spend(&self.meter, 16)
        return mask
