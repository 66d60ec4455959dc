"""The quickest route among fixed ones, by a breadth-first wave over time, 64 cells to a word.

A cell is the bit at its flat index, so a step is a shift. For each tick and shift there is a mask of the cells that may
be entered so. After the last tick nothing changes. The wave is every cell where the traveller can be at a tick.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcmp, memset


cdef inline bint has(const uint64_t* words, int64_t bit) noexcept nogil:
    return words[bit >> 6] >> (bit & 63) & 1


cdef class Wavefront:
    """One thread uses it at a time."""

    cdef const int64_t[::1] shifts  # The first is 0, the wait.
    cdef uint64_t[:, :, ::1] may_enter
    cdef uint64_t[:, ::1] waves  # By tick, with a word of zeros on either side.
    cdef Py_ssize_t words, last_tick

    def __init__(self, shifts, Py_ssize_t words, Py_ssize_t last_tick, Py_ssize_t most_ticks):
        self.shifts, self.words, self.last_tick = shifts, words, last_tick
        self.may_enter = np.zeros((last_tick + 1, len(shifts), words), np.uint64)
        self.waves = np.zeros((most_ticks + 1, words + 2), np.uint64)

    def allow(self, const int64_t[:, ::1] steps, const int32_t[:, ::1] visits, const int64_t[::1] first_visits):
        """A step is a row of its shift's number, the bit entered, and two places whose visits close it."""
        cdef Py_ssize_t step, side, visit, tick, shift, word
        cdef uint64_t bit
        for step in range(steps.shape[0]):
            self.may_enter[0, steps[step, 0], steps[step, 1] >> 6] |= <uint64_t>1 << (steps[step, 1] & 63)
        self.may_enter.base[1:] = self.may_enter.base[0]
        for step in range(steps.shape[0]):
            shift, word, bit = steps[step, 0], steps[step, 1] >> 6, <uint64_t>1 << (steps[step, 1] & 63)
            for side in range(2, 4):
                for visit in range(first_visits[steps[step, side]], first_visits[steps[step, side] + 1]):
                    for tick in range(visits[visit, 1], min(visits[visit, 2], self.last_tick) + 1):
                        self.may_enter[tick, shift, word] &= ~bit

    cdef void spread(self, Py_ssize_t tick) noexcept nogil:
        cdef const uint64_t* before = &self.waves[tick - 1, 1]
        cdef uint64_t* wave = &self.waves[tick, 1]
        cdef const uint64_t* mask = &self.may_enter[min(tick, self.last_tick), 0, 0]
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

    cdef bint is_spent(self, Py_ssize_t tick) noexcept nogil:
        """Whether the wave has died out, or has stopped growing after everyone has come to rest."""
        cdef const uint64_t* wave = &self.waves[tick, 1]
        cdef Py_ssize_t word
        if tick > self.last_tick:
            return memcmp(wave, &self.waves[tick - 1, 1], self.words * sizeof(uint64_t)) == 0
        for word in range(self.words):
            if wave[word]:
                return False
        return True

    def route(self, int64_t start, int64_t goal, Py_ssize_t soonest, Py_ssize_t limit):
        """The bit at each tick of the quickest route that ends from `soonest` to `limit`, or None.

        Raises OverflowError if it cannot tell within its most ticks.
        """
        cdef Py_ssize_t tick = 0
        if soonest > limit or not has(&self.may_enter[0, 0, 0], start):
            return None
        with nogil:
            memset(&self.waves[0, 1], 0, self.words * sizeof(uint64_t))
            self.waves[0, 1 + (start >> 6)] = <uint64_t>1 << (start & 63)
            while tick < soonest or not has(&self.waves[tick, 1], goal):
                tick += 1
                if tick > limit or tick == self.waves.shape[0]:
                    break
                self.spread(tick)
                if self.is_spent(tick):
                    limit = -1
                    break
        if tick > limit:
            return None
        if tick == self.waves.shape[0]:
            raise OverflowError
        return self.trace(goal, tick)

    cdef trace(self, int64_t bit, Py_ssize_t tick):
        """Backward, a wait is tried first, so the route does not wander to pass the time."""
        cdef int64_t[::1] bits = np.empty(tick + 1, np.int64)
        cdef Py_ssize_t shift
        bits[tick] = bit
        while tick:
            shift = 0
            while not (
                has(&self.may_enter[min(tick, self.last_tick), shift, 0], bit)
                and has(&self.waves[tick - 1, 1], bit - self.shifts[shift])
            ):
                shift += 1
            tick -= 1
            bit -= self.shifts[shift]
            bits[tick] = bit
        return bits.base
