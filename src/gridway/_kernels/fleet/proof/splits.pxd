# Chooses a conflict and splits on it. A split is two branches, each of which rules out one agent's current route,
# while every plan without conflicts remains in at least one branch.

from libc.stdint cimport int32_t, int64_t, uint8_t

from gridway._kernels.fleet.proof.conflicts cimport (
    Analysis, Conflict, Dependency, dependency_of, trim_mdd_cache, agent_mdd,
)
from gridway._kernels.fleet.proof.constraints cimport ConstraintSet, arrive_after, extended, forbid
from gridway._kernels.fleet.proof.delay_heuristic cimport PairConstraint
from gridway._kernels.fleet.proof.diagrams cimport Mdd, level_width
from gridway._kernels.fleet.proof.mutexes cimport ALIVE, MUTEX, can_propagate, propagate
from gridway._kernels.fleet.proof.routes cimport Route
from gridway._kernels.fleet.proof.task cimport NEVER, Task, count_work

cdef struct Branch:
    ConstraintSet* constraints  # For the agent that needs a new route.
    int32_t other, other_latest  # The other agent, which keeps its route, and the tick by which it must arrive.

cdef struct Side:  # One agent of a pair whose mutexes have been propagated.
    Branch* branch
    Mdd* mdd
    uint8_t* status


cdef inline int parked_side(Analysis* analysis, Conflict* conflict) noexcept nogil:
    """Which of the two agents (0 or 1) has finished on its goal at the conflict, or -1."""
    cdef Route route
    cdef int side
    for side in range(2):
        route = analysis.agents[conflict.agents[side]].route
        if conflict.tick >= route.cost and conflict.place == route.steps[route.cost].node:
            return side
    return -1


cdef inline int32_t severity(PairConstraint* pair) noexcept nogil:
    return 16 * min(pair.delays[0], pair.delays[1]) + max(pair.delays[0], pair.delays[1])


cdef inline PairConstraint* most_severe(Dependency* dependency) noexcept nogil:
    cdef PairConstraint* worst = NULL
    cdef int32_t index
    for index in range(dependency.count):
        if worst == NULL or severity(&dependency.pairs[index]) > severity(worst):
            worst = &dependency.pairs[index]
    return worst


cdef inline int64_t priority(Task* task, Analysis* analysis, Conflict* conflict) except -1 nogil:
    """Rank a conflict. Cardinal ones, which raise the cost of both branches, come first, then semi-cardinal ones."""
    cdef PairConstraint* pair = most_severe(dependency_of(task, analysis, conflict))
    cdef bint is_at_goal = parked_side(analysis, conflict) >= 0
    cdef int64_t rank = 0
    cdef Mdd* mdd
    cdef int side
    if pair != NULL:
        rank = 2 * severity(pair) + is_at_goal
    elif is_at_goal:
        rank = 2
    else:
        trim_mdd_cache(&analysis.builder)
        for side in range(2):
            mdd = agent_mdd(task, analysis, conflict.agents[side], 0)
            rank |= mdd.width > 0 and level_width(mdd, conflict.tick) == 1
    return rank * NEVER + NEVER - conflict.tick


cdef inline int split_at_goal(Task* task, Conflict* conflict, Branch* parked, Branch* passing) except -1 nogil:
    """Target reasoning: either the parked agent arrives later, or its goal is closed from then on."""
    arrive_after(parked.constraints, conflict.tick)
    passing.other_latest = conflict.tick
    return forbid(task, passing.constraints, conflict.place, conflict.tick, NEVER)


cdef inline int forbid_mutexes(Task* task, Side side, int32_t last, bint is_barrier) except -1 nogil:
    """Forbid the mutex vertices up to a tick. A barrier also forbids the live vertices of that tick."""
    cdef int32_t tick, vertex
    for tick in range(1, min(last, side.mdd.depth - 1) + 1):
        for vertex in range(side.mdd.levels[tick], side.mdd.levels[tick + 1]):
            if side.status[vertex] == MUTEX or (is_barrier and tick == last and side.status[vertex] == ALIVE):
                forbid(task, side.branch.constraints, side.mdd.nodes[vertex], tick, tick)
    return 0


cdef inline int split_by_mutexes(Task* task, Side blocked, Side blocker, int32_t tick) except -1 nogil:
    """Either the blocker has left its diagram by the tick, or the other avoids the vertices that are mutex with it."""
    if tick >= blocker.mdd.depth:
        arrive_after(blocker.branch.constraints, blocker.mdd.depth)
        blocked.branch.other_latest = blocker.mdd.depth
    else:
        forbid_mutexes(task, blocker, tick, True)
    return forbid_mutexes(task, blocked, tick, False)


cdef inline int32_t last_mutex_time(Side side, Route route, int32_t before) noexcept nogil:
    """The last tick with a mutex vertex once the route has reached one, earlier than `before` if possible; or 0."""
    cdef int32_t tick, vertex, last = 0
    for tick in range(1, route.cost):
        if last and tick >= before:
            break
        for vertex in range(side.mdd.levels[tick], side.mdd.levels[tick + 1]):
            if side.status[vertex] == MUTEX and (last or side.mdd.nodes[vertex] == route.steps[tick].node):
                last = tick
    return last


cdef inline bint try_mutexes(Task* task, Analysis* analysis, Conflict* conflict, Branch* branches) except -1 nogil:
    cdef PairConstraint* pair = most_severe(dependency_of(task, analysis, conflict))
    cdef Side[2] sides
    cdef int side
    trim_mdd_cache(&analysis.builder)
    for side in range(2):
        sides[side].branch = &branches[side]
        sides[side].mdd = agent_mdd(
            task, analysis, conflict.agents[side], 0 if pair == NULL else pair.delays[side] - 1
        )
    if not can_propagate(sides[0].mdd, sides[1].mdd):
        return False
    cdef int32_t tick = propagate(task, &analysis.propagator, sides[0].mdd, sides[1].mdd)
    sides[0].status, sides[1].status = analysis.propagator.status[0], analysis.propagator.status[1]
    if tick != NEVER:
        side = sides[1].mdd.depth > sides[0].mdd.depth
        split_by_mutexes(task, sides[side], sides[1 - side], tick)
        # The last level of a diagram is never forbidden, so require a later arrival explicitly.
        arrive_after(branches[side].constraints, sides[side].mdd.depth)
        return True
    for side in range(2):
        tick = last_mutex_time(sides[side], analysis.agents[conflict.agents[side]].route, sides[1 - side].mdd.depth)
        if tick:
            split_by_mutexes(task, sides[side], sides[1 - side], tick)
            return True
    return False


cdef inline int split(Task* task, Analysis* analysis, Branch* branches) except -1 nogil:
    """Fill two branches for the conflict of highest priority. There must be one."""
    cdef Conflict* conflict = NULL
    cdef int64_t score, best = -1
    cdef size_t index
    cdef int side
    for index in range(analysis.count):
        count_work(task, 8)
        score = priority(task, analysis, &analysis.conflicts[index])
        if score > best:
            conflict, best = &analysis.conflicts[index], score
    for side in range(2):
        branches[side].constraints = extended(
            task, &analysis.forbidden, analysis.agents[conflict.agents[side]].constraints[0]
        )
        branches[side].other, branches[side].other_latest = conflict.agents[1 - side], NEVER
    side = parked_side(analysis, conflict)
    if side >= 0:
        split_at_goal(task, conflict, &branches[side], &branches[1 - side])
    elif not try_mutexes(task, analysis, conflict, branches):
        for side in range(2):
            forbid(task, branches[side].constraints, conflict.place, conflict.tick, conflict.tick)
    return 0
