"""Jump point search for octile moves that cut no corners, or for four moves (Harabor and Grastien).

Among equally short routes, only those that go diagonally as early as they can are tried. Such a
route leaves a straight line only just past the end of a wall beside it. So A* queues those cells
alone, and finds them by scanning a plane of stop bits, 64 cells a word.

With four moves, a step up or down takes the place of a diagonal one: routes take those as early as they can.

Nodes are expanded in batches and only roughly in order of f, so the search goes on until none is left whose f is
below the cost of the best route found.

The ground may have spots, which are cells of another cost. Scans take a spot for a wall, and stop on the rim of
cells round it. From there and from the spot itself every move is tried, at its true price. Cheap spots lower the
bound by all that they could save.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, nextafter, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs

from gridway._kernels.common.bit_scan cimport (
    DIAGONAL, FLOOR, bit_of, gap, is_in_sight, is_set, straight_steps, write_straight
)
from gridway._kernels.common.buffers cimport lowest_bit
from gridway._kernels.common.cell_store cimport cost_at
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.searcher cimport BitScanner
from gridway._kernels.uniform.jump_frontier cimport (
    Frontier, Node, add, append, free_frontier, least_far, raise_threshold, reserve, restart
)
from gridway._kernels.uniform.jump_planes cimport STOPS, WORDS, fill_planes, is_open, mark_events, steps_to_stop

cdef enum:
    WEST = 2
    SLANTED = 4  # Added to a heading: a diagonal that was put off.
    LONGEST_SLANT = 48  # After this many steps a diagonal waits its turn in the queue.
    PARTS = 256
    BATCH = 32
    MOST_JUMPS = 16 * LONGEST_SLANT
    # The near pile spans a band of f, which grows with the detour so far. A wider one wastes more expansions.
    BANDS_A_DETOUR = 16
    WIDEST_BAND = 64

cdef double TIED_BAND = 0.25

# From a node, some steps along a diagonal and then some straight on.
cdef struct Jump:
    uint64_t way  # From the top: the node in 32 bits, the diagonal's steps, the diagonal in 4 and the heading in 4.
    int64_t steps

# A diagonal, or with four moves a run up or down, and the two headings that are scanned from it.
cdef struct Slant:
    int32_t down, right
    int32_t headings[2]
    int64_t strides[2]


cdef inline bint has_bit(const uint64_t* words, int64_t bit) noexcept nogil:
    return words[bit >> 6] >> (bit & 63) & 1


@cython.final
cdef class JumpPointSearch(BitScanner):
    cdef bint slanting
    cdef uint64_t[::1] events
    cdef Slant slants[4]
    cdef int32_t goal_row, goal_col
    cdef Frontier frontier  # Node 1 is the start.
    cdef uint32_t found
    cdef double cutoff  # Only a node whose f is less can lead to a better route.
    cdef bint has_spots
    cdef int32_t height
    cdef uint8_t[::1] spots_near  # By bit in the first plane: how many lie in its 3×3 block.
    cdef double plain, cheapest  # The cost of plain ground, and the least of any cell as a share of that.
    cdef int64_t shortfall  # The sum of what the cheap spots lack of the plain cost, in parts of it, rounded up.
    cdef double saving

    def __init__(self, floor, transposed, shape, spots=None):
        """The floors are from search.views.bit_planes. With none `transposed`, there are four moves.

        Without `spots`, costs are not read.
        """
        cdef bint slanting = transposed is not None
        cdef int64_t plane = WORDS * floor.size // 8, bits = 8 * floor.size, planes = 4 if slanting else 2, first
        cdef int left, hand, heading
        cdef Slant* slant
        BitScanner.__init__(self, np.empty(planes * plane, np.uint64), shape)
        self.slanting, self.events = slanting, np.empty(planes * plane // WORDS, np.uint64)
        fill_planes(&self.planes[0], &self.planes[planes // 2 * plane], floor)
        if slanting:
            fill_planes(&self.planes[plane], &self.planes[3 * plane], transposed)
        else:
            # Only east and west are scanned, so west takes the place of south.
            self.origin[WEST] -= bits
        for first in range(planes):
            # The words at either end are border, which no scan reaches.
            self.update_events(first * bits + 128, (first + 1) * bits - 65)
        for left in range(4):
            slant = &self.slants[left]
            slant.down = self.down[left] + slanting * self.down[(left + 1) & 3]
            slant.right = self.right[left] + slanting * self.right[(left + 1) & 3]
            for hand in range(2):
                heading = slant.headings[hand] = (left + hand) & 3 if slanting else 2 * hand
                slant.strides[hand] = slant.down * self.per_row[heading] + slant.right * self.per_col[heading]
        self.has_spots, self.height = spots is not None, shape[0]
        if self.has_spots:
            self.plain, self.cheapest = spots.plain, spots.cheapest / spots.plain
            self.spots_near = np.zeros(floor.size * 8, np.uint8)
            for cell, cost in zip(spots.cells.tolist(), spots.costs.tolist()):
                self.set_cell(cell, self.plain, cost)

    def __dealloc__(self):
        free_frontier(&self.frontier)

    cdef inline uint64_t is_floor(self, int64_t bit) noexcept nogil:
        return is_open(&self.planes[0], bit)

    cdef inline bint is_on_rim(self, int32_t row, int32_t col) noexcept nogil:
        return self.has_spots and self.spots_near[bit_of(self, 0, row, col)] != 0

    cdef inline void set_bit(self, int word, int64_t bit, uint64_t value) noexcept nogil:
        self.planes[WORDS * (bit >> 6) + word] ^= (is_set(self, WORDS, word, bit) ^ value) << (bit & 63)

    cdef inline int64_t shortfall_of(self, double cost) noexcept nogil:
        return PARTS - <int64_t>(cost / self.plain * PARTS * (1 - 1e-15)) if cost < self.plain else 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int32_t row = cell // self.width, col = cell % self.width, y, x
        cdef bint is_spot = self.has_spots and self.plain != after < INFINITY
        cdef int change = is_spot - (self.has_spots and self.plain != before < INFINITY), turn, heading
        cdef int64_t centre, bit, side
        self.shortfall += self.shortfall_of(after) - self.shortfall_of(before)
        self.saving = self.shortfall * DIAGONAL / PARTS
        if change:
            for y in range(row - 1, row + 2):
                for x in range(col - 1, col + 2):
                    self.spots_near[bit_of(self, 0, y, x)] += change
        for turn in range(2 << self.slanting):
            heading = turn << (1 - self.slanting)
            centre, side = bit_of(self, heading, row, col), self.sideways[heading]
            self.set_bit(FLOOR, centre, after < INFINITY and not is_spot)
            for y in range(row - 1, row + 2):
                for x in range(col - 1, col + 2):
                    bit = bit_of(self, heading, y, x)
                    self.set_bit(STOPS, bit, 1 & (
                        self.is_on_rim(y, x) | ~self.is_floor(bit)
                        | self.is_floor(bit + side) & ~self.is_floor(bit + side - 1)
                        | self.is_floor(bit - side) & ~self.is_floor(bit - side - 1)
                    ))
            for y in range(-1, 2):
                self.update_events(centre + y * side - 1, centre + y * side + 1)
        return 0

    cdef void update_events(self, int64_t first, int64_t last) noexcept nogil:
        mark_events(&self.planes[0], &self.events[0], self.slanting, first, last)

    cdef inline double bound(self, int32_t row, int32_t col) noexcept nogil:
        cdef double direct = gap(self.slanting, row - self.goal_row, col - self.goal_col)
        return max(direct - self.saving, direct * self.cheapest) if self.shortfall else direct

    cdef inline void offer(self, uint32_t parent, int32_t row, int32_t col, double cost, int heading) noexcept nogil:
        cdef bint is_better = add(&self.frontier, Node(cost, cost + self.bound(row, col), row, col, parent, heading))
        if (row ^ self.goal_row | col ^ self.goal_col) == 0 and is_better and cost < self.cutoff:
            self.found, self.cutoff = <uint32_t>self.frontier.count - 1, cost

    cdef inline Node node_after(self, const Jump* jump) noexcept nogil:
        cdef Node* parent = self.frontier.nodes + (jump.way >> 32)
        cdef Slant* slant = &self.slants[jump.way >> 4 & 3]
        cdef int32_t slanted = <uint32_t>jump.way >> 8, straight = <int32_t>jump.steps
        cdef int32_t row = parent.row + slanted * slant.down + straight * self.down[jump.way & 3]
        cdef int32_t col = parent.col + slanted * slant.right + straight * self.right[jump.way & 3]
        cdef double cost = parent.cost + (slanted * (DIAGONAL if self.slanting else 1) + straight)
        return Node(cost, cost + self.bound(row, col), row, col, jump.way >> 32, jump.way & 7)

    cdef int land(self, const Jump* jump, const Jump* end) except -1 nogil:
        cdef Node node
        reserve(&self.frontier, end - jump)
        while jump != end:
            node = self.node_after(jump)
            self.offer(node.parent, node.row, node.col, node.cost, node.heading)
            jump += 1
        return 0

    cdef inline Jump* go_straight(self, Jump* jump, uint64_t way, int64_t bit) noexcept nogil:
        """Write a jump, and move past it unless it ends in a wall."""
        cdef const uint64_t* planes = &self.planes[0]
        cdef int64_t steps = steps_to_stop(planes, bit)
        jump[0] = Jump(way, steps)
        return jump + is_open(planes, bit + steps)

    cdef Jump* go_slanted(self, Jump* jump, uint64_t way) noexcept nogil:
        cdef const uint64_t* planes = &self.planes[0]
        cdef Node* node = self.frontier.nodes + (way >> 32)
        cdef Slant slant = self.slants[way >> 4 & 3]
        cdef int64_t on_left = bit_of(self, slant.headings[0], node.row, node.col), ahead = self.slanting
        cdef int64_t on_right = bit_of(self, slant.headings[1], node.row, node.col)
        cdef int64_t last = on_left + self.steps_to_pause(node, &slant) * slant.strides[0]
        cdef const uint64_t* events = &self.events[0]
        while is_open(planes, on_left + ahead) and is_open(planes, on_right + ahead):
            while True:
                on_left, on_right, way = on_left + slant.strides[0], on_right + slant.strides[1], way + (1 << 8)
                if has_bit(events, on_left) or has_bit(events, on_right) or on_left == last:
                    break
            if not is_open(planes, on_left):
                break
            if on_left == last:
                jump[0] = Jump(way | way >> 4 & 3 | SLANTED, 0)
                return jump + 1
            if has_bit(events, on_left):
                jump = self.go_straight(jump, way | slant.headings[0], on_left)
            if has_bit(events, on_right):
                jump = self.go_straight(jump, way | slant.headings[1], on_right)
        return jump

    cdef inline int32_t steps_to_pause(self, Node* node, Slant* slant) noexcept nogil:
        """How far along a diagonal a node must be made, walls aside: at the goal, on a rim, or at the longest."""
        cdef int32_t rows = self.goal_row - node.row, cols = self.goal_col - node.col, row, col, step
        cdef int32_t steps = rows * slant.down
        if cols != steps * slant.right or not 0 < steps < LONGEST_SLANT:
            steps = LONGEST_SLANT
        if self.has_spots:
            for step in range(1, steps):
                row, col = node.row + step * slant.down, node.col + step * slant.right
                if self.is_on_rim(row, col) or not self.is_floor(bit_of(self, 0, row, col)):
                    return step
        return steps

    cdef inline double share_at(self, int32_t row, int32_t col) noexcept nogil:
        """A cell's cost as a share of the plain one."""
        if not (0 <= row < self.height and 0 <= col < self.width):
            return INFINITY
        return cost_at(self.cells, row * self.width + col) / self.plain

    cdef int step_along_rim(self, uint32_t index, Node node) except -1 nogil:
        cdef double shares[3][3]
        cdef int y, x
        reserve(&self.frontier, 8)
        for y in range(3):
            for x in range(3):
                shares[y][x] = self.share_at(node.row + y - 1, node.col + x - 1)
        for y in range(3):
            for x in range(3):
                if shares[y][x] + shares[y][1] + shares[1][x] < INFINITY and (y != 1 or x != 1):
                    if self.is_on_rim(node.row + y - 1, node.col + x - 1):
                        self.offer(
                            index, node.row + y - 1, node.col + x - 1,
                            node.cost + shares[y][x] * (1 if y == 1 or x == 1 else DIAGONAL), 0,
                        )
        return 0

    cdef inline int ways_from(self, uint32_t index, Node node) except -1 nogil:
        """A bit for each straight way and each diagonal, counted clockwise from the node's heading."""
        cdef int64_t bit = bit_of(self, node.heading & 3, node.row, node.col), side = self.sideways[node.heading & 3]
        if self.is_on_rim(node.row, node.col):
            self.step_along_rim(index, node)
            return 0xFF * self.is_floor(bit)
        if index == 1:
            return 0xFF if self.slanting else 0xA5
        if node.heading & SLANTED:
            return 0x13 if self.slanting else 0x1A
        cdef uint64_t to_right = self.is_floor(bit + side) & ~self.is_floor(bit + side - 1)
        cdef uint64_t to_left = self.is_floor(bit - side) & ~self.is_floor(bit - side - 1)
        cdef uint64_t ahead = self.is_floor(bit + 1)
        if not self.slanting:
            return ahead | to_right << 5 | to_left << 7
        return ahead * (1 | to_right << 4 | to_left << 7) | to_right << 1 | to_left << 3

    cdef int expand(self, size_t first, size_t count, bint is_maze) except -1 nogil:
        """Expand some of the near pile, which may move meanwhile."""
        cdef Jump jumps[MOST_JUMPS]
        cdef Jump* jump = jumps
        cdef size_t at
        cdef uint64_t index, ways, heading
        cdef uint32_t batch[BATCH]
        cdef Jump* first_jump
        cdef Node node
        for at in range(count):
            batch[at] = self.frontier.near.cells[first + at]
        for at in range(count):
            index = batch[at]
            node = self.frontier.nodes[index]
            while node.f < self.cutoff:
                if jump - jumps > MOST_JUMPS - 8 * LONGEST_SLANT:
                    self.land(jumps, jump)
                    jump = jumps
                ways, first_jump = self.ways_from(index, node), jump
                while ways & 15:
                    heading, ways = (node.heading + lowest_bit(ways)) & 3, ways & ways - 1
                    jump = self.go_straight(jump, index << 32 | heading, bit_of(self, heading, node.row, node.col))
                while ways:
                    heading, ways = (node.heading + lowest_bit(ways)) & 3, ways & ways - 1
                    jump = self.go_slanted(jump, index << 32 | heading << 4)
                if not is_maze or jump != first_jump + 1:
                    break
                # An only successor is expanded at once, without asking whether its cell is known.
                node = self.node_after(first_jump)
                if node.f > self.frontier.threshold or (node.row == self.goal_row and node.col == self.goal_col):
                    break
                jump, index = first_jump, append(&self.frontier, node)
        self.land(jumps, jump)
        return spend(&self.meter, 16 * count)

    cdef int run(self) except -1 nogil:
        cdef Frontier* frontier = &self.frontier
        cdef double direct = frontier.threshold, least = direct, band = 0
        cdef size_t head, count
        while least < self.cutoff:
            head = 0
            while head < frontier.near.count and least < self.cutoff:
                if band < TIED_BAND:
                    # Nearly all are tied, so the newest goes first and dives for the goal.
                    frontier.near.count -= 1
                    self.expand(frontier.near.count, 1, False)
                else:
                    count = min(frontier.near.count - head, <size_t>BATCH)
                    self.expand(head, count, band == WIDEST_BAND and not self.has_spots)
                    head += count
            least = least_far(frontier)
            band = min((least - direct) / BANDS_A_DETOUR, <double>WIDEST_BAND)
            spend(&self.meter, frontier.far.count)
            raise_threshold(frontier, least + max(band, 0), self.cutoff)
        return 0

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int32_t row = start // self.width, col = start % self.width
        cdef int turn, heading
        cdef int64_t bit, straight, slanted
        cdef uint64_t before[4]
        self.found, self.cutoff = 0, nextafter(limit, INFINITY)
        self.goal_row, self.goal_col = goal // self.width, goal % self.width
        cdef double direct = self.bound(row, col)
        restart(&self.frontier, direct)
        self.offer(0, row, col, 0, 0)
        if self.slanting and not self.shortfall and not self.is_on_rim(row, col) and is_in_sight(
            self, WORDS, True, row, col, self.goal_row - row, self.goal_col - col
        ):
            self.offer(1, self.goal_row, self.goal_col, direct, 0)
        else:
            # For this query the goal stops every scan.
            for turn in range(2 << self.slanting):
                heading = turn << (1 - self.slanting)
                bit = bit_of(self, heading, self.goal_row, self.goal_col)
                before[heading] = is_set(self, WORDS, STOPS, bit)
                self.set_bit(STOPS, bit, 1)
                self.update_events(bit, bit)
            self.run()
            for turn in range(2 << self.slanting):
                heading = turn << (1 - self.slanting)
                bit = bit_of(self, heading, self.goal_row, self.goal_col)
                self.set_bit(STOPS, bit, before[heading])
                self.update_events(bit, bit)
        if self.found == 0:
            return INFINITY
        if self.has_spots:
            return self.true_cost()
        self.tally(&straight, &slanted)
        return straight + slanted * sqrt(2)

    cdef double true_cost(self) noexcept nogil:
        """A node lies either on plain ground, as does all the way from its parent, or one step from that."""
        cdef Node* node = &self.frontier.nodes[self.found]
        cdef double cost = 0
        cdef Node* parent
        cdef int32_t rows, cols
        while node.parent:
            parent = &self.frontier.nodes[node.parent]
            rows, cols = abs(node.row - parent.row), abs(node.col - parent.col)
            cost += (abs(rows - cols) + min(rows, cols) * sqrt(2)) * self.share_at(node.row, node.col)
            node = parent
        return cost

    cdef void tally(self, int64_t* straight, int64_t* slanted) noexcept nogil:
        cdef Node* node = &self.frontier.nodes[self.found]
        cdef Node* parent
        cdef int32_t rows, cols
        straight[0] = slanted[0] = 0
        while node.parent:
            parent = &self.frontier.nodes[node.parent]
            rows, cols = abs(node.row - parent.row), abs(node.col - parent.col)
            straight[0] += abs(rows - cols) if self.slanting else rows + cols
            slanted[0] += min(rows, cols) * self.slanting
            node = parent

    cdef int64_t count_steps(self) except -1 nogil:
        cdef int64_t straight, slanted
        self.tally(&straight, &slanted)
        return straight + slanted

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef Node* node = &self.frontier.nodes[self.found]
        cdef Node* parent
        cdef int32_t rows, cols
        while node.parent:
            parent = &self.frontier.nodes[node.parent]
            rows, cols = node.row - parent.row, node.col - parent.col
            if not self.slanting:
                # Up or down first is across first, when written from the far end.
                write_straight(route + 2 * steps, -1, False, node.row, node.col, -rows, -cols)
            steps -= straight_steps(self.slanting, rows, cols)
            if self.slanting:
                write_straight(route + 2 * steps, 1, True, parent.row, parent.col, rows, cols)
            node = parent
        route[0], route[1] = node.row, node.col
        return 0
