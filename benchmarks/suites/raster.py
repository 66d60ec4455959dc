"""Rasters.

Building a grid and crossing it from corner to corner, on a 1000×1000 raster of real costs from 1 to 10 with cells of
30×20, octile moves and `charge="crossed"`. scikit-image's `MCP_Geometric` stops at the goal. Memory is measured as
in the suite `memory`. Then building a grid and taking the whole field from its centre, on 1500×1500 square cells.

Last, `cost_distance` with `nearest` from 500 sources, on 3000×3000 cells in single precision. A tenth of the hills are
NaN. GRASS's `r.cost` also finds the nearest source, and the other peers only distances. It is timed as one process that
reads and writes uncompressed rasters, with enough `memory=` to need no temporary file. Memory is the rise in a
process's peak, and includes the friction: for `r.cost`, the rise over a run on 8×8 cells. The peers are
timed once.
"""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from skimage.graph import MCP_Geometric

import gridway as gw
from benchmarks import cost_distance
from benchmarks.process import solve_alone
from benchmarks.race import PASSES, timed
from benchmarks.tables import SPEEDUP, checked, duration, figure, table
from benchmarks.tasks import Options, Task
from benchmarks.terrain import friction

SIDE, FIELD_SIDE = 1000, 1500
BLURS = {"noise": 0, "hills": 12}
SPACING = (30, 20)
ENDS = (0, 0), (SIDE - 1, SIDE - 1)


def run(options: Options) -> str:
    rows = []
    for name, blur in BLURS.items():
        costs = friction((SIDE, SIDE), blur)
        passes = [
            [timed(partial(work, costs)) for work in (_ours, _theirs)] for _ in range(1 if options.quick else PASSES)
        ]
        (ours, cost), (theirs, expected) = map(min, zip(*passes, strict=True))
        task = Task(name, np.zeros(costs.shape, bool), [ENDS], "octile", costs)
        memory = solve_alone(task, charge="crossed", spacing=SPACING).bytes_per_cell
        label = checked(name, math.isclose(cost, expected, rel_tol=1e-9))
        rows.append([label, duration(ours), duration(theirs), f"{figure(theirs / ours)}×", figure(memory)])
    paths = table(["raster", "gridway", "scikit-image", SPEEDUP, "bytes per cell"], rows)
    fields = table(["raster", "gridway", "scikit-image", SPEEDUP], [_field_row(name, options) for name in BLURS])
    sections = paths, "### Fields over rasters", fields, "### Cost distance", cost_distance.report(options)
    return "\n\n".join(sections)


def _field_row(name: str, options: Options) -> list[str]:
    costs, source = friction((FIELD_SIDE, FIELD_SIDE), BLURS[name]), (FIELD_SIDE // 2,) * 2
    moves = gw.Moves.named("octile", corners="always")
    works = [
        lambda: gw.Grid(costs=costs, moves=moves, charge="crossed").field(source).distance,
        lambda: MCP_Geometric(costs).find_costs([source])[0],  # type: ignore[no-untyped-call]
    ]
    passes = [list(map(timed, works)) for _ in range(1 if options.quick else PASSES)]
    (ours, found), (theirs, expected) = (min(runs, key=lambda run: run[0]) for runs in zip(*passes, strict=True))
    label = checked(name, np.allclose(found, expected, rtol=1e-9, atol=0))
    return [label, duration(ours), duration(theirs), f"{figure(theirs / ours)}×"]


def _ours(costs: NDArray[np.float64]) -> float:
    path = gw.Grid(costs=costs, moves="octile", charge="crossed", spacing=SPACING).path(*ENDS)
    return math.inf if path is None else path.cost


def _theirs(costs: NDArray[np.float64]) -> float:
    finder = MCP_Geometric(costs, sampling=SPACING)  # type: ignore[no-untyped-call]
    totals, _ = finder.find_costs([ENDS[0]], [ENDS[1]])
    finder.traceback(ENDS[1])
    return float(totals[ENDS[1]])
