"""Many mazes.

`solve_many` on square mazes, corner to corner, with the workers already running. A quarter of the cells are walls,
except in the perfect mazes, whose searches are far longer. The calling process builds each maze, and shares the two
cores with the workers.
"""

import multiprocessing
import tempfile
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import distributed
import numpy as np

import gridway as gw
from benchmarks.race import best_time, timed
from benchmarks.tables import duration, figure, table
from benchmarks.tasks import Options

TURNING, PERFECT = "mazes with a turn cost", "perfect mazes"
WORK = [
    (2000, "mazes", 20),
    (1000, "mazes", 100),
    (200, "mazes", 500),
    (24, "mazes", 2000),
    (200, PERFECT, 501),
    (24, PERFECT, 2001),
    (200, TURNING, 20),
    (100, TURNING, 100),
    (2000, "files", 20),
    (1000, "files", 100),
    (200, "files", 500),
    (24, "files", 2000),
]


def run(options: Options) -> str:
    new_cluster = partial(
        distributed.LocalCluster, n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    starting, cluster = timed(new_cluster)
    rows = []
    with (
        cluster,
        cluster.get_client() as client,
        ThreadPoolExecutor(2) as threads,
        ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes,
        tempfile.TemporaryDirectory() as folder,
    ):
        for full_count, kind, side in WORK:
            file, count = Path(folder) / f"{side}.txt", options.count(full_count)
            file.write_text(gw.generate.text(gw.generate.maze("perfect", side)) if kind == PERFECT else _noise(side))
            maze = gw.load(file, turn_cost=1 if kind == TURNING else 0)
            work = partial(_solve_all, maze, maze.solve(), file if kind == "files" else None, count)
            times = [best_time(partial(work, executor)) / count for executor in (None, threads, processes, client)]
            gains = [f"{duration(seconds)} ({figure(times[0] / seconds)}×)" for seconds in times[1:]]
            rows.append([f"{count:,} {kind} of {side}×{side}", duration(times[0]), *gains])
    header = ["time for each", "this thread", "two threads", "two processes", "two Dask workers"]
    return f"{table(header, rows)}\n\nStarting the cluster took {duration(starting)}."


def _noise(side: int) -> str:
    cells = np.where(np.random.default_rng(side).random((side, side)) < 0.25, "#", ".")
    cells[:4, :4] = cells[-4:, -4:] = "."
    cells[0, 0], cells[-1, -1] = "S", "E"
    return "\n".join(map("".join, cells))


def _solve_all(
    maze: gw.Maze, expected: gw.Path | None, file: Path | None, count: int, executor: Executor | None
) -> None:
    walls, ends = maze.grid.walls, (maze.start, maze.exits)
    # Each maze is new, as in real work, so that none finds its kernel set up.
    mazes = (gw.Maze(gw.Grid(walls=walls), *ends, turn_cost=maze.turn_cost) for _ in range(count))
    if not all(path == expected for path in gw.solve_many([file] * count if file else mazes, executor)):
        raise SystemExit("solve_many gave a wrong answer")
