# The reservation table: which agent holds each place, and from which tick to which.
#
# A place is a node, or the midpoint of a move, numbered after the nodes. A midpoint is held at the tick on which the
# move ends. Reservations may overlap, except where a function says otherwise. One thread uses a table at a time.

from libc.stdint cimport int32_t
from libc.stdlib cimport calloc
from libc.string cimport memcpy, memmove

from gridway._kernels.fleet.arena cimport Arena, allocate

cdef enum:
    FOREVER = 1 << 30
    NO_AGENT = -1

cdef struct Visit:
    int32_t first, last, agent
    int32_t label  # For SIPP: the best arrival in the safe interval before this visit. It may be stale.

cdef struct Timeline:  # Sorted by last tick, and ended by a sentinel. It is empty until it is first needed.
    Visit* visits
    int32_t count, capacity

cdef struct Reservations:
    Timeline* places  # The owner frees it. Most of a large table is never touched, and so takes no memory.
    Arena* arena  # Holds the visits.


cdef inline int allocate_table(Reservations* table, size_t places, Arena* arena) except -1 nogil:
    table.places, table.arena = <Timeline*>calloc(places, sizeof(Timeline)), arena
    if table.places == NULL:
        with gil:
            raise MemoryError("no memory is left for the search")
    return 0


cdef inline Timeline* timeline_of(Reservations* table, int32_t place) except NULL nogil:
    """Return a place's timeline, with its sentinel and room for one more visit."""
    cdef Timeline* line = &table.places[place]
    cdef Visit* visits
    if line.count == line.capacity:
        visits = <Visit*>allocate(table.arena, (2 * line.capacity + 2) * sizeof(Visit))
        if line.count:
            memcpy(visits, line.visits, line.count * sizeof(Visit))
        else:
            visits[0], line.count = Visit(FOREVER + 1, FOREVER + 1, NO_AGENT, 0), 1
        line.visits, line.capacity = visits, 2 * line.capacity + 2
    return line


cdef inline size_t first_ending_from(Timeline* line, int32_t tick) noexcept nogil:
    """The first visit that does not end before the tick."""
    cdef size_t low = 0, count = line.count, half
    while count > 1:
        half = count >> 1
        low += half if line.visits[low + half - 1].last < tick else 0
        count -= half
    return low


cdef inline int set_reserved(
    Reservations* table, int32_t place, int32_t first, int32_t last, int32_t agent, bint is_reserved
) except -1 nogil:
    """Add a visit, or remove one that was added."""
    cdef Timeline* line = timeline_of(table, place)
    cdef size_t at = first_ending_from(line, last)
    if is_reserved:
        memmove(line.visits + at + 1, line.visits + at, (line.count - at) * sizeof(Visit))
        line.visits[at] = Visit(first, last, agent, 0)
        line.count += 1
    else:
        while line.visits[at].agent != agent or line.visits[at].first != first:
            at += 1
        line.count -= 1
        memmove(line.visits + at, line.visits + at + 1, (line.count - at) * sizeof(Visit))
    return 0


cdef inline int32_t occupant(Reservations* table, int32_t place, int32_t tick) noexcept nogil:
    """The agent at a place, or NO_AGENT. No visits there may overlap."""
    cdef Timeline* line = &table.places[place]
    if line.count == 0:
        return NO_AGENT
    cdef Visit* visit = line.visits + first_ending_from(line, tick)
    return visit.agent if visit.first <= tick else NO_AGENT


cdef inline int32_t overlaps(
    Reservations* table, int32_t place, int32_t first, int32_t last, int32_t agent
) noexcept nogil:
    """How many visits to a place, apart from the agent's own, share a tick with first..last."""
    cdef Visit* visits = table.places[place].visits
    cdef int32_t count = 0, at = table.places[place].count - 2
    while at >= 0 and visits[at].last >= first:
        count += (visits[at].first <= last) & (visits[at].agent != agent)
        at -= 1
    return count
