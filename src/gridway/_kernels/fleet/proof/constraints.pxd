# The constraints on one agent. Each set extends an older one, and never changes once it is in use.

from libc.stdint cimport int32_t

from gridway._kernels.fleet.arena cimport allocate
from gridway._kernels.fleet.proof.routes cimport step_overlaps
from gridway._kernels.fleet.proof.task cimport NEVER, Step, Task, count_work
from gridway._kernels.fleet.reservations cimport NO_AGENT, Reservations, set_reserved

cdef struct Constraint:
    int32_t place, first, last
    Constraint* next

cdef struct ConstraintSet:
    int32_t number  # Unique to this set.
    int32_t agent
    int32_t earliest  # The last arrival is at this tick or later.
    int32_t horizon  # From this tick on, the constraints stay the same.
    Constraint* forbidden

cdef struct ConstraintTable:
    Reservations table  # The constraints of the loaded set.
    ConstraintSet* loaded
    int32_t sets  # How many sets of constraints have been made.


cdef inline ConstraintSet* extended(Task* task, ConstraintTable* forbidden, ConstraintSet base) except NULL nogil:
    cdef ConstraintSet* constraints = <ConstraintSet*>allocate(&task.arena, sizeof(ConstraintSet))
    constraints[0] = base
    forbidden.sets += 1
    constraints.number = forbidden.sets
    return constraints


cdef inline void arrive_after(ConstraintSet* constraints, int32_t tick) noexcept nogil:
    constraints.earliest = max(constraints.earliest, tick + 1)
    constraints.horizon = max(constraints.horizon, tick + 1)


cdef inline int forbid(
    Task* task, ConstraintSet* constraints, int32_t place, int32_t first, int32_t last
) except -1 nogil:
    """Forbid a place from tick `first` to `last`. An agent's own goal must not be forbidden forever."""
    cdef Constraint* constraint = <Constraint*>allocate(&task.arena, sizeof(Constraint))
    constraint[0] = Constraint(place, first, last, constraints.forbidden)
    constraints.forbidden = constraint
    constraints.horizon = max(constraints.horizon, first if last == NEVER else last + 1)
    if place == task.goals[constraints.agent]:
        arrive_after(constraints, last)
    return 0


cdef inline int set_forbidden(
    ConstraintTable* forbidden, ConstraintSet* constraints, bint is_forbidden
) except -1 nogil:
    """Add a set's constraints to the table, or remove them. Returns how many there are."""
    cdef Constraint* constraint = constraints.forbidden if constraints else NULL
    cdef int count = 0
    while constraint != NULL:
        set_reserved(&forbidden.table, constraint.place, constraint.first, constraint.last, 0, is_forbidden)
        constraint, count = constraint.next, count + 1
    return count


cdef inline int load_constraints(Task* task, ConstraintTable* forbidden, ConstraintSet* constraints) except -1 nogil:
    if forbidden.loaded != constraints:
        set_forbidden(forbidden, forbidden.loaded, False)
        forbidden.loaded = constraints
        count_work(task, set_forbidden(forbidden, constraints, True))
    return 0


cdef inline bint allows(ConstraintTable* forbidden, Step step, int32_t tick) noexcept nogil:
    return not step_overlaps(&forbidden.table, step, tick, NO_AGENT)
