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
    from .windows import NativeProgram, set_up_supervisor, share_folder
else:
    from .posix import NativeProgram, set_up_supervisor, share_folder

# Reading through /dev/stdin or a memory map changes the access time, but not the file position.
SEES_ACCESS = os.utime in os.supports_fd


def run(
    words: list[str], text: str, files: list[str | None], seconds: float, megabytes: float, max_output: int
) -> dict[str, Any]:
    """Run the program once. Return the fields of a `Run`, or the reason why it cannot start."""
    with ExitStack() as stack:
        stdin = stack.enter_context(tempfile.TemporaryFile())
        stdin.write(text.encode())
        stdin.seek(0)
        if SEES_ACCESS:
            os.utime(stdin.fileno(), (0, 0))
        try:
            if any(files):
                words = move_to_own_folder(stack, words, text, *files)
            program = NativeProgram(words, stdin, max_output)
        except OSError as error:
            return {"error": error.strerror}
        started = time.monotonic()
        try:
            exceeded = program.watch(seconds, megabytes)
            elapsed = time.monotonic() - started
        finally:
            program.stop()
        output, errors = bytes(program.output), bytes(program.errors)
        if files[1]:
            output, errors = read_output_file(files[1], max_output + 1), output + errors
        was_accessed = SEES_ACCESS and os.fstat(stdin.fileno()).st_atime > 0
        has_read_input = was_accessed or os.lseek(stdin.fileno(), 0, os.SEEK_CUR) > 0
    return {
        "output": as_text(output[:max_output]),
        "errors": as_text(errors),
        "status": None if exceeded else program.status,
        "stopped_for": exceeded or ("output" if len(output) > max_output else None),
        "seconds": elapsed,
        "megabytes": program.peak_bytes / MEGABYTE,
        "has_read_input": has_read_input,
    }


def move_to_own_folder(stack: ExitStack, words: list[str], text: str, *files: str | None) -> list[str]:
    """Change to a temporary folder, so that named files affect no other files. Return the command to use there."""
    home = os.getcwd()
    stack.enter_context(chdir(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))))
    if files[0]:
        with open(files[0], "wb") as file:
            file.write(text.encode())
    return share_folder(home, words, set(files))


def read_output_file(name: str, max_bytes: int) -> bytes:
    if not os.path.isfile(name):
        return b""
    with open(name, "rb") as file:
        return file.read(max_bytes)


def as_text(written: bytes) -> str:
    return written.decode(errors="backslashreplace").replace(os.linesep, "\n")


def main() -> None:
    set_up_supervisor()
    for request in sys.stdin:
        print(json.dumps(run(**json.loads(request))), flush=True)
