"""One tick for a whole fleet, by priority inheritance with backtracking (PIBT).

In order of priority, each agent claims the best node that is left. An agent on that node must then move first, and if
it cannot, the claim is withdrawn. Two agents that meet in a corridor would push each other back and forth forever, so
the swap rule makes one retreat to a junction and pull the other after it. The move numbered `moves` is the wait.

In traffic, an agent first tries its preferred node, and ranks its other moves by costs that rise with congestion.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport calloc, free

from gridway._kernels.common.interruptible cimport Meter, spend
from gridway._kernels.common.random cimport random_below
from gridway._kernels.fleet.graph cimport midpoint_of, successor, view_graph
from gridway._kernels.fleet.heuristics cimport FAR, UNKNOWN, distance_at, step_cost

cdef enum:
    MOVE_BITS = 13
    # A longer chain of pushes counts as blocked, which keeps the C stack small.
    MAX_PUSH_DEPTH = 500


@cython.final
cdef class Pibt:
    def __init__(self, graph, Py_ssize_t agents, uint64_t seed):
        view_graph(&self.graph, graph)
        self.owner, self.agents, self.moves, self.random = graph, agents, self.graph.moves, seed
        self.goals, self.to_goal = np.zeros(agents, np.int32), <Distances*>calloc(agents, sizeof(Distances))
        if self.to_goal == NULL:
            raise MemoryError
        self.here, self.there, self.crossings = np.zeros((3, self.agents), np.int32)
        self.agent_at, self.claimed_by = np.full((2, self.graph.node_count), -1, np.int32)
        self.is_crossed = np.zeros(self.graph.midpoint_count + 1, np.uint8)
        self.choices = np.empty((MAX_PUSH_DEPTH + 1, self.moves + 1), np.uint64)

    def __dealloc__(self):
        free(self.to_goal)

    def enable_traffic(self, preferred, is_resting, is_stalled, is_closed, is_dead_end):
        self.preferred, self.is_resting, self.is_stalled = preferred, is_resting, is_stalled
        self.is_closed, self.is_dead_end = is_closed, is_dead_end

    def place(self, const int32_t[::1] nodes):
        self.begin(&nodes[0])

    def tick(self, const int32_t[::1] order, const int32_t[::1] forced):
        """Return each agent's next node. `forced` gives it for agents in closed areas, and is -1 for the others."""
        cdef Py_ssize_t agent, move
        cdef Meter meter = Meter(0, False)
        with nogil:
            for agent in range(self.agents):
                for move in range(self.moves + 1 if forced[agent] >= 0 else 0):
                    if self.target(self.here[agent], move) == forced[agent]:
                        self.take(agent, move)
            for agent in range(self.agents):
                if self.there[order[agent]] < 0:
                    self.push(order[agent], 0)
                spend(&meter, self.moves * self.moves)
        return np.array(self.there)

    cdef int32_t distance(self, int32_t agent, int32_t node) noexcept nogil:
        return distance_at(&self.to_goal[agent], node)

    cdef void begin(self, const int32_t* nodes) noexcept nogil:
        cdef Py_ssize_t agent
        for agent in range(self.agents):
            self.agent_at[self.here[agent]], self.is_crossed[self.crossings[agent]] = -1, False
            if self.there[agent] >= 0:
                self.claimed_by[self.there[agent]] = -1
        for agent in range(self.agents):
            self.here[agent], self.there[agent], self.agent_at[nodes[agent]] = nodes[agent], -1, agent

    cdef int32_t target(self, int32_t node, Py_ssize_t move) noexcept nogil:
        return node if move == self.moves else successor(&self.graph, node, move)

    cdef bint claim(self, int32_t agent, Py_ssize_t move) noexcept nogil:
        cdef int32_t node = self.here[agent], target = self.target(node, move)
        if self.claimed_by[target] >= 0 or self.distance(agent, target) == FAR:
            return False
        if move < self.moves and self.is_crossed[midpoint_of(&self.graph, node, move)]:
            return False
        self.take(agent, move)
        return True

    cdef void take(self, int32_t agent, Py_ssize_t move) noexcept nogil:
        self.there[agent] = self.target(self.here[agent], move)
        self.claimed_by[self.there[agent]] = agent
        if move < self.moves:
            self.crossings[agent] = midpoint_of(&self.graph, self.here[agent], move)
            self.is_crossed[self.crossings[agent]] = True

    cdef bint complete(self, const int32_t* order) noexcept nogil:
        """Move every agent that has no claim yet. Returns False if earlier claims leave an agent with no move."""
        cdef Py_ssize_t rank
        for rank in range(self.agents):
            if self.there[order[rank]] < 0 and not self.push(order[rank], 0):
                return False
        return True

    cdef bint push(self, int32_t agent, int32_t depth) noexcept nogil:
        cdef uint64_t* choices = &self.choices[depth, 0]
        cdef Py_ssize_t count = self.rank_moves(agent, choices), tried, move
        cdef int32_t node = self.here[agent], other
        cdef int32_t partner = self.swap_partner(agent, self.target(node, choices[0] & ((1 << MOVE_BITS) - 1)))
        for tried in range(count if depth < MAX_PUSH_DEPTH else 0):
            move = choices[tried if partner < 0 else count - 1 - tried] & ((1 << MOVE_BITS) - 1)
            if not self.claim(agent, move):
                continue
            other = self.agent_at[self.there[agent]]
            if other >= 0 and self.there[other] < 0 and not self.push(other, depth + 1):
                self.is_crossed[self.crossings[agent]] = False
                continue
            if tried == 0 and partner >= 0 and self.there[partner] < 0:
                for move in range(self.moves):
                    if successor(&self.graph, self.here[partner], move) == node:
                        self.claim(partner, move)
            return True
        self.claimed_by[node], self.there[agent] = agent, node
        return False

    cdef Py_ssize_t rank_moves(self, int32_t agent, uint64_t* choices) noexcept nogil:
        """Sort the moves by distance to the goal, then by hindrance, then at random. Returns how many there are."""
        cdef Py_ssize_t count = 0, move, at
        cdef int32_t target, rank
        cdef uint64_t choice
        for move in range(self.moves + 1):
            target = self.target(self.here[agent], move)
            rank = FAR if target < 0 else self.distance(agent, target)
            if rank == FAR or (self.flows != NULL and self.is_closed[target]):
                continue
            if self.flows:
                rank = self.traffic_rank(agent, move, rank)
            choice = <uint64_t>rank << MOVE_BITS | self.hindrance(agent, target)
            choice = (choice << 8 | random_below(&self.random, 256)) << MOVE_BITS | move
            at = count
            while at and choices[at - 1] > choice:
                choices[at] = choices[at - 1]
                at -= 1
            choices[at] = choice
            count += 1
        return count

    cdef int32_t traffic_rank(self, int32_t agent, Py_ssize_t move, int32_t distance) noexcept nogil:
        """Rank a move: the preferred node first, then a resting agent's wait, then by total cost to the goal."""
        cdef int32_t node = self.here[agent], target = self.target(node, move), cost
        if target == self.preferred[agent]:
            return 0
        if move == self.moves:
            if self.is_resting[agent]:
                return 1
            cost = self.flows.unit * 3 // 4
        else:
            cost = step_cost(self.flows, node, target, midpoint_of(&self.graph, node, move))
            if self.preferred[agent] < 0 and distance < self.distance(agent, node):
                cost = 0  # With no preferred node, any step closer beats a wait.
        cost += self.hindrance(agent, target) * self.flows.unit // 2
        return min(distance + cost + 2, <int32_t>UNKNOWN)

    cdef int32_t hindrance(self, int32_t agent, int32_t target) noexcept nogil:
        """Count the neighbouring agents that this agent would still block after moving to the target."""
        cdef int32_t node = self.here[agent], count = 0, beside, other
        cdef Py_ssize_t move
        for move in range(self.moves):
            beside = successor(&self.graph, node, move)
            if beside >= 0 and beside != target and self.agent_at[beside] >= 0:
                other = self.agent_at[beside]
                count += self.distance(other, target) < self.distance(other, node)
        return count

    cdef int32_t swap_partner(self, int32_t agent, int32_t best_node) noexcept nogil:
        """The agent to pull back to a junction, or -1. It either blocks this agent, or would be blocked by it."""
        cdef int32_t node = self.here[agent], other = self.agent_at[best_node], beside
        cdef Py_ssize_t move
        if best_node == node:
            return -1
        # In traffic, an agent that backs out of a busy lane jams it, and there is usually another route.
        if self.flows != NULL and not (self.is_dead_end[best_node] or self.is_stalled[agent]):
            return -1
        if self.flows != NULL and self.is_resting[agent]:
            return -1
        if other >= 0 and self.there[other] < 0 and self.must_swap(agent, other, node, best_node):
            return other if self.can_swap(best_node, node) else -1
        for move in range(self.moves):
            beside = successor(&self.graph, node, move)
            if beside >= 0 and beside != best_node and self.agent_at[beside] >= 0:
                if self.must_swap(self.agent_at[beside], agent, node, best_node):
                    return self.agent_at[beside] if self.can_swap(best_node, node) else -1
        return -1

    cdef int32_t count_exits(self, int32_t behind, int32_t node, int32_t* next_node) noexcept nogil:
        """Count the exits from a node, and store one. A dead end with an agent on its goal does not count."""
        cdef int32_t count = 0, beside, owner, exits
        cdef Py_ssize_t move, onward
        for move in range(self.moves):
            beside = successor(&self.graph, node, move)
            if beside < 0 or beside == behind:
                continue
            owner = self.agent_at[beside]
            if owner >= 0 and self.goals[owner] == beside:
                exits = 0
                for onward in range(self.moves):
                    exits += successor(&self.graph, beside, onward) not in (-1, node)
                if exits == 0:
                    continue
            next_node[0] = beside
            count += 1
        return count

    cdef bint must_swap(self, int32_t pusher, int32_t pushed, int32_t behind, int32_t ahead) noexcept nogil:
        """Whether pushing further would reach no junction, and the two agents would still need to pass each other."""
        cdef int32_t next_node = -1, exit_count
        while self.distance(pusher, ahead) < self.distance(pusher, behind):
            exit_count = self.count_exits(behind, ahead, &next_node)
            if exit_count > 1:
                return False
            if exit_count == 0:
                break
            behind, ahead = ahead, next_node
        return self.distance(pushed, behind) <= self.distance(pushed, ahead) and (
            self.distance(pusher, behind) == 0 or self.distance(pusher, ahead) < self.distance(pusher, behind)
        )

    cdef bint can_swap(self, int32_t behind, int32_t ahead) noexcept nogil:
        """Whether the corridor leads to a junction. The steps are limited, since one-way lanes may form a loop."""
        cdef int32_t origin = behind, next_node = -1, exit_count
        cdef Py_ssize_t _step
        for _step in range(self.graph.node_count):
            exit_count = self.count_exits(behind, ahead, &next_node)
            if exit_count != 1 or next_node == origin:
                return exit_count > 1
            behind, ahead = ahead, next_node
        return False
