# Multi-valued decision diagrams (MDDs). An MDD holds every route of one agent that satisfies its constraints and is at
# its goal by a given tick. It has one level of vertices for each tick.
#
# The splits rely on this invariant: every valid route to a vertex before the last level lies within the MDD.

from libc.stdint cimport int32_t

from gridway._kernels.fleet.arena cimport Arena, allocate, allocate_integers, enlarged
from gridway._kernels.fleet.proof.constraints cimport ConstraintSet, ConstraintTable, allows, load_constraints
from gridway._kernels.fleet.proof.pair_map cimport PairMap, Slot, slot_of
from gridway._kernels.fleet.proof.task cimport NOWHERE, Step, Task, count_work, distances_of, step_from

cdef enum:
    MAX_ARCS = 1 << 17  # A larger diagram costs more time than it saves, and is left blank.

cdef struct Arc:
    int32_t parent  # Its position in the level before.
    int32_t midpoint

cdef struct Mdd:
    int32_t depth  # The tick of arrival. One more level, a wait at the goal, represents all later ticks.
    int32_t width  # The size of the widest level, or 0 if the diagram is blank.
    int32_t* levels  # By tick: its first vertex.
    int32_t* nodes  # By vertex.
    int32_t* first_arc  # By vertex: the first of the arcs that lead to it.
    Arc* arcs

cdef struct DraftVertex:
    int32_t node, tick, arcs, number
    bint is_kept

cdef struct DraftArc:
    int32_t tail, head, midpoint

cdef struct MddBuilder:
    Arena arena  # Holds the diagrams and their map, which can be dropped and built again.
    PairMap cache
    DraftVertex* vertices
    DraftArc* arcs
    size_t vertex_capacity, arc_capacity
    int32_t vertex_count, arc_count
    int32_t* vertex_at  # By node. It may be stale.


cdef inline int32_t level_width(Mdd* mdd, int32_t tick) noexcept nogil:
    tick = min(tick, mdd.depth)
    return mdd.levels[tick + 1] - mdd.levels[tick]


cdef inline int draft_arc(Task* task, MddBuilder* builder, int32_t tail, Step step, int32_t tick) except -1 nogil:
    cdef int32_t head = builder.vertex_at[step.node]
    if head >= builder.vertex_count or builder.vertices[head].tick != tick or builder.vertices[head].node != step.node:
        head = builder.vertex_at[step.node] = builder.vertex_count
        builder.vertices = <DraftVertex*>enlarged(
            &task.arena, builder.vertices, &builder.vertex_capacity, head + 1, sizeof(DraftVertex)
        )
        builder.vertices[head] = DraftVertex(step.node, tick, 0, 0, False)
        builder.vertex_count += 1
    if tail != NOWHERE:
        builder.arcs = <DraftArc*>enlarged(
            &task.arena, builder.arcs, &builder.arc_capacity, builder.arc_count + 1, sizeof(DraftArc)
        )
        builder.arcs[builder.arc_count] = DraftArc(tail, head, step.midpoint)
        builder.arc_count += 1
    return 0


cdef inline int draft(
    Task* task, MddBuilder* builder, ConstraintTable* forbidden, int32_t depth, bint is_tight
) except -1 nogil:
    """Build a draft MDD under the loaded constraints, from every step that leaves time to reach the goal."""
    cdef int32_t agent = forbidden.loaded.agent, goal = task.goals[agent], tail = 0, tick, move, node
    cdef const int32_t* to_goal = distances_of(task, agent)
    cdef Step step
    builder.vertex_count = builder.arc_count = 0
    draft_arc(task, builder, NOWHERE, Step(task.starts[agent], NOWHERE), 0)
    while builder.vertices[tail].tick < depth and builder.arc_count <= MAX_ARCS:
        node, tick = builder.vertices[tail].node, builder.vertices[tail].tick + 1
        # No route is cheaper than a tight diagram's depth, so none of its routes ends with a wait.
        if not (is_tight and tick == depth and node == goal):
            for move in range(task.moves + 1):
                step = step_from(task, node, move)
                if step.node != NOWHERE and to_goal[step.node] <= depth - tick and allows(forbidden, step, tick):
                    draft_arc(task, builder, tail, step, tick)
        tail += 1
    return draft_arc(task, builder, tail, Step(goal, NOWHERE), depth + 1)


cdef inline int prune(MddBuilder* builder, Mdd* mdd) except -1 nogil:
    """Fill the diagram with the part of the draft that leads to its last vertex."""
    cdef DraftVertex* vertices = builder.vertices
    cdef DraftVertex* vertex
    cdef DraftArc arc
    cdef int32_t index, count = 0, arcs = 0, parent
    vertices[builder.vertex_count - 1].is_kept = True
    for index in range(builder.arc_count - 1, -1, -1):
        arc = builder.arcs[index]
        if vertices[arc.head].is_kept:
            count += not vertices[arc.tail].is_kept
            vertices[arc.tail].is_kept = True
            vertices[arc.head].arcs += 1
            arcs += 1
    mdd.levels = allocate_integers(&builder.arena, mdd.depth + 3)
    mdd.nodes = allocate_integers(&builder.arena, count + 1)
    mdd.first_arc = allocate_integers(&builder.arena, count + 2)
    mdd.arcs = <Arc*>allocate(&builder.arena, arcs * sizeof(Arc))
    count = 0
    for index in range(builder.vertex_count):
        vertex = &vertices[index]
        if vertex.is_kept:
            vertex.number = count
            mdd.nodes[count] = vertex.node
            mdd.first_arc[count + 1] = mdd.first_arc[count] + vertex.arcs
            count += 1
            mdd.levels[vertex.tick + 1] = count
            mdd.width = max(mdd.width, count - mdd.levels[vertex.tick])
    for index in range(builder.arc_count):
        arc = builder.arcs[index]
        vertex = &vertices[arc.head]
        if vertex.is_kept:
            vertex.arcs -= 1
            parent = vertices[arc.tail].number - mdd.levels[vertex.tick - 1]
            mdd.arcs[mdd.first_arc[vertex.number] + vertex.arcs] = Arc(parent, arc.midpoint)
    return 0


cdef inline Mdd* mdd_of(
    Task* task, MddBuilder* builder, ConstraintTable* forbidden, ConstraintSet* constraints, int32_t cost, int32_t delay
) except NULL nogil:
    """The MDD of routes that arrive at most `delay` after `cost`, which must be the minimum under the constraints."""
    cdef Slot* slot = slot_of(&builder.arena, &builder.cache, constraints.number, delay)
    cdef Mdd* mdd
    if slot.value == NULL:
        mdd = <Mdd*>allocate(&builder.arena, sizeof(Mdd))
        mdd.depth = cost + delay
        load_constraints(task, forbidden, constraints)
        draft(task, builder, forbidden, mdd.depth, delay == 0)
        if builder.arc_count <= MAX_ARCS:
            prune(builder, mdd)
        slot.value = mdd
        count_work(task, 2 * builder.arc_count)
    return <Mdd*>slot.value
