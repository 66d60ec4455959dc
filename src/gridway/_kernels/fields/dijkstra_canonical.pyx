"""Dijkstra's search for four or octile moves on even ground, along canonical routes alone (Sturtevant and Rabin).

A straight move goes on, and turns only round the end of a wall. A diagonal goes on or splits, and so does a move along
a column where there are no diagonals. Any other turn is dearer than a short cut, or ties with a route that ends in a
straighter move. So most cells are offered a total just once. Offers are queued unseen, a few to a store, and judged
when they are taken out.

Buckets are one straight step wide, so a step lands in one of the next two. A move along a row with no turn ahead
leaps: it lowers the totals of a run of cells at once, and sleeps until the search has caught up. A better route may
lower them again. Totals below the present bucket are final.

Cells are not padded: a table allows no move off the grid. So the totals are themselves the field.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from gridway._kernels.common.buffers cimport Stack, make_room, prefetch, stack_up
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.padded_grid cimport flat_offset, padded_index
from gridway._kernels.common.searcher cimport AT_SOURCE
from gridway._kernels.fields.linking_searcher cimport SPARSE_SHARE, LinkingSearcher

# The search's own order of moves. Routes are read back in the layout's.
cdef enum:
    NORTH, SOUTH, WEST, EAST, NORTH_WEST, SOUTH_WEST, NORTH_EAST, SOUTH_EAST, MOVES

cdef int[MOVES] DOWN = [-1, 1, 0, 0, -1, 1, -1, 1]
cdef int[MOVES] RIGHT = [0, 0, -1, 1, -1, -1, 1, 1]

cdef enum:
    MOVE_BITS = 3  # An offer is a cell, and below it the move that enters it.
    BATCH = 1024
    AHEAD = 8
    FILL_BLOCK = 2048
    # A shorter leap saves less than its branch costs, and a longer one lowers more totals in vain.
    SHORTEST_LEAP = 8
    LONGEST_LEAP = 56
    STRIDE = 4  # A leap looks this many cells ahead at a time.
    LEAPING_ROOM = 2048  # With fewer cells than this to a source, most leaps are in vain.
    STAGE = 16  # The levels that are made ready for at a time.
    RING = 64  # More levels than any leap sleeps for.

cdef uint64_t EVERY_BYTE = 0x0101010101010101

MOST_CANONICAL_CELLS = 1 << (31 - MOVE_BITS)

# Up to four moves, as what each adds to a cell to make an offer.
cdef struct Fan:
    uint32_t offers[4]


@cython.final
cdef class CanonicalDijkstra(LinkingSearcher):
    cdef double[::1] totals
    cdef int64_t low, high  # Only the totals in this range have been set, so a search pays for the rows that it meets.
    # For an open cell, a bit for each straight move that ends on an open cell, and one for each diagonal that ends on a
    # wall beside the open cell above or below. There is a margin of SHORTEST_LEAP bytes at both ends.
    cdef uint8_t[::1] around
    cdef uint8_t onward[MOVES + 1][256]  # The moves to try, by the last move (MOVES for a source) and `around`.
    cdef Fan straights[16]
    cdef Fan diagonals[16]
    cdef int64_t fan_sizes[16]
    # By move: where the bytes of `around` are that a leap from cell 0 would pass, and what they must be under a mask.
    cdef const uint8_t* ahead_of[MOVES]
    cdef uint64_t clear_masks[MOVES]
    cdef uint64_t clear_bits[MOVES]
    cdef int64_t deltas[MOVES]
    cdef double prices[MOVES]
    cdef double margin  # A total must fall by more than this, so that rounding does not expand a cell twice.
    cdef bint is_octile
    cdef int64_t level, last_waking
    cdef Stack buckets[3]
    cdef Stack* present  # The buckets take turns as this one and the next two.
    cdef Stack* nearer
    cdef Stack* farther
    cdef Stack sleeping[RING]  # The offers at the ends of leaps, by level.
    cdef Stack touched  # Offers to the cells that have totals, some more than once, until there are `most_touched`.
    cdef size_t most_touched

    def __init__(self, layout, floor, double straight, double diagonal, double slack):
        """`floor` is padded, with 1 where open. Prices within the share `slack` of a step are tied."""
        cdef int64_t y
        cdef int move
        LinkingSearcher.__init__(self, layout, floor, ([straight] * 4 + [diagonal] * 4)[:len(layout.offsets)])
        self.is_octile = self.has_guards = self.grid.moves == MOVES
        self.margin, self.tolerance = slack * straight, 2 * slack if self.is_octile else 0.5
        for move, (_, down, right) in enumerate(layout.offsets):
            if down and right:
                self.guards[move] = 1 << layout.offsets.index((0, down, 0)) | 1 << layout.offsets.index((0, 0, right))
        for move in range(MOVES):
            self.deltas[move] = DOWN[move] * self.grid.size.x + RIGHT[move]
            self.prices[move] = straight if move < NORTH_WEST else diagonal
        self.most_touched = self.cell_count() // SPARSE_SHARE + 1
        self.around = np.zeros(self.cell_count() + 2 * SHORTEST_LEAP, np.uint8)
        for y in range(self.grid.size.y):
            self.survey(y, 0, self.grid.size.x)
        self.list_moves()
        self.list_leaps()
        self.present, self.nearer, self.farther = &self.buckets[0], &self.buckets[1], &self.buckets[2]
        self.totals = None

    def __dealloc__(self):
        free(self.touched.cells)
        for bucket in range(3):
            free(self.buckets[bucket].cells)
        for bucket in range(RING):
            free(self.sleeping[bucket].cells)

    # The map

    cdef inline int64_t cell_count(self) noexcept nogil:
        return self.grid.size.y * self.grid.size.x

    cdef void survey(self, int64_t y, int64_t first, int64_t end) noexcept:
        """Work out `around` for part of a row."""
        cdef uint8_t* around = &self.around[SHORTEST_LEAP + y * self.grid.size.x]
        cdef const uint8_t* here = &self.floor[(y + 1) * self.grid.row + 1]
        cdef const uint8_t* above = here - self.grid.row
        cdef const uint8_t* below = here + self.grid.row
        cdef int64_t x
        for x in range(first, end):
            around[x] = -here[x] & (
                above[x] << NORTH | below[x] << SOUTH | here[x - 1] << WEST | here[x + 1] << EAST
                | (above[x] & ~above[x - 1]) << NORTH_WEST | (below[x] & ~below[x - 1]) << SOUTH_WEST
                | (above[x] & ~above[x + 1]) << NORTH_EAST | (below[x] & ~below[x + 1]) << SOUTH_EAST
            )

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int64_t y = cell // self.grid.size.x, x = cell % self.grid.size.x, row
        self.floor[padded_index(&self.grid, cell)] = after < INFINITY
        for row in range(max(y - 1, 0), min(y + 2, self.grid.size.y)):
            self.survey(row, max(x - 1, 0), min(x + 2, self.grid.size.x))
        return 0

    cdef void list_moves(self) noexcept:
        cdef int64_t around, moves, move, diagonal, at
        for around in range(256):
            for move in range(MOVES + 1):
                self.onward[move][around] = canonical_moves(move, around, self.is_octile)
        for moves in range(16):
            for move in range(4):
                if moves >> move & 1:
                    at, diagonal = self.fan_sizes[moves], NORTH_WEST + move
                    self.straights[moves].offers[at] = offer_of(self.deltas[move], move)
                    self.diagonals[moves].offers[at] = offer_of(self.deltas[diagonal], diagonal)
                    self.fan_sizes[moves] += 1

    cdef void list_leaps(self) noexcept:
        cdef int move
        for move in range(MOVES):
            self.ahead_of[move] = &self.around[1 if move == WEST else SHORTEST_LEAP]
            self.clear_bits[move] = EVERY_BYTE << move

    cdef inline void allow_leaps(self, bint are_allowed) noexcept nogil:
        self.clear_masks[EAST] = are_allowed * EVERY_BYTE * (1 << EAST | 1 << NORTH_WEST | 1 << SOUTH_WEST)
        self.clear_masks[WEST] = are_allowed * EVERY_BYTE * (1 << WEST | 1 << NORTH_EAST | 1 << SOUTH_EAST)

    # Totals

    cdef inline void cover(self, int64_t low, int64_t high) noexcept nogil:
        """Widen the range of totals that have been set."""
        cdef double* totals = &self.totals[0]
        low, high = max(low, 0), min(high, self.cell_count())
        if self.low == self.high:
            self.low = self.high = low
        fill_unreached(totals + low, self.low - low)
        fill_unreached(totals + self.high, high - self.high)
        self.low, self.high = min(low, self.low), max(high, self.high)

    cdef int undo(self) except -1 nogil:
        cdef size_t at
        if self.touched.count >= self.most_touched:
            self.low = self.high = 0
        else:
            for at in range(self.touched.count):
                self.totals[cell_of(self.touched.cells[at])] = INFINITY
        for at in range(RING if self.last_waking > self.level else 0):
            self.sleeping[at].count = 0
        self.touched.count = self.present.count = self.nearer.count = self.farther.count = 0
        self.level = self.last_waking = 0
        if self.totals is None:
            with gil:
                self.totals = np.empty(self.cell_count())
        return 0

    # The search

    cdef inline int64_t lower_run(self, int64_t cell, int move, bint is_octile) noexcept nogil:
        """Lower totals along a row, up to a turn or a better total. Return the steps to the next cell to judge."""
        cdef int64_t way = 1 if move == EAST else -1, length = 0, at
        cdef uint32_t ahead, mask = <uint32_t>self.clear_masks[move], clear = <uint32_t>self.clear_bits[move]
        cdef const uint8_t* around = &self.around[SHORTEST_LEAP + cell - (0 if move == EAST else STRIDE - 1)]
        cdef double* totals = &self.totals[cell]
        cdef double price = self.prices[EAST], total = totals[0], steps = self.level
        while True:
            for at in range(STRIDE):
                totals[way * at] = totals[way * at] if totals[way * at] < total else total
                steps += 1
                # Octile totals are added up in turn, as they are when routes are read back.
                total = total + price if is_octile else steps * price
            totals, length = totals + way * STRIDE, length + STRIDE
            memcpy(&ahead, around + way * length, STRIDE)
            if length == LONGEST_LEAP or ahead & mask != clear or totals[0] <= total:
                return length

    cdef int leap(self, int64_t cell, int64_t move) except -1 nogil:
        """Go on from a cell that has just got its total."""
        cdef int64_t way = RIGHT[move], length, step
        cdef int32_t* passed
        if self.is_octile:
            length = self.lower_run(cell, EAST, True) if move == EAST else self.lower_run(cell, WEST, True)
        else:
            length = self.lower_run(cell, EAST, False) if move == EAST else self.lower_run(cell, WEST, False)
        if self.touched.count < self.most_touched:
            make_room(&self.touched, length)
            passed = self.touched.cells + self.touched.count
            for step in range(length - 1):
                passed[step] = offer_of(cell + way * (step + 1), move)
            self.touched.count += length - 1
        self.last_waking = max(self.last_waking, self.level + length)
        self.meter.work += length
        return stack_up(&self.sleeping[<uint64_t>(self.level + length) % RING], offer_of(cell + way * length, move))

    cdef inline bint can_leap(self, int64_t cell, int64_t move) noexcept nogil:
        cdef uint64_t ahead
        memcpy(&ahead, self.ahead_of[move] + cell, SHORTEST_LEAP)
        return ahead & self.clear_masks[move] == self.clear_bits[move]

    cdef int judge_four_ways(self, const int32_t* offers, int64_t count) except -1 nogil:
        """Go on from each offer that lowers a total."""
        cdef int32_t* end = self.nearer.cells + self.nearer.count
        cdef double* totals = &self.totals[0]
        cdef const uint8_t* around = &self.around[SHORTEST_LEAP]
        cdef double total = self.level * self.prices[EAST]
        cdef int64_t at, cell, move, moves
        for at in range(count):
            prefetch(totals + cell_of(offers[at + AHEAD]))
            prefetch(around + cell_of(offers[at + AHEAD]))
            cell, move = cell_of(offers[at]), move_of(offers[at])
            if total < totals[cell]:
                moves, totals[cell] = self.onward[move][around[cell]], total
                if self.can_leap(cell, move):
                    self.leap(cell, move)
                else:
                    end = fan_out(end, &self.straights[moves], cell, self.fan_sizes[moves])
        self.nearer.count = end - self.nearer.cells
        return 0

    cdef int judge_octile(self, const int32_t* offers, int64_t count, double limit) except -1 nogil:
        """As judge_four_ways, but totals differ within a bucket, and a diagonal may skip one."""
        cdef int32_t* near_end = self.nearer.cells + self.nearer.count
        cdef int32_t* far_end = self.farther.cells + self.farther.count
        cdef double* totals = &self.totals[0]
        cdef const uint8_t* around = &self.around[SHORTEST_LEAP]
        cdef double total, margin = self.margin, far = (self.level + 2) * self.prices[EAST] - self.prices[NORTH_WEST]
        cdef int64_t at, cell, move, moves, size, far_size
        for at in range(count):
            prefetch(totals + cell_of(offers[at + AHEAD]))
            prefetch(around + cell_of(offers[at + AHEAD]))
            cell, move = cell_of(offers[at]), move_of(offers[at])
            total = totals[cell - self.deltas[move]] + self.prices[move]
            if total + margin >= totals[cell] or total > limit:
                continue
            moves, totals[cell] = self.onward[move][around[cell]], total
            if self.can_leap(cell, move):
                self.leap(cell, move)
                continue
            near_end = fan_out(near_end, &self.straights[moves & 15], cell, self.fan_sizes[moves & 15])
            if moves >> 4:
                size = self.fan_sizes[moves >> 4]
                far_size = size & -<int64_t>(total >= far)
                near_end = fan_out(near_end, &self.diagonals[moves >> 4], cell, size - far_size)
                far_end = fan_out(far_end, &self.diagonals[moves >> 4], cell, far_size)
        self.nearer.count, self.farther.count = near_end - self.nearer.cells, far_end - self.farther.cells
        return 0

    cdef int begin(self, const int32_t* sources, size_t count) except -1 nogil:
        cdef Stack* bucket = self.nearer
        cdef int32_t* end
        cdef int64_t around, moves
        cdef size_t at
        for at in range(count):
            around = self.around[SHORTEST_LEAP + sources[at]]
            if not (around or self.floor[padded_index(&self.grid, sources[at])]):
                continue
            self.totals[sources[at]] = 0
            if self.touched.count < self.most_touched:
                stack_up(&self.touched, offer_of(sources[at], 0))
            make_room(bucket, MOVES)
            moves, end = self.onward[MOVES][around], bucket.cells + bucket.count
            end = fan_out(end, &self.straights[moves & 15], sources[at], self.fan_sizes[moves & 15])
            end = fan_out(end, &self.diagonals[moves >> 4], sources[at], self.fan_sizes[moves >> 4])
            bucket.count = end - bucket.cells
        return 0

    cdef inline int64_t next_level(self, double limit) except -1 nogil:
        """Empty the next bucket, and return how many offers it held."""
        cdef Stack* bucket
        cdef int64_t first = 0, count
        self.level += 1
        self.nearer, self.farther, self.present = self.farther, self.present, self.nearer
        self.farther.count, bucket = 0, self.present
        append(bucket, &self.sleeping[<uint64_t>self.level % RING])
        self.sleeping[<uint64_t>self.level % RING].count = 0
        if self.touched.count < self.most_touched:
            append(&self.touched, bucket)
        make_room(bucket, AHEAD)
        memset(bucket.cells + bucket.count, 0, AHEAD * sizeof(int32_t))  # These are only prefetched.
        while first < <int64_t>bucket.count:
            count = min(<int64_t>bucket.count - first, BATCH)
            make_room(self.nearer, count * MOVES + MOVES)
            if self.is_octile:
                make_room(self.farther, count * MOVES + MOVES)
                self.judge_octile(bucket.cells + first, count, limit)
            else:
                self.judge_four_ways(bucket.cells + first, count)
            spend(&self.meter, 4 * count + 16)
            first += count
        return first

    cdef double find_any(
        self, const int32_t* starts, size_t start_count, const int32_t* goals, size_t goal_count, double limit
    ) except -1 nogil:
        """Give totals up to the limit, or to the best goal. Return that goal's."""
        cdef double best = INFINITY, step = self.prices[EAST]
        cdef int64_t first = self.cell_count(), last = 0, reach
        cdef bint has_room = <int64_t>(start_count - 1) * LEAPING_ROOM < self.cell_count()
        cdef size_t at, unchecked = goal_count
        cdef bint is_over
        self.undo()
        for at in range(start_count):
            first, last = min(first, starts[at]), max(last, starts[at])
        self.cover(first, last + 1)
        self.begin(starts, start_count)
        while True:
            is_over = not (self.nearer.count or self.farther.count or self.last_waking > self.level)
            # An octile total may be a rounding below its bucket.
            is_over |= (self.level + 1 - self.is_octile) * step > limit
            # Looking at the goals takes no longer than the search since the last look.
            if unchecked >= goal_count or is_over:
                for at in range(goal_count):
                    if self.low <= goals[at] < self.high and self.totals[goals[at]] < best:
                        best, self.goal = self.totals[goals[at]], padded_index(&self.grid, goals[at])
                if is_over or best <= self.level * step:
                    return best
                unchecked = 0
            if self.level % STAGE == 0:
                reach = (self.level + STAGE + 1) * self.grid.size.x
                self.cover(first - reach, last + reach)
                self.allow_leaps(has_room and (self.level + STAGE + LONGEST_LEAP + 2) * step <= limit)
            unchecked += self.next_level(limit)

    # Routes and fields

    cdef int arrival(self, int32_t cell) noexcept nogil:
        cdef int64_t here = self.unpadded(cell), origin, before
        cdef int move
        for move in range(self.grid.moves):
            origin, before = cell - self.grid.deltas[move], here - flat_offset(&self.grid, move)
            if self.floor[origin] and self.low <= before < self.high and not self.is_guarded(origin, move):
                if self.totals[before] + self.lengths[move] * (1 - self.tolerance) <= self.totals[here]:
                    return move
        return AT_SOURCE

    cdef tuple listed_totals(self):
        cdef int32_t[::1] cells = np.empty(self.touched.count, np.int32)
        cdef double[::1] totals = np.empty(self.touched.count)
        cdef size_t at, count = 0
        cdef int32_t cell
        for at in range(self.touched.count):
            cell = cell_of(self.touched.cells[at])
            cells[count], totals[count] = cell, self.totals[cell]
            count += self.totals[cell] < INFINITY
            self.totals[cell] = INFINITY  # So that it is listed once.
        return cells.base[:count], totals.base[:count]

    def field(self, sources, initial, double limit):
        """As DeltaStepping.field, but with no initial totals."""
        cdef const int32_t[::1] starts = sources
        with nogil:
            self.find_any(&starts[0], starts.shape[0], NULL, 0, limit)
        if self.touched.count < self.most_touched:
            return self.listed_totals() + (sources, sources)
        with nogil:
            self.cover(0, self.cell_count())
        totals, self.totals = self.totals.base, None
        return None, totals, sources, sources


cdef inline int canonical_moves(int last, int around, bint is_octile) noexcept nogil:
    """A bit for each move to try from a cell with this byte of `around`, which the move `last` entered."""
    cdef int allowed = around & 15, wanted = 1 << last, move, sides
    for move in range(NORTH_WEST, MOVES):
        sides = 1 << (NORTH if DOWN[move] < 0 else SOUTH) | 1 << (WEST if RIGHT[move] < 0 else EAST)
        if is_octile and around & (sides | 1 << move) == sides:
            allowed |= 1 << move
        if move == last:
            wanted |= sides
        elif last < NORTH_WEST and DOWN[move] * DOWN[last] + RIGHT[move] * RIGHT[last] < 0 and around >> move & 1:
            # Round the end of the wall that is diagonally behind: aside, and diagonally ahead on that side.
            wanted |= sides & ~(1 << (last ^ 1)) | 1 << (move ^ (1 if DOWN[last] else 2))
    if last <= SOUTH and not is_octile:
        wanted |= 1 << WEST | 1 << EAST
    return allowed if last == MOVES else allowed & wanted


cdef inline int32_t offer_of(int64_t cell, int64_t move) noexcept nogil:
    return <int32_t>(cell * MOVES + move)


cdef inline int64_t cell_of(uint32_t offer) noexcept nogil:
    return offer >> MOVE_BITS


cdef inline int64_t move_of(uint32_t offer) noexcept nogil:
    return offer & (MOVES - 1)


cdef inline int32_t* fan_out(int32_t* end, const Fan* fan, int64_t cell, int64_t count) noexcept nogil:
    """Write all four offers, but keep only `count`. Through a copy, that is one vector addition."""
    cdef Fan made = fan[0]
    cdef int at
    for at in range(4):
        made.offers[at] += <uint32_t>cell << MOVE_BITS
    memcpy(end, &made, sizeof(Fan))
    return end + count


cdef inline void fill_unreached(double* totals, int64_t count) noexcept nogil:
    """Long copies write memory without first reading it, which a loop of stores does not."""
    cdef int64_t at
    for at in range(min(count, FILL_BLOCK)):
        totals[at] = INFINITY
    at = FILL_BLOCK
    while at < count:
        memcpy(totals + at, totals, min(count - at, FILL_BLOCK) * sizeof(double))
        at += FILL_BLOCK


cdef inline int append(Stack* stack, const Stack* more) except -1 nogil:
    if more.count:
        make_room(stack, more.count)
        memcpy(stack.cells + stack.count, more.cells, more.count * sizeof(int32_t))
        stack.count += more.count
    return 0
