"""A hash table that caches the results of a user's rule, so that no call is repeated. It is not thread-safe."""

cimport cython
from libc.stdlib cimport free, malloc


cdef int resize(RuleTable table, size_t size) except -1:
    cdef RuleResult* results = <RuleResult*>malloc(size * sizeof(RuleResult))
    cdef size_t at
    if results == NULL:
        raise MemoryError("no memory is left for the rule's table")
    for at in range(size):
        results[at].state = UNUSED
    for at in range(table.mask + 1 if table.results else 0):
        if table.results[at].state != UNUSED:
            slot_of(results, size - 1, table.results[at].query)[0] = table.results[at]
    free(table.results)
    table.results, table.mask = results, size - 1
    return 0


@cython.final
cdef class RuleTable:
    def __init__(self, evaluate):
        """`evaluate` takes the four numbers of a query. It returns the next state's number or -1, and a cost."""
        self.evaluate = evaluate
        resize(self, 1024)

    def __dealloc__(self):
        free(self.results)

    cdef const RuleResult* call_rule(self, RuleQuery query) except NULL nogil:
        cdef RuleResult computed
        computed.query = query
        with gil:
            computed.state, computed.step_cost = self.evaluate(query.state, query.offset, query.here, query.there)
            self.count += 1
            if 2 * self.count > self.mask:
                resize(self, 2 * (self.mask + 1))
        cdef RuleResult* slot = slot_of(self.results, self.mask, query)
        slot[0] = computed
        return slot
