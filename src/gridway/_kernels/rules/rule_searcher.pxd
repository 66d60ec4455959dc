# The transitions of a search.views.automaton.Automaton, which every search under rules takes from here.

from libc.stdint cimport int32_t, uint64_t

from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.rules.state_store cimport Progress, States

# Bits of a cell's terrain.
cpdef enum:
    WALL = 1
    PORTAL = 2
    MARKED = 4
    DEAD_END = 8  # A route may start or end here, but not pass through.
    BORDER = 16
    GOAL = 32


cdef class RuleSearcher(Searcher):
    cdef const int32_t[::1] marks
    cdef const uint64_t[::1] needs, gives
    cdef const int32_t[:, ::1] next_stage
    cdef const double[::1] deadlines
    cdef uint64_t wanted
    cdef int32_t budget, last_stage, headings
    cdef bint has_deadlines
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


cdef inline bint is_finished(RuleSearcher rules, const Progress* progress) noexcept nogil:
    return progress.stage == rules.last_stage and (progress.flags & rules.wanted) == rules.wanted


cdef inline int32_t mark_at(RuleSearcher rules, int terrain, int32_t cell) noexcept nogil:
    return rules.marks[cell] if terrain & MARKED else 0


cdef inline const Progress* progress_in(RuleSearcher rules, int32_t layer) noexcept nogil:
    return &rules.states.layers[layer].progress


cdef inline bint is_late(RuleSearcher rules, int32_t cell, double cost) noexcept nogil:
    return rules.has_deadlines and cost >= rules.deadlines[cell]
