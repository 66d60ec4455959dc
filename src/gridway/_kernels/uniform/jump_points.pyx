"""Jump point search, for four or eight moves on a uniform-cost grid (Harabor and Grastien).

Only canonical routes are tried, and those leave a line only at a forced turn, as just past the end of a wall. So A*
queues those cells alone, and finds them by scanning planes of bits, 64 cells at a time.

Nodes are expanded in batches and only roughly in order of f, so the search goes on until none is left whose f is
below the cost of the best route found.

A few cells may have unusual costs. From the rim around those, every move is tried at its true cost. Cheap cells lower
the heuristic by the most that they could save.
"""

from libc.math cimport INFINITY, frexp, ldexp, nextafter, round
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from gridway._kernels.common.buffers cimport lowest_bit
from gridway._kernels.common.cell_store cimport cost_at
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.uniform.exit_grid cimport (
    AT_START, DIAGONAL, DOWN, EAST, NORTH, RIGHT, onto_axis, place_of, span_along, turned, way_of, ways_on
)
from gridway._kernels.uniform.jump_frontier cimport (
    Node, add, free_frontier, least_far, raise_threshold, reserve, restart
)
from gridway._kernels.uniform.jump_planes cimport (
    OPEN, SLANT, STOPS, is_open_ahead, is_set, mark_events, set_bit, steps_to_stop
)
from gridway._kernels.uniform.jump_scanner cimport PARTS, Frame, bit_of

cdef enum:
    LENGTH_BITS = 33  # The number of bits that are kept of the shortest length.
    LONGEST_SLANT = 48  # After this many steps a slant waits its turn in the queue.
    BATCH = 32
    MAX_JUMPS = 16 * LONGEST_SLANT
    # The near pile spans a band of f, which grows with the detour so far. A wider one wastes more expansions.
    BANDS_PER_DETOUR = 16
    WIDEST_BAND = 64  # In steps.

cdef double TIED_BAND = 0.25

# From a node, some steps along a slant and then some straight on.
cdef struct Jump:
    uint64_t leg  # The node's index in the high half, and the `leg` of the new node in the low.
    int64_t steps


cdef class JumpPointSearch(JumpScanner):
    def __init__(self, table, cells, corners, has_barriers, unusual, lengths):
        """`lengths` are those of a step down, across and diagonally. The rest is for JumpScanner.

        With `unusual` cells, totals are true costs, so that whole ones stay exact. Otherwise they are lengths.
        """
        cdef int way, hand, power = 0
        cdef Slant* slant
        cdef const Frame* frame
        JumpScanner.__init__(self, table, cells, corners, has_barriers, unusual)
        if unusual is not None:
            self.cheapest = unusual.cheapest / self.usual_cost * (1 - 1e-15)
        frexp(min(<double>lengths[0], <double>lengths[1]) * self.usual_cost, &power)
        cdef double grain = min(ldexp(1, power - LENGTH_BITS), 1)
        for way in range(self.grid.count):
            self.true_lengths[way] = lengths[2 if way >= DIAGONAL else way & 1]
            self.lengths[way] = round(self.true_lengths[way] * self.usual_cost / grain) * grain
            self.straight_ways |= (self.frames[way].word != SLANT) << way
            slant = &self.slants[way]
            for hand in range(2):
                slant.ways[hand] = turned(way, (2 * hand - 1) * (1 if self.grid.count == WAYS else 2))
                frame = &self.frames[slant.ways[hand]]
                slant.strides[hand] = DOWN[way] * frame.per_row + RIGHT[way] * frame.per_col
        if self.grid.count == WAYS:
            self.diagonal_saving = self.lengths[DIAGONAL] - self.lengths[NORTH] - self.lengths[EAST]

    def __dealloc__(self):
        free_frontier(&self.frontier)

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int32_t row = start // self.grid.width, col = start % self.grid.width
        cdef uint32_t stops
        self.found, self.cutoff = 0, nextafter(limit, INFINITY)
        self.goal_row, self.goal_col = goal // self.grid.width, goal % self.grid.width
        self.discount = self.shortfall * self.lengths[DIAGONAL] / PARTS
        cdef double direct = heuristic(self, row, col)
        restart(&self.frontier, direct)
        offer(self, Node(0, direct, row, col, 0, AT_START))
        if not (self.grid.count == WAYS and self.unusual_near == NULL and offer_direct(self, row, col, direct)):
            # For this query the goal stops every scan.
            stops = swap_goal_stops(self, 0xFF)
            run(self)
            swap_goal_stops(self, stops)
        return measure(self) if self.found else INFINITY

    cdef int64_t count_steps(self) except -1 nogil:
        return self.steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef const Node* node = &self.frontier.nodes[self.found]
        cdef const Node* parent
        cdef int64_t slanted, straight
        cdef int64_t* end = route + steps * self.columns
        cdef int64_t* bend
        while node.parent:
            parent, slanted, straight = &self.frontier.nodes[node.parent], node.leg >> 8, straight_steps(self, node)
            bend = end - straight * self.columns
            route = bend - slanted * self.columns
            route[0], route[1] = parent.row, parent.col
            write_line(self, route, node.leg >> 4 & 7, slanted)
            write_line(self, bend, node.leg & 7, straight)
            # The last step may have wrapped.
            end[0], end[1] = node.row, node.col
            node, end = parent, route
        memset(end, 0, self.columns * sizeof(int64_t))
        end[0], end[1] = node.row, node.col
        return 0


# The search

cdef inline double heuristic(JumpPointSearch self, int32_t row, int32_t col) noexcept nogil:
    cdef int32_t rows = abs(row - self.goal_row), cols = abs(col - self.goal_col)
    if self.grid.wraps:
        rows = span_along(rows, self.grid.height, self.grid.wraps_rows)
        cols = span_along(cols, self.grid.width, self.grid.wraps_cols)
    cdef double direct = rows * self.lengths[NORTH] + cols * self.lengths[EAST] + min(rows, cols) * self.diagonal_saving
    return max(direct - self.discount, direct * self.cheapest) if self.shortfall else direct


cdef inline bint is_on_rim(JumpPointSearch self, int32_t row, int32_t col) noexcept nogil:
    return self.unusual_near != NULL and self.unusual_near[place_of(&self.grid, row, col)] != 0


cdef inline double cost_of(JumpPointSearch self, int32_t row, int32_t col) noexcept nogil:
    return cost_at(self.cells, row * self.grid.width + col) if is_on_rim(self, row, col) else self.usual_cost


cdef inline void offer(JumpPointSearch self, Node node) noexcept nogil:
    cdef bint is_better = add(&self.frontier, node)
    if (node.row ^ self.goal_row | node.col ^ self.goal_col) == 0 and is_better and node.cost < self.cutoff:
        self.found, self.cutoff = <uint32_t>self.frontier.count - 1, node.cost


cdef bint offer_direct(JumpPointSearch self, int32_t row, int32_t col, double direct) noexcept nogil:
    """If the route with one bend is open and as short as the heuristic, offer that and return True."""
    cdef int32_t rows = self.goal_row - row, cols = self.goal_col - col, slanted = min(abs(rows), abs(cols)), _step
    cdef int32_t down = (rows > 0) - (rows < 0), right = (cols > 0) - (cols < 0), straight = abs(abs(rows) - abs(cols))
    cdef int slant = way_of(down, right) if slanted else 0, way = slant
    if straight:
        way = way_of(down, 0) if abs(rows) > slanted else way_of(0, right)
    if slanted * self.lengths[slant] + straight * self.lengths[way] > direct:
        return False
    if not is_open_ahead(self.planes, bit_of(&self.frames[way], row + slanted * down, col + slanted * right), straight):
        return False
    cdef int64_t bit = bit_of(&self.frames[slant], row, col)
    for _step in range(slanted):
        bit += self.slants[slant].strides[0]
        if not is_set(self.planes, SLANT + OPEN, bit):
            return False
    offer(self, Node(direct, direct, self.goal_row, self.goal_col, 1, slanted << 8 | slant << 4 | way))
    return True


cdef uint32_t swap_goal_stops(JumpPointSearch self, uint32_t stops) noexcept nogil:
    """Set whether the goal stops a scan, with a bit for each heading, and return the previous bits."""
    cdef uint32_t changes = 0
    cdef int64_t bit
    cdef int way
    for way in range(self.grid.count):
        bit = bit_of(&self.frames[way], self.goal_row, self.goal_col)
        changes |= set_bit(self.planes, self.frames[way].word + STOPS, bit, stops >> way & 1) << way
    for way in range(self.grid.count):
        if self.straight_ways >> way & 1:
            bit = bit_of(&self.frames[way], self.goal_row, self.goal_col)
            mark_events(self.planes, self.events, bit, bit)
    return stops ^ changes


cdef inline Node node_after(JumpPointSearch self, const Jump* jump) noexcept nogil:
    cdef const Node* parent = self.frontier.nodes + (jump.leg >> 32)
    cdef int32_t slant = jump.leg >> 4 & 7, way = jump.leg & 7
    cdef int32_t slanted = <uint32_t>jump.leg >> 8, straight = <int32_t>jump.steps
    cdef int32_t row = parent.row + slanted * DOWN[slant] + straight * DOWN[way]
    cdef int32_t col = parent.col + slanted * RIGHT[slant] + straight * RIGHT[way]
    cdef double cost = slanted * self.lengths[slant] + straight * self.lengths[way]
    if self.grid.wraps:
        row, col = onto_axis(row, self.grid.height), onto_axis(col, self.grid.width)
    if self.unusual_near and cost_of(self, row, col) != self.usual_cost:
        # A jump that ends on a cell of unusual cost is one step long, since the rim stops it.
        cost = self.true_lengths[way] * cost_of(self, row, col)
    cost += parent.cost
    return Node(cost, cost + heuristic(self, row, col), row, col, jump.leg >> 32, <uint32_t>jump.leg)


cdef int land(JumpPointSearch self, const Jump* jump, const Jump* end) except -1 nogil:
    reserve(&self.frontier, end - jump)
    while jump != end:
        offer(self, node_after(self, jump))
        jump += 1
    return 0


cdef inline Jump* go_straight(const uint64_t* planes, Jump* jump, uint64_t leg, int64_t bit) noexcept nogil:
    """Write a jump, and move past it unless it ends in a wall."""
    cdef int64_t steps = steps_to_stop(planes, bit)
    jump[0] = Jump(leg, steps)
    return jump + is_set(planes, OPEN, bit + steps)


cdef inline bint has_bit(const uint64_t* words, int64_t bit) noexcept nogil:
    return words[bit >> 6] >> (bit & 63) & 1


cdef Jump* go_slanted(JumpPointSearch self, Jump* jump, uint64_t leg, int32_t row, int32_t col) noexcept nogil:
    cdef const uint64_t* planes = self.planes
    cdef const uint64_t* events = self.events
    cdef Slant slant = self.slants[leg >> 4 & 7]
    cdef int64_t on_left = bit_of(&self.frames[slant.ways[0]], row, col)
    cdef int64_t on_right = bit_of(&self.frames[slant.ways[1]], row, col)
    cdef int64_t last = on_left + LONGEST_SLANT * slant.strides[0]
    while True:
        while True:
            on_left, on_right, leg = on_left + slant.strides[0], on_right + slant.strides[1], leg + (1 << 8)
            if has_bit(events, on_left) or has_bit(events, on_right) or on_left == last:
                break
        if is_set(planes, SLANT + STOPS, on_left) or on_left == last:
            jump[0] = Jump(leg | leg >> 4 & 7, 0)
            return jump + is_set(planes, SLANT + OPEN, on_left)
        if has_bit(events, on_left):
            jump = go_straight(planes, jump, leg | slant.ways[0], on_left)
        if has_bit(events, on_right):
            jump = go_straight(planes, jump, leg | slant.ways[1], on_right)


cdef inline uint32_t ways_from(JumpPointSearch self, const Node* node) noexcept nogil:
    cdef int64_t place = place_of(&self.grid, node.row, node.col)
    if node.leg & AT_START or is_on_rim(self, node.row, node.col):
        return self.grid.exits[place]
    return ways_on(&self.grid, self.grid.exits + place, node.leg & 7, self.grid.has_barriers)


cdef int expand(JumpPointSearch self, size_t first, size_t count) except -1 nogil:
    """Expand some nodes of the near pile, which may be reallocated during the call."""
    cdef Jump jumps[MAX_JUMPS]
    cdef Jump* jump = jumps
    cdef size_t at
    cdef uint64_t index, ways, straight, way
    cdef uint32_t batch[BATCH]
    cdef Node node
    for at in range(count):
        batch[at] = self.frontier.near.cells[first + at]
    for at in range(count):
        index = batch[at]
        node = self.frontier.nodes[index]
        if node.f >= self.cutoff:
            continue
        if jump - jumps > MAX_JUMPS - 8 * LONGEST_SLANT:
            land(self, jumps, jump)
            jump = jumps
        ways = ways_from(self, &node)
        straight, ways = ways & self.straight_ways, ways & ~self.straight_ways
        while straight:
            way, straight = lowest_bit(straight), straight & straight - 1
            jump = go_straight(self.planes, jump, index << 32 | way, bit_of(&self.frames[way], node.row, node.col))
        while ways:
            way, ways = lowest_bit(ways), ways & ways - 1
            jump = go_slanted(self, jump, index << 32 | way << 4, node.row, node.col)
    land(self, jumps, jump)
    return spend(&self.meter, 16 * count)


cdef int run(JumpPointSearch self) except -1 nogil:
    cdef Frontier* frontier = &self.frontier
    cdef double direct = frontier.threshold, least = direct, band = 0
    cdef double step = min(self.lengths[NORTH], self.lengths[EAST])
    cdef size_t head, count
    while least < self.cutoff:
        head = 0
        while head < frontier.near.count and least < self.cutoff:
            if band < TIED_BAND * step:
                # Nearly all are tied, so the newest goes first and dives for the goal.
                frontier.near.count -= 1
                expand(self, frontier.near.count, 1)
            else:
                count = min(frontier.near.count - head, <size_t>BATCH)
                expand(self, head, count)
                head += count
        least = least_far(frontier)
        band = min((least - direct) / BANDS_PER_DETOUR, WIDEST_BAND * step)
        spend(&self.meter, frontier.far.count)
        raise_threshold(frontier, least + max(band, 0), self.cutoff)
    return 0


# The route

cdef inline int32_t straight_steps(JumpPointSearch self, const Node* node) noexcept nogil:
    cdef const Node* parent = &self.frontier.nodes[node.parent]
    cdef int32_t slanted = node.leg >> 8, way = node.leg & 7
    cdef int32_t advance = (node.row - parent.row) * DOWN[way] + (node.col - parent.col) * RIGHT[way]
    if self.grid.wraps and advance <= 0:
        advance += self.grid.height if DOWN[way] else self.grid.width
    return (advance - slanted * (self.grid.count == WAYS)) * (self.straight_ways >> way & 1)


cdef double measure(JumpPointSearch self) noexcept nogil:
    """Count the steps of the route, and return its true cost."""
    cdef const Node* node = &self.frontier.nodes[self.found]
    cdef int64_t counts[WAYS]
    cdef int32_t slanted, straight
    cdef double unusual = 0, cost
    memset(counts, 0, sizeof(counts))
    self.steps = 0
    while node.parent:
        slanted, straight = node.leg >> 8, straight_steps(self, node)
        self.steps += slanted + straight
        cost = cost_of(self, node.row, node.col)
        if cost == self.usual_cost:
            counts[node.leg >> 4 & 7] += slanted
            counts[node.leg & 7] += straight
        else:
            unusual += self.true_lengths[node.leg & 7] * cost
        node = &self.frontier.nodes[node.parent]
    return total_length(self, counts) * self.usual_cost + unusual


cdef inline void write_line(JumpPointSearch self, int64_t* route, int way, int64_t steps) noexcept nogil:
    """Write the cells that follow the one at `route`."""
    cdef int64_t row = route[0], col = route[1], down = DOWN[way], right = RIGHT[way], columns = self.columns, step
    for step in range(1, steps + 1):
        row, col = row + down, col + right
        route[step * columns], route[step * columns + 1] = row, col
    for step in range(1, steps + 1 if columns > 2 else 0):
        route[step * columns + 2] = self.steps_by_way[way].column
