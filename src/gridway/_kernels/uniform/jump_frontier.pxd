# The nodes of a jump point search, and its open list.
#
# A better route to a cell makes a new node, and the old one becomes stale. A hash table finds a cell's newest node. It
# stays in the cache, which an array of all cells would not.
#
# The open list is a near-far pile (Davidson and others): nodes with f up to a threshold, in no order, and the rest.
# When the near ones run out, the threshold moves up. So nodes come in batches, and a few are expanded too soon.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from gridway._kernels.common.buffers cimport Stack, grown, make_room

cdef extern from *:
    # Powers of the plastic ratio, which spread a plane as evenly as the golden ratio does a line.
    const uint64_t ROW_HASH "0xC13FA9A902A6328FULL"
    const uint64_t COL_HASH "0x91E10DA5C79E7B1DULL"

cdef enum:
    MIN_SLOT_BITS = 8
    SLOTS_PER_NODE = 4  # A minimum. With fewer, collisions cause branch mispredictions.

cdef struct Node:
    double cost, f  # f is infinite once the node is stale.
    int32_t row, col
    uint32_t parent  # From there the route goes along a slant, and then straight.
    uint32_t leg  # From the top: the steps along the slant, that way in 4 bits, and the last step's way in 4.

# A Frontier of all zeros is ready for `restart`.
cdef struct Frontier:
    Node* nodes  # Node 0 means none.
    uint32_t* slots
    size_t count, capacity, slot_capacity
    int slot_bits
    Stack near, far
    double threshold


cdef inline uint32_t* slot_of(Frontier* frontier, int32_t row, int32_t col) noexcept nogil:
    """Return the hash slot that holds the cell's node, or the empty slot where it belongs."""
    cdef uint64_t slot = (row * ROW_HASH + col * COL_HASH) >> (64 - frontier.slot_bits)
    cdef Node* node = frontier.nodes + frontier.slots[slot]
    while <uint64_t>frontier.slots[slot] * <uint32_t>(node.row ^ row | node.col ^ col):
        slot = (slot + 1) & ((<uint64_t>1 << frontier.slot_bits) - 1)
        node = frontier.nodes + frontier.slots[slot]
    return frontier.slots + slot


cdef inline int rehash(Frontier* frontier, int slot_bits) except -1 nogil:
    cdef size_t index, slots = <size_t>1 << slot_bits
    if slots > frontier.slot_capacity:
        frontier.slots = <uint32_t*>grown(frontier.slots, &frontier.slot_capacity, slots, sizeof(uint32_t))
    memset(frontier.slots, 0, slots * sizeof(uint32_t))
    frontier.slot_bits = slot_bits
    for index in range(1, frontier.count):
        slot_of(frontier, frontier.nodes[index].row, frontier.nodes[index].col)[0] = <uint32_t>index
    return 0


cdef inline int reserve(Frontier* frontier, size_t more) except -1 nogil:
    """Make room for this many calls of `add`."""
    cdef size_t count = frontier.count + more
    if count > frontier.capacity:
        frontier.nodes = <Node*>grown(frontier.nodes, &frontier.capacity, count, sizeof(Node))
    while count * SLOTS_PER_NODE >> frontier.slot_bits:
        rehash(frontier, frontier.slot_bits + 2)
    make_room(&frontier.near, more)
    return make_room(&frontier.far, more)


cdef inline int restart(Frontier* frontier, double threshold) except -1 nogil:
    """Forget all nodes. The table shrinks only slowly, since one query is often like the last."""
    cdef bint is_sparse = frontier.count * SLOTS_PER_NODE * 4 >> frontier.slot_bits == 0
    frontier.count, frontier.threshold = 1, threshold
    frontier.near.count = frontier.far.count = 0
    rehash(frontier, max(frontier.slot_bits - is_sparse, MIN_SLOT_BITS))
    reserve(frontier, 2)
    frontier.nodes[0] = Node(INFINITY, INFINITY, 0, 0, 0, 0)
    return 0


cdef inline bint add(Frontier* frontier, Node node) noexcept nogil:
    """Open a node if it is the best route to its cell. It is always written, since a branch would mispredict."""
    cdef uint32_t* slot = slot_of(frontier, node.row, node.col)
    cdef uint32_t known = slot[0], index = <uint32_t>frontier.count
    cdef uint32_t is_better = node.cost < frontier.nodes[known].cost, is_near = node.f <= frontier.threshold
    frontier.nodes[index] = node
    frontier.nodes[known & -is_better].f = INFINITY
    slot[0] = known ^ (known ^ index) & -is_better
    frontier.count += is_better
    frontier.near.cells[frontier.near.count] = frontier.far.cells[frontier.far.count] = <int32_t>index
    frontier.near.count += is_better & is_near
    frontier.far.count += is_better & ~is_near
    return is_better


cdef inline double least_far(Frontier* frontier) noexcept nogil:
    cdef double least = INFINITY
    cdef size_t at
    for at in range(frontier.far.count):
        least = min(frontier.nodes[<uint32_t>frontier.far.cells[at]].f, least)
    return least


cdef inline int raise_threshold(Frontier* frontier, double threshold, double cutoff) except -1 nogil:
    """Refill the near pile, and drop the far nodes whose f is not below the cutoff."""
    cdef size_t at, near = 0, far = 0, is_near
    cdef int32_t index
    cdef double f
    frontier.threshold, frontier.near.count = threshold, 0
    make_room(&frontier.near, frontier.far.count)
    for at in range(frontier.far.count):
        index = frontier.near.cells[near] = frontier.far.cells[at]
        frontier.far.cells[far] = index
        f = frontier.nodes[<uint32_t>index].f
        is_near = f <= threshold
        near += is_near
        far += (f < cutoff) & ~is_near
    frontier.near.count, frontier.far.count = near, far
    return 0


cdef inline void free_frontier(Frontier* frontier) noexcept nogil:
    free(frontier.nodes)
    free(frontier.slots)
    free(frontier.near.cells)
    free(frontier.far.cells)
