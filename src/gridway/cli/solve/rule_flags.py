"""The flags that set a maze's start, goal and rules, and the code that applies them."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
from click import Option

from gridway.base.arrays import Floats
from gridway.base.errors import ArgumentError
from gridway.cli.messages import as_flag, warn
from gridway.cli.solve.legend_flag import read_legend
from gridway.cli.values import (
    Cell,
    bad_value,
    read_amount,
    read_cells,
    read_corners,
    read_count,
    read_facing,
    read_moves,
    read_points,
)
from gridway.grid.grid import Grid, engine_of, grid_of
from gridway.model.cells import one_index
from gridway.model.moves import NAMES
from gridway.model.terrain import CHARGES, Portal
from gridway.model.terrain_input import read_portals
from gridway.puzzle.maze import Maze, origin_of
from gridway.puzzle.rule_forms import COUNT
from gridway.puzzle.rules import TABLE
from gridway.puzzle.world_places import WorldPlaces

# Parses a flag's cells, or its points in metres.
PlaceReader: TypeAlias = Callable[[Sequence[str], str], Sequence[Any]]

AXES = {"row": (True, False), "col": (False, True), "column": (False, True)}

SLOPE_OPTIONS = [
    Option(
        ["--elevation"],
        metavar="FILE",
        help="A file of heights, which makes slopes cost more: a raster, .npy or CSV file of the same shape.",
    ),
    Option(
        ["--max-slope"],
        metavar="SLOPE",
        help="With --elevation, forbid steps steeper than this. The slope is height over distance, like 0.5.",
    ),
]
RULE_OPTIONS = [
    Option(
        ["--legend"],
        multiple=True,
        metavar="ROLE=CHARS",
        help="Give characters or numbers a role, like wall=1 or keys=ab,doors=AB. May be repeated.",
    ),
    Option(
        ["--moves"],
        metavar="NAME",
        help=f"The allowed moves: {', '.join(NAMES)}, or a jump like 3,1 (a knight's is 2,1).",
    ),
    Option(
        ["--corners"],
        metavar="never|one|always",
        help="Whether a diagonal move may pass beside walls: never, past one wall, or always, even between two. "
        "Without --moves, it applies to the file's own moves.",
    ),
    Option(
        ["--charge"],
        metavar="entered|crossed",
        help="Whether a step pays for the cell that it enters, or for every cell that its line crosses.",
    ),
    Option(["--spacing"], metavar="SIZE[,SIZE]", help="The size of a cell, or its size along each axis, like 30,20."),
    *SLOPE_OPTIONS,
    Option(
        ["--start"],
        multiple=True,
        metavar="ROW,COL",
        help="Start at this cell instead of S. Repeat it to give several starts.",
    ),
    Option(
        ["--goal"],
        multiple=True,
        metavar="ROW,COL",
        help="End at this cell instead of E. With several, the route ends at the cheapest.",
    ),
    Option(["--no-exit"], is_flag=True, help="End as soon as every stop and every cell to collect has been visited."),
    Option(
        ["--via"],
        multiple=True,
        metavar="ROW,COL",
        help="Visit this cell on the way. Repeat it for several stops in order; 1,2/3,4 means either cell. It "
        "replaces the maze's own stops and lever.",
    ),
    Option(
        ["--collect"],
        multiple=True,
        metavar="ROW,COL",
        help="Visit this cell on the way. Repeat it for several cells, in any order.",
    ),
    Option(
        ["--key"],
        multiple=True,
        metavar="NAME=ROW,COL",
        help="Place a key, which opens the doors of the same name. It replaces only the file's keys of that name.",
    ),
    Option(
        ["--door"],
        multiple=True,
        metavar="NAME=ROW,COL",
        help="Place a door, which is closed until its key is taken. It replaces only the file's doors of that name.",
    ),
    Option(
        ["--portal"],
        multiple=True,
        metavar="FROM:TO[:COST]",
        help="Add a two-way portal between two cells, like 0,0:4,7. The cost defaults to the legend's portal_cost.",
    ),
    Option(
        ["--one-way-portal"],
        multiple=True,
        metavar="FROM:TO[:COST]",
        help="Add a portal that works in one direction only.",
    ),
    *(Option([as_flag(name)], metavar=row.flag[0], help=row.flag[1]) for name, row in TABLE.items() if row.flag),
    Option(
        ["--facing"],
        metavar="DIRECTION",
        help="With --turn-cost, the direction faced at the start, like north, se, left or 0,1.",
    ),
    Option(
        ["--deadline"],
        multiple=True,
        metavar="[ROW,COL=]COST",
        help="The total cost must stay below this, everywhere or at one cell. Of several deadlines, including fire, "
        "the earliest applies.",
    ),
    Option(
        ["--wrap"],
        is_flag=True,
        help="Join opposite edges of the grid, so that a route can leave on one side and enter on the other.",
    ),
    Option(
        ["--wrap-axis"],
        metavar="rows|cols",
        help="Join only the top and bottom edges (rows), or only the left and right edges (cols).",
    ),
    Option(["--no-wrap"], is_flag=True, help="Do not join any edges, even if a raster covers all longitudes."),
]


class RuleFlags:
    """The values of `RULE_OPTIONS`, parsed once for any number of mazes.

    Read a maze with `legend` and `keywords`, then call `apply` for the rules that add to the maze's own.
    """

    def __init__(self, flags: SimpleNamespace, *, metres: bool = False) -> None:
        self.legend = read_legend(flags.legend)
        self._metres = metres
        read: PlaceReader = read_points if metres else read_cells
        self.keywords = _places(flags, read) | _movement(flags)
        if flags.slide_cost is not None and not self.legend.ice:
            warn("--slide-cost changes nothing without --legend ice=CHARS")
        self._keys = _named_cells(flags.key, "--key", read)
        self._doors = _named_cells(flags.door, "--door", read)
        self._deadlines = [_deadline(text, read) for text in flags.deadline]
        cost = self.legend.portal_cost
        self._portals = [_portal(text, "--one-way-portal", cost, read) for text in flags.one_way_portal]
        for here, there, portal_cost in (_portal(text, "--portal", cost, read) for text in flags.portal):
            self._portals += [(here, there, portal_cost), (there, here, portal_cost)]

    def apply(self, maze: Maze) -> Maze:
        def cells(places: Sequence[Any], role: str, *, may_be_wall: bool = False) -> Any:
            if not self._metres:
                return places
            return WorldPlaces(maze.grid, origin_of(maze)).cells(places, role, may_be_wall=may_be_wall)

        changes: dict[str, Any] = {}
        if self._keys or self._doors:
            changes["keys"] = maze.keys | {name: cells(at, f"key {name!r}") for name, at in self._keys.items()}
            changes["doors"] = maze.doors | {name: cells(at, f"door {name!r}") for name, at in self._doors.items()}
        if self._portals:
            portals: list[Any] = [
                (*cells([here, there], "a portal's end", may_be_wall=maze.breaks > 0), cost)
                for here, there, cost in self._portals
            ]
            changes["grid"] = _with_portals(maze, portals)
        if self._deadlines:
            deadlines = [(at and cells(at, "a deadline", may_be_wall=True), cost) for at, cost in self._deadlines]
            changes["deadlines"] = _earliest(maze, deadlines)
        return maze.replace(**changes) if changes else maze


def _places(flags: SimpleNamespace, read: PlaceReader) -> dict[str, Any]:
    places: dict[str, Any] = {}
    if flags.start:
        places["start"] = read(flags.start, "--start")
    if flags.goal and flags.no_exit:
        raise ArgumentError("give --goal or --no-exit, not both")
    if flags.goal or flags.no_exit:
        places["exits"] = read(flags.goal, "--goal") if flags.goal else None
    if flags.via:
        places["via"] = [read([stop], "--via") for stop in flags.via]
    if flags.collect:
        places["collect"] = read(flags.collect, "--collect")
    return places


def _movement(flags: SimpleNamespace) -> dict[str, Any]:
    rules: dict[str, Any] = {}
    if flags.moves is not None:
        rules["moves"] = read_moves(flags.moves)
    if flags.corners is not None:
        rules["corners"] = read_corners(flags.corners)
    if flags.charge is not None:
        rules["charge"] = flags.charge.strip().lower()
        if rules["charge"] not in CHARGES:
            raise bad_value("--charge", " or ".join(CHARGES), flags.charge)
    if flags.spacing is not None:
        sizes = [read_amount(size, "--spacing") for size in flags.spacing.split(",")]
        rules["spacing"] = sizes if len(sizes) > 1 else sizes[0]
    if flags.elevation is not None:
        rules["elevation"] = flags.elevation
    if flags.max_slope is not None:
        if flags.elevation is None:
            raise ArgumentError("--max-slope needs --elevation")
        rules["max_slope"] = read_amount(flags.max_slope, "--max-slope")
    for name, row in TABLE.items():
        if row.flag and (text := getattr(flags, name)) is not None:
            rules[name] = (read_count if row.form is COUNT else read_amount)(text, as_flag(name))
    if flags.facing is not None:
        rules["facing"] = read_facing(flags.facing, rules.get("moves"))
        if flags.turn_cost is None:
            warn("--facing changes nothing without --turn-cost")
    if flags.wrap and flags.wrap_axis is not None:
        raise ArgumentError("give --wrap to join all opposite edges, or --wrap-axis to join one pair, not both")
    if flags.no_wrap:
        if flags.wrap or flags.wrap_axis is not None:
            raise ArgumentError(f"give --no-wrap or {'--wrap' if flags.wrap else '--wrap-axis'}, not both")
        rules["wrap"] = False
    elif flags.wrap_axis is not None:
        rules["wrap"] = AXES.get(flags.wrap_axis.strip().lower().removesuffix("s"))
        if rules["wrap"] is None:
            raise bad_value("--wrap-axis", "rows or cols", flags.wrap_axis)
    elif flags.wrap:
        rules["wrap"] = True
    return rules


def _named_cells(texts: Sequence[str], flag: str, read: PlaceReader) -> dict[str, list[Any]]:
    named: dict[str, list[Any]] = {}
    for text in texts:
        name, _, cells = text.rpartition("=")
        if not name.strip():
            raise bad_value(flag, "NAME=ROW,COL, like red=2,5", text)
        named.setdefault(name.strip(), []).extend(read([cells], flag))
    return named


def _portal(text: str, flag: str, default_cost: float, read: PlaceReader) -> Portal:
    parts = re.split("[:=]", text)
    if len(parts) not in (2, 3) or "/" in text:
        raise bad_value(flag, "ROW,COL:ROW,COL with an optional :COST, like 0,0:4,7", text)
    cost = read_amount(parts[2], f"the cost of {flag}") if len(parts) == 3 else default_cost
    return read(parts[:1], flag)[0], read(parts[1:2], flag)[0], cost


def _deadline(text: str, read: PlaceReader) -> tuple[Sequence[Any] | None, float]:
    """Parse a deadline into its cells (None for all cells) and its cost."""
    cells, is_local, cost = text.rpartition("=")
    return read([cells], "--deadline") if is_local else None, read_amount(cost, "--deadline", allow_inf=True)


def _with_portals(maze: Maze, portals: list[Portal]) -> Grid:
    grid = maze.grid
    for here, there, _ in portals:
        for end in (here, there):
            one_index(end, grid.shape, "a portal's end", None if maze.breaks else grid.walls.take)
    return grid_of(replace(engine_of(grid).terrain, portals=read_portals([*grid.portals, *portals], grid.shape)))


def _earliest(maze: Maze, deadlines: Sequence[tuple[Sequence[Cell] | None, float]]) -> Floats:
    """Return the earliest deadline for each cell, among these and the maze's own."""
    shape = maze.grid.shape
    times = np.full(math.prod(shape), math.inf) if maze.deadlines is None else maze.deadlines.flatten()
    for cells, cost in deadlines:
        where = slice(None) if cells is None else [one_index(cell, shape, "a deadline's cell") for cell in cells]
        times[where] = np.minimum(times[where], float(cost))
    return times.reshape(shape)
