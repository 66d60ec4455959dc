"""A* for moves of one cost that bit tiles cannot handle: moves in 3-D, and long leaps.

No move covers more than `stride` along an axis or `reach` along all axes together, which gives the heuristic. If every
move changes the checkerboard colour, the heuristic is rounded up to the right parity. A move then raises f by 0, 1 or
2, so a ring of stacks replaces a heap.

A cell's label is its count of moves plus one, above five bits for the move that led there.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs, free

from gridway._kernels.common.buffers cimport Stack, highest_bit, make_room, stack_up
from gridway._kernels.common.cell_store cimport CLOSED, CellStore, base_states
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.move_table cimport (
    BACKWARD, FORWARD, MAX_EXITS, MoveTable, Space, Step, point_in, steps_from, target_of,
)
from gridway._kernels.common.points cimport Point, write_point
from gridway._kernels.common.searcher cimport Searcher

cdef enum:
    WALL = 0
    UNSEEN = 0x7FFFFFFF
    MOVE_BITS = 5
    MOVE_MASK = 31
    MAX_CELLS = (1 << 26) - 2  # So that a label fits.
    MAX_REACH = 256  # So that division by multiplication is exact.
    STACKS = 4
    RUN = 1024  # Cells read at a time.


def suits_unit_moves(MoveTable table, CellStore cells):
    is_short = max(table.reach.z, table.reach.y, table.reach.x) <= MAX_REACH
    return is_short and table.count <= MAX_EXITS and cells.count <= MAX_CELLS and not table.shear


cdef inline int32_t gap(int32_t offset, int32_t size, bint wraps) noexcept nogil:
    return min(abs(offset), size - abs(offset)) if wraps else abs(offset)


@cython.final
cdef class UnitMoveAStar(Searcher):
    cdef MoveTable table
    cdef Space space
    cdef Stack labels, touched
    cdef Stack stacks[STACKS]
    cdef int32_t deltas[MAX_EXITS]
    cdef uint64_t per_stride, per_reach
    cdef int32_t stride, reach, alternates, goal
    cdef bint needs_exits  # Whether a move needs more than an open cell to land on.
    cdef Point target

    def __init__(self, MoveTable table, CellStore cells):
        """The arguments must pass `suits_unit_moves`."""
        cdef Point size = table.space.size, offset
        cdef bint* wraps = table.space.wraps
        cdef uint8_t states[RUN]
        cdef int32_t at, count
        self.table, self.space, self.needs_exits = table, table.space, table.probe_count or cells.move_costs != NULL
        self.columns = table.space.ndim + table.space.wraps_at_all
        self.stride = max(table.reach.z, table.reach.y, table.reach.x)
        self.alternates = ~(size.z * wraps[0] | size.y * wraps[1] | size.x * wraps[2]) & 1
        for at in range(table.count):
            offset, self.deltas[at] = table.steps[at].offset, table.steps[at].delta
            self.reach = max(self.reach, abs(offset.z) + abs(offset.y) + abs(offset.x))
            self.alternates &= offset.z + offset.y + offset.x
        self.per_stride, self.per_reach = (1ULL << 36) // self.stride + 1, (1ULL << 36) // self.reach + 1
        make_room(&self.touched, cells.count // 4 + 1)
        make_room(&self.labels, cells.count)
        while <int64_t>self.labels.count < cells.count:
            count = min(cells.count - <int64_t>self.labels.count, <int64_t>RUN)
            base_states(cells, self.labels.count, count, states)
            for at in range(count):
                self.labels.cells[self.labels.count + at] = WALL if states[at] & CLOSED else UNSEEN
            self.labels.count += count

    def __dealloc__(self):
        free(self.labels.cells)
        free(self.touched.cells)
        for stack in range(STACKS):
            free(self.stacks[stack].cells)

    cdef void undo(self) noexcept nogil:
        cdef int32_t* labels = self.labels.cells
        cdef size_t at
        if self.touched.count < self.touched.capacity:
            for at in range(self.touched.count):
                labels[self.touched.cells[at]] = UNSEEN
        else:
            for at in range(self.labels.count):
                labels[at] = UNSEEN if labels[at] else WALL
        self.touched.count = 0
        for at in range(STACKS):
            self.stacks[at].count = 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        self.undo()
        self.labels.cells[cell] = UNSEEN if after < INFINITY else WALL
        return 0

    cdef inline int32_t estimate(self, Point at) noexcept nogil:
        cdef int32_t z = gap(at.z - self.target.z, self.space.size.z, self.space.wraps[0])
        cdef int32_t y = gap(at.y - self.target.y, self.space.size.y, self.space.wraps[1])
        cdef int32_t x = gap(at.x - self.target.x, self.space.size.x, self.space.wraps[2])
        cdef uint64_t by_axis = <uint64_t>(max(z, y, x) + self.stride - 1) * self.per_stride >> 36
        cdef uint64_t by_sum = <uint64_t>(z + y + x + self.reach - 1) * self.per_reach >> 36
        cdef int32_t moves = <int32_t>max(by_axis, by_sum)
        return moves + ((moves + z + y + x) & self.alternates)

    cdef inline int open_cell(self, int32_t cell, int32_t label, int32_t f) except -1 nogil:
        stack_up(&self.stacks[f & (STACKS - 1)], cell)
        self.labels.cells[cell] = label
        # Once the list is full, undo sweeps the whole grid instead.
        if self.touched.count < self.touched.capacity:
            self.touched.cells[self.touched.count] = cell
            self.touched.count += 1
        return 0

    cdef inline int expand(self, int32_t cell) except -1 nogil:
        cdef const int32_t* labels = self.labels.cells
        cdef const Step* steps = self.table.steps
        cdef int32_t made = labels[cell] >> MOVE_BITS, label = (made + 1) << MOVE_BITS, target, move
        cdef Point here = point_in(&self.space, cell), size = self.space.size, reach = self.table.reach, there
        cdef uint32_t improved = 0
        if (
            reach.z <= here.z < size.z - reach.z and reach.y <= here.y < size.y - reach.y
            and reach.x <= here.x < size.x - reach.x
        ):
            for move in range(self.table.count):
                improved |= <uint32_t>(labels[cell + self.deltas[move]] > label + MOVE_MASK) << move
        else:
            for move in range(self.table.count):
                target = target_of(&self.space, cell, here, steps + move, &there)
                improved |= <uint32_t>(target >= 0 and labels[target] > label + MOVE_MASK) << move
        if self.needs_exits and improved:
            improved &= self.table.exits_at(self.cells, FORWARD, cell)
        # The straightest move is stacked last, so that it is tried first.
        while improved:
            move = highest_bit(improved)
            improved ^= <uint32_t>1 << move
            target = target_of(&self.space, cell, here, steps + move, &there)
            self.open_cell(target, label | move, made + self.estimate(there))
        return spend(&self.meter, 8)

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int32_t f, idle = 0
        cdef Stack* stack
        self.undo()
        self.goal, self.target = goal, point_in(&self.space, goal)
        f = self.estimate(point_in(&self.space, start))
        self.open_cell(start, 1 << MOVE_BITS, f)
        while idle < STACKS and f <= limit:
            stack = &self.stacks[f & (STACKS - 1)]
            idle = 0 if stack.count else idle + 1
            while stack.count:
                stack.count -= 1
                if stack.cells[stack.count] == goal:
                    return self.count_steps()
                self.expand(stack.cells[stack.count])
            f += 1
        return INFINITY

    cdef int64_t count_steps(self) except -1 nogil:
        return (self.labels.cells[self.goal] >> MOVE_BITS) - 1

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int32_t cell = self.goal
        cdef Point at = self.target
        cdef const Step* back
        while True:
            back = steps_from(self.table, BACKWARD, 0) + (self.labels.cells[cell] & MOVE_MASK)
            write_point(route + steps * self.columns, at, self.space.ndim)
            if self.space.wraps_at_all:
                route[steps * self.columns + self.space.ndim] = back.column if steps else -1
            if steps == 0:
                return 0
            cell, steps = target_of(&self.space, cell, at, back, &at), steps - 1
