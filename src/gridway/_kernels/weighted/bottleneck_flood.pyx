"""Finds the bottleneck: the lowest ceiling on step costs under which a route exists, by a flood from both ends.

The sides take turns, and each takes every step that costs up to a shared level. Other steps wait in a queue. A side
with nothing else left is cut off from the other, so the level must rise to its cheapest waiting step. The level
therefore never passes the answer, and equals it when the sides meet.

Below the level any order is correct. So the cells nearest the other side go first, and open areas are crossed without
being filled.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport abs, free
from libc.string cimport memcpy, memset

from gridway._kernels.common.buffers cimport Stack, lowest_bit, stack_up
from gridway._kernels.common.crossing cimport mean_by_steps
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.points cimport Point
from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.common.surface cimport Surface, on_surface
from gridway._kernels.common.move_table cimport (
    PROBES, MoveTable, Space, Step, first_portal, has_open_way, look_around, point_in, steps_from, target_of
)
from gridway._kernels.rules.rule_searcher cimport PORTAL, WALL
from gridway._kernels.common.radix_queue cimport RadixQueue, free_queue, push, release, restart, rise

cdef enum:
    FORWARD = 0
    BACKWARD = 1
    RINGS = 64
    LAST_STAMP = 254

cdef struct Side:
    Stack rings[RINGS]  # The cells to expand, by their distance from `aim`.
    uint64_t rings_in_use
    Point aim
    # The targets of the steps above the level, keyed by the bits of their costs, which sort as the costs do.
    RadixQueue waiting


@cython.final
cdef class BottleneckFlood(Searcher):
    cdef Space space
    cdef int moves, ring_shift
    cdef bint blends_costs, has_costs, has_move_costs, has_met
    cdef double level
    cdef uint8_t stamp  # This query's cells are marked with it, plus their side.
    cdef uint8_t[::1] terrain, marks
    cdef const double[::1] costs, move_costs
    cdef double[::1] own_costs  # Once they are patched, the same as `costs`.
    cdef MoveTable table
    cdef Surface surface
    cdef const double[::1] lengths
    cdef const int32_t[:, ::1] portal_starts, portal_ends
    cdef const double[:, ::1] portal_costs
    cdef Side sides[2]

    def __init__(self, forward, backward):
        """Takes the search.views.step_tables.StepTables of each direction."""
        self.table, self.lengths, self.surface = forward.moves, forward.lengths, forward.surface
        self.space, self.moves = self.table.space, self.table.count
        self.ring_shift = (sum(forward.size) // RINGS).bit_length()
        self.costs, self.move_costs = forward.costs, forward.move_costs
        self.has_costs, self.has_move_costs = len(forward.costs) > 0, len(forward.move_costs) > 0
        self.blends_costs = forward.blends_costs
        self.terrain, self.marks = forward.terrain | backward.terrain, np.zeros(len(forward.terrain), np.uint8)
        self.portal_starts = np.stack([forward.portals.starts, backward.portals.starts])
        self.portal_ends = np.stack([forward.portals.ends, backward.portals.ends])
        self.portal_costs = np.stack([forward.portals.costs, backward.portals.costs])

    def __dealloc__(self):
        for side in range(2):
            free_queue(&self.sides[side].waiting)
            for ring in range(RINGS):
                free(self.sides[side].rings[ring].cells)

    cdef int own_view(self) except -1:
        self.own_costs = np.array(self.costs)
        self.costs = self.own_costs
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        self.terrain[cell] = self.terrain[cell] & ~WALL | (0 if after < INFINITY else WALL)
        if self.has_costs:
            self.own_costs[cell] = after
        return 0

    cdef void undo(self) noexcept nogil:
        cdef int side, ring
        if self.stamp == LAST_STAMP:
            memset(&self.marks[0], 0, self.marks.shape[0])
            self.stamp = 0
        self.stamp += 2
        self.level, self.has_met = 0, False
        for side in range(2):
            restart(&self.sides[side].waiting)
            self.sides[side].rings_in_use = 0
            for ring in range(RINGS):
                self.sides[side].rings[ring].count = 0

    cdef inline int claim(self, int side, int32_t cell, Point at) except -1 nogil:
        cdef Side* own = &self.sides[side]
        cdef int64_t gap = <int64_t>abs(at.z - own.aim.z) + abs(at.y - own.aim.y) + abs(at.x - own.aim.x)
        self.has_met |= self.marks[cell] == self.stamp + 1 - side
        self.marks[cell] = self.stamp + side
        own.rings_in_use |= <uint64_t>1 << (gap >> self.ring_shift)
        return stack_up(&own.rings[gap >> self.ring_shift], cell)

    cdef inline int claim_all(self, int side, const int32_t* cells, size_t count) except -1 nogil:
        cdef size_t at
        for at in range(count):
            if self.marks[cells[at]] != self.stamp + side:
                self.claim(side, cells[at], point_in(&self.space, cells[at]))
        return spend(&self.meter, count)

    cdef inline int offer(self, int side, int32_t cell, Point at, double step_cost) except -1 nogil:
        cdef int64_t bits = 0
        if step_cost <= self.level:
            self.claim(side, cell, at)
        elif step_cost < INFINITY:
            memcpy(&bits, &step_cost, sizeof(bits))
            push(&self.sides[side].waiting, bits, cell)
        return 0

    cdef inline int expand(self, int side, int32_t cell) except -1 nogil:
        cdef Point here = point_in(&self.space, cell), there
        cdef const Step* steps = steps_from(self.table, side, here.y)
        cdef uint8_t around[PROBES]
        cdef int32_t target
        cdef double step_cost
        cdef int move
        look_around(self.table, self.cells, cell, here, around)
        for move in range(self.moves):
            target = target_of(&self.space, cell, here, &steps[move], &there)
            if target < 0 or self.terrain[target] & WALL:
                continue
            if self.marks[target] == self.stamp + side or not has_open_way(&steps[move], around):
                continue
            step_cost = self.lengths[move]
            if self.has_move_costs:
                step_cost *= self.move_costs[<int64_t>(target if side else cell) * self.moves + steps[move].column]
            if self.blends_costs:
                step_cost *= mean_by_steps(&self.costs[0], &self.space, steps, move, cell, here)
            elif self.has_costs:
                step_cost *= self.costs[cell if side else target]
            if self.surface is not None:
                step_cost = on_surface(&self.surface.data, step_cost, &self.space, steps, move, side, cell, here)
            self.offer(side, target, there, step_cost)
        if self.terrain[cell] & PORTAL:
            self.take_portals(side, cell)
        return spend(&self.meter, 2 * self.moves)

    cdef int take_portals(self, int side, int32_t cell) except -1 nogil:
        cdef Py_ssize_t portal = first_portal(self.portal_starts[side], cell)
        cdef int32_t target
        while portal < self.portal_starts.shape[1] and self.portal_starts[side, portal] == cell:
            target = self.portal_ends[side, portal]
            if not self.terrain[target] & WALL and self.marks[target] != self.stamp + side:
                self.offer(side, target, point_in(&self.space, target), self.portal_costs[side, portal])
            portal += 1
        return 0

    cdef inline int take_turn(self, int side) except -1 nogil:
        """Expand a cell, or else take the cheapest waiting steps. Tell whether there was either."""
        cdef Side* own = &self.sides[side]
        cdef Stack* ring
        cdef double step_cost = 0
        if own.rings_in_use:
            ring = &own.rings[lowest_bit(own.rings_in_use)]
            ring.count -= 1
            own.rings_in_use &= own.rings_in_use - (ring.count == 0)
            self.expand(side, ring.cells[ring.count])
            return True
        cdef int bucket = rise(&own.waiting)
        if bucket < 0:
            return False
        memcpy(&step_cost, &own.waiting.level, sizeof(step_cost))
        self.level = max(self.level, step_cost)
        self.claim_all(side, own.waiting.buckets[bucket].cells, own.waiting.buckets[bucket].count)
        release(&own.waiting, bucket)
        return True

    def least_ceiling(self, const int32_t[::1] starts, const int32_t[::1] goals):
        """Return the bottleneck, or inf if there is no route.

        There must be a start and a goal, and all must be open.
        """
        cdef int side = FORWARD
        with nogil:
            self.undo()
            self.sides[FORWARD].aim = point_in(&self.space, goals[0])
            self.sides[BACKWARD].aim = point_in(&self.space, starts[0])
            self.claim_all(FORWARD, &starts[0], starts.shape[0])
            self.claim_all(BACKWARD, &goals[0], goals.shape[0])
            while not self.has_met and self.take_turn(side):
                side = 1 - side
        return self.level if self.has_met else INFINITY
