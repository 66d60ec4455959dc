"""The loops that make mazes, and the random numbers that drive them.

The numbers are SplitMix64's, in integers alone, so a seed means the same everywhere. A perfect maze is a tree over
a lattice of rooms, in which each room holds the way to its parent: north, east, south or west, from 0.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free

from gridway._kernels.common.buffers cimport Stack, stack_up
from gridway._kernels.common.interruptible cimport Meter, spend
from gridway._kernels.common.random cimport random_word

cdef enum:
    WAY = 3  # The bits of a room that hold its way.
    ROOT = 4
    FRESH = 8  # Set until the room joins the tree.
    OUTSIDE = 16


cdef inline void set_steps(int64_t* steps, int64_t width) noexcept nogil:
    steps[0], steps[1], steps[2], steps[3] = -width, 1, width, -1


cdef inline uint64_t draw_below(uint64_t* state, uint64_t bound) noexcept nogil:
    """Scale 32 bits to the bound, and draw again on the few values that would favour some results."""
    cdef uint64_t scaled
    while True:
        scaled = (random_word(state) >> 32) * bound
        if scaled & 0xFFFFFFFFULL >= bound or scaled & 0xFFFFFFFFULL >= 0x100000000ULL % bound:
            return scaled >> 32


cdef inline bint draw_chance(uint64_t* state, double chance) noexcept nogil:
    # Both sides are exact as doubles.
    return <double><int64_t>(random_word(state) >> 11) < chance * 9007199254740992.0


cdef inline int open_sides(const uint8_t[::1] walls, int64_t cell, const int64_t* steps) noexcept nogil:
    return 4 - walls[cell + steps[0]] - walls[cell + steps[1]] - walls[cell + steps[2]] - walls[cell + steps[3]]


cdef class RandomStream:
    """A stream of random numbers, for one thread."""

    cdef uint64_t state

    def __init__(self, uint64_t seed):
        self.state = seed

    def below(self, uint64_t bound):
        """A whole number from 0, for a bound from 1 to 2³²."""
        return draw_below(&self.state, bound)

    def scatter(self, int64_t rows, int64_t cols, double chance):
        """A mask in which each cell is set with this chance."""
        cdef uint8_t[::1] cells = np.empty(rows * cols, np.uint8)
        cdef Meter meter = Meter(0, False)
        cdef int64_t cell
        with nogil:
            for cell in range(rows * cols):
                spend(&meter, 4)
                cells[cell] = draw_chance(&self.state, chance)
        return cells.base.view(bool).reshape(rows, cols)

    def depth_first(self, int64_t rows, int64_t cols):
        """Walk to a fresh neighbour, or else go back to the last room that had another."""
        lattice = fresh_lattice(rows, cols)
        cdef uint8_t[::1] rooms = lattice.ravel()
        cdef int64_t room = self.plant(rooms, rows, cols)
        cdef int64_t[4] steps
        cdef int32_t[::1] forks = np.empty(rows * cols + 1, np.int32)
        cdef int64_t waiting = 0
        cdef int way, count, choices
        cdef Meter meter = Meter(0, False)
        cdef uint64_t state = self.state
        set_steps(steps, cols + 2)
        with nogil:
            while True:
                spend(&meter, 4)
                count = choices = 0
                # Two bits for each way to a fresh room.
                for way in range(4):
                    choices |= (way & -(rooms[room + steps[way]] == FRESH)) << 2 * count
                    count += rooms[room + steps[way]] == FRESH
                if count:
                    forks[waiting] = <int32_t>room
                    waiting += count > 1
                    way = choices >> 2 * draw_below(&state, count) & WAY
                    room += steps[way]
                    rooms[room] = way ^ 2
                elif waiting:
                    waiting -= 1
                    room = forks[waiting]
                else:
                    break
        self.state = state
        return lattice[1:rows + 1, 1:cols + 1]

    def wilson(self, int64_t rows, int64_t cols):
        """From each fresh room, wander until the tree is met. A room keeps its last way out, which erases loops."""
        lattice = fresh_lattice(rows, cols)
        cdef uint8_t[::1] rooms = lattice.ravel()
        cdef int64_t first, room
        cdef int64_t[4] steps
        cdef int way
        cdef Meter meter = Meter(0, False)
        self.plant(rooms, rows, cols)
        set_steps(steps, cols + 2)
        with nogil:
            for first in range(rooms.shape[0]):
                room = first
                while rooms[room] & FRESH:
                    spend(&meter, 4)
                    way = random_word(&self.state) >> 62
                    if rooms[room + steps[way]] != OUTSIDE:
                        rooms[room] = FRESH | way
                        room += steps[way]
                room = first
                while rooms[room] & FRESH:
                    rooms[room] &= WAY
                    room += steps[rooms[room]]
        return lattice[1:rows + 1, 1:cols + 1]

    def braid(self, uint8_t[::1] walls, int64_t width, double chance):
        """Open each dead end, with this chance, into another room. Rooms are at odd places within a frame."""
        cdef int64_t height = walls.shape[0] // width, row, col, cell
        cdef int64_t[4] steps
        cdef bint[4] has_room
        cdef int[5] choices
        cdef int way, count
        cdef Meter meter = Meter(0, False)
        set_steps(steps, width)
        with nogil:
            for row in range(1, height - 1, 2):
                for col in range(1, width - 1, 2):
                    spend(&meter, 4)
                    cell = row * width + col
                    if open_sides(walls, cell, steps) != 1 or not draw_chance(&self.state, chance):
                        continue
                    has_room[0], has_room[1] = row > 1, col + 3 < width
                    has_room[2], has_room[3] = row + 3 < height, col > 1
                    count = 0
                    for way in range(4):
                        choices[count] = way
                        if has_room[way]:
                            count += walls[cell + steps[way]]
                    if count:
                        walls[cell + steps[choices[draw_below(&self.state, count)]]] = 0

    cdef int64_t plant(self, uint8_t[::1] rooms, int64_t rows, int64_t cols):
        cdef int64_t place = draw_below(&self.state, rows * cols)
        cdef int64_t root = (place // cols + 1) * (cols + 2) + place % cols + 1
        rooms[root] = ROOT
        return root


cdef fresh_lattice(int64_t rows, int64_t cols):
    return np.pad(np.full((rows, cols), FRESH, np.uint8), 1, constant_values=OUTSIDE)


def progress(const int32_t[::1] distance, int64_t width, int32_t goal):
    """For each cell, the greatest d for which it is joined to the goal by cells at distance d or more.

    Distances are 4-way steps from the start, with -1 on walls, which frame the grid. The flood runs from the goal,
    and lowers d only when it can go no further.
    """
    cdef int32_t[::1] levels = np.full(distance.shape[0], -1, np.int32)
    cdef Stack now = Stack(NULL, 0, 0), later = Stack(NULL, 0, 0)
    cdef int32_t level = distance[goal], cell, other
    cdef int64_t[4] steps
    cdef int way
    cdef Meter meter = Meter(0, False)
    set_steps(steps, width)
    levels[goal] = level
    try:
        with nogil:
            stack_up(&now, goal)
            while now.count:
                spend(&meter, 4)
                now.count -= 1
                cell = now.cells[now.count]
                for way in range(4):
                    other = <int32_t>(cell + steps[way])
                    if distance[other] >= 0 and levels[other] < 0:
                        levels[other] = min(level, distance[other])
                        stack_up(&now if levels[other] == level else &later, other)
                if now.count == 0:
                    now, later = later, now
                    level -= 1
    finally:
        free(now.cells)
        free(later.cells)
    return levels.base
