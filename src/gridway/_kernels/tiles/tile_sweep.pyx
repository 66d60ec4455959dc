"""Dijkstra's algorithm over 8×8 tiles, for steps to adjacent cells (the heap-cell method of Chacon and Vladimirsky).

A tile is swept, one row per vector instruction, until no total in it falls. Its totals are then offered to the
neighbouring tiles, and each one that improves is queued by its smallest improved total. So a total that has not been
passed on lies in a queued tile and is at least its key, and all totals below the smallest key are final. Buckets start
a few typical steps wide, and get narrower whenever one of them settles too many tiles twice.

A route is searched for from both ends. Between two cells, keys are reduced by a potential for progress within their
bounding box. That takes the same amount off every route and leaves no step negative. Once the sides have emptied all
levels below a and b, every route cheaper than a + b has a cell that had its final total from both sides when its tile
was last settled.

Steps across a wrapped edge are taken cell by cell, whenever a tile on that edge is settled.

A field with no limit keeps its tiles in the memory of its result, which is then put in array order in place.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY, exp2, fabs
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs, calloc, free, malloc
from libc.string cimport memcpy, memset

from gridway._kernels.common.buffers cimport Stack, lowest_bit, reverse_from, stack_up
from gridway._kernels.common.cell_store cimport CellStore, cost_at
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.levels cimport least_in_level, level_of
from gridway._kernels.common.move_table cimport BACKWARD, FORWARD, MoveTable, Step, point_in, steps_from, target_of
from gridway._kernels.common.points cimport Point, write_point
from gridway._kernels.common.radix_queue cimport RadixQueue, free_queue, push, release, restart, rise
from gridway._kernels.common.surface cimport MAX_EXPONENT, Surface, span_of
from gridway._kernels.common.two_ended cimport NO_SIDE, next_side
from gridway._kernels.common.typical_cost cimport typical_cost
from gridway._kernels.fields.field_searcher cimport FieldSearcher, is_finished
from gridway._kernels.fields.field_tree cimport data_of
from gridway._kernels.tiles.tile_map cimport (
    AREA, CACHE_LINE, CENTRE, DIRECTIONS, NARROW_INFINITY, NO_COSTS, UNKNOWN, Tile, TileMap, TileState, bit_of, cell_of,
    corner_of, cost_in, costs_of, describe_steps, exits_of, fetch_costs, fetch_heights, fill_tile, has_avx2, is_on_grid,
    offset_of, place_in_tile, point_of_bit, tile_at, tile_work, total_in
)
from gridway._kernels.tiles.tile_routes cimport (
    FIRST_SLOT, OUTSIDE, Label, Side, Slot, crosses_seam, cut_loop, direction_between, trace_back, label_at, label_of,
    level_cost, link_plateaus, restore_costs, step_cost, visit
)

cdef enum:
    NOT_QUEUED = -1
    MAX_NARROW_COST = 32767
    FREE_REPEATS = 32  # Repeats allowed in a batch before the buckets are narrowed.
    MAX_NARROWINGS = 24
    # On a grid of more tiles than this, a whole field caches the costs of only a share of them.
    FULLY_CACHED = 1 << 14
    FIELD_CACHE_SHARE = 2  # In 3-D, the front of a search needs nearly as many.

cdef extern from *:
    """
    #ifdef __linux__
    #include <sys/mman.h>
    #endif
    /* For a large block that is filled from its start. A short search stays in the first, small pages. */
    static void prefer_huge_pages(uint8_t *block, int64_t size) {
    #ifdef MADV_HUGEPAGE
        const size_t page = 2 << 20;
        uint8_t *first = block + page / 2 + -(size_t)(block + page / 2) % page;
        if ((size_t)size > 4 * page) madvise(first, (size_t)(block + size - first) / page * page, MADV_HUGEPAGE);
    #endif
    }
    """
    void prefer_huge_pages(uint8_t* block, int64_t size) noexcept nogil

# Blocks of memory. From SLOTS on, there is one for each side.
cdef enum:
    COSTS = 0
    STATES = 1
    BAND = 2
    OWNERS = 3
    SLOTS = 4
    TOTALS = 6
    EXITS = 8
    QUEUE = 10
    BLOCKS = 12

# Buckets start this many typical steps wide, divided by the number of directions. Wider ones settle more tiles twice,
# and narrower ones are mostly empty.
cdef double BUCKET_STEPS = 12
cdef double NARROWING = 16
cdef double MAX_PER_TOTAL = 1e100  # Times any total, this is finite.
# With the full potential, a side would sweep all the cheapest cells ahead of it, however near the goal.
cdef double POTENTIAL_SHARE = 0.9375
# A step that costs more than this share of a total is not lost in its rounding.
cdef double MIN_SHARE = 2.0**-48
cdef double TOLERANCE = 1e-9

cdef object empty = np.empty

for kind in range(4):
    tile_work(kind & 1, kind >> 1).fill_tables()


@cython.final
cdef class TileSweep(FieldSearcher):
    cdef TileMap tiles
    cdef Side sides[2]
    cdef void* blocks[BLOCKS]
    cdef double ring_totals[AREA]
    cdef int total_bytes  # Of a tile.
    cdef int64_t inner_count  # The number of tiles inside the ring.
    cdef double cheapest, cheapest_step, first_per_total
    cdef double shortest  # The minimum cost of a step per unit of any one cell cost that it pays.
    cdef double longest_route  # An upper bound on the cost of a route, without slopes.
    cdef double first_width  # The first width of a bucket, in typical costs.
    # The state of one search.
    cdef uint8_t* result_tiles  # The totals of all tiles in order, if they lie in the result.
    cdef uint8_t* result_end
    cdef int buckets[2]
    cdef int64_t levels[2]
    cdef int64_t waiting[2]
    cdef int32_t batch, narrowings
    cdef double origin, per_total  # A key's level is about (key - origin) * per_total.
    cdef bint has_potential
    cdef double slopes[3]  # The slope of the potential along each axis.
    cdef double best, longest_seam_step
    cdef Point meeting_cell
    cdef Stack cell_queue

    def __init__(
        self, MoveTable table, CellStore cells, lengths, bounds, bint is_backward, bint is_crossed, bint is_seeded,
        Surface surface, bint is_baseline=False,
    ):
        """The moves must be distinct, with `lengths` above 0.

        `bounds` are the minimum and maximum cost of any version, and whether all costs are integers.
        """
        FieldSearcher.__init__(self, table, cells, is_backward, is_crossed, TOLERANCE, 0, surface)
        cdef TileMap* tiles = &self.tiles
        cdef double most, shortest = INFINITY, usual = INFINITY
        cdef int move, span
        self.cheapest, most, are_whole = bounds
        self.has_own_totals = True
        describe_steps(tiles, table, lengths, is_crossed)
        tiles.needs_exits |= table.probe_count != 0 or cells.move_costs != NULL
        for move in range(table.count):
            span, length = span_of(table.steps[move].offset), lengths[table.steps[move].column]
            shortest = min(shortest, <double>length * self.least_share(table.steps[move].offset))
            usual = min(usual, <double>length * (1 if surface is None else surface.usual[span]))
        self.shortest = shortest * (0.5 if is_crossed else 1)
        tiles.is_wide = is_seeded or is_crossed or surface is not None or not (
            are_whole and shortest == 1 == max(lengths) and most <= MAX_NARROW_COST
            and most * cells.count < NARROW_INFINITY
        )
        tiles.work = tile_work(tiles.is_wide, has_avx2() and not is_baseline)
        self.total_bytes = AREA * (8 if tiles.is_wide else 4)
        self.inner_count = <int64_t>tiles.size.z * ((tiles.size.y + 7) // 8) * (tiles.across - 2)
        self.cheapest_step, self.longest_route = self.cheapest * shortest, most * max(lengths) * cells.count
        self.first_width = BUCKET_STEPS / tiles.way_count * usual
        self.scale_buckets()
        if surface is not None:
            tiles.patch.surface, tiles.patch.height, tiles.patch.width = &surface.data, tiles.size.y, tiles.size.x
            self.longest_route *= surface.greatest_scale
        for side in range(2):
            self.sides[side].tiles, self.sides[side].direction = tiles, side
        self.make_tiles(cells.costs == NULL)

    def __dealloc__(self):
        free(self.cell_queue.cells)
        for side in range(2):
            if self.sides[side].queue:
                free_queue(self.sides[side].queue)
        for block in range(BLOCKS):
            free(self.blocks[block])

    cdef inline double least_share(self, Point offset) noexcept nogil:
        """Return the minimum factor by which the surface multiplies a step's cost."""
        return 1 if self.surface is None else self.surface.least[span_of(offset)]

    # Memory. None is written until a search needs it.

    cdef uint8_t* allocate(self, int block, int64_t size, bint is_zeroed) except NULL nogil:
        free(self.blocks[block])
        cdef uint8_t* first = <uint8_t*>(calloc(size + CACHE_LINE, 1) if is_zeroed else malloc(size + CACHE_LINE))
        self.blocks[block] = first
        if first == NULL:
            with gil:
                raise MemoryError("no memory is left for the search")
        if block == COSTS or block == TOTALS + FORWARD or block == TOTALS + BACKWARD:
            prefer_huge_pages(first, size)
        return first + -<size_t>first % CACHE_LINE

    cdef int make_tiles(self, bint has_floats) except -1:
        cdef TileMap* tiles = &self.tiles
        tiles.stencils[FORWARD].has_floats = tiles.stencils[BACKWARD].has_floats = has_floats and tiles.is_wide
        tiles.cost_bytes, tiles.cost_count = AREA * (2 if not tiles.is_wide else 4 if has_floats else 8), 0
        tiles.costs = self.allocate(COSTS, self.inner_count * tiles.cost_bytes, False)
        tiles.cost_owners = <int32_t*>self.allocate(OWNERS, (self.inner_count + 1) * sizeof(int32_t), False)
        tiles.states = <TileState*>self.allocate(STATES, tiles.count * sizeof(TileState), True)
        return 0

    cdef int make_side(self, int direction) except -1 nogil:
        cdef Side* side = &self.sides[direction]
        cdef int64_t count = self.inner_count + FIRST_SLOT
        side.slots = <Slot*>self.allocate(SLOTS + direction, count * sizeof(Slot), False)
        side.totals = self.allocate(TOTALS + direction, count * self.total_bytes, False)
        if self.tiles.needs_exits:
            count = self.tiles.count * (DIRECTIONS if self.tiles.stencils[0].has_layers else 9) + 9
            self.tiles.exits[direction] = <uint64_t*>self.allocate(EXITS + direction, 8 * count, False)
        side.slots[OUTSIDE].view = Tile(&self.ring_totals[0], NO_COSTS)
        self.tiles.work.fill(self.ring_totals, -INFINITY)
        side.queue = <RadixQueue*>self.allocate(QUEUE + direction, sizeof(RadixQueue), True)
        return 0

    cdef int make_result(self) except -1:
        """Allocate the result. Tiles lie at its end, so that writing a band of rows never overwrites unread tiles."""
        cdef int64_t size = self.inner_count * AREA
        block = empty(size + CACHE_LINE // 8)
        cdef uint8_t* first = <uint8_t*>data_of(block, sizeof(double))
        self.array, self.result_end = block[:self.cells.count], first + -<size_t>first % CACHE_LINE + 8 * size
        return 0

    cdef int reread_grid(self) except -1 nogil:
        memset(self.tiles.states, 0, self.tiles.count * sizeof(TileState))
        self.tiles.cost_count = 0
        self.scale_buckets()
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef TileMap* tiles = &self.tiles
        cdef int32_t tile = tile_at(tiles, point_in(&self.table.space, cell))
        cdef int first = 0 if tiles.stencils[0].has_layers else 9, direction
        if tiles.stencils[0].has_floats and after < INFINITY and (after > 1e38 or <float>after != after):
            self.make_tiles(False)
        tiles.states[tile].is_filled = False
        for direction in range(first, DIRECTIONS - first):
            memset(tiles.states[tile + tiles.tile_deltas[direction]].exit_states, UNKNOWN, 2)
        return 0

    cdef inline Slot* claim(self, Side* side, int32_t tile) noexcept nogil:
        """Return the tile's slot, with its totals and costs ready."""
        cdef TileState* state = &self.tiles.states[tile]
        if not state.slots[side.direction]:
            state.slots[side.direction] = self.new_slot(side, tile)
        elif not state.cost_slot and state.slots[side.direction] != OUTSIDE:
            restore_costs(self, &self.tiles, &side.slots[state.slots[side.direction]])
        return &side.slots[state.slots[side.direction]]

    cdef int32_t new_slot(self, Side* side, int32_t tile) noexcept nogil:
        cdef TileMap* tiles = &self.tiles
        cdef TileState* state = &tiles.states[tile]
        cdef uint8_t* totals = side.totals + side.slot_count * self.total_bytes
        cdef int64_t band
        cdef Point corner
        cdef bint is_ready = state.is_filled and state.cost_slot
        if self.result_tiles or not is_ready:
            corner = corner_of(tiles, tile)
            if not is_on_grid(tiles, corner):
                return OUTSIDE
            if not is_ready:
                fill_tile(tiles, self.table, self.cells, tile, corner)
            if self.result_tiles:
                band = <int64_t>corner.z * ((tiles.size.y + 7) >> 3) + (corner.y >> 3)
                totals = self.result_tiles + (band * (tiles.across - 2) + (corner.x >> 3)) * self.total_bytes
        tiles.work.fill(totals, INFINITY)
        side.slots[side.slot_count] = Slot(Tile(totals, costs_of(tiles, state)), NOT_QUEUED, tile, 0, 0, 0)
        side.slot_count += 1
        return <int32_t>side.slot_count - 1

    # The queue

    cdef void scale_buckets(self) noexcept nogil:
        self.first_per_total = min(1 / (self.first_width * typical_cost(self.cells)), MAX_PER_TOTAL)

    cdef inline int64_t level_for(self, double key) noexcept nogil:
        return level_of(max((key - self.origin) * self.per_total, 0))

    cdef inline int enqueue(self, Side* side, Slot* slot, double key) except -1 nogil:
        cdef int64_t level = max(self.level_for(key), side.queue.level)
        if <uint64_t>level < <uint64_t>slot.level:
            if self.tiles.patch.surface and self.tiles.patch.surface.has_heights and slot.level == NOT_QUEUED:
                fetch_heights(&self.tiles, slot.tile)
            self.waiting[side.direction] += slot.level == NOT_QUEUED
            slot.level = level
            push(side.queue, level, <int32_t>(slot - side.slots))
        return 0

    cdef inline int advance(self, Side* side) except -1 nogil:
        self.buckets[side.direction] = rise(side.queue)
        self.levels[side.direction] = side.queue.level
        return 0

    cdef int narrow_buckets(self) except -1 nogil:
        cdef Side* side
        cdef Slot* slot
        cdef int64_t index
        cdef int direction
        self.per_total, self.narrowings = self.per_total * NARROWING, self.narrowings + 1
        for direction in range(2):
            side = &self.sides[direction]
            if self.waiting[direction]:
                restart(side.queue)
                for index in range(FIRST_SLOT, side.slot_count):
                    slot = &side.slots[index]
                    if slot.level != NOT_QUEUED:
                        slot.level = level_of(least_in_level(slot.level) * NARROWING)
                        push(side.queue, slot.level, <int32_t>index)
                self.advance(side)
        return 0

    # The search

    cdef void forget(self) noexcept nogil:
        cdef Side* side
        cdef int64_t index
        cdef int direction
        for direction in range(2):
            side = &self.sides[direction]
            for index in range(FIRST_SLOT, side.slot_count):
                self.tiles.states[side.slots[index].tile].slots[direction] = 0
            side.slot_count, self.waiting[direction] = FIRST_SLOT, 0
        self.tiles.most_costs = <int32_t>self.inner_count
        self.result_tiles, self.has_potential, self.best = NULL, False, INFINITY
        self.tiles.patch.steepest = self.longest_seam_step = 0
        self.origin, self.per_total, self.batch, self.narrowings = 0, self.first_per_total, 0, 0

    cdef int begin(self, Side* side, const int32_t* cells, const double* initial, size_t count) except -1 nogil:
        cdef Point at
        cdef Slot* slot
        cdef size_t source
        cdef double total
        if side.queue == NULL:
            self.make_side(side.direction)
        restart(side.queue)
        for source in range(count):
            at = point_in(&self.table.space, cells[source])
            slot = self.claim(side, tile_at(&self.tiles, at))
            total = initial[source] + 0.0 if initial else 0
            if not self.tiles.states[slot.tile].closed & bit_of(at) and lower(&self.tiles, slot, at, total):
                slot.sources |= bit_of(at)
                self.enqueue(side, slot, total)
            spend(&self.meter, 4)
        return self.advance(side)

    cdef double aim(self, Point start, Point goal) noexcept nogil:
        """Make the potential as steep as the moves allow, longest axis first. Return its rise from start to goal."""
        cdef int32_t[3] gaps = [goal.z - start.z, goal.y - start.y, goal.x - start.x]
        cdef bint[3] is_ahead
        cdef double* slopes = self.slopes
        cdef double slope, rest, whole = 0
        cdef int axis, other, way, direction
        cdef Point offset
        self.sides[FORWARD].end = self.sides[BACKWARD].other_end = start
        self.sides[BACKWARD].end = self.sides[FORWARD].other_end = goal
        for axis in range(3):
            slopes[axis], gaps[axis] = 0, 0 if self.table.space.wraps[axis] else gaps[axis]
        while gaps[0] or gaps[1] or gaps[2]:
            axis = 0 if abs(gaps[0]) > max(abs(gaps[1]), abs(gaps[2])) else 1 if abs(gaps[1]) > abs(gaps[2]) else 2
            slope = INFINITY
            for way in range(self.tiles.way_count):
                direction = self.tiles.ways[way]
                offset = offset_of(direction)
                is_ahead = [
                    offset.z * (goal.z - start.z) > 0, offset.y * (goal.y - start.y) > 0,
                    offset.x * (goal.x - start.x) > 0,
                ]
                if is_ahead[axis] and max(self.tiles.moves[0][0][direction], self.tiles.moves[0][1][direction]) >= 0:
                    rest = POTENTIAL_SHARE * level_cost(self.tiles.stencils, direction, self.cheapest, self.cheapest)
                    rest *= self.least_share(offset)
                    for other in range(3):
                        rest -= slopes[other] * is_ahead[other]
                    slope = min(slope, max(rest, 0))
            slopes[axis] = slope if slope < INFINITY else 0
            whole += slopes[axis] * abs(gaps[axis])
            gaps[axis] = 0
        self.has_potential = whole > 0
        return whole

    cdef inline void reduce_keys(self, const Side* side, int32_t tile, uint32_t gained, double* keys) noexcept nogil:
        """Subtract from each improved tile's key the largest potential in that tile."""
        cdef Point corner = corner_of(&self.tiles, tile), start = side.end, goal = side.other_end
        cdef double parts[3][3]
        cdef uint32_t at
        cdef int step
        for step in range(-1, 2):
            parts[0][step + 1] = self.slopes[0] * progress(corner.z + step, 0, start.z, goal.z)
            parts[1][step + 1] = self.slopes[1] * progress(corner.y + 8 * step, 7, start.y, goal.y)
            parts[2][step + 1] = self.slopes[2] * progress(corner.x + 8 * step, 7, start.x, goal.x)
        while gained:
            at, gained = lowest_bit(gained), gained & (gained - 1)
            keys[at] -= parts[0][at // 9] + parts[1][at // 3 % 3] + parts[2][at % 3]

    cdef inline int settle(self, Side* side, Slot* slot) except -1 nogil:
        cdef TileMap* tiles = &self.tiles
        cdef Tile* around[27]
        cdef double gains[27]
        cdef int32_t tile = slot.tile, facing = tiles.states[tile].slots[1 - side.direction]
        cdef int way, direction
        cdef const uint64_t* exits = exits_of(tiles, self.table, self.cells, side.direction, tile)
        cdef int64_t evictions = -1
        # Filling one of these tiles may evict another.
        while evictions != tiles.evictions:
            evictions = tiles.evictions
            around[CENTRE] = &self.claim(side, tile).view
            for way in range(tiles.way_count):
                direction = tiles.ways[way]
                around[direction] = &self.claim(side, tile + tiles.tile_deltas[direction]).view
        cdef uint32_t gained
        cdef Point corner
        if tiles.patch.surface:
            corner = corner_of(tiles, tile)
            tiles.patch.row, tiles.patch.column, tiles.patch.is_backward = corner.y, corner.x, side.direction
            gained = tiles.work.settle_on_surface(&tiles.stencils[side.direction], around, exits, &tiles.patch, gains)
        else:
            gained = tiles.work.settle(&tiles.stencils[side.direction], around, exits, gains)
        if self.has_potential and gained:
            self.reduce_keys(side, tile, gained, gains)
        while gained:
            direction, gained = lowest_bit(gained), gained & (gained - 1)
            self.enqueue(side, <Slot*>around[direction], gains[direction])
        if facing:
            self.meet(slot, &self.sides[1 - side.direction].slots[facing])
        return self.cross_seams(side, tile) if self.table.space.wraps_at_all else 0

    cdef int cross_seams(self, Side* side, int32_t tile) except -1 nogil:
        cdef Point corner = corner_of(&self.tiles, tile), size = self.tiles.size
        cdef int32_t rows = min(size.y - corner.y, 8), columns = min(size.x - corner.x, 8), end, edge, at
        for end in range(2):
            edge = end * (size.x - 1)
            for at in range(rows if self.table.space.wraps[2] and edge >> 3 == corner.x >> 3 else 0):
                self.cross_seam(side, Point(corner.z, corner.y + at, edge))
            edge = end * (size.y - 1)
            for at in range(columns if self.table.space.wraps[1] and edge >> 3 == corner.y >> 3 else 0):
                self.cross_seam(side, Point(corner.z, edge, corner.x + at))
        return 0

    cdef int cross_seam(self, Side* side, Point at) except -1 nogil:
        cdef TileMap* tiles = &self.tiles
        cdef Label origin = label_at(self, side, at)
        cdef const Step* steps = steps_from(self.table, side.direction, at.y)
        cdef int32_t cell = cell_of(tiles, at), target
        cdef uint32_t exits = self.table.exits_at(self.cells, side.direction, cell) if origin.total < INFINITY else 0
        cdef double keys[27]
        cdef double cost
        cdef Point there
        cdef Slot* slot
        cdef int move
        while exits:
            move, exits = lowest_bit(exits), exits & (exits - 1)
            target = target_of(&self.table.space, cell, at, &steps[move], &there)
            if not crosses_seam(at, there):
                continue
            cost = step_cost(self, side, at, direction_between(at, there), origin.cost, cost_at(self.cells, target))
            slot, keys[CENTRE] = self.claim(side, tile_at(tiles, there)), origin.total + cost
            if lower(tiles, slot, there, keys[CENTRE]):
                self.longest_seam_step = max(self.longest_seam_step, cost)
                if self.has_potential:
                    self.reduce_keys(side, slot.tile, 1 << CENTRE, keys)
                self.enqueue(side, slot, keys[CENTRE])
        return 0

    cdef void meet(self, Slot* one, Slot* other) noexcept nogil:
        cdef double cost = self.tiles.work.least_sum(one.view.totals, other.view.totals)
        cdef int bit, place
        for bit in range(AREA if cost < self.best else 0):
            place = bit & 56 | self.tiles.work.places[bit & 7]
            if total_in(&self.tiles, one.view.totals, place) + total_in(&self.tiles, other.view.totals, place) <= cost:
                self.best, self.meeting_cell = cost, point_of_bit(corner_of(&self.tiles, one.tile), bit)
                return

    cdef inline void fetch_around(self, Side* side, int32_t tile) noexcept nogil:
        cdef int32_t other
        cdef int way
        for way in range(self.tiles.way_count):
            other = tile + self.tiles.tile_deltas[self.tiles.ways[way]]
            if not self.tiles.states[other].slots[side.direction]:
                fetch_costs(&self.tiles, self.cells, other)

    cdef int64_t empty_bucket(self, Side* side) except -1 nogil:
        """Return the number of tiles settled."""
        cdef int bucket = self.buckets[side.direction]
        cdef Stack* batch = &side.queue.buckets[bucket]
        cdef Slot* slot
        cdef size_t done = 0
        cdef int64_t settled = 0, repeats = 0
        self.batch = (self.batch & 0x3FFFFFFF) + 1
        while done < batch.count:
            slot = &side.slots[batch.cells[done]]
            if slot.level == side.queue.level:
                if 3 * repeats > settled + 3 * FREE_REPEATS and self.narrowings < MAX_NARROWINGS:
                    self.narrow_buckets()
                    return settled
                if done + 1 < batch.count:
                    self.fetch_around(side, side.slots[batch.cells[done + 1]].tile)
                settled, repeats = settled + 1, repeats + (slot.batch == self.batch)
                slot.level, slot.batch = NOT_QUEUED, self.batch
                self.waiting[side.direction] -= 1
                self.settle(side, slot)
                spend(&self.meter, self.tiles.way_count * AREA)
            done += 1
        release(side.queue, bucket)
        self.advance(side)
        return settled

    # Routes

    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        cdef double climb = 0, cost
        cdef int side
        self.forget()
        if start_count == goal_count == 1:
            climb = self.aim(point_in(&self.table.space, starts[0]), point_in(&self.table.space, goals[0]))
        self.begin(&self.sides[FORWARD], starts, NULL, start_count)
        self.begin(&self.sides[BACKWARD], goals, NULL, goal_count)
        while True:
            cost = max(min(self.best, limit) - climb, 0)
            side = next_side(self.buckets, self.levels, self.waiting, cost * self.per_total)
            if side == NO_SIDE:
                break
            self.empty_bucket(&self.sides[side])
        cost = self.read_route() if self.best < INFINITY else INFINITY
        return cost if cost <= limit else INFINITY

    cdef double read_route(self) except -1 nogil:
        """List the route's cells, and add up its steps from the start."""
        cdef Stack* route = &self.route
        cdef double total = 0, cost, last_cost
        cdef size_t step, meeting
        cdef Point at, last
        cdef TileState* state
        route.count = 0
        stack_up(route, cell_of(&self.tiles, self.meeting_cell))
        trace_back(self, &self.sides[FORWARD], self.meeting_cell, route, &self.cell_queue)
        reverse_from(route, 0)
        meeting = route.count - 1
        trace_back(self, &self.sides[BACKWARD], self.meeting_cell, route, &self.cell_queue)
        if self.cheapest_step <= self.best * MIN_SHARE * route.count:
            cut_loop(self, &self.sides[FORWARD], route, meeting)
        last, last_cost = point_in(&self.table.space, route.cells[0]), cost_at(self.cells, route.cells[0])
        for step in range(1, route.count):
            at = point_in(&self.table.space, route.cells[step])
            state = &self.tiles.states[tile_at(&self.tiles, at)]
            cost = cost_in(&self.tiles, costs_of(&self.tiles, state), place_in_tile(&self.tiles, at))
            total += step_cost(self, &self.sides[FORWARD], last, direction_between(last, at), last_cost, cost)
            last, last_cost = at, cost
        return total

    cdef int64_t count_steps(self) except -1 nogil:
        return self.route.count - 1

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int ndim = self.table.space.ndim
        cdef int64_t step
        cdef Point at, last = Point(0, 0, 0)
        for step in range(steps + 1):
            at = point_in(&self.table.space, self.route.cells[step])
            write_point(route, at, ndim)
            if self.columns > ndim:
                route[ndim] = (
                    self.table.steps[self.tiles.moves[FORWARD][last.y & 1][direction_between(last, at)]].column
                    if step else -1
                )
            route, last = route + self.columns, at
        return 0

    # Fields

    cdef int search(self, const int32_t* sources, const double* initial, size_t count) except -1 nogil:
        cdef Side* side = &self.sides[self.cost_model.direction]
        cdef double settled, reach, greatest = 0
        cdef int64_t work = 0
        cdef size_t source
        cdef Label label
        self.forget()
        if self.limit == INFINITY and not self.goal_count:
            if self.array is None:
                with gil:
                    self.make_result()
            self.result_tiles = self.result_end - self.inner_count * self.total_bytes
            if self.inner_count > FULLY_CACHED:
                self.tiles.most_costs //= FIELD_CACHE_SHARE
        for source in range(count if initial else 0):
            self.origin = min(self.origin, initial[source]) if source else initial[0]
            greatest = max(greatest, fabs(initial[source]))
        self.begin(side, sources, initial, count)
        while self.buckets[side.direction] >= 0:
            reach = least_in_level(side.queue.level) / self.per_total
            settled = self.origin + reach - (reach + fabs(self.origin)) * MIN_SHARE
            if is_finished(self, settled, work * AREA):
                break
            work = self.empty_bucket(side)
        greatest += self.longest_route * exp2(min(self.tiles.patch.steepest, MAX_EXPONENT))
        greatest += self.longest_seam_step * self.cells.count
        if not self.goal_count and self.cheapest_step <= greatest * MIN_SHARE:
            self.cell_queue.count = 0
            for source in range(FIRST_SLOT, <size_t>side.slot_count):
                side.slots[source].sources = 0
            for source in range(count):
                label = label_of(self, side, sources[source])
                if label.total == (initial[source] if initial else 0):
                    visit(side, &self.cell_queue, &label)
            link_plateaus(self, side, self.shortest, &self.cell_queue)
        return 0

    cdef double total_at(self, int32_t cell) noexcept nogil:
        return label_of(self, &self.sides[self.cost_model.direction], cell).total

    cdef int list_reached(self) except -1 nogil:
        cdef Side* side = &self.sides[self.cost_model.direction]
        cdef double totals[AREA]
        cdef uint64_t closed
        cdef int64_t index
        cdef Point corner
        cdef int bit
        if <size_t>side.slot_count * AREA >= self.max_reached:
            return False
        for index in range(FIRST_SLOT, side.slot_count):
            corner = corner_of(&self.tiles, side.slots[index].tile)
            closed = self.tiles.states[side.slots[index].tile].closed
            self.tiles.work.write(side.slots[index].view.totals, closed, self.limit, totals, 8)
            for bit in range(AREA):
                if totals[bit] < INFINITY:
                    stack_up(&self.reached, cell_of(&self.tiles, point_of_bit(corner, bit)))
        return True

    cdef int write_totals(self, double* totals) except -1 nogil:
        cdef TileMap* tiles = &self.tiles
        cdef Side* side = &self.sides[self.cost_model.direction]
        cdef int64_t stride = 8 * (tiles.across - 2), width = tiles.size.x, row, at
        cdef int32_t z, band, column, index
        cdef int64_t passed = 0
        cdef TileState* state
        cdef void* own
        cdef double* rows = <double*>self.allocate(BAND, 8 * stride * sizeof(double), False)
        for z in range(tiles.size.z):
            for band in range((tiles.size.y + 7) // 8):
                for column in range(tiles.across - 2):
                    state = &tiles.states[tile_at(tiles, Point(z, 8 * band, 8 * column))]
                    index, passed = state.slots[side.direction], passed + 1
                    if index:
                        # Slots lie in the order of the search, so reading one would miss the cache.
                        if self.result_tiles:
                            own = self.result_tiles + (passed - 1) * self.total_bytes
                        else:
                            own = side.totals + <int64_t>index * self.total_bytes
                        tiles.work.write(own, state.closed, self.limit, rows + 8 * column, stride)
                    else:
                        for row in range(8):
                            for at in range(8):
                                rows[row * stride + 8 * column + at] = INFINITY
                for row in range(min(tiles.size.y - 8 * band, 8)):
                    memcpy(totals, rows + row * stride, width * sizeof(double))
                    totals += width
        return 0


cdef inline bint lower(const TileMap* tiles, Slot* slot, Point at, double total) noexcept nogil:
    """Give a cell this total, if that improves its own."""
    cdef int place = place_in_tile(tiles, at)
    if not total < total_in(tiles, slot.view.totals, place):
        return False
    if tiles.is_wide:
        (<double*>slot.view.totals)[place] = total
    else:
        (<int32_t*>slot.view.totals)[place] = <int32_t>total
    return True


cdef inline int32_t progress(int32_t first, int32_t span, int32_t start, int32_t goal) noexcept nogil:
    """Return the most progress from the start to the goal that any cell of a tile has made along one axis."""
    return max(0, min(first + span, goal) - start if start < goal else start - max(first, goal))
