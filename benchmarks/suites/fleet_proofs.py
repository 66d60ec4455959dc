"""Proving a fleet's plan optimal.

`Grid.fleet(improve=10)` on Moving AI's multi-agent scenarios whose optimal costs are published. w9-pathfinding's CBS
gets the first scenario of each map, and random-1, with more agents until it takes over 10 seconds. Its plans' costs
are computed in the same way, and only optimal plans count. For random-1, the optimum is the one that gridway proves.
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
UNPUBLISHED = "random-32-32-20-random-1.scen"


class Instance(NamedTuple):
    scenario: str
    walls: NDArray[np.bool_]
    starts: list[Cell]
    goals: list[Cell]
    optimal_cost: int


def run(options: Options) -> str:
    if options.data is None:
        return "This needs the folder of public data, which has the published costs."
    instances = list(_instances(options.data / "fleets"))
    by_map = [(name, list(group)) for name, group in groupby(sorted(instances, key=_map_name), _map_name)]
    proofs = [_proofs(name, group[:: 4 if options.quick else 1]) for name, group in by_map]
    races = [
        race
        for name, group in by_map
        for race in _races([instance for instance in group if instance.scenario == f"{name}-even-1"])
    ]
    races += _races([_instance(options.data / "fleets" / UNPUBLISHED, agents) for agents in (10, 20, 30)])
    rows = [[name, duration(ours), duration(peer), f"{figure(peer / ours)}×"] for name, ours, peer in races]
    rows.append([MEAN, "", "", f"{figure(geometric_mean(peer / ours for _, ours, peer in races))}×"])
    summary = table(["map", "proved optimal", "median time", "longest"], proofs)
    return f"{summary}\n\n{table(['work', 'gridway', 'w9-pathfinding CBS', SPEEDUP], rows)}"


def _instances(folder: Path) -> Iterator[Instance]:
    for row in csv.DictReader((folder / "optimal.csv").read_text(encoding="utf-8").splitlines()):
        yield _instance(folder / row["scenario"], int(row["agents"]), int(row["cost"]))


def _instance(file: Path, count: int, optimal_cost: int | None = None) -> Instance:
    agents = read_scenario(file.read_text(encoding="utf-8"))[:count]
    walls = read_map((file.parent / agents[0].map_name).read_text(encoding="utf-8"))
    starts, goals = [agent.start for agent in agents], [agent.goal for agent in agents]
    if optimal_cost is None:
        optimal_cost = int(gw.Grid(walls=walls).fleet(starts, goals, improve=SECONDS).cost)
    return Instance(file.stem, walls, starts, goals, optimal_cost)


def _map_name(instance: Instance) -> str:
    return instance.scenario.rsplit("-", 2)[0]


def _proofs(name: str, instances: list[Instance]) -> list[str]:
    grid, times, proved, is_right = gw.Grid(walls=instances[0].walls), [], 0, True
    for instance in instances:
        seconds, plan = timed(partial(grid.fleet, instance.starts, instance.goals, improve=SECONDS))
        times.append(seconds)
        proved += plan.optimal
        is_right &= plan.lower_bound <= instance.optimal_cost <= plan.cost
    return [checked(name, is_right), f"{proved} of {len(instances)}", duration(median(times)), duration(max(times))]


def _races(instances: list[Instance]) -> Iterator[tuple[str, float, float]]:
    """The name and the two times of each instance that both solve, on grids that are already built."""
    walls = instances[0].walls
    grid, peer = gw.Grid(walls=walls), mapf.CBS(envs.Grid(np.where(walls, -1, 1).tolist(), edge_collision=True), seed=0)
    for instance in instances:
        ends = [[cell[::-1] for cell in cells] for cells in (instance.starts, instance.goals)]
        try:
            peer_time, routes = timed(partial(peer.mapf, *ends, max_length=instance.optimal_cost, max_time=SECONDS))
        except RuntimeError:
            return
        if routes and (peer_cost := sum(map(_arrival, routes))) <= instance.optimal_cost:
            solve = partial(grid.fleet, instance.starts, instance.goals, improve=SECONDS)
            plan = solve()
            name = f"{instance.scenario}, {len(instance.starts)} agents"
            yield checked(name, plan.optimal and plan.cost == peer_cost), best_time(solve), peer_time


def _arrival(route: list[Cell]) -> int:
    return max((tick for tick in range(1, len(route)) if route[tick] != route[tick - 1]), default=0)
