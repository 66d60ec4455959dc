"""The result of running a program on an input, and its verdict."""

import signal
from enum import StrEnum
from typing import Literal, NamedTuple

# The NTSTATUS values with which a solution commonly ends.
_WINDOWS_CRASHES = {
    0xC0000005: "access violation",
    0xC0000094: "integer division by zero",
    0xC00000FD: "stack overflow",
    0xC0000135: "a DLL was not found",
    0xC0000374: "heap corruption",
    0xC0000409: "abort or buffer overflow",
}


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    RE = "RE"
    MLE = "MLE"


class Limits(NamedTuple):
    seconds: float
    megabytes: float


class Run(NamedTuple):
    """What a program did with one input.

    Attributes:
        status: The exit status, a signal's number negated, or None if the program was stopped.
    """

    output: str
    errors: str
    status: int | None
    stopped_for: Literal["time", "memory", "output", "processes"] | None
    seconds: float
    megabytes: float
    has_read_input: bool = True

    def judged(self, expected: str, limits: Limits) -> tuple[Verdict, str]:
        """Return the verdict and a short description of its cause."""
        if self.stopped_for == "processes":
            return Verdict.RE, "stopped for starting too many processes"
        if self.stopped_for == "output":
            return Verdict.WA, "stopped for printing too much output"
        if self.megabytes > limits.megabytes:
            return Verdict.MLE, f"more than {limits.megabytes:g} MB of memory"
        if self.stopped_for == "time" or self.seconds > limits.seconds:
            return Verdict.TLE, f"still running after {limits.seconds:g} s"
        if self.status:
            return Verdict.RE, _ending(self.status)
        if self.output.split() != expected.split():
            return Verdict.WA, "wrong answer"
        return Verdict.AC, "accepted"


def _ending(status: int) -> str:
    if status in _WINDOWS_CRASHES:
        return f"ended by exception 0x{status:08X} ({_WINDOWS_CRASHES[status]})"
    return f"exit status {status}" if status > 0 else f"ended by signal {-status} ({signal.strsignal(-status)})"
