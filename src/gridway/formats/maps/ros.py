"""Reads the maps of ROS map_server and Nav2: a YAML file and the image that it names.

`origin` is `[x, y, yaw]` of the outer corner of the lower left pixel. x runs along the bottom row and y up the left
column, both turned anticlockwise by the yaw. A yaw of nan means 0. Unknown settings are ignored.

A pixel's shade is its luma, `0.299 R + 0.587 G + 0.114 B`, rounded to 0-255. Its occupancy is `(255 - shade) / 255`, or
`shade / 255` with `negate`. The `mode` then decides:

- trinary (the default): a wall from `occupied_thresh` up, and floor up to `free_thresh`. Anything between, or not fully
  opaque, is unknown.
- scale: the range between the thresholds maps to 0-100, and only 100 is a wall. Anything not fully opaque is unknown.
- raw: shade 100 is a wall, lower is floor, and higher is unknown. `negate`, thresholds and opacity are ignored.

Partly occupied cells cost the same as free ones. These rules follow Nav2's present `map_io.cpp`, except for grey 205
(see `_grey_is_unknown`). Nav2 gets the luma from GraphicsMagick, whose 16-bit builds may give one shade less. Older
versions treated a pixel exactly on a threshold as in between, used the mean of red, green and blue, and in trinary mode
averaged in the opacity too.
"""

import math
import os
import re
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import yaml

from gridway.base.arguments import amount
from gridway.base.arrays import Floats, Mask, frozen
from gridway.base.cautions import caution
from gridway.base.errors import CellError, FormatError, LimitError, argument
from gridway.base.wording import quoted
from gridway.formats.image.decode import Pixels, decode
from gridway.formats.terrain_maze import unmarked_maze, without_places
from gridway.formats.unsupported import planner_error
from gridway.grid.grid import Grid, engine_of, grid_of
from gridway.puzzle.frame import robot_frame
from gridway.puzzle.maze import Maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.world_places import NAMED_PLACES, PLACES, WorldPlaces

MAX_YAML_BYTES = 2**18
MAX_NESTING = 32
# What a cell would cost at a wall, with a margin. Open floor costs 1.
COST_AT_WALL = 10
MODES = ("trinary", "scale", "raw")
BOOLEANS = dict.fromkeys(("1", "true", "yes", "on", "y"), True) | dict.fromkeys(("0", "false", "no", "off", "n"), False)
# The values of a ROS occupancy grid.
FREE, OCCUPIED, UNKNOWN = 0, 100, -1
# The shade in which ROS saves unknown space.
UNKNOWN_GREY = 205
# All that map_saver writes: occupied, unknown and free.
SAVED_SHADES = (0, UNKNOWN_GREY, 254)
# OpenCV begins its files with %YAML:1.0, which is not YAML.
VERSION_LINE = re.compile(r"\A%YAML[: ] *1\.\d+")
# The weights of red, green and blue, in thousandths, that Nav2 uses through GraphicsMagick.
LUMA = (299, 587, 114)


def read_ros(
    name: str | None,
    rules: dict[str, Any],
    origin: Origin,
    *,
    metres: bool,
    radius: float,
    unknown_is_free: bool | None,
    margin: float,
) -> Maze:
    """The map as a maze whose cells are the image's pixels, with the walls grown by a radius in metres."""
    if name is None:
        raise FormatError("a ROS map names an image beside it, so give its path, not standard input")
    radius, margin = amount(radius, "radius"), amount(margin, "margin")
    others, places = without_places(rules, metres)
    if not {"start", "exits"} <= rules.keys():
        origin = origin._replace(no_ends="a ROS map marks no start or goal")
    walls, side, origin = _read_map(Path(name), origin, unknown_is_free)
    advice = "" if unknown_is_free else "walls include unknown space"
    try:
        maze = unmarked_maze(walls, None, others, origin)
    except CellError as error:
        raise CellError([*error.phrase], advice=advice if error.is_on_wall else "") from None
    world = WorldPlaces(maze.grid, origin, advice)
    maze = maze.replace(**world.in_cells(places)) if places else maze
    maze = _inflated(maze, radius, side, world.told) if radius else maze
    return maze.replace(grid=_costly_near_walls(maze.grid, margin / side)) if margin else maze


def _costly_near_walls(grid: Grid, margin: float) -> Grid:
    """Return the grid with costs that rise linearly towards the walls, from 1 at `margin` cells away."""
    nearness = 1 - np.minimum(grid.clearance(), margin) / margin
    return grid_of(
        replace(engine_of(grid).terrain, costs=frozen(1 + (COST_AT_WALL - 1) * nearness), given_integers=False)
    )


def _inflated(maze: Maze, radius: float, side: float, in_metres: dict[tuple[int, ...], str]) -> Maze:
    """Return the maze with its walls grown by a radius. `in_metres` describes the cells that were given as points."""
    grid = maze.grid.inflate(min(radius / side, sum(maze.grid.shape)))
    marked = [(PLACES[place], getattr(maze, place)) for place in ("start", "exits", "collect")]
    marked += [(PLACES["via"], stop) for stop in maze.via]
    for place in NAMED_PLACES:
        marked += [(f"{PLACES[place]} {name!r}", cells) for name, cells in getattr(maze, place).items()]
    for role, cells in marked:
        if cells is not None and len(blocked := cells[grid.walls[tuple(cells.T)]]):
            cell = tuple(blocked[0].tolist())
            cause = f"{role} {in_metres.get(cell, cell)} is free on the map, but within {radius:g} m of a wall"
            raise CellError(cause, advice=["move it, or pass a smaller ", argument("radius")])
    return maze.replace(grid=grid)


def _read_map(path: Path, origin: Origin, unknown_is_free: bool | None) -> tuple[Mask, float, Origin]:
    """The walls, a cell's side in metres, and the origin with the map's picture and frame."""
    settings = _MapSettings(_read_yaml(path))
    side, pose = settings.resolution(), settings.origin()
    occupancy = _occupancy_by_shade(settings)
    colours, opacity = _read_image(path, settings)
    shades = colours if colours.ndim == 2 else _luma(colours)
    if _grey_is_unknown(shades, occupancy, settings, unknown_is_free):
        occupancy[UNKNOWN_GREY] = UNKNOWN

    is_wall = (occupancy == OCCUPIED) | ((occupancy == UNKNOWN) & (not unknown_is_free))
    walls: Mask = is_wall[shades]
    if opacity is not None and settings.mode() != "raw":
        walls[opacity < 255] = not unknown_is_free
    if yaw := pose[2]:
        caution([f"the origin's yaw of {yaw:g} is applied to metres, though Nav2's costmap ignores it"], path.name)
    return walls, side, origin._replace(picture=frozen(colours), frame=robot_frame(side, pose, len(walls)))


def _grey_is_unknown(shades: Pixels, occupancy: Floats, settings: "_MapSettings", unknown_is_free: bool | None) -> bool:
    """Return whether grey 205 is map_saver's unknown space, although the thresholds say otherwise.

    Nav2 reads it as free in scale mode or with a `free_thresh` above 0.196, such as its own 0.25. A route would then
    cross unmapped space.
    """
    by_thresholds = occupancy[UNKNOWN_GREY]
    if by_thresholds == UNKNOWN or (settings.negate() and by_thresholds == OCCUPIED) or UNKNOWN_GREY not in shades:
        return False
    saved = sum(np.count_nonzero(shades == shade) for shade in SAVED_SHADES)
    if saved == shades.size:
        return True
    # An editor adds white and a few soft edges. In any other image, 205 is just a shade.
    is_edited = 2 * (saved + np.count_nonzero(shades == 255)) > shades.size
    if not is_edited or by_thresholds == OCCUPIED:
        return False
    if unknown_is_free is None:
        as_wall, as_floor = (argument("unknown_is_free", is_free) for is_free in (False, True))
        raise FormatError(
            f"map_saver writes unknown space as grey {UNKNOWN_GREY}, but this image has other shades too, "
            "and the thresholds make that grey floor",
            advice=["if it is unknown, pass ", as_wall, ", and to cross it, ", as_floor],
        )
    return True


def _luma(colours: Pixels) -> Pixels:
    thousandths = np.einsum("rcx,x->rc", colours, np.array(LUMA, np.uint32))
    grey: Pixels = ((thousandths + 500) // 1000).astype(np.uint8)
    return grey


def image_path(path: Path) -> Path:
    """Return the path of the image that a map's YAML file names."""
    return _image_named(_MapSettings(_read_yaml(path)).text("image"), path.parent)


def _image_named(name: str, folder: Path) -> Path:
    """Return the image's path. A missing absolute path is often from another machine, so also look beside the YAML."""
    written = PureWindowsPath(name)  # It reads either kind of slash.
    has_moved = written.root and not os.path.exists(folder / name) and os.path.isfile(folder / written.name)
    return folder / (written.name if has_moved else name)


def _read_yaml(path: Path) -> yaml.Node | None:
    """The file's tree of nodes. No values are built from it, so aliases are never expanded and tags do nothing."""
    with path.open("rb") as file:
        data = file.read(MAX_YAML_BYTES + 1)
    if len(data) > MAX_YAML_BYTES:
        raise LimitError(f"a map's YAML file is past the limit of {MAX_YAML_BYTES:,} bytes")
    try:
        # Nav2's parser takes a tab between words, and PyYAML does not.
        text = VERSION_LINE.sub("", data.decode("utf-8-sig").replace("\t", " "))
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise LimitError(f"the YAML is nested past the limit of {MAX_NESTING} levels")
        root: yaml.Node | None = next(yaml.compose_all(text, yaml.BaseLoader), None)
    except LimitError:
        raise
    except UnicodeDecodeError:
        raise FormatError("the file is not UTF-8; save it as UTF-8 text") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise FormatError(f"this is not YAML: {str(error.problem or error.context)[:100]}", line) from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise FormatError("this is not YAML: it holds a character that YAML forbids") from None
    return root


class _MapSettings:
    """The top-level settings of a map's YAML file, each validated when it is read."""

    def __init__(self, root: yaml.Node | None) -> None:
        if not isinstance(root, yaml.MappingNode):
            raise FormatError("a ROS map is a list of settings such as 'image: map.pgm' and 'resolution: 0.05'")
        self._pairs: list[tuple[yaml.Node, yaml.Node]] = root.value
        names = {name.value.lower() for name, _ in self._pairs if isinstance(name, yaml.ScalarNode)}
        if not names & {"image", "resolution", "origin"}:
            raise planner_error("YAML", "the only supported YAML is a ROS map, which needs the setting 'image'")

    def text(self, key: str) -> str:
        node = self._node(key)
        if not isinstance(node, yaml.ScalarNode) or not node.value:
            raise self.error_at(key, "must have one value")
        return str(node.value)

    def error_at(self, key: str, cause: str) -> FormatError:
        return FormatError(f"{key} {cause}", self._node(key).start_mark.line + 1)

    def resolution(self) -> float:
        if not 1e-9 <= (side := self._number("resolution", self.text("resolution"))) <= 1e9:
            raise self.error_at("resolution", f"must be the side of a cell in metres, not {side:g}")
        return side

    def origin(self) -> tuple[float, float, float]:
        node = self._node("origin")
        parts = node.value if isinstance(node, yaml.SequenceNode) else []
        if len(parts) != 3 or not all(isinstance(part, yaml.ScalarNode) for part in parts):
            raise self.error_at("origin", "must be three numbers, [x, y, yaw]")
        # Some saved maps have a yaw of nan, which means that none was set.
        yaw = "0" if parts[2].value.lower().lstrip("-.") == "nan" else parts[2].value
        x, y, turn = (self._number("origin", text) for text in (parts[0].value, parts[1].value, yaw))
        return x, y, turn

    def mode(self) -> str:
        if not any(name.value == "mode" for name, _ in self._pairs):
            self._refuse_misspelt("mode")
            return MODES[0]
        if (mode := self.text("mode")).lower() not in MODES:
            raise self.error_at("mode", f"must be trinary, scale or raw, not {quoted(mode)}")
        return mode.lower()

    def negate(self) -> bool:
        if (word := self.text("negate")).lower() not in BOOLEANS:
            raise self.error_at("negate", f"must be 0, 1, false or true, not {quoted(word)}")
        return BOOLEANS[word.lower()]

    def thresholds(self) -> tuple[float, float]:
        free, occupied = (self._number(key, self.text(key)) for key in ("free_thresh", "occupied_thresh"))
        for key, value in (("free_thresh", free), ("occupied_thresh", occupied)):
            if not 0 <= value <= 1:
                raise self.error_at(key, f"must be from 0 to 1, not {value:g}")
        if free > occupied:
            raise self.error_at("free_thresh", f"is {free:g}, which is above occupied_thresh, {occupied:g}")
        return free, occupied

    def _node(self, key: str) -> yaml.Node:
        found = [(name, node) for name, node in self._pairs if name.value == key]
        if not found:
            self._refuse_misspelt(key)
            raise FormatError(f"a ROS map needs the setting {key!r}")
        if len(found) > 1:
            raise FormatError(f"{key} is set twice", found[1][0].start_mark.line + 1)
        return found[0][1]

    def _refuse_misspelt(self, key: str) -> None:
        for name, _ in self._pairs:
            if isinstance(name, yaml.ScalarNode) and name.value.lower() == key:
                raise FormatError(f"{quoted(name.value)} must be written {key!r}", name.start_mark.line + 1)

    def _number(self, key: str, text: str) -> float:
        try:
            if math.isfinite(number := float(text)):
                return number
        except ValueError:
            pass
        raise self.error_at(key, f"needs a number like 0.25, not {quoted(text)}")


def _occupancy_by_shade(settings: _MapSettings) -> Floats:
    """The occupancy for each grey."""
    shade = np.arange(256.0)
    if settings.mode() == "raw":
        return np.where(shade <= OCCUPIED, shade, UNKNOWN)
    free, occupied = settings.thresholds()
    chance = (shade if settings.negate() else 255 - shade) / 255
    between = np.interp(chance, (free, occupied), (FREE, OCCUPIED)).round() if settings.mode() == "scale" else UNKNOWN
    return np.where(chance <= free, FREE, np.where(chance >= occupied, OCCUPIED, between))


def _read_image(path: Path, settings: _MapSettings) -> tuple[Pixels, Pixels | None]:
    name = settings.text("image")
    if (image := _image_named(name, path.parent)) != path.parent / name:
        caution([f"there is no image {name[:200]!r}, so {image.name!r} beside the YAML file is read"], path.name)
    try:
        # A pipe or a device would never end.
        if not image.is_file():
            raise FormatError("there is no such file" + ("" if Path(name).is_absolute() else " beside the YAML file"))
        with image.open("rb") as file:
            return decode(file, upright=False)
    except LimitError:
        raise
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise settings.error_at("image", f"{name[:200]!r} cannot be read: {cause}") from None
