"""The layout of an input's lines, such as `cases / rows columns k / grid`, and a parser that follows a layout."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gridway.base.errors import ArgumentError, FormatError, argument
from gridway.base.wording import counted, quoted

WHOLE = re.compile(r"-?(0|[1-9][0-9]{0,18})")
SIZES = ("rows", "columns", "side")
GRID, COUNT, REPEAT = "grid", "cases", "..."

Words = tuple[str, ...]


class CaseText(NamedTuple):
    """One case as it appears in an input: its cells, and its numbers by name."""

    cells: tuple[Words, ...]
    numbers: dict[str, int]

    def size(self, name: str) -> int:
        """The number of `rows` or of `columns`."""
        return len(self.cells) if name == "rows" else len(self.cells[0])


@dataclass(frozen=True)
class InputLayout:
    """The lines of an input.

    Attributes:
        lines: The lines of one case. Each is the names of its numbers, or `grid`.
        is_counted: Whether a count of cases comes first.
        ending: The line that follows the last case, `...` if cases run to the end of the file, or empty.
        separator: The text between the cells of a row.
        gaps: The indices of the lines that are followed by a blank line, with -1 for the count.
    """

    lines: tuple[Words, ...]
    is_counted: bool = False
    ending: Words = ()
    separator: str = ""
    gaps: frozenset[int] = frozenset()

    @classmethod
    def parse(cls, text: str) -> "InputLayout":
        lines = [tuple(line.split()) for line in text.split("/") if line.strip()]
        is_counted = lines[:1] == [(COUNT,)]
        has_ending = bool(lines) and (lines[-1] == (REPEAT,) or all(map(WHOLE.fullmatch, lines[-1])))
        layout = cls(tuple(lines[is_counted : len(lines) - has_ending]), is_counted, lines[-1] if has_ending else ())
        if error := layout._syntax_error():
            example = "'cases / rows columns k / grid' or 'side / grid / 0'"
            raise ArgumentError([argument("layout"), f" {quoted(text)} {error}; it takes lines such as {example}"])
        return layout

    def _syntax_error(self) -> str:
        names = [name for line in self.lines for name in line]
        if (GRID,) not in self.lines:
            return "has no line that is just the word grid, between slashes"
        for place, name in enumerate(names):
            if name == COUNT:
                return "must have the word cases alone on the first line, or not at all"
            if not name.isidentifier() or name == "cells":
                return f"has {quoted(name)}, which cannot name a number"
            if name in names[:place]:
                return f"has {name} twice"
            if name in SIZES and place > names.index(GRID):
                return f"has {name} after the grid, but sizes must come before it"
        if "side" in names and ("rows" in names or "columns" in names):
            return "has side, which is both sizes, as well as rows or columns"
        return "has both a count of cases and a line that ends them" if self.is_counted and self.ending else ""

    def __str__(self) -> str:
        lines = [(COUNT,) if self.is_counted else (), *self.lines, self.ending]
        return " / ".join(" ".join(line) for line in lines if line)

    @property
    def has_many_cases(self) -> bool:
        return self.is_counted or bool(self.ending)

    @property
    def is_square(self) -> bool:
        return any("side" in line for line in self.lines)

    @property
    def others(self) -> list[str]:
        """The names of the numbers that are not sizes."""
        return [name for line in self.lines for name in line if name not in (*SIZES, GRID)]

    def renamed(self, **names: str) -> "InputLayout":
        return replace(self, lines=tuple(tuple(names.get(name, name) for name in line) for line in self.lines))

    def transposed(self) -> "InputLayout":
        """Return this layout with `rows` and `columns` swapped."""
        return self.renamed(rows="columns", columns="rows")

    def write(self, cases: Sequence[CaseText]) -> str:
        lines = [str(len(cases))] if self.is_counted else []
        if -1 in self.gaps:
            lines.append("")
        for cells, others in cases:
            numbers = {**others, "rows": len(cells), "side": len(cells), "columns": len(cells[0])}
            for index, names in enumerate(self.lines):
                if names == (GRID,):
                    lines += map(self.separator.join, cells)
                else:
                    lines.append(" ".join(str(numbers[name]) for name in names))
                if index in self.gaps:
                    lines.append("")
        if self.ending not in ((), (REPEAT,)):
            lines.append(" ".join(self.ending))
        return "\n".join(lines).rstrip("\n") + "\n"


class InputLine(NamedTuple):
    number: int
    words: Words
    precedes_gap: bool


def filled_lines(text: str) -> list[InputLine]:
    words = [tuple(line.split()) for line in text.rstrip().splitlines()]
    return [
        InputLine(index + 1, line, words[index + 1 : index + 2] == [()]) for index, line in enumerate(words) if line
    ]


class LayoutReader:
    """Parses one input with a layout, and raises `FormatError` where the input does not match."""

    def __init__(self, layout: InputLayout, lines: Sequence[InputLine]) -> None:
        self._layout, self._lines, self._place = layout, lines, 0
        self._gaps: set[int] = set()

    def read(self) -> tuple[InputLayout, list[CaseText]]:
        """Return the layout, with the input's blank lines recorded in it, and the cases."""
        layout = self._layout
        count = 1
        if layout.is_counted:
            count = self._numbers([COUNT])[COUNT]
            self._note_gap(-1)
        cases = [self._case()]
        while not self._is_at_ending() if layout.ending else len(cases) < count:
            cases.append(self._case())
        if not layout.ending and (count < 1 or self._place < len(self._lines)):
            if count < 1:
                raise FormatError(f"expected 1 or more for cases, found {count}", self._lines[0].number)
            raise _mismatch(f"the end of the input after {counted(count, 'case')}", self._lines[self._place])
        return replace(layout, gaps=frozenset(self._gaps)), cases

    def _is_at_ending(self) -> bool:
        if self._layout.ending == (REPEAT,):
            return self._place == len(self._lines)
        rest = range(self._place, len(self._lines))
        return bool(rest) and all(self._lines[place].words == self._layout.ending for place in rest)

    def _case(self) -> CaseText:
        numbers: dict[str, int] = {}
        for index, names in enumerate(self._layout.lines):
            if names == (GRID,):
                side = numbers.pop("side", None)
                cells = self._grid(numbers.pop("rows", side), numbers.pop("columns", side))
            else:
                numbers |= self._numbers(names)
            self._note_gap(index)
        return CaseText(cells, numbers)

    def _numbers(self, names: Sequence[str]) -> dict[str, int]:
        line = self._take(expected := " ".join(names))
        if len(line.words) != len(names) or not are_whole(line.words):
            raise _mismatch(expected, line, f", which is not {counted(len(names), 'whole number')}")
        for name, word in zip(names, line.words, strict=True):
            if name in SIZES and int(word) < 1:
                raise FormatError(f"expected 1 or more for {name}, found {word}", line.number)
        return dict(zip(names, map(int, line.words), strict=True))

    def _grid(self, height: int | None, width: int | None) -> tuple[Words, ...]:
        """Read the rows of a grid. If the height is not given, they end at a blank line."""
        rows: list[Words] = []
        while True:
            expected = f"row {len(rows) + 1}{f' of {height}' if height else ''} of the grid"
            line = self._take(expected)
            if self._layout.separator:
                row = line.words
                is_row = are_whole(row) or all(len(cell) == 1 for cell in row)
            else:
                row, is_row = tuple(line.words[0]), len(line.words) == 1
            width = len(row) if width is None else width
            if not is_row or len(row) != width:
                raise _mismatch(f"{expected}, with {counted(width, 'cell')}", line)
            rows.append(row)
            if len(rows) == height or (height is None and (line.precedes_gap or line is self._lines[-1])):
                return tuple(rows)

    def _take(self, expected: str) -> InputLine:
        if self._place == len(self._lines):
            raise FormatError(f"expected {expected} after this line, but the input ends", self._lines[-1].number)
        self._place += 1
        return self._lines[self._place - 1]

    def _note_gap(self, index: int) -> None:
        if self._lines[self._place - 1].precedes_gap:
            self._gaps.add(index)


def _mismatch(expected: str, line: InputLine, remark: str = "") -> FormatError:
    return FormatError(f"expected {expected}, found {quoted(' '.join(line.words))}{remark}", line.number)


def are_whole(words: Iterable[str]) -> bool:
    return all(map(WHOLE.fullmatch, words))
