"""Two workers.

`Grid.distances` on random512-30-0.
"""

from functools import partial

import numpy as np

import gridway as gw
from benchmarks.race import best_time
from benchmarks.tables import checked, duration, figure, table
from benchmarks.tasks import Options, map_task


def run(options: Options) -> str:
    rows = []
    for moves, count in (("orthogonal", 1920), ("octile", 480)):
        task = map_task(options, "random512-30-0", moves, options.count(count))
        starts, goals = np.array(task.queries).swapaxes(0, 1)
        grid = gw.Grid(walls=task.walls, moves=moves)
        batches = [partial(grid.distances, starts, goals, workers=workers) for workers in (1, 2)]
        right = np.array_equal(*(batch() for batch in batches))
        one, two = map(best_time, batches)
        name = checked(f"{len(starts):,} {moves} pairs", right)
        rows.append([name, duration(one), duration(two), f"{figure(one / two)}×"])
    return table(["work", "one worker", "two workers", "gain"], rows)
