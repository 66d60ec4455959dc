# What a step pays for a unit of its length when it is charged for the cells crossed.
#
# The line between neighbours lies half in each. That of a knight's move lies a quarter in each end, and a quarter in
# each of the two cells between. The sums round alike from either end and in every kernel.

from libc.stdint cimport int32_t, int64_t, uint32_t

from gridway._kernels.common.buffers cimport highest_bit, lowest_bit
from gridway._kernels.common.move_table cimport Space, Step, target_of
from gridway._kernels.common.points cimport Point


cdef inline double mean_by_deltas(
    const double* costs, int64_t cell, const int32_t* deltas, int move, uint32_t passed
) noexcept nogil:
    cdef double ends = costs[cell] + costs[cell + deltas[move]]
    if not passed:
        return 0.5 * ends
    return 0.25 * (ends + (costs[cell + deltas[lowest_bit(passed)]] + costs[cell + deltas[highest_bit(passed)]]))


cdef inline double mean_by_steps(
    const double* costs, const Space* space, const Step* steps, int move, int32_t cell, Point here
) noexcept nogil:
    """The same on any grid, for a move that stays on it."""
    cdef Point there
    cdef uint32_t passed = steps[move].passed
    cdef double ends = costs[cell] + costs[target_of(space, cell, here, &steps[move], &there)]
    if not passed:
        return 0.5 * ends
    cdef double first = costs[target_of(space, cell, here, &steps[lowest_bit(passed)], &there)]
    return 0.25 * (ends + (first + costs[target_of(space, cell, here, &steps[highest_bit(passed)], &there)]))
