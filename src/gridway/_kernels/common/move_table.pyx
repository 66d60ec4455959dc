"""The description of moves that kernels read: where each move leads, and which cells must be open for it.

Corner rules, thin walls and long straight moves are all expressed as *ways*. A way is one route that a step could take
past the cells in between, and is a list of tests on the cells around the step's origin. Fast kernels do not evaluate
these during a search. They read each cell's *exits*: a bit for each allowed move, which already combines walls, edges,
ways and infinite `move_costs`.

Moves are in the order that kernels try them, straightest first. The backward step of a move leads to the cell from
which that move enters this one.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport abs, free
from libc.string cimport memcpy, memset

from gridway._kernels.common.buffers cimport zeroed
from gridway._kernels.common.cell_store cimport CLOSED, CellStore, base_states, state_at

cdef enum:
    CHUNK = 1 << 12


cdef inline int32_t place_along(int32_t at, int32_t size, int32_t reach, int32_t places) noexcept nogil:
    """Return the place of a row or column.

    Each one near an edge has its own. The rest share one, or two on hexagons.
    """
    if at < reach or size == places:
        return at
    return places - (size - at) if at >= size - reach else reach + (at - reach) % (places - 2 * reach)


cdef inline int32_t line_of_place(int32_t place, int32_t size, int32_t reach, int32_t places) noexcept nogil:
    return place if place < places - reach else size - (places - place)


@cython.final
cdef class MoveTable:
    """The moves of a grid. It is immutable, so all grids of one shape and kind can share it.

    Attributes:
        has_exits: Whether the moves are few and short enough for masks of exits and tables of deltas.
    """

    def __init__(self, size, wraps, int ndim, double shear, steps):
        """`size` and `wraps` are in 3-D. `steps` are from search.views.move_tables, by direction, parity and move."""
        cdef Step* step
        cdef uint32_t probed = 0
        cdef int at, test, probe
        self.space.size.z, self.space.size.y, self.space.size.x = size
        self.space.ndim, self.space.wraps, self.space.wraps_at_all = ndim, wraps, any(wraps)
        self.count, self.shear = len(steps) // 4, shear
        self.steps = <Step*>zeroed(len(steps), sizeof(Step))
        for at, (offset, column, length, passed, way_count, tests) in enumerate(steps):
            step = &self.steps[at]
            step.offset.z, step.offset.y, step.offset.x = offset
            step.column, step.length, step.passed, step.way_count = column, length, passed, way_count
            step.way_length = len(tests) // max(way_count, 1)
            for test, (probe, mask) in enumerate(tests):
                step.probes[test], step.masks[test] = probe, mask
                probed |= 1U << probe
            set_delta(step, self.space.size)
            self.reach.z = max(self.reach.z, abs(step.offset.z))
            self.reach.y = max(self.reach.y, abs(step.offset.y))
            self.reach.x = max(self.reach.x, abs(step.offset.x))
        self.columns = tuple([self.steps[at].column for at in range(self.count)])
        for probe in range(PROBES):
            if probed >> probe & 1:
                self.probes[self.probe_count] = probe
                self.probe_count += 1
            self.to_probes[probe].offset = Point(probe // 9 - 1, probe // 3 % 3 - 1, probe % 3 - 1)
            set_delta(&self.to_probes[probe], self.space.size)
        list_deltas(self)

    def __dealloc__(self):
        free(self.steps)
        free(self.deltas)

    cdef uint32_t exits_at(self, CellStore cells, int direction, int32_t cell) noexcept nogil:
        """Return a cell's exits in any version of the grid. A closed cell has none."""
        cdef Point here = point_in(&self.space, cell), there
        cdef const Step* steps = steps_from(self, direction, here.y)
        cdef uint8_t around[PROBES]
        cdef uint32_t exits = 0
        cdef int32_t target
        cdef int at
        if state_at(cells, cell) & CLOSED:
            return 0
        look_around(self, cells, cell, here, around)
        for at in range(self.count):
            target = target_of(&self.space, cell, here, &steps[at], &there)
            if target < 0 or state_at(cells, target) & CLOSED or not has_open_way(&steps[at], around):
                continue
            if not is_forbidden(self, cells, target if direction else cell, at):
                exits |= 1U << at
        return exits

    cdef int fill_exits(self, CellStore cells, int direction, uint8_t* exits, int64_t stride) except -1 nogil:
        """Write the exits of the unedited grid: for each cell a byte for every eight moves, `stride` bytes apart."""
        cdef Point size = self.space.size, reach = self.reach
        cdef int64_t row = size.x + 2 * reach.x, plane = row * (size.y + 2 * reach.y), z, y, x, line, rows, first
        cdef int64_t group = 1 if self.shear else max(CHUNK // row, 1)
        cdef uint8_t* states = <uint8_t*>zeroed(plane * (size.z + 2 * reach.z) + group * row, 1)
        cdef uint8_t* found = states + plane * (size.z + 2 * reach.z)
        cdef const uint8_t* origin
        cdef uint8_t* written
        cdef int byte, move
        pad_states(self, cells, states, row, plane)
        for z in range(size.z):
            y = 0
            while y < size.y:
                # Short rows are done together, borders and all, to keep the vector loops long.
                rows, first = min(group, size.y - y), (z * size.y + y) * size.x
                origin = states + (z + reach.z) * plane + (y + reach.y) * row + reach.x
                for byte in range((self.count + 7) // 8):
                    memset(found, 0, rows * row)
                    for move in range(8 * byte, min(8 * byte + 8, self.count)):
                        mark_step(
                            self, &steps_from(self, direction, <int32_t>y)[move], origin, row, plane,
                            rows * row - 2 * reach.x, 1 << (move & 7), found,
                        )
                    for line in range(rows):
                        written = exits + (first + line * size.x) * stride + byte
                        if stride == 1:
                            memcpy(written, found + line * row, size.x)
                        else:
                            for x in range(size.x):
                                written[x * stride] = found[line * row + x]
                y += rows
        free(states)
        if cells.move_costs:
            clear_forbidden(self, cells, direction, exits, stride)
        return 0

    cdef int list_affected(self, int32_t cell, int32_t* affected) noexcept nogil:
        """List the cells whose exits, in either direction, depend on this one. Return their number."""
        cdef Point here = point_in(&self.space, cell), there
        cdef const Step* step
        cdef int count = 1, at, direction
        affected[0] = cell
        for direction in range(2):
            for at in range(self.count):
                step = steps_from(self, direction, here.y) + at
                count = add_new(affected, count, target_of(&self.space, cell, here, step, &there))
        for at in range(self.probe_count):
            step = &self.to_probes[PROBES - 1 - self.probes[at]]
            count = add_new(affected, count, target_of(&self.space, cell, here, step, &there))
        return count

    cdef int place_of(self, Point at) noexcept nogil:
        cdef Point size = self.space.size
        cdef int place = place_along(at.z, size.z, self.reach.z, self.places.z)
        place = place * self.places.y + place_along(at.y, size.y, self.reach.y, self.places.y)
        return place * self.places.x + place_along(at.x, size.x, self.reach.x, self.places.x)

    cdef void fill_places(self, uint8_t* places, int64_t stride) noexcept nogil:
        cdef Point size = self.space.size
        cdef int32_t z, y, edge = min(self.reach.x, size.x)
        cdef int64_t x
        cdef int first
        for z in range(size.z):
            for y in range(size.y):
                first = self.place_of(Point(z, y, 0))
                for x in range(size.x):
                    places[x * stride] = first + edge
                for x in range(edge):
                    places[x * stride] = first + x
                    places[(size.x - 1 - x) * stride] = first + self.places.x - 1 - x
                places += size.x * stride

    def targets(self, CellStore cells, const int32_t[::1] origins, moves, bint backward=False, bint onto_walls=False):
        """Return the target of each move from each cell, or -1 if it is not allowed. Works for any moves and version.

        `moves` are positions in the Moves. With `onto_walls`, a step's origin and target need not be open.
        """
        cdef const int32_t[::1] ranks = np.argsort(self.columns).astype(np.int32)[moves]
        cdef int32_t[:, ::1] targets = np.full((origins.shape[0], ranks.shape[0]), -1, np.int32)
        cdef uint8_t closed = 0 if onto_walls else CLOSED
        cdef uint8_t around[PROBES]
        cdef const Step* step
        cdef Point here, there
        cdef int32_t cell, target
        cdef Py_ssize_t at, move
        with nogil:
            for at in range(origins.shape[0]):
                cell = origins[at]
                if state_at(cells, cell) & closed:
                    continue
                here = point_in(&self.space, cell)
                look_around(self, cells, cell, here, around)
                for move in range(ranks.shape[0]):
                    step = steps_from(self, backward, here.y) + ranks[move]
                    target = target_of(&self.space, cell, here, step, &there)
                    if target >= 0 and not state_at(cells, target) & closed and has_open_way(step, around):
                        if not is_forbidden(self, cells, target if backward else cell, ranks[move]):
                            targets[at, move] = target
        return targets.base

    def exits(self, CellStore cells, bint backward=False):
        """Return the exits of the unedited grid, as rows of bytes with the lowest bit first."""
        cdef uint8_t[:, ::1] exits = np.empty((cells.count, (self.count + 7) // 8), np.uint8)
        if not self.has_exits:
            raise ValueError("these moves have no masks of exits")
        self.fill_exits(cells, backward, &exits[0, 0], exits.shape[1])
        return exits.base


cdef inline void set_delta(Step* step, Point size) noexcept nogil:
    # A delta that overflows belongs to a move too long to land inside, and is never read.
    step.delta = <int32_t>((<int64_t>step.offset.z * size.y + step.offset.y) * size.x + step.offset.x)


cdef inline int add_new(int32_t* cells, int count, int32_t cell) noexcept nogil:
    cdef int at
    for at in range(count):
        if cells[at] == cell:
            return count
    cells[count] = cell
    return count + (cell >= 0)


cdef inline bint is_forbidden(MoveTable table, CellStore cells, int64_t origin, int move) noexcept nogil:
    return cells.move_costs != NULL and cells.move_costs[origin * table.count + table.steps[move].column] == INFINITY


cdef int list_deltas(MoveTable table) except -1:
    cdef Point size = table.space.size, reach = table.reach, here, there
    cdef Point places = Point(
        min(size.z, 2 * reach.z + 1), min(size.y, 2 * reach.y + 1 + (table.shear != 0)), min(size.x, 2 * reach.x + 1)
    )
    cdef double padded = (size.z + 2.0 * reach.z) * (size.y + 2.0 * reach.y) * (size.x + 2.0 * reach.x)
    cdef int32_t cell, target
    cdef int32_t* delta
    cdef int direction, place, move
    table.has_exits = (
        table.count <= MAX_EXITS and <int64_t>places.z * places.y * places.x <= MAX_PLACES
        and padded <= 9.0 * size.z * size.y * size.x + CHUNK
    )
    if not table.has_exits:
        return 0
    table.places, table.place_count = places, places.z * places.y * places.x
    delta = <int32_t*>zeroed(2 * table.place_count * table.count, sizeof(int32_t))
    table.deltas = delta
    for direction in range(2):
        for place in range(table.place_count):
            here = split(place, places.y * places.x, places.x, 3)
            here.z = line_of_place(here.z, size.z, reach.z, places.z)
            here.y = line_of_place(here.y, size.y, reach.y, places.y)
            here.x = line_of_place(here.x, size.x, reach.x, places.x)
            cell = (here.z * size.y + here.y) * size.x + here.x
            for move in range(table.count):
                target = target_of(&table.space, cell, here, &steps_from(table, direction, here.y)[move], &there)
                delta[0] = 0 if target < 0 else target - cell
                delta += 1
    return 0


cdef void pad_states(MoveTable table, CellStore cells, uint8_t* states, int64_t row, int64_t plane) noexcept nogil:
    """Copy the states of the unedited grid inside a border, which is closed or, on a wrapped axis, repeats the grid."""
    cdef Point size = table.space.size, reach = table.reach, at
    cdef int32_t z, y, x, first
    cdef uint8_t* line
    for z in range(-reach.z, size.z + reach.z):
        for y in range(-reach.y, size.y + reach.y):
            at, line = Point(z, y, 0), states + (z + reach.z) * plane + (y + reach.y) * row + reach.x
            first = (z * size.y + y) * size.x if is_inside(&table.space, at) else wrap_around(&table.space, &at)
            if first < 0:
                memset(line - reach.x, CLOSED, row)
                continue
            base_states(cells, first, size.x, line)
            for x in range(reach.x):
                line[-1 - x] = line[wrapped(-1 - x, size.x)] if table.space.wraps[2] else CLOSED
                line[size.x + x] = line[x % size.x] if table.space.wraps[2] else CLOSED


cdef void mark_short_step(
    MoveTable table, const Step* step, const uint8_t* states, int64_t row, int64_t plane, int64_t count, uint8_t bit,
    uint8_t* found
) noexcept nogil:
    """As `mark_step`, in one pass, for a step of at most two tests."""
    cdef const uint8_t* target = states + step.offset.z * plane + step.offset.y * row + step.offset.x
    cdef const uint8_t* probed[2]
    cdef uint8_t masks[2]
    cdef uint8_t first, second, shut
    cdef bint needs_both = step.way_count < 2
    cdef int64_t at
    cdef Point offset
    for at in range(2):
        probed[at], masks[at] = states, 0
        if at < step.way_count * step.way_length:
            offset, masks[at] = table.to_probes[step.probes[at]].offset, step.masks[at]
            probed[at] += offset.z * plane + offset.y * row + offset.x
    for at in range(count):
        first, second = probed[0][at] & masks[0], probed[1][at] & masks[1]
        shut = (states[at] | target[at]) & CLOSED | (first | second if needs_both else min(first, second))
        found[at] |= 0 if shut else bit


cdef void mark_step(
    MoveTable table, const Step* step, const uint8_t* states, int64_t row, int64_t plane, int64_t count, uint8_t bit,
    uint8_t* found
) noexcept nogil:
    """Add a bit to `found` for each of a run of cells from which the step is allowed."""
    cdef uint8_t shut[CHUNK]
    cdef uint8_t has_way[CHUNK]
    cdef const uint8_t* probed
    cdef int64_t at, length
    cdef uint8_t mask
    cdef int way, test
    cdef Point offset
    if step.way_count * step.way_length <= 2:
        mark_short_step(table, step, states, row, plane, count, bit, found)
        return
    while count > 0:
        length = min(count, <int64_t>CHUNK)
        memset(has_way, 0 if step.way_count else bit, length)
        for way in range(step.way_count):
            memset(shut, 0, length)
            for test in range(way * step.way_length, (way + 1) * step.way_length):
                offset, mask = table.to_probes[step.probes[test]].offset, step.masks[test]
                probed = states + offset.z * plane + offset.y * row + offset.x
                for at in range(length):
                    shut[at] |= probed[at] & mask
            for at in range(length):
                has_way[at] |= 0 if shut[at] else bit
        probed = states + step.offset.z * plane + step.offset.y * row + step.offset.x
        for at in range(length):
            found[at] |= has_way[at] & -<uint8_t>((states[at] | probed[at]) & CLOSED == 0)
        states, found, count = states + length, found + length, count - length


cdef void clear_forbidden(
    MoveTable table, CellStore cells, int direction, uint8_t* exits, int64_t stride
) noexcept nogil:
    cdef Point here, there
    cdef const Step* step
    cdef int64_t cell, target
    cdef int move
    for cell in range(cells.count):
        for move in range(table.count):
            if is_forbidden(table, cells, cell, move):
                target = cell
                if direction == BACKWARD:
                    here = point_in(&table.space, <int32_t>cell)
                    step = steps_from(table, FORWARD, here.y) + move
                    target = target_of(&table.space, <int32_t>cell, here, step, &there)
                if target >= 0:
                    exits[target * stride + move // 8] &= ~(1 << (move & 7))
