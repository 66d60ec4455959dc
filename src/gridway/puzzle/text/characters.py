"""Converts text, as people type and save it, to a rectangle of characters.

White space is either layout, which is ignored, or floor. A maze is *framed* if it is at least 3×3 and has walls in all
four corners.

- A shared indent, white space past the widest row, and empty lines are layout.
- A tab, comma or semicolon between all cells is layout. So are one to three spaces, if the maze is framed or has
  another floor character. Any other space is floor.
- If spaces are the only floor, a short row is filled with floor, unless the maze is framed and the row ends in a wall.
  Any other short or long row is an error.
- In an unframed maze whose only floor is spaces, an empty line or a blank margin could be either, so it is an error. A
  line of spaces exactly as wide as the maze is floor, and a size line resolves both cases.
"""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats
from gridway.base.errors import ArgumentError, FormatError, LimitError, other_line
from gridway.base.limits import MAX_CELLS, check_size
from gridway.puzzle.text.fences import Fences
from gridway.puzzle.text.legend import Legend
from gridway.puzzle.text.lines import Line
from gridway.puzzle.text.preamble import (
    SIZE_LINE,
    check_not_size,
    check_stated_size,
    first_filled,
    stated_size,
    without_case_count,
    without_keys_line,
    without_title,
    without_wrapping,
)

MAX_TEXT_ROWS = 2**24
LINE_END = re.compile("\r\n?|\n")
# The separators that may appear between all the cells of a row. The first one that fits is used.
CELL_SEPARATORS = ["\t", ", ", ",", ";", "   ", "  ", " "]
# From dark to light. The darkest in a maze is its wall.
BLOCKS = "█▉▇■◼⬛▓▒░"
PALE_BLOCKS = "░□◻⬜"
EMOJI_STYLE = "\ufe0f"
# The keys of a generated maze, whose capitals are their doors. E, L, O, S and X have other meanings.
KEY_LETTERS = "abcdfghijkmnpqrtuvwyz"

_PASTED_LIST = re.compile(r"""\s*(?:[\w <>:\[\]]{1,80}=\s*)?([\[{])\s*(?:["'“‘\[{]|$)""")


class Characters(NamedTuple):
    """A maze's characters, and their positions in the text."""

    codes: NDArray[np.unsignedinteger[Any]]
    lines: list[int]
    first_column: int = 1
    spacing: int = 1
    fences: Fences | None = None
    costs: Floats | None = None  # A table's own numbers, and NaN where the legend gives the cost.

    def has(self, characters: Iterable[str]) -> NDArray[np.bool_]:
        found = np.zeros(self.codes.shape, bool)
        for character in characters:
            found |= self.codes == ord(character)
        return found


def numbered_rows(source: object) -> list[Line]:
    """The rows of a text, or of a list of strings or of lists of characters."""
    if isinstance(source, str):
        if len(source) > 2 * MAX_CELLS or max(source.count("\n"), source.count("\r")) > MAX_TEXT_ROWS:
            raise LimitError(f"the text is past the limit of {MAX_TEXT_ROWS:,} rows or {MAX_CELLS:,} cells")
        return list(enumerate(LINE_END.split(source.removeprefix("\ufeff")), 1))
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise ArgumentError(f"a maze must be text or a list of rows, not {type(source).__name__}")
    rows = []
    for number, row in enumerate(source, 1):
        cells = [row] if isinstance(row, str) or not isinstance(row, Iterable) else list(row)
        if not isinstance(row, str) and not all(isinstance(cell, str) and len(cell) == 1 for cell in cells):
            raise FormatError("a row must be a string or a list of characters; for numbers, use Grid", number)
        rows.append((number, "".join(cells).rstrip("\r\n").removeprefix("\ufeff")))
    return rows


def to_characters(rows: list[Line], meanings: dict[str, str]) -> Characters:
    """Return the cells of a maze, without any title or size line above them."""
    _check_no_list(rows, meanings)
    rows, _ = without_keys_line(without_wrapping(rows, meanings), Legend())
    rows = without_case_count(without_title(_without_blocks(with_plain_spaces(rows, meanings), meanings), meanings))
    top = first_filled(rows, 2)
    texts = [rows[place][1].strip() for place in top]
    if len(top) < 2 or not (size := SIZE_LINE.fullmatch(texts[0])):
        return _as_rectangle(rows, meanings)
    line, stated = rows[top[0]][0], stated_size(size)
    is_known, is_as_wide = not texts[0].strip("".join([*meanings, *CELL_SEPARATORS])), len(texts[0]) == len(texts[1])
    if size[2]:
        if is_known and is_as_wide and size[2] in texts[1]:
            characters = _as_rectangle(rows, meanings)
            check_not_size(stated, characters.codes.shape, line)
            return characters
    else:
        # These digits are cells, unless they are too few for a row and give the side of a square.
        is_side = len(texts[0]) < stated[0] <= len(texts[1]) and not texts[0].startswith("0")
        if (is_known and not is_side) or (is_as_wide and len(texts[0]) > 1):
            return _as_rectangle(rows, meanings)
    return _of_size(rows[top[0] + 1 :], meanings, stated, line)


def with_plain_spaces(rows: list[Line], meanings: dict[str, str]) -> list[Line]:
    """Replace no-break spaces, which are common in text copied from a web page."""
    return rows if "\xa0" in meanings else [(line, row.replace("\xa0", " ")) for line, row in rows]


def character_for(role: str, meanings: dict[str, str]) -> str:
    """A character that is a wall, or floor, under this legend."""
    for character in meanings:
        if meanings[character] == role:
            return character
    raise ArgumentError(f"the legend leaves no character for a {role}")


def check_one_maze(filled: list[int], with_start: list[int]) -> None:
    """Reject an empty line between two starts, unless all rows have one between them. Both lists hold line numbers."""
    after_gaps = [below for above, below in pairwise(filled) if below > above + 1]
    if with_start and len(after_gaps) < len(filled) - 1:
        for line in after_gaps:
            if with_start[0] < line <= with_start[-1]:
                raise FormatError("a second maze begins after the empty line; give one maze at a time", line)


def _check_no_list(rows: list[Line], meanings: dict[str, str]) -> None:
    line, top = next((row for row in rows if row[1].strip()), (1, ""))
    if (opening := _PASTED_LIST.match(top)) and opening[1] not in meanings:
        advice = "pass Maze.parse the list itself, or save the text and open it with gw.load, without a format"
        raise FormatError(f"this is a list written as code; {advice}", line)


def _without_blocks(rows: list[Line], meanings: dict[str, str]) -> list[Line]:
    """Turn block characters that the legend does not name into its walls and floor."""
    used = {block for _, row in rows if not row.isascii() for block in BLOCKS + PALE_BLOCKS if block in row}
    darkest = next((block for block in BLOCKS if block in used), None)
    if darkest is None or meanings.get(darkest, "wall") != "wall":
        return rows
    roles = {darkest: "wall"}
    # Beside spaces, a pale block might be a second kind of wall.
    if not any(" " in row.strip() for _, row in rows):
        roles = dict.fromkeys(used.intersection(PALE_BLOCKS), "floor") | roles
    plain = {ord(block): character_for(role, meanings) for block, role in roles.items() if block not in meanings}
    return [(line, row.replace(EMOJI_STYLE, "").translate(plain)) for line, row in rows]


def _of_size(rows: list[Line], meanings: dict[str, str], size: tuple[int, int], line: int) -> Characters:
    """Read the rows below a size line. If the floor is spaces, the size decides which spaces are cells."""
    height, width = size
    texts = [row.rstrip() for _, row in rows]
    floors = [character for character, role in meanings.items() if role == "floor" and character != " "]
    fits = 0 < height <= len(texts) and not any(texts[height:]) and 0 < max(map(len, texts)) <= width
    if fits and meanings[" "] == "floor" and not any(floor in text for text in texts for floor in floors):
        filled = [text for text in texts if text]
        if any(" " in row for _, row in rows) and not _is_framed(filled, meanings):
            check_size(size)
            rows = [(number, row[:width].ljust(width)) for number, row in rows[:height]]
            return Characters(_codes(rows), [number for number, _ in rows])
    characters = _as_rectangle(rows, meanings)
    check_stated_size(size, characters.codes.shape, line)
    return characters


def _as_rectangle(rows: list[Line], meanings: dict[str, str]) -> Characters:
    """Make the rows a rectangle, and decide which spaces are cells and which are only layout."""
    filled = [(line, text) for line, row in rows if (text := row.rstrip())]
    if not filled:
        raise FormatError("the maze is empty")
    _check_no_title(filled, meanings)
    starts = [character for character, role in meanings.items() if role == "start"]
    check_one_maze([line for line, _ in filled], [line for line, text in filled if any(s in text for s in starts)])
    indent = min(len(text) - len(text.lstrip()) for _, text in filled)
    texts = [text[indent:] for _, text in filled]
    floors = [character for character, role in meanings.items() if role == "floor" and character != " "]
    # If no other floor character is used, spaces must be the floor.
    needs_spaces = meanings[" "] != "floor" or not any(floor in text for text in texts for floor in floors)

    spacing = _spacing(texts, meanings, needs_spaces)
    texts = [text[::spacing] for text in texts]
    has_spaces = any(" " in text for text in texts)
    is_framed = _is_framed(texts, meanings)
    width = max(map(len, texts))
    if needs_spaces and spacing == 1 and not is_framed and meanings[" "] == "floor":
        rows = _unframed_rows(rows, filled, indent, width)
    else:
        # A blank line is a row of spaces only where spaces are in use, and it is exactly as wide as the maze.
        blank = " " * (indent + width) if has_spaces and spacing == 1 else None
        first, last = filled[0][0], filled[-1][0]
        rows = [(line, row) for line, row in rows if row.strip() or (row == blank and first < line < last)]

    check_size((len(rows), width))
    rows = [(line, row[indent::spacing][:width]) for line, row in rows]
    if needs_spaces and has_spaces:
        rows = [(line, _with_trailing_spaces(row, width, meanings, is_framed)) for line, row in rows]
    return Characters(_codes(rows), [line for line, _ in rows], indent + 1, spacing)


def _check_no_title(filled: list[Line], meanings: dict[str, str]) -> None:
    (line, top), (_, bottom) = filled[0], filled[-1]
    known = "".join([*meanings, *CELL_SEPARATORS])
    unknown = top.strip().lstrip(known)
    if unknown and not bottom.strip().lstrip(known) and len(top) != len(bottom):
        raise FormatError(
            f"unknown character {unknown[0]!r} in column {len(top) - len(unknown) + 1}; "
            "if this line is a title, remove it",
            line,
        )


def _spacing(texts: list[str], meanings: dict[str, str], needs_spaces: bool) -> int:
    """Return the number of columns from one cell to the next: more than 1 if all have the same separator."""
    for gap in CELL_SEPARATORS:
        spacing = len(gap) + 1
        is_regular = max(map(len, texts)) > spacing and not any(
            text[place::spacing].strip(character) for text in texts for place, character in enumerate(gap, 1)
        )
        if not is_regular:
            continue
        if gap[0] not in meanings:
            return spacing
        if gap[0] == " " and (not needs_spaces or _is_framed([text[::spacing] for text in texts], meanings)):
            return spacing
    return 1


def _is_framed(texts: list[str], meanings: dict[str, str]) -> bool:
    """Return whether there are walls in all four corners."""
    top, bottom = texts[0].lstrip(), texts[-1].lstrip()
    corners = top[:1], top[-1:], bottom[:1], bottom[-1:]
    is_box = len(texts) > 2 and len(top) == len(bottom) > 2
    return is_box and all(meanings.get(corner) == "wall" for corner in corners)


def _unframed_rows(rows: list[Line], filled: list[Line], indent: int, width: int) -> list[Line]:
    """The rows of a maze whose floor is spaces, with no frame to show where it ends."""
    blank = " " * (indent + width)
    written = [place for place, (_, row) in enumerate(rows) if row.strip() or row == blank]
    rows = rows[written[0] : written[-1] + 1]
    advice = "may be floor or only layout; remove that, or write the floor as '.'"
    has_margin = indent > 0 or all(row[width : width + 1] == " " for _, row in rows if row.strip())
    if has_margin and len(rows) > 1:
        raise FormatError(f"the white space beside every row {advice}", filled[0][0])
    for line, row in rows:
        if not row.strip() and row != blank:
            raise FormatError(f"the empty line {advice}", line)
    return rows


def _with_trailing_spaces(row: str, width: int, meanings: dict[str, str], is_framed: bool) -> str:
    """Restore the trailing spaces that an editor trims, unless the row ends in a wall of the frame."""
    return row if is_framed and meanings.get(row[-1]) == "wall" else row.ljust(width)


def _codes(rows: list[Line]) -> NDArray[np.unsignedinteger[Any]]:
    first_line, width = rows[0][0], len(rows[0][1])
    for line, text in rows:
        if len(text) != width:
            raise FormatError([f"this row has {len(text)} cells, but ", other_line(first_line), f" has {width}"], line)
    joined = "".join([text for _, text in rows])
    if joined.isascii():
        return np.frombuffer(joined.encode(), np.uint8).reshape(-1, width)
    return np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<u4").reshape(-1, width)
