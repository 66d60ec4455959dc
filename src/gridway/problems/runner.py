"""The maze runner: the fewest steps from S to E, up, down, left and right."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from gridway.base.errors import FormatError, LimitError
from gridway.base.limits import MAX_CELLS
from gridway.base.wording import quoted
from gridway.problems._line_reader import LineReader
from gridway.problems._reading import (
    COUNT,
    NO_ROUTE,
    Alphabet,
    Rows,
    Warn,
    first_of,
    numbered_rows,
    unspaced,
)
from gridway.puzzle.text.lines import MAX_ROWS, Line

__all__ = ["solve"]

_ALPHABET = Alphabet(marks={"S": "start", "E": "exit"}, floor=".-", wall="#")
_SIZE = re.compile(rf"({COUNT.pattern})[\s,]+({COUNT.pattern})")


class _Size(NamedTuple):
    height: int
    width: int
    line: int


def solve(rows: Rows) -> int:
    """Count the fewest steps from `S` to `E`.

    Args:
        rows: The map, a string a row: `S`, `E`, `.` or `-` for open ground, `#` for a wall.

    Returns:
        The steps, or -1 for no route. As the statement asks, a map that breaks its rules is -1 too:
        no `S` or `E`, two of either, another character, rows of unequal width.

    Raises:
        ArgumentError: The rows are not strings.
        LimitError: The map has too many rows or cells.

    Examples:
        >>> solve(["S#E", "..."])
        4
        >>> solve(["S#E"])
        -1
    """
    lines = numbered_rows(rows)
    try:
        return _ALPHABET.steps(lines, len(lines[0][1]) if lines else 0)
    except FormatError:
        return NO_ROUTE


def answers(lines: Iterable[Line], warn: Warn) -> Iterator[str]:
    """Answer a count and that many cases, each a size and its rows."""
    filled = ((number, text) for number, line in lines if (text := line.strip()))
    count_line, count = first_of(filled)
    if not COUNT.fullmatch(count):
        raise FormatError(f"expected the number of cases alone, found {quoted(count)}", count_line)
    total = int(count)
    size = read_ahead = None
    for case in range(1, total + 1):
        header = read_ahead or next(filled, None)
        if header is None:
            raise FormatError(
                f"the input is cut short: it has {case - 1} of the {total} cases counted here", count_line
            )
        size = _read_size(header, case, previous=size)
        if (steps := _tidy_answer(lines, size)) is not None:
            read_ahead = None
            yield str(steps)
            continue
        rows, read_ahead = _read_rows(filled, size, case)
        try:
            steps = _ALPHABET.steps(rows, size.width)
        except FormatError as fault:
            warn(FormatError(f"case {case}: {fault.cause}, so the answer is -1", fault.line or size.line))
            steps = NO_ROUTE
        yield str(steps)
    if extra := read_ahead or next(filled, None):
        line, text = extra
        if not _SIZE.fullmatch(text):
            raise FormatError(f"expected the end of the input, found {_stray(text, total, size)}", line)
        warn(FormatError(f"extra cases are ignored, since line {count_line} counts only {total}", line))


def _tidy_answer(lines: Iterable[Line], size: _Size) -> int | None:
    """The answer, if the case keeps every rule to the letter. Its rows then need not be taken one by one."""
    if not isinstance(lines, LineReader) or (rows := lines.peek(size.height, size.width)) is None:
        return None
    if (steps := _ALPHABET.tidy_steps(rows, size.width)) is not None:
        lines.skip(size.height, size.width)
    return steps


def _read_size(header: Line, case: int, previous: _Size | None) -> _Size:
    line, text = header
    found = _SIZE.fullmatch(text)
    if not found:
        raise FormatError(f"expected the size N M of case {case}, found {_stray(text, case - 1, previous)}", line)
    height, width = int(found[1]), int(found[2])
    if height > MAX_ROWS or height * width > MAX_CELLS:
        limit = f"{MAX_ROWS:,} rows or {MAX_CELLS:,} cells"
        raise LimitError(f"line {line}: case {case}: {height}×{width} is past the limit of {limit}")
    # The rows of a map with no width are blank, so there are none to read.
    return _Size(height if width else 0, width, line)


def _stray(text: str, case: int, size: _Size | None) -> str:
    """Quote a line that follows a case, saying more if it looks like one more of its rows."""
    if size is None or len(unspaced(text)) != size.width:
        return quoted(text)
    return f"{quoted(text)}; case {case} was answered from the {size.height} rows given on line {size.line}"


def _read_rows(filled: Iterator[Line], size: _Size, case: int) -> tuple[list[Line], Line | None]:
    """Read a case's rows, and the next case's size if that had to be read to find their end.

    A row of the wrong width settles the answer, so it is returned alone.
    Blank lines are mere spacing, unless the case has its height only by counting them as rows.
    """
    rows: list[Line] = []
    misfit, width = None, size.width
    for row in islice(filled, size.height):
        text = row[1]
        if text[-1].isdigit() and _SIZE.fullmatch(text):
            return [_blank_row(rows, size, case, following=row)], row
        if len(text) != width:
            text = unspaced(text)
            if len(text) != width:
                misfit, text = misfit or row, ""
            row = row[0], text
        rows.append(row)
    if len(rows) < size.height:
        return [_blank_row(rows, size, case, following=None)], None
    return [misfit] if misfit else rows, None


def _blank_row(rows: list[Line], size: _Size, case: int, following: Line | None) -> Line:
    """Find the blank line that stands for a missing row, or else refuse the case as cut short."""
    last_line = rows[-1][0] if rows else size.line
    if last_line - size.line == size.height:
        return next((line, "") for line, row in enumerate(rows, size.line + 1) if line != row[0])
    raise FormatError(
        f"case {case} is cut short: it has {len(rows)} of the {size.height} rows given on line {size.line}",
        following[0] if following else last_line,
    )
