"""The corners that a cell sees directly: a subgoal graph (Uras, Koenig and Hernández) with tangent edges only.

A corner is an open cell diagonally next to a wall, with the two cells between them open. Some best
route between any two cells bends only at corners, and from each it goes to one in direct sight:
every shortest route between the two on open ground is open here too.

A route heading into a quadrant can be bent only by a wall to its side, never by one ahead or
behind. So each quadrant looks for just one of the two kinds of corner. Without that, two facing
staircases would be joined step to step.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport free

from gridway._kernels.common.bit_scan cimport FLOOR, bit_of, gap, is_in_sight, is_set
from gridway._kernels.common.buffers cimport Stack, grown, lowest_bit, prefetch, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.searcher cimport BitScanner
from gridway._kernels.index.mutable_graph cimport as_array

cdef enum:
    LINES_AHEAD = 12

# A cell in the plane of one heading, for the stops of one kind.
cdef struct Cursor:
    const uint64_t* row  # Its row in the first lane.
    int64_t col, rows
    int64_t bit  # Its place in the floor.


cdef inline int kind_for(int quadrant) noexcept nogil:
    return quadrant & 1


cdef inline Cursor cursor_at(CornerSight sight, int heading, int kind, int32_t row, int32_t col) noexcept nogil:
    cdef int64_t bit = bit_of(sight, heading, row, col), rows = sight.plane_rows[heading]
    cdef int64_t cols = sight.plane_cols[heading], place = bit - heading * rows * cols
    return Cursor(&sight.lanes[sight.first_lane[heading][kind] + place // cols], place % cols, rows, bit)


cdef inline void move(Cursor* at, int64_t sideways, int forward) noexcept nogil:
    at.row += 1 if sideways > 0 else -1
    at.col += forward
    at.bit += sideways + forward
    # Past the lanes' ends this fetches what is not needed, and does no harm.
    cdef int64_t lane = (at.col + LINES_AHEAD * forward) >> 5
    prefetch(at.row + (LINES_AHEAD if sideways > 0 else -LINES_AHEAD) + lane * at.rows)


cdef inline uint64_t lane_at(Cursor at) noexcept nogil:
    return at.row[(at.col >> 5) * at.rows]


cdef inline bint is_stop(Cursor at) noexcept nogil:
    return lane_at(at) >> (at.col & 31) & 1


cdef inline int32_t steps_to_stop(Cursor at) noexcept nogil:
    cdef uint64_t lane = lane_at(at), ahead = <uint32_t>lane >> (at.col & 31) >> 1
    return 1 + lowest_bit(ahead) if ahead else <int32_t>(<int64_t>(lane >> 32) - at.col)


cdef inline int note(CornerSight sight, int32_t row, int32_t col, int32_t rows, int32_t cols) except -1 nogil:
    if sight.seen_count == sight.seen_capacity:
        sight.seen = <Seen*>grown(sight.seen, &sight.seen_capacity, sight.seen_count + 1, sizeof(Seen))
    cdef Seen* seen = &sight.seen[sight.seen_count]
    seen.cell, seen.gap = (row + rows) * sight.width + col + cols, gap(sight.slanting, rows, cols)
    prefetch(&sight.node_at[seen.cell])
    sight.seen_count += 1
    return 0


cdef inline int scan_line(CornerSight sight, Sweep* sweep, int side, Cursor at) except -1 nogil:
    """Scan one way from the sweep's latest cell. No line may see farther than the one before it."""
    cdef int32_t ahead = steps_to_stop(at)
    cdef int heading = (sweep.quadrant + side) & 3
    if ahead > sweep.reach[side] and ahead > 1:
        return 0
    if not is_set(sight, WORDS, FLOOR, at.bit + ahead):
        sweep.goes_on &= ahead > 1
    elif ahead <= sweep.reach[side]:
        note(
            sight, sweep.row, sweep.col,
            sweep.line * sweep.down + ahead * sight.down[heading],
            sweep.line * sweep.across + ahead * sight.right[heading],
        )
    sweep.reach[side] = ahead - 1
    return 0


cdef class CornerSight(BitScanner):
    def __init__(self, bits, shape, node_at, bint slanting):
        """`bits` is a search.views.bit_planes.CornerBits, and `node_at` numbers every corner."""
        BitScanner.__init__(self, bits.planes, shape)
        self.lanes, self.node_at, self.slanting = bits.lanes, node_at, slanting
        height, width = self.per_col[1], self.per_row[0]
        self.plane_rows, self.plane_cols = [height, width] * 2, [width, height] * 2
        first = 0
        for heading in range(4):
            for kind in range(2):
                self.first_lane[heading][kind] = first
                first += self.plane_rows[heading] * ((self.plane_cols[heading] + 31) // 32)

    def __dealloc__(self):
        free(self.seen)

    cdef int look_along(self, int32_t row, int32_t col, Sweep* sweeps) except -1 nogil:
        """Add the first corner along each heading to `seen`, and set up a sweep for each quadrant."""
        cdef int heading, right, kind
        cdef int32_t free_cells[2][4]
        cdef bint is_open[4]
        cdef int32_t ahead
        cdef Cursor at
        cdef Sweep* sweep
        for heading in range(4):
            for kind in range(2):
                at = cursor_at(self, heading, kind, row, col)
                free_cells[kind][heading] = steps_to_stop(at) - 1
            ahead = min(free_cells[0][heading], free_cells[1][heading]) + 1
            is_open[heading] = ahead > 1
            if is_set(self, WORDS, FLOOR, at.bit + ahead):
                is_open[heading] = True
                note(self, row, col, ahead * self.down[heading], ahead * self.right[heading])
        for heading in range(4):
            sweep, right, kind = &sweeps[heading], (heading + 1) & 3, kind_for(heading)
            sweep.row, sweep.col, sweep.quadrant, sweep.line = row, col, heading, 0
            sweep.down = self.down[right] + self.slanting * self.down[heading]
            sweep.across = self.right[right] + self.slanting * self.right[heading]
            sweep.reach[0], sweep.reach[1] = free_cells[kind][heading], free_cells[kind][right]
            sweep.goes_on = is_open[heading] and is_open[right]
        return 0

    cdef bint sweep_on(self, Sweep* sweep, int32_t lines) except -1 nogil:
        """Add the corners on some more lines to `seen`, and tell whether any lines are left."""
        cdef int left = sweep.quadrant, right = (left + 1) & 3, kind = kind_for(left)
        cdef int32_t row = sweep.row + sweep.line * sweep.down, col = sweep.col + sweep.line * sweep.across
        cdef int32_t end = sweep.line + lines
        cdef Cursor on_left = cursor_at(self, left, kind, row, col), on_right = cursor_at(self, right, kind, row, col)
        cdef int64_t left_step = self.sideways[left], right_step = -self.sideways[right]
        while sweep.goes_on and sweep.line < end:
            sweep.line += 1
            move(&on_left, left_step, self.slanting)
            if not self.slanting:
                if sweep.line <= sweep.reach[1]:
                    scan_line(self, sweep, 0, on_left)
                sweep.goes_on = sweep.line < sweep.reach[1] and sweep.reach[0] > 0
            elif is_stop(on_left):
                sweep.goes_on = False
                if is_set(self, WORDS, FLOOR, on_left.bit):
                    note(self, sweep.row, sweep.col, sweep.line * sweep.down, sweep.line * sweep.across)
            else:
                move(&on_right, right_step, 1)
                scan_line(self, sweep, 0, on_left)
                scan_line(self, sweep, 1, on_right)
        return sweep.goes_on

    cdef int look_from_corner(self, int32_t row, int32_t col) except -1 nogil:
        """Fill `seen`, looking only where a route that this corner's wall bends could go."""
        cdef Sweep sweeps[4]
        cdef int quadrant
        self.seen_count = 0
        self.look_along(row, col, sweeps)
        for quadrant in range(4):
            if is_stop(cursor_at(self, quadrant, kind_for(quadrant), row, col)):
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
                    spend(&self.meter, 256)
                    if ends.count > 2 * most:
                        break
            return None if ends.count > 2 * most else as_array(&ends).reshape(-1, 2)
        finally:
            free(ends.cells)

    def lengths(self, const int32_t[::1] cells, const int32_t[:, ::1] ends):
        """The length of each edge between these open cells. One that is not open raises ValueError."""
        cdef double[::1] lengths = np.empty(ends.shape[0])
        cdef int32_t one, other, first, last, row, col, rows, cols
        cdef Py_ssize_t edge
        with nogil:
            for edge in range(ends.shape[0]):
                one, other = ends[edge, 0], ends[edge, 1]
                if one == other or max(<uint32_t>one, <uint32_t>other) >= <size_t>cells.shape[0]:
                    raise ValueError("an edge does not join two nodes")
                first, last = min(cells[one], cells[other]), max(cells[one], cells[other])
                row, col = first // self.width, first % self.width
                rows, cols = last // self.width - row, last % self.width - col
                if not is_in_sight(self, WORDS, self.slanting, row, col, rows, cols):
                    raise ValueError("an edge runs through a wall")
                lengths[edge] = gap(self.slanting, rows, cols)
        return lengths.base
