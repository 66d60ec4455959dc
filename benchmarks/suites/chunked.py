"""Rasters in chunks.

`cost_distance` from 200 sources over float32 noise from 1 to 10, in chunks of 2000×2000. Each time includes computing
the lazy `distance`, and its bits are compared with those of one search in memory, which starts from a loaded array.
The 8000×8000 raster is read from a file for each solve. The 16000×16000 one is generated for each solve, on Dask's
default threads, and its memory is the peak of the whole process. "Solves" counts the last pass too.

xarray-spatial joins all chunks into one unless it has a `max_cost`. With one, it pads each chunk by `max_cost` divided
by the lowest friction. It gets the lowest `max_cost` that reaches every cell, unless that doubles the cells searched.
"""

import math
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import dask
import dask.array as da
import distributed
import numpy as np

import gridway as gw
from benchmarks.process import measure
from benchmarks.race import PASSES, timed
from benchmarks.tables import SPEEDUP, checked, duration, figure, table
from benchmarks.tasks import Options

SIDE, LARGE_SIDE, CHUNK, SOURCES = 8000, 16000, 2000, 200

# It runs alone, so that its memory holds nothing of the benchmark's.
_LARGE = """
import sys
import dask.array as da, numpy as np
import gridway as gw
side, chunk, count, is_lazy = map(int, sys.argv[1:])
friction = 1 + 9 * da.random.default_rng(0).random((side, side), np.float32, chunks=chunk)
sources = np.random.default_rng(1).integers(0, side, (count, 2))
found = gw.cost_distance(friction if is_lazy else friction.compute(), sources)
print(int(found.distance.view(np.uint64).sum()), found.solves.mean(), found.solves.max())
"""


def run(options: Options) -> str:
    shrink = 4 if options.quick else 1
    side, chunk = SIDE // shrink, CHUNK // shrink
    whole = 1 + 9 * np.random.default_rng(0).random((side, side), np.float32)
    sources = np.random.default_rng(1).integers(0, side, (SOURCES, 2))
    with tempfile.TemporaryDirectory() as folder:
        np.save(file := Path(folder) / "friction.npy", whole)
        chunks = da.core.normalize_chunks(chunk, whole.shape)
        friction = da.map_blocks(partial(_read, file), chunks=chunks, meta=whole[:0, :0])
        schedulers, one_thread, expected = _schedulers(whole, friction, sources, 1 if options.quick else PASSES)
        peer = _against_peer(friction, sources, one_thread, expected)
    large = _large(LARGE_SIDE // shrink, chunk)
    return f"{peer}\n\n{schedulers}\n\n{large}"


def _read(file: Path, block_info: Any = None) -> Any:
    return np.load(file, "r")[tuple(slice(*span) for span in block_info[None]["array-location"])].copy()


def _warm_up() -> None:
    import gridway.raster.chunked  # noqa: F401


def _checksum(distance: Any) -> int:
    """The sum of the totals' bits, which does not depend on the order of adding."""
    return int(distance.view(np.uint64).sum())


def _schedulers(whole: Any, friction: Any, sources: Any, passes: int) -> tuple[str, float, Any]:
    def solve(scheduler: Any) -> tuple[int, Any]:
        with dask.config.set(scheduler=scheduler, num_workers=2):
            found = gw.cost_distance(friction, sources)
            return _checksum(found.distance), found.solves + 1

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        client.run(_warm_up)  # So that no timed task pays for imports.
        works: dict[str, Callable[[], Any]] = {
            "one thread": partial(solve, "sync"),
            "two threads": partial(solve, "threads"),
            "two worker processes": partial(solve, client),
        }
        in_memory, runs = math.inf, []
        for _ in range(passes):
            seconds, expected = timed(lambda: gw.cost_distance(whole, sources).distance)
            in_memory = min(in_memory, seconds)
            runs.append([timed(work) for work in works.values()])
    best = [min(results, key=lambda result: result[0]) for results in zip(*runs, strict=True)]
    one_thread = best[0][0]
    rows = [["in memory, with `nearest`", duration(in_memory), "", "", ""]]
    for name, (seconds, (checksum, solves)) in zip(works, best, strict=True):
        ratios = f"{figure(seconds / in_memory)}×", f"{figure(one_thread / seconds)}×"
        label = checked(name, checksum == _checksum(expected))
        rows.append([label, duration(seconds), *ratios, _solves(solves.mean(), solves.max())])
    header = [f"{len(whole)}×{len(whole)}", "time", "of the time in memory", "gain on one thread", "solves per chunk"]
    return table(header, rows), one_thread, expected


def _against_peer(friction: Any, sources: Any, ours: float, expected: Any) -> str:
    import xarray as xr
    from xrspatial import cost_distance

    def theirs(costs: Any, cells: Any, maximum: float) -> Any:
        marks = np.zeros(costs.shape, np.uint8)
        marks[tuple(cells.T)] = 1
        axes = {name: np.arange(size, dtype=float) for name, size in zip("yx", costs.shape, strict=True)}
        rasters = [xr.DataArray(data, axes, ("y", "x")) for data in (da.from_array(marks, costs.chunks), costs)]
        with dask.config.set(scheduler="sync"):
            return cost_distance(*rasters, max_cost=maximum).values

    theirs(friction[:8, :8], np.zeros((1, 2), int), math.inf)  # Numba compiles on first use.
    maximum, side, chunk = expected.max() * (1 + 1e-6), len(expected), friction.chunksize[0]
    padded = sum(min(start + chunk + maximum, side) - max(start - maximum, 0) for start in range(0, side, chunk)) ** 2
    seconds, found = timed(partial(theirs, friction, sources, maximum if padded < 2 * side**2 else math.inf))
    label = checked(f"{side}×{side}, one thread", np.allclose(found, expected, rtol=1e-6, atol=0))
    row = [label, duration(ours), duration(seconds), f"{figure(seconds / ours)}×"]
    note = f"Padding would make xarray-spatial search {figure(padded / side**2)} times as many cells."
    return f"{table(['raster', 'gridway', 'xarray-spatial', SPEEDUP], [row])}\n\n{note}"


def _large(side: int, chunk: int) -> str:
    command = [sys.executable, "-c", _LARGE, *map(str, (side, chunk, SOURCES))]
    chunked, whole = (measure([*command, is_lazy]) for is_lazy in "10")
    checksum, mean, maximum = chunked.output.split()
    label, solves = (
        checked("in chunks", checksum == whole.output.split()[0]),
        _solves(float(mean) + 1, int(maximum) + 1),
    )
    rows = [
        [name, duration(usage.seconds), f"{figure(usage.peak_bytes / 1e6)} MB", count]
        for name, usage, count in [(label, chunked, solves), ("in memory, with `nearest`", whole, "")]
    ]
    return table([f"{side}×{side}", "time", "peak memory", "solves per chunk"], rows)


def _solves(mean: float, maximum: int) -> str:
    return f"{mean:.1f}, at most {maximum}"
