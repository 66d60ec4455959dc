"""Finds the cells that every route passes through, in one flood fill. It also works with one-way moves.

These cut cells all lie on any one route. The flood takes that route's cells in order. From each, it fills all that it
can reach off the route, and records the farthest point at which it rejoins the route. A cell is a cut if nothing before
it gets past it.
"""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t

from gridway._kernels.common.cell_store cimport CellStore
from gridway._kernels.common.interruptible cimport Meter, spend
from gridway._kernels.common.points cimport Point
from gridway._kernels.common.surface cimport Surface, on_surface
from gridway._kernels.common.move_table cimport (
    PROBES, MoveTable, Space, Step, first_portal, has_open_way, look_around, point_in, steps_from, target_of
)

cdef enum:
    # The state of a cell that is off the route. A cell on the route holds its step number.
    WALL = -3
    FLOODED = -2
    FRESH = -1


cdef class Flood:
    cdef Space space
    cdef MoveTable table
    cdef CellStore cells
    cdef Surface surface
    cdef const double[::1] move_costs
    cdef const int32_t[::1] portal_starts, portal_ends
    cdef int32_t[::1] places, waiting
    cdef int64_t count
    cdef int32_t farthest
    cdef Meter meter

    cdef inline void reach(self, int32_t cell) noexcept nogil:
        self.farthest = max(self.farthest, self.places[cell])
        if self.places[cell] == FRESH:
            self.places[cell], self.waiting[self.count] = FLOODED, cell
            self.count += 1

    cdef void leave(self, int32_t cell) noexcept nogil:
        cdef Point here = point_in(&self.space, cell), there
        cdef int64_t moves = self.table.count, move
        cdef Py_ssize_t portal = first_portal(self.portal_starts, cell)
        cdef uint8_t around[PROBES]
        cdef const Step* step
        cdef int32_t target
        look_around(self.table, self.cells, cell, here, around)
        for move in range(moves):
            step = steps_from(self.table, 0, here.y) + move
            target = target_of(&self.space, cell, here, step, &there)
            if target < 0 or self.places[target] == WALL:
                continue
            if self.surface is not None and (
                on_surface(&self.surface.data, 1, &self.space, step - move, <int>move, False, cell, here) == INFINITY
            ):
                continue
            if has_open_way(step, around):
                if self.move_costs.shape[0] == 0 or self.move_costs[cell * moves + step.column] < INFINITY:
                    self.reach(target)
        while portal < self.portal_starts.shape[0] and self.portal_starts[portal] == cell:
            self.reach(self.portal_ends[portal])
            portal += 1

    cdef int fill(self) except -1 nogil:
        while self.count:
            self.count -= 1
            self.leave(self.waiting[self.count])
            spend(&self.meter, self.table.count)
        return 0


def cut_steps(tables, CellStore cells, blocked, const int32_t[::1] route, const int32_t[::1] starts, goals):
    """Return, for each cell of a route from a start to a goal, whether all such routes pass through it."""
    cdef Flood flood = Flood()
    cdef uint8_t[::1] is_cut = np.zeros(route.shape[0], np.uint8)
    cdef Py_ssize_t at
    places = np.where(blocked, np.int32(WALL), np.int32(FRESH))
    places[route], places[goals] = np.arange(route.shape[0]), INT32_MAX
    flood.table, flood.cells, flood.move_costs, flood.surface = tables.moves, cells, tables.move_costs, tables.surface
    flood.space, flood.places, flood.waiting = flood.table.space, places, places.copy()
    flood.portal_starts, flood.portal_ends, _ = tables.portals
    with nogil:
        for at in range(starts.shape[0]):
            flood.reach(starts[at])
        for at in range(route.shape[0]):
            flood.fill()
            is_cut[at] = flood.farthest == at
            flood.leave(route[at])
    return is_cut.base.view(bool)
