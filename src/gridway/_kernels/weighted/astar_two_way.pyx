"""A* from both ends over any costs and moves, in buckets (Ikeda and others; Meyer and Sanders).

The bound is linear: each move is given a rebate for its progress along the line from start to goal.
That takes the same off every route and leaves no price negative, so the sides run Dijkstra's search
on rebated prices and need no coordinates. A bucket is expanded in order of arrival, without branches,
and a cell whose total drops is queued anew. Once the sides have emptied all buckets below a and b,
every route cheaper than a + b has a cell with its final total from both.

Inside a patch of one cost, octile routes on square cells are canonical (Sturtevant and Rabin): a straight move
goes on, and a diagonal goes on or splits. Any other turn is dearer than a short cut, or ties with a route
that ends in a straight move, and those are never left out for a tie.

A wall costs infinity, which makes the price of a step into it infinite or NaN: never an improvement.

A portal can undercut any heuristic, so with portals the rebates are 0.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, copysign, floor
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free

from gridway._kernels.common.buffers cimport Stack, highest_bit, lowest_bit, prefetch, reverse_from, stack_up
from gridway._kernels.common.crossing cimport mean_by_deltas, passed_over
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.levels cimport least_in_level, level_of
from gridway._kernels.common.padded_grid cimport Point, split, write_point
from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.common.move_table cimport MoveTable, first_portal
from gridway._kernels.rules.rule_searcher cimport WALL
from gridway._kernels.common.radix_queue cimport RadixQueue, free_queue, push_all, release, restart, rise

cpdef enum:
    MOST_MOVES = 32

cdef enum:
    FORWARD = 0
    BACKWARD = 1
    BATCH = 128
    BLOCK = 32  # Cells that are cleared together.
    # The bits of an arrival.
    MOVE = MOST_MOVES - 1
    BY_PORTAL = 32
    REACHED = 64
    WAITING = 128
    # The bits of a ground.
    IN_PATCH = 1
    AT_PORTAL = 2
    STRAIGHT_MOVES = 4  # Of octile moves, these come first.

# With a full rebate, a side would sweep all the cheapest ground ahead of it, however near the goal.
cdef double REBATE_SHARE = 0.9375
cdef double ROUNDING = 1e-12
# Beside a total this many times a patch's cost, rounding could hide the short cuts in it.
cdef double MOST_PRUNED_TOTAL = 1e7

cdef struct Note:
    uint8_t arrivals[2]
    uint8_t place  # Its row in the tables of deltas.
    uint8_t ground

cdef struct Side:
    RadixQueue queue
    int64_t waiting
    double* totals
    const int32_t* deltas
    uint8_t* is_dirty  # By block.
    Stack dirty


@cython.final
cdef class TwoWayAStar(Searcher):
    cdef Point size
    cdef int ndim, moves, inland
    cdef bint blends_costs, has_costs, has_guards, has_move_costs, has_patches, is_octile
    cdef double per_total, tie, grain, shear, best
    cdef public double ceiling  # The most that a step may cost.
    cdef double lengths[MOST_MOVES]
    cdef double rebates[MOST_MOVES]
    cdef double spans[MOST_MOVES][3]
    cdef uint32_t guards[MOST_MOVES]
    cdef int32_t move_columns[MOST_MOVES]
    cdef int32_t parts[MOST_MOVES][2]  # The straight moves that make up a diagonal.
    cdef const double[::1] costs, move_costs
    cdef double[::1] own_costs  # The same, or None while those are the grid's.
    cdef const double[:, ::1] weights
    cdef object memory  # What the pointers point into.
    cdef Note* notes
    cdef Side sides[2]
    cdef uint32_t gains[BATCH]  # For each cell of a batch, a bit for each move that lowered a total.
    cdef int32_t improved[BATCH * MOST_MOVES]
    cdef int32_t arrivals[BATCH * MOST_MOVES]
    cdef int64_t levels[BATCH * MOST_MOVES]
    cdef int32_t ends[2]
    cdef int32_t meeting
    cdef Stack route  # The move into each cell after the start, or after a portal the complement of the cell.
    # By side: the portals that it can take, in order of their near ends.
    cdef const int32_t[:, ::1] near_ends, far_ends
    cdef const double[:, ::1] portal_costs
    cdef int32_t[:, ::1] portal_parents  # Of a cell reached by portal, at the other side's first portal from it.

    def __init__(self, tables, places, double bucket_width, double grain):
        """`places` is a search.views.places.Places. Rebates are multiples of half the grain, unless that is 0."""
        cdef int64_t cells = len(tables.terrain), blocks = cells // BLOCK + 1, cell
        self.size.z, self.size.y, self.size.x = tables.size
        self.ndim, self.moves, self.inland = tables.ndim, tables.moves.count, places.inland
        starts, ends, portal_costs = tables.portals
        back = np.argsort(ends, kind="stable")
        self.near_ends, self.far_ends = np.stack([starts, ends[back]]), np.stack([ends, starts[back]])
        self.portal_costs = np.stack([portal_costs, portal_costs[back]])
        self.portal_parents = np.empty((2, len(starts)), np.int32)
        self.columns = self.ndim + bool(tables.shear or any(tables.wraps) or len(starts))
        self.per_total, self.grain, self.tie = 1 / bucket_width, grain, 1 + (0 if grain else tables.slack)
        self.shear, self.weights = tables.shear, tables.weights * np.logical_not(tables.wraps) * (len(starts) == 0)
        self.has_costs, self.has_move_costs = len(tables.costs) > 0, len(tables.move_costs) > 0
        is_wall = (tables.terrain & WALL).view(bool)
        if self.has_costs and np.min(tables.costs, where=is_wall, initial=INFINITY) == INFINITY:
            self.costs, self.own_costs = tables.costs, None
        else:
            self.own_costs = np.where(is_wall, INFINITY, tables.costs if self.has_costs else 1.0)
            self.costs = self.own_costs
        self.move_costs, self.ceiling = tables.move_costs, INFINITY
        cdef MoveTable table = tables.moves
        for move, (guards, column, length) in enumerate(zip(tables.guards, table.columns, tables.lengths)):
            z, y, x = table.steps[move].offset.z, table.steps[move].offset.y, table.steps[move].offset.x
            self.lengths[move], self.guards[move], self.move_columns[move] = length, guards, column
            self.spans[move] = [z, y, x + self.shear * (y & 1)]
            # A cell that was listed as a diagonal's may be reached by a straight move before its turn comes.
            parts = guards or 1 << move
            self.parts[move] = [(parts & -parts).bit_length() - 1, parts.bit_length() - 1]
        self.has_guards = any(tables.guards)
        self.is_octile = self.has_guards and self.moves == 8 and not self.has_move_costs
        self.has_patches = self.is_octile and self.lengths[0] == self.lengths[1]
        self.blends_costs = tables.blends_costs

        cdef uint8_t[:, ::1] notes = np.zeros((blocks * BLOCK, sizeof(Note)), np.uint8)
        cdef uint8_t[:, ::1] is_dirty = np.zeros((2, blocks), np.uint8)
        cdef double[:, ::1] totals = np.full((2, blocks * BLOCK), INFINITY)
        cdef const int32_t[:, :, ::1] deltas = places.deltas
        cdef const uint8_t[::1] of_cells = places.of_cells
        self.memory, self.notes = (notes, is_dirty, totals, deltas), <Note*>&notes[0, 0]
        for side in range(2):
            self.sides[side].totals, self.sides[side].is_dirty = &totals[side, 0], &is_dirty[side, 0]
            self.sides[side].deltas = &deltas[side, 0, 0]
        for cell in range(self.near_ends.shape[1]):
            self.notes[self.near_ends[FORWARD, cell]].ground = AT_PORTAL
            self.notes[self.far_ends[FORWARD, cell]].ground = AT_PORTAL
        for cell in range(cells):
            self.notes[cell].place = of_cells[cell]
            self.note_patch(cell)

    def __dealloc__(self):
        free(self.route.cells)
        for side in range(2):
            free_queue(&self.sides[side].queue)
            free(self.sides[side].dirty.cells)

    cdef inline const int32_t* deltas_at(self, int side, int64_t cell) noexcept nogil:
        return self.sides[side].deltas + self.notes[cell].place * self.moves

    cdef inline void note_patch(self, int64_t cell) noexcept nogil:
        cdef int move = 0
        if self.has_patches and self.notes[cell].place == self.inland and self.notes[cell].ground != AT_PORTAL:
            while move < 8 and self.costs[cell + self.deltas_at(FORWARD, cell)[move]] == self.costs[cell]:
                move += 1
            self.notes[cell].ground = IN_PATCH if move == 8 else 0

    cdef int own_view(self) except -1:
        if self.own_costs is None:
            self.own_costs = np.array(self.costs)
            self.costs = self.own_costs
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int move
        self.own_costs[cell] = after if self.has_costs or after == INFINITY else 1
        self.note_patch(cell)
        for move in range(self.moves):
            self.note_patch(cell + self.deltas_at(FORWARD, cell)[move])
        return 0

    cdef void undo(self, int side) noexcept nogil:
        cdef Side* own = &self.sides[side]
        cdef double* totals = own.totals
        cdef Note* notes = self.notes
        cdef int64_t at, first, cell
        for at in range(<int64_t>own.dirty.count):
            own.is_dirty[own.dirty.cells[at]] = False
            first = <int64_t>own.dirty.cells[at] * BLOCK
            for cell in range(BLOCK):
                totals[first + cell] = INFINITY
            for cell in range(BLOCK):
                notes[first + cell].arrivals[side] = 0
        own.dirty.count = own.waiting = 0
        restart(&own.queue)

    cdef inline Point point_of(self, int32_t cell) noexcept nogil:
        return split(cell, self.size.y * self.size.x, self.size.x, self.ndim)

    cdef double set_rebates(self) noexcept nogil:
        """Take the facet of the lower bound that faces the goal. Return the rebate on a whole route."""
        cdef Point start = self.point_of(self.ends[FORWARD]), goal = self.point_of(self.ends[BACKWARD])
        cdef double gap[3]
        cdef double slope[3]
        cdef double most = 0, rebate
        cdef int row, axis, move
        gap[0], gap[1] = goal.z - start.z, goal.y - start.y
        gap[2] = goal.x - start.x + self.shear * ((goal.y & 1) - (start.y & 1))
        for move in range(self.moves):
            self.rebates[move] = 0
        for row in range(self.weights.shape[0]):
            for axis in range(3):
                slope[axis] = REBATE_SHARE * self.weights[row, axis] if gap[axis] else 0
                if self.grain:
                    slope[axis] = floor(slope[axis] / self.grain) * self.grain
                slope[axis] = copysign(slope[axis], gap[axis])
            rebate = dot(slope, gap)
            if most < rebate < INFINITY:
                most = rebate
                for move in range(self.moves):
                    self.rebates[move] = dot(slope, self.spans[move])
        return most

    cdef inline double mean_cost(self, int64_t cell, const int32_t* deltas, int move) noexcept nogil:
        return mean_by_deltas(&self.costs[0], cell, deltas, move, passed_over(move, self.guards[move], self.ndim))

    cdef inline void spread(
        self, int side, const int32_t* cells, int count, int moves, bint guarded, bint by_move, bint capped,
        bint blended
    ) noexcept nogil:
        """Try every move from some cells."""
        cdef const double* costs = &self.costs[0]
        cdef double* totals = self.sides[side].totals
        cdef const int32_t* deltas
        cdef double total, price, cost, tie = self.tie, ceiling = self.ceiling
        cdef double[2] tolls = [0, INFINITY]
        cdef int64_t cell, other
        cdef uint32_t walls, gains
        cdef int at, move
        for at in range(count):
            cell = cells[at]
            deltas = self.deltas_at(side, cell)
            total, cost, walls, gains = totals[cell], costs[cell], 0, 0
            for move in range(moves):
                other = cell + deltas[move]
                if blended and guarded and passed_over(move, self.guards[move], self.ndim):
                    price = self.lengths[move] * self.mean_cost(cell, deltas, move)
                elif blended:
                    price = self.lengths[move] * (0.5 * (cost + costs[other]))
                else:
                    price = self.lengths[move] * (costs[other] if side == FORWARD else cost + 0 * costs[other])
                if by_move:
                    price *= self.move_costs[(cell if side == FORWARD else other) * moves + self.move_columns[move]]
                if capped:
                    price += tolls[price > ceiling]
                if guarded:
                    if moves != 8 or move < STRAIGHT_MOVES:
                        walls |= <uint32_t>(costs[other] >= INFINITY) << move
                    if (moves != 8 or move >= STRAIGHT_MOVES) and self.guards[move] & walls:
                        continue
                gains |= offer(&totals[other], total, price - self.rebates[move], tie) << move
            self.gains[at] = gains

    cdef void spread_capped(self, int side, const int32_t* cells, int count) noexcept nogil:
        if self.moves == 4:
            self.spread(side, cells, count, 4, False, self.has_move_costs, True, False)
        else:
            self.spread(side, cells, count, self.moves, self.has_guards, self.has_move_costs, True, False)

    cdef void spread_blended(self, int side, const int32_t* cells, int count) noexcept nogil:
        cdef bint capped = self.ceiling < INFINITY
        if self.is_octile and not capped:
            self.spread(side, cells, count, 8, True, False, False, True)
        else:
            self.spread(side, cells, count, self.moves, self.has_guards, self.has_move_costs, capped, True)

    cdef int spread_any(self, int side, const int32_t* cells, int count) except -1 nogil:
        # Constant arguments let the compiler unroll the commonest cases.
        if self.blends_costs:
            self.spread_blended(side, cells, count)
        elif self.ceiling < INFINITY:
            self.spread_capped(side, cells, count)
        elif self.moves == 4 and not self.has_move_costs and side == FORWARD:
            self.spread(FORWARD, cells, count, 4, False, False, False, False)
        elif self.moves == 4 and not self.has_move_costs:
            self.spread(BACKWARD, cells, count, 4, False, False, False, False)
        elif self.is_octile and side == FORWARD:
            self.spread(FORWARD, cells, count, 8, True, False, False, False)
        elif self.is_octile:
            self.spread(BACKWARD, cells, count, 8, True, False, False, False)
        else:
            self.spread(side, cells, count, self.moves, self.has_guards, self.has_move_costs, False, False)
        return self.enqueue(side, self.list_gains(side, cells, count))

    cdef inline int go_on(self, int side, const int32_t* cells, int count, bint splits) except -1 nogil:
        """Try the canonical moves from some cells in patches."""
        cdef const int32_t* deltas = self.sides[side].deltas + self.inland * self.moves
        cdef double* totals = self.sides[side].totals
        cdef double total, cost, price, tie = self.tie
        cdef int64_t cell
        cdef uint32_t gains
        cdef int at, arrival, move, turn
        for at in range(count):
            cell = cells[at]
            total, cost, arrival = totals[cell], self.costs[cell], self.notes[cell].arrivals[side] & MOVE
            if total >= cost * self.lengths[0] * MOST_PRUNED_TOTAL:
                self.enqueue(side, self.list_gains(side, cells, at))
                return self.spread_any(side, cells + at, count - at)
            gains = 0
            for turn in range(3 if splits else 1):
                move = self.parts[arrival][turn - 1] if turn else arrival
                price = self.lengths[move] * cost - self.rebates[move]
                gains |= offer(&totals[cell + deltas[move]], total, price, tie) << move
            self.gains[at] = gains
        return self.enqueue(side, self.list_gains(side, cells, count))

    cdef int expand(self, int side, const int32_t* cells, int count) except -1 nogil:
        """Expand those of a batch that still wait."""
        cdef int32_t rough[BATCH]
        cdef int32_t straight[BATCH]
        cdef int32_t diagonal[BATCH]
        cdef uint8_t sorts[BATCH]  # The bit of the list that each goes in, if any.
        cdef int roughs = 0, straights = 0, diagonals = 0, at, arrival
        cdef bint prunes = self.ceiling == INFINITY  # A ceiling may bar the short cuts.
        cdef int64_t cell, row = self.size.x, last = self.costs.shape[0] - 1
        cdef Note* notes = self.notes
        cdef const double* totals = self.sides[side].totals
        cdef const double* costs = &self.costs[0]
        for at in range(count):
            cell = cells[at]
            prefetch(&totals[cell])
            prefetch(&totals[max(cell - row, 0)])
            prefetch(&totals[min(cell + row, last)])
            prefetch(&costs[cell])
            prefetch(&notes[max(cell - row, 0)])
            prefetch(&notes[min(cell + row, last)])
            arrival = notes[cell].arrivals[side]
            notes[cell].arrivals[side] = arrival & ~WAITING
            sorts[at] = arrival // WAITING << ((notes[cell].ground & prunes) << (arrival // STRAIGHT_MOVES & 1))
        for at in range(count):
            rough[roughs] = straight[straights] = diagonal[diagonals] = cells[at]
            roughs += sorts[at] & 1
            straights += sorts[at] >> 1 & 1
            diagonals += sorts[at] >> 2
        for at in range(roughs):
            prefetch(&costs[max(rough[at] - row, 0)])
            prefetch(&costs[min(rough[at] + row, last)])
        if straights:
            self.go_on(side, straight, straights, False)
        if diagonals:
            self.go_on(side, diagonal, diagonals, True)
        for at in range(roughs if self.near_ends.shape[1] else 0):
            if notes[rough[at]].ground == AT_PORTAL:
                self.take_portals(side, rough[at])
        return self.spread_any(side, rough, roughs) if roughs else 0

    cdef int take_portals(self, int side, int32_t cell) except -1 nogil:
        cdef Py_ssize_t first = first_portal(self.near_ends[side], cell), portal = first
        cdef double* totals = self.sides[side].totals
        cdef int32_t target
        cdef double price
        while portal < self.near_ends.shape[1] and self.near_ends[side, portal] == cell:
            target, price = self.far_ends[side, portal], self.portal_costs[side, portal]
            if self.costs[target] < INFINITY and price <= self.ceiling:
                if offer(&totals[target], totals[cell], price, self.tie):
                    self.portal_parents[side, first_portal(self.near_ends[1 - side], target)] = cell
                    self.improved[0], self.arrivals[0] = target, BY_PORTAL
                    self.enqueue(side, 1)
            portal += 1
        return spend(&self.meter, portal - first)

    cdef double portal_cost(self, int32_t start, int32_t end) noexcept nogil:
        cdef Py_ssize_t portal = first_portal(self.near_ends[FORWARD], start)
        cdef double least = INFINITY
        while portal < self.near_ends.shape[1] and self.near_ends[FORWARD, portal] == start:
            if self.far_ends[FORWARD, portal] == end:
                least = min(least, self.portal_costs[FORWARD, portal])
            portal += 1
        return least

    cdef int64_t list_gains(self, int side, const int32_t* cells, int count) noexcept nogil:
        """Turn `gains` into `improved`, and count those. Several cells share a word, so that its loop is long."""
        cdef int shift = highest_bit(self.moves - 1 | 1) + 1, first = 0, at, bit, move
        cdef int64_t found = 0, cell
        cdef uint64_t word
        while first < count:
            word = 0
            for at in range(min(64 >> shift, count - first)):
                word |= <uint64_t>self.gains[first + at] << (at << shift)
            while word:
                bit = lowest_bit(word)
                word &= word - 1
                cell, move = cells[first + (bit >> shift)], bit & ((1 << shift) - 1)
                self.improved[found], self.arrivals[found] = <int32_t>(cell + self.deltas_at(side, cell)[move]), move
                found += 1
            first += 64 >> shift
        return found

    cdef int enqueue(self, int side, int64_t count) except -1 nogil:
        """Queue the first cells of `improved`, and see whether the other side has been there."""
        cdef Side* own = &self.sides[side]
        cdef Note* notes = self.notes
        cdef const double* totals = own.totals
        cdef uint8_t* is_dirty = own.is_dirty
        cdef double total, per_total = self.per_total
        cdef int64_t at
        cdef uint32_t cell
        for at in range(count):
            cell = self.improved[at]
            total = totals[cell]
            if notes[cell].arrivals[1 - side] and total + self.sides[1 - side].totals[cell] < self.best:
                self.best, self.meeting = total + self.sides[1 - side].totals[cell], cell
            notes[cell].arrivals[side] = self.arrivals[at] | REACHED | WAITING
            self.levels[at] = level_of(total * per_total)
            if not is_dirty[cell // BLOCK]:
                is_dirty[cell // BLOCK] = True
                stack_up(&own.dirty, cell // BLOCK)
        push_all(&own.queue, self.levels, self.improved, count)
        own.waiting += count
        return 0

    cdef int empty_bucket(self, int side, int bucket) except -1 nogil:
        cdef Side* own = &self.sides[side]
        cdef Stack* cells = &own.queue.buckets[bucket]
        cdef int64_t done = 0, count
        while done < <int64_t>cells.count:
            count = min(<int64_t>cells.count - done, <int64_t>BATCH)
            self.expand(side, cells.cells + done, <int>count)
            spend(&self.meter, count * self.moves)
            done += count
        own.waiting -= done
        release(&own.queue, bucket)
        return 0

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int buckets[2]
        cdef int side
        cdef double cost, levels
        self.ends[FORWARD], self.ends[BACKWARD], self.best = start, goal, INFINITY
        cdef double most = limit * (1 + ROUNDING) - self.set_rebates()
        for side in range(2):
            self.undo(side)
        for side in range(2):
            self.sides[side].totals[self.ends[side]] = 0
            self.improved[0], self.arrivals[0] = self.ends[side], 0
            self.enqueue(side, 1)
        for side in range(2):
            # An end has no arrival to go on from.
            self.spread_any(side, &self.ends[side], 1)
            buckets[side] = rise(&self.sides[side].queue)
        while buckets[FORWARD] >= 0 and buckets[BACKWARD] >= 0:
            levels = least_in_level(self.sides[FORWARD].queue.level) + least_in_level(self.sides[BACKWARD].queue.level)
            if levels > min(self.best, most) * self.per_total * (1 + ROUNDING) or self.best == 0:
                break
            side = FORWARD if self.sides[FORWARD].waiting <= self.sides[BACKWARD].waiting else BACKWARD
            self.empty_bucket(side, buckets[side])
            buckets[side] = rise(&self.sides[side].queue)
        cost = self.read_route() if self.best < INFINITY else INFINITY
        return cost if cost <= limit else INFINITY

    cdef double read_route(self) except -1 nogil:
        """Gather the moves on both sides of the meeting, and add up their true prices."""
        cdef int32_t cell, entered, parent
        cdef int64_t step
        cdef double cost = 0, price
        cdef int side, move
        self.route.count = 0
        for side in range(2):
            cell = self.meeting
            while cell != self.ends[side]:
                if self.notes[cell].arrivals[side] & BY_PORTAL:
                    parent = self.portal_parents[side, first_portal(self.near_ends[1 - side], cell)]
                    stack_up(&self.route, ~(cell if side == FORWARD else parent))
                    cell = parent
                    continue
                move = self.notes[cell].arrivals[side] & MOVE
                stack_up(&self.route, move)
                cell += self.deltas_at(1 - side, cell)[move]
            if side == FORWARD:
                reverse_from(&self.route, 0)
        cell = self.ends[FORWARD]
        for step in range(<int64_t>self.route.count):
            move = self.route.cells[step]
            if move < 0:
                cost, cell = cost + self.portal_cost(cell, ~move), ~move
                continue
            entered = cell + self.deltas_at(FORWARD, cell)[move]
            if self.blends_costs:
                price = self.mean_cost(cell, self.deltas_at(FORWARD, cell), move)
            else:
                price = self.costs[entered]
            price *= self.lengths[move]
            if self.has_move_costs:
                price *= self.move_costs[cell * self.moves + self.move_columns[move]]
            cost, cell = cost + price, entered
        return cost

    cdef int64_t count_steps(self) except -1 nogil:
        return self.route.count

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int32_t cell = self.ends[FORWARD], column = -1
        cdef int64_t step
        for step in range(steps + 1):
            if step and self.route.cells[step - 1] < 0:
                cell, column = ~self.route.cells[step - 1], -1
            elif step:
                cell += self.deltas_at(FORWARD, cell)[self.route.cells[step - 1]]
                column = self.move_columns[self.route.cells[step - 1]]
            write_point(route + step * self.columns, self.point_of(cell), self.ndim)
            if self.columns > self.ndim:
                route[step * self.columns + self.ndim] = column
        return 0


cdef inline double dot(const double* first, const double* second) noexcept nogil:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


cdef inline uint32_t offer(double* known, double total, double price, double tie) noexcept nogil:
    """Lower a total without a branch, and say whether it fell. A gain that may be rounding does not count."""
    cdef double choices[2]
    choices[0], choices[1] = known[0], total + price
    cdef bint is_better = total + price * tie < choices[0]
    known[0] = choices[is_better]
    return is_better
