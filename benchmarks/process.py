"""The time and peak memory of a whole process, on Linux and macOS."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.tasks import Task

# A child starts with its parent's peak memory on record, so a bare interpreter stands between the two.
_LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - began, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(status != 0)
"""
_SOLVER = """
import ast, sys, time
import numpy as np
import gridway as gw
arrays = dict(np.load(sys.argv[1]))
start, goal = map(tuple, arrays.pop("query").tolist())
if len(sys.argv) > 2:
    began = time.perf_counter()
    path = gw.Grid(**arrays, **ast.literal_eval(sys.argv[2])).path(start, goal)
    print(path.cells.nbytes, time.perf_counter() - began, path.cost)
"""


class Usage(NamedTuple):
    output: str
    seconds: float
    peak_bytes: int


class Solved(NamedTuple):
    cost: float
    seconds: float
    bytes_a_cell: float


def measure(command: Sequence[str | Path]) -> Usage:
    """Run a command, whose program is given by its full path."""
    launch = [sys.executable, "-I", "-S", "-c", _LAUNCHER, *command]
    *output, figures = subprocess.check_output(launch, text=True).splitlines(keepends=True)
    seconds, peak = figures.split()
    return Usage("".join(output), float(seconds), int(peak))


def solve_alone(task: Task, **settings: object) -> Solved:
    """Build a grid and answer its one query in a new process.

    The memory is that process's peak, less the path and the peak of one that only loads the input.
    """
    costs = {} if task.costs is None else {"costs": task.costs}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "task.npz"
        np.savez(file, allow_pickle=False, walls=task.walls, query=task.queries[0], **costs)
        loading = measure([sys.executable, "-c", _SOLVER, file])
        solving = measure([sys.executable, "-c", _SOLVER, file, repr({"moves": task.moves} | settings)])
    path_bytes, seconds, cost = map(float, solving.output.split())
    return Solved(cost, seconds, (solving.peak_bytes - loading.peak_bytes - path_bytes) / task.walls.size)
