"""Many mazes.

`solve_many` on square mazes of 25% noise, corner to corner, with the workers already running. The calling process
shares the two cores with them.
"""

import multiprocessing
import tempfile
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from pathlib import Path

import distributed
import numpy as np

import gridway as gw
from benchmarks.race import best_time, timed
from benchmarks.tables import duration, figure, table
from benchmarks.tasks import Options

SIDES_AND_COUNTS = [(20, 2000), (100, 1000), (500, 200), (2000, 24)]
TURNING = "mazes with a turn cost"
TURNING_SIDES = (20, 100)


def run(options: Options) -> str:
    new_cluster = partial(
        distributed.LocalCluster, n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    starting, cluster = timed(new_cluster)
    rows = []
    with (
        cluster,
        cluster.get_client() as client,
        ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool,
        tempfile.TemporaryDirectory() as folder,
    ):
        for side, full_count in SIDES_AND_COUNTS:
            cells = np.where(np.random.default_rng(side).random((side, side)) < 0.25, "#", ".")
            cells[:4, :4] = cells[-4:, -4:] = "."
            cells[0, 0], cells[-1, -1] = "S", "E"
            file = Path(folder) / f"{side}.txt"
            file.write_text("\n".join(map("".join, cells)))
            for kind in ("mazes", "files", *([TURNING] if side in TURNING_SIDES else [])):
                count = options.count(full_count // 10 if kind == TURNING else full_count)
                times = [
                    best_time(partial(_solve_all, file, kind, count, executor)) / count
                    for executor in (None, pool, client.get_executor())
                ]
                gains = [f"{duration(seconds)} ({figure(times[0] / seconds)}×)" for seconds in times[1:]]
                rows.append([f"{count:,} {kind} of {side}×{side}", duration(times[0]), *gains])
    header = ["time for each", "this thread", "two processes", "two Dask workers"]
    return f"{table(header, rows)}\n\nStarting the cluster took {duration(starting)}."


def _solve_all(file: Path, kind: str, count: int, executor: Executor | None) -> None:
    turn_cost = 1 if kind == TURNING else 0
    maze = gw.load(file, turn_cost=turn_cost)
    walls = maze.grid.walls
    # Each maze is new, as in real work, so that none finds its kernel set up.
    mazes = (gw.Maze(gw.Grid(walls=walls), maze.start, maze.exits, turn_cost=turn_cost) for _ in range(count))
    items = [file] * count if kind == "files" else mazes
    expected = maze.solve()
    if not all(path == expected for path in gw.solve_many(items, executor)):
        raise SystemExit("solve_many gave a wrong answer")
