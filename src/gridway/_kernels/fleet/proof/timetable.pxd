# Spans of ticks, listed by place. One timetable holds where the agents are, and another where one may not be.

from libc.stdint cimport int32_t

from gridway._kernels.fleet.proof.storage cimport enlarged, take_integers
from gridway._kernels.fleet.proof.task cimport NEVER, NOWHERE, Step, Task

cdef struct Route:
    int32_t cost  # The tick of last arrival, or NEVER if there is no route.
    Step* steps  # By tick, from 0 to the cost.

cdef struct Span:
    int32_t place, first, last, agent, next

cdef struct Timetable:
    int32_t* newest  # By place: the number of a span, counting from 1.
    Span* spans
    size_t count, capacity


cdef inline int clear(Task* task, Timetable* table) except -1 nogil:
    if table.newest == NULL:
        table.newest = take_integers(&task.arena, task.places)
    while table.count:
        table.newest[table.spans[table.count].place] = 0
        table.count -= 1
    return 0


cdef inline int book(
    Task* task, Timetable* table, int32_t place, int32_t first, int32_t last, int32_t agent
) except -1 nogil:
    table.spans = <Span*>enlarged(&task.arena, table.spans, &table.capacity, table.count + 1, sizeof(Span))
    table.count += 1
    table.spans[table.count] = Span(place, first, last, agent, table.newest[place])
    table.newest[place] = <int32_t>table.count
    return 0


cdef inline int book_route(Task* task, Timetable* table, Route route, int32_t agent) except -1 nogil:
    cdef int32_t tick
    for tick in range(route.cost + 1):
        book(task, table, route.steps[tick].node, tick, NEVER if tick == route.cost else tick, agent)
        if route.steps[tick].midpoint != NOWHERE:
            book(task, table, route.steps[tick].midpoint, tick, tick, agent)
    return 0


cdef inline int32_t overlaps(
    Timetable* table, int32_t place, int32_t first, int32_t last, int32_t agent
) noexcept nogil:
    """How many spans at a place, apart from the agent's own, share a tick with first..last."""
    cdef int32_t count = 0, number = 0 if place == NOWHERE else table.newest[place]
    cdef Span* span
    while number:
        span = &table.spans[number]
        count += (span.first <= last) & (first <= span.last) & (span.agent != agent)
        number = span.next
    return count


cdef inline int32_t step_overlaps(Timetable* table, Step step, int32_t tick, int32_t agent) noexcept nogil:
    return overlaps(table, step.node, tick, tick, agent) + overlaps(table, step.midpoint, tick, tick, agent)


cdef inline int32_t route_overlaps(Timetable* table, Route route, int32_t agent) noexcept nogil:
    cdef int32_t tick, count = overlaps(table, route.steps[route.cost].node, route.cost + 1, NEVER, agent)
    for tick in range(route.cost + 1):
        count += step_overlaps(table, route.steps[tick], tick, agent)
    return count
