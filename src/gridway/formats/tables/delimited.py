"""Reads tables written as text: CSV, TSV, and cells separated by semicolons, bars or spaces.

If commas are not the separator, `2,5` is two and a half, and `1,234` is an error. Empty cells are floor in a table that
has no numbers and no other floor. Otherwise they are an error, except in an empty row or an empty column at the side.
"""

import csv
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from gridway.base.arrays import Floats, Mask, first_cell
from gridway.base.errors import FormatError
from gridway.base.limits import check_size
from gridway.base.wording import quoted
from gridway.formats.tables.cells import EMPTY, NUMBER, Codes, Row, cells_maze, codes_of, read_cell, read_row
from gridway.formats.tables.labels import (
    check_no_labels,
    is_column_letters,
    is_column_numbers,
    is_size,
    is_title,
    without_row_labels,
)
from gridway.formats.text.plain import read_plain
from gridway.puzzle.maze import Maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.characters import check_one_maze
from gridway.puzzle.text.legend import Legend, meanings
from gridway.puzzle.text.lines import Line
from gridway.puzzle.text.preamble import SIZE_LINE, check_stated_size, stated_size

# The first one that most rows contain is used. In a file with semicolons, a comma is a decimal point.
SEPARATORS = "\t;,|"
SPACES = " "
SAMPLE = 40

_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]*)([.,][0-9]+)?([eE][-+]?[0-9]+)?|inf|true|false", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"\s*[-+]?[0-9]+,[0-9]+([eE][-+]?[0-9]+)?\s*")
_THOUSANDS = re.compile(r"\s*[1-9][0-9]{0,2},[0-9]{3}\s*")

Cells = tuple[int, list[str]]  # A line's number, and its cells.


def is_table(lines: list[Line], legend: Legend) -> bool:
    """Return whether text is a table, which cannot be read as one character per cell."""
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

    def is_cost(cell: str) -> bool:
        if len(cell) == 1:
            return cell in "0123456789" and cell not in roles
        if len(legend.wall) > 1 and cell.partition(".")[0] in legend.wall.split(","):
            return True
        return not all(roles.get(digit, "floor") != "floor" for digit in cell if digit != ".")

    return 2 * len(rows) > len(sample) and any(is_cost(cell) for cells in rows for cell in cells)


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
    # A size written with the table's own separator looks like a row. `is_size` decides that case later.
    if size and size[2] and (separator not in size[2] or size[2].strip() in ("x", "×")):
        lines = [line for line in lines if line[0] > size_line]
    else:
        size = None

    rows: list[Row] = []
    numbers: list[int] = []
    names: list[str] = []
    has_begun = False
    for line, cells in _split(lines, separator):
        if not has_begun and (is_title(cells, len(last), roles) or is_column_letters(cells, roles)):
            # The names are the first row that spans the table; units may follow.
            names = names if len(names) >= len(last) - 1 and any(map(str.strip, names[1:])) else cells
        elif cells:
            has_begun = has_begun or any(map(str.strip, cells))
            rows.append(read_row(with_decimal_points(cells, line) if separator != "," else cells, line))
            numbers.append(line)
    if not has_begun:
        raise FormatError("no row of the table holds numbers or marks")
    rows = without_row_labels(rows, numbers, names)
    values, codes, numbers = _as_rectangle(rows, numbers, roles, may_have_size=size is None)
    if size:
        check_stated_size(stated_size(size), codes.shape, size_line)
    check_no_labels(values, codes, numbers, roles)
    with_start = np.flatnonzero(np.isin(codes, codes_of("start", roles)).any(axis=1))
    check_one_maze(numbers, [numbers[row] for row in with_start])
    return cells_maze(values, codes, numbers, legend, rules, origin)


def rows_of_numbers(lines: list[Line]) -> Iterator[Cells]:
    """The rows of a table that has no marks, without its titles and blank lines."""
    if not (sample := _sample(lines)):
        return
    separator = _separator(sample, {})
    width = len(next(_split([(0, sample[-1])], separator))[1])
    has_begun = is_below_title = False
    for line, written in _split(lines, separator):
        cells = ["" if cell.strip() == "NA" else cell for cell in written]  # As R writes a missing number.
        # An empty row is layout below a title, but data below the names of the columns.
        if not has_begun and (is_title(cells, width, {}) or is_column_letters(cells, {})):
            is_below_title = not any(map(str.strip, cells[1:]))
        elif cells and (has_begun or not is_below_title or any(map(str.strip, written))):
            has_begun = True
            yield line, cells if separator == "," else with_decimal_points(cells, line)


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


def with_decimal_points(cells: list[str], line: int) -> list[str]:
    if "," not in "".join(cells):
        return cells
    for cell in filter(_THOUSANDS.fullmatch, cells):
        raise FormatError(f"the comma in {quoted(cell)} may mark decimals or thousands; use a point or nothing", line)
    return [cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell for cell in cells]


def _as_rectangle(
    rows: list[Row], lines: list[int], roles: dict[str, str], *, may_have_size: bool
) -> tuple[Floats, Codes, list[int]]:
    """Return the rows as a rectangle, without a size line, labels, and empty rows and columns."""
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
    has_size = may_have_size and is_size(heading, numbers[kept_rows][1:, kept_columns], roles, lines[top])
    if has_size or is_column_numbers(heading, numbers[top + 1 :], roles, not is_filled[top, left], lines[top]):
        kept_rows[top] = False
        kept_columns[left] = is_filled[top, left]

    kept_columns = _span(kept_columns)
    floors = [NUMBER, *codes_of("floor", roles)]
    inner = codes[np.ix_(kept_rows, kept_columns)]
    if has_size:
        check_stated_size((int(heading[0]), int(heading[-1])), inner.shape, lines[top])
    if not np.isin(inner, floors).any():
        kept_rows, kept_columns = _with_empty_floor(inner, kept_rows, kept_columns, roles, lines)
    elif (inner == EMPTY).any():
        row, col = first_cell(inner == EMPTY)
        column, line = np.flatnonzero(kept_columns)[col] + 1, lines[np.flatnonzero(kept_rows)[row]]
        raise FormatError(f"this row has no cell in column {column}, but others do", line)
    kept = np.ix_(kept_rows, kept_columns)
    return numbers[kept], codes[kept], [lines[row] for row in np.flatnonzero(kept_rows)]


def _span(kept: Mask) -> Mask:
    """Return a mask that is True from the first True item to the last."""
    return np.logical_or.accumulate(kept) & np.logical_or.accumulate(kept[::-1])[::-1]


def _with_empty_floor(
    inner: Codes, kept_rows: Mask, kept_columns: Mask, roles: dict[str, str], lines: list[int]
) -> tuple[Mask, Mask]:
    """Return the rows and columns to keep when the floor is empty cells. Only those outside a frame are dropped."""
    corners = inner[[0, 0, -1, -1], [0, -1, 0, -1]]
    if min(inner.shape) > 2 and all(roles.get(chr(code)) == "wall" for code in corners):
        return _span(kept_rows), kept_columns
    return np.ones(len(lines), bool), np.ones(len(kept_columns), bool)
