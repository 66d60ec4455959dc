"""Elevation and per-row cell sizes, in the form that kernels read. See surface.h.

Each step is measured when a search takes it, so none is stored. Its cost depends only on the cells and rows that it
touches, so a window of a raster agrees with the whole raster.

A step's cost without the surface is its length times the cell costs that it pays, with a length of 1 if sizes are by
row.
"""

import numpy as np

from libc.math cimport INFINITY
from libc.string cimport memcpy

from gridway._kernels.common.move_table cimport FORWARD, MoveTable, point_in, steps_from

cdef extern from *:
    """
    #define VECTOR_CODE "slope_arrays.h"
    #include "vector_targets.h"
    #define to_factors_in_vectors VECTOR_PICK(to_factors, has_avx2())
    """
    void to_factors_in_vectors(const SurfaceData*, double* exponents, int64_t count) nogil

# A slope that is over the limit by no more than rounding is allowed. So is a level step under a limit of 0.
cdef double SLOPE_SLACK = 1 + 1e-14
cdef double TINY = 1e-300

MIN_SLOPE_FACTOR = MIN_FACTOR


cdef inline void read_heights(const SurfaceData* surface, int64_t first, int64_t count, double* row) noexcept nogil:
    cdef const float* floats = surface.floats
    cdef int64_t at
    if floats == NULL:
        memcpy(row, surface.doubles + first, count * sizeof(double))
    for at in range(count if floats else 0):
        row[at] = floats[first + at]


cdef class Surface:
    def __init__(self, runs, bint is_by_row, heights, max_slope):
        """`runs` are the level lengths of steps, by span and upper row. Unless `is_by_row`, there is one row."""
        cdef const double[:, ::1] scales, rates, doubles
        cdef const float[:, ::1] floats
        cdef int span
        padded = runs.take(np.arange(-ROWS_BEFORE, runs.shape[1] + ROWS_AFTER), axis=1, mode="wrap")
        self.arrays = padded if is_by_row else np.ones(padded.shape), EXPONENT_PER_SLOPE / padded, heights
        scales, rates = self.arrays[:2]
        self.data.scales, self.data.rates, self.data.stride = &scales[0, 0], &rates[0, 0], scales.shape[1]
        self.data.row_mask, self.data.has_heights = -1 if is_by_row else 0, heights is not None
        if heights is not None and heights.itemsize == sizeof(float):
            floats = heights
            self.data.floats = &floats[0, 0]
        elif heights is not None:
            doubles = heights
            self.data.doubles = &doubles[0, 0]
        self.data.forbidden_exponent = (
            INFINITY if max_slope is None else <double>max_slope * EXPONENT_PER_SLOPE * SLOPE_SLACK + TINY
        )
        self.greatest_scale = runs.max() if is_by_row else 1
        least = runs.min(axis=1) if is_by_row else None
        for span in range(SPANS):
            self.least[span] = (least[span] if is_by_row else 1) * (1 if heights is None else MIN_FACTOR)
            self.usual[span] = scales[span, ROWS_BEFORE + runs.shape[1] // 2]

    cdef void to_factors(self, double* exponents, int64_t count) noexcept nogil:
        """Replace each exponent by its `slope_factor`."""
        to_factors_in_vectors(&self.data, exponents, count)

    cdef void measure_run(
        self, double* costs, int64_t count, const Space* space, const Step* steps, int move, bint is_backward,
        int32_t cell, Point here,
    ) noexcept nogil:
        """Apply `on_surface` in place to up to LONGEST_RUN cells of a row. The move must not cross the row's ends."""
        cdef int64_t place = table_place(&self.data, here.y, steps[move].offset.y, steps[move].offset.x), at
        cdef uint32_t passed = steps[move].passed
        cdef double scale = self.data.scales[place], rate = self.data.rates[place] * (-1 if is_backward else 1), middle
        cdef double heights[4][LONGEST_RUN]
        cdef Point there
        for at in range(count):
            costs[at] *= scale
        if not self.data.has_heights:
            return
        read_heights(&self.data, cell, count, heights[0])
        read_heights(&self.data, target_of(space, cell, here, &steps[move], &there), count, heights[1])
        if passed:
            for at in range(2):
                move = highest_bit(passed) if at else lowest_bit(passed)
                read_heights(&self.data, target_of(space, cell, here, &steps[move], &there), count, heights[2 + at])
            for at in range(count):
                middle = 0.5 * (heights[2][at] + heights[3][at])
                heights[0][at] = (middle - heights[0][at]) * (2 * rate)
                heights[1][at] = (heights[1][at] - middle) * (2 * rate)
            self.to_factors(heights[1], count)
        else:
            for at in range(count):
                heights[0][at] = (heights[1][at] - heights[0][at]) * rate
        self.to_factors(heights[0], count)
        for at in range(count if passed else 0):
            heights[0][at] = 0.5 * (heights[0][at] + heights[1][at])
        for at in range(count):
            costs[at] = with_factor(costs[at], heights[0][at])

    @property
    def greatest_factor(self):
        """The largest factor of any slope that is allowed."""
        return 2 ** min(self.data.forbidden_exponent, MAX_EXPONENT) * (1 + 1e-9) if self.data.has_heights else 1.0

    def multipliers(self, MoveTable table, const int32_t[::1] cells, const int32_t[::1] columns):
        """Return the cost multiplier of a move from each cell, or inf. `columns` has one move, or one per cell."""
        cdef double[::1] found = np.empty(cells.shape[0])
        cdef const int32_t[::1] ranks = np.argsort(table.columns).astype(np.int32)
        cdef const Step* steps
        cdef Py_ssize_t at
        cdef Point here, there
        cdef int move
        with nogil:
            for at in range(cells.shape[0]):
                here, move = point_in(&table.space, cells[at]), ranks[columns[min(at, columns.shape[0] - 1)]]
                steps, found[at] = steps_from(table, FORWARD, here.y), INFINITY
                if target_of(&table.space, cells[at], here, &steps[move], &there) >= 0:
                    found[at] = on_surface(&self.data, 1, &table.space, steps, move, False, cells[at], here)
        return found.base
