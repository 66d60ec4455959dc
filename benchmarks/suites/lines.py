"""Any-angle routes, smoothing and sight.

No Python peer finds exact any-angle routes on these maps, so they are compared with the fastest peer's octile search,
and checked to be no longer than the smoothed octile path. `visible` is compared with the faster of tcod's symmetric
algorithms, on 256×256 cells.
"""

from collections.abc import Callable
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np
import tcod.constants
import tcod.map

import gridway as gw
from benchmarks.entrants import NanoAstar, W9AStar
from benchmarks.race import best_time, race_paths
from benchmarks.stand_ins import unframed
from benchmarks.tables import MEAN, SPEEDUP, checked, duration, figure, table
from benchmarks.tasks import Options, map_tasks
from benchmarks.terrain import open_ground

SYMMETRIC = (tcod.constants.FOV_SYMMETRIC_SHADOWCAST, tcod.constants.FOV_PERMISSIVE_8)


def run(options: Options) -> str:
    return "\n\n".join([_routes(options), _sight(options)])


def _each(call: Callable[..., Any], queries: list[Any]) -> float:
    def ask_all() -> None:
        for query in queries:
            call(*query)

    return best_time(ask_all) / len(queries)


def _routes(options: Options) -> str:
    rows, speedups = [], []
    for task in map_tasks(options, "octile", count=24):
        race, grid = race_paths(task, (NanoAstar, W9AStar)), gw.Grid(walls=task.walls, moves="octile")
        prepared, paths = grid.prepare(), [(grid.path(*query),) for query in task.queries]
        right = all(
            np.isclose(grid.any_angle(*query).length, prepared.any_angle(*query).length)
            and grid.any_angle(*query).length <= grid.smooth(*path).length + 1e-9
            for query, path in zip(task.queries, paths, strict=True)
        )
        plain, guided = (_each(each.any_angle, task.queries) for each in (grid, prepared))
        speedups.append(race.fastest_peer.seconds / plain)
        times = map(duration, (guided, _each(grid.smooth, paths), _each(grid.path, task.queries)))
        rows.append(
            [
                checked(task.name, right),
                duration(plain),
                duration(race.fastest_peer.seconds),
                f"{figure(speedups[-1])}×",
                *times,
            ]
        )
    rows.append([MEAN, "", "", f"{figure(geometric_mean(speedups))}×", "", "", ""])
    return table(["map", "`any_angle`", "peer's octile path", SPEEDUP, "prepared", "`smooth`", "`path`"], rows)


def _sight(options: Options) -> str:
    random, rows = np.random.default_rng(0), []
    maps = {
        "open": open_ground(256),
        "pillars": random.random((256, 256)) < 0.03,
        "clutter": random.random((256, 256)) < 0.2,
    }
    for name, walls in (maps | {kind: unframed(kind, 256) for kind in ("caves", "rooms")}).items():
        grid, clear = gw.Grid(walls=walls), ~walls
        viewpoints = [(tuple(cell),) for cell in random.choice(np.argwhere(clear), options.count(100)).tolist()]
        for radius in (20, None):
            ours = _each(partial(grid.visible, radius=radius), viewpoints)
            peer = min(
                _each(partial(tcod.map.compute_fov, clear, radius=radius or 0, algorithm=algorithm), viewpoints)
                for algorithm in SYMMETRIC
            )
            rows.append([name, str(radius or "none"), duration(ours), duration(peer), f"{figure(peer / ours)}×"])
    return table(["map", "radius", "`visible`", "tcod", SPEEDUP], rows)
