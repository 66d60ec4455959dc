from libc.stdint cimport int32_t, uint64_t

from gridway._kernels.searcher cimport Searcher
from gridway._kernels.states cimport Layer, States

# Bits of a cell's terrain.
cpdef enum:
    WALL = 1
    PORTAL = 2
    MARKED = 4
    DEAD_END = 8  # A route may start or end here, but not pass through.
    BORDER = 16
    GOAL = 32


cdef class Ruled(Searcher):
    cdef const int32_t[::1] marks
    cdef const uint64_t[::1] needs, gives
    cdef const int32_t[:, ::1] next_stage
    cdef const double[::1] deadlines
    cdef uint64_t wanted
    cdef int32_t budget, last_stage, headings
    cdef bint has_deadlines
    cdef States states
    cdef public long long max_states


cdef inline bint is_locked(Ruled rules, int32_t layer, int32_t cell) noexcept nogil:
    """For a marked cell."""
    return (rules.needs[rules.marks[cell]] & ~rules.states.layers[layer].flags) != 0


cdef inline void pass_mark(Ruled rules, Layer* layer, int32_t cell) noexcept nogil:
    layer.flags |= rules.gives[rules.marks[cell]]
    layer.stage = rules.next_stage[layer.stage, rules.marks[cell]]


cdef inline bint is_finished(Ruled rules, int32_t index) noexcept nogil:
    cdef Layer* layer = &rules.states.layers[index]
    return layer.stage == rules.last_stage and (layer.flags & rules.wanted) == rules.wanted


cdef inline bint is_late(Ruled rules, int32_t cell, double cost) noexcept nogil:
    return rules.has_deadlines and cost >= rules.deadlines[cell]
