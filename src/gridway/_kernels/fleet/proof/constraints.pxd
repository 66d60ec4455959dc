# What one agent may not do. Each set of constraints extends an older one, and never changes once it is in use.

from libc.stdint cimport int32_t

from gridway._kernels.fleet.proof.storage cimport take
from gridway._kernels.fleet.proof.task cimport NEVER, NOWHERE, Step, Task, charge
from gridway._kernels.fleet.proof.timetable cimport Timetable, book, clear, step_overlaps

cdef struct Ban:
    int32_t place, first, last
    Ban* next

cdef struct Constraints:
    int32_t number  # No other set has it.
    int32_t agent
    int32_t earliest  # The last arrival is at this tick or later.
    int32_t horizon  # From this tick on, the bans stay the same.
    Ban* bans

cdef struct Rulebook:
    Timetable bans  # Those of the open set.
    Constraints* opened
    int32_t sets


cdef inline Constraints* extended(Task* task, Rulebook* rules, Constraints base) except NULL nogil:
    cdef Constraints* constraints = <Constraints*>take(&task.arena, sizeof(Constraints))
    constraints[0] = base
    rules.sets += 1
    constraints.number = rules.sets
    return constraints


cdef inline void arrive_after(Constraints* constraints, int32_t tick) noexcept nogil:
    constraints.earliest = max(constraints.earliest, tick + 1)
    constraints.horizon = max(constraints.horizon, tick + 1)


cdef inline int forbid(
    Task* task, Constraints* constraints, int32_t place, int32_t first, int32_t last
) except -1 nogil:
    """Ban a place for some ticks. An agent's own goal must not be banned for ever."""
    cdef Ban* ban = <Ban*>take(&task.arena, sizeof(Ban))
    ban[0] = Ban(place, first, last, constraints.bans)
    constraints.bans = ban
    constraints.horizon = max(constraints.horizon, first if last == NEVER else last + 1)
    if place == task.goals[constraints.agent]:
        arrive_after(constraints, last)
    return 0


cdef inline int open_at(Task* task, Rulebook* rules, Constraints* constraints) except -1 nogil:
    cdef Ban* ban = constraints.bans
    if rules.opened != constraints:
        rules.opened = NULL
        clear(task, &rules.bans)
        while ban != NULL:
            book(task, &rules.bans, ban.place, ban.first, ban.last, constraints.agent)
            ban = ban.next
        rules.opened = constraints
        charge(task, rules.bans.count)
    return 0


cdef inline bint allows(Rulebook* rules, Step step, int32_t tick) noexcept nogil:
    return not step_overlaps(&rules.bans, step, tick, NOWHERE)
