# The heuristics that guide an agent: distances to its goal, and step costs that rise with congestion.

from libc.stdint cimport int32_t, int64_t, uint32_t

cdef enum:
    FAR = 1 << 30  # There is no route.
    UNKNOWN = FAR - 1  # The table does not reach this node.
    PAGE_BITS = 4
    PAGE = 1 << PAGE_BITS

# A value for each node or, with `slots`, for some pages of consecutive nodes.
cdef struct Distances:
    const int32_t* values
    int32_t* slots  # A hash table of pairs: a page's number or -1, and where its values begin.
    uint32_t mask

# How many planned routes use each node and each step.
cdef struct Flows:
    int32_t* by_node
    int32_t* by_step  # Two for each midpoint, one for each direction.
    float scale  # From a count of routes to agents per tick.
    int32_t unit, unit_bits  # The cost of a step with no traffic, which is a power of two, and that power.
    int32_t max_cost  # The highest cost of a step.


cdef inline int32_t* slot_of(const Distances* table, int32_t page) noexcept nogil:
    cdef uint32_t at = <uint32_t>page * 0x9E3779B1U >> 7 & table.mask
    while table.slots[2 * at] != page and table.slots[2 * at] >= 0:
        at = (at + 1) & table.mask
    return &table.slots[2 * at]


cdef inline int32_t distance_at(const Distances* table, int32_t node) noexcept nogil:
    if table.slots == NULL:
        return table.values[node]
    cdef const int32_t* slot = slot_of(table, node >> PAGE_BITS)
    return UNKNOWN if slot[0] < 0 else table.values[slot[1] + (node & (PAGE - 1))]


cdef inline int64_t flow_index(int32_t origin, int32_t target, int32_t midpoint) noexcept nogil:
    return 2 * <int64_t>midpoint + (origin < target)


cdef inline int32_t step_cost(const Flows* flows, int32_t origin, int32_t target, int32_t midpoint) noexcept nogil:
    """The cost of a step, given the flows. The weights were tuned for throughput on room and warehouse maps."""
    cdef int64_t step = flow_index(origin, target, midpoint)
    cdef float along = flows.by_step[step] * flows.scale, against = flows.by_step[step ^ 1] * flows.scale
    cdef float load = flows.by_node[target] * flows.scale
    # Even a small opposing flow costs nearly an extra step, unless most traffic goes this way. So lanes form.
    cdef float head_on = <float>0.92 * against / (against + <float>1.5 * along + <float>0.05)
    # Following a stream is nearly free, but crossing or joining one means waiting for a gap.
    cdef float crowding = 4 * (load - along) + <float>0.2 * load
    return <int32_t>min(flows.unit * (1 + head_on + max(crowding, <float>0)), <float>flows.max_cost)
