"""Jump point search for octile moves that cut no corners (Harabor and Grastien).

Among equally short routes, only those that go diagonally as early as they can are tried. Such a
route leaves a straight line only just past the end of a wall beside it. So A* queues those cells
alone, and finds them by scanning a plane of stop bits, 64 cells a word.

There is a plane for each heading (east, south, west, north), turned so that a scan always runs
toward higher bits. A diagonal is known by the heading to its left.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport abs, free

from gridway._kernels.queue cimport Queue, free_queue, is_empty, pop, push, restart
from gridway._kernels.searcher cimport Searcher, spend
from gridway._kernels.support cimport grown, lowest_bit

cdef extern from *:
    # Within 1e-11 of the square root of 2, and short enough that sums are exact and ties are real.
    const double DIAGONAL "(3037000500.0 / 2147483648.0)"

cdef enum:
    BORDER = 8
    SLANTED = 4  # Added to a heading: a diagonal that was put off.
    SETTLED = 8
    LONGEST_SLANT = 24  # After this many steps a diagonal waits its turn in the queue.
    STOPS = 0
    FLOOR = 1

cdef int32_t[4] DOWN = [0, 1, 0, -1]
cdef int32_t[4] RIGHT = [1, 0, -1, 0]

cdef struct Node:
    double cost
    int32_t row, col
    uint32_t parent  # From there the route goes diagonally first, and then straight.
    int32_t heading


cdef inline int32_t sign(int32_t number) noexcept nogil:
    return (number > 0) - (number < 0)


@cython.final
cdef class Jumps(Searcher):
    cdef uint64_t[::1] planes  # Words of stops and of floor in turn.
    cdef uint32_t[::1] node_at
    cdef int64_t origin[4]
    cdef int64_t per_row[4]
    cdef int64_t per_col[4]
    cdef int64_t sideways[4]  # The way to the right of each heading, in its own plane.
    cdef int32_t width, goal_row, goal_col
    cdef Node* nodes  # Node 0 stands for none, and node 1 is the start.
    cdef size_t node_count, capacity
    cdef uint32_t found
    cdef double limit
    cdef Queue queue

    def __init__(self, planes, shape, padded_shape, double bucket_width):
        """`planes` is what core.padding.stop_planes returns."""
        cdef int64_t height = padded_shape[0], width = padded_shape[1], size = height * width
        self.columns = 2
        self.planes = planes.copy()
        self.width = shape[1]
        self.node_at = np.zeros(shape[0] * shape[1], np.uint32)
        self.per_row = [width, 1, -width, -1]
        self.per_col = [1, height, -1, -height]
        self.sideways = [width, -height, width, -height]
        self.origin = [0, size, 3 * size - 1, 4 * size - 1]
        for heading in range(4):
            self.origin[heading] += BORDER * (self.per_row[heading] + self.per_col[heading])
        self.queue.per_key = 1 / bucket_width
        self.nodes = <Node*>grown(NULL, &self.capacity, 3, sizeof(Node))

    def __dealloc__(self):
        free(self.nodes)
        free_queue(&self.queue)

    cdef inline int64_t bit_of(self, int heading, int32_t row, int32_t col) noexcept nogil:
        return self.origin[heading] + row * self.per_row[heading] + col * self.per_col[heading]

    cdef inline uint64_t is_open(self, int64_t bit) noexcept nogil:
        return self.planes[2 * (bit >> 6) + FLOOR] >> (bit & 63) & 1

    cdef inline int64_t next_stop(self, int64_t bit) noexcept nogil:
        """The first wall, jump point or goal after this bit."""
        bit += 1
        cdef int64_t word = bit >> 6
        cdef uint64_t stops = self.planes[2 * word + STOPS] & ~<uint64_t>0 << (bit & 63)
        while stops == 0:
            word += 1
            stops = self.planes[2 * word + STOPS]
        return word << 6 | lowest_bit(stops)

    cdef inline double bound(self, int32_t row, int32_t col) noexcept nogil:
        cdef int32_t rows = abs(row - self.goal_row), cols = abs(col - self.goal_col)
        return rows + cols + (DIAGONAL - 2) * min(rows, cols)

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
            self.offer(parent, row + steps * DOWN[heading], col + steps * RIGHT[heading], cost + steps, heading)
        return 0

    cdef inline int go_slanted(self, uint32_t parent, int32_t row, int32_t col, double cost, int left) except -1 nogil:
        cdef int right = (left + 1) & 3, steps
        cdef int32_t down = DOWN[left] + DOWN[right], across = RIGHT[left] + RIGHT[right]
        cdef int64_t on_left = self.bit_of(left, row, col), on_right = self.bit_of(right, row, col)
        cdef int64_t left_step = 1 + self.sideways[left], right_step = 1 - self.sideways[right]
        for steps in range(1, LONGEST_SLANT + 1):
            if not self.is_open(on_left + 1) & self.is_open(on_right + 1) & self.is_open(on_left + left_step):
                break
            on_left += left_step
            on_right += right_step
            row += down
            col += across
            cost += DIAGONAL
            if steps == LONGEST_SLANT or (row == self.goal_row and col == self.goal_col):
                return self.offer(parent, row, col, cost, left + SLANTED)
            self.go_straight(parent, row, col, cost, left, on_left)
            self.go_straight(parent, row, col, cost, right, on_right)
        return 0

    cdef inline int expand(self, uint32_t index) except -1 nogil:
        cdef Node node = self.nodes[index]
        cdef int heading = node.heading & 3
        cdef int64_t bit = self.bit_of(heading, node.row, node.col), side = self.sideways[heading]
        cdef uint64_t ways, to_left, to_right
        # A bit for each straight way and each diagonal, counted clockwise from the heading.
        if index == 1:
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
            self.go_straight(index, node.row, node.col, node.cost, heading, self.bit_of(heading, node.row, node.col))
        while ways:
            self.go_slanted(index, node.row, node.col, node.cost, (node.heading + lowest_bit(ways)) & 3)
            ways &= ways - 1
        return 0

    cdef bint is_in_sight(self, int32_t row, int32_t col) noexcept nogil:
        """Whether the goal can be reached with no detour, going diagonally first."""
        cdef int64_t bit = self.bit_of(0, row, col), down, right
        while row != self.goal_row or col != self.goal_col:
            down, right = sign(self.goal_row - row), sign(self.goal_col - col)
            row += <int32_t>down
            col += <int32_t>right
            down *= self.per_row[0]
            if not self.is_open(bit + down) & self.is_open(bit + right) & self.is_open(bit + down + right):
                return False
            bit += down + right
        return True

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
            spend(self, 32)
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
        if self.queue.last <= limit and self.is_in_sight(row, col):
            self.found = 2
            self.nodes[2] = Node(self.queue.last, self.goal_row, self.goal_col, 1, 0)
        else:
            # For this query the goal stops every scan.
            for heading in range(4):
                bit = self.bit_of(heading, self.goal_row, self.goal_col)
                before[heading] = self.planes[2 * (bit >> 6) + STOPS]
                self.planes[2 * (bit >> 6) + STOPS] |= <uint64_t>1 << (bit & 63)
            self.run()
            for heading in range(4):
                bit = self.bit_of(heading, self.goal_row, self.goal_col)
                self.planes[2 * (bit >> 6) + STOPS] = before[heading]
        if self.found == 0:
            return INFINITY
        self.tally(&straight, &slanted)
        return straight + slanted * sqrt(2)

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
        cdef int32_t rows, cols, down, right, step
        while node.parent:
            parent = &self.nodes[node.parent]
            rows, cols = abs(node.row - parent.row), abs(node.col - parent.col)
            down, right = sign(node.row - parent.row), sign(node.col - parent.col)
            steps -= max(rows, cols)
            for step in range(1, max(rows, cols) + 1):
                route[2 * (steps + step)] = parent.row + down * min(step, rows)
                route[2 * (steps + step) + 1] = parent.col + right * min(step, cols)
            node = parent
        route[0], route[1] = node.row, node.col
        return 0
