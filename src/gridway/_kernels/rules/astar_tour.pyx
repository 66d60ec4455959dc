"""A* over the points of interest of a maze, for rules with too many flags to search cell by cell.

A node is a point with a heading, and a leg joins two nodes. A state is a node with the flags, stage
and spent budget of search.views.automaton. The rest of a route goes to some missing flag and then
collects the others. The heuristic for that is the greater of two lower bounds:

- the minimum spanning tree of the missing flags, plus their minimum distance to the end;
- in a tree whose distances never exceed the true ones, each branch's length times the number of times that the doors
  force a route to cross it. In a maze without loops this is close to exact.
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
from gridway._kernels.rules.state_store cimport Progress, hash_of, is_same, raise_too_many_states

cdef enum:
    START = 0  # Nodes, and their points.
    END = 1
    CACHE_BITS = 14

cdef struct State:
    Progress progress
    double cost
    int32_t node
    int32_t leg  # The one that led here.
    uint32_t parent, next_in_slot  # State 0 means none.
    bint settled


@cython.final
cdef class TourAStar(RuleSearcher):
    cdef const int32_t[::1] point_of, first_leg, leg_ends, leg_spends
    cdef const double[::1] leg_costs
    cdef const double[:, ::1] to_flag, between_flags
    cdef const uint64_t[::1] after, beyond
    cdef const double[::1] branch_lengths
    cdef const int32_t[::1] end_side
    cdef uint64_t[::1] cached  # The missing flags that each row of `bound_cache` is for.
    cdef double[:, ::1] bound_cache
    cdef const double[::1] to_end, flag_to_end
    cdef State* known
    cdef uint32_t* slots
    cdef size_t count, capacity, slot_count, slot_capacity
    cdef Queue queue

    def __init__(self, problem):
        """`problem` is a puzzle.solving.tour.TourProblem, whose automaton marks points in place of cells."""
        RuleSearcher.__init__(self, problem.automaton)
        self.point_of, self.first_leg = problem.point_of, problem.first_leg
        self.leg_ends, self.leg_spends, self.leg_costs = problem.leg_ends, problem.leg_spends, problem.leg_costs
        self.to_flag, self.between_flags, self.to_end, self.flag_to_end = problem.distances
        self.beyond, self.branch_lengths, self.end_side = problem.tree
        self.after = problem.after
        self.cached = np.zeros(1 << CACHE_BITS, np.uint64)
        self.bound_cache = np.empty((1 << CACHE_BITS, self.to_flag.shape[1]))
        self.queue.per_key = 1 / problem.bucket_width

    def __dealloc__(self):
        free(self.known)
        free(self.slots)
        free_queue(&self.queue)

    cdef double spanning_bound(self, uint64_t missing) noexcept nogil:
        """The minimum spanning tree (Prim) of the missing flags' points, plus their minimum distance to the end."""
        cdef int outside[64]
        cdef double distances[64]
        cdef int count = 0, at, nearest, joined
        cdef double total = INFINITY
        while missing:
            outside[count], distances[count] = lowest_bit(missing), INFINITY
            total = min(total, self.flag_to_end[outside[count]])
            missing &= missing - 1
            count += 1
        nearest = 0
        while count > 1:
            count -= 1
            joined = outside[nearest]
            outside[nearest], distances[nearest], nearest = outside[count], distances[count], 0
            for at in range(count):
                distances[at] = min(distances[at], self.between_flags[joined, outside[at]])
                nearest = at if distances[at] < distances[nearest] else nearest
            total += distances[nearest]
        return total

    cdef inline uint64_t dependent_flags(self, uint64_t flags) noexcept nogil:
        """The flags that cannot be collected before some of these."""
        cdef uint64_t later = 0
        while flags:
            later |= self.after[lowest_bit(flags)]
            flags &= flags - 1
        return later

    cdef inline int crossings(self, uint64_t missing, int branch, bint inside) noexcept nogil:
        """The fewest crossings of a branch, if a route collects all that it can on one side before each crossing."""
        cdef int count = 0
        cdef uint64_t across
        while count <= 2 * 64:
            across = missing & (~self.beyond[branch] if inside else self.beyond[branch])
            if across == 0:
                break
            missing = across | missing & self.dependent_flags(across)
            inside = not inside
            count += 1
        return count + (self.end_side[branch] == 1 - inside)

    cdef const double* bounds_for(self, uint64_t missing) noexcept nogil:
        """For each missing flag, a lower bound on the cost from its point, if it is the next to be collected."""
        cdef uint64_t slot = missing * 0x9E3779B97F4A7C15ULL >> (64 - CACHE_BITS)
        cdef uint64_t ready, rest
        cdef double* bounds = &self.bound_cache[slot, 0]
        cdef double spanning, outside = 0, extra
        cdef int branch, flag, from_outside
        if self.cached[slot] == missing:
            return bounds
        self.cached[slot], ready = missing, missing & ~self.dependent_flags(missing)
        for flag in range(self.bound_cache.shape[1]):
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
        for flag in range(self.bound_cache.shape[1]):
            bounds[flag] = max(bounds[flag] + outside, spanning)
        return bounds

    cdef inline double heuristic(self, int32_t point, const double* flag_bounds) noexcept nogil:
        cdef double best = INFINITY
        cdef int flag
        for flag in range(self.to_flag.shape[1]):
            best = min(best, self.to_flag[point, flag] + flag_bounds[flag])
        return best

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

    cdef int relax(self, State state, double heuristic) except -1 nogil:
        cdef uint32_t* slot = self.slot_for(&state)
        cdef uint32_t index = slot[0]
        while index and not (
            self.known[index].node == state.node and is_same(self.known[index].progress, state.progress)
        ):
            index = self.known[index].next_in_slot
        if index == 0:
            if <long long>self.count > self.max_states:
                raise_too_many_states()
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
        return push(&self.queue, max(state.cost + heuristic, self.queue.last), index)

    cdef int expand(self, uint32_t index) except -1 nogil:
        cdef State here = self.known[index], there
        cdef uint64_t missing = self.wanted & ~here.progress.flags
        cdef const double* flag_bounds = self.bounds_for(missing) if missing else NULL
        cdef double heuristic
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
                    continue  # Legs pass over everything but doors, so there is no need to stop here.
            heuristic = self.heuristic(point, flag_bounds) if missing else self.to_end[point]
            if heuristic < INFINITY:
                self.relax(there, heuristic)
        return spend(&self.meter, 256 + 8 * (self.first_leg[here.node + 1] - self.first_leg[here.node]))

    def best_legs(self):
        """The cost and the legs of the best route from START to END, or inf and None."""
        cdef uint32_t index = 0
        with nogil:
            self.count = 1
            self.rehash(64)
            restart(&self.queue, 0)
            self.relax(State(Progress(0, 0, 0), 0, START, -1, 0, 0, False), 0)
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
