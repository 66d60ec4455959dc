"""Slopes, and cell sizes by row.

Building a grid and searching it, against the same grid on flat ground with one cell size. The raster is 2000×2000, with
`float32` costs and heights, cells of 30 m, king moves and `charge="crossed"`. Times are the best of several runs, and
memory is the rise in a new process's peak. On flat ground, a grid with no costs has a faster kernel of its own.
"""

import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridway as gw
from benchmarks.process import work_alone
from benchmarks.tables import duration, table
from benchmarks.tasks import Options
from benchmarks.terrain import friction

SIDE, QUICK_SIDE, CELL_SIZE, SOURCES, RUNS = 2000, 400, 30, 200, 5
WORKS = (
    "field",
    "field, with nearest of 200 sources",
    "field, with initial totals",
    "field, wrapped",
    "field, float64 heights",
    "field, sixteen moves",
    "field, no costs",
    "path",
)
GROUNDS = ("flat", "elevation", "sizes by row")


def run(options: Options) -> str:
    side, rows = QUICK_SIDE if options.quick else SIDE, []
    for name in WORKS[:1] if options.quick else WORKS:
        works = [_work(name, ground, side) for ground in GROUNDS]
        times = np.min([list(map(_cpu_time, works)) for _ in range(1 if options.quick else RUNS)], axis=0)
        flat, sloped = (work_alone(_work, name, ground, side).peak_bytes / side**2 for ground in GROUNDS[:2])
        ratios = (f"{seconds / times[0]:.2f}×" for seconds in times[1:])
        rows.append([name, duration(times[0]), *ratios, f"{sloped - flat:.1f}"])
    return table(["work", "flat", "with elevation", "with sizes by row", "extra bytes per cell for elevation"], rows)


def _cpu_time(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


@cache
def _raster(side: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The costs, and hills that do not follow them."""
    costs = friction((side, side), 12).astype(np.float32)
    return costs, 60 * costs.T[::-1].copy()


def _work(name: str, ground: str, side: int) -> Callable[[], object]:
    costs, heights = _raster(side)
    options: dict[str, Any] = {"walls": np.zeros(costs.shape, bool)} if "no costs" in name else {"costs": costs}
    options |= {"moves": "sixteen" if "sixteen" in name else "king", "wrap": (False, "wrapped" in name)}
    options["spacing"] = (CELL_SIZE, np.linspace(25, 35, side)) if ground == "sizes by row" else CELL_SIZE
    if ground == "elevation":
        options["elevation"] = heights.astype(np.float64) if "float64" in name else heights
    grid = partial(gw.Grid, charge="crossed", **options)
    sources = np.random.default_rng(0).integers(0, side, (SOURCES, 2))
    if name == "path":
        return lambda: grid().path((0, 0), (side - 1, side - 1))
    if "nearest" in name:
        return lambda: grid().field(sources).nearest
    if "initial" in name:
        return lambda: grid().field(sources, initial=np.arange(SOURCES) * 10.0).distance
    return lambda: grid().field((side // 2, side // 2)).distance
