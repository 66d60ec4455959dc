"""Set up standard output so that every failed write is reported."""

import codecs
import errno
import io
import os
import sys
from typing import Any, TextIO

STDOUT = 1
ENCODING_HANDLER = "gridway.spelled_out"


class _NamedOutput(io.FileIO):
    """A file whose write errors name standard output."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL and os.name == "nt":  # Windows reports a closed pipe this way.
                raise BrokenPipeError from None
            cause = "it is not open for writing" if error.errno == errno.EBADF else error.strerror
            raise OSError(error.errno, cause, "<stdout>") from None


def _escape_unencodable(error: UnicodeError) -> tuple[str, int]:
    """Handle an encoding error: write × as x, as in 3x4, and escape any other character."""
    assert isinstance(error, UnicodeEncodeError)
    unencodable = error.object[error.start : error.end].replace("×", "x")
    return unencodable.encode("ascii", "backslashreplace").decode(), error.end


def is_legacy_console() -> bool:
    """Return True on the legacy Windows console, which accepts any character but cannot display most arrows."""
    if sys.platform != "win32":
        return False
    from rich.console import detect_legacy_windows

    return detect_legacy_windows()


def prepare_output() -> None:
    """Make a partial write or a closed output an error, and escape characters that cannot be encoded."""
    codecs.register_error(ENCODING_HANDLER, _escape_unencodable)
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(errors=ENCODING_HANDLER)
    given = sys.stdout
    if given is None:
        # Writes fail, but a command that prints nothing still works, and no other file can take the descriptor.
        _redirect_to_devnull(STDOUT, os.O_RDONLY)
    elif given.isatty() or given is not sys.__stdout__:
        if isinstance(given, io.TextIOWrapper):
            given.reconfigure(errors=ENCODING_HANDLER)
        return
    # With PYTHONUNBUFFERED there is no BufferedWriter, which is the only layer that continues after a partial write.
    sys.stdout = io.TextIOWrapper(
        io.BufferedWriter(_NamedOutput(STDOUT, "w", closefd=False)),
        encoding=getattr(given, "encoding", "utf-8"),
        errors=ENCODING_HANDLER,
        line_buffering=getattr(given, "write_through", False),
    )


def discard_output(stream: TextIO) -> None:
    """Redirect a stream to the null device. Otherwise Python's final flush would fail again and exit with 120."""
    _redirect_to_devnull(stream.fileno(), os.O_WRONLY)


def _redirect_to_devnull(descriptor: int, mode: int) -> None:
    if (devnull := os.open(os.devnull, mode)) != descriptor:
        os.dup2(devnull, descriptor)
        os.close(devnull)
