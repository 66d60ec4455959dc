"""Dijkstra's search over 8×8 tiles, for four moves over costs (the heap-cell method of Chacon and Vladimirsky).

A tile is swept, a row to an instruction, until no total in it falls. Its edges are then offered to the four tiles
around, and each that gains is queued by the least total that fell. So a total that has not been passed on lies in a
queued tile and is no less than its key, and all totals below the least key are final.

A route is sought from both ends. Between two cells, keys have a rebate for progress within the box that the two span,
which takes the same off every route and leaves no price negative. Once the sides have emptied all levels below a and
b, every route cheaper than a + b has a cell that had its final total from both when its tile was last settled.

Every step must raise a total, since routes are read back from the totals alone.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport abs, free
from libc.string cimport memcpy

from gridway._kernels.common.buffers cimport Stack, prefetch, reverse_from, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.padded_grid cimport padded_index
from gridway._kernels.fields.linking_searcher cimport SPARSE_SHARE, LinkingSearcher
from gridway._kernels.common.radix_queue cimport RadixQueue, free_queue, push, release, restart, rise


cdef extern from "tiles.h" nogil:
    enum: NARROW_INFINITY

    ctypedef struct Tile:
        void* totals
        const void* costs

    ctypedef struct TileWork:
        void (*clear)(void* totals) noexcept nogil
        void (*settle)(Tile tile, const Tile* around, int backward, double* gains) noexcept nogil
        void (*write)(Tile tile, double limit, double* rows, int64_t stride) noexcept nogil

    TileWork tile_work(bint is_wide, bint is_plain)

MOST_NARROW_COST, MOST_NARROW_TOTAL = 2**15 - 1, NARROW_INFINITY - 1

cdef enum:
    FORWARD = 0
    BACKWARD = 1
    AREA = 64
    CACHE_LINE = 64
    NOT_QUEUED = -1

# With a full rebate, a side would sweep all the cheapest ground ahead of it, however near the goal.
cdef double REBATE_SHARE = 0.9375
cdef double LAST_LEVEL = 4e18
cdef double ROUNDING = 1e-9

# A row and a column, counted from the corner of the ring of wall tiles that is round the grid.
cdef struct Place:
    int32_t y, x

# Tiles get slots for their totals in the order that they are met, so a search takes memory only where it goes.
cdef struct Slot:
    int64_t level
    int32_t tile

cdef struct Side:
    RadixQueue queue
    int64_t waiting, slot_count
    int32_t* slot_of  # By tile, or 0. The totals in slot 0 stay infinite.
    Slot* slots
    uint8_t* totals
    Place end, other_end

cdef int32_t[4] DOWN = [-1, 1, 0, 0]
cdef int32_t[4] RIGHT = [0, 0, -1, 1]


@cython.final
cdef class TileSweep(LinkingSearcher):
    cdef TileWork work
    cdef Side sides[2]
    cdef uint8_t[::1] tile_costs
    cdef object memory  # What the pointers point into.
    cdef bint is_wide
    cdef int64_t total_bytes, cost_bytes  # Of a tile.
    cdef int32_t across
    cdef double cheapest, per_total, rebate, best
    cdef Place meeting
    cdef Stack route

    def __init__(self, layout, costs, bint backward, tiles, bint is_plain=False):
        """`tiles` is a search.views.tiles.CostTiles. `costs` are padded, and only for linking fields, or empty."""
        LinkingSearcher.__init__(self, layout, None, [1.0] * 4)
        self.costs, self.has_costs, self.backward = costs, len(costs) > 0, backward
        self.cheapest, self.per_total = tiles.cheapest, 1 / tiles.bucket_width
        self.tile_costs, self.across = tiles.costs.ravel().view(np.uint8), tiles.costs.shape[1]
        self.is_wide = tiles.costs.dtype == np.float64
        self.total_bytes, self.cost_bytes = AREA * (8 if self.is_wide else 4), AREA * tiles.costs.itemsize
        self.work, self.memory = tile_work(self.is_wide, is_plain), []
        count = tiles.costs.size // AREA + 1
        for side in range(2):
            self.sides[side].slot_of = <int32_t*>self.aligned(np.zeros, count * sizeof(int32_t))
            self.sides[side].slots = <Slot*>self.aligned(np.empty, count * sizeof(Slot))
            self.sides[side].totals = self.aligned(np.empty, count * self.total_bytes)
            self.work.clear(self.sides[side].totals)

    cdef uint8_t* aligned(self, make, size) except NULL:
        cdef uint8_t[::1] block = make(size + CACHE_LINE, np.uint8)
        self.memory.append(block)
        return &block[-<size_t>&block[0] % CACHE_LINE]

    def __dealloc__(self):
        free(self.route.cells)
        for side in range(2):
            free_queue(&self.sides[side].queue)

    cdef int own_view(self) except -1:
        self.tile_costs = np.array(self.tile_costs)
        self.costs = np.array(self.costs)
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef Place place = self.place_of(cell)
        cdef int64_t at = <int64_t>self.tile_at(place) * AREA + within_tile(place)
        if self.is_wide:
            (<double*>&self.tile_costs[0])[at] = after
        elif after == INFINITY:
            (<int16_t*>&self.tile_costs[0])[at] = -1
        else:
            (<int16_t*>&self.tile_costs[0])[at] = <int16_t>after
        if self.has_costs:
            self.costs[padded_index(&self.grid, cell)] = after
        return 0

    # Cells and tiles

    cdef inline Place place_of(self, uint32_t cell) noexcept nogil:
        return Place(cell // <uint32_t>self.grid.size.x + 8, cell % <uint32_t>self.grid.size.x + 8)

    cdef inline int32_t tile_at(self, Place place) noexcept nogil:
        return (place.y >> 3) * self.across + (place.x >> 3)

    cdef inline Place corner_of(self, uint32_t tile) noexcept nogil:
        return Place(tile // <uint32_t>self.across * 8, tile % <uint32_t>self.across * 8)

    cdef inline Tile view(self, Side* side, int32_t tile) noexcept nogil:
        return Tile(side.totals + side.slot_of[tile] * self.total_bytes, &self.tile_costs[tile * self.cost_bytes])

    cdef inline Tile claim(self, Side* side, int32_t tile) noexcept nogil:
        """A view with totals of its own."""
        if not side.slot_of[tile]:
            side.slot_count += 1
            side.slot_of[tile], side.slots[side.slot_count] = <int32_t>side.slot_count, Slot(NOT_QUEUED, tile)
            self.work.clear(side.totals + side.slot_count * self.total_bytes)
        return self.view(side, tile)

    cdef inline double total_in(self, Tile tile, int at) noexcept nogil:
        if self.is_wide:
            return (<double*>tile.totals)[at]
        return <double>(<int32_t*>tile.totals)[at] if (<int32_t*>tile.totals)[at] < NARROW_INFINITY else INFINITY

    cdef inline double total_at(self, int side, Place place) noexcept nogil:
        return self.total_in(self.view(&self.sides[side], self.tile_at(place)), within_tile(place))

    cdef inline double cost_at(self, Place place) noexcept nogil:
        cdef const void* costs = &self.tile_costs[self.tile_at(place) * self.cost_bytes]
        cdef int at = within_tile(place)
        if self.is_wide:
            return (<double*>costs)[at]
        return <double>(<int16_t*>costs)[at] if (<int16_t*>costs)[at] > 0 else INFINITY

    # The search

    cdef inline int enqueue(self, Side* side, int32_t tile, Place corner, double total) except -1 nogil:
        cdef Slot* slot = &side.slots[side.slot_of[tile]]
        if self.rebate:
            total -= self.rebate * (
                progress(corner.y, side.end.y, side.other_end.y) + progress(corner.x, side.end.x, side.other_end.x)
            )
        cdef int64_t level = max(<int64_t>min(total * self.per_total, LAST_LEVEL), side.queue.level)
        if slot.level == NOT_QUEUED or level < slot.level:
            side.waiting += slot.level == NOT_QUEUED
            slot.level = level
            push(&side.queue, level, tile)
        return 0

    cdef int begin(self, Side* side, const int32_t* cells, size_t count) except -1 nogil:
        cdef Place place
        cdef Tile tile
        cdef size_t at
        for at in range(<size_t>side.slot_count):
            side.slot_of[side.slots[at + 1].tile] = 0
        side.slot_count = side.waiting = 0
        restart(&side.queue)
        for at in range(count):
            place = self.place_of(cells[at])
            if self.cost_at(place) < INFINITY:
                tile = self.claim(side, self.tile_at(place))
                if self.is_wide:
                    (<double*>tile.totals)[within_tile(place)] = 0
                else:
                    (<int32_t*>tile.totals)[within_tile(place)] = 0
                self.enqueue(side, self.tile_at(place), place, 0)
        return 0

    cdef inline int settle(self, int direction, int32_t tile) except -1 nogil:
        cdef Side* side = &self.sides[direction]
        cdef Place corner = self.corner_of(tile), beside
        cdef Tile around[4]
        cdef double gains[4]
        cdef int way
        for way in range(4):
            around[way] = self.claim(side, tile + DOWN[way] * self.across + RIGHT[way])
        self.work.settle(self.view(side, tile), around, direction, gains)
        for way in range(4):
            beside = Place(corner.y + 8 * DOWN[way], corner.x + 8 * RIGHT[way])
            if gains[way] < INFINITY and self.is_inside(beside):
                self.enqueue(side, self.tile_at(beside), beside, gains[way])
        if self.sides[1 - direction].slot_of[tile]:
            self.meet(tile, corner)
        return 0

    cdef inline bint is_inside(self, Place place) noexcept nogil:
        """Going backward, a wall may get a total, which it never passes on. Those of the ring are left at that."""
        return <uint32_t>(place.y - 8) < <uint32_t>self.grid.size.y and (
            <uint32_t>(place.x - 8) < <uint32_t>self.grid.size.x
        )

    cdef void meet(self, int32_t tile, Place corner) noexcept nogil:
        cdef Tile forward = self.view(&self.sides[FORWARD], tile), backward = self.view(&self.sides[BACKWARD], tile)
        cdef double cost
        cdef int at
        for at in range(AREA):
            cost = self.total_in(forward, at) + self.total_in(backward, at)
            if cost < self.best:
                self.best, self.meeting = cost, Place(corner.y + (at >> 3), corner.x + (at & 7))

    cdef inline void fetch_around(self, Side* side, int32_t tile) noexcept nogil:
        cdef int64_t way, line, first
        for way in range(4):
            first = (tile + DOWN[way] * self.across + RIGHT[way]) * self.cost_bytes
            for line in range(self.cost_bytes // CACHE_LINE):
                prefetch(&self.tile_costs[first + line * CACHE_LINE])

    cdef int empty_bucket(self, int direction, int bucket) except -2 nogil:
        """Return the side's next bucket, or -1."""
        cdef Side* side = &self.sides[direction]
        cdef Stack* tiles = &side.queue.buckets[bucket]
        cdef Slot* slot
        cdef size_t done = 0
        while done < tiles.count:
            slot = &side.slots[side.slot_of[tiles.cells[done]]]
            done += 1
            if slot.level == side.queue.level:
                if done < tiles.count:
                    self.fetch_around(side, tiles.cells[done])
                slot.level = NOT_QUEUED
                side.waiting -= 1
                self.settle(direction, slot.tile)
                spend(&self.meter, 4 * AREA)
        release(&side.queue, bucket)
        return rise(&side.queue)

    # Routes

    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        cdef Side* forward = &self.sides[FORWARD]
        cdef Side* backward = &self.sides[BACKWARD]
        cdef int buckets[2]
        cdef int side
        cdef double whole_rebate = 0, cost
        self.best, self.rebate = INFINITY, 0
        if start_count == goal_count == 1:
            forward.end = backward.other_end = self.place_of(starts[0])
            backward.end = forward.other_end = self.place_of(goals[0])
            self.rebate = REBATE_SHARE * self.cheapest
            whole_rebate = self.rebate * (abs(forward.end.y - backward.end.y) + abs(forward.end.x - backward.end.x))
        self.begin(forward, starts, start_count)
        self.begin(backward, goals, goal_count)
        for side in range(2):
            buckets[side] = rise(&self.sides[side].queue)
        while buckets[FORWARD] >= 0 and buckets[BACKWARD] >= 0:
            cost = min(self.best, limit) * (1 + ROUNDING) - whole_rebate
            if forward.queue.level + backward.queue.level > cost * self.per_total:
                break
            side = FORWARD if forward.waiting <= backward.waiting else BACKWARD
            buckets[side] = self.empty_bucket(side, buckets[side])
        cost = self.read_route() if self.best < INFINITY else INFINITY
        return cost if cost <= limit else INFINITY

    cdef int go_home(self, int side) except -1 nogil:
        """List the cells from the meeting to the side's end, going straight on where that is as good."""
        cdef Place place = self.meeting, beside, best = place
        cdef double offer, least
        cdef int way = 0, turn, first
        while self.total_at(side, place) > 0:
            first, least = way, INFINITY
            for turn in range(4):
                beside = Place(place.y + DOWN[first ^ turn], place.x + RIGHT[first ^ turn])
                offer = self.total_at(side, beside) + (self.cost_at(beside) if side == BACKWARD else 0)
                if offer < least:
                    least, best, way = offer, beside, first ^ turn
            place = best
            stack_up(&self.route, (place.y - 8) * self.grid.size.x + place.x - 8)
        return 0

    cdef double read_route(self) except -1 nogil:
        """List the route's cells, and add up their costs from the start."""
        cdef double cost = 0
        cdef size_t step
        self.route.count = 0
        stack_up(&self.route, (self.meeting.y - 8) * self.grid.size.x + self.meeting.x - 8)
        self.go_home(FORWARD)
        reverse_from(&self.route, 0)
        self.go_home(BACKWARD)
        for step in range(1, self.route.count):
            cost += self.cost_at(self.place_of(self.route.cells[step]))
        return cost

    cdef int64_t count_steps(self) except -1 nogil:
        return self.route.count - 1

    cdef int trace(self, int64_t* route, int64_t steps) except -1 nogil:
        cdef int64_t step
        cdef Place place
        for step in range(steps + 1):
            place = self.place_of(self.route.cells[step])
            route[2 * step], route[2 * step + 1] = place.y - 8, place.x - 8
        return 0

    # Fields

    cdef tuple listed_totals(self, Side* side, double limit):
        cdef int32_t[::1] cells = np.empty(side.slot_count * AREA, np.int32)
        cdef double[::1] totals = np.empty(side.slot_count * AREA)
        cdef double values[AREA]
        cdef int64_t slot, at, count = 0
        cdef Place corner
        for slot in range(1, side.slot_count + 1):
            corner = self.corner_of(side.slots[slot].tile)
            self.work.write(self.view(side, side.slots[slot].tile), limit, values, 8)
            for at in range(AREA):
                cells[count] = <int32_t>((corner.y - 8 + (at >> 3)) * self.grid.size.x + corner.x - 8 + (at & 7))
                totals[count] = values[at]
                count += values[at] < INFINITY
        return cells.base[:count], totals.base[:count]

    cdef tuple all_totals(self, Side* side, double limit):
        cdef int64_t height = self.grid.size.y, width = self.grid.size.x, y, x, row, at
        cdef double* corner
        cdef double[::1] distance = np.empty(height * width)
        cdef double values[AREA]
        cdef Tile tile
        with nogil:
            for y in range(0, height, 8):
                for x in range(0, width, 8):
                    tile = self.view(side, self.tile_at(Place(y + 8, x + 8)))
                    corner = &distance[y * width + x]
                    if y + 8 > height or x + 8 > width:
                        self.work.write(tile, limit, values, 8)
                        for row in range(min(height - y, 8)):
                            memcpy(corner + row * width, &values[8 * row], min(width - x, 8) * sizeof(double))
                    elif tile.totals == side.totals:
                        for row in range(8):
                            for at in range(8):
                                corner[row * width + at] = INFINITY
                    else:
                        self.work.write(tile, limit, corner, width)
        return None, distance.base

    def field(self, sources, initial, double limit):
        """As DeltaStepping.field, but with no initial totals."""
        cdef const int32_t[::1] starts = sources
        cdef Side* side = &self.sides[self.backward]
        cdef int bucket
        with nogil:
            self.rebate = 0
            self.begin(&self.sides[1 - self.backward], NULL, 0)
            self.begin(side, &starts[0], starts.shape[0])
            bucket = rise(&side.queue)
            while bucket >= 0 and side.queue.level <= limit * self.per_total:
                bucket = self.empty_bucket(self.backward, bucket)
        is_sparse = side.slot_count * AREA < self.grid.size.y * self.grid.size.x // SPARSE_SHARE
        return (self.listed_totals(side, limit) if is_sparse else self.all_totals(side, limit)) + (sources, sources)


cdef inline int within_tile(Place place) noexcept nogil:
    return (place.y & 7) << 3 | place.x & 7


cdef inline int32_t progress(int32_t first, int32_t start, int32_t goal) noexcept nogil:
    """Along one axis, the furthest that a tile's cells are on the way from the start to the goal."""
    return max(0, min(first + 7, goal) - start if start < goal else start - max(first, goal))


def fill_tiles(tiles, const uint8_t[:, ::1] blocked, const double[:, ::1] costs):
    """Write the grid's cells into a CostTiles' costs."""
    cdef uint8_t[::1] memory = tiles.ravel().view(np.uint8)
    cdef int64_t across = tiles.shape[1], width = blocked.shape[1], y, x, first
    cdef bint is_wide = tiles.dtype == np.float64
    cdef int16_t[::1] narrow = np.full(width + 8, -1, np.int16)
    cdef double[::1] wide = np.full(width + 8, INFINITY)
    cdef int16_t* narrow_row = &narrow[0]
    cdef double* wide_row = &wide[0]
    cdef const uint8_t* walls
    cdef const double* prices
    for y in range(blocked.shape[0]):
        walls, prices, first = &blocked[y, 0], &costs[y, 0], ((y // 8 + 1) * across + 1) * AREA + y % 8 * 8
        if is_wide:
            for x in range(width):
                wide_row[x] = prices[x] + (<double>INFINITY if walls[x] else 0.0)
            for x in range(0, width, 8):
                memcpy(&memory[(first + 8 * x) * sizeof(double)], wide_row + x, 8 * sizeof(double))
            continue
        for x in range(width):
            narrow_row[x] = <int16_t>(-1.0 if walls[x] else prices[x])
        for x in range(0, width, 8):
            memcpy(&memory[(first + 8 * x) * sizeof(int16_t)], narrow_row + x, 8 * sizeof(int16_t))
