"""The commonest calls, from one open cell to another. In Python, their checks and their Path outlast a short search.

Each takes a search.engine.Engine, and gives NotImplemented unless both ends are open cells, plainly written.
"""

from sys import modules

cimport numpy as cnp
from cpython.weakref cimport PyWeakref_NewRef
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

from gridway._kernels.common.cell_store cimport CellStore, cost_at
from gridway._kernels.common.searcher cimport Searcher, SearcherPool

cnp.import_array()

cdef double EXACT_BELOW = 2.0 ** 53
cdef int64_t SMALL_GROUND = 2 ** 14
cdef object new = object.__new__


cpdef held(ground, int64_t cells):
    """A path's hold on what it is drawn on. Outside a notebook, many kept paths must not pin as many large grids."""
    return ground if cells <= SMALL_GROUND or "IPython" in modules else PyWeakref_NewRef(ground, None)


cdef inline int32_t open_index(CellStore cells, cell) except -2:
    cdef int32_t index = cells.flat_index(cell)
    return index if index >= 0 and cost_at(cells, index) < INFINITY else -1


cdef double search(engine, SearcherPool pool, Searcher searcher, int32_t start, int32_t goal, double limit) except -1:
    cdef double cost
    if limit < INFINITY:
        limit = engine.widened(limit) / pool.unit
    with nogil:
        cost = searcher.find(start, goal, limit)
    return cost * pool.unit


def pair_distance(engine, start, goal, double limit):
    cdef CellStore cells = engine.cells
    cdef int32_t first = open_index(cells, start), last = open_index(cells, goal)
    if first < 0 or last < 0:
        return NotImplemented
    cdef SearcherPool pool = engine.pair_pool or engine.pool("pair")
    cdef Searcher searcher = pool.take(cells)
    cdef double cost = search(engine, pool, searcher, first, last, limit)
    pool.idle.append(searcher)
    return cost if cost < EXACT_BELOW else engine.exact(cost)


def pair_path(engine, start, goal, double limit, path_type):
    cdef CellStore cells = engine.cells
    cdef int32_t first = open_index(cells, start), last = open_index(cells, goal)
    if first < 0 or last < 0:
        return NotImplemented
    cdef SearcherPool pool = engine.pair_pool or engine.pool("pair")
    cdef Searcher searcher = pool.take(cells)
    cdef double cost = search(engine, pool, searcher, first, last, limit)
    if cost == INFINITY:
        pool.idle.append(searcher)
        return None
    cdef cnp.npy_intp[2] shape = [searcher.count_steps() + 1, searcher.columns]
    cdef cnp.ndarray route = cnp.PyArray_SimpleNew(2, shape, cnp.NPY_INT64)
    searcher.trace(<int64_t*>cnp.PyArray_DATA(route), shape[0] - 1)
    pool.idle.append(searcher)

    terrain = engine.base
    if engine.has_costs or not terrain.is_bare or shape[1] != cells.ndim or cost >= EXACT_BELOW:
        return engine.path(engine.exact(cost), route)
    cnp.PyArray_CLEARFLAGS(route, cnp.NPY_ARRAY_WRITEABLE)
    path = new(path_type)
    path._cost, path._cells, path._prices = cost, route, terrain.moves
    path._ground = held(engine, cells.walls.shape[0])
    path._events, path._partial, path._strides, path._states = (), False, None, None
    return path
