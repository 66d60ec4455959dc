"""Maze generation algorithms, and the random number generator that they use.

The generator is SplitMix64, which uses only integers, so a seed gives the same maze on every platform. A perfect maze
is a spanning tree over a lattice of rooms. Each room stores the direction to its parent: 0 to 3 for north, east, south
and west.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free

from gridway._kernels.common.buffers cimport Stack, stack_up
from gridway._kernels.common.interruptible cimport Meter, spend
from gridway._kernels.common.random cimport random_word

cdef enum:
    DIRECTION = 3  # The bits of a room that hold the direction to its parent.
    ROOT = 4
    UNVISITED = 8  # Set until the room joins the tree.
    OUTSIDE = 16


cdef inline void set_steps(int64_t* steps, int64_t width) noexcept nogil:
    steps[0], steps[1], steps[2], steps[3] = -width, 1, width, -1


cdef inline uint64_t draw_below(uint64_t* state, uint64_t bound) noexcept nogil:
    """A uniform integer below `bound`. Unlike `random_below`, it rejects the few values that would cause a bias."""
    cdef uint64_t scaled
    while True:
        scaled = (random_word(state) >> 32) * bound
        if scaled & 0xFFFFFFFFULL >= bound or scaled & 0xFFFFFFFFULL >= 0x100000000ULL % bound:
            return scaled >> 32


cdef inline bint draw_chance(uint64_t* state, double probability) noexcept nogil:
    # Both sides are exact as doubles.
    return <double><int64_t>(random_word(state) >> 11) < probability * 9007199254740992.0


cdef inline int open_sides(const uint8_t[::1] walls, int64_t cell, const int64_t* steps) noexcept nogil:
    return 4 - walls[cell + steps[0]] - walls[cell + steps[1]] - walls[cell + steps[2]] - walls[cell + steps[3]]


cdef class RandomStream:
    """A stream of random numbers, for one thread."""

    cdef uint64_t state

    def __init__(self, uint64_t seed):
        self.state = seed

    def below(self, uint64_t bound):
        """A random integer from 0 to `bound` - 1. The bound must be from 1 to 2³²."""
        return draw_below(&self.state, bound)

    def scatter(self, int64_t rows, int64_t cols, double probability):
        """A mask in which each cell is set with the given probability."""
        cdef uint8_t[::1] cells = np.empty(rows * cols, np.uint8)
        cdef Meter meter = Meter(0, False)
        cdef int64_t cell
        with nogil:
            for cell in range(rows * cols):
                spend(&meter, 4)
                cells[cell] = draw_chance(&self.state, probability)
        return cells.base.view(bool).reshape(rows, cols)

    def depth_first(self, int64_t rows, int64_t cols):
        """Carve a perfect maze by randomised depth-first search. Returns each room's direction to its parent."""
        lattice = unvisited_lattice(rows, cols)
        cdef uint8_t[::1] rooms = lattice.ravel()
        cdef int64_t room = self.choose_root(rooms, rows, cols)
        cdef int64_t[4] steps
        cdef int32_t[::1] forks = np.empty(rows * cols + 1, np.int32)
        cdef int64_t fork_count = 0
        cdef int direction, count, choices
        cdef Meter meter = Meter(0, False)
        cdef uint64_t state = self.state
        set_steps(steps, cols + 2)
        with nogil:
            while True:
                spend(&meter, 4)
                count = choices = 0
                # Two bits for each direction that leads to an unvisited room.
                for direction in range(4):
                    choices |= (direction & -(rooms[room + steps[direction]] == UNVISITED)) << 2 * count
                    count += rooms[room + steps[direction]] == UNVISITED
                if count:
                    forks[fork_count] = <int32_t>room
                    fork_count += count > 1
                    direction = choices >> 2 * draw_below(&state, count) & DIRECTION
                    room += steps[direction]
                    rooms[room] = direction ^ 2
                elif fork_count:
                    fork_count -= 1
                    room = forks[fork_count]
                else:
                    break
        self.state = state
        return lattice[1:rows + 1, 1:cols + 1]

    def wilson(self, int64_t rows, int64_t cols):
        """Carve a perfect maze by Wilson's algorithm. Keeping only the last exit from a room erases a walk's loops."""
        lattice = unvisited_lattice(rows, cols)
        cdef uint8_t[::1] rooms = lattice.ravel()
        cdef int64_t first, room
        cdef int64_t[4] steps
        cdef int direction
        cdef Meter meter = Meter(0, False)
        self.choose_root(rooms, rows, cols)
        set_steps(steps, cols + 2)
        with nogil:
            for first in range(rooms.shape[0]):
                room = first
                while rooms[room] & UNVISITED:
                    spend(&meter, 4)
                    direction = random_word(&self.state) >> 62
                    if rooms[room + steps[direction]] != OUTSIDE:
                        rooms[room] = UNVISITED | direction
                        room += steps[direction]
                room = first
                while rooms[room] & UNVISITED:
                    rooms[room] &= DIRECTION
                    room += steps[rooms[room]]
        return lattice[1:rows + 1, 1:cols + 1]

    def braid(self, uint8_t[::1] walls, int64_t width, double probability):
        """Connect each dead end to another room, with the given probability. Rooms are at odd rows and columns."""
        cdef int64_t height = walls.shape[0] // width, row, col, cell
        cdef int64_t[4] steps
        cdef bint[4] has_room
        cdef int[5] choices
        cdef int direction, count
        cdef Meter meter = Meter(0, False)
        set_steps(steps, width)
        with nogil:
            for row in range(1, height - 1, 2):
                for col in range(1, width - 1, 2):
                    spend(&meter, 4)
                    cell = row * width + col
                    if open_sides(walls, cell, steps) != 1 or not draw_chance(&self.state, probability):
                        continue
                    has_room[0], has_room[1] = row > 1, col + 3 < width
                    has_room[2], has_room[3] = row + 3 < height, col > 1
                    count = 0
                    for direction in range(4):
                        choices[count] = direction
                        if has_room[direction]:
                            count += walls[cell + steps[direction]]
                    if count:
                        walls[cell + steps[choices[draw_below(&self.state, count)]]] = 0

    cdef int64_t choose_root(self, uint8_t[::1] rooms, int64_t rows, int64_t cols):
        cdef int64_t place = draw_below(&self.state, rows * cols)
        cdef int64_t root = (place // cols + 1) * (cols + 2) + place % cols + 1
        rooms[root] = ROOT
        return root


cdef unvisited_lattice(int64_t rows, int64_t cols):
    return np.pad(np.full((rows, cols), UNVISITED, np.uint8), 1, constant_values=OUTSIDE)


def progress(const int32_t[::1] distance, int64_t width, int32_t goal):
    """For each cell, the greatest d for which it is connected to the goal by cells at distance d or more.

    Distances are 4-way steps from the start, with -1 on walls, which must surround the grid. A flood fill runs from
    the goal, and lowers d only when it can go no further.
    """
    cdef int32_t[::1] levels = np.full(distance.shape[0], -1, np.int32)
    cdef Stack now = Stack(NULL, 0, 0), later = Stack(NULL, 0, 0)
    cdef int32_t level = distance[goal], cell, other
    cdef int64_t[4] steps
    cdef int direction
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
                for direction in range(4):
                    other = <int32_t>(cell + steps[direction])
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
