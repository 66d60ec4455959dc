# Distances on a board with only one item on it. They are consistent heuristics, and FAR marks a dead end.

from libc.stdint cimport int32_t, int64_t

from gridway._kernels.common.interruptible cimport spend
from gridway._kernels.pieces.board cimport Board

cdef enum:
    FAR = 1 << 30


cdef inline int fill_distances(
    Board* board, int32_t item, int32_t* queue, int32_t count, int32_t* to_go
) except -1 nogil:
    """By node, the fewest moves of a piece, or pushes of a box, to any of the first `count` nodes of the queue.

    A slide may stop anywhere, since another item could be there. A box needs a node behind it for the piece.
    """
    cdef bint is_box = item >= board.pieces
    cdef int32_t head = 0, node, here, total
    cdef int64_t move
    for node in range(board.nodes):
        to_go[node] = FAR
    for node in range(count):
        to_go[queue[node]] = 0
    while head < count:
        here, head = queue[head], head + 1
        total = to_go[here] + 1
        for move in range(board.moves):
            node = here
            while is_box or not board.is_fatal[item * board.stride + node]:
                node = board.behind[node * board.moves + move]
                if node < 0 or to_go[node] < total or (is_box and board.behind[node * board.moves + move] < 0):
                    break
                if to_go[node] == FAR:
                    to_go[node], queue[count] = total, node
                    count += 1
                if is_box or not board.slide:
                    break
        spend(&board.meter, board.moves)
    return 0
