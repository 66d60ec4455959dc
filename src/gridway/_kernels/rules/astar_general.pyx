"""The one general search: A* over (layer, cell, heading), driven by tables.

A search.views.step_tables.StepTables says what a step costs and where it leads. A search.views.automaton.Automaton says what
entering a marked cell needs and does to the layer, what each turn costs, and by when a cell must
be reached. The bound is a weighted gap to the box around the goals; with no goals it is zero.

Float sums that differ by less than `slack` times a step's price count as tied. That keeps rounding
from bending a straight route, and adds at most `slack` of relative error. For whole prices it
changes nothing. Of tied steps into a state the straightest wins; moves are listed in that order.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.stdlib cimport free

from gridway._kernels.common.bucket_queue cimport Queue, free_queue, is_empty, pop, push, restart
from gridway._kernels.common.buffers cimport Stack, reverse_from, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.lower_bound cimport Aim, add_goal, bound, forget_goals, weigh
from gridway._kernels.common.padded_grid cimport Point, write_point
from gridway._kernels.common.step_graph cimport Space, Step, first_portal, measure_space, point_in, target_of
from gridway._kernels.rules.rule_searcher cimport (
    DEAD_END, MARKED, PORTAL, WALL, RuleSearcher, advance, is_finished, is_late, is_locked, mark_at, pass_mark,
    progress_in
)
from gridway._kernels.rules.state_store cimport (
    PAGE, Label, Layer, Progress, clear_states, layer_for, layer_of, place_of, state_at, state_if_seen
)

cdef enum:
    BY_PORTAL = 0x7FFE  # Values of Label.move beside a move's rank.
    AT_START = 0x7FFF
    SETTLED = 0x8000


@cython.final
cdef class GeneralAStar(RuleSearcher):
    cdef Space space
    cdef int moves
    cdef bint backward, has_costs, has_move_costs, has_guards
    cdef double slack, per_key
    cdef const uint8_t[::1] terrain
    cdef const double[::1] costs, move_costs, portal_costs
    cdef uint8_t[::1] own_terrain  # Once it is patched, the same as `terrain`; so too the costs.
    cdef double[::1] own_costs
    cdef const int32_t[::1] portal_starts, portal_ends
    cdef const double[:, ::1] turns
    cdef Step[:, ::1] steps  # For even rows and odd.
    cdef Aim aim
    cdef public int first_heading

    cdef Queue queue
    cdef Stack free_steps  # States reached at no charge. They go first in, first out, or a route would wander.
    cdef size_t free_steps_taken
    cdef uint8_t[::1] goal_bits
    cdef double limit
    cdef int64_t found

    def __init__(self, tables, automaton):
        RuleSearcher.__init__(self, automaton)
        self.columns = tables.ndim + 1  # Each cell, then the column of the move into it, or -1.
        measure_space(&self.space, tables)
        self.steps = tables.steps
        self.moves = tables.steps.shape[1]
        self.has_guards = tables.steps["guards"].any()
        self.backward, self.slack = tables.backward, tables.slack
        self.costs, self.move_costs = tables.costs, tables.move_costs
        self.has_costs, self.has_move_costs = len(tables.costs) > 0, len(tables.move_costs) > 0
        self.portal_starts, self.portal_ends, self.portal_costs = tables.portals
        weigh(&self.aim, tables)
        self.per_key = 1 / tables.bucket_width

        self.terrain = tables.terrain if automaton.terrain is None else automaton.terrain
        self.turns, self.first_heading = automaton.turns, self.headings - 1
        self.states.places = self.terrain.shape[0] * self.headings
        self.goal_bits = np.zeros(self.terrain.shape[0] // 8 + 1, np.uint8)

    def __dealloc__(self):
        free_queue(&self.queue)
        free(self.free_steps.cells)

    cdef int own_view(self) except -1:
        self.terrain = self.own_terrain = np.array(self.terrain)
        self.costs = self.own_costs = np.array(self.costs)
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        self.own_terrain[cell] = self.terrain[cell] & ~WALL | (0 if after < INFINITY else WALL)
        if self.has_costs:
            self.own_costs[cell] = after
        return 0

    cdef inline Point point_of(self, int32_t cell) noexcept nogil:
        return point_in(&self.space, cell)

    cdef inline int32_t cell_of(self, int64_t state) noexcept nogil:
        cdef int64_t place = place_of(&self.states, state)
        return <int32_t>(place if self.headings == 1 else place // self.headings)

    cdef void aim_at(self, const int32_t* goals, size_t count) noexcept nogil:
        """Box the goals in, and cap the bound at the least that a route through a portal can cost."""
        cdef size_t at
        forget_goals(&self.aim)
        for at in range(count):
            self.goal_bits[goals[at] >> 3] |= 1 << (goals[at] & 7)
            add_goal(&self.aim, self.point_of(goals[at]))
        for at in range(<size_t>self.portal_ends.shape[0]):
            self.aim.cap = min(
                self.aim.cap, self.portal_costs[at] + bound(&self.aim, self.point_of(self.portal_ends[at]))
            )

    # The rules

    cdef int32_t layer_after(self, int32_t index, int32_t cell) except -2 nogil:
        """The layer after entering a wall or a marked cell, or -1 if the rules forbid it."""
        cdef Progress progress = progress_in(self, index)[0]
        if not advance(self, &progress, mark_at(self, self.terrain[cell], cell), self.terrain[cell] & WALL):
            return -1
        return layer_for(&self.states, progress)

    cdef inline bint is_dominated(self, int32_t index, int64_t place) except -1 nogil:
        """Whether this place was settled before, so at no greater cost, with less of the budget spent."""
        cdef Layer layer = self.states.layers[index]
        cdef int64_t record = state_at(&self.states, layer.unspent, place)
        cdef int32_t unspent = max(0xFFFF - layer.progress.spent, 0)
        if self.states.labels[record].best_unspent > unspent:
            return True
        self.states.labels[record].best_unspent = <uint16_t>unspent
        return False

    # The search

    cdef inline int relax(
        self, int32_t layer, int64_t place, Point at, double cost, double price, int64_t parent, int move
    ) except -1 nogil:
        """Offer a state a route of this cost, whose last step has this price."""
        cdef int64_t state = state_at(&self.states, layer, place)
        cdef Label* label = &self.states.labels[state]
        cdef double slack = self.slack * price, key
        if cost - slack > label.cost:
            return 0
        if cost + slack >= label.cost:
            # A parent that is strictly nearer cannot close a loop.
            if move < label.move & ~SETTLED and self.states.labels[parent].cost < label.cost:
                if not self.is_start(state):
                    label.parent, label.move = <uint32_t>parent, (label.move & SETTLED) | move
            return 0
        key = cost + bound(&self.aim, at)
        if cost > self.limit or key > self.limit + fabs(self.limit) * 1e-12:
            return 0
        label.cost, label.parent, label.move = cost, <uint32_t>parent, move
        if price == 0 and key <= self.queue.last:
            return stack_up(&self.free_steps, <int32_t>state)
        return push(&self.queue, key if key > self.queue.last + slack else self.queue.last, <uint32_t>state)

    cdef inline uint32_t clear_moves(self, int32_t layer, int32_t cell, Point here) noexcept nogil:
        """A bit for each move that leads to neither a wall nor a locked door."""
        cdef const Progress* progress = progress_in(self, layer)
        cdef uint32_t clear = 0
        cdef int32_t target
        cdef Point there
        cdef int move
        for move in range(self.moves):
            target = target_of(&self.space, cell, here, &self.steps[0, move], &there)
            if target >= 0 and not self.terrain[target] & WALL:
                if not (self.terrain[target] & MARKED and is_locked(self, progress, self.marks[target])):
                    clear |= <uint32_t>1 << move
        return clear

    cdef inline int take_moves(self, int64_t state, int32_t layer, int32_t cell, int heading) except -1 nogil:
        cdef Point here = self.point_of(cell), there
        cdef const Step* step = &self.steps[here.y & 1, 0]
        cdef double so_far = self.states.labels[state].cost, price
        cdef uint32_t clear = self.clear_moves(layer, cell, here) if self.has_guards else 0
        cdef int32_t target, next_layer
        cdef uint8_t terrain
        cdef int move
        # The straightest move is queued last, so that it is tried first.
        for move in reversed(range(self.moves)):
            target = target_of(&self.space, cell, here, &step[move], &there)
            if target < 0 or step[move].guards & ~clear:
                continue
            terrain = self.terrain[target]
            if terrain & WALL and self.budget == 0:
                continue

            price = step[move].length
            if self.has_move_costs:
                price *= self.move_costs[
                    <int64_t>(target if self.backward else cell) * self.moves + step[move].column
                ]
                if not price < INFINITY:
                    continue
            if self.has_costs:
                price *= self.costs[cell if self.backward else target]
            if self.headings > 1:
                price += self.turns[heading, move]
            if is_late(self, target, so_far + price):
                continue
            next_layer = self.layer_after(layer, target) if terrain & (WALL | MARKED) else layer
            if next_layer >= 0:
                self.relax(
                    next_layer,
                    <int64_t>target * self.headings + move if self.headings > 1 else target,
                    there, so_far + price, price, state, move,
                )
        return 0

    cdef int take_portals(self, int64_t state, int32_t layer, int32_t cell, int heading) except -1 nogil:
        cdef Py_ssize_t first = first_portal(self.portal_starts, cell), portal = first
        cdef int32_t target, next_layer
        cdef double cost
        while portal < self.portal_starts.shape[0] and self.portal_starts[portal] == cell:
            target = self.portal_ends[portal]
            cost = self.states.labels[state].cost + self.portal_costs[portal]
            next_layer = self.layer_after(layer, target)
            if next_layer >= 0 and not is_late(self, target, cost):
                self.relax(
                    next_layer, <int64_t>target * self.headings + heading,
                    self.point_of(target), cost, self.portal_costs[portal], state, BY_PORTAL,
                )
            portal += 1
        return spend(&self.meter, portal - first)

    cdef int add_start(self, int32_t cell, int heading, double total) except -1 nogil:
        cdef Progress progress = Progress(0, 0, 0)
        if is_late(self, cell, 0):
            return 0
        pass_mark(self, &progress, mark_at(self, self.terrain[cell], cell))
        cdef int32_t index = layer_for(&self.states, progress)
        return self.relax(
            index, <int64_t>cell * self.headings + heading, self.point_of(cell), total, 0, 0, AT_START
        )

    cdef inline uint32_t next_state(self) noexcept nogil:
        if self.free_steps.count == 0:
            return pop(&self.queue)
        cdef uint32_t state = <uint32_t>self.free_steps.cells[self.free_steps_taken]
        self.free_steps_taken += 1
        if self.free_steps_taken == self.free_steps.count:
            self.free_steps.count = self.free_steps_taken = 0
        return state

    cdef int64_t run(self, bint anywhere) except -2 nogil:
        """Settle states up to the first finished one at a goal, or anywhere. Return it, or -1."""
        cdef int64_t state, place
        cdef size_t first_new
        cdef int32_t layer, cell
        cdef int heading
        while self.free_steps.count or not is_empty(&self.queue):
            state = self.next_state()
            if self.states.labels[state].move & SETTLED:
                continue
            self.states.labels[state].move |= SETTLED
            layer, place, cell = layer_of(&self.states, state), place_of(&self.states, state), self.cell_of(state)
            if anywhere or self.goal_bits[cell >> 3] >> (cell & 7) & 1:
                if is_finished(self, progress_in(self, layer)):
                    return state
            if self.budget and self.is_dominated(layer, place):
                continue
            if self.terrain[cell] & DEAD_END and not self.is_start(state):
                continue
            heading = <int>(place - <int64_t>cell * self.headings)
            first_new = self.free_steps.count
            self.take_moves(state, layer, cell, heading)
            reverse_from(&self.free_steps, first_new)  # The straightest goes first.
            if self.terrain[cell] & PORTAL:
                self.take_portals(state, layer, cell, heading)
            spend(&self.meter, 2 * self.moves)
        return -1

    cdef int begin(
        self, const int32_t* starts, const double* initial, size_t count, const int32_t* goals, size_t goal_count,
        double limit
    ) except -1 nogil:
        cdef size_t at
        cdef double least = INFINITY
        clear_states(&self.states, self.max_states)
        self.aim_at(goals, goal_count)
        self.limit = limit
        for at in range(count):
            least = min(least, (initial[at] if initial else 0) + bound(&self.aim, self.point_of(starts[at])))
        # The number of a bucket far below 0 must not overflow.
        self.queue.per_key = min(self.per_key, -1e18 / least) if least < 0 else self.per_key
        restart(&self.queue, least)
        self.free_steps.count = self.free_steps_taken = 0
        for at in range(count):
            self.add_start(starts[at], self.first_heading, initial[at] if initial else 0)
        return 0

    cdef double find_any(
        self, const int32_t* starts, size_t count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        """With no goals, a route ends wherever it finishes what the rules ask."""
        cdef size_t at
        self.begin(starts, NULL, count, goals, goal_count, limit)
        self.found = self.run(goal_count == 0)
        for at in range(goal_count):
            self.goal_bits[goals[at] >> 3] = 0
        return INFINITY if self.found < 0 else self.states.labels[self.found].cost

    # The results

    cdef inline int32_t column_into(self, int64_t state) noexcept nogil:
        cdef int move = self.states.labels[state].move & ~SETTLED
        return self.steps[0, move].column if move < BY_PORTAL else -1

    cdef inline bint is_start(self, int64_t state) noexcept nogil:
        return self.states.labels[state].move & ~SETTLED == AT_START

    cdef int64_t count_steps(self) except -1 nogil:
        cdef int64_t state = self.found, steps = 0
        while not self.is_start(state):
            state = self.states.labels[state].parent
            steps += 1
        return steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int64_t state = self.found
        while steps >= 0:
            write_point(route + steps * self.columns, self.point_of(self.cell_of(state)), self.space.ndim)
            route[steps * self.columns + self.space.ndim] = self.column_into(state)
            state = self.states.labels[state].parent
            steps -= 1
        return 0

    def explore(self, const int32_t[::1] sources, double limit, const double[::1] initial=None):
        """Settle every state within the limit. There must be a source."""
        cdef const double* first = NULL
        if initial is not None:
            first = &initial[0]
        with nogil:
            self.begin(&sources[0], first, sources.shape[0], NULL, 0, limit)
            self.run(False)

    def reached(self):
        """After `explore`, for each finished state: its cell, total, cell before (a source's own) and move between."""
        cdef int64_t page, state, count = 0, room = self.states.page_count * PAGE
        cdef int32_t[::1] cells = np.empty(room, np.int32), parents = np.empty(room, np.int32)
        cdef int32_t[::1] columns = np.empty(room, np.int32)
        cdef double[::1] totals = np.empty(room)
        cdef Label* label
        with nogil:
            for page in range(<int64_t>self.states.page_count):
                if not is_finished(self, progress_in(self, self.states.pages[page].layer)):
                    continue
                for state in range(page * PAGE, (page + 1) * PAGE):
                    label = &self.states.labels[state]
                    if label.cost < INFINITY:
                        cells[count], totals[count] = self.cell_of(state), label.cost
                        parents[count] = cells[count] if self.is_start(state) else self.cell_of(label.parent)
                        columns[count] = self.column_into(state)
                        count += 1
        return cells.base[:count], totals.base[:count], parents.base[:count], columns.base[:count]

    def arrivals(self, const int32_t[::1] cells):
        """After `explore`: a (position in cells, heading, spent, cost, state) for each state reached there."""
        cdef int64_t state
        cdef int32_t layer, position, heading
        found = []
        for layer in range(<int32_t>self.states.layer_count):
            for position in range(<int32_t>cells.shape[0]):
                for heading in range(self.headings):
                    state = state_if_seen(&self.states, layer, <int64_t>cells[position] * self.headings + heading)
                    if state >= 0:
                        found.append(
                            (position, heading, progress_in(self, layer).spent, self.states.labels[state].cost, state)
                        )
        return found

    def route_to(self, int64_t state):
        """The route to a state that `arrivals` has just given."""
        self.found = state
        return self.answer(0)[1]
