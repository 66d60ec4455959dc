"""Parts of a graph: its dead ends, and the area around a node."""

import numpy as np

from libc.stdint cimport int32_t, uint8_t

from gridway._kernels.common.interruptible cimport Meter, spend
from gridway._kernels.fleet.graph cimport GraphView, predecessor, successor, view_graph


def dead_ends(graph):
    """A mask of the dead ends, found by repeatedly removing nodes that have at most one exit."""
    cdef GraphView view
    view_graph(&view, graph)
    cdef uint8_t[::1] is_removed = np.zeros(view.node_count, np.uint8)
    cdef int32_t first, node, target, exits, next_node = -1
    cdef Py_ssize_t move
    cdef Meter meter = Meter(0, False)
    with nogil:
        for first in range(view.node_count):
            node = first
            while node >= 0 and not is_removed[node]:
                exits, next_node = 0, -1
                for move in range(view.moves):
                    target = successor(&view, node, move)
                    if target >= 0 and not is_removed[target]:
                        exits, next_node = exits + 1, target
                spend(&meter, view.moves)
                if exits > 1:
                    break
                is_removed[node], node = True, next_node
    return is_removed.base.view(bool)


def nodes_around(graph, int32_t centre, Py_ssize_t count, const uint8_t[::1] is_closed):
    """The nearest `count` nodes, by moves in either direction that avoid the closed ones."""
    cdef GraphView view
    view_graph(&view, graph)
    cdef Py_ssize_t move
    cdef int32_t node, other
    found, seen = [centre], {centre}
    for node in found:
        for move in range(view.moves):
            for other in (successor(&view, node, move), predecessor(&view, node, move)):
                if other >= 0 and not is_closed[other] and other not in seen and len(found) < count:
                    found.append(other)
                    seen.add(other)
    return np.array(found, np.int32)
