"""A small grid used once.

Building a grid and one 4-way path from corner to corner, or one field. gridway's time includes `Grid(...)`. Each peer
is handed the array in its own type and order, made beforehand.
A fifth of the cells are walls, or costs run from 1 to 9.
"""

from collections.abc import Callable, Iterator
from typing import Any

import dijkstra3d
import numpy as np
import pyastar2d
import tcod.path
from numpy.typing import NDArray

import gridway as gw
from benchmarks.race import Race, Result, best_time
from benchmarks.tables import race_tables
from benchmarks.tasks import Options, Task

# Takes the number of a map.
Call = Callable[[int], Any]
MAPS = 40


def run(options: Options) -> str:
    races = []
    for side in (32, 100):
        for ground in ("walls", "integer costs", "real costs"):
            races += _races(side, ground, options.count(8))
    return race_tables(races)


def _tasks(side: int, ground: str) -> Iterator[Task]:
    random, shape, ends = np.random.default_rng(0), (side, side), ((0, 0), (side - 1, side - 1))
    while True:
        walls = random.random(shape) < (0.2 if ground == "walls" else 0)
        costs = random.integers(1, 10, shape) if ground == "integer costs" else random.uniform(1, 9, shape)
        if not walls[0, 0] and not walls[-1, -1] and gw.Grid(walls=walls).path(*ends):
            yield Task(f"{side}×{side}, {ground}", walls, [ends], costs=None if ground == "walls" else costs)


def _races(side: int, ground: str, rounds: int) -> list[Race]:
    tasks = [task for task, _ in zip(_tasks(side, ground), range(MAPS), strict=False)]
    start, goal = ends = tasks[0].queries[0]
    ours = [{"walls": task.walls} if task.costs is None else {"costs": task.costs} for task in tasks]
    floats = [task.weights(wall=np.inf).astype(np.float32) for task in tasks]
    fortran = [np.asfortranarray(weights) for weights in floats]
    whole = [task.weights(wall=0).astype(np.int8) for task in tasks]

    def tcod_field(at: int) -> NDArray[np.int32]:
        distance = tcod.path.maxarray((side, side), np.int32)
        distance[start] = 0
        return tcod.path.dijkstra2d(distance, whole[at], 1, None, out=distance)

    paths: dict[str, Call] = {
        "gridway": lambda at: gw.Grid(**ours[at]).path(start, goal).cells,
        "pyastar2d": lambda at: pyastar2d.astar_path(floats[at], start, goal),
        "dijkstra3d": lambda at: dijkstra3d.dijkstra(
            fortran[at], start, goal, connectivity=4, compass=True, compass_norm=1
        ),
    }
    fields: dict[str, Call] = {
        "gridway": lambda at: gw.Grid(**ours[at]).field(start).distance,
        "dijkstra3d": lambda at: dijkstra3d.distance_field(fortran[at], start, connectivity=4),
    } | ({} if ground == "real costs" else {"tcod": tcod_field})

    def path_cost(at: int, route: Any) -> float:
        return tasks[at].walk(ends, np.asarray(route, np.int64))

    def totals(at: int, field: Any) -> NDArray[np.float64]:
        return np.where(field < 2**30, field, np.inf)

    name = tasks[0].name
    return [_race(f"{name}, path", paths, path_cost, rounds), _race(f"{name}, field", fields, totals, rounds)]


def _race(name: str, calls: dict[str, Call], read: Callable[[int, Any], Any], rounds: int) -> Race:
    answers = {label: [read(at, call(at)) for at in range(MAPS)] for label, call in calls.items()}
    optimal = np.fmin.reduce(list(answers.values()))
    ours, *peers = (
        Result(
            label,
            min(best_time(lambda call=call: [call(at) for at in range(MAPS)]) for _ in range(rounds)) / MAPS,
            sum(not np.allclose(got, best, rtol=1e-5) for got, best in zip(answers[label], optimal, strict=True)),
        )
        for label, call in calls.items()
    )
    return Race(name, ours, peers)
