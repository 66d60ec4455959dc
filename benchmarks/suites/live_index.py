"""Preparing terrain and large generated maps, and editing a prepared grid.

Query times are the mean of 50 random `distances` on one thread. Moves are octile unless named.
"""

from functools import partial

import numpy as np

import gridway as gw
from benchmarks.race import best_time, timed
from benchmarks.tables import checked, duration, figure, table
from benchmarks.tasks import Options
from benchmarks.terrain import patches
from gridway import generate

QUERIES = 50


def run(options: Options) -> str:
    side, large = (201, 501) if options.quick else (1001, 3163)
    walls, costs = patches(side - 1)
    grids = {
        "terrain in patches": gw.Grid(walls=walls, costs=costs, moves="octile"),
        "random costs": gw.Grid(costs=np.random.default_rng(0).integers(1, 10, walls.shape), moves="octile"),
        "caves": gw.Grid(walls=generate.maze("caves", side).grid.walls, moves="octile"),
        "rooms": gw.Grid(walls=generate.maze("rooms", large).grid.walls, moves="octile"),
    }
    rows = []
    for name, plain in grids.items():
        preparing, grid = timed(plain.prepare)
        cells = np.random.default_rng(0).permutation(np.argwhere(~plain.walls))
        starts, goals, blocked = cells[: 3 * QUERIES].reshape(3, QUERIES, 2)
        label = name if "prepared" in repr(grid) else f"{name} (gets no index)"
        rows.append(_row(label, duration(preparing), grid, plain, starts, goals))
        if name == "rooms":
            for edit, change in {
                "10 walls added": {"block": blocked[:10]},
                "a wall cleared": {"clear": np.argwhere(plain.walls)[plain.walls.sum() // 3]},
            }.items():
                rows.append(_row(f"… with {edit}", "", grid.edit(**change), plain.edit(**change), starts, goals))
    return table(["map", "preparing", "prepared", "unprepared", "gain"], rows)


def _row(name: str, preparing: str, grid: gw.Grid, plain: gw.Grid, starts: np.ndarray, goals: np.ndarray) -> list[str]:
    plain.distance(starts[0], goals[0])
    slow, expected = timed(partial(plain.distances, starts, goals, workers=1))
    fast = best_time(partial(grid.distances, starts, goals, workers=1))
    right = bool(np.allclose(grid.distances(starts, goals), expected, rtol=1e-9))
    return [
        checked(name, right),
        preparing,
        duration(fast / QUERIES),
        duration(slow / QUERIES),
        f"{figure(slow / fast)}×",
    ]
