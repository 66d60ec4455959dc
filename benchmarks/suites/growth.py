"""Ten times the cells.

The same measurement at two sizes. In the noise maps a quarter of the cells are walls.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.process import Solved, solve_alone
from benchmarks.race import PASSES
from benchmarks.tables import duration, figure, table
from benchmarks.tasks import Options, Task
from benchmarks.terrain import corner_to_corner, noise, serpentine

SIDES = (1000, 3162)


def run(options: Options) -> str:
    rows = []
    for tasks in zip(*map(_tasks, SIDES), strict=True):
        small, large = (_best(task, options.count(PASSES)) for task in tasks)
        times = duration(small.seconds), duration(large.seconds), f"{figure(large.seconds / small.seconds)}×"
        rows.append([tasks[0].name, *times, figure(small.bytes_a_cell), figure(large.bytes_a_cell)])
    sizes = [f"{side}×{side}" for side in SIDES]
    return table(["work", *sizes, "growth", *(f"bytes a cell, {size}" for size in sizes)], rows)


def _tasks(side: int) -> Iterator[Task]:
    task = corner_to_corner(noise, side)
    random = np.random.default_rng(0)
    yield corner_to_corner(serpentine, side)
    for moves in ("orthogonal", "octile", "knight"):
        yield replace(task, name=f"noise, {moves}", moves=moves)
    yield replace(task, name="noise, whole costs", costs=random.integers(1, 10, (side, side)).astype(float))
    yield replace(task, name="noise, real costs", costs=random.uniform(1, 10, (side, side)))


def _best(task: Task, passes: int) -> Solved:
    return min((solve_alone(task) for _ in range(passes)), key=lambda solved: solved.seconds)
