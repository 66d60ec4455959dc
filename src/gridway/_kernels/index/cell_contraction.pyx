"""Contracts the cells of a grid whose costs differ, so that a step and its reverse have different prices.

When a cell goes, each way through it gets a shortcut unless a witness of up to three arcs is no dearer. The cell
keeps its arcs, which now all join later cells. Cells go in sweeps over the grid, which keep to the cache: each sweep
takes those whose priority is under a bar, and the bar rises.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport calloc, free

from gridway._kernels.common.buffers cimport Stack, make_room
from gridway._kernels.common.interruptible cimport Meter, spend
from gridway._kernels.index.mutable_graph cimport Arc, Arcs, append_arc, free_arcs

cdef enum:
    OUT = 0
    IN = 1
    MOST_DEGREE = 256

# A priority is a cell's depth, and this much for each shortcut that it needs for an arc that it takes away.
cdef double GROWTH_WEIGHT = 8
cdef double BAR_STEP = 0.5


cdef inline void unlink(Arcs* arcs, int32_t end) noexcept nogil:
    cdef size_t at
    for at in range(arcs.count):
        if arcs.items[at].end == end:
            arcs.count -= 1
            arcs.items[at] = arcs.items[arcs.count]
            return


cdef inline bint has_witness(const double* reach, Arcs* last_arcs, double price) noexcept nogil:
    cdef size_t at
    for at in range(last_arcs.count):
        if reach[last_arcs.items[at].end] + last_arcs.items[at].weight <= price:
            return True
    return False


@cython.final
cdef class CellContraction:
    cdef Meter meter
    # By cell and side. An arc's `edge` is the cell that a shortcut passes, or for a step -1 less its move.
    cdef Arcs* arcs
    cdef int32_t cells
    cdef double slack, bar
    cdef double[::1] reach
    cdef Stack reached
    cdef float[::1] growth
    cdef int32_t[::1] depth, waiting
    cdef readonly int32_t[::1] ranks
    cdef readonly int32_t left
    cdef readonly int64_t shortcuts  # Of the cells that have gone.

    def __init__(self, steps, double slack):
        """`steps` is a search.index.cell_hierarchy.Steps. A witness may be dearer by the factor `slack`."""
        cdef const uint8_t[::1] legal = steps.legal[OUT]
        cdef const int32_t[::1] deltas = steps.deltas
        cdef const double[::1] lengths = steps.lengths, costs = steps.costs
        cdef int32_t cell, move, end
        self.cells = self.left = <int32_t>legal.shape[0]
        self.slack, self.reach = slack, np.full(self.cells, INFINITY)
        self.growth, self.depth = np.zeros(self.cells, np.float32), np.zeros(self.cells, np.int32)
        self.waiting, self.ranks = np.arange(self.cells, dtype=np.int32), np.empty(self.cells, np.int32)
        self.arcs = <Arcs*>calloc(2 * self.cells, sizeof(Arcs))
        if self.arcs == NULL:
            raise MemoryError("no memory is left for the index")
        with nogil:
            for cell in range(self.cells):
                for move in range(<int32_t>deltas.shape[0]):
                    if legal[cell] >> move & 1:
                        end = cell + deltas[move]
                        self.link(cell, end, lengths[move] * costs[end], -1 - move)
                spend(&self.meter, 64)

    def __dealloc__(self):
        free_arcs(self.arcs, 2 * self.cells)
        free(self.reached.cells)

    cdef inline int link(self, int32_t tail, int32_t head, double price, int32_t middle) except -1 nogil:
        append_arc(&self.arcs[2 * tail + OUT], price, head, middle)
        return append_arc(&self.arcs[2 * head + IN], price, tail, middle)

    cdef inline int spread(self, Arcs* arcs, double so_far) except -1 nogil:
        cdef double* reach = &self.reach[0]
        cdef size_t at, count = self.reached.count
        cdef double known, offer
        make_room(&self.reached, arcs.count + 1)
        for at in range(arcs.count):
            known, offer = reach[arcs.items[at].end], so_far + arcs.items[at].weight
            self.reached.cells[count] = arcs.items[at].end
            count += known == INFINITY
            reach[arcs.items[at].end] = offer if offer < known else known
        self.reached.count = count
        return 0

    cdef inline void forget(self) noexcept nogil:
        cdef size_t at
        for at in range(self.reached.count):
            self.reach[self.reached.cells[at]] = INFINITY
        self.reached.count = 0

    cdef int drop_needless_arcs(self, int32_t cell, int side) except -1 nogil:
        """Drop each arc that two others can stand in for."""
        cdef Arcs* arcs = &self.arcs[2 * cell + side]
        cdef Arc arc
        cdef size_t at
        self.spread(arcs, 0)
        for at in reversed(range(arcs.count)):
            arc = arcs.items[at]
            if has_witness(&self.reach[0], &self.arcs[2 * arc.end + 1 - side], arc.weight * self.slack):
                self.reach[arc.end] = INFINITY
                unlink(arcs, arc.end)
                unlink(&self.arcs[2 * arc.end + 1 - side], cell)
        self.forget()
        return 0

    cdef int bypass(self, int32_t cell, Arc entry, bint for_real) except -1 nogil:
        """Count the shortcuts that begin with an arc into a cell. For real, look further first, and add them."""
        cdef Arcs* exits = &self.arcs[2 * cell + OUT]
        cdef Arcs* firsts = &self.arcs[2 * entry.end + OUT]
        cdef double* reach = &self.reach[0]
        cdef Arc needed[MOST_DEGREE]
        cdef int count = 0, item
        cdef size_t at
        cdef int32_t end
        cdef double price, dearest = 0
        self.spread(firsts, 0)
        reach[cell] = INFINITY
        for at in range(exits.count):
            end, price = exits.items[at].end, (entry.weight + exits.items[at].weight) * self.slack
            if end != entry.end and reach[end] > price and not has_witness(reach, &self.arcs[2 * end + IN], price):
                needed[count], dearest = exits.items[at], max(dearest, price)
                count += 1
        if for_real and count:
            for at in range(firsts.count):
                if firsts.items[at].end != cell and firsts.items[at].weight < dearest:
                    self.spread(&self.arcs[2 * firsts.items[at].end + OUT], firsts.items[at].weight)
            reach[cell] = INFINITY
            for item in range(count):
                end, price = needed[item].end, entry.weight + needed[item].weight
                if not has_witness(reach, &self.arcs[2 * end + IN], price * self.slack):
                    unlink(firsts, end)
                    unlink(&self.arcs[2 * end + IN], entry.end)
                    self.link(entry.end, end, price, cell)
        self.forget()
        spend(&self.meter, 4 * exits.count * firsts.count)
        return count

    cdef bint is_due(self, int32_t cell) except -1 nogil:
        cdef Arcs* entries = &self.arcs[2 * cell + IN]
        cdef size_t at, needed = 0
        if self.depth[cell] + self.growth[cell] > self.bar:
            return False
        self.drop_needless_arcs(cell, OUT)
        self.drop_needless_arcs(cell, IN)
        if max(entries.count, self.arcs[2 * cell + OUT].count) > MOST_DEGREE:
            return False
        for at in range(entries.count):
            needed += self.bypass(cell, entries.items[at], False)
        self.growth[cell] = <float>(GROWTH_WEIGHT * needed / (entries.count + self.arcs[2 * cell + OUT].count + 1))
        return self.depth[cell] + self.growth[cell] <= self.bar

    cdef int remove(self, int32_t cell) except -1 nogil:
        cdef Arc arc
        cdef size_t at
        cdef int side
        for at in range(self.arcs[2 * cell + IN].count):
            self.bypass(cell, self.arcs[2 * cell + IN].items[at], True)
        for side in range(2):
            for at in range(self.arcs[2 * cell + side].count):
                arc = self.arcs[2 * cell + side].items[at]
                unlink(&self.arcs[2 * arc.end + 1 - side], cell)
                self.depth[arc.end] = max(self.depth[arc.end], self.depth[cell] + 1)
                self.shortcuts += arc.edge >= 0
        self.ranks[cell] = self.cells - self.left
        self.left -= 1
        return 0

    def sweep(self, int32_t core):
        """Raise the bar and remove what is under it, but leave at least `core` cells. These rank last."""
        cdef int32_t at, cell, kept = 0
        self.bar += BAR_STEP
        with nogil:
            for at in range(self.left):
                cell = self.waiting[at]
                if self.left > core and self.is_due(cell):
                    self.remove(cell)
                else:
                    self.waiting[kept] = cell
                    kept += 1
            for at in range(kept):
                self.ranks[self.waiting[at]] = self.cells - kept + at

    def lists(self):
        """The last four fields of a CellHierarchy."""
        cdef uint8_t[::1] steps = np.zeros(2 * self.cells, np.uint8)
        cdef int32_t[::1] firsts = np.zeros(2 * self.cells + 1, np.int32)
        cdef int32_t row, place = 0
        cdef size_t at
        cdef Arc arc
        for row in range(2 * self.cells):
            if row % 2 == IN and self.ranks[row // 2] >= self.cells - self.left:
                self.arcs[row].count = 0
            for at in range(self.arcs[row].count):
                place += self.arcs[row].items[at].edge >= 0
            firsts[row + 1] = place
        cdef int32_t[::1] ends = np.empty(place, np.int32), middles = np.empty(place, np.int32)
        for row in range(2 * self.cells):
            place = firsts[row]
            for at in range(self.arcs[row].count):
                arc = self.arcs[row].items[at]
                if arc.edge < 0:
                    steps[row] |= 1 << (-1 - arc.edge)
                else:
                    ends[place], middles[place] = arc.end, arc.edge
                    place += 1
        return steps.base, firsts.base, ends.base, middles.base
