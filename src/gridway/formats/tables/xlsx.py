"""Excel workbooks. A sheet becomes the lines of its CSV file, so that both are read by the same rules.

A sheet runs from A1 to the last cell that has a value, a fill or a border, including hidden rows and columns. Line
numbers are the sheet's row numbers. Formulas give their stored values. Conditional formatting is ignored.
"""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import IO, Any, BinaryIO, NamedTuple
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

from gridway.base.errors import FormatError, GridwayError, LimitError
from gridway.base.wording import quoted
from gridway.formats.extras import from_extra
from gridway.formats.maps.layers import chosen_layer
from gridway.formats.tables.empty_cells import PLAIN, Style, check_empty_cells
from gridway.formats.tables.labels import is_title
from gridway.puzzle.text.lines import Line, read_whole

KIND = "an .xlsx workbook"
MAX_WORKBOOK_BYTES = 2**27
# The limit for a part that is not a sheet, such as the styles. openpyxl parses those in one piece.
MAX_PART_BYTES = 2**24
MAX_SHEET_CELLS = 2**22
# Excel's own limit.
MAX_COLUMNS = 2**14

_RECALCULATES = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")


class SheetInfo(NamedTuple):
    """The facts about a sheet that openpyxl's streaming reader does not give."""

    has_cells: bool
    uncalculated: str | None  # The first formula that has no stored value.
    merged: list[str]  # Ranges such as A1:C1.
    row_styles: dict[int, int]  # The style of a whole row, by its number from 1.
    column_styles: NDArray[np.int32]  # The style of each whole column, from 0.


def sheet_lines(file: BinaryIO, layer: object, roles: dict[str, str], span: tuple[int, int] | None) -> list[Line]:
    """A line for each row of the chosen sheet, or for each row in the span."""
    excel = from_extra("openpyxl.reader.excel", "xlsx", KIND, ["either save the sheet as CSV, or install it"])
    data = io.BytesIO(read_whole(file, MAX_WORKBOOK_BYTES, KIND))
    with _reporting_damage():
        _check_unpacked_size(data)
        reader = excel.ExcelReader(data, read_only=True, data_only=True, keep_links=False)
        reader.read()
        sheet, sheet_info = _chosen_sheet(reader, layer)
        if sheet_info.uncalculated:
            cause = f"the formula in {sheet_info.uncalculated} has no stored value"
            raise FormatError(cause, advice="recalculate and save the workbook in a spreadsheet program")
        first, last = span or (1, None)
        rows, styles = _read_cells(sheet, sheet_info, first, last)
        _check_not_merged(sheet_info.merged, rows, first, roles)
    body = [place for place, row in enumerate(rows) if not is_title(row, len(row), roles)]
    check_empty_cells([rows[place] for place in body], [styles[place] for place in body], roles)
    if not any(map(any, rows)):
        raise FormatError(f"the sheet {quoted(sheet.title)} is empty" + (" in those rows" if span else ""))
    separator = next((separator for separator in ",;" if separator not in roles), "\t")
    return [(number, _as_line(row, separator)) for number, row in enumerate(rows, first)]


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        # openpyxl warns of the features that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            yield
    except (GridwayError, MemoryError):
        raise
    except Exception:  # A damaged archive or part may raise nearly anything.
        raise FormatError("this is not an .xlsx workbook, or it is damaged or has a password") from None


def _check_unpacked_size(data: BinaryIO) -> None:
    """Check the sizes in the archive's directory. zipfile never unpacks more than it declares."""
    with zipfile.ZipFile(data) as archive:
        parts = [part for part in archive.infolist() if "/media/" not in part.filename]
        total = sum(part.file_size for part in archive.infolist())
    if total > MAX_WORKBOOK_BYTES:
        raise LimitError(f"unpacked, the workbook is past the limit of {MAX_WORKBOOK_BYTES:,} bytes; save it as CSV")
    for part in parts:
        if part.file_size > MAX_PART_BYTES and not re.search("/worksheets/|/calcChain", part.filename):
            raise LimitError(f"the workbook's {quoted(part.filename)} is past the limit of {MAX_PART_BYTES:,} bytes")


def _chosen_sheet(reader: Any, layer: object) -> tuple[Any, SheetInfo]:
    """The sheet that is named, or else the only one that has cells."""
    sheets = reader.wb.worksheets
    paths = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
    zero_is_placeholder = bool(_RECALCULATES.search(reader.archive.read(reader.parser.workbook_part_name)))

    def scan(sheet: Any) -> SheetInfo:
        with reader.archive.open(paths[sheet.title]) as part:
            return _scan_sheet(part, zero_is_placeholder)

    if layer is None:
        used = ((sheet, found) for sheet in sheets if (found := scan(sheet)).has_cells)
        if (only := next(used, None)) and next(used, None) is None:
            return only
    sheet = sheets[chosen_layer([sheet.title for sheet in sheets], layer, "sheet")]
    return sheet, scan(sheet)


def _scan_sheet(part: IO[bytes], zero_is_placeholder: bool) -> SheetInfo:
    """Stream through a sheet, and check its size before openpyxl builds any row.

    A library that cannot calculate stores nothing or 0 for a formula, and asks for a recalculation on loading.
    """
    cells = in_row = 0
    cell: dict[str, str] = {}
    value: list[str] | None = None  # The stored value of the formula that is being read.
    uncalculated: str | None = None
    merged: list[str] = []
    row_styles: dict[int, int] = {}
    column_styles = np.zeros(MAX_COLUMNS, np.int32)

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal cells, in_row, cell, value
        tag = name.rpartition(":")[2]
        if tag == "c":
            cells, in_row, cell = cells + 1, in_row + 1, attributes
            if cells > MAX_SHEET_CELLS or in_row > MAX_COLUMNS:
                raise _too_many_cells()
        elif tag == "row":
            in_row = 0
            if attributes.keys() >= {"r", "s"}:
                row_styles[int(attributes["r"])] = int(attributes["s"])
        elif tag == "col" and "style" in attributes:
            column_styles[int(attributes["min"]) - 1 : int(attributes["max"])] = int(attributes["style"])
        elif name.endswith("xm:f"):  # A rule of conditional formatting, not a cell's formula.
            pass
        elif tag == "f" and not uncalculated:
            value, parser.EndElementHandler = [], end_formula
        elif tag == "v" and value is not None:
            parser.CharacterDataHandler = value.append
        elif tag == "mergeCell":
            merged.append(attributes["ref"])

    def end_formula(name: str) -> None:
        nonlocal value, uncalculated
        parser.CharacterDataHandler = None
        if name.rpartition(":")[2] == "c" and value is not None:
            text = "".join(value)
            if (not text and cell.get("t") not in ("str", "inlineStr")) or (text == "0" and zero_is_placeholder):
                uncalculated = cell.get("r", "a cell")[:12]
            value = parser.EndElementHandler = None

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.ParseFile(part)
    return SheetInfo(cells > 0, uncalculated, merged, row_styles, column_styles)


def _too_many_cells() -> LimitError:
    return LimitError(f"the sheet is past the limit of {MAX_SHEET_CELLS:,} cells or {MAX_COLUMNS:,} columns")


def _read_cells(
    sheet: Any, sheet_info: SheetInfo, first: int, last: int | None
) -> tuple[list[list[str]], list[list[Style]]]:
    """The text and the style of each cell, as far as the last that has a value, a fill or a border."""
    # Some programs declare the wrong size, which would crop the sheet.
    sheet.reset_dimensions()
    known: dict[tuple[int, int], Style] = {}
    numbered: dict[object, int] = {None: 0, (None,) * 4: 0}

    def style_of(cell: Any) -> Style:
        if not getattr(cell, "has_style", False):
            return PLAIN
        key = cell.style_array.fillId, cell.style_array.borderId
        if key not in known:
            fill = cell.fill if cell.fill.fill_type else None
            sides = tuple(
                getattr(getattr(cell.border, side), "style", None) for side in ("left", "right", "top", "bottom")
            )
            known[key] = Style(*(numbered.setdefault(part, len(numbered)) for part in (fill, sides)))
        return known[key]

    rows: list[list[str]] = []
    styles: list[list[Style]] = []
    height = width = scanned = characters = 0
    for cells in sheet.iter_rows(min_row=first, max_row=last):
        # Many cells may share one long string.
        characters += sum(len(cell.value) for cell in cells if isinstance(cell.value, str))
        if characters > MAX_WORKBOOK_BYTES:
            raise LimitError(f"the sheet's text is past the limit of {MAX_WORKBOOK_BYTES:,} characters")
        texts, its_styles = list(map(_text_of, cells)), list(map(style_of, cells))
        while texts and not texts[-1] and its_styles[-1] == PLAIN:
            del texts[-1], its_styles[-1]
        rows.append(texts)
        styles.append(its_styles)
        scanned += len(cells) or 1
        if texts:
            height, width = len(rows), max(width, len(texts))
        if max(scanned, height * width) > MAX_SHEET_CELLS or width > MAX_COLUMNS:
            raise _too_many_cells()
    del rows[height:], styles[height:]

    # An empty cell that is not stored has the style of its row or column.
    cell_with = from_extra("openpyxl.cell.read_only", "xlsx", KIND).ReadOnlyCell
    columns = sheet_info.column_styles[:width].tolist()
    shared = {
        key: style_of(cell_with(sheet, 1, 1, None, style_id=key)) for key in {*columns, *sheet_info.row_styles.values()}
    }
    for number, (texts, its_styles) in enumerate(zip(rows, styles, strict=True), first):
        its_styles += [PLAIN] * (width - len(texts))
        texts += [""] * (width - len(texts))
        for col, key in enumerate(columns):
            if not texts[col] and its_styles[col] == PLAIN:
                its_styles[col] = shared[sheet_info.row_styles.get(number, key)]
    return rows, styles


def _text_of(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        raise FormatError(f"the cell {cell.coordinate} holds the error {quoted(str(value))}")
    if isinstance(value, date):
        return value.strftime("%d %b %Y")
    return re.sub("[\r\n\t]", " ", value) if isinstance(value, str) else str(value)


def _check_not_merged(merged: list[str], rows: list[list[str]], first: int, roles: dict[str, str]) -> None:
    """Reject merged cells, except in a title.

    Only one of them stores the value, so the others would be read as floor.
    """
    utils = from_extra("openpyxl.utils", "xlsx", KIND)
    for cells in merged:
        left, top, _, _ = utils.range_boundaries(cells)
        row = rows[top - first] if 0 <= top - first < len(rows) else []
        text = "".join(row[left - 1 : left]).strip()
        if text and not is_title([text], 0, roles):
            cause = f"the cells {cells} are merged, so {quoted(text)} may mean one of them or all"
            raise FormatError(cause, top, advice="unmerge them")


def _as_line(row: list[str], separator: str) -> str:
    if len(row) == 1:  # Whole rows of text, pasted into one column.
        return row[0]
    line = io.StringIO()
    csv.writer(line, delimiter=separator, lineterminator="").writerow(row)
    return line.getvalue()
