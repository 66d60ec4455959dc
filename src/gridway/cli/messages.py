"""Input, warnings, errors and exit statuses, shared by all commands."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn, TextIO

from gridway.base import shell
from gridway.base.errors import GridwayError, message_of
from gridway.cli.output import discard_output

NEGATIVE_FINDING = 1
BAD_INPUT = 2
# The statuses that a shell reports for a process killed by SIGINT and by SIGPIPE.
INTERRUPTED = 130
PIPE_CLOSED = 141

# Library arguments whose flags have a different name.
FLAGS = {
    "command": "-c",
    "exits": "--goal",
    "keys": "--key",
    "doors": "--door",
    "deadlines": "--deadline",
    "portals": "--portal",
}


def printable(text: str) -> str:
    """Escape control characters, so that text from the user cannot control the terminal."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)


def as_flag(name: str, value: object = None) -> str:
    """Return the flag, with its value, that matches a library argument."""
    if name == "nearest_open":
        return "choose an open cell" + (f", such as {','.join(map(str, value))}" if isinstance(value, tuple) else "")
    if name == "unknown_is_free":
        return f"--unknown {'free' if value else 'wall'}"
    flag = FLAGS.get(name, f"--{name.replace('_', '-')}")
    if isinstance(value, dict):
        return f"{flag} " + ",".join(f"{role}={shell.quote(_legend_value(marks))}" for role, marks in value.items())
    if name == "lines" and isinstance(value, tuple):
        return f"{flag} {value[0]}-{value[1]}"
    if value is False:
        return f"--no-{flag[2:]}"
    if value is None or value is True:
        return flag
    return f"{flag} {shell.quote(','.join(map(str, value)) if isinstance(value, tuple) else str(value))}"


def _legend_value(value: object) -> str:
    return ",".join(f"{key}:{cost}" for key, cost in value.items()) if isinstance(value, dict) else str(value)


def worded(message: object) -> str:
    """Return the text of a message or an error, with flags in place of the library arguments that it mentions."""
    return message_of(message, as_flag) if isinstance(message, GridwayError) else str(message)


def note(message: object, file: str | None = None) -> None:
    """Print a note on standard error, naming the file that it is about."""
    _report("note", message, file)


def warn(message: object, file: str | None = None) -> None:
    """Print a warning, naming the file that it is about."""
    _report("warning", message, file)


def print_error(message: object, file: str | None = None) -> None:
    """Print an error, naming the file that it is about."""
    _report("error", message, file)


def fail(message: object, file: str | None = None) -> NoReturn:
    """Print an error, naming the file that it is about, and exit with status 2."""
    try:
        print(end="", flush=True)
    except OSError:
        discard_output(sys.stdout)
    print_error(message, file)
    raise SystemExit(BAD_INPUT)


@contextmanager
def blaming(file: str) -> Iterator[None]:
    """Turn bad input or a failed read or write inside the block into an error that names the file."""
    try:
        yield
    except GridwayError as error:
        fail(error, file)
    except BrokenPipeError:
        raise
    except OSError as error:
        fail(error.strerror or error, file)


def open_text(file: str) -> TextIO:
    """Open a file, or standard input for `-`.

    Bytes that are not UTF-8 are decoded as surrogates, so that `numbered_lines` can report their line.
    """
    source = 0 if file == "-" else file
    return open(source, encoding="utf-8-sig", errors="surrogateescape", closefd=file != "-")


@contextmanager
def handling_errors() -> Iterator[None]:
    """Turn errors inside the block into a message and an exit status, instead of a traceback."""
    try:
        yield
        print(end="", flush=True)
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None
    except BrokenPipeError:
        discard_output(sys.stdout)
        raise SystemExit(PIPE_CLOSED) from None
    except GridwayError as error:
        fail(error)
    except MemoryError:
        fail("there is not enough memory for this input")
    except OSError as error:
        fail(error.strerror or error, error.filename and str(error.filename))


def _report(kind: str, message: object, file: str | None) -> None:
    print(end="", flush=True)  # Keeps results and messages in order when both go to one place.
    place = "" if file is None else f"{'<stdin>' if file == '-' else file}: "
    if sys.stderr is not None:  # With file=None, print would write to standard output.
        try:
            print(printable(f"gridway: {kind}: {place}{worded(message)}"), file=sys.stderr)
            for line in "\n".join(getattr(message, "__notes__", ())).splitlines():  # For example, compiler output.
                print(printable(line.expandtabs()), file=sys.stderr)
        except OSError:
            discard_output(sys.stderr)
