"""Reads tables written as JSON arrays, or as nested lists in Python, C, Java or NumPy's output.

Other syntaxes are rewritten to JSON, so that the fast `json` module parses them all. Backslashes are therefore escapes,
unlike in `text.string_list`.

A JSON object must hold exactly one array of rows, at any depth. Its other members are ignored.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np

from gridway.base.errors import FormatError, LimitError, argument, counted_in
from gridway.base.wording import quoted
from gridway.formats.tables.cells import cells_maze, numbers_maze, read_number, read_row
from gridway.formats.text.plain import read_plain
from gridway.formats.unsupported import PLANNER_KEYS, planner_error
from gridway.puzzle.maze import Maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.legend import Legend
from gridway.puzzle.text.lines import Line, decoded, joined, read_whole

# Parsing takes up to 25 times the text's size.
MAX_JSON_BYTES = 2**27
OBJECT_ENDS = "only the object's grid is read, since a start or exit in it could be x,y or row,col"

_NESTED = re.compile(r"\s*(?:[A-Za-z_][\w <>:.&*\[\],]{0,80}=\s*)?(?:[\w.]{1,20}\()?(?=[\[{(]\s*[\[{(])")
_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')
_ROW = re.compile(r"""\s*\[(?:[\w\s.,+-]|'.'|".")++\]\s*(?:,\s*)?""")
_STRING = r"""(?:"[^"\n]*"|'[^'"\n\\]*')"""
_COMMENT = re.compile(rf"({_STRING})|(?:#|//).*")
_DTYPE = re.compile(r",\s*dtype=[\w.'\"<]+$")
_NOT_JSON = re.compile(rf"{_STRING}|,(?=\s*[\]}})])|[{{}}()]|\b(?:True|False|inf)\b|(?<=[0-9])\.(?![0-9])")
_SPACE_BETWEEN = re.compile(rf"({_STRING}|[\w.+-]++|\])(\s++(?=[^\s\]]))?")
_MAY_OVERFLOW = re.compile(r"[eE]\+?[0-9]{2}|\.(?<=[0-9]{200}\.)|[eE](?<=[0-9]{200}[eE])")
_WORDS = {"True": "true", "False": "false", "inf": "Infinity"}
_AS_JSON = {",": "", ".": "", "{": "[", "(": "[", "}": "]", ")": "]"} | _WORDS


def is_nested(top: list[Line]) -> bool:
    """Return whether the first lines of some text open a list of lists, or a JSON object."""
    start = "\n".join(text[:200] for _, text in top)
    return bool(_NESTED.match(start) or _OBJECT.match(start))


def has_list_per_line(top: list[Line]) -> bool:
    """Return whether each of the first lines is a list, as when a loop prints a grid's rows."""
    return len(top) > 1 and all(_ROW.fullmatch(text) for _, text in top)


def read_json_file(file: BinaryIO, legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    return read_json(decoded(read_whole(file, MAX_JSON_BYTES, "JSON")), legend, rules, origin)


def read_json(text: str, legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    if len(text) > MAX_JSON_BYTES:
        raise LimitError(f"the text is past the limit of {MAX_JSON_BYTES:,} bytes for JSON")
    try:
        rows = _parsed(text)
        if isinstance(rows, dict):
            if {"layers", "orientation", "tilewidth"} <= rows.keys():
                raise FormatError("this is a Tiled map", advice=["pass ", argument("format", "tiled")])
            rows, origin = _only_grid(rows), origin._replace(no_ends=OBJECT_ENDS)
    except json.JSONDecodeError as error:
        raise FormatError(f"not JSON at column {error.colno}: {error.msg.lower()}", error.lineno) from None
    except FormatError:
        raise
    except (RecursionError, ValueError):
        raise FormatError("the JSON is nested too deeply, or has a number of thousands of digits") from None
    return rows_maze(rows, legend, rules, origin)


def read_nested(lines: list[Line], legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    return read_json(joined(lines), legend, rules, origin)


def read_list_per_line(lines: list[Line], legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    rows = [text.rstrip().removesuffix(",") for _, text in lines]
    comma = "," if any("," in row for row in rows) else ""
    return read_json(
        "[" + "\n" * (lines[0][0] - 1) + "\n".join(row and row + comma for row in rows) + "]", legend, rules, origin
    )


def rows_maze(rows: object, legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    """The maze in a list of strings, or in nested lists of numbers and marks."""
    if not isinstance(rows, list) or not rows:
        raise FormatError('expected an array of rows, like [[1, 5], [1, 1]] or ["S.", "#E"]')
    with counting_rows():
        if all(isinstance(row, str) for row in rows):
            return read_plain(list(enumerate(rows, 1)), legend, rules, origin)
        _check_rectangle(rows)
        if any(str in map(type, row) for row in rows):
            cells = [read_row(_texts(row), number) for number, row in enumerate(rows, 1)]
            numbers, codes = (np.array(part) for part in zip(*cells, strict=True))
            return cells_maze(numbers, codes, list(range(1, len(rows) + 1)), legend, rules, origin)
        return numbers_maze(_numbers(rows), legend, rules, origin)


@contextmanager
def counting_rows() -> Iterator[None]:
    """Reword errors to say "row" instead of "line", since a row need not be one line."""
    try:
        yield
    except FormatError as error:
        raise counted_in("row", error) from None


def _only_grid(document: dict[str, Any]) -> object:
    grids = list(_grids(document))
    if not grids and document.keys() & PLANNER_KEYS:
        raise planner_error("JSON")
    if not grids:
        advice = "rows of two numbers may be cells, so save such a grid as a bare array"
        raise FormatError("the object holds no array of rows", advice=advice)
    if len(grids) > 1:
        names = " and ".join(quoted(name) for name, _ in grids[:2])
        raise FormatError(f"both {names} could be the grid; save the right one as a bare array")
    return grids[0][1]


def _grids(document: dict[str, Any]) -> Iterator[tuple[str, list[Any]]]:
    """The named lists of rows, at any depth of objects. A list of pairs of numbers is a list of cells."""
    for name, value in document.items():
        if isinstance(value, dict):
            yield from _grids(value)
        elif isinstance(value, list) and set(map(type, value)) in ({list}, {str}):
            are_cells = all(len(row) == 2 and set(map(type, row)) <= {int, float} for row in value)
            if not are_cells and not (name in PLANNER_KEYS and _are_records(value)):
                yield name, value


def _are_records(rows: list[Any]) -> bool:
    """Return whether rows are names, or the few coordinates of a circle or box, and not a mask or a maze."""
    if isinstance(rows[0], str):
        return all(re.fullmatch(r"[\w -]*[a-z0-9][\w -]*", row[:100]) and row.strip("01") for row in rows)
    return all(len(row) <= 6 for row in rows) and any(cell not in (0, 1) for row in rows for cell in row)


def _parsed(text: str) -> object:
    # Checking every number is slow, and few texts have one that could overflow.
    number = read_number if _MAY_OVERFLOW.search(text) else float
    try:
        return json.loads(text, parse_float=number)
    except json.JSONDecodeError:
        if not (start := _NESTED.match(text)):
            raise
    code = _COMMENT.sub(r"\1", text[start.end() :]).rstrip().removesuffix(";")
    code = _DTYPE.sub("", code.removesuffix(")")) if start[0].endswith("(") else code
    if "," not in code:  # As NumPy prints an array.
        code = _SPACE_BETWEEN.sub(lambda found: f"{found[1]},{found[2]}" if found[2] else found[1], code)
    return json.loads("\n" * start[0].count("\n") + _NOT_JSON.sub(_as_json, code), parse_float=number)


def _as_json(found: re.Match[str]) -> str:
    return _AS_JSON.get(found[0], f'"{found[0][1:-1]}"')


def _check_rectangle(rows: list[Any]) -> None:
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or not row:
            raise FormatError("expected an array of cells; a maze of one row is written [[...]]", number)
        if len(row) != len(rows[0]):
            raise FormatError(f"it has {len(row)} cells, but row 1 has {len(rows[0])}", number)


def _texts(row: list[Any]) -> list[str]:
    return row if set(map(type, row)) == {str} else list(map(_cell_text, row))


def _cell_text(cell: object) -> str:
    return {list: "[...]", dict: "{...}", type(None): "null"}.get(type(cell)) or str(cell)


def _numbers(rows: list[Any]) -> Any:
    cells = (cell for row in rows for item in row for cell in (item if isinstance(item, list) else [item]))
    kinds = set(map(type, cells)) if isinstance(rows[0][0], list) else {k for row in rows for k in set(map(type, row))}
    if not kinds <= {int, float, bool}:
        raise FormatError("every cell must be a number or one character, and in 3-D a number; a wall is Infinity")
    try:
        array = np.array(rows)
    except ValueError:
        raise FormatError("the rows of the 3-D array differ in length") from None
    if array.dtype == object:
        raise LimitError("a number is past 2**63, so it cannot be added exactly")
    return array
