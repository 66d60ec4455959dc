"""A field's totals, and the tree of best routes that they imply, on any grid without portals.

A cell's parent is the neighbour of lower total from which the straightest allowed move accounts for the cell's own
total. Totals fall along such links, so they make no loop. A reached cell with no lower neighbour is a root. Explicit
parents override both rules: they are for steps that added nothing, and for sources with initial totals.

Parents are worked out only when they are asked for, from the totals and the grid alone. Nothing here is written to
after the search, so threads may share a tree.
"""

import numpy as np

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridway._kernels.common.buffers cimport highest_bit, lowest_bit, stack_up
from gridway._kernels.common.cell_store cimport CLOSED, FAN, base_states, cost_at, leaf_of, state_at
from gridway._kernels.common.move_table cimport (
    BACKWARD, PROBES, Space, Step, has_open_way, look_around, point_in, steps_from, target_of
)
from gridway._kernels.common.padded_grid cimport write_point

cdef enum:
    RUN = 256  # The cells of a row that are linked together.
    MOST_RUN_MOVES = 32
    PROBED_ROWS = 9

cpdef enum Form:
    FLAT
    COORDINATES
    MOVE

cdef object empty = np.empty
cdef object int32 = np.dtype(np.int32)
cdef object int64 = np.dtype(np.int64)


cdef void* data_of(array, Py_ssize_t item_size) except? NULL:
    """Where a contiguous array's items are, for as long as the caller holds it."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void* data = view.buf
    cdef bint is_right = view.itemsize == item_size
    PyBuffer_Release(&view)
    if not is_right:
        raise TypeError(f"a kernel needs items of {item_size} bytes")
    return data


cdef FieldTree new_tree(MoveTable table, CellStore store, Pricing pricing):
    cdef FieldTree tree = FieldTree.__new__(FieldTree)
    tree.table, tree.store, tree.pricing = table, store, pricing
    return tree


cdef double dense_total(void* tree, int32_t cell) noexcept nogil:
    return (<FieldTree>tree).values[cell]


cdef double listed_total(void* tree, int32_t cell) noexcept nogil:
    cdef const int32_t* listed = (<FieldTree>tree).listed
    cdef int64_t first = 0, count = (<FieldTree>tree).count, half
    while count > 1:
        half = count // 2
        first += half if listed[first + half] <= cell else 0
        count -= half
    return (<FieldTree>tree).values[first] if count and listed[first] == cell else INFINITY


cdef inline int explicit_move(FieldTree tree, int64_t cell) noexcept nogil:
    cdef int64_t first = 0, count = tree.explicit_count, half
    while count > 1:
        half = count // 2
        first += half if tree.explicit[first + half] >> MOVE_BITS <= cell else 0
        count -= half
    return tree.explicit[first] & UNREACHED if count and tree.explicit[first] >> MOVE_BITS == cell else UNREACHED


cdef inline const Step* steps_to_parents(FieldTree tree, int32_t row) noexcept nogil:
    return steps_from(tree.table, 1 - tree.pricing.direction, row)


cdef double step_cost(FieldTree tree, int32_t cell, Point here, int move, int32_t parent) noexcept nogil:
    """It rounds as in crossing.pxd."""
    cdef const Step* steps = steps_to_parents(tree, here.y)
    cdef bint is_backward = tree.pricing.direction == BACKWARD
    cdef double length = steps[move].length, ends, middle
    cdef int64_t origin = cell if is_backward else parent
    cdef uint32_t passed = steps[move].passed
    cdef Point there
    if tree.store.move_costs:
        length = tree.store.move_costs[origin * tree.table.count + steps[move].column]
    if length == INFINITY:
        return length
    if tree.pricing.uniform_cost:
        return length * tree.pricing.uniform_cost
    if not tree.pricing.is_crossed:
        return length * cost_at(tree.store, parent if is_backward else cell)
    ends = cost_at(tree.store, cell) + cost_at(tree.store, parent)
    if not passed:
        return length * (0.5 * ends)
    middle = cost_at(tree.store, target_of(&tree.table.space, cell, here, &steps[lowest_bit(passed)], &there))
    middle += cost_at(tree.store, target_of(&tree.table.space, cell, here, &steps[highest_bit(passed)], &there))
    return length * (0.25 * (ends + middle))


cdef int implied_move(FieldTree tree, int32_t cell, Point here) noexcept nogil:
    """If rounding leaves no move that fits the totals, the one that comes nearest."""
    cdef const Step* steps = steps_to_parents(tree, here.y)
    cdef double total = tree.total_at(tree.owner, cell), before, offer, least = INFINITY
    cdef uint8_t around[PROBES]
    cdef bint has_looked = False
    cdef int move, best = ROOT
    cdef int32_t parent
    cdef Point there
    if total == INFINITY:
        return UNREACHED
    for move in range(tree.table.count):
        parent = target_of(&tree.table.space, cell, here, &steps[move], &there)
        before = INFINITY if parent < 0 else tree.total_at(tree.owner, parent)
        if not before < total:
            continue
        offer = before + step_cost(tree, cell, here, move, parent) * (1 - tree.pricing.tolerance)
        if offer < least:
            if steps[move].way_count and not has_looked:
                look_around(tree.table, tree.store, cell, here, around)
                has_looked = True
            if has_open_way(&steps[move], around):
                least, best = offer, move
                if offer <= total:
                    break
    return best


cdef inline void write_link(
    FieldTree tree, Form form, void* links, int64_t at, int32_t cell, Point here, int move
) noexcept nogil:
    cdef const Step* step = steps_to_parents(tree, here.y) + (move if move < ROOT else 0)
    cdef Point there = here
    if move == UNREACHED:
        cell, there = -1, Point(-1, -1, -1)
    elif move != ROOT:
        cell = target_of(&tree.table.space, cell, here, step, &there)
    if form == COORDINATES:
        write_point(<int64_t*>links + at * tree.table.space.ndim, there, tree.table.space.ndim)
    else:
        (<int32_t*>links)[at] = cell if form == FLAT else step.column if move < ROOT else -1


cdef void link_singly(FieldTree tree, Form form, void* links, int32_t cell, Point here, int64_t count) noexcept nogil:
    for cell in range(cell, cell + count):
        write_link(tree, form, links, cell, cell, here, implied_move(tree, cell, here))
        here.x += 1


@cython.final
cdef class FieldTree:
    """`totals` go with `cells`, which are in order, or with the whole grid if that is None."""

    cdef int hold(self, cells, totals) except -1:
        self.cells, self.totals, self.count = cells, totals, len(totals)
        self.values, self.owner = <const double*>data_of(totals, sizeof(double)), <void*>self
        self.listed = NULL if cells is None else <int32_t*>data_of(cells, sizeof(int32_t))
        self.total_at = &dense_total if cells is None else &listed_total
        return 0

    cdef int hold_explicit(self, explicit) except -1:
        self.explicit_array, self.explicit_count = explicit, len(explicit)
        self.explicit = <const int64_t*>data_of(explicit, sizeof(int64_t))
        return 0

    cdef int move_at(self, int32_t cell, Point here) noexcept nogil:
        """The move between a cell and its parent, or ROOT, or UNREACHED."""
        cdef int move = explicit_move(self, cell)
        return implied_move(self, cell, here) if move == UNREACHED else move

    cdef int climb(self, int32_t cell, Stack* route) except -1 nogil:
        """List a cell and a move for each cell from a reached one up to its root."""
        cdef Point here = point_in(&self.table.space, cell)
        cdef int move
        route.count = 0
        while True:
            move = self.move_at(cell, here)
            stack_up(route, cell)
            stack_up(route, move)
            if move >= ROOT:
                return 0
            cell = target_of(&self.table.space, cell, here, steps_to_parents(self, here.y) + move, &here)

    cdef void write_route(self, const Stack* route, int64_t* rows) noexcept nogil:
        """Write what `climb` listed, in the order of travel."""
        cdef int ndim = self.table.space.ndim, columns = route_columns(self.table)
        cdef bint is_backward = self.pricing.direction == BACKWARD
        cdef int64_t count = route.count // 2, step, at
        for step in range(count):
            at = step if is_backward else count - 1 - step
            write_point(rows + step * columns, point_in(&self.table.space, route.cells[2 * at]), ndim)
            if columns > ndim:
                rows[step * columns + ndim] = (
                    self.table.steps[route.cells[2 * (at - is_backward) + 1]].column if step else -1
                )

    def route(self, int32_t cell):
        """The best route between a reached cell and its root."""
        cdef Stack route = Stack(NULL, 0, 0)
        try:
            with nogil:
                self.climb(cell, &route)
            rows = empty((route.count // 2, route_columns(self.table)), int64)
            self.write_route(&route, <int64_t*>data_of(rows, sizeof(int64_t)))
            return rows
        finally:
            free(route.cells)

    def links(self, cells, Form form):
        """For some cells, or for all if that is None, the parent or the move. A root is its own parent. None is -1."""
        cdef int64_t count = self.store.count if cells is None else len(cells), at
        cdef const int32_t* asked = NULL if cells is None else <int32_t*>data_of(cells, sizeof(int32_t))
        found = empty((count, self.table.space.ndim), int64) if form == COORDINATES else empty(count, int32)
        cdef void* links = data_of(found, sizeof(int64_t) if form == COORDINATES else sizeof(int32_t))
        cdef bint is_whole = cells is None
        cdef Point here
        if is_whole and self.cells is not None:
            found.fill(-1)
            found[self.cells] = self.links(self.cells, form)
            return found
        with nogil:
            if is_whole:
                link_all(self, form, links)
            for at in range(0 if is_whole else count):
                here = point_in(&self.table.space, asked[at])
                write_link(self, form, links, at, asked[at], here, self.move_at(asked[at], here))
        return found


# Whole rows. The same rule as `implied_move`, in loops that are vectorised.

cdef void link_all(FieldTree tree, Form form, void* links) noexcept nogil:
    cdef const Space* space = &tree.table.space
    cdef int32_t width = space.size.x, first, x, cell, count
    cdef int32_t edge = min(max(tree.table.reach.x, 1), width) if tree.table.count <= MOST_RUN_MOVES else width
    cdef int64_t at
    cdef Point here
    for at in range(tree.store.count // width):
        first = <int32_t>(at * width)
        here = point_in(space, first)
        link_singly(tree, form, links, first, here, edge)
        x = edge
        while x < width - edge:
            here.x, count = x, min(width - edge - x, <int32_t>RUN)
            link_run(tree, form, links, first + x, here, count)
            x += count
        here.x = x
        link_singly(tree, form, links, first + x, here, width - x)
    for at in range(tree.explicit_count):
        cell = <int32_t>(tree.explicit[at] >> MOVE_BITS)
        write_link(tree, form, links, cell, cell, point_in(space, cell), tree.explicit[at] & UNREACHED)


cdef void read_costs(CellStore store, int32_t first, int64_t count, double* costs) noexcept nogil:
    """Of a run of cells. A wall's is of no use, since it has no total."""
    cdef int64_t at
    if store.edited_cells or (store.costs == NULL and store.narrow_costs == NULL):
        for at in range(count):
            costs[at] = cost_at(store, <int32_t>(first + at))
    else:
        for at in range(count):
            costs[at] = store.costs[first + at] if store.costs else store.narrow_costs[first + at]


cdef void read_states(CellStore store, int32_t first, int64_t count, uint8_t* states) noexcept nogil:
    cdef int64_t at = 0, end
    base_states(store, first, count, states)
    while store.edited_cells and at < count:
        end = min(((first + at) | (FAN - 1)) + 1 - first, count)
        if leaf_of(store, <int32_t>(first + at)):
            for at in range(at, end):
                states[at] = state_at(store, <int32_t>(first + at))
        at = end


cdef void run_costs(
    FieldTree tree, int32_t cell, Point here, int move, int32_t parent, int64_t count, double* costs
) noexcept nogil:
    """As `step_cost`, for a run of cells."""
    cdef const Step* step = steps_to_parents(tree, here.y) + move
    cdef bint is_backward = tree.pricing.direction == BACKWARD
    cdef double others[RUN]
    cdef int64_t at
    if tree.store.move_costs != NULL or (step.passed and tree.pricing.is_crossed):
        for at in range(count):
            costs[at] = step_cost(
                tree, <int32_t>(cell + at), Point(here.z, here.y, <int32_t>(here.x + at)), move, <int32_t>(parent + at)
            )
        return
    read_costs(tree.store, parent if is_backward else cell, count, costs)
    if tree.pricing.is_crossed:
        read_costs(tree.store, cell if is_backward else parent, count, others)
        for at in range(count):
            costs[at] = 0.5 * (costs[at] + others[at])
    for at in range(count):
        costs[at] *= step.length


cdef void drop_closed_ways(FieldTree tree, int32_t cell, Point here, int64_t count, uint32_t* fits) noexcept nogil:
    cdef const Step* steps = steps_to_parents(tree, here.y)
    cdef uint8_t states[PROBED_ROWS][RUN + 2]
    cdef uint8_t shut[RUN]
    cdef uint8_t is_closed[RUN]
    cdef const uint8_t* probed
    cdef uint32_t rows = 0
    cdef int probe, row, move, way, test
    cdef int32_t middle
    cdef int64_t at
    cdef uint8_t mask
    cdef Point there
    for probe in range(tree.table.probe_count):
        rows |= 1 << tree.table.probes[probe] // 3
    while rows:
        row, rows = lowest_bit(rows), rows & (rows - 1)
        middle = target_of(&tree.table.space, cell, here, &tree.table.to_probes[3 * row + 1], &there)
        if middle < 0:
            memset(states[row], CLOSED, count + 2)
        else:
            read_states(tree.store, middle - 1, count + 2, states[row])
    for move in range(tree.table.count):
        if not steps[move].way_count:
            continue
        memset(is_closed, 1, count)
        for way in range(steps[move].way_count):
            memset(shut, 0, count)
            for test in range(way * steps[move].way_length, (way + 1) * steps[move].way_length):
                probe, mask = steps[move].probes[test], steps[move].masks[test]
                probed = &states[probe // 3][probe % 3]
                for at in range(count):
                    shut[at] |= probed[at] & mask
            for at in range(count):
                is_closed[at] &= shut[at] != 0
        for at in range(count):
            fits[at] &= ~(<uint32_t>is_closed[at] << move)


cdef void link_run(FieldTree tree, Form form, void* links, int32_t cell, Point here, int64_t count) noexcept nogil:
    """For cells of a row from which no move leaves its ends."""
    cdef const Step* steps = steps_to_parents(tree, here.y)
    cdef const double* after = tree.values + cell
    cdef const double* before
    cdef double marks[RUN]  # Bits are kept in floats, so that one vector holds marks and totals.
    cdef double costs[RUN]
    cdef uint32_t fits[RUN]
    cdef double share = 1 - tree.pricing.tolerance, bit, cost
    cdef int32_t parent
    cdef int64_t at
    cdef int move
    cdef Point there
    memset(marks, 0, count * sizeof(double))
    for move in range(tree.table.count):
        parent = target_of(&tree.table.space, cell, here, &steps[move], &there)
        if parent < 0:
            continue
        before, bit = tree.values + parent, <double>(<int64_t>1 << move)
        if tree.pricing.uniform_cost and tree.store.move_costs == NULL:
            cost = steps[move].length * tree.pricing.uniform_cost * share
            for at in range(count):
                marks[at] += bit if (before[at] + cost <= after[at]) & (before[at] < after[at]) else 0.0
        else:
            run_costs(tree, cell, here, move, parent, count, costs)
            for at in range(count):
                marks[at] += bit if (before[at] + costs[at] * share <= after[at]) & (before[at] < after[at]) else 0.0
    for at in range(count):
        fits[at] = <uint32_t><int64_t>marks[at]
    if tree.table.probe_count:
        drop_closed_ways(tree, cell, here, count, fits)
    for at in range(count):
        move = UNREACHED if after[at] == INFINITY else lowest_bit(fits[at]) if fits[at] else implied_move(
            tree, <int32_t>(cell + at), here
        )
        write_link(tree, form, links, cell + at, <int32_t>(cell + at), here, move)
        here.x += 1
