"""Operations on a forest of parent links. A root is its own parent, and -1 marks a node outside the forest."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t


def climb(const int32_t[::1] parents, int32_t node):
    """Return the nodes from this one up to its root."""
    cdef int64_t count = 1, at
    cdef int32_t above = node
    with nogil:
        while parents[above] != above:
            above = parents[above]
            count += 1
    cdef int32_t[::1] nodes = np.empty(count, np.int32)
    with nogil:
        for at in range(count):
            nodes[at] = node
            node = parents[node]
    return nodes.base


def inherit(int32_t[::1] parents, const int32_t[::1] roots, const int32_t[::1] names):
    """Replace each link by the name of its root. Every root must be listed with a name >= 0. Its first name counts."""
    cdef Py_ssize_t count = parents.shape[0], node, at
    cdef int32_t above, link, name
    with nogil:
        # Until the end, a name is stored as -2 - name, to distinguish it from a link.
        for at in reversed(range(roots.shape[0])):
            parents[roots[at]] = -2 - names[at]
        # Pointer jumping has no branch to mispredict, and one pass in each direction leaves few links to follow.
        for node in range(count):
            parents[node] = parents[node if parents[node] < 0 else parents[node]]
        for node in reversed(range(count)):
            parents[node] = parents[node if parents[node] < 0 else parents[node]]
        for node in range(count):
            name = parents[node]
            while name >= 0:
                name = parents[name]
            above = <int32_t>node
            while parents[above] >= 0:
                link, parents[above] = parents[above], name
                above = link
        for node in range(count):
            parents[node] = -2 - parents[node]


cdef inline int32_t root_of(int32_t[::1] parents, int32_t node) noexcept nogil:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


def unite(int32_t[::1] parents, const int32_t[::1] firsts, const int32_t[::1] seconds):
    """Join the trees of each pair in which neither is -1. A parent never comes after its child."""
    cdef Py_ssize_t pair
    cdef int32_t first, second
    with nogil:
        for pair in range(firsts.shape[0]):
            if firsts[pair] >= 0 and seconds[pair] >= 0:
                first, second = root_of(parents, firsts[pair]), root_of(parents, seconds[pair])
                parents[max(first, second)] = min(first, second)


def number_trees(int32_t[::1] parents):
    """After unite: replace each link by the number of its tree, from 1, and each -1 by 0."""
    cdef int32_t node, trees = 0
    with nogil:
        for node in range(<int32_t>parents.shape[0]):
            if parents[node] == node:
                trees += 1
                parents[node] = trees
            else:
                parents[node] = parents[parents[node]] if parents[node] >= 0 else 0


def mark_ancestors(const int32_t[:, ::1] arcs, uint8_t[::1] is_marked):
    """In any graph of (parent, child) arcs, also mark every node from which a marked one can be reached."""
    cdef int32_t[::1] latest = np.full(is_marked.shape[0], -1, np.int32), earlier = np.empty(arcs.shape[0], np.int32)
    cdef int32_t[::1] waiting = np.empty(is_marked.shape[0] + 1, np.int32)
    cdef int64_t count = 0
    cdef int32_t arc, node
    with nogil:
        for arc in range(<int32_t>arcs.shape[0]):
            earlier[arc], latest[arcs[arc, 1]] = latest[arcs[arc, 1]], arc
        for node in range(<int32_t>is_marked.shape[0]):
            waiting[count] = node
            count += is_marked[node]
        while count:
            count -= 1
            arc = latest[waiting[count]]
            while arc >= 0:
                if not is_marked[arcs[arc, 0]]:
                    is_marked[arcs[arc, 0]], waiting[count] = True, arcs[arc, 0]
                    count += 1
                arc = earlier[arc]
