from libc.stdint cimport int32_t, int64_t

from gridway._kernels.common.buffers cimport Stack
from gridway._kernels.common.cell_store cimport CellStore
from gridway._kernels.common.move_table cimport MoveTable
from gridway._kernels.common.points cimport Point
from gridway._kernels.common.surface cimport Surface

cdef enum:
    # In place of the move between a cell and its parent.
    ROOT = 0xFE
    UNREACHED = 0xFF
    MOVE_BITS = 8  # An explicit parent is a cell, and below it the move.

ctypedef double (*TotalAt)(void* owner, int32_t cell) noexcept nogil

cdef struct CostModel:
    int direction
    bint is_crossed
    double uniform_cost  # The cost of every open cell in every version, or 0 if costs may differ.
    double tolerance  # A step is on a best route if it is within this share of its cost of being so.


cdef class FieldTree:
    cdef MoveTable table
    cdef CellStore store
    cdef Surface surface  # Or None.
    cdef CostModel cost_model
    cdef TotalAt total_at
    cdef void* owner
    cdef readonly object cells, totals
    cdef const int32_t* listed
    cdef const double* values
    cdef int64_t count
    cdef object explicit_array
    cdef const int64_t* explicit  # In order.
    cdef int64_t explicit_count

    cdef int hold(self, cells, totals) except -1
    cdef int hold_explicit(self, explicit) except -1
    cdef int move_at(self, int32_t cell, Point here) noexcept nogil
    cdef int climb(self, int32_t cell, Stack* route) except -1 nogil
    cdef void write_route(self, const Stack* route, int64_t* rows) noexcept nogil


cdef FieldTree new_tree(MoveTable table, CellStore store, Surface surface, CostModel cost_model)
cdef void* data_of(array, Py_ssize_t item_size) except? NULL


cdef inline int route_columns(MoveTable table) noexcept nogil:
    """Return the number of columns in a route. If two cells do not determine the move, one column holds it."""
    return table.space.ndim + (table.shear != 0 or table.space.wraps_at_all)
