"""The base of kernels that try one searcher first, and hand the queries that it cannot answer to another."""

from libc.stdint cimport int64_t

from gridway._kernels.common.cell_store cimport CellStore


cdef class Wrapper(Searcher):
    """A searcher with a fallback. `route_owner` is the searcher that holds the route, or NULL if the subclass does.

    The costs and limits of `try_first` and `fall_back` are real costs, whatever the units of those searchers.
    """

    cdef int wrap(self, SearcherPool first_try, choose_fallback) except -1:
        """`choose_fallback` returns a SearcherPool. It is called on first need, since setting that up takes time."""
        self.first_try, self.first_unit, self.choose_fallback = first_try.new(), first_try.unit, choose_fallback
        return 0

    def cancel(self):
        self.meter.cancelled = True
        for searcher in (self.first_try, self.fallback):
            if searcher is not None:
                searcher.cancel()

    cdef int follow(self, CellStore cells) except -1:
        self.first_try.follow(cells)
        return Searcher.follow(self, cells)

    cdef double try_first(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        self.route_owner = <PyObject*>self.first_try
        return self.first_try.find(start, goal, limit / self.first_unit) * self.first_unit

    cdef double fall_back(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        if self.fallback is None or self.fallback.cells is not self.cells:
            with gil:
                if self.fallback is None:
                    pool = self.choose_fallback()
                    self.fallback, self.fallback_unit = (<SearcherPool?>pool).new(), pool.unit
                    self.fallback.meter.cancelled = self.meter.cancelled
                self.fallback.follow(self.cells)
        self.route_owner = <PyObject*>self.fallback
        return self.fallback.find(start, goal, limit / self.fallback_unit) * self.fallback_unit

    cdef int64_t count_steps(self) except -1 nogil:
        return (<Searcher>self.route_owner).count_steps()

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        return (<Searcher>self.route_owner).trace(route, steps)
