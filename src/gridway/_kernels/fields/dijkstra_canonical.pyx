"""Dijkstra's search on uniform ground, along canonical routes alone (Sturtevant and Rabin), for any moves.

search/views/pruning.py derives which turns are needless, so most cells are offered a total just once. Offers are queued
unseen, several to a store, and judged when they are taken out. With over eight moves, which must then have one length,
nothing is pruned and the search is breadth-first.

Buckets are as wide as the shortest move, and each is a *level*. Totals below the present level are final. A move along
a row with no turn ahead *leaps*: it lowers the totals of a run of cells at once, and waits until the search has caught
up. A better route may lower them again.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from gridway._kernels.common.buffers cimport Stack, lowest_bit, make_room, prefetch, stack_up
from gridway._kernels.common.cell_store cimport CellStore, cost_at
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.move_table cimport MOST_AFFECTED, MOST_EXITS, MoveTable, Step, point_in, steps_from
from gridway._kernels.common.padded_grid cimport Point
from gridway._kernels.fields.field_searcher cimport FieldSearcher, is_finished, is_listing
from gridway._kernels.fields.field_tree cimport data_of
from gridway._kernels.fields.hinted_exits cimport (
    ALL_HINTS, BLOCK, HINT_SHIFT, ODD_ROW, HintedExits, read_turns, refresh, set_exits, survey
)

cdef enum:
    MOVE_BITS = 3  # An offer is a cell, and below it the move that enters it.
    MOVES = 8
    HALF_FAN = 4
    BATCH = 1024
    AHEAD = 8
    # A shorter leap saves less than its branch costs, and a longer one lowers more totals in vain.
    SHORTEST_LEAP = 8
    LONGEST_LEAP = 56
    STRIDE = 4  # A leap looks this many cells ahead at a time.
    LEAPING_ROOM = 2048  # With fewer cells than this to a source, most leaps are in vain.
    STAGE = 16  # The levels that are made ready for at a time.
    RING = 64  # More levels than any offer waits for.

cdef uint64_t EVERY_WORD = 0x0001000100010001
cdef double TIE_SLACK = 1e-11  # Of the shortest move. A total must fall by more, or rounding would expand cells twice.

MOST_CELLS = 1 << (32 - MOVE_BITS)
MOST_LENGTH_RATIO = RING // 2

# Some moves, as what each adds to a cell to make an offer.
cdef struct Fan:
    uint32_t offers[MOVES]

# Up to HALF_FAN moves of one cost.
cdef struct Group:
    uint32_t moves
    int levels  # The cost in whole levels. An offer waits that long, or one more.
    double cost


@cython.final
cdef class CanonicalDijkstra(FieldSearcher):
    cdef void* memory  # What the next two point into.
    cdef HintedExits hinted
    cdef uint32_t* wide_exits  # In place of `hinted`, with over eight moves.
    cdef bytes onward_bytes
    cdef const uint8_t* onward
    cdef Fan fans[256]  # By a set of moves.
    cdef uint8_t fan_sizes[256]
    cdef int64_t deltas[MOST_EXITS]
    cdef double costs[MOST_EXITS]
    cdef double shortest
    cdef bint has_one_cost
    cdef Group groups[MOVES]  # The first has the shortest move.
    cdef int group_count, longest_wait
    # By move: the words that a leap from cell 0 would pass, and what they must be under a mask.
    cdef const uint16_t* ahead_of[MOVES]
    cdef uint64_t leap_masks[MOVES]
    cdef uint64_t clear_masks[MOVES]  # The same, or zeros while no leaps are allowed.
    cdef uint64_t clear_bits[MOVES]
    cdef int64_t longest_leaps[MOVES]

    cdef int64_t level, last_level  # No offer waits for a later level than that.
    cdef Stack present, next
    cdef Stack later[RING]

    def __init__(self, MoveTable table, CellStore cells, bint is_backward, double cost, tuple lengths, pruning):
        """Every open cell has this cost. `lengths` go with the Moves. `pruning` is None with over eight."""
        cdef int move
        self.shortest, self.has_one_cost = INFINITY, True
        for move in range(table.count):
            self.deltas[move] = steps_from(table, is_backward, 0)[move].delta
            self.costs[move] = cost * <double>lengths[table.steps[move].column]
            self.shortest = min(self.shortest, self.costs[move])
            self.has_one_cost &= self.costs[move] == self.costs[0]
        tolerance = 0.5 if self.has_one_cost else 2 * TIE_SLACK
        FieldSearcher.__init__(self, table, cells, is_backward, False, tolerance, cost)
        if pruning is None:
            self.wide_exits = <uint32_t*>self.allocate(cells.count * sizeof(uint32_t))
            table.fill_exits(cells, is_backward, <uint8_t*>self.wide_exits, sizeof(uint32_t))
            return
        self.onward_bytes, turns, span = pruning
        self.onward = self.onward_bytes
        self.read_map(turns, span)
        self.list_fans()
        self.list_groups()
        self.list_leaps()

    def __dealloc__(self):
        cdef int bucket
        free(self.memory)
        free(self.hinted.stale.cells)
        free(self.present.cells)
        free(self.next.cells)
        for bucket in range(RING):
            free(self.later[bucket].cells)

    # The map

    cdef void* allocate(self, size_t size) except NULL:
        self.memory = calloc(size, 1)
        if self.memory == NULL:
            raise MemoryError("no memory is left for the search")
        return self.memory

    cdef int read_map(self, turns, int32_t span) except -1:
        cdef HintedExits* hinted = &self.hinted
        cdef Point reach = self.table.reach
        cdef int64_t count = self.cells.count, words = count + 2 * SHORTEST_LEAP, margin
        hinted.space, hinted.count, hinted.is_hex = &self.table.space, count, self.table.shear != 0
        hinted.band = max(span, reach.z, reach.y, reach.x)
        margin = read_turns(hinted, <int32_t*>data_of(turns, sizeof(int32_t)), len(turns) // 2)
        hinted.words = <uint16_t*>self.allocate(2 * words + count + 2 * margin + count // BLOCK + 1) + SHORTEST_LEAP
        hinted.exits = <uint8_t*>(hinted.words + count + SHORTEST_LEAP) + margin
        hinted.is_stale = hinted.exits + count + margin
        with nogil:
            self.table.fill_exits(self.cells, self.pricing.direction, hinted.exits, 1)
            survey(hinted, 0, count)
        return 0

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int32_t affected[MOST_AFFECTED]
        cdef uint32_t exits
        cdef int at
        for at in range(self.table.list_affected(cell, affected)):
            exits = self.table.exits_at(self.cells, self.pricing.direction, affected[at])
            if self.wide_exits:
                self.wide_exits[affected[at]] = exits
            else:
                set_exits(&self.hinted, affected[at], exits)
        return 0

    cdef void list_fans(self) noexcept:
        """Each fan is one with a move less, and that move."""
        cdef int parity, moves, move, first, size
        cdef const Step* steps
        for parity in range(1 + self.hinted.is_hex):
            steps, first = steps_from(self.table, self.pricing.direction, parity), parity * ODD_ROW
            for move in range(self.table.count):
                for moves in range(first, first + (1 << move)):
                    size = self.fan_sizes[moves]
                    self.fans[moves | 1 << move], self.fan_sizes[moves | 1 << move] = self.fans[moves], size + 1
                    self.fans[moves | 1 << move].offers[size] = offer_of(steps[move].delta, move)

    cdef void list_groups(self) noexcept:
        cdef int move, at
        self.groups[0], self.group_count = Group(0, 1, self.shortest), 1
        for move in range(0 if self.has_one_cost else self.table.count):
            at = 0
            while at < self.group_count and (
                self.groups[at].cost != self.costs[move] or self.fan_sizes[self.groups[at].moves] == HALF_FAN
            ):
                at += 1
            if at == self.group_count:
                self.groups[at] = Group(0, <int>(self.costs[move] / self.shortest), self.costs[move])
                self.group_count += 1
                self.longest_wait = max(self.longest_wait, self.groups[at].levels + 1)
            self.groups[at].moves |= 1 << move

    cdef void list_leaps(self) noexcept:
        cdef const uint8_t* onward
        cdef Point offset
        cdef int move, hint
        for move in range(self.table.count):
            onward, offset = self.onward + (move << 8), steps_from(self.table, self.pricing.direction, 0)[move].offset
            self.ahead_of[move] = self.hinted.words - (SHORTEST_LEAP - 1 if offset.x < 0 else 0)
            self.clear_bits[move] = EVERY_WORD << move
            self.longest_leaps[move] = min(<int64_t>((RING - 3) * self.shortest / self.costs[move]), LONGEST_LEAP)
            self.longest_leaps[move] &= -STRIDE
            if offset.z or offset.y or offset.x * offset.x > 1 or self.longest_leaps[move] < SHORTEST_LEAP:
                continue
            if onward[0] & ((1 << self.table.count) - 1) != 1 << move:
                continue
            self.leap_masks[move] = self.clear_bits[move]
            for hint in range(8):
                if onward[1 << hint] != onward[0]:
                    self.leap_masks[move] |= EVERY_WORD << HINT_SHIFT << hint
            if self.leap_masks[move] == self.clear_bits[move] and self.table.space.wraps_at_all:
                self.leap_masks[move] |= EVERY_WORD * ALL_HINTS

    cdef const int32_t* deltas_at(self, int64_t cell, int direction) noexcept nogil:
        cdef int place = self.table.place_of(point_in(&self.table.space, <int32_t>cell))
        return self.table.deltas + (direction * self.table.place_count + place) * self.table.count

    cdef int32_t* fan_by_place(self, int32_t* end, int64_t cell, uint32_t moves) noexcept nogil:
        cdef const int32_t* deltas = self.deltas_at(cell, self.pricing.direction)
        moves &= (1 << self.table.count) - 1
        while moves:
            end[0] = offer_of(cell + deltas[lowest_bit(moves)], lowest_bit(moves))
            end, moves = end + 1, moves & (moves - 1)
        return end

    cdef inline Stack* bucket_in(self, int64_t levels) noexcept nogil:
        return &self.later[<uint64_t>(self.level + levels) % RING]

    # Leaps

    cdef inline bint can_leap(self, int64_t cell, int64_t move) noexcept nogil:
        cdef uint64_t ahead[2]
        memcpy(ahead, self.ahead_of[move] + cell, sizeof(ahead))
        return ((ahead[0] & self.clear_masks[move]) ^ self.clear_bits[move]) | (
            (ahead[1] & self.clear_masks[move]) ^ self.clear_bits[move]
        ) == 0

    cdef inline int64_t lower_run(self, int64_t cell, int move, int64_t way, bint has_one_cost) noexcept nogil:
        """Lower totals along a row, up to a turn or a better total. Return the steps to the next cell to judge."""
        cdef int64_t length = 0, longest = self.longest_leaps[move], at
        cdef uint64_t ahead, mask = self.clear_masks[move], clear = self.clear_bits[move]
        cdef const uint16_t* words = self.hinted.words + cell - (0 if way > 0 else STRIDE - 1)
        cdef double* totals = self.totals + cell
        cdef double cost = self.costs[move], total = totals[0], steps = self.level
        while True:
            for at in range(STRIDE):
                totals[way * at] = totals[way * at] if totals[way * at] < total else total
                steps += 1
                # Unequal costs are added up in turn, as they are when parents are worked out.
                total = steps * cost if has_one_cost else total + cost
            totals, length = totals + way * STRIDE, length + STRIDE
            memcpy(&ahead, words + way * length, sizeof(ahead))
            if length == longest or ahead & mask != clear or totals[0] <= total:
                return length

    cdef int leap(self, int64_t cell, int64_t move) except -1 nogil:
        """Go on from a cell that has just got its total."""
        cdef int64_t way = self.deltas[move], length, step, level
        cdef int32_t* passed
        if self.has_one_cost:
            length = self.lower_run(cell, move, 1, True) if way > 0 else self.lower_run(cell, move, -1, True)
            level = self.level + length
        else:
            length = self.lower_run(cell, move, 1, False) if way > 0 else self.lower_run(cell, move, -1, False)
            level = <int64_t>((self.totals[cell] + length * self.costs[move]) / self.shortest)
            level = max(level, self.level + 1)
        if is_listing(self):
            make_room(&self.reached, length)
            passed = self.reached.cells + self.reached.count
            for step in range(length - 1):
                passed[step] = <int32_t>(cell + way * (step + 1))
            self.reached.count += length - 1
        self.last_level = max(self.last_level, level)
        self.meter.work += length
        return stack_up(&self.later[<uint64_t>level % RING], offer_of(cell + way * length, move))

    # One batch of offers

    cdef inline int judge_one_cost(self, const int32_t* offers, int64_t count, int fan_size) except -1 nogil:
        """Go on from each offer that lowers a total."""
        cdef int32_t* end = self.next.cells + self.next.count
        cdef double* totals = self.totals
        cdef const uint16_t* words = self.hinted.words
        cdef const uint8_t* onward = self.onward
        cdef double total = self.level * self.shortest
        cdef int64_t at, cell, move, word, moves
        for at in range(count):
            prefetch(totals + cell_of(offers[at + AHEAD]))
            prefetch(words + cell_of(offers[at + AHEAD]))
            cell, move = cell_of(offers[at]), move_of(offers[at])
            if total < totals[cell]:
                word, totals[cell] = words[cell], total
                moves = word & onward[move << 8 | word >> HINT_SHIFT]
                if self.can_leap(cell, move):
                    self.leap(cell, move)
                elif word >= ALL_HINTS:
                    end = self.fan_by_place(end, cell, moves)
                else:
                    end = fan_out(end, &self.fans[moves], fan_size, cell) + self.fan_sizes[moves]
        self.next.count = end - self.next.cells
        return 0

    cdef inline int judge_many_costs(self, const int32_t* offers, int64_t count, int group_count) except -1 nogil:
        """As judge_one_cost, but totals differ within a level, and longer moves wait for later ones."""
        cdef int32_t* end = self.next.cells + self.next.count
        cdef double* totals = self.totals
        cdef const uint16_t* words = self.hinted.words
        cdef const uint8_t* onward = self.onward
        cdef double total, margin = TIE_SLACK * self.shortest
        cdef double late[MOVES]  # By group, the least total from which its offers wait one more level.
        cdef int64_t at, cell, move, word, moves, some, parent
        cdef Stack* bucket
        cdef int group
        for group in range(1, group_count):
            late[group] = (self.level + self.groups[group].levels + 1) * self.shortest - self.groups[group].cost
        for at in range(count):
            prefetch(totals + cell_of(offers[at + AHEAD]))
            prefetch(words + cell_of(offers[at + AHEAD]))
            cell, move = cell_of(offers[at]), move_of(offers[at])
            word, parent = words[cell], cell - self.deltas[move]
            if word >= ALL_HINTS:
                parent = cell + self.deltas_at(cell, 1 - self.pricing.direction)[move]
            total = totals[parent] + self.costs[move]
            if total + margin >= totals[cell]:
                continue
            moves, totals[cell] = word & onward[move << 8 | word >> HINT_SHIFT], total
            if self.can_leap(cell, move):
                self.leap(cell, move)
                continue
            if word >= ALL_HINTS:
                self.next.count = end - self.next.cells
                self.offer_singly(cell, moves)
                end = self.next.cells + self.next.count
                continue
            some = moves & self.groups[0].moves
            end = fan_out(end, &self.fans[some], HALF_FAN, cell) + self.fan_sizes[some]
            if moves != some:
                for group in range(1, group_count):
                    some = moves & self.groups[group].moves
                    bucket = self.bucket_in(self.groups[group].levels + (total >= late[group]))
                    fan_out(bucket.cells + bucket.count, &self.fans[some], HALF_FAN, cell)
                    bucket.count += self.fan_sizes[some]
        self.next.count = end - self.next.cells
        return 0

    cdef int offer_singly(self, int64_t cell, uint32_t moves) except -1 nogil:
        """From a source, or near a wrapped edge."""
        cdef int32_t offers[MOVES]
        cdef int64_t at, level
        for at in range(self.fan_by_place(offers, cell, moves) - offers):
            level = <int64_t>((self.totals[cell] + self.costs[move_of(offers[at])]) / self.shortest)
            self.last_level = max(self.last_level, level)
            stack_up(&self.next if level <= self.level + 1 else &self.later[<uint64_t>level % RING], offers[at])
        return 0

    cdef int expand_unpruned(self, const int32_t* cells, int64_t count) except -1 nogil:
        """With over eight moves. These cells, written as offers, have the totals of the last level."""
        cdef int32_t* end = self.next.cells + self.next.count
        cdef const int32_t* deltas = self.table.deltas
        cdef double* totals = self.totals
        cdef double total = self.level * self.shortest
        cdef int64_t at, cell, target
        cdef uint32_t moves
        cdef int32_t plain[MOST_EXITS]
        for at in range(self.table.count):
            plain[at] = <int32_t>self.deltas[at]
        for at in range(count):
            prefetch(self.wide_exits + cell_of(cells[at + AHEAD]))
            cell = cell_of(cells[at])
            moves = self.wide_exits[cell]
            deltas = self.deltas_at(cell, self.pricing.direction) if self.table.space.wraps_at_all else &plain[0]
            while moves:
                target, moves = cell + deltas[lowest_bit(moves)], moves & (moves - 1)
                if total < totals[target]:
                    totals[target], end[0] = total, offer_of(target, 0)
                    end += 1
        self.next.count = end - self.next.cells
        return 0

    # The search

    cdef inline int list_offered(self, const Stack* bucket) except -1 nogil:
        cdef size_t at
        if is_listing(self):
            make_room(&self.reached, bucket.count)
            for at in range(bucket.count):
                self.reached.cells[self.reached.count + at] = <int32_t>cell_of(bucket.cells[at])
            self.reached.count += bucket.count
        return 0

    cdef inline int judge(self, const int32_t* offers, int64_t count) except -1 nogil:
        cdef size_t room = (count + 1) * (MOST_EXITS if self.wide_exits else MOVES)
        cdef int group, wait
        make_room(&self.next, room)
        if self.wide_exits:
            return self.expand_unpruned(offers, count)
        if self.has_one_cost:
            if self.table.count <= HALF_FAN:
                return self.judge_one_cost(offers, count, HALF_FAN)
            return self.judge_one_cost(offers, count, MOVES)
        for group in range(1, self.group_count):
            for wait in range(self.groups[group].levels, self.groups[group].levels + 2):
                make_room(self.bucket_in(wait), room)
        if self.group_count == 2:
            return self.judge_many_costs(offers, count, 2)
        return self.judge_many_costs(offers, count, self.group_count)

    cdef inline int64_t next_level(self) except -1 nogil:
        """Empty the next bucket, and return how many offers it held."""
        cdef int64_t first = 0, count
        self.level += 1
        self.present, self.next = self.next, self.present
        self.next.count = 0
        cdef Stack* bucket = &self.present
        cdef Stack* waiting = self.bucket_in(0)
        cdef Stack* farthest = self.bucket_in(self.longest_wait)
        make_room(bucket, waiting.count + AHEAD)
        if waiting.count:
            memcpy(bucket.cells + bucket.count, waiting.cells, waiting.count * sizeof(int32_t))
            bucket.count, waiting.count = bucket.count + waiting.count, 0
        if not farthest.count:  # Its memory is still in the cache.
            farthest[0], waiting[0] = waiting[0], farthest[0]
        memset(bucket.cells + bucket.count, 0, AHEAD * sizeof(int32_t))  # These are only prefetched.
        while first < <int64_t>bucket.count:
            count = min(<int64_t>bucket.count - first, BATCH)
            self.judge(bucket.cells + first, count)
            spend(&self.meter, self.table.count * count + 16)
            first += count
        if first:
            self.last_level = max(self.last_level, self.level + self.longest_wait)
        self.list_offered(&self.next if self.wide_exits else bucket)
        return first

    cdef int begin(self, const int32_t* sources, size_t count) except -1 nogil:
        cdef size_t at
        cdef int32_t cell
        for at in range(<size_t>(RING if self.last_level > self.level else 0)):
            self.later[at].count = 0
        self.level = self.last_level = self.next.count = 0
        for at in range(count):
            cell = sources[at]
            if self.totals[cell] == 0 or cost_at(self.cells, cell) == INFINITY:
                continue
            self.totals[cell] = 0
            if is_listing(self):
                stack_up(&self.reached, cell)
            if self.wide_exits:
                stack_up(&self.next, offer_of(cell, 0))
            elif self.has_one_cost and self.hinted.words[cell] < ALL_HINTS:
                make_room(&self.next, MOVES)
                fan_out(self.next.cells + self.next.count, &self.fans[<uint8_t>self.hinted.words[cell]], MOVES, cell)
                self.next.count += self.fan_sizes[<uint8_t>self.hinted.words[cell]]
            else:
                self.offer_singly(cell, self.hinted.exits[cell])
        return 0

    cdef void prepare_stage(self, int64_t first, int64_t last, bint has_room) noexcept nogil:
        """Cover the rows that the next levels can reach from the sources, and allow leaps that end within the limit."""
        cdef Point size = self.table.space.size, reach = self.table.reach
        cdef int64_t layer = <int64_t>size.x * size.y if reach.z else size.x
        cdef int64_t far = ((self.level + STAGE) * (reach.z if reach.z else reach.y) + 1) * layer
        cdef int move
        if not reach.z and self.table.space.wraps[1] and size.z > 1:
            far += <int64_t>size.x * size.y
        if self.table.space.wraps_at_all and (first < far or last + far >= self.cells.count):
            far = self.cells.count
        self.cover(first - far, last + far)
        has_room &= (self.level + STAGE + RING) * self.shortest <= self.limit
        for move in range(MOVES):
            self.clear_masks[move] = self.leap_masks[move] if has_room else 0

    cdef int search(self, const int32_t* sources, const double* initial, size_t count) except -1 nogil:
        cdef int64_t first = self.cells.count, last = 0, work = 0
        cdef bint has_room = <int64_t>(count - 1) * LEAPING_ROOM < self.cells.count
        cdef double ahead = 1 if self.has_one_cost else 0.5  # A total may be a rounding below its level.
        cdef size_t at
        for at in range(count):
            first, last = min(first, sources[at]), max(last, sources[at])
        refresh(&self.hinted)
        self.cover(first, last + 1)
        self.begin(sources, count)
        while self.next.count or self.last_level > self.level:
            if is_finished(self, (self.level + ahead) * self.shortest, work):
                break
            if self.level % STAGE == 0:
                self.prepare_stage(first, last, has_room)
            work = self.next_level()
        return 0


cdef inline int32_t offer_of(int64_t cell, int64_t move) noexcept nogil:
    return <int32_t><uint32_t>(cell * MOVES + move)


cdef inline int64_t cell_of(uint32_t offer) noexcept nogil:
    return offer >> MOVE_BITS


cdef inline int64_t move_of(uint32_t offer) noexcept nogil:
    return offer & (MOVES - 1)


cdef inline int32_t* fan_out(int32_t* end, const Fan* fan, int size, int64_t cell) noexcept nogil:
    """Write `size` offers, whether the fan has that many or not. Through a copy, four are one vector addition."""
    cdef uint32_t made[HALF_FAN]
    cdef int first, at
    for first in range(0, size, 4):
        memcpy(made, &fan.offers[first], sizeof(made))
        for at in range(HALF_FAN):
            made[at] += <uint32_t>cell << MOVE_BITS
        memcpy(end + first, made, sizeof(made))
    return end
