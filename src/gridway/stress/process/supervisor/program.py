"""One run of a program: the limits and what is kept of its output, which are the same on every system."""

import time
from abc import ABC, abstractmethod

MAX_OUTPUT = 65_536
MAX_PROCESSES = 200
SECONDS_BETWEEN_LOOKS = 0.025
SECONDS_TO_STOP = 2  # A process that changed its user cannot be killed.
MEGABYTE = 2**20


class Program(ABC):
    """Its input is a file, so it may read all, some or none of it."""

    def __init__(self, most_output: int) -> None:
        self.most_output, self.output, self.errors = most_output, bytearray(), bytearray()
        self.status: int | None = None
        self.peak_bytes = 0

    def watch(self, seconds: float, megabytes: float) -> str | None:
        """Wait until the program ends, or else name the limit that it passed."""
        deadline, next_look = time.monotonic() + seconds, time.monotonic() + SECONDS_BETWEEN_LOOKS
        while True:
            self._wait(max(0, min(deadline, next_look) - time.monotonic()))
            if self.status is not None:
                return None
            if len(self.output) > self.most_output:
                return "output"
            if time.monotonic() >= deadline:
                return "time"
            if time.monotonic() >= next_look:
                family = self._family()
                self.peak_bytes = max(self.peak_bytes, sum(family.values()))
                if len(family) > MAX_PROCESSES:
                    return "processes"
                if self.peak_bytes > megabytes * MEGABYTE:
                    return "memory"
                next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS

    @abstractmethod
    def stop(self) -> None:
        """End the program and all that it started, and take what is left in its pipes."""

    @abstractmethod
    def _wait(self, seconds: float) -> None:
        """Wait at most this long, and set `status` if the program has ended. Exit if gridway has gone."""

    @abstractmethod
    def _family(self) -> dict[int, int]:
        """The resident bytes of the program and of each process that it started, by their IDs."""

    def _keep_output(self, chunk: bytes) -> None:
        self.output += chunk[: self.most_output + 1 - len(self.output)]

    def _keep_errors(self, chunk: bytes) -> None:
        """The end is where a traceback is."""
        self.errors = (self.errors + chunk)[-MAX_OUTPUT:]
