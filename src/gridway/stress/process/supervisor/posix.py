"""Runs a program on Linux or macOS. On Linux the supervisor adopts orphan processes, and finds them in /proc."""

import ctypes
import os
import resource
import select
import signal
import sys
import time
from contextlib import suppress
from functools import cache
from typing import IO

from .program import MEGABYTE, SECONDS_TO_STOP, Program

assert sys.platform != "win32"

PR_SET_CHILD_SUBREAPER = 36
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


@cache
def set_up_supervisor() -> int:
    """Set up this process as a supervisor. Return a pipe that becomes readable when a child ends."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # Shrinking a crash would write hundreds of core files.
    wakeup, wakeup_end = os.pipe()
    os.set_blocking(wakeup_end, False)
    signal.set_wakeup_fd(wakeup_end, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return wakeup


class NativeProgram(Program):
    def __init__(self, words: list[str], stdin: IO[bytes], max_output: int) -> None:
        super().__init__(max_output)
        self._wakeup = set_up_supervisor()
        (stdout, stdout_end), (stderr, stderr_end) = os.pipe(), os.pipe()
        self._collectors = {stdout: self._keep_output, stderr: self._keep_errors}
        self._open_pipes = {stdout, stderr}
        with open(stdout_end, "wb"), open(stderr_end, "wb"):
            descriptors = stdin.fileno(), stdout_end, stderr_end
            self._id = os.posix_spawnp(
                words[0],
                words,
                os.environ,
                file_actions=[(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(descriptors)],
                setpgroup=0,
                setsigdef=[signal.SIGPIPE, signal.SIGXFSZ],
            )

    def stop(self) -> None:
        with suppress(OSError):
            os.killpg(self._id, signal.SIGKILL)
        deadline = time.monotonic() + SECONDS_TO_STOP
        while self._reap() and time.monotonic() < deadline:
            for process in self._memory_by_process():
                with suppress(OSError):
                    os.kill(process, signal.SIGKILL)
            time.sleep(0.001)
        for pipe in self._collectors:
            if select.select([pipe], [], [], 0)[0]:
                self._read(pipe)
            os.close(pipe)

    def _wait(self, seconds: float) -> None:
        for pipe in select.select([0, self._wakeup, *self._open_pipes], [], [], seconds)[0]:
            if pipe == 0:
                raise SystemExit
            if pipe == self._wakeup:
                os.read(pipe, 4096)
            else:
                self._read(pipe)
        self._reap()

    def _memory_by_process(self) -> dict[int, int]:
        """Find the processes in /proc. Without /proc, the result is empty."""
        children: dict[int, list[tuple[int, int]]] = {}
        for name in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else []):
            with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb", buffering=0) as file:
                # The second field is the program's name in brackets, and may hold anything.
                fields = file.read().rpartition(b")")[2].split()
                children.setdefault(int(fields[1]), []).append((int(name), int(fields[21]) * resource.getpagesize()))
        found = children.pop(os.getpid(), [])
        for process, _ in found:
            found += children.pop(process, [])
        return dict(found)

    def _read(self, pipe: int) -> None:
        if chunk := os.read(pipe, MEGABYTE):
            self._collectors[pipe](chunk)
        else:
            self._open_pipes.discard(pipe)

    def _reap(self) -> bool:
        """Collect the children that have ended, and return whether any is still running."""
        while True:
            try:
                process, status, usage = os.wait4(-1, os.WNOHANG)
            except ChildProcessError:
                return False
            if not process:
                return True
            self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * PEAK_UNIT)
            if process == self._id:
                self.status = os.waitstatus_to_exitcode(status)


def share_folder(home: str, words: list[str], taken: set[str | None]) -> list[str]:
    """Link the files of `home` into the current folder, except those in `taken`. Return the command to use."""
    for name in set(os.listdir(home)) - taken:
        with suppress(FileExistsError):  # On a case-insensitive file system, this name is the input file.
            os.symlink(os.path.join(home, name), name)
    return [os.path.normpath(os.path.join(home, word)) if word.startswith("../") else word for word in words]
