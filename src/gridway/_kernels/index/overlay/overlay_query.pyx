"""A* over the perimeters of blocks, with landmarks as the heuristic. It crosses a block by one row of its table.

Each block has its own labels for its perimeter, so entering it is one vectorised minimum with a row of its table. A
label that has fallen is passed to the other blocks of its node, and enters those where it beats the label there. The
queue holds blocks, by their best such label, and passes on several at once, so a label may fall more than once.

A potential is the distance from a landmark, or minus that to one, and so rises along a route by no more than its cost.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport abs, free
from libc.string cimport memcmp, memcpy

from gridway._kernels.common.bucket_queue cimport Queue, free_queue, is_empty, pop, push, restart
from gridway._kernels.common.buffers cimport Stack, grown, make_room, prefetch, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.searcher cimport Searcher, SearcherPool

cdef enum:
    MAX_ACTIVE = 12  # More potentials take longer to read than their better heuristic saves.
    MAX_SLOTS = 256
    BUCKETS_PER_STEP = 16
    FORWARD = 0
    BACKWARD = 1

# Labels within this many typical steps of the best are passed on together: more wasted work, but fewer scans.
cdef double BATCH_STEPS = 0.4


# Each is by slot, which is a position round a block's perimeter.
cdef struct Labels:
    double* distance
    double* passed  # The distance that was last passed to the node's other blocks.
    double* entered  # The distance at which a route came in from another block.
    double* bound


cdef inline void lower(double* least, const double* across, double first, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t slot
    cdef double total
    for slot in range(count):
        total = first + across[slot]
        least[slot] = least[slot] if least[slot] < total else total


cdef inline void relax(double* distance, Py_ssize_t shift, const double* steps, Py_ssize_t count) noexcept nogil:
    """Try one move into each of a line of places, from the place `shift` before it."""
    cdef Py_ssize_t at
    cdef double total
    if shift == 1 or shift == -1:
        at = 0 if shift == 1 else count - 1
        total = distance[at - shift]
        while 0 <= at < count:
            total += steps[at]
            total = distance[at] if distance[at] < total else total
            distance[at] = total
            at += shift
    else:
        for at in range(count):
            total = distance[at - shift] + steps[at]
            distance[at] = distance[at] if distance[at] < total else total


cdef class OverlaySearch(Searcher):
    """A search over the blocks. With no potentials, it finds every distance. A row is one slot of one block."""

    cdef const double[:, ::1] tables
    cdef const int32_t[::1] node_of
    cdef const int32_t[:, ::1] rows_of
    cdef int32_t slots
    cdef double tie_factor, typical_step
    cdef double[:, :, ::1] labels  # In the order of `opened`, so that each search uses the same memory.
    cdef int32_t[::1] order  # By block, its index in `opened`, or -1.
    cdef double[::1] keys  # By block, its key in the queue.
    cdef int32_t[::1] came_from  # By row, the row that passed it `entered`.
    cdef Stack opened
    cdef Queue queue
    cdef const float[:, ::1] potentials
    cdef double unit, slack
    cdef int active_count
    cdef int32_t active[MAX_ACTIVE]
    cdef float at_goal[MAX_ACTIVE]

    def __init__(self, blocks, tables):
        """`blocks` is a search.index.blocks.Blocks, and `tables` are by block, source and end."""
        self.slots, self.tie_factor, self.typical_step = len(blocks.perimeter), blocks.tie_factor, blocks.typical_step
        self.tables, self.node_of, self.rows_of = tables.reshape(-1, self.slots), blocks.node_of, blocks.rows_of
        self.labels, self.came_from = np.empty((len(tables), 4, self.slots)), np.empty_like(blocks.node_of)
        self.order, self.keys = np.full(len(tables), -1, np.int32), np.empty(len(tables))
        self.queue.per_key = BUCKETS_PER_STEP / self.typical_step
        make_room(&self.opened, len(tables))

    def __dealloc__(self):
        free(self.opened.cells)
        free_queue(&self.queue)

    def distances_from(self, int32_t source):
        """Return the distance from a source to each node."""
        cdef double[::1] distances = np.full(self.rows_of.shape[0], INFINITY)
        cdef int32_t row = self.rows_of[source, 0], block = row // self.slots, slot
        cdef size_t at
        with nogil:
            self.begin()
            lower(self.open(block).distance, &self.tables[row, 0], 0, self.slots)
            self.enqueue(block)
            while not is_empty(&self.queue):
                block = pop(&self.queue)
                self.pass_on(block, self.queue.last + self.typical_step * self.slots / 4)
            for at in range(self.opened.count):
                for slot in range(self.slots):
                    distances[self.node_of[self.opened.cells[at] * self.slots + slot]] = self.labels[at, 0, slot]
        return distances.base

    @cython.final
    cdef void begin(self) noexcept nogil:
        cdef size_t at
        for at in range(self.opened.count):
            self.order[self.opened.cells[at]] = -1
        self.opened.count = 0
        restart(&self.queue, 0)

    @cython.final
    cdef inline Labels labels_of(self, int32_t block) noexcept nogil:
        cdef double* first = &self.labels[self.order[block], 0, 0]
        return Labels(first, first + self.slots, first + 2 * self.slots, first + 3 * self.slots)

    @cython.final
    cdef Labels open(self, int32_t block) noexcept nogil:
        """Return the block's labels, which are set up when a search first needs them."""
        cdef int32_t slot
        cdef Labels labels
        if self.order[block] < 0:
            self.order[block], self.keys[block] = <int32_t>self.opened.count, INFINITY
            self.opened.cells[self.opened.count] = block
            self.opened.count += 1
            labels = self.labels_of(block)
            for slot in range(self.slots):
                labels.distance[slot] = labels.passed[slot] = labels.entered[slot] = INFINITY
            self.set_bounds(&self.node_of[block * self.slots], labels.bound)
        return self.labels_of(block)

    @cython.final
    cdef void set_bounds(self, const int32_t* nodes, double* bounds) noexcept nogil:
        cdef const float* values
        cdef float most[MAX_SLOTS]
        cdef float rise, at_goal
        cdef Py_ssize_t slot = 0, count, at, which
        for at in range(self.slots):
            most[at] = 0
            if at == 0 or nodes[at] & 15 == 0 or nodes[at] != nodes[at - 1] + 1:
                for which in range(self.active_count):
                    prefetch(&self.potentials[self.active[which], nodes[at]])
        while slot < self.slots:
            # The nodes of one side are consecutive.
            count = 1
            while slot + count < self.slots and nodes[slot + count] == nodes[slot] + count:
                count += 1
            for which in range(self.active_count):
                values = &self.potentials[self.active[which], nodes[slot]]
                at_goal = self.at_goal[which]
                for at in range(count):
                    # A landmark cut off from both cells gives NaN, which this passes over.
                    rise = at_goal - values[at]
                    most[slot + at] = rise if rise > most[slot + at] else most[slot + at]
            slot += count
        for at in range(self.slots):
            bounds[at] = most[at] * self.unit - self.slack

    @cython.final
    cdef int enqueue(self, int32_t block) except -1 nogil:
        """Queue a block by the best of its labels that are still to be passed on."""
        cdef Labels labels = self.labels_of(block)
        cdef double least = INFINITY, tie_factor = self.tie_factor
        cdef int32_t slot
        for slot in range(self.slots):
            if labels.distance[slot] * tie_factor < labels.passed[slot]:
                least = min(least, labels.distance[slot] + labels.bound[slot])
        least = max(least, self.queue.last)
        if least < self.keys[block]:
            self.keys[block] = least
            push(&self.queue, least, block)
        return 0

    @cython.final
    cdef int pass_on(self, int32_t block, double most) except -1 nogil:
        """Pass on the labels with keys up to `most`. Nearest go first, since they often make later ones unnecessary."""
        if self.keys[block] != self.queue.last:
            return 0
        cdef Labels labels = self.labels_of(block), other
        cdef int32_t batch[MAX_SLOTS]
        cdef int32_t entered[8]
        cdef int32_t slots = self.slots, count = 0, entered_count = 0, slot, at, which, row, neighbour, known
        cdef double distance, key, next_key = INFINITY, tie_factor = self.tie_factor
        for slot in range(slots):
            distance = labels.distance[slot]
            if distance * tie_factor < labels.passed[slot]:
                key = distance + labels.bound[slot]
                if key > most:
                    next_key = min(next_key, key)
                    continue
                at, count = count, count + 1
                while at and labels.distance[batch[at - 1]] > distance:
                    batch[at], at = batch[at - 1], at - 1
                batch[at] = slot
        self.keys[block] = next_key
        if next_key < INFINITY:
            push(&self.queue, next_key, block)
        for at in range(count):
            slot = batch[at]
            distance = labels.passed[slot] = labels.distance[slot]
            for which in range(4):
                row = self.rows_of[self.node_of[block * slots + slot], which]
                if row < 0:
                    break
                neighbour = row // slots
                if neighbour == block:
                    continue
                other = self.open(neighbour)
                if distance * tie_factor < other.distance[row % slots]:
                    other.entered[row % slots] = other.passed[row % slots] = distance
                    self.came_from[row] = block * slots + slot
                    lower(other.distance, &self.tables[row, 0], distance, slots)
                    known = 0
                    while known < entered_count and entered[known] != neighbour:
                        known += 1
                    entered[known], entered_count = neighbour, max(entered_count, known + 1)
        for at in range(entered_count):
            self.enqueue(entered[at])
        return spend(&self.meter, slots * (count + 1))


@cython.final
cdef class OverlayQuery(OverlaySearch):
    """Connects the start and goal to the perimeters of their blocks. A place is a cell's index within a block."""

    cdef Searcher unindexed
    cdef double unindexed_unit
    cdef bint is_near
    cdef int32_t near, width, span, blocks_down, blocks_across
    cdef const uint8_t[:, :, ::1] legal
    cdef const double[:, ::1] costs
    cdef const double[::1] lengths
    cdef const int32_t[::1] deltas, perimeter
    cdef double[:, ::1] steps  # By move and place, in the block last searched.
    cdef int32_t move_order[8]  # Moves along a line come last, to spread what the others bring.
    cdef double[:, ::1] local  # By direction and place.
    cdef int32_t start_block, start_place, goal_block, goal_place, last_row
    cdef Stack route  # Flat cells, from the goal back.
    cdef int64_t* plain_route
    cdef size_t capacity

    def __init__(self, blocks, tables, bounds, SearcherPool unindexed, int32_t near):
        """`bounds` is a search.index.overlay.Potentials.

        Endpoints within `near` (at least one span) go to `unindexed`.
        """
        OverlaySearch.__init__(self, blocks, tables)
        self.potentials, self.unit, self.slack = bounds
        self.unindexed, self.unindexed_unit, self.near = unindexed.new(), unindexed.unit, near
        self.columns, self.width, self.span = 2, blocks.width, blocks.span
        self.blocks_down, self.blocks_across = blocks.counts
        self.legal, self.costs, self.perimeter = blocks.legal, blocks.costs, blocks.perimeter
        self.deltas, self.lengths = blocks.deltas, blocks.lengths
        self.local = np.empty((2, self.costs.shape[1]))
        self.steps = np.empty((self.deltas.shape[0], self.costs.shape[1]))
        for at, move in enumerate(np.argsort(np.abs(blocks.deltas) == 1)):
            self.move_order[at] = move

    def __dealloc__(self):
        free(self.route.cells)
        free(self.plain_route)

    def cancel(self):
        self.meter.cancelled = True
        self.unindexed.cancel()

    cdef (int32_t, int32_t) locate(self, int32_t cell) noexcept nogil:
        cdef int32_t row = cell // self.width, col = cell % self.width, span = self.span
        cdef int32_t down = min(row // span, self.blocks_down - 1), across = min(col // span, self.blocks_across - 1)
        return down * self.blocks_across + across, (row - down * span) * (span + 1) + col - across * span

    cdef int search_block(self, int32_t block, int32_t source, int direction) except -1 nogil:
        """Run Bellman-Ford by sweeping down and up the rows of a block. In so small a space, that beats a queue."""
        cdef double* distance = &self.local[direction, 0]
        cdef const double* costs = &self.costs[block, 0]
        cdef const uint8_t* legal = &self.legal[1 - direction, block, 0]
        cdef Py_ssize_t side = self.span + 1, line = source // side, heading = 1, place, move, shift, first, end
        cdef uint64_t stale = (<uint64_t>7 << line >> 1) & ((<uint64_t>1 << side) - 1)
        cdef double before[MAX_SLOTS]
        cdef double* steps
        cdef double surcharge[2]
        surcharge[:] = [INFINITY, 0]
        for move in range(self.deltas.shape[0]):
            steps, shift = &self.steps[move, 0], self.deltas[move] * direction
            for place in range(side * side):
                steps[place] = INFINITY
            for place in range(max(-shift, 0), side * side - max(shift, 0)):
                steps[place] = costs[place + shift] * self.lengths[move] + surcharge[legal[place] >> move & 1]
        for place in range(side * side):
            distance[place] = INFINITY
        distance[source] = 0
        while stale:
            if stale >> line & 1:
                stale ^= <uint64_t>1 << line
                memcpy(before, distance + line * side, side * sizeof(double))
                for move in self.move_order[:self.deltas.shape[0]]:
                    shift = -self.deltas[move] if direction else self.deltas[move]
                    first, end = max(line * side, shift), min((line + 1) * side, side * side + shift)
                    relax(distance + first, shift, &self.steps[move, 0] + first, end - first)
                if memcmp(before, distance + line * side, side * sizeof(double)):
                    stale |= (<uint64_t>5 << line >> 1) & ((<uint64_t>1 << side) - 1)
            if not 0 <= line + heading < side:
                heading = -heading
            line += heading
        return spend(&self.meter, 8 * side * side)

    cdef double potential_at_goal(self, int32_t which) noexcept nogil:
        cdef double least = INFINITY, total
        cdef int32_t slot, node
        for slot in range(self.slots):
            node = self.node_of[self.goal_block * self.slots + slot]
            total = self.local[BACKWARD, self.perimeter[slot]] / self.unit
            total += self.potentials[which, node]
            least = total if total < least else least
        return least

    cdef void choose_potentials(self) noexcept nogil:
        """Keep the potentials that rise most from the start to the goal, as estimated from one node of each block."""
        cdef double rises[MAX_ACTIVE]
        cdef double rise
        cdef int32_t which, at
        cdef int32_t first = self.nearest_node(self.start_block, FORWARD)
        cdef int32_t last = self.nearest_node(self.goal_block, BACKWARD)
        self.active_count = 0
        for which in range(self.potentials.shape[0]):
            rise = self.potentials[which, last] - self.potentials[which, first]
            if rise > (rises[MAX_ACTIVE - 1] if self.active_count == MAX_ACTIVE else 0):
                self.active_count = min(self.active_count + 1, MAX_ACTIVE)
                at = self.active_count - 1
                while at and rises[at - 1] < rise:
                    rises[at], self.active[at] = rises[at - 1], self.active[at - 1]
                    at -= 1
                rises[at], self.active[at] = rise, which
        for at in range(self.active_count):
            self.at_goal[at] = <float>self.potential_at_goal(self.active[at])

    cdef int32_t nearest_node(self, int32_t block, int direction) noexcept nogil:
        cdef int32_t slot, nearest = 0
        for slot in range(self.slots):
            if self.local[direction, self.perimeter[slot]] < self.local[direction, self.perimeter[nearest]]:
                nearest = slot
        return self.node_of[block * self.slots + nearest]

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int32_t width = self.width, slot, block
        cdef double best = INFINITY
        cdef Labels labels
        self.is_near = max(abs(start // width - goal // width), abs(start % width - goal % width)) <= self.near
        if self.is_near:
            return self.unindexed.find(start, goal, limit / self.unindexed_unit) * self.unindexed_unit
        self.start_block, self.start_place = self.locate(start)
        self.goal_block, self.goal_place = self.locate(goal)
        self.search_block(self.start_block, self.start_place, FORWARD)
        self.search_block(self.goal_block, self.goal_place, BACKWARD)
        self.choose_potentials()
        self.begin()
        labels = self.open(self.start_block)
        for slot in range(self.slots):
            labels.distance[slot] = self.local[FORWARD, self.perimeter[slot]]
        self.enqueue(self.start_block)
        while not is_empty(&self.queue):
            block = pop(&self.queue)
            if self.queue.last >= best or self.queue.last > limit:
                break
            self.pass_on(block, min(self.queue.last + BATCH_STEPS * self.typical_step, best))
            if self.order[self.goal_block] >= 0:
                best = self.best_arrival()
        return best if best <= limit else INFINITY

    cdef double best_arrival(self) noexcept nogil:
        cdef const double* entered = self.labels_of(self.goal_block).entered
        cdef double best = INFINITY, total
        cdef int32_t slot
        for slot in range(self.slots):
            total = entered[slot] + self.local[BACKWARD, self.perimeter[slot]]
            if total < best:
                best, self.last_row = total, self.goal_block * self.slots + slot
        return best

    cdef int list_cell(self, int32_t block, int32_t place) except -1 nogil:
        cdef int32_t row = block // self.blocks_across * self.span + place // (self.span + 1)
        cdef int32_t col = block % self.blocks_across * self.span + place % (self.span + 1)
        return stack_up(&self.route, row * self.width + col)

    cdef int list_leg(self, int32_t block, int32_t first, int32_t last) except -1 nogil:
        """Add the cells before `last` on the way from `first`."""
        cdef const double* distance = &self.local[FORWARD, 0]
        cdef Py_ssize_t move = 0
        self.search_block(block, first, FORWARD)
        while last != first:
            for move in range(self.deltas.shape[0]):
                if self.steps[move, last] < INFINITY and (
                    distance[last - self.deltas[move]] + self.steps[move, last] == distance[last]
                ):
                    break
            last -= self.deltas[move]
            self.list_cell(block, last)
        return 0

    cdef int32_t entrance_for(self, int32_t row) noexcept nogil:
        """Return the row at which the route to this one entered their block, or -1 if it started there."""
        cdef int32_t end = row % self.slots, first = row - end, slot
        cdef Labels labels = self.labels_of(row // self.slots)
        for slot in range(self.slots):
            if labels.entered[slot] + self.tables[first + slot, end] == labels.distance[end]:
                return first + slot
        return -1

    cdef int64_t count_steps(self) except -1 nogil:
        if self.is_near:
            return self.unindexed.count_steps()
        cdef int32_t block = self.goal_block, last = self.goal_place, row = self.last_row
        self.route.count = 0
        self.list_cell(block, last)
        while row >= 0:
            self.list_leg(block, self.perimeter[row % self.slots], last)
            row = self.came_from[row]
            block, last = row // self.slots, self.perimeter[row % self.slots]
            row = self.entrance_for(row)
        self.list_leg(block, self.start_place, last)
        return self.route.count - 1

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int64_t at, cell, columns = self.unindexed.columns
        if self.is_near:
            if <size_t>(columns * (steps + 1)) > self.capacity:
                self.plain_route = <int64_t*>grown(
                    self.plain_route, &self.capacity, columns * (steps + 1), sizeof(int64_t)
                )
            self.unindexed.trace(self.plain_route, steps)
        for at in range(steps + 1):
            if self.is_near:
                route[2 * at], route[2 * at + 1] = self.plain_route[columns * at], self.plain_route[columns * at + 1]
            else:
                cell = self.route.cells[steps - at]
                route[2 * at], route[2 * at + 1] = cell // self.width, cell % self.width
        return 0
