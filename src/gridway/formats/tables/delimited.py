"""Tables as text: CSV, TSV, and cells parted by semicolons or spaces."""

import csv
import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

import numpy as np

from gridway.base.arrays import Floats, Mask, first_cell
from gridway.base.errors import FormatError
from gridway.base.limits import check_size
from gridway.base.wording import quoted
from gridway.formats.tables.cells import EMPTY, NUMBER, Codes, Row, cells_maze, read_cell, read_row
from gridway.formats.text.plain import read_plain
from gridway.puzzle.maze import Maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.characters import check_one_maze
from gridway.puzzle.text.legend import Legend, meanings
from gridway.puzzle.text.lines import Line
from gridway.puzzle.text.preamble import SIZE_LINE, check_not_size, check_stated_size, stated_size

# Of those that most rows have, the first is meant: beside a semicolon, a comma is a decimal point.
SEPARATORS = "\t;,|"
SPACES = " "
SAMPLE = 40
ROW_LABELS = ("", "row", "index", "id", "y", "unnamed: 0")

_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]*)([.,][0-9]+)?([eE][-+]?[0-9]+)?|inf|true|false", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"\s*[-+]?[0-9]+,[0-9]+([eE][-+]?[0-9]+)?\s*")
_THOUSANDS = re.compile(r"\s*[1-9][0-9]{0,2},[0-9]{3}\s*")

Cells = tuple[int, list[str]]  # A line's number, and its cells.


def is_table(lines: list[Line], legend: Legend) -> bool:
    """Tell whether text is a table that cannot be read a character a cell."""
    roles = meanings(legend)
    sample = _sample(lines)
    separator = _separator(sample, roles)
    if separator != SPACES:
        return True
    if len(sample) > 1 and SIZE_LINE.fullmatch(sample[0].strip()):
        del sample[0]
    if '"' not in roles and all(text.lstrip().startswith('"') for text in sample):
        return bool(sample)
    rows = [cells for text in sample if len(cells := text.split()) > 1 and all(map(_is_cell, cells))]

    def is_amount(cell: str) -> bool:
        if len(cell) == 1:
            return cell in "0123456789" and cell not in roles
        if len(legend.wall) > 1 and cell.partition(".")[0] == legend.wall:
            return True
        return not all(roles.get(digit, "floor") != "floor" for digit in cell if digit != ".")

    return 2 * len(rows) > len(sample) and any(is_amount(cell) for cells in rows for cell in cells)


def read_delimited(lines: list[Line], legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    roles = meanings(legend)
    sample = _sample(lines)
    separator = _separator(sample, roles)
    if separator == SPACES and not is_table(lines, legend):
        return read_plain(lines, legend, rules, origin)
    last = [cell for _, cells in _split([(0, sample[-1])], separator) for cell in cells if cell.strip()]
    if len(last) == 1 and read_cell(last[0]) is None and not last[0].strip("".join(roles)):
        # One column of whole rows.
        return read_plain([(line, "".join(cells)) for line, cells in _split(lines, ",")], legend, rules, origin)

    size_line, first = next(line for line in lines if line[1].strip())
    size = SIZE_LINE.fullmatch(first.strip().strip(separator))
    # Written with the table's own separator, a size looks like a row, and is told from one later.
    if size and size[2] and (separator not in size[2] or size[2].strip() in ("x", "×")):
        lines = [line for line in lines if line[0] > size_line]
    else:
        size = None

    rows: list[Row] = []
    numbers: list[int] = []
    names: list[str] = []
    has_begun = False
    for line, cells in _split(lines, separator):
        if not has_begun and (_is_title(cells, len(last), roles) or _letters_columns(cells, roles)):
            # The names are the first row that spans the table; units may follow.
            names = names if len(names) >= len(last) - 1 and any(map(str.strip, names[1:])) else cells
        elif cells:
            has_begun = has_begun or any(map(str.strip, cells))
            rows.append(read_row(_with_points(cells, line) if separator != "," else cells, line))
            numbers.append(line)
    if not has_begun:
        raise FormatError("no row of the table holds numbers or marks")
    rows = _without_row_labels(rows, numbers, names)
    amounts, codes, numbers = _squared(rows, numbers, roles, may_have_size=size is None)
    if size:
        check_stated_size(stated_size(size), codes.shape, size_line)
    _check_no_labels(amounts, codes, numbers, roles)
    with_start = np.flatnonzero(np.isin(codes, _codes_of("start", roles)).any(axis=1))
    check_one_maze(numbers, [numbers[row] for row in with_start])
    return cells_maze(amounts, codes, numbers, legend, rules, origin)


def _sample(lines: list[Line]) -> list[str]:
    filled = [text for _, text in lines if text.strip()]
    return filled if len(filled) <= SAMPLE else filled[: SAMPLE // 2] + filled[-SAMPLE // 2 :]


def _separator(sample: list[str], roles: dict[str, str]) -> str:
    for separator in SEPARATORS:
        # Tabs at the ends of rows are only an indent, or stray.
        having = sum(separator in text.strip() for text in sample)
        if separator not in roles and having and (2 * having > len(sample) or separator in sample[-1].strip()):
            return separator
    return SPACES


def _is_cell(text: str) -> bool:
    return len(text) == 1 or _NUMBER.fullmatch(text) is not None


def _split(lines: list[Line], separator: str) -> Iterator[Cells]:
    for line, text in lines:
        if not text.strip(" \xa0" if separator == "\t" else None):
            yield line, []
        elif '"' not in text:
            yield line, text.split(None if separator == SPACES else separator)
        else:
            try:
                yield line, next(csv.reader([text.strip(" ")], delimiter=separator, skipinitialspace=True))
            except csv.Error as error:
                raise FormatError(f"the row cannot be split into cells: {error}", line) from None


def _is_title(cells: list[str], width: int, roles: dict[str, str]) -> bool:
    """Whether a row above the table is words: a title, or names of columns. One slip does not make it so."""
    filled = [text for cell in cells if (text := cell.strip())]
    words = [text for text in filled if read_cell(text) is None and any(c.isalpha() and c not in roles for c in text)]
    return bool(words) and (len(words) == len(filled) or (2 * len(words) >= len(filled) != width))


def _letters_columns(cells: list[str], roles: dict[str, str]) -> bool:
    """Whether a row is A, B, C and so on, as a spreadsheet labels its columns."""
    letters = [text for cell in cells if (text := cell.strip())]
    is_alphabet = [letter.lower() for letter in letters] == list(ascii_lowercase[: len(letters)])
    return is_alphabet and len(letters) > 1 and letters[0] not in roles


def _without_row_labels(rows: list[Row], lines: list[int], names: list[str]) -> list[Row]:
    """Below the columns' names, drop a first column that counts the rows, as R and pandas write one."""
    filled = [numbers for numbers, codes in rows if (codes != EMPTY).any()]
    width = len(filled[0])
    if width < 2 or len(names) not in (width, width - 1) or not any(map(str.strip, names[1:])):
        return rows
    if not _counts(np.array([numbers[0] for numbers in filled])):
        return rows
    if len(names) < width or names[0].strip().lower() in ROW_LABELS:
        return [(numbers[1:], codes[1:]) for numbers, codes in rows]
    if len(filled) > 2:
        cause = f"the column {quoted(names[0])} counts the rows, so it may be cells or labels"
        raise FormatError(f"{cause}; remove it, or the row of names", lines[0])
    return rows


def _counts(numbers: Floats) -> bool:
    """Whether some numbers go up by one from 0 or 1."""
    return len(numbers) > 1 and numbers[0] in (0, 1) and bool((numbers == numbers[0] + np.arange(len(numbers))).all())


def _with_points(cells: list[str], line: int) -> list[str]:
    if "," not in "".join(cells):
        return cells
    for cell in filter(_THOUSANDS.fullmatch, cells):
        raise FormatError(f"the comma in {quoted(cell)} may mark decimals or thousands; use a point or nothing", line)
    return [cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell for cell in cells]


def _squared(
    rows: list[Row], lines: list[int], roles: dict[str, str], *, may_have_size: bool
) -> tuple[Floats, Codes, list[int]]:
    """The rows as a rectangle, without what is only layout: a size, labels, and empty rows and columns."""
    shape = len(rows), max(len(codes) for _, codes in rows)
    check_size(shape)
    if shape[0] * shape[1] > 2**20 + 16 * sum(len(codes) for _, codes in rows):
        longest = max(range(len(rows)), key=lambda row: len(rows[row][1]))
        raise FormatError(f"this row has {shape[1]:,} cells, far more than the others", lines[longest])
    numbers, codes = np.full(shape, np.nan), np.full(shape, EMPTY, np.uint32)
    for row, (its_numbers, its_codes) in enumerate(rows):
        numbers[row, : len(its_codes)], codes[row, : len(its_codes)] = its_numbers, its_codes

    is_filled = codes != EMPTY
    kept_rows, kept_columns = is_filled.any(axis=1), is_filled.any(axis=0)
    top, left = int(kept_rows.argmax()), int(kept_columns.argmax())
    heading = numbers[top, is_filled[top]]
    may_have_size &= is_filled[top, left : left + len(heading)].all()
    is_size = may_have_size and _is_size(heading, numbers[kept_rows][1:, kept_columns], roles, lines[top])
    if is_size or _counts_columns(heading, numbers[top + 1 :], roles, not is_filled[top, left], lines[top]):
        kept_rows[top] = False
        kept_columns[left] = is_filled[top, left]

    kept_columns = _span(kept_columns)
    floors = [NUMBER, *_codes_of("floor", roles)]
    inner = codes[np.ix_(kept_rows, kept_columns)]
    if is_size:
        check_stated_size((int(heading[0]), int(heading[-1])), inner.shape, lines[top])
    if not np.isin(inner, floors).any():
        kept_rows, kept_columns = _with_empty_floor(inner, kept_rows, kept_columns, roles, lines)
    elif (inner == EMPTY).any():
        row, col = first_cell(inner == EMPTY)
        column, line = np.flatnonzero(kept_columns)[col] + 1, lines[np.flatnonzero(kept_rows)[row]]
        raise FormatError(f"this row has no cell in column {column}, but others do", line)
    kept = np.ix_(kept_rows, kept_columns)
    return numbers[kept], codes[kept], [lines[row] for row in np.flatnonzero(kept_rows)]


def _is_size(heading: Floats, below: Floats, roles: dict[str, str], line: int) -> bool:
    """Whether the top row is `N M`, or `N` for a square, and not a row of cells."""
    if len(heading) > 2 or len(below) == 0 or not ((heading >= 1) & (heading < 2**31)).all():
        return False
    if (heading % 1).any():
        return False
    if len(heading) < below.shape[1]:
        return len(heading) == 2 or below.shape == (heading[0], heading[0])
    if sorted(heading) != sorted(below.shape):
        return False
    # As wide as the rest and agreeing with them, it is surely a size only if they hold no costs.
    if _has_no_costs(below, roles):
        return True
    check_not_size((int(heading[0]), int(heading[1])), (len(below) + 1, below.shape[1]), line)
    return False


def _has_no_costs(numbers: Floats, roles: dict[str, str]) -> bool:
    """Whether cells are only marks, or 0 and 1 for floor and wall, so that a 2 would be out of place among them."""
    has_ones_for_costs = (numbers == 1).any() and not (numbers == 0).any() and "1" not in roles
    return "2" not in roles and not has_ones_for_costs and bool((np.isnan(numbers) | np.isin(numbers, (0, 1))).all())


def _check_no_labels(numbers: Floats, codes: Codes, lines: list[int], roles: dict[str, str]) -> None:
    """Refuse a first row or column that counts, beside cells that have a plain floor and no costs."""
    for edge, rest, what in (numbers[0], np.s_[1:], "this row"), (numbers[:, 0], np.s_[:, 1:], "the first column"):
        if len(edge) < 3 or not _counts(edge) or not _has_no_costs(numbers[rest], roles):
            continue
        is_floor = np.isin(codes[rest], _codes_of("floor", roles)) | (("1" in roles) & (codes[rest] == NUMBER))
        if is_floor.any():
            cause = f"{what} counts from {edge[0]:g}, so it may be labels or costs"
            raise FormatError(f"{cause}; remove labels, or pass --legend costs=digits", lines[0])


def _codes_of(role: str, roles: dict[str, str]) -> list[int]:
    return [ord(mark) for mark, its_role in roles.items() if its_role == role and mark != " "]


def _span(kept: Mask) -> Mask:
    """Everything from the first that is kept to the last."""
    return np.logical_or.accumulate(kept) & np.logical_or.accumulate(kept[::-1])[::-1]


def _counts_columns(heading: Floats, below: Floats, roles: dict[str, str], has_corner: bool, line: int) -> bool:
    """Whether the top row is 0, 1, 2 and so on, as a data frame labels its columns."""
    if len(below) == 0 or not _counts(heading):
        return False
    if has_corner:
        return heading[0] == 0 or _counts(below[:, 0])
    if heading[0] == 1 or len(heading) == 2 or "2" in roles:
        return False
    if np.isnan(below).all() or ("1" in roles and not (below > 1).any()):
        return True
    if len(heading) > 4:
        raise FormatError("this row counts from 0, so it may be costs or the columns' labels; remove labels", line)
    return False


def _with_empty_floor(
    inner: Codes, kept_rows: Mask, kept_columns: Mask, roles: dict[str, str], lines: list[int]
) -> tuple[Mask, Mask]:
    """The rows and columns of a table whose floor is empty cells. Only those outside a frame are layout."""
    corners = inner[[0, 0, -1, -1], [0, -1, 0, -1]]
    if min(inner.shape) > 2 and all(roles.get(chr(code)) == "wall" for code in corners):
        return _span(kept_rows), kept_columns
    return np.ones(len(lines), bool), np.ones(len(kept_columns), bool)
