from libc.stdint cimport int32_t, uint64_t

cdef enum:
    UNUSED = -2
    FORBIDDEN = -1

cdef struct RuleQuery:
    int32_t state, offset, here, there

cdef struct RuleResult:
    RuleQuery query
    int32_t state
    double step_cost


cdef class RuleTable:
    cdef object evaluate
    cdef RuleResult* results
    cdef size_t count, mask

    cdef const RuleResult* call_rule(self, RuleQuery query) except NULL nogil


cdef inline RuleResult* slot_of(RuleResult* results, size_t mask, RuleQuery query) noexcept nogil:
    """The slot that holds a query's result, or the empty slot where it belongs."""
    cdef uint64_t one = <uint64_t>query.state << 32 | query.offset
    cdef uint64_t other = <uint64_t>query.here << 32 | query.there
    cdef size_t at = (one * 0x9E3779B97F4A7C15ULL + other * 0xC2B2AE3D27D4EB4FULL) >> 32
    cdef RuleResult* result = &results[at & mask]
    while result.state != UNUSED and (
        result.query.state ^ query.state | result.query.offset ^ query.offset
        | result.query.here ^ query.here | result.query.there ^ query.there
    ):
        at += 1
        result = &results[at & mask]
    return result


cdef inline const RuleResult* result_for(RuleTable table, RuleQuery query) except NULL nogil:
    cdef const RuleResult* result = slot_of(table.results, table.mask, query)
    return result if result.state != UNUSED else table.call_rule(query)
