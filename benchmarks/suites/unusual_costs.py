"""One portal or cell of unusual cost, choices of stops, and many portals.

Paths between random cells, on a map of walls and on the same map with one change. The changed cell is the open one
nearest the middle, and the portal joins two random cells both ways. Answers are compared with those of a field.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

import gridway as gw
from benchmarks.race import best_time
from benchmarks.tables import checked, duration, figure, table
from benchmarks.tasks import Options, Query, map_task
from benchmarks.terrain import Walls, noise, open_ground

SIDE = 1000


def run(options: Options) -> str:
    maps = {
        "Berlin": map_task(options, "Berlin_0_1024", "octile", 1).walls,
        "open": open_ground(SIDE),
        "noise": noise(SIDE),
    }
    rows = [
        row
        for name, walls in maps.items()
        for moves in ("octile", "orthogonal")
        for row in _rows(options, name, walls, moves)
    ]
    return "\n\n".join([table(["map", "change", "without", "with", "ratio"], rows), _choices(), _many_portals()])


def _rows(options: Options, name: str, walls: Walls, moves: str) -> Iterator[list[str]]:
    random, plain = np.random.default_rng(0), gw.Grid(walls=walls, moves=moves)
    regions = plain.regions()
    cells = np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())
    (here, there), *queries = (
        (tuple(a), tuple(b)) for a, b in random.choice(cells, (1 + options.count(80), 2)).tolist()
    )
    middle = tuple(cells[np.abs(cells - len(walls) // 2).sum(axis=1).argmin()])
    grids = {"a portal": gw.Grid(walls=walls, moves=moves, portals=[(here, there, 1), (there, here, 1)])}
    for cost in (2, 0.5, 0):
        costs = np.ones(walls.shape)
        costs[middle] = cost
        grids[f"a cell of cost {cost}"] = gw.Grid(walls=walls, costs=costs, moves=moves)
    for change, grid in grids.items():
        without, beside = (best_time(partial(_ask_all, each, queries)) / len(queries) for each in (plain, grid))
        start, goal = queries[0]
        right = math.isclose(grid.path(start, goal).cost, grid.field(start).distance[goal])
        yield [
            f"{name}, {moves}",
            checked(change, right),
            duration(without),
            duration(beside),
            f"{figure(beside / without)}×",
        ]


def _ask_all(grid: gw.Grid, queries: list[Query]) -> None:
    for start, goal in queries:
        grid.path(start, goal)


def _choices() -> str:
    grid, stops = gw.Grid(walls=open_ground(SIDE)), np.random.default_rng(0).integers(SIDE, size=(20, 2, 2))
    via = best_time(partial(grid.path, (0, 0), (SIDE - 1, SIDE - 1), via=stops))
    whole = best_time(partial(grid.table, stops.reshape(-1, 2), stops.reshape(-1, 2), workers=1))
    return table(
        ["open ground", "`via`", "`table` of those cells"], [["20 stops of two cells", duration(via), duration(whole)]]
    )


def _many_portals() -> str:
    ends = np.random.default_rng(0).integers(SIDE, size=(100_000, 2, 2)).tolist()
    portals = [(tuple(here), tuple(there), 1) for here, there in ends]
    ours = best_time(partial(gw.Grid, walls=open_ground(SIDE), portals=portals))
    reading = best_time(partial(np.array, portals, [("from", "i8", 2), ("to", "i8", 2), ("cost", "f8")]))
    row = ["100,000 portals", duration(ours), duration(reading), f"{figure(ours / reading)}×"]
    return table(["building", "gridway", "NumPy reading the list", "ratio"], [row])
