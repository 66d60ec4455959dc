# The stopping rule of a bidirectional search whose sides each have a radix queue (Nicholson; Pohl).
#
# Once the sides have emptied all levels below a and b, every route cheaper than a + b has been seen by both.

from libc.stdint cimport int64_t

from gridway._kernels.common.levels cimport least_in_level

cdef enum:
    NO_SIDE = -1


cdef inline int next_side(
    const int* buckets, const int64_t* levels, const int64_t* waiting, double best_in_widths
) noexcept nogil:
    """Return the side to expand next, or NO_SIDE if no route can beat the best. Each array has one entry per side."""
    if buckets[0] < 0 or buckets[1] < 0:
        return NO_SIDE
    if least_in_level(levels[0]) + least_in_level(levels[1]) > best_in_widths * (1 + 1e-9):
        return NO_SIDE
    return waiting[0] > waiting[1]
