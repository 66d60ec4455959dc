# An estimate of the scale of a grid's costs. It reads so few cells that it can be made for each grid of a batch.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint32_t, uint64_t

from gridway._kernels.common.cell_store cimport CellStore, base_value

cdef enum:
    SAMPLES = 15


cdef inline double typical_cost(CellStore cells) noexcept nogil:
    """Return the median cost of a few open cells of nonzero cost, or 1."""
    cdef double sample[SAMPLES]
    cdef double cost
    cdef int count = 0, turn, at
    for turn in range(SAMPLES):
        # The golden ratio spreads them over rows and columns alike.
        cost = base_value(cells, <int32_t>(<uint32_t>((turn + 1) * 0x9E3779B9ULL) * <uint64_t>cells.count >> 32))
        if 0 < cost < INFINITY:
            at, count = count, count + 1
            while at and sample[at - 1] > cost:
                sample[at], at = sample[at - 1], at - 1
            sample[at] = cost
    return sample[count // 2] if count else 1
