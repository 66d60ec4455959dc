"""The map and scenario files of the Moving AI benchmarks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.base.errors import FormatError, Phrase, argument
from gridway.base.limits import check_size
from gridway.formats.terrain_maze import unmarked_maze
from gridway.puzzle.maze import Maze, maze_from
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.characters import Characters
from gridway.puzzle.text.legend import ROLES, Legend, character_costs
from gridway.puzzle.text.lines import Line, joined

_OPEN = ".GS"
_WALLS = "@OTW"
_IS_WALL = np.array([chr(code) in _WALLS for code in range(128)])
_NO_ENDS = "a Moving AI map marks no start or exit"
_WHOLE = re.compile(r"[0-9]{1,18}")
_LENGTH = re.compile(r"[0-9]{1,18}(\.[0-9]{0,60})?([eE][-+]?[0-9]{1,2})?")
_VERSION = re.compile(r"version\s+1(\.0+)?", re.IGNORECASE)
_HEADER = re.compile(r"\s*(type\s+\w+|(height|width)\s+\d+)\s*", re.IGNORECASE)
_NUMBER_FIELDS = ("width", "height", "start x", "start y", "goal x", "goal y")
_FIELDS_WITHOUT_SIZES = 7

# Files that drop trailing zeros were printed with C's %g, so their "7" means 7.00000.
_PRINTED_DIGITS = 6
# Some files were made with a shortened √2.
_RELATIVE_TOLERANCE = 1e-8


class ScenarioRow(NamedTuple):
    """One query of a scenario, with its cells in (row, col) order.

    Attributes:
        line: Its line in the file, counted from 1.
        map_name: The map's path as written, whose folder may not exist.
        shape: The map's height and width, or None in the oldest files.
        start: The cell to start from.
        goal: The cell to reach.
        length: The cost of a shortest octile route, as written.
        tolerance: How far the true cost may lie from `length`.
    """

    line: int
    map_name: str
    shape: tuple[int, int] | None
    start: tuple[int, int]
    goal: tuple[int, int]
    length: float
    tolerance: float


def has_map_header(top: list[Line]) -> bool:
    """Return whether the first lines of some text are those of a `.map` file."""
    return any(_HEADER.fullmatch(text) for _, text in top)


def read_map_maze(lines: list[Line], legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    """Read a map as a maze, with octile moves by default. Lines above its header are a title.

    The legend may change the meaning of a letter, or add a new one.
    """
    header = next((number for number, text in lines if _HEADER.fullmatch(text)), 0)
    named = {*character_costs(legend), *"".join(getattr(legend, role) for role in ROLES)}
    terrain = _read_terrain(joined([(number, text if number >= header else "") for number, text in lines]), named)
    rules, origin = {"moves": "octile"} | rules, origin._replace(no_ends=_NO_ENDS)
    if named.isdisjoint(_OPEN + _WALLS) and not np.isin(terrain, [ord(letter) for letter in named]).any():
        return unmarked_maze(_IS_WALL[terrain], None, rules, origin)
    wall, floor = ("".join(letter for letter in letters if letter not in named) for letters in (_WALLS, _OPEN))
    legend = replace(legend, wall=legend.wall + wall, floor=legend.floor + floor)
    row_lines = [number for number, text in lines if text.strip()][-len(terrain) :]
    return maze_from(Characters(terrain, row_lines), legend, rules, origin)


def read_map(text: str) -> NDArray[np.bool_]:
    """Read a `.map` file into an array that is True on the walls.

    Raises:
        FormatError: If the header is incomplete or the rows do not agree with it.
        LimitError: If the header claims more cells than a grid may have.

    Examples:
        >>> read_map("type octile\\nheight 2\\nwidth 3\\nmap\\n.@.\\n..T\\n").astype(int)
        array([[0, 1, 0],
               [0, 0, 1]])
    """
    walls: NDArray[np.bool_] = _IS_WALL[_read_terrain(text)]
    return walls


def read_scenario(text: str) -> list[ScenarioRow]:
    """Read the queries of a `.scen` file.

    A row's tolerance is one unit in the last place that the file's lengths are written to, plus a
    relative 1e-8. That place is found from the whole file, which may hold both `7` and `7.41421`.

    Raises:
        FormatError: If a row is incomplete or lies outside its map, or there are no rows.

    Examples:
        >>> [row] = read_scenario("version 1\\n0 arena.map 9 5 1 2 2 3 1.41\\n")
        >>> row.shape, row.start, row.goal, row.length, round(row.tolerance, 6)
        ((5, 9), (2, 1), (3, 2), 1.41, 0.01)
    """
    parsed = []
    lines = list(_nonblank_lines(text))
    # The oldest files have no version line, and no width or height in their rows.
    has_sizes = not any(_FIELDS_WITHOUT_SIZES in (len(line.split()), len(line.split("\t"))) for _, line in lines[:1])
    for number, line in lines:
        if not line.lower().startswith("version"):
            parsed.append(_read_row(number, line, has_sizes))
        elif not _VERSION.fullmatch(line):
            raise FormatError(f"expected 'version 1', found {line[:40]!r}", number)
    if not parsed:
        raise FormatError("the scenario has no queries")
    digits = max(_PRINTED_DIGITS, *(len(length.as_tuple().digits) for _, length in parsed))
    decimals = max(-int(length.as_tuple().exponent) for _, length in parsed)
    finest_place = -decimals if decimals > 0 else 1 - digits

    def tolerance(length: Decimal) -> float:
        last_place = max(finest_place, length.adjusted() + 1 - digits)
        return 10.0**last_place + _RELATIVE_TOLERANCE * float(length)

    return [row._replace(tolerance=tolerance(length)) for row, length in parsed]


def _nonblank_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        if stripped := line.strip():
            yield number, stripped


def _read_terrain(text: str, named: set[str] | None = None) -> NDArray[np.unsignedinteger[Any]]:
    """The code of each cell's letter: as written if a legend has `named` it, or else as a capital."""
    letters = _OPEN + _WALLS
    capitals = {ord(letter.lower()): letter for letter in letters if letter.lower() not in (named or ())}
    unknown_letter = re.compile(f"[^{re.escape(letters + letters.lower() + ''.join(named or ()))}]")
    lines = _nonblank_lines(text)
    height, width = _read_map_header(lines)
    check_size((height, width))
    rows: list[str] = []
    for number, row in lines:
        if len(rows) == height:
            raise FormatError(f"more rows than the header's height of {height}", number)
        if unknown := unknown_letter.search(row):
            place = f"{unknown[0]!r} in column {unknown.start() + 1}"
            floor, wall = (argument("legend", {role: unknown[0]}) for role in ("floor", "wall"))
            advice: Phrase = [] if named is None else ["pass ", floor, " or ", wall]
            raise FormatError(f"{place} is neither open ({_OPEN}) nor a wall ({_WALLS})", number, advice=advice)
        if len(row) != width:
            raise FormatError(f"a row of {len(row)} cells, but the header's width is {width}", number)
        rows.append(row.translate(capitals))
    if len(rows) < height:
        raise FormatError(f"the map ends after {len(rows)} of its {height} rows")
    cells = "".join(rows)
    if cells.isascii():
        return np.frombuffer(cells.encode(), np.uint8).reshape(height, width)
    return np.frombuffer(cells.encode("utf-32-le"), "<u4").reshape(height, width)


def _read_map_header(lines: Iterator[tuple[int, str]]) -> tuple[int, int]:
    """Consume the lines up to `map`, and return the height and width."""
    sides: dict[str, int] = {}
    for number, line in lines:
        key, *values = line.lower().split()
        if key in ("height", "width"):
            if key in sides:
                raise FormatError(f"the header gives the {key} twice", number)
            sides[key] = _whole(" ".join(values), key, number)
            if sides[key] == 0:
                raise FormatError(f"the {key} is 0", number)
        elif key == "map" and not values:
            if len(sides) < 2:
                raise FormatError("the header needs a height and a width before 'map'", number)
            return sides["height"], sides["width"]
        elif key != "type":
            raise FormatError(f"expected 'type', 'height', 'width' or 'map', found {line[:40]!r}", number)
    raise FormatError("the line 'map' is missing before the rows")


def _read_row(number: int, line: str, has_sizes: bool) -> tuple[ScenarioRow, Decimal]:
    """Return a row that still lacks its tolerance, and its length with the digits as written."""
    # Split from both ends, because the map's name may hold spaces.
    roles = _NUMBER_FIELDS if has_sizes else _NUMBER_FIELDS[2:]
    head, *fields = line.rsplit(maxsplit=len(roles) + 1)
    bucket, *name = head.split(maxsplit=1)
    if not name or (not has_sizes and "\t" in name[0]):
        expected = f"bucket, map, {', '.join(roles)} and length"
        raise FormatError(f"expected {expected}, separated by tabs or spaces; found {line[:60]!r}", number)
    _whole(bucket, "bucket", number)
    *numbers, length = fields
    *sizes, start_x, start_y, goal_x, goal_y = (
        _whole(field, role, number) for field, role in zip(numbers, roles, strict=True)
    )
    if not _LENGTH.fullmatch(length):
        raise FormatError(f"the length must be a number like 7.41421, not {length[:40]!r}", number)
    start, goal = (start_y, start_x), (goal_y, goal_x)
    row = ScenarioRow(number, name[0], (sizes[1], sizes[0]) if sizes else None, start, goal, float(length), 0.0)
    if row.shape:
        check_inside(row, row.shape)
    return row, Decimal(length)


def check_inside(row: ScenarioRow, shape: tuple[int, ...]) -> None:
    height, width = shape
    for role, (y, x) in (("start", row.start), ("goal", row.goal)):
        if x >= width or y >= height:
            raise FormatError(f"the {role} x={x}, y={y} is outside a map {width} wide, {height} high", row.line)


def _whole(field: str, role: str, line: int) -> int:
    if not _WHOLE.fullmatch(field):
        raise FormatError(f"the {role} must be a whole number from 0, not {field[:40]!r}", line)
    return int(field)
