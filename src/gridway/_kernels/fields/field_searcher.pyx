"""The base class of all field kernels. A kernel finds each cell's total, and this class does the rest.

This class handles routes between sets of cells, rows of tables, dense and sparse fields, and parents (see
field_tree.pyx). Cells are flat indices, and totals are real costs, so a pool's unit is 1. There are no portals, and at
most 253 moves.

A kernel implements `set_cell` and `search(sources, initial, count)`. The search:
- forgets the last one, and starts from at least one source, in `cost_model.direction`. Sources may repeat or be closed.
  `initial` is NULL for zeros; else its totals are finite, within the limit, and may be negative.
- calls `is_finished` between batches, and returns when that says so or its queue is empty. That covers the limit and
  the goals. Totals above `limit` may be left unfinished, since none is exported.
- calls `add_explicit_parent` when it lowers a total by a step that adds nothing, being free or lost in rounding.
- adds up totals as `total + length * cost`, to within `tolerance` of the step's cost, and leaves closed cells at inf.

For batches it implements `reread_grid`, after which it serves whatever unedited grid `cells` then points to.

It keeps its totals in one of two ways.
- In `totals`, which becomes the dense field with no copy. Before it reads or writes a range it calls `cover`, and finds
  inf there. While `is_listing`, it adds to `reached` every cell to which it gives a total; repeats do no harm.
- In its own layout. It sets `has_own_totals` and overrides `total_at`, `list_reached` and `write_totals`.
  If it sets `array`, that is what `write_totals` is given.
"""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from gridway._kernels.common.buffers cimport grown
from gridway._kernels.common.cell_store cimport CellStore
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.fields.field_tree cimport MOVE_BITS, ROOT, data_of, new_tree, route_columns

cdef enum:
    SPARSE_SHARE = 16  # A search that reached under one cell in this many lists them, and leaves the rest alone.
    FILL_BLOCK = 2048

cdef object empty = np.empty
cdef object int32 = np.dtype(np.int32)
cdef object int64 = np.dtype(np.int64)


cdef class FieldSearcher(Searcher):
    def __init__(
        self, MoveTable table, CellStore cells, bint is_backward, bint is_crossed, double tolerance,
        double uniform_cost=0, Surface surface=None,
    ):
        """See `CostModel` in field_tree.pxd."""
        self.table, self.cells, self.surface, self.columns = table, cells, surface, route_columns(table)
        self.cost_model = CostModel(is_backward, is_crossed, uniform_cost, tolerance)
        self.max_reached = cells.count // SPARSE_SHARE + 1

    def __dealloc__(self):
        free(self.reached.cells)
        free(self.explicit)
        free(self.route.cells)

    # Methods that kernels override

    cdef int search(self, const int32_t* sources, const double* initial, size_t count) except -1 nogil:
        with gil:
            raise NotImplementedError

    cdef int reread_grid(self) except -1 nogil:
        """Reload the cells, for another grid with the same shape, moves and cost range, and no other features."""
        with gil:
            raise NotImplementedError

    cdef double total_at(self, int32_t cell) noexcept nogil:
        """Return a cell's total, or inf if it has none. This works during or after a search."""
        return self.totals[cell] if self.low <= cell < self.high else INFINITY

    cdef int list_reached(self) except -1 nogil:
        """After a search, add all cells with totals to `reached`. Return 0 if there may be `max_reached` or more."""
        return is_listing(self)

    cdef int write_totals(self, double* totals) except -1 nogil:
        """After a search, write every cell's total, or inf if it is above the limit. They may then be forgotten."""
        cdef double limit = self.limit
        cdef int64_t cell
        for cell in range(self.low, self.high if limit < INFINITY else 0):
            totals[cell] = totals[cell] if totals[cell] <= limit else <double>INFINITY
        self.cover(0, self.cells.count)
        return 0

    # Methods that kernels call

    cdef void cover(self, int64_t low, int64_t high) noexcept nogil:
        """Widen the range of `totals` that is initialised, so that a search pays only for the rows that it reaches."""
        low, high = max(low, 0), min(high, self.cells.count)
        if self.low == self.high:
            self.low = self.high = low
        fill_unreached(self.totals + low, self.low - low)
        fill_unreached(self.totals + self.high, high - self.high)
        self.low, self.high = min(low, self.low), max(high, self.high)

    cdef int add_explicit_parent(self, int32_t cell, int move, double total) except -1 nogil:
        """Record that the table's step `move`, in the search's direction, lowered a cell to the total of its parent."""
        if self.explicit_count == self.explicit_capacity:
            self.explicit = <ExplicitParent*>grown(
                self.explicit, &self.explicit_capacity, self.explicit_count + 1, sizeof(ExplicitParent)
            )
        self.explicit[self.explicit_count] = ExplicitParent(cell, move, total)
        self.explicit_count += 1
        return 0

    cdef bint has_settled_goals(self, double settled) noexcept nogil:
        if self.needs_all_goals:
            while self.settled_goals < self.goal_count and self.total_at(self.goals[self.settled_goals]) <= settled:
                self.settled_goals += 1
            return self.settled_goals == self.goal_count
        # Check the goals only after as much search work as the check itself takes.
        if self.work_since_look < <int64_t>self.goal_count:
            return False
        self.work_since_look = 0
        cdef double best = best_goal(self)
        self.limit = min(self.limit, best)
        return best <= settled

    # Routes

    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        self.goals, self.goal_count, self.needs_all_goals = goals, goal_count, False
        run(self, starts, NULL, start_count, limit)
        cdef double best = best_goal(self)
        return best if best <= limit else INFINITY

    cdef int64_t count_steps(self) except -1 nogil:
        with gil:
            self.tracer = tree_of(self)
            self.tracer.total_at, self.tracer.owner = &searched_total, <void*>self
        self.tracer.climb(self.goal, &self.route)
        return self.route.count // 2 - 1

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        self.tracer.write_route(&self.route, route)
        return 0

    # Tables and fields

    def table_rows(self, sources, goals, double limit):
        """Return the total from each source to each of some goals. A search stops once all the goals are settled."""
        cdef const int32_t* first = <const int32_t*>data_of(sources, sizeof(int32_t))
        cdef size_t count = len(sources), row, at
        self.goals, self.goal_count = <const int32_t*>data_of(goals, sizeof(int32_t)), len(goals)
        self.needs_all_goals = True
        rows = empty((count, self.goal_count))
        cdef double* totals = <double*>data_of(rows, sizeof(double))
        with nogil:
            for row in range(count):
                run(self, first + row, NULL, 1, limit)
                for at in range(self.goal_count):
                    totals[at] = self.total_at(self.goals[at])
                    totals[at] = totals[at] if totals[at] <= limit else INFINITY
                totals += self.goal_count
                spend(&self.meter, self.goal_count + 16)
        return rows

    def field(self, sources, initial, double limit):
        """Return the FieldTree of a search. There must be at least one source, and none may start above the limit."""
        cdef const int32_t* cells = <const int32_t*>data_of(sources, sizeof(int32_t))
        cdef const double* totals = NULL if initial is None else <double*>data_of(initial, sizeof(double))
        cdef size_t count = len(sources), at
        cdef bint is_sparse
        self.goal_count = 0
        with nogil:
            run(self, cells, totals, count, limit)
            for at in range(count if totals else 0):
                self.add_explicit_parent(cells[at], ROOT, totals[at])
            is_sparse = self.list_reached()
        cdef FieldTree tree = tree_of(self)
        if is_sparse:
            export_sparse(self, tree)
        else:
            export_dense(self, tree)
        return tree

    def stacked_fields(self, CellStore stack, sources, firsts, fields):
        """Write the field of each grid in a stack. Those of grid i are the sources from `firsts[i]` to the next first.

        This points the searcher's own CellStore at each grid in turn, so neither of them can be used again.
        """
        cdef const int32_t* cells = <const int32_t*>data_of(sources, sizeof(int32_t))
        cdef const int64_t* starts = <const int64_t*>data_of(firsts, sizeof(int64_t))
        cdef double* totals = <double*>data_of(fields, sizeof(double))
        cdef int64_t count = len(fields), size = self.cells.count, grid
        self.goal_count = self.max_reached = 0
        with nogil:
            for grid in range(count):
                if starts[grid] == starts[grid + 1]:
                    fill_unreached(totals, size)
                else:
                    self.cells.walls = stack.walls + grid * size
                    self.cells.costs = stack.costs + grid * size if stack.costs else NULL
                    self.cells.narrow_costs = stack.narrow_costs + grid * size if stack.narrow_costs else NULL
                    self.reread_grid()
                    self.totals = totals
                    run(self, cells + starts[grid], NULL, starts[grid + 1] - starts[grid], INFINITY)
                    self.write_totals(totals)
                totals += size
                spend(&self.meter, size)


cdef int run(
    FieldSearcher searcher, const int32_t* sources, const double* initial, size_t count, double limit
) except -1 nogil:
    cdef size_t at
    if searcher.totals == NULL and not searcher.has_own_totals:
        with gil:
            searcher.array = empty(searcher.cells.count)
            searcher.totals = <double*>data_of(searcher.array, sizeof(double))
    if not is_listing(searcher):
        searcher.low = searcher.high = 0
    for at in range(searcher.reached.count if searcher.low < searcher.high else 0):
        searcher.totals[searcher.reached.cells[at]] = INFINITY
    searcher.reached.count = searcher.explicit_count = searcher.settled_goals = searcher.work_since_look = 0
    searcher.limit = limit
    return searcher.search(sources, initial, count)


cdef double best_goal(FieldSearcher searcher) noexcept nogil:
    """Return the smallest total of any goal, and store the first goal that has it in `goal`."""
    cdef double best = INFINITY, total
    cdef size_t at
    for at in range(searcher.goal_count):
        total = searcher.total_at(searcher.goals[at])
        if total < best:
            best, searcher.goal = total, searcher.goals[at]
    return best


cdef double searched_total(void* searcher, int32_t cell) noexcept nogil:
    return (<FieldSearcher>searcher).total_at(cell)


cdef FieldTree tree_of(FieldSearcher searcher):
    """Return a tree with no totals yet, and the explicit parents that still hold."""
    cdef FieldTree tree = new_tree(searcher.table, searcher.cells, searcher.surface, searcher.cost_model)
    cdef ExplicitParent link
    cdef size_t at, count = 0
    if not searcher.explicit_count:
        return tree
    explicit = empty(searcher.explicit_count, int64)
    cdef int64_t* keys = <int64_t*>data_of(explicit, sizeof(int64_t))
    with nogil:
        for at in range(searcher.explicit_count):
            link = searcher.explicit[at]
            keys[count] = <int64_t>link.cell << MOVE_BITS | link.move
            count += searcher.total_at(link.cell) == link.total <= searcher.limit
    tree.hold_explicit(np.sort(explicit[:count]))
    return tree


cdef int export_sparse(FieldSearcher searcher, FieldTree tree) except -1:
    cdef size_t at, count = 0
    cdef int32_t last = -1
    listed, totals = empty(searcher.reached.count, int32), empty(searcher.reached.count)
    cdef int32_t* cells = <int32_t*>data_of(listed, sizeof(int32_t))
    cdef double* values = <double*>data_of(totals, sizeof(double))
    for at in range(searcher.reached.count):
        cells[at] = searcher.reached.cells[at]
    listed.sort()
    for at in range(searcher.reached.count):
        cells[count], values[count] = cells[at], searcher.total_at(cells[at])
        count += (cells[at] != last) & (values[count] <= searcher.limit) & (values[count] < INFINITY)
        last = cells[at]
    return tree.hold(listed[:count], totals[:count])


cdef int export_dense(FieldSearcher searcher, FieldTree tree) except -1:
    array = empty(searcher.cells.count) if searcher.array is None else searcher.array
    cdef double* totals = <double*>data_of(array, sizeof(double))
    with nogil:
        searcher.write_totals(totals)
    searcher.array, searcher.totals = None, NULL
    searcher.low = searcher.high = 0
    return tree.hold(None, array)


cdef inline void fill_unreached(double* totals, int64_t count) noexcept nogil:
    """Fill with inf. A long copy writes memory without first reading it, which makes it faster than a loop."""
    cdef int64_t at
    for at in range(min(count, FILL_BLOCK)):
        totals[at] = INFINITY
    at = FILL_BLOCK
    while at < count:
        memcpy(totals + at, totals, min(count - at, FILL_BLOCK) * sizeof(double))
        at += FILL_BLOCK
