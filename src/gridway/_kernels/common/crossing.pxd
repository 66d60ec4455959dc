# The cost per unit of length of a step, when it is charged for all the cells that it crosses.
#
# The line between two neighbours lies half in each. The line of a knight's move lies a quarter in each end cell, and a
# quarter in each of the two cells between. The sums round the same way in both directions and in every kernel.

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
    """Like `mean_by_deltas`, but also for wrapped and hex grids. The move must stay on the grid."""
    cdef Point there
    cdef uint32_t passed = steps[move].passed
    cdef double ends = costs[cell] + costs[target_of(space, cell, here, &steps[move], &there)]
    if not passed:
        return 0.5 * ends
    cdef double first = costs[target_of(space, cell, here, &steps[lowest_bit(passed)], &there)]
    return 0.25 * (ends + (first + costs[target_of(space, cell, here, &steps[highest_bit(passed)], &there)]))
