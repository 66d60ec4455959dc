"""The platform-independent part of running a program: checking its limits and collecting its output."""

import time
from abc import ABC, abstractmethod

MAX_OUTPUT = 65_536
MAX_PROCESSES = 200
POLL_SECONDS = 0.025
SECONDS_TO_STOP = 2  # A process that changed its user cannot be killed.
MEGABYTE = 2**20


class Program(ABC):
    """One run of a program. Its input is a file, so it may read all, some or none of it."""

    def __init__(self, max_output: int) -> None:
        self.max_output, self.output, self.errors = max_output, bytearray(), bytearray()
        self.status: int | None = None
        self.peak_bytes = 0

    def watch(self, seconds: float, megabytes: float) -> str | None:
        """Wait until the program ends and return None, or return the name of the limit that it exceeded."""
        deadline, next_poll = time.monotonic() + seconds, time.monotonic() + POLL_SECONDS
        while True:
            self._wait(max(0, min(deadline, next_poll) - time.monotonic()))
            if self.status is not None:
                return None
            if len(self.output) > self.max_output:
                return "output"
            if time.monotonic() >= deadline:
                return "time"
            if time.monotonic() >= next_poll:
                processes = self._memory_by_process()
                self.peak_bytes = max(self.peak_bytes, sum(processes.values()))
                if len(processes) > MAX_PROCESSES:
                    return "processes"
                if self.peak_bytes > megabytes * MEGABYTE:
                    return "memory"
                next_poll = time.monotonic() + POLL_SECONDS

    @abstractmethod
    def stop(self) -> None:
        """Stop the program and every process that it started, and read what is left in its pipes."""

    @abstractmethod
    def _wait(self, seconds: float) -> None:
        """Wait at most this long, and set `status` if the program has ended. Exit if gridway has exited."""

    @abstractmethod
    def _memory_by_process(self) -> dict[int, int]:
        """Return the resident bytes of the program and of each process that it started, by process ID."""

    def _keep_output(self, chunk: bytes) -> None:
        self.output += chunk[: self.max_output + 1 - len(self.output)]

    def _keep_errors(self, chunk: bytes) -> None:
        """Keep only the end of standard error, where a traceback would be."""
        self.errors = (self.errors + chunk)[-MAX_OUTPUT:]
