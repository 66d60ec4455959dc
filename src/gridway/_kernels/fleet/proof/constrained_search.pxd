# The low level of CBS: space-time A* for one agent. It finds the cheapest route under the agent's constraints, and
# breaks ties by fewest conflicts. Ticks after the constraints' horizon count as one, so a search with no route ends.

from libc.stdint cimport int32_t, uint64_t

from gridway._kernels.fleet.arena cimport allocate, enlarged
from gridway._kernels.fleet.label_heap cimport LabelHeap, dequeue, enqueue
from gridway._kernels.fleet.proof.constraints cimport ConstraintSet, ConstraintTable, allows, load_constraints
from gridway._kernels.fleet.proof.routes cimport Route, step_overlaps
from gridway._kernels.fleet.proof.pair_map cimport PairMap, Slot, clear_map, slot_of
from gridway._kernels.fleet.proof.task cimport NEVER, NOWHERE, Step, Task, count_work, distances_of, step_from
from gridway._kernels.fleet.reservations cimport Reservations

cdef struct State:
    Step step
    int32_t tick, conflicts, parent
    bint is_final, is_dominated

cdef struct LowLevelSearch:
    State* states
    size_t count, capacity
    LabelHeap queue
    PairMap best  # By node and tick: the number of a state, counting from 1.


cdef inline int relax(
    Task* task, LowLevelSearch* search, ConstraintSet* constraints, State state, int32_t cost
) except -1 nogil:
    """Queue a state whose routes cost `cost` or more, unless one as good is known."""
    cdef Slot* slot
    cdef State* known
    # A final arrival is never dominated: an agent that came too early and waited on its goal has not arrived.
    if not state.is_final:
        slot = slot_of(&task.arena, &search.best, state.step.node, min(state.tick, constraints.horizon))
        if slot.value != NULL:
            known = &search.states[<size_t>slot.value - 1]
            if known.tick < state.tick or (known.tick == state.tick and known.conflicts <= state.conflicts):
                return 0
            known.is_dominated = True
        slot.value = <void*>(search.count + 1)
    search.states = <State*>enlarged(&task.arena, search.states, &search.capacity, search.count + 1, sizeof(State))
    search.states[search.count] = state
    # Ties go to the fewest conflicts, and then to the fewest ticks left.
    cdef uint64_t tie = <uint64_t>min(state.conflicts, 0xFFFF) << 16 | min(cost - state.tick, 0xFFFF)
    enqueue(&search.queue, <uint64_t>cost << 32 | tie, <int32_t>search.count)
    search.count += 1
    return 0


cdef inline int trace(Task* task, LowLevelSearch* search, int32_t index, Route* route) except -1 nogil:
    route.steps = <Step*>allocate(&task.arena, (search.states[index].tick + 1) * sizeof(Step))
    route.cost = search.states[index].tick
    while index >= 0:
        route.steps[search.states[index].tick] = search.states[index].step
        index = search.states[index].parent
    return 0


cdef inline int find_route(
    Task* task,
    LowLevelSearch* search,
    ConstraintTable* forbidden,
    Reservations* table,
    ConstraintSet* constraints,
    int32_t latest,
    Route* route,
) except -1 nogil:
    """Fill `route`. Its cost is NEVER if no route arrives by the tick `latest`."""
    cdef int32_t agent = constraints.agent, start = task.starts[agent], goal = task.goals[agent]
    cdef const int32_t* to_goal = distances_of(task, agent)
    cdef int32_t index, move, tick, cost, conflicts
    cdef Step step = Step(start, NOWHERE)
    cdef State state
    cdef bint is_final = start == goal and constraints.earliest == 0
    load_constraints(task, forbidden, constraints)
    clear_map(&search.best)
    search.count = search.queue.count = 0
    route.cost = NEVER
    relax(task, search, constraints, State(step, 0, 0, -1, is_final, False), 0)
    while search.queue.count:
        index = dequeue(&search.queue)
        state = search.states[index]
        if state.is_final:
            return trace(task, search, index, route)
        if state.is_dominated:
            continue
        count_work(task, 4 * task.moves)
        tick = state.tick + 1
        for move in range(task.moves + 1):
            step = step_from(task, state.step.node, move)
            if step.node == NOWHERE or to_goal[step.node] >= NEVER:
                continue
            cost = max(tick + to_goal[step.node], constraints.earliest)
            if cost <= latest and allows(forbidden, step, tick):
                conflicts = state.conflicts + step_overlaps(table, step, tick, agent)
                is_final = step.node == goal != state.step.node and tick >= constraints.earliest
                relax(task, search, constraints, State(step, tick, conflicts, index, is_final, False), cost)
    return 0
