"""Finds the corners that a cell sees directly: a subgoal graph (Uras, Koenig and Hernández), tangent edges only.

A corner is an open cell diagonally next to a wall, with the two cells between them open. Some best
route between any two cells bends only at corners, and from each it goes to one in direct sight:
every shortest route between the two on open ground is open here too.

A route heading into a quadrant can be bent only by a wall to its side, never by one ahead or
behind. So each quadrant looks for just one of the two kinds of corner. Without that, two facing
staircases would be joined step to step.

A quadrant is swept in lines that begin on its diagonal or, with four moves, on its right edge. Each line ends at a
stop, which is a wall or a corner of that kind, and no line sees farther than the one before it. A stop is encoded as a
*mark*: twice the steps to it, plus one for a wall. Stops cannot be predicted, so a sweep branches only to finish.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free

from gridway._kernels.common.bit_scan cimport gap, is_in_sight
from gridway._kernels.common.buffers cimport Stack, lowest_bit, prefetch, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.searcher cimport BitScanner
from gridway._kernels.index.corners.mutable_graph cimport as_array

cdef enum:
    PLANE_BORDER = 8
    CORNER_HERE = 0
    WALL_NEXT = 3

cdef extern from "diagonal_sweep.h" nogil:
    ctypedef struct Cursor:
        const uint64_t* row
        int64_t place, rows, step

    bint has_avx2()
    int64_t* sweep_diagonal(
        bint use_avx2, int64_t* seen, int64_t point, const Cursor* left, const Cursor* right, int turn, int64_t, int64_t
    )

# The first stop after a cell.
cdef struct Ray:
    Cursor at
    int64_t mark


cdef inline uint32_t spread(uint32_t bits) noexcept nogil:
    """Move each of 16 bits to twice its position."""
    bits = (bits | bits << 8) & 0x00FF00FFU
    bits = (bits | bits << 4) & 0x0F0F0F0FU
    bits = (bits | bits << 2) & 0x33333333U
    return (bits | bits << 1) & 0x55555555U


def fill_lanes(const uint8_t[:, ::1] floor, const uint8_t[:, ::1] stops, uint64_t[:, ::1] lanes):
    """Fill the lanes. Each is 16 columns wide and is stored row by row, so that a sweep reads adjacent words.

    A word has two bits per column, for a corner and for a wall. Above them is the mark of the first stop past the lane.
    """
    cdef Py_ssize_t row, lane, last = floor.shape[1] - 1
    cdef uint32_t is_open, is_stop, bits
    cdef uint64_t beyond
    with nogil:
        for row in range(floor.shape[0]):
            beyond = 32
            for lane in reversed(range(lanes.shape[0])):
                # The last byte is border, which will do for one past it too.
                is_open = floor[row, 2 * lane] | floor[row, min(2 * lane + 1, last)] << 8
                is_stop = stops[row, 2 * lane] | stops[row, min(2 * lane + 1, last)] << 8
                bits = spread(is_open & is_stop) | spread(is_open ^ 0xFFFF) << 1
                lanes[lane, row] = beyond << 32 | bits
                beyond = 32 + (<uint64_t>lowest_bit(bits) if bits else beyond)


def corner_ranks(const int32_t[::1] cells, int64_t size):
    """Return the tables that `node_at` reads, for nodes at these distinct cells of a grid of this size."""
    cdef uint64_t[::1] ranks = np.zeros(size // 32 + 1, np.uint64)
    cdef int32_t[::1] node_by_rank = np.empty(cells.shape[0], np.int32)
    cdef Py_ssize_t at
    for at in range(cells.shape[0]):
        ranks[cells[at] >> 5] |= <uint64_t>1 << (cells[at] & 31)
    for at in range(1, ranks.shape[0]):
        ranks[at] |= (rank_in(ranks[at - 1], 31) + (ranks[at - 1] >> 31 & 1)) << 32
    for at in range(cells.shape[0]):
        node_by_rank[rank_in(ranks[cells[at] >> 5], cells[at])] = <int32_t>at
    return ranks.base, node_by_rank.base


cdef inline Cursor cursor_at(CornerSight sight, int heading, int kind, int64_t row, int64_t col) noexcept nogil:
    row, col = row + PLANE_BORDER, col + PLANE_BORDER
    if heading & 2:
        row, col = sight.plane_rows[0] - 1 - row, sight.plane_rows[1] - 1 - col
    if heading & 1:
        row, col = col, row
    cdef int64_t step = point_at(heading & 1, ~heading & 1) * (1 - (heading & 2))
    return Cursor(&sight.lanes[sight.first_lane[heading][kind] + row], 2 * col, sight.plane_rows[heading & 1], step)


cdef inline const uint64_t* word_at(Cursor at, int64_t sideways, int64_t forward) noexcept nogil:
    return at.row + sideways + ((at.place + 2 * forward) >> 5) * at.rows


cdef inline int64_t mark_from(Cursor at, int64_t sideways, int64_t forward) noexcept nogil:
    """Return the mark of the first stop at or after the cell at this offset."""
    cdef uint64_t word = word_at(at, sideways, forward)[0]
    cdef int64_t shift = (at.place + 2 * forward) & 31
    cdef uint64_t bits = <uint32_t>word >> shift
    return (lowest_bit(bits | <uint64_t>1 << 32) & 31) + ((<int64_t>(word >> 32) - shift) & -<int64_t>(bits == 0))


cdef inline int64_t* note(int64_t* seen, int64_t point, int64_t step, int64_t mark, int64_t* reach) noexcept nogil:
    """Add the stop that ends a line if it is a corner whose mark is below `reach`, and shorten `reach` to it."""
    seen[0] = point + (mark >> 1) * step
    seen += (mark < reach[0]) & ~mark
    reach[0] = min(reach[0], mark & ~1)
    return seen


cdef inline int64_t* look_along(
    CornerSight sight, int64_t* seen, int32_t row, int32_t col, int heading, Ray* rays
) noexcept nogil:
    """Add the first corner along a heading, and fill in its ray for each kind."""
    cdef int kind
    for kind in range(2):
        rays[kind].at = cursor_at(sight, heading, kind, row, col)
        rays[kind].mark = 2 + mark_from(rays[kind].at, 0, 1)
        prefetch(word_at(rays[kind].at, 12 - 24 * kind, 12))
    cdef int64_t nearest = min(rays[0].mark, rays[1].mark), reach = nearest + 1
    return note(seen, point_at(row, col), rays[0].at.step, nearest, &reach)


cdef inline int64_t* sweep(
    CornerSight sight, int64_t* seen, int64_t point, Ray* left_edge, Ray* right_edge, int turn
) noexcept nogil:
    """Add the corners within a quadrant. From one line to the next, the rows of its planes change by `turn`."""
    cdef Cursor* left = &left_edge.at
    cdef Cursor* right = &right_edge.at
    cdef int64_t left_mark = left_edge.mark, right_mark = right_edge.mark
    cdef int64_t left_reach = left_mark & ~1, right_reach = right_mark & ~1, line = 0
    if not sight.slanting:
        while left_reach > 2 and 2 * line + 2 < right_reach:
            line, point = line + 1, point + right.step
            seen = note(seen, point, left.step, 2 + mark_from(left[0], turn * line, 1), &left_reach)
        return seen
    if left_mark == WALL_NEXT or right_mark == WALL_NEXT:
        return seen
    return sweep_diagonal(not sight.is_baseline and has_avx2(), seen, point, left, right, turn, left_mark, right_mark)


cdef class CornerSight(BitScanner):
    def __init__(self, bits, shape, ranks, bint slanting):
        """`bits` is a search.views.bit_planes.CornerBits, and `ranks` is from corner_ranks, for every corner."""
        BitScanner.__init__(self, bits.planes, shape)
        self.lanes, self.slanting = bits.lanes, slanting
        self.ranks, self.node_by_rank = ranks
        self.plane_rows = [self.per_col[1], self.per_row[0]]
        # Each corner that an eighth of the view adds is on a later line than the last, and nearer along it.
        self.seen = np.empty(8 * (min(shape) + 2), np.int64)
        first = 0
        for heading in range(4):
            for kind in range(2):
                self.first_lane[heading][kind] = first
                first += self.plane_rows[heading & 1] * ((self.plane_rows[~heading & 1] + 15) // 16)

    cdef void look_around(self, int32_t row, int32_t col, bint is_corner) noexcept nogil:
        """Add the visible corners to `seen`. From a corner, look only where a route that bends at its wall could go."""
        cdef int64_t* first = &self.seen[0]
        cdef int64_t* seen = first + self.seen_count
        cdef Ray rays[4][2]
        cdef Ray* left
        cdef int quadrant, kind
        # Unrolled, so that the compiler can specialise the arithmetic for each plane.
        seen = look_along(self, seen, row, col, 0, rays[0])
        seen = look_along(self, seen, row, col, 1, rays[1])
        seen = look_along(self, seen, row, col, 2, rays[2])
        seen = look_along(self, seen, row, col, 3, rays[3])
        for quadrant in range(4):
            kind = quadrant & 1
            left = &rays[quadrant][kind]
            if not is_corner or mark_from(left.at, 0, 0) == CORNER_HERE:
                seen = sweep(self, seen, point_at(row, col), left, &rays[(quadrant + 1) & 3][kind], 1 - 2 * kind)
        self.seen_count = seen - first

    def edges(self, const int32_t[::1] cells, size_t most):
        """Return the pairs of corners that see each other, or None if there are too many. `cells` must be sorted."""
        cdef Stack ends = Stack(NULL, 0, 0)
        cdef int32_t node
        cdef int64_t at, corner
        try:
            with nogil:
                for node in range(<int32_t>cells.shape[0]):
                    corner, self.seen_count = point_at(cells[node] // self.width, cells[node] % self.width), 0
                    self.look_around(row_of(corner), col_of(corner), True)
                    for at in range(self.seen_count):
                        if self.seen[at] > corner:
                            stack_up(&ends, node)
                            stack_up(&ends, node_at(self, cell_at(self, self.seen[at])))
                    spend(&self.meter, 256)
                    if ends.count > 2 * most:
                        break
            return None if ends.count > 2 * most else as_array(&ends).reshape(-1, 2)
        finally:
            free(ends.cells)

    def lengths(self, const int32_t[::1] cells, const int32_t[:, ::1] ends):
        """Return the length of each edge between these open cells. Raise ValueError if an edge is blocked."""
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
