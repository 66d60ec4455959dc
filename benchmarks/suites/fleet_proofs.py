"""Proving a fleet's plan optimal.

`Grid.fleet(improve=10)` on Moving AI's multi-agent scenarios whose least costs are published. w9-pathfinding's CBS
gets the first scenarios of each map, with more agents until it takes over 10 seconds. Its plans are priced in the same
way, and count only if they have the published cost.
"""

import csv
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from w9_pathfinding import envs, mapf

import gridway as gw
from benchmarks.race import best_time, timed
from benchmarks.tables import MEAN, SPEEDUP, checked, duration, figure, table
from benchmarks.tasks import Cell, Options
from gridway.formats.maps.movingai import read_map, read_scenario

SECONDS = 10


class Instance(NamedTuple):
    scenario: str
    walls: NDArray[np.bool_]
    starts: list[Cell]
    goals: list[Cell]
    least_cost: int


def run(options: Options) -> str:
    if options.data is None:
        return "This needs the folder of public data, which has the published costs."
    instances = list(_instances(options.data / "fleets"))
    by_map = [(name, list(group)) for name, group in groupby(sorted(instances, key=_map_name), _map_name)]
    proofs = [_proofs(name, group[:: 4 if options.quick else 1]) for name, group in by_map]
    races = [
        race
        for name, group in by_map
        for scenario in (f"{name}-even-1", f"{name}-random-1")
        for race in _races([instance for instance in group if instance.scenario == scenario])
    ]
    rows = [[name, duration(ours), duration(peer), f"{figure(peer / ours)}×"] for name, ours, peer in races]
    rows.append([MEAN, "", "", f"{figure(geometric_mean(peer / ours for _, ours, peer in races))}×"])
    summary = table(["map", "proved optimal", "median time", "longest"], proofs)
    return f"{summary}\n\n{table(['work', 'gridway', 'w9-pathfinding CBS', SPEEDUP], rows)}"


def _instances(folder: Path) -> Iterator[Instance]:
    for row in csv.DictReader((folder / "optimal.csv").read_text(encoding="utf-8").splitlines()):
        file = folder / row["scenario"]
        agents = read_scenario(file.read_text(encoding="utf-8"))[: int(row["agents"])]
        walls = read_map((folder / agents[0].map_name).read_text(encoding="utf-8"))
        starts, goals = [agent.start for agent in agents], [agent.goal for agent in agents]
        yield Instance(file.stem, walls, starts, goals, int(row["cost"]))


def _map_name(instance: Instance) -> str:
    return instance.scenario.rsplit("-", 2)[0]


def _proofs(name: str, instances: list[Instance]) -> list[str]:
    grid, times, proved, is_right = gw.Grid(walls=instances[0].walls), [], 0, True
    for instance in instances:
        seconds, plan = timed(partial(grid.fleet, instance.starts, instance.goals, improve=SECONDS))
        times.append(seconds)
        proved += plan.optimal
        is_right &= plan.lower_bound <= instance.least_cost <= plan.cost
    return [checked(name, is_right), f"{proved} of {len(instances)}", duration(median(times)), duration(max(times))]


def _races(instances: list[Instance]) -> Iterator[tuple[str, float, float]]:
    """The name and the two times of each instance that both solve, on grids that are already built."""
    if not instances:
        return
    walls = instances[0].walls
    grid, peer = gw.Grid(walls=walls), mapf.CBS(envs.Grid(np.where(walls, -1, 1).tolist(), edge_collision=True), seed=0)
    for instance in instances:
        ends = [[cell[::-1] for cell in cells] for cells in (instance.starts, instance.goals)]
        try:
            peer_time, routes = timed(partial(peer.mapf, *ends, max_length=instance.least_cost, max_time=SECONDS))
        except RuntimeError:
            return
        if sum(map(_arrival, routes)) == instance.least_cost:
            solve = partial(grid.fleet, instance.starts, instance.goals, improve=SECONDS)
            plan = solve()
            name = f"{instance.scenario}, {len(instance.starts)} agents"
            yield checked(name, plan.optimal and plan.cost == instance.least_cost), best_time(solve), peer_time


def _arrival(route: list[Cell]) -> int:
    return max((tick for tick in range(1, len(route)) if route[tick] != route[tick - 1]), default=0)
