"""The quickest route among fixed ones, by a breadth-first wave over time, 64 cells per word.

A cell is the bit at its flat index, so a step is a shift. For each tick and shift there is a mask of the cells that may
be entered by that shift. After the last tick nothing changes. The wave is every cell where the agent can be at a tick.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcmp, memset

from gridway._kernels.fleet.graph cimport GraphView, midpoint_of, step_number, view_graph

from gridway._kernels.errors import TooManyStatesError


cdef inline bint has(const uint64_t* words, int64_t bit) noexcept nogil:
    return words[bit >> 6] >> (bit & 63) & 1


cdef inline void clear(uint64_t* words, int64_t bit) noexcept nogil:
    words[bit >> 6] &= ~(<uint64_t>1 << (bit & 63))


cdef inline Py_ssize_t first_visit(const int32_t[:, ::1] visits, int32_t place) noexcept nogil:
    cdef Py_ssize_t low = 0, high = visits.shape[0], middle
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if visits[middle, 0] < place else (low, middle)
    return low


cdef class Wavefront:
    """One thread uses it at a time."""

    cdef object owner  # Keeps the graph's arrays alive.
    cdef GraphView graph
    cdef const int64_t[::1] shifts  # The first is 0, the wait.
    cdef const int64_t[::1] shift_numbers  # By pattern and move.
    cdef uint64_t[:, :, ::1] may_enter
    cdef uint64_t[:, ::1] allowed, combined  # By shift: what this query allows, and that with one tick's masks.
    cdef uint64_t[:, ::1] waves  # By tick, with a word of zeros on either side.
    cdef Py_ssize_t words, last_tick
    cdef bint is_avoiding

    def __init__(self, graph, shifts, Py_ssize_t words, Py_ssize_t last_tick, Py_ssize_t max_ticks):
        """`shifts` are those of the graph's moves, sorted."""
        self.owner, self.words, self.last_tick = graph, words, last_tick
        view_graph(&self.graph, graph)
        self.shifts = np.append([0], shifts).astype(np.int64)
        self.shift_numbers = np.searchsorted(shifts, graph.forward.ravel()).astype(np.int64) + 1
        self.may_enter = np.zeros((last_tick + 1, len(self.shifts), words), np.uint64)
        self.allowed, self.combined = np.empty((2, len(self.shifts), words), np.uint64)
        self.waves = np.zeros((max_ticks + 1, words + 2), np.uint64)

    def allow(self, const int32_t[:, ::1] visits):
        """Allow every step and wait, except during the visits: sorted rows of place, first tick and last tick."""
        cdef uint8_t[::1] is_visited = np.zeros(self.graph.node_count + self.graph.midpoint_count, np.uint8)
        cdef Py_ssize_t move, shift, visit
        cdef int32_t node, bit, place
        cdef size_t step
        for visit in range(visits.shape[0]):
            is_visited[visits[visit, 0]] = True
        for node in range(self.graph.node_count):
            bit = self.graph.indices[node]
            self.may_enter[0, 0, bit >> 6] |= <uint64_t>1 << (bit & 63)
            for move in range(self.graph.moves):
                step = step_number(&self.graph, node, move)
                if self.graph.forward[step]:
                    bit = self.graph.indices[node] + self.graph.forward[step]
                    self.may_enter[0, self.shift_numbers[step], bit >> 6] |= <uint64_t>1 << (bit & 63)
        self.may_enter.base[1:] = self.may_enter.base[0]
        for node in range(self.graph.node_count):
            for shift in range(self.shifts.shape[0] if is_visited[node] else 0):
                self.close(visits, node, shift, self.graph.indices[node])
            for move in range(self.graph.moves):
                step = step_number(&self.graph, node, move)
                if self.graph.forward[step]:
                    place = self.graph.node_count + midpoint_of(&self.graph, node, move)
                    if is_visited[place]:
                        bit = self.graph.indices[node] + self.graph.forward[step]
                        self.close(visits, place, self.shift_numbers[step], bit)

    cdef void close(self, const int32_t[:, ::1] visits, int32_t place, Py_ssize_t shift, int32_t bit) noexcept nogil:
        cdef Py_ssize_t visit = first_visit(visits, place), tick
        while visit < visits.shape[0] and visits[visit, 0] == place:
            for tick in range(visits[visit, 1], min(visits[visit, 2], self.last_tick) + 1):
                clear(&self.may_enter[tick, shift, 0], bit)
            visit += 1

    cdef void avoid(self, const int32_t[::1] avoided, const int32_t[:, ::1] closed) noexcept nogil:
        cdef Py_ssize_t shift, at
        cdef size_t step
        self.is_avoiding = avoided.shape[0] > 0
        for shift in range(self.shifts.shape[0] if self.is_avoiding else 0):
            memset(&self.allowed[shift, 0], 0xFF, self.words * sizeof(uint64_t))
            for at in range(avoided.shape[0]):
                clear(&self.allowed[shift, 0], avoided[at])
        for at in range(closed.shape[0]):
            step = step_number(&self.graph, closed[at, 0], closed[at, 1])
            shift = self.shift_numbers[step]
            clear(&self.allowed[shift, 0], self.graph.indices[closed[at, 0]] + self.shifts[shift])

    cdef const uint64_t* masks_at(self, Py_ssize_t tick) noexcept nogil:
        cdef const uint64_t* masks = &self.may_enter[min(tick, self.last_tick), 0, 0]
        cdef const uint64_t* allowed = &self.allowed[0, 0]
        cdef uint64_t* combined = &self.combined[0, 0]
        cdef Py_ssize_t word
        if not self.is_avoiding:
            return masks
        for word in range(self.shifts.shape[0] * self.words):
            combined[word] = masks[word] & allowed[word]
        return combined

    cdef void expand(self, Py_ssize_t tick) noexcept nogil:
        cdef const uint64_t* before = &self.waves[tick - 1, 1]
        cdef uint64_t* wave = &self.waves[tick, 1]
        cdef const uint64_t* mask = self.masks_at(tick)
        cdef Py_ssize_t words = self.words, shift, word, whole
        cdef uint64_t up, down
        for word in range(words):
            wave[word] = before[word] & mask[word]
        for shift in range(1, self.shifts.shape[0]):
            mask += words
            up = self.shifts[shift] & 63
            whole, down = (self.shifts[shift] - <int64_t>up) // 64, 64 - up
            if up == 0:
                for word in range(max(whole, 0), words + min(whole, 0)):
                    wave[word] |= before[word - whole] & mask[word]
            else:
                for word in range(max(whole, 0), words + min(whole + 1, 0)):
                    wave[word] |= (before[word - whole] << up | before[word - whole - 1] >> down) & mask[word]

    cdef bint is_finished(self, Py_ssize_t tick) noexcept nogil:
        """Whether the wave has died out, or has stopped growing after all other agents have stopped."""
        cdef const uint64_t* wave = &self.waves[tick, 1]
        cdef Py_ssize_t word
        if tick > self.last_tick:
            return memcmp(wave, &self.waves[tick - 1, 1], self.words * sizeof(uint64_t)) == 0
        for word in range(self.words):
            if wave[word]:
                return False
        return True

    def route(
        self, int64_t start, int64_t goal, Py_ssize_t earliest, Py_ssize_t limit, const int32_t[::1] avoided,
        const int32_t[:, ::1] closed
    ):
        """The bit at each tick of the quickest route that ends from `earliest` to `limit`, or None.

        It enters no bit in `avoided`, and takes no step in `closed`, which has rows of node and move.
        Raises TooManyStatesError if the search does not finish within `max_ticks`.
        """
        cdef Py_ssize_t tick = 0
        if earliest > limit or not has(&self.may_enter[0, 0, 0], start):
            return None
        self.avoid(avoided, closed)
        with nogil:
            memset(&self.waves[0, 1], 0, self.words * sizeof(uint64_t))
            self.waves[0, 1 + (start >> 6)] = <uint64_t>1 << (start & 63)
            while tick < earliest or not has(&self.waves[tick, 1], goal):
                tick += 1
                if tick > limit or tick == self.waves.shape[0]:
                    break
                self.expand(tick)
                if self.is_finished(tick):
                    limit = -1
                    break
        if tick > limit:
            return None
        if tick == self.waves.shape[0]:
            raise TooManyStatesError
        return self.trace(goal, tick)

    cdef trace(self, int64_t bit, Py_ssize_t tick):
        """Trace the route backward. A wait is tried first, so that the route does not wander to pass the time."""
        cdef int64_t[::1] bits = np.empty(tick + 1, np.int64)
        cdef Py_ssize_t shift
        bits[tick] = bit
        while tick:
            shift = 0
            while not (
                has(&self.may_enter[min(tick, self.last_tick), shift, 0], bit)
                and (not self.is_avoiding or has(&self.allowed[shift, 0], bit))
                and has(&self.waves[tick - 1, 1], bit - self.shifts[shift])
            ):
                shift += 1
            tick -= 1
            bit -= self.shifts[shift]
            bits[tick] = bit
        return bits.base
