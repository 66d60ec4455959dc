"""Short paths on a large grid.

A short path with its cells, repeated: one step, which gridway answers as a clear line, and a route of two rows and
three columns, which it searches for. The peer is w9-pathfinding's `AStar` on the small grid. Last comes a whole small
job: making a 20×20 `Grid` with a quarter of its cells walled and a `Maze` on it, and solving it corner to corner.
"""

from functools import partial

import numpy as np

import gridway as gw
from benchmarks.entrants import Entrant, Gridway, W9AStar
from benchmarks.race import timed
from benchmarks.tables import checked, duration, figure, table
from benchmarks.tasks import Options, Task
from benchmarks.terrain import Walls, open_ground

PASSES = 15
SMALL_JOBS = 200
# The moves, the goal's offset and the steps that it takes.
QUERIES = [
    ("orthogonal", (0, 1), 1),
    ("octile", (1, 1), 1),
    ("knight", (1, 2), 1),
    ("orthogonal", (2, 3), 5),
    ("octile", (2, 3), 3),
]


def run(options: Options) -> str:
    rows = []
    for moves, (down, across), steps in QUERIES:
        entrants, right = [], True
        for kind, side in [(Gridway, 64), (Gridway, 4096), *([] if moves == "knight" else [(W9AStar, 64)])]:
            middle = side // 2
            query = (middle, middle), (middle + down, middle + across)
            entrant = kind(Task(moves, open_ground(side), [query] * options.count(2000), moves))
            route = entrant.route(entrant.path(*query), query[0])
            right &= len(route) == steps + 1 and route[[0, -1]].tolist() == [list(cell) for cell in query]
            entrants.append(entrant)
        passes = [[timed(partial(_ask_all, entrant))[0] for entrant in entrants] for _ in range(PASSES)]
        small, large, *peer = (min(seconds) / options.count(2000) for seconds in zip(*passes, strict=True))
        against = [duration(peer[0]), f"{figure(peer[0] / small)}×"] if peer else ["", ""]
        name = checked(f"{moves}, {steps} step{'s' if steps > 1 else ''}", right)
        rows.append([name, duration(small), duration(large), f"{figure(large / small)}×", *against])
    walls = np.random.default_rng(20).random((20, 20)) < 0.25
    walls[:4, :4] = walls[-4:, -4:] = False
    whole_job = min(timed(partial(_build_and_solve, walls))[0] for _ in range(PASSES)) / SMALL_JOBS
    paths = table(["route", "64×64", "4096×4096", "ratio", "peer", "speed-up"], rows)
    return f"{paths}\n\nThe whole small job takes {duration(whole_job)}."


def _build_and_solve(walls: Walls) -> None:
    for _ in range(SMALL_JOBS):
        if gw.Maze(gw.Grid(walls=walls), (0, 0), (19, 19)).solve() is None:
            raise SystemExit("the small maze was not solved")


def _ask_all(entrant: Entrant) -> None:
    for start, goal in entrant.task.queries:
        entrant.path(start, goal)
