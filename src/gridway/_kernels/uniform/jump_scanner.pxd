from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from gridway._kernels.common.move_table cimport MoveTable, Step
from gridway._kernels.common.searcher cimport Searcher
from gridway._kernels.uniform.exit_grid cimport WAYS, ExitGrid

cdef enum:
    PARTS = 256

# Where the bits of a way lie in the planes.
cdef struct Frame:
    int64_t origin, per_row, per_col
    int64_t stride  # Of a step.
    int word  # 0 or SLANT.


cdef class JumpScanner(Searcher):
    cdef MoveTable table
    cdef ExitGrid grid
    cdef const Step* steps_by_way[WAYS]
    cdef uint64_t* planes
    cdef uint64_t* events
    cdef Frame frames[WAYS]
    cdef uint8_t* unusual_near  # By place, how many cells of unusual cost its 3×3 block has. NULL if none may.
    cdef double usual_cost
    cdef int64_t shortfall  # The sum of how far cheap cells fall below the usual cost, in PARTS of it, rounded up.


cdef inline int64_t bit_of(const Frame* frame, int32_t row, int32_t col) noexcept nogil:
    return frame.origin + row * frame.per_row + col * frame.per_col
