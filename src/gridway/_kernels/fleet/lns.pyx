"""Improves a plan by large neighbourhood search (MAPF-LNS): remove a few agents, and replan them one by one.

A group (the neighbourhood) is a delayed agent and the agents that block it. New routes are accepted if they cost no
more than the old ones plus a random allowance, as in simulated annealing. Each thread has an Improver, which copies the
SharedPlan into its own reservation table and searches without the lock. If the plan has changed meanwhile, it checks
its new routes again before it commits them.
"""

import numpy as np

cimport cython
from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock, PyThread_release_lock,
    PyThread_type_lock,
)
from libc.math cimport log
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gridway._kernels.common.buffers cimport Stack, make_room
from gridway._kernels.common.random cimport random_below
from gridway._kernels.fleet.graph cimport midpoint_of, successor
from gridway._kernels.fleet.reservations cimport (
    FOREVER, NO_AGENT, Reservations, Timeline, occupant, overlaps, set_reserved,
)
from gridway._kernels.fleet.sipp cimport Sipp

cdef enum:
    # Small groups are quick and often fit. Larger ones resolve worse congestion.
    MAX_GROUP_SIZE = 7
    TRIES_TO_FILL_A_GROUP = 16
    # A group starts with the most delayed of this many random agents.
    CANDIDATES = 3
    # How often a group grows by an agent that crosses a member's goal, rather than one that blocks a member's route.
    PERCENT_AT_GOALS = 60
    # The overhead of a group apart from its searches, in moves tried.
    WORK_PER_GROUP = 200


@cython.final
cdef class RouteSet:
    """Each agent's node at each tick up to its last arrival, and the plan's version when that route was made."""

    cdef Stack* items
    cdef int64_t[::1] versions
    cdef Py_ssize_t count

    def __init__(self, Py_ssize_t count):
        self.versions = np.zeros(count, np.int64)
        self.items = <Stack*>calloc(count, sizeof(Stack))
        if self.items == NULL:
            raise MemoryError("no memory is left for the search")
        self.count = count

    def __dealloc__(self):
        cdef Py_ssize_t agent
        for agent in range(self.count):
            free(self.items[agent].cells)
        free(self.items)

    cdef inline int32_t ticks(self, Py_ssize_t agent) noexcept nogil:
        return <int32_t>self.items[agent].count - 1

    cdef int put(self, Py_ssize_t agent, const int32_t* nodes, size_t count, int64_t version) except -1 nogil:
        self.items[agent].count = 0
        make_room(&self.items[agent], count)
        memcpy(self.items[agent].cells, nodes, count * sizeof(int32_t))
        self.items[agent].count, self.versions[agent] = count, version
        return 0

    cdef int copy(self, RouteSet source, Py_ssize_t agent) except -1 nogil:
        return self.put(agent, source.items[agent].cells, source.items[agent].count, source.versions[agent])


@cython.final
cdef class SharedPlan:
    """The current plan and the best plan so far, shared by all threads."""

    cdef RouteSet current, best
    cdef int64_t version, current_cost
    cdef readonly int64_t cost
    cdef PyThread_type_lock lock

    def __init__(self, const int32_t[:, ::1] routes):
        cdef Py_ssize_t agent, end
        self.lock = PyThread_allocate_lock()
        if self.lock == NULL:
            raise MemoryError("no memory is left for the search")
        self.current, self.best, self.version = RouteSet(routes.shape[0]), RouteSet(routes.shape[0]), 1
        for agent in range(routes.shape[0]):
            end = routes.shape[1] - 1
            while end and routes[agent, end - 1] == routes[agent, end]:
                end -= 1
            self.current.put(agent, &routes[agent, 0], end + 1, self.version)
            self.current_cost += end
        self.keep_as_best()

    def __dealloc__(self):
        if self.lock != NULL:
            PyThread_free_lock(self.lock)

    cdef int keep_as_best(self) except -1 nogil:
        cdef Py_ssize_t agent
        for agent in range(self.current.count):
            if self.best.versions[agent] != self.current.versions[agent]:
                self.best.copy(self.current, agent)
        self.cost = self.current_cost
        return 0

    def routes(self):
        """The best plan, as nodes by agent and tick. No Improver may be running."""
        cdef Py_ssize_t agent, tick
        cdef Py_ssize_t makespan = max([self.best.ticks(agent) for agent in range(self.best.count)])
        cdef int32_t[:, ::1] nodes = np.empty((self.best.count, makespan + 1), np.int32)
        for agent in range(self.best.count):
            for tick in range(makespan + 1):
                nodes[agent, tick] = self.best.items[agent].cells[min(tick, self.best.ticks(agent))]
        return nodes.base


@cython.final
cdef class Improver:
    cdef SharedPlan plan
    cdef Sipp sipp
    cdef Reservations* table
    cdef RouteSet reserved, proposed  # By agent, and by place in the group.
    cdef const int32_t[::1] starts, goals
    cdef const int32_t[:, ::1] to_goal
    cdef int32_t[::1] shortest  # By agent: its ticks to the goal if it were alone.
    cdef int64_t version
    cdef int32_t[MAX_GROUP_SIZE] group
    cdef int32_t size, target_size
    cdef uint64_t random

    def __init__(self, problem, SharedPlan plan, uint64_t seed):
        graph, self.starts, self.goals, self.to_goal, _ = problem
        self.plan, self.sipp, self.random = plan, Sipp(graph, graph.has_crossings, ~seed), seed
        self.table = &self.sipp.table
        self.reserved, self.proposed = RouteSet(self.starts.shape[0]), RouteSet(MAX_GROUP_SIZE)
        self.shortest = problem.to_goal[np.arange(self.starts.shape[0]), problem.starts]

    def advance(self, int64_t work, double temperature):
        """Try groups for about this much work, in moves tried. The temperature is the mean allowance, in ticks."""
        with nogil:
            while work > 0:
                self.sipp.meter.work = 0
                self.try_group(<int64_t>(-temperature * log((random_below(&self.random, 1 << 20) + 1.0) / (1 << 20))))
                work -= self.sipp.meter.work + self.reserved.count + WORK_PER_GROUP

    def cancel(self):
        self.sipp.meter.cancelled = True

    cdef int try_group(self, int64_t allowance) except -1 nogil:
        cdef int32_t routed
        PyThread_acquire_lock(self.plan.lock, WAIT_LOCK)
        try:
            self.synchronise()
        finally:
            PyThread_release_lock(self.plan.lock)
        self.choose_group()
        self.set_group(False)
        routed = self.route_group(allowance)
        if routed == self.size:
            PyThread_acquire_lock(self.plan.lock, WAIT_LOCK)
            try:
                if self.version != self.plan.version:
                    routed = self.recheck(allowance)
                if routed == self.size:
                    return self.commit()
            finally:
                PyThread_release_lock(self.plan.lock)
        return self.undo(routed)

    cdef int synchronise(self) except -1 nogil:
        cdef int32_t agent
        if self.version == self.plan.version:
            return 0
        for agent in range(self.reserved.count):
            if self.version and self.plan.current.versions[agent] > self.version:
                self.set_route(&self.reserved.items[agent], agent, False)
        for agent in range(self.reserved.count):
            if self.plan.current.versions[agent] > self.version:
                self.reserved.copy(self.plan.current, agent)
                self.set_route(&self.reserved.items[agent], agent, True)
        self.version = self.plan.version
        return 0

    cdef int32_t midpoint(self, int32_t node, int32_t target) noexcept nogil:
        cdef Py_ssize_t move = 0
        while successor(&self.sipp.graph, node, move) != target:
            move += 1
        return self.sipp.nodes + midpoint_of(&self.sipp.graph, node, move)

    cdef int set_route(self, Stack* route, int32_t agent, bint is_reserved) except -1 nogil:
        cdef int32_t tick, since = 0, node = route.cells[0]
        for tick in range(1, <int32_t>route.count):
            if route.cells[tick] != node:
                set_reserved(self.table, node, since, tick - 1, agent, is_reserved)
                if self.sipp.has_crossings:
                    set_reserved(self.table, self.midpoint(node, route.cells[tick]), tick, tick, agent, is_reserved)
                since, node = tick, route.cells[tick]
        return set_reserved(self.table, node, since, FOREVER, agent, is_reserved)

    cdef bint is_free(self, Stack* route) noexcept nogil:
        """Whether a route collides with none that is reserved."""
        cdef Reservations* table = self.table
        cdef int32_t tick, here, there, other, end = <int32_t>route.count - 1
        for tick in range(1, end + 1):
            here, there = route.cells[tick - 1], route.cells[tick]
            other = occupant(table, here, tick)
            if occupant(table, there, tick) != NO_AGENT or NO_AGENT != other == occupant(table, there, tick - 1):
                return False
            if self.sipp.has_crossings and here != there and occupant(table, self.midpoint(here, there), tick) >= 0:
                return False
        return not overlaps(table, route.cells[end], end, FOREVER, NO_AGENT)

    cdef int set_group(self, bint is_reserved) except -1 nogil:
        cdef int32_t at
        for at in range(self.size):
            self.set_route(&self.reserved.items[self.group[at]], self.group[at], is_reserved)
        return 0

    cdef int undo(self, int32_t routed) except -1 nogil:
        cdef int32_t at
        for at in range(routed):
            self.set_route(&self.proposed.items[at], self.group[at], False)
        return self.set_group(True)

    cdef inline int32_t delay(self, int32_t agent) noexcept nogil:
        return self.reserved.ticks(agent) - self.shortest[agent]

    cdef int32_t route_group(self, int64_t slack) except -1 nogil:
        """Plan and reserve routes while the old delays plus `slack` allow. Returns how many agents were routed."""
        cdef int32_t at, agent, limit
        for at in range(self.size):
            slack += self.delay(self.group[at])
        for at in range(self.size):
            agent = self.group[at]
            limit = <int32_t>min(self.shortest[agent] + slack, FOREVER - 1)
            if at == 0:  # If the delayed agent would get worse, do not search for the others.
                limit = min(limit, self.reserved.ticks(agent))
            if not self.sipp.search(
                self.starts[agent], self.goals[agent], &self.to_goal[agent, 0], limit, &self.proposed.items[at]
            ):
                return at
            self.set_route(&self.proposed.items[at], agent, True)
            slack -= self.proposed.ticks(at) - self.shortest[agent]
        return self.size

    cdef int32_t recheck(self, int64_t slack) except -1 nogil:
        """Reserve the new routes in the updated plan, until one does not fit. Returns how many were reserved."""
        cdef int32_t at
        self.undo(self.size)
        self.synchronise()
        self.set_group(False)
        for at in range(self.size):
            slack += self.reserved.ticks(self.group[at]) - self.proposed.ticks(at)
        for at in range(self.size):
            if slack < 0 or not self.is_free(&self.proposed.items[at]):
                return at
            self.set_route(&self.proposed.items[at], self.group[at], True)
        return self.size

    cdef int commit(self) except -1 nogil:
        cdef int32_t at, agent
        self.version = self.plan.version = self.plan.version + 1
        for at in range(self.size):
            agent = self.group[at]
            self.plan.current_cost += self.proposed.ticks(at) - self.reserved.ticks(agent)
            self.reserved.put(agent, self.proposed.items[at].cells, self.proposed.items[at].count, self.version)
            self.plan.current.copy(self.reserved, agent)
        return self.plan.keep_as_best() if self.plan.current_cost < self.plan.cost else 0

    cdef void choose_group(self) noexcept nogil:
        cdef int32_t agents = <int32_t>self.reserved.count, other, at, _try
        cdef int32_t delayed = random_below(&self.random, agents)
        for _try in range(CANDIDATES - 1):
            other = random_below(&self.random, agents)
            if self.delay(other) > self.delay(delayed):
                delayed = other
        self.size, self.target_size = 0, min(agents, 2 + random_below(&self.random, MAX_GROUP_SIZE - 1))
        self.add(delayed)
        for _try in range(TRIES_TO_FILL_A_GROUP):
            if self.size == self.target_size:
                break
            other = self.group[random_below(&self.random, self.size)]
            if random_below(&self.random, 100) < PERCENT_AT_GOALS:
                self.add_last_visitor(other)
            else:
                self.add_blockers(other)
        if self.size == 1:
            self.add(random_below(&self.random, agents))
        # The delayed agent stays first, since it is the one that should gain.
        for at in range(2, self.size):
            other = 1 + random_below(&self.random, at)
            self.group[at], self.group[other] = self.group[other], self.group[at]

    cdef void add(self, int32_t agent) noexcept nogil:
        cdef int32_t at
        for at in range(self.size):
            if self.group[at] == agent:
                return
        if agent != NO_AGENT and self.size < self.target_size:
            self.group[self.size] = agent
            self.size += 1

    cdef void add_last_visitor(self, int32_t agent) noexcept nogil:
        """Add the last agent to cross this agent's goal, since it prevents an earlier arrival."""
        cdef Timeline* at_goal = &self.table.places[self.goals[agent]]
        cdef Py_ssize_t at = <Py_ssize_t>at_goal.count - 3
        cdef int32_t size = self.size
        while at >= 0 and self.size == size and at_goal.visits[at].last >= self.shortest[agent]:
            self.add(at_goal.visits[at].agent)
            at -= 1

    cdef void add_blockers(self, int32_t agent) noexcept nogil:
        """Add the agents met on a random walk that starts on this agent's route and could reach its goal sooner."""
        cdef int32_t ticks = self.reserved.ticks(agent), tick = random_below(&self.random, max(ticks, 1))
        cdef int32_t node = self.reserved.items[agent].cells[tick], target, chosen, options, other
        cdef Py_ssize_t move
        while self.size < self.target_size:
            chosen, options = NO_AGENT, 0
            for move in range(self.sipp.moves):
                target = successor(&self.sipp.graph, node, move)
                if target >= 0 and self.to_goal[agent, target] < min(self.to_goal[agent, node], ticks - tick - 1):
                    options += 1
                    if random_below(&self.random, options) == 0:
                        chosen = target
            if chosen == NO_AGENT:
                return
            self.add(occupant(self.table, chosen, tick + 1))
            other = occupant(self.table, chosen, tick)
            if other == occupant(self.table, node, tick + 1):
                self.add(other)
            node, tick = chosen, tick + 1
