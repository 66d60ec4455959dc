"""The time and peak memory of a whole process, on Linux."""

import ctypes
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.tasks import Task

# A child inherits its parent's peak memory figure, so a small interpreter launches it.
LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - began, usage.ru_maxrss * 1024)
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
    bytes_per_cell: float


def measure(command: Sequence[str | Path]) -> Usage:
    """Run a command, whose program is given by its full path."""
    launch = [sys.executable, "-I", "-S", "-c", LAUNCHER, *command]
    *output, figures = subprocess.check_output(launch, text=True).splitlines(keepends=True)
    seconds, peak = figures.split()
    return Usage("".join(output), float(seconds), int(peak))


def work_alone(setup: Callable[..., Callable[[], object]], *arguments: object) -> Usage:
    """In a new process, the time of the call that `setup` returns, and how far it raises the peak memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_usage, setup, *arguments).result()


def answer_alone(setup: Callable[..., Callable[[], object]], *arguments: object) -> tuple[Usage, Any]:
    """As `work_alone`, and also what the call returned."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_watch, setup, *arguments).result()


def _usage(setup: Callable[..., Callable[[], object]], *arguments: object) -> Usage:
    return _watch(setup, *arguments)[0]


def _watch(setup: Callable[..., Callable[[], object]], *arguments: object) -> tuple[Usage, Any]:
    work = setup(*arguments)
    # Otherwise the work could reuse, unseen, the memory that the set-up has freed.
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before, began = _peak_bytes(), time.perf_counter()
    answer = work()
    return Usage("", time.perf_counter() - began, _peak_bytes() - before), answer


def _peak_bytes() -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def solve_alone(task: Task, **settings: object) -> Solved:
    """Build a grid and answer its one query in a new process.

    The memory is that process's peak, minus the path and the peak of one that only loads the input.
    """
    costs = {} if task.costs is None else {"costs": task.costs}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "task.npz"
        np.savez(file, allow_pickle=False, walls=task.walls, query=task.queries[0], **costs)
        loading = measure([sys.executable, "-c", _SOLVER, file])
        solving = measure([sys.executable, "-c", _SOLVER, file, repr({"moves": task.moves} | settings)])
    path_bytes, seconds, cost = map(float, solving.output.split())
    return Solved(cost, seconds, (solving.peak_bytes - loading.peak_bytes - path_bytes) / task.walls.size)
