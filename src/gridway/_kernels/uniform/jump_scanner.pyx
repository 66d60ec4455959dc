"""The view of a map that jump point search scans, and how it follows edits.

The planes are first filled from the walls alone, 64 cells at a time. Wherever more than walls matter (near a thin
wall, a one-way cell, a wrapped edge, a cell of unusual cost or an edit) they are then set from the exits, cell by cell.

Scans stop on the border of a wrapped axis, and on the rim: the 3×3 block round each cell of unusual cost.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memmove, memset

from gridway._kernels.common.cell_store cimport CellStore, base_sides
from gridway._kernels.common.move_table cimport FORWARD, Step
from gridway._kernels.uniform.exit_grid cimport (
    DIAGONAL, DOWN, EAST, RIGHT, in_way_order, is_forced, onto_axis, place_of, shortcut_of, turned, unpruned_ways,
    way_of
)
from gridway._kernels.uniform.jump_planes cimport (
    NO_DIAGONALS, OPEN, SLANT, STOPS, WORDS, Corners, fill_plane, mark_events, mirrored, pack_floor, set_bit, transpose,
    word_at
)

cdef enum:
    SAMPLES = 256

cdef uint8_t UNPRUNED[2][WAYS << 8]  # For four moves and for eight.
cdef int entry
for entry in range(WAYS << 8):
    UNPRUNED[0][entry] = unpruned_ways(4, entry >> 8, entry & 0xFF)
    UNPRUNED[1][entry] = unpruned_ways(8, entry >> 8, entry & 0xFF)

cdef dict CORNERS = {"never": 1, "one": 2, "always": 3}


cdef void* checked(void* memory) except NULL:
    if memory == NULL:
        raise MemoryError("no memory is left for the search")
    return memory


cdef class JumpScanner(Searcher):
    def __init__(self, MoveTable table, CellStore cells, str corners, bint has_barriers, unusual):
        """`table` has four or eight moves to neighbours. Costs are read only if `unusual`, a Spots, is given."""
        cdef ExitGrid* grid = &self.grid
        cdef uint8_t* is_near
        self.table, self.cells = table, cells
        lay_out(self, has_barriers)
        grid.exits = <uint8_t*>checked(malloc(grid.rows * grid.pitch))
        fill_exits(self)
        fill_planes(self, <Corners><int>CORNERS[corners] if grid.count == WAYS else NO_DIAGONALS)
        if grid.wraps:
            join_edges(self)
        if cells.sides or cells.move_costs:
            is_near = <uint8_t*>checked(calloc(grid.rows, grid.pitch))
            with nogil:
                refresh_near_barriers(self, is_near)
            free(is_near)
        if unusual is not None:
            self.usual_cost, self.unusual_near = unusual.plain, <uint8_t*>checked(calloc(grid.rows, grid.pitch))
            for cell, cost in zip(unusual.cells.tolist(), unusual.costs.tolist()):
                JumpScanner.set_cell(self, cell, self.usual_cost, cost)

    def __dealloc__(self):
        free(self.grid.exits)
        free(self.planes)
        free(self.unusual_near)

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef ExitGrid* grid = &self.grid
        cdef int32_t row = cell // grid.width, col = cell % grid.width, y, x
        cdef int32_t rows[9]
        cdef int32_t cols[9]
        cdef int count = 0, at, change = 0
        cdef uint32_t exits
        for y in range(row - (row > 0 or grid.wraps_rows), row + 1 + (row + 1 < grid.height or grid.wraps_rows)):
            for x in range(col - (col > 0 or grid.wraps_cols), col + 1 + (col + 1 < grid.width or grid.wraps_cols)):
                rows[count], cols[count] = onto_axis(y, grid.height), onto_axis(x, grid.width)
                count += 1
        if self.unusual_near:
            change = (self.usual_cost != after < INFINITY) - (self.usual_cost != before < INFINITY)
            self.shortfall += shortfall_of(self, after) - shortfall_of(self, before)
        for at in range(count if change else 0):
            self.unusual_near[place_of(grid, rows[at], cols[at])] += change
        for at in range(count):
            exits = self.table.exits_at(self.cells, FORWARD, rows[at] * grid.width + cols[at])
            exits = in_way_order(self.table, exits) if self.is_reordered else exits
            grid.exits[place_of(grid, rows[at], cols[at])] = exits
            if grid.wraps:
                copy_to_border(grid, rows[at], cols[at])
        for at in range(count):
            refresh(self, rows[at], cols[at])
        return 0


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
        self.move_columns[way] = step.column
        self.is_reordered |= way != move
        grid.shortcuts[way][0], grid.shortcuts[way][1] = shortcut_of(grid, way, -1), shortcut_of(grid, way, 1)


cdef int fill_exits(JumpScanner self) except -1:
    cdef ExitGrid* grid = &self.grid
    cdef uint8_t reordered[256]
    cdef int64_t at, end = grid.rows * grid.pitch, first
    self.table.fill_exits(self.cells, FORWARD, grid.exits, 1)
    if self.is_reordered:
        reordered[0] = 0
        for at in range(grid.count):
            reordered[1 << at] = in_way_order(self.table, 1 << at)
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


cdef int fill_planes(JumpScanner self, Corners corners) except -1:
    """The planes lie in the order east, west, south, north. Four moves need only the first two."""
    cdef ExitGrid* grid = &self.grid
    cdef int64_t bits = grid.rows * grid.pitch, words = bits // 64, count = grid.count // 2, at, side
    cdef int64_t margin = max(grid.rows, grid.pitch) // 64 + 2
    cdef int plane, way, slant
    cdef uint64_t word
    cdef Frame* frame
    self.planes = <uint64_t*>checked(malloc((WORDS + 1) * (count * words + 2) * sizeof(uint64_t)))
    self.events = self.planes + WORDS * (count * words + 2)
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
        self.frames[slant] = Frame(frame.origin, frame.per_row, frame.per_col, SLANT)
    free(scratch)
    # Scans look ahead into these words.
    memset(self.planes + WORDS * count * words, 0xFF, 2 * WORDS * sizeof(uint64_t))
    mark_events(self.planes, self.events, 0, count * bits - 1)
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


cdef void refresh_near_barriers(JumpScanner self, uint8_t* is_near) noexcept nogil:
    """`is_near` is all zeros, by place."""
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
    """Set a cell's stops, and the bits that tell where it can be left."""
    cdef ExitGrid* grid = &self.grid
    cdef int64_t place = place_of(grid, row, col), bit, ahead
    cdef bint is_on_rim = self.unusual_near != NULL and self.unusual_near[place] != 0
    cdef const Frame* frame
    cdef uint64_t is_stop, has_changed
    cdef int way
    for way in range(grid.count):
        frame = &self.frames[way]
        bit, ahead = bit_of(frame, row, col), bit_of(frame, row + DOWN[way], col + RIGHT[way])
        is_stop = is_on_rim | ~grid.exits[place - grid.deltas[way]] >> way & 1 | is_forced(grid, place, way)
        has_changed = set_bit(self.planes, frame.word + OPEN, ahead, grid.exits[place] >> way & 1) & (frame.word == 0)
        if has_changed | set_bit(self.planes, frame.word + STOPS, bit, is_stop):
            mark_events(self.planes, self.events, bit, bit + 1)


def sample_clutter(MoveTable table, CellStore cells):
    """Over an even sample of the open cells, the mean number of exits, and of straight ways in that force a turn."""
    cdef int32_t height = table.space.size.y, width = table.space.size.x, row, col, before
    cdef int sampled = 0, exit_count = 0, forced = 0, way
    cdef int64_t tried
    cdef uint8_t exits, exits_before
    cdef const uint8_t* unpruned = UNPRUNED[table.count // 8]
    for tried in range(16 * SAMPLES):
        # Powers of the plastic ratio spread points over a plane.
        row = (tried * 0xC13FA9A9U & 0xFFFFFFFFU) * height >> 32
        col = (tried * 0x91E10DA5U & 0xFFFFFFFFU) * width >> 32
        if cells.walls[row * width + col]:
            continue
        exits = in_way_order(table, table.exits_at(cells, FORWARD, row * width + col))
        for way in range(DIAGONAL):
            before = onto_axis(row - DOWN[way], height) * width + onto_axis(col - RIGHT[way], width)
            if exits >> turned(way, 4) & 1:
                exits_before = in_way_order(table, table.exits_at(cells, FORWARD, before))
                forced += exits & unpruned[way << 8 | exits_before] & ~unpruned[way << 8 | 0xFF] != 0
        for way in range(WAYS):
            exit_count += exits >> way & 1
        sampled += 1
        # A few samples are enough to tell open ground.
        if sampled == SAMPLES or sampled >= SAMPLES // 4 + 16 * forced:
            break
    return exit_count / <double>max(sampled, 1), forced / <double>max(sampled, 1)
