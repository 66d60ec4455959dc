"""`gridway scen`: run a Moving AI scenario and compare with its lengths."""

import json
import math
import os
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Annotated

import numpy as np
import typer

from gridway.base.errors import FormatError
from gridway.base.wording import cost_text
from gridway.cli.messages import NEGATIVE_FINDING, blaming, open_text, warn
from gridway.cli.progress import progress
from gridway.formats.maps.movingai import ScenarioRow, read_map, read_scenario
from gridway.grid.grid import Grid
from gridway.puzzle.text.lines import numbered_lines

QUERIES_A_BATCH = 100
MOST_LISTED = 10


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


def scen(
    file: Annotated[str, typer.Argument(metavar="FILE.scen", help="The scenario; - is standard input.")],
    map_file: Annotated[
        str | None, typer.Option("--map", metavar="FILE.map", help="Use this map, whichever the scenario names.")
    ] = None,
    prepare: Annotated[bool, typer.Option("--prepare", help="Index each map before its queries.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")] = False,
) -> None:
    """Check a Moving AI scenario's lengths, and time its queries.

    The queries use octile moves and run on one thread. Those with an end on a wall are reported and
    skipped. The exit status is 1 if any length differs.

    \b
    Examples:
      gridway scen arena.map.scen
      gridway scen arena.map.scen --prepare
      gridway scen arena.map.scen --map maps/arena.map --json
    """
    with blaming(file):
        rows = read_scenario(_read_text(file))
        rows_by_map = _group_by_map(rows, file) if map_file is None else {map_file: rows}
    tally = Tally()
    for map_path, its_rows in rows_by_map.items():
        grid = _load_grid(map_path, its_rows, file)
        if prepare:
            grid = _prepared(grid, os.path.basename(map_path), tally)
        with progress(os.path.basename(map_path), len(its_rows)) as advance:
            _run(grid, its_rows, tally, advance)
    tally.mismatches.sort()
    tally.on_walls.sort()

    for row, fault in tally.on_walls[:MOST_LISTED]:
        warn(f"line {row.line}: {fault}, so the query is skipped", file)
    if len(tally.on_walls) > MOST_LISTED:
        warn(f"and {len(tally.on_walls) - MOST_LISTED:,} more with an end on a wall; --json lists them all", file)
    print(_as_json(file, tally) if as_json else _as_text(tally), flush=True)
    if tally.mismatches:
        raise SystemExit(NEGATIVE_FINDING)


def _read_text(file: str) -> str:
    with open_text(file) as stream:
        return "\n".join(text for _, text in numbered_lines(stream))


def _group_by_map(rows: list[ScenarioRow], file: str) -> dict[str, list[ScenarioRow]]:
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
    raise FormatError(f"the map {row.map_name[:200]!r} is not beside the scenario; give its path with --map", row.line)


def _load_grid(map_path: str, rows: list[ScenarioRow], file: str) -> Grid:
    with blaming(map_path):
        grid = Grid(walls=read_map(_read_text(map_path)), moves="octile")
    with blaming(file):
        for row in rows:
            if row.shape != grid.shape:
                wanted, found = (f"{width} wide and {height} high" for height, width in (row.shape, grid.shape))
                raise FormatError(f"the query is for a map {wanted}, but {map_path} is {found}", row.line)
    return grid


def _prepared(grid: Grid, name: str, tally: Tally) -> Grid:
    with progress(f"preparing {name}", 100) as advance:
        shown = 0

        def show(share: float) -> None:
            nonlocal shown
            advance(round(100 * share) - shown)
            shown = round(100 * share)

        began = time.perf_counter()
        grid = grid.prepare(show)
        tally.preparing = (tally.preparing or 0) + time.perf_counter() - began
    return grid


def _run(grid: Grid, rows: list[ScenarioRow], tally: Tally, advance: Callable[[int], None]) -> None:
    walls, runnable = grid.walls, []
    for row in rows:
        if walls[row.start]:
            tally.on_walls.append((row, f"the start {_place(row.start)} is on a wall"))
        elif walls[row.goal]:
            tally.on_walls.append((row, f"the goal {_place(row.goal)} is on a wall"))
        else:
            runnable.append(row)
    advance(len(rows) - len(runnable))

    for first in range(0, len(runnable), QUERIES_A_BATCH):
        batch = runnable[first : first + QUERIES_A_BATCH]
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


def _place(cell: tuple[int, int]) -> str:
    return f"x={cell[1]}, y={cell[0]}"


def _as_text(tally: Tally) -> str:
    lines = [
        f"line {row.line}: from {_place(row.start)} to {_place(row.goal)} the file says {cost_text(row.length)}, "
        f"but {'there is no route' if cost == math.inf else f'the shortest route is {cost_text(cost)}'}"
        for row, cost in tally.mismatches[:MOST_LISTED]
    ]
    if len(tally.mismatches) > MOST_LISTED:
        lines.append(f"and {len(tally.mismatches) - MOST_LISTED:,} more; --json lists them all")
    skipped = f", {len(tally.on_walls):,} skipped" if tally.on_walls else ""
    lines.append(f"{tally.matched:,} matched, {len(tally.mismatches):,} mismatched{skipped}")
    if tally.searched:
        lines.append(f"{1000 * tally.seconds / tally.searched:.4f} ms a query")
    if tally.preparing is not None:
        lines.append(f"{1000 * tally.preparing:.1f} ms to prepare")
    return "\n".join(lines)


def _as_json(file: str, tally: Tally) -> str:
    def query(row: ScenarioRow) -> dict[str, object]:
        return {"line": row.line, "start": row.start, "goal": row.goal, "expected": row.length}

    result = {
        "file": file,
        "queries": tally.searched + len(tally.on_walls),
        "matched": tally.matched,
        "mismatched": len(tally.mismatches),
        "skipped": len(tally.on_walls),
        "seconds_per_query": tally.seconds / tally.searched if tally.searched else None,
        "mismatches": [query(row) | {"found": cost if cost < math.inf else None} for row, cost in tally.mismatches],
        "on_walls": [query(row) for row, _ in tally.on_walls],
    }
    if tally.preparing is not None:
        result["seconds_to_prepare"] = tally.preparing
    return json.dumps(result)
