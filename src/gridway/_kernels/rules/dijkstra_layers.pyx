"""Dijkstra's search under rules, for a regular grid whose prices are all small and whole.

It follows the same automaton as the general kernel, with far less to do for each state. Steps wait
in a ring of buckets, one for each total. A settled state leaves just a cell and a parent in a log,
and one byte in its layer's plane: what it had left of the budget, plus one. A later state there
is worth anything only if it has more left.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridway._kernels.common.buffers cimport grown, lowest_bit
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.padded_grid cimport Padded, lay_out, padded_index, point_of, write_point
from gridway._kernels.rules.rule_searcher cimport (
    BORDER, GOAL, MARKED, WALL, RuleSearcher, advance, is_finished, is_late, mark_at, pass_mark, progress_in
)
from gridway._kernels.rules.state_store cimport Progress, clear_states, layer_for, take_room

cpdef enum:
    RING = 2048  # Every price is below this.
    MOST_BUDGET = 254

cdef struct Step:
    int32_t cell, layer
    uint32_t parent  # In the log, whose entry 0 stands for none.
    uint8_t heading, allowance  # What is left of the budget, plus one.

cdef struct Bucket:
    Step* steps
    size_t count, capacity

cdef struct Settled:
    int32_t cell
    uint32_t parent


@cython.final
cdef class LayerDijkstra(RuleSearcher):
    """Serves a single query."""

    cdef Padded grid
    cdef uint8_t[::1] terrain
    cdef const uint8_t[::1] costs
    cdef const int32_t[:, ::1] turns
    cdef const int32_t[::1] lengths
    cdef Bucket ring[RING]
    cdef uint8_t* planes
    cdef Settled* log
    cdef size_t plane_size, plane_count, plane_capacity, logged, log_capacity
    cdef int64_t waiting, ring_mask
    cdef bint turning, first_is_best

    def __init__(self, layout, automaton, costs, lengths, int dearest_step):
        """`costs` and the automaton's arrays of cells are padded. Every price is at least 1."""
        RuleSearcher.__init__(self, automaton)
        lay_out(&self.grid, layout)
        self.columns = layout.ndim
        self.terrain, self.costs, self.lengths = automaton.terrain, costs, lengths
        self.turns = automaton.turns.astype(np.int32) if self.headings > 1 else np.zeros((1, len(lengths)), np.int32)
        self.turning = self.headings > 1
        self.headings = len(lengths) if self.turning else 1
        # If a cell costs the same to enter from every side, a state can be recorded as soon as it is queued.
        self.first_is_best = not self.turning and len(set(lengths)) == 1
        self.plane_size = len(costs) * self.headings
        self.ring_mask = (1 << int(dearest_step).bit_length()) - 1

    def __dealloc__(self):
        free(self.planes)
        free(self.log)
        for bucket in range(RING):
            free(self.ring[bucket].steps)

    cdef int32_t layer_with_plane(self, Progress progress) except -1 nogil:
        cdef int32_t index = layer_for(&self.states, progress)
        if <size_t>index == self.plane_count:
            take_room(&self.states, self.plane_size // 16)
            self.plane_count += 1
            if self.plane_count * self.plane_size > self.plane_capacity:
                self.planes = <uint8_t*>grown(self.planes, &self.plane_capacity, self.plane_count * self.plane_size, 1)
            memset(self.planes + index * self.plane_size, 0, self.plane_size)
        return index

    cdef inline uint8_t* record_of(self, int64_t layer, int64_t cell, int64_t heading, bint turning) noexcept nogil:
        return self.planes + layer * self.plane_size + (cell * self.headings + heading if turning else cell)

    cdef inline int enqueue(
        self, int64_t total, int32_t layer, int32_t cell, int heading, int allowance, bint turning
    ) except -1 nogil:
        """Queue a step from the last state logged, if it improves on the record."""
        cdef uint8_t* record = self.record_of(layer, cell, heading, turning)
        if allowance <= record[0] or is_late(self, cell, total):
            return 0
        if self.first_is_best:
            record[0] = allowance
        cdef Bucket* bucket = &self.ring[total & self.ring_mask]
        if bucket.count == bucket.capacity:
            bucket.steps = <Step*>grown(bucket.steps, &bucket.capacity, bucket.count + 1, sizeof(Step))
        cdef Step* step = &bucket.steps[bucket.count]
        step.cell, step.layer, step.parent = cell, layer, <uint32_t>self.logged
        step.heading, step.allowance = heading, allowance
        bucket.count += 1
        self.waiting += 1
        return 0

    cdef int32_t layer_after(self, int32_t index, int32_t cell) except -2 nogil:
        """Or -1 if the rules forbid the cell. Broken walls are counted in the planes, not in the layer."""
        cdef Progress progress = progress_in(self, index)[0]
        return self.layer_with_plane(progress) if advance(self, &progress, self.marks[cell], 0) else -1

    cdef inline int expand(self, const Step* here, int64_t total, int moves, bint turning) except -1 nogil:
        cdef const uint8_t* records = self.record_of(here.layer, 0, 0, False)
        cdef int32_t cell, layer
        cdef uint32_t promising = 0
        cdef int move, terrain, allowance = here.allowance
        # Sifting the moves without branches leaves one branch to mispredict, not one a move.
        # A cell that has a record in this layer cannot change the layer.
        for move in range(moves):
            cell = here.cell + self.grid.deltas[move]
            promising |= <uint32_t>(
                allowance - (self.terrain[cell] & WALL) > records[<int64_t>cell * moves + move if turning else cell]
            ) << move
        while promising:
            move = lowest_bit(promising)
            promising &= promising - 1
            cell, layer = here.cell + self.grid.deltas[move], here.layer
            terrain = self.terrain[cell]
            if terrain & (MARKED | BORDER):
                layer = -1 if terrain & BORDER else self.layer_after(layer, cell)
                if layer < 0:
                    continue
            self.enqueue(
                total + self.lengths[move] * self.costs[cell] + (self.turns[here.heading, move] if turning else 0),
                layer, cell, move if turning else 0, allowance - (terrain & WALL), turning,
            )
        return 0

    cdef inline bint drain(self, int64_t total, bint anywhere, int moves, bint turning) except -1 nogil:
        """Settle the states of one total, and tell whether one of them ends the route."""
        cdef Bucket* bucket = &self.ring[total & self.ring_mask]
        cdef Step* step
        cdef uint8_t* record
        cdef size_t at, before = self.logged
        if self.logged + bucket.count >= self.log_capacity:
            self.log = <Settled*>grown(self.log, &self.log_capacity, self.logged + bucket.count + 1, sizeof(Settled))
        for at in range(bucket.count):
            step = &bucket.steps[at]
            if not self.first_is_best and total:
                record = self.record_of(step.layer, step.cell, step.heading, turning)
                if step.allowance <= record[0]:
                    continue
                record[0] = step.allowance
            self.logged += 1
            self.log[self.logged].cell, self.log[self.logged].parent = step.cell, step.parent
            if (anywhere or self.terrain[step.cell] & GOAL) and is_finished(self, progress_in(self, step.layer)):
                return True
            self.expand(step, total, moves, turning)
        take_room(&self.states, self.logged - before)
        spend(&self.meter, 1 + bucket.count * moves)
        self.waiting -= bucket.count
        bucket.count = 0
        return False

    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        """With no goals, a route ends wherever it finishes what the rules ask."""
        cdef int64_t total = 0
        cdef size_t at
        cdef int32_t cell
        cdef Progress progress
        cdef bint found
        clear_states(&self.states, self.max_states)
        for at in range(goal_count):
            self.terrain[padded_index(&self.grid, goals[at])] |= GOAL
        for at in range(start_count):
            cell, progress = padded_index(&self.grid, starts[at]), Progress(0, 0, 0)
            pass_mark(self, &progress, mark_at(self, self.terrain[cell], cell))
            self.enqueue(0, self.layer_with_plane(progress), cell, 0, self.budget + 1, self.turning)
        # The start's heading has no record of its own, and needs none.
        for at in range(self.ring[0].count):
            self.ring[0].steps[at].heading = self.turns.shape[0] - 1
        while self.waiting and total <= limit:
            # Constant arguments let the compiler unroll the commonest cases.
            if self.grid.moves != 4:
                found = self.drain(total, goal_count == 0, self.grid.moves, self.turning)
            elif self.turning:
                found = self.drain(total, goal_count == 0, 4, True)
            else:
                found = self.drain(total, goal_count == 0, 4, False)
            if found:
                return total
            total += 1
        return INFINITY

    cdef int64_t count_steps(self) except -1 nogil:
        cdef int64_t steps = 0
        cdef uint32_t entry = self.log[self.logged].parent
        while entry:
            entry = self.log[entry].parent
            steps += 1
        return steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef size_t entry = self.logged
        while entry:
            write_point(route + steps * self.columns, point_of(&self.grid, self.log[entry].cell), self.columns)
            entry = self.log[entry].parent
            steps -= 1
        return 0
