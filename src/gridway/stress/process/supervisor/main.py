"""Answers each request with one run."""

import json
import os
import sys
import tempfile
import time
from contextlib import ExitStack, chdir
from typing import Any

from .program import MEGABYTE

if sys.platform == "win32":
    from .windows import NativeProgram, lend_folder, take_charge
else:
    from .posix import NativeProgram, lend_folder, take_charge

# Reading through /dev/stdin or a memory map moves only the time of access.
SEES_ACCESS = os.utime in os.supports_fd


def run(
    words: list[str], text: str, files: list[str | None], seconds: float, megabytes: float, most_output: int
) -> dict[str, Any]:
    """Give the fields of a `Run`, or the reason why the program cannot start."""
    with ExitStack() as stack:
        stdin = stack.enter_context(tempfile.TemporaryFile())
        stdin.write(text.encode())
        stdin.seek(0)
        if SEES_ACCESS:
            os.utime(stdin.fileno(), (0, 0))
        try:
            if any(files):
                words = move_to_own_folder(stack, words, text, *files)
            program = NativeProgram(words, stdin, most_output)
        except OSError as error:
            return {"error": error.strerror}
        started = time.monotonic()
        try:
            passed = program.watch(seconds, megabytes)
            elapsed = time.monotonic() - started
        finally:
            program.stop()
        output, errors = bytes(program.output), bytes(program.errors)
        if files[1]:
            output, errors = written_to(files[1], most_output + 1), output + errors
        was_accessed = SEES_ACCESS and os.fstat(stdin.fileno()).st_atime > 0
        has_read_input = was_accessed or os.lseek(stdin.fileno(), 0, os.SEEK_CUR) > 0
    return {
        "output": as_text(output[:most_output]),
        "errors": as_text(errors),
        "status": None if passed else program.status,
        "stopped_for": passed or ("output" if len(output) > most_output else None),
        "seconds": elapsed,
        "megabytes": program.peak_bytes / MEGABYTE,
        "has_read_input": has_read_input,
    }


def move_to_own_folder(stack: ExitStack, words: list[str], text: str, *files: str | None) -> list[str]:
    """So that named files harm neither the user's folder nor another run. Gives the command to use there."""
    home = os.getcwd()
    stack.enter_context(chdir(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))))
    if files[0]:
        with open(files[0], "wb") as file:
            file.write(text.encode())
    return lend_folder(home, words, set(files))


def written_to(name: str, most: int) -> bytes:
    if not os.path.isfile(name):
        return b""
    with open(name, "rb") as file:
        return file.read(most)


def as_text(written: bytes) -> str:
    return written.decode(errors="backslashreplace").replace(os.linesep, "\n")


def main() -> None:
    take_charge()
    for request in sys.stdin:
        print(json.dumps(run(**json.loads(request))), flush=True)
