"""Conflict-based search (Sharon and others, 2015): best first through a tree of constraints on single agents.

Every plan that is cheaper than the best one known keeps the constraints of some node in the queue, and costs at least
that node's bound. The queue changes only once a step's work is done, so a step may be broken off at any point.
"""

import numpy as np

cimport cython
from cpython.time cimport monotonic
from libc.stdint cimport int32_t, int64_t, uint32_t

from gridway._kernels.fleet.graph cimport view_graph
from gridway._kernels.fleet.proof.conflicts cimport Agent, Analyst, Dependency, dependency_of, find_conflicts
from gridway._kernels.fleet.proof.constrained_search cimport Search, find_route
from gridway._kernels.fleet.proof.constraints cimport Constraints, extended
from gridway._kernels.fleet.proof.delay_bound cimport Ledger, enter, open_ledger, total_delay
from gridway._kernels.fleet.proof.splits cimport Branch, split
from gridway._kernels.fleet.proof.storage cimport Heap, enlarged, pop, push, release, reserve, take, take_integers
from gridway._kernels.fleet.proof.task cimport NEVER, Task, charge, distances_of
from gridway._kernels.fleet.proof.timetable cimport Route, Timetable, book_route, clear, route_overlaps

cdef enum:
    ROOT = 0
    DIAGRAM_BYTES = 64 << 20

cdef struct Node:  # How it differs from its parent, and what it is worth.
    int32_t parent
    Branch branch
    Route route
    int32_t cost, bound, conflicts
    bint is_weighed  # The bound takes in the dependencies of its own routes.


@cython.final
cdef class ConstraintTree:
    cdef Task task
    cdef Analyst analyst
    cdef Search search
    cdef Ledger ledger
    cdef Timetable traffic
    cdef Heap queue
    cdef Node* nodes
    cdef size_t capacity
    cdef Agent* at_root
    cdef int32_t planned  # How many agents have a route at the root.
    cdef int32_t visited  # The node whose agents, traffic and conflicts are laid out, or -1.
    cdef int32_t upper_bound
    cdef object problem
    cdef readonly int32_t size, lower_bound
    cdef readonly bint is_solved

    def __init__(self, problem, size_t memory):
        cdef const int32_t[::1] starts = problem.starts, goals = problem.goals
        cdef const int32_t[:, ::1] to_goal = problem.to_goal
        cdef Task* task = &self.task
        cdef int64_t alone = 0
        cdef int32_t agent
        self.problem = problem
        view_graph(&task.graph, problem.graph)
        task.nodes, task.moves, task.agents = task.graph.node_count, task.graph.moves, starts.shape[0]
        task.places = task.nodes + task.graph.midpoint_count
        if task.agents:
            task.starts, task.goals, task.to_goal = &starts[0], &goals[0], &to_goal[0, 0]
        task.arena.limit, self.analyst.drafter.arena.limit = memory, DIAGRAM_BYTES
        for agent in range(task.agents):
            alone += distances_of(task, agent)[starts[agent]]
        self.lower_bound, self.upper_bound, self.visited = min(alone, <int64_t>NEVER - 1), NEVER, -1

    def __dealloc__(self):
        release(&self.task.arena)
        release(&self.analyst.drafter.arena)

    def cancel(self):
        self.task.is_cancelled = True

    def advance(self, double seconds, int32_t upper_bound):
        """Search until the bounds meet. Raises TimeoutError or MemoryError if it has to stop short of that."""
        self.task.deadline, self.task.has_progressed = monotonic() + seconds, False
        self.upper_bound = min(self.upper_bound, upper_bound)
        with nogil:
            while self.lower_bound < self.upper_bound:
                charge(&self.task, self.task.agents)
                if self.size:
                    self.step()
                else:
                    self.plant()
                self.task.has_progressed = True
                self.lower_bound = self.upper_bound
                if self.queue.count:
                    self.lower_bound = min(self.upper_bound, self.nodes[self.queue.entries[0].item].bound)

    def routes(self):
        """The solution's nodes, by agent and tick."""
        cdef int32_t agent, tick, makespan = 0
        cdef Route route
        for agent in range(self.task.agents):
            makespan = max(makespan, self.analyst.agents[agent].route.cost)
        routes = np.empty((self.task.agents, makespan + 1), np.int32)
        cdef int32_t[:, ::1] nodes = routes
        for agent in range(self.task.agents):
            route = self.analyst.agents[agent].route
            for tick in range(makespan + 1):
                nodes[agent, tick] = route.steps[min(tick, route.cost)].node
        return routes

    cdef int plant(self) except -1 nogil:
        """Route each agent alone, clear of those before it where that is free, and queue the root."""
        cdef Task* task = &self.task
        cdef Agent* agent
        cdef Node root
        if self.at_root == NULL:
            self.analyst.drafter.vertex_at = take_integers(&task.arena, task.nodes)
            self.analyst.propagator.stamps = <uint32_t*>take_integers(&task.arena, task.places)
            self.analyst.agents = <Agent*>take(&task.arena, task.agents * sizeof(Agent))
            clear(task, &self.traffic)
            self.at_root = <Agent*>take(&task.arena, task.agents * sizeof(Agent))
        while self.planned < task.agents:
            agent = &self.at_root[self.planned]
            agent.constraints = extended(task, &self.analyst.rules, Constraints(0, self.planned, 0, 0, NULL))
            agent.latest = NEVER
            find_route(task, &self.search, &self.analyst.rules, &self.traffic, agent.constraints, NEVER, &agent.route)
            book_route(task, &self.traffic, agent.route, self.planned)
            self.planned += 1
            task.has_progressed = True
        root = Node(ROOT, Branch(NULL, 0, NEVER), Route(0, NULL), self.lower_bound, self.lower_bound, 0, False)
        self.make_room()
        self.add(root)
        return 0

    cdef int step(self) except -1 nogil:
        cdef int32_t index = self.queue.entries[0].item
        self.make_room()
        self.visit(index)
        if self.analyst.count == 0:
            self.upper_bound, self.is_solved = self.nodes[index].cost, True
        elif self.nodes[index].is_weighed:
            self.expand(index)
        else:
            self.weigh(&self.nodes[index])
            self.enqueue(pop(&self.queue))
        return 0

    cdef int make_room(self) except -1 nogil:
        self.nodes = <Node*>enlarged(&self.task.arena, self.nodes, &self.capacity, self.size + 2, sizeof(Node))
        return reserve(&self.task.arena, &self.queue, 2)

    cdef void add(self, Node node) noexcept nogil:
        self.nodes[self.size] = node
        self.enqueue(self.size)
        self.size += 1

    cdef void enqueue(self, int32_t index) noexcept nogil:
        if self.nodes[index].bound < self.upper_bound:
            push(&self.queue, self.nodes[index].bound, self.nodes[index].conflicts, -index, index)

    cdef int visit(self, int32_t index) except -1 nogil:
        """Lay out a node's agents, their traffic and their conflicts."""
        cdef Agent* agents = self.analyst.agents
        cdef Node* node
        cdef int32_t agent, ancestor = index
        if self.visited == index:
            return 0
        self.visited = -1
        for agent in range(self.task.agents):
            agents[agent] = self.at_root[agent]
        while ancestor != ROOT:
            node = &self.nodes[ancestor]
            agent = node.branch.constraints.agent
            if agents[agent].route.steps == self.at_root[agent].route.steps:
                agents[agent].constraints, agents[agent].route = node.branch.constraints, node.route
            agents[node.branch.rival].latest = min(agents[node.branch.rival].latest, node.branch.rival_latest)
            ancestor = node.parent
        clear(&self.task, &self.traffic)
        for agent in range(self.task.agents):
            book_route(&self.task, &self.traffic, agents[agent].route, agent)
        find_conflicts(&self.task, &self.analyst, &self.traffic)
        self.nodes[index].conflicts = <int32_t>self.analyst.count
        self.visited, self.task.has_progressed = index, True
        return 0

    cdef int weigh(self, Node* node) except -1 nogil:
        """Raise the visited node's bound by the delays that its conflicts force."""
        cdef Agent* agents = self.analyst.agents
        cdef Dependency* dependency
        cdef size_t index
        cdef int32_t agent, corner
        open_ledger(&self.task, &self.ledger)
        for agent in range(self.task.agents):
            self.ledger.debtors[agent].most_delay = agents[agent].latest - agents[agent].route.cost
        for index in range(self.analyst.count):
            dependency = dependency_of(&self.task, &self.analyst, &self.analyst.conflicts[index])
            for corner in range(dependency.count):
                enter(&self.task, &self.ledger, dependency.dilemmas[corner])
        node.bound = max(node.bound, node.cost + total_delay(&self.task, &self.ledger))
        node.is_weighed = True
        return 0

    cdef int expand(self, int32_t index) except -1 nogil:
        """Replace the visited node by its children, or by a bypass: itself with a better route at the same cost."""
        cdef Node* parent = &self.nodes[index]
        cdef Branch[2] branches
        cdef Node[2] children
        cdef Node* child
        cdef int side
        split(&self.task, &self.analyst, branches)
        for side in range(2):
            child = &children[side]
            self.sprout(index, branches[side], child)
            if child.cost == parent.cost and child.conflicts < parent.conflicts:
                child.branch.constraints = self.analyst.agents[child.branch.constraints.agent].constraints
                child.branch.rival_latest, child.is_weighed = NEVER, True
                pop(&self.queue)
                self.add(child[0])
                return 0
        pop(&self.queue)
        for side in range(2):
            if children[side].bound < self.upper_bound:
                self.add(children[side])
        return 0

    cdef int sprout(self, int32_t index, Branch branch, Node* child) except -1 nogil:
        cdef Node* parent = &self.nodes[index]
        cdef int32_t agent = branch.constraints.agent
        cdef Route old = self.analyst.agents[agent].route
        cdef int32_t latest = min(self.analyst.agents[agent].latest, self.upper_bound - 1 - parent.cost + old.cost)
        child[0] = Node(index, branch, old, NEVER, NEVER, parent.conflicts, False)
        find_route(
            &self.task, &self.search, &self.analyst.rules, &self.traffic, branch.constraints, latest, &child.route
        )
        if child.route.cost != NEVER:
            child.cost = parent.cost + child.route.cost - old.cost
            child.bound = max(parent.bound, child.cost)
            child.conflicts += route_overlaps(&self.traffic, child.route, agent)
            child.conflicts -= route_overlaps(&self.traffic, old, agent)
        return 0
