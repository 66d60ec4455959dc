"""The walls of one version of a grid, which a path keeps after the grid has gone.

It shares the base's walls as bits, its thin walls and the trie of edits, so it takes constant time to make.
"""

import numpy as np

cimport cython
from cpython.ref cimport PyObject
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t

from gridway._kernels.common.cell_store cimport FAN, FAN_BITS, CellStore, Node, cost_in


cdef void write_edits(PyObject* node, int shift, int64_t first, uint8_t[::1] walls, bint are_thin) noexcept:
    """`first` is where the node's first cell would lie in `walls`."""
    cdef int64_t slot, at
    for slot in range(FAN if node else 0):
        at = first + (slot << shift)
        if -(<int64_t>1 << shift) < at < walls.shape[0]:
            if shift:
                write_edits((<Node>node).children[slot], shift - FAN_BITS, at, walls, are_thin)
            elif are_thin:
                walls[at] = (<Node>node).sides[slot]
            else:
                walls[at] = cost_in((<Node>node).values[slot]) == INFINITY


@cython.final
cdef class WallSnapshot:
    cdef object bits, sides
    cdef readonly bint has_thin_walls
    cdef readonly tuple shape
    cdef Node root
    cdef int top_shift

    def __init__(self, bits, tuple shape, CellStore cells, sides):
        """`bits` is `np.packbits` of the cells that cannot be entered in this version's base, which has `sides`."""
        self.bits, self.shape, self.root, self.top_shift = bits, shape, cells.root, cells.top_shift
        self.sides, self.has_thin_walls = sides, cells.has_thin_walls

    def is_of(self, CellStore cells):
        return self.root is cells.root

    def within(self, tuple box, bint with_edits=True):
        """Return a new mask of the walls in a box, which is a slice for each axis."""
        cdef int64_t stride = self.shape[1] * (self.shape[2] if len(self.shape) == 3 else 1)
        cdef int64_t first = box[0].start * stride, end = box[0].stop * stride
        walls = np.unpackbits(self.bits[first >> 3:(end + 7) >> 3])[first & 7:(first & 7) + end - first]
        if with_edits:
            write_edits(<PyObject*>self.root, self.top_shift, -first, walls, False)
        return walls.view(bool).reshape(-1, *self.shape[1:])[(slice(None), *box[1:])]

    def thin_walls_within(self, tuple box):
        """Like `within`, but return each cell's byte of thin walls."""
        shape = (box[0].stop - box[0].start, *self.shape[1:])
        sides = np.zeros(shape, np.uint8) if self.sides is None else self.sides[box[0]].copy()
        write_edits(<PyObject*>self.root, self.top_shift, -box[0].start * sides[0].size, sides.ravel(), True)
        return sides[(slice(None), *box[1:])]
