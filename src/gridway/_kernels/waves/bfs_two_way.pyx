"""Breadth-first search from both ends at once, for mazes of one-cell corridors.

In such mazes a heuristic helps little, and two short searches cover far fewer cells than one long one. Both sides share
a queue, so they advance one layer each in turn, and the first cell that both take lies on a shortest route.

Loops are rare, so a cell queues all its exits except the one back, without checking where they lead. A queue entry is a
cell above its *arrival*: the side, the parity of its row on hexagons, and the move that led there.

Every move has an opposite, so both sides read the same exits. A cell next to a wrapped edge or a one-way move is stored
with no exits, and uses the move table instead.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from gridway._kernels.common.buffers cimport Stack, make_room
from gridway._kernels.common.cell_store cimport CellStore
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.move_table cimport (
    BACKWARD, FORWARD, MAX_AFFECTED, MoveTable, Step, point_in, steps_from, target_of,
)
from gridway._kernels.common.points cimport Point
from gridway._kernels.common.searcher cimport Searcher

cpdef enum:
    MAX_CELLS = 1 << 27  # So that an entry fits.

cdef enum:
    MOVES = 8
    MOVE = 7
    ODD_ROW = 8
    HEADING = ODD_ROW | MOVE
    FROM_GOAL = 16
    SHIFT = 5
    TAKEN = 128  # In a cell's mark, above its arrival.
    SWEEP_SPEED = 64  # Cells cleared by a sweep, in the time that it takes to clear one from the queue.


cdef int move_by(const Step* steps, int count, int32_t down, int32_t right) noexcept nogil:
    """Return the position of the step with this offset, or -1."""
    cdef int move
    for move in range(count):
        if steps[move].offset.y == down and steps[move].offset.x == right:
            return move
    return -1


cdef int opposite_of(MoveTable table, int move) noexcept nogil:
    cdef Point back = steps_from(table, BACKWARD, 0)[move].offset
    return move_by(steps_from(table, FORWARD, 0), table.count, back.y, back.x)


def suits_two_ways(MoveTable table):
    """Whether there are up to eight different moves to neighbours in 2-D, each with an opposite."""
    cdef int move
    if table.space.ndim != 2 or table.count > MOVES or max(table.reach.y, table.reach.x) > 1 or not table.has_exits:
        return False
    for move in range(table.count):
        if opposite_of(table, move) < 0 or opposite_of(table, opposite_of(table, move)) != move:
            return False
    return <int64_t>table.space.size.y * table.space.size.x <= MAX_CELLS


@cython.final
cdef class TwoWayBfs(Searcher):
    cdef MoveTable table
    cdef uint8_t* exits
    cdef uint8_t* marks
    cdef uint8_t opposite[MOVES]
    cdef uint32_t odd_row  # ODD_ROW on hexagons, else 0.
    cdef uint8_t useful[HEADING + 1]  # The moves worth making after an arrival.
    # By parity and exits: what to add to a cell's entry to get the next ones, and how many those are.
    cdef uint32_t onward[2 * 256][MOVES]
    cdef uint8_t onward_count[2 * 256]
    cdef Stack queue
    cdef int64_t cell_count, steps, start_steps
    cdef uint32_t meeting  # The entry that found its cell taken by the other side.

    def __init__(self, MoveTable table, CellStore cells):
        """`table` must pass `suits_two_ways`."""
        self.table, self.cell_count = table, cells.count
        self.columns = 2 + (table.space.wraps_at_all or table.shear != 0)
        self.odd_row = ODD_ROW if table.shear else 0
        self.exits = <uint8_t*>calloc(2, cells.count)
        if self.exits == NULL:
            raise MemoryError("no memory is left for the search")
        self.marks = self.exits + cells.count
        table.fill_exits(cells, FORWARD, self.exits, 1)
        self.clear_irregular(cells)
        self.list_onward(table.probe_count == 0 and cells.move_costs == NULL)

    def __dealloc__(self):
        free(self.exits)
        free(self.queue.cells)

    cdef void list_onward(self, bint needs_only_floor) noexcept:
        cdef int count = self.table.count, parity, move, then, exits, at
        cdef const Step* steps
        cdef const Step* before
        cdef Point back, ahead
        cdef uint32_t change
        for parity in range(2 if self.odd_row else 1):
            steps = steps_from(self.table, FORWARD, parity)
            for move in range(count):
                self.opposite[move] = opposite_of(self.table, move)
                back = steps[self.opposite[move]].offset
                before = steps_from(self.table, FORWARD, parity + back.y)
                for then in range(count):
                    # If open cells are all that a move needs, the last cell has queued its own neighbours.
                    ahead = steps[then].offset
                    at = move_by(before, count, ahead.y - back.y, ahead.x - back.x)
                    if then != self.opposite[move] and not (needs_only_floor and at >= 0):
                        self.useful[parity * ODD_ROW | move] |= 1 << then
                change = self.entry_of(steps[move].delta, parity + steps[move].offset.y, move)
                for exits in range(1 << count):
                    at = 256 * parity + exits
                    if exits >> move & 1:
                        self.onward[at][self.onward_count[at]] = change
                        self.onward_count[at] += 1

    cdef inline uint32_t entry_of(self, uint32_t cell, int32_t row, int move) noexcept nogil:
        return cell << SHIFT | (self.odd_row if row & 1 else 0) | move

    cdef void clear_irregular(self, CellStore cells) noexcept:
        """Clear the exits of the cells next to wrapped edges, and of both ends of each forbidden move."""
        cdef Point size = self.table.space.size, here, there
        cdef int64_t at
        cdef int32_t cell, move
        if self.table.space.wraps[1]:
            memset(self.exits, 0, size.x)
            memset(self.exits + cells.count - size.x, 0, size.x)
        for at in range(size.y if self.table.space.wraps[2] else 0):
            self.exits[at * size.x] = self.exits[(at + 1) * size.x - 1] = 0
        for at in range(cells.count * self.table.count if cells.move_costs else 0):
            if cells.move_costs[at] == INFINITY:
                cell, move = at // self.table.count, 0
                while self.table.steps[move].column != at % self.table.count:
                    move += 1
                here, self.exits[cell] = point_in(&self.table.space, cell), 0
                cell = target_of(&self.table.space, cell, here, steps_from(self.table, FORWARD, here.y) + move, &there)
                if cell >= 0:
                    self.exits[cell] = 0

    cdef uint32_t exits_for(self, int32_t cell, uint32_t side) noexcept nogil:
        """Return a cell's exits for one side.

        The goal's side may make a move if its opposite is allowed from the target.
        """
        cdef uint32_t allowed = self.table.exits_at(self.cells, BACKWARD if side else FORWARD, cell), exits = 0
        cdef int move
        for move in range(self.table.count):
            exits |= (allowed >> move & 1) << (self.opposite[move] if side else move)
        return exits

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int32_t affected[MAX_AFFECTED]
        cdef Point size = self.table.space.size, here
        cdef uint32_t exits
        cdef int at
        for at in range(self.table.list_affected(cell, affected)):
            here, exits = point_in(&self.table.space, affected[at]), self.exits_for(affected[at], 0)
            if (
                self.table.space.wraps[1] and not 0 < here.y < size.y - 1
                or self.table.space.wraps[2] and not 0 < here.x < size.x - 1
                or self.cells.move_costs and exits != self.exits_for(affected[at], FROM_GOAL)
            ):
                exits = 0
            self.exits[affected[at]] = exits
        return 0

    cdef void undo(self) noexcept nogil:
        cdef uint8_t* marks = self.marks
        cdef const uint32_t* entries = <uint32_t*>self.queue.cells
        cdef size_t at
        if <int64_t>self.queue.count * SWEEP_SPEED > self.cell_count:
            memset(marks, 0, self.cell_count)
        else:
            for at in range(self.queue.count):
                marks[entries[at] >> SHIFT] = 0
        self.queue.count = 0

    cdef inline size_t advance(self, size_t head, size_t end, int width) noexcept nogil:
        """Expand part of the queue, which has room. Stop early at a cell with no exits, or one of the other side's."""
        cdef uint8_t* marks = self.marks
        cdef const uint8_t* all_exits = self.exits
        cdef const uint32_t* queue = <uint32_t*>self.queue.cells
        cdef int32_t* tail = self.queue.cells + self.queue.count
        cdef uint32_t entries[MOVES]
        cdef uint32_t entry
        cdef size_t mark, exits
        cdef int move
        while head < end:
            entry = queue[head]
            mark, exits = marks[entry >> SHIFT], all_exits[entry >> SHIFT]
            if mark == 0:
                if exits == 0:
                    break
                marks[entry >> SHIFT] = <uint8_t>entry | TAKEN
                exits &= self.useful[entry & HEADING]
                if width == MOVES:
                    exits += 256 // ODD_ROW * (entry & ODD_ROW)
                # One vector sum and store, of which only the real exits are counted: no branches.
                for move in range(width):
                    entries[move] = (entry & ~<uint32_t>HEADING) + self.onward[exits][move]
                memcpy(tail, entries, width * sizeof(uint32_t))
                tail += self.onward_count[exits]
            elif (mark ^ entry) & FROM_GOAL:
                break
            head += 1
        self.queue.count = tail - self.queue.cells
        return head

    cdef void expand(self, uint32_t entry, uint32_t useful) noexcept nogil:
        """Take any cell, and queue its exits."""
        cdef int32_t cell = entry >> SHIFT, target, move
        cdef Point here = point_in(&self.table.space, cell), there
        cdef const Step* steps = steps_from(self.table, FORWARD, here.y)
        cdef uint32_t side = entry & FROM_GOAL
        cdef uint32_t exits = useful & (self.exits[cell] or self.exits_for(cell, side))
        for move in range(self.table.count):
            if exits >> move & 1:
                target = target_of(&self.table.space, cell, here, steps + move, &there)
                self.queue.cells[self.queue.count] = self.entry_of(target, there.y, move) | side
                self.queue.count += 1
        self.marks[cell] = <uint8_t>entry | TAKEN

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef size_t head = 2, end
        cdef int64_t layer = 1
        cdef uint32_t entry
        self.undo()
        self.steps = self.start_steps = 0
        self.meeting = self.entry_of(start, 0, 0)
        if start == goal:
            return 0
        # The start and goal stay in the queue only so that `undo` clears them.
        make_room(&self.queue, 2 + 2 * MOVES)
        self.queue.cells[0], self.queue.cells[1], self.queue.count = self.meeting, self.entry_of(goal, 0, 0), 2
        self.expand(self.queue.cells[0], 0xFF)
        self.expand(self.queue.cells[1] | FROM_GOAL, 0xFF)
        while head < self.queue.count and 2 * layer - 1 <= limit:
            end = self.queue.count
            if (self.queue.cells[head] ^ self.queue.cells[end - 1]) & FROM_GOAL == 0:
                break  # One side has run out of cells.
            spend(&self.meter, 2 * (end - head))
            make_room(&self.queue, MOVES * (end - head))
            while True:
                head = self.advance(head, end, 4) if self.table.count <= 4 else self.advance(head, end, MOVES)
                if head == end:
                    break
                entry, head = self.queue.cells[head], head + 1
                if self.marks[entry >> SHIFT]:
                    # The start's side goes first, so it finds the goal's side a layer behind.
                    self.meeting, self.start_steps, self.steps = entry, layer, 2 * layer - (entry & FROM_GOAL == 0)
                    return <double>self.steps if self.steps <= limit else INFINITY
                self.expand(entry, self.useful[entry & HEADING])
            layer += 1
        return INFINITY

    cdef int64_t count_steps(self) except -1 nogil:
        return self.steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int32_t cell = self.meeting >> SHIFT
        cdef int first = self.meeting & MOVE, second = self.marks[cell] & MOVE
        if self.meeting & FROM_GOAL:
            first, second = second, first
        self.walk_back(cell, first, route + self.columns * self.start_steps, self.start_steps, -self.columns)
        self.walk_back(cell, second, route + self.columns * self.start_steps, steps - self.start_steps, self.columns)
        if self.columns > 2:
            route[2] = -1
        return 0

    cdef void walk_back(self, int32_t cell, int move, int64_t* route, int64_t steps, int stride) noexcept nogil:
        cdef Point here = point_in(&self.table.space, cell), there
        cdef const Step* even = steps_from(self.table, BACKWARD, 0)
        cdef const Step* odd = steps_from(self.table, BACKWARD, self.odd_row != 0)
        cdef int64_t _step
        route[0], route[1] = here.y, here.x
        for _step in range(steps):
            cell = target_of(&self.table.space, cell, here, (odd if here.y & 1 else even) + move, &there)
            if stride == -3:
                route[2] = even[move].column
            elif stride == 3:
                route[stride + 2] = even[self.opposite[move]].column
            here, route, move = there, route + stride, self.marks[cell] & MOVE
            route[0], route[1] = here.y, here.x
