"""A* for short moves of one cost in 2-D, 64 cells at a time.

An 8×8 tile is one word, and a move is a shift of its bits with a mask of the cells where it is allowed. Corner rules,
thin walls, one-way cells and the rows of hexagons are only masks. Moves across a wrapped edge are made cell by cell.

A move changes the heuristic by at most 1, so it raises f by 0, 1 or 2. A *wave* is all the cells of one f. It is
flooded by the moves that leave f as it is, and the other moves seed the next two waves. Each visit to a tile is logged
with its wave, which is enough to walk back.

First in, first out is the quickest way to finish a wave, but only a depth-first *dive* finds the goal early in the last
one. So a wave begins with a short dive, and dives again if it grows far larger than the one before.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t, uintptr_t
from libc.stdlib cimport free, llabs
from libc.string cimport memset

from gridway._kernels.common.buffers cimport grown, lowest_bit, zeroed
from gridway._kernels.common.cell_store cimport CLOSED, CellStore, base_states
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.move_table cimport (
    BACKWARD, FORWARD, MAX_AFFECTED, MAX_EXITS, MoveTable, Step, is_inside, steps_from, wrap_around,
)
from gridway._kernels.common.points cimport Point
from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.waves.patterns cimport (
    MAX_REACH, Heuristic, Patterns, estimate, extent_of, free_patterns, heuristic_for, lines_between, pattern_for,
    shortest, trim_patterns, word_at,
)
from gridway._kernels.waves.waves cimport (
    ANY_SHAPE, BOX, BUDGET_SPENT, EXTENTS, ITSELF, NEEDS_PATTERN, NEIGHBOURS, PATTERN_WORDS,
    REACHED_WATCHED, RING, SHIFT_COUNTS, SHIFTS, Flood, Queue, Shift, Tile, Visit, Waves, entry_of, flood_for, has_avx2,
    tile_of_entry,
)

cdef enum:
    FIRST_WAVE = RING  # Visit 0 means none. Its wave is earlier than any that is looked for.
    BUDGET = 120  # Visits between checks for room.
    RUN = 512  # Cells read at a time.

# A visited tile, as it is seen from one wave.
cdef struct Sight:
    uint64_t reached[3]  # By that wave, and by the two before.
    const uint64_t* rises
    const uint64_t* exits
    uint32_t visit  # The last up to that wave.


def suits_waves(MoveTable table):
    return table.space.ndim == 2 and table.has_exits and max(table.reach.y, table.reach.x) <= MAX_REACH


cdef inline uint64_t bit_of(int64_t row, int64_t col) noexcept nogil:
    return <uint64_t>1 << ((row & 7) << 3 | col & 7)


cdef inline uint64_t transposed(uint64_t tile) noexcept nogil:
    cdef uint64_t swapped = (tile ^ tile >> 7) & 0x00AA00AA00AA00AAULL
    tile ^= swapped | swapped << 7
    swapped = (tile ^ tile >> 14) & 0x0000CCCC0000CCCCULL
    tile ^= swapped | swapped << 14
    swapped = (tile ^ tile >> 28) & 0x00000000F0F0F0F0ULL
    return tile ^ (swapped | swapped << 28)


cdef inline int rise_of(const Sight* sight, uint64_t cell, int shift) noexcept nogil:
    cdef const uint64_t* rises = sight.rises + shift * PATTERN_WORDS
    return (rises[1] & cell != 0) + 2 * (rises[2] & cell != 0)


cdef inline uint64_t origins_of(const Sight* sight, int shift) noexcept nogil:
    """Return the cells from which a move arrives in time for the wave."""
    cdef const uint64_t* rises = sight.rises + shift * PATTERN_WORDS
    cdef const uint64_t* reached = &sight.reached[0]
    return sight.exits[shift] & (rises[0] & reached[0] | rises[1] & reached[1] | rises[2] & reached[2])


cdef inline int reserve(Queue* queue, size_t more) except -1 nogil:
    if queue.count + more > queue.capacity:
        queue.entries = <uint64_t*>grown(queue.entries, &queue.capacity, queue.count + more, sizeof(uint64_t))
    return 0


@cython.final
cdef class WaveAStar(Searcher):
    cdef MoveTable table
    cdef Waves waves
    cdef Heuristic heuristic
    cdef Patterns patterns
    cdef Tile** touched
    cdef void* memory
    cdef size_t visit_capacity, room
    cdef uint8_t shift_of[2][MAX_EXITS]  # By parity of the row, and move.
    cdef int64_t across, width, height, goal_row, goal_col, steps
    cdef Flood flood
    cdef uint32_t ring

    def __init__(self, MoveTable table, CellStore cells, bint is_baseline=False):
        """`table` must pass `suits_waves`. With `is_baseline`, AVX2 is not used."""
        cdef int at
        self.table = table
        self.columns = 2 + (table.space.wraps_at_all or table.shear != 0)
        self.height, self.width, self.heuristic = table.space.size.y, table.space.size.x, heuristic_for(table)
        self.across = (self.width + 7) // 8 + 2  # There is a border of empty tiles.
        cdef size_t tile_count = self.across * ((self.height + 7) // 8 + 2)
        self.memory = zeroed(tile_count + 1, sizeof(Tile))
        self.waves.tiles = <Tile*>((<uintptr_t>self.memory // sizeof(Tile) + 1) * sizeof(Tile))
        self.touched = self.waves.touched_end = <Tile**>zeroed(tile_count, sizeof(Tile*))
        for at in range(9):
            self.waves.around[at] = ((at // 3 - 1) * self.across + at % 3 - 1) * <int64_t>sizeof(Tile)
        self.choose_shifts()
        self.read_floor(cells)
        if table.probe_count or cells.move_costs:
            self.waves.exits_stride = self.waves.shift_count
            self.waves.exits = <uint64_t*>zeroed(tile_count, self.waves.shift_count * sizeof(uint64_t))
            self.read_exits(cells)
        else:
            self.waves.exits = <uint64_t*>zeroed(self.waves.shift_count, sizeof(uint64_t))
            for at in range(2 * table.count):
                self.waves.exits[self.shift_of[at & 1][at >> 1]] |= 0x00FF00FF00FF00FFULL << 8 * (at & 1)
        cdef bint needs_exits = self.waves.exits_stride != 0
        for at in range(self.waves.shift_count):
            needs_exits |= ~self.waves.exits[at] != 0
        self.flood = flood_for(self.waves.shape, needs_exits, has_avx2() and not is_baseline)
        self.heuristic.wave_step = 2 if self.waves.shape < BOX else 1
        self.ring = RING // self.heuristic.wave_step

    def __dealloc__(self):
        free(self.memory)
        free(self.touched)
        free(self.waves.exits)
        free(self.waves.visits)
        free_patterns(&self.patterns)
        for lane in range(RING):
            free(self.waves.queues[lane].entries)

    cdef void choose_shifts(self) noexcept:
        """Take the first compiled shape that has all the moves, or else just their own shifts."""
        cdef Waves* waves = &self.waves
        cdef int shape, at, down, right
        for shape in range(ANY_SHAPE):
            waves.shape, waves.shift_count = shape, SHIFT_COUNTS[shape]
            for at in range(waves.shift_count):
                waves.shifts[at] = SHIFTS[shape][at]
            if (shape >= BOX or self.heuristic.alternates) and self.match_shifts() == 2 * self.table.count:
                self.heuristic.reach = -waves.shifts[0].down
                return
        waves.shape, waves.shift_count = ANY_SHAPE, 0
        cdef int matched = 0
        for down in range(-self.table.reach.y, self.table.reach.y + 1):
            for right in range(-self.table.reach.x, self.table.reach.x + 1):
                if matched < 2 * self.table.count:
                    waves.shifts[waves.shift_count] = Shift(down, right)
                    at = self.match_shift(waves.shift_count)
                    matched, waves.shift_count = matched + at, waves.shift_count + (at > 0)

    cdef int match_shifts(self) noexcept:
        cdef int at, matched = 0
        for at in range(self.waves.shift_count):
            matched += self.match_shift(at)
        return matched

    cdef int match_shift(self, int at) noexcept:
        """Assign a shift to the moves that make it, from even and from odd rows, and count them."""
        cdef int parity, move, matched = 0
        cdef Point offset
        for parity in range(2):
            for move in range(self.table.count):
                offset = steps_from(self.table, FORWARD, parity)[move].offset
                if offset.y == self.waves.shifts[at].down and offset.x == self.waves.shifts[at].right:
                    self.shift_of[parity][move] = at
                    matched += 1
        return matched

    cdef inline int64_t tile_of(self, int64_t row, int64_t col) noexcept nogil:
        return ((row >> 3) + 1) * self.across + (col >> 3) + 1

    cdef void read_floor(self, CellStore cells) noexcept nogil:
        cdef uint8_t states[RUN]
        cdef uint8_t columns[RUN + 8]  # Of a row of tiles, with a bit for each row.
        cdef int64_t top, run, count, row, at
        cdef uint8_t bit
        cdef Tile* tile
        for top in range(0, self.height, 8):
            tile = self.waves.tiles + self.tile_of(top, 0)
            for run in range((self.width + RUN - 1) // RUN):
                count = min(self.width - run * RUN, <int64_t>RUN)
                memset(columns, 0, count + 8)
                for row in range(top, min(top + 8, self.height)):
                    base_states(cells, row * self.width + run * RUN, count, states)
                    bit = 1 << (row & 7)
                    for at in range(count):
                        columns[at] |= bit & -<uint8_t>(states[at] < CLOSED)
                for at in range(0, count, 8):
                    tile.fresh = tile.floor = transposed(word_at(columns + at))
                    tile += 1

    cdef int read_exits(self, CellStore cells) except -1:
        cdef int64_t stride = (self.table.count + 7) // 8, row, col, move, at
        cdef uint8_t* by_cell = <uint8_t*>zeroed(cells.count + 8, stride)
        cdef uint64_t* exits
        cdef uint64_t word = 0
        try:
            self.table.fill_exits(cells, FORWARD, by_cell, stride)
            for row in range(self.height):
                for col in range(0, self.width, 8):
                    # Bits past the last column belong to no open cell, so they do no harm.
                    exits = self.waves.exits + self.tile_of(row, col) * self.waves.exits_stride
                    for move in range(self.table.count):
                        if move % 8 == 0:
                            word = 0
                            for at in range(8):
                                word |= <uint64_t>by_cell[(row * self.width + col + at) * stride + move // 8] << 8 * at
                            word = transposed(word)
                        exits[self.shift_of[row & 1][move]] |= (word >> 8 * (move % 8) & 0xFF) << 8 * (row & 7)
        finally:
            free(by_cell)
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int32_t affected[MAX_AFFECTED]
        cdef int64_t row = cell // self.width, col = cell % self.width, at, move
        cdef Tile* tile = self.waves.tiles + self.tile_of(row, col)
        cdef uint64_t* exits
        cdef uint32_t allowed
        self.undo()
        tile.fresh = tile.floor = tile.floor | bit_of(row, col) if after < INFINITY else tile.floor & ~bit_of(row, col)
        for at in range(self.table.list_affected(cell, affected) if self.waves.exits_stride else 0):
            row, col = affected[at] // self.width, affected[at] % self.width
            exits = self.waves.exits + self.tile_of(row, col) * self.waves.exits_stride
            allowed = self.table.exits_at(self.cells, FORWARD, affected[at])
            for move in range(self.waves.shift_count):
                exits[move] &= ~bit_of(row, col)
            for move in range(self.table.count):
                exits[self.shift_of[row & 1][move]] |= bit_of(row, col) * (allowed >> move & 1)
        return 0

    cdef void undo(self) noexcept nogil:
        cdef Tile* tile
        cdef Queue* queue
        cdef uint64_t neighbours
        cdef size_t at, lane
        for at in range(<size_t>(self.waves.touched_end - self.touched)):
            tile = self.touched[at]
            tile.fresh, tile.watched, tile.last_visit, tile.pattern = tile.floor, 0, 0, 0
        self.waves.touched_end = self.touched
        for lane in range(RING):
            queue = &self.waves.queues[lane]
            for at in range(queue.head, queue.count):
                tile, neighbours = tile_of_entry(&self.waves, queue.entries[at]), queue.entries[at] & NEIGHBOURS
                while neighbours:
                    (<Tile*>(<char*>tile + self.waves.around[lowest_bit(neighbours)])).seeds[lane] = 0
                    neighbours &= neighbours - 1
            queue.head = queue.count = 0

    cdef inline int64_t cols_from_goal(self, int64_t row, int64_t col) noexcept nogil:
        if self.table.shear:
            return 2 * (col - self.goal_col) + (row & 1) - (self.goal_row & 1)
        return col - self.goal_col

    cdef inline Point corner_of(self, int64_t tile) noexcept nogil:
        cdef uint32_t row = <uint32_t>tile // <uint32_t>self.across
        return Point(0, 8 * (row - 1), 8 * (tile - row * self.across - 1))

    cdef int open_tile(self, int64_t at) except -1 nogil:
        """Prepare a tile for its first visit."""
        cdef Tile* tile = self.waves.tiles + at
        cdef Point corner = self.corner_of(at), reach = self.table.reach
        cdef int64_t down = corner.y - self.goal_row + 4, right = self.cols_from_goal(0, <int64_t>corner.x + 4)
        cdef int64_t extent = min(extent_of(&self.heuristic, down, right), 8 * EXTENTS - 1)
        tile.watched = bit_of(self.goal_row, self.goal_col) * (at == self.tile_of(self.goal_row, self.goal_col))
        # A tile that inherits its pattern has no watched cells.
        if self.heuristic.rows.span:
            tile.watched |= ~lines_between(reach.y - corner.y, self.height - reach.y - corner.y, True)
            extent = min(extent, corner.y - reach.y, self.height - reach.y - corner.y - 8)
        if self.heuristic.cols.span:
            tile.watched |= ~lines_between(reach.x - corner.x, self.width - reach.x - corner.x, False)
            extent = min(extent, corner.x - reach.x, self.width - reach.x - corner.x - 8)
        tile.pattern = max(extent, 0) // 8 + EXTENTS * self.waves.shift_count * pattern_for(
            &self.patterns, &self.heuristic, down, right, self.waves.shifts, self.waves.shift_count
        )
        self.waves.patterns = self.patterns.words
        return 0

    cdef int make_room(self) except -1 nogil:
        cdef Waves* waves = &self.waves
        cdef uint32_t lane
        self.room = waves.visit_count + BUDGET
        if self.room > self.visit_capacity:
            waves.visits = <Visit*>grown(waves.visits, &self.visit_capacity, self.room, sizeof(Visit))
        for lane in range(self.ring):
            reserve(&waves.queues[lane], BUDGET + 1)
        return spend(&self.meter, 16 * BUDGET)

    cdef inline int seed(self, int64_t row, int64_t col, uint32_t wave) except -1 nogil:
        cdef int64_t at = self.tile_of(row, col)
        cdef Tile* tile = self.waves.tiles + at
        cdef Queue* queue = &self.waves.queues[wave & (self.ring - 1)]
        if tile.fresh & bit_of(row, col):
            if tile.seeds[wave & (self.ring - 1)] == 0:
                reserve(queue, BUDGET + 2)
                queue.entries[queue.count] = entry_of(&self.waves, tile) | ITSELF
                queue.count += 1
            tile.seeds[wave & (self.ring - 1)] |= bit_of(row, col)
        return 0

    cdef inline Sight look_at(self, int64_t at, uint32_t visit, uint32_t wave) noexcept nogil:
        """Return a tile's state at a wave. `visit` is where to start looking back through the tile's visits."""
        cdef const Visit* visits = self.waves.visits
        cdef size_t pattern = self.waves.tiles[at].pattern // EXTENTS
        cdef Sight sight
        cdef int rise
        sight.rises = self.waves.patterns + pattern * PATTERN_WORDS
        sight.exits = self.waves.exits + at * self.waves.exits_stride
        for rise in range(3):
            while rise < <int>self.ring and visits[visit].wave > wave - rise:
                visit = visits[visit].previous
            sight.reached[rise] = visits[visit].reached
            if rise == 0:
                sight.visit = visit
        return sight

    cdef int cross_edges(self, int64_t at) except -1 nogil:
        """Make the moves across wrapped edges, from the cells of the last visit."""
        cdef const Visit* visit = self.waves.visits + self.waves.visit_count - 1
        cdef uint64_t cells = (visit.reached ^ self.waves.visits[visit.previous].reached) & self.waves.tiles[at].watched
        cdef Point corner = self.corner_of(at), there
        cdef const Step* steps
        cdef Sight sight = self.look_at(at, 0, self.waves.wave)
        cdef int32_t row, col, move, shift
        while cells:
            row, col = corner.y + (lowest_bit(cells) >> 3), corner.x + (lowest_bit(cells) & 7)
            steps, cells = steps_from(self.table, FORWARD, row), cells & cells - 1
            for move in range(self.table.count):
                there = Point(0, row + steps[move].offset.y, col + steps[move].offset.x)
                if not is_inside(&self.table.space, there) and wrap_around(&self.table.space, &there) >= 0:
                    shift = self.shift_of[row & 1][move]
                    if sight.exits[shift] & bit_of(row, col):
                        self.seed(there.y, there.x, self.waves.wave + rise_of(&sight, bit_of(row, col), shift))
        return 0

    cdef inline bint begin_next_wave(self) noexcept nogil:
        """Go on to the next wave that has seeds, if there is one."""
        cdef Queue* queue = &self.waves.queues[self.waves.wave & (self.ring - 1)]
        cdef uint32_t _lane
        queue.head = queue.count = 0
        for _lane in range(self.ring):
            self.waves.wave, self.steps = self.waves.wave + 1, self.steps + self.heuristic.wave_step
            if self.waves.queues[self.waves.wave & (self.ring - 1)].count:
                return True
        return False

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef Waves* waves = &self.waves
        cdef int64_t row = start // <int32_t>self.width, col = start % <int32_t>self.width, down, right
        cdef size_t wave_began = 1, dive_ends = 0, dive_resumes = 0, previous
        cdef int outcome
        self.undo()
        trim_patterns(&self.patterns)
        self.goal_row, self.goal_col = goal // <int32_t>self.width, goal % <int32_t>self.width
        down = shortest(&self.heuristic.rows, row - self.goal_row)
        right = shortest(&self.heuristic.cols, self.cols_from_goal(row, col))
        self.steps = estimate(&self.heuristic, down, right)
        # Diving along the longer axis keeps routes over open ground straight.
        cdef int ahead = (-3 if down > 0 else 3) if llabs(down) > llabs(right) else (-1 if right > 0 else 1)
        cdef uint64_t favourite = 1 << (4 + ahead)
        waves.wave, waves.visit_count = FIRST_WAVE, 1
        self.make_room()
        waves.visits[0] = Visit(0, 0, 0)
        self.seed(row, col, FIRST_WAVE)
        cdef const Tile* goal_tile = waves.tiles + self.tile_of(self.goal_row, self.goal_col)
        while self.steps <= limit:
            waves.favourite, waves.visit_limit = favourite, self.room
            if waves.visit_count < dive_ends:
                waves.visit_limit = min(dive_ends, self.room)
            elif waves.visit_count < dive_resumes:
                waves.favourite, waves.visit_limit = 0, min(dive_resumes, self.room)
            outcome = self.flood(waves)
            if outcome == NEEDS_PATTERN:
                self.open_tile(waves.stopped_at)
            elif outcome == BUDGET_SPENT:
                self.make_room()
            elif outcome == REACHED_WATCHED:
                if (goal_tile.floor ^ goal_tile.fresh) & bit_of(self.goal_row, self.goal_col):
                    return self.steps
                self.cross_edges(waves.stopped_at)
            else:
                previous = waves.visit_count - wave_began
                dive_ends, dive_resumes = waves.visit_count + previous // 16, waves.visit_count + 3 * previous
                wave_began = waves.visit_count
                if not self.begin_next_wave():
                    break
        return INFINITY

    cdef int64_t count_steps(self) except -1 nogil:
        return self.steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        """Write the route backward.

        Each step goes to a cell whose wave, plus the move's rise in f, is this cell's wave.
        """
        cdef Point here = Point(0, self.goal_row, self.goal_col), there = here
        cdef int64_t at = self.tile_of(here.y, here.x), columns = self.columns, other
        cdef uint32_t wave = self.waves.wave
        cdef Sight sight = self.look_at(at, self.waves.tiles[at].last_visit, wave), across
        cdef const Step* even = steps_from(self.table, BACKWARD, 0)
        cdef const Step* odd = steps_from(self.table, BACKWARD, self.table.shear != 0)
        cdef const Step* back
        cdef int move = 0, earlier = 0, shift, rise, untried, first
        cdef bint wraps = self.table.space.wraps_at_all
        cdef uint64_t cell
        while steps:
            # Straight on if that works, so that the route has few corners. Then the move before the last turn.
            back, first, untried = odd if here.y & 1 else even, move, -1
            while True:
                there = Point(0, here.y + back[move].offset.y, here.x + back[move].offset.x)
                if not wraps or is_inside(&self.table.space, there) or wrap_around(&self.table.space, &there) >= 0:
                    cell, shift = bit_of(there.y, there.x), self.shift_of[there.y & 1][move]
                    if (here.y ^ there.y | here.x ^ there.x) >> 3 == 0:
                        if origins_of(&sight, shift) & cell:
                            break
                    else:
                        other = self.tile_of(there.y, there.x)
                        if (self.waves.tiles[other].floor ^ self.waves.tiles[other].fresh) & cell:
                            across = self.look_at(other, self.waves.tiles[other].last_visit, wave)
                            if origins_of(&across, shift) & cell:
                                at, sight = other, across
                                break
                move, untried = earlier if untried < 0 else untried, untried + 1
            earlier = earlier if move == first else first
            route[columns * steps], route[columns * steps + 1] = here.y, here.x
            if columns > 2:
                route[columns * steps + 2] = back[move].column
            here, steps, rise = there, steps - 1, rise_of(&sight, cell, shift)
            if rise:
                wave -= rise
                sight = self.look_at(at, sight.visit, wave)
        route[0], route[1] = here.y, here.x
        if columns > 2:
            route[2] = -1
        return 0
