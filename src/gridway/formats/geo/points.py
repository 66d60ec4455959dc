"""Reading points from GeoJSON or from a table of coordinates."""

import csv
import io
import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, BinaryIO, Literal, NamedTuple, TypeAlias

import numpy as np

from gridway.base.arrays import Floats
from gridway.base.errors import FormatError
from gridway.base.wording import quoted, shown
from gridway.formats.geo.crs import WGS_84
from gridway.formats.tables.delimited import SAMPLE, SEPARATORS, SPACES, with_decimal_points
from gridway.puzzle.text.lines import decoded, is_binary, read_whole

MAX_POINTS_BYTES = 2**27
# "cells" is (row, col). "xy" is the map's own coordinates, and "bare" is two numbers with no header.
Kind: TypeAlias = Literal["cells", "xy", "bare", "crs"]
# The names of each pair of columns. Of several pairs, the first is used.
HEADERS: tuple[tuple[Kind, str, str], ...] = (
    ("crs", "lon|long|lng|longitude", "lat|latitude"),
    ("xy", "x|xcoord|xcoordinate", "y|ycoord|ycoordinate"),
    ("xy", "easting|eastings|east", "northing|northings|north"),
    ("cells", "row", "col|column"),
)
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_UNIT = re.compile(r"[(\[]?(m|metres|meters|ft|feet|°|deg|degrees)[)\]]?", re.IGNORECASE)
_CODE = re.compile(r"(?:.*[:/])?(EPSG|ESRI)(?:[:/][0-9.]*)?[:/]([0-9]{1,9})", re.IGNORECASE)

Row = tuple[int, list[str]]  # A line's number, and its cells.


class Points(NamedTuple):
    values: Floats  # One row for each point.
    kind: Kind
    crs: str | None = None  # For the kind "crs".
    lines: list[int] | None = None  # The line number of each point, for a table.


def read_points_file(file: BinaryIO, *, has_crs: bool) -> Points:
    """Return the points in file order. `has_crs` says whether longitudes and latitudes can be converted to cells."""
    data = read_whole(file, MAX_POINTS_BYTES, "a file of sources")
    if is_binary(bytes(data[:4096])) or b"\0\0" in data[:100]:
        raise FormatError("this is a binary file; save the sources as GeoJSON or CSV")
    text = decoded(data)
    points = _geojson(text) if re.match(r'\s*\{\s*["}]', text) else _table(text, has_crs)
    if len(points.values) == 0:
        raise FormatError("the file holds no points")
    if points.crs == WGS_84 and (is_far := (abs(points.values) > (360, 90)).any(axis=1)).any():
        x, y = points.values[first := int(is_far.argmax())]
        cause = f"({x:.10g}, {y:.10g}) is not a longitude and a latitude"
        if points.lines:
            raise FormatError(cause, points.lines[first], advice="for the map's own coordinates, name the columns x,y")
        member = '"crs": {"type": "name", "properties": {"name": "EPSG:32633"}}'
        raise FormatError(f"source {first}: {cause}", advice=f"for projected points, name their system, like {member}")
    return points


def _geojson(text: str) -> Points:
    try:
        top = json.loads(text, parse_int=float)
        found = list(_positions(top, "the file", WGS_84))
    except json.JSONDecodeError as error:
        raise FormatError(f"this is not valid JSON: {error.msg}", error.lineno) from None
    except RecursionError:
        raise FormatError("the JSON is nested too deeply") from None
    if len(systems := {crs for _, crs in found} or {WGS_84}) > 1:
        raise FormatError(f"the points are in several coordinate systems: {', '.join(sorted(systems))}")
    return Points(np.array([position for position, _ in found]).reshape(-1, 2), "crs", systems.pop())


def _positions(item: Any, place: str, crs: str) -> Iterator[tuple[list[float], str]]:
    """Each point in a GeoJSON object, with its coordinate system."""
    if not isinstance(item, dict) or not isinstance(kind := item.get("type"), str):
        raise FormatError(f"{place} has no geometry" if item is None else f"{place} is not a GeoJSON object")
    if item.get("crs") is not None:
        crs = _named_crs(item["crs"])
    if kind == "FeatureCollection":
        for number, feature in enumerate(_list_in(item, "features", place)):
            yield from _positions(feature, f"feature {number}", crs)
    elif kind == "Feature":
        yield from _positions(item.get("geometry"), place, crs)
    elif kind == "GeometryCollection":
        for geometry in _list_in(item, "geometries", place):
            yield from _positions(geometry, place, crs)
    elif kind in ("Point", "MultiPoint"):
        coordinates = _list_in(item, "coordinates", place)
        for position in [coordinates] if kind == "Point" else coordinates:
            pair = position[:2] if isinstance(position, list) else []
            if len(pair) < 2 or not all(isinstance(number, float) and math.isfinite(number) for number in pair):
                raise FormatError(f"{place} has {shown(position)} for a point, which needs two numbers")
            yield pair, crs
    else:
        raise FormatError(f"{place} is a {quoted(kind)}, but a source must be a Point or a MultiPoint")


def _list_in(item: dict[str, Any], member: str, place: str) -> list[Any]:
    if not isinstance(found := item.get(member), list):
        raise FormatError(f"{place} has no list of {member}")
    return found


def _named_crs(member: Any) -> str:
    """The system in a `crs` member, from GeoJSON's specification of 2008. A link is never followed."""
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        properties = member["properties"]
        name = f"EPSG:{int(properties['code'])}" if "code" in properties else properties["name"]
        if re.fullmatch(r"(.*[:/])?CRS:?84", name, re.IGNORECASE):
            return WGS_84
        if code := _CODE.fullmatch(name):
            return f"{code[1].upper()}:{code[2]}"
    raise FormatError(f"the crs member must name an EPSG code, not {shown(member)}")


def _table(text: str, has_crs: bool) -> Points:
    separator, header, kind, columns = _header(text, has_crs) or _no_header(text)
    rows = [row for row in _rows(text, separator, checks_quotes=True) if row[0] > header[0]]
    if rows and all(column < len(rows[0][1]) and _UNIT.fullmatch(rows[0][1][column]) for column in columns):
        del rows[0]
    rows = [row for row in rows if not header[0] or row[1] != header[1]]
    width = len(header[1])
    cells = [[each[column] if column < len(each) else "" for column in columns] for _, each in rows]
    # Angles never have a thousands separator. One clear decimal comma shows that the others are decimal too.
    has_decimal_commas = kind == "crs" or any(re.search(r",(?![0-9]{3}$)", cell) for pair in cells for cell in pair)
    has_total = len(rows) > 1 and rows[-1][1][0].lower().rstrip(":") in ("total", "totals", "sum")
    if has_total and not any(cells[-1]):
        del rows[-1], cells[-1]
        has_total = False
    values = []
    for (line, each), pair in zip(rows, cells, strict=True):
        if any(each[width:]):
            raise FormatError(f"this row has {len(each)} cells, but the first has {width}", line)
        values.append([_number(cell, line, has_decimal_commas) for cell in pair])
        if kind == "cells" and any(number % 1 for number in values[-1]):
            raise FormatError("the row and the column must be whole numbers", line)
    # A place may be named Total too, so the row must really hold the sums.
    if has_total and np.allclose(np.sum(values[:-1], axis=0), values[-1], rtol=1e-6, atol=0):
        del rows[-1], values[-1]
    return Points(np.array(values).reshape(-1, 2), kind, WGS_84 if kind == "crs" else None, [line for line, _ in rows])


def _rows(text: str, separator: str, *, checks_quotes: bool = False) -> Iterator[Row]:
    """Yield the rows that are neither empty nor a Markdown fence. A quoted cell may span lines."""
    lines, done = io.StringIO(text, newline=None).readlines(), 0
    split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    reader = split(lines)
    try:
        for row in reader:
            if checks_quotes and reader.line_num > done + 1:
                # A quote that is never closed would hide the rows after it.
                next(split(lines[done : reader.line_num], strict=True))
            done = reader.line_num
            if any(cells := [cell.strip().replace("−", "-") for cell in row]) and cells[0][:3] != "```":
                yield done, cells
    except csv.Error as error:
        raise FormatError(f"the row cannot be split into cells: {error}", done + 1, advice="check its quotes") from None


def _header(text: str, has_crs: bool) -> tuple[str, Row, Kind, list[int]] | None:
    """The separator, the first row that names a pair of columns, their kind and their positions."""
    for separator in SEPARATORS + SPACES:
        for row in islice(_rows(text, separator), SAMPLE):
            # Remove units, as in "x (m)", and prefixes and suffixes, as in POINT_X.
            names = [re.sub(r"\(.*|\[.*|[\W_]", "", cell.lower()) for cell in row[1]]
            names = [re.sub(r"^(point|decimal|coord|gps)|(deg|dd|wgs84)$", "", name) for name in names]
            for kind, *patterns in sorted(HEADERS, key=lambda header: header[0] == "crs" and not has_crs):
                found = [[at for at, name in enumerate(names) if re.fullmatch(pattern, name)] for pattern in patterns]
                if all(found):
                    if repeated := next((columns for columns in found if len(columns) > 1), None):
                        raise FormatError(f"{len(repeated)} columns are named {quoted(row[1][repeated[0]])}", row[0])
                    return separator, row, kind, [columns[0] for columns in found]
    return None


def _no_header(text: str) -> tuple[str, Row, Kind, list[int]]:
    """Like `_header`, for a table with no header in which exactly two columns hold numbers."""
    if not text.strip():
        raise FormatError("the file holds no points")
    for separator in SEPARATORS + SPACES:
        line, cells = next(_rows(text, separator), (0, []))
        columns = [at for at, cell in enumerate(cells) if _NUMBER.fullmatch(cell)]
        if len(columns) == 2:
            return separator, (0, cells), "bare", columns
    advice = "name two columns x,y or lon,lat or row,col"
    raise FormatError("it is not clear which columns hold the coordinates", line or None, advice=advice)


def _number(cell: str, line: int, has_decimal_commas: bool) -> float:
    cell = cell.removesuffix("°")
    if not _NUMBER.fullmatch(cell):
        raise FormatError(f"{quoted(cell)} is not a coordinate" if cell else "a coordinate is missing", line)
    if not has_decimal_commas:
        with_decimal_points([cell.lstrip("+-")], line)  # It rejects a comma that may mark thousands.
    if not math.isfinite(number := float(cell.replace(",", "."))):
        raise FormatError(f"{quoted(cell)} is not a coordinate", line)
    return number
