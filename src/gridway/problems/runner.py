"""The runner problem: the fewest steps from S to E, moving up, down, left and right."""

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
    """Return the minimum number of steps from `S` to `E`, moving up, down, left and right.

    Args:
        rows: The map, one string per row. It has one `S` and one `E`. `.` and `-` are floor, and `#` is a wall.

    Returns:
        The number of steps, or -1 if there is no route. As the problem statement requires, an invalid map also
        gives -1: `S` or `E` is missing or repeated, a character is unknown, or the rows differ in width.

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
        raise FormatError(f"expected only the number of cases, found {quoted(count)}", count_line)
    total = int(count)
    size = read_ahead = None
    for case in range(1, total + 1):
        header = read_ahead or next(filled, None)
        if header is None:
            raise FormatError(
                f"the input is incomplete: it has {case - 1} of the {total} cases that this line declares", count_line
            )
        size = _read_size(header, case, previous=size)
        if (steps := _fast_answer(lines, size)) is not None:
            read_ahead = None
            yield str(steps)
            continue
        rows, read_ahead = _read_rows(filled, size, case)
        try:
            steps = _ALPHABET.steps(rows, size.width)
        except FormatError as error:
            warn(FormatError(f"case {case}: {error.cause}, so the answer is -1", error.line or size.line))
            steps = NO_ROUTE
        yield str(steps)
    if extra := read_ahead or next(filled, None):
        line, text = extra
        if not _SIZE.fullmatch(text):
            raise FormatError(f"expected the end of the input, found {_quote_extra_line(text, total, size)}", line)
        warn(FormatError(f"extra cases are ignored, because line {count_line} declares only {total}", line))


def _fast_answer(lines: Iterable[Line], size: _Size) -> int | None:
    """Answer a case by reading its rows in one block. Return None unless it follows every rule exactly."""
    if not isinstance(lines, LineReader) or (rows := lines.peek(size.height, size.width)) is None:
        return None
    if (steps := _ALPHABET.fast_steps(rows, size.width)) is not None:
        lines.skip(size.height, size.width)
    return steps


def _read_size(header: Line, case: int, previous: _Size | None) -> _Size:
    line, text = header
    found = _SIZE.fullmatch(text)
    if not found:
        raise FormatError(
            f"expected the size N M of case {case}, found {_quote_extra_line(text, case - 1, previous)}", line
        )
    height, width = int(found[1]), int(found[2])
    if height > MAX_ROWS or height * width > MAX_CELLS:
        limit = f"{MAX_ROWS:,} rows or {MAX_CELLS:,} cells"
        raise LimitError(f"line {line}: case {case}: {height}×{width} is past the limit of {limit}")
    # The rows of a map with no width are blank, so there are none to read.
    return _Size(height if width else 0, width, line)


def _quote_extra_line(text: str, case: int, size: _Size | None) -> str:
    """Quote an unexpected line after a case, with an explanation if it looks like an extra row."""
    if size is None or len(unspaced(text)) != size.width:
        return quoted(text)
    return f"{quoted(text)}; case {case} was answered from the {size.height} rows given on line {size.line}"


def _read_rows(filled: Iterator[Line], size: _Size, case: int) -> tuple[list[Line], Line | None]:
    """Read a case's rows, and the next case's size if that had to be read to find their end.

    A row of the wrong width decides the answer, so only that row is returned.
    Blank lines are ignored, unless the case reaches its height only by counting them as rows.
    """
    rows: list[Line] = []
    bad_row, width = None, size.width
    for row in islice(filled, size.height):
        text = row[1]
        if text[-1].isdigit() and _SIZE.fullmatch(text):
            return [_blank_row(rows, size, case, following=row)], row
        if len(text) != width:
            text = unspaced(text)
            if len(text) != width:
                bad_row, text = bad_row or row, ""
            row = row[0], text
        rows.append(row)
    if len(rows) < size.height:
        return [_blank_row(rows, size, case, following=None)], None
    return [bad_row] if bad_row else rows, None


def _blank_row(rows: list[Line], size: _Size, case: int, following: Line | None) -> Line:
    """Return the blank line that takes the place of a missing row, or raise `FormatError` if there is none."""
    last_line = rows[-1][0] if rows else size.line
    if last_line - size.line == size.height:
        return next((line, "") for line, row in enumerate(rows, size.line + 1) if line != row[0])
    raise FormatError(
        f"case {case} is incomplete: it has {len(rows)} of the {size.height} rows given on line {size.line}",
        following[0] if following else last_line,
    )
