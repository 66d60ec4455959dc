"""Each agent's distances to its goal, over step costs that rise with the routes that others have planned.

The congestion costs follow the traffic flow guidance of Chen, Harabor, Li and Stuckey (2024).
A goal has one table, from a backward Dijkstra search that stops a little past its farthest agent. If full tables would
take too much memory, only the pages near the agents' routes are kept, and an agent that leaves them searches again.
"""

from collections import deque

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from gridway._kernels.common.buffers cimport Stack, make_room, stack_up
from gridway._kernels.common.interruptible cimport Meter, spend
from gridway._kernels.common.random cimport random_below
from gridway._kernels.fleet.graph cimport GraphView, data_of, midpoint_of, predecessor, successor
from gridway._kernels.fleet.heuristics cimport (
    FAR, PAGE, PAGE_BITS, UNKNOWN, Distances, Flows, distance_at, flow_index, slot_of, step_cost
)
from gridway._kernels.fleet.pibt cimport Pibt

cdef enum:
    UNIT_BITS = 4
    MAX_COST = 255
    BUCKETS = 32  # More than the most expensive step spans.
    BATCH_STEPS = 4096
    MARKED = 1
    SETTLED = 2
    MARGIN = 12  # In steps: how far past an agent its table reaches.
    MAX_DENSE_VALUES = 1 << 26  # In all tables.
    MAX_ROUTES_PER_GOAL = 8  # A crowd with one goal would only learn to avoid itself.
    REFRESH_NODES = 45  # Nodes searched per agent and tick, to refresh old tables.
    REFRESH_TICKS = 10  # The minimum age of a table that is refreshed.
    MAX_REFRESHES = 8  # Then a table stays as it is, so that its agents cannot be sent back and forth forever.


@cython.final
cdef class GoalTable:
    cdef Distances view
    cdef object arrays
    cdef dict agents  # An ordered set.
    cdef int32_t goal, refreshes
    cdef int64_t tick  # The tick of the last search.


@cython.final
cdef class Guidance:
    cdef Pibt pibt
    cdef GraphView graph
    cdef Flows flows
    cdef Stack buckets[BUCKETS]
    cdef Stack reached, improved, near, steps
    cdef Meter meter
    cdef bint is_symmetric, allows_dense
    cdef int64_t tick, refresh_credit, route_count, route_steps
    cdef dict by_goal
    cdef list by_agent, routes
    cdef object oldest_first, counts
    cdef int32_t[::1] scratch, zeros, closest
    cdef uint8_t[::1] marks, needs_route
    cdef uint8_t[:, ::1] extra_costs  # By node and move: the cost of a step into it, minus the base cost.
    cdef readonly int32_t[::1] remaining  # By agent: its distance from its goal.
    cdef readonly uint8_t[::1] is_cut_off  # By agent: whether its goal cannot be reached.

    def __init__(self, Pibt pibt, graph):
        self.pibt, self.graph, self.is_symmetric = pibt, pibt.graph, graph.backward is graph.forward
        self.allows_dense = pibt.agents * graph.node_count <= MAX_DENSE_VALUES
        self.by_goal, self.by_agent, self.routes = {}, [None] * pibt.agents, [None] * pibt.agents
        self.oldest_first = deque()
        self.scratch = np.full(graph.node_count + PAGE, UNKNOWN, np.int32)
        self.zeros = np.zeros(graph.node_count, np.int32)  # The distances of an agent that cannot reach its goal.
        self.marks, self.closest = np.zeros(graph.node_count, np.uint8), np.zeros(pibt.agents, np.int32)
        self.extra_costs = np.zeros((graph.node_count, graph.moves), np.uint8)
        self.remaining = np.zeros(pibt.agents, np.int32)
        self.needs_route, self.is_cut_off = np.zeros((2, pibt.agents), np.uint8)
        self.counts = np.zeros(graph.node_count, np.int32), np.zeros(2 * graph.midpoint_count, np.int32)
        self.flows.by_node, self.flows.by_step = <int32_t*>data_of(self.counts[0]), <int32_t*>data_of(self.counts[1])
        # No distance may reach UNKNOWN.
        self.flows.max_cost = min(MAX_COST, (UNKNOWN - 1) // (graph.node_count + MARGIN))
        self.flows.unit_bits = min(UNIT_BITS, int(self.flows.max_cost).bit_length() - 1)
        self.flows.unit = 1 << self.flows.unit_bits
        pibt.flows = &self.flows

    def __dealloc__(self):
        for at in range(BUCKETS):
            free(self.buckets[at].cells)
        free(self.improved.cells)
        free(self.reached.cells)
        free(self.near.cells)
        free(self.steps.cells)

    def set_goal(self, int32_t agent, int32_t goal):
        cdef GoalTable table = self.by_agent[agent]
        if table is not None:
            del table.agents[agent]
            if not table.agents:
                del self.by_goal[table.goal]
                table.arrays = None
        self.count_route(agent, None)
        table = self.by_goal.get(goal)
        if table is None:
            table = self.by_goal[goal] = GoalTable()
            table.goal, table.agents = goal, {}
        table.agents[agent], table.refreshes, self.by_agent[agent] = None, 0, table
        self.pibt.goals[agent], self.closest[agent] = goal, self.pibt.here[agent]
        self.needs_route[agent], self.is_cut_off[agent] = True, False
        self.pibt.to_goal[agent] = table.view

    def update(self, int32_t[::1] stalls):
        """Make each agent's table cover its node, and count in `stalls` the ticks since it last got closer."""
        cdef GoalTable table
        cdef int32_t agent, node, best_distance
        self.tick += 1
        self.refresh_oldest()
        for agent in range(self.pibt.agents):
            if self.is_cut_off[agent]:
                continue
            table, node = self.by_agent[agent], self.pibt.here[agent]
            if table.arrays is None or not self.covers(&table.view, node):
                self.search(table)
            # An escape that was planned for an earlier goal may have led the agent into a one-way trap.
            if self.needs_route[agent] or distance_at(&table.view, node) == FAR:
                self.plan_route(agent, table)
            self.remaining[agent] = distance_at(&table.view, node)
            best_distance = distance_at(&table.view, self.closest[agent])
            if self.remaining[agent] < best_distance != UNKNOWN:
                stalls[agent] = 0
            elif node != table.goal and not self.is_cut_off[agent]:
                stalls[agent] += 1
            if self.remaining[agent] < best_distance:
                self.closest[agent] = node

    def distances(self, int32_t agent, const int32_t[::1] nodes):
        cdef int32_t[::1] found = np.empty(nodes.shape[0], np.int32)
        cdef Py_ssize_t at
        for at in range(nodes.shape[0]):
            found[at] = distance_at(&self.pibt.to_goal[agent], nodes[at])
        return found.base

    cdef int refresh_oldest(self) except -1:
        """Search old tables again with the current costs, within a fixed amount of work per agent and tick."""
        cdef GoalTable table
        cdef int64_t tick
        self.refresh_credit = min(self.refresh_credit, 0) + REFRESH_NODES * <int64_t>self.pibt.agents
        while self.oldest_first and self.refresh_credit > 0:
            tick, table = self.oldest_first[0]
            if self.tick - tick < REFRESH_TICKS:
                break
            self.oldest_first.popleft()
            if table.agents and table.tick == tick and table.refreshes < MAX_REFRESHES:
                table.refreshes += 1
                self.search(table)
                self.refresh_credit -= self.reached.count
        # With goals that change faster than tables are refreshed, dead entries would pile up.
        if len(self.oldest_first) > 4 * self.pibt.agents:
            self.oldest_first = deque(filter(_is_current, self.oldest_first))
        return 0

    cdef bint covers(self, const Distances* table, int32_t node) noexcept:
        cdef Py_ssize_t move
        cdef int32_t target
        for move in range(self.graph.moves):
            target = successor(&self.graph, node, move)
            if target >= 0 and distance_at(table, target) == UNKNOWN:
                return False
        return distance_at(table, node) != UNKNOWN

    cdef int search(self, GoalTable table) except -1:
        cdef int32_t agent, goal = table.goal
        cdef bint is_complete
        self.clear_scratch()
        for agent in table.agents:
            self.count_route(agent, None)
            self.needs_route[agent] = not self.is_cut_off[agent]
            if not self.is_cut_off[agent]:
                self.mark(self.pibt.here[agent])
        with nogil:
            is_complete = self.search_from(goal)
        self.store(table, is_complete)
        table.tick = self.tick
        self.oldest_first.append((self.tick, table))
        for agent in table.agents:
            if self.needs_route[agent]:
                self.plan_route(agent, table)
        return 0

    cdef void clear_scratch(self) noexcept:
        cdef size_t at
        for at in range(self.reached.count):
            self.scratch[self.reached.cells[at]], self.marks[self.reached.cells[at]] = UNKNOWN, 0
        for at in range(self.near.count):
            self.marks[self.near.cells[at]] = 0
        self.reached.count = self.near.count = 0
        for at in range(BUCKETS):
            self.buckets[at].count = 0

    cdef inline int mark(self, int32_t node) except -1 nogil:
        if not self.marks[node] & MARKED:
            stack_up(&self.near, node)
            self.marks[node] |= MARKED
        return 0

    cdef int search_from(self, int32_t goal) except -1 nogil:
        """Run Dijkstra's search to a margin past the marked nodes. Return whether it reached all that it can.

        A bucket is as wide as the cheapest step, so its nodes cannot improve one another, and need no order.
        """
        cdef Stack* bucket
        cdef int32_t level = 0, last_level = FAR, empty_run = 0, other
        cdef size_t unsettled = self.near.count, at
        stack_up(&self.reached, goal)
        stack_up(&self.buckets[0], goal)
        self.scratch[goal] = 0
        while empty_run < BUCKETS and level <= last_level:
            bucket = &self.buckets[level % BUCKETS]
            empty_run = 0 if bucket.count else empty_run + 1
            while bucket.count:
                at = min(bucket.count, <size_t>max(1, BATCH_STEPS // self.graph.moves))
                bucket.count -= at
                spend(&self.meter, at * self.graph.moves)
                make_room(&self.reached, at * self.graph.moves + 1)
                make_room(&self.improved, at * self.graph.moves + 1)
                if self.graph.predecessors and self.graph.moves == 4:
                    unsettled -= self.relax(bucket.cells + bucket.count, at, 4)
                else:
                    unsettled -= self.relax(bucket.cells + bucket.count, at, self.graph.moves)
                for at in range(self.improved.count):
                    other = self.improved.cells[at]
                    stack_up(&self.buckets[(self.scratch[other] >> self.flows.unit_bits) % BUCKETS], other)
            # Among one-way moves, only a complete search shows which nodes are traps.
            if unsettled == 0 and last_level == FAR and self.is_symmetric:
                last_level = level + 2 * MARGIN
            level += 1
        return empty_run == BUCKETS

    cdef inline size_t relax(self, int32_t* nodes, size_t count, Py_ssize_t moves) noexcept nogil:
        """Relax the steps into these nodes, and list the results in `improved`. Return how many were marked."""
        cdef GraphView graph = self.graph
        cdef int32_t* distances = &self.scratch[0]
        cdef int32_t* improved = self.improved.cells
        cdef int32_t* reached = self.reached.cells + self.reached.count
        cdef const uint8_t* extras = &self.extra_costs[0, 0]
        cdef uint8_t* marks = &self.marks[0]
        cdef int32_t node, origin, base, total, known, unit = self.flows.unit
        cdef size_t at, new_count = 0, marked = 0
        cdef Py_ssize_t move
        graph.moves = moves
        # These loops have no branch that depends on the distances, which no processor could predict.
        for at in range(count):
            node = nodes[new_count] = nodes[at]
            new_count += marks[node] < SETTLED
            marked += marks[node] == MARKED
            marks[node] |= SETTLED
        for at in range(new_count):
            node = nodes[at]
            base = distances[node] + unit
            for move in range(moves):
                origin = predecessor(&graph, node, move)
                origin = node if origin < 0 else origin
                total, known = base + extras[<size_t>node * moves + move], distances[origin]
                distances[origin], improved[0], reached[0] = min(total, known), origin, origin
                improved += total < known
                reached += known == UNKNOWN
        self.improved.count, self.reached.count = improved - self.improved.cells, reached - self.reached.cells
        return marked

    cdef int store(self, GoalTable table, bint is_complete) except -1:
        cdef int32_t[::1] values
        cdef int32_t* slot
        cdef Distances view = Distances(NULL, NULL, 1)
        cdef size_t at, count = 0
        cdef int32_t agent
        slots = None
        if self.allows_dense and 8 * self.reached.count >= <size_t>self.graph.node_count:
            values = self.scratch.base.copy()
        else:
            self.mark_near_routes()
            pages = np.unique(np.asarray(<int32_t[:self.near.count]>self.near.cells) >> PAGE_BITS)
            values = self.scratch.base[:self.scratch.shape[0] // PAGE * PAGE].reshape(-1, PAGE)[pages].ravel()
            view.mask = (2 << len(pages).bit_length()) - 1
            slots = np.full(2 * view.mask + 2, -1, np.int32)
            view.slots = <int32_t*>data_of(slots)
            for page in pages.tolist():
                slot = slot_of(&view, page)
                slot[0], slot[1], count = page, count, count + PAGE
        if is_complete and self.reached.count < <size_t>self.graph.node_count:
            for at in range(<size_t>values.shape[0]):
                values[at] += values[at] == UNKNOWN
        view.values = &values[0]
        for agent in table.agents:  # Do this before the old arrays are freed.
            if not self.is_cut_off[agent]:
                self.pibt.to_goal[agent] = view
        table.view, table.arrays = view, (values, slots)
        return 0

    cdef int mark_near_routes(self) except -1:
        """From the marked nodes, mark a best route to the goal, and then the nodes within a margin of those."""
        cdef Distances scratch = Distances(&self.scratch[0], NULL, 0)
        cdef size_t at = 0, end
        cdef Py_ssize_t move, _depth
        cdef int32_t target
        self.mark(self.reached.cells[0])
        while at < self.near.count:
            move = self.best_move(&scratch, self.near.cells[at])
            if move >= 0:
                self.mark(successor(&self.graph, self.near.cells[at], move))
            at += 1
        at = 0
        for _depth in range(max(1, 4 * MARGIN // (self.graph.moves + 2))):
            end = self.near.count
            while at < end:
                for move in range(self.graph.moves):
                    target = successor(&self.graph, self.near.cells[at], move)
                    if target >= 0:
                        self.mark(target)
                at += 1
        return 0

    cdef Py_ssize_t best_move(self, const Distances* table, int32_t node) noexcept:
        """The cheapest move that leads closer to the goal, or -1."""
        cdef int32_t here = distance_at(table, node), best_distance = FAR, target, total
        cdef Py_ssize_t move, best = -1
        for move in range(self.graph.moves):
            target = successor(&self.graph, node, move)
            if target >= 0 and distance_at(table, target) < here:
                total = distance_at(table, target)
                total += step_cost(&self.flows, node, target, midpoint_of(&self.graph, node, move))
                if total < best_distance or (total == best_distance and random_below(&self.pibt.random, 2)):
                    best_distance, best = total, move
        return best

    cdef int plan_route(self, int32_t agent, GoalTable table) except -1:
        cdef int32_t node = self.pibt.here[agent]
        cdef Py_ssize_t move
        self.needs_route[agent] = False
        if distance_at(&table.view, node) == FAR:
            self.is_cut_off[agent], self.pibt.to_goal[agent] = True, Distances(&self.zeros[0], NULL, 0)
        elif len(table.agents) <= MAX_ROUTES_PER_GOAL:
            self.steps.count = 0
            stack_up(&self.steps, node)
            move = self.best_move(&table.view, node)
            while move >= 0:
                stack_up(&self.steps, midpoint_of(&self.graph, node, move))
                node = successor(&self.graph, node, move)
                stack_up(&self.steps, node)
                move = self.best_move(&table.view, node)
            if self.steps.count > 1:
                self.count_route(agent, (<char*>self.steps.cells)[:self.steps.count * sizeof(int32_t)])
        return 0

    cdef int count_route(self, int32_t agent, bytes route) except -1:
        """Replace an agent's part in the flows. A route holds nodes, with each step's midpoint between them."""
        if self.routes[agent] is not None:
            self.add_route(self.routes[agent], -1)
        self.routes[agent] = route
        if route is not None:
            self.add_route(route, 1)
        return 0

    cdef void add_route(self, bytes route, int32_t change) noexcept:
        cdef const int32_t* places = <const int32_t*><const char*>route
        cdef Py_ssize_t steps = len(route) // (2 * sizeof(int32_t)), at
        for at in range(0, 2 * steps, 2):
            self.flows.by_node[places[at + 2]] += change
            self.flows.by_step[flow_index(places[at], places[at + 2], places[at + 1])] += change
        self.route_count += change
        self.route_steps += change * steps
        self.flows.scale = <float>self.route_count / max(self.route_steps, 1)
        for at in range(steps + 1):
            self.update_costs(places[2 * at])

    cdef inline void update_costs(self, int32_t node) noexcept:
        cdef Py_ssize_t move
        cdef int32_t origin, midpoint
        for move in range(self.graph.moves):
            origin = predecessor(&self.graph, node, move)
            if origin >= 0:
                midpoint = midpoint_of(&self.graph, node if self.is_symmetric else origin, move)
                self.extra_costs[node, move] = step_cost(&self.flows, origin, node, midpoint) - self.flows.unit


def _is_current(entry):
    cdef GoalTable table = entry[1]
    return len(table.agents) and table.tick == entry[0]
