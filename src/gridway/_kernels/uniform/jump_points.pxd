from libc.stdint cimport int32_t, int64_t, uint32_t

from gridway._kernels.uniform.exit_grid cimport WAYS
from gridway._kernels.uniform.jump_frontier cimport Frontier
from gridway._kernels.uniform.jump_scanner cimport JumpScanner

# The two straight ways that are scanned from a slant, and how far a step along it moves in the plane of each.
cdef struct Slant:
    int32_t ways[2]
    int64_t strides[2]


cdef class JumpPointSearch(JumpScanner):
    cdef double true_lengths[WAYS]
    cdef double lengths[WAYS]  # Times the usual cost, and rounded, so that sums are exact and ties are real.
    cdef double diagonal_saving  # A diagonal's length less those of its sides, or 0.
    cdef Slant slants[WAYS]
    cdef uint32_t straight_ways
    # The minimum cell cost divided by the usual one, and the most that cheap cells save.
    cdef double cheapest, discount
    cdef int32_t goal_row, goal_col
    cdef Frontier frontier  # Node 1 is the start.
    cdef uint32_t found
    cdef int64_t steps
    cdef double cutoff  # Only a node whose f is less can lead to a better route.


cdef inline double total_length(JumpPointSearch search, const int64_t* counts) noexcept nogil:
    """Return the true length of a route with these numbers of steps in each heading."""
    cdef double sides = (counts[0] + counts[2]) * search.true_lengths[0]
    sides += (counts[1] + counts[3]) * search.true_lengths[1]
    return sides + (counts[4] + counts[5] + counts[6] + counts[7]) * search.true_lengths[4]
