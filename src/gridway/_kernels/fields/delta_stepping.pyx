"""Dijkstra's search with buckets in place of a heap (delta-stepping; Meyer and Sanders), for any costs.

A bucket is about one cheap step wide. It is expanded in any order, and again while it refills; a cell whose total
drops is simply queued anew. Once every bucket below a value is empty, all totals below it are final, whatever the
width. Work in batches has no branches to mispredict.

Buckets are numbered by level, and kept as in a radix heap: a cell waits in the tier of the highest digit in which
its level differs from the present one. So a very dear cell, or a late source, costs only a few moves between tiers.

A wall's total is -inf, so that nothing improves on it. A total must fall by more than `slack` of the step's price
to count, so that rounding does not queue a cell twice.
"""

import numpy as np

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, copysign
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridway._kernels.common.buffers cimport Stack, grown, highest_bit, lowest_bit, make_room, prefetch, stack_up
from gridway._kernels.common.crossing cimport passed_over
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.levels cimport level_of
from gridway._kernels.common.padded_grid cimport MOST_MOVES, padded_index
from gridway._kernels.common.searcher cimport AT_SOURCE
from gridway._kernels.fields.linking_searcher cimport SPARSE_SHARE, LinkingSearcher

cdef enum:
    TOTAL = 0
    COST = 1
    DIGIT = 6
    SLOTS = 64
    TIERS = 11
    BATCH = 256
    AHEAD = 8

cdef struct Link:
    int32_t cell, parent
    double total  # The link holds while the cell has this total.


@cython.final
cdef class DeltaStepping(LinkingSearcher):
    cdef double[:, ::1] totals  # Each beside a copy of its cost, to be fetched together.
    cdef int32_t[::1] improved
    cdef double slack, per_key, least
    cdef Stack buckets[TIERS * SLOTS]
    cdef uint64_t in_use[TIERS]
    cdef int64_t level
    cdef bint may_requeue  # Whether totals often drop twice. Where every way into a cell has one price, few do.
    cdef Stack working
    cdef Stack touched  # Every cell that has a total, some more than once, until there are `most_touched`.
    cdef size_t most_touched
    cdef Link* level_links  # Steps that left the total as it was.
    cdef size_t link_count, link_capacity

    # Only for routes to goals.
    cdef uint8_t[::1] is_goal
    cdef int32_t[::1] parents  # Of starts, and of the cells of `level_links`.
    cdef bint has_goals
    cdef double best

    def __init__(self, layout, floor, costs, tables, double bucket_width):
        """`floor` and `costs` are padded, and a wall costs 1. With no costs, the tables' lengths are prices."""
        LinkingSearcher.__init__(self, layout, floor, tables.lengths)
        self.costs, self.has_costs, self.blends_costs = costs, len(costs) > 0, tables.blends_costs
        for move, guards in enumerate(tables.guards):
            self.guards[move] = guards
        self.backward, self.has_guards = tables.backward, any(tables.guards)
        self.slack, self.tolerance, self.per_key = tables.slack, 2 * tables.slack, 1 / bucket_width
        self.totals = np.column_stack([np.where(floor, INFINITY, -INFINITY), costs][: 1 + self.has_costs])
        self.improved = np.empty(BATCH * self.grid.moves + 1, np.int32)
        self.most_touched = len(floor) // SPARSE_SHARE + 1
        self.is_goal, self.parents = np.zeros(len(floor), np.uint8), np.empty(len(floor), np.int32)

    def __dealloc__(self):
        cdef int bucket
        free(self.working.cells)
        free(self.touched.cells)
        free(self.level_links)
        for bucket in range(TIERS * SLOTS):
            free(self.buckets[bucket].cells)

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cell = padded_index(&self.grid, cell)
        self.floor[cell] = after < INFINITY
        self.totals[cell, TOTAL] = INFINITY if after < INFINITY else -INFINITY
        if self.has_costs:
            self.totals[cell, COST] = self.costs[cell] = after if after < INFINITY else 1
        return 0

    cdef void undo(self) noexcept nogil:
        cdef double[:, ::1] totals = self.totals
        cdef size_t at
        cdef int tier
        if self.touched.count >= self.most_touched:
            for at in range(<size_t>self.totals.shape[0]):
                totals[at, TOTAL] = INFINITY if totals[at, TOTAL] > -INFINITY else -INFINITY
        else:
            for at in range(self.touched.count):
                totals[self.touched.cells[at], TOTAL] = INFINITY if self.floor[self.touched.cells[at]] else -INFINITY
        for tier in range(TIERS):
            while self.in_use[tier]:
                self.buckets[tier * SLOTS + lowest_bit(self.in_use[tier])].count = 0
                self.in_use[tier] &= self.in_use[tier] - 1
        self.touched.count = self.link_count = self.level = 0

    # The queue

    cdef inline int64_t level_for(self, double total) noexcept nogil:
        return level_of((total - self.least) * self.per_key)

    cdef inline int enqueue(self, const int32_t* cells, size_t count) except -1 nogil:
        """File cells by their totals, but for any that was expanded at an earlier level."""
        cdef int64_t level, present = self.level
        cdef size_t at
        cdef int tier, slot
        for at in range(count):
            level = self.level_for(self.totals[cells[at], TOTAL])
            if level >= present:
                tier = <unsigned int>highest_bit((level ^ present) | 1) // DIGIT
                slot = level >> (tier * DIGIT) & (SLOTS - 1)
                self.in_use[tier] |= <uint64_t>1 << slot
                stack_up(&self.buckets[tier * SLOTS + slot], cells[at])
        return 0

    cdef int take_bucket(self) except -1 nogil:
        """Make the first bucket the working one, or return 0 if there is none."""
        cdef int tier = 0, slot, shift
        cdef Stack* bucket
        while tier < TIERS:
            if not self.in_use[tier]:
                tier += 1
                continue
            slot, shift = lowest_bit(self.in_use[tier]), tier * DIGIT
            self.in_use[tier] &= self.in_use[tier] - 1
            self.level = (self.level >> shift & -SLOTS | slot) << shift
            bucket = &self.buckets[tier * SLOTS + slot]
            if tier == 0:
                self.working, bucket[0] = bucket[0], self.working
                bucket.count = 0
                return 1
            self.enqueue(bucket.cells, bucket.count)
            bucket.count = tier = 0
        return 0

    cdef inline int admit(self, size_t count) except -1 nogil:
        """Queue the first cells of `improved`."""
        cdef size_t at
        if count and self.touched.count < self.most_touched:
            make_room(&self.touched, count)
            memcpy(self.touched.cells + self.touched.count, &self.improved[0], count * sizeof(int32_t))
            self.touched.count += count
        for at in range(count if self.has_goals else 0):
            if self.is_goal[self.improved[at]] and self.totals[self.improved[at], TOTAL] < self.best:
                self.best, self.goal = self.totals[self.improved[at], TOTAL], self.improved[at]
        return self.enqueue(&self.improved[0], count)

    # The search

    cdef inline void fetch_around(self, int64_t cell) noexcept nogil:
        cdef int64_t row = self.grid.row if self.grid.border.y else 0
        prefetch(&self.totals[cell - row, TOTAL])
        prefetch(&self.totals[cell, TOTAL])
        prefetch(&self.totals[cell + row, TOTAL])

    cdef void drop_stale(self) noexcept nogil:
        """Drop the working cells that were expanded at an earlier level."""
        cdef int32_t* cells = self.working.cells
        cdef size_t at, kept = 0
        for at in range(self.working.count):
            cells[kept] = cells[at]
            kept += self.level_for(self.totals[cells[at], TOTAL]) == self.level
        self.working.count = kept

    cdef int keep_level_links(self, int32_t parent, uint32_t lowered) except -1 nogil:
        cdef int32_t cell
        cdef int move
        for move in range(self.grid.moves):
            cell = parent + self.grid.deltas[move]
            if lowered >> move & 1 and self.totals[cell, TOTAL] == self.totals[parent, TOTAL]:
                if self.link_count == self.link_capacity:
                    self.level_links = <Link*>grown(
                        self.level_links, &self.link_capacity, self.link_count + 1, sizeof(Link)
                    )
                self.level_links[self.link_count] = Link(cell, parent, self.totals[parent, TOTAL])
                self.parents[cell] = parent
                self.link_count += 1
        return 0

    cdef inline int64_t expand(
        self, size_t first, size_t end, int moves, bint guarded, bint priced, bint blended
    ) except -1 nogil:
        """Lower the totals around some of the working cells. Return how many were lowered."""
        cdef double[:, ::1] totals = self.totals
        cdef int32_t[::1] improved = self.improved
        cdef const int32_t* cells = self.working.cells + first
        cdef int64_t deltas[MOST_MOVES]
        cdef uint32_t found[BATCH]
        cdef double either[2]
        cdef double total, price, offer, known, margin = 1 + self.slack, least_offer
        cdef int64_t count = 0, cell, target
        cdef uint32_t clear, lowered
        cdef size_t at
        cdef bint better, backward = self.backward
        cdef int move
        for move in range(moves):
            deltas[move] = self.grid.deltas[move]
        # No address that is written here depends on a total, so no read need wait to learn it.
        for at in range(end - first):
            self.fetch_around(cells[min(at + AHEAD, self.working.count - first - 1)])
            cell = cells[at]
            total, clear, lowered, least_offer = totals[cell, TOTAL], 0, 0, INFINITY
            for move in range(moves):
                target = cell + deltas[move]
                known, price = totals[target, TOTAL], self.lengths[move]
                if blended and passed_over(move, self.guards[move], self.grid.ndim):
                    price *= self.mean_cost(cell, move)
                elif blended:
                    price *= 0.5 * (totals[cell, COST] + totals[target, COST])
                elif priced:
                    price *= totals[cell if backward else target, COST]
                offer, better = total + price, total + price * margin < known
                if guarded:
                    better &= self.guards[move] & ~clear == 0
                    clear |= <uint32_t>(known > -INFINITY) << move
                either[0], either[1] = known, offer
                totals[target, TOTAL] = either[better]
                lowered |= <uint32_t>better << move
                least_offer = min(offer, least_offer)
            found[at] = lowered
            if least_offer == total:
                self.keep_level_links(<int32_t>cell, lowered)
        for at in range(end - first):
            cell, lowered = cells[at], found[at]
            for move in range(moves):
                improved[count] = <int32_t>(cell + deltas[move])
                count += lowered >> move & 1
        return count

    cdef int spread(self, const int32_t* sources, const double* initial, size_t count, double limit) except -1 nogil:
        """Settle every total up to the limit, or to the best goal."""
        cdef size_t at, first, end
        cdef int64_t lowered = 0
        cdef int32_t cell
        self.may_requeue = initial != NULL or self.backward or self.blends_costs
        self.may_requeue |= self.lengths[0] != self.lengths[self.grid.moves - 1]
        self.least, self.best = initial[0] if initial else 0, INFINITY
        for at in range(count if initial else 0):
            self.least = min(self.least, initial[at])
        for at in range(count):
            cell = self.improved[lowered] = padded_index(&self.grid, sources[at])
            self.totals[cell, TOTAL] = min(self.totals[cell, TOTAL], initial[at] if initial else 0)
            lowered += 1
            if lowered == BATCH or at == count - 1:
                self.admit(lowered)
                lowered = 0
        while self.take_bucket() and self.level <= self.level_for(min(self.best, limit)):
            if self.may_requeue:
                self.drop_stale()
            end = 0
            while end < self.working.count:
                first, end = end, min(end + BATCH, self.working.count)
                # Constant arguments let the compiler unroll the commonest cases.
                if self.blends_costs and self.grid.moves == 8:
                    lowered = self.expand(first, end, 8, self.has_guards, True, True)
                elif self.blends_costs:
                    lowered = self.expand(first, end, self.grid.moves, self.has_guards, True, True)
                elif self.grid.moves == 4 and self.has_costs and not self.has_guards:
                    lowered = self.expand(first, end, 4, False, True, False)
                elif self.grid.moves == 4 and not self.has_guards:
                    lowered = self.expand(first, end, 4, False, False, False)
                elif self.grid.moves == 8:
                    lowered = self.expand(first, end, 8, self.has_guards, self.has_costs, False)
                else:
                    lowered = self.expand(first, end, self.grid.moves, self.has_guards, self.has_costs, False)
                self.admit(lowered)
                spend(&self.meter, (end - first) * self.grid.moves + 16)
        return 0

    # Routes to goals

    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        cdef size_t at
        self.undo()
        self.has_goals = True
        for at in range(goal_count):
            self.is_goal[padded_index(&self.grid, goals[at])] = True
        self.spread(starts, NULL, start_count, limit)
        for at in range(goal_count):
            self.is_goal[padded_index(&self.grid, goals[at])] = False
        for at in range(start_count):
            self.parents[padded_index(&self.grid, starts[at])] = padded_index(&self.grid, starts[at])
        return self.best if self.best <= limit else INFINITY

    cdef int arrival(self, int32_t cell) noexcept nogil:
        cdef double total = self.totals[cell, TOTAL], before, price
        cdef int64_t origin
        cdef int move
        for move in range(self.grid.moves):
            origin = cell - self.grid.deltas[move]
            before, price = self.totals[origin, TOTAL], self.lengths[move] * (1 - self.tolerance)
            if self.blends_costs:
                price *= self.mean_cost(origin, move)
            elif self.has_costs:
                price *= self.costs[origin if self.backward else cell]
            if -INFINITY < before < total and before + price <= total and not self.is_guarded(origin, move):
                return move
        for move in range(self.grid.moves):
            if cell - self.grid.deltas[move] == self.parents[cell]:
                return move
        return AT_SOURCE

    # Fields

    cdef tuple untold_links(self, const int32_t[::1] sources, const double* initial, double limit):
        """The cells and parents of the links between equal totals, and of each unbettered source to itself."""
        cdef int32_t[:, ::1] links = np.empty((2, sources.shape[0] + self.link_count), np.int32)
        cdef size_t at, count = 0
        cdef Link link
        with nogil:
            for at in range(<size_t>sources.shape[0]):
                links[0, count] = links[1, count] = sources[at]
                count += self.totals[padded_index(&self.grid, sources[at]), TOTAL] == (initial[at] if initial else 0)
            for at in range(self.link_count):
                link = self.level_links[at]
                if self.totals[link.cell, TOTAL] == link.total <= limit:
                    links[0, count], links[1, count] = self.unpadded(link.cell), self.unpadded(link.parent)
                    count += 1
        return tuple(links.base[:, :count])

    cdef tuple listed_totals(self, double limit):
        cdef int32_t[::1] cells = np.empty(self.touched.count, np.int32)
        cdef double[::1] totals = np.empty(self.touched.count)
        cdef size_t at, count = 0
        cdef int32_t cell
        for at in range(self.touched.count):
            cell = self.touched.cells[at]
            cells[count], totals[count] = self.unpadded(cell), self.totals[cell, TOTAL]
            count += self.totals[cell, TOTAL] <= limit and self.totals[cell, TOTAL] < INFINITY
            self.totals[cell, TOTAL] = INFINITY  # So that it is listed once.
        return cells.base[:count], totals.base[:count]

    cdef tuple all_totals(self, double limit):
        cdef int64_t width = self.grid.size.x, lines = self.grid.size.y * self.grid.size.z, line, at
        cdef double[::1] distance = np.empty(lines * width)
        cdef int64_t first
        cdef double* row
        cdef double total
        with nogil:
            for line in range(lines):
                first, row = padded_index(&self.grid, <int32_t>(line * width)), &distance[line * width]
                for at in range(width):
                    total = self.totals[first + at, TOTAL]
                    row[at] = total if (total > -INFINITY) & (total <= limit) else <double>INFINITY
                    self.totals[first + at, TOTAL] = copysign(INFINITY, total + DBL_MAX)  # Walls stay walls.
        self.touched.count = 0
        return None, distance.base

    def field(self, const int32_t[::1] sources, const double[::1] initial, double limit):
        """The cells reached, or None for all; their totals; and the cells and parents of `untold_links`.

        There must be a source, and none may start past the limit.
        """
        cdef const double* first = NULL
        if initial is not None:
            first = &initial[0]
        with nogil:
            self.undo()
            self.has_goals = False
            self.spread(&sources[0], first, sources.shape[0], limit)
        links = self.untold_links(sources, first, limit)
        return (self.listed_totals(limit) if self.touched.count < self.most_touched else self.all_totals(limit)) + links
