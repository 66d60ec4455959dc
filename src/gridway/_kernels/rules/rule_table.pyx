"""What a user's rule has answered so far. It is asked only what this hash table lacks. It serves one thread."""

cimport cython
from libc.stdlib cimport free, malloc


cdef int resize(RuleTable table, size_t size) except -1:
    cdef Answer* answers = <Answer*>malloc(size * sizeof(Answer))
    cdef size_t at
    if answers == NULL:
        raise MemoryError("no memory is left for the rule's table")
    for at in range(size):
        answers[at].state = UNUSED
    for at in range(table.mask + 1 if table.answers else 0):
        if table.answers[at].state != UNUSED:
            slot_of(answers, size - 1, table.answers[at].question)[0] = table.answers[at]
    free(table.answers)
    table.answers, table.mask = answers, size - 1
    return 0


@cython.final
cdef class RuleTable:
    def __init__(self, ask):
        """`ask` takes the four numbers of a question, and gives the next state's number or -1, and a price."""
        self.ask = ask
        resize(self, 1024)

    def __dealloc__(self):
        free(self.answers)

    cdef const Answer* learn(self, Question question) except NULL nogil:
        cdef Answer learned
        learned.question = question
        with gil:
            learned.state, learned.price = self.ask(question.state, question.offset, question.here, question.there)
            self.count += 1
            if 2 * self.count > self.mask:
                resize(self, 2 * (self.mask + 1))
        cdef Answer* slot = slot_of(self.answers, self.mask, question)
        slot[0] = learned
        return slot
