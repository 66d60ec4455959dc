"""Detects the parts of a table that are not cells: a title, a size line, and row and column labels.

These are dropped when they cannot be cells, and are an error when they could be either.
"""

from string import ascii_lowercase

import numpy as np

from gridway.base.arrays import Floats
from gridway.base.errors import FormatError
from gridway.base.wording import quoted
from gridway.formats.tables.cells import DIGITS_ARE_COSTS, EMPTY, NUMBER, Codes, Row, codes_of, read_cell
from gridway.puzzle.text.preamble import check_not_size

ROW_LABELS = ("", "row", "index", "id", "y", "unnamed: 0")


def is_title(cells: list[str], width: int, roles: dict[str, str]) -> bool:
    """Return whether a row above the table is a title or column names. A row with one typo is not."""
    filled = [text for cell in cells if (text := cell.strip())]
    words = [text for text in filled if read_cell(text) is None and any(c.isalpha() and c not in roles for c in text)]
    return bool(words) and (len(words) == len(filled) or (2 * len(words) >= len(filled) != width))


def is_column_letters(cells: list[str], roles: dict[str, str]) -> bool:
    """Return whether a row is A, B, C and so on, as a spreadsheet labels its columns."""
    letters = [text for cell in cells if (text := cell.strip())]
    is_alphabet = [letter.lower() for letter in letters] == list(ascii_lowercase[: len(letters)])
    return is_alphabet and len(letters) > 1 and letters[0] not in roles


def without_row_labels(rows: list[Row], lines: list[int], names: list[str]) -> list[Row]:
    """Below the columns' names, drop a first column that counts the rows, as R and pandas write one."""
    filled = [numbers for numbers, codes in rows if (codes != EMPTY).any()]
    width = len(filled[0])
    if width < 2 or len(names) not in (width, width - 1) or not any(map(str.strip, names[1:])):
        return rows
    if not _is_consecutive(np.array([numbers[0] for numbers in filled])):
        return rows
    if len(names) < width or names[0].strip().lower() in ROW_LABELS:
        return [(numbers[1:], codes[1:]) for numbers, codes in rows]
    if len(filled) > 2:
        cause = f"the column {quoted(names[0])} counts the rows, so it may be cells or labels"
        raise FormatError(f"{cause}; remove it, or the row of names", lines[0])
    return rows


def _is_consecutive(numbers: Floats) -> bool:
    """Return whether some numbers go up by one from 0 or 1."""
    return len(numbers) > 1 and numbers[0] in (0, 1) and bool((numbers == numbers[0] + np.arange(len(numbers))).all())


def is_size(heading: Floats, below: Floats, roles: dict[str, str], line: int) -> bool:
    """Return whether the top row is `N M`, or `N` for a square, and not a row of cells."""
    if len(heading) > 2 or len(below) == 0 or not ((heading >= 1) & (heading < 2**31)).all():
        return False
    if (heading % 1).any():
        return False
    if len(heading) < below.shape[1]:
        return len(heading) == 2 or below.shape == (heading[0], heading[0])
    if sorted(heading) != sorted(below.shape):
        return False
    # It is as wide as the other rows and matches their size, so it is surely a size only if they hold no costs.
    if _has_no_costs(below, roles):
        return True
    check_not_size((int(heading[0]), int(heading[1])), (len(below) + 1, below.shape[1]), line)
    return False


def _has_no_costs(numbers: Floats, roles: dict[str, str]) -> bool:
    """Return whether the cells are only marks, 0s and 1s, so that a 2 among them would be unusual."""
    has_ones_for_costs = (numbers == 1).any() and not (numbers == 0).any() and "1" not in roles
    return "2" not in roles and not has_ones_for_costs and bool((np.isnan(numbers) | np.isin(numbers, (0, 1))).all())


def check_no_labels(numbers: Floats, codes: Codes, lines: list[int], roles: dict[str, str]) -> None:
    """Reject a first row or column of consecutive numbers, if the other cells have a plain floor and no costs."""
    for edge, rest, what in (numbers[0], np.s_[1:], "this row"), (numbers[:, 0], np.s_[:, 1:], "the first column"):
        if len(edge) < 3 or not _is_consecutive(edge) or not _has_no_costs(numbers[rest], roles):
            continue
        is_floor = np.isin(codes[rest], codes_of("floor", roles)) | (("1" in roles) & (codes[rest] == NUMBER))
        if is_floor.any():
            cause = f"{what} counts from {edge[0]:g}, so it may be labels or costs"
            raise FormatError(cause, lines[0], advice=["remove labels, or pass ", DIGITS_ARE_COSTS])


def is_column_numbers(heading: Floats, below: Floats, roles: dict[str, str], has_corner: bool, line: int) -> bool:
    """Return whether the top row is 0, 1, 2 and so on, as a data frame labels its columns."""
    if len(below) == 0 or not _is_consecutive(heading):
        return False
    if has_corner:
        return heading[0] == 0 or _is_consecutive(below[:, 0])
    if heading[0] == 1 or len(heading) == 2 or "2" in roles:
        return False
    if np.isnan(below).all() or ("1" in roles and not (below > 1).any()):
        return True
    if len(heading) > 4:
        raise FormatError("this row counts from 0, so it may be costs or the columns' labels; remove labels", line)
    return False
