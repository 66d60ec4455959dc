"""Jump point search for octile moves that cut no corners (Harabor and Grastien).

Among equally short routes, only those that go diagonally as early as they can are tried. Such a
route leaves a straight line only just past the end of a wall beside it. So A* queues those cells
alone, and finds them by scanning a plane of stop bits, 64 cells a word.

The ground may have spots, which are cells of another cost. Scans take a spot for a wall, and stop on the rim of
cells round it. From there and from the spot itself every move is tried, at its true price. Cheap spots lower the
bound by all that they could save, and a cell whose total then drops is queued anew.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs, free

from gridway._kernels.common.bit_scan cimport (
    DIAGONAL, FLOOR, bit_of, gap, is_in_sight, is_set, straight_steps, write_straight
)
from gridway._kernels.common.bucket_queue cimport Queue, free_queue, is_empty, pop, push, restart
from gridway._kernels.common.buffers cimport grown, lowest_bit
from gridway._kernels.common.cell_store cimport cost_at
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.searcher cimport BitScanner

cdef enum:
    SLANTED = 4  # Added to a heading: a diagonal that was put off.
    SETTLED = 8
    LONGEST_SLANT = 24  # After this many steps a diagonal waits its turn in the queue.
    STOPS = 1
    WORDS = 2
    PARTS = 256

cdef struct Node:
    double cost
    int32_t row, col
    uint32_t parent  # From there the route goes diagonally first, and then straight.
    int32_t heading


@cython.final
cdef class JumpPointSearch(BitScanner):
    cdef uint32_t[::1] node_at
    cdef int32_t goal_row, goal_col
    cdef Node* nodes  # Node 0 stands for none, and node 1 is the start.
    cdef size_t node_count, capacity
    cdef uint32_t found
    cdef double limit
    cdef Queue queue
    cdef bint has_spots
    cdef int32_t height
    cdef uint8_t[::1] spots_near  # By bit in the first plane: how many lie in its 3×3 block.
    cdef double plain, cheapest  # The cost of plain ground, and the least of any cell as a share of that.
    cdef int64_t shortfall  # The sum of what the cheap spots lack of the plain cost, in parts of it, rounded up.
    cdef double saving

    def __init__(self, planes, shape, double bucket_width, spots=None):
        """`planes` is what search.views.bit_planes.jump_planes returns. Without `spots`, costs are not read."""
        BitScanner.__init__(self, planes.copy(), shape)
        self.node_at = np.zeros(shape[0] * shape[1], np.uint32)
        self.queue.per_key = 1 / bucket_width
        self.nodes = <Node*>grown(NULL, &self.capacity, 3, sizeof(Node))
        self.has_spots, self.height = spots is not None, shape[0]
        if self.has_spots:
            self.plain, self.cheapest = spots.plain, spots.cheapest / spots.plain
            self.spots_near = np.zeros(len(planes) * 8, np.uint8)
            for cell, cost in zip(spots.cells.tolist(), spots.costs.tolist()):
                self.set_cell(cell, self.plain, cost)

    def __dealloc__(self):
        free(self.nodes)
        free_queue(&self.queue)

    cdef inline uint64_t is_open(self, int64_t bit) noexcept nogil:
        return is_set(self, WORDS, FLOOR, bit)

    cdef inline bint is_on_rim(self, int32_t row, int32_t col) noexcept nogil:
        return self.has_spots and self.spots_near[bit_of(self, 0, row, col)] != 0

    cdef inline void set_bit(self, int word, int64_t bit, uint64_t value) noexcept nogil:
        self.planes[WORDS * (bit >> 6) + word] ^= (is_set(self, WORDS, word, bit) ^ value) << (bit & 63)

    cdef inline int64_t shortfall_of(self, double cost) noexcept nogil:
        return PARTS - <int64_t>(cost / self.plain * PARTS * (1 - 1e-15)) if cost < self.plain else 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int32_t row = cell // self.width, col = cell % self.width, y, x
        cdef bint is_spot = self.has_spots and self.plain != after < INFINITY
        cdef int change = is_spot - (self.has_spots and self.plain != before < INFINITY), heading
        cdef int64_t bit, side
        self.shortfall += self.shortfall_of(after) - self.shortfall_of(before)
        self.saving = self.shortfall * DIAGONAL / PARTS
        for heading in range(4):
            self.set_bit(FLOOR, bit_of(self, heading, row, col), after < INFINITY and not is_spot)
        for y in range(row - 1, row + 2):
            for x in range(col - 1, col + 2):
                if change:
                    self.spots_near[bit_of(self, 0, y, x)] += change
                for heading in range(4):
                    bit, side = bit_of(self, heading, y, x), self.sideways[heading]
                    self.set_bit(STOPS, bit, 1 & (
                        self.is_on_rim(y, x) | ~self.is_open(bit)
                        | self.is_open(bit + side) & ~self.is_open(bit + side - 1)
                        | self.is_open(bit - side) & ~self.is_open(bit - side - 1)
                    ))
        return 0

    cdef inline int64_t next_stop(self, int64_t bit) noexcept nogil:
        """The first stop after this bit. The border is one, so there always is."""
        bit += 1
        cdef int64_t at = bit >> 6
        cdef uint64_t stops = self.planes[WORDS * at + STOPS] & ~<uint64_t>0 << (bit & 63)
        while stops == 0:
            at += 1
            stops = self.planes[WORDS * at + STOPS]
        return at << 6 | lowest_bit(stops)

    cdef inline double bound(self, int32_t row, int32_t col) noexcept nogil:
        cdef double direct = gap(True, row - self.goal_row, col - self.goal_col)
        return max(direct - self.saving, direct * self.cheapest) if self.shortfall else direct

    cdef inline int offer(self, uint32_t parent, int32_t row, int32_t col, double cost, int heading) except -1 nogil:
        cdef uint32_t index = self.node_at[row * self.width + col]
        if index == 0:
            index = self.node_at[row * self.width + col] = <uint32_t>self.node_count
            if index == self.capacity:
                self.nodes = <Node*>grown(self.nodes, &self.capacity, index + 1, sizeof(Node))
            self.node_count += 1
        elif self.nodes[index].cost <= cost:
            return 0
        self.nodes[index] = Node(cost, row, col, parent, heading)
        return push(&self.queue, max(cost + self.bound(row, col), self.queue.last), index)

    cdef inline int go_straight(
        self, uint32_t parent, int32_t row, int32_t col, double cost, int heading, int64_t bit
    ) except -1 nogil:
        cdef int64_t stop = self.next_stop(bit)
        cdef int32_t steps = <int32_t>(stop - bit)
        if self.is_open(stop):
            row, col = row + steps * self.down[heading], col + steps * self.right[heading]
            self.offer(parent, row, col, cost + steps, heading)
        return 0

    cdef inline int go_slanted(self, uint32_t parent, int32_t row, int32_t col, double cost, int left) except -1 nogil:
        cdef int right = (left + 1) & 3, steps
        cdef int32_t down = self.down[left] + self.down[right], across = self.right[left] + self.right[right]
        cdef int64_t on_left = bit_of(self, left, row, col), on_right = bit_of(self, right, row, col)
        cdef int64_t left_step = 1 + self.sideways[left], right_step = 1 - self.sideways[right]
        for steps in range(1, LONGEST_SLANT + 1):
            if not self.is_open(on_left + 1) & self.is_open(on_right + 1) & self.is_open(on_left + left_step):
                break
            on_left += left_step
            on_right += right_step
            row += down
            col += across
            cost += DIAGONAL
            if steps == LONGEST_SLANT or (row == self.goal_row and col == self.goal_col) or self.is_on_rim(row, col):
                return self.offer(parent, row, col, cost, left + SLANTED)
            self.go_straight(parent, row, col, cost, left, on_left)
            self.go_straight(parent, row, col, cost, right, on_right)
        return 0

    cdef inline double share_at(self, int32_t row, int32_t col) noexcept nogil:
        """A cell's cost as a share of the plain one."""
        if not (0 <= row < self.height and 0 <= col < self.width):
            return INFINITY
        return cost_at(self.cells, row * self.width + col) / self.plain

    cdef int step_along_rim(self, uint32_t index, Node node) except -1 nogil:
        cdef double shares[3][3]
        cdef int y, x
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

    cdef inline int expand(self, uint32_t index) except -1 nogil:
        cdef Node node = self.nodes[index]
        cdef int heading = node.heading & 3
        cdef int64_t bit = bit_of(self, heading, node.row, node.col), side = self.sideways[heading]
        cdef uint64_t ways, to_left, to_right
        # A bit for each straight way and each diagonal, counted clockwise from the heading.
        if self.is_on_rim(node.row, node.col):
            self.step_along_rim(index, node)
            ways = 0xFF * self.is_open(bit)
        elif index == 1:
            ways = 0xFF
        elif node.heading & SLANTED:
            ways = 0x13
        else:
            to_right = self.is_open(bit + side) & ~self.is_open(bit + side - 1)
            to_left = self.is_open(bit - side) & ~self.is_open(bit - side - 1)
            ways = to_right * 0x12 | to_left * 0x88 | self.is_open(bit + 1)
            ways &= 0x0F | (ways & 1) * (self.is_open(bit + side + 1) << 4 | self.is_open(bit - side + 1) << 7)
        while ways & 0x0F:
            heading = (node.heading + lowest_bit(ways)) & 3
            ways &= ways - 1
            self.go_straight(index, node.row, node.col, node.cost, heading, bit_of(self, heading, node.row, node.col))
        while ways:
            self.go_slanted(index, node.row, node.col, node.cost, (node.heading + lowest_bit(ways)) & 3)
            ways &= ways - 1
        return 0

    cdef int run(self) except -1 nogil:
        cdef uint32_t index
        while not is_empty(&self.queue):
            index = pop(&self.queue)
            if self.queue.last > self.limit:
                break
            if self.nodes[index].heading & SETTLED:
                continue
            if self.nodes[index].row == self.goal_row and self.nodes[index].col == self.goal_col:
                self.found = index
                break
            self.nodes[index].heading |= SETTLED
            self.expand(index)
            spend(&self.meter, 32)
        return 0

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int32_t row = start // self.width, col = start % self.width
        cdef size_t index
        cdef int heading
        cdef int64_t bit, straight, slanted
        cdef uint64_t before[4]
        for index in range(1, self.node_count):
            self.node_at[self.nodes[index].row * self.width + self.nodes[index].col] = 0
        self.node_count, self.found, self.limit = 1, 0, limit
        self.goal_row, self.goal_col = goal // self.width, goal % self.width
        restart(&self.queue, self.bound(row, col))
        self.offer(0, row, col, 0, 0)
        if self.queue.last <= limit and not self.shortfall and not self.is_on_rim(row, col) and is_in_sight(
            self, WORDS, True, row, col, self.goal_row - row, self.goal_col - col
        ):
            self.found = 2
            self.nodes[2] = Node(self.queue.last, self.goal_row, self.goal_col, 1, 0)
        else:
            # For this query the goal stops every scan.
            for heading in range(4):
                bit = bit_of(self, heading, self.goal_row, self.goal_col)
                before[heading] = self.planes[WORDS * (bit >> 6) + STOPS]
                self.planes[WORDS * (bit >> 6) + STOPS] |= <uint64_t>1 << (bit & 63)
            self.run()
            for heading in range(4):
                bit = bit_of(self, heading, self.goal_row, self.goal_col)
                self.planes[WORDS * (bit >> 6) + STOPS] = before[heading]
        if self.found == 0:
            return INFINITY
        if self.has_spots:
            return self.true_cost()
        self.tally(&straight, &slanted)
        return straight + slanted * sqrt(2)

    cdef double true_cost(self) noexcept nogil:
        """A node lies either on plain ground, as does all the way from its parent, or one step from that."""
        cdef Node* node = &self.nodes[self.found]
        cdef double cost = 0
        cdef int32_t rows, cols
        while node.parent:
            rows, cols = abs(node.row - self.nodes[node.parent].row), abs(node.col - self.nodes[node.parent].col)
            cost += (abs(rows - cols) + min(rows, cols) * sqrt(2)) * self.share_at(node.row, node.col)
            node = &self.nodes[node.parent]
        return cost

    cdef void tally(self, int64_t* straight, int64_t* slanted) noexcept nogil:
        cdef Node* node = &self.nodes[self.found]
        cdef Node* parent
        cdef int32_t rows, cols
        straight[0] = slanted[0] = 0
        while node.parent:
            parent = &self.nodes[node.parent]
            rows, cols = abs(node.row - parent.row), abs(node.col - parent.col)
            straight[0] += abs(rows - cols)
            slanted[0] += min(rows, cols)
            node = parent

    cdef int64_t count_steps(self) except -1 nogil:
        cdef int64_t straight, slanted
        self.tally(&straight, &slanted)
        return straight + slanted

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef Node* node = &self.nodes[self.found]
        cdef Node* parent
        cdef int32_t rows, cols
        while node.parent:
            parent = &self.nodes[node.parent]
            rows, cols = node.row - parent.row, node.col - parent.col
            steps -= straight_steps(True, rows, cols)
            write_straight(route + 2 * steps, 1, True, parent.row, parent.col, rows, cols)
            node = parent
        route[0], route[1] = node.row, node.col
        return 0
