"""Routes on a grid with a few portals or unusual costs, built from legs that a faster kernel finds without them.

A shortcut is a portal, or a cell that is cheaper than the usual cost. A best route is a chain of legs from shortcut to
shortcut, so this is A* over the shortcuts. It is lazy (Dellin and Srinivasa): a leg is searched for only when its lower
bound is the smallest in the queue. That is rare for a route that passes no shortcut.

Legs treat an expensive cell as a usual one, so the chain's cost is a lower bound, and is exact if it meets none. If it
does meet one, or needs too many legs or detours, a slower kernel that knows the whole map answers instead.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memmove

from gridway._kernels.common.buffers cimport Stack, grown, make_room
from gridway._kernels.common.cell_store cimport cost_at
from gridway._kernels.common.heuristic cimport GoalHeuristic, add_goal, forget_goals, heuristic, weigh
from gridway._kernels.common.points cimport Point, split
from gridway._kernels.common.searcher cimport SearcherPool
from gridway._kernels.common.wrapper cimport Wrapper

cpdef enum:
    MAX_SHORTCUTS = 256

cdef enum:
    MAX_LEGS = 48
    # A leg is a detour if it is this many times as long as its heuristic says, plus some steps. Detours show that the
    # heuristic rules out few legs, as in a maze. A query is allowed this many, divided by the number of nodes.
    DETOUR_RATIO = 3
    DETOUR_STEPS = 48
    MAX_DETOURS = 24
    START = 0  # Nodes. Each of the others is the far end of a shortcut.
    GOAL = 1
    NODES = MAX_SHORTCUTS + 2

cdef struct Node:
    int32_t entrance, exit
    Point entrance_at, exit_at
    double step_cost
    bint is_cell  # If so, `step_cost` replaces the usual cost of a leg's last step.
    double heuristic  # For the rest of the route.
    double cost  # The best so far, by the leg below.
    int32_t parent
    int64_t first_row, steps
    bint is_settled
    # The best leg from here that has not been searched for yet, and the lower bound on a route through it.
    int32_t next_end
    double promise


@cython.final
cdef class LegAStar(Wrapper):
    cdef double plain, step_length, plain_step, usual_step
    cdef int detours_left
    cdef bint has_one_length
    cdef Point size
    cdef int ndim
    cdef GoalHeuristic aim
    cdef const int64_t[:, ::1] offsets
    cdef const int32_t[::1] portal_starts, portal_ends
    cdef const double[::1] portal_costs
    cdef Stack cheap_cells  # In order.
    cdef uint8_t[::1] is_expensive
    cdef int64_t expensive_count
    cdef bint has_unusual
    cdef Node nodes[NODES]
    cdef int count
    cdef uint8_t[:, ::1] is_searched
    cdef int64_t* rows  # The routes of the legs, each as its kernel wrote it.
    cdef size_t used, capacity

    def __init__(self, SearcherPool fast, choose_exact, tables, moves, portals, unusual, double usual_step):
        """`fast` searches the grid without `portals` and `unusual` costs, which may be None.

        `tables` are for that grid.
        """
        self.wrap(fast, choose_exact)
        self.usual_step = usual_step
        self.ndim, self.offsets = tables.ndim, np.array(moves.offsets, np.int64)
        self.size.z, self.size.y, self.size.x = tables.size
        weigh(&self.aim, tables)
        self.portal_starts, self.portal_ends, self.portal_costs = portals
        self.columns = self.ndim + 1 if len(portals.costs) else self.first_try.columns
        self.is_searched = np.empty((NODES, NODES), np.uint8)
        self.has_unusual = unusual is not None
        if self.has_unusual:
            self.plain, self.step_length = unusual.plain, max(moves.lengths)
            self.has_one_length = len(set(moves.lengths)) == 1
            self.plain_step = self.plain * self.step_length
            self.is_expensive = np.zeros(np.prod(tables.size), np.uint8)
            for cell, cost in zip(unusual.cells.tolist(), unusual.costs.tolist()):
                self.set_cell(cell, self.plain, cost)

    def __dealloc__(self):
        free(self.cheap_cells.cells)
        free(self.rows)

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef Stack* cheap = &self.cheap_cells
        cdef size_t at = cheap.count
        if not self.has_unusual:
            return 0
        self.expensive_count += (self.plain < after < INFINITY) - self.is_expensive[cell]
        self.is_expensive[cell] = self.plain < after < INFINITY
        if (before < self.plain) != (after < self.plain):
            make_room(cheap, 1)
            while at and cheap.cells[at - 1] >= cell:
                at -= 1
            if after < self.plain:
                memmove(cheap.cells + at + 1, cheap.cells + at, (cheap.count - at) * sizeof(int32_t))
                cheap.cells[at], cheap.count = cell, cheap.count + 1
            else:
                cheap.count -= 1
                memmove(cheap.cells + at, cheap.cells + at + 1, (cheap.count - at) * sizeof(int32_t))
        return 0

    # The graph of shortcuts

    cdef void add_node(self, int32_t entrance, int32_t exit, double step_cost, bint is_cell) noexcept nogil:
        cdef Node* node = &self.nodes[self.count]
        cdef int32_t plane = self.size.y * self.size.x
        node.entrance, node.entrance_at = entrance, split(entrance, plane, self.size.x, self.ndim)
        node.exit, node.exit_at = exit, split(exit, plane, self.size.x, self.ndim)
        node.step_cost, node.is_cell, node.is_settled = step_cost, is_cell, False
        node.heuristic = node.cost = node.promise = INFINITY
        self.count += 1

    cdef void list_nodes(self, int32_t start, int32_t goal) noexcept nogil:
        cdef Py_ssize_t at
        cdef int32_t cell, exit
        self.count = 0
        self.add_node(start, start, 0, False)
        self.add_node(goal, goal, 0, False)
        for at in range(self.portal_costs.shape[0]):
            cell, exit = self.portal_starts[at], self.portal_ends[at]
            if cost_at(self.cells, cell) < INFINITY and cost_at(self.cells, exit) < INFINITY:
                self.add_node(cell, exit, self.portal_costs[at], False)
        for at in range(<Py_ssize_t>self.cheap_cells.count):
            cell = self.cheap_cells.cells[at]
            if cell != start:
                self.add_node(cell, cell, cost_at(self.cells, cell) * self.step_length, True)

    cdef inline double least_leg(self, int origin, int end) noexcept nogil:
        """Return a lower bound on the way to a node's entrance and through it."""
        forget_goals(&self.aim)
        add_goal(&self.aim, self.nodes[end].entrance_at)
        cdef double least = heuristic(&self.aim, self.nodes[origin].exit_at) * (1 - 1e-12)
        return self.nodes[end].step_cost + (max(least - self.plain_step, 0) if self.nodes[end].is_cell else least)

    cdef void find_heuristics(self) noexcept nogil:
        """Run Dijkstra's algorithm back from the goal, ignoring walls, as far as the start."""
        cdef int nearest = GOAL, node, found
        cdef bint is_done[NODES]
        for node in range(self.count):
            is_done[node] = False
        self.nodes[GOAL].heuristic = 0
        while nearest != START:
            is_done[nearest], found, nearest = True, nearest, START
            for node in range(self.count):
                if not is_done[node]:
                    self.nodes[node].heuristic = min(
                        self.nodes[node].heuristic, self.least_leg(node, found) + self.nodes[found].heuristic
                    )
                    nearest = node if self.nodes[node].heuristic < self.nodes[nearest].heuristic else nearest
        for node in range(self.count):
            self.nodes[node].heuristic = min(self.nodes[node].heuristic, self.nodes[START].heuristic)

    cdef void choose_next_leg(self, int origin) noexcept nogil:
        cdef Node* node = &self.nodes[origin]
        cdef double promise
        cdef int end
        node.promise = INFINITY
        for end in range(GOAL, self.count):
            if not (self.nodes[end].is_settled or self.is_searched[origin, end]):
                promise = node.cost + self.least_leg(origin, end)
                if promise < self.nodes[end].cost and promise + self.nodes[end].heuristic < node.promise:
                    node.promise, node.next_end = promise + self.nodes[end].heuristic, end

    cdef void settle(self, int node) noexcept nogil:
        self.nodes[node].is_settled = True
        self.is_searched[node, :self.count] = False
        self.choose_next_leg(node)

    cdef bint search_leg(self, int origin, int end, double limit) except -1 nogil:
        """Search for one leg. Return False if it would be one detour too many."""
        cdef Node* node = &self.nodes[end]
        cdef double before = self.nodes[origin].cost, most = min(node.cost, limit - node.heuristic)
        cdef double last_step = self.plain_step / self.first_unit if node.is_cell else 0
        cdef double room = (most - before - node.step_cost + 1e-9 * limit) / self.first_unit + last_step
        cdef double direct = DETOUR_RATIO * self.least_leg(origin, end) + DETOUR_STEPS * self.usual_step
        direct /= self.first_unit
        cdef double reach = room if self.detours_left else min(room, direct)
        cdef double cost = self.first_try.find(self.nodes[origin].exit, node.entrance, max(reach, 0))
        self.detours_left -= min(cost, room) > direct
        if cost == INFINITY:
            return self.detours_left >= 0
        cost = before + max(cost - last_step, 0) * self.first_unit + node.step_cost
        if cost < node.cost:
            node.cost, node.parent, node.first_row, node.steps = cost, origin, self.used, self.first_try.count_steps()
            self.first_try.trace(self.reserve((node.steps + 1) * self.first_try.columns), node.steps)
        return True

    cdef int64_t* reserve(self, size_t numbers) except NULL nogil:
        self.used += numbers
        if self.used > self.capacity:
            self.rows = <int64_t*>grown(self.rows, &self.capacity, self.used, sizeof(int64_t))
        return self.rows + self.used - numbers

    cdef bint chain_legs(self, double limit) except -1 nogil:
        """Find the goal's cost. Return False if that takes too many legs."""
        cdef int legs = 0, node, first
        cdef double key, least
        self.used, self.nodes[START].cost, self.detours_left = 0, 0, MAX_DETOURS // self.count
        self.settle(START)
        while True:
            # A saving that is no larger than a rounding error is not worth a search.
            least, first = self.nodes[GOAL].cost - min(self.nodes[GOAL].cost * 1e-11, 0.5), GOAL
            for node in range(self.count):
                key = self.nodes[node].promise
                if node != GOAL and not self.nodes[node].is_settled:
                    key = self.nodes[node].cost + self.nodes[node].heuristic
                if key < least:
                    least, first = key, node
            if first == GOAL or least > limit:
                break
            if not self.nodes[first].is_settled:
                self.settle(first)
                continue
            node = self.nodes[first].next_end
            self.is_searched[first, node] = True
            if not self.nodes[node].is_settled:
                legs += self.nodes[first].exit != self.nodes[node].entrance
                if legs > MAX_LEGS or not self.search_leg(first, node, min(limit, self.nodes[GOAL].cost)):
                    return False
            self.choose_next_leg(first)
        return True

    cdef bint meets_expensive_cell(self) noexcept nogil:
        cdef Node* node = &self.nodes[GOAL]
        cdef int64_t step, plane = self.size.y * self.size.x if self.ndim == 3 else 0
        cdef const int64_t* row
        while self.expensive_count and node != &self.nodes[START]:
            for step in range(1, node.steps + 1):
                row = self.rows + node.first_row + step * self.first_try.columns
                if self.is_expensive[row[0] * plane + row[self.ndim - 2] * self.size.x + row[self.ndim - 1]]:
                    return True
            node = &self.nodes[node.parent]
        return False

    cdef double drop_cheap_cells(self) noexcept nogil:
        """Keep only the start and goal, and return a lower bound on any route that enters a cheap cell."""
        cdef double least = INFINITY, saving = 0
        cdef int node
        for node in range(GOAL + 1, self.count):
            saving += self.plain_step - self.nodes[node].step_cost
            self.nodes[node].is_cell, self.nodes[node].step_cost = False, 0
            least = min(least, self.least_leg(START, node) + self.least_leg(node, GOAL))
        self.count = GOAL + 1
        return least - saving

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef double trusted = INFINITY, cost
        self.route_owner = NULL
        if self.cheap_cells.count <= <size_t>MAX_SHORTCUTS:
            self.list_nodes(start, goal)
            if self.has_unusual and not self.has_one_length:
                # The saving of a cheap cell depends on the move into it, so only routes far from such cells are found
                # here.
                trusted = self.drop_cheap_cells()
            self.find_heuristics()
            if self.chain_legs(min(limit, trusted)):
                cost = self.nodes[GOAL].cost
                if cost == INFINITY or cost > min(limit, trusted):
                    if limit <= trusted:
                        return INFINITY
                elif not self.meets_expensive_cell():
                    return cost
        return self.fall_back(start, goal, limit)

    # The route

    cdef int64_t count_steps(self) except -1 nogil:
        cdef int64_t steps = 0
        cdef int node = GOAL
        if self.route_owner:
            return self.fallback.count_steps()
        while node != START:
            steps += self.nodes[node].steps + (node != GOAL and not self.nodes[node].is_cell)
            node = self.nodes[node].parent
        return steps

    cdef int64_t move_between(self, const int64_t* here, const int64_t* there, int64_t move) noexcept nogil:
        """Return the move between two cells. Routes mostly run straight, so the previous move is tried first."""
        cdef int axis = 0
        while axis < self.ndim:
            if there[axis] - here[axis] == self.offsets[move, axis]:
                axis += 1
            else:
                move, axis = (move + 1) % self.offsets.shape[0], 0
        return move

    cdef void copy_leg(self, int64_t* route, const int64_t* rows, int columns, int64_t steps) noexcept nogil:
        """Copy rows of a kernel's own width. The first one's move is left as a portal's."""
        cdef int64_t step, move = 0
        cdef int column
        if columns == self.columns:
            memcpy(route, rows, (steps + 1) * columns * sizeof(int64_t))
            if columns > self.ndim:
                route[self.ndim] = -1  # Kernels may leave any move in their first row.
            return
        for step in range(steps + 1):
            for column in range(self.ndim):
                route[column] = rows[column]
            if self.columns > columns:
                move = self.move_between(rows - columns, rows, move) if step else 0
                route[columns] = move if step else -1
            route, rows = route + self.columns, rows + columns

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef Node* node = &self.nodes[GOAL]
        cdef int64_t* rows
        if self.route_owner:
            self.used = 0
            rows = self.reserve((steps + 1) * self.fallback.columns)
            self.fallback.trace(rows, steps)
            self.copy_leg(route, rows, self.fallback.columns, steps)
            return 0
        while node != &self.nodes[START]:
            steps -= node.steps
            self.copy_leg(route + steps * self.columns, self.rows + node.first_row, self.first_try.columns, node.steps)
            node = &self.nodes[node.parent]
            steps -= not node.is_cell
        return 0
