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

from gridway._kernels.common.buffers cimport lowest_bit
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.uniform.bit_tiles cimport BitTileSearcher, bit_of, tile_of

cdef extern from *:
    const uint64_t COLUMN "0x0101010101010101ULL"
    const uint64_t DARK "0x55AA55AA55AA55AAULL"

cdef extern from "knight_seeds.h" nogil:
    ctypedef struct Waves:
        uint64_t* fresh
        uint64_t* upper
        uint64_t* seeds_now
        uint64_t* seeds_later
        int32_t* now
        int32_t* later
        int64_t across
        uint64_t dark

    void seed_around_avx2(Waves* waves, int64_t at, uint64_t low, uint64_t high)
    bint has_avx2()

cdef enum:
    SECTORS = 8
    LINES = 4  # Through the goal. Each is two borders between sectors.
    PERIOD = 24  # Of a pattern, in sixths of a move.
    REACH = 22  # A border's linear form varies by less than this within a tile.

# Planes with a word for each tile.
cdef enum:
    FRESH = 0  # Cells not yet reached.
    ODD = 1  # Cells of odd waves.
    UPPER = 2  # Bit 1 of the bound, or 0 until that is needed.
    SEEDS = 3  # Of even waves, and then of odd ones.
    PLANES = 5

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


cdef inline uint64_t pattern_of(int64_t sector, int64_t row, int64_t col) noexcept nogil:
    cdef uint64_t sixths = 2 * PERIOD + row * PER_ROW[sector] + col * PER_COL[sector]
    return PATTERNS[sector][sixths % PERIOD][(row + col) & 1]


cdef inline uint64_t upper_bits(int64_t row, int64_t col) noexcept nogil:
    """Bit 1 of the bound, for a tile whose first cell is this far from the goal."""
    cdef uint64_t past[SECTORS + 1]
    cdef int64_t forms[LINES]
    cdef uint64_t upper = 0
    cdef int64_t sector, passed = 0
    cdef bint is_split = False
    for sector in range(LINES):
        forms[sector] = row * RIGHT[sector] - col * DOWN[sector]
        is_split |= <uint64_t>(forms[sector] + REACH) < 2 * REACH
        passed += forms[sector] > 0
    if not is_split:
        return pattern_of(passed - 1 if forms[0] > 0 else SECTORS - 1 - passed, row, col)
    for sector in range(LINES):
        past[sector] = PAST_BORDER[sector][min(max(forms[sector] + REACH, 0), 2 * REACH)]
        past[sector + LINES] = ~past[sector]
    past[SECTORS] = past[0]
    for sector in range(SECTORS):
        if past[sector] & ~past[sector + 1]:
            upper |= past[sector] & ~past[sector + 1] & pattern_of(sector, row, col)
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


cdef inline void seed(Waves* waves, int64_t at, uint64_t low, uint64_t high) noexcept nogil:
    """Seed a tile with the leaps from cells whose upper bit is clear and set. No branches: they would mispredict."""
    cdef uint64_t below_high = waves.upper[at] ^ waves.dark  # Bounds of 1 and 2, which are one less than 2 and 3.
    cdef uint64_t toward = (low ^ (low ^ high) & below_high) & waves.fresh[at], cells = (low | high) & waves.fresh[at]
    cdef uint64_t now = waves.seeds_now[at], later = waves.seeds_later[at]
    cells ^= toward
    waves.seeds_now[at], waves.seeds_later[at] = now | toward, later | cells
    waves.now[0] = waves.later[0] = <int32_t>at
    waves.now += (now == 0) & (toward != 0)
    waves.later += (later == 0) & (cells != 0)


cdef inline void seed_column(Waves* waves, int64_t at, int side, uint64_t low, uint64_t high) noexcept nogil:
    seed(waves, at + side - waves.across, leaps(low, -1, side), leaps(high, -1, side))
    seed(waves, at + side + waves.across, leaps(low, 1, side), leaps(high, 1, side))
    seed(waves, at + side, leaps(low, 0, side), leaps(high, 0, side))


cdef void seed_around(Waves* waves, int64_t at, uint64_t low, uint64_t high) noexcept nogil:
    cdef Waves own = waves[0]  # No store can alias a copy, so it stays in registers.
    seed_column(&own, at, 0, low, high)
    seed_column(&own, at, -1, low, high)
    seed_column(&own, at, 1, low, high)
    waves.now, waves.later = own.now, own.later


@cython.final
cdef class KnightTileAStar(BitTileSearcher):
    cdef uint64_t[:, ::1] planes
    cdef int64_t last_wave
    cdef uint64_t dark
    cdef bint uses_avx2

    def __init__(self, floor, int32_t width, bint is_plain=False):
        BitTileSearcher.__init__(self, floor, width)
        planes = np.zeros((PLANES, floor.size + 1), np.uint64)
        planes[FRESH, :floor.size] = floor.ravel()
        self.planes, self.uses_avx2 = planes, has_avx2() and not is_plain

    cdef void undo(self) noexcept nogil:
        cdef int64_t at, tile, plane
        for at in range(self.touched_count):
            tile = self.touched[at]
            self.freshen(tile)
            for plane in range(FRESH + 1, PLANES):
                self.planes[plane, tile] = 0
        self.touched_count = 0

    cdef void freshen(self, int64_t tile) noexcept nogil:
        self.planes[FRESH, tile] = self.floor[tile]

    cdef void bound_around(self, int64_t centre) noexcept nogil:
        """Every tile holds cells of both upper bits, so a word of 0 is one not yet worked out."""
        cdef int64_t row = 8 * <int64_t>(<unsigned int>centre // <unsigned int>self.across) - 8 - self.goal_row
        cdef int64_t col = 8 * <int64_t>(<unsigned int>centre % <unsigned int>self.across) - 8 - self.goal_col
        cdef const uint64_t* floor = &self.floor[0]
        cdef uint64_t* upper = &self.planes[UPPER, 0]
        cdef int64_t down, side, at
        cdef uint64_t lacking = 0  # Four bits to a row.
        for down in range(3):
            for side in range(3):
                at = centre + (down - 1) * self.across + side - 1
                lacking |= <uint64_t>((upper[at] == 0) & (floor[at] != 0)) << (4 * down + side)
        while lacking:
            down, side = (lowest_bit(lacking) >> 2) - 1, (lowest_bit(lacking) & 3) - 1
            at, lacking = centre + down * self.across + side, lacking & lacking - 1
            upper[at] = upper_bits(row + 8 * down, col + 8 * side)
            self.touched[self.touched_count] = <int32_t>at
            self.touched_count += 1

    cdef inline int64_t flood_wave(self, int64_t parity, int64_t stacked) except -2 nogil:
        """Flood a wave from its stack. Give the height of the next wave's, or -1 at the goal."""
        cdef int32_t* bottom = &self.waiting[parity, 0]
        cdef uint64_t* odd = &self.planes[ODD, 0]
        cdef Waves waves = Waves(
            &self.planes[FRESH, 0], &self.planes[UPPER, 0], &self.planes[SEEDS + parity, 0],
            &self.planes[SEEDS + 1 - parity, 0], bottom + stacked, &self.waiting[parity ^ 1, 0], self.across, self.dark,
        )
        cdef int64_t goal_tile = tile_of(self.goal_row, self.goal_col, self.across), at, visits = 0
        cdef uint64_t goal = bit_of(self.goal_row, self.goal_col), fresh, flood, front, low, high, upper
        while waves.now != bottom:
            visits += 1
            waves.now -= 1
            at = waves.now[0]
            fresh = waves.fresh[at]
            flood = front = waves.seeds_now[at] & fresh
            waves.seeds_now[at] = 0
            if flood == 0:
                continue
            if fresh == self.floor[at]:
                self.bound_around(at)
            upper = waves.upper[at]
            while front:
                fresh ^= front
                low, high = leaps(front & ~upper, 0, 0), leaps(front & upper, 0, 0)
                front = (low ^ (low ^ high) & (upper ^ waves.dark)) & fresh
                flood |= front
            waves.fresh[at] = fresh
            odd[at] |= flood & <uint64_t>-parity
            if at == goal_tile and flood & goal:
                return -1
            if self.uses_avx2:
                seed_around_avx2(&waves, at, flood & ~upper, flood & upper)
            else:
                seed_around(&waves, at, flood & ~upper, flood & upper)
        spend(&self.meter, 16 * visits)
        return waves.later - &self.waiting[parity ^ 1, 0]

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef int32_t row = start // self.width, col = start % self.width
        cdef int64_t first = tile_of(row, col, self.across), stacked = 1, rows, cols
        self.undo()
        self.goal_row, self.goal_col = goal // self.width, goal % self.width
        self.dark = ~DARK if (self.goal_row + self.goal_col) & 1 else DARK
        rows, cols = abs(row - self.goal_row), abs(col - self.goal_col)
        self.steps, self.last_wave = moves_for(max(3 * rows, 3 * cols, 2 * (rows + cols)), rows + cols), 0
        self.bound_around(first)
        self.planes[SEEDS, first], self.waiting[0, 0] = bit_of(row, col), <int32_t>first
        while stacked and self.steps <= limit:
            stacked = self.flood_wave(self.last_wave, stacked)
            if stacked < 0:
                return self.steps
            self.last_wave ^= 1
            self.steps += 2
        return INFINITY

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        """Bit 1 of the bound and the wave's parity add up to bit 1 of the moves made, which is enough to walk back."""
        cdef int64_t row = self.goal_row, col = self.goal_col, move = 0, at, moves_left = 0
        cdef uint64_t wanted, cells
        while True:
            route[2 * steps], route[2 * steps + 1] = row, col
            if steps == 0:
                return 0
            steps -= 1
            moves_left += 1
            wanted = -<uint64_t>((self.last_wave ^ moves_left >> 1) & 1)
            while True:
                at = tile_of(row + DOWN[move], col + RIGHT[move], self.across)
                cells = ~(self.planes[UPPER, at] ^ self.planes[ODD, at] ^ wanted)
                if cells & (self.floor[at] ^ self.planes[FRESH, at]) & bit_of(row + DOWN[move], col + RIGHT[move]):
                    break
                move = (move + 1) & 7
            row += DOWN[move]
            col += RIGHT[move]
