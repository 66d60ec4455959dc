"""`gridway fleet`: plan for the first rows of a Moving AI scenario, as agents who never collide."""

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
@click.argument("file", metavar="FILE.scen", help="The scenario; - is standard input.")
@click.option("--agents", metavar="N", help="Plan for the first N rows, not for all.")
@click.option("--improve", default="1", metavar="SECONDS", help="The most time to spend on improving the first plan.")
@click.option("--timeout", default="60", metavar="SECONDS", help="The most time to spend on finding the first plan.")
@click.option("--seed", default="0", metavar="N", help="With --improve 0, the same seed gives the same plan.")
@click.option("--moves", default="orthogonal", metavar="NAME", help="Any whose steps cost the same, like king or hex.")
@click.option("--corners", metavar="never|one|always", help="When a diagonal move may pass walls.")
@click.option("--map", "map_file", metavar="FILE.map", help="Use this map, whichever the scenario names.")
@click.option("--out", "-o", metavar="FILE", help="Save a .png or .svg, or a .gif or .html in which the agents move.")
@click.option("--json", "as_json", is_flag=True, help="Print the result, with every route, as one JSON object.")
def fleet(file: str, agents: str | None, map_file: str | None, out: str | None, as_json: bool, **flags: str) -> None:
    """Plan for a scenario's agents, so that they never collide.

    Each row is an agent. The cost is the sum of their arrival times, and no plan can cost less than
    the lower bound. The exit status is 1 if it is proved that there is no plan.

    \b
    Examples:
      gridway fleet warehouse.scen --agents 100
      gridway fleet warehouse.scen --agents 400 --improve 10 --out plan.html
      gridway fleet warehouse.scen --agents 20 --moves king --json
    """
    count = None if agents is None else read_count(agents, "--agents", 1)
    improve, timeout = (read_amount(flags[name], f"--{name}", endless=True) for name in ("improve", "timeout"))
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
    with stopwatch(f"seeking a first plan for {counted(agents, 'agent')}") as relabel:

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
        # Rounded up, so that it stays true.
        excess = math.ceil(1000 * (plan.cost - plan.lower_bound) / plan.lower_bound) / 10
        verdict = f"not proved optimal, at most {excess:,}% above the best"
    return (
        f"cost {plan.cost:,}, lower bound {plan.lower_bound:,}: {verdict}\n"
        f"{counted(len(plan.cells), 'agent')} arrive{'s' * (len(plan.cells) == 1)} within "
        f"{counted(plan.makespan, 'tick')}; planned in {seconds:.2f} s"
    )
