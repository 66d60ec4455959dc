"""pyamaze's table: a line for each cell, counted from (1, 1), with a 1 for each of its sides that is open."""

import re
from typing import Any

import numpy as np

from gridway.base.arrays import Mask, first_cell
from gridway.base.errors import FormatError
from gridway.base.limits import check_size
from gridway.base.wording import quoted
from gridway.puzzle.maze import Maze, maze_from
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.characters import Characters, character_for
from gridway.puzzle.text.fences import Fences
from gridway.puzzle.text.legend import Legend, meanings
from gridway.puzzle.text.lines import Line

NO_ENDS = "pyamaze's table marks no start or exit, and its cell (1, 1) is 0,0 here"

_FIELD = re.compile(r"""[^\s,;|"'()]+""")
_ENTRY = re.compile(r"(?:[1-9][0-9]{0,8} ){2}[01] [01] [01] [01]")


def has_sides_header(top: list[Line]) -> bool:
    return any(_sides(text) for _, text in top)


def read_pyamaze(lines: list[Line], legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    header, order = next((line, sides) for line, text in lines if (sides := _sides(text)))
    entries = _entries([line for line in lines if line[0] > header])
    if not entries:
        raise FormatError("no cells follow the header", header)
    height, width = map(max, zip(*entries, strict=True))
    check_size((height, width))
    cells = [(row, col) for row, col in sorted(entries)]
    if len(cells) < height * width:
        every = ((row + 1, col + 1) for row in range(height) for col in range(width))
        raise FormatError(f"the table has no line for the cell {next(cell for cell in every if cell not in entries)}")
    table = np.array([entries[cell] for cell in cells]).reshape(height, width, -1)
    numbers = table[..., 0]
    north, south, west, east = (table[..., 1 + order.index(side)] == 0 for side in "nswe")

    def check_shared(differs: Mask, side: str) -> None:
        if differs.any():
            row, col = first_cell(differs)
            cause = f"the cell {row + 1, col + 1} and the one to its {side} disagree about the wall between them"
            raise FormatError(cause, int(numbers[row, col]))

    check_shared(south[:-1] != north[1:], "south")
    check_shared(east[:, :-1] != west[:, 1:], "east")
    fences = Fences(np.vstack([north, south[-1:]]), np.hstack([west, east[:, -1:]]))
    codes = np.full((height, width), ord(character_for("floor", meanings(legend))), np.uint32)
    characters = Characters(codes, numbers[:, 0].tolist(), fences=fences)
    return maze_from(characters, legend, rules, origin._replace(no_ends=NO_ENDS))


def _sides(text: str) -> list[str] | None:
    """Return the order of the side columns, or None if this line is not the header."""
    names = _FIELD.findall(text[:200].lower())
    return names[1:] if names[:1] == ["cell"] and sorted(names[1:]) == list("ensw") else None


def _entries(lines: list[Line]) -> dict[tuple[int, int], list[int]]:
    """For each cell, its line and then its four sides."""
    entries: dict[tuple[int, int], list[int]] = {}
    for line, text in lines:
        if not (fields := _FIELD.findall(text)):
            continue
        if not _ENTRY.fullmatch(" ".join(fields)):
            raise FormatError(f"expected a cell from (1, 1) and four sides of 0 or 1, found {quoted(text)}", line)
        row, col, *sides = map(int, fields)
        if (row, col) in entries:
            raise FormatError(f"the cell {row, col} is listed twice", line)
        entries[row, col] = [line, *sides]
    return entries
