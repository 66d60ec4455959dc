# The heuristic of the constraint tree: the minimum total delay that satisfies a set of pair constraints. Each one says
# that one of two agents must be delayed by a given amount. This is the weighted dependency graph (WDG) heuristic (Li
# and others, 2019), strengthened by recording which divisions of a pair's delay are feasible. Groups that share no
# agent are solved separately, by branch and bound.

from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport qsort

from gridway._kernels.fleet.arena cimport allocate, enlarged
from gridway._kernels.fleet.proof.task cimport NEVER, Task, count_work

cdef enum:
    WORK_PER_GROUP = 1 << 16  # In pair constraints read. After that, each remaining branch returns a lower bound.

cdef struct PairConstraint:
    int32_t agents[2]
    int32_t delays[2]
    int32_t group

cdef struct AgentDelay:
    int32_t delay, max_delay
    int32_t leader  # Its parent in the union-find forest of groups.
    int64_t matched_in

cdef struct DelaySolver:
    PairConstraint* pairs
    size_t count, capacity
    AgentDelay* by_agent
    int64_t matching, work_left


cdef inline int reset_solver(Task* task, DelaySolver* solver) except -1 nogil:
    cdef int32_t agent
    if solver.by_agent == NULL:
        solver.by_agent = <AgentDelay*>allocate(&task.arena, task.agents * sizeof(AgentDelay))
    solver.count = 0
    for agent in range(task.agents):
        solver.by_agent[agent] = AgentDelay(0, NEVER, agent, 0)
    return 0


cdef inline int32_t group_of(AgentDelay* by_agent, int32_t agent) noexcept nogil:
    while by_agent[agent].leader != agent:
        by_agent[agent].leader = by_agent[by_agent[agent].leader].leader
        agent = by_agent[agent].leader
    return agent


cdef inline int add_pair(Task* task, DelaySolver* solver, PairConstraint pair) except -1 nogil:
    solver.pairs = <PairConstraint*>enlarged(
        &task.arena, solver.pairs, &solver.capacity, solver.count + 1, sizeof(PairConstraint)
    )
    solver.pairs[solver.count] = pair
    solver.count += 1
    cdef int32_t leader = group_of(solver.by_agent, pair.agents[0])
    solver.by_agent[leader].leader = group_of(solver.by_agent, pair.agents[1])
    return 0


cdef inline int32_t shortfall(DelaySolver* solver, PairConstraint* pair, int side) noexcept nogil:
    cdef AgentDelay* agent = &solver.by_agent[pair.agents[side]]
    return NEVER if pair.delays[side] > agent.max_delay else pair.delays[side] - agent.delay


cdef inline int32_t min_delay(
    DelaySolver* solver, PairConstraint* group, size_t count, int32_t cutoff
) noexcept nogil:
    """A lower bound on a group's further delay. It is exact if it is below `cutoff` and work is left."""
    cdef PairConstraint* worst = NULL
    cdef AgentDelay* a
    cdef AgentDelay* b
    cdef int32_t need, greatest = 0, bound = 0, best = NEVER
    cdef size_t index
    solver.matching += 1
    solver.work_left -= count
    for index in range(count):
        need = min(shortfall(solver, &group[index], 0), shortfall(solver, &group[index], 1))
        if need == NEVER:
            return NEVER
        if need > greatest:
            worst, greatest = &group[index], need
        a, b = &solver.by_agent[group[index].agents[0]], &solver.by_agent[group[index].agents[1]]
        if need > 0 and a.matched_in != solver.matching and b.matched_in != solver.matching:
            a.matched_in = b.matched_in = solver.matching
            bound += need
    if worst == NULL or bound >= cutoff or solver.work_left < 0:
        return bound
    cdef int32_t max_delay = solver.by_agent[worst.agents[0]].max_delay
    cdef int side
    for side in range(2):
        need = shortfall(solver, worst, side)
        if need < NEVER and best > bound:
            solver.by_agent[worst.agents[side]].delay += need
            best = min(best, need + min_delay(solver, group, count, min(cutoff, best) - need))
            solver.by_agent[worst.agents[side]].delay -= need
        # The second branch need not try again what the first has tried.
        solver.by_agent[worst.agents[0]].max_delay = min(max_delay, worst.delays[0] - 1)
    solver.by_agent[worst.agents[0]].max_delay = max_delay
    return max(bound, best)


cdef inline int by_group_then_severity(const void* first, const void* second) noexcept nogil:
    cdef const PairConstraint* a = <const PairConstraint*>first
    cdef const PairConstraint* b = <const PairConstraint*>second
    if a.group != b.group:
        return a.group - b.group
    return min(b.delays[0], b.delays[1]) - min(a.delays[0], a.delays[1])


cdef inline int32_t total_delay(Task* task, DelaySolver* solver) except -1 nogil:
    """A lower bound on the total delay. It is NEVER if the agents cannot be delayed enough."""
    cdef size_t index, first = 0
    cdef int64_t total = 0
    if solver.count == 0:
        return 0
    for index in range(solver.count):
        solver.pairs[index].group = group_of(solver.by_agent, solver.pairs[index].agents[0])
    qsort(solver.pairs, solver.count, sizeof(PairConstraint), by_group_then_severity)
    for index in range(1, solver.count + 1):
        if index == solver.count or solver.pairs[index].group != solver.pairs[first].group:
            solver.work_left = WORK_PER_GROUP
            total += min_delay(solver, solver.pairs + first, index - first, NEVER)
            count_work(task, WORK_PER_GROUP - solver.work_left)
            first = index
    return <int32_t>min(total, <int64_t>NEVER)
