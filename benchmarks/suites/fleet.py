"""Fleets.

The time to a first plan, the cost after `improve=10` divided by the sum of the single-agent distances, and the time to
route one more agent around a plan, on Moving AI's multi-agent scenarios.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import gridway as gw
from benchmarks.tables import duration, figure, table
from benchmarks.tasks import Options
from gridway.formats.maps.movingai import read_scenario

RANDOM, WAREHOUSE = "fleets/random-32-32-20", "movingai/warehouse-10-20-10-2-1"
ROUNDS = 3
EXTRA_AGENTS = 100

Ends = list[tuple[int, int]]


def run(options: Options) -> str:
    if options.data is None:
        return "This suite needs the public data."
    return "\n\n".join([_plans(options.data, options.count(10)), _extra_agents(options.data)])


def _plans(data: Path, seconds: int) -> str:
    rows = []
    for name, agents in (RANDOM, 100), (RANDOM, 400), (WAREHOUSE, 1000):
        grid, starts, goals = _fleet(data, name, agents)
        alone = grid.distances(starts, goals).sum()
        began = time.perf_counter()
        first = grid.fleet(starts, goals, improve=0)
        taken = time.perf_counter() - began
        better = grid.fleet(starts, goals, improve=seconds)
        assert first is not None and better is not None
        ratios = (f"{cost / alone:.3f}" for cost in (first.cost, better.cost, better.lower_bound))
        rows.append([Path(name).name, f"{agents:,}", duration(taken), *ratios])
    return table(["map", "agents", "first plan", "its cost", f"cost after {seconds} s", "lower bound"], rows)


def _extra_agents(data: Path) -> str:
    grid, starts, goals = _fleet(data, WAREHOUSE, 1000)
    ends = list(zip(starts, goals, strict=True))[-EXTRA_AGENTS:]

    def each(path: Callable[..., object]) -> float:
        began = time.process_time()
        for start, goal in ends:
            path(start, goal)
        return (time.process_time() - began) / len(ends)

    rows = []
    for agents in 50, 200, 500, 900:
        among = partial(grid.path, among=grid.fleet(starts[:agents], goals[:agents], improve=0))
        began = time.process_time()
        among(*ends[0])
        first = time.process_time() - began
        alone, later = map(min, zip(*((each(grid.path), each(among)) for _ in range(ROUNDS)), strict=True))
        rows.append([str(agents), duration(first), duration(later), duration(alone), f"{figure(later / alone)}×"])
    return table(["agents in the warehouse", "first path among them", "each later one", "path alone", "ratio"], rows)


def _fleet(data: Path, name: str, agents: int) -> tuple[gw.Grid, Ends, Ends]:
    rows = read_scenario((data / f"{name}-random-1.scen").read_text(encoding="utf-8"))[:agents]
    starts, goals = [row.start for row in rows], [row.goal for row in rows]
    return gw.load(data / f"{name}.map", start=starts[0], exits=goals[0], moves="orthogonal").grid, starts, goals
