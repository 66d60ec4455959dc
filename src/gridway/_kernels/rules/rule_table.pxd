from libc.stdint cimport int32_t, uint64_t

cdef enum:
    UNUSED = -2
    FORBIDDEN = -1

cdef struct Question:
    int32_t state, offset, here, there

cdef struct Answer:
    Question question
    int32_t state
    double price


cdef class RuleTable:
    cdef object ask
    cdef Answer* answers
    cdef size_t count, mask

    cdef const Answer* learn(self, Question question) except NULL nogil


cdef inline Answer* slot_of(Answer* answers, size_t mask, Question question) noexcept nogil:
    """Where a question's answer is, or would go."""
    cdef uint64_t one = <uint64_t>question.state << 32 | question.offset
    cdef uint64_t other = <uint64_t>question.here << 32 | question.there
    cdef size_t at = (one * 0x9E3779B97F4A7C15ULL + other * 0xC2B2AE3D27D4EB4FULL) >> 32
    cdef Answer* answer = &answers[at & mask]
    while answer.state != UNUSED and (
        answer.question.state ^ question.state | answer.question.offset ^ question.offset
        | answer.question.here ^ question.here | answer.question.there ^ question.there
    ):
        at += 1
        answer = &answers[at & mask]
    return answer


cdef inline const Answer* answer_to(RuleTable table, Question question) except NULL nogil:
    cdef const Answer* answer = slot_of(table.answers, table.mask, question)
    return answer if answer.state != UNUSED else table.learn(question)
