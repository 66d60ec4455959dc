"""The base class of kernels that follow a search.views.automaton.Automaton.

They raise TooManyStatesError if they need more than `max_states`. Each row of a route has a cell and the column of the
move into it, or BY_PORTAL or BY_WAIT. If there are slides, a last number says whether that step continues a slide.
"""

import numpy as np

from libc.stdint cimport int32_t, uint8_t

from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.rules.state_store cimport PAGE, Situation, free_states

NO_KINDS = np.empty(0, np.int32)
PROGRESS = [("flags", "u8"), ("stage", "i4"), ("spent", "i4")]
SITUATION = np.dtype(
    [("progress", PROGRESS), ("state", "i4"), ("phase", "i4"), ("sliding", "i4"), ("unused", "i4")]
)


cdef class RuleSearcher(Searcher):
    def __init__(self, automaton):
        self.marks, self.needs, self.gives = automaton.marks, automaton.needs, automaton.gives
        self.next_stage, self.last_stage = automaton.next_stage, len(automaton.next_stage) - 1
        self.wanted, self.budget, self.headings = automaton.wanted, automaton.budget, max(1, len(automaton.turns))
        self.deadlines, self.has_deadlines = automaton.deadlines, len(automaton.deadlines) > 0
        self.hazards, self.period = automaton.hazards, len(automaton.hazards)
        self.wait, self.slide_cost, self.has_slides = automaton.wait, automaton.slide_cost, automaton.has_slides
        if automaton.rule is not None:
            self.table, self.first_state, self.kinds, self.offset_names = automaton.rule
        else:
            self.kinds = NO_KINDS
        self.is_dynamic = automaton.is_dynamic
        self.max_states = 2**32 - PAGE

    def __dealloc__(self):
        free_states(&self.states)


def situations_along(automaton, tables, const int32_t[::1] cells, const int32_t[::1] actions, const uint8_t[::1] rests):
    """The situation at each cell of a valid route, and what the user's rule adds to each step.

    `actions` are as for `take_step`, and `rests` says at which cells the route is at rest.
    """
    cdef RuleSearcher rules = RuleSearcher(automaton)
    cdef const uint8_t[::1] terrain = tables.terrain if automaton.terrain is None else automaton.terrain
    cdef Situation[::1] situations = np.zeros(len(cells), SITUATION)
    cdef double[::1] extras = np.zeros(len(cells) - 1)
    cdef Situation now
    cdef Py_ssize_t step
    cdef int32_t cell
    rules.wait_action = tables.moves.count
    begin_at(rules, &situations[0], terrain[cells[0]], cells[0])
    for step in range(len(cells) - 1):
        now, cell = situations[step], cells[step + 1]
        take_step(rules, &now, terrain[cell], cells[step], cell, actions[step], &extras[step])
        if rests[step + 1] and now.sliding:
            come_to_rest(rules, &now, terrain[cell], cell)
        situations[step + 1] = now
    return situations.base, extras.base
