"""A field's totals, and the tree of best routes that they imply, on any grid without portals.

A cell's parent is the neighbour of lower total whose allowed move accounts for the cell's own total. If there are
several, the straightest move wins. Totals fall along these links, so they form no cycle. A reached cell with no lower
neighbour is a root. Explicit parents override both rules. They record steps that added no cost, and sources with
initial totals.

Parents are computed only on request, from the totals and the grid. Nothing here is written to after the search, so
threads may share a tree.
"""

import numpy as np

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memchr, memset

from gridway._kernels.common.buffers cimport highest_bit, lowest_bit, stack_up
from gridway._kernels.common.cell_store cimport CLOSED, FAN, base_states, base_value, cost_at, leaf_of, state_at
from gridway._kernels.common.move_table cimport (
    BACKWARD, PROBES, Space, Step, has_open_way, look_around, point_in, steps_from, target_of
)
from gridway._kernels.common.points cimport write_point
from gridway._kernels.common.surface cimport LONGEST_RUN, on_surface

cdef extern from *:
    """
    #define VECTOR_CODE "../fields/link_rows.h"
    #include "vector_targets.h"
    #define prefer_moves VECTOR_PICK(prefer_moves, has_avx2())
    #define narrow_moves VECTOR_PICK(narrow_moves, has_avx2())
    #define count_stretches VECTOR_PICK(count_stretches, has_avx2())
    """
    int64_t count_stretches(const double* totals, int64_t most, bint unreached) nogil
    void narrow_moves(uint8_t* bytes, const uint64_t* moves, const double* after, uint64_t none, int64_t count) nogil
    enum: CANDIDATES

    ctypedef struct Candidate:
        const double* before
        const double* rates
        double length
        uint64_t move

    void prefer_moves(uint64_t* moves, const Candidate* candidates, const double* after, int64_t count) nogil

cdef enum:
    UNDECIDED = 0xFD  # A placeholder for a move, until `implied_move` has been called.
    RUN = LONGEST_RUN  # The maximum number of cells of a row that are linked together.
    SHORTEST_RUN = 4
    STRETCH = 16  # As in link_rows.h. So many cells that were not reached end a run.
    MAX_RUN_MOVES = 32
    PROBED_ROWS = 9

cpdef enum Form:
    FLAT
    COORDINATES
    MOVE

cdef object empty = np.empty
cdef object int32 = np.dtype(np.int32)
cdef object int64 = np.dtype(np.int64)


cdef void* data_of(array, Py_ssize_t item_size) except? NULL:
    """Return a pointer to a contiguous array's items. It is valid while the caller holds the array."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void* data = view.buf
    cdef bint is_right = view.itemsize == item_size
    PyBuffer_Release(&view)
    if not is_right:
        raise TypeError(f"a kernel needs items of {item_size} bytes")
    return data


cdef FieldTree new_tree(MoveTable table, CellStore store, Surface surface, CostModel cost_model):
    cdef FieldTree tree = FieldTree.__new__(FieldTree)
    tree.table, tree.store, tree.surface, tree.cost_model = table, store, surface, cost_model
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
    return steps_from(tree.table, 1 - tree.cost_model.direction, row)


cdef double step_cost(FieldTree tree, int32_t cell, Point here, int move, int32_t parent) noexcept nogil:
    """Return the cost of the step between a cell and its parent, minus the tolerance."""
    cdef double cost = level_cost(tree, cell, here, move, parent)
    if tree.surface is None:
        return cost
    return on_surface(
        &tree.surface.data, cost, &tree.table.space, steps_to_parents(tree, here.y), move,
        tree.cost_model.direction != BACKWARD, cell, here,
    )


cdef inline double level_cost(FieldTree tree, int32_t cell, Point here, int move, int32_t parent) noexcept nogil:
    """Return a step's cost without the surface. The mean of the crossed cells rounds as in crossing.pxd."""
    cdef const Step* steps = steps_to_parents(tree, here.y)
    cdef bint is_backward = tree.cost_model.direction == BACKWARD
    cdef double length = steps[move].length, ends, middle
    cdef int64_t origin = cell if is_backward else parent
    cdef uint32_t passed = steps[move].passed
    cdef Point there
    if tree.store.move_costs:
        length = tree.store.move_costs[origin * tree.table.count + steps[move].column]
    elif tree.surface is not None and tree.surface.data.row_mask:
        length = 1
    length *= 1 - tree.cost_model.tolerance
    if length == INFINITY:
        return length
    if tree.cost_model.uniform_cost:
        return length * tree.cost_model.uniform_cost
    if not tree.cost_model.is_crossed:
        return length * cost_at(tree.store, parent if is_backward else cell)
    ends = cost_at(tree.store, cell) + cost_at(tree.store, parent)
    if not passed:
        return length * (0.5 * ends)
    middle = cost_at(tree.store, target_of(&tree.table.space, cell, here, &steps[lowest_bit(passed)], &there))
    middle += cost_at(tree.store, target_of(&tree.table.space, cell, here, &steps[highest_bit(passed)], &there))
    return length * (0.25 * (ends + middle))


cdef int implied_move(FieldTree tree, int32_t cell, Point here) noexcept nogil:
    """Return the move to a cell's parent. If rounding leaves no move that fits the totals, return the closest."""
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
        offer = before + step_cost(tree, cell, here, move, parent)
        if offer < least:
            if steps[move].way_count and not has_looked:
                look_around(tree.table, tree.store, cell, here, around)
                has_looked = True
            if has_open_way(&steps[move], around):
                least, best = offer, move
                if offer <= total:
                    break
    return best


cdef inline bint is_inner(MoveTable table, Point here) noexcept nogil:
    """Return whether every move from here stays clear of the grid's edges."""
    cdef Point size = table.space.size, reach = table.reach
    return (
        (reach.x <= here.x) & (here.x < size.x - reach.x) & (reach.y <= here.y) & (here.y < size.y - reach.y)
        & (reach.z <= here.z) & (here.z < size.z - reach.z)
    )


cdef inline int first_fit(
    FieldTree tree, const Step* steps, int count, int32_t cell, double rate, bint pays_parent
) noexcept nogil:
    cdef const double* total = tree.values + cell
    cdef double share = 1 - tree.cost_model.tolerance, before, cost = rate
    cdef uint32_t fits = 0
    cdef int move
    for move in reversed(range(count)):
        before = total[steps[move].delta]
        if pays_parent:
            cost = fabs(base_value(tree.store, cell + steps[move].delta))
            cost = 0.5 * (rate + cost) if tree.cost_model.is_crossed else cost
        fits = 2 * fits + ((before + steps[move].length * share * cost <= total[0]) & (before < total[0]))
    return lowest_bit(fits) if fits else UNDECIDED


cdef inline int inner_move(FieldTree tree, int32_t cell, Point here) noexcept nogil:
    """Like `implied_move` with fewer branches, for an inner cell of a dense field. Return UNDECIDED if in doubt."""
    cdef const Step* steps = steps_to_parents(tree, here.y)
    cdef double rate = tree.cost_model.uniform_cost
    cdef int count = tree.table.count, move, test
    cdef int32_t delta
    cdef bint is_blocked = False
    if tree.values[cell] == INFINITY:
        return UNREACHED
    if rate and count == 8:
        move = first_fit(tree, steps, 8, cell, rate, False)
    elif rate:
        move = first_fit(tree, steps, count, cell, rate, False)
    elif not (tree.cost_model.is_crossed or tree.cost_model.direction == BACKWARD):
        move = first_fit(tree, steps, count, cell, cost_at(tree.store, cell), False)
    elif tree.store.edited_cells or (tree.cost_model.is_crossed and steps[count - 1].passed):
        return UNDECIDED
    else:
        move = first_fit(tree, steps, count, cell, base_value(tree.store, cell), True)
    if move == UNDECIDED or not tree.table.probe_count:
        return move
    # Only the first way is tried. A cell that has a total is open, and is in the cache.
    for test in range(max(<int>steps[move].way_length, 2)):
        delta = tree.table.to_probes[steps[move].probes[test]].delta & -<int32_t>(test < steps[move].way_length)
        if tree.store.has_thin_walls:
            is_blocked |= steps[move].masks[test] & state_at(tree.store, cell + delta) != 0
        else:
            is_blocked |= tree.values[cell + delta] == INFINITY
    return UNDECIDED if is_blocked else move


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


@cython.final
cdef class FieldTree:
    """The result of a field search. `totals` match the sorted `cells`, or the whole grid if that is None."""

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
        """Return the move between a cell and its parent, or ROOT, or UNREACHED."""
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
        cdef bint is_backward = self.cost_model.direction == BACKWARD
        cdef int64_t count = route.count // 2, step, at
        for step in range(count):
            at = step if is_backward else count - 1 - step
            write_point(rows + step * columns, point_in(&self.table.space, route.cells[2 * at]), ndim)
            if columns > ndim:
                rows[step * columns + ndim] = (
                    self.table.steps[route.cells[2 * (at - is_backward) + 1]].column if step else -1
                )

    def route(self, int32_t cell):
        """Return the best route between a reached cell and its root."""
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
        """Return the parent or move of some cells, or of all if `cells` is None.

        A root is its own parent; -1 is none.
        """
        cdef int64_t count = self.store.count if cells is None else len(cells), at
        cdef const int32_t* asked = NULL if cells is None else <int32_t*>data_of(cells, sizeof(int32_t))
        found = empty((count, self.table.space.ndim), int64) if form == COORDINATES else empty(count, int32)
        cdef void* links = data_of(found, sizeof(int64_t) if form == COORDINATES else sizeof(int32_t))
        cdef bint is_whole = cells is None
        if is_whole and self.cells is not None:
            found.fill(-1)
            found[self.cells] = self.links(self.cells, form)
            return found
        with nogil:
            if is_whole:
                link_all(self, form, links)
            for at in range(0 if is_whole else count):
                link_one(self, form, links, at, asked[at], point_in(&self.table.space, asked[at]))
        return found

    def inherit_marks(self, const int32_t[::1] cells, int32_t[::1] marks):
        """Give some reached cells, and their ancestors, the first nonzero mark on the path to their roots."""
        cdef Stack route = Stack(NULL, 0, 0)
        cdef Py_ssize_t at
        cdef size_t step
        cdef int32_t cell
        cdef int move
        cdef Point here
        try:
            with nogil:
                for at in range(cells.shape[0]):
                    cell, here, route.count = cells[at], point_in(&self.table.space, cells[at]), 0
                    while not marks[cell]:
                        move = self.move_at(cell, here)
                        if move >= ROOT:
                            break
                        stack_up(&route, cell)
                        cell = target_of(&self.table.space, cell, here, steps_to_parents(self, here.y) + move, &here)
                    for step in range(route.count):
                        marks[route.cells[step]] = marks[cell]
        finally:
            free(route.cells)

    def parents_of(self, points):
        """Return the coordinates of the parents of a contiguous (n, ndim) array of int64, or None if any is off the
        grid.
        """
        cdef const int64_t* row = <int64_t*>data_of(points, sizeof(int64_t))
        cdef int64_t count = len(points), ndim = self.table.space.ndim, at, z, y, x
        cdef Point size = self.table.space.size
        found = empty((count, ndim), int64)
        cdef void* links = data_of(found, sizeof(int64_t))
        for at in range(count):
            z, y, x = row[0] if ndim == 3 else 0, row[ndim - 2], row[ndim - 1]
            if not (0 <= z < size.z and 0 <= y < size.y and 0 <= x < size.x):
                return None
            link_one(self, COORDINATES, links, at, <int32_t>((z * size.y + y) * size.x + x), Point(z, y, x))
            row += ndim
        return found


cdef inline void link_one(FieldTree tree, Form form, void* links, int64_t at, int32_t cell, Point here) noexcept nogil:
    cdef int move = UNDECIDED
    cdef bint lengths_fixed = tree.store.move_costs == NULL and tree.surface is None
    cdef bint uses_runs = lengths_fixed and tree.table.count <= MAX_RUN_MOVES
    if uses_runs and tree.listed == NULL and not tree.explicit_count and is_inner(tree.table, here):
        move = inner_move(tree, cell, here)
    write_link(tree, form, links, at, cell, here, tree.move_at(cell, here) if move == UNDECIDED else move)


# Whole rows. The same rule as `implied_move`, in vector loops.

cdef void link_all(FieldTree tree, Form form, void* links) noexcept nogil:
    cdef const Space* space = &tree.table.space
    cdef int32_t width = space.size.x, edge = max(tree.table.reach.x, 1), first, x, cell, count, most
    cdef int64_t at, link_size = space.ndim * sizeof(int64_t) if form == COORDINATES else sizeof(int32_t)
    cdef Point here
    for at in range(tree.store.count // width):
        first, x = <int32_t>(at * width), 0
        here = point_in(space, first)
        while x < width:
            here.x, cell, most = x, first + x, min(width - edge - x, <int32_t>RUN)
            count = <int32_t>count_stretches(tree.values + cell, width - x, True)
            if count:
                memset(<uint8_t*>links + cell * link_size, -1, count * link_size)
            elif x >= edge and most >= SHORTEST_RUN and tree.table.count <= MAX_RUN_MOVES:
                count = <int32_t>count_stretches(tree.values + cell, most, False)
                count = most if count == 0 or count + STRETCH > most else count
                link_run(tree, form, links, cell, here, count)
            else:
                count = 1
                link_by_rule(tree, form, links, cell, here)
            x += count
    for at in range(tree.explicit_count):
        cell = <int32_t>(tree.explicit[at] >> MOVE_BITS)
        write_link(tree, form, links, cell, cell, point_in(space, cell), tree.explicit[at] & UNREACHED)


cdef void link_by_rule(FieldTree tree, Form form, void* links, int32_t cell, Point here) noexcept nogil:
    write_link(tree, form, links, cell, cell, here, implied_move(tree, cell, here))


cdef const double* read_costs(CellStore store, int32_t first, int64_t count, double* costs) noexcept nogil:
    """Return the costs of a run of cells, in place or copied to `costs`. A wall's entry is never used."""
    cdef int64_t at
    if store.costs != NULL and not store.edited_cells:
        return store.costs + first
    if store.narrow_costs != NULL and not store.edited_cells:
        for at in range(count):
            costs[at] = store.narrow_costs[first + at]
    else:
        for at in range(count):
            costs[at] = cost_at(store, <int32_t>(first + at))
    return costs


cdef void read_states(CellStore store, int32_t first, int64_t count, uint8_t* states) noexcept nogil:
    cdef int64_t at = 0, end
    base_states(store, first, count, states)
    while store.edited_cells and at < count:
        end = min(((first + at) | (FAN - 1)) + 1 - first, count)
        if leaf_of(store, <int32_t>(first + at)):
            for at in range(at, end):
                states[at] = state_at(store, <int32_t>(first + at))
        at = end


cdef void choose_moves(FieldTree tree, int32_t cell, Point here, int64_t count, uint64_t* moves) noexcept nogil:
    """For each cell of a run, write the first move that fits the totals, without checking its corners."""
    cdef const Step* steps = steps_to_parents(tree, here.y)
    cdef CostModel cost_model = tree.cost_model
    cdef double own_buffer[RUN]
    cdef double buffers[CANDIDATES][RUN]
    cdef Candidate candidates[CANDIDATES]
    cdef double* buffer
    cdef const double* own = NULL
    cdef const double* rates
    cdef double length
    cdef int32_t parent
    cdef int64_t at
    cdef int move, used = 0
    cdef Point there
    if not cost_model.uniform_cost:
        own = read_costs(tree.store, cell, count, own_buffer)
    for at in range(count):
        moves[at] = UNDECIDED
    for move in reversed(range(tree.table.count)):
        parent = target_of(&tree.table.space, cell, here, &steps[move], &there)
        if parent < 0:
            continue
        length, rates, buffer = steps[move].length * (1 - cost_model.tolerance), own, buffers[used]
        if tree.surface is not None and tree.surface.data.row_mask:
            length = 1 - cost_model.tolerance
        if tree.store.move_costs != NULL or (own != NULL and cost_model.is_crossed and steps[move].passed != 0):
            there, length, rates = here, 1, buffer
            for at in range(count):
                buffer[at] = level_cost(tree, <int32_t>(cell + at), there, move, <int32_t>(parent + at))
                there.x += 1
        elif cost_model.uniform_cost:
            length *= cost_model.uniform_cost
        elif cost_model.is_crossed:
            rates = read_costs(tree.store, parent, count, buffer)
            for at in range(count):
                buffer[at] = 0.5 * (own[at] + rates[at])
            rates = buffer
        elif cost_model.direction == BACKWARD:
            rates = read_costs(tree.store, parent, count, buffer)
        if tree.surface is not None:
            for at in range(count):
                buffer[at] = length * rates[at] if rates else length
            length, rates = 1, buffer
            tree.surface.measure_run(
                buffer, count, &tree.table.space, steps, move, cost_model.direction != BACKWARD, cell, here
            )
        candidates[used], used = Candidate(tree.values + parent, rates, length, move), (used + 1) % CANDIDATES
        if not used:
            prefer_moves(moves, candidates, tree.values + cell, count)
    if used:
        for at in range(used, CANDIDATES):
            candidates[at] = candidates[used - 1]
        prefer_moves(moves, candidates, tree.values + cell, count)


cdef void recheck_corners(FieldTree tree, int32_t cell, Point here, int64_t count, uint8_t* moves) noexcept nogil:
    """Make UNDECIDED each move whose ways are all closed."""
    cdef const Step* steps = steps_to_parents(tree, here.y)
    cdef uint8_t states[PROBED_ROWS][RUN + 2]
    cdef uint8_t shut[RUN]
    cdef uint8_t is_closed[RUN]
    cdef const uint8_t* probed
    cdef uint32_t rows = 0
    cdef int probe, row, way, test
    cdef int32_t middle
    cdef int64_t at
    cdef uint8_t mask, move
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
    for move in range(<uint8_t>tree.table.count):
        if not steps[move].way_count:
            continue
        for at in range(count):
            is_closed[at] = moves[at] == move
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
            moves[at] = UNDECIDED if is_closed[at] else moves[at]


cdef inline void write_points(
    int64_t* rows, int ndim, const int64_t* firsts, const uint8_t* moves, int64_t count
) noexcept nogil:
    cdef const int64_t* first
    cdef int64_t at, axis
    for at in range(count):
        first = firsts + 4 * <int64_t>moves[at]
        for axis in range(ndim - 1):
            rows[at * ndim + axis] = first[axis]
        rows[at * ndim + ndim - 1] = first[ndim - 1] + (at & first[3])


cdef void link_run(FieldTree tree, Form form, void* links, int32_t cell, Point here, int64_t count) noexcept nogil:
    """Write the links of a run of cells in a row. No move from them may cross the row's ends."""
    cdef const Step* steps = steps_to_parents(tree, here.y)
    cdef uint64_t wide[RUN]
    cdef uint8_t moves[RUN]
    # By move: the link of the run's first cell, and a mask for what is added to it along the run.
    cdef int64_t firsts[UNREACHED + 1][4]
    cdef int64_t ndim = tree.table.space.ndim, at, move
    cdef const uint8_t* undecided
    cdef Point there
    choose_moves(tree, cell, here, count, wide)
    narrow_moves(moves, wide, tree.values + cell, UNREACHED, count)
    if tree.table.probe_count:
        recheck_corners(tree, cell, here, count, moves)
    for move in range(tree.table.count):
        firsts[move][0] = target_of(&tree.table.space, cell, here, &steps[move], &there)
        firsts[move][3] = 0 if form == MOVE else -1
        if form == COORDINATES:
            write_point(firsts[move], there, ndim)
        elif form == MOVE:
            firsts[move][0] = steps[move].column
    for move in range(UNDECIDED, UNREACHED + 1):
        firsts[move][0], firsts[move][1], firsts[move][2], firsts[move][3] = -1, -1, -1, 0
    if form != COORDINATES:
        for at in range(count):
            (<int32_t*>links)[cell + at] = <int32_t>(firsts[moves[at]][0] + (at & firsts[moves[at]][3]))
    elif ndim == 2:
        write_points(<int64_t*>links + cell * ndim, 2, firsts[0], moves, count)
    else:
        write_points(<int64_t*>links + cell * ndim, 3, firsts[0], moves, count)
    undecided = <const uint8_t*>memchr(moves, UNDECIDED, count)
    while undecided:
        at = undecided - &moves[0]
        there = Point(here.z, here.y, <int32_t>(here.x + at))
        link_by_rule(tree, form, links, <int32_t>(cell + at), there)
        undecided = <const uint8_t*>memchr(undecided + 1, UNDECIDED, count - at - 1)
