"""The base class of searches over a corner graph. A route is a list of waypoints, each in sight of the next."""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport abs, free

from gridway._kernels.common.bit_scan cimport gap, is_in_sight, sign, straight_steps
from gridway._kernels.common.buffers cimport stack_up
from gridway._kernels.index.corners.corner_sight cimport WORDS, CornerSight

cdef enum:
    INVERSE = 27332613  # The inverse of DIAGONAL's numerator, modulo its denominator.
    CELLS_AT_ONCE = 4


cdef inline int64_t* write_run(
    int64_t* route, int64_t* last, int64_t row, int64_t col, int32_t rows, int32_t cols
) noexcept nogil:
    """Write the cells of a straight or diagonal run after the one at `route`, and return the place of its end.

    Where there is room it writes past that end, so that short runs of any length take the same branches.
    """
    cdef int64_t* end = route + 2 * <int64_t>max(abs(rows), abs(cols))
    cdef int64_t down = sign(rows), right = sign(cols), _cell
    while last - route >= 2 * CELLS_AT_ONCE:
        for _cell in range(CELLS_AT_ONCE):
            route, row, col = route + 2, row + down, col + right
            route[0], route[1] = row, col
        if route >= end:
            return end
    while route < end:
        route, row, col = route + 2, row + down, col + right
        route[0], route[1] = row, col
    return end


cdef class CornerSearch(CornerSight):
    def __dealloc__(self):
        free(self.waypoints.cells)

    cdef int search(self, double least, double limit) except -1 nogil:
        """Set `best` to the shortest length through corners.

        If that exceeds the limit, any value above the limit will do.
        """
        with gil:
            raise NotImplementedError

    cdef int list_waypoints(self) except -1 nogil:
        """Add the cells of the start, of the corners on the route just found, and of the goal."""
        with gil:
            raise NotImplementedError

    cdef double true_length(self, double length) noexcept nogil:
        """Replace DIAGONAL by sqrt(2) in a length. The sum is exact, so its fraction gives the number of diagonals."""
        if not self.slanting or length >= 2**23:
            return length
        cdef uint64_t scaled = <uint64_t>(length * 2**29), slanted = scaled * INVERSE & (2**29 - 1)
        return <int64_t>(scaled - slanted * 759250125) // 2**29 + slanted * sqrt(2)

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        self.ends[0], self.rows[0], self.cols[0] = start, start // self.width, start % self.width
        self.ends[1], self.rows[1], self.cols[1] = goal, goal // self.width, goal % self.width
        cdef int32_t rows = self.rows[1] - self.rows[0], cols = self.cols[1] - self.cols[0]
        self.best = gap(self.slanting, rows, cols)
        self.is_direct = is_in_sight(self, WORDS, self.slanting, self.rows[0], self.cols[0], rows, cols)
        if not self.is_direct and self.best <= limit:
            self.search(self.best, limit)
        return self.true_length(self.best) if self.best <= limit else INFINITY

    cdef int64_t count_steps(self) except -1 nogil:
        cdef int64_t steps = 0
        cdef size_t at
        self.waypoints.count = 0
        if self.is_direct:
            stack_up(&self.waypoints, self.ends[0])
            stack_up(&self.waypoints, self.ends[1])
        else:
            self.list_waypoints()
        cdef int32_t* cells = self.waypoints.cells
        cdef int32_t row = self.rows[0], col = self.cols[0], next_row, next_col
        for at in range(1, self.waypoints.count):
            next_row, next_col = cells[at] // self.width, cells[at] % self.width
            steps += straight_steps(self.slanting, next_row - row, next_col - col)
            row, col = next_row, next_col
        return steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int64_t* last = route + 2 * steps
        cdef int32_t* cells = self.waypoints.cells
        cdef int32_t row = self.rows[0], col = self.cols[0], width = self.width, rows, cols
        cdef int32_t early, down, right, slanting = self.slanting
        cdef size_t at
        route[0], route[1] = row, col
        for at in range(1, self.waypoints.count):
            rows, cols = cells[at] // width - row, cells[at] % width - col
            # An edge is known to be open as it runs from its earlier cell: diagonally first, or across first.
            early = min(abs(rows), abs(cols)) if slanting else abs(cols)
            down = right = 0
            if (early != 0) & (early != straight_steps(slanting, rows, cols)):
                down, right = sign(rows) * early * slanting, sign(cols) * early
                if (cells[at] < cells[at - 1]) & (not self.is_direct):
                    down, right = rows - down, cols - right
                route = write_run(route, last, row, col, down, right)
            route = write_run(route, last, row + down, col + right, rows - down, cols - right)
            row, col = row + rows, col + cols
        return 0
