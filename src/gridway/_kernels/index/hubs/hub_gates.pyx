"""Lists each contracted node's gates: the core nodes by which its best routes enter the core.

These are the access nodes of transit node routing (Arz, Luxen and Sanders). A node's gates are those of the nodes that
its arcs lead to, without any gate that is reached as quickly through another. The most important nodes get their lists
first, until the memory allowance is used up.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t

from gridway._kernels.common.bit_scan cimport gap
from gridway._kernels.common.interruptible cimport Meter, spend
from gridway._kernels.index.hubs.hub_assembly cimport CoreNode, Entry, HubAssembly

from gridway._kernels.index.hubs.hub_assembly import ENTRY

cdef enum:
    MAX_CANDIDATES = 128
    REMEMBERED_PER_CORE_NODE = 32

# A cached distance between two core nodes. Neighbouring nodes ask about the same pairs repeatedly.
cdef struct Memo:
    uint64_t pair
    double distance


@cython.final
cdef class Candidates:
    """The gates that one node may have."""

    cdef HubAssembly index
    cdef Entry gates[MAX_CANDIDATES]
    cdef int count
    cdef int32_t[::1] place_of  # By core node. It is right only for those in `gates`.
    cdef Memo[::1] memos
    cdef Meter meter

    def __init__(self, HubAssembly index):
        self.index, self.place_of = index, np.zeros(index.core, np.int32)
        remembered = min(<int64_t>REMEMBERED_PER_CORE_NODE * index.core, 4 * (index.nodes.shape[0] - index.core))
        self.memos = np.zeros(remembered, [("pair", "u8"), ("distance", "f8")])

    cdef bint offer(self, int32_t gate, double weight) noexcept nogil:
        """Add or improve a candidate. Return False if there is no room."""
        cdef int place = self.place_of[gate]
        if place < self.count and self.gates[place].target == gate:
            self.gates[place].weight = min(self.gates[place].weight, weight)
        elif self.count == MAX_CANDIDATES:
            return False
        else:
            self.gates[self.count].target, self.gates[self.count].weight = gate, weight
            self.place_of[gate] = self.count
            self.count += 1
        return True

    cdef double between(self, int32_t one, int32_t other) except -1 nogil:
        cdef uint64_t pair = <uint64_t>max(one, other) << 32 | <uint64_t>min(one, other)
        cdef Memo* memo = &self.memos[(pair * 0x9E3779B97F4A7C15ULL >> 32) * <uint64_t>self.memos.shape[0] >> 32]
        if memo.pair == pair:
            return memo.distance
        cdef const Entry* entries = &self.index.entries[0]
        cdef int64_t at = self.index.nodes[one].first, end = self.index.nodes[one + 1].first
        cdef int64_t other_at = self.index.nodes[other].first, other_end = self.index.nodes[other + 1].first
        cdef int32_t hub, other_hub
        cdef double least = INFINITY
        spend(&self.meter, end - at + other_end - other_at)
        while at < end and other_at < other_end:
            hub, other_hub = entries[at].target, entries[other_at].target
            if hub == other_hub:
                least = min(least, entries[at].weight + entries[other_at].weight)
            at += hub <= other_hub
            other_at += other_hub <= hub
        memo.pair, memo.distance = pair, least
        return least

    cdef inline bint is_behind(self, Entry gate, Entry nearer) except -1 nogil:
        cdef CoreNode* one = &self.index.core_nodes[gate.target]
        cdef CoreNode* other = &self.index.core_nodes[nearer.target]
        if nearer.weight + gap(True, one.row - other.row, one.col - other.col) > gate.weight:
            return False
        return nearer.weight + self.between(gate.target, nearer.target) <= gate.weight

    cdef int prune(self) except -1 nogil:
        """Sort the candidates by distance, and drop each one that an earlier one dominates."""
        cdef Entry gate
        cdef int at, place, kept = 0
        for at in range(1, self.count):
            gate, place = self.gates[at], at
            while place and self.gates[place - 1].weight > gate.weight:
                self.gates[place] = self.gates[place - 1]
                place -= 1
            self.gates[place] = gate
        for at in range(self.count):
            gate = self.gates[at]
            for place in range(kept):
                if self.is_behind(gate, self.gates[place]):
                    break
            else:
                self.gates[kept] = gate
                kept += 1
        self.count = kept
        return spend(&self.meter, 16 * kept)


cdef bint list_gates(HubGates gates, Candidates candidates, int32_t node) except -1 nogil:
    """List a node's gates. Return False if there is no room."""
    cdef int64_t arc, at, first = gates.index.nodes[node].first_gate
    cdef Entry up
    candidates.count = 0
    for arc in range(gates.index.nodes[node].first, gates.index.nodes[node + 1].first):
        up = gates.index.entries[arc]
        if up.target < gates.index.core and not candidates.offer(up.target, up.weight):
            return False
        for at in range(gates.index.nodes[up.target].first_gate, gates.index.nodes[up.target + 1].first_gate):
            if not candidates.offer(gates.entries[at].target, up.weight + gates.entries[at].weight):
                return False
    candidates.prune()
    if first + candidates.count > gates.entries.shape[0]:
        return False
    for at in range(candidates.count):
        gates.entries[first + at] = candidates.gates[at]
    gates.index.nodes[node + 1].first_gate = first + candidates.count
    return True


@cython.final
cdef class HubGates:
    def __init__(self, HubAssembly index, int64_t most):
        """`most` is the maximum number of entries in all the lists together, below 2**32."""
        cdef Candidates candidates = Candidates(index)
        self.index, self.entries, self.covered = index, np.empty(most, ENTRY), index.core
        with nogil:
            while self.covered < index.cells.shape[0] and list_gates(self, candidates, self.covered):
                self.covered += 1
        # One extra entry, so that even an empty list has an address.
        self.entries = np.append(self.entries.base[:index.nodes[self.covered].first_gate], np.zeros(1, ENTRY))
