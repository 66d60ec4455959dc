"""Paths over terrain.

Octile paths between random cells of a 1000×1000 map of roads, grass, mud and rocks, at costs of 1 to 4. SciPy is
told the cost of each route as its limit. Then other kinds of grid, each beside a 2-D grid of as many cells with four
moves, no wrapping and no move costs.
"""

from typing import Any

import numpy as np

import gridway as gw
from benchmarks.entrants import TERRAIN_PEERS
from benchmarks.race import path_times, race_paths
from benchmarks.tables import duration, figure, race_tables, table
from benchmarks.tasks import Options, Query, Task
from benchmarks.terrain import Walls, patches

SIDE = 1000
CUBE = (100, 100, 100)


def run(options: Options) -> str:
    walls, costs = patches(SIDE)
    task = Task("patches", walls, _queries(walls, options.count(8)), "octile", costs)
    return race_tables([race_paths(task, TERRAIN_PEERS)]) + "\n\n" + _other_grids(task)


def _queries(walls: Walls, count: int) -> list[Query]:
    ends = np.random.default_rng(0).choice(np.argwhere(~walls), (count, 2)).tolist()
    return [(tuple(start), tuple(goal)) for start, goal in ends]


def _other_grids(task: Task) -> str:
    banned = np.random.default_rng(0).random((SIDE, SIDE, 4)) < 0.05
    kinds: dict[str, dict[str, Any]] = {
        "plain": {},
        "hex": {"moves": "hex"},
        "wrapped": {"wrap": True},
        "one move in 20 banned": {"move_costs": np.where(banned, np.inf, 1)},
    }
    cube, columns = task.walls.reshape(CUBE), []
    for costs in (None, task.costs):
        times = path_times([gw.Grid(walls=task.walls, costs=costs, **kind) for kind in kinds.values()], task.queries)
        solid = gw.Grid(walls=cube, costs=None if costs is None else costs.reshape(CUBE))
        times += path_times([solid], _queries(cube, len(task.queries)))
        columns += [[duration(time) for time in times], [f"{figure(time / times[0])}×" for time in times]]
    return table(["grid", "walls", "ratio", "walls and costs", "ratio"], zip([*kinds, "3-D"], *columns, strict=True))
