"""Delta-stepping: Dijkstra's algorithm in buckets, cell by cell, for any costs and short moves (Meyer and Sanders).

A bucket is about one cheap step wide. It is expanded in order of arrival, in batches and without branches, and a cell
whose total drops is queued again. Once every bucket below a value is empty, all totals below it are final.

A path between two cells is searched for from both ends, with a linear potential as the heuristic (Ikeda and others):
each move's cost is reduced by its progress along the line from start to goal. That takes the same amount off every
route and leaves no cost negative, so the sides need no coordinates. A portal can beat any heuristic, so none is used
with portals.

A wall costs infinity, which makes the cost of a step into it infinite or NaN: never an improvement.
"""

cimport cython
from libc.math cimport INFINITY, copysign, floor
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from gridway._kernels.common.buffers cimport (
    Stack, highest_bit, lowest_bit, make_room, prefetch, reverse_from, stack_up, zeroed
)
from gridway._kernels.common.cell_store cimport CellStore, base_value, cost_in
from gridway._kernels.common.crossing cimport mean_by_deltas
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.levels cimport least_in_level, level_of
from gridway._kernels.common.heuristic cimport MAX_WEIGHTS
from gridway._kernels.common.move_table cimport (
    BACKWARD, FORWARD, MAX_AFFECTED, MAX_EXITS, MoveTable, Step, first_portal, point_in, steps_from
)
from gridway._kernels.common.points cimport Point, write_point
from gridway._kernels.common.radix_queue cimport RadixQueue, free_queue, push_all, release, restart, rise
from gridway._kernels.common.surface cimport (
    MIN_FACTOR, Surface, SurfaceData, height_at, on_surface, table_place, with_factor
)
from gridway._kernels.common.two_ended cimport NO_SIDE, next_side
from gridway._kernels.common.typical_cost cimport typical_cost
from gridway._kernels.fields.field_searcher cimport FieldSearcher, is_finished, is_listing

cdef enum:
    BATCH = 128
    BLOCK = 32  # Cells that are cleared together.
    # The bits of an arrival.
    MOVE = MAX_EXITS - 1
    BY_PORTAL = 32
    REACHED = 64
    WAITING = 128

# With the full heuristic, a side would sweep all the cheapest cells ahead of it, however near the goal.
cdef double POTENTIAL_SHARE = 0.9375
cdef double MIN_WIDTH = 1e-150  # The minimum bucket width. Any total divided by this is finite.

cdef struct Note:
    uint8_t arrivals[2]
    uint8_t place  # Its row in the table of deltas.
    uint8_t has_portal

cdef struct Side:
    RadixQueue* queue
    double* totals
    const int32_t* deltas
    uint8_t* exits  # NULL where costs and deltas alone rule out the moves that are not allowed.
    uint8_t* is_dirty  # By block.
    Stack dirty
    double own_share, other_share  # The shares of a step's cost that are paid in its origin and in its target.


cdef struct Attempt:
    double cost  # Without its slope.
    int64_t place  # In the surface's tables.
    int32_t at, move


@cython.final
cdef class BucketSearch(FieldSearcher):
    cdef int moves, exit_bytes, weight_count
    cdef bint is_pair, lengths_fixed, has_lengths_by_cell
    cdef double per_total, tie, grain, least, best
    cdef double relative_width  # The bucket width, in typical costs.
    cdef public double ceiling  # The maximum cost of a step.
    cdef double lengths[MAX_EXITS]
    cdef double potentials[MAX_EXITS]
    cdef double weights[MAX_WEIGHTS][3]
    cdef double* costs
    cdef Note* notes
    cdef Attempt* attempts  # The steps of one batch, on a surface.
    cdef double* halves  # Their slopes.
    cdef Side sides[2]
    cdef int64_t waiting[2]
    cdef int32_t ends[2]
    cdef int32_t meeting
    cdef Stack moves_taken  # The move into each cell after the start, or after a portal the complement of the cell.
    # By side: the portals that it can take, in order of their near ends.
    cdef const int32_t[:, ::1] near_ends, far_ends
    cdef const double[:, ::1] portal_costs
    # The parent of a cell reached by portal, stored at the other side's first portal from it.
    cdef int32_t[:, ::1] portal_parents
    cdef Py_ssize_t portal_count

    def __init__(
        self, MoveTable table, CellStore cells, job, lengths, bint is_crossed, double uniform_cost, double slack,
        double bucket_width, weights, double grain, portals, Surface surface
    ):
        """`lengths` are None if they vary from cell to cell. `weights` are the rows of the heuristic, in 3-D.

        Potentials are multiples of half the grain, unless that is 0. `portals` are None, or arrays for both sides.
        """
        cdef int64_t blocks = cells.count // BLOCK + 1, cell
        cdef int move, side
        cdef Side* own
        FieldSearcher.__init__(self, table, cells, job.is_backward, is_crossed, 2 * slack, uniform_cost, surface)
        self.is_pair, self.moves, self.exit_bytes = job.is_pair, table.count, (table.count + 7) // 8
        self.per_total, self.grain, self.tie, self.ceiling = 1 / bucket_width, grain, 1 + slack, INFINITY
        self.has_lengths_by_cell, self.weight_count = lengths is None, len(weights)
        for move in range(self.moves):
            self.lengths[move] = 1 if lengths is None else lengths[table.steps[move].column]
        self.relative_width = bucket_width / typical_cost(cells)
        for move in range(self.weight_count):
            self.weights[move][0], self.weights[move][1], self.weights[move][2] = weights[move]
        self.lengths_fixed = not (lengths is None or job.has_ceiling or (is_crossed and table.reach.x > 1))
        self.costs = <double*>zeroed(cells.count, sizeof(double))
        self.notes = <Note*>zeroed(blocks * BLOCK, sizeof(Note))
        for cell in range(cells.count):
            self.costs[cell] = self.cost_of(cost_in(base_value(cells, <int32_t>cell)))
        if surface is not None:
            self.attempts = <Attempt*>zeroed(BATCH * self.moves, sizeof(Attempt))
            self.halves = <double*>zeroed(2 * BATCH * self.moves, sizeof(double))
        table.fill_places(&self.notes[0].place, sizeof(Note))
        for side in range(2):
            if not self.is_pair and side != self.cost_model.direction:
                continue
            own = &self.sides[side]
            own.queue, own.is_dirty = <RadixQueue*>zeroed(1, sizeof(RadixQueue)), <uint8_t*>zeroed(blocks, 1)
            own.deltas = table.deltas + side * table.place_count * self.moves
            own.own_share = 0.5 if is_crossed else side
            own.other_share = 1 - own.own_share
            if self.is_pair:
                own.totals = <double*>zeroed(blocks * BLOCK, sizeof(double))
                for cell in range(blocks * BLOCK):
                    own.totals[cell] = INFINITY
            if table.probe_count or (cells.move_costs != NULL and lengths is not None):
                own.exits = <uint8_t*>zeroed(cells.count * self.exit_bytes + sizeof(uint32_t), 1)
                table.fill_exits(cells, side, own.exits, self.exit_bytes)
        if portals is not None:
            self.near_ends, self.far_ends, self.portal_costs = portals
            self.portal_parents = portals[0].copy()
            self.portal_count, self.columns = self.near_ends.shape[1], table.space.ndim + 1
            for cell in range(self.portal_count):
                self.notes[self.near_ends[FORWARD, cell]].has_portal = True
                self.notes[self.far_ends[FORWARD, cell]].has_portal = True

    def __dealloc__(self):
        free(self.costs)
        free(self.notes)
        free(self.attempts)
        free(self.halves)
        free(self.moves_taken.cells)
        for side in range(2):
            if self.sides[side].queue:
                free_queue(self.sides[side].queue)
            free(self.sides[side].queue)
            free(self.sides[side].totals if self.is_pair else NULL)
            free(self.sides[side].exits)
            free(self.sides[side].is_dirty)
            free(self.sides[side].dirty.cells)

    cdef inline double cost_of(self, double stored) noexcept:
        """Return the cost to use for a cell. LegAStar asks for a uniform cost even where a few cells differ."""
        return self.cost_model.uniform_cost if self.cost_model.uniform_cost and stored < INFINITY else stored

    cdef int reread_grid(self) except -1 nogil:
        cdef int side = self.cost_model.direction
        cdef int64_t cell
        for cell in range(self.cells.count):
            self.costs[cell] = cost_in(base_value(self.cells, <int32_t>cell))
        if self.sides[side].exits:
            self.table.fill_exits(self.cells, side, self.sides[side].exits, self.exit_bytes)
        # Buckets that suit one grid would be far too wide or narrow for another with costs on a different scale.
        self.per_total = 1 / min(max(self.relative_width * typical_cost(self.cells), MIN_WIDTH), 1 / MIN_WIDTH)
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int32_t affected[MAX_AFFECTED]
        cdef uint32_t exits
        cdef int side, at, byte
        self.costs[cell] = self.cost_of(after)
        for side in range(2):
            for at in range(self.table.list_affected(cell, affected) if self.sides[side].exits else 0):
                exits = self.table.exits_at(self.cells, side, affected[at])
                for byte in range(self.exit_bytes):
                    self.sides[side].exits[<int64_t>affected[at] * self.exit_bytes + byte] = exits >> 8 * byte
        return 0

    cdef inline const int32_t* deltas_at(self, int side, int64_t cell) noexcept nogil:
        return self.table.deltas + (side * self.table.place_count + self.notes[cell].place) * self.moves

    cdef void undo(self, int side) noexcept nogil:
        cdef Side* own = &self.sides[side]
        cdef double* totals = own.totals
        cdef Note* notes = self.notes
        cdef int64_t at, first, cell
        for at in range(<int64_t>own.dirty.count):
            own.is_dirty[own.dirty.cells[at]] = False
            first = <int64_t>own.dirty.cells[at] * BLOCK
            for cell in range(BLOCK if self.is_pair else 0):
                totals[first + cell] = INFINITY
            for cell in range(BLOCK):
                notes[first + cell].arrivals[side] = 0
        own.dirty.count = self.waiting[side] = 0
        restart(own.queue)

    # The search

    cdef inline double step_cost(self, int side, int64_t cell, const int32_t* deltas, int move) noexcept nogil:
        cdef const Step* step = &self.table.steps[move]
        cdef int64_t other = cell + deltas[move]
        cdef double rate, length = self.lengths[move]
        if step.passed and self.cost_model.is_crossed:
            rate = mean_by_deltas(self.costs, cell, deltas, move, step.passed)
        else:
            rate = self.sides[side].own_share * self.costs[cell] + self.sides[side].other_share * self.costs[other]
        if self.has_lengths_by_cell:
            length = self.cells.move_costs[(cell if side == FORWARD else other) * self.moves + step.column]
        return length * rate

    cdef inline void relax(
        self, int side, const int32_t* cells, int count, uint32_t* gains, int moves, bint lengths_fixed, bint is_masked
    ) noexcept nogil:
        """Try every move from some cells. Each cell's gains get a bit for each move that lowered a total."""
        cdef Side own = self.sides[side]
        cdef const double* costs = self.costs
        cdef const int32_t* deltas
        cdef double total, cost, own_part, tie = self.tie, ceiling = self.ceiling
        cdef double[2] tolls = [0, INFINITY]
        cdef int64_t cell
        cdef uint32_t exits = 0xFFFFFFFFU, gained
        cdef int at, move
        for at in range(count):
            cell = cells[at]
            deltas = own.deltas + self.notes[cell].place * moves
            total, own_part, gained = own.totals[cell], own.own_share * costs[cell], 0
            if is_masked and own.exits:
                exits = exits_in(own.exits + cell * self.exit_bytes)
            for move in range(moves):
                if is_masked and not exits >> move & 1:
                    continue
                cost = self.lengths[move] * (own_part + own.other_share * costs[cell + deltas[move]])
                if not lengths_fixed:
                    cost = self.step_cost(side, cell, deltas, move)
                    cost += tolls[cost > ceiling]
                gained |= offer(&own.totals[cell + deltas[move]], total, cost - self.potentials[move], tie) << move
            gains[at] = gained

    cdef void relax_on_surface(self, int side, const int32_t* cells, int count, uint32_t* gains) noexcept nogil:
        """Like `relax`. Slopes are computed only for steps that would be an improvement with the minimum factor."""
        cdef double* totals = self.sides[side].totals
        cdef int64_t found = self.list_attempts(side, cells, count), index, cell
        cdef Attempt attempt
        cdef double* known
        if self.surface.data.has_heights:
            self.add_slopes(side, cells, self.attempts, found)
        memset(gains, 0, count * sizeof(uint32_t))
        for index in range(found):
            attempt = self.attempts[index]
            cell = cells[attempt.at]
            known = &totals[cell + self.deltas_at(side, cell)[attempt.move]]
            if attempt.cost <= self.ceiling:
                attempt.cost -= self.potentials[attempt.move]
                gains[attempt.at] |= offer(known, totals[cell], attempt.cost, self.tie) << attempt.move

    cdef int64_t list_attempts(self, int side, const int32_t* cells, int count) noexcept nogil:
        cdef SurfaceData surface = self.surface.data
        cdef const Step* steps = steps_from(self.table, side, 0)
        cdef Side own = self.sides[side]
        cdef Attempt* attempts = self.attempts
        cdef int64_t places[MAX_EXITS]
        cdef const int32_t* deltas
        cdef const double* costs = self.costs
        cdef double rates[MAX_EXITS]
        cdef double total, cost, own_part, least = MIN_FACTOR if surface.has_heights else 1
        cdef int64_t cell, other, row, found = 0, reach = self.table.reach.y
        cdef uint32_t candidates, width = self.table.space.size.x
        cdef int at, move, moves = self.moves, first_long = moves
        for move in reversed(range(moves)):
            first_long = move if steps[move].passed and self.cost_model.is_crossed else first_long
            places[move] = table_place(&surface, 0, steps[move].offset.y, steps[move].offset.x)
        for at in range(count):
            for row in range(-reach, reach + 1):
                other = min(max(cells[at] + row * width, 0), self.cells.count - 1)
                prefetch(own.totals + other)
                prefetch(self.costs + other)
                if surface.has_heights:
                    prefetch(<const void*>(surface.floats + other) if surface.floats else surface.doubles + other)
        for at in range(count):
            cell, candidates = cells[at], 0
            deltas, total = self.deltas_at(side, cell), own.totals[cell]
            row = <uint32_t>cell // width if surface.row_mask else 0
            own_part = own.own_share * costs[cell]
            # As `step_cost`, with its tests taken out of the loops. Long moves come last.
            for move in range(moves):
                rates[move] = own_part + own.other_share * costs[cell + deltas[move]]
            for move in range(first_long, moves):
                rates[move] = mean_by_deltas(costs, cell, deltas, move, steps[move].passed)
            for move in range(moves):
                cost = self.lengths[move] * rates[move]
                if self.has_lengths_by_cell:
                    cost = self.step_cost(side, cell, deltas, move)
                rates[move] = cost = cost * surface.scales[places[move] + row]
                cost = total + (cost * least - self.potentials[move])
                candidates |= <uint32_t>(cost < own.totals[cell + deltas[move]]) << move
            candidates &= exits_in(own.exits + cell * self.exit_bytes) if own.exits else candidates
            while candidates:
                move, candidates = lowest_bit(candidates), candidates & (candidates - 1)
                attempts[found] = Attempt(rates[move], places[move] + row, at, move)
                found += deltas[move] != 0  # A step off the grid stays in its cell.
        return found

    cdef void add_slopes(self, int side, const int32_t* cells, Attempt* attempts, int64_t count) noexcept nogil:
        """As `on_surface`, without branches. A short step's middle is taken to be its end, and it has one half."""
        cdef const SurfaceData* surface = &self.surface.data
        cdef double* halves = self.halves
        cdef int middles[MAX_EXITS][2]
        cdef int is_long[MAX_EXITS]
        cdef const int32_t* deltas
        cdef double middle, rate, sign = -1 if side == BACKWARD else 1
        cdef int64_t index, cell, last, used = 0
        cdef uint32_t passed
        cdef int move
        for move in range(self.moves):
            passed, is_long[move] = self.table.steps[move].passed, self.table.steps[move].passed != 0
            middles[move][0] = lowest_bit(passed) if passed else move
            middles[move][1] = highest_bit(passed) if passed else move
        for index in range(count):
            cell, move = cells[attempts[index].at], attempts[index].move
            deltas, rate = self.deltas_at(side, cell), sign * (1 + is_long[move]) * surface.rates[attempts[index].place]
            middle = height_at(surface, cell + deltas[middles[move][0]])
            middle = 0.5 * (middle + height_at(surface, cell + deltas[middles[move][1]]))
            halves[used] = (middle - height_at(surface, cell)) * rate
            halves[used + 1] = (height_at(surface, cell + deltas[move]) - middle) * rate
            used += 1 + is_long[move]
        self.surface.to_factors(halves, used)
        used = 0
        for index in range(count):
            last = used + is_long[attempts[index].move]
            attempts[index].cost = with_factor(attempts[index].cost, 0.5 * (halves[used] + halves[last]))
            used = last + 1

    cdef int expand(self, int side, const int32_t* batch, int batch_size) except -1 nogil:
        """Expand the cells of a batch that are still waiting."""
        cdef int32_t cells[BATCH]
        cdef uint32_t gains[BATCH]
        cdef int32_t improved[BATCH * MAX_EXITS]
        cdef uint8_t arrivals[BATCH * MAX_EXITS]
        cdef int count = 0, at, bit, first = 0, shift = highest_bit(self.moves - 1 | 1) + 1
        cdef int64_t cell, row = self.table.space.size.x, last = self.cells.count - 1, found = 0
        cdef Note* notes = self.notes
        cdef const double* totals = self.sides[side].totals
        cdef uint64_t word
        for at in range(batch_size):
            cell = cells[count] = batch[at]
            prefetch(&totals[cell])
            prefetch(&self.costs[cell])
            prefetch(&totals[max(cell - row, 0)])
            prefetch(&totals[min(cell + row, last)])
            prefetch(&self.costs[max(cell - row, 0)])
            prefetch(&self.costs[min(cell + row, last)])
            count += notes[cell].arrivals[side] // WAITING
            notes[cell].arrivals[side] &= ~WAITING
        for at in range(count if self.portal_count else 0):
            if notes[cells[at]].has_portal:
                self.take_portals(side, cells[at])
        # Constant arguments let the compiler unroll the commonest cases.
        if self.surface is not None:
            self.relax_on_surface(side, cells, count, gains)
        elif not self.lengths_fixed:
            self.relax(side, cells, count, gains, self.moves, False, True)
        elif self.moves == 4 and not self.sides[side].exits:
            self.relax(side, cells, count, gains, 4, True, False)
        elif self.moves == 8 and not self.sides[side].exits:
            self.relax(side, cells, count, gains, 8, True, False)
        else:
            self.relax(side, cells, count, gains, self.moves, True, True)
        # The gains of several cells share a word, so that the loop over its bits is long.
        while first < count:
            word = 0
            for at in range(min(64 >> shift, count - first)):
                word |= <uint64_t>gains[first + at] << (at << shift)
            while word:
                bit, word = lowest_bit(word), word & word - 1
                cell, arrivals[found] = cells[first + (bit >> shift)], bit & ((1 << shift) - 1)
                improved[found] = <int32_t>(cell + self.deltas_at(side, cell)[arrivals[found]])
                found += 1
            first += 64 >> shift
        self.enqueue(side, improved, arrivals, found)
        if not self.is_pair:
            self.keep_free_steps(side, improved, arrivals, found)
        return spend(&self.meter, count * self.moves)

    cdef int keep_free_steps(self, int side, const int32_t* cells, const uint8_t* moves, int64_t count) except -1 nogil:
        cdef int64_t at, cell
        for at in range(count):
            cell = cells[at]
            if self.totals[cell] == self.totals[cell + self.deltas_at(1 - side, cell)[moves[at]]]:
                if self.notes[cell].arrivals[side] & MOVE == moves[at]:
                    self.add_explicit_parent(<int32_t>cell, moves[at], self.totals[cell])
        return 0

    cdef int enqueue(self, int side, const int32_t* cells, const uint8_t* arrivals, int64_t count) except -1 nogil:
        """Queue cells whose totals have fallen, and see whether the other side has been there."""
        cdef Side* own = &self.sides[side]
        cdef Note* notes = self.notes
        cdef const double* totals = own.totals
        cdef uint8_t* is_dirty = own.is_dirty
        cdef int64_t levels[BATCH * MAX_EXITS]
        cdef double total, per_total = self.per_total, least = self.least
        cdef int64_t at
        cdef uint32_t cell
        for at in range(count):
            cell = cells[at]
            total = totals[cell]
            if notes[cell].arrivals[1 - side] and total + self.sides[1 - side].totals[cell] < self.best:
                self.best, self.meeting = total + self.sides[1 - side].totals[cell], cell
            notes[cell].arrivals[side] = arrivals[at] | REACHED | WAITING
            levels[at] = level_of((total - least) * per_total)
            if not is_dirty[cell // BLOCK]:
                is_dirty[cell // BLOCK] = True
                stack_up(&own.dirty, cell // BLOCK)
        if count and not self.is_pair and is_listing(self):
            make_room(&self.reached, count)
            memcpy(self.reached.cells + self.reached.count, cells, count * sizeof(int32_t))
            self.reached.count += count
        self.waiting[side] += count
        return push_all(own.queue, levels, cells, count)

    cdef int start_from(self, int side, int32_t cell, double total) except -1 nogil:
        cdef uint8_t arrival = 0
        if self.costs[cell] < INFINITY and total < self.sides[side].totals[cell]:
            self.sides[side].totals[cell] = total
            self.enqueue(side, &cell, &arrival, 1)
        return 0

    cdef int64_t empty_bucket(self, int side, int bucket) except -1 nogil:
        """Expand all the cells of a bucket, and return their number."""
        cdef Stack* cells = &self.sides[side].queue.buckets[bucket]
        cdef int64_t done = 0, count
        while done < <int64_t>cells.count:
            count = min(<int64_t>cells.count - done, <int64_t>BATCH)
            self.expand(side, cells.cells + done, <int>count)
            done += count
        self.waiting[side] -= done
        release(self.sides[side].queue, bucket)
        return done

    cdef int search(self, const int32_t* sources, const double* initial, size_t count) except -1 nogil:
        cdef int side = self.cost_model.direction, bucket
        cdef RadixQueue* queue = self.sides[side].queue
        cdef int64_t work = 0
        cdef double settled
        cdef size_t at
        self.undo(side)
        self.cover(0, self.cells.count)
        self.sides[side].totals, self.least = self.totals, initial[0] if initial else 0
        for at in range(count if initial else 0):
            self.least = min(self.least, initial[at])
        for at in range(count):
            self.start_from(side, sources[at], initial[at] if initial else 0)
        bucket = rise(queue)
        while bucket >= 0:
            settled = self.least + least_in_level(queue.level) / self.per_total * (1 - 1e-12)
            if is_finished(self, settled - abs(settled) * 1e-15, work):
                break
            work, bucket = self.empty_bucket(side, bucket), rise(queue)
        return 0

    # Portals

    cdef int take_portals(self, int side, int32_t cell) except -1 nogil:
        cdef Py_ssize_t first = first_portal(self.near_ends[side], cell), portal = first
        cdef double* totals = self.sides[side].totals
        cdef uint8_t arrival = BY_PORTAL
        cdef int32_t target
        cdef double cost
        while portal < self.portal_count and self.near_ends[side, portal] == cell:
            target, cost = self.far_ends[side, portal], self.portal_costs[side, portal]
            if self.costs[target] < INFINITY and cost <= self.ceiling:
                if offer(&totals[target], totals[cell], cost, self.tie):
                    self.portal_parents[side, first_portal(self.near_ends[1 - side], target)] = cell
                    self.enqueue(side, &target, &arrival, 1)
            portal += 1
        return spend(&self.meter, portal - first)

    cdef double portal_cost(self, int32_t start, int32_t end) noexcept nogil:
        cdef Py_ssize_t portal = first_portal(self.near_ends[FORWARD], start)
        cdef double least = INFINITY
        while portal < self.portal_count and self.near_ends[FORWARD, portal] == start:
            if self.far_ends[FORWARD, portal] == end:
                least = min(least, self.portal_costs[FORWARD, portal])
            portal += 1
        return least

    # Paths between two cells

    cdef double set_potentials(self) noexcept nogil:
        """Use the linear piece of the heuristic that faces the goal.

        Return how much it reduces a whole route's cost.
        """
        cdef Point start = point_in(&self.table.space, self.ends[FORWARD])
        cdef Point goal = point_in(&self.table.space, self.ends[BACKWARD]), offset
        cdef double gap[3]
        cdef double slope[3]
        cdef double most = 0, whole, shear = self.table.shear
        cdef int row, axis, move
        gap[0], gap[1] = goal.z - start.z, goal.y - start.y
        gap[2] = goal.x - start.x + shear * ((goal.y & 1) - (start.y & 1))
        for move in range(self.moves):
            self.potentials[move] = 0
        for row in range(self.weight_count):
            for axis in range(3):
                slope[axis] = POTENTIAL_SHARE * self.weights[row][axis]
                if gap[axis] == 0 or self.table.space.wraps[axis]:
                    slope[axis] = 0
                if self.grain:
                    slope[axis] = floor(slope[axis] / self.grain) * self.grain
                slope[axis] = copysign(slope[axis], gap[axis])
            whole = slope[0] * gap[0] + slope[1] * gap[1] + slope[2] * gap[2]
            if most < whole < INFINITY:
                most = whole
                for move in range(self.moves):
                    offset = self.table.steps[move].offset
                    self.potentials[move] = (
                        slope[0] * offset.z + slope[1] * offset.y + slope[2] * (offset.x + shear * (offset.y & 1))
                    )
        return most

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int buckets[2]
        cdef int64_t levels[2]
        cdef int side
        self.ends[FORWARD], self.ends[BACKWARD], self.best = start, goal, INFINITY
        cdef double most = limit * (1 + 1e-12) - self.set_potentials(), cost
        for side in range(2):
            self.undo(side)
        for side in range(2):
            self.start_from(side, self.ends[side], 0)
            buckets[side], levels[side] = rise(self.sides[side].queue), 0
        side = FORWARD if start != goal else NO_SIDE
        while side != NO_SIDE and buckets[side] >= 0:
            self.empty_bucket(side, buckets[side])
            buckets[side] = rise(self.sides[side].queue)
            levels[side] = self.sides[side].queue.level
            side = next_side(buckets, levels, self.waiting, min(self.best, most) * self.per_total)
        cost = self.read_route() if self.best < INFINITY else INFINITY
        return cost if cost <= limit else INFINITY

    cdef double read_route(self) except -1 nogil:
        """List the moves on both sides of the meeting, and add up their true costs."""
        cdef int32_t cell, parent
        cdef int64_t step
        cdef double cost = 0
        cdef int side, move
        self.moves_taken.count = 0
        for side in range(2):
            cell = self.meeting
            while cell != self.ends[side]:
                if self.notes[cell].arrivals[side] & BY_PORTAL:
                    parent = self.portal_parents[side, first_portal(self.near_ends[1 - side], cell)]
                    move = ~(cell if side == FORWARD else parent)
                else:
                    move = self.notes[cell].arrivals[side] & MOVE
                    parent = cell + self.deltas_at(1 - side, cell)[move]
                stack_up(&self.moves_taken, move)
                cell = parent
            if side == FORWARD:
                reverse_from(&self.moves_taken, 0)
        cell = self.ends[FORWARD]
        for step in range(<int64_t>self.moves_taken.count):
            move = self.moves_taken.cells[step]
            if move < 0:
                cost += self.portal_cost(cell, ~move)
            else:
                cost += self.forward_cost(cell, move)
            cell = self.after(cell, move)
        return cost

    cdef inline double forward_cost(self, int32_t cell, int move) noexcept nogil:
        cdef double cost = self.step_cost(FORWARD, cell, self.deltas_at(FORWARD, cell), move)
        if self.surface is None:
            return cost
        cdef Point here = point_in(&self.table.space, cell)
        cdef const Step* steps = steps_from(self.table, FORWARD, here.y)
        return on_surface(&self.surface.data, cost, &self.table.space, steps, move, False, cell, here)

    cdef inline int32_t after(self, int32_t cell, int32_t move) noexcept nogil:
        return ~move if move < 0 else cell + self.deltas_at(FORWARD, cell)[move]

    cdef int64_t count_steps(self) except -1 nogil:
        return self.moves_taken.count if self.is_pair else FieldSearcher.count_steps(self)

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int32_t cell = self.ends[FORWARD], move = -1, ndim = self.table.space.ndim
        cdef int64_t step
        if not self.is_pair:
            return FieldSearcher.trace(self, route, steps)
        for step in range(steps + 1):
            if step:
                move = self.moves_taken.cells[step - 1]
                cell = self.after(cell, move)
            write_point(route + step * self.columns, point_in(&self.table.space, cell), ndim)
            if self.columns > ndim:
                route[step * self.columns + ndim] = -1 if move < 0 else self.table.steps[move].column
        return 0


cdef inline uint32_t exits_in(const uint8_t* bytes) noexcept nogil:
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | <uint32_t>bytes[3] << 24


cdef inline uint32_t offer(double* known, double total, double cost, double tie) noexcept nogil:
    """Lower a total without a branch, and say whether it fell by more than rounding could explain."""
    cdef double before = known[0], after = total + cost
    known[0] = after if after < before else before
    return total + cost * tie < before
