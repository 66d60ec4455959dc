"""A* for a knight, 64 cells at a time, in the tiles and waves of astar_bit_tiles.

The bound is the most of rows / 2, cols / 2 and (rows + cols) / 3, rounded up to the parity that the square's
colour demands. That is exact on an open board but for a few squares by the goal. Every move changes it by
exactly 1, so its last two bits tell a move toward the goal from a move away. The lower bit is the colour,
and the upper is kept as a word for each tile that the search comes near.

The bound's contours are octagons. Within each of their eight sectors that word is a repeating pattern.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport abs

from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.searcher cimport Searcher

cdef extern from *:
    const uint64_t COLUMN "0x0101010101010101ULL"
    const uint64_t DARK "0x55AA55AA55AA55AAULL"

cdef enum:
    SECTORS = 8
    LINES = 4  # Through the goal. Each is two borders between sectors.
    PERIOD = 24  # Of a pattern, in sixths of a move.
    REACH = 22  # A border's linear form varies by less than this within a tile.

cdef struct Tile:
    uint64_t fresh  # Cells not yet reached.
    uint64_t odd  # Cells of odd waves.
    uint64_t seeds[2]  # Of even and odd waves.
    uint64_t upper  # Bit 1 of the bound, or 0 until that is needed.

# Clockwise. Each move runs along the border at which a sector begins.
cdef int64_t[SECTORS] DOWN = [-1, 1, 2, 2, 1, -1, -2, -2]
cdef int64_t[SECTORS] RIGHT = [2, 2, 1, -1, -2, -2, -1, 1]
# In each sector, sixths of a move for a row and for a column.
cdef int64_t[SECTORS] PER_ROW = [0, 2, 3, 2, 0, -2, -3, -2]
cdef int64_t[SECTORS] PER_COL = [3, 2, 0, -2, -3, -2, 0, 2]
cdef uint64_t PAST_BORDER[LINES][2 * REACH + 1]
cdef uint64_t PATTERNS[SECTORS][PERIOD][2]


cdef inline int64_t moves_for(int64_t sixths, int64_t colour) noexcept nogil:
    cdef int64_t moves = (sixths + 5) // 6
    return moves + ((moves + colour) & 1)


cdef void fill_tables() noexcept:
    cdef int64_t bit, row, col, sector, at, colour, sixths
    for bit in range(64):
        row, col = bit >> 3, bit & 7
        for sector in range(LINES):
            for at in range(2 * REACH + 1):
                PAST_BORDER[sector][at] |= <uint64_t>(at + row * RIGHT[sector] - col * DOWN[sector] >= REACH) << bit
        for sector in range(SECTORS):
            for at in range(PERIOD):
                sixths = 2 * PERIOD + at + row * PER_ROW[sector] + col * PER_COL[sector]
                for colour in range(2):
                    PATTERNS[sector][at][colour] |= <uint64_t>(moves_for(sixths, colour + row + col) >> 1 & 1) << bit


fill_tables()


cdef inline uint64_t upper_bits(int64_t row, int64_t col) noexcept nogil:
    """Bit 1 of the bound, for a tile whose first cell is this far from the goal."""
    cdef uint64_t past[SECTORS + 1]
    cdef uint64_t upper = 0, cells
    cdef int64_t sector, sixths
    for sector in range(LINES):
        past[sector] = PAST_BORDER[sector][min(max(row * RIGHT[sector] - col * DOWN[sector] + REACH, 0), 2 * REACH)]
        past[sector + LINES] = ~past[sector]
    past[SECTORS] = past[0]
    for sector in range(SECTORS):
        cells = past[sector] & ~past[sector + 1]
        if cells:
            sixths = 2 * PERIOD + row * PER_ROW[sector] + col * PER_COL[sector]
            upper |= cells & PATTERNS[sector][<uint64_t>sixths % PERIOD][(row + col) & 1]
    return upper


cdef inline uint64_t sideways(uint64_t cells, int cols, int side) noexcept nogil:
    """Where cells land when moved this many columns either way: in their own tile, or the next on one side."""
    cdef uint64_t west = COLUMN * ((1 << cols) - 1), east = west << (8 - cols)
    if side == 0:
        return (cells & ~east) << cols | (cells & ~west) >> cols
    return (cells & east) >> (8 - cols) if side > 0 else (cells & west) << (8 - cols)


cdef inline uint64_t leaps(uint64_t cells, int down, int side) noexcept nogil:
    """Where knights on these cells land in one of the nine tiles around."""
    cdef uint64_t one = sideways(cells, 1, side), two = sideways(cells, 2, side)
    if down == 0:
        return one << 16 | one >> 16 | two << 8 | two >> 8
    return one >> 48 | two >> 56 if down > 0 else one << 48 | two << 56


cdef struct Waves:
    Tile* tiles
    int32_t* now  # The tops of the stacks of seeded tiles.
    int32_t* later
    int64_t parity
    uint64_t dark  # Cells whose bound is odd.


cdef inline void seed(Waves* waves, int64_t at, uint64_t low, uint64_t high) noexcept nogil:
    """Seed a tile with the leaps from cells whose upper bit is clear and set. No branches: they would mispredict."""
    cdef Tile* tile = waves.tiles + at
    cdef uint64_t below_high = tile.upper ^ waves.dark  # Bounds of 1 and 2, which are one less than 2 and 3.
    cdef uint64_t toward = (low ^ (low ^ high) & below_high) & tile.fresh, cells = (low | high) & tile.fresh
    cdef uint64_t now = tile.seeds[waves.parity], later = tile.seeds[waves.parity ^ 1]
    cells ^= toward
    tile.seeds[waves.parity], tile.seeds[waves.parity ^ 1] = now | toward, later | cells
    waves.now[0] = waves.later[0] = <int32_t>at
    waves.now += (now == 0) & (toward != 0)
    waves.later += (later == 0) & (cells != 0)


cdef inline void seed_column(
    Waves* waves, int64_t at, int64_t across, int side, uint64_t low, uint64_t high
) noexcept nogil:
    seed(waves, at + side - across, leaps(low, -1, side), leaps(high, -1, side))
    seed(waves, at + side + across, leaps(low, 1, side), leaps(high, 1, side))
    seed(waves, at + side, leaps(low, 0, side), leaps(high, 0, side))


@cython.final
cdef class KnightTileAStar(Searcher):
    cdef uint64_t[::1] floor
    cdef uint64_t[::1] state
    cdef Tile* tiles
    cdef int32_t[:, ::1] waiting  # Stacks of seeded tiles, for even waves and odd.
    cdef int32_t[::1] touched
    cdef int64_t touched_count, across, steps, last_wave
    cdef int32_t width, goal_row, goal_col
    cdef uint64_t dark

    def __init__(self, floor, int32_t width):
        """`floor` is a 2-D array of tiles with a border of empty ones; `width` counts cells."""
        self.columns, self.width, self.across, self.floor = 2, width, floor.shape[1], floor.ravel()
        state = np.zeros((floor.size, sizeof(Tile) // 8), np.uint64)
        state[:, 0] = floor.ravel()
        self.state = state.ravel()
        self.tiles = <Tile*>&self.state[0]
        self.waiting = np.empty((2, floor.size + 1), np.int32)
        self.touched = np.empty(floor.size, np.int32)

    cdef inline int64_t tile_of(self, int64_t row, int64_t col) noexcept nogil:
        return ((row >> 3) + 1) * self.across + (col >> 3) + 1

    cdef inline uint64_t bit_of(self, int64_t row, int64_t col) noexcept nogil:
        return <uint64_t>1 << ((row & 7) << 3 | col & 7)

    cdef void undo(self) noexcept nogil:
        cdef int64_t at
        cdef Tile* tile
        for at in range(self.touched_count):
            tile = self.tiles + self.touched[at]
            tile.fresh = self.floor[self.touched[at]]
            tile.odd = tile.seeds[0] = tile.seeds[1] = tile.upper = 0
        self.touched_count = 0

    cdef int own_view(self) except -1:
        self.floor = np.array(self.floor)
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int64_t tile = self.tile_of(cell // self.width, cell % self.width)
        cdef uint64_t bit = self.bit_of(cell // self.width, cell % self.width)
        self.undo()
        self.floor[tile] = self.floor[tile] | bit if after < INFINITY else self.floor[tile] & ~bit
        self.tiles[tile].fresh = self.floor[tile]
        return 0

    cdef void bound_around(self, int64_t centre) noexcept nogil:
        """Every tile holds cells of both upper bits, so a word of 0 is one not yet worked out."""
        cdef int64_t row = 8 * <int64_t>(<unsigned int>centre // <unsigned int>self.across) - 8 - self.goal_row
        cdef int64_t col = 8 * <int64_t>(<unsigned int>centre % <unsigned int>self.across) - 8 - self.goal_col
        cdef int64_t down, side, at
        for down in range(-1, 2):
            for side in range(-1, 2):
                at = centre + down * self.across + side
                if self.tiles[at].upper == 0:
                    self.tiles[at].upper = upper_bits(row + 8 * down, col + 8 * side)
                    self.touched[self.touched_count] = <int32_t>at
                    self.touched_count += 1

    cdef inline int64_t flood_wave(self, int64_t parity, int64_t stacked) except -2 nogil:
        """Flood a wave from its stack. Give the height of the next wave's, or -1 at the goal."""
        cdef int32_t* bottom = &self.waiting[parity, 0]
        cdef Waves waves = Waves(self.tiles, bottom + stacked, &self.waiting[parity ^ 1, 0], parity, self.dark)
        cdef int64_t across = self.across, goal_tile = self.tile_of(self.goal_row, self.goal_col), at, visits = 0
        cdef uint64_t goal = self.bit_of(self.goal_row, self.goal_col), fresh, flood, front, low, high, upper
        cdef Tile* tile
        while waves.now != bottom:
            visits += 1
            waves.now -= 1
            at = waves.now[0]
            tile = waves.tiles + at
            fresh = tile.fresh
            flood = front = tile.seeds[parity] & fresh
            tile.seeds[parity] = 0
            if flood == 0:
                continue
            if fresh == self.floor[at]:
                self.bound_around(at)
            upper = tile.upper
            while front:
                fresh ^= front
                low, high = leaps(front & ~upper, 0, 0), leaps(front & upper, 0, 0)
                front = (low ^ (low ^ high) & (upper ^ waves.dark)) & fresh
                flood |= front
            tile.fresh = fresh
            tile.odd |= flood & <uint64_t>-parity
            if at == goal_tile and flood & goal:
                return -1
            low, high = flood & ~upper, flood & upper
            seed_column(&waves, at, across, 0, low, high)
            seed_column(&waves, at, across, -1, low, high)
            seed_column(&waves, at, across, 1, low, high)
        spend(&self.meter, 16 * visits)
        return waves.later - &self.waiting[parity ^ 1, 0]

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int32_t row = start // self.width, col = start % self.width
        cdef int64_t first = self.tile_of(row, col), stacked = 1, rows, cols
        self.undo()
        self.goal_row, self.goal_col = goal // self.width, goal % self.width
        self.dark = ~DARK if (self.goal_row + self.goal_col) & 1 else DARK
        rows, cols = abs(row - self.goal_row), abs(col - self.goal_col)
        self.steps, self.last_wave = moves_for(max(3 * rows, 3 * cols, 2 * (rows + cols)), rows + cols), 0
        self.bound_around(first)
        self.tiles[first].seeds[0], self.waiting[0, 0] = self.bit_of(row, col), <int32_t>first
        while stacked and self.steps <= limit:
            stacked = self.flood_wave(self.last_wave, stacked)
            if stacked < 0:
                return self.steps
            self.last_wave ^= 1
            self.steps += 2
        return INFINITY

    cdef int64_t count_steps(self) except -1 nogil:
        return self.steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        """Bit 1 of the bound and the wave's parity add up to bit 1 of the moves made, which is enough to walk back."""
        cdef int64_t row = self.goal_row, col = self.goal_col, move = 0, at, moves_left = 0
        cdef uint64_t wanted
        cdef Tile* tile
        while True:
            route[2 * steps], route[2 * steps + 1] = row, col
            if steps == 0:
                return 0
            steps -= 1
            moves_left += 1
            wanted = -<uint64_t>((self.last_wave ^ moves_left >> 1) & 1)
            while True:
                at = self.tile_of(row + DOWN[move], col + RIGHT[move])
                tile = self.tiles + at
                if (self.floor[at] ^ tile.fresh) & ~(tile.upper ^ tile.odd ^ wanted) & self.bit_of(
                    row + DOWN[move], col + RIGHT[move]
                ):
                    break
                move = (move + 1) & 7
            row += DOWN[move]
            col += RIGHT[move]
