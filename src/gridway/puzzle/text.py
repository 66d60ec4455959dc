"""From text, as people type and save it, to a rectangle of characters."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.core.errors import ArgumentError, FormatError
from gridway.core.limits import MAX_CELLS, check_size

Line = tuple[int, str]

MOST_ROWS = 2**24
LINE_END = re.compile("\r\n?|\n")


class Characters(NamedTuple):
    """A maze's characters, and where they stood in the text."""

    codes: NDArray[np.unsignedinteger[Any]]
    lines: list[int]
    first_column: int = 1
    spacing: int = 1

    def has(self, characters: Iterable[str]) -> NDArray[np.bool_]:
        found = np.zeros(self.codes.shape, bool)
        for character in characters:
            found |= self.codes == ord(character)
        return found


def numbered_rows(source: object) -> list[Line]:
    """The rows of a text, or of a list of strings or of lists of characters."""
    if isinstance(source, str):
        if len(source) > 2 * MAX_CELLS or max(source.count("\n"), source.count("\r")) > MOST_ROWS:
            raise FormatError(f"the text is past the limit of {MOST_ROWS:,} rows or {MAX_CELLS:,} cells")
        return list(enumerate(LINE_END.split(source.removeprefix("\ufeff")), 1))
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise ArgumentError(f"a maze is text or a list of rows, not {type(source).__name__}")
    rows = []
    for number, row in enumerate(source, 1):
        cells = [row] if isinstance(row, str) or not isinstance(row, Iterable) else list(row)
        if not isinstance(row, str) and not all(isinstance(cell, str) and len(cell) == 1 for cell in cells):
            raise FormatError("a row must be a string or a list of characters; numbers go to Grid", number)
        rows.append((number, "".join(cells).rstrip("\r\n").removeprefix("\ufeff")))
    return rows


def to_characters(rows: list[Line], meanings: dict[str, str]) -> Characters:
    """Square the rows up, telling spaces that are cells from spaces that are only layout."""
    filled = [place for place, (_, row) in enumerate(rows) if row.strip()]
    if not filled:
        raise FormatError("the maze is empty")
    texts = [rows[place][1].rstrip() for place in filled]
    indent = min(len(text) - len(text.lstrip()) for text in texts)
    texts = [text[indent:] for text in texts]
    lines = [rows[place][0] for place in filled]

    if _is_spaced_out(texts, meanings):
        _check_one_maze(texts, lines, meanings)
        return _rectangle([text[::2] for text in texts], lines, indent + 1, spacing=2)
    if not _spaces_are_cells(texts, meanings):
        _check_one_maze(texts, lines, meanings)
        return _rectangle(texts, lines, indent + 1)

    if _is_framed(texts, meanings):
        rows = [(line, row[indent:].rstrip()) for line, row in rows[filled[0] : filled[-1] + 1]]
    else:
        # With no frame to show where the maze ends, rows of one length are taken exactly as they stand.
        indent, width = 0, len(rows[filled[0]][1])
        written = [place for place, (_, row) in enumerate(rows) if row]
        rows = rows[written[0] : written[-1] + 1]
        if any(len(row) != width for _, row in rows):
            rows = [(line, row.rstrip()) for line, row in rows if lines[0] <= line <= lines[-1]]
    if len(rows) > 2 and not any(row for _, row in rows[1::2]) and _is_framed(texts, meanings):
        rows = rows[::2]
    _check_one_maze(texts, lines, meanings, only_if_framed=True)
    width = max(len(row) for _, row in rows)
    check_size((len(rows), width))
    return _rectangle([row.ljust(width) for _, row in rows], [line for line, _ in rows], indent + 1)


def _is_spaced_out(texts: list[str], meanings: dict[str, str]) -> bool:
    """Whether every other column is a gap between cells that are never spaces themselves."""
    return (
        len(texts[0]) > 1
        and all(not text[1::2].strip() and " " not in text[::2] for text in texts)
        and (len(texts) > 2 or "\t" in texts[0] or _has_visible_floor(texts, meanings))
    )


def _has_visible_floor(texts: list[str], meanings: dict[str, str]) -> bool:
    floors = [character for character, role in meanings.items() if role == "floor" and character != " "]
    return any(floor in text for text in texts for floor in floors)


def _spaces_are_cells(texts: list[str], meanings: dict[str, str]) -> bool:
    if " " not in meanings:
        return False
    if any(" " in text.lstrip() for text in texts):
        return True
    is_full = len(set(map(len, texts))) == 1 and not any(" " in text for text in texts)
    return not _has_visible_floor(texts, meanings) and not (is_full and _is_framed(texts, meanings))


def _is_framed(texts: list[str], meanings: dict[str, str]) -> bool:
    """Whether walls stand in all four corners."""
    top, bottom = texts[0], texts[-1]
    corners = top[0], top[-1], bottom[0], bottom[-1]
    is_box = len(texts) > 2 and len(top) == len(bottom) > 2
    return is_box and all(meanings.get(corner) == "wall" for corner in corners)


def _check_one_maze(texts: list[str], lines: list[int], meanings: dict[str, str], only_if_framed: bool = False) -> None:
    """Empty lines between rows are passed over, unless they part mazes that each have a start."""
    if only_if_framed and not _is_framed(texts, meanings):
        return
    starts = [character for character, role in meanings.items() if role == "start"]
    with_start = [place for place, text in enumerate(texts) if any(start in text for start in starts)]
    gaps = [place for place, (above, below) in enumerate(pairwise(lines), 1) if below > above + 1]
    if with_start and len(gaps) < len(lines) - 1:
        for place in gaps:
            if with_start[0] < place <= with_start[-1]:
                raise FormatError("a second maze begins after the empty line; give one maze at a time", lines[place])


def _rectangle(texts: list[str], lines: list[int], first_column: int, spacing: int = 1) -> Characters:
    width = len(texts[0])
    for line, text in zip(lines, texts, strict=True):
        if len(text) != width:
            raise FormatError(f"this row has {len(text)} cells, but the one on line {lines[0]} has {width}", line)
    check_size((len(texts), width))
    joined = "".join(texts)
    if joined.isascii():
        codes = np.frombuffer(joined.encode(), np.uint8)
    else:
        codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<u4")
    return Characters(codes.reshape(len(texts), width), lines, first_column, spacing)
