"""The high level of conflict-based search (Sharon and others, 2015): best-first search of the constraint tree.

Every plan that is cheaper than the best one known satisfies the constraints of some queued node, and costs at least
that node's lower bound. The queue changes only once a step's work is done, so a step may be interrupted at any point.
"""

import numpy as np

cimport cython
from cpython.time cimport monotonic
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport free

from gridway._kernels.fleet.arena cimport allocate, allocate_integers, enlarged, release
from gridway._kernels.fleet.graph cimport view_graph
from gridway._kernels.fleet.label_heap cimport LabelHeap, dequeue, enqueue
from gridway._kernels.fleet.proof.conflicts cimport Agent, Analysis, Dependency, dependency_of, find_conflicts
from gridway._kernels.fleet.proof.constrained_search cimport LowLevelSearch, find_route
from gridway._kernels.fleet.proof.constraints cimport ConstraintSet, extended
from gridway._kernels.fleet.proof.delay_heuristic cimport DelaySolver, add_pair, reset_solver, total_delay
from gridway._kernels.fleet.proof.routes cimport Route, route_overlaps, set_route_reserved
from gridway._kernels.fleet.proof.splits cimport Branch, split
from gridway._kernels.fleet.proof.task cimport NEVER, Task, count_work, distances_of
from gridway._kernels.fleet.reservations cimport Reservations, allocate_table

cdef enum:
    ROOT = 0
    MDD_BYTES = 64 << 20

cdef struct Node:  # The difference from its parent, and its costs.
    int32_t parent
    Branch branch
    Route route
    int32_t cost, bound, conflicts
    bint has_heuristic  # The lower bound includes the heuristic of its own routes.


@cython.final
cdef class ConstraintTree:
    cdef Task task
    cdef Analysis analysis
    cdef LowLevelSearch search
    cdef DelaySolver solver
    cdef Reservations table
    cdef Route* reserved  # By agent: the route that is in the table.
    cdef LabelHeap queue
    cdef Node* nodes
    cdef size_t capacity
    cdef Agent* at_root
    cdef int32_t planned  # How many agents have a route at the root.
    cdef int32_t visited  # The node whose agents, reservations and conflicts are loaded, or -1.
    cdef int32_t upper_bound
    cdef object problem
    cdef readonly int32_t size, lower_bound
    cdef readonly bint is_solved

    def __init__(self, problem, size_t memory):
        cdef const int32_t[::1] starts = problem.starts, goals = problem.goals
        cdef const int32_t[:, ::1] to_goal = problem.to_goal
        cdef Task* task = &self.task
        cdef int64_t sum_of_distances = 0
        cdef int32_t agent
        self.problem = problem
        view_graph(&task.graph, problem.graph)
        task.nodes, task.moves, task.agents = task.graph.node_count, task.graph.moves, starts.shape[0]
        task.places = task.nodes + task.graph.midpoint_count
        if task.agents:
            task.starts, task.goals, task.to_goal = &starts[0], &goals[0], &to_goal[0, 0]
        task.arena.limit, self.analysis.builder.arena.limit = memory, MDD_BYTES
        for agent in range(task.agents):
            sum_of_distances += distances_of(task, agent)[starts[agent]]
        self.lower_bound, self.upper_bound, self.visited = min(sum_of_distances, <int64_t>NEVER - 1), NEVER, -1

    def __dealloc__(self):
        free(self.table.places)
        free(self.analysis.forbidden.table.places)
        free(self.queue.items)
        free(self.search.queue.items)
        release(&self.task.arena)
        release(&self.analysis.builder.arena)

    def cancel(self):
        self.task.is_cancelled = True

    def advance(self, double seconds, int32_t upper_bound):
        """Search until the bounds meet. It can resume after a TimeoutError, but not after a MemoryError."""
        self.task.deadline, self.task.has_progressed = monotonic() + seconds, False
        self.upper_bound = min(self.upper_bound, upper_bound)
        with nogil:
            while self.lower_bound < self.upper_bound:
                count_work(&self.task, self.task.agents)
                if self.size:
                    self.step()
                else:
                    self.add_root()
                self.task.has_progressed = True
                self.lower_bound = self.upper_bound
                if self.queue.count:
                    self.lower_bound = min(self.upper_bound, self.nodes[self.queue.items[0].label].bound)

    def routes(self):
        """The solution's nodes, by agent and tick."""
        cdef int32_t agent, tick, makespan = 0
        cdef Route route
        for agent in range(self.task.agents):
            makespan = max(makespan, self.analysis.agents[agent].route.cost)
        routes = np.empty((self.task.agents, makespan + 1), np.int32)
        cdef int32_t[:, ::1] nodes = routes
        for agent in range(self.task.agents):
            route = self.analysis.agents[agent].route
            for tick in range(makespan + 1):
                nodes[agent, tick] = route.steps[min(tick, route.cost)].node
        return routes

    cdef int add_root(self) except -1 nogil:
        """Route each agent alone, avoiding earlier agents where that costs nothing, and queue the root."""
        cdef Task* task = &self.task
        cdef Agent* agent
        if self.at_root == NULL:
            self.analysis.builder.vertex_at = allocate_integers(&task.arena, task.nodes)
            self.analysis.propagator.stamps = <uint32_t*>allocate_integers(&task.arena, task.places)
            self.analysis.agents = <Agent*>allocate(&task.arena, task.agents * sizeof(Agent))
            self.reserved = <Route*>allocate(&task.arena, task.agents * sizeof(Route))
            self.at_root = <Agent*>allocate(&task.arena, task.agents * sizeof(Agent))
            allocate_table(&self.table, task.places, &task.arena)
            allocate_table(&self.analysis.forbidden.table, task.places, &task.arena)
        while self.planned < task.agents:
            agent = &self.at_root[self.planned]
            agent.constraints = extended(task, &self.analysis.forbidden, ConstraintSet(0, self.planned, 0, 0, NULL))
            agent.latest = NEVER
            find_route(
                task, &self.search, &self.analysis.forbidden, &self.table, agent.constraints, NEVER, &agent.route
            )
            self.reserve(self.planned, agent.route)
            self.planned += 1
            task.has_progressed = True
        return self.add(
            Node(ROOT, Branch(NULL, 0, NEVER), Route(0, NULL), self.lower_bound, self.lower_bound, 0, False)
        )

    cdef int step(self) except -1 nogil:
        cdef int32_t index = self.queue.items[0].label
        self.visit(index)
        if self.analysis.count == 0:
            self.upper_bound, self.is_solved = self.nodes[index].cost, True
        elif self.nodes[index].has_heuristic:
            self.expand(index)
        else:
            self.add_heuristic(&self.nodes[index])
            self.push(dequeue(&self.queue))
        return 0

    cdef int add(self, Node node) except -1 nogil:
        self.nodes = <Node*>enlarged(&self.task.arena, self.nodes, &self.capacity, self.size + 1, sizeof(Node))
        self.nodes[self.size] = node
        self.size += 1
        return self.push(self.size - 1)

    cdef int push(self, int32_t index) except -1 nogil:
        """Ties go to the fewest conflicts, and then to the newest node."""
        cdef Node* node = &self.nodes[index]
        cdef uint64_t tie = <uint64_t>min(node.conflicts, 0xFFF) << 22 | (~index & 0x3FFFFF)
        return enqueue(&self.queue, <uint64_t>node.bound << 34 | tie, index) if node.bound < self.upper_bound else 0

    cdef int visit(self, int32_t index) except -1 nogil:
        """Load a node's agents, their reservations and their conflicts."""
        cdef Agent* agents = self.analysis.agents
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
            agents[node.branch.other].latest = min(agents[node.branch.other].latest, node.branch.other_latest)
            ancestor = node.parent
        for agent in range(self.task.agents):
            self.reserve(agent, agents[agent].route)
        find_conflicts(&self.task, &self.analysis, &self.table)
        self.nodes[index].conflicts = <int32_t>self.analysis.count
        self.visited, self.task.has_progressed = index, True
        return 0

    cdef int reserve(self, int32_t agent, Route route) except -1 nogil:
        if self.reserved[agent].steps != route.steps:
            if self.reserved[agent].steps:
                set_route_reserved(&self.table, self.reserved[agent], agent, False)
            set_route_reserved(&self.table, route, agent, True)
            self.reserved[agent] = route
        return 0

    cdef int add_heuristic(self, Node* node) except -1 nogil:
        """Raise the visited node's lower bound by the delays that its conflicts force."""
        cdef Agent* agents = self.analysis.agents
        cdef Dependency* dependency
        cdef size_t index
        cdef int32_t agent, corner
        reset_solver(&self.task, &self.solver)
        for agent in range(self.task.agents):
            self.solver.by_agent[agent].max_delay = agents[agent].latest - agents[agent].route.cost
        for index in range(self.analysis.count):
            dependency = dependency_of(&self.task, &self.analysis, &self.analysis.conflicts[index])
            for corner in range(dependency.count):
                add_pair(&self.task, &self.solver, dependency.pairs[corner])
        node.bound = max(node.bound, node.cost + total_delay(&self.task, &self.solver))
        node.has_heuristic = True
        return 0

    cdef int expand(self, int32_t index) except -1 nogil:
        """Replace the visited node by its children, or by a bypass: a route of equal cost with fewer conflicts."""
        cdef Node* parent = &self.nodes[index]
        cdef Branch[2] branches
        cdef Node[2] children
        cdef Node* child
        cdef int side
        split(&self.task, &self.analysis, branches)
        for side in range(2):
            child = &children[side]
            self.make_child(index, branches[side], child)
            if child.cost == parent.cost and child.conflicts < parent.conflicts:
                child.branch.constraints = self.analysis.agents[child.branch.constraints.agent].constraints
                child.branch.other_latest, child.has_heuristic = NEVER, True
                dequeue(&self.queue)
                return self.add(child[0])
        dequeue(&self.queue)
        for side in range(2):
            if children[side].bound < self.upper_bound:
                self.add(children[side])
        return 0

    cdef int make_child(self, int32_t index, Branch branch, Node* child) except -1 nogil:
        cdef Node* parent = &self.nodes[index]
        cdef int32_t agent = branch.constraints.agent
        cdef Route old = self.analysis.agents[agent].route
        cdef int32_t latest = min(self.analysis.agents[agent].latest, self.upper_bound - 1 - parent.cost + old.cost)
        child[0] = Node(index, branch, old, NEVER, NEVER, parent.conflicts, False)
        find_route(
            &self.task, &self.search, &self.analysis.forbidden, &self.table, branch.constraints, latest, &child.route
        )
        if child.route.cost != NEVER:
            child.cost = parent.cost + child.route.cost - old.cost
            child.bound = max(parent.bound, child.cost)
            child.conflicts += route_overlaps(&self.table, child.route, agent)
            child.conflicts -= route_overlaps(&self.table, old, agent)
        return 0
