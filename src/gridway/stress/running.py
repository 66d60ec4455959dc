"""Running a program through a keeper process, and the verdict on what it did."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Literal, NamedTuple, Self

from gridway.base.errors import ArgumentError, GridwayError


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

    def judged(self, expected: str, limits: Limits) -> tuple[Verdict, str]:
        """Give the verdict, and a few words on its cause."""
        if self.stopped_for == "processes":
            return Verdict.RE, "stopped for starting too many processes"
        if self.stopped_for == "output":
            return Verdict.WA, "stopped for printing far too much"
        if self.megabytes > limits.megabytes:
            return Verdict.MLE, f"more than {limits.megabytes:g} MB of memory"
        if self.stopped_for == "time" or self.seconds > limits.seconds:
            return Verdict.TLE, f"still running after {limits.seconds:g} s"
        if self.status:
            return Verdict.RE, f"exit status {self.status}" if self.status > 0 else _death(-self.status)
        if self.output.split() != expected.split():
            return Verdict.WA, "wrong answer"
        return Verdict.AC, "accepted"


def _death(number: int) -> str:
    return f"ended by signal {number} ({signal.strsignal(number)})"


class Keeper:
    """Runs one program at a time. Several work side by side if all are started before any is waited for."""

    def __init__(self, words: list[str]) -> None:
        if os.name != "posix":
            raise ArgumentError("gridway stress needs Linux or macOS; on Windows, run it in WSL")
        self._words = words
        # In a session of its own, Ctrl-C cannot end the keeper before it has stopped the program.
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", Path(__file__).with_name("keeper.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(BrokenPipeError):
            self._requests.close()
        self._replies.close()
        self._process.wait()

    def start(self, text: str, limits: Limits) -> None:
        with suppress(BrokenPipeError):  # `wait` tells of a keeper that has gone.
            self._requests.write(json.dumps({"words": self._words, "text": text, **limits._asdict()}).encode() + b"\n")
            self._requests.flush()

    def wait(self) -> Run:
        line = self._replies.readline()
        if not line:
            raise GridwayError("the process that watches the program was killed")
        reply = json.loads(line)
        if "error" in reply:
            raise ArgumentError(f"cannot start {self._words[0]!r}: {reply['error']}{_advice(self._words[0])}")
        return Run(**reply)


def _advice(program: str) -> str:
    if not os.path.isfile(program):
        return ""
    if program.endswith(".py"):
        return f"; try -c 'python3 {program}'"
    if os.access(program, os.X_OK) and os.sep not in program:
        return f"; try -c ./{program}"
    return "; compile it first, or name its interpreter before it"
