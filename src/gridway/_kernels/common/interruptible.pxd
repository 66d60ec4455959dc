# Long loops count their work, and periodically take the GIL to check for Ctrl-C.

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

cdef enum:
    WORK_BETWEEN_POLLS = 1 << 22

cdef struct Meter:
    int64_t work
    bint cancelled  # Only the main thread receives signals. It then cancels its workers.


cdef inline int poll(Meter* meter) except -1 nogil:
    meter.work = 0
    with gil:
        if meter.cancelled:
            raise KeyboardInterrupt
        PyErr_CheckSignals()
    return 0


cdef inline int spend(Meter* meter, int64_t work) except -1 nogil:
    """Add work, measured in moves tried, and check for an interrupt if enough has been done."""
    meter.work += work
    return poll(meter) if meter.work > WORK_BETWEEN_POLLS else 0
