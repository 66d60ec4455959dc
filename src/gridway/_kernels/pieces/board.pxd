# A puzzle's open cells as tables, and the rules of one move.
#
# An item is a piece or a box, and a node is an open cell. For each move, at most one node leads to any other. So
# pieces that move together never compete for a node, and the order in which they are tried does not change the result.

from libc.stdint cimport int32_t, int64_t, uint8_t

from gridway._kernels.common.interruptible cimport Meter, spend

cdef enum:
    FORBIDDEN = -1
    BLOCKED = 0
    MOVED = 1
    # A slide that ends at all does so within three laps: one to fill holes, one to meet boxes, and one to close gaps.
    MAX_LAPS = 4

cdef struct Board:
    Meter meter
    int32_t nodes  # Also the node of a piece that has dropped into its hole.
    int64_t stride  # Of the tables by node: one more than `nodes`.
    int64_t moves
    int32_t named, pieces, items  # "Named" pieces (with a goal or fatal cells), then other pieces, then boxes.
    bint together, slide
    int32_t* ahead  # By node and move: where it leads, or -1.
    int32_t* behind  # The inverse.
    uint8_t* is_special  # By node: whether it is a hole, or fatal to any piece.
    uint8_t* is_fatal  # By named piece and node.
    int32_t* hole_owner  # By node: the piece plus 1, or 0.
    # For slides, each move's nodes are ranked line by line. By move, and then by node or rank:
    int32_t* rank
    int32_t* ranked
    int32_t* stop  # The last rank before a wall or a special node.
    int64_t longest_line
    # The position, and what the current move has changed.
    int32_t* at  # By item.
    int32_t* occupant  # By node: the item plus 1, or 0.
    int32_t* origin  # By item: where it was before this move, or -1 if it has not moved.
    int32_t* moved
    int32_t moved_count
    int64_t pushes
    uint8_t* is_done  # By piece: whether it has taken its step, or met a wall.


cdef inline int rank_lines(Board* board, int64_t move) except -1 nogil:
    cdef int32_t* rank = board.rank + move * board.stride
    cdef int32_t* ranked = board.ranked + move * board.stride
    cdef int32_t* stop = board.stop + move * board.stride
    cdef int32_t count = 0, first, node, begin, place
    cdef int includes_cycles
    cdef bint is_last
    for node in range(board.stride):
        rank[node] = board.nodes
    for includes_cycles in range(2):
        for first in range(board.nodes):
            if includes_cycles or board.behind[first * board.moves + move] < 0:
                node, begin = first, count
                while node >= 0 and rank[node] == board.nodes:
                    rank[node], ranked[count] = count, node
                    node, count = board.ahead[node * board.moves + move], count + 1
                board.longest_line = max(board.longest_line, count - begin)
                for place in range(count - 1, begin - 1, -1):
                    is_last = place == count - 1 or board.is_special[ranked[place + 1]]
                    stop[place] = place if is_last else stop[place + 1]
    return spend(&board.meter, board.nodes)


cdef inline void put(Board* board, int32_t item, int32_t node) noexcept nogil:
    if board.origin[item] < 0:
        board.origin[item] = board.at[item]
        board.moved[board.moved_count] = item
        board.moved_count += 1
    board.occupant[board.at[item]] = 0
    board.occupant[node] = item + 1
    board.at[item] = node


cdef inline void undo(Board* board) noexcept nogil:
    cdef int32_t index, item
    for index in range(board.moved_count):
        board.occupant[board.at[board.moved[index]]] = 0
    for index in range(board.moved_count):
        item = board.moved[index]
        board.at[item] = board.origin[item]
        board.origin[item] = -1
        board.occupant[board.at[item]] = item + 1
    board.moved_count = board.pushes = 0


cdef inline void commit(Board* board) noexcept nogil:
    cdef int32_t index
    for index in range(board.moved_count):
        board.origin[board.moved[index]] = -1
    board.moved_count = board.pushes = 0


cdef inline int step(Board* board, int32_t piece, int64_t move) noexcept nogil:
    """Move a piece by one node."""
    cdef int32_t node = board.ahead[board.at[piece] * board.moves + move], beyond, owner
    if node < 0:
        return BLOCKED
    if board.occupant[node]:
        if board.occupant[node] <= board.pieces:
            return BLOCKED
        beyond = board.ahead[node * board.moves + move]
        if beyond < 0 or board.occupant[beyond]:
            return BLOCKED
        put(board, board.occupant[node] - 1, beyond)
        board.pushes += 1
    if board.is_special[node]:
        owner = board.hole_owner[node] - 1
        if piece < board.named and board.is_fatal[piece * board.stride + node]:
            return FORBIDDEN
        if owner == piece:
            node = board.nodes
        elif owner >= 0 and board.at[owner] != board.nodes:
            return FORBIDDEN
    put(board, piece, node)
    return MOVED


cdef inline int slide(Board* board, int32_t piece, int64_t move, int64_t* steps_left) noexcept nogil:
    """Move a piece until it is blocked. Only the steps onto special nodes or against items are taken one by one."""
    cdef int64_t row = move * board.stride, before = steps_left[0]
    cdef int32_t here, stop, item, other
    cdef int outcome = MOVED
    while outcome == MOVED and board.at[piece] != board.nodes:
        here = board.rank[row + board.at[piece]]
        stop = board.stop[row + here]
        for item in range(board.items):
            other = board.rank[row + board.at[item]]
            stop = other - 1 if <unsigned>(other - here - 1) < <unsigned>(stop - here) else stop
        if stop > here:
            put(board, piece, board.ranked[row + stop])
        outcome = step(board, piece, move)
        board.meter.work += board.items
        steps_left[0] -= stop - here + (outcome == MOVED)
        if outcome == FORBIDDEN or steps_left[0] < 0:
            return FORBIDDEN
    return MOVED if steps_left[0] < before else BLOCKED


cdef inline int play(Board* board, int32_t piece, int64_t move) except -2 nogil:
    """Make a whole move, which `undo` or `commit` must follow. When pieces move together, `piece` is not used."""
    cdef int64_t steps_left = MAX_LAPS * board.longest_line
    cdef int outcome
    cdef bint is_moving = True, is_waiting = True
    if not board.together:
        return slide(board, piece, move, &steps_left) if board.slide else step(board, piece, move)
    steps_left *= board.pieces
    for piece in range(board.pieces):
        board.is_done[piece] = False
    while is_moving and is_waiting:
        is_moving = is_waiting = False
        for piece in range(board.pieces):
            if not board.is_done[piece]:
                outcome = slide(board, piece, move, &steps_left) if board.slide else step(board, piece, move)
                if outcome == FORBIDDEN:
                    return FORBIDDEN
                is_moving |= outcome == MOVED
                board.is_done[piece] = (
                    outcome == MOVED and not board.slide or board.ahead[board.at[piece] * board.moves + move] < 0
                )
                is_waiting |= not board.is_done[piece]
        spend(&board.meter, board.pieces)
    return MOVED if board.moved_count else BLOCKED
