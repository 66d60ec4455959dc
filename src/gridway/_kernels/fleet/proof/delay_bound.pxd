# The least total delay that settles a set of dilemmas, each of which says that one agent must be delayed by so much
# or another by so much. This is the weighted dependency bound (Li and others, 2019), made tighter by keeping which
# ways of sharing a pair's delay can work. Groups that share no agent are solved apart, by branch and bound.

from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport qsort

from gridway._kernels.fleet.proof.storage cimport enlarged, take
from gridway._kernels.fleet.proof.task cimport NEVER, Task, charge

cdef enum:
    WORK_PER_GROUP = 1 << 16  # In dilemmas looked at. Branches that are left then count for their own lower bounds.

cdef struct Dilemma:
    int32_t agents[2]
    int32_t delays[2]
    int32_t group

cdef struct Debtor:
    int32_t delay, most_delay, leader
    int64_t matched_in

cdef struct Ledger:
    Dilemma* dilemmas
    size_t count, capacity
    Debtor* debtors  # By agent.
    int64_t matching, work_left


cdef inline int open_ledger(Task* task, Ledger* ledger) except -1 nogil:
    cdef int32_t agent
    if ledger.debtors == NULL:
        ledger.debtors = <Debtor*>take(&task.arena, task.agents * sizeof(Debtor))
    ledger.count = 0
    for agent in range(task.agents):
        ledger.debtors[agent] = Debtor(0, NEVER, agent, 0)
    return 0


cdef inline int32_t leader_of(Debtor* debtors, int32_t agent) noexcept nogil:
    while debtors[agent].leader != agent:
        debtors[agent].leader = debtors[debtors[agent].leader].leader
        agent = debtors[agent].leader
    return agent


cdef inline int enter(Task* task, Ledger* ledger, Dilemma dilemma) except -1 nogil:
    ledger.dilemmas = <Dilemma*>enlarged(
        &task.arena, ledger.dilemmas, &ledger.capacity, ledger.count + 1, sizeof(Dilemma)
    )
    ledger.dilemmas[ledger.count] = dilemma
    ledger.count += 1
    cdef int32_t leader = leader_of(ledger.debtors, dilemma.agents[0])
    ledger.debtors[leader].leader = leader_of(ledger.debtors, dilemma.agents[1])
    return 0


cdef inline int32_t shortfall(Ledger* ledger, Dilemma* dilemma, int side) noexcept nogil:
    cdef Debtor* debtor = &ledger.debtors[dilemma.agents[side]]
    return NEVER if dilemma.delays[side] > debtor.most_delay else dilemma.delays[side] - debtor.delay


cdef inline int32_t least_delay(Ledger* ledger, Dilemma* group, size_t count, int32_t enough) noexcept nogil:
    """A lower bound on the further delay of a group. It is exact if it is under `enough`, and the work holds out."""
    cdef Dilemma* worst = NULL
    cdef Debtor* a
    cdef Debtor* b
    cdef int32_t need, greatest = 0, bound = 0, best = NEVER
    cdef size_t index
    ledger.matching += 1
    ledger.work_left -= count
    for index in range(count):
        need = min(shortfall(ledger, &group[index], 0), shortfall(ledger, &group[index], 1))
        if need == NEVER:
            return NEVER
        if need > greatest:
            worst, greatest = &group[index], need
        a, b = &ledger.debtors[group[index].agents[0]], &ledger.debtors[group[index].agents[1]]
        if need > 0 and a.matched_in != ledger.matching and b.matched_in != ledger.matching:
            a.matched_in = b.matched_in = ledger.matching
            bound += need
    if worst == NULL or bound >= enough or ledger.work_left < 0:
        return bound
    cdef int32_t most_delay = ledger.debtors[worst.agents[0]].most_delay
    cdef int side
    for side in range(2):
        need = shortfall(ledger, worst, side)
        if need < NEVER and best > bound:
            ledger.debtors[worst.agents[side]].delay += need
            best = min(best, need + least_delay(ledger, group, count, min(enough, best) - need))
            ledger.debtors[worst.agents[side]].delay -= need
        # The second branch need not try again what the first has tried.
        ledger.debtors[worst.agents[0]].most_delay = min(most_delay, worst.delays[0] - 1)
    ledger.debtors[worst.agents[0]].most_delay = most_delay
    return max(bound, best)


cdef inline int by_group_then_gravity(const void* first, const void* second) noexcept nogil:
    cdef const Dilemma* a = <const Dilemma*>first
    cdef const Dilemma* b = <const Dilemma*>second
    if a.group != b.group:
        return a.group - b.group
    return min(b.delays[0], b.delays[1]) - min(a.delays[0], a.delays[1])


cdef inline int32_t total_delay(Task* task, Ledger* ledger) except -1 nogil:
    """A lower bound, which is NEVER if the agents cannot be delayed enough."""
    cdef size_t index, first = 0
    cdef int64_t total = 0
    if ledger.count == 0:
        return 0
    for index in range(ledger.count):
        ledger.dilemmas[index].group = leader_of(ledger.debtors, ledger.dilemmas[index].agents[0])
    qsort(ledger.dilemmas, ledger.count, sizeof(Dilemma), by_group_then_gravity)
    for index in range(1, ledger.count + 1):
        if index == ledger.count or ledger.dilemmas[index].group != ledger.dilemmas[first].group:
            ledger.work_left = WORK_PER_GROUP
            total += least_delay(ledger, ledger.dilemmas + first, index - first, NEVER)
            charge(task, WORK_PER_GROUP - ledger.work_left)
            first = index
    return <int32_t>min(total, <int64_t>NEVER)
