"""`Grid.distances` over random512-30-0 with one worker and with two."""

from functools import partial

import numpy as np

import gridway as gw
from benchmarks.race import best_time
from benchmarks.tables import duration, figure, table, verdict
from benchmarks.tasks import Options, map_task

TARGET = 1.7


def run(options: Options) -> str:
    rows = []
    for moves, count in (("orthogonal", 1920), ("octile", 480)):
        task = map_task(options, "random512-30-0", moves, options.count(count))
        starts, goals = np.array(task.queries).swapaxes(0, 1)
        grid = gw.Grid(walls=task.walls, moves=moves)
        batches = [partial(grid.distances, starts, goals, workers=workers) for workers in (1, 2)]
        right = np.array_equal(*(batch() for batch in batches))
        one, two = map(best_time, batches)
        target = verdict(f"{TARGET}×", one / two >= TARGET, right)
        rows.append([f"{len(starts):,} {moves} pairs", duration(one), duration(two), f"{figure(one / two)}×", target])
    return table(["work", "one worker", "two workers", "gain", "target"], rows)
