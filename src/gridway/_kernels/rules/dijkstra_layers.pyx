"""Dijkstra's search under rules, for a regular grid whose step costs are all small integers.

It follows the same automaton as the general kernel, with much less work per state. Steps wait in a ring of buckets,
one for each total (Dial's algorithm). The ring holds whole steps, so it cannot be one of the queues in common/. A
settled state leaves only a cell and a parent in a log, and one byte in its layer's plane: its remaining budget, plus
one. A later state at the same place is useful only if it has more budget left.

A slide is one long step here, so only walls may stop it. The search raises UnsupportedCostError if a rule gives a cost
that does not fit the ring, and SparseLayersError if the planes stay nearly empty. Another search then takes over.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridway._kernels.common.buffers cimport grown, lowest_bit
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.points cimport write_point
from gridway._kernels.rules.padded_grid cimport Padded, lay_out, padded_index, point_of
from gridway._kernels.rules.rule_searcher cimport (
    BLOCKED, BORDER, BY_WAIT, GOAL, MARKED, SLIPPERY, WALL, RuleSearcher, begin_at, is_finished, is_late, take_step
)
from gridway._kernels.rules.state_store cimport Situation, clear_states, layer_for, take_room

from gridway._kernels.errors import SparseLayersError, UnsupportedCostError

cpdef enum:
    RING = 2048  # Every step cost is below this.
    MAX_BUDGET = 254

cdef enum:
    # The memory limit of the planes: a fixed amount, plus an amount per settled state.
    FREE_PLANE_BYTES = 1 << 24
    PLANE_BYTES_PER_STATE = 32
    FREE_PLANES = 16  # Keys near the start make their layers long before the search fills them.
    MEMO_BITS = 13

cdef struct Step:
    int32_t cell, layer
    uint32_t parent  # In the log, whose entry 0 means none.
    uint8_t move, heading
    uint8_t allowance  # What is left of the budget, plus one.

cdef struct Bucket:
    Step* steps
    size_t count, capacity

# The cached result of a step onto an unmarked cell, by layer, move and the kinds of the two cells.
cdef struct Memo:
    uint64_t key
    int32_t layer  # Or -1 if it is forbidden.
    int32_t extra

cdef struct Settled:
    int32_t cell
    uint32_t parent


cdef int raise_error(bint is_too_sparse) except -1 nogil:
    with gil:
        raise SparseLayersError if is_too_sparse else UnsupportedCostError


@cython.final
cdef class LayerDijkstra(RuleSearcher):
    """Serves a single query."""

    cdef Padded grid
    cdef uint8_t[::1] terrain
    cdef const uint8_t[::1] costs
    cdef const int32_t[:, ::1] turns
    cdef const int32_t[::1] lengths, move_columns
    cdef Bucket ring[RING]
    cdef uint8_t* planes
    cdef Settled* log
    cdef uint8_t* logged_moves
    cdef size_t plane_size, plane_count, plane_capacity, logged, log_capacity, moves_capacity
    cdef Memo[::1] memos
    cdef Bucket free_buckets[RING]  # Emptied buckets, whose memory is still in the cache.
    cdef int free_count
    cdef int64_t waiting, ring_mask
    cdef bint turning, first_is_best

    def __init__(self, layout, automaton, costs, tables, int max_step_cost):
        """`costs` and the automaton's arrays of cells are padded. Every step costs at least 1."""
        RuleSearcher.__init__(self, automaton)
        lay_out(&self.grid, layout)
        self.columns, self.wait_action = layout.ndim + 1 + self.has_slides, tables.moves.count
        self.memos = np.zeros(self.is_dynamic << MEMO_BITS, [("key", "u8"), ("layer", "i4"), ("extra", "i4")])
        lengths, self.move_columns = tables.lengths.astype(np.int32), np.array(tables.moves.columns, np.int32)
        self.terrain, self.costs, self.lengths = automaton.terrain, costs, lengths
        self.turns = automaton.turns.astype(np.int32) if self.headings > 1 else np.zeros((1, len(lengths)), np.int32)
        self.turning = self.headings > 1
        self.headings = len(lengths) if self.turning else 1
        # If a cell costs the same to enter from every side, a state can be recorded as soon as it is queued.
        self.first_is_best = not (self.turning or self.has_slides) and len(set(lengths)) == 1
        if self.wait < INFINITY:
            self.first_is_best &= bool((np.multiply(costs, lengths[0]) == self.wait).all())
        self.plane_size = len(costs) * self.headings
        self.ring_mask = (1 << int(max_step_cost).bit_length()) - 1

    def __dealloc__(self):
        free(self.planes)
        free(self.log)
        free(self.logged_moves)
        for bucket in range(RING):
            free(self.ring[bucket].steps)
        for bucket in range(self.free_count):
            free(self.free_buckets[bucket].steps)

    cdef int32_t layer_with_plane(self, Situation now) except -1 nogil:
        cdef int32_t index = layer_for(&self.states, now)
        cdef bint is_too_sparse = False
        if <size_t>index == self.plane_count:
            take_room(&self.states, self.plane_size // 16)
            self.plane_count += 1
            if self.is_dynamic or index >= FREE_PLANES:
                is_too_sparse = index * self.plane_size > FREE_PLANE_BYTES + PLANE_BYTES_PER_STATE * self.logged
            if is_too_sparse or (self.is_dynamic and index >> 26):
                raise_error(is_too_sparse=True)
            if self.plane_count * self.plane_size > self.plane_capacity:
                self.planes = <uint8_t*>grown(self.planes, &self.plane_capacity, self.plane_count * self.plane_size, 1)
            memset(self.planes + index * self.plane_size, 0, self.plane_size)
        return index

    cdef inline uint8_t* record_of(self, int64_t layer, int64_t cell, int64_t heading, bint turning) noexcept nogil:
        return self.planes + layer * self.plane_size + (cell * self.headings + heading if turning else cell)

    cdef int grow_bucket(self, Bucket* bucket) except -1 nogil:
        if bucket.capacity == 0 and self.free_count:
            self.free_count -= 1
            bucket[0] = self.free_buckets[self.free_count]
        else:
            bucket.steps = <Step*>grown(bucket.steps, &bucket.capacity, bucket.count + 1, sizeof(Step))
        return 0

    cdef inline int enqueue(
        self, int64_t total, int32_t layer, int32_t cell, int move, int heading, int allowance, bint turning
    ) except -1 nogil:
        """Queue a step from the last state logged, if it improves on the record."""
        cdef uint8_t* record = self.record_of(layer, cell, heading, turning)
        if allowance <= record[0] or is_late(self, cell, total):
            return 0
        if self.first_is_best:
            record[0] = allowance
        cdef Bucket* bucket = &self.ring[total & self.ring_mask]
        if bucket.count == bucket.capacity:
            self.grow_bucket(bucket)
        cdef Step* step = &bucket.steps[bucket.count]
        step.cell, step.layer, step.parent = cell, layer, <uint32_t>self.logged
        step.move, step.heading, step.allowance = move, heading, allowance
        bucket.count += 1
        self.waiting += 1
        return 0

    cdef int32_t layer_after(self, const Step* here, int32_t cell, int move, int32_t* extra) except -2 nogil:
        """The layer after a step, or -1 if it is forbidden. The caller handles walls, hazards and slides."""
        cdef Situation now = self.states.layers[here.layer].now
        cdef int32_t action = self.move_columns[move] if move < self.grid.moves else move
        cdef double step_cost = 0
        if take_step(self, &now, self.terrain[cell] & MARKED, here.cell, cell, action, &step_cost) == BLOCKED:
            return -1
        if step_cost > self.ring_mask or step_cost != <int32_t>step_cost:
            raise_error(is_too_sparse=False)
        if step_cost and self.first_is_best:
            self.record_on_settling()
        extra[0] = <int32_t>step_cost
        return self.layer_with_plane(now)

    cdef void record_on_settling(self) noexcept nogil:
        """Once steps into a cell differ in cost, the first queued is no longer the best."""
        cdef size_t total, at
        cdef Step* step
        self.first_is_best = False
        for total in range(<size_t>self.ring_mask + 1):
            for at in range(self.ring[total].count):
                step = &self.ring[total].steps[at]
                self.record_of(step.layer, step.cell, 0, False)[0] = 0

    cdef inline int32_t cached_layer_after(
        self, const Step* here, int32_t cell, int move, int32_t* extra
    ) except -2 nogil:
        """A cached `layer_after`. There must be fewer than 2**26 layers and 2**16 kinds."""
        cdef uint64_t key = <uint64_t>here.layer << 6 | move << 1 | 1
        if self.kinds.shape[0]:
            key |= <uint64_t>self.kinds[here.cell] << 32 | <uint64_t>self.kinds[cell] << 48
        cdef Memo* memo = &self.memos[key * 0x9E3779B97F4A7C15ULL >> (64 - MEMO_BITS)]
        if self.terrain[cell] & MARKED:
            return self.layer_after(here, cell, move, extra)
        if memo.key != key:
            memo.key, memo.layer = key, self.layer_after(here, cell, move, &memo.extra)
        extra[0] = memo.extra
        return memo.layer

    cdef inline int64_t slide(self, int32_t* cell, int move) noexcept nogil:
        """Move to the end of a slide, and return the sum of the costs of the cells entered."""
        cdef int32_t at = cell[0], delta = self.grid.deltas[move]
        cdef int64_t costs = 0
        while self.terrain[at] & SLIPPERY and not self.terrain[at + delta] & (WALL | BORDER):
            at += delta
            costs += self.costs[at]
        cell[0] = at
        return costs

    cdef inline int64_t safe_moves(self, const Step* here, int moves, bint turning) except -1 nogil:
        """A bit for each move or wait that meets no hazard. Where the check is cheap, it must also improve a record."""
        cdef int32_t phase = self.states.layers[here.layer].now.phase + 1, move, delta, layer, extra
        cdef const uint8_t* hazards = &self.hazards[phase if phase < self.period else 0, here.cell]
        cdef const uint8_t* records = hazards
        cdef uint32_t safe = 0
        if self.table is None and not turning:
            # A cell that has a record in the layer of a wait leads to that layer.
            layer = self.cached_layer_after(here, here.cell, moves, &extra)
            records = self.record_of(layer, here.cell, 0, False)
        for move in range(moves + 1):
            delta = self.grid.deltas[move] if move < moves else 0
            safe |= <uint32_t>((hazards[delta] == 0) & (here.allowance > records[delta])) << move
        return safe

    cdef inline int expand_dynamic(self, const Step* here, int64_t total, int moves, bint turning) except -1 nogil:
        """Expand a state under dynamic rules. The move numbered `moves` is the wait."""
        cdef uint32_t promising = (self.wait < INFINITY) << moves, is_open
        cdef int32_t cell, layer, move, allowance, heading, extra = 0
        cdef double step_cost
        for move in range(moves):
            cell = here.cell + self.grid.deltas[move]
            is_open = (here.allowance > self.terrain[cell] & WALL) & (self.terrain[cell] & BORDER == 0)
            promising |= is_open << move
        if self.period:
            promising &= self.safe_moves(here, moves, turning)
        while promising:
            move = lowest_bit(promising)
            promising &= promising - 1
            cell, allowance, heading, step_cost = here.cell, here.allowance, here.heading, self.wait
            if move < moves:
                cell += self.grid.deltas[move]
                allowance, heading = allowance - (self.terrain[cell] & WALL), move if turning else 0
                step_cost = self.lengths[move] * self.costs[cell] + (self.turns[here.heading, move] if turning else 0)
                if self.has_slides:
                    step_cost += self.slide_cost * self.lengths[move] * self.slide(&cell, move)
            layer = self.cached_layer_after(here, cell, move, &extra)
            if layer >= 0:
                if step_cost + extra > self.ring_mask or step_cost != <int64_t>step_cost:
                    raise_error(is_too_sparse=False)
                self.enqueue(total + <int64_t>step_cost + extra, layer, cell, move, heading, allowance, turning)
        return 0

    cdef inline int expand(self, const Step* here, int64_t total, int moves, bint turning) except -1 nogil:
        cdef const uint8_t* records = self.record_of(here.layer, 0, 0, False)
        cdef int32_t cell, layer
        cdef uint32_t promising = 0
        cdef int32_t no_extra
        cdef int move, terrain, allowance = here.allowance
        # Filtering the moves without branches leaves one branch to mispredict, instead of one per move.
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
                layer = -1 if terrain & BORDER else self.layer_after(here, cell, move, &no_extra)
                if layer < 0:
                    continue
            self.enqueue(
                total + self.lengths[move] * self.costs[cell] + (self.turns[here.heading, move] if turning else 0),
                layer, cell, move, move if turning else 0, allowance - (terrain & WALL), turning,
            )
        return 0

    cdef inline bint settle_bucket(self, int64_t total, bint anywhere, int moves, bint turning) except -1 nogil:
        """Settle the states of one total, and return whether one of them ends the route."""
        cdef Bucket* bucket = &self.ring[total & self.ring_mask]
        cdef Step* step
        cdef uint8_t* record
        cdef size_t at, before = self.logged
        if self.logged + bucket.count >= self.log_capacity:
            self.log = <Settled*>grown(self.log, &self.log_capacity, self.logged + bucket.count + 1, sizeof(Settled))
            self.logged_moves = <uint8_t*>grown(self.logged_moves, &self.moves_capacity, self.log_capacity, 1)
        for at in range(bucket.count):
            step = &bucket.steps[at]
            if not self.first_is_best and total:
                record = self.record_of(step.layer, step.cell, step.heading, turning)
                if step.allowance <= record[0]:
                    continue
                record[0] = step.allowance
            self.logged += 1
            self.log[self.logged].cell, self.log[self.logged].parent = step.cell, step.parent
            self.logged_moves[self.logged] = step.move
            if (anywhere or self.terrain[step.cell] & GOAL) and is_finished(self, step.layer):
                return True
            if self.is_dynamic:
                self.expand_dynamic(step, total, moves, turning)
            else:
                self.expand(step, total, moves, turning)
        take_room(&self.states, self.logged - before)
        spend(&self.meter, 1 + bucket.count * moves)
        self.waiting -= bucket.count
        bucket.count = 0
        if bucket.capacity:
            self.free_buckets[self.free_count], bucket[0] = bucket[0], Bucket(NULL, 0, 0)
            self.free_count += 1
        return False

    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        """With no goals, a route ends wherever it finishes what the rules ask."""
        cdef int64_t total = 0
        cdef size_t at
        cdef int32_t cell
        cdef Situation now
        cdef bint found
        clear_states(&self.states, self.max_states)
        for at in range(goal_count):
            self.terrain[padded_index(&self.grid, goals[at])] |= GOAL
        for at in range(start_count):
            cell = padded_index(&self.grid, starts[at])
            if begin_at(self, &now, self.terrain[cell], cell):
                self.enqueue(0, self.layer_with_plane(now), cell, 0, 0, self.budget + 1, self.turning)
        # The start's heading has no record of its own, and needs none.
        for at in range(self.ring[0].count):
            self.ring[0].steps[at].heading = self.turns.shape[0] - 1
        while self.waiting and total <= limit:
            # Constant arguments let the compiler unroll the most common cases.
            if self.grid.moves != 4:
                found = self.settle_bucket(total, goal_count == 0, self.grid.moves, self.turning)
            elif self.turning:
                found = self.settle_bucket(total, goal_count == 0, 4, True)
            else:
                found = self.settle_bucket(total, goal_count == 0, 4, False)
            if found:
                return total
            total += 1
        return INFINITY

    cdef inline int64_t steps_into(self, size_t entry) noexcept nogil:
        cdef int32_t span = self.log[entry].cell - self.log[self.log[entry].parent].cell
        return span // self.grid.deltas[self.logged_moves[entry]] if span else 1

    cdef int64_t count_steps(self) except -1 nogil:
        cdef int64_t steps = 0
        cdef size_t entry = self.logged
        while self.log[entry].parent:
            steps += self.steps_into(entry)
            entry = self.log[entry].parent
        return steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef size_t entry = self.logged
        cdef int64_t* row = route + steps * self.columns
        cdef int64_t left
        cdef int32_t cell, move
        while entry:
            cell, move = self.log[entry].cell, self.logged_moves[entry]
            for left in reversed(range(self.steps_into(entry) if self.log[entry].parent else 1)):
                write_point(row, point_of(&self.grid, cell), self.grid.ndim)
                row[self.grid.ndim] = self.move_columns[move] if move < self.grid.moves else BY_WAIT
                if self.has_slides:
                    row[self.grid.ndim + 1] = left > 0
                if left:
                    cell -= self.grid.deltas[move]
                row -= self.columns
            entry = self.log[entry].parent
        return 0
