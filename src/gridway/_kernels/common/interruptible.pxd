# Long loops count their work, and now and then take the GIL to let Ctrl-C through.

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

cdef enum:
    WORK_BETWEEN_POLLS = 1 << 22

cdef struct Meter:
    int64_t work
    bint cancelled  # Signals reach the main thread alone, which then cancels its workers.


cdef inline int poll(Meter* meter) except -1 nogil:
    meter.work = 0
    with gil:
        if meter.cancelled:
            raise KeyboardInterrupt
        PyErr_CheckSignals()
    return 0


cdef inline int spend(Meter* meter, int64_t work) except -1 nogil:
    """Count work, in moves tried."""
    meter.work += work
    return poll(meter) if meter.work > WORK_BETWEEN_POLLS else 0
