"""Statistics of costs, each computed in one pass. On a small grid, NumPy would take longer than a search does."""

cimport numpy as cnp
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

cnp.import_array()

cdef extern from *:
    const uint64_t INFINITE_BITS "0x7FF0000000000000ULL"
    const double WHOLE_FROM "4503599627370496.0"

cdef enum:
    # Primes, so that the sampling stride is seldom a multiple of the row length.
    MAX_SAMPLES = 997
    FEW_SAMPLES = 61
    SMALL_ARRAY = 1 << 14
    RUN_LENGTH = 4

# A cost is negligible if it is under this share of the highest in a cheap run of cells.
cdef double NEGLIGIBLE_SHARE = 1.0 / 64

cdef struct Numbers:
    const double* wide
    const float* narrow
    int64_t count


cdef cnp.ndarray packed(array):
    """Return the array itself, or a copy if it is non-contiguous or unaligned."""
    return None if array is None else cnp.PyArray_FROM_OF(array, cnp.NPY_ARRAY_CARRAY_RO | cnp.NPY_ARRAY_NOTSWAPPED)


cdef Numbers numbers_of(cnp.ndarray array) except *:
    cdef int kind = cnp.PyArray_TYPE(array)
    if kind != cnp.NPY_DOUBLE and kind != cnp.NPY_FLOAT:
        raise TypeError("costs must be floats")
    if kind == cnp.NPY_DOUBLE:
        return Numbers(<double*>cnp.PyArray_DATA(array), NULL, cnp.PyArray_SIZE(array))
    return Numbers(NULL, <float*>cnp.PyArray_DATA(array), cnp.PyArray_SIZE(array))


cdef inline double number_at(Numbers numbers, int64_t at) noexcept nogil:
    return numbers.wide[at] if numbers.wide else numbers.narrow[at]


cdef inline double from_bits(uint64_t bits) noexcept nogil:
    cdef double number = 0
    memcpy(&number, &bits, sizeof(number))
    return number


def survey(costs, walls):
    """Return the minimum and maximum cost of an open cell, the maximum finite cost of any cell, and two flags.

    The flags say whether all costs are integers, and whether an open cell has an infinite cost. The third value is NaN
    if any cost is negative or NaN.
    """
    costs, walls = packed(costs), packed(walls)
    cdef Numbers numbers = numbers_of(costs)
    cdef const uint8_t* is_wall = mask_of(walls)
    # As bits, valid costs are in order and below all invalid ones, and compare without branches.
    cdef uint64_t bits = 0, finite, shut, least = INFINITE_BITS, most = 0, most_of_all = 0, most_open = 0
    cdef bint are_whole = True
    cdef double cost
    cdef int64_t at
    with nogil:
        for at in range(numbers.count):
            cost, shut = number_at(numbers, at) + 0.0, -<uint64_t>(is_wall[at] != 0)
            memcpy(&bits, &cost, sizeof(bits))
            finite = bits if bits != INFINITE_BITS else 0
            least, most = min(least, bits | shut), max(most, finite & ~shut)
            most_of_all, most_open = max(most_of_all, finite), max(most_open, bits & ~shut)
        for at in range(numbers.count):
            cost = number_at(numbers, at)
            if cost + WHOLE_FROM - WHOLE_FROM != cost and cost < WHOLE_FROM:
                are_whole = False
                break
    cost = from_bits(most_of_all) if most_of_all < INFINITE_BITS else NAN
    if least == INFINITE_BITS:
        return 1.0, 1.0, cost, are_whole, most_open == INFINITE_BITS
    return from_bits(least), from_bits(most), cost, are_whole, most_open == INFINITE_BITS


def length_ranges(const double[:, ::1] move_costs, double[::1] least, double[::1] most):
    """Widen each move's range of lengths to include its finite `move_costs`."""
    cdef int64_t cell, move
    cdef double length
    with nogil:
        for cell in range(move_costs.shape[0]):
            for move in range(move_costs.shape[1]):
                length = move_costs[cell, move]
                if length < least[move]:
                    least[move] = length
                if most[move] < length < INFINITY:
                    most[move] = length


cdef double quantile(double* values, int count, double share) noexcept nogil:
    """Return a quantile, or 1 if there are no values. This uses quickselect, which reorders them."""
    cdef int wanted = <int>(count * share), low = 0, high = count - 1, left, right
    cdef double pivot
    while low < high:
        pivot, left, right = values[wanted], low, high
        while left <= right:
            while values[left] < pivot:
                left += 1
            while values[right] > pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left, right = left + 1, right - 1
        low, high = left if right < wanted else low, right if wanted < left else high
    return values[wanted] if count else 1


cdef double sampled(Numbers numbers, const uint8_t* walls, int run, double floor, double share) noexcept nogil:
    """Sample short runs of open cells, and return a quantile of their highest finite costs that exceed `floor`."""
    cdef double values[MAX_SAMPLES + 1]
    cdef int64_t step = (numbers.count // (FEW_SAMPLES if numbers.count <= SMALL_ARRAY else MAX_SAMPLES) + 1) | 1
    cdef int64_t first = 0, at
    cdef int count = 0
    while first < numbers.count:
        values[count] = 0
        for at in range(first, min(first + run, numbers.count)):
            if number_at(numbers, at) < INFINITY and not (walls and walls[at]):
                values[count] = max(values[count], number_at(numbers, at))
        count += values[count] > floor
        first += step
    return quantile(values, count, share)


cdef inline const uint8_t* mask_of(walls) noexcept:
    return NULL if walls is None else <uint8_t*>cnp.PyArray_DATA(walls)


def typical(costs, double share=0.5, walls=None):
    """Return the `share` quantile of a sample of costs, without walls and zero or infinite costs."""
    costs, walls = packed(costs), packed(walls)
    return sampled(numbers_of(costs), mask_of(walls), 1, 0, share)


def cheap_cost(costs, double share, walls=None):
    """Like `typical`, but scattered very low costs count as zero, since no route can stay on them."""
    costs, walls = packed(costs), packed(walls)
    cdef double negligible = NEGLIGIBLE_SHARE * sampled(numbers_of(costs), mask_of(walls), RUN_LENGTH, 0, share)
    return sampled(numbers_of(costs), mask_of(walls), 1, negligible, share)
