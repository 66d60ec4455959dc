cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from gridway._kernels.fleet.graph cimport GraphView
from gridway._kernels.fleet.heuristics cimport Distances, Flows


@cython.final
cdef class Pibt:
    cdef object owner
    cdef GraphView graph
    cdef Distances* to_goal  # By agent. The code that fills these keeps their arrays alive.
    cdef int32_t[::1] goals
    cdef Py_ssize_t agents, moves
    cdef uint64_t random
    cdef int32_t[::1] here, there  # By agent: its node at this tick, and at the next or -1.
    cdef int32_t[::1] agent_at, claimed_by  # By node: the agent on it at this tick and at the next, or -1.
    cdef uint8_t[::1] is_crossed  # By midpoint.
    cdef int32_t[::1] crossings  # By agent: the last midpoint that it claimed.
    cdef uint64_t[:, ::1] choices  # By depth of pushing: moves, with their rank in the upper bits.
    # The remaining fields are used only by traffic.
    cdef Flows* flows
    cdef int32_t[::1] preferred  # By agent: the node to try first, or -1.
    cdef const uint8_t[::1] is_resting  # By agent: whether it would rather wait than get closer to its goal.
    cdef const uint8_t[::1] is_stalled  # By agent: whether it has made no progress for a while.
    cdef const uint8_t[::1] is_dead_end  # By node.
    cdef const uint8_t[::1] is_closed  # By node: whether only a forced move may enter it.

    cdef void begin(self, const int32_t* nodes) noexcept nogil
    cdef int32_t target(self, int32_t node, Py_ssize_t move) noexcept nogil
    cdef int32_t distance(self, int32_t agent, int32_t node) noexcept nogil
    cdef void take(self, int32_t agent, Py_ssize_t move) noexcept nogil
    cdef int32_t traffic_rank(self, int32_t agent, Py_ssize_t move, int32_t distance) noexcept nogil
    cdef bint claim(self, int32_t agent, Py_ssize_t move) noexcept nogil
    cdef bint complete(self, const int32_t* order) noexcept nogil
    cdef bint push(self, int32_t agent, int32_t depth) noexcept nogil
    cdef Py_ssize_t rank_moves(self, int32_t agent, uint64_t* choices) noexcept nogil
    cdef int32_t hindrance(self, int32_t agent, int32_t target) noexcept nogil
    cdef int32_t swap_partner(self, int32_t agent, int32_t best_node) noexcept nogil
    cdef int32_t count_exits(self, int32_t behind, int32_t node, int32_t* next_node) noexcept nogil
    cdef bint must_swap(self, int32_t pusher, int32_t pushed, int32_t behind, int32_t ahead) noexcept nogil
    cdef bint can_swap(self, int32_t behind, int32_t ahead) noexcept nogil
