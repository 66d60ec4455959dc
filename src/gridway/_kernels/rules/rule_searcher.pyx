"""What the kernels share that follow a search.views.automaton.Automaton. Past `max_states` they raise OverflowError."""

import numpy as np

from libc.stdint cimport int32_t, uint8_t

from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.rules.state_store cimport PAGE, Progress, free_states

PROGRESS = np.dtype([("flags", "u8"), ("stage", "i4"), ("spent", "i4")])


cdef class RuleSearcher(Searcher):
    def __init__(self, automaton):
        self.marks, self.needs, self.gives = automaton.marks, automaton.needs, automaton.gives
        self.next_stage, self.last_stage = automaton.next_stage, len(automaton.next_stage) - 1
        self.wanted, self.budget, self.headings = automaton.wanted, automaton.budget, max(1, len(automaton.turns))
        self.deadlines, self.has_deadlines = automaton.deadlines, len(automaton.deadlines) > 0
        self.max_states = 2**32 - PAGE

    def __dealloc__(self):
        free_states(&self.states)


def progress_along(automaton, tables, const int32_t[::1] cells):
    """The state at each cell of a route that keeps the rules."""
    cdef RuleSearcher rules = RuleSearcher(automaton)
    cdef const uint8_t[::1] terrain = tables.terrain if automaton.terrain is None else automaton.terrain
    cdef Progress[::1] states = np.zeros(len(cells), PROGRESS)
    cdef Py_ssize_t step
    pass_mark(rules, &states[0], mark_at(rules, terrain[cells[0]], cells[0]))
    for step in range(1, len(cells)):
        states[step] = states[step - 1]
        advance(rules, &states[step], mark_at(rules, terrain[cells[step]], cells[step]), terrain[cells[step]] & WALL)
    return states.base
