# Mutex propagation (Zhang and others, 2020). Level by level, it finds the pairs of vertices of two MDDs that the agents
# can reach without a conflict. It uses no geometry, so it detects rectangle, corridor and similar symmetries on any
# graph.

from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from gridway._kernels.fleet.arena cimport enlarged
from gridway._kernels.fleet.proof.diagrams cimport Arc, Mdd, level_width
from gridway._kernels.fleet.proof.task cimport NEVER, NOWHERE, Task, count_work

cdef enum:
    MAX_PAIRS = 1 << 16  # Pairs of vertices in one level. Wider MDDs hardly ever block each other.

cdef enum:  # A vertex's status. Unless it is ALIVE, an agent there conflicts with every route in the other MDD.
    CUT_OFF = 0  # No parent is alive.
    MUTEX = 1  # It is mutually exclusive with every vertex of the other agent's level.
    ALIVE = 2

cdef struct Level:
    int32_t width
    int32_t* nodes
    int32_t* first_arc
    Arc* arcs
    uint8_t* status

cdef struct Layer:
    uint8_t* compatible  # By the first agent's vertex and the second's.
    uint8_t* is_free  # By the first agent's vertex: it is compatible with all live vertices of the second.
    uint8_t* is_alive  # By the second agent's vertex.
    int32_t width  # Of the second agent's level.

cdef struct Propagator:
    uint8_t* scratch
    size_t capacity
    uint8_t* status[2]  # By vertex of each diagram, up to the tick that `propagate` returned.
    uint32_t* stamps  # By place: the last level at which the second agent could be there.
    uint32_t stamp


cdef inline bint can_propagate(Mdd* a, Mdd* b) noexcept nogil:
    return a.width > 0 and b.width > 0 and a.width <= MAX_PAIRS // b.width


cdef inline Level level_at(Mdd* mdd, uint8_t* status, int32_t tick) noexcept nogil:
    cdef int32_t first = mdd.levels[min(tick, mdd.depth + 1)]
    return Level(
        level_width(mdd, tick), mdd.nodes + first, mdd.first_arc + first, mdd.arcs, status + first
    )


cdef inline void stamp_level(Propagator* propagator, Level* b, Layer* before) noexcept nogil:
    """Stamp the places of the second agent's level, and mark its vertices with a live parent as MUTEX for now."""
    cdef int32_t v, arc
    propagator.stamp += 1
    for v in range(b.width):
        b.status[v] = CUT_OFF
        propagator.stamps[b.nodes[v]] = propagator.stamp
        for arc in range(b.first_arc[v], b.first_arc[v + 1]):
            b.status[v] |= before.is_alive[b.arcs[arc].parent]
            if b.arcs[arc].midpoint != NOWHERE:
                propagator.stamps[b.arcs[arc].midpoint] = propagator.stamp


cdef inline bint is_untouched(Propagator* propagator, Level* a, int32_t u, Layer* before) noexcept nogil:
    """Whether a vertex is reached from a free one, by a step that is clear of the other agent's whole level."""
    cdef int32_t index
    cdef Arc arc
    if propagator.stamps[a.nodes[u]] != propagator.stamp:
        for index in range(a.first_arc[u], a.first_arc[u + 1]):
            arc = a.arcs[index]
            if before.is_free[arc.parent] and (
                arc.midpoint == NOWHERE or propagator.stamps[arc.midpoint] != propagator.stamp
            ):
                return True
    return False


cdef inline bint are_compatible(Level* a, int32_t u, Level* b, int32_t v, Layer* before) noexcept nogil:
    cdef int32_t i, j, midpoint
    cdef uint8_t* row
    if a.nodes[u] != b.nodes[v]:
        for i in range(a.first_arc[u], a.first_arc[u + 1]):
            row, midpoint = before.compatible + a.arcs[i].parent * before.width, a.arcs[i].midpoint
            for j in range(b.first_arc[v], b.first_arc[v + 1]):
                if row[b.arcs[j].parent] and (midpoint == NOWHERE or midpoint != b.arcs[j].midpoint):
                    return True
    return False


cdef inline bint has_live_parent(Level* level, int32_t vertex, uint8_t* earlier_status) noexcept nogil:
    cdef int32_t arc
    for arc in range(level.first_arc[vertex], level.first_arc[vertex + 1]):
        if earlier_status[level.arcs[arc].parent] == ALIVE:
            return True
    return False


cdef inline int32_t fill(
    Propagator* propagator, Level* a, Level* b, uint8_t* earlier_status, Layer* before, Layer* layer
) noexcept nogil:
    """Compute a layer from the one before, and count the second agent's vertices that are alive."""
    cdef int32_t u, v, partners, reached = 0, alive = 0
    cdef bint is_any_free = False
    cdef uint8_t* row
    stamp_level(propagator, b, before)
    layer.width = b.width
    for v in range(b.width):
        layer.is_alive[v] = False
        reached += b.status[v]
    for u in range(a.width):
        row = layer.compatible + u * b.width
        if is_untouched(propagator, a, u, before):
            memcpy(row, b.status, b.width)
            partners, a.status[u] = reached, ALIVE
        elif has_live_parent(a, u, earlier_status):
            partners = 0
            for v in range(b.width):
                row[v] = b.status[v] and are_compatible(a, u, b, v, before)
                layer.is_alive[v] |= row[v]
                partners += row[v]
            a.status[u] = ALIVE if partners else MUTEX
        else:
            memset(row, 0, b.width)
            partners, a.status[u] = 0, CUT_OFF
        layer.is_free[u] = partners == reached
        is_any_free |= layer.is_free[u]
    for v in range(b.width):
        if b.status[v] and (is_any_free or layer.is_alive[v]):
            layer.is_alive[v], b.status[v] = True, ALIVE
            alive += 1
    return alive


cdef inline int32_t propagate(Task* task, Propagator* propagator, Mdd* a, Mdd* b) except -1 nogil:
    """Return the tick by which the two agents must have had a conflict, or NEVER."""
    cdef int32_t tick, side, pairs = a.width * b.width, layer_size = pairs + a.width + b.width
    cdef int32_t size_a = a.levels[a.depth + 2], size_b = b.levels[b.depth + 2]
    cdef Layer[2] layers
    cdef Level level_a, level_b
    propagator.scratch = <uint8_t*>enlarged(
        &task.arena, propagator.scratch, &propagator.capacity, 2 * layer_size + size_a + size_b, 1
    )
    propagator.status[0] = propagator.scratch + 2 * layer_size
    propagator.status[1] = propagator.status[0] + size_a
    cdef uint8_t* earlier_status = propagator.status[0]
    cdef uint8_t* memory
    for side in range(2):
        memory = propagator.scratch + side * layer_size
        layers[side] = Layer(memory, memory + pairs, memory + pairs + a.width, 1)
    layers[0].compatible[0] = layers[0].is_free[0] = layers[0].is_alive[0] = True
    propagator.status[0][0] = propagator.status[1][0] = ALIVE
    for tick in range(1, max(a.depth, b.depth) + 1):
        level_a, level_b = level_at(a, propagator.status[0], tick), level_at(b, propagator.status[1], tick)
        count_work(task, 4 + level_a.width * level_b.width // 4)
        if not fill(propagator, &level_a, &level_b, earlier_status, &layers[1 - tick % 2], &layers[tick % 2]):
            return tick
        earlier_status = level_a.status
    return NEVER
