"""The fast path for the most common query, from one open cell to another.

Checking the arguments and building the Path take longer in Python than a short search does. So the Engine attributes
that this reads, and the Path attributes that it fills, are declared in compiled base classes.
"""

from sys import modules

cimport numpy as cnp
from cpython.weakref cimport PyWeakref_NewRef
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport abs

from gridway._kernels.common.cell_store cimport CellStore, cost_at
from gridway._kernels.common.searcher cimport Searcher, SearcherPool

cnp.import_array()

cdef double ROUNDED_FROM = 2.0 ** 53

cdef enum:
    SMALL_GRID = 1 << 14
    # Along a longer line, a search that reads 64 cells at a time is quicker than reading them one by one.
    LONGEST_LINE = 32
    # A search sums a diagonal in pieces. Up to this length, that rounds the same way as one multiplication.
    LONGEST_DIAGONAL = 3


cpdef held(ground, int64_t cells):
    """Return the reference that a path keeps to the grid that it is drawn on.

    Outside a notebook, a large grid is held weakly, so that many stored paths do not keep many grids alive.
    """
    return ground if cells <= SMALL_GRID or "IPython" in modules else PyWeakref_NewRef(ground, None)


cdef class PathFields:
    cdef public object _cost, _cells, _events, _partial, _strides, _ground, _step_costs, _states, _obstacles


cdef class PairQueries:
    """Queries between two cells. Each returns NotImplemented unless both are open and are given as plain integers.

    Attributes:
        pair_pool: The searchers between two cells. `choose_pair_pool` sets this and the attributes below.
        bare_moves: The moves, if each step's cost is the length of the offset between its cells.
        bare_obstacles: With those, what every path here keeps out of.
        straight, diagonal: The cost of such a step, if a clear line of them is the only best route; else 0.
    """

    cdef public CellStore cells
    cdef public SearcherPool pair_pool
    cdef public object bare_moves, bare_obstacles
    cdef public double straight, diagonal

    def pair_distance(self, start, goal, double limit):
        cdef int32_t first = self.cells.flat_index(start), last = self.cells.flat_index(goal)
        if first < 0 or last < 0 or self.has_wall(first, last):
            return NotImplemented
        cdef Searcher searcher = self.take()
        cdef double cost = self.search(searcher, first, last, limit)
        self.pair_pool.idle.append(searcher)
        return self.checked(cost)

    def pair_path(self, start, goal, double limit, type path_type):
        cdef int32_t first = self.cells.flat_index(start), last = self.cells.flat_index(goal)
        if first < 0 or last < 0 or self.has_wall(first, last):
            return NotImplemented
        if self.straight and (path := self.clear_line(first, last, limit, path_type)) is not None:
            return path
        cdef Searcher searcher = self.take()
        cdef double cost = self.search(searcher, first, last, limit)
        cdef cnp.ndarray route = None
        if cost < INFINITY:
            route = new_route(searcher.count_steps(), searcher.columns)
            searcher.trace(<int64_t*>cnp.PyArray_DATA(route), cnp.PyArray_DIM(route, 0) - 1)
        self.pair_pool.idle.append(searcher)
        if route is None:
            return None
        if self.bare_moves is None or cnp.PyArray_DIM(route, 1) != self.cells.ndim:
            return (<object>self).path(self.checked(cost), route)
        return self.bare_path(self.checked(cost), route, path_type)

    cdef inline bint has_wall(self, int32_t one, int32_t other) noexcept:
        return cost_at(self.cells, one) == INFINITY or cost_at(self.cells, other) == INFINITY

    cdef inline Searcher take(self):
        if self.pair_pool is None:
            (<object>self).choose_pair_pool()
        return self.pair_pool.take(self.cells)

    cdef inline double search(self, Searcher searcher, int32_t start, int32_t goal, double limit) except -1:
        cdef double cost, unit = self.pair_pool.unit
        if limit < INFINITY:
            limit = (<object>self).rounding.widened(limit) / unit
        with nogil:
            cost = searcher.find(start, goal, limit)
        return cost * unit

    cdef inline object checked(self, double cost):
        return cost if cost < ROUNDED_FROM else (<object>self).rounding.exact(cost)

    cdef inline object clear_line(self, int32_t start, int32_t goal, double limit, type path_type):
        """Return the path along a short open row, column or diagonal, which needs no search. Otherwise return None."""
        cdef int32_t width = self.cells.shape[1], row = start // width, col = start % width, step, cell = start
        cdef int32_t rows = goal // width - row, cols = goal % width - col, steps = max(abs(rows), abs(cols))
        cdef int32_t down = (rows > 0) - (rows < 0), right = (cols > 0) - (cols < 0)
        cdef double step_cost = self.diagonal if rows and cols else self.straight
        if rows and cols and (not step_cost or abs(rows) != abs(cols) or steps > LONGEST_DIAGONAL):
            return None
        if steps > LONGEST_LINE or steps * step_cost > limit:
            return None
        for _ in range(steps):
            # A diagonal step passes between these two. For a straight one they are the cells left and entered.
            if self.has_wall(cell + down * width, cell + right) or cost_at(self.cells, cell) == INFINITY:
                return None
            cell += down * width + right
        cdef cnp.ndarray route = new_route(steps, 2)
        cdef int64_t* numbers = <int64_t*>cnp.PyArray_DATA(route)
        for step in range(steps + 1):
            numbers[2 * step], numbers[2 * step + 1] = row + step * down, col + step * right
        return self.bare_path(steps * step_cost, route, path_type)

    cdef inline PathFields bare_path(self, cost, cnp.ndarray route, type path_type):
        cnp.PyArray_CLEARFLAGS(route, cnp.NPY_ARRAY_WRITEABLE)
        cdef PathFields path = path_type.__new__(path_type)
        path._cost, path._cells, path._step_costs, path._events, path._partial = cost, route, self.bare_moves, (), False
        path._ground, path._obstacles = held(self, self.cells.count), self.bare_obstacles
        return path


cdef inline cnp.ndarray new_route(int64_t steps, int columns):
    cdef cnp.npy_intp[2] shape = [steps + 1, columns]
    return cnp.PyArray_SimpleNew(2, shape, cnp.NPY_INT64)
