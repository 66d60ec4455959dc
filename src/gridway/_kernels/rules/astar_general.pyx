"""The general search: A* over (layer, cell, heading) states, driven by tables.

The step tables give each step's cost and target. The automaton gives what a step requires, how it changes the layer,
the cost of each turn, and each cell's deadline. A slide advances one cell at a time, in layers of its own. The
heuristic is a weighted distance to the bounding box of the goals, or zero if there are no goals.

A step begins no earlier than its target opens. Leaving later never means arriving earlier, so it is still enough to
keep the minimum total for each state.

Float sums that differ by less than `slack` times a step's cost count as tied. That keeps rounding from bending a
straight route, and adds at most `slack` of relative error. For integer costs it changes nothing. Among tied steps into
a state the straightest wins, so moves are listed in that order.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.stdlib cimport free

from gridway._kernels.common.bucket_queue cimport Queue, free_queue, is_empty, pop, push, restart
from gridway._kernels.common.buffers cimport Stack, grown, reverse_from, stack_up
from gridway._kernels.common.cell_store cimport CLOSED, state_at as state_of_cell
from gridway._kernels.common.crossing cimport mean_by_steps
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.heuristic cimport GoalHeuristic, add_goal, forget_goals, heuristic, weigh
from gridway._kernels.common.points cimport Point, write_point
from gridway._kernels.common.move_table cimport (
    PROBES, MoveTable, Space, Step, first_portal, has_open_way, point_in, steps_from, target_of
)
from gridway._kernels.common.surface cimport Surface, on_surface
from gridway._kernels.rules.rule_searcher cimport (
    BLOCKED, BY_PORTAL, BY_WAIT, DEAD_END, MARKED, PORTAL, TAKEN, WALL, RuleSearcher, begin_at, come_to_rest,
    is_finished, is_late, is_locked, progress_in, take_step
)
from gridway._kernels.rules.state_store cimport (
    PAGE, Label, Layer, Situation, clear_states, earn_credit, layer_for, layer_of, place_of, state_at,
    state_if_seen
)

cdef struct Arc:
    double arrival, step_cost  # The earliest total after the step, and its cost without the wait.
    int32_t source, target

cdef enum:
    TO_REST = 0x7FFC  # Values of Label.move other than a move's rank. The end of a slide is not a step.
    WAITING = 0x7FFD
    THROUGH_PORTAL = 0x7FFE
    AT_START = 0x7FFF
    SETTLED = 0x8000

cpdef enum:
    BY_REST = -3  # In `tied_steps`, the arc that ends a slide.


@cython.final
cdef class GeneralAStar(RuleSearcher):
    cdef Space space
    cdef int moves
    cdef bint backward, blends_costs, has_costs, has_move_costs
    cdef double slack, per_key
    cdef const uint8_t[::1] terrain
    cdef const double[::1] costs, move_costs, portal_costs
    cdef uint8_t[::1] own_terrain, own_thin_walls  # The same as those above, once they are patched.
    cdef double[::1] own_costs
    cdef const int32_t[::1] portal_starts, portal_ends
    cdef const double[:, ::1] turns
    cdef MoveTable move_table
    cdef Surface surface
    cdef const double[::1] lengths
    cdef const uint8_t[::1] thin_walls
    cdef uint8_t around[PROBES]  # The states of the cells around the one being expanded.
    cdef const int32_t[::1] ranks  # By column.
    cdef GoalHeuristic aim
    cdef const double[::1] opens
    cdef Arc* arcs  # With opening times, `tied_steps` lists every step here, for `mark_in_time`.
    cdef size_t arc_count, arc_capacity
    cdef public int first_heading
    cdef public double ceiling  # The maximum cost of a step, before the rules add to it.

    cdef Queue queue
    cdef Stack free_steps  # States reached at no cost. They go first in, first out, or a route would wander.
    cdef size_t free_steps_taken
    cdef uint8_t[::1] goal_bits
    cdef double limit
    cdef int64_t found
    cdef bint keeps_ties, lists_ties
    cdef Stack ties  # Triples: a state, a successor that it reaches optimally, and the move between them.
    cdef double tolerance

    def __init__(self, tables, automaton):
        RuleSearcher.__init__(self, automaton)
        self.columns = tables.ndim + 1 + self.has_slides
        self.move_table, self.lengths, self.thin_walls = tables.moves, tables.lengths, tables.thin_walls
        self.space, self.surface = self.move_table.space, tables.surface
        self.moves = self.wait_action = self.move_table.count
        self.ranks = np.argsort(self.move_table.columns).astype(np.int32)
        self.backward, self.blends_costs, self.slack = tables.backward, tables.blends_costs, tables.slack
        self.costs, self.move_costs = tables.costs, tables.move_costs
        self.has_costs, self.has_move_costs = len(tables.costs) > 0, len(tables.move_costs) > 0
        self.portal_starts, self.portal_ends, self.portal_costs = tables.portals
        weigh(&self.aim, tables)
        self.per_key, self.ceiling = 1 / tables.bucket_width, INFINITY

        self.terrain = tables.terrain if automaton.terrain is None else automaton.terrain
        self.opens = automaton.opens
        self.turns, self.first_heading = automaton.turns, self.headings - 1
        self.states.places = self.terrain.shape[0] * self.headings
        self.goal_bits = np.zeros(self.terrain.shape[0] // 8 + 1, np.uint8)

    def __dealloc__(self):
        free_queue(&self.queue)
        free(self.free_steps.cells)
        free(self.ties.cells)
        free(self.arcs)

    cdef int own_view(self) except -1:
        self.own_terrain = np.array(self.terrain)
        self.terrain = self.own_terrain
        self.own_costs = np.array(self.costs)
        self.costs = self.own_costs
        self.own_thin_walls = np.array(self.thin_walls)
        self.thin_walls = self.own_thin_walls
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        self.own_terrain[cell] = self.terrain[cell] & ~WALL | (0 if after < INFINITY else WALL)
        if self.has_costs:
            self.own_costs[cell] = after
        if self.thin_walls.shape[0]:
            self.own_thin_walls[cell] = state_of_cell(self.cells, cell) & ~CLOSED
        return 0

    cdef inline Point point_of(self, int32_t cell) noexcept nogil:
        return point_in(&self.space, cell)

    cdef inline int32_t cell_of(self, int64_t state) noexcept nogil:
        cdef int64_t place = place_of(&self.states, state)
        return <int32_t>(place if self.headings == 1 else place // self.headings)

    cdef void set_goals(self, const int32_t* goals, size_t count) noexcept nogil:
        """Set the goals' bounding box, and cap the heuristic at the minimum cost of a route through a portal."""
        cdef size_t at
        forget_goals(&self.aim)
        for at in range(count):
            self.goal_bits[goals[at] >> 3] |= 1 << (goals[at] & 7)
            add_goal(&self.aim, self.point_of(goals[at]))
        for at in range(<size_t>self.portal_ends.shape[0]):
            self.aim.cap = min(
                self.aim.cap, self.portal_costs[at] + heuristic(&self.aim, self.point_of(self.portal_ends[at]))
            )

    # The rules

    cdef inline bint is_dominated(self, int32_t index, int64_t place) except -1 nogil:
        """Whether this place was settled before, so at no greater cost, with less of the budget spent."""
        cdef Layer layer = self.states.layers[index]
        cdef int64_t record = state_at(&self.states, layer.unspent, place)
        cdef int32_t unspent = max(0xFFFF - layer.now.progress.spent, 0)
        if self.states.labels[record].best_unspent > unspent and not self.keeps_ties:
            return True
        self.states.labels[record].best_unspent = <uint16_t>unspent
        return False

    cdef inline double departure(self, int64_t state, int32_t cell, int32_t target) noexcept nogil:
        """The total at which a step to the target can begin, or inf if the wait would miss this cell's deadline."""
        cdef double total = self.states.labels[state].cost
        if self.opens.shape[0] == 0 or self.opens[target] <= total:
            return total
        return INFINITY if is_late(self, cell, self.opens[target]) else self.opens[target]

    # The search

    cdef inline int relax(
        self, int32_t layer, int64_t place, Point at, double cost, double step_cost, int64_t parent, int move
    ) except -1 nogil:
        """Update a state if this route improves it. `cost` is the total, and `step_cost` that of the last step."""
        cdef int64_t state = state_at(&self.states, layer, place)
        cdef Label* label = &self.states.labels[state]
        cdef double slack = min(self.slack * step_cost, 0.25), key
        if self.lists_ties and self.opens.shape[0]:
            return self.add_arc(Arc(cost, step_cost, <int32_t>parent, <int32_t>state)) if label.cost < INFINITY else 0
        if self.lists_ties:
            if cost - min(1e-9 * cost, self.tolerance) <= label.cost < INFINITY:
                stack_up(&self.ties, <int32_t>parent)
                stack_up(&self.ties, <int32_t>state)
                stack_up(&self.ties, BY_REST if move == TO_REST else self.column_of(move))
            return 0
        if cost - slack > label.cost:
            return 0
        if cost + slack >= label.cost:
            # A parent that is strictly nearer cannot close a loop.
            if move < label.move & ~SETTLED and self.states.labels[parent].cost < label.cost:
                if not self.is_start(state):
                    label.parent, label.move = <uint32_t>parent, (label.move & SETTLED) | move
            return 0
        key = cost + heuristic(&self.aim, at)
        if cost > self.limit or key > self.limit + fabs(self.limit) * 1e-12:
            return 0
        label.cost, label.parent, label.move = cost, <uint32_t>parent, move
        if step_cost == 0 and key <= self.queue.last:
            return stack_up(&self.free_steps, <int32_t>state)
        return push(&self.queue, key if key > self.queue.last + slack else self.queue.last, <uint32_t>state)

    cdef int add_arc(self, Arc arc) except -1 nogil:
        if self.arc_count == self.arc_capacity:
            self.arcs = <Arc*>grown(self.arcs, &self.arc_capacity, self.arc_count + 1, sizeof(Arc))
        self.arcs[self.arc_count] = arc
        self.arc_count += 1
        return 0

    cdef inline void look_around(self, int32_t layer, int32_t cell, Point here) noexcept nogil:
        """Fill `around`, in which a locked door is closed too."""
        cdef int32_t target
        cdef Point there
        cdef int at, probe
        for at in range(self.move_table.probe_count):
            probe = self.move_table.probes[at]
            target = target_of(&self.space, cell, here, &self.move_table.to_probes[probe], &there)
            self.around[probe] = self.thin_walls[target] if target >= 0 and self.thin_walls.shape[0] else 0
            if target < 0 or self.terrain[target] & WALL or (
                self.terrain[target] & MARKED and is_locked(self, progress_in(self, layer), self.marks[target])
            ):
                self.around[probe] |= CLOSED

    cdef int step_by_rules(
        self, int64_t state, int32_t cell, int32_t target, Point there, double step_cost, int32_t action, int move,
        int heading,
    ) except -1 nogil:
        cdef Situation now = self.states.layers[layer_of(&self.states, state)].now
        cdef int outcome = take_step(self, &now, self.terrain[target], cell, target, action, &step_cost)
        cdef double cost = self.states.labels[state].cost if move == WAITING else self.departure(state, cell, target)
        cost += step_cost
        if outcome == TAKEN and cost < INFINITY and not is_late(self, target, cost):
            self.relax(
                layer_for(&self.states, now), <int64_t>target * self.headings + heading, there, cost, step_cost,
                state, move,
            )
        return outcome

    cdef inline int take_move(
        self, int64_t state, int32_t layer, int32_t cell, Point here, int heading, int move, double cost_factor
    ) except -1 nogil:
        cdef const Step* step = steps_from(self.move_table, self.backward, here.y) + move
        cdef Point there
        cdef int32_t target = target_of(&self.space, cell, here, step, &there)
        cdef double step_cost = self.lengths[move], cost
        if target < 0 or (self.terrain[target] & WALL and self.budget == 0) or not has_open_way(step, self.around):
            return BLOCKED
        if self.has_move_costs:
            step_cost *= self.move_costs[<int64_t>(target if self.backward else cell) * self.moves + step.column]
            if not step_cost < INFINITY:
                return BLOCKED
        if self.blends_costs:
            step_cost *= mean_by_steps(&self.costs[0], &self.space, step - move, move, cell, here)
        elif self.has_costs:
            step_cost *= self.costs[cell if self.backward else target]
        if self.surface is not None:
            step_cost = on_surface(
                &self.surface.data, step_cost, &self.space, step - move, move, self.backward, cell, here
            )
            if step_cost == INFINITY:
                return BLOCKED
        if step_cost > self.ceiling:
            return BLOCKED
        step_cost *= cost_factor
        if self.headings > 1:
            step_cost, heading = step_cost + self.turns[heading, move], move
        if self.is_dynamic or self.terrain[target] & (WALL | MARKED):
            return self.step_by_rules(state, cell, target, there, step_cost, step.column, move, heading)
        cost = self.departure(state, cell, target) + step_cost
        if cost < INFINITY and not is_late(self, target, cost):
            self.relax(layer, <int64_t>target * self.headings + heading, there, cost, step_cost, state, move)
        return TAKEN

    cdef int slide_on(self, int64_t state, int32_t layer, int32_t cell, int heading) except -1 nogil:
        cdef Situation now = self.states.layers[layer].now
        cdef Point here = self.point_of(cell)
        cdef int move = self.ranks[now.sliding - 1]
        self.look_around(layer, cell, here)
        if self.take_move(state, layer, cell, here, heading, move, self.slide_cost) == BLOCKED:
            come_to_rest(self, &now, self.terrain[cell], cell)
            self.relax(
                layer_for(&self.states, now), place_of(&self.states, state), here,
                self.states.labels[state].cost, 0, state, TO_REST,
            )
        return 0

    cdef int take_portals(self, int64_t state, int32_t cell, int heading) except -1 nogil:
        cdef Py_ssize_t first = first_portal(self.portal_starts, cell), portal = first
        cdef int32_t target
        while portal < self.portal_starts.shape[0] and self.portal_starts[portal] == cell:
            target = self.portal_ends[portal]
            if self.portal_costs[portal] <= self.ceiling:
                self.step_by_rules(
                    state, cell, target, self.point_of(target), self.portal_costs[portal],
                    <int32_t>(self.moves + 1 + portal), THROUGH_PORTAL, heading,
                )
            portal += 1
        return spend(&self.meter, portal - first)

    cdef inline int expand(self, int64_t state, int32_t layer, int64_t place, int32_t cell) except -1 nogil:
        cdef int heading = <int>(place - <int64_t>cell * self.headings), move
        if self.has_slides and self.states.layers[layer].now.sliding:
            return self.slide_on(state, layer, cell, heading)
        cdef Point here = self.point_of(cell)
        cdef size_t first_new = self.free_steps.count
        self.look_around(layer, cell, here)
        if self.wait < INFINITY:
            self.step_by_rules(state, cell, cell, here, self.wait, self.wait_action, WAITING, heading)
        # The straightest move is queued last, so that it is tried first.
        for move in reversed(range(self.moves)):
            self.take_move(state, layer, cell, here, heading, move, 1)
        reverse_from(&self.free_steps, first_new)
        return self.take_portals(state, cell, heading) if self.terrain[cell] & PORTAL else 0

    cdef int add_start(self, int32_t cell, int heading, double total) except -1 nogil:
        cdef Situation now
        if not begin_at(self, &now, self.terrain[cell], cell):
            return 0
        return self.relax(
            layer_for(&self.states, now), <int64_t>cell * self.headings + heading, self.point_of(cell), total, 0, 0,
            AT_START,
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
        cdef int32_t layer, cell
        while self.free_steps.count or not is_empty(&self.queue):
            state = self.next_state()
            if self.states.labels[state].move & SETTLED:
                continue
            self.states.labels[state].move |= SETTLED
            earn_credit(&self.states, state)
            layer, place, cell = layer_of(&self.states, state), place_of(&self.states, state), self.cell_of(state)
            if (anywhere or self.goal_bits[cell >> 3] >> (cell & 7) & 1) and is_finished(self, layer):
                return state
            if self.budget and self.is_dominated(layer, place):
                continue
            if self.terrain[cell] & DEAD_END and not self.is_start(state):
                continue
            self.expand(state, layer, place, cell)
            spend(&self.meter, 2 * self.moves)
        return -1

    cdef int begin(
        self, const int32_t* starts, const double* initial, size_t count, const int32_t* goals, size_t goal_count,
        double limit
    ) except -1 nogil:
        cdef size_t at
        cdef double min_key = INFINITY
        clear_states(&self.states, self.max_states)
        self.set_goals(goals, goal_count)
        self.limit = limit
        for at in range(count):
            min_key = min(min_key, (initial[at] if initial else 0) + heuristic(&self.aim, self.point_of(starts[at])))
        # The number of a bucket far below 0 must not overflow.
        self.queue.per_key = min(self.per_key, -1e18 / min_key) if min_key < 0 else self.per_key
        restart(&self.queue, min_key)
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
        return self.column_of(self.states.labels[state].move & ~SETTLED)

    cdef inline int32_t column_of(self, int move) noexcept nogil:
        return self.move_table.steps[move].column if move < TO_REST else BY_WAIT if move == WAITING else BY_PORTAL

    cdef inline bint is_start(self, int64_t state) noexcept nogil:
        return self.states.labels[state].move & ~SETTLED == AT_START

    cdef inline bint is_sliding(self, int64_t state) noexcept nogil:
        return self.states.layers[layer_of(&self.states, state)].now.sliding != 0

    cdef inline int64_t entering(self, int64_t state) noexcept nogil:
        """The state in which a route entered the cell, before it came to rest there."""
        return self.states.labels[state].parent if self.states.labels[state].move & ~SETTLED == TO_REST else state

    cdef int64_t count_steps(self) except -1 nogil:
        cdef int64_t state = self.found, steps = 0
        while not self.is_start(state):
            state = self.states.labels[self.entering(state)].parent
            steps += 1
        return steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int64_t state = self.found
        cdef int64_t* row
        while steps >= 0:
            state, row = self.entering(state), route + steps * self.columns
            write_point(row, self.point_of(self.cell_of(state)), self.space.ndim)
            row[self.space.ndim] = self.column_into(state)
            state = self.states.labels[state].parent
            if self.has_slides:
                row[self.space.ndim + 1] = steps > 0 and self.is_sliding(state)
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

    def table_rows(self, const int32_t[::1] sources, const int32_t[::1] goals, double limit):
        """Distances from each source to each goal, with no rules. There must be a goal."""
        cdef double[:, ::1] rows = np.empty((sources.shape[0], goals.shape[0]))
        cdef int64_t row, at, state, goals_left, distinct = len(np.unique(goals))
        cdef int32_t cell, layer = 0
        with nogil:
            for row in range(sources.shape[0]):
                self.begin(&sources[row], NULL, 1, &goals[0], goals.shape[0], limit)
                goals_left = distinct
                while goals_left and (state := self.run(False)) >= 0:
                    layer, cell, goals_left = layer_of(&self.states, state), self.cell_of(state), goals_left - 1
                    self.goal_bits[cell >> 3] ^= 1 << (cell & 7)
                    self.expand(state, layer, cell, cell)
                for at in range(goals.shape[0]):
                    state = -1 if goals_left == distinct else state_if_seen(&self.states, layer, goals[at])
                    rows[row, at] = INFINITY if state < 0 else self.states.labels[state].cost
                    self.goal_bits[goals[at] >> 3] = 0
                spend(&self.meter, goals.shape[0] + 16)
        return rows.base

    def reached(self):
        """After `explore`, for each finished state: its cell, total, cell before (a source's own) and move between."""
        cdef int64_t state, count = 0, room = self.states.page_count * PAGE
        cdef int32_t[::1] cells = np.empty(room, np.int32), parents = np.empty(room, np.int32)
        cdef int32_t[::1] columns = np.empty(room, np.int32)
        cdef double[::1] totals = np.empty(room)
        cdef Label* label
        with nogil:
            for state in range(room):
                label = &self.states.labels[state]
                if label.cost < INFINITY and is_finished(self, layer_of(&self.states, state)):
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

    def mark_in_time(self, uint8_t[::1] is_kept, double limit):
        """After `tied_steps` with opening times: mark each state from which a marked one is reached within the limit.

        A route that will wait anyway may arrive late, so Dijkstra's search runs backward for each state's latest total.
        """
        cdef double[::1] latest = np.full(len(is_kept), -INFINITY)
        cdef int64_t[::1] first = np.full(len(is_kept), -1, np.int64), following = np.empty(self.arc_count, np.int64)
        cdef int64_t state, at
        with nogil:
            for at in range(<int64_t>self.arc_count):
                following[at], first[self.arcs[at].target] = first[self.arcs[at].target], at
            restart(&self.queue, 0)
            for state in range(is_kept.shape[0]):
                if is_kept[state]:
                    self.allow_until(&latest[0], state, limit, limit)
            while not is_empty(&self.queue):
                state = pop(&self.queue)
                is_kept[state], at = True, first[state] if self.queue.last == limit - latest[state] else -1
                while at >= 0:
                    if self.arcs[at].arrival <= latest[state]:
                        self.allow_until(
                            &latest[0], self.arcs[at].source, latest[state] - self.arcs[at].step_cost, limit
                        )
                    at = following[at]
                spend(&self.meter, 2 * self.moves)
        self.arc_count = 0

    cdef int allow_until(self, double* latest, int64_t state, double total, double limit) except -1 nogil:
        if self.has_deadlines:
            total = min(total, self.deadlines[self.cell_of(state)])
        if total <= latest[state]:
            return 0
        latest[state] = total
        return push(&self.queue, limit - total, <uint32_t>state)

    def read_rests(self, double[::1] distance, int32_t[::1] parents, int32_t[::1] origins):
        """After `explore`: fill in each cell's minimum total at rest, and that route's previous rest and start.

        Among tied states the one with the fewest steps is used, so that the parents form no cycle.
        """
        cdef int64_t count = self.states.page_count * PAGE, state, ancestor
        cdef int32_t[::1] starts = np.empty(count, np.int32)
        cdef uint32_t[::1] depths = np.zeros(count, np.uint32), fewest = np.zeros(len(distance), np.uint32)
        cdef Label* labels = self.states.labels
        cdef int32_t cell, start
        cdef uint32_t depth
        for state in range(count):
            if labels[state].cost == INFINITY or self.is_sliding(state):
                continue
            ancestor, depth = state, 0
            while depths[ancestor] == 0 and not self.is_start(ancestor):
                ancestor, depth = labels[ancestor].parent, depth + 1
            if depths[ancestor] == 0:
                depths[ancestor], starts[ancestor] = 1, self.cell_of(ancestor)
            depth, start, ancestor, cell = depth + depths[ancestor], starts[ancestor], state, self.cell_of(state)
            while depths[ancestor] == 0:
                depths[ancestor], starts[ancestor] = depth, start
                ancestor, depth = labels[ancestor].parent, depth - 1
            if labels[state].cost < distance[cell] or (
                labels[state].cost == distance[cell] and depths[state] < fewest[cell]
            ):
                ancestor = state if self.is_start(state) else labels[state].parent
                while self.is_sliding(ancestor):
                    ancestor = labels[ancestor].parent
                distance[cell], fewest[cell] = labels[state].cost, depths[state]
                parents[cell], origins[cell] = self.cell_of(ancestor), start
            spend(&self.meter, 4)

    def tied_steps(self, const int32_t[::1] starts, const int32_t[::1] goals, double best, double tolerance):
        """The graph of optimal steps to states within the best cost, where ties differ by at most `tolerance`.

        Returns its arcs and, for each state, its cell, its total if a route ends there or else inf, and two
        masks: of the starts, and of the states in mid-slide.
        With no goals, a route ends wherever it is finished.
        """
        cdef int64_t state, count
        cdef int32_t layer, cell
        cdef size_t at
        cdef uint8_t[::1] is_goal = np.full(self.terrain.shape[0], len(goals) == 0, np.uint8)
        self.keeps_ties, self.tolerance = True, tolerance
        with nogil:
            self.begin(&starts[0], NULL, starts.shape[0], &goals[0] if goals.shape[0] else NULL, goals.shape[0], best)
            for at in range(<size_t>goals.shape[0]):
                self.goal_bits[goals[at] >> 3], is_goal[goals[at]] = 0, True
            self.run(False)
        count, self.lists_ties = self.states.page_count * PAGE, True
        cdef int32_t[::1] cells = np.zeros(count, np.int32)
        cdef double[::1] end_totals = np.full(count, INFINITY)
        cdef uint8_t[::1] is_start = np.zeros(count, np.uint8), is_sliding = np.zeros(count, np.uint8)
        with nogil:
            for state in range(count):
                if self.states.labels[state].cost < INFINITY:
                    layer, cell = layer_of(&self.states, state), self.cell_of(state)
                    cells[state], is_start[state] = cell, self.is_start(state)
                    is_sliding[state] = self.is_sliding(state)
                    if is_goal[cell] and is_finished(self, layer):
                        end_totals[state] = self.states.labels[state].cost
                    if goals.shape[0] or end_totals[state] == INFINITY:
                        self.expand(state, layer, place_of(&self.states, state), cell)
                    spend(&self.meter, 2 * self.moves)
        self.keeps_ties = self.lists_ties = False
        arcs = np.array(<int32_t[:self.ties.count]>self.ties.cells) if self.ties.count else np.empty(0, np.int32)
        self.ties.count = 0
        return arcs.reshape(-1, 3), cells.base, end_totals.base, is_start.base.view(bool), is_sliding.base.view(bool)
