"""Agents who share a goal gather around it.

An agent joins the group on reaching the goal or one of its members. A group of n has the n nearest free nodes as its
places. A member outside them pushes the line of members between it and the nearest empty place, so that the group
stays compact. Once every place is filled, nobody moves.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport free

from gridway._kernels.common.buffers cimport Stack, stack_up
from gridway._kernels.fleet.graph cimport GraphView, predecessor, successor
from gridway._kernels.fleet.pibt cimport Pibt

cdef enum:
    # A search around a group visits at most this many nodes per member, and a few more.
    NODES_PER_MEMBER = 8
    EXTRA_NODES = 64


@cython.final
cdef class Gathering:
    cdef Pibt pibt
    cdef GraphView graph
    cdef Stack queue, places
    cdef int32_t[::1] onward  # By node: 1 more than the next node toward an empty place, or 0.
    cdef int32_t[::1] owners  # By node: 1 more than the goal whose group may rest there, or 0.

    def __init__(self, Pibt pibt):
        self.pibt, self.graph = pibt, pibt.graph
        self.onward, self.owners = np.zeros((2, self.graph.node_count), np.int32)

    def __dealloc__(self):
        free(self.queue.cells)
        free(self.places.cells)

    def update_members(self, uint8_t[::1] has_joined, const uint8_t[::1] is_cut_off):
        """Update `has_joined`. A member that was pushed away from the others leaves, and heads for the goal again."""
        cdef int32_t agent, node, goal, other
        cdef Py_ssize_t move
        cdef bint joins
        for agent in range(self.pibt.agents):
            node = self.pibt.here[agent]
            goal = self.pibt.goals[agent]
            joins = node == goal or (has_joined[agent] and self.owners[node] == goal + 1)
            for move in range(0 if joins or is_cut_off[agent] else self.graph.moves):
                other = successor(&self.graph, node, move)
                joins |= other >= 0 and self.has_member(other, goal, &has_joined[0]) and self.is_closer(agent, other)
            has_joined[agent] = joins

    def arrange(self, const int32_t[::1] members, const uint8_t[::1] has_joined, const uint8_t[::1] has_given_up):
        """Set the preferred nodes of all group members. `members` must be sorted by goal."""
        cdef Py_ssize_t first = 0, end
        cdef size_t at
        cdef int32_t agent
        for at in range(self.places.count):
            self.owners[self.places.cells[at]] = 0
        self.places.count = 0
        for agent in range(self.pibt.agents if members.shape[0] else 0):
            self.assign_place(self.pibt.goals[agent], self.pibt.goals[agent])
        while first < members.shape[0]:
            end = first + 1
            while end < members.shape[0] and self.pibt.goals[members[end]] == self.pibt.goals[members[first]]:
                end += 1
            if end - first > 1 or self.pibt.here[members[first]] != self.pibt.goals[members[first]]:
                self.arrange_group(&members[first], end - first, &has_joined[0], &has_given_up[0])
            first = end

    cdef int arrange_group(
        self, const int32_t* members, Py_ssize_t count, const uint8_t* has_joined, const uint8_t* has_given_up
    ) except -1:
        cdef int32_t goal = self.pibt.goals[members[0]], node, agent
        cdef size_t first_place = self.places.count, at = 0, max_nodes = NODES_PER_MEMBER * count + EXTRA_NODES
        cdef size_t last_place = first_place + count - 1, ring, end
        cdef Py_ssize_t member
        cdef bint is_held
        self.restart()
        self.visit(goal, goal)
        while at < min(self.queue.count, max_nodes) and self.places.count < last_place:
            ring, end = at, self.queue.count
            # Of equally near nodes, those that members already hold come first, so that nobody moves for no gain.
            for is_held in (True, False):
                for at in range(ring, end):
                    node = self.queue.cells[at]
                    if self.places.count < last_place and self.has_member(node, goal, has_joined) == is_held:
                        self.assign_place(node, goal)
            for at in range(ring, end if self.places.count < last_place else ring):
                self.visit_predecessors(self.queue.cells[at])
            at = end

        self.restart()
        if not self.has_member(goal, goal, has_joined):
            self.visit(goal, goal)
        for at in range(first_place, self.places.count):
            if not self.has_member(self.places.cells[at], goal, has_joined):
                self.visit(self.places.cells[at], self.places.cells[at])
        # The member on the goal is asked to move only where there is no route around it.
        at = self.search_backward(0, max_nodes, goal)
        if self.onward[goal]:
            self.visit_predecessors(goal)
            self.search_backward(at, 2 * max_nodes, goal)

        for member in range(count):
            agent = members[member]
            node = self.pibt.here[agent]
            if node == goal:
                continue
            if has_given_up[agent]:
                self.move_closer(agent)
            elif self.onward[node] and (self.owners[node] != goal + 1 or self.is_beside_empty_goal(node, goal)):
                while self.has_member(node, goal, has_joined):
                    self.pibt.preferred[self.pibt.agent_at[node]] = self.onward[node] - 1
                    node = self.onward[node] - 1
        return 0

    cdef void move_closer(self, int32_t agent) noexcept:
        """Prefer an empty node that is closer to the goal, if one is next to the agent."""
        cdef Py_ssize_t move
        cdef int32_t target
        for move in range(self.graph.moves):
            target = successor(&self.graph, self.pibt.here[agent], move)
            if target >= 0 and self.pibt.agent_at[target] < 0 and self.is_closer(agent, target):
                self.pibt.preferred[agent] = target

    cdef Py_ssize_t search_backward(self, size_t at, size_t max_nodes, int32_t goal) except -1:
        while at < min(self.queue.count, max_nodes):
            if self.queue.cells[at] != goal or self.onward[goal] == goal + 1:
                self.visit_predecessors(self.queue.cells[at])
            at += 1
        return at

    cdef inline bint is_beside_empty_goal(self, int32_t node, int32_t goal) noexcept:
        return self.onward[node] == goal + 1 and self.onward[goal] == goal + 1

    cdef inline bint is_closer(self, int32_t agent, int32_t node) noexcept:
        return self.pibt.distance(agent, node) < self.pibt.distance(agent, self.pibt.here[agent])

    cdef inline bint has_member(self, int32_t node, int32_t goal, const uint8_t* has_joined) noexcept:
        cdef int32_t agent = self.pibt.agent_at[node]
        return agent >= 0 and has_joined[agent] and self.pibt.goals[agent] == goal

    cdef int assign_place(self, int32_t node, int32_t goal) except -1:
        if not self.owners[node]:
            stack_up(&self.places, node)
            self.owners[node] = goal + 1
        return 0

    cdef void restart(self) noexcept:
        while self.queue.count:
            self.queue.count -= 1
            self.onward[self.queue.cells[self.queue.count]] = 0

    cdef inline int visit(self, int32_t node, int32_t onward) except -1:
        if not self.onward[node]:
            stack_up(&self.queue, node)
            self.onward[node] = onward + 1
        return 0

    cdef int visit_predecessors(self, int32_t node) except -1:
        cdef Py_ssize_t move
        for move in range(self.graph.moves):
            if predecessor(&self.graph, node, move) >= 0:
                self.visit(predecessor(&self.graph, node, move), node)
        return 0
