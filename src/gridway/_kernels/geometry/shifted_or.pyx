"""The OR of shifted copies of some bytes, four to a pass, which NumPy would do one at a time."""

from libc.stdint cimport uint8_t


cdef inline void or_four(
    uint8_t* result, const uint8_t* a, const uint8_t* b, const uint8_t* c, const uint8_t* d, Py_ssize_t size
) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(size):
        result[at] |= a[at] | b[at] | c[at] | d[at]


def or_shifted(uint8_t[::1] result, const uint8_t[::1] source, list offsets):
    """`result |= source[offset : offset + len(result)]` for each offset."""
    cdef const uint8_t* starts[4]
    cdef Py_ssize_t first, slot, offset, count = len(offsets)
    for first in range(0, count, 4):
        for slot in range(min(4, count - first)):
            offset = offsets[first + slot]
            if not 0 <= offset <= source.shape[0] - result.shape[0]:
                raise IndexError("an offset lies outside the source")
            starts[slot] = &source[offset]
        with nogil:
            # Repeated arguments let the compiler drop loads.
            if count - first == 1:
                or_four(&result[0], starts[0], starts[0], starts[0], starts[0], result.shape[0])
            elif count - first == 2:
                or_four(&result[0], starts[0], starts[1], starts[0], starts[1], result.shape[0])
            elif count - first == 3:
                or_four(&result[0], starts[0], starts[1], starts[2], starts[0], result.shape[0])
            else:
                or_four(&result[0], starts[0], starts[1], starts[2], starts[3], result.shape[0])
