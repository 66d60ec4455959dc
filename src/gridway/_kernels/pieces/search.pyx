"""The search over the positions of all pieces and boxes: A* with partial expansion (Yoshizumi and others, 2000).

An expansion stores only the successors of the current level, and queues their parent again for the next level that it
has one in. So a state is stored once, at its final cost, and needs no cost of its own. With no heuristic and no push
cost, this is a breadth-first search. While little memory is in use, the other successors are queued in full instead,
which saves expanding the parent again.

A key has a field for each item. Boxes are sorted in it, and so are pieces with no goal and no fatal cells. The solution
is replayed from the start to recover which is which.
"""

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridway._kernels.common.buffers cimport Stack, highest_bit, make_room, prefetch, stack_up
from gridway._kernels.common.cell_store cimport CLOSED, CellStore, state_at
from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.common.move_table cimport (
    FORWARD, PROBES, MoveTable, Step, has_open_way, look_around, point_in, steps_from, target_of,
)
from gridway._kernels.common.points cimport Point
from gridway._kernels.pieces.agenda cimport (
    Agenda, Level, Run, begin_run, bucket_of, free_agenda, is_below, is_level, next_level, run_of,
)
from gridway._kernels.pieces.board cimport MOVED, Board, commit, play, rank_lines, undo
from gridway._kernels.pieces.distances cimport FAR, fill_distances
from gridway._kernels.pieces.states cimport (
    States, add_state, flip_field, free_states, hash_of, home_slot, is_same, read_field, record_of, zeroed,
)

from gridway._kernels.errors import TooManyStatesError

cnp.import_array()

cdef enum:
    BATCH = 32  # Successors wait until there are this many, so that their cache misses overlap.
    BUFFER_WORDS = 1 << 15
    MAX_TABLES = 32
    WORDS_PER_COUNT = 8  # A longer key counts as several states, so that `max_states` bounds memory.


@cython.final
cdef class PieceSearch:
    """One search of one puzzle. Cells are flat indices, and a goal of -1 is anywhere."""

    cdef Board board
    cdef States states
    cdef Agenda agenda
    cdef MoveTable table
    cdef void* tables[MAX_TABLES]
    cdef int table_count, width
    cdef int32_t* node_of
    cdef int32_t* cell_of
    cdef int32_t* numbers  # By item: its place in the caller's order.
    cdef int32_t* starts
    cdef int32_t* goals  # By named piece.
    cdef int32_t* holes
    cdef int32_t* to_goal  # By named piece and node.
    cdef int32_t* to_target
    cdef int32_t* sorted_nodes
    cdef int32_t target_count, extra_boxes
    cdef bint estimates_moves, estimates_pushes
    cdef double push_cost
    cdef int64_t max_states, solved
    cdef public int64_t buffer_words  # The memory left for successors that are queued in full.
    cdef uint32_t* batch
    cdef uint64_t hashes[BATCH]
    cdef int batch_count

    def __init__(
        self, MoveTable table, CellStore cells, list starts, list goals, list fatal, list boxes, list targets,
        bint together, bint slide, bint holes, double push_cost,
    ):
        cdef Board* board = &self.board
        cdef int32_t item, number, node
        cdef int64_t move
        self.table, self.push_cost, self.buffer_words = table, push_cost, BUFFER_WORDS
        board.together, board.slide = together, slide
        board.pieces, board.items = len(starts), len(starts) + len(boxes)
        self.link_nodes(cells)
        self.numbers, self.starts, self.goals = self.ints(board.items), self.ints(board.items), self.ints(board.items)
        item = board.pieces
        for number in range(board.pieces):
            if goals[number] >= 0 or fatal[number]:
                self.numbers[board.named] = number
                board.named += 1
            else:
                item -= 1
                self.numbers[item] = number
        for item in range(board.pieces, board.items):
            self.numbers[item], self.starts[item] = item, self.node_of[boxes[item - board.pieces]]
        for item in range(board.pieces):
            self.starts[item] = self.node_of[starts[self.numbers[item]]]

        board.is_special = <uint8_t*>self.allocate(board.stride, 1)
        board.is_fatal = <uint8_t*>self.allocate(board.named * board.stride, 1)
        board.hole_owner, self.to_goal = self.ints(board.stride), self.ints(board.named * board.stride)
        self.holes = self.ints(board.named)
        cdef int32_t* queue = self.ints(board.stride)
        for item in range(board.named):
            for number in fatal[self.numbers[item]]:
                node = self.node_of[number]
                if node >= 0:
                    board.is_special[node] = board.is_fatal[item * board.stride + node] = True
            number = goals[self.numbers[item]]
            node = self.node_of[number] if number >= 0 else -1
            self.goals[item] = self.holes[item] = queue[0] = node
            if node >= 0:
                with nogil:
                    fill_distances(board, item, queue, 1, self.to_goal + item * board.stride)
                # With targets, most moves serve the boxes, and the distance to a goal says little about the cost.
                self.estimates_moves = not targets
                if holes:
                    board.is_special[node], board.hole_owner[node], self.goals[item] = True, item + 1, board.nodes
                    if self.starts[item] == node:
                        self.starts[item] = board.nodes

        self.target_count, self.extra_boxes = len(targets), len(boxes) - len(targets)
        self.estimates_pushes = push_cost > 0 and self.extra_boxes == 0
        self.to_target = self.ints(board.stride)
        for number in range(self.target_count):
            queue[number] = self.node_of[targets[number]]
        if boxes:
            with nogil:
                fill_distances(board, board.pieces, queue, self.target_count, self.to_target)
        if slide:
            move = board.moves * board.stride
            board.rank, board.ranked, board.stop = self.ints(move), self.ints(move), self.ints(move)
            with nogil:
                for move in range(board.moves):
                    rank_lines(board, move)

        board.at, board.origin, board.moved = self.ints(board.items), self.ints(board.items), self.ints(board.items)
        board.occupant, board.is_done = self.ints(board.stride), <uint8_t*>self.allocate(board.pieces, 1)
        memset(board.origin, -1, board.items * sizeof(int32_t))
        self.sorted_nodes, self.width = self.ints(board.items), highest_bit(board.nodes - (not holes) | 1) + 1
        self.states.words = (<int64_t>board.items * self.width + 31) // 32
        self.batch = <uint32_t*>self.ints(BATCH * (self.states.words + 1))

    def __dealloc__(self):
        for index in range(self.table_count):
            free(self.tables[index])
        free_states(&self.states)
        free_agenda(&self.agenda)

    @property
    def state_count(self):
        return self.states.count

    def solve(self, double limit, int64_t max_states, tuple offsets):
        """Return the number of pushes, the moves and the cells of all items, or None. Call it only once."""
        self.max_states, self.solved = max_states // ((self.states.words - 1) // WORDS_PER_COUNT + 1), -1
        with nogil:
            self.run(limit)
        return None if self.solved < 0 else self.replay(offsets)

    cdef void* allocate(self, int64_t count, size_t item_size) except NULL:
        self.tables[self.table_count] = zeroed(count, item_size)
        self.table_count += 1
        return self.tables[self.table_count - 1]

    cdef int32_t* ints(self, int64_t count) except NULL:
        return <int32_t*>self.allocate(count, sizeof(int32_t))

    cdef int link_nodes(self, CellStore cells) except -1:
        cdef Board* board = &self.board
        cdef MoveTable table = self.table
        cdef uint8_t around[PROBES]
        cdef const Step* step
        cdef Point here, there
        cdef int32_t cell, node, target
        cdef int64_t move
        self.node_of = self.ints(cells.count)
        with nogil:
            for cell in range(cells.count):
                self.node_of[cell] = -1 if state_at(cells, cell) & CLOSED else board.nodes
                board.nodes += self.node_of[cell] >= 0
                spend(&board.meter, 1)
        board.stride, board.moves = board.nodes + 1, table.count
        self.cell_of = self.ints(board.stride)
        board.ahead, board.behind = self.ints(board.stride * board.moves), self.ints(board.stride * board.moves)
        with nogil:
            memset(board.ahead, -1, board.stride * board.moves * sizeof(int32_t))
            memset(board.behind, -1, board.stride * board.moves * sizeof(int32_t))
            for cell in range(cells.count):
                node = self.node_of[cell]
                if node < 0:
                    continue
                self.cell_of[node], here = cell, point_in(&table.space, cell)
                look_around(table, cells, cell, here, around)
                for move in range(board.moves):
                    step = steps_from(table, FORWARD, here.y) + move
                    target = target_of(&table.space, cell, here, step, &there)
                    if target < 0 or self.node_of[target] < 0 or not has_open_way(step, around):
                        continue
                    if cells.move_costs == NULL or cells.move_costs[cell * board.moves + step.column] < INFINITY:
                        board.ahead[node * board.moves + step.column] = self.node_of[target]
                        board.behind[self.node_of[target] * board.moves + step.column] = node
                spend(&board.meter, board.moves)
        return 0

    cdef int run(self, double limit) except -1 nogil:
        cdef Agenda* agenda = &self.agenda
        cdef int64_t size = self.states.words + 1, word
        self.load_position(NULL)
        cdef int64_t moves = self.moves_left(), pushes = self.pushes_left()
        if moves < 0 or pushes < 0 or self.has_wrong_parity():
            return 0
        agenda.current.level = self.level_at(moves, pushes)
        if agenda.current.level.cost > limit:
            return 0
        begin_run(agenda, 0)
        self.pack(self.batch, 0, NULL)
        self.add_to_batch()
        while self.solved < 0:
            if agenda.current.states.count:
                agenda.current.states.count -= 1
                self.expand(agenda.current.states.cells[agenda.current.states.count])
            elif agenda.current.records.count:
                agenda.current.records.count -= size
                self.buffer_words += size
                for word in range(size):
                    self.next_record()[word] = agenda.current.records.cells[agenda.current.records.count + word]
                self.add_to_batch()
            elif self.batch_count:
                self.flush()
            elif agenda.later_count and agenda.later[agenda.later_count - 1].level.cost <= limit:
                next_level(agenda)
                begin_run(agenda, self.states.count)
            else:
                break
        return 0

    cdef inline Level level_at(self, int64_t moves, int64_t pushes) noexcept nogil:
        return Level(moves + pushes * self.push_cost, moves, pushes if self.push_cost else 0)

    cdef inline void load_position(self, const uint32_t* key) noexcept nogil:
        """Put the items where a key says, or at their starts."""
        cdef Board* board = &self.board
        cdef int64_t item
        cdef int32_t node
        for item in range(board.items):
            board.occupant[board.at[item]] = 0
        for item in range(board.items):
            node = read_field(key, item * self.width, self.width) if key else self.starts[item]
            board.at[item], board.occupant[node] = node, item + 1

    cdef inline int64_t moves_left(self) noexcept nogil:
        """The heuristic for moves, or -1 if a piece can no longer reach its goal."""
        cdef int64_t total = 0, piece, distance
        for piece in range(self.board.named):
            distance = self.to_goal[piece * self.board.stride + self.board.at[piece]]
            if distance == FAR:
                return -1
            total = max(total, distance) if self.board.together else total + distance
        return total if self.estimates_moves else 0

    cdef inline int64_t pushes_left(self) noexcept nogil:
        """The heuristic for pushes, or -1 if too few boxes can still reach a target."""
        cdef int64_t total = 0, dead = 0, box
        for box in range(self.board.pieces, self.board.items):
            total += self.to_target[self.board.at[box]]
            dead += self.to_target[self.board.at[box]] == FAR
        return -1 if dead > self.extra_boxes else total if self.estimates_pushes else 0

    cdef bint has_wrong_parity(self) noexcept nogil:
        """The parity test for sliding tiles, which shows at once that half of all positions have no solution.

        With one free node, each move swaps it with a piece. If each also changes the colour of the free node on a
        chessboard, then the permutation's parity determines the colour on which the free node ends.
        """
        cdef Board* board = &self.board
        cdef int64_t piece, node, move, other, parity = 0
        if board.together or board.slide or board.named != board.items or board.items != board.nodes - 1:
            return False
        for node in range(board.nodes):
            for move in range(board.moves):
                other = board.ahead[node * board.moves + move]
                if other >= 0 and self.colour_of(node) == self.colour_of(other):
                    return False
        for piece in range(board.pieces):
            if not 0 <= self.goals[piece] < board.nodes:
                return False
            parity ^= self.colour_of(self.goals[piece]) ^ self.colour_of(board.at[piece])
        # Swap each piece onto its goal. The free node takes part in a swap like any piece.
        for piece in range(board.pieces):
            other = board.occupant[self.goals[piece]] - 1
            if other != piece:
                node, parity = board.at[piece], parity ^ 1
                board.occupant[node], board.occupant[self.goals[piece]] = other + 1, piece + 1
                board.at[piece] = self.goals[piece]
                if other >= 0:
                    board.at[other] = node
        self.load_position(NULL)
        return parity

    cdef inline int colour_of(self, int32_t node) noexcept nogil:
        cdef Point at = point_in(&self.table.space, self.cell_of[node])
        return (at.x ^ at.y ^ at.z) & 1

    cdef int expand(self, int32_t state) except -1 nogil:
        cdef Board* board = &self.board
        cdef const uint32_t* key = record_of(&self.states, state)
        cdef Run own = run_of(&self.agenda, state)
        cdef Level current = self.agenda.current.level, requeue_level = Level(INFINITY, 0, 0), level
        cdef int64_t move, moves, pushes
        cdef int32_t piece, node
        self.load_position(key)
        cdef int64_t own_pushes = self.pushes_left()
        cdef int64_t moves_made = own.moves - self.moves_left(), pushes_made = own.pushes - own_pushes
        for piece in range(1 if board.together else board.pieces):
            for move in range(board.moves):
                node = board.ahead[board.at[piece] * board.moves + move]
                if not board.together and (node < 0 or 0 < board.occupant[node] <= board.pieces):
                    continue
                if play(board, piece, move) == MOVED:
                    moves, pushes = self.moves_left(), self.pushes_left() if board.pushes else own_pushes
                    if moves >= 0 and pushes >= 0:
                        level = self.level_at(moves_made + 1 + moves, pushes_made + board.pushes + pushes)
                        if is_level(level, current):
                            self.pack(self.next_record(), state, key)
                            self.add_to_batch()
                        elif is_below(current, level) and self.buffer_words > 0:
                            self.queue_in_full(level, state, key)
                        elif is_below(current, level) and is_below(level, requeue_level):
                            requeue_level = level
                undo(board)
            spend(&board.meter, board.moves * board.items)
        return stack_up(&bucket_of(&self.agenda, requeue_level).states, state) if requeue_level.cost < INFINITY else 0

    cdef inline int queue_in_full(self, Level level, int32_t parent, const uint32_t* before) except -1 nogil:
        cdef Stack* records = &bucket_of(&self.agenda, level).records
        make_room(records, self.states.words + 1)
        self.pack(<uint32_t*>records.cells + records.count, parent, before)
        records.count += self.states.words + 1
        self.buffer_words -= self.states.words + 1
        return 0

    cdef inline void pack(self, uint32_t* key, int32_t parent, const uint32_t* before) noexcept nogil:
        """Write the position's record. `before` is the parent's key, if the items were arranged by it."""
        cdef Board* board = &self.board
        cdef int32_t* nodes = self.sorted_nodes
        cdef int64_t word, item, index, first, place
        cdef bint is_sorted = before != NULL
        for index in range(board.moved_count):
            item = board.moved[index]
            if item >= board.named:
                first, place = (board.named, board.pieces) if item < board.pieces else (board.pieces, board.items)
                is_sorted &= item == first or board.at[item - 1] < board.at[item]
                is_sorted &= item + 1 == place or board.at[item] < board.at[item + 1]
        for word in range(self.states.words):
            key[word] = before[word] if is_sorted else 0
        key[self.states.words] = parent
        if is_sorted:
            for index in range(board.moved_count):
                item = board.moved[index]
                flip_field(key, item * self.width, board.origin[item] ^ board.at[item])
            return
        for item in range(board.items):
            first, place = item if item < board.named else board.named if item < board.pieces else board.pieces, item
            while place > first and nodes[place - 1] > board.at[item]:
                nodes[place] = nodes[place - 1]
                place -= 1
            nodes[place] = board.at[item]
        for item in range(board.items):
            flip_field(key, item * self.width, nodes[item])

    cdef inline uint32_t* next_record(self) noexcept nogil:
        return self.batch + self.batch_count * (self.states.words + 1)

    cdef inline int add_to_batch(self) except -1 nogil:
        """Add the record at `next_record` to the batch."""
        self.hashes[self.batch_count] = hash_of(self.next_record(), self.states.words)
        if self.states.slots:
            prefetch(self.states.slots + home_slot(&self.states, self.hashes[self.batch_count]))
        self.batch_count += 1
        return self.flush() if self.batch_count == BATCH else 0

    cdef int flush(self) except -1 nogil:
        cdef Level level = self.agenda.current.level
        cdef const uint32_t* record
        cdef int index
        # Without a heuristic, no successor has its parent's level.
        level = self.level_at(level.moves + (not self.estimates_moves), level.pushes)
        for index in range(self.batch_count):
            record = self.batch + index * (self.states.words + 1)
            if self.solved < 0 and add_state(&self.states, record, self.hashes[index], &self.board.meter):
                if self.states.count > self.max_states:
                    with gil:
                        raise TooManyStatesError
                if self.is_solved(record):
                    self.solved = self.states.count - 1
                stack_up(&bucket_of(&self.agenda, level).states, self.states.count - 1)
        self.batch_count = 0
        return 0

    cdef inline bint is_solved(self, const uint32_t* key) noexcept nogil:
        cdef int64_t item, covered = 0
        for item in range(self.board.named):
            if self.goals[item] >= 0 and read_field(key, item * self.width, self.width) != self.goals[item]:
                return False
        for item in range(self.board.pieces, self.board.items):
            covered += self.to_target[read_field(key, item * self.width, self.width)] == 0
        return covered == self.target_count

    cdef inline bint may_have_moved(self, int64_t piece, int64_t state) noexcept nogil:
        """Whether a move of this piece may lead to the state. Pushing a box can bring it back to where it was."""
        if self.board.together or piece >= self.board.named or self.board.items > self.board.pieces:
            return True
        return read_field(record_of(&self.states, state), piece * self.width, self.width) != self.board.at[piece]

    cdef tuple replay(self, tuple offsets):
        cdef Board* board = &self.board
        cdef int64_t state = self.solved, pushes = 0, min_pushes, move, best_move = 0, time, item
        cdef int32_t piece, best_piece = 0, node
        cdef int ndim = self.table.space.ndim
        cdef list chain = [], moves = []
        cdef Point at
        while state:
            chain.append(state)
            state = record_of(&self.states, state)[self.states.words]
        cdef int64_t times = len(chain) + 1
        cdef cnp.npy_intp[3] shape = [board.items, times, ndim]
        cells = cnp.PyArray_EMPTY(3, shape, cnp.NPY_INT64, 0)
        cdef int64_t* first = <int64_t*>cnp.PyArray_DATA(cells)
        cdef int64_t* cell
        self.load_position(NULL)
        for time in range(times):
            if time:
                state, min_pushes = chain.pop(), -1
                for piece in range(1 if board.together else board.pieces):
                    for move in range(board.moves if self.may_have_moved(piece, state) else 0):
                        if play(board, piece, move) == MOVED and (min_pushes < 0 or board.pushes < min_pushes):
                            self.pack(self.batch, 0, NULL)
                            if is_same(self.batch, record_of(&self.states, state), self.states.words):
                                min_pushes, best_piece, best_move = board.pushes, piece, move
                        undo(board)
                    spend(&board.meter, board.moves * board.items)
                play(board, best_piece, best_move)
                commit(board)
                pushes += min_pushes
                moves.append((None if board.together else <object>self.numbers[best_piece], offsets[best_move]))
            for item in range(board.items):
                node = board.at[item]
                if node == board.nodes:
                    node = self.holes[item]
                at = point_in(&self.table.space, self.cell_of[node])
                cell = first + (self.numbers[item] * times + time) * ndim
                cell[0] = at.z
                cell[ndim - 2], cell[ndim - 1] = at.y, at.x
        return pushes, tuple(moves), cells
