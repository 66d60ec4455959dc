# Finds the conflicts among the agents' routes, and the delays that each pair needs to get past each other.

from libc.stdint cimport int32_t

from gridway._kernels.fleet.arena cimport allocate, enlarged, release
from gridway._kernels.fleet.proof.constraints cimport ConstraintSet, ConstraintTable
from gridway._kernels.fleet.proof.delay_heuristic cimport PairConstraint
from gridway._kernels.fleet.proof.diagrams cimport Mdd, MddBuilder, mdd_of
from gridway._kernels.fleet.proof.mutexes cimport Propagator, can_propagate, propagate
from gridway._kernels.fleet.proof.routes cimport Route
from gridway._kernels.fleet.proof.pair_map cimport PairMap, Slot, slot_of
from gridway._kernels.fleet.proof.task cimport NEVER, NOWHERE, Task, count_work
from gridway._kernels.fleet.reservations cimport Reservations, Timeline, Visit

cdef enum:
    MAX_DELAY = 4  # MDDs with more slack give a stronger heuristic, but grow fast.

cdef struct Agent:
    ConstraintSet* constraints
    Route route  # A cheapest route under the constraints.
    int32_t latest  # Its last arrival is at this tick or sooner.

cdef struct Conflict:
    int32_t agents[2]  # In increasing order.
    int32_t place, tick

cdef struct Dependency:  # The pair constraints of two agents. It has none if both can keep their costs.
    int32_t count
    PairConstraint* pairs

cdef struct Analysis:
    Agent* agents
    Conflict* conflicts
    size_t count, capacity
    ConstraintTable forbidden
    MddBuilder builder
    Propagator propagator
    PairMap dependencies  # By the numbers of two sets of constraints.


cdef inline int add_conflicts(Task* task, Analysis* analysis, Timeline* line, int32_t place, Visit own) except -1 nogil:
    """Record the conflicts between one visit and the visits of lower-numbered agents."""
    cdef Visit* other = line.visits + line.count - 1
    cdef Conflict* conflict
    while other != line.visits and (other - 1).last >= own.first:
        other -= 1
        if (other.first <= own.last) & (other.agent < own.agent):
            analysis.conflicts = <Conflict*>enlarged(
                &task.arena, analysis.conflicts, &analysis.capacity, analysis.count + 1, sizeof(Conflict)
            )
            conflict = &analysis.conflicts[analysis.count]
            conflict.agents[0], conflict.agents[1] = other.agent, own.agent
            conflict.place, conflict.tick = place, max(own.first, other.first)
            analysis.count += 1
    return 0


cdef inline int find_conflicts(Task* task, Analysis* analysis, Reservations* table) except -1 nogil:
    cdef int32_t agent, tick, node, midpoint
    cdef Route route
    analysis.count = 0
    for agent in range(1, task.agents):
        route = analysis.agents[agent].route
        count_work(task, 4 * route.cost)
        for tick in range(route.cost + 1):
            node, midpoint = route.steps[tick].node, route.steps[tick].midpoint
            add_conflicts(
                task, analysis, &table.places[node], node, Visit(tick, NEVER if tick == route.cost else tick, agent, 0)
            )
            if midpoint != NOWHERE:
                add_conflicts(task, analysis, &table.places[midpoint], midpoint, Visit(tick, tick, agent, 0))
    return 0


cdef inline void trim_mdd_cache(MddBuilder* builder) noexcept nogil:
    """Free all MDDs if they use too much memory. None may be in use."""
    if builder.arena.size > builder.arena.limit // 4 * 3:
        release(&builder.arena)
        builder.cache = PairMap(NULL, 0, 0, 0)


cdef inline Mdd* agent_mdd(Task* task, Analysis* analysis, int32_t agent, int32_t delay) except NULL nogil:
    cdef Agent* entry = &analysis.agents[agent]
    return mdd_of(task, &analysis.builder, &analysis.forbidden, entry.constraints, entry.route.cost, delay)


cdef inline bint must_conflict(
    Task* task, Analysis* analysis, Conflict* pair, int32_t first, int32_t second
) except -1 nogil:
    """Whether it is proved that two agents conflict, if they are delayed by no more than `first` and `second`."""
    if max(first, second) > MAX_DELAY:
        return False
    trim_mdd_cache(&analysis.builder)
    cdef Mdd* a = agent_mdd(task, analysis, pair.agents[0], first)
    cdef Mdd* b = agent_mdd(task, analysis, pair.agents[1], second)
    return can_propagate(a, b) and propagate(task, &analysis.propagator, a, b) != NEVER


cdef inline Dependency* dependency_of(Task* task, Analysis* analysis, Conflict* pair) except NULL nogil:
    """Find the pair constraints of two agents. Insufficient delays form a staircase, with a constraint per corner."""
    cdef Slot* slot = slot_of(
        &task.arena,
        &analysis.dependencies,
        analysis.agents[pair.agents[0]].constraints.number,
        analysis.agents[pair.agents[1]].constraints.number,
    )
    if slot.value != NULL:
        return <Dependency*>slot.value
    cdef PairConstraint[MAX_DELAY + 1] corners
    cdef int32_t index, count = 0, first = -1, second = 0
    while must_conflict(task, analysis, pair, first + 1, 0):
        first += 1
    while first >= 0:
        while must_conflict(task, analysis, pair, first, second + 1):
            second += 1
        corners[count].agents = pair.agents
        corners[count].delays[0], corners[count].delays[1] = first + 1, second + 1
        count += 1
        first, second = first - 1, second + 1
        while first >= 0 and not must_conflict(task, analysis, pair, first, second):
            first -= 1
    cdef size_t size = sizeof(Dependency) + count * sizeof(PairConstraint)
    cdef Dependency* dependency = <Dependency*>allocate(&task.arena, size)
    dependency[0] = Dependency(count, <PairConstraint*>(dependency + 1))
    for index in range(count):
        dependency.pairs[index] = corners[index]
    slot.value, task.has_progressed = dependency, True
    return dependency
