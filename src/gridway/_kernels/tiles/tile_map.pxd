# A grid's costs and allowed steps in 8×8 tiles, each filled from the CellStore when a search first meets it.
#
# A 3-D grid is a stack of layers of such tiles. Tiles are numbered inside a ring of tiles that represents the outside.
# A mask has a bit for each cell of a tile, in array order.
#
# The tiles' costs are a cache. With `most_costs` it is bounded, and filling a tile may then evict the oldest.

from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from gridway._kernels.common.buffers cimport lowest_bit, prefetch
from gridway._kernels.common.cell_store cimport CLOSED, CellStore, cost_at, leaf_of, state_at
from gridway._kernels.common.move_table cimport MoveTable, Step, steps_from
from gridway._kernels.common.points cimport Point
from gridway._kernels.common.surface cimport SurfaceData


cdef extern from "tiles.h" nogil:
    enum:
        NARROW_INFINITY
        DIRECTIONS
        CENTRE
    const double* NO_COSTS

    ctypedef struct Tile:
        void* totals
        const void* costs

    ctypedef struct Stencil:
        double lengths[27]
        bint pays_origin, pays_target, has_diagonals, has_layers, has_unit_steps, has_floats

    ctypedef struct Patch:
        const SurfaceData* surface
        int32_t row, column, height, width
        bint is_backward
        double steepest

    ctypedef struct TileWork:
        uint32_t (*settle)(const Stencil*, Tile** around, const uint64_t* exits, double* gains) noexcept nogil
        uint32_t (*settle_on_surface)(
            const Stencil*, Tile** around, const uint64_t* exits, Patch*, double* gains
        ) noexcept nogil
        void (*fill)(void* totals, double total) noexcept nogil
        double (*least_sum)(const void* totals, const void* others) noexcept nogil
        void (*write)(const void* totals, uint64_t closed, double limit, double* rows, int64_t stride) noexcept nogil
        uint64_t (*copy_costs)(
            const Stencil*, void* tile, const float*, const double*, const uint8_t* walls, int64_t stride
        ) noexcept nogil
        uint64_t (*free_cells)(const Stencil*, Tile tile, double length) noexcept nogil
        void (*fill_tables)() noexcept nogil
        uint8_t places[8]

    const TileWork* tile_work(bint is_wide, bint use_avx2)
    bint has_avx2()
    int direction_of "DIRECTION"(int dz, int dy, int dx)
    const uint64_t FIRST_COLUMN "0x0101010101010101ULL"
    const uint64_t EVEN_ROWS "0x00FF00FF00FF00FFULL"

cdef enum:
    AREA = 64
    CACHE_LINE = 64
    # The states of a tile's exits.
    UNKNOWN = 0
    UNMASKED = 1
    MASKED = 2

cdef struct TileState:
    int32_t slots[2]  # For each side of a search.
    uint64_t closed
    int32_t cost_slot  # Counted from 1, or 0 if its costs are not in the cache.
    uint8_t is_filled
    uint8_t is_irregular  # Whether it has thin walls or one-way cells.
    uint8_t exit_states[2]

cdef struct TileMap:
    const TileWork* work
    Point size  # In cells.
    int32_t across, per_layer, first  # Tiles in a row and in a layer, and the one that holds the first cell.
    int64_t count  # With the ring.
    bint is_wide, needs_exits
    int cost_bytes  # Of a tile.
    int32_t cost_count, most_costs
    int64_t evictions
    int32_t* cost_owners  # The tile in each slot.
    uint8_t* costs
    TileState* states
    Stencil stencils[2]
    Patch patch  # Its surface is NULL if there is none.
    uint64_t* exits[2]  # By tile and direction.
    int way_count
    int ways[27]  # The directions that the stencils use.
    int32_t tile_deltas[27]
    int moves[2][2][27]  # By side, parity of the row and direction: the table's step, or -1.


cdef inline Point offset_of(int direction) noexcept nogil:
    return Point(direction // 9 - 1, direction // 3 % 3 - 1, direction % 3 - 1)


cdef inline int32_t tile_at(const TileMap* tiles, Point at) noexcept nogil:
    """Return the tile of a point, which may be one cell outside the grid."""
    return tiles.first + at.z * tiles.per_layer + (at.y >> 3) * tiles.across + (at.x >> 3)


cdef inline Point corner_of(const TileMap* tiles, uint32_t tile) noexcept nogil:
    cdef uint32_t layer = tile // <uint32_t>tiles.per_layer, rest = tile % <uint32_t>tiles.per_layer
    cdef int32_t row = rest // <uint32_t>tiles.across, column = rest % <uint32_t>tiles.across
    return Point(<int32_t>layer - tiles.stencils[0].has_layers, 8 * row - 8, 8 * column - 8)


cdef inline bint is_on_grid(const TileMap* tiles, Point at) noexcept nogil:
    return (
        <uint32_t>at.x < <uint32_t>tiles.size.x
        and <uint32_t>at.y < <uint32_t>tiles.size.y
        and <uint32_t>at.z < <uint32_t>tiles.size.z
    )


cdef inline int32_t cell_of(const TileMap* tiles, Point at) noexcept nogil:
    return (at.z * tiles.size.y + at.y) * tiles.size.x + at.x


cdef inline uint64_t bit_of(Point at) noexcept nogil:
    return <uint64_t>1 << ((at.y & 7) << 3 | at.x & 7)


cdef inline Point point_of_bit(Point corner, int bit) noexcept nogil:
    return Point(corner.z, corner.y + (bit >> 3), corner.x + (bit & 7))


cdef inline int place_in_tile(const TileMap* tiles, Point at) noexcept nogil:
    return (at.y & 7) << 3 | tiles.work.places[at.x & 7]


cdef inline uint8_t* costs_of(const TileMap* tiles, const TileState* state) noexcept nogil:
    return tiles.costs + <int64_t>(state.cost_slot - 1) * tiles.cost_bytes


cdef inline double cost_in(const TileMap* tiles, const void* costs, int place) noexcept nogil:
    if tiles.is_wide:
        return (<float*>costs)[place] if tiles.stencils[0].has_floats else (<double*>costs)[place]
    return <double>(<int16_t*>costs)[place] if (<int16_t*>costs)[place] >= 0 else INFINITY


cdef inline double total_in(const TileMap* tiles, const void* totals, int place) noexcept nogil:
    if tiles.is_wide:
        return (<double*>totals)[place]
    return <double>(<int32_t*>totals)[place] if (<int32_t*>totals)[place] < NARROW_INFINITY else INFINITY


cdef inline bint is_unedited(CellStore cells, int64_t first, int64_t stride) noexcept nogil:
    cdef int y
    for y in range(8 if cells.edited_cells else 0):
        if leaf_of(cells, <int32_t>(first + y * stride)) or leaf_of(cells, <int32_t>(first + y * stride + 7)):
            return False
    return True


cdef inline void fill_tile(TileMap* tiles, MoveTable table, CellStore cells, int32_t tile, Point corner) noexcept nogil:
    cdef TileState* state = &tiles.states[tile]
    cdef int64_t first = cell_of(tiles, corner), width = tiles.size.x, cell, at
    cdef int rows = min(tiles.size.y - corner.y, 8), columns = min(tiles.size.x - corner.x, 8), y, x
    cdef double costs[AREA]
    cdef uint8_t walls[AREA]
    if not state.cost_slot:
        if tiles.cost_count < tiles.most_costs:
            tiles.cost_count += 1
            state.cost_slot = tiles.cost_count
        else:
            state.cost_slot = <int32_t>(tiles.evictions % tiles.cost_count) + 1
            tiles.states[tiles.cost_owners[state.cost_slot]].cost_slot = 0
            tiles.evictions += 1
        tiles.cost_owners[state.cost_slot] = tile
    cdef bint is_whole = rows == columns == 8 and is_unedited(cells, first, width)
    if is_whole and not (cells.costs or cells.narrow_costs):
        for at in range(AREA):
            costs[at] = 1
        for y in range(8):
            memcpy(walls + 8 * y, cells.walls + first + y * width, 8)
        state.closed = tiles.work.copy_costs(tiles.stencils, costs_of(tiles, state), NULL, costs, walls, 8)
    elif is_whole:
        state.closed = tiles.work.copy_costs(
            tiles.stencils, costs_of(tiles, state), cells.narrow_costs + first if cells.narrow_costs else NULL,
            cells.costs + first if cells.costs else NULL, cells.walls + first, width,
        )
    else:
        for at in range(AREA):
            costs[at], walls[at] = INFINITY, False
        for y in range(rows):
            for x in range(columns):
                costs[8 * y + x] = cost_at(cells, <int32_t>(first + y * width + x))
        state.closed = tiles.work.copy_costs(tiles.stencils, costs_of(tiles, state), NULL, costs, walls, 8)
    state.is_filled, state.is_irregular = True, False
    for y in range(rows if cells.has_thin_walls or cells.move_costs else 0):
        for cell in range(first + y * width, first + y * width + columns):
            state.is_irregular |= state_at(cells, <int32_t>cell) & ~CLOSED != 0
            for at in range(table.count if cells.move_costs else 0):
                state.is_irregular |= cells.move_costs[cell * table.count + at] == INFINITY


cdef inline void fetch_costs(const TileMap* tiles, CellStore cells, int32_t tile) noexcept nogil:
    """Start loading a tile's costs, or the cells that it will be filled from."""
    cdef const TileState* state = &tiles.states[tile]
    cdef int64_t cell, at
    if state.cost_slot:
        for at in range(tiles.cost_bytes // CACHE_LINE):
            prefetch(costs_of(tiles, state) + at * CACHE_LINE)
        return
    cdef Point corner = corner_of(tiles, tile)
    for at in range(min(tiles.size.y - corner.y, 8) if is_on_grid(tiles, corner) else 0):
        cell = cell_of(tiles, corner) + at * tiles.size.x
        prefetch(cells.walls + cell)
        if cells.costs:
            prefetch(cells.costs + cell)
            prefetch(cells.costs + min(cell + 7, cells.count))
        elif cells.narrow_costs:
            prefetch(cells.narrow_costs + cell)


cdef inline void fetch_heights(const TileMap* tiles, int32_t tile) noexcept nogil:
    cdef const SurfaceData* surface = tiles.patch.surface
    cdef Point corner = corner_of(tiles, tile)
    cdef int64_t row, cell, left = max(corner.x - 1, 0), right = min(corner.x + 10, tiles.size.x - 1)
    for row in range(max(corner.y - 1, 0), min(corner.y + 9, tiles.size.y)):
        cell = row * tiles.size.x
        if surface.floats:
            prefetch(surface.floats + cell + left)
            prefetch(surface.floats + cell + right)
        else:
            prefetch(surface.doubles + cell + left)
            prefetch(surface.doubles + cell + corner.x + (right - corner.x) // 2)
            prefetch(surface.doubles + cell + right)


cdef inline uint64_t mask_beside(const uint64_t* masks, int direction) noexcept nogil:
    """Given the masks of the surrounding tiles, return for each cell the bit of its neighbour in a direction."""
    cdef Point offset = offset_of(direction)
    cdef const uint64_t* middle = masks + CENTRE + 9 * offset.z
    cdef uint64_t rows[2]
    cdef int at
    for at in range(2):
        rows[at] = middle[0]
        if offset.x > 0:
            rows[at] = (middle[0] & ~FIRST_COLUMN) >> 1 | (middle[1] & FIRST_COLUMN) << 7
        elif offset.x < 0:
            rows[at] = (middle[0] << 1 & ~FIRST_COLUMN) | ((middle - 1)[0] >> 7 & FIRST_COLUMN)
        middle += 3 * offset.y * (1 - at)
    return rows[0] >> 8 | rows[1] << 56 if offset.y > 0 else rows[0] << 8 | rows[1] >> 56 if offset.y else rows[0]


cdef inline uint64_t open_ways(const Step* step, const uint64_t* closed) noexcept nogil:
    """Return the cells from which the corner rule allows a step. `closed` is by direction."""
    cdef uint64_t allowed = 0, shut
    cdef int way, test
    for way in range(step.way_count):
        shut = 0
        for test in range(way * step.way_length, (way + 1) * step.way_length):
            shut |= closed[step.probes[test]] if step.masks[test] & CLOSED else 0
        allowed |= ~shut
    return allowed if step.way_count else ~<uint64_t>0


cdef inline void find_exits(
    TileMap* tiles, MoveTable table, CellStore cells, int side, int32_t tile, uint64_t* stored
) noexcept nogil:
    cdef Point corner = corner_of(tiles, tile), at, offset
    cdef uint64_t walls[27]
    cdef uint64_t closed[27]
    cdef uint64_t exits[27]
    cdef uint64_t cells_left, stopped = 0
    cdef uint32_t moves
    cdef int first = 0 if tiles.stencils[0].has_layers else 9, direction, way, parity, move, bit
    cdef bint is_irregular = False
    cdef TileState* state
    for direction in range(first, DIRECTIONS - first):
        offset, state = offset_of(direction), &tiles.states[tile + tiles.tile_deltas[direction]]
        at = Point(corner.z + offset.z, corner.y + 8 * offset.y, corner.x + 8 * offset.x)
        if not state.is_filled and is_on_grid(tiles, at):
            fill_tile(tiles, table, cells, tile + tiles.tile_deltas[direction], at)
        walls[direction], exits[direction] = state.closed if state.is_filled else ~<uint64_t>0, 0
        is_irregular |= state.is_irregular
    for direction in range(first, DIRECTIONS - first):
        closed[direction] = mask_beside(walls, direction)
    cells_left = ~walls[CENTRE] if is_irregular else 0
    while cells_left:
        bit, cells_left = lowest_bit(cells_left), cells_left & (cells_left - 1)
        moves = table.exits_at(cells, side, cell_of(tiles, point_of_bit(corner, bit)))
        for way in range(tiles.way_count):
            move = tiles.moves[side][bit >> 3 & 1][tiles.ways[way]]
            exits[tiles.ways[way]] |= <uint64_t>(move >= 0 and moves >> move & 1) << bit
    for way in range(tiles.way_count):
        direction = tiles.ways[way]
        for parity in range(0 if is_irregular else 2):
            move = tiles.moves[side][parity][direction]
            if move >= 0:
                exits[direction] |= open_ways(steps_from(table, side, parity) + move, closed) & EVEN_ROWS << 8 * parity
        stopped |= ~(exits[direction] | closed[direction] | closed[CENTRE])
    tiles.states[tile].exit_states[side] = MASKED if stopped else UNMASKED
    if stopped:
        memcpy(stored + first, exits + first, (DIRECTIONS - 2 * first) * sizeof(uint64_t))


cdef inline const uint64_t* exits_of(
    TileMap* tiles, MoveTable table, CellStore cells, int side, int32_t tile
) noexcept nogil:
    """Return a mask for each direction of the cells that may step that way, or NULL if only walls block any step."""
    if not tiles.needs_exits:
        return NULL
    cdef uint64_t* exits = tiles.exits[side] + <int64_t>tile * (DIRECTIONS if tiles.stencils[0].has_layers else 9)
    if tiles.states[tile].exit_states[side] == UNKNOWN:
        find_exits(tiles, table, cells, side, tile, exits)
    return exits if tiles.states[tile].exit_states[side] == MASKED else NULL


cdef inline int describe_steps(TileMap* tiles, MoveTable table, lengths, bint is_crossed) except -1:
    """Fill in the stencils, and the numbering of tiles. `lengths` are in the order of the Moves."""
    cdef const Step* step
    cdef Stencil* stencil
    cdef Point offset
    cdef int side, parity, move, direction, axes
    cdef bint has_diagonals = False, has_unit_lengths = True, has_layers = table.reach.z
    for side in range(2):
        for direction in range(DIRECTIONS):
            tiles.moves[side][0][direction] = tiles.moves[side][1][direction] = -1
            tiles.stencils[side].lengths[direction] = 1
        for parity in range(2):
            for move in range(table.count):
                step = steps_from(table, side, parity) + move
                direction = direction_of(step.offset.z, step.offset.y, step.offset.x)
                tiles.moves[side][parity][direction] = move
                tiles.stencils[side].lengths[direction] = <double>lengths[step.column] * (0.5 if is_crossed else 1)
                has_unit_lengths &= tiles.stencils[side].lengths[direction] == 1
                has_diagonals |= (step.offset.z != 0) + (step.offset.y != 0) + (step.offset.x != 0) > 1
                tiles.needs_exits |= step.way_count != 0
    for side in range(2):
        stencil = &tiles.stencils[side]
        stencil.pays_origin, stencil.pays_target = is_crossed or side, is_crossed or not side
        stencil.has_diagonals, stencil.has_layers = has_diagonals, has_layers
        stencil.has_unit_steps = has_unit_lengths and not is_crossed
    tiles.size = table.space.size
    tiles.across = (tiles.size.x + 7) // 8 + 2
    tiles.per_layer = tiles.across * ((tiles.size.y + 7) // 8 + 2)
    tiles.first = has_layers * tiles.per_layer + tiles.across + 1
    tiles.count = <int64_t>tiles.per_layer * (tiles.size.z + 2 * has_layers)
    for direction in range(DIRECTIONS):
        offset = offset_of(direction)
        tiles.tile_deltas[direction] = offset.z * tiles.per_layer + offset.y * tiles.across + offset.x
        axes = (offset.z != 0) + (offset.y != 0) + (offset.x != 0)
        if (axes == 1 or axes and has_diagonals) and (has_layers or not offset.z):
            tiles.ways[tiles.way_count] = direction
            tiles.way_count += 1
    tiles.needs_exits |= tiles.way_count != table.count
    return 0
