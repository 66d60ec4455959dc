"""Converts the sparse result of a search to the arrays of a Field, in time proportional to the cells reached."""

import numpy as np

cimport cython
from cpython.buffer cimport PyBuffer_FillInfo
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

from gridway._kernels.fields.field_tree cimport data_of

cdef double ROUNDING = 1e-12

cdef object empty = np.empty
cdef object full = np.full
cdef object ndarray = np.ndarray
cdef object float64 = np.dtype(np.float64)
cdef object int64 = np.dtype(np.int64)


@cython.final
@cython.no_gc
cdef class BorrowedArray:
    """A read-only buffer of inf with a few totals written in. When it is freed, the array is cleared for reuse."""

    cdef list blanks
    cdef object array, listed
    cdef double* values
    cdef const int32_t* cells
    cdef int64_t size, count

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.values, self.size * sizeof(double), True, flags)

    def __dealloc__(self):
        cdef int64_t at
        if self.blanks is not None and not self.blanks:
            for at in range(self.count):
                self.values[self.cells[at]] = INFINITY
            self.blanks.append(self.array)


def dense_totals(cells, totals, tuple shape, list blanks):
    """Return a read-only array that holds the totals at these cells, and inf elsewhere.

    Filling it would take far longer than a short search. So `blanks` keeps one array of this shape for the next call.
    """
    cdef const double* values = <double*>data_of(totals, sizeof(double))
    cdef BorrowedArray loan = BorrowedArray.__new__(BorrowedArray)
    cdef int64_t at
    try:
        loan.array = blanks.pop()
    except IndexError:
        loan.array = full(shape, INFINITY)
    loan.values, loan.size = <double*>data_of(loan.array, sizeof(double)), loan.array.size
    loan.listed, loan.cells, loan.count = cells, <int32_t*>data_of(cells, sizeof(int32_t)), len(cells)
    for at in range(loan.count):
        loan.values[loan.cells[at]] = values[at]
    loan.blanks = blanks
    return ndarray(shape, float64, loan)


def layer_bounds(ordered, bint is_whole):
    """Return where each run of equal totals begins, and then their count. Non-integer totals may differ by rounding."""
    cdef const double* totals = <double*>data_of(ordered, sizeof(double))
    cdef int64_t count = len(ordered), at, layers = 1
    # A sum that began below 0 was rounded at that size.
    cdef double factor = 1 if is_whole else 1 + ROUNDING, slack = 0 if is_whole else -2 * ROUNDING * min(totals[0], 0)
    found = empty(count + 1, int64)
    cdef int64_t* bounds = <int64_t*>data_of(found, sizeof(int64_t))
    bounds[0] = 0
    for at in range(1, count):
        bounds[layers] = at
        layers += totals[at] > totals[at - 1] * factor + slack
    bounds[layers] = count
    return found[:layers + 1].copy()


def split_layers(flat, bounds, tuple shape):
    """Return the coordinates of the cells between each bound and the next."""
    cdef const int32_t* cells = <int32_t*>data_of(flat, sizeof(int32_t))
    cdef const int64_t* ends = <int64_t*>data_of(bounds, sizeof(int64_t))
    cdef int64_t count = len(flat), ndim = len(shape), at
    cdef int32_t width = shape[ndim - 1], height = shape[ndim - 2], line
    points = empty((count, ndim), int64)
    cdef int64_t* row = <int64_t*>data_of(points, sizeof(int64_t))
    for at in range(count):
        line, row[ndim - 1] = cells[at] // width, cells[at] % width
        if ndim == 3:
            row[0], line = line // height, line % height
        row[ndim - 2] = line
        row += ndim
    return [points[ends[at]:ends[at + 1]] for at in range(len(bounds) - 1)]
