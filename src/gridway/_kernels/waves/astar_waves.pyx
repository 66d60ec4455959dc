"""A* for short moves of one cost in 2-D, 64 cells at a time.

An 8×8 tile is one word, and a move is a shift of its bits with a mask of the cells where it is allowed. Corner rules,
thin walls, one-way cells and the rows of hexagons are only masks. Moves across a wrapped edge are made cell by cell.

A move changes the heuristic by at most 1, so it raises f by 0, 1 or 2. A *wave* is all the cells of one f. It is
flooded by the moves that leave f as it is, and the other moves seed the next two waves. Each visit to a tile is logged
with its wave, which is enough to walk back.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t, uintptr_t
from libc.stdlib cimport calloc, free, llabs
from libc.string cimport memset

from gridway._kernels.common.buffers cimport Stack, grown, lowest_bit, stack_up
from gridway._kernels.common.cell_store cimport CLOSED, CellStore, base_states
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.move_table cimport (
    BACKWARD, FORWARD, MOST_AFFECTED, MOST_EXITS, MoveTable, Step, is_inside, steps_from, wrap_around,
)
from gridway._kernels.common.padded_grid cimport Point
from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.waves.patterns cimport (
    MOST_REACH, Heuristic, Patterns, estimate, free_patterns, heuristic_for, lines_between, pattern_for, shortest,
    trim_patterns, word_at,
)
from gridway._kernels.waves.waves cimport (
    ANY_SHAPE, BUDGET_SPENT, ENTRY_SHIFT, EVERY_BYTE, ITSELF, NEEDS_PATTERN, NEIGHBOURS, PATTERN_WORDS, REACHED_WATCHED,
    RING, SHIFT_COUNTS, SHIFTS, Queue, Shift, Tile, Visit, Waves, flood_wave, has_avx2,
)

cdef enum:
    FIRST_WAVE = RING  # Visit 0 stands for none, and is of an earlier wave than any that is looked for.
    BUDGET = 120  # Visits between checks for room.
    PATIENCE = 2  # A wave starts to dive once it has had this many times the visits of the last.
    RUN = 512  # Cells read at a time.


def suits_waves(MoveTable table):
    return table.space.ndim == 2 and table.has_exits and max(table.reach.y, table.reach.x) <= MOST_REACH


cdef void* zeroed(size_t count, size_t size) except NULL:
    cdef void* memory = calloc(count, size)
    if memory == NULL:
        raise MemoryError("no memory is left for the search")
    return memory


cdef inline uint64_t bit_of(int64_t row, int64_t col) noexcept nogil:
    return <uint64_t>1 << ((row & 7) << 3 | col & 7)


cdef inline uint64_t lowest_bits(uint64_t eight_bytes) noexcept nogil:
    """The product gathers the lowest bit of each byte in the highest byte."""
    return (eight_bytes & EVERY_BYTE) * 0x0102040810204080ULL >> 56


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
    cdef Stack touched
    cdef void* memory
    cdef size_t visit_capacity
    cdef uint8_t shift_of[2][MOST_EXITS]  # By parity of the row, and move.
    cdef int64_t across, width, height, goal_row, goal_col, steps
    cdef bint uses_avx2

    def __init__(self, MoveTable table, CellStore cells, bint is_baseline=False):
        """`table` must pass `suits_waves`. With `is_baseline`, AVX2 is not used."""
        cdef int at
        self.table, self.uses_avx2 = table, has_avx2() and not is_baseline
        self.columns = 2 + (table.space.wraps_at_all or table.shear != 0)
        self.height, self.width, self.heuristic = table.space.size.y, table.space.size.x, heuristic_for(table)
        self.across = (self.width + 7) // 8 + 2  # There is a border of empty tiles.
        cdef size_t tile_count = self.across * ((self.height + 7) // 8 + 2)
        self.memory = zeroed(tile_count + 1, sizeof(Tile))
        self.waves.tiles = <Tile*>((<uintptr_t>self.memory // sizeof(Tile) + 1) * sizeof(Tile))
        for at in range(9):
            self.waves.around[at] = (at // 3 - 1) * self.across + at % 3 - 1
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

    def __dealloc__(self):
        free(self.memory)
        free(self.touched.cells)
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
            if self.match_shifts() == 2 * self.table.count:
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
        cdef uint8_t states[RUN + 8]
        cdef int64_t row, run, count, at
        cdef Tile* tile
        for row in range(self.height):
            tile = self.waves.tiles + self.tile_of(row, 0)
            for run in range((self.width + RUN - 1) // RUN):
                count = min(self.width - run * RUN, <int64_t>RUN)
                base_states(cells, row * self.width + run * RUN, count, states)
                memset(states + count, CLOSED, 8)
                for at in range(0, count, 8):
                    tile.fresh = tile.floor = tile.floor | lowest_bits(~word_at(states + at) >> 7) << 8 * (row & 7)
                    tile += 1

    cdef int read_exits(self, CellStore cells) except -1:
        cdef int64_t stride = (self.table.count + 7) // 8, row, col, move, at
        cdef uint8_t* by_cell = <uint8_t*>zeroed(cells.count + 8, stride)
        cdef uint8_t eight[8]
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
                            for at in range(8):
                                eight[at] = by_cell[(row * self.width + col + at) * stride + move // 8]
                            word = word_at(eight)
                        exits[self.shift_of[row & 1][move]] |= lowest_bits(word >> move % 8) << 8 * (row & 7)
        finally:
            free(by_cell)
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int32_t affected[MOST_AFFECTED]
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
        for at in range(self.touched.count):
            tile = self.waves.tiles + self.touched.cells[at]
            tile.fresh, tile.last_visit, tile.pattern = tile.floor, 0, 0
        self.touched.count = 0
        for lane in range(RING):
            queue = &self.waves.queues[lane]
            for at in range(queue.head, queue.count):
                tile, neighbours = self.waves.tiles + (queue.entries[at] >> ENTRY_SHIFT), queue.entries[at] & NEIGHBOURS
                while neighbours:
                    tile[self.waves.around[lowest_bit(neighbours) >> 2]].seeds[lane] = 0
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
        """Ready a tile for its first visit."""
        cdef Tile* tile = self.waves.tiles + at
        cdef Point corner = self.corner_of(at), reach = self.table.reach
        stack_up(&self.touched, <int32_t>at)
        cdef int64_t down = corner.y - self.goal_row + 4, right = self.cols_from_goal(0, <int64_t>corner.x + 4)
        tile.pattern = pattern_for(
            &self.patterns, &self.heuristic, down, right, self.waves.shifts, self.waves.shift_count
        )
        self.waves.patterns = self.patterns.words
        tile.watched = bit_of(self.goal_row, self.goal_col) * (at == self.tile_of(self.goal_row, self.goal_col))
        if self.heuristic.rows.span:
            tile.watched |= ~lines_between(reach.y - corner.y, self.height - reach.y - corner.y, True)
        if self.heuristic.cols.span:
            tile.watched |= ~lines_between(reach.x - corner.x, self.width - reach.x - corner.x, False)
        return 0

    cdef int make_room(self) except -1 nogil:
        cdef Waves* waves = &self.waves
        cdef int lane
        waves.visit_limit = waves.visit_count + BUDGET
        if waves.visit_limit > self.visit_capacity:
            waves.visits = <Visit*>grown(waves.visits, &self.visit_capacity, waves.visit_limit, sizeof(Visit))
        for lane in range(RING):
            reserve(&waves.queues[lane], BUDGET + 1)
        return spend(&self.meter, 16 * BUDGET)

    cdef inline int seed(self, int64_t row, int64_t col, uint32_t wave) except -1 nogil:
        cdef int64_t at = self.tile_of(row, col)
        cdef Tile* tile = self.waves.tiles + at
        cdef Queue* queue = &self.waves.queues[wave % RING]
        if tile.fresh & bit_of(row, col):
            if tile.seeds[wave % RING] == 0:
                reserve(queue, BUDGET + 2)
                queue.entries[queue.count] = <uint64_t>at << ENTRY_SHIFT | ITSELF
                queue.count += 1
            tile.seeds[wave % RING] |= bit_of(row, col)
        return 0

    cdef inline int rise_of(self, int64_t at, uint64_t cell, int shift) noexcept nogil:
        """How much a move from a reached cell raises f, or -1 if it is not allowed."""
        cdef size_t pattern = self.waves.tiles[at].pattern
        cdef const uint64_t* rises = self.waves.patterns + (pattern * self.waves.shift_count + shift) * PATTERN_WORDS
        if not self.waves.exits[at * self.waves.exits_stride + shift] & cell:
            return -1
        return (rises[1] & cell != 0) + 2 * (rises[2] & cell != 0)

    cdef int cross_edges(self, int64_t at) except -1 nogil:
        """Make the moves across wrapped edges, from the cells of the last visit."""
        cdef const Visit* visit = self.waves.visits + self.waves.visit_count - 1
        cdef uint64_t cells = (visit.reached ^ self.waves.visits[visit.previous].reached) & self.waves.tiles[at].watched
        cdef Point corner = self.corner_of(at), there
        cdef const Step* steps
        cdef int32_t row, col, move, rise
        while cells:
            row, col = corner.y + (lowest_bit(cells) >> 3), corner.x + (lowest_bit(cells) & 7)
            steps, cells = steps_from(self.table, FORWARD, row), cells & cells - 1
            for move in range(self.table.count):
                there = Point(0, row + steps[move].offset.y, col + steps[move].offset.x)
                if not is_inside(&self.table.space, there) and wrap_around(&self.table.space, &there) >= 0:
                    rise = self.rise_of(at, bit_of(row, col), self.shift_of[row & 1][move])
                    if rise >= 0:
                        self.seed(there.y, there.x, self.waves.wave + rise)
        return 0

    cdef double find(self, int32_t start, int32_t goal, double limit) except -1 nogil:
        cdef Waves* waves = &self.waves
        cdef int64_t row = start // <int32_t>self.width, col = start % <int32_t>self.width, down, right
        cdef size_t wave_began = 1
        cdef int outcome, _wave
        self.undo()
        trim_patterns(&self.patterns)
        self.goal_row, self.goal_col = goal // <int32_t>self.width, goal % <int32_t>self.width
        down = shortest(&self.heuristic.rows, row - self.goal_row)
        right = shortest(&self.heuristic.cols, self.cols_from_goal(row, col))
        self.steps = estimate(&self.heuristic, down, right)
        # Diving along the longer axis keeps routes over open ground straight.
        waves.favourite = <uint64_t>1 << 4 * (
            (1 if down > 0 else 7) if llabs(down) > llabs(right) else (3 if right > 0 else 5)
        )
        waves.wave, waves.visit_count, waves.last_in_order = FIRST_WAVE, 1, 0
        self.make_room()
        waves.visits[0] = Visit(0, 0, 0)
        self.seed(row, col, FIRST_WAVE)
        cdef const Tile* goal_tile = waves.tiles + self.tile_of(self.goal_row, self.goal_col)
        while self.steps <= limit:
            outcome = flood_wave(waves, self.uses_avx2)
            if outcome == NEEDS_PATTERN:
                self.open_tile(waves.stopped_at)
            elif outcome == BUDGET_SPENT:
                self.make_room()
            elif outcome == REACHED_WATCHED:
                if (goal_tile.floor ^ goal_tile.fresh) & bit_of(self.goal_row, self.goal_col):
                    return self.steps
                self.cross_edges(waves.stopped_at)
            else:
                waves.last_in_order = waves.visit_count + PATIENCE * (waves.visit_count - wave_began)
                wave_began = waves.visit_count
                waves.queues[waves.wave % RING].head = waves.queues[waves.wave % RING].count = 0
                for _wave in range(RING):
                    waves.wave, self.steps = waves.wave + 1, self.steps + 1
                    if waves.queues[waves.wave % RING].count:
                        break
                else:
                    break
        return INFINITY

    cdef int64_t count_steps(self) except -1 nogil:
        return self.steps

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        """Step back to a cell whose wave, with the move's rise, is this cell's."""
        cdef const Tile* tiles = self.waves.tiles
        cdef const Visit* visits = self.waves.visits
        cdef const Step* back
        cdef Point here = Point(0, self.goal_row, self.goal_col), there = here
        cdef uint32_t wave = self.waves.wave, visit = 0, known_visit = 0
        cdef int64_t at = 0, known_tile = -1, columns = self.columns
        cdef int move = 0, rise = 0, attempt, first
        cdef bint wraps = self.table.space.wraps_at_all
        cdef uint64_t cell
        while True:
            route[columns * steps], route[columns * steps + 1] = here.y, here.x
            if steps == 0:
                break
            back, first = steps_from(self.table, BACKWARD, here.y), move
            # Straight on if that works, so that the route has few corners.
            for attempt in range(-1, self.table.count):
                move = first if attempt < 0 else attempt
                there = Point(0, here.y + back[move].offset.y, here.x + back[move].offset.x)
                if wraps and not is_inside(&self.table.space, there) and wrap_around(&self.table.space, &there) < 0:
                    continue
                at, cell = self.tile_of(there.y, there.x), bit_of(there.y, there.x)
                visit = known_visit if at == known_tile else tiles[at].last_visit
                if not visits[visit].reached & cell:
                    continue
                rise = self.rise_of(at, cell, self.shift_of[there.y & 1][move])
                if rise < 0:
                    continue
                while visits[visit].wave > wave - rise:
                    visit = visits[visit].previous
                if visits[visit].reached & cell:
                    break
            if columns > 2:
                route[columns * steps + 2] = back[move].column
            here, wave, known_tile, known_visit, steps = there, wave - rise, at, visit, steps - 1
        if columns > 2:
            route[2] = -1
        return 0
