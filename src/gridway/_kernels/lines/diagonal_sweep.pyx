"""Field of view among thin walls. Each quadrant is swept one diagonal of cells at a time.

Cones over rows of bits cannot see the sides of cells, so thin walls need this separate sweep.

A ray that goes y down for x across is the number y / (x + y). On diagonal k, where rows and columns from the eye add
up to k, the cell of row r lies under the rays from (r - 1/2) / k to (r + 1/2) / k. Its far corner, (r + 1/2) / (k + 1),
separates the rays that leave it sideways from those that leave it downward. The ray through that corner does both, so
it passes a post if either way round is open. Equal quotients of small numbers are equal floats, so all tests are exact.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free

from gridway._kernels.common.buffers cimport grown
from gridway._kernels.common.cell_store cimport CLOSED, CellStore, state_at
from gridway._kernels.common.interruptible cimport Meter, spend

cdef struct Beam:
    int32_t row  # Of the cell that it enters.
    double low, high

cdef struct Beams:
    Beam* items
    size_t count, capacity


cdef inline int add_beam(Beams* beams, int32_t row, double low, double high) except -1 nogil:
    """Beams come in order, and those that touch in one cell are joined."""
    if low > high:
        return 0
    if beams.count and beams.items[beams.count - 1].row == row and beams.items[beams.count - 1].high >= low:
        beams.items[beams.count - 1].high = max(beams.items[beams.count - 1].high, high)
        return 0
    if beams.count == beams.capacity:
        beams.items = <Beam*>grown(beams.items, &beams.capacity, beams.count + 1, sizeof(Beam))
    beams.items[beams.count] = Beam(row, low, high)
    beams.count += 1
    return 0


cdef int sweep(
    CellStore cells, int32_t eye, int down, int right, double squared_radius, uint8_t* seen, Beams* now, Beams* then
) except -1 nogil:
    cdef int32_t width = cells.shape[1], diagonal = 0, cell
    cdef int32_t rows = cells.shape[0] - eye // width if down > 0 else eye // width + 1
    cdef int32_t cols = width - eye % width if right > 0 else eye % width + 1
    cdef uint8_t below = 4 if down > 0 else 1, beside = 2 if right > 0 else 8, state
    cdef Meter meter = Meter(0, False)
    cdef int64_t row, col
    cdef double corner
    cdef Beam beam
    cdef size_t at
    add_beam(now, 0, 0, 1)
    while now.count:
        for at in range(now.count):
            beam = now.items[at]
            row, col = beam.row, diagonal - beam.row
            if row >= rows or col >= cols or row * row + col * col > squared_radius:
                continue
            cell = eye + <int32_t>(row * down * width + col * right)
            state = state_at(cells, cell)
            if diagonal and state & CLOSED:
                seen[cell] |= beam.high > (row - 0.5) / diagonal and beam.low < (row + 0.5) / diagonal
                continue
            seen[cell] |= diagonal == 0 or beam.low <= <double>row / diagonal <= beam.high
            corner = (row + 0.5) / (diagonal + 1)
            if not state & beside:
                add_beam(then, beam.row, beam.low, min(beam.high, corner))
            if not state & below:
                add_beam(then, beam.row + 1, max(beam.low, corner), beam.high)
        spend(&meter, now.count)
        now.count = 0
        now, then, diagonal = then, now, diagonal + 1
    return 0


def visible_among_thin_walls(CellStore cells, int32_t eye, double radius):
    """Return a mask of the cells that are visible from `eye`, which is treated as open."""
    cdef uint8_t[:, ::1] seen = np.zeros((cells.shape[0], cells.shape[1]), np.uint8)
    cdef Beams now = Beams(NULL, 0, 0), then = Beams(NULL, 0, 0)
    cdef double squared_radius = radius * radius * (1 + 1e-15)
    cdef int quadrant
    try:
        with nogil:
            for quadrant in range(4):
                sweep(cells, eye, (quadrant & 2) - 1, (quadrant & 1) * 2 - 1, squared_radius, &seen[0, 0], &now, &then)
    finally:
        free(now.items)
        free(then.items)
    return seen.base.view(bool)
