"""A small process that runs a program within limits, and leaves nothing of it behind.

It is run as a script and uses the standard library alone. Each line of its input is a JSON request, and gets
one line in reply. It stands between gridway and the program for three reasons: a child's peak memory
counts its parent's, so the parent must be small; on Linux it adopts every orphan of the program, however that
was detached; and when gridway ends in any way, its input closes and it stops the program.
"""

import ctypes
import json
import os
import resource
import select
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from typing import IO, Any

MOST_OUTPUT = 65_536
MOST_PROCESSES = 200
SECONDS_BETWEEN_LOOKS = 0.025
MEGABYTE = 2**20
PR_SET_CHILD_SUBREAPER = 36
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


def descendants() -> dict[int, int]:
    """The resident bytes of each process below this one. With no /proc, none are found."""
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


class Program:
    """One run. Its input is a file, so it may read all, some or none of it."""

    def __init__(self, words: list[str], stdin: IO[bytes]) -> None:
        (self.stdout, stdout_end), (self.stderr, stderr_end) = os.pipe(), os.pipe()
        self.written = {self.stdout: b"", self.stderr: b""}
        self.open_pipes = {self.stdout, self.stderr}
        self.status: int | None = None
        self.peak_bytes = 0
        with open(stdout_end, "wb"), open(stderr_end, "wb"):
            ends = stdin.fileno(), stdout_end, stderr_end
            self.id = os.posix_spawnp(
                words[0],
                words,
                os.environ,
                file_actions=[(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(ends)],
                setpgroup=0,
                setsigdef=[signal.SIGPIPE, signal.SIGXFSZ],
            )

    def watch(self, seconds: float, megabytes: float, wakeup: int) -> str | None:
        """Wait until the program ends, or else name the limit that it passed."""
        deadline, next_look = time.monotonic() + seconds, time.monotonic() + SECONDS_BETWEEN_LOOKS
        while True:
            wait = max(0, min(deadline, next_look) - time.monotonic())
            for pipe in select.select([0, wakeup, *self.open_pipes], [], [], wait)[0]:
                if pipe == 0:
                    raise SystemExit
                if pipe == wakeup:
                    os.read(wakeup, 4096)
                else:
                    self._read(pipe)
            self._reap()
            if self.status is not None:
                return None
            if len(self.written[self.stdout]) > MOST_OUTPUT:
                return "output"
            if time.monotonic() >= deadline:
                return "time"
            if time.monotonic() >= next_look:
                family = descendants()
                self.peak_bytes = max(self.peak_bytes, sum(family.values()))
                if len(family) > MOST_PROCESSES:
                    return "processes"
                if self.peak_bytes > megabytes * MEGABYTE:
                    return "memory"
                next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS

    def stop(self) -> None:
        """End the program and all that it started, and take what is left in its pipes."""
        with suppress(OSError):
            os.killpg(self.id, signal.SIGKILL)
        deadline = time.monotonic() + 2  # A process that changed its user cannot be killed.
        while self._reap() and time.monotonic() < deadline:
            for process in descendants():
                with suppress(OSError):
                    os.kill(process, signal.SIGKILL)
            time.sleep(0.001)
        for pipe in self.written:
            if select.select([pipe], [], [], 0)[0]:
                self._read(pipe)
            os.close(pipe)

    def _read(self, pipe: int) -> None:
        """Keep the start of the output, and the end of the errors, where a traceback is."""
        chunk = os.read(pipe, MEGABYTE)
        if not chunk:
            self.open_pipes.discard(pipe)
        so_far = self.written[pipe] + chunk
        self.written[pipe] = so_far[: MOST_OUTPUT + 1] if pipe == self.stdout else so_far[-MOST_OUTPUT:]

    def _reap(self) -> bool:
        """Collect the children that have ended, and tell whether any still runs."""
        while True:
            try:
                process, status, usage = os.wait4(-1, os.WNOHANG)
            except ChildProcessError:
                return False
            if not process:
                return True
            self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * PEAK_UNIT)
            if process == self.id:
                self.status = os.waitstatus_to_exitcode(status)


@contextmanager
def own_folder(text: str, input_file: str | None, output_file: str | None) -> Iterator[None]:
    """Work in a folder of links to all in the current one, so that named files harm neither it nor another run."""
    home = os.getcwd()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):
        if input_file:
            with open(input_file, "wb") as file:
                file.write(text.encode())
        for name in set(os.listdir(home)) - {input_file, output_file}:
            with suppress(FileExistsError):  # Where letter case does not count, it is the input.
                os.symlink(os.path.join(home, name), name)
        yield


def written_to(name: str) -> bytes:
    if not os.path.isfile(name):
        return b""
    with open(name, "rb") as file:
        return file.read(MOST_OUTPUT + 1)


def run(
    words: list[str], text: str, files: list[str | None], seconds: float, megabytes: float, wakeup: int
) -> dict[str, Any]:
    """Give the fields of a `Run`, or the reason why the program cannot start."""
    with ExitStack() as stack:
        stdin = stack.enter_context(tempfile.TemporaryFile())
        stdin.write(text.encode())
        stdin.seek(0)
        os.utime(stdin.fileno(), (0, 0))
        try:
            if any(files):
                words = [os.path.abspath(word) if word.startswith("../") else word for word in words]
                stack.enter_context(own_folder(text, *files))
            program = Program(words, stdin)
        except OSError as error:
            return {"error": error.strerror}
        started = time.monotonic()
        try:
            passed = program.watch(seconds, megabytes, wakeup)
            elapsed = time.monotonic() - started
        finally:
            program.stop()
        output, errors = program.written.values()
        if files[1]:
            output, errors = written_to(files[1]), output + errors
        # Reading through /dev/stdin or a memory map moves only the time of access.
        has_read_input = os.lseek(stdin.fileno(), 0, os.SEEK_CUR) > 0 or os.fstat(stdin.fileno()).st_atime > 0
    return {
        "output": output[:MOST_OUTPUT].decode(errors="backslashreplace"),
        "errors": errors.decode(errors="backslashreplace"),
        "status": None if passed else program.status,
        "stopped_for": passed or ("output" if len(output) > MOST_OUTPUT else None),
        "seconds": elapsed,
        "megabytes": program.peak_bytes / MEGABYTE,
        "has_read_input": has_read_input,
    }


def main() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # Shrinking a crash would write hundreds of core files.
    wakeup, wakeup_end = os.pipe()
    os.set_blocking(wakeup_end, False)
    signal.set_wakeup_fd(wakeup_end, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for request in sys.stdin:
        print(json.dumps(run(**json.loads(request), wakeup=wakeup)), flush=True)


if __name__ == "__main__":
    main()
