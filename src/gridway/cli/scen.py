"""`gridway scen`: run a Moving AI scenario and check the route lengths that it lists."""

import json
import math
import os
import time

import click

from gridway.base.wording import cost_text
from gridway.cli.messages import NEGATIVE_FINDING, blaming, fail, open_text, warn
from gridway.cli.progress import progress
from gridway.formats.loading import HEAD_BYTES
from gridway.formats.maps.movingai import ScenarioRow, read_map, read_scenario
from gridway.formats.maps.scenario import Tally, as_xy, check_shapes, group_by_map, run_queries
from gridway.formats.unsupported import check_scenario_format
from gridway.grid.grid import Grid
from gridway.model.moves import MoveName, Moves
from gridway.puzzle.text.lines import numbered_lines

MAX_LISTED = 10


@click.command()
@click.argument("file", metavar="FILE.scen", help="The scenario. Use - for standard input.")
@click.option("--map", "map_file", metavar="FILE.map", help="Use this map instead of the one that the scenario names.")
@click.option(
    "--prepare",
    is_flag=True,
    help="Build an index of each map first, which makes queries faster. Its time is reported separately, as "
    "seconds_to_prepare in JSON.",
)
@click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print the result as JSON, with the keys file, queries, matched, mismatched, skipped and seconds_per_query, "
    "and the lists mismatches and on_walls. Each item has a line, a start and a goal as [row, col], and "
    "expected. A mismatch adds found, which is null if there is no route.",
)
def scen(file: str, map_file: str | None, prepare: bool, as_json: bool) -> None:
    """Check and time a Moving AI scenario.

    A scenario of the Moving AI benchmarks (Sturtevant, 2012) lists queries with their shortest lengths. They are run
    with octile moves on one thread. A query that starts or ends on a wall is reported and skipped. The first ten
    mismatches are listed, by x and y. The exit status is 1 if any length differs, and 2 if every query is skipped.

    A length matches if it is within one unit of the last decimal place that the file uses, plus a relative 1e-8,
    because some files were made with a rounded square root of 2. The time is the mean per query. It includes setting
    up the search, but not reading files.

    The map is looked up by its path from the scenario's folder, then by its file name in that folder, then by its path
    from the working folder. Its size must match the scenario's. The oldest scenarios, with no version line, give none.

    \b
    Examples:
      gridway scen arena.map.scen
      gridway scen arena.map.scen --prepare
      gridway scen arena.map.scen --map maps/arena.map --json
    """
    with blaming(file):
        rows = read_rows(file)
        rows_by_map = group_by_map(rows, file) if map_file is None else {map_file: rows}
    tally = Tally()
    for map_path, map_rows in rows_by_map.items():
        grid = load_grid(map_path, map_rows, file, "octile")
        if prepare:
            grid = _prepared(grid, os.path.basename(map_path), tally)
        with progress(os.path.basename(map_path), len(map_rows)) as advance:
            run_queries(grid, map_rows, tally, advance)
    tally.mismatches.sort()
    tally.on_walls.sort()

    for row, problem in tally.on_walls[:MAX_LISTED]:
        warn(f"line {row.line}: {problem}, so the query is skipped", file)
    if len(tally.on_walls) > MAX_LISTED:
        warn(
            f"and {len(tally.on_walls) - MAX_LISTED:,} more with a start or goal on a wall; --json lists them all", file
        )
    print(_as_json(file, tally) if as_json else _as_text(tally), flush=True)
    if tally.mismatches:
        raise SystemExit(NEGATIVE_FINDING)
    if not tally.matched:
        fail("every query has a start or goal on a wall, so nothing was checked; is this the right map?", file)


def _read_text(file: str) -> str:
    with open_text(file) as stream:
        text = "\n".join(text for _, text in numbered_lines(stream))
    check_scenario_format(text[:HEAD_BYTES])
    return text


def read_rows(file: str) -> list[ScenarioRow]:
    return read_scenario(_read_text(file))


def load_grid(map_path: str, rows: list[ScenarioRow], file: str, moves: MoveName | Moves) -> Grid:
    with blaming(map_path):
        grid = Grid(walls=read_map(_read_text(map_path)), moves=moves)
    with blaming(file):
        check_shapes(rows, grid, map_path)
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


def _as_text(tally: Tally) -> str:
    lines = [
        f"line {row.line}: from {as_xy(row.start)} to {as_xy(row.goal)} the file says {cost_text(row.length)}, "
        f"but {'there is no route' if cost == math.inf else f'the shortest route is {cost_text(cost)}'}"
        for row, cost in tally.mismatches[:MAX_LISTED]
    ]
    if len(tally.mismatches) > MAX_LISTED:
        lines.append(f"and {len(tally.mismatches) - MAX_LISTED:,} more; --json lists them all")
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
