from libc.stdint cimport int32_t, int64_t

from gridway._kernels.common.buffers cimport Stack
from gridway._kernels.common.move_table cimport MoveTable
from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.common.surface cimport Surface
from gridway._kernels.fields.field_tree cimport FieldTree, CostModel

cdef struct ExplicitParent:
    int32_t cell, move
    double total  # The parent is valid while the cell has this total.


cdef class FieldSearcher(Searcher):
    # For kernels to read.
    cdef MoveTable table
    cdef Surface surface  # Or None.
    cdef CostModel cost_model
    cdef double limit  # Totals above it are not needed. It may fall during a search.
    # For kernels to write.
    cdef bint has_own_totals
    cdef double* totals
    cdef int64_t low, high  # The range of `totals` that `cover` has set.
    cdef Stack reached
    cdef size_t max_reached

    cdef object array  # The array that `totals` points into.
    cdef const int32_t* goals
    cdef size_t goal_count, settled_goals
    cdef bint needs_all_goals
    cdef int64_t work_since_look
    cdef ExplicitParent* explicit
    cdef size_t explicit_count, explicit_capacity
    cdef FieldTree tracer
    cdef int32_t goal
    cdef Stack route

    cdef int search(self, const int32_t* sources, const double* initial, size_t count) except -1 nogil
    cdef int reread_grid(self) except -1 nogil
    cdef double total_at(self, int32_t cell) noexcept nogil
    cdef int list_reached(self) except -1 nogil
    cdef int write_totals(self, double* totals) except -1 nogil

    cdef void cover(self, int64_t low, int64_t high) noexcept nogil
    cdef int add_explicit_parent(self, int32_t cell, int move, double total) except -1 nogil
    cdef bint has_settled_goals(self, double settled) noexcept nogil


cdef inline bint is_finished(FieldSearcher searcher, double settled, int64_t work) noexcept nogil:
    """Return whether to stop. No future total is below `settled`. `work` counts the cells since the last call."""
    if settled > searcher.limit:
        return True
    searcher.work_since_look += work
    return searcher.goal_count != 0 and searcher.has_settled_goals(settled)


cdef inline bint is_listing(FieldSearcher searcher) noexcept nogil:
    """Whether cells that get totals must still be added to `reached`."""
    return searcher.reached.count < searcher.max_reached
