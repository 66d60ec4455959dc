"""Opens any maze file: detects its format and calls that format's reader."""

from __future__ import annotations

import io
import math
import os
import pathlib
import re
from collections.abc import Callable, Sequence
from importlib import import_module
from itertools import islice
from typing import Any, NamedTuple, Unpack

from gridway.base.arguments import is_integer
from gridway.base.atomic_write import file_name
from gridway.base.cautions import collecting_cautions
from gridway.base.errors import ArgumentError, FormatError, GridwayError, Phrase, argument
from gridway.base.limits import MAX_CELLS, MAX_PIPED_PICTURE_BYTES
from gridway.base.wording import shown
from gridway.formats.maps.layers import Layers
from gridway.formats.text.block import block_of_rows
from gridway.formats.tiled.sniff import is_json_object, is_tiled_json
from gridway.formats.unsupported import check_maze_format
from gridway.puzzle.keywords import PlaceKeywords, uses_metres
from gridway.puzzle.maze import Maze, check_keywords, checked_legend
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.characters import with_plain_spaces
from gridway.puzzle.text.legend import Legend, meanings
from gridway.puzzle.text.lines import MAX_ROWS, Line, check_length, collect_rows, is_binary, numbered_lines, read_whole
from gridway.puzzle.text.preamble import (
    without_case_count,
    without_keys_line,
    without_wrapping,
)

# Cells, line ends and a byte order mark.
MAX_TEXT_BYTES = MAX_CELLS + 2 * MAX_ROWS + 3
HEAD_BYTES = 4096
TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


class Format(NamedTuple):
    name: str
    extensions: str  # These are also other names for it.
    sniff: bytes | None  # A pattern for a file's first bytes.
    reader: str  # A function in this package, named so that it loads on first use.
    reads_lines: bool = False


_PICTURE = (
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM[\0-\xff]{4}\0{4}|RIFF[\0-\xff]{4}WEBP|II[*+]\0|MM\0[*+]"
    rb"|P[1-6]\s+(#.*\n\s*)*+\d+\s+\d+\s"
)
_WORKBOOK = rb"PK\x03\x04[\0-\xff]{26}(\[Content_Types\]|_rels/|docProps/|xl/)"
# ESRI's header, or GRASS's, perhaps below a title. People also give the name .asc to mazes in plain text.
_ASCII_GRID = rb"(?i)(\xef\xbb\xbf)?(.*\n){0,5}?\s*+(n(cols|rows)\s+[\d.]+\s+[a-z]|north:\s*\S+\s+south:)"
# If the first bytes match several formats, the last one wins.
_TABLE = (
    Format("text", "txt", None, "any_text.read_any_text", reads_lines=True),
    Format("plain", "", None, "text.plain.read_plain", reads_lines=True),
    Format("walls", "", None, "text.thin_walls.read_thin_walls", reads_lines=True),
    Format("csv", "csv tsv", None, "any_text.read_any_table", reads_lines=True),
    Format("json", "json", None, "tables.nested_lists.read_json_file"),
    Format("npy", "npy", rb"\x93NUMPY", "tables.npy.read_npy"),
    Format("xlsx", "xlsx xlsm", _WORKBOOK, "any_text.read_any_table", reads_lines=True),
    Format("movingai", "map", None, "maps.movingai.read_map_maze", reads_lines=True),
    Format("ros", "yaml yml", rb"(\xef\xbb\xbf)?(.*\n){0,20}?image *:", "maps.ros.read_ros"),
    Format("tiled", "tmx tmj", rb"(\xef\xbb\xbf)?(<[?!][^>]*>\s*)*<map\s[^>]*orientation=", "tiled.reader.read_tiled"),
    Format("geotiff", "", None, "geo.raster.read_geotiff"),
    Format("asc", "", _ASCII_GRID, "geo.raster.read_ascii_grid"),
    Format("picture", "png jpg jpeg gif bmp pgm pbm ppm pnm webp tif tiff", _PICTURE, "image.reader.read_image"),
)
FORMATS = {format.name: format for format in _TABLE}
LAYERED = ("geotiff", "asc", "tiled")
_NAMES = {alias: format.name for format in _TABLE for alias in (format.name, *format.extensions.split())}


class WorldOptions(NamedTuple):
    """The options of the formats that have a frame."""

    metres: bool = False
    radius: float = 0
    unknown_is_free: bool | None = None
    margin: float = 0
    layer: Layers = None
    property: str | None = None


class PictureOptions(NamedTuple):
    """The options that only a picture takes."""

    outline: bool = True
    threshold: int | None = None
    reading: str | None = None


class LoadKeywords(PlaceKeywords, total=False):
    """All the keywords of `load`, for functions that pass them on."""

    format: str | None
    legend: Legend | None
    lines: tuple[int, int] | None
    metres: bool | None
    meters: bool | None
    radius: float
    unknown_is_free: bool | None
    outline: bool
    threshold: int | None
    reading: str | None
    margin: float
    layer: Layers
    property: str | None


def load(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    legend: Legend | None = None,
    lines: tuple[int, int] | None = None,
    metres: bool | None = None,
    meters: bool | None = None,
    radius: float = 0,
    unknown_is_free: bool | None = None,
    outline: bool = True,
    threshold: int | None = None,
    reading: str | None = None,
    margin: float = 0,
    layer: str | int | Sequence[str | int] | None = None,
    property: str | None = None,
    **rules: Unpack[PlaceKeywords],
) -> Maze:
    """Read a maze from a file: text, a table, a drawing with walls between cells, a map or a picture.

    Args:
        path: The file.
        format: `"text"`, `"plain"`, `"walls"`, `"csv"`, `"json"`, `"npy"`, `"xlsx"`, `"movingai"`, `"ros"`,
            `"tiled"`, `"geotiff"`, `"asc"`, `"picture"`, or an extension. By default it is detected from the
            extension, or else from the content.
        legend: What the characters and digits of a text, a table or a Moving AI map mean. For a picture,
            `Legend(wall="dark")` or `"light"` says which shade the walls are.
        lines: For text or a sheet: the first and the last line to read, counted from 1.
        metres: For a map with a frame: every place, such as `start` or `keys`, is `(x, y)` in its units, not a cell.
        meters: Another spelling of `metres`. Give only one of the two.
        radius: For a ROS map: the robot's radius in metres, by which the walls grow.
        unknown_is_free: For a ROS map: True makes unknown cells floor. They are walls by default, and False
            also says that grey 205 is unknown in an edited image.
        outline: For a picture: False looks for no outer wall, so the floor runs to the picture's edge.
        threshold: For a picture: the grey, from 0 for black to 255 for white, that separates walls from floor.
        reading: For a picture: `"strict"` also treats faint and broken lines as walls, `"loose"` treats thin lines
            as floor, and `"normal"` does neither. By default it is an error if they disagree about the route.
        margin: For a ROS map: cells within this many metres of the grown walls cost more. The cost rises linearly
            from 1 at that distance towards 10 at a wall.
        layer: A Tiled map's layer, a raster's band or a workbook's sheet, by name or by number from 1. A Tiled map
            also takes a group, the name or class of objects, or a list, whose walls are the union.
        property: For a Tiled map: only the tiles and objects whose property of this name is true are walls.
        **rules: Any keyword of `Maze`, and the grid's `moves`, `corners`, `wrap`, `charge`, `spacing`,
            `elevation` and `max_slope`. They replace what the file says. `elevation` may also be the path of a
            GeoTIFF, an ESRI ASCII grid, a .npy file or a CSV file.

    Raises:
        FormatError: The file is damaged or ambiguous. The message gives the place and the cause.
        LimitError: The file is past a size limit.
        OSError: The file cannot be opened.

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
    world = WorldOptions(uses_metres(metres, meters), radius, unknown_is_free, margin, layer, property)
    picture = PictureOptions(outline, threshold, reading)
    with open(name, "rb") as file:
        return read_maze(
            file, name, format_named(format), checked_legend(legend), world, dict(rules), picture, checked_lines(lines)
        )


def format_named(name: object) -> str | None:
    if name is None:
        return None
    if not isinstance(name, str) or (format := _NAMES.get(name.strip().lower().removeprefix("."))) is None:
        raise ArgumentError(f"the format must be one of {', '.join(FORMATS)}, or an extension, not {shown(name)}")
    return format


def checked_lines(lines: Any) -> tuple[int, int] | None:
    if lines is None:
        return None
    is_pair = isinstance(lines, tuple | list) and len(lines) == 2 and all(map(is_integer, lines))
    if not (is_pair and 1 <= lines[0] <= lines[1]):
        raise ArgumentError(f"lines must be a first and a last line, counted from 1, like (3, 9), not {shown(lines)}")
    return int(lines[0]), int(lines[1])


def read_maze(
    file: io.BufferedReader,
    name: str | None,
    format: str | None,
    legend: Legend,
    world: WorldOptions,
    rules: dict[str, Any],
    picture: PictureOptions,
    span: tuple[int, int] | None,
) -> Maze:
    """Read an open file, which has no name if it is standard input."""
    check_keywords(rules)
    if "grid" in rules:
        raise ArgumentError("the grid comes from the file; to change it, use replace(grid=...)")
    if not file.seekable() and format in (None, "geotiff") and file.peek(4).startswith(TIFF):
        file = io.BufferedReader(io.BytesIO(read_whole(file, MAX_PIPED_PICTURE_BYTES, "a piped picture")))
    format = checked_format(file, name, format, legend, world, picture, span)
    module, _, function = FORMATS[format].reader.rpartition(".")
    read: Callable[..., Maze] = getattr(import_module(f"gridway.formats.{module}"), function)
    origin = Origin(name and os.path.basename(name))
    if rules.get("elevation") is not None:
        from gridway.formats.elevation import check_not_costs, read_heights
        from gridway.formats.geo.heights import height_scale

        heights = read_heights(rules["elevation"], format_of)
        is_raster = format in ("geotiff", "asc")  # Its reader compares the two frames.
        if format == "ros" and rules.get("spacing") is None:
            advice: Phrase = ["give the size of a cell in the unit of the heights, with ", argument("spacing")]
            raise ArgumentError("a ROS map is searched in cells, not metres", advice=advice)
        if is_raster:
            check_not_costs(rules["elevation"], name, legend)
        else:
            height_scale(heights, None, math.nan, rules.get("spacing") is not None)
        rules = rules | {"elevation": heights if is_raster else heights.values}
    if format == "ros":
        robot = {option: value for option, value in world._asdict().items() if option not in ("layer", "property")}
        return read(name, rules, origin, **robot)
    if format == "tiled":
        return read(file, name, legend, rules, origin, metres=world.metres, layer=world.layer, property=world.property)
    if format in LAYERED:
        return read(file, legend, rules, origin, metres=world.metres, layer=world.layer)
    if format == "picture":
        return read(file, legend, rules, origin, **picture._asdict())
    if format not in ("npy", "xlsx") and not span and is_binary(file.peek(HEAD_BYTES)[:HEAD_BYTES]):
        raise FormatError(f"this is a binary file, not {format}; save the maze as text, CSV, .npy or a picture")
    if not FORMATS[format].reads_lines:
        return read(file, legend, rules, origin)

    def read_lines(lines: list[Line]) -> Maze:
        lines = with_plain_spaces(without_wrapping(lines, meanings(legend)), meanings(legend))
        lines, keyed = without_keys_line(lines, legend)
        return read(without_case_count(lines), keyed, rules, origin)

    if format == "xlsx":
        from gridway.formats.tables.xlsx import sheet_lines

        lines = sheet_lines(file, world.layer, meanings(legend), span)
    else:
        lines = _lines_of(file, span)
    try:
        return read_lines(lines)
    except FormatError as error:
        block = block_of_rows(lines, meanings(legend))
        if not (block and _block_fixes_error(read_lines, block, error)):
            raise
        rows = argument("lines", (block[0][0], block[-1][0]))
        raise FormatError([*error.phrase], error.line, advice=["to read only the block of rows, pass ", rows]) from None


def checked_format(
    file: io.BufferedReader,
    name: str | None,
    format: str | None,
    legend: Legend,
    world: WorldOptions,
    picture: PictureOptions,
    span: tuple[int, int] | None,
) -> str:
    """Return the format to read a file as, and check that it accepts all these options."""
    is_format_given = format is not None
    if format is None:
        format = format_of(file, name)
        means_picture = picture != PictureOptions() or legend.wall.lower() in ("dark", "light")
        if format == "picture" and not means_picture and _is_geotiff(file):
            format = "geotiff"
    if format in ("text", "json", "ros"):
        check_maze_format(file.peek(HEAD_BYTES)[:HEAD_BYTES].decode("utf-8-sig", "replace"), name)
    # A Tiled map that is damaged or piped may not show its keys, and no other JSON takes these options.
    has_tiled_option = world.layer is not None or world.property is not None
    if has_tiled_option and not is_format_given and format in ("text", "json") and is_json_object(file):
        format = "tiled"
    if span and format == "json":
        format = "text"
    if span and not FORMATS[format].reads_lines:
        raise ArgumentError([argument("lines"), f" applies only to text, but this file's format is {format}"])
    _check_world_options(world, format)
    if format != "picture" and picture != PictureOptions():
        raise ArgumentError("outline, threshold and reading apply only to pictures")
    return format


def _is_geotiff(file: io.BufferedReader) -> bool:
    if not file.peek(4).startswith(TIFF):
        return False
    from gridway.formats.geo.tiff_tags import is_georeferenced

    return is_georeferenced(file)


def _check_world_options(world: WorldOptions, format: str) -> None:
    if format not in (*LAYERED, "xlsx") and world.layer is not None:
        raise ArgumentError([argument("layer"), " applies only to Tiled maps, rasters and workbooks"])
    if format != "tiled" and world.property is not None:
        raise ArgumentError([argument("property"), " applies only to Tiled maps"])
    if format != "ros" and (world.radius or world.margin or world.unknown_is_free):
        raise ArgumentError("radius, margin and unknown cells apply only to ROS maps")
    if format not in ("ros", *LAYERED) and world.metres:
        raise ArgumentError("metres apply only to ROS maps, rasters and Tiled maps")


def _lines_of(file: io.BufferedReader, span: tuple[int, int] | None) -> list[Line]:
    check_length(file, MAX_TEXT_BYTES, "text")
    with io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape") as stream:
        if span is None:
            return collect_rows(numbered_lines(stream))
        first, last = span
        lines = collect_rows(islice(numbered_lines(stream, first), min(last - first, MAX_ROWS) + 1))
    if len(lines) <= last - first:
        end = f"at line {lines[-1][0]}" if lines else "before that"
        raise FormatError([argument("lines"), f" runs from {shown(first)} to {shown(last)}, but the file ends {end}"])
    return lines


def _block_fixes_error(read: Callable[[list[Line]], Maze], block: list[Line], error: FormatError) -> bool:
    """Return whether reading only the block avoids the error, and gives a maze or needs only a legend."""
    try:
        with collecting_cautions():
            read(block)
    except GridwayError as other:
        is_outside = error.line is not None and not block[0][0] <= error.line <= block[-1][0]
        return is_outside and (not isinstance(other, FormatError) or "legend" in other.cause)
    return True


def format_of(file: io.BufferedReader, name: str | None) -> str:
    """Return a file's format, detected from its extension or else from its first bytes."""
    extension = pathlib.PurePath(name or "").suffix.lower().removeprefix(".")
    named = next((format.name for format in _TABLE if extension in format.extensions.split()), "text")
    if named in ("json", "text") and is_tiled_json(file):
        return "tiled"
    # People also give the name .map to mazes in plain text.
    head = file.peek(HEAD_BYTES)[:HEAD_BYTES]
    if named not in ("text", "movingai") and not (named == "csv" and re.match(_ASCII_GRID, head)):
        return named
    return next((format.name for format in reversed(_TABLE) if format.sniff and re.match(format.sniff, head)), "text")
