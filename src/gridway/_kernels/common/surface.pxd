from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.stdlib cimport abs

from gridway._kernels.common.buffers cimport highest_bit, lowest_bit
from gridway._kernels.common.move_table cimport Space, Step, target_of
from gridway._kernels.common.points cimport Point


cdef extern from "surface.h" nogil:
    enum:
        SPANS
        ROWS_BEFORE
        ROWS_AFTER
    const double EXPONENT_PER_SLOPE, MAX_EXPONENT, MIN_FACTOR

    ctypedef struct SurfaceData:
        const float* floats
        const double* doubles
        bint has_heights
        int32_t row_mask
        const double* scales
        const double* rates
        int64_t stride
        double forbidden_exponent

    int64_t table_place(const SurfaceData*, int32_t row, int dy, int dx)
    double height_at(const SurfaceData*, int64_t cell)
    double slope_factor(const SurfaceData*, double exponent)
    double with_factor(double cost, double factor)


cdef enum:
    LONGEST_RUN = 512


cdef class Surface:
    cdef SurfaceData data
    cdef tuple arrays  # Keeps alive the arrays that `data` points into.
    # By span: the minimum multiplier of a step's cost, and the multiplier on typical flat terrain.
    cdef double least[SPANS]
    cdef double usual[SPANS]
    cdef double greatest_scale

    cdef void to_factors(self, double* exponents, int64_t count) noexcept nogil
    cdef void measure_run(
        self, double* costs, int64_t count, const Space* space, const Step* steps, int move, bint is_backward,
        int32_t cell, Point here,
    ) noexcept nogil


cdef inline int span_of(Point offset) noexcept nogil:
    return 3 * abs(offset.y) + abs(offset.x)


cdef inline double on_surface(
    const SurfaceData* surface, double cost, const Space* space, const Step* steps, int move, bint is_backward,
    int32_t cell, Point here,
) noexcept nogil:
    """Return a move's cost on the surface, given its cost without it.

    The move must stay on the grid. In a backward search, `cell` is the move's target.
    """
    cdef int64_t place = table_place(surface, here.y, steps[move].offset.y, steps[move].offset.x)
    cdef uint32_t passed = steps[move].passed
    cdef Point there
    cost *= surface.scales[place]
    if not surface.has_heights:
        return cost
    cdef int32_t origin = cell, target = target_of(space, cell, here, &steps[move], &there)
    if is_backward:
        origin, target = target, origin
    cdef double start = height_at(surface, origin), end = height_at(surface, target), rate = surface.rates[place]
    if not passed:
        return with_factor(cost, slope_factor(surface, (end - start) * rate))
    # A long move's middle lies between the two cells that it passes over, and each half has its own slope.
    cdef double middle = 0.5 * (
        height_at(surface, target_of(space, cell, here, &steps[lowest_bit(passed)], &there))
        + height_at(surface, target_of(space, cell, here, &steps[highest_bit(passed)], &there))
    )
    start, end = (middle - start) * (2 * rate), (end - middle) * (2 * rate)
    return with_factor(cost, 0.5 * (slope_factor(surface, start) + slope_factor(surface, end)))
