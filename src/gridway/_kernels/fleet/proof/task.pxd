# The data that all parts of CBS share: the graph, the starts and goals, and the limits on memory and time.
# Every conflict is two agents in one place at one tick: see reservations.pxd.

from cpython.time cimport monotonic
from libc.stdint cimport int32_t, int64_t

from gridway._kernels.common.interruptible cimport Meter, spend
from gridway._kernels.fleet.arena cimport Arena
from gridway._kernels.fleet.graph cimport GraphView, midpoint_of, successor

cdef enum:
    NEVER = 1 << 30  # A tick or a cost beyond all others, and the distance to a goal that is out of reach.
    NOWHERE = -1  # The midpoint of a wait, and the end of a move that is forbidden.
    WORK_BETWEEN_POLLS = 1 << 14

cdef struct Task:
    int32_t nodes, moves, places, agents
    GraphView graph
    const int32_t* starts
    const int32_t* goals
    const int32_t* to_goal
    Arena arena
    Meter meter
    int64_t work
    double deadline
    bint is_cancelled
    bint has_progressed  # The deadline applies only after some progress, so that short calls add up.

cdef struct Step:
    int32_t node, midpoint


cdef inline Step step_from(Task* task, int32_t node, int32_t move) noexcept nogil:
    """The step that a move makes. The move numbered `task.moves` is the wait."""
    if move == task.moves:
        return Step(node, NOWHERE)
    cdef size_t index = <size_t>node * task.moves + move
    if task.graph.successors:  # One test for both tables, since this is the innermost loop.
        return Step(task.graph.successors[index], task.nodes + task.graph.midpoints[index])
    return Step(successor(&task.graph, node, move), task.nodes + midpoint_of(&task.graph, node, move))


cdef inline const int32_t* distances_of(Task* task, int32_t agent) noexcept nogil:
    return task.to_goal + <size_t>agent * task.nodes


cdef inline int count_work(Task* task, int64_t work) except -1 nogil:
    """Count work, and raise TimeoutError once it is time to stop."""
    task.work += work
    if task.work > WORK_BETWEEN_POLLS:
        spend(&task.meter, task.work)
        task.work = 0
        if task.is_cancelled or (task.has_progressed and monotonic() >= task.deadline):
            with gil:
                raise TimeoutError
    return 0
