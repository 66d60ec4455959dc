# Multi-valued decision diagrams: every route of one agent that keeps its bans and is at its goal by a given tick,
# with a level of vertices for each tick.
#
# What the splits rely on: however the agent comes to a vertex before the last level, it has come through the diagram.

from libc.stdint cimport int32_t

from gridway._kernels.fleet.proof.constraints cimport Constraints, Rulebook, allows, open_at
from gridway._kernels.fleet.proof.storage cimport Arena, PairMap, Slot, enlarged, slot_of, take, take_integers
from gridway._kernels.fleet.proof.task cimport NOWHERE, Step, Task, charge, distances_of, step_from

cdef enum:
    MOST_ARCS = 1 << 17  # A larger diagram costs more than it tells, and is left blank.

cdef struct Arc:
    int32_t parent  # Its position in the level before.
    int32_t midpoint

cdef struct Diagram:
    int32_t depth  # The tick of arrival. One more level, a wait at the goal, stands for all later ticks.
    int32_t width  # That of the widest level, or 0 if the diagram is blank.
    int32_t* levels  # By tick: its first vertex.
    int32_t* nodes  # By vertex.
    int32_t* first_arc  # By vertex: the first of the arcs that lead to it.
    Arc* arcs

cdef struct DraftVertex:
    int32_t node, tick, arcs, number
    bint is_kept

cdef struct DraftArc:
    int32_t tail, head, midpoint

cdef struct Drafter:
    Arena arena  # Holds the diagrams and their map, which can be dropped and drawn again.
    PairMap drawn
    DraftVertex* vertices
    DraftArc* arcs
    size_t vertex_capacity, arc_capacity
    int32_t vertex_count, arc_count
    int32_t* vertex_at  # By node. It may be stale.


cdef inline int32_t level_width(Diagram* diagram, int32_t tick) noexcept nogil:
    tick = min(tick, diagram.depth)
    return diagram.levels[tick + 1] - diagram.levels[tick]


cdef inline int draft_arc(Task* task, Drafter* drafter, int32_t tail, Step step, int32_t tick) except -1 nogil:
    cdef int32_t head = drafter.vertex_at[step.node]
    if head >= drafter.vertex_count or drafter.vertices[head].tick != tick or drafter.vertices[head].node != step.node:
        head = drafter.vertex_at[step.node] = drafter.vertex_count
        drafter.vertices = <DraftVertex*>enlarged(
            &task.arena, drafter.vertices, &drafter.vertex_capacity, head + 1, sizeof(DraftVertex)
        )
        drafter.vertices[head] = DraftVertex(step.node, tick, 0, 0, False)
        drafter.vertex_count += 1
    if tail != NOWHERE:
        drafter.arcs = <DraftArc*>enlarged(
            &task.arena, drafter.arcs, &drafter.arc_capacity, drafter.arc_count + 1, sizeof(DraftArc)
        )
        drafter.arcs[drafter.arc_count] = DraftArc(tail, head, step.midpoint)
        drafter.arc_count += 1
    return 0


cdef inline int draft(Task* task, Drafter* drafter, Rulebook* rules, int32_t depth, bint is_tight) except -1 nogil:
    """Go forward under the open constraints, by every step that leaves time to reach the goal."""
    cdef int32_t agent = rules.opened.agent, goal = task.goals[agent], tail = 0, tick, move, node
    cdef const int32_t* to_goal = distances_of(task, agent)
    cdef Step step
    drafter.vertex_count = drafter.arc_count = 0
    draft_arc(task, drafter, NOWHERE, Step(task.starts[agent], NOWHERE), 0)
    while drafter.vertices[tail].tick < depth and drafter.arc_count <= MOST_ARCS:
        node, tick = drafter.vertices[tail].node, drafter.vertices[tail].tick + 1
        # No route is cheaper than a tight diagram's depth, so none of its routes ends with a wait.
        if not (is_tight and tick == depth and node == goal):
            for move in range(task.moves + 1):
                step = step_from(task, node, move)
                if step.node != NOWHERE and to_goal[step.node] <= depth - tick and allows(rules, step, tick):
                    draft_arc(task, drafter, tail, step, tick)
        tail += 1
    return draft_arc(task, drafter, tail, Step(goal, NOWHERE), depth + 1)


cdef inline int prune(Drafter* drafter, Diagram* diagram) except -1 nogil:
    """Fill the diagram with the part of the draft that leads to its last vertex."""
    cdef DraftVertex* vertices = drafter.vertices
    cdef DraftVertex* vertex
    cdef DraftArc arc
    cdef int32_t index, count = 0, arcs = 0, parent
    vertices[drafter.vertex_count - 1].is_kept = True
    for index in range(drafter.arc_count - 1, -1, -1):
        arc = drafter.arcs[index]
        if vertices[arc.head].is_kept:
            count += not vertices[arc.tail].is_kept
            vertices[arc.tail].is_kept = True
            vertices[arc.head].arcs += 1
            arcs += 1
    diagram.levels = take_integers(&drafter.arena, diagram.depth + 3)
    diagram.nodes = take_integers(&drafter.arena, count + 1)
    diagram.first_arc = take_integers(&drafter.arena, count + 2)
    diagram.arcs = <Arc*>take(&drafter.arena, arcs * sizeof(Arc))
    count = 0
    for index in range(drafter.vertex_count):
        vertex = &vertices[index]
        if vertex.is_kept:
            vertex.number = count
            diagram.nodes[count] = vertex.node
            diagram.first_arc[count + 1] = diagram.first_arc[count] + vertex.arcs
            count += 1
            diagram.levels[vertex.tick + 1] = count
            diagram.width = max(diagram.width, count - diagram.levels[vertex.tick])
    for index in range(drafter.arc_count):
        arc = drafter.arcs[index]
        vertex = &vertices[arc.head]
        if vertex.is_kept:
            vertex.arcs -= 1
            parent = vertices[arc.tail].number - diagram.levels[vertex.tick - 1]
            diagram.arcs[diagram.first_arc[vertex.number] + vertex.arcs] = Arc(parent, arc.midpoint)
    return 0


cdef inline Diagram* diagram_of(
    Task* task, Drafter* drafter, Rulebook* rules, Constraints* constraints, int32_t cost, int32_t delay
) except NULL nogil:
    """The routes that arrive at most `delay` after `cost`, which must be the least that the constraints allow."""
    cdef Slot* slot = slot_of(&drafter.arena, &drafter.drawn, constraints.number, delay)
    cdef Diagram* diagram
    if slot.value == NULL:
        diagram = <Diagram*>take(&drafter.arena, sizeof(Diagram))
        diagram.depth = cost + delay
        open_at(task, rules, constraints)
        draft(task, drafter, rules, diagram.depth, delay == 0)
        if drafter.arc_count <= MOST_ARCS:
            prune(drafter, diagram)
        slot.value = diagram
        charge(task, 2 * drafter.arc_count)
    return <Diagram*>slot.value
