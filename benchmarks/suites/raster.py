"""Rasters.

Building a grid and crossing it from corner to corner, on a 1000×1000 raster of real costs from 1 to 10 with cells of
30×20, octile moves and `charge="crossed"`. scikit-image's `MCP_Geometric` stops at the goal. Memory is measured as
in the suite `memory`.
"""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter
from skimage.graph import MCP_Geometric

import gridway as gw
from benchmarks.process import solve_alone
from benchmarks.race import PASSES, timed
from benchmarks.tables import SPEEDUP, checked, duration, figure, table
from benchmarks.tasks import Options, Task

SIDE = 1000
SPACING = (30, 20)
ENDS = (0, 0), (SIDE - 1, SIDE - 1)


def run(options: Options) -> str:
    rows = []
    for name, blur in {"noise": 0, "hills": 12}.items():
        ground = gaussian_filter(np.random.default_rng(0).random((SIDE, SIDE)), blur)
        costs = 1 + 9 * (ground - ground.min()) / np.ptp(ground)
        passes = [
            [timed(partial(work, costs)) for work in (_ours, _theirs)] for _ in range(1 if options.quick else PASSES)
        ]
        (ours, cost), (theirs, expected) = map(min, zip(*passes, strict=True))
        task = Task(name, np.zeros(costs.shape, bool), [ENDS], "octile", costs)
        memory = solve_alone(task, charge="crossed", spacing=SPACING).bytes_a_cell
        label = checked(name, math.isclose(cost, expected, rel_tol=1e-9))
        rows.append([label, duration(ours), duration(theirs), f"{figure(theirs / ours)}×", figure(memory)])
    return table(["raster", "gridway", "scikit-image", SPEEDUP, "bytes a cell"], rows)


def _ours(costs: NDArray[np.float64]) -> float:
    path = gw.Grid(costs=costs, moves="octile", charge="crossed", spacing=SPACING).path(*ENDS)
    return math.inf if path is None else path.cost


def _theirs(costs: NDArray[np.float64]) -> float:
    finder = MCP_Geometric(costs, sampling=SPACING)  # type: ignore[no-untyped-call]
    totals, _ = finder.find_costs([ENDS[0]], [ENDS[1]])
    finder.traceback(ENDS[1])
    return float(totals[ENDS[1]])
