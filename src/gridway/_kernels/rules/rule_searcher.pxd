# The transitions of a search.views.automaton.Automaton, shared by every search under rules.

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memset

from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.rules.rule_table cimport FORBIDDEN, RuleResult, RuleQuery, RuleTable, result_for
from gridway._kernels.rules.state_store cimport Progress, Situation, States

# Bits of a cell's terrain.
cpdef enum:
    WALL = 1
    PORTAL = 2
    MARKED = 4
    DEAD_END = 8  # A route may start or end here, but not pass through.
    BORDER = 16
    GOAL = 32
    SLIPPERY = 64

# In a route, in place of a move's column.
cdef enum:
    BY_PORTAL = -1
    BY_WAIT = -2

# The outcome of a step.
cdef enum:
    TAKEN = 0
    BLOCKED = 1
    FATAL = 2  # The step is possible, so a slide does not stop before it, but no route may include it.


cdef class RuleSearcher(Searcher):
    cdef const int32_t[::1] marks
    cdef const uint64_t[::1] needs, gives
    cdef const int32_t[:, ::1] next_stage
    cdef const double[::1] deadlines
    cdef uint64_t wanted
    cdef int32_t budget, last_stage, headings
    cdef bint has_deadlines
    cdef const uint8_t[:, ::1] hazards
    cdef int32_t period, wait_action, first_state
    cdef double wait, slide_cost
    cdef bint has_slides, is_dynamic
    cdef RuleTable table
    cdef const int32_t[::1] kinds, offset_names
    cdef States states
    cdef public long long max_states


cdef inline bint is_locked(RuleSearcher rules, const Progress* progress, int32_t mark) noexcept nogil:
    return (rules.needs[mark] & ~progress.flags) != 0


cdef inline void pass_mark(RuleSearcher rules, Progress* progress, int32_t mark) noexcept nogil:
    progress.flags |= rules.gives[mark]
    progress.stage = rules.next_stage[progress.stage, mark]


cdef inline bint advance(RuleSearcher rules, Progress* progress, int32_t mark, int32_t walls) noexcept nogil:
    """Break some walls and enter a cell with this mark, unless the rules forbid it."""
    if walls > rules.budget - progress.spent or is_locked(rules, progress, mark):
        return False
    progress.spent += walls
    pass_mark(rules, progress, mark)
    return True


cdef inline bint has_all(RuleSearcher rules, const Progress* progress) noexcept nogil:
    return progress.stage == rules.last_stage and (progress.flags & rules.wanted) == rules.wanted


cdef inline int32_t mark_at(RuleSearcher rules, int terrain, int32_t cell) noexcept nogil:
    return rules.marks[cell] if terrain & MARKED else 0


cdef inline const Progress* progress_in(RuleSearcher rules, int32_t layer) noexcept nogil:
    return &rules.states.layers[layer].now.progress


cdef inline bint is_finished(RuleSearcher rules, int32_t layer) noexcept nogil:
    cdef const Situation* now = &rules.states.layers[layer].now
    return has_all(rules, &now.progress) and not (now.state & 1 or now.sliding)


cdef inline bint is_hazard(RuleSearcher rules, int32_t phase, int32_t cell) noexcept nogil:
    return rules.period and rules.hazards[phase, cell]


cdef inline bint begin_at(RuleSearcher rules, Situation* now, int terrain, int32_t cell) noexcept nogil:
    """Set the first situation, and return whether a route may start here."""
    memset(now, 0, sizeof(Situation))
    now.state = rules.first_state
    pass_mark(rules, &now.progress, mark_at(rules, terrain, cell))
    return not (is_hazard(rules, 0, cell) or rules.has_deadlines and rules.deadlines[cell] <= 0)


cdef inline int take_step(
    RuleSearcher rules, Situation* now, int terrain, int32_t cell, int32_t target, int32_t action, double* step_cost
) except -1 nogil:
    """Step onto a target of this terrain. The actions are the moves' columns, then `wait_action`, then the portals."""
    cdef int32_t mark = mark_at(rules, terrain, target)
    cdef bint slides_on = terrain & SLIPPERY and action < rules.wait_action
    cdef RuleQuery query
    cdef const RuleResult* result
    if action != rules.wait_action:
        if is_locked(rules, &now.progress, mark) or (now.sliding and terrain & WALL):
            return BLOCKED
        if not advance(rules, &now.progress, 0 if slides_on else mark, terrain & WALL):
            return BLOCKED
    if rules.table is not None:
        query.state, query.offset, query.here, query.there = now.state, rules.offset_names[action], 0, 0
        if rules.kinds.shape[0]:
            query.here, query.there = rules.kinds[cell], rules.kinds[target]
        result = result_for(rules.table, query)
        if result.state == FORBIDDEN:
            return BLOCKED
        now.state = result.state
        step_cost[0] += result.step_cost
    now.sliding = action + 1 if slides_on else 0
    now.phase = now.phase + 1 if now.phase + 1 < rules.period else 0
    return FATAL if is_hazard(rules, now.phase, target) else TAKEN


cdef inline void come_to_rest(RuleSearcher rules, Situation* now, int terrain, int32_t cell) noexcept nogil:
    now.sliding = 0
    pass_mark(rules, &now.progress, mark_at(rules, terrain, cell))


cdef inline bint is_late(RuleSearcher rules, int32_t cell, double cost) noexcept nogil:
    return rules.has_deadlines and cost >= rules.deadlines[cell]
