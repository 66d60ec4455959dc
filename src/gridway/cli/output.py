"""Standard output, set up so that no failed write goes unnoticed."""

import codecs
import errno
import io
import os
import sys
from typing import Any, TextIO

STDOUT = 1
SPELLED_OUT = "gridway.spelled_out"


class _NamedOutput(io.FileIO):
    """Its errors say that they are about standard output."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL and os.name == "nt":  # Its word for a pipe that nobody reads.
                raise BrokenPipeError from None
            cause = "it is not open for writing" if error.errno == errno.EBADF else error.strerror
            raise OSError(error.errno, cause, "<stdout>") from None


def _spelled_out(error: UnicodeError) -> tuple[str, int]:
    """For what an encoding lacks: an x in a size such as 3×4, and else an escape."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end].replace("×", "x")
    return lacking.encode("ascii", "backslashreplace").decode(), error.end


def is_legacy_console() -> bool:
    """Whether this is Windows's old console. It claims to take any character, but its fonts lack most arrows."""
    if sys.platform != "win32":
        return False
    from rich.console import detect_legacy_windows

    return detect_legacy_windows()


def prepare_output() -> None:
    """Make a short write or a closed output an error, and spell out a character that cannot be encoded."""
    codecs.register_error(SPELLED_OUT, _spelled_out)
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(errors=SPELLED_OUT)
    given = sys.stdout
    if given is None:
        # Writes to this fail, while a command that prints nothing still works. No other file can take the number.
        _point_at_nothing(STDOUT, os.O_RDONLY)
    elif given.isatty() or given is not sys.__stdout__:
        if isinstance(given, io.TextIOWrapper):
            given.reconfigure(errors=SPELLED_OUT)
        return
    # With PYTHONUNBUFFERED, Python has no BufferedWriter, and only that goes on after a short write.
    sys.stdout = io.TextIOWrapper(
        io.BufferedWriter(_NamedOutput(STDOUT, "w", closefd=False)),
        encoding=getattr(given, "encoding", "utf-8"),
        errors=SPELLED_OUT,
        line_buffering=getattr(given, "write_through", False),
    )


def drop(stream: TextIO) -> None:
    """Give Python's last flush somewhere to go, or it would report the failed write again and exit with 120."""
    _point_at_nothing(stream.fileno(), os.O_WRONLY)


def _point_at_nothing(descriptor: int, mode: int) -> None:
    if (nothing := os.open(os.devnull, mode)) != descriptor:
        os.dup2(nothing, descriptor)
        os.close(nothing)
