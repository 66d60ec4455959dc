"""Line of sight and path smoothing. Finds the cells under the line between two cell centres with integers only.

Along an axis of span n, the line crosses its kth border at (2k + 1) / 2n of its length. Where it crosses several at
once, it passes an edge or a corner. That is allowed only if a chain of open cells with open sides leads around it.
"""

import numpy as np

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t

from gridway._kernels.common.cell_store cimport CellStore, cost_at, state_at
from gridway._kernels.common.interruptible cimport Meter, spend

cdef enum:
    PROBES = 3  # More would shorten a line little, and take longer than finding its path.

cdef object empty = np.empty


cdef bint is_passable(
    CellStore cells, int32_t cell, const int32_t* strides, const uint8_t* sides, int axes
) noexcept nogil:
    """Whether open cells and sides lead from this cell to that a step away along each of some axes, given as bits."""
    cdef uint8_t state = state_at(cells, cell)
    cdef int axis
    for axis in range(3):
        if axes >> axis & 1 and not state & sides[axis]:
            if axes == 1 << axis or cost_at(cells, cell + strides[axis]) < INFINITY and is_passable(
                cells, cell + strides[axis], strides, sides, axes ^ 1 << axis
            ):
                return True
    return False


cdef inline double mean_cost(
    CellStore cells, const int64_t* start, const int64_t* end, int ndim, bint uses_costs
) noexcept nogil:
    """Return the mean cost under a line, or inf if it is blocked. Without costs it is 0, and its ends count as open."""
    cdef int64_t turns[3]  # When each axis next crosses a border, as a share of `whole`.
    cdef int64_t paces[3]
    cdef int32_t strides[3]
    cdef uint8_t sides[3]  # The bit of the side by which the line leaves a cell along each axis.
    cdef int64_t whole = 2, now, before = 0
    cdef int32_t cell = 0, last = 0, stride = 1, step
    cdef double total = 0, cost
    cdef int axis, axes
    for axis in reversed(range(ndim)):
        paces[axis] = end[axis] - start[axis] if end[axis] > start[axis] else start[axis] - end[axis]
        strides[axis] = stride if end[axis] > start[axis] else -stride
        if ndim == 2:
            sides[axis] = 4 >> axis if end[axis] > start[axis] else 1 << 3 * axis
        else:
            sides[axis] = 32 >> axis if end[axis] > start[axis] else 1 << axis
        cell, last = cell + <int32_t>start[axis] * stride, last + <int32_t>end[axis] * stride
        stride *= cells.shape[axis]
        whole *= max(paces[axis], 1)
    for axis in range(ndim):
        paces[axis] = whole // paces[axis] if paces[axis] else 0
        turns[axis] = paces[axis] // 2 if paces[axis] else INT64_MAX
    cost = cost_at(cells, cell)
    while cell != last:
        now, step, axes = min(turns[0], turns[1]), 0, 0
        if ndim == 3:
            now = min(now, turns[2])
        for axis in range(ndim):
            axes |= (turns[axis] == now) << axis
            step += strides[axis] & -<int32_t>(turns[axis] == now)
            turns[axis] += paces[axis] & -<int64_t>(turns[axis] == now)
        if (axes & (axes - 1) or cells.has_thin_walls) and not is_passable(cells, cell, strides, sides, axes):
            return INFINITY
        if uses_costs:
            total, before = total + cost * (now - before), now
        cell += step
        cost = cost_at(cells, cell)
        if cost == INFINITY and cell != last:
            return INFINITY
    return (total + cost * (whole - before)) / whole if uses_costs else 0


cdef bint is_clear(const uint8_t* walls, int64_t width, const int64_t* start, const int64_t* end) noexcept nogil:
    """Return whether a line is clear: a faster `mean_cost` for 2-D grids with only walls."""
    cdef int64_t major = end[1] - start[1], minor = end[0] - start[0], ahead = 1, aside = width, error
    cdef const uint8_t* last = walls + end[0] * width + end[1]
    if major * major < minor * minor:
        major, minor, ahead, aside = minor, major, aside, ahead
    if major < 0:
        major, ahead = -major, -ahead
    if minor < 0:
        minor, aside = -minor, -aside
    # The sign of `error` says whether the line crosses its next border on the minor axis before that on the major.
    walls, error = walls + start[0] * width + start[1], minor - major
    while walls != last:
        if error == 0:
            if walls[ahead] and walls[aside]:
                return False
        elif error > 0 and walls[aside]:
            return False
        if error >= 0:
            walls, error = walls + aside, error - 2 * major
        walls, error = walls + ahead, error + 2 * minor
        if walls[0] and walls != last:
            return False
    return True


cdef double line_cost(CellStore cells, const int64_t* start, const int64_t* end, bint uses_costs) noexcept nogil:
    if cells.ndim == 2 and not (uses_costs or cells.edited_cells or cells.costs or cells.narrow_costs or cells.sides):
        return 0 if is_clear(cells.walls, cells.shape[1], start, end) else INFINITY
    # Constant arguments let the compiler unroll the commonest cases.
    if cells.ndim == 3:
        return mean_cost(cells, start, end, 3, uses_costs)
    return mean_cost(cells, start, end, 2, True) if uses_costs else mean_cost(cells, start, end, 2, False)


def are_in_sight(CellStore cells, const int64_t[:, ::1] starts, const int64_t[:, ::1] ends):
    cdef uint8_t[::1] seen = empty(starts.shape[0], np.uint8)
    cdef Meter meter = Meter(0, False)
    cdef Py_ssize_t pair
    with nogil:
        for pair in range(starts.shape[0]):
            seen[pair] = line_cost(cells, &starts[pair, 0], &ends[pair, 0], False) < INFINITY
            spend(&meter, 256)
    return seen.base.view(bool)


cdef class Smoother:
    """Smooths one route. `turns` are the steps at which it bends, and `totals` are its costs up to each turn."""

    cdef CellStore cells
    cdef const int64_t[:, ::1] route
    cdef int64_t[::1] turns
    cdef double[::1] totals
    cdef double spacing[3]
    cdef bint uses_costs
    cdef Meter meter

    cdef double length(self, int64_t one, int64_t other) noexcept nogil:
        cdef double squares = 0
        cdef int axis
        for axis in range(self.cells.ndim):
            squares += ((self.route[other, axis] - self.route[one, axis]) * self.spacing[axis]) ** 2
        return sqrt(squares)

    cdef double cost(self, int64_t one, int64_t other) noexcept nogil:
        cdef double mean = line_cost(self.cells, &self.route[one, 0], &self.route[other, 0], self.uses_costs)
        return mean * self.length(one, other)

    cdef bint is_shortcut(self, int64_t first, int64_t last) except -1 nogil:
        cdef double cost = self.cost(self.turns[first], self.turns[last])
        spend(&self.meter, self.turns[last] - self.turns[first])
        return cost <= (self.totals[last] - self.totals[first]) * (1 + 1e-12) if self.uses_costs else cost < INFINITY

    cdef int64_t farthest_shortcut(self, int64_t first, int64_t last) except -1 nogil:
        """Return a far turn, up to `last`, that a line reaches from `first`. This is an exponential search."""
        cdef int64_t good = first + 1, stride = 2
        while good < last and self.is_shortcut(first, min(good + stride, last)):
            good, stride = min(good + stride, last), 4 * stride
        while stride > 1:
            stride //= 2
            if good + stride < last and self.is_shortcut(first, good + stride):
                good += stride
        return good

    cdef void delay_turn(self, int64_t first, int64_t turn) noexcept nogil:
        """On a uniform-cost grid, move a turn forward along the next run while it stays visible from `first`."""
        cdef int64_t hidden = self.turns[turn + 1], middle, _probe
        for _probe in range(PROBES):
            middle = (self.turns[turn] + hidden) // 2
            if middle > self.turns[turn] and self.cost(self.turns[first], middle) < INFINITY:
                self.turns[turn] = middle
            else:
                hidden = middle


def is_on_open_cells(CellStore cells, const int64_t[:, ::1] route):
    cdef int64_t step, cell
    cdef int axis
    if route.shape[1] != cells.ndim:
        return False
    for step in range(route.shape[0]):
        cell = 0
        for axis in range(cells.ndim):
            if not 0 <= route[step, axis] < cells.shape[axis]:
                return False
            cell = cell * cells.shape[axis] + route[step, axis]
        if cost_at(cells, <int32_t>cell) == INFINITY:
            return False
    return True


def smoothed(CellStore cells, const int64_t[:, ::1] route, pinned, spacing, bint uses_costs):
    """Smooth a route that lies within the grid. Return the cells that are kept, as points, and the new length.

    `pinned` lists steps that must be kept, in order and ending with the last.
    """
    cdef Smoother smoother = Smoother.__new__(Smoother)
    cdef int64_t[::1] turns = empty(route.shape[0], np.int64)
    cdef int64_t count = 1, step, pin, first, last, begun = 0
    cdef double length = 0, cost
    cdef int axis, ndim = cells.ndim
    cdef bint bends
    smoother.cells, smoother.route, smoother.turns, smoother.uses_costs = cells, route, turns, uses_costs
    for axis in range(ndim):
        smoother.spacing[axis] = spacing[axis]
    if uses_costs:
        smoother.totals = np.zeros(route.shape[0])
    turns[0] = 0
    for pin in pinned:
        first, last = count - 1, count - 1
        for step in range(begun + 1, pin + 1):
            bends = step == pin
            for axis in range(0 if bends else ndim):
                bends |= route[step + 1, axis] - route[step, axis] != route[step, axis] - route[step - 1, axis]
            turns[last + 1] = step
            last += bends
        for step in range(first + 1, last + 1 if uses_costs else 0):
            # Moves that cut corners may pass where no line does. Such steps stay, unless a line is clearly cheaper.
            cost = smoother.cost(turns[step - 1], turns[step])
            smoother.totals[step] = smoother.totals[step - 1] + (cost if cost < INFINITY else 0)
        while first < last:
            step = smoother.farthest_shortcut(first, last)
            if step < last and not uses_costs:
                smoother.delay_turn(first, step)
            length += smoother.length(turns[first], turns[step])
            turns[count], first = turns[step], step
            count += 1
        begun = pin
        if uses_costs:
            smoother.totals[count - 1] = 0
    cdef double[:, ::1] points = empty((count, ndim))
    for step in range(count):
        for axis in range(ndim):
            points[step, axis] = route[turns[step], axis]
    return points.base, length
