"""A grid's walls and costs across any number of edits, stored as a persistent trie over immutable arrays.

An edit copies only the nodes above its cells. It shares the rest with the previous version, but keeps no link to that
version. So its time is proportional to the cells changed, old versions stay valid on any thread, and unreferenced ones
are freed. Two versions are compared by skipping the nodes that they share.

A cell's value is its cost. A wall stores the cost negated, so the cost is still there when the wall is cleared. Each
cell also has a bit for each of its sides that has a thin wall.
"""

import numpy as np

cimport cython
cimport numpy as cnp
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.ref cimport Py_XDECREF, Py_XINCREF, PyObject
from libc.math cimport INFINITY, copysign, fabs, floor
from libc.stdint cimport int32_t, int64_t, uint8_t

cnp.import_array()

cdef enum:
    # NumPy converts more cells than this faster.
    MAX_LISTED = 4096

cdef object empty = np.empty
cdef object ndarray = np.ndarray
cdef object int32 = np.dtype(np.int32)
cdef frozenset INTEGERS = frozenset(np.dtype(code).type for code in np.typecodes["AllInteger"])


@cython.final
cdef class Node:
    def __dealloc__(self):
        for child in range(FAN):
            Py_XDECREF(self.children[child])


cdef Node copy_of(Node node):
    cdef Node copy = Node.__new__(Node)
    copy.children, copy.values, copy.sides = node.children, node.values, node.sides
    for child in range(FAN):
        Py_XINCREF(copy.children[child])
    return copy


cdef const void* data_of(array, int kind, list arrays) except? NULL:
    """Return a pointer to the array's data, which `arrays` keeps alive. Non-contiguous or unaligned data is copied."""
    if array is None:
        return NULL
    arrays.append(cnp.PyArray_FROM_OTF(array, kind, cnp.NPY_ARRAY_CARRAY_RO))
    return cnp.PyArray_DATA(arrays[len(arrays) - 1])


cdef Node own_leaf(CellStore cells, CellStore source, int32_t cell):
    """Return a cell's leaf in a new version, after copying the nodes above it that are still shared with `source`."""
    cdef Node node = cells.root, child
    cdef PyObject* shared = <PyObject*>source.root
    cdef int shift = cells.top_shift, slot, at
    while shift:
        slot, shift = cell >> shift & (FAN - 1), shift - FAN_BITS
        shared = (<Node>shared).children[slot] if shared else NULL
        if node.children[slot] == shared:
            child = copy_of(<Node>shared) if shared else Node.__new__(Node)
            Py_XINCREF(<PyObject*>child)
            Py_XDECREF(shared)
            node.children[slot] = <PyObject*>child
            if shift == 0 and not shared:
                cells.edited_cells += FAN
                for at in range(cell & -FAN, min((cell & -FAN) + FAN, cells.count)):
                    child.values[at & (FAN - 1)] = base_value(cells, at)
                    child.sides[at & (FAN - 1)] = base_sides(cells, at)
        node = <Node>node.children[slot]
    return node


cdef int write_node(
    PyObject* node, int shift, int64_t first, uint8_t[::1] walls, double[::1] costs, uint8_t[::1] sides
) except -1:
    cdef int64_t slot
    for slot in range(FAN if node else 0):
        if shift:
            write_node((<Node>node).children[slot], shift - FAN_BITS, first + (slot << shift), walls, costs, sides)
        elif first + slot < walls.shape[0]:
            walls[first + slot] = signbit((<Node>node).values[slot]) != 0
            if costs.shape[0]:
                costs[first + slot] = fabs((<Node>node).values[slot])
            if sides.shape[0]:
                sides[first + slot] = (<Node>node).sides[slot]
    return 0


@cython.final
cdef class CellStore:
    """One version of a grid's cells. Methods take flat indices that the caller has checked, or got from `indices`.

    Attributes:
        edited_cells: How many cells the trie holds.
        least_written, most_written, has_fraction: Describe the costs that any edit so far has given to open cells.
        has_opened: Whether an edit has opened a wall, or removed a thin one.
        has_thin_walls: Whether this version or an earlier one has any.
    """

    def __init__(self, cnp.ndarray walls, costs=None, sides=None, move_costs=None):
        cdef int axis
        cdef list arrays = []
        self.walls = <const uint8_t*>data_of(walls, cnp.NPY_BOOL, arrays)
        self.sides, self.has_thin_walls = <const uint8_t*>data_of(sides, cnp.NPY_UINT8, arrays), sides is not None
        self.move_costs = <const double*>data_of(move_costs, cnp.NPY_DOUBLE, arrays)
        if costs is not None and costs.itemsize == sizeof(float):
            self.narrow_costs = <const float*>data_of(costs, cnp.NPY_FLOAT, arrays)
        else:
            self.costs = <const double*>data_of(costs, cnp.NPY_DOUBLE, arrays)
        self.arrays, self.count = tuple(arrays), cnp.PyArray_SIZE(walls)
        self.ndim, self.top_shift, self.root = cnp.PyArray_NDIM(walls), FAN_BITS, Node.__new__(Node)
        for axis in range(self.ndim):
            self.shape[axis] = <int32_t>cnp.PyArray_DIM(walls, axis)
        while self.count > <int64_t>FAN << self.top_shift:
            self.top_shift += FAN_BITS
        self.least_written, self.most_written = INFINITY, 0

    def with_sides(self, cells, bits, bint is_walled):
        """Return a new version, with thin walls added or removed on some sides of some cells."""
        cdef CellStore new = copy_of_store(self)
        cdef int32_t cell
        cdef uint8_t bit, before, after
        for cell, bit in zip(cells, bits):
            before = state_at(new, cell) & ~CLOSED
            after = before | bit if is_walled else before & ~bit
            if after != before:
                own_leaf(new, self, cell).sides[cell & (FAN - 1)] = after
                new.has_thin_walls = True
                new.has_opened |= not is_walled
        return new

    def edited(self, block, clear, reweighted, new_costs):
        """Return a new version: clear cells, then set costs, then block cells.

        `new_costs` has one value or one per cell.
        """
        cdef CellStore new = copy_of_store(self)
        cdef Py_ssize_t at
        cdef int32_t cell
        cdef double before
        for cell in clear:
            before = fabs(value_at(new, cell))
            write(new, self, cell, 1 if before == INFINITY else before)
        for at, cell in enumerate(reweighted):
            write(new, self, cell, copysign(new_costs[at % len(new_costs)], value_at(new, cell)))
        for cell in block:
            write(new, self, cell, -fabs(value_at(new, cell)))
        return new

    def write_edits(self, uint8_t[::1] walls, double[::1] costs, uint8_t[::1] sides):
        """Apply this version's edits to flat copies of the unedited arrays. `costs` and `sides` may be empty."""
        write_node(<PyObject*>self.root, self.top_shift, 0, walls, costs, sides)

    def blocked_at(self, cells):
        cdef const int32_t[::1] indices = np.ascontiguousarray(cells, int32)
        cdef uint8_t[::1] blocked = empty(indices.shape[0], np.uint8)
        cdef Py_ssize_t at
        for at in range(indices.shape[0]):
            blocked[at] = cost_at(self, indices[at]) == INFINITY
        return blocked.base.view(bool)

    def costs_along(self, const int64_t[:, ::1] route):
        """Return the cost of each cell that a route enters.

        A wall counts with its own cost if that is finite, or else 1.
        """
        cdef double[::1] costs = empty(route.shape[0] - 1)
        cdef Py_ssize_t step, axis
        cdef int64_t cell
        for step in range(costs.shape[0]):
            cell = 0
            for axis in range(self.ndim):
                cell = cell * self.shape[axis] + route[step + 1, axis]
            costs[step] = fabs(value_at(self, <int32_t>cell))
            costs[step] = costs[step] if costs[step] < INFINITY else 1
        return costs.base

    cdef int32_t flat_index(self, object cell) except -2:
        """Return the flat index of a tuple or list of integers inside the grid, or -1 for anything else."""
        cdef int32_t index = 0, axis
        cdef long long place
        cdef int overflow
        if not (type(cell) is tuple or type(cell) is list) or len(cell) != self.ndim:
            return -1
        for axis in range(self.ndim):
            at = (<tuple>cell)[axis] if type(cell) is tuple else cell[axis]
            if not (type(at) is int or type(at) in INTEGERS):
                return -1
            place = PyLong_AsLongLongAndOverflow(at, &overflow)
            if not 0 <= place < self.shape[axis]:
                return -1
            index = index * self.shape[axis] + <int32_t>place
        return index

    def open_index(self, cell):
        """Return the flat index of an open cell that is given as a tuple or list of integers, or -1."""
        cdef int32_t index = self.flat_index(cell)
        return index if index >= 0 and cost_at(self, index) < INFINITY else -1

    def indices(self, cells, bint must_be_open=False):
        """Return the flat indices of one cell or a few, or None if the input needs the full checks in Python."""
        cdef int32_t index
        if type(cells) is ndarray:
            if cells.size > MAX_LISTED or cells.size == 0:
                return None
            cells = cells.tolist() if cells.dtype.kind in "iu" else None
        if not (type(cells) is list or type(cells) is tuple) or len(cells) > MAX_LISTED:
            return None
        found = []
        for cell in (cells,) if self.flat_index(cells) >= 0 else cells:
            index = self.flat_index(cell)
            if index < 0 or (must_be_open and cost_at(self, index) == INFINITY):
                return None
            found.append(index)
        return found


cdef CellStore copy_of_store(CellStore old):
    cdef CellStore new = CellStore.__new__(CellStore)
    new.arrays, new.walls, new.sides, new.move_costs = old.arrays, old.walls, old.sides, old.move_costs
    new.costs, new.narrow_costs = old.costs, old.narrow_costs
    new.count, new.shape, new.ndim = old.count, old.shape, old.ndim
    new.top_shift, new.root, new.edited_cells = old.top_shift, copy_of(old.root), old.edited_cells
    new.least_written, new.most_written = old.least_written, old.most_written
    new.has_fraction, new.has_opened, new.has_thin_walls = old.has_fraction, old.has_opened, old.has_thin_walls
    return new


cdef int write(CellStore cells, CellStore source, int32_t cell, double value) except -1:
    cdef double before = value_at(cells, cell)
    if value == before and (signbit(value) != 0) == (signbit(before) != 0):
        return 0
    own_leaf(cells, source, cell).values[cell & (FAN - 1)] = value
    if cost_in(value) < INFINITY:
        cells.least_written, cells.most_written = min(cells.least_written, value), max(cells.most_written, value)
        cells.has_fraction |= value != floor(value)
        cells.has_opened |= cost_in(before) == INFINITY
    return 0
