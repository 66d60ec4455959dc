"""Input reading that the contest problems share. It follows the strict rules of the contests."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from gridway.base.errors import ArgumentError, FormatError
from gridway.base.limits import check_size
from gridway.puzzle.text.lines import Line, collect_rows
from gridway.search.choice.waves import four_way_steps

NO_ROUTE = -1

# Reports an error that does not stop the reading.
Warn = Callable[[FormatError], None]
# Turns input lines into output lines, one case at a time. Raises `FormatError` if it cannot read further.
Judge = Callable[[Iterable[Line], Warn], Iterator[str]]
Rows = str | Iterable[Iterable[str]]

# int() alone would also take "1_0" and digits of other scripts, and fails on thousands of digits.
COUNT = re.compile(r"\+?[0-9]{1,100}")


def first_of(lines: Iterator[Line]) -> Line:
    """Return the first line or word of an input, or raise `FormatError` if the input is empty."""
    first = next(lines, None)
    if first is None:
        raise FormatError("the input is empty", 1)
    return first


def as_answer(distance: float) -> int:
    """Convert a distance to an int, with -1 for infinity."""
    return NO_ROUTE if math.isinf(distance) else int(distance)


@dataclass(frozen=True)
class Alphabet:
    """The characters of a problem's maps.

    Attributes:
        marks: The characters that occur exactly once, in route order, each with its name.
    """

    marks: dict[str, str]
    floor: str
    wall: str

    def steps(self, rows: list[Line], width: int) -> int:
        """Return the fewest steps that visit the marks in order. Raise `FormatError` for the first broken rule."""
        for line, text in rows:
            if len(text) != width:
                if line != rows[0][0]:  # A title or a size above the rows may have set the width.
                    self._check_characters(rows[0][1].encode("ascii", "replace"), rows, width)
                raise FormatError(f"the row's width is {len(text)}, not {width}", line)
        # Each non-ASCII character becomes one "?", so that indices still match cells.
        cells = "".join([text for _, text in rows]).encode("ascii", "replace")
        self._check_characters(cells, rows, width)
        marked = [self._find(mark, cells, rows, width) for mark in self.marks]
        walls = np.frombuffer(cells, np.uint8).reshape(-1, width) == ord(self.wall)
        check_size(walls.shape)
        # The parts between marks are independent, so each can be searched separately.
        return as_answer(four_way_steps(walls, marked))

    def fast_steps(self, rows: str, width: int) -> int | None:
        """A fast version of `steps` for rows that each end in a newline. Returns None if any rule is broken."""
        codes = np.frombuffer(rows.encode("ascii", "replace"), np.uint8)
        marked, walls = [rows.find(mark) for mark in self.marks], codes == ord(self.wall)
        walls[width :: width + 1] = True
        known = np.count_nonzero(walls) + sum(np.count_nonzero(codes == ord(floor)) for floor in self.floor)
        if -1 in marked or known + len(marked) != len(codes):
            return None
        return as_answer(four_way_steps(walls.reshape(-1, width + 1), marked))

    def _check_characters(self, cells: bytes, rows: list[Line], width: int) -> None:
        known = "".join(self.marks) + self.floor + self.wall
        if unknown := cells.translate(None, known.encode()):
            row, col = divmod(cells.index(unknown[0]), width)
            line, text = rows[row]
            raise FormatError(f"character {text[col]!r} in column {col + 1} is not one of {' '.join(known)}", line)

    def _find(self, mark: str, cells: bytes, rows: list[Line], width: int) -> int:
        name = f"{self.marks[mark]} {mark}"
        first = cells.find(ord(mark))
        if first < 0:
            raise FormatError(f"the maze has no {name}", rows[0][0] if rows else None)
        second = cells.find(ord(mark), first + 1)
        if second >= 0:
            raise FormatError(f"the maze has more than one {name}", rows[second // width][0])
        return first


def numbered_rows(rows: Rows) -> list[Line]:
    """Return the rows with line numbers, without surrounding white space and without blank rows at either end."""
    try:
        given = rows.splitlines() if isinstance(rows, str) else rows
        texts = (row if isinstance(row, str) else "".join(row) for row in given)
        lines = collect_rows(enumerate(map(str.strip, texts), 1))
    except TypeError:
        raise ArgumentError("rows must be a list of strings, one per row") from None
    filled = [number for number, text in lines if text]
    return lines[filled[0] - 1 : filled[-1]] if filled else []


def unspaced(text: str) -> str:
    """Remove the white space from a row if it separates every cell. Return any other row unchanged."""
    words = text.split()
    closed = "".join(words)
    return closed if len(closed) == len(words) else text
