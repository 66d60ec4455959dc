"""Finds the maze's rows among a banner, a header or a trailer. Errors suggest this range; it is never used silently."""

import re
from itertools import groupby
from typing import NamedTuple

from gridway.puzzle.text.lines import Line

# A header's line of numbers holds a size or the ends.
MAX_HEADER_NUMBERS = 4
# A row with a typo differs from the others in width by at most this much.
MAX_WIDTH_ERROR = 2

_SEPARATOR = re.compile(r"[\t;,]")
_SPACED_CELL = re.compile(r"\S|-?[0-9][0-9.]*")
_WORD = re.compile(r"[^\W\d_]{3,}")


class _Shape(NamedTuple):
    separator: str  # Empty for one character per cell.
    width: int


def block_of_rows(lines: list[Line], roles: dict[str, str]) -> list[Line]:
    """The largest run of lines of one shape, or nothing if any other line could be one of its rows."""
    filled = [line for line in lines if line[1].strip()]
    runs = [(shape, list(run)) for shape, run in groupby(filled, lambda line: _shape(line[1], roles))]
    blocks = [(shape, run) for shape, run in runs if shape and len(run) > 1 and not _is_divider(run)]
    if not blocks or len(runs) == 1:
        return []
    shape, block = max(blocks, key=lambda found: (not _is_header(found[0]), found[0].width * len(found[1])))
    alphabet = set().union(*(text for _, text in block))
    others = ((other, text) for other, run in runs if other and run is not block for _, text in run)
    if any(_could_be_row(text, other, shape, alphabet) for other, text in others):
        return []
    return [line for line in lines if block[0][0] <= line[0] <= block[-1][0]]


def _shape(text: str, roles: dict[str, str]) -> _Shape | None:
    """Return a line's separator and width, or None if it has words in it."""
    words = (word for word in _WORD.findall(text[:200]) if word.lower() not in ("inf", "true", "false"))
    if any(len(set(word) - roles.keys()) > 2 for word in words):
        return None
    if (found := _SEPARATOR.search(text.strip())) and found[0] not in roles:
        return _Shape(found[0], text.count(found[0]) + 1)
    cells = text.split()
    if len(cells) > 1 and all(map(_SPACED_CELL.fullmatch, cells)) and any(cell[-1].isdigit() for cell in cells):
        return _Shape(" ", len(cells))
    return _Shape("", len(text.rstrip()))


def _is_divider(run: list[Line]) -> bool:
    return len({mark for _, text in run for mark in text.strip()}) == 1


def _is_header(shape: _Shape) -> bool:
    return shape.separator == " " and shape.width <= MAX_HEADER_NUMBERS


def _could_be_row(text: str, its_shape: _Shape, shape: _Shape, alphabet: set[str]) -> bool:
    marks = "".join(text.split())
    is_near = abs(its_shape.width - shape.width) <= MAX_WIDTH_ERROR
    if shape.separator and its_shape.separator == shape.separator:
        return is_near or its_shape.width > MAX_HEADER_NUMBERS
    is_divider = len(set(marks)) == 1 and not is_near
    return not is_divider and 3 * sum(mark in alphabet for mark in marks) > 2 * len(marks)
