"""A* for four unit moves, 64 cells at a time.

Under the Manhattan bound a step toward the goal leaves f as it is and any other step adds 2. So
wave k holds the cells whose best route has k steps away from the goal: it is flooded by steps
toward the goal, and whatever else it touches seeds wave k + 1.

Neighbours lie at most one wave apart, so the parity of each cell's wave is enough to walk back.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport abs

from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.uniform.bit_tiles cimport BitTileSearcher, bit_of, tile_of

cdef extern from *:
    const uint64_t ALL "0xFFFFFFFFFFFFFFFFULL"
    const uint64_t WEST_EDGE "0x0101010101010101ULL"
    const uint64_t EAST_EDGE "0x8080808080808080ULL"

# A tile's four words lie together: cells not yet reached, cells of odd waves, seeds of even and odd waves.
cdef enum:
    FRESH = 0
    ODD = 1
    SEEDS = 2
    WORDS = 4


cdef inline uint64_t rows_before(int64_t row) noexcept nogil:
    return 0 if row <= 0 else ALL if row >= 8 else (<uint64_t>1 << 8 * row) - 1


cdef inline uint64_t cols_before(int64_t col) noexcept nogil:
    return 0 if col <= 0 else ALL if col >= 8 else ((<uint64_t>1 << col) - 1) * WEST_EDGE


cdef inline int32_t* seed(uint64_t* state, int64_t tile, uint64_t cells, int64_t wave, int32_t* top) noexcept nogil:
    """Add seeds to a tile, and stack it if they are its first. No branches: they would mispredict."""
    cdef uint64_t before = state[WORDS * tile + SEEDS + wave]
    cells &= state[WORDS * tile + FRESH]
    state[WORDS * tile + SEEDS + wave] = before | cells
    top[0] = <int32_t>tile
    return top + ((before == 0) & (cells != 0))


@cython.final
cdef class BitTileAStar(BitTileSearcher):
    cdef uint64_t[::1] state
    cdef int64_t stacked[2]

    def __init__(self, floor, int32_t width):
        BitTileSearcher.__init__(self, floor, width)
        state = np.zeros((floor.size, WORDS), np.uint64)
        state[:, FRESH] = floor.ravel()
        self.state = state.ravel()

    cdef void undo(self) noexcept nogil:
        cdef int64_t at, tile, wave
        for at in range(self.touched_count):
            tile = self.touched[at]
            self.freshen(tile)
            self.state[WORDS * tile + ODD] = 0
        self.touched_count = 0
        for wave in range(2):
            for at in range(self.stacked[wave]):
                self.state[WORDS * self.waiting[wave, at] + SEEDS + wave] = 0
            self.stacked[wave] = 0

    cdef void freshen(self, int64_t tile) noexcept nogil:
        self.state[WORDS * tile + FRESH] = self.floor[tile]

    cdef inline bint flood_wave(self, int64_t wave) except -1 nogil:
        """Flood the wave of this parity, and tell whether it reached the goal."""
        cdef int64_t across = self.across, goal_tile = tile_of(self.goal_row, self.goal_col, self.across)
        cdef int64_t tile, row, col, visits = 0
        cdef uint64_t goal = bit_of(self.goal_row, self.goal_col)
        cdef uint64_t fresh, flood, front, north, south, west, east
        cdef uint64_t* state = &self.state[0]
        cdef int32_t* bottom = &self.waiting[wave, 0]
        cdef int32_t* now = bottom + self.stacked[wave]
        cdef int32_t* later = &self.waiting[wave ^ 1, 0]
        cdef bint has_arrived = False
        while now != bottom:
            visits += 1
            now -= 1
            tile = now[0]
            fresh = state[WORDS * tile + FRESH]
            flood = front = state[WORDS * tile + SEEDS + wave] & fresh
            state[WORDS * tile + SEEDS + wave] = 0
            if flood == 0:
                continue
            self.touched[self.touched_count] = <int32_t>tile
            self.touched_count += fresh == self.floor[tile]

            # The goal as seen from this tile's corner, and the cells that near it by each move.
            row = self.goal_row + 8 - 8 * <int64_t>(<unsigned int>tile // <unsigned int>across)
            col = self.goal_col + 8 - 8 * <int64_t>(<unsigned int>tile % <unsigned int>across)
            south = rows_before(row)
            north = ~rows_before(row + 1)
            east = cols_before(col) & ~EAST_EDGE
            west = ~cols_before(col + 1) & ~WEST_EDGE
            while front:
                fresh ^= front
                front = fresh & (
                    (front & south) << 8 | (front & north) >> 8 | (front & east) << 1 | (front & west) >> 1
                )
                flood |= front
            state[WORDS * tile + FRESH] = fresh
            state[WORDS * tile + ODD] |= flood & <uint64_t>-wave
            if tile == goal_tile and flood & goal:
                has_arrived = True
                break

            front = flood << 8 | flood >> 8 | (flood & ~EAST_EDGE) << 1 | (flood & ~WEST_EDGE) >> 1
            later = seed(state, tile, front, wave ^ 1, later)
            if row < 8:
                later = seed(state, tile + across, flood >> 56, wave ^ 1, later)
            else:
                now = seed(state, tile + across, flood >> 56, wave, now)
            if row >= 0:
                later = seed(state, tile - across, flood << 56, wave ^ 1, later)
            else:
                now = seed(state, tile - across, flood << 56, wave, now)
            if col < 8:
                later = seed(state, tile + 1, (flood & EAST_EDGE) >> 7, wave ^ 1, later)
            else:
                now = seed(state, tile + 1, (flood & EAST_EDGE) >> 7, wave, now)
            if col >= 0:
                later = seed(state, tile - 1, (flood & WEST_EDGE) << 7, wave ^ 1, later)
            else:
                now = seed(state, tile - 1, (flood & WEST_EDGE) << 7, wave, now)
        self.stacked[wave], self.stacked[wave ^ 1] = now - bottom, later - &self.waiting[wave ^ 1, 0]
        spend(&self.meter, 4 * visits)
        return has_arrived

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int32_t row = start // self.width, col = start % self.width
        cdef int64_t wave = 0
        self.undo()
        self.goal_row, self.goal_col = goal // self.width, goal % self.width
        self.steps = abs(row - self.goal_row) + abs(col - self.goal_col)
        seed(&self.state[0], tile_of(row, col, self.across), bit_of(row, col), 0, &self.waiting[0, 0])
        self.stacked[0] = 1
        while self.stacked[wave] and self.steps <= limit:
            if self.flood_wave(wave):
                return self.steps
            wave ^= 1
            self.steps += 2
        return INFINITY

    cdef inline bint is_in_wave(self, int64_t row, int64_t col, uint64_t odd) noexcept nogil:
        cdef int64_t tile = tile_of(row, col, self.across)
        cdef uint64_t reached = self.floor[tile] ^ self.state[WORDS * tile + FRESH]
        return (reached & ~(self.state[WORDS * tile + ODD] ^ -odd) & bit_of(row, col)) != 0

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int64_t row = self.goal_row, col = self.goal_col, down = 1, right = 0, attempt
        cdef uint64_t odd = self.is_in_wave(row, col, 1), nearer = 0
        while True:
            route[2 * steps], route[2 * steps + 1] = row, col
            if steps == 0:
                return 0
            steps -= 1
            # Straight on if that works, else about, else across: the route then has few corners.
            for attempt in range(4):
                nearer = down * (self.goal_row - row) + right * (self.goal_col - col) > 0
                if self.is_in_wave(row + down, col + right, odd ^ nearer):
                    break
                down, right = (right, down) if attempt == 1 else (-down, -right)
            row += down
            col += right
            odd ^= nearer
