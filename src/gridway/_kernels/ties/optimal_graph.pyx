"""The graph of all optimal routes: counting them, and finding the first in an order of moves.

Every path in the graph from a start to an end is an optimal route, and every node leads to an end. So a cycle in it
costs nothing. A `FieldGraph` reads its steps from a backward field, and a `ListedGraph` is given them.

Counting takes the nodes in topological order (Kahn, 1962). A node adds its count to its successors and frees it, so
only the front holds big integers. The first route takes the first step out of each node, and Brent's method detects
whether that leads into a cycle.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc

from gridway._kernels.common.buffers cimport Stack, make_room, stack_up
from gridway._kernels.common.cell_store cimport CellStore
from gridway._kernels.common.crossing cimport mean_by_steps
from gridway._kernels.common.interruptible cimport Meter, spend
from gridway._kernels.common.move_table cimport (
    FORWARD, PROBES, MoveTable, Space, Step, first_portal, has_open_way, look_around, point_in, steps_from, target_of
)
from gridway._kernels.common.points cimport Point
from gridway._kernels.common.surface cimport Surface, on_surface
from gridway._kernels.rules.rule_searcher cimport BY_PORTAL, PORTAL


class ZeroCostCycle(Exception):
    """The optimal routes contain a cycle of zero cost. The argument is a node on it."""


# A big integer. Its limbs follow it in memory, lowest first.
cdef struct Count:
    uint32_t size, capacity

cdef struct Choice:
    int64_t rank
    int32_t target, move


cdef inline uint64_t* limbs_of(Count* count) noexcept nogil:
    return <uint64_t*>(count + 1)


cdef int add_to(Count** total, const uint64_t* limbs, uint32_t size) except -1 nogil:
    """Add a big integer to a total. A NULL total counts as zero."""
    cdef Count* count = total[0]
    cdef uint32_t at, known = count.size if count else 0, longest = max(known, size)
    cdef uint64_t carry = 0, partial
    if count == NULL or count.capacity <= longest:
        count = <Count*>realloc(count, sizeof(Count) + (<size_t>longest + 2) * sizeof(uint64_t))
        if count == NULL:
            with gil:
                raise MemoryError("no memory is left for the count")
        total[0], count.capacity = count, longest + 2
    cdef uint64_t* own = limbs_of(count)
    for at in range(min(known, size)):
        partial = own[at] + limbs[at]
        own[at] = partial + carry
        carry = (partial < limbs[at]) | (own[at] < partial)
    for at in range(min(known, size), longest):
        own[at] = (limbs[at] if known < size else own[at]) + carry
        carry &= own[at] == 0
    own[longest], count.size = carry, longest + <uint32_t>carry
    return 0


cdef class OptimalGraph:
    """The base class of both graphs. It is not thread-safe."""

    cdef const int32_t[::1] starts
    cdef const uint8_t[::1] is_end
    cdef Stack steps  # Pairs of a target node and the move to it: a column, BY_PORTAL or BY_WAIT.
    cdef Stack queue
    cdef Meter meter

    def __dealloc__(self):
        free(self.steps.cells)
        free(self.queue.cells)

    cdef int list_steps(self, int32_t node) except -1 nogil:
        """Fill `steps`."""
        return 0

    cdef int32_t cell_of(self, int32_t node) noexcept nogil:
        return node

    cdef inline int add_step(self, int32_t target, int32_t move) except -1 nogil:
        make_room(&self.steps, 2)
        self.steps.cells[self.steps.count], self.steps.cells[self.steps.count + 1] = target, move
        self.steps.count += 2
        return 0

    cdef inline size_t list_targets(self, int32_t node, uint8_t* is_listed) except? 0 nogil:
        """Put the distinct targets of a node's steps at the front of `steps`, and return how many there are."""
        cdef size_t at, count = 0
        cdef int32_t target
        self.list_steps(node)
        for at in range(self.steps.count // 2):
            target = self.steps.cells[2 * at]
            self.steps.cells[count] = target
            count += not is_listed[target]
            is_listed[target] = True
        for at in range(count):
            is_listed[self.steps.cells[at]] = False
        return count

    def count_paths(self):
        """The number of sequences of nodes from a start to an end. The starts must be distinct."""
        cdef size_t nodes = self.is_end.shape[0], reached = 0, done = 0, at, targets
        # For each node reached: one more than the number of its predecessors that are still to be added.
        cdef int32_t[::1] waiting = np.zeros(nodes, np.int32)
        cdef uint8_t[::1] is_listed = np.zeros(nodes, np.uint8)
        cdef Count** counts = <Count**>calloc(nodes + 1, sizeof(Count*))
        cdef Count* count
        cdef uint64_t one = 1
        cdef int32_t node, target
        if counts == NULL:
            raise MemoryError("no memory is left for the count")
        try:
            with nogil:
                self.queue.count = 0
                for at in range(<size_t>self.starts.shape[0]):
                    waiting[self.starts[at]] = 1
                    stack_up(&self.queue, self.starts[at])
                while reached < self.queue.count:
                    for at in range(self.list_targets(self.queue.cells[reached], &is_listed[0])):
                        target = self.steps.cells[at]
                        if waiting[target] == 0:
                            waiting[target] = 1
                            stack_up(&self.queue, target)
                        waiting[target] += 1
                    reached += 1

                self.queue.count = 0
                for at in range(<size_t>self.starts.shape[0]):
                    add_to(&counts[self.starts[at]], &one, 1)
                    if waiting[self.starts[at]] == 1:
                        stack_up(&self.queue, self.starts[at])
                while done < self.queue.count:
                    node = self.queue.cells[done]
                    count, targets = counts[node], self.list_targets(node, &is_listed[0])
                    spend(&self.meter, count.size * targets // 4)
                    if self.is_end[node]:
                        add_to(&counts[nodes], limbs_of(count), count.size)
                    for at in range(targets):
                        target = self.steps.cells[at]
                        waiting[target] -= 1
                        if waiting[target] == 1:
                            stack_up(&self.queue, target)
                        if counts[target] == NULL and counts[node] != NULL:
                            counts[target], counts[node] = count, NULL  # Moving it saves a copy.
                        else:
                            add_to(&counts[target], limbs_of(count), count.size)
                    free(counts[node])
                    counts[node] = NULL
                    done += 1
            if done < reached:
                raise ZeroCostCycle(self.node_on_cycle(np.flatnonzero(waiting.base > 1).astype(np.int32)))
            if counts[nodes] == NULL:
                return 0
            limbs = np.asarray(<uint64_t[:counts[nodes].size]>limbs_of(counts[nodes]))
            return int.from_bytes(limbs.astype("<u8").tobytes(), "little")
        finally:
            free(counts[nodes])
            for at in range(nodes if done < reached else 0):
                free(counts[at])
            free(counts)

    cdef int32_t node_on_cycle(self, const int32_t[::1] unfinished) except -1:
        """Each of these nodes has a predecessor among them, so going back for long enough ends on a cycle."""
        cdef int32_t[::1] parents = np.zeros(self.is_end.shape[0], np.int32)
        cdef int32_t node = unfinished[0]
        cdef Py_ssize_t at
        cdef size_t step
        for at in range(unfinished.shape[0]):
            self.list_steps(unfinished[at])
            for step in range(self.steps.count // 2):
                parents[self.steps.cells[2 * step]] = unfinished[at]
        for _ in range(unfinished.shape[0]):
            node = parents[node]
        return node

    cdef Choice first_step(self, int32_t node, const int32_t[::1] ranks) except * nogil:
        cdef Choice first = Choice(INT64_MAX, -1, 0), step
        cdef size_t at
        self.list_steps(node)
        for at in range(self.steps.count // 2):
            step.target, step.move = self.steps.cells[2 * at], self.steps.cells[2 * at + 1]
            if step.move >= 0:
                step.rank = ranks[step.move]
            else:
                step.rank = ranks.shape[0] + self.cell_of(step.target) if step.move == BY_PORTAL else INT64_MAX - 1
            if step.rank < first.rank:
                first = step
        if first.target < 0:
            with gil:
                raise AssertionError("an optimal route has a dead end")
        return first

    def first_path(self, const int32_t[::1] ranks):
        """The lexicographically first path, as rows of a node and the move into it. There must be a start.

        `ranks` orders the moves, by column. Portals follow, by the cell that they lead to, and then a wait.
        Among starts whose paths have the same moves, the earliest wins.
        """
        # For each start that is still a candidate: that start, its node now, and its node at the last checkpoint.
        cdef int32_t[:, ::1] walkers = np.repeat(np.asarray(self.starts)[:, None], 3, axis=1)
        cdef int64_t alive = walkers.shape[0], steps = 0, kept, at, min_rank
        cdef int32_t winner = -1
        cdef Choice step
        with nogil:
            while True:
                for at in reversed(range(alive)):
                    if self.is_end[walkers[at, 1]]:
                        winner = walkers[at, 0]
                if winner >= 0:
                    break
                min_rank, kept, steps = INT64_MAX, 0, steps + 1
                for at in range(alive):
                    step = self.first_step(walkers[at, 1], ranks)
                    if step.rank < min_rank:
                        min_rank, kept = step.rank, 0
                    if step.rank == min_rank:
                        walkers[kept, 0], walkers[kept, 1] = walkers[at, 0], step.target
                        walkers[kept, 2] = walkers[at, 2]
                        kept += 1
                alive = kept
                for at in range(alive):
                    if walkers[at, 1] == walkers[at, 2]:
                        with gil:
                            raise ZeroCostCycle(walkers[at, 1])
                    if steps & (steps - 1) == 0:
                        walkers[at, 2] = walkers[at, 1]
        cdef int32_t[:, ::1] path = np.full((steps + 1, 2), [winner, BY_PORTAL], np.int32)
        with nogil:
            for at in range(steps):
                step = self.first_step(path[at, 0], ranks)
                path[at + 1, 0], path[at + 1, 1] = step.target, step.move
        return path.base


@cython.final
cdef class ListedGraph(OptimalGraph):
    cdef const int32_t[:, ::1] arcs
    cdef const int32_t[::1] cells
    cdef int64_t[::1] latest, earlier  # Each node's arcs, as a linked list.

    def __init__(self, starts, is_end, const int32_t[:, ::1] arcs, cells):
        """An arc is a node, a target and a move. `cells` has the cell of each node."""
        cdef int64_t arc
        self.starts, self.is_end, self.arcs, self.cells = starts, is_end, arcs, cells
        self.latest, self.earlier = np.full(len(is_end), -1, np.int64), np.empty(len(arcs), np.int64)
        for arc in range(arcs.shape[0]):
            self.earlier[arc], self.latest[arcs[arc, 0]] = self.latest[arcs[arc, 0]], arc

    cdef int32_t cell_of(self, int32_t node) noexcept nogil:
        return self.cells[node]

    cdef int list_steps(self, int32_t node) except -1 nogil:
        cdef int64_t arc = self.latest[node]
        self.steps.count = 0
        while arc >= 0:
            self.add_step(self.arcs[arc, 1], self.arcs[arc, 2])
            arc = self.earlier[arc]
        return spend(&self.meter, 1 + self.steps.count)


@cython.final
cdef class FieldGraph(OptimalGraph):
    """Its nodes are cells. A step is optimal if the distance to the goals falls by its cost, to within `tolerance`."""

    cdef const double[::1] distance, lengths, costs, move_costs, portal_costs
    cdef const int32_t[::1] portal_starts, portal_ends
    cdef const uint8_t[::1] terrain
    cdef CellStore cells
    cdef MoveTable table
    cdef Surface surface
    cdef double tolerance
    cdef bint blends_costs

    def __init__(self, starts, is_end, tables, CellStore cells, distance, double tolerance):
        self.starts, self.is_end, self.cells, self.distance, self.tolerance = starts, is_end, cells, distance, tolerance
        self.table, self.lengths, self.surface = tables.moves, tables.lengths, tables.surface
        self.costs, self.move_costs, self.blends_costs = tables.costs, tables.move_costs, tables.blends_costs
        self.terrain = tables.terrain
        self.portal_starts, self.portal_ends, self.portal_costs = tables.portals

    cdef int list_steps(self, int32_t node) except -1 nogil:
        cdef const Space* space = &self.table.space
        cdef Point here = point_in(space, node), there
        cdef const Step* steps = steps_from(self.table, FORWARD, here.y)
        cdef double max_total = self.distance[node] + self.tolerance, step_cost
        cdef uint8_t around[PROBES]
        cdef int32_t target, move
        cdef Py_ssize_t portal
        self.steps.count = 0
        if self.is_end[node]:
            return 0
        look_around(self.table, self.cells, node, here, around)
        for move in range(self.table.count):
            target = target_of(space, node, here, steps + move, &there)
            if target < 0 or self.distance[target] > max_total or not has_open_way(steps + move, around):
                continue
            step_cost = self.lengths[move]
            if self.move_costs.shape[0]:
                step_cost *= self.move_costs[<int64_t>node * self.table.count + steps[move].column]
                if not step_cost < INFINITY:
                    continue
            if self.blends_costs:
                step_cost *= mean_by_steps(&self.costs[0], space, steps, move, node, here)
            elif self.costs.shape[0]:
                step_cost *= self.costs[target]
            if self.surface is not None:
                step_cost = on_surface(&self.surface.data, step_cost, space, steps, move, False, node, here)
            if step_cost + self.distance[target] <= max_total:
                self.add_step(target, steps[move].column)
        if self.terrain[node] & PORTAL:
            portal = first_portal(self.portal_starts, node)
            while portal < self.portal_starts.shape[0] and self.portal_starts[portal] == node:
                if self.portal_costs[portal] + self.distance[self.portal_ends[portal]] <= max_total:
                    self.add_step(self.portal_ends[portal], BY_PORTAL)
                portal += 1
        return spend(&self.meter, self.table.count + self.steps.count)
