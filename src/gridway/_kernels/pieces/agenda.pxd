# The open list: the states to be expanded, in one stack for each level (f-value).
#
# A level counts moves and pushes separately, heuristic included, so a fractional push cost causes no rounding error.
# States are numbered in order of level, so one entry for each level gives the level of every state.

from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memmove

from gridway._kernels.common.buffers cimport Stack, grown

cdef struct Level:
    double cost
    int64_t moves, pushes

cdef struct Bucket:
    Level level
    Stack states
    Stack records  # The words of successors that are queued in full, but are not in the state set yet.

cdef struct Run:
    int64_t first, moves, pushes

# All zeros is an empty agenda.
cdef struct Agenda:
    Bucket current
    Bucket* later  # The lowest level is last.
    size_t later_count, later_capacity
    Run* runs
    size_t run_count, run_capacity


cdef inline bint is_level(Level level, Level other) noexcept nogil:
    return level.moves == other.moves and level.pushes == other.pushes


cdef inline bint is_below(Level level, Level other) noexcept nogil:
    if level.cost != other.cost:
        return level.cost < other.cost
    return level.pushes < other.pushes if level.pushes != other.pushes else level.moves < other.moves


cdef inline Bucket* bucket_of(Agenda* agenda, Level level) except NULL nogil:
    """The level must not be below the current one. The next call may move the bucket."""
    if is_level(level, agenda.current.level):
        return &agenda.current
    cdef size_t low = 0, high = agenda.later_count, middle
    while low < high:
        middle = (low + high) // 2
        if is_below(level, agenda.later[middle].level):
            low = middle + 1
        else:
            high = middle
    if low == agenda.later_count or not is_level(level, agenda.later[low].level):
        if agenda.later_count == agenda.later_capacity:
            agenda.later = <Bucket*>grown(agenda.later, &agenda.later_capacity, 0, sizeof(Bucket))
        memmove(agenda.later + low + 1, agenda.later + low, (agenda.later_count - low) * sizeof(Bucket))
        agenda.later[low] = Bucket(level, Stack(NULL, 0, 0), Stack(NULL, 0, 0))
        agenda.later_count += 1
    return agenda.later + low


cdef inline int begin_run(Agenda* agenda, int64_t first) except -1 nogil:
    """Note that the states from this number on are of the current level."""
    if agenda.run_count and agenda.runs[agenda.run_count - 1].first == first:
        agenda.run_count -= 1
    if agenda.run_count == agenda.run_capacity:
        agenda.runs = <Run*>grown(agenda.runs, &agenda.run_capacity, 0, sizeof(Run))
    agenda.runs[agenda.run_count] = Run(first, agenda.current.level.moves, agenda.current.level.pushes)
    agenda.run_count += 1
    return 0


cdef inline void next_level(Agenda* agenda) noexcept nogil:
    free(agenda.current.states.cells)
    free(agenda.current.records.cells)
    agenda.later_count -= 1
    agenda.current = agenda.later[agenda.later_count]


cdef inline Run run_of(const Agenda* agenda, int64_t state) noexcept nogil:
    """Most states are of a recent level, so this does an exponential search back from the last run."""
    cdef int64_t high = agenda.run_count, low = high - 1, middle
    while agenda.runs[low].first > state:
        high, low = low, max(0, 3 * low - 2 * high)
    while high - low > 1:
        middle = (low + high) // 2
        if agenda.runs[middle].first > state:
            high = middle
        else:
            low = middle
    return agenda.runs[low]


cdef inline void free_agenda(Agenda* agenda) noexcept nogil:
    while agenda.later_count:
        next_level(agenda)
    free(agenda.current.states.cells)
    free(agenda.current.records.cells)
    free(agenda.later)
    free(agenda.runs)
