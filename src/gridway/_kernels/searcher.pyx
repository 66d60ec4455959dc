"""What every search kernel offers: one query, or a batch of them, without the GIL.

A searcher owns its scratch memory and serves one thread at a time. Each query begins by undoing
what the last one touched. A searcher that has raised must be thrown away.

Cells come in as flat indices that the caller has checked. A route goes out as a row of
coordinates a cell, from the start to the goal.
"""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridway._kernels.support cimport grown

cdef object empty = np.empty
cdef object int64 = np.dtype(np.int64)


cdef class Searcher:
    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        """The least cost if it is at most `limit`, else infinity."""
        return self.find_any(&start, 1, &goal, 1, limit)

    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        """As find, for the best pair of any start and any goal."""
        with gil:
            raise NotImplementedError

    cdef int64_t count_steps(self) except -1 nogil:
        """The steps in the route just found."""
        with gil:
            raise NotImplementedError

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        """Write the route just found: steps + 1 rows of `columns` numbers."""
        with gil:
            raise NotImplementedError

    cdef int poll(self) except -1 nogil:
        self.work_left = WORK_BETWEEN_POLLS
        with gil:
            # Signals reach the main thread alone, which then cancels its workers.
            if self.cancelled:
                raise KeyboardInterrupt
            PyErr_CheckSignals()
        return 0

    cdef tuple answer(self, double cost):
        if cost == INFINITY:
            return cost, None
        cdef int64_t steps = self.count_steps()
        route = empty((steps + 1, self.columns), int64)
        cdef int64_t[:, ::1] rows = route
        self.trace(&rows[0, 0], steps)
        return cost, route

    def distance(self, int32_t start, int32_t goal, double limit):
        cdef double cost
        with nogil:
            cost = self.find(start, goal, limit)
        return cost

    def route(self, int32_t start, int32_t goal, double limit):
        cdef double cost
        with nogil:
            cost = self.find(start, goal, limit)
        return self.answer(cost)

    def best_route(self, const int32_t[::1] starts, const int32_t[::1] goals, double limit):
        cdef const int32_t* first_goal = &goals[0] if goals.shape[0] else NULL
        cdef double cost
        with nogil:
            cost = self.find_any(&starts[0], starts.shape[0], first_goal, goals.shape[0], limit)
        return self.answer(cost)

    def distances(self, const int32_t[::1] starts, const int32_t[::1] goals, double[::1] costs):
        cdef Py_ssize_t pair
        with nogil:
            for pair in range(starts.shape[0]):
                costs[pair] = self.find(starts[pair], goals[pair], INFINITY)
                spend(self, 16)

    def routes(self, const int32_t[::1] starts, const int32_t[::1] goals, double[::1] costs):
        """All the routes in one array, and the row at which each ends."""
        cdef int64_t[::1] ends = empty(starts.shape[0], int64)
        cdef int64_t[:, ::1] rows
        cdef int64_t* buffer = NULL
        cdef size_t capacity = 0, used = 0, row_size = self.columns * sizeof(int64_t)
        cdef int64_t steps
        cdef Py_ssize_t pair
        try:
            with nogil:
                for pair in range(starts.shape[0]):
                    costs[pair] = self.find(starts[pair], goals[pair], INFINITY)
                    if costs[pair] < INFINITY:
                        steps = self.count_steps()
                        if used + steps + 1 > capacity:
                            buffer = <int64_t*>grown(buffer, &capacity, used + steps + 1, row_size)
                        self.trace(buffer + used * self.columns, steps)
                        used += steps + 1
                    ends[pair] = used
                    spend(self, 16)
            rows = joined = empty((used, self.columns), int64)
            if used:
                memcpy(&rows[0, 0], buffer, used * row_size)
            return joined, ends.base
        finally:
            free(buffer)
