"""The contest judge.

The whole process of `gridway judge runner`, with its output checked against SciPy. The first input is as small as a
contest sample, so it measures start-up.
"""

import sysconfig
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.entrants import SciPy
from benchmarks.process import measure
from benchmarks.race import PASSES
from benchmarks.tables import checked, duration, figure, table
from benchmarks.tasks import Options, Task
from benchmarks.terrain import Walls, noise, open_ground, serpentine

COMMAND = (Path(sysconfig.get_path("scripts")) / "gridway", "judge", "runner")
CASES = 1000
SIDE = 100


def run(options: Options) -> str:
    rows = [_row(options, "4 cases of 4×4", [serpentine(4)] * 4)]
    inputs = {
        "open": [open_ground(SIDE)] * CASES,
        "random": [noise(SIDE, seed) for seed in range(CASES)],
        "serpentine": [serpentine(SIDE)] * CASES,
    }
    for kind, cases in inputs.items():
        rows.append(_row(options, f"{CASES:,} cases of {SIDE}×{SIDE}, {kind}", cases))
    return table(["input", "time", "peak memory"], rows)


def _row(options: Options, name: str, cases: list[Walls]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "runner.in"
        file.write_bytes(b"%d\n" % len(cases) + b"".join(map(_case_text, cases)))
        runs = [measure([*COMMAND, file]) for _ in range(options.count(PASSES))]
    fastest = min(usage.seconds for usage in runs)
    peak = max(usage.peak_bytes for usage in runs) / 1e6
    expected = "".join(f"{_steps(walls)}\n" for walls in cases)
    right = all(usage.output == expected for usage in runs)
    return [checked(name, right), duration(fastest), f"{figure(peak)} MB"]


def _case_text(walls: Walls) -> bytes:
    rows = np.where(walls, ord("#"), ord(".")).astype(np.uint8)
    rows[0, 0], rows[-1, -1] = b"SE"
    return b"%d %d\n" % walls.shape + np.pad(rows, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()


def _steps(walls: Walls) -> int:
    route = SciPy(Task("", walls, [])).path((0, 0), (len(walls) - 1,) * 2)
    return -1 if route is None else len(route) - 1
