"""What the kernels share that follow a core.automaton.Automaton. Past `max_states` they raise OverflowError."""

from gridway._kernels.searcher cimport Searcher
from gridway._kernels.states cimport PAGE, free_states


cdef class Ruled(Searcher):
    def __init__(self, automaton):
        self.marks, self.needs, self.gives = automaton.marks, automaton.needs, automaton.gives
        self.next_stage, self.last_stage = automaton.next_stage, len(automaton.next_stage) - 1
        self.wanted, self.budget, self.headings = automaton.wanted, automaton.budget, max(1, len(automaton.turns))
        self.deadlines, self.has_deadlines = automaton.deadlines, len(automaton.deadlines) > 0
        self.max_states = 2**32 - PAGE

    def __dealloc__(self):
        free_states(&self.states)
