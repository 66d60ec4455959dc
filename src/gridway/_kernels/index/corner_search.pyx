"""What the searches of a corner graph share: a route is a list of waypoints, each in sight of the next."""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free

from gridway._kernels.common.bit_scan cimport gap, is_in_sight, straight_steps, write_straight
from gridway._kernels.common.buffers cimport stack_up
from gridway._kernels.index.corner_sight cimport WORDS, CornerSight

cdef enum:
    INVERSE = 27332613  # Of DIAGONAL's numerator, modulo its denominator.


cdef class CornerSearch(CornerSight):
    def __dealloc__(self):
        free(self.waypoints.cells)

    cdef int search(self, double least, double limit) except -1 nogil:
        """Set `best` to the least length by way of corners. Past the limit, any length past it will do."""
        with gil:
            raise NotImplementedError

    cdef int list_waypoints(self) except -1 nogil:
        """Add the cells of the start, of the corners on the route just found, and of the goal."""
        with gil:
            raise NotImplementedError

    cdef double true_length(self, double length) noexcept nogil:
        """A sum of 1s and DIAGONALs is exact, so its fraction tells how many of each there were."""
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
        for at in range(1, self.waypoints.count):
            steps += straight_steps(
                self.slanting,
                cells[at] // self.width - cells[at - 1] // self.width,
                cells[at] % self.width - cells[at - 1] % self.width,
            )
        return steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int32_t one, other, rows, cols
        cdef size_t at
        for at in range(1, self.waypoints.count):
            one, other = self.waypoints.cells[at - 1], self.waypoints.cells[at]
            rows, cols = other // self.width - one // self.width, other % self.width - one % self.width
            steps = straight_steps(self.slanting, rows, cols)
            # An edge is known to be open as it runs from its earlier cell.
            if one <= other or self.is_direct:
                write_straight(route, 1, self.slanting, one // self.width, one % self.width, rows, cols)
            else:
                write_straight(
                    route + 2 * steps, -1, self.slanting, other // self.width, other % self.width, -rows, -cols
                )
            route += 2 * steps
        return 0
