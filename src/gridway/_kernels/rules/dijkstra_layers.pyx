"""Dijkstra's search under rules, for a regular grid whose prices are all small and whole.

It follows the same automaton as the general kernel, with far less to do for each state. Steps wait
in a ring of buckets, one for each total. A settled state leaves just a cell and a parent in a log,
and one byte in its layer's plane: what it had left of the budget, plus one. A later state there
is worth anything only if it has more left.

A slide is one long step here, so nothing but walls may stop it. If a user's rule brings a price that does not
fit, or the planes stay nearly empty, this raises OverflowError, and another search takes over.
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
from gridway._kernels.rules.state_store cimport Situation, clear_states, give_up, layer_for, take_room

cpdef enum:
    RING = 2048  # Every price is below this.
    MAX_BUDGET = 254

cdef enum:
    # What the planes may take: this, and this much more for each state.
    FREE_PLANE_BYTES = 1 << 24
    PLANE_BYTES_PER_STATE = 32
    FREE_PLANES = 16  # Keys near the start make their layers long before the search fills them.
    MEMO_BITS = 13

cdef struct Step:
    int32_t cell, layer
    uint32_t parent  # In the log, whose entry 0 stands for none.
    uint8_t move, heading
    uint8_t allowance  # What is left of the budget, plus one.

cdef struct Bucket:
    Step* steps
    size_t count, capacity

# What a step onto an unmarked cell did lately, from one layer by one move between two kinds of cell.
cdef struct Memo:
    uint64_t key
    int32_t layer  # Or -1 if it is forbidden.
    int32_t extra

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
    cdef const int32_t[::1] lengths, move_columns
    cdef Bucket ring[RING]
    cdef uint8_t* planes
    cdef Settled* log
    cdef uint8_t* logged_moves
    cdef size_t plane_size, plane_count, plane_capacity, logged, log_capacity, moves_capacity
    cdef Memo[::1] memos
    cdef Bucket spares[RING]  # Emptied buckets, whose memory is warm.
    cdef int spare_count
    cdef int64_t waiting, ring_mask
    cdef bint turning, first_is_best
    cdef readonly bint is_too_sparse

    def __init__(self, layout, automaton, costs, tables, int dearest_step):
        """`costs` and the automaton's arrays of cells are padded. Every price is at least 1."""
        RuleSearcher.__init__(self, automaton)
        lay_out(&self.grid, layout)
        self.columns, self.wait_way = layout.ndim + 1 + self.has_slides, tables.moves.count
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
        self.ring_mask = (1 << int(dearest_step).bit_length()) - 1

    def __dealloc__(self):
        free(self.planes)
        free(self.log)
        free(self.logged_moves)
        for bucket in range(RING):
            free(self.ring[bucket].steps)
        for bucket in range(self.spare_count):
            free(self.spares[bucket].steps)

    cdef int32_t layer_with_plane(self, Situation now) except -1 nogil:
        cdef int32_t index = layer_for(&self.states, now)
        if <size_t>index == self.plane_count:
            take_room(&self.states, self.plane_size // 16)
            self.plane_count += 1
            if self.is_dynamic or index >= FREE_PLANES:
                self.is_too_sparse = index * self.plane_size > FREE_PLANE_BYTES + PLANE_BYTES_PER_STATE * self.logged
            if self.is_too_sparse or (self.is_dynamic and index >> 26):
                give_up()
            if self.plane_count * self.plane_size > self.plane_capacity:
                self.planes = <uint8_t*>grown(self.planes, &self.plane_capacity, self.plane_count * self.plane_size, 1)
            memset(self.planes + index * self.plane_size, 0, self.plane_size)
        return index

    cdef inline uint8_t* record_of(self, int64_t layer, int64_t cell, int64_t heading, bint turning) noexcept nogil:
        return self.planes + layer * self.plane_size + (cell * self.headings + heading if turning else cell)

    cdef int widen(self, Bucket* bucket) except -1 nogil:
        if bucket.capacity == 0 and self.spare_count:
            self.spare_count -= 1
            bucket[0] = self.spares[self.spare_count]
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
            self.widen(bucket)
        cdef Step* step = &bucket.steps[bucket.count]
        step.cell, step.layer, step.parent = cell, layer, <uint32_t>self.logged
        step.move, step.heading, step.allowance = move, heading, allowance
        bucket.count += 1
        self.waiting += 1
        return 0

    cdef int32_t layer_after(self, const Step* here, int32_t cell, int move, int32_t* extra) except -2 nogil:
        """Or -1 if the rules forbid the step. Walls, hazards and slides are for the caller."""
        cdef Situation now = self.states.layers[here.layer].now
        cdef int32_t way = self.move_columns[move] if move < self.grid.moves else move
        cdef double price = 0
        if take_step(self, &now, self.terrain[cell] & MARKED, here.cell, cell, way, &price) == BLOCKED:
            return -1
        if price > self.ring_mask or price != <int32_t>price:
            give_up()
        if price and self.first_is_best:
            self.record_on_settling()
        extra[0] = <int32_t>price
        return self.layer_with_plane(now)

    cdef void record_on_settling(self) noexcept nogil:
        """Once steps into a cell differ in price, the first queued is no longer the best."""
        cdef size_t total, at
        cdef Step* step
        self.first_is_best = False
        for total in range(<size_t>self.ring_mask + 1):
            for at in range(self.ring[total].count):
                step = &self.ring[total].steps[at]
                self.record_of(step.layer, step.cell, 0, False)[0] = 0

    cdef inline int32_t recall(self, const Step* here, int32_t cell, int move, int32_t* extra) except -2 nogil:
        """As layer_after. Layers number under 2**26, and kinds under 2**16."""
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
        """Go on to where a slide ends, and sum the costs of the cells entered."""
        cdef int32_t at = cell[0], delta = self.grid.deltas[move]
        cdef int64_t costs = 0
        while self.terrain[at] & SLIPPERY and not self.terrain[at + delta] & (WALL | BORDER):
            at += delta
            costs += self.costs[at]
        cell[0] = at
        return costs

    cdef inline int64_t safe_moves(self, const Step* here, int moves, bint turning) except -1 nogil:
        """A bit for each move, and the wait, that meets no hazard. Where it is quick to tell, it must be new too."""
        cdef int32_t phase = self.states.layers[here.layer].now.phase + 1, move, delta, layer, extra
        cdef const uint8_t* hazards = &self.hazards[phase if phase < self.period else 0, here.cell]
        cdef const uint8_t* records = hazards
        cdef uint32_t safe = 0
        if self.table is None and not turning:
            # A cell that has a record in the layer of a wait leads to that layer.
            layer = self.recall(here, here.cell, moves, &extra)
            records = self.record_of(layer, here.cell, 0, False)
        for move in range(moves + 1):
            delta = self.grid.deltas[move] if move < moves else 0
            safe |= <uint32_t>((hazards[delta] == 0) & (here.allowance > records[delta])) << move
        return safe

    cdef inline int expand_dynamic(self, const Step* here, int64_t total, int moves, bint turning) except -1 nogil:
        """The move after the last is a wait."""
        cdef uint32_t promising = (self.wait < INFINITY) << moves, is_open
        cdef int32_t cell, layer, move, allowance, heading, extra = 0
        cdef double price
        for move in range(moves):
            cell = here.cell + self.grid.deltas[move]
            is_open = (here.allowance > self.terrain[cell] & WALL) & (self.terrain[cell] & BORDER == 0)
            promising |= is_open << move
        if self.period:
            promising &= self.safe_moves(here, moves, turning)
        while promising:
            move = lowest_bit(promising)
            promising &= promising - 1
            cell, allowance, heading, price = here.cell, here.allowance, here.heading, self.wait
            if move < moves:
                cell += self.grid.deltas[move]
                allowance, heading = allowance - (self.terrain[cell] & WALL), move if turning else 0
                price = self.lengths[move] * self.costs[cell] + (self.turns[here.heading, move] if turning else 0)
                if self.has_slides:
                    price += self.slide_cost * self.lengths[move] * self.slide(&cell, move)
            layer = self.recall(here, cell, move, &extra)
            if layer >= 0:
                if price + extra > self.ring_mask or price != <int64_t>price:
                    give_up()
                self.enqueue(total + <int64_t>price + extra, layer, cell, move, heading, allowance, turning)
        return 0

    cdef inline int expand(self, const Step* here, int64_t total, int moves, bint turning) except -1 nogil:
        cdef const uint8_t* records = self.record_of(here.layer, 0, 0, False)
        cdef int32_t cell, layer
        cdef uint32_t promising = 0
        cdef int32_t no_extra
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
                layer = -1 if terrain & BORDER else self.layer_after(here, cell, move, &no_extra)
                if layer < 0:
                    continue
            self.enqueue(
                total + self.lengths[move] * self.costs[cell] + (self.turns[here.heading, move] if turning else 0),
                layer, cell, move, move if turning else 0, allowance - (terrain & WALL), turning,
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
            self.spares[self.spare_count], bucket[0] = bucket[0], Bucket(NULL, 0, 0)
            self.spare_count += 1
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
