"""Each agent's fewest ticks to its goal if it were alone: one breadth-first search backward from each goal."""

import numpy as np

from libc.stdint cimport int32_t

from gridway._kernels.common.interruptible cimport Meter, spend

cdef enum:
    FAR = 1 << 30


def fill_distances(const int32_t[:, ::1] predecessors, const int32_t[::1] goals, int32_t[:, ::1] to_goal):
    cdef Py_ssize_t nodes = predecessors.shape[0], moves = predecessors.shape[1], agent, move, head, tail
    cdef int32_t[::1] queue = np.empty(nodes, np.int32)
    cdef int32_t node, before
    cdef int32_t* ticks
    cdef Meter meter = Meter(0, False)
    with nogil:
        for agent in range(goals.shape[0]):
            ticks = &to_goal[agent, 0]
            for head in range(nodes):
                ticks[head] = FAR
            queue[0], ticks[goals[agent]], head, tail = goals[agent], 0, 0, 1
            while head < tail:
                node = queue[head]
                head += 1
                for move in range(moves):
                    before = predecessors[node, move]
                    if before >= 0 and ticks[before] == FAR:
                        ticks[before], queue[tail] = ticks[node] + 1, before
                        tail += 1
            spend(&meter, nodes * moves)
