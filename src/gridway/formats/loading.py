"""Opening any maze file: telling its format, and handing it to that format's reader."""

import io
import os
import pathlib
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gridway.base.arguments import number_array
from gridway.base.atomic_write import file_name
from gridway.base.errors import ArgumentError, FormatError
from gridway.base.limits import MAX_CELLS
from gridway.base.wording import shown
from gridway.puzzle.maze import Maze, check_keywords, checked_legend
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.characters import with_plain_spaces
from gridway.puzzle.text.legend import Legend, meanings
from gridway.puzzle.text.lines import MAX_ROWS, Line, check_length, collect_rows, numbered_lines, read_whole
from gridway.puzzle.text.preamble import (
    MOST_TITLE_LINES,
    first_filled,
    without_case_count,
    without_keys_line,
    without_wrapping,
)

# Each format with its extensions, which are also other names for it.
FORMATS = {
    "text": "txt",
    "plain": "",
    "walls": "",
    "csv": "csv tsv",
    "json": "json",
    "npy": "npy",
    "movingai": "map",
    "ros": "yaml yml",
    "picture": "png jpg jpeg gif bmp pgm pbm ppm pnm webp",
}
SIGNATURES = {
    "npy": rb"\x93NUMPY",
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM[\0-\xff]{4}\0{4}|RIFF[\0-\xff]{4}WEBP"
    rb"|P[1-6]\s+(#.*\n\s*)*+\d+\s+\d+\s",
    "ros": rb"(\xef\xbb\xbf)?(.*\n){0,20}?image *:",
}
# Cells, line ends and a byte order mark.
MAX_TEXT_BYTES = MAX_CELLS + 2 * MAX_ROWS + 3
MAX_PIPED_PICTURE_BYTES = 2**30
PLACES = ("start", "exits", "via", "collect")

_NAMES = {alias: name for name, extensions in FORMATS.items() for alias in (name, *extensions.split())}

TextReader = Callable[[list[Line], Legend, dict[str, Any], Origin], Maze]


class RobotOptions(NamedTuple):
    """The options that only a ROS map takes."""

    metres: bool = False
    radius: float = 0
    unknown_is_free: bool = False


def load(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    legend: Legend | None = None,
    metres: bool = False,
    radius: float = 0,
    unknown_is_free: bool = False,
    **rules: Any,
) -> Maze:
    """Read a maze from a file: text, a table, a drawing with walls between cells, a map or a picture.

    Args:
        path: The file.
        format: `"text"`, `"plain"`, `"walls"`, `"csv"`, `"json"`, `"npy"`, `"movingai"`, `"ros"`, `"picture"`, or an
            extension. By default the file's extension tells, or else its content.
        legend: What the characters and digits of a text, a table or a Moving AI map mean. For a picture,
            `Legend(wall="dark")` or `"light"` says which shade the walls are.
        metres: For a ROS map: `start`, `exits`, `via` and `collect` are `(x, y)` in metres, not cells.
        radius: For a ROS map: the robot's radius in metres, by which the walls grow.
        unknown_is_free: For a ROS map: unknown cells are floor, not walls.
        **rules: Any keyword of `Maze`, and the grid's `moves` and `wrap`. They replace what the file says.

    Raises:
        FormatError: The file is damaged or ambiguous. The message gives the place and the cause.
        LimitError: It holds more than a grid may.
        OSError: It cannot be opened.

    Example:
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     file = pathlib.Path(folder, "hills.csv")
        ...     _ = file.write_text("1,9,1\\n1,2,1\\n")
        ...     load(file, start=(0, 0), exits=(0, 2)).solve()
        Path(cost=5, steps=4, from (0, 0) to (0, 2))
    """
    name = file_name(path)
    if "\n" in name and not os.path.exists(name):
        raise ArgumentError(f"{shown(name)} is not a file's path; Maze.parse reads a maze from text")
    robot = RobotOptions(metres, radius, unknown_is_free)
    with open(name, "rb") as file:
        return read_maze(file, name, format_named(format), checked_legend(legend), robot, rules)


def format_named(name: object) -> str | None:
    if name is None:
        return None
    if not isinstance(name, str) or (format := _NAMES.get(name.strip().lower().removeprefix("."))) is None:
        raise ArgumentError(f"the format is one of {', '.join(FORMATS)}, or an extension, not {shown(name)}")
    return format


def read_maze(
    file: io.BufferedReader,
    name: str | None,
    format: str | None,
    legend: Legend,
    robot: RobotOptions,
    rules: dict[str, Any],
) -> Maze:
    """Read an open file, which has no name if it is standard input. Each reader loads when it is first needed."""
    check_keywords(rules)
    if "grid" in rules:
        raise ArgumentError("the file gives the grid; to swap it for another, use replace(grid=...)")
    format = format or format_of(file, name)
    if format != "ros" and robot != RobotOptions():
        raise ArgumentError("metres, a radius and unknown cells belong to ROS maps, and this file is not one")
    origin = Origin(name and os.path.basename(name))
    if format == "ros":
        maze = _read_robot_map(name, robot, rules, origin)
    elif format == "picture":
        from gridway.formats.image.reader import read_picture
        from gridway.formats.image.signed_palette import read_swatches

        whole = file if file.seekable() else io.BytesIO(read_whole(file, MAX_PIPED_PICTURE_BYTES, "a piped picture"))
        maze = read_swatches(whole, rules, origin) or read_picture(whole, legend, rules, origin)
    elif format == "npy":
        from gridway.formats.tables.npy import read_npy

        maze = read_npy(file, legend, rules, origin)
    elif format == "json":
        from gridway.formats.tables.nested_lists import read_json_file

        maze = read_json_file(file, legend, rules, origin)
    else:
        check_length(file, MAX_TEXT_BYTES, "text")
        with io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape") as stream:
            lines = without_wrapping(collect_rows(numbered_lines(stream)), meanings(legend))
        lines, legend = without_keys_line(with_plain_spaces(lines, meanings(legend)), legend)
        lines = without_case_count(lines)
        maze = _text_reader(format, lines, legend)(lines, legend, rules, origin)
    return maze


def format_of(file: io.BufferedReader, name: str | None) -> str:
    """The format that a file's extension tells, or else its first bytes."""
    extension = pathlib.PurePath(name or "").suffix.lower().removeprefix(".")
    named = next((format for format, extensions in FORMATS.items() if extension in extensions.split()), None)
    # People also give the name .map to mazes in plain text.
    if named not in (None, "text", "movingai"):
        return named or "text"
    head = file.peek(4096)[:4096]
    return next((format for format, signature in SIGNATURES.items() if re.match(signature, head)), "text")


def _text_reader(format: str, lines: list[Line], legend: Legend) -> TextReader:
    from gridway.formats.maps import movingai
    from gridway.formats.tables import delimited
    from gridway.formats.tables import nested_lists as json_array
    from gridway.formats.text import plain, string_list
    from gridway.formats.text import thin_walls as fences

    readers: dict[str, TextReader] = {
        "plain": plain.read_plain,
        "walls": fences.read_thin_walls,
        "csv": delimited.read_delimited,
        "movingai": movingai.read_map_maze,
    }
    if format in readers:
        return readers[format]
    top = [lines[place] for place in first_filled(lines, MOST_TITLE_LINES)]
    if movingai.has_map_header(top):
        return readers["movingai"]
    if fences.has_thin_walls(lines, top, legend):
        return fences.read_thin_walls
    brackets = {mark for _, text in top[:2] for mark in "[{(" if mark in text} - meanings(legend).keys()
    if brackets and json_array.is_nested(top):
        return json_array.read_nested
    if brackets and json_array.is_row_a_line(top):
        return json_array.read_row_a_line
    if brackets and string_list.starts_list(top[0][1]) and any(map(string_list.has_string, (t for _, t in top))):
        return plain.read_strings
    return delimited.read_delimited if delimited.is_table(lines, legend) else plain.read_plain


def _read_robot_map(name: str | None, robot: RobotOptions, rules: dict[str, Any], origin: Origin) -> Maze:
    from gridway.formats.maps.ros import read_ros, to_cell

    if name is None:
        raise FormatError("a ROS map names an image beside it, so give its path, not standard input")
    places = {place: rules[place] for place in PLACES if robot.metres and rules.get(place) is not None}
    others = {rule: value for rule, value in rules.items() if rule not in places}
    maze = read_ros(pathlib.Path(name), others, origin, unknown_is_free=robot.unknown_is_free, radius=robot.radius)
    if not places:
        return maze

    def cells(points: Any, place: str) -> list[Any]:
        array = number_array(points, place)
        if array.size and (array.ndim not in (1, 2) or array.shape[-1] != 2 or not np.isfinite(array).all()):
            raise ArgumentError(f"in metres, {place} takes (x, y) points, not {shown(points)}")
        return [to_cell(maze, x, y) for x, y in array.reshape(-1, 2).tolist()]

    return maze.replace(
        **{
            place: [cells(stop, place) for stop in points] if place == "via" else cells(points, place)
            for place, points in places.items()
        }
    )
