"""The view of a map that jump point search scans, and how it follows edits.

The planes are first filled from the walls alone, 64 cells at a time. Wherever more than walls matter (near a thin
wall, a one-way cell, a wrapped edge, a cell of unusual cost or an edit) they are then set from the exits, cell by cell.

Scans stop on the border of a wrapped axis, and on the rim: the 3×3 block round each cell of unusual cost.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memmove, memset

from gridway._kernels.common.buffers cimport lowest_bit
from gridway._kernels.common.cell_store cimport CLOSED, CellStore, base_sides, base_states, state_at
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.move_table cimport FORWARD, has_open_way
from gridway._kernels.uniform.exit_grid cimport (
    DIAGONAL, DOWN, EAST, RIGHT, is_forced, onto_axis, place_of, shortcut_of, turned, unpruned_ways, way_of
)
from gridway._kernels.uniform.jump_planes cimport (
    ALWAYS, NO_DIAGONALS, OPEN, PAST_ONE, SLANT, STOPS, WORDS, Corners, fill_plane, mark_events, mirrored, pack_floor,
    set_bit, transpose, word_at
)

cdef enum:
    FIRST_STATE = 13  # In a Block. From `states + at`, a move table's probes then find the cells round cell `at`.
    SAMPLE_ROWS = 32
    SAMPLE_WIDTH = 1024

cdef double MAX_TIPS_PER_CELL = 0.06, MAX_TIPS_PER_SIDE = 0.25

# The 3×3 cells round an edit, in array order.
cdef struct Block:
    int32_t rows[9]
    int32_t cols[9]
    bint is_inside[9]
    uint8_t states[FIRST_STATE + 9]

cdef uint8_t UNPRUNED[2][WAYS << 8]  # For four moves and for eight.
cdef uint8_t WAYS_WITHIN[9]  # From each cell of a Block to another.
cdef int entry
for entry in range(WAYS << 8):
    UNPRUNED[0][entry] = unpruned_ways(4, entry >> 8, entry & 0xFF)
    UNPRUNED[1][entry] = unpruned_ways(8, entry >> 8, entry & 0xFF)
for entry in range(9 * WAYS):
    if 0 <= entry // WAYS // 3 + DOWN[entry % WAYS] < 3 and 0 <= entry // WAYS % 3 + RIGHT[entry % WAYS] < 3:
        WAYS_WITHIN[entry // WAYS] |= 1 << entry % WAYS

cdef dict CORNERS = {"never": 1, "one": 2, "always": 3}


cdef void* checked(void* memory) except NULL:
    if memory == NULL:
        raise MemoryError("no memory is left for the search")
    return memory


cdef class JumpScanner(Searcher):
    def __init__(self, MoveTable table, CellStore cells, str corners, bint has_barriers, unusual):
        """`table` has four or eight moves to neighbours. Costs are read only if `unusual` costs are given.

        `has_barriers` is as in ExitGrid.
        """
        cdef ExitGrid* grid = &self.grid
        cdef uint8_t* is_near
        self.table, self.cells, self.usual_cost = table, cells, 1
        lay_out(self, has_barriers)
        cdef Corners rule = <Corners><int>CORNERS[corners] if grid.count == WAYS else NO_DIAGONALS
        cdef int64_t places = grid.rows * grid.pitch, words = grid.count // 2 * places // 64 + 2
        self.planes = <uint64_t*>checked(malloc((WORDS + 1) * words * sizeof(uint64_t) + places))
        self.events, grid.exits = self.planes + WORDS * words, <uint8_t*>(self.planes + (WORDS + 1) * words)
        if grid.wraps or cells.sides or cells.move_costs:
            fill_exits(self)
        else:
            fill_exits_from_walls(grid, cells, rule, <uint8_t*>self.planes)
        fill_planes(self, rule)
        if grid.wraps:
            join_edges(self)
        if cells.sides or cells.move_costs:
            is_near = <uint8_t*>checked(calloc(grid.rows, grid.pitch))
            try:
                with nogil:
                    refresh_near_barriers(self, is_near)
            finally:
                free(is_near)
        mark_events(self.planes, self.events, 0, 64 * (words - 2) - 1)
        if unusual is not None:
            self.usual_cost, self.unusual_near = unusual.plain, <uint8_t*>checked(calloc(grid.rows, grid.pitch))
            for cell, cost in zip(unusual.cells.tolist(), unusual.costs.tolist()):
                JumpScanner.set_cell(self, cell, self.usual_cost, cost)

    def __dealloc__(self):
        free(self.planes)
        free(self.unusual_near)

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef ExitGrid* grid = &self.grid
        cdef int32_t row = cell // grid.width, col = cell % grid.width, y, x
        cdef Block block
        cdef int at, way, change = 0
        cdef int64_t bit
        if self.unusual_near:
            change = (self.usual_cost != after < INFINITY) - (self.usual_cost != before < INFINITY)
            self.shortfall += shortfall_of(self, after) - shortfall_of(self, before)
        for at in range(9):
            y, x = row + at // 3 - 1, col + at % 3 - 1
            block.rows[at], block.cols[at] = onto_axis(y, grid.height), onto_axis(x, grid.width)
            block.is_inside[at] = (grid.wraps_rows or block.rows[at] == y) and (grid.wraps_cols or block.cols[at] == x)
            block.states[FIRST_STATE + at] = CLOSED
            if block.is_inside[at]:
                block.states[FIRST_STATE + at] = state_at(self.cells, block.rows[at] * grid.width + block.cols[at])
                if change:
                    self.unusual_near[place_of(grid, block.rows[at], block.cols[at])] += change
        for at in range(9):
            if block.is_inside[at]:
                update_exits(self, &block, at)
        for at in range(9):
            if block.is_inside[at]:
                refresh(self, block.rows[at], block.cols[at])
        for way in range(DIAGONAL):
            for at in range(0 if self.frames[way].word else 9):
                # One call covers a line of three cells, unless it wraps.
                if block.is_inside[at] and (grid.wraps or (at % 3 if RIGHT[way] else at // 3) == 1):
                    bit = bit_of(&self.frames[way], block.rows[at], block.cols[at])
                    mark_events(self.planes, self.events, bit - 1, bit + 2)
        return 0


cdef inline void update_exits(JumpScanner self, const Block* block, int at) noexcept nogil:
    """Update a cell's exits.

    Only moves within a block can depend on its middle, and they depend on nothing outside it.
    """
    cdef ExitGrid* grid = &self.grid
    cdef int32_t row = block.rows[at], col = block.cols[at]
    cdef int64_t first_cost = (<int64_t>row * grid.width + col) * grid.count
    cdef uint8_t* exits = grid.exits + place_of(grid, row, col)
    cdef uint32_t ways = WAYS_WITHIN[at] & ((1 << grid.count) - 1), kept = exits[0] & ~ways, way
    cdef const Step* step
    while ways and not block.states[FIRST_STATE + at] & CLOSED:
        way, ways = lowest_bit(ways), ways & ways - 1
        step = self.steps_by_way[way]
        if self.cells.move_costs == NULL or self.cells.move_costs[first_cost + step.column] < INFINITY:
            if not block.states[FIRST_STATE + at + 3 * DOWN[way] + RIGHT[way]] & CLOSED:
                kept |= has_open_way(step, block.states + at) << way
    exits[0] = kept
    if grid.wraps:
        copy_to_border(grid, row, col)


cdef inline int64_t shortfall_of(JumpScanner self, double cost) noexcept nogil:
    return PARTS - <int64_t>(cost / self.usual_cost * PARTS * (1 - 1e-15)) if cost < self.usual_cost else 0


cdef void lay_out(JumpScanner self, bint has_barriers) noexcept:
    cdef ExitGrid* grid = &self.grid
    cdef const Step* step
    cdef int way, move
    grid.height, grid.width, grid.count = self.table.space.size.y, self.table.space.size.x, self.table.count
    grid.wraps_rows, grid.wraps_cols = self.table.space.wraps[1], self.table.space.wraps[2]
    grid.wraps, grid.has_barriers = self.table.space.wraps_at_all, has_barriers
    grid.unpruned = UNPRUNED[grid.count // 8]
    grid.rows, grid.pitch = (grid.height + 9) & -8, (grid.width + 9) & -8
    # Rows a multiple of 128 apart would compete for a few cache lines.
    grid.pitch += 8 * (grid.pitch % 128 == 0)
    self.columns = 2 + grid.wraps
    for way in range(WAYS):
        grid.deltas[way] = DOWN[way] * grid.pitch + RIGHT[way]
    for move in range(grid.count):
        step = &self.table.steps[move]
        way = way_of(step.offset.y, step.offset.x)
        self.steps_by_way[way] = step
        grid.shortcuts[way][0], grid.shortcuts[way][1] = shortcut_of(grid, way, -1), shortcut_of(grid, way, 1)


cdef int fill_exits(JumpScanner self) except -1:
    cdef ExitGrid* grid = &self.grid
    cdef uint8_t reordered[256]
    cdef bint is_reordered = False
    cdef int64_t at, end = grid.rows * grid.pitch, first
    self.table.fill_exits(self.cells, FORWARD, grid.exits, 1)
    reordered[0] = 0
    for at in range(grid.count):
        reordered[1 << (self.steps_by_way[at] - self.table.steps)] = 1 << at
        is_reordered |= self.steps_by_way[at] - self.table.steps != at
    if is_reordered:
        for at in range(1, 1 << grid.count):
            reordered[at] = reordered[at & at - 1] | reordered[at & -at]
        for at in range(self.cells.count):
            grid.exits[at] = reordered[grid.exits[at]]
    for at in range(grid.height - 1, -1, -1):
        first = place_of(grid, <int32_t>at, 0)
        memmove(grid.exits + first, grid.exits + at * grid.width, grid.width)
        memset(grid.exits + first + grid.width, 0, end - first - grid.width)
        end = first
    memset(grid.exits, 0, end)
    return 0


cdef inline uint8_t open_bits(uint8_t state, uint8_t bits) noexcept nogil:
    return bits & -<uint8_t>(state == 0)


cdef void fill_exits_from_walls(ExitGrid* grid, CellStore cells, Corners corners, uint8_t* states) noexcept nogil:
    """As `fill_exits` where only walls forbid moves, but faster. `states` has room for a byte per place."""
    cdef int64_t pitch = grid.pitch, first = place_of(grid, 0, 0), end = place_of(grid, grid.height - 1, grid.width), at
    cdef uint8_t* exits = grid.exits
    cdef uint8_t sides, diagonals, left, right
    cdef uint8_t needs_one = 0xF0 if corners >= PAST_ONE else 0, needs_none = 0xF0 if corners == ALWAYS else 0
    memset(states, CLOSED, grid.rows * pitch)
    for at in range(grid.height):
        base_states(cells, at * grid.width, grid.width, states + first + at * pitch)
    memset(exits, 0, first)
    memset(exits + end, 0, grid.rows * pitch - end)
    for at in range(first, end):
        sides = open_bits(states[at - pitch], 1) | open_bits(states[at + 1], 2)
        sides |= open_bits(states[at + pitch], 4) | open_bits(states[at - 1], 8)
        exits[at] = open_bits(states[at], sides)
    for at in range(first, first if corners == NO_DIAGONALS else end):
        # In the place of each diagonal's bit, that of the side to its left and of the side to its right.
        left, right = exits[at] << 4, exits[at] << 3 & 0x70 | exits[at] << 7
        diagonals = open_bits(states[at - pitch + 1], 0x10) | open_bits(states[at + pitch + 1], 0x20)
        diagonals |= open_bits(states[at + pitch - 1], 0x40) | open_bits(states[at - pitch - 1], 0x80)
        exits[at] |= diagonals & (left & right | (left | right) & needs_one | open_bits(states[at], needs_none))


cdef int fill_planes(JumpScanner self, Corners corners) except -1:
    """Fill the planes, in the order east, west, south, north. Four moves need only the first two."""
    cdef ExitGrid* grid = &self.grid
    cdef int64_t bits = grid.rows * grid.pitch, words = bits // 64, count = grid.count // 2, at, side, stride
    cdef int64_t margin = max(grid.rows, grid.pitch) // 64 + 3
    cdef int plane, way, slant
    cdef uint64_t word
    cdef Frame* frame
    cdef uint64_t* scratch = <uint64_t*>checked(calloc(3 * words + 2 * margin, sizeof(uint64_t)))
    cdef uint64_t* floor = scratch + margin
    cdef uint8_t* packed = <uint8_t*>(floor + words + margin)
    pack_floor(grid.exits, 8 * words, packed)
    for plane in range(count):
        if plane == 2:
            transpose(packed, grid.rows // 8, grid.pitch // 8, packed + 8 * words)
            packed += 8 * words
        for at in range(words):
            word = word_at(packed + 8 * (words - 1 - at if plane & 1 else at), 1)
            floor[at] = mirrored(word) if plane & 1 else word
        side = grid.pitch if plane < 2 else -grid.rows
        fill_plane(self.planes + WORDS * plane * words, floor, words, side, corners)
        way = turned(EAST, 4 * (plane & 1) + (plane & 2))
        frame, slant = &self.frames[way], turned(way, 1 if grid.count == WAYS else 2)
        frame.per_row = (grid.pitch if plane < 2 else 1) * (1 - 2 * (plane & 1))
        frame.per_col = (1 if plane < 2 else grid.rows) * (1 - 2 * (plane & 1))
        frame.origin = plane * bits + (plane & 1) * (bits - 1) + frame.per_row + frame.per_col
        frame.stride, stride = 1, DOWN[slant] * frame.per_row + RIGHT[slant] * frame.per_col
        self.frames[slant] = Frame(frame.origin, frame.per_row, frame.per_col, stride, SLANT)
    free(scratch)
    # Scans look ahead into these words.
    memset(self.planes + WORDS * count * words, 0xFF, 2 * WORDS * sizeof(uint64_t))
    return 0


cdef void copy_to_border(ExitGrid* grid, int32_t row, int32_t col) noexcept nogil:
    cdef int64_t y, x
    for y in range(-grid.wraps_rows, grid.wraps_rows + 1):
        for x in range(-grid.wraps_cols, grid.wraps_cols + 1):
            if -1 <= row + y * grid.height <= grid.height and -1 <= col + x * grid.width <= grid.width:
                grid.exits[place_of(grid, row, col) + y * grid.height * grid.pitch + x * grid.width] = (
                    grid.exits[place_of(grid, row, col)]
                )


cdef inline bint has_barrier(CellStore cells, int64_t cell, int moves) noexcept nogil:
    cdef bint found = base_sides(cells, <int32_t>cell) != 0
    cdef int move
    for move in range(moves if cells.move_costs else 0):
        found |= cells.move_costs[cell * moves + move] == INFINITY
    return found


cdef int refresh_near_barriers(JumpScanner self, uint8_t* is_near) except -1 nogil:
    """Refresh the cells near thin walls and forbidden moves. `is_near` is a zeroed scratch array, by place."""
    cdef ExitGrid* grid = &self.grid
    cdef int32_t row, col, line
    for row in range(grid.height):
        for col in range(grid.width):
            if has_barrier(self.cells, row * grid.width + col, grid.count):
                for line in range(row - 1, row + 2):
                    memset(is_near + place_of(grid, line, col - 1), 1, 3)
    for row in range(grid.height):
        for col in range(grid.width):
            if is_near[place_of(grid, row, col)]:
                refresh(self, row, col)
                spend(&self.meter, WAYS)
    return 0


cdef void join_edges(JumpScanner self) noexcept nogil:
    cdef ExitGrid* grid = &self.grid
    cdef int32_t row, col, is_copied
    for is_copied in range(2):
        for row in range(grid.height):
            col = 0
            while col < grid.width:
                if is_copied:
                    refresh(self, row, col)
                else:
                    copy_to_border(grid, row, col)
                col = max(col + 1, grid.width - 1) if 0 < row < grid.height - 1 else col + 1


cdef void refresh(JumpScanner self, int32_t row, int32_t col) noexcept nogil:
    """Set a cell's stops, and the bits that say where it can be left. The events are not updated."""
    cdef const ExitGrid* grid = &self.grid
    cdef int64_t place = place_of(grid, row, col), bit
    cdef uint64_t* planes = self.planes
    cdef uint32_t exits = grid.exits[place], stops = 0
    cdef Frame frame
    cdef int way
    if self.unusual_near != NULL and self.unusual_near[place]:
        stops = 0xFF
    for way in range(grid.count):
        stops |= (~grid.exits[place - grid.deltas[way]] >> way & 1 | is_forced(grid, place, way)) << way
    for way in range(grid.count):
        frame = self.frames[way]
        bit = bit_of(&frame, row, col)
        set_bit(planes, frame.word + STOPS, bit, stops >> way & 1)
        set_bit(planes, frame.word + OPEN, bit + frame.stride, exits >> way & 1)


def has_short_walls(CellStore cells):
    """Return whether walls end or turn so often that jumps would be too short to help. It samples the rows.

    A tip is a point at which a wall juts into open ground. Long walls have few for their length, however narrow the
    passages between them.
    """
    cdef int64_t height = cells.shape[0], width = cells.shape[1], span = min(width, SAMPLE_WIDTH), first, sample, at
    cdef int64_t floor = 0, tips = 0, sides = 0
    cdef uint8_t above[SAMPLE_WIDTH]
    cdef uint8_t below[SAMPLE_WIDTH]
    cdef uint8_t walls, thin_walls, has_edge
    cdef uint16_t row_floor, row_tips, row_sides
    for sample in range(min(height // 8, SAMPLE_ROWS)):
        # Powers of the plastic ratio spread points over a plane.
        first = ((sample * 0xC13FA9A9LL & 0xFFFFFFFFLL) * (height - 1) >> 32) * width
        first += (sample * 0x91E10DA5LL & 0xFFFFFFFFLL) * (width - span) >> 32
        base_states(cells, first, span, above)
        base_states(cells, first + width, span, below)
        row_floor = row_tips = row_sides = 0
        for at in range(span - 1):
            walls = (above[at] >> 7) + (above[at + 1] >> 7) + (below[at] >> 7) + (below[at + 1] >> 7)
            thin_walls = (above[at] >> 1 & 1) + (above[at] >> 2 & 1) + (below[at + 1] & 1) + (below[at + 1] >> 3 & 1)
            thin_walls &= -<uint8_t>(walls == 0)
            has_edge = ((above[at] ^ above[at + 1]) >> 7) + ((above[at] ^ below[at]) >> 7)
            row_floor += <uint8_t>(4 - walls)
            row_tips += <uint8_t>((walls == 1) + (thin_walls == 1))
            row_sides += <uint8_t>(has_edge + thin_walls)
        floor, tips, sides = floor + row_floor, tips + row_tips, sides + row_sides
    return tips > max(MAX_TIPS_PER_CELL * floor / 4, MAX_TIPS_PER_SIDE * sides)
