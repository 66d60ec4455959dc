# Finds the conflicts among the agents' routes, and what each pair in conflict must pay to get past each other.

from libc.stdint cimport int32_t

from gridway._kernels.fleet.proof.constraints cimport Constraints, Rulebook
from gridway._kernels.fleet.proof.delay_bound cimport Dilemma
from gridway._kernels.fleet.proof.diagrams cimport Diagram, Drafter, diagram_of
from gridway._kernels.fleet.proof.mutexes cimport Propagator, can_propagate, propagate
from gridway._kernels.fleet.proof.storage cimport PairMap, Slot, enlarged, release, slot_of, take
from gridway._kernels.fleet.proof.task cimport NEVER, Task, charge
from gridway._kernels.fleet.proof.timetable cimport Route, Span, Timetable

cdef enum:
    MOST_DELAY = 4  # Diagrams with more slack give a tighter bound, but grow fast.

cdef struct Agent:
    Constraints* constraints
    Route route  # One of the cheapest under the constraints.
    int32_t latest  # Its last arrival is at this tick or sooner.

cdef struct Conflict:
    int32_t agents[2]  # In rising order.
    int32_t place, tick

cdef struct Dependency:  # The dilemmas of one pair. It has none if both can keep their costs.
    int32_t count
    Dilemma* dilemmas

cdef struct Analyst:
    Agent* agents
    Conflict* conflicts
    size_t count, capacity
    Rulebook rules
    Drafter drafter
    Propagator propagator
    PairMap dependencies  # By the numbers of two sets of constraints.


cdef inline int find_conflicts(Task* task, Analyst* analyst, Timetable* traffic) except -1 nogil:
    cdef size_t number
    cdef Span* span
    cdef Span* older
    cdef Conflict* conflict
    analyst.count = 0
    for number in range(1, traffic.count + 1):
        span = older = &traffic.spans[number]
        charge(task, 2)
        while older.next:
            older = &traffic.spans[older.next]
            if older.first <= span.last and span.first <= older.last:
                analyst.conflicts = <Conflict*>enlarged(
                    &task.arena, analyst.conflicts, &analyst.capacity, analyst.count + 1, sizeof(Conflict)
                )
                conflict = &analyst.conflicts[analyst.count]
                conflict.agents[0], conflict.agents[1] = older.agent, span.agent
                conflict.place, conflict.tick = span.place, max(span.first, older.first)
                analyst.count += 1
    return 0


cdef inline void make_room_for_diagrams(Drafter* drafter) noexcept nogil:
    """Drop all diagrams if they take much room. None may be in use."""
    if drafter.arena.size > drafter.arena.limit // 4 * 3:
        release(&drafter.arena)
        drafter.drawn = PairMap(NULL, 0, 0, 0)


cdef inline Diagram* routes_of(Task* task, Analyst* analyst, int32_t agent, int32_t delay) except NULL nogil:
    cdef Agent* it = &analyst.agents[agent]
    return diagram_of(task, &analyst.drafter, &analyst.rules, it.constraints, it.route.cost, delay)


cdef inline bint must_meet(Task* task, Analyst* analyst, Conflict* pair, int32_t first, int32_t second) except -1 nogil:
    """Whether it is proved that two agents meet, if they are delayed by no more than `first` and `second`."""
    if max(first, second) > MOST_DELAY:
        return False
    make_room_for_diagrams(&analyst.drafter)
    cdef Diagram* a = routes_of(task, analyst, pair.agents[0], first)
    cdef Diagram* b = routes_of(task, analyst, pair.agents[1], second)
    return can_propagate(a, b) and propagate(task, &analyst.propagator, a, b) != NEVER


cdef inline Dependency* dependency_of(Task* task, Analyst* analyst, Conflict* pair) except NULL nogil:
    """The delays that are too small form a staircase, and each of its corners is a dilemma."""
    cdef Slot* slot = slot_of(
        &task.arena,
        &analyst.dependencies,
        analyst.agents[pair.agents[0]].constraints.number,
        analyst.agents[pair.agents[1]].constraints.number,
    )
    if slot.value != NULL:
        return <Dependency*>slot.value
    cdef Dilemma[MOST_DELAY + 1] corners
    cdef int32_t index, count = 0, first = -1, second = 0
    while must_meet(task, analyst, pair, first + 1, 0):
        first += 1
    while first >= 0:
        while must_meet(task, analyst, pair, first, second + 1):
            second += 1
        corners[count].agents = pair.agents
        corners[count].delays[0], corners[count].delays[1] = first + 1, second + 1
        count += 1
        first, second = first - 1, second + 1
        while first >= 0 and not must_meet(task, analyst, pair, first, second):
            first -= 1
    cdef Dependency* dependency = <Dependency*>take(&task.arena, sizeof(Dependency) + count * sizeof(Dilemma))
    dependency[0] = Dependency(count, <Dilemma*>(dependency + 1))
    for index in range(count):
        dependency.dilemmas[index] = corners[index]
    slot.value, task.has_progressed = dependency, True
    return dependency
