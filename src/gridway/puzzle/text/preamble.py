"""The lines that may come before a maze's rows: a code fence, a title, its keys, a count of cases and its size.

A size is `N M`, `N,M` or `NxM` in either order, or `N` for a square. `NxM` is never mistaken for a row.
"""

import re
from dataclasses import replace
from itertools import islice

from gridway.base.errors import FormatError
from gridway.puzzle.text.legend import Legend
from gridway.puzzle.text.lines import Line

MAX_TITLE_LINES = 20
SIZE_LINE = re.compile(r"([0-9]{1,9})(?:([ \t,;x×]+)([0-9]{1,9}))?")

_WRAPPING = re.compile(r"""\s*(?:[\w :]{1,80}=\s*r?)?(```|\"{3}|'{3})(?:\w*|\\)\s*""")
_KEYS_LINE = re.compile(r"(keys|doors) ?= ?(\S{1,100}?)(?:[,;]\s*|\s+)(?!\1)(?:keys|doors) ?= ?(\S{1,100})", re.I)
_CASE_SIZE = re.compile(r"\s*[0-9]{1,9}[ \t]+[0-9]{1,9}\s*")


def without_wrapping(rows: list[Line], meanings: dict[str, str]) -> list[Line]:
    """Drop the lines of a code fence, or of triple quotes, that were copied along with a maze."""
    first = next((place for place, (_, row) in enumerate(rows) if row.strip()), None)
    if first is None or not (opening := _WRAPPING.fullmatch(rows[first][1])) or opening[1][0] in meanings:
        return rows
    last = next(place for place in reversed(range(len(rows))) if rows[place][1].strip())
    return rows[first + 1 : last] if rows[last][1].strip() == opening[1] else rows


def without_title(rows: list[Line], meanings: dict[str, str]) -> list[Line]:
    """Drop the lines of words at the top. A line as wide as the maze, and touching it, may be a row and is kept."""
    filled = first_filled(rows, MAX_TITLE_LINES + 1)
    body = next((place for place in filled if not _is_prose(rows[place][1], meanings)), None)
    if not body or body == filled[0]:
        return rows
    return rows if len(rows[body - 1][1].rstrip()) == len(rows[body][1].rstrip()) else rows[body:]


def keys_line(legend: Legend) -> str:
    """The line by which a file says which of its letters are keys and doors."""
    return f"keys={legend.keys} doors={legend.doors}"


def without_keys_line(rows: list[Line], legend: Legend) -> tuple[list[Line], Legend]:
    """Remove a line such as `keys=ab doors=AB`. Also return the legend, with those keys unless it has its own."""
    for place in first_filled(rows, MAX_TITLE_LINES):
        if stated := _KEYS_LINE.fullmatch(rows[place][1].strip()):
            keys, doors = stated.group(2, 3) if stated[1].lower() == "keys" else stated.group(3, 2)
            keyed = legend if legend.keys else replace(legend, keys=keys, doors=doors)
            return rows[:place] + rows[place + 1 :], keyed
    return rows, legend


def without_case_count(rows: list[Line]) -> list[Line]:
    """Drop a contest's count of 1 from above a size line, and reject a count of several cases."""
    top = first_filled(rows, 3)
    if len(top) < 3 or not _CASE_SIZE.fullmatch(rows[top[1]][1]):
        return rows
    line, count = rows[top[0]][0], rows[top[0]][1].strip()
    if count == "1":
        return rows[top[1] :]
    is_size = [_CASE_SIZE.fullmatch(row) is not None for _, row in rows[top[1] :] if row.strip()]
    if count == str(sum(is_size)) and not all(is_size):
        advice = "give one maze at a time, or answer them all with `gridway judge runner`"
        raise FormatError(f"this line counts {count} cases; {advice}", line)
    return rows


def stated_size(size_line: re.Match[str]) -> tuple[int, int]:
    """The sides that a match of `SIZE_LINE` gives. One number is the side of a square."""
    return int(size_line[1]), int(size_line[3] or size_line[1])


def check_stated_size(stated: tuple[int, int], shape: tuple[int, ...], line: int) -> None:
    """Check the size line against the shape. Either order is accepted, since contests use both."""
    if shape not in (stated, stated[::-1]):
        found = f"the rows below it are {shape[0]}×{shape[1]}"
        raise FormatError(f"this line gives a size of {stated[0]}×{stated[1]}, but {found}", line)


def check_not_size(cells: tuple[int, int], shape: tuple[int, ...], line: int) -> None:
    """Reject a top row of two numbers that is also the size of the rows below it, if those are several."""
    height, width = shape
    if height > 2 and (height - 1, width) in (cells, cells[::-1]):
        advice = f"write a size as {height - 1}x{width}, or put the line {height}x{width} above a row"
        raise FormatError(f"this line may be the size or a row of cells; {advice}", line)


def first_filled(rows: list[Line], count: int) -> list[int]:
    """Return the indices of the first `count` rows that are not blank."""
    return list(islice((place for place, (_, row) in enumerate(rows) if row.strip()), count))


def _is_prose(row: str, meanings: dict[str, str]) -> bool:
    letters = "".join(row[:200].split())
    unknown = [letter for letter in letters if letter.isalnum() and letter not in meanings]
    is_mostly_words = 2 * len(unknown) > sum(map(str.isalnum, letters)) and 2 * len(unknown) > len(letters) - 4
    return is_mostly_words and len({letter for letter in unknown if letter.isalpha()}) > 2
