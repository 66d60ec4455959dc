"""What the kernels share that label a padded grid with totals: routes are read back from the labels."""

from libc.stdint cimport int32_t, int64_t

from gridway._kernels.padded cimport Point, flat_offset, padded_index, point_of, step_back, write_point
from gridway._kernels.searcher cimport Searcher


cdef class Spreader(Searcher):
    cdef int arrival(self, int32_t cell) noexcept nogil:
        """The straightest move by which a best route enters a cell, or AT_SOURCE, or UNREACHED."""
        return UNREACHED

    cdef int64_t count_steps(self) except -1 nogil:
        cdef int32_t cell = self.goal
        cdef int64_t steps = 0
        cdef int move = self.arrival(cell)
        while move >= 0:
            cell -= self.grid.deltas[move]
            move = self.arrival(cell)
            steps += 1
        return steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int32_t cell = self.goal, move
        cdef Point at = point_of(&self.grid, cell)
        while steps:
            write_point(route + steps * self.columns, at, self.columns)
            move = self.arrival(cell)
            cell -= self.grid.deltas[move]
            step_back(&self.grid, &at, move)
            steps -= 1
        write_point(route, at, self.columns)
        return 0

    def parents(self, int32_t[::1] parents):
        """After `field`: write the flat index of the cell before each, a source's own, or -1."""
        cdef int32_t width = self.grid.size.x, line, first, cell, move
        with nogil:
            for line in range(<int32_t>(parents.shape[0] // width)):
                first = padded_index(&self.grid, line * width)
                for cell in range(line * width, (line + 1) * width):
                    move = self.arrival(first + cell - line * width)
                    if move >= 0:
                        parents[cell] = cell - flat_offset(&self.grid, move)
                    else:
                        parents[cell] = cell if move == AT_SOURCE else -1
