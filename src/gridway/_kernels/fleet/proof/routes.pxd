# Routes in the reservation table. Each tick is a visit of its own, so that overlaps count conflicts tick by tick.

from libc.stdint cimport int32_t

from gridway._kernels.fleet.proof.task cimport NEVER, NOWHERE, Step
from gridway._kernels.fleet.reservations cimport Reservations, overlaps, set_reserved

cdef struct Route:
    int32_t cost  # The tick of last arrival, or NEVER if there is no route.
    Step* steps  # By tick, from 0 to the cost.


cdef inline int set_route_reserved(Reservations* table, Route route, int32_t agent, bint is_reserved) except -1 nogil:
    cdef int32_t tick
    for tick in range(route.cost + 1):
        set_reserved(table, route.steps[tick].node, tick, NEVER if tick == route.cost else tick, agent, is_reserved)
        if route.steps[tick].midpoint != NOWHERE:
            set_reserved(table, route.steps[tick].midpoint, tick, tick, agent, is_reserved)
    return 0


cdef inline int32_t step_overlaps(Reservations* table, Step step, int32_t tick, int32_t agent) noexcept nogil:
    cdef int32_t count = overlaps(table, step.node, tick, tick, agent)
    return count if step.midpoint == NOWHERE else count + overlaps(table, step.midpoint, tick, tick, agent)


cdef inline int32_t route_overlaps(Reservations* table, Route route, int32_t agent) noexcept nogil:
    cdef int32_t tick, count = overlaps(table, route.steps[route.cost].node, route.cost + 1, NEVER, agent)
    for tick in range(route.cost + 1):
        count += step_overlaps(table, route.steps[tick], tick, agent)
    return count
