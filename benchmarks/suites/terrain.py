"""Paths over terrain.

Octile paths between random cells of a 1000×1000 map of roads, grass, mud and rocks, at costs of 1 to 4. SciPy is
given the cost of each route as its limit. Then other kinds of grid, each beside a 2-D grid of as many cells with four
moves, no wrapping and no move costs.
"""

from functools import partial
from typing import Any

import numpy as np

import gridway as gw
from benchmarks.entrants import TERRAIN_PEERS
from benchmarks.race import best_time, path_times, race_paths
from benchmarks.tables import duration, figure, race_tables, table
from benchmarks.tasks import Cell, Options, Query, Task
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
    random = np.random.default_rng(0)
    lengths, portals = random.uniform(1, 2, (SIDE, SIDE, 4)), random.choice(np.argwhere(~task.walls), (300, 2)).tolist()
    kinds: dict[str, dict[str, Any]] = {
        "plain": {},
        **{moves: {"moves": moves} for moves in ("octile", "hex", "knight", "sixteen")},
        "wrapped": {"wrap": True},
        "one move in 20 banned": {"move_costs": np.where(lengths < 1.05, np.inf, 1)},
        "move costs that vary": {"move_costs": lengths},
        "300 portals": {"portals": [(*ends, 1) for ends in portals]},
    }
    cube, columns = task.walls.reshape(CUBE), []
    for costs in (None, task.costs):
        solid = {"walls": cube, "costs": None if costs is None else costs.reshape(CUBE)}
        grids = [(gw.Grid(walls=task.walls, costs=costs, **kind), task.queries) for kind in kinds.values()]
        grids += [
            (gw.Grid(**solid, moves=moves), _queries(cube, len(task.queries))) for moves in ("orthogonal", "octile")
        ]
        paths = [path_times([grid], queries)[0] for grid, queries in grids]
        fields = [best_time(partial(_field, grid, queries[0][0])) for grid, queries in grids]
        columns += [[f"{duration(time)} ({figure(time / times[0])}×)" for time in times] for times in (paths, fields)]
    header = ["grid", "path, walls", "field, walls", "path, walls and costs", "field, walls and costs"]
    return table(header, zip([*kinds, "3-D", "3-D octile"], *columns, strict=True))


def _field(grid: gw.Grid, source: Cell) -> object:
    return grid.field(source).distance
