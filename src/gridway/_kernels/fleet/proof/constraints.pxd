# What one agent may not do. Each set of constraints extends an older one, and never changes once it is in use.

from libc.stdint cimport int32_t

from gridway._kernels.fleet.arena cimport allocate
from gridway._kernels.fleet.proof.routes cimport step_overlaps
from gridway._kernels.fleet.proof.task cimport NEVER, Step, Task, count_work
from gridway._kernels.fleet.reservations cimport NOBODY, Reservations, set_reserved

cdef struct Ban:
    int32_t place, first, last
    Ban* next

cdef struct Constraints:
    int32_t number  # No other set has it.
    int32_t agent
    int32_t earliest  # The last arrival is at this tick or later.
    int32_t horizon  # From this tick on, the bans stay the same.
    Ban* bans

cdef struct BanTable:
    Reservations table  # The bans of the loaded set.
    Constraints* loaded
    int32_t sets  # How many sets of constraints have been made.


cdef inline Constraints* extended(Task* task, BanTable* bans, Constraints base) except NULL nogil:
    cdef Constraints* constraints = <Constraints*>allocate(&task.arena, sizeof(Constraints))
    constraints[0] = base
    bans.sets += 1
    constraints.number = bans.sets
    return constraints


cdef inline void arrive_after(Constraints* constraints, int32_t tick) noexcept nogil:
    constraints.earliest = max(constraints.earliest, tick + 1)
    constraints.horizon = max(constraints.horizon, tick + 1)


cdef inline int forbid(
    Task* task, Constraints* constraints, int32_t place, int32_t first, int32_t last
) except -1 nogil:
    """Ban a place for some ticks. An agent's own goal must not be banned for ever."""
    cdef Ban* ban = <Ban*>allocate(&task.arena, sizeof(Ban))
    ban[0] = Ban(place, first, last, constraints.bans)
    constraints.bans = ban
    constraints.horizon = max(constraints.horizon, first if last == NEVER else last + 1)
    if place == task.goals[constraints.agent]:
        arrive_after(constraints, last)
    return 0


cdef inline int set_banned(BanTable* bans, Constraints* constraints, bint is_banned) except -1 nogil:
    """Returns the number of bans."""
    cdef Ban* ban = constraints.bans if constraints else NULL
    cdef int count = 0
    while ban != NULL:
        set_reserved(&bans.table, ban.place, ban.first, ban.last, 0, is_banned)
        ban, count = ban.next, count + 1
    return count


cdef inline int load_bans(Task* task, BanTable* bans, Constraints* constraints) except -1 nogil:
    if bans.loaded != constraints:
        set_banned(bans, bans.loaded, False)
        bans.loaded = constraints
        count_work(task, set_banned(bans, constraints, True))
    return 0


cdef inline bint allows(BanTable* bans, Step step, int32_t tick) noexcept nogil:
    return not step_overlaps(&bans.table, step, tick, NOBODY)
