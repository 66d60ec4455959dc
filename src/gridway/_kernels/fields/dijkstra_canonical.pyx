"""Dijkstra's algorithm on a uniform-cost grid, restricted to canonical routes (Sturtevant and Rabin).

search/views/pruning.py works out from the moves which turns can be pruned, so most cells are reached only once. An
*offer* is a queue entry: a cell and the move that enters it. Offers are queued without a check, several per store
instruction, and are checked when they are taken out. Irregular cells (see sensed_exits.pxd) try all their exits. So
does every cell if the moves have no pruning. The moves must then have one length, and the search is breadth-first.

Buckets are as wide as the shortest move, and each is a *level*. Totals below the current level are final. A move along
a row with no turn ahead *leaps*: it lowers the totals of a run of cells at once, and waits until the search has caught
up. A better route may lower them again.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from gridway._kernels.common.buffers cimport Stack, lowest_bit, make_room, prefetch, stack_up
from gridway._kernels.common.cell_store cimport CellStore, cost_at
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.move_table cimport MAX_AFFECTED, MAX_EXITS, MoveTable, Step, point_in, steps_from
from gridway._kernels.common.points cimport Point
from gridway._kernels.fields.field_searcher cimport FieldSearcher, is_finished, is_listing
from gridway._kernels.fields.sensed_exits cimport IRREGULAR, ODD_ROW, SensedMap, fill_map, patch_map, without_move_costs

cdef enum:
    MOVE_BITS = 3  # An offer is a cell, and below it the move that enters it.
    MOVES = 8
    HALF_FAN = 4
    BATCH = 128
    AHEAD = 8
    # A shorter leap saves less time than its branch costs. A longer one lowers more totals that are later replaced.
    SHORTEST_LEAP = 8
    LONGEST_LEAP = 56
    STRIDE = 4  # A leap looks this many cells ahead at a time.
    LEAPING_ROOM = 2048  # With fewer cells than this per source, most leaps are wasted.
    NO_LEAP = 0x100
    STAGE = 16  # The number of levels that `prepare_stage` prepares at a time.
    RING = 64  # More levels than any offer waits for.

cdef extern from *:
    const uint64_t EVERY_BYTE "0x0101010101010101ULL"

# A share of the shortest move. A total must fall by more, or rounding would expand cells twice.
cdef double TIE_SLACK = 1e-11

MAX_CELLS = 1 << (32 - MOVE_BITS)
MAX_LENGTH_RATIO = RING // 2

# A set of moves. Each is stored as the number to add to a cell to make an offer.
cdef struct Fan:
    uint32_t offers[MOVES]

# Up to HALF_FAN moves of one cost.
cdef struct Group:
    uint32_t moves
    int levels  # The cost in whole levels. An offer waits that long, or one more.
    double cost


@cython.final
cdef class CanonicalDijkstra(FieldSearcher):
    cdef void* memory  # The block that holds `map` or, without pruning, the two arrays below.
    cdef SensedMap map  # Its sensed exits have a margin of SHORTEST_LEAP at both ends.
    cdef uint8_t* unpruned_exits  # A byte for every eight moves.
    cdef uint8_t* is_seen  # With a margin for every move. It is all zeros between searches.
    cdef MoveTable sensed_table
    cdef uint8_t onward[MOVES][256]
    cdef Fan fans[256]  # By a set of moves.
    cdef uint8_t fan_sizes[256]
    cdef int32_t deltas[MAX_EXITS]
    cdef double costs[MAX_EXITS]
    cdef double shortest
    cdef bint has_one_cost
    cdef Group groups[MOVES]  # The first has the shortest move.
    cdef int group_count, longest_wait
    # By move: the sensed exits that a leap from cell 0 would pass, and the move's bit if it may leap now, or NO_LEAP.
    cdef const uint8_t* ahead_of[MOVES]
    cdef int64_t leap_bits[MOVES]
    cdef int64_t longest_leaps[MOVES]

    cdef int64_t level, last_level  # No offer waits for a later level than that.
    cdef Stack buckets[2]
    cdef Stack* present  # Those take turns as this one and the next.
    cdef Stack* next
    cdef Stack later[RING]
    cdef uint8_t longer_moves[BATCH]

    def __init__(
        self, MoveTable table, CellStore cells, bint is_backward, double cost, tuple lengths,
        MoveTable sensed_table=None, bytes onward=None, bint thin_walls_are_irregular=False,
    ):
        """Every open cell has this `cost`.

        `lengths` are in the order of the Moves. The rest is from a Pruning, if any.
        """
        cdef int move
        self.shortest, self.has_one_cost = INFINITY, True
        self.present, self.next = &self.buckets[0], &self.buckets[1]
        for move in range(table.count):
            self.deltas[move] = steps_from(table, is_backward, 0)[move].delta
            self.costs[move] = cost * <double>lengths[table.steps[move].column]
            self.shortest = min(self.shortest, self.costs[move])
            self.has_one_cost &= self.costs[move] == self.costs[0]
        tolerance = 0.5 if self.has_one_cost else 2 * TIE_SLACK
        FieldSearcher.__init__(self, table, cells, is_backward, False, tolerance, cost)
        if table.count <= MOVES:
            self.list_fans()
        if onward is None:
            self.read_unpruned_map()
            return
        memcpy(self.onward, <const char*>onward, min(<size_t>len(onward), sizeof(self.onward)))
        self.sensed_table = sensed_table
        self.read_map(thin_walls_are_irregular)
        self.list_groups()
        self.list_leaps()

    def __dealloc__(self):
        cdef int bucket
        free(self.memory)
        free(self.buckets[0].cells)
        free(self.buckets[1].cells)
        for bucket in range(RING):
            free(self.later[bucket].cells)

    # The map

    cdef uint8_t* allocate(self, size_t size) except NULL:
        self.memory = calloc(size, 1)
        if self.memory == NULL:
            raise MemoryError("no memory is left for the search")
        return <uint8_t*>self.memory

    cdef int read_unpruned_map(self) except -1:
        cdef Point size = self.table.space.size, reach = self.table.reach
        cdef int64_t count = self.cells.count, margin = (<int64_t>reach.z * size.y + reach.y) * size.x + reach.x
        cdef int64_t stride = bytes_for(self.table.count)
        self.unpruned_exits = self.allocate(count * stride + count + 2 * margin + sizeof(uint32_t))
        self.is_seen = self.unpruned_exits + count * stride + margin
        with nogil:
            self.table.fill_exits(self.cells, self.cost_model.direction, self.unpruned_exits, stride)
        return 0

    cdef int read_map(self, bint thin_walls_are_irregular) except -1:
        cdef int64_t count = self.cells.count
        cdef bint is_regular = not (
            thin_walls_are_irregular or self.cells.move_costs != NULL or self.table.space.wraps_at_all
        )
        cdef uint8_t* sensed = self.allocate((2 - is_regular) * count + 2 * SHORTEST_LEAP) + SHORTEST_LEAP
        self.map = SensedMap(self.cost_model.direction, thin_walls_are_irregular, sensed, NULL)
        if not is_regular:
            self.map.irregular_exits = sensed + count + SHORTEST_LEAP
        cdef CellStore walls = without_move_costs(self.cells)
        with nogil:
            fill_map(&self.map, self.table, self.sensed_table, self.cells, walls)
        return 0

    cdef int reread_grid(self) except -1 nogil:
        if self.map.sensed:
            return fill_map(&self.map, self.table, self.sensed_table, self.cells, self.cells)
        return self.table.fill_exits(
            self.cells, self.cost_model.direction, self.unpruned_exits, bytes_for(self.table.count)
        )

    cdef int set_cell(self, int32_t cell, double before, double after) except -1:
        cdef int32_t affected[MAX_AFFECTED]
        cdef int64_t stride = bytes_for(self.table.count)
        cdef uint32_t exits
        cdef int at
        if self.map.sensed:
            return patch_map(&self.map, self.table, self.sensed_table, self.cells, cell)
        for at in range(self.table.list_affected(cell, affected)):
            exits = self.table.exits_at(self.cells, self.cost_model.direction, affected[at])
            memcpy(self.unpruned_exits + affected[at] * stride, &exits, stride)
        return 0

    cdef void list_fans(self) noexcept:
        """Build the fan of each set of moves, by adding one move to a smaller fan."""
        cdef int parity, moves, move, first, size
        cdef const Step* steps
        for parity in range(2 if self.table.shear else 1):
            steps, first = steps_from(self.table, self.cost_model.direction, parity), parity * ODD_ROW
            for move in range(self.table.count):
                for moves in range(first, first + (1 << move)):
                    size = self.fan_sizes[moves]
                    self.fans[moves | 1 << move], self.fan_sizes[moves | 1 << move] = self.fans[moves], size + 1
                    self.fans[moves | 1 << move].offers[size] = offer_of(steps[move].delta, move)

    cdef void list_leaps(self) noexcept:
        cdef const Step* steps = steps_from(self.table, self.cost_model.direction, 0)
        cdef int move, longest
        for move in range(self.table.count):
            self.ahead_of[move] = self.map.sensed - (SHORTEST_LEAP - 1 if steps[move].offset.x < 0 else 0)
            longest = 0 if steps[move].offset.y else <int>((RING - 3) * self.shortest / self.costs[move])
            self.longest_leaps[move] = min(longest, <int>LONGEST_LEAP) & -STRIDE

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

    cdef inline const int32_t* deltas_at(self, int64_t cell, int direction) noexcept nogil:
        cdef int place = self.table.place_of(point_in(&self.table.space, <int32_t>cell))
        return self.table.deltas + (direction * self.table.place_count + place) * self.table.count

    cdef inline Stack* bucket_in(self, int64_t levels) noexcept nogil:
        return &self.later[<uint64_t>(self.level + levels) % RING]

    # Leaps

    cdef inline bint can_leap(self, int64_t cell, int64_t move, uint64_t exits, uint64_t moves) noexcept nogil:
        """Return whether only this move continues, and the cells ahead all have the same exits as this one."""
        cdef uint64_t ahead
        memcpy(&ahead, self.ahead_of[move] + cell, SHORTEST_LEAP)
        return (ahead ^ exits * EVERY_BYTE) | (moves ^ self.leap_bits[move]) == 0

    cdef inline int64_t lower_run(self, int64_t cell, int move, int64_t way, bint has_one_cost) noexcept nogil:
        """Lower totals along a row until the exits change or a better total is met. Return the number of steps."""
        cdef int64_t length = 0, longest = self.longest_leaps[move], at
        cdef uint32_t ahead, alike = <uint32_t>(self.map.sensed[cell] * EVERY_BYTE)
        cdef const uint8_t* sensed = self.map.sensed + cell - (0 if way > 0 else STRIDE - 1)
        cdef double* totals = self.totals + cell
        cdef double cost = self.costs[move], total = totals[0], steps = self.level
        while True:
            prefetch(totals + way * 4 * SHORTEST_LEAP)
            for at in range(STRIDE):
                totals[way * at] = totals[way * at] if totals[way * at] < total else total
                steps += 1
                # Unequal costs are added up in turn, as they are when parents are worked out.
                total = steps * cost if has_one_cost else total + cost
            totals, length = totals + way * STRIDE, length + STRIDE
            memcpy(&ahead, sensed + way * length, STRIDE)
            if length == longest or ahead != alike or totals[0] <= total:
                return length

    cdef int leap(self, int64_t cell, int64_t move) except -1 nogil:
        """Leap along a row from a cell that has just got its total."""
        cdef int64_t way = self.deltas[move], length, step, wait
        cdef int32_t* passed
        if self.has_one_cost:
            wait = length = self.lower_run(cell, move, 1, True) if way > 0 else self.lower_run(cell, move, -1, True)
        else:
            length = self.lower_run(cell, move, 1, False) if way > 0 else self.lower_run(cell, move, -1, False)
            wait = max(<int64_t>((self.totals[cell] + length * self.costs[move]) / self.shortest) - self.level, 1)
        if is_listing(self):
            make_room(&self.reached, length)
            passed = self.reached.cells + self.reached.count
            for step in range(length - 1):
                passed[step] = <int32_t>(cell + way * (step + 1))
            self.reached.count += length - 1
        self.last_level = max(self.last_level, self.level + wait)
        self.meter.work += length
        return stack_up(self.bucket_in(wait), offer_of(cell + way * length, move))

    # One batch of offers

    cdef inline int apply_offers(self, const int32_t* offers, int64_t count, bint is_regular) except -1 nogil:
        """Process offers for up to four moves of one cost. Few offers fail, so one pass with a branch is fastest."""
        cdef int32_t* end = self.next.cells + self.next.count
        cdef double* totals = self.totals
        cdef const uint8_t* sensed = self.map.sensed
        cdef double total = self.level * self.shortest
        cdef int64_t at, cell, move, exits, moves
        for at in range(count):
            prefetch(totals + cell_of(offers[at + AHEAD]))
            prefetch(sensed + cell_of(offers[at + AHEAD]))
            cell, move = cell_of(offers[at]), move_of(offers[at])
            if total < totals[cell]:
                exits, totals[cell] = sensed[cell], total
                moves = self.onward[move][exits]
                if self.can_leap(cell, move, exits, moves):
                    self.leap(cell, move)
                elif not is_regular and exits == IRREGULAR:
                    end = self.offer_singly(end, cell, self.map.irregular_exits[cell])
                else:
                    end = fan_out(end, &self.fans[moves], HALF_FAN, cell) + self.fan_sizes[moves]
        self.next.count = end - self.next.cells
        return 0

    cdef inline int64_t accept(self, int32_t* offers, int64_t count, bint has_one_cost, bint wraps) noexcept nogil:
        """Lower totals, with no branch to mispredict. Move the offers that did so to the front, and count them."""
        cdef double* totals = self.totals
        cdef const uint8_t* sensed = self.map.sensed
        cdef double total = self.level * self.shortest, margin = TIE_SLACK * self.shortest, known
        cdef int64_t at, kept = 0, cell, move, parent
        for at in range(count):
            cell, move = cell_of(offers[at]), move_of(offers[at])
            prefetch(sensed + cell + SHORTEST_LEAP // 2)
            prefetch(sensed + cell - SHORTEST_LEAP // 2)
            if not has_one_cost:
                parent = cell - self.deltas[move]
                if wraps and sensed[cell] == IRREGULAR:
                    parent = cell + self.deltas_at(cell, 1 - self.cost_model.direction)[move]
                total = totals[parent] + self.costs[move]
            known, offers[kept] = totals[cell], offers[at]
            kept += (total if has_one_cost else total + margin) < known
            totals[cell] = known if known < total else total
        return kept

    cdef inline int64_t expand(
        self, int32_t* offers, int64_t count, const int32_t* upcoming, bint has_one_cost
    ) except -1 nogil:
        """Leap, or make the shortest moves. Move the cells with other moves to the front, and count them."""
        cdef int32_t* end = self.next.cells + self.next.count
        cdef const double* totals = self.totals
        cdef const uint8_t* sensed = self.map.sensed
        cdef int64_t at, kept = 0, cell, move, exits, moves, some
        cdef int64_t shortest = (1 << self.table.count) - 1 if has_one_cost else self.groups[0].moves
        for at in range(count if self.map.irregular_exits else 0):
            if sensed[cell_of(offers[at])] == IRREGULAR:
                end = self.offer_singly(end, cell_of(offers[at]), self.map.irregular_exits[cell_of(offers[at])])
        for at in range(count):
            prefetch(totals + cell_of(upcoming[at]))
            cell, move = cell_of(offers[at]), move_of(offers[at])
            exits = sensed[cell]
            moves = self.onward[move][exits]
            some = moves & shortest
            if self.can_leap(cell, move, exits, some if has_one_cost else moves):
                self.leap(cell, move)
            elif has_one_cost:
                end = fan_out(end, &self.fans[moves], MOVES, cell) + self.fan_sizes[moves]
            else:
                end = fan_out(end, &self.fans[some], HALF_FAN, cell) + self.fan_sizes[some]
                offers[kept], self.longer_moves[kept] = <int32_t>cell, <uint8_t>moves
                kept += some != moves
        self.next.count = end - self.next.cells
        return kept

    cdef inline int expand_longer(self, const int32_t* cells, int64_t count, Group group) except -1 nogil:
        cdef Stack* sooner = self.next if group.levels == 1 else self.bucket_in(group.levels)
        cdef Stack* later = self.bucket_in(group.levels + 1)
        make_room(sooner, HALF_FAN * (count + 1))
        make_room(later, HALF_FAN * (count + 1))
        cdef int32_t* sooner_end = sooner.cells + sooner.count
        cdef int32_t* later_end = later.cells + later.count
        cdef const double* totals = self.totals
        cdef double late = (self.level + group.levels + 1) * self.shortest - group.cost
        cdef int64_t at, cell, moves, size, late_size
        for at in range(count):
            cell, moves = cells[at], self.longer_moves[at] & group.moves
            size = self.fan_sizes[moves]
            late_size = size & -<int64_t>(totals[cell] >= late)
            memcpy(later_end, fan_out(sooner_end, &self.fans[moves], HALF_FAN, cell), HALF_FAN * sizeof(int32_t))
            sooner_end, later_end = sooner_end + size - late_size, later_end + late_size
        sooner.count, later.count = sooner_end - sooner.cells, later_end - later.cells
        self.last_level = max(self.last_level, self.level + group.levels + 1)
        return 0

    cdef int32_t* offer_singly(self, int32_t* end, int64_t cell, uint32_t moves) except NULL nogil:
        """Queue the moves of a source or an irregular cell. `end` is the end of the next bucket, which has room."""
        cdef const int32_t* deltas = self.deltas_at(cell, self.cost_model.direction)
        cdef int64_t wait = 1
        cdef int move
        moves &= (1 << self.table.count) - 1
        while moves:
            move, moves = lowest_bit(moves), moves & (moves - 1)
            if not self.has_one_cost:
                wait = <int64_t>((self.totals[cell] + self.costs[move]) / self.shortest) - self.level
            if wait <= 1:
                end[0], end = offer_of(cell + deltas[move], move), end + 1
            else:
                self.last_level = max(self.last_level, self.level + wait)
                stack_up(self.bucket_in(wait), offer_of(cell + deltas[move], move))
        return end

    cdef inline void expand_unpruned(self, const int32_t* cells, int64_t count, int move_count) noexcept nogil:
        """Expand cells breadth-first. Each cell is offered only once, and gets the total of this level."""
        cdef int32_t* end = self.next.cells + self.next.count
        cdef const int32_t* deltas = self.deltas
        cdef const uint8_t* exits = self.unpruned_exits
        cdef uint8_t* is_seen = self.is_seen
        cdef double* totals = self.totals
        cdef double total = self.level * self.shortest
        cdef int64_t at, cell, target
        cdef uint32_t unseen, moves
        cdef bint wraps = self.table.space.wraps_at_all
        cdef int move
        for at in range(count):
            prefetch(totals + cell_of(cells[at + AHEAD]))
            cell, unseen = cell_of(cells[at]), 0
            totals[cell] = total
            memcpy(&moves, exits + cell * bytes_for(move_count), sizeof(moves))
            if wraps:
                deltas = self.deltas_at(cell, self.cost_model.direction)
            for move in range(move_count):
                unseen = 2 * unseen + (is_seen[cell + deltas[move_count - 1 - move]] == 0)
            moves &= unseen
            if move_count <= MOVES and not wraps:
                # No address written here depends on a value read, so the reads need not wait for each other.
                for move in range(move_count):
                    is_seen[cell + deltas[move]] |= moves & 1 << move
                end = fan_out(end, &self.fans[moves], MOVES, cell) + self.fan_sizes[moves]
                continue
            while moves:
                target, moves = cell + deltas[lowest_bit(moves)], moves & (moves - 1)
                is_seen[target], end[0], end = True, offer_of(target, 0), end + 1
        self.next.count = end - self.next.cells

    cdef inline int judge(self, int32_t* offers, int64_t count, const int32_t* upcoming) except -1 nogil:
        """Process a batch of offers. `upcoming` has as many to prefetch. Constant arguments specialise each loop."""
        cdef int group
        make_room(self.next, (count + 1) * (MOVES if self.map.sensed else MAX_EXITS))
        if self.map.sensed == NULL:
            if self.table.count == MOVES:
                self.expand_unpruned(offers, count, MOVES)
            elif self.table.count == 6:
                self.expand_unpruned(offers, count, 6)
            else:
                self.expand_unpruned(offers, count, self.table.count)
        elif not self.has_one_cost:
            count = self.accept(offers, count, False, self.table.space.wraps_at_all)
            count = self.expand(offers, count, upcoming, False)
            for group in range(1, self.group_count if count else 0):
                self.expand_longer(offers, count, self.groups[group])
        elif self.table.count > HALF_FAN or self.cells.has_thin_walls:  # Then many offers fail.
            self.expand(offers, self.accept(offers, count, True, False), upcoming, True)
        elif self.map.irregular_exits:
            self.apply_offers(offers, count, False)
        else:
            self.apply_offers(offers, count, True)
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

    cdef inline int64_t next_level(self) except -1 nogil:
        """Empty the next bucket, and return how many offers it held."""
        cdef Stack* bucket = self.next
        cdef int64_t first = 0, count, upcoming
        self.level += 1
        self.next, self.present = self.present, bucket
        self.next.count = 0
        cdef Stack* waiting = self.bucket_in(0)
        cdef Stack* farthest = self.bucket_in(self.longest_wait)
        make_room(bucket, waiting.count + AHEAD)
        if waiting.count:
            memcpy(bucket.cells + bucket.count, waiting.cells, waiting.count * sizeof(int32_t))
            bucket.count += waiting.count
            if not farthest.count:  # This memory is still in the cache.
                farthest.cells, waiting.cells = waiting.cells, farthest.cells
                farthest.capacity, waiting.capacity = waiting.capacity, farthest.capacity
            waiting.count = 0
        memset(bucket.cells + bucket.count, 0, AHEAD * sizeof(int32_t))  # These are only prefetched.
        self.list_offered(bucket)
        while first < <int64_t>bucket.count:
            count = min(<int64_t>bucket.count - first, BATCH)
            upcoming = min(first + count, <int64_t>bucket.count - count)
            self.judge(bucket.cells + first, count, bucket.cells + upcoming)
            spend(&self.meter, self.table.count * count + 16)
            first += count
        return first

    cdef int begin(self, const int32_t* sources, size_t count) except -1 nogil:
        cdef size_t at
        cdef int32_t cell
        cdef uint8_t exits
        for at in range(<size_t>(RING if self.last_level > self.level else 0)):
            self.later[at].count = 0
        self.level = self.last_level = self.next.count = 0
        if self.map.sensed == NULL:
            self.level = self.last_level = -1  # The sources are offers like any others.
        for at in range(count):
            cell = sources[at]
            if self.totals[cell] == 0 or cost_at(self.cells, cell) == INFINITY:
                continue
            self.totals[cell] = 0
            if is_listing(self):
                stack_up(&self.reached, cell)
            if self.map.sensed == NULL:
                self.is_seen[cell] = True
                stack_up(self.next, offer_of(cell, 0))
                continue
            make_room(self.next, MOVES)
            exits = self.map.irregular_exits[cell] if self.map.irregular_exits else self.map.sensed[cell]
            self.next.count = self.offer_singly(self.next.cells + self.next.count, cell, exits) - self.next.cells
        return 0

    cdef void forget_seen(self) noexcept nogil:
        cdef size_t at
        if not is_listing(self):
            memset(self.is_seen + self.low, False, self.high - self.low)
        for at in range(self.reached.count if is_listing(self) else 0):
            self.is_seen[self.reached.cells[at]] = False
        for at in range(self.next.count):
            self.is_seen[cell_of(self.next.cells[at])] = False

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
            self.leap_bits[move] = 1 << move if has_room and self.longest_leaps[move] >= SHORTEST_LEAP else NO_LEAP

    cdef int search(self, const int32_t* sources, const double* initial, size_t count) except -1 nogil:
        cdef int64_t first = self.cells.count, last = 0, work = 0
        cdef bint has_room = <int64_t>(count - 1) * LEAPING_ROOM < self.cells.count
        cdef double ahead = 1 if self.has_one_cost else 0.5  # A total may be a rounding below its level.
        cdef size_t at
        for at in range(count):
            first, last = min(first, sources[at]), max(last, sources[at])
        self.cover(first, last + 1)
        self.begin(sources, count)
        while self.next.count or self.last_level > self.level:
            if is_finished(self, (self.level + ahead) * self.shortest, work):
                break
            if self.level % STAGE == 0:
                self.prepare_stage(first, last, has_room)
            work = self.next_level()
        if self.is_seen:
            self.forget_seen()
        return 0


cdef inline int64_t bytes_for(int move_count) noexcept nogil:
    return (move_count + 7) >> 3


cdef inline int32_t offer_of(int64_t cell, int64_t move) noexcept nogil:
    return <int32_t><uint32_t>(cell * MOVES + move)


cdef inline int64_t cell_of(uint32_t offer) noexcept nogil:
    return offer >> MOVE_BITS


cdef inline int64_t move_of(uint32_t offer) noexcept nogil:
    return offer & (MOVES - 1)


cdef inline int32_t* fan_out(int32_t* end, const Fan* fan, int size, int64_t cell) noexcept nogil:
    """Write `size` offers, even if the fan has fewer. Going through a copy turns four into one vector addition."""
    cdef uint32_t made[HALF_FAN]
    cdef int first, at
    for first in range(0, size, 4):
        memcpy(made, &fan.offers[first], sizeof(made))
        for at in range(HALF_FAN):
            made[at] += <uint32_t>cell << MOVE_BITS
        memcpy(end + first, made, sizeof(made))
    return end
