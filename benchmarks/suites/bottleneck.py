"""Bottleneck paths.

`bottleneck` beside `path` on the same 1000×1000 grid, between random cells and from corner to corner.
"""

import time
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

import gridway as gw
from benchmarks.tables import duration, figure, table
from benchmarks.tasks import Options, Query

SIDE = 1000
ROUNDS = 3


def run(options: Options) -> str:
    ends = np.random.default_rng(1).integers(SIDE, size=(options.count(12), 2, 2)).tolist()
    pairs: dict[str, list[Query]] = {
        "random": [(tuple(start), tuple(goal)) for start, goal in ends],
        "corners": [((0, 0), (SIDE - 1, SIDE - 1))],
    }
    rows = []
    for name, grid in _grids():
        for kind, queries in pairs.items():
            rounds = [[_seconds(call, queries) for call in (grid.path, grid.bottleneck)] for _ in range(ROUNDS)]
            path, bottleneck = np.min(rounds, axis=0)
            rows.append([name, kind, duration(path), duration(bottleneck), f"{figure(bottleneck / path)}×"])
    return table(["grid", "endpoints", "path", "bottleneck", "ratio"], rows)


def _grids() -> Iterator[tuple[str, gw.Grid]]:
    random, shape = np.random.default_rng(0), (SIDE, SIDE)
    yield "integer costs, 1 to 9", gw.Grid(costs=random.integers(1, 10, shape))
    yield "real costs, 1 to 10", gw.Grid(costs=random.uniform(1, 10, shape))
    yield "real costs, octile", gw.Grid(costs=random.uniform(1, 10, shape), moves="octile")
    hills = gaussian_filter(random.normal(size=shape), 12)
    hills = (hills - hills.min()) / np.ptp(hills)
    yield "hills as costs", gw.Grid(costs=1 + 9 * hills)
    yield "random heights", _over(random.integers(10**6, size=shape).astype(float))
    yield "hills as heights", _over(np.round(3000 * hills))


def _over(heights: NDArray[np.float64]) -> gw.Grid:
    rises = [np.roll(heights, np.negative(move), (0, 1)) - heights for move in gw.Moves.named("orthogonal").offsets]
    return gw.Grid(walls=np.zeros(heights.shape, bool), move_costs=np.abs(np.stack(rises, axis=-1)))


def _seconds(call: Callable[..., object], queries: list[Query]) -> float:
    started = time.process_time()
    for query in queries:
        call(*query)
    return (time.process_time() - started) / len(queries)
