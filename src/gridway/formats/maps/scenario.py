"""Runs a Moving AI scenario: finds its maps, and counts the lengths that match."""

import os
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PureWindowsPath

import numpy as np

from gridway.base.errors import FormatError, argument
from gridway.formats.maps.movingai import ScenarioRow, check_inside
from gridway.grid.grid import Grid

QUERIES_PER_BATCH = 100


@dataclass
class Tally:
    matched: int = 0
    mismatches: list[tuple[ScenarioRow, float]] = field(default_factory=list)
    on_walls: list[tuple[ScenarioRow, str]] = field(default_factory=list)
    seconds: float = 0.0
    preparing: float | None = None

    @property
    def searched(self) -> int:
        return self.matched + len(self.mismatches)


def group_by_map(rows: list[ScenarioRow], file: str) -> dict[str, list[ScenarioRow]]:
    paths: dict[str, str] = {}
    groups = defaultdict(list)
    for row in rows:
        if row.map_name not in paths:
            paths[row.map_name] = _find_map(row, os.path.dirname(file))
        groups[paths[row.map_name]].append(row)
    return groups


def _find_map(row: ScenarioRow, folder: str) -> str:
    name = PureWindowsPath(row.map_name)  # Reads either kind of slash.
    for place in (os.path.join(folder, name.as_posix()), os.path.join(folder, name.name), name.as_posix()):
        if os.path.isfile(place):
            return os.path.join(os.curdir, place) if place == "-" else place
    cause = f"the map {row.map_name[:200]!r} is not beside the scenario"
    raise FormatError(cause, row.line, advice=["give its path with ", argument("map")])


def check_shapes(rows: list[ScenarioRow], grid: Grid, map_path: str) -> None:
    for row in rows:
        if row.shape is None:
            check_inside(row, grid.shape)
        elif row.shape != grid.shape:
            expected, found = (f"{width} wide and {height} high" for height, width in (row.shape, grid.shape))
            raise FormatError(f"the query is for a map {expected}, but {map_path} is {found}", row.line)


def check_agents(rows: list[ScenarioRow], grid: Grid) -> None:
    """Raise an error, with the line number, for an agent that is on a wall or shares a start or a goal."""
    taken: dict[tuple[str, tuple[int, int]], int] = {}
    for number, row in enumerate(rows):
        for role, cell in (("start", row.start), ("goal", row.goal)):
            if grid.walls[cell]:
                raise FormatError(f"the {role} {as_xy(cell)} is on a wall", row.line)
            if (line := taken.setdefault((role, cell), row.line)) != row.line:
                cause = f"the {role} {as_xy(cell)} is also that of line {line}, and agents cannot share one"
                raise FormatError(cause, row.line, advice=[argument("agents", number), " stops before this row"])


def run_queries(grid: Grid, rows: list[ScenarioRow], tally: Tally, advance: Callable[[int], None]) -> None:
    walls, runnable = grid.walls, []
    for row in rows:
        if walls[row.start]:
            tally.on_walls.append((row, f"the start {as_xy(row.start)} is on a wall"))
        elif walls[row.goal]:
            tally.on_walls.append((row, f"the goal {as_xy(row.goal)} is on a wall"))
        else:
            runnable.append(row)
    advance(len(rows) - len(runnable))

    for first in range(0, len(runnable), QUERIES_PER_BATCH):
        batch = runnable[first : first + QUERIES_PER_BATCH]
        starts, goals = np.array([row.start for row in batch]), np.array([row.goal for row in batch])
        began = time.perf_counter()
        costs = grid.distances(starts, goals, workers=1)
        tally.seconds += time.perf_counter() - began
        for row, cost in zip(batch, costs.tolist(), strict=True):
            if abs(cost - row.length) <= row.tolerance:
                tally.matched += 1
            else:
                tally.mismatches.append((row, cost))
        advance(len(batch))


def as_xy(cell: tuple[int, int]) -> str:
    return f"x={cell[1]}, y={cell[0]}"
