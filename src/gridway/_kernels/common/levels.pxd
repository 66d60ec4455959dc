# Levels: the bucket numbers of totals that are measured in bucket widths.
#
# Adding 2**52 rounds a double to an integer, which its low bits then hold. Larger totals keep their order in the same
# bits. So levels never overflow, and buckets that are far too narrow only make a search settle cells one by one.

from libc.stdint cimport int64_t
from libc.string cimport memcpy

cdef extern from *:
    const double ROUNDER "4503599627370496.0"
    const int64_t ROUNDER_BITS "0x4330000000000000LL"


cdef inline int64_t level_of(double widths) noexcept nogil:
    cdef int64_t bits = 0
    widths += ROUNDER
    memcpy(&bits, &widths, sizeof(bits))
    return bits - ROUNDER_BITS


cdef inline double least_in_level(int64_t level) noexcept nogil:
    """Return the smallest total in a level, to within rounding."""
    cdef double widths = 0
    level += ROUNDER_BITS
    memcpy(&widths, &level, sizeof(level))
    return max(widths - ROUNDER - 0.5, 0)
