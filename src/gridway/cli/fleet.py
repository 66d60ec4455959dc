"""`gridway fleet`: plan collision-free routes for the agents of a Moving AI scenario."""

import json
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from gridway.base.errors import ArgumentError, FormatError, argument
from gridway.base.wording import counted
from gridway.cli.messages import NEGATIVE_FINDING, blaming
from gridway.cli.progress import stopwatch
from gridway.cli.scen import load_grid, read_rows
from gridway.cli.solve.out_files import check_picture_file
from gridway.cli.values import read_amount, read_corners, read_count, read_moves
from gridway.fleet import planner
from gridway.formats.maps.movingai import ScenarioRow
from gridway.formats.maps.scenario import as_xy, check_agents, group_by_map
from gridway.grid.grid import Grid
from gridway.model.moves import Moves, with_corners
from gridway.model.plan import Plan
from gridway.render.picture import draw

FIGURES = ("cost", "lower_bound", "optimal", "makespan")


@click.command()
@click.argument("file", metavar="FILE.scen", help="The scenario. Use - for standard input.")
@click.option("--agents", metavar="N", help="Plan for only the first N rows. The default is all rows.")
@click.option(
    "--improve", default="1", metavar="SECONDS", help="The maximum time to spend on improving the first plan."
)
@click.option("--timeout", default="60", metavar="SECONDS", help="The maximum time to spend on finding the first plan.")
@click.option(
    "--seed", default="0", metavar="N", help="The random seed. With --improve 0, the same seed gives the same plan."
)
@click.option(
    "--moves",
    default="orthogonal",
    metavar="NAME",
    help="The allowed moves. All must cost the same, as with king or hex. The default is that of the multi-agent "
    "benchmark (Stern and others, 2019).",
)
@click.option(
    "--corners",
    metavar="never|one|always",
    help="Whether a diagonal move may pass beside walls: never, past one wall, or always, even between two.",
)
@click.option("--map", "map_file", metavar="FILE.map", help="Use this map instead of the one that the scenario names.")
@click.option(
    "--out",
    "-o",
    metavar="FILE",
    help="Save the plan as a .png or .svg picture, or as a .gif or .html animation. Nothing is written if there is "
    "no plan.",
)
@click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print the result as JSON, with the keys file, agents, cost, lower_bound, optimal, makespan, seconds, "
    "reason and cells (each agent's [row, col] at each tick). With no plan, the plan's values are null and "
    "reason says why.",
)
def fleet(file: str, agents: str | None, map_file: str | None, out: str | None, as_json: bool, **flags: str) -> None:
    """Plan routes for many agents without collisions.

    Each row of a Moving AI scenario is one agent. The rows must use one map, and no two may share a start or a goal.
    The map is found as in scen, and the lengths in the file are ignored. Other planners' YAML and JSON are not read.

    The cost is the sum of the agents' arrival times. No plan can cost less than the lower bound. The exit status is 1
    if it is proved that there is no plan, and 2 if the search runs out of time.

    \b
    Examples:
      gridway fleet warehouse.scen --agents 100
      gridway fleet warehouse.scen --agents 400 --improve 10 --out plan.html
      gridway fleet warehouse.scen --agents 20 --moves king --json
    """
    count = None if agents is None else read_count(agents, "--agents", 1)
    improve, timeout = (read_amount(flags[name], f"--{name}", allow_inf=True) for name in ("improve", "timeout"))
    seed, moves = read_count(flags["seed"], "--seed"), read_moves(flags["moves"])
    if flags["corners"] is not None:
        moves = with_corners(Moves.named(moves) if isinstance(moves, str) else moves, read_corners(flags["corners"]))
    with blaming(file):
        rows = _first_rows(read_rows(file), count)
        map_file = map_file or _only_map(rows, file)
    if out is not None:
        check_picture_file(out, [file, map_file])
    grid = load_grid(map_file, rows, file, moves)
    with blaming(file):
        check_agents(rows, grid)

    starts, goals = [row.start for row in rows], [row.goal for row in rows]
    with _showing_progress(len(rows)):
        began = time.perf_counter()
        plan = grid.fleet(starts, goals, improve=improve, timeout=timeout, seed=seed)
        seconds = time.perf_counter() - began
    reason = _why_no_plan(grid, rows) if plan is None else None
    if as_json:
        figures = {name: None if plan is None else getattr(plan, name) for name in FIGURES}
        result = {"file": file, "agents": len(rows), **figures, "seconds": seconds, "reason": reason}
        print(json.dumps(result | {"cells": None if plan is None else plan.cells.tolist()}), flush=True)
    else:
        print(f"no plan: {reason}" if plan is None else _as_text(plan, seconds), flush=True)
    if plan is None:
        raise SystemExit(NEGATIVE_FINDING)
    if out is not None:
        with blaming(out), stopwatch(f"drawing {out}"):
            draw(grid, plan).save(out)


def _first_rows(rows: list[ScenarioRow], count: int | None) -> list[ScenarioRow]:
    if count is not None and count > len(rows):
        raise ArgumentError([argument("agents", count), f" is more than the scenario's {counted(len(rows), 'row')}"])
    return rows[:count]


def _only_map(rows: list[ScenarioRow], file: str) -> str:
    (first, _), *others = group_by_map(rows, file).items()
    if others:
        other, its_rows = others[0]
        raise FormatError(f"a fleet moves on one map, but this row is on {other}, not {first}", its_rows[0].line)
    return first


@contextmanager
def _showing_progress(agents: int) -> Iterator[None]:
    with stopwatch(f"searching for a first plan for {counted(agents, 'agent')}") as relabel:

        def show(cost: int | None, bound: int) -> None:
            if cost is not None:
                relabel(f"improving: cost {cost:,}, lower bound {bound:,}")

        token = planner.progress.set(show)
        try:
            yield
        finally:
            planner.progress.reset(token)


def _why_no_plan(grid: Grid, rows: list[ScenarioRow]) -> str:
    distances = grid.distances([row.start for row in rows], [row.goal for row in rows])
    for row, distance in zip(rows, distances, strict=True):
        if distance == math.inf:
            return f"the agent on line {row.line} has no route from {as_xy(row.start)} to {as_xy(row.goal)}"
    return "each agent has a route, but they cannot get past one another"


def _as_text(plan: Plan, seconds: float) -> str:
    verdict = "optimal"
    if not plan.optimal:
        # Round up, so that "at most" stays true.
        excess = math.ceil(1000 * (plan.cost - plan.lower_bound) / plan.lower_bound) / 10
        verdict = f"not proved optimal, at most {excess:,}% above the best"
    return (
        f"cost {plan.cost:,}, lower bound {plan.lower_bound:,}: {verdict}\n"
        f"{counted(len(plan.cells), 'agent')} arrive{'s' * (len(plan.cells) == 1)} within "
        f"{counted(plan.makespan, 'tick')}; planned in {seconds:.2f} s"
    )
