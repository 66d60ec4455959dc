"""The corners that a cell sees directly: a subgoal graph (Uras, Koenig and Hernández) with tangent edges only.

A corner is an open cell diagonally next to a wall, with the two cells between them open. Some best
route between any two cells bends only at corners, and from each it goes to one in direct sight:
every shortest route between the two on open ground is open here too.

A route heading into a quadrant can be bent only by a wall to its side, never by one ahead or
behind. So each quadrant looks for just one of the two kinds of corner. Without that, two facing
staircases would be joined step to step.
"""

from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free

from gridway._kernels.graph cimport as_array
from gridway._kernels.planes cimport FLOOR, Planes, bit_of, gap, is_set, next_set
from gridway._kernels.searcher cimport spend
from gridway._kernels.support cimport Stack, grown, prefetch, stack_up


cdef inline int stops_for(int quadrant) noexcept nogil:
    return 1 + (quadrant & 1)


cdef inline int note(Sight sight, int32_t row, int32_t col, int32_t rows, int32_t cols) except -1 nogil:
    if sight.seen_count == sight.seen_capacity:
        sight.seen = <Seen*>grown(sight.seen, &sight.seen_capacity, sight.seen_count + 1, sizeof(Seen))
    cdef Seen* seen = &sight.seen[sight.seen_count]
    seen.cell, seen.gap = (row + rows) * sight.width + col + cols, gap(sight.slanting, rows, cols)
    prefetch(&sight.node_at[seen.cell])
    sight.seen_count += 1
    return 0


cdef inline int scan_lines(Sight sight, Sweep* sweep, int side, int32_t last) except -1 nogil:
    """Scan one way from each of the sweep's next cells. No line may see farther than the one before it."""
    cdef int stops = stops_for(sweep.quadrant), heading = (sweep.quadrant + side) & 3
    cdef int64_t stride = sweep.down * sight.per_row[heading] + sweep.across * sight.per_col[heading]
    cdef int64_t bit = bit_of(sight, heading, sweep.row, sweep.col) + sweep.line * stride
    cdef int32_t reach = sweep.reach[side], line = sweep.line, ahead
    while line < last and reach:
        line += 1
        bit += stride
        ahead = <int32_t>(next_set(sight, WORDS, stops, bit) - bit)
        if ahead <= reach:
            reach = ahead - 1
            if is_set(sight, WORDS, FLOOR, bit + ahead):
                note(
                    sight, sweep.row, sweep.col,
                    line * sweep.down + ahead * sight.down[heading], line * sweep.across + ahead * sight.right[heading],
                )
    sweep.reach[side] = reach
    return 0


cdef class Sight(Planes):
    def __init__(self, planes, shape, node_at, bint slanting):
        """`planes` is what core.bitmaps.corner_planes returns, and `node_at` numbers every corner."""
        Planes.__init__(self, planes, shape)
        self.node_at, self.slanting = node_at, slanting

    def __dealloc__(self):
        free(self.seen)

    cdef int look_along(self, int32_t row, int32_t col, Sweep* sweeps) except -1 nogil:
        """Add the first corner along each heading to `seen`, and set up a sweep for each quadrant."""
        cdef int heading, right, stops
        cdef int64_t bit
        cdef int32_t free_cells[3][4]
        cdef int32_t ahead
        cdef Sweep* sweep
        for heading in range(4):
            bit = bit_of(self, heading, row, col)
            for stops in range(1, 3):
                free_cells[stops][heading] = <int32_t>(next_set(self, WORDS, stops, bit) - bit - 1)
            ahead = min(free_cells[1][heading], free_cells[2][heading]) + 1
            if is_set(self, WORDS, FLOOR, bit + ahead):
                note(self, row, col, ahead * self.down[heading], ahead * self.right[heading])
        for heading in range(4):
            sweep, right, stops = &sweeps[heading], (heading + 1) & 3, stops_for(heading)
            sweep.row, sweep.col, sweep.quadrant, sweep.line = row, col, heading, 0
            sweep.down = self.down[right] + self.slanting * self.down[heading]
            sweep.across = self.right[right] + self.slanting * self.right[heading]
            sweep.reach[0], sweep.reach[1] = free_cells[stops][heading], free_cells[stops][right]
        return 0

    cdef bint sweep_on(self, Sweep* sweep, int32_t lines) except -1 nogil:
        """Add the corners on some more lines to `seen`, and tell whether any lines are left."""
        cdef int stops = stops_for(sweep.quadrant)
        cdef int32_t last = sweep.line, end = sweep.line + lines
        cdef int64_t side = self.sideways[sweep.quadrant]
        cdef int64_t bit = bit_of(self, sweep.quadrant, sweep.row, sweep.col) + last * (1 + side)
        if not self.slanting:
            last = min(end, sweep.reach[1])
        while self.slanting and last < end:
            if not is_set(self, WORDS, FLOOR, bit + 1) & is_set(self, WORDS, FLOOR, bit + side):
                break
            bit += 1 + side
            if is_set(self, WORDS, stops, bit):
                if is_set(self, WORDS, FLOOR, bit):
                    note(self, sweep.row, sweep.col, (last + 1) * sweep.down, (last + 1) * sweep.across)
                break
            last += 1
        scan_lines(self, sweep, 0, last)
        if self.slanting:
            scan_lines(self, sweep, 1, last)
        sweep.line = last
        return last == end and (self.slanting or sweep.reach[0] > 0)

    cdef int look_from_corner(self, int32_t row, int32_t col) except -1 nogil:
        """Fill `seen`, looking only where a route that this corner's wall bends could go."""
        cdef Sweep sweeps[4]
        cdef int quadrant
        self.seen_count = 0
        self.look_along(row, col, sweeps)
        for quadrant in range(4):
            if is_set(self, WORDS, stops_for(quadrant), bit_of(self, quadrant, row, col)):
                self.sweep_on(&sweeps[quadrant], 2**30)
        return 0

    def edges(self, const int32_t[::1] cells, size_t most):
        """The pairs of corners, given in order, that see each other; or None if there are too many."""
        cdef Stack ends = Stack(NULL, 0, 0)
        cdef int32_t node
        cdef size_t at
        try:
            with nogil:
                for node in range(<int32_t>cells.shape[0]):
                    self.look_from_corner(cells[node] // self.width, cells[node] % self.width)
                    for at in range(self.seen_count):
                        if self.seen[at].cell > cells[node]:
                            stack_up(&ends, node)
                            stack_up(&ends, self.node_at[self.seen[at].cell])
                    spend(self, 256)
                    if ends.count > 2 * most:
                        break
            return None if ends.count > 2 * most else as_array(&ends).reshape(-1, 2)
        finally:
            free(ends.cells)
