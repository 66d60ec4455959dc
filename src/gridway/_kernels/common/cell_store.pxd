from cpython.ref cimport PyObject
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t

cdef extern from "<math.h>" nogil:
    bint signbit(double)

cdef enum:
    FAN_BITS = 5
    FAN = 32


cdef class Node:
    cdef PyObject* children[FAN]  # NULL where nothing below has been edited.
    cdef double values[FAN]  # In a leaf.


cdef class CellStore:
    cdef const uint8_t[::1] walls
    cdef const double[::1] costs
    cdef int32_t shape[3]
    cdef int ndim, top_shift
    cdef Node root
    cdef readonly int64_t edited_cells
    cdef readonly double least_written, most_written
    cdef readonly bint has_fraction, has_opened

    cdef int32_t flat_index(self, object cell) except -2


cdef inline double base_value(CellStore cells, int32_t cell) noexcept nogil:
    cdef double cost = cells.costs[cell] if cells.costs.shape[0] else 1
    return -cost if cells.walls[cell] else cost + 0.0


cdef inline double value_at(CellStore cells, int32_t cell) noexcept nogil:
    cdef PyObject* node = <PyObject*>cells.root
    cdef int shift = cells.top_shift
    while shift and node:
        node = (<Node>node).children[cell >> shift & (FAN - 1)]
        shift -= FAN_BITS
    return (<Node>node).values[cell & (FAN - 1)] if node else base_value(cells, cell)


cdef inline double price_of(double value) noexcept nogil:
    return INFINITY if signbit(value) else value


cdef inline double cost_at(CellStore cells, int32_t cell) noexcept nogil:
    """The cost of entering a cell, which is infinite for a wall."""
    return price_of(value_at(cells, cell))
