from cpython.ref cimport PyObject
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t

cdef extern from "<math.h>" nogil:
    bint signbit(double)

cdef enum:
    FAN_BITS = 5
    FAN = 32

cpdef enum:
    CLOSED = 0x80  # In a cell's state. The other bits are its thin walls.


cdef class Node:
    cdef PyObject* children[FAN]  # NULL where nothing below has been edited.
    cdef double values[FAN]  # In a leaf.
    cdef uint8_t sides[FAN]


cdef class CellStore:
    # The unedited grid. All but the walls may be NULL, and there is at most one array of costs.
    cdef const uint8_t* walls
    cdef const double* costs
    cdef const float* narrow_costs
    cdef const uint8_t* sides
    cdef const double* move_costs
    cdef tuple arrays  # Keeps alive the arrays that the pointers point into.
    cdef readonly int64_t count
    cdef int32_t shape[3]
    cdef int ndim, top_shift
    cdef Node root
    cdef readonly int64_t edited_cells
    cdef readonly double least_written, most_written
    cdef readonly bint has_fraction, has_opened, has_thin_walls

    cdef int32_t flat_index(self, object cell) except -2


cdef inline double base_value(CellStore cells, int32_t cell) noexcept nogil:
    cdef double cost = cells.costs[cell] if cells.costs else cells.narrow_costs[cell] if cells.narrow_costs else 1
    return -cost if cells.walls[cell] else cost + 0.0


cdef inline uint8_t base_sides(CellStore cells, int32_t cell) noexcept nogil:
    return cells.sides[cell] if cells.sides else 0


cdef inline PyObject* leaf_of(CellStore cells, int32_t cell) noexcept nogil:
    cdef PyObject* node = <PyObject*>cells.root
    cdef int shift = cells.top_shift
    while shift and node:
        node = (<Node>node).children[cell >> shift & (FAN - 1)]
        shift -= FAN_BITS
    return node


cdef inline double value_at(CellStore cells, int32_t cell) noexcept nogil:
    cdef PyObject* leaf = leaf_of(cells, cell)
    return (<Node>leaf).values[cell & (FAN - 1)] if leaf else base_value(cells, cell)


cdef inline double cost_in(double value) noexcept nogil:
    return INFINITY if signbit(value) else value


cdef inline double cost_at(CellStore cells, int32_t cell) noexcept nogil:
    """Return the cost of entering a cell, which is infinite for a wall."""
    return cost_in(value_at(cells, cell))


cdef inline uint8_t state_at(CellStore cells, int32_t cell) noexcept nogil:
    cdef PyObject* leaf = leaf_of(cells, cell)
    cdef double value = (<Node>leaf).values[cell & (FAN - 1)] if leaf else base_value(cells, cell)
    cdef uint8_t sides = (<Node>leaf).sides[cell & (FAN - 1)] if leaf else base_sides(cells, cell)
    return sides | (CLOSED if cost_in(value) == INFINITY else 0)


cdef inline void base_states(CellStore cells, int64_t first, int64_t count, uint8_t* states) noexcept nogil:
    """Return the states of a run of cells of the unedited grid."""
    cdef const uint8_t* walls = cells.walls
    cdef const uint8_t* sides = cells.sides
    cdef const double* costs = cells.costs
    cdef const float* narrow_costs = cells.narrow_costs
    cdef int64_t at
    for at in range(count):
        states[at] = CLOSED if walls[first + at] else 0
    for at in range(count if costs else 0):
        states[at] |= CLOSED if costs[first + at] == INFINITY else 0
    for at in range(count if narrow_costs else 0):
        states[at] |= CLOSED if narrow_costs[first + at] == INFINITY else 0
    for at in range(count if sides else 0):
        states[at] |= sides[first + at]
