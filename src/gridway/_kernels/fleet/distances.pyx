"""Each agent's distance to its goal, ignoring other agents: one backward breadth-first search from each goal.

A search may stop at its horizon, which is a margin beyond the start's distance. The nodes that it has not reached get
one more than the last distance expanded, so the table is still a consistent heuristic.
"""

import numpy as np

from libc.stdint cimport int32_t

from gridway._kernels.common.interruptible cimport Meter
from gridway._kernels.fleet.graph cimport GraphView, data_of, spend_until, view_graph
from gridway._kernels.fleet.heuristics cimport FAR

cdef enum:
    NODES_BETWEEN_POLLS = 1 << 12


cdef inline Py_ssize_t expand(
    GraphView graph, const int32_t* predecessors, int32_t* ticks, int32_t* queue, Py_ssize_t* head, Py_ssize_t tail
) noexcept nogil:
    """Expand some nodes from the head of the queue, and return its new tail."""
    cdef Py_ssize_t at = head[0], end = at + NODES_BETWEEN_POLLS, moves = graph.moves, move
    cdef int32_t node, before, tick
    cdef const int32_t* row
    cdef const int32_t* around
    while at < min(tail, end):
        node = queue[at]
        at, tick = at + 1, ticks[node] + 1
        if predecessors:
            row = predecessors + node * moves
            for move in range(moves):
                before = row[move]
                if before >= 0 and ticks[before] == FAR:
                    ticks[before], queue[tail] = tick, before
                    tail += 1
        else:
            row, around = graph.backward + graph.patterns[node] * moves, graph.nodes + graph.indices[node]
            for move in range(moves):
                before = around[row[move]]  # A move that is not allowed leads to the node itself.
                if ticks[before] == FAR:
                    ticks[before], queue[tail] = tick, before
                    tail += 1
    head[0] = at
    return tail


def distances_to(
    graph, const int32_t[::1] starts, const int32_t[::1] goals, int32_t margin, const int32_t[::1] avoided,
    double deadline
):
    """Distances by agent and node, with FAR for no route. Raises TimeoutError after the deadline."""
    cdef GraphView view
    view_graph(&view, graph)
    cdef const int32_t* predecessors = data_of(graph.predecessors)
    cdef int32_t[:, ::1] to_goal = np.empty((goals.shape[0], view.node_count), np.int32)
    cdef int32_t[::1] queue = np.empty(view.node_count, np.int32)
    cdef Py_ssize_t agent, at, head, tail
    cdef int32_t* ticks
    cdef int32_t beyond
    cdef Meter meter = Meter(0, False)
    with nogil:
        for agent in range(goals.shape[0]):
            ticks = &to_goal[agent, 0]
            for at in range(view.node_count):
                ticks[at] = FAR
            for at in range(avoided.shape[0]):
                ticks[avoided[at]] = 0
            queue[0], ticks[goals[agent]], head, tail = goals[agent], 0, 0, 1
            while head < tail and ticks[queue[head]] - ticks[starts[agent]] < margin:
                at = head
                tail = expand(view, predecessors, ticks, &queue[0], &head, tail)
                spend_until(&meter, (head - at) * view.moves, deadline)
            if head < tail:
                beyond = ticks[queue[head]] + 1
                for at in range(view.node_count):
                    ticks[at] = min(ticks[at], beyond)
            for at in range(avoided.shape[0]):
                ticks[avoided[at]] = FAR
            spend_until(&meter, view.node_count, deadline)
    return to_goal.base
