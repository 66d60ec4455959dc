"""A* over the points of interest of a maze, for rules with too many flags to search cell by cell.

A node is a point with a heading, and a leg joins two nodes. A state is a node with the flags, stage
and spent budget of search.views.automaton. What remains of a route goes to some missing flag and then
fetches the rest, which costs at least the greater of two bounds:

- the minimum spanning tree of the missing flags, plus their least gap to the end;
- in a tree whose gaps never overstate the true ones, each branch's length times the crossings of it
  that the doors force. In a maze without loops this is close to exact.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridway._kernels.common.bucket_queue cimport Queue, free_queue, is_empty, pop, push, restart
from gridway._kernels.common.buffers cimport grown, lowest_bit
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.rules.rule_searcher cimport RuleSearcher, advance, has_all
from gridway._kernels.rules.state_store cimport Progress, give_up, hash_of, is_same

cdef enum:
    START = 0  # Nodes, and their points.
    END = 1
    CACHE_BITS = 14

cdef struct State:
    Progress progress
    double cost
    int32_t node
    int32_t leg  # The one that led here.
    uint32_t parent, next_in_slot  # State 0 stands for none.
    bint settled


@cython.final
cdef class TourAStar(RuleSearcher):
    cdef const int32_t[::1] point_of, first_leg, leg_ends, leg_spends
    cdef const double[::1] leg_costs
    cdef const double[:, ::1] to_flag, between_flags
    cdef const uint64_t[::1] after, beyond
    cdef const double[::1] branch_lengths
    cdef const int32_t[::1] end_side
    cdef uint64_t[::1] cached  # The missing flags that each row of `outlooks` is for.
    cdef double[:, ::1] outlooks
    cdef const double[::1] to_end, flag_to_end
    cdef State* known
    cdef uint32_t* slots
    cdef size_t count, capacity, slot_count, slot_capacity
    cdef Queue queue

    def __init__(self, plan):
        """`plan` is a puzzle.solving.tour.TourProblem, whose automaton marks points in place of cells."""
        RuleSearcher.__init__(self, plan.automaton)
        self.point_of, self.first_leg = plan.point_of, plan.first_leg
        self.leg_ends, self.leg_spends, self.leg_costs = plan.leg_ends, plan.leg_spends, plan.leg_costs
        self.to_flag, self.between_flags, self.to_end, self.flag_to_end = plan.gaps
        self.beyond, self.branch_lengths, self.end_side = plan.tree
        self.after = plan.after
        self.cached = np.zeros(1 << CACHE_BITS, np.uint64)
        self.outlooks = np.empty((1 << CACHE_BITS, self.to_flag.shape[1]))
        self.queue.per_key = 1 / plan.bucket_width

    def __dealloc__(self):
        free(self.known)
        free(self.slots)
        free_queue(&self.queue)

    cdef double spanning_bound(self, uint64_t missing) noexcept nogil:
        """Prim's tree over the points of the missing flags, plus their least gap to the end."""
        cdef int outside[64]
        cdef double gaps[64]
        cdef int count = 0, at, nearest, joined
        cdef double total = INFINITY
        while missing:
            outside[count], gaps[count] = lowest_bit(missing), INFINITY
            total = min(total, self.flag_to_end[outside[count]])
            missing &= missing - 1
            count += 1
        nearest = 0
        while count > 1:
            count -= 1
            joined = outside[nearest]
            outside[nearest], gaps[nearest], nearest = outside[count], gaps[count], 0
            for at in range(count):
                gaps[at] = min(gaps[at], self.between_flags[joined, outside[at]])
                nearest = at if gaps[at] < gaps[nearest] else nearest
            total += gaps[nearest]
        return total

    cdef inline uint64_t waiting_on(self, uint64_t flags) noexcept nogil:
        """The flags that cannot be had before some of these."""
        cdef uint64_t later = 0
        while flags:
            later |= self.after[lowest_bit(flags)]
            flags &= flags - 1
        return later

    cdef inline int crossings(self, uint64_t missing, int branch, bint inside) noexcept nogil:
        """The fewest crossings of a branch, by fetching all that can be had on one side before each."""
        cdef int count = 0
        cdef uint64_t across
        while count <= 2 * 64:
            across = missing & (~self.beyond[branch] if inside else self.beyond[branch])
            if across == 0:
                break
            missing = across | missing & self.waiting_on(across)
            inside = not inside
            count += 1
        return count + (self.end_side[branch] == 1 - inside)

    cdef const double* outlook(self, uint64_t missing) noexcept nogil:
        """For each missing flag, the least that fetching it first and then the rest can cost from its point."""
        cdef uint64_t slot = missing * 0x9E3779B97F4A7C15ULL >> (64 - CACHE_BITS)
        cdef uint64_t ready, rest
        cdef double* bounds = &self.outlooks[slot, 0]
        cdef double spanning, outside = 0, extra
        cdef int branch, flag, from_outside
        if self.cached[slot] == missing:
            return bounds
        self.cached[slot], ready = missing, missing & ~self.waiting_on(missing)
        for flag in range(self.outlooks.shape[1]):
            bounds[flag] = 0 if ready >> flag & 1 else INFINITY
        for branch in range(self.beyond.shape[0]):
            from_outside = self.crossings(missing, branch, False)
            outside += self.branch_lengths[branch] * from_outside
            rest = ready & self.beyond[branch]
            if rest:
                extra = self.branch_lengths[branch] * (self.crossings(missing, branch, True) - from_outside)
                while rest:
                    bounds[lowest_bit(rest)] += extra
                    rest &= rest - 1
        spanning = self.spanning_bound(missing)
        for flag in range(self.outlooks.shape[1]):
            bounds[flag] = max(bounds[flag] + outside, spanning)
        return bounds

    cdef inline double bound(self, int32_t point, const double* outlook) noexcept nogil:
        cdef double least = INFINITY
        cdef int flag
        for flag in range(self.to_flag.shape[1]):
            least = min(least, self.to_flag[point, flag] + outlook[flag])
        return least

    cdef inline uint32_t* slot_for(self, State* state) noexcept nogil:
        return &self.slots[hash_of(state.progress, state.node) & (self.slot_count - 1)]

    cdef int rehash(self, size_t slot_count) except -1 nogil:
        cdef size_t index
        cdef uint32_t* slot
        self.slots = <uint32_t*>grown(self.slots, &self.slot_capacity, slot_count, sizeof(uint32_t))
        self.slot_count = slot_count
        memset(self.slots, 0, slot_count * sizeof(uint32_t))
        for index in range(1, self.count):
            slot = self.slot_for(&self.known[index])
            self.known[index].next_in_slot, slot[0] = slot[0], <uint32_t>index
        return 0

    cdef int offer(self, State state, double bound) except -1 nogil:
        cdef uint32_t* slot = self.slot_for(&state)
        cdef uint32_t index = slot[0]
        while index and not (
            self.known[index].node == state.node and is_same(self.known[index].progress, state.progress)
        ):
            index = self.known[index].next_in_slot
        if index == 0:
            if <long long>self.count > self.max_states:
                give_up()
            if self.count >= self.capacity:
                self.known = <State*>grown(self.known, &self.capacity, self.count + 1, sizeof(State))
            index = <uint32_t>self.count
            state.next_in_slot, slot[0] = slot[0], index
            self.count += 1
        elif state.cost < self.known[index].cost * (1 - 1e-13) or state.cost + 1 <= self.known[index].cost:
            state.next_in_slot = self.known[index].next_in_slot
        else:
            return 0
        self.known[index] = state
        if self.count > self.slot_count:
            self.rehash(4 * self.slot_count)
        return push(&self.queue, max(state.cost + bound, self.queue.last), index)

    cdef int expand(self, uint32_t index) except -1 nogil:
        cdef State here = self.known[index], there
        cdef uint64_t missing = self.wanted & ~here.progress.flags
        cdef const double* outlook = self.outlook(missing) if missing else NULL
        cdef double bound
        cdef int32_t leg, point
        there.parent, there.settled = index, False
        for leg in range(self.first_leg[here.node], self.first_leg[here.node + 1]):
            there.leg, there.node, there.cost = leg, self.leg_ends[leg], here.cost + self.leg_costs[leg]
            point, there.progress = self.point_of[there.node], here.progress
            if not advance(self, &there.progress, self.marks[point], self.leg_spends[leg]):
                continue
            if point == END:
                if not has_all(self, &there.progress):
                    continue
            elif there.progress.flags == here.progress.flags and there.progress.stage == here.progress.stage:
                if not self.needs[self.marks[point]]:
                    continue  # Legs pass over everything but doors, so there is no need to call here.
            bound = self.bound(point, outlook) if missing else self.to_end[point]
            if bound < INFINITY:
                self.offer(there, bound)
        return spend(&self.meter, 256 + 8 * (self.first_leg[here.node + 1] - self.first_leg[here.node]))

    def best_legs(self):
        """The cost and the legs of the best route from START to END, or inf and None."""
        cdef uint32_t index = 0
        with nogil:
            self.count = 1
            self.rehash(64)
            restart(&self.queue, 0)
            self.offer(State(Progress(0, 0, 0), 0, START, -1, 0, 0, False), 0)
            while not is_empty(&self.queue):
                index = pop(&self.queue)
                if self.known[index].node == END:
                    break
                if not self.known[index].settled:
                    self.known[index].settled = True
                    self.expand(index)
        if self.known[index].node != END:
            return INFINITY, None
        cost, legs = self.known[index].cost, []
        while self.known[index].parent:
            legs.append(self.known[index].leg)
            index = self.known[index].parent
        return cost, legs[::-1]
