"""The base class of all search kernels, which answers one query or a batch of them without the GIL.

A searcher owns its scratch memory and serves one thread at a time. Each query first resets what the previous one
touched. A searcher that has raised an exception must be discarded.

It also owns its view of the map, and patches that view to whichever version of the grid it is asked about.

Cells are passed as flat indices that the caller has checked. A route is returned as one row of coordinates per cell,
from the start to the goal.
"""

import numpy as np

cimport cython
from cpython.ref cimport PyObject
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridway._kernels.common.buffers cimport grown
from gridway._kernels.common.cell_store cimport FAN, FAN_BITS, CellStore, Node, base_sides, base_value, cost_in
from gridway._kernels.common.interruptible cimport spend

cdef enum:
    PLANE_BORDER = 8

cdef object empty = np.empty
cdef object int64 = np.dtype(np.int64)


cdef int patch(Searcher searcher, PyObject* old, PyObject* new, int shift, int64_t first) except -1:
    """Call `set_cell` for each cell that differs between two subtrees of a CellStore."""
    cdef int64_t slot
    cdef int32_t cell
    cdef double before, after
    cdef int old_sides, new_sides
    cdef PyObject* old_child
    cdef PyObject* new_child
    for slot in range(FAN):
        if shift:
            old_child = (<Node>old).children[slot] if old else NULL
            new_child = (<Node>new).children[slot] if new else NULL
            if old_child != new_child:
                patch(searcher, old_child, new_child, shift - FAN_BITS, first + (slot << shift))
        elif first + slot < searcher.cells.count:
            cell = <int32_t>(first + slot)
            before = cost_in((<Node>old).values[slot] if old else base_value(searcher.cells, cell))
            after = cost_in((<Node>new).values[slot] if new else base_value(searcher.cells, cell))
            old_sides = (<Node>old).sides[slot] if old else base_sides(searcher.cells, cell)
            new_sides = (<Node>new).sides[slot] if new else base_sides(searcher.cells, cell)
            if before != after or old_sides != new_sides:
                if not searcher.owns_view:
                    searcher.own_view()
                    searcher.owns_view = True
                searcher.set_cell(cell, before, after)
    return 0


cdef class Searcher:
    cdef int follow(self, CellStore cells) except -1:
        """Patch the view to another version of the same grid."""
        cdef CellStore known = self.cells
        if cells is not known:
            self.cells = cells
            patch(self, <PyObject*>known.root, <PyObject*>cells.root, cells.top_shift, 0)
        return 0

    cdef int own_view(self) except -1:
        """Before the first patch, copy whatever is still shared with other searchers."""
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        """Change a cell's cost, which is infinite for a wall, and else within the terrain's `cost_range`.

        If only its thin walls changed, the two costs are equal. `cells` is already the new version.
        """
        raise NotImplementedError

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        """Return the least cost if it is at most `limit`, else infinity."""
        return self.find_any(&start, 1, &goal, 1, limit)

    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        """Like `find`, for the best pair of any start and any goal."""
        with gil:
            raise NotImplementedError

    cdef int64_t count_steps(self) except -1 nogil:
        """Return the number of steps in the route just found."""
        with gil:
            raise NotImplementedError

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        """Write the route just found: steps + 1 rows of `columns` numbers."""
        with gil:
            raise NotImplementedError

    def patch_to(self, CellStore cells):
        self.follow(cells)

    @property
    def cancelled(self):
        return self.meter.cancelled

    def cancel(self):
        """From another thread: make the query that is running raise KeyboardInterrupt."""
        self.meter.cancelled = True

    cdef tuple answer(self, double cost):
        if cost == INFINITY:
            return cost, None
        cdef int64_t steps = self.count_steps()
        route = empty((steps + 1, self.columns), int64)
        cdef int64_t[:, ::1] rows = route
        self.trace(&rows[0, 0], steps)
        return cost, route

    def best_route(self, const int32_t[::1] starts, const int32_t[::1] goals, double limit):
        cdef const int32_t* first_goal = &goals[0] if goals.shape[0] else NULL
        cdef double cost
        with nogil:
            cost = self.find_any(&starts[0], starts.shape[0], first_goal, goals.shape[0], limit)
        return self.answer(cost)

    def distances(self, const int32_t[::1] starts, const int32_t[::1] goals, double limit, double[::1] costs):
        cdef Py_ssize_t pair
        with nogil:
            for pair in range(starts.shape[0]):
                costs[pair] = self.find(starts[pair], goals[pair], limit)
                spend(&self.meter, 16)

    def routes(self, const int32_t[::1] starts, const int32_t[::1] goals, double limit, double[::1] costs):
        """Return all the routes in one array, and the row at which each one ends."""
        cdef int64_t[::1] ends = empty(starts.shape[0], int64)
        cdef int64_t[:, ::1] rows
        cdef int64_t* buffer = NULL
        cdef size_t capacity = 0, used = 0, row_size = self.columns * sizeof(int64_t)
        cdef int64_t steps
        cdef Py_ssize_t pair
        try:
            with nogil:
                for pair in range(starts.shape[0]):
                    costs[pair] = self.find(starts[pair], goals[pair], limit)
                    if costs[pair] < INFINITY:
                        steps = self.count_steps()
                        if used + steps + 1 > capacity:
                            buffer = <int64_t*>grown(buffer, &capacity, used + steps + 1, row_size)
                        self.trace(buffer + used * self.columns, steps)
                        used += steps + 1
                    ends[pair] = used
                    spend(&self.meter, 16)
            rows = joined = empty((used, self.columns), int64)
            if used:
                memcpy(&rows[0, 0], buffer, used * row_size)
            return joined, ends.base
        finally:
            free(buffer)


@cython.final
cdef class SearcherPool:
    """Searchers of one kind for the versions of one grid. Each has scratch memory, so idle ones are kept for reuse.

    Take one, and put it back in `idle` unless it raised. Its costs are in multiples of `unit`.
    """

    def __init__(self, make, double unit, CellStore cells):
        """`make` returns a new searcher for the version `cells`."""
        self.make, self.unit, self.cells, self.idle = make, unit, cells, []

    cdef Searcher new(self):
        cdef Searcher searcher = self.make()
        searcher.cells = self.cells
        return searcher

    cpdef Searcher take(self, CellStore cells):
        cdef Searcher searcher
        try:
            searcher = self.idle.pop()
        except IndexError:
            searcher = self.new()
        searcher.follow(cells)
        return searcher

    def between(self, CellStore cells, int32_t start, int32_t goal, double limit, bint with_route):
        """Return the cost from one cell to another, and the route or None. Costs here are real costs, not units."""
        cdef Searcher searcher = self.take(cells)
        cdef double cost
        with nogil:
            cost = searcher.find(start, goal, limit / self.unit)
        route = searcher.answer(cost)[1] if with_route else None
        self.idle.append(searcher)
        return cost * self.unit, route


cdef class BitScanner(Searcher):
    """Scans a 2-D grid 64 cells at a time.

    There is a plane of bits for each heading (east, south, west, north), turned so that a scan always
    runs toward higher bits. A diagonal, or a quadrant, is known by the heading to its left.
    """

    def __init__(self, planes, shape):
        """`planes` comes from search.views.bit_planes, for a grid of this shape."""
        cdef int64_t height = shape[0] + -shape[0] % 8 + 2 * PLANE_BORDER
        cdef int64_t width = shape[1] + -shape[1] % 8 + 2 * PLANE_BORDER
        self.columns = 2
        self.planes, self.width = planes, shape[1]
        self.down, self.right = [0, 1, 0, -1], [1, 0, -1, 0]
        self.per_row = [width, 1, -width, -1]
        self.per_col = [1, height, -1, -height]
        self.sideways = [width, -height, width, -height]
        self.origin = [0, height * width, 3 * height * width - 1, 4 * height * width - 1]
        for heading in range(4):
            self.origin[heading] += PLANE_BORDER * (self.per_row[heading] + self.per_col[heading])
