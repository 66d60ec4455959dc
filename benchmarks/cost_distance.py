"""`cost_distance` in memory against its peers, for the suite `raster`."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridway as gw
from benchmarks.grass import has_grass, r_cost
from benchmarks.process import answer_alone
from benchmarks.race import Race, Result, best_time
from benchmarks.tables import SPEEDUP, checked, duration, figure, table
from benchmarks.tasks import Options
from benchmarks.terrain import friction

SIDE, SOURCES = 3000, 500
BLURS = {"noise": 0, "hills": 12}
Friction = NDArray[np.float32]
Totals = NDArray[np.floating[Any]]


def _gridway(costs: Friction, sources: NDArray[Any]) -> Callable[[], Totals]:
    def work() -> Totals:
        found = gw.cost_distance(costs, sources)
        return (found.distance, found.nearest)[0]

    return work


def _scikit_image(costs: Friction, sources: NDArray[Any]) -> Callable[[], Totals]:
    from skimage.graph import MCP_Geometric

    walled = np.asfortranarray(np.fmin(costs, math.inf))
    return lambda: MCP_Geometric(walled).find_costs(sources)[0]


def _xarray_spatial(costs: Friction, sources: NDArray[Any]) -> Callable[[], Totals]:
    import xarray
    import xrspatial

    marks = np.zeros_like(costs)
    marks[*sources.T] = 1
    coords = {axis: np.arange(size, dtype=float) for axis, size in zip("yx", costs.shape, strict=True)}
    rasters = [xarray.DataArray(values, coords, ("y", "x")) for values in (marks, costs)]
    xrspatial.cost_distance(*(raster[:8, :8].copy() for raster in rasters))  # Compiles it.
    return lambda: xrspatial.cost_distance(*rasters).data


PEERS = {"scikit-image": _scikit_image, "xarray-spatial": _xarray_spatial}


def report(options: Options) -> str:
    summary, details = [], []
    for name, blur in BLURS.items():
        (ours, *peers), peaks = zip(*_measure(*_raster(blur, options)), strict=True)
        race = Race(name, ours, peers)
        times = duration(ours.seconds), race.fastest_peer.label, duration(race.fastest_peer.seconds)
        summary.append([checked(name, not ours.wrong), *times, f"{figure(race.speedup)}×"])
        for result, peak in zip((ours, *peers), peaks, strict=True):
            figures = duration(result.seconds), f"{figure(result.seconds / ours.seconds)}×", f"{figure(peak / 1e6)} MB"
            details.append([name, checked(result.label, not result.wrong), *figures])
    parts = [
        table(["raster", "gridway", "fastest peer", "its time", SPEEDUP], summary),
        table(["raster", "program", "time", "relative time", "memory"], details),
    ]
    return "\n\n".join(parts if has_grass() else [*parts, "`r.cost` was skipped, since `grass` is not on the PATH."])


def _raster(blur: float, options: Options) -> tuple[Friction, NDArray[Any]]:
    side = SIDE // 2 if options.quick else SIDE
    costs = friction((side, side), blur).astype(np.float32)
    if blur:
        costs[costs > np.quantile(costs, 0.9)] = math.nan
    return costs, np.random.default_rng(1).choice(np.argwhere(costs > 0), options.count(SOURCES), replace=False)


def _measure(costs: Friction, sources: NDArray[Any]) -> list[tuple[Result, int]]:
    """Each program's result and memory, with gridway first. gridway is wrong if most peers differ from it."""
    found, measured = gw.cost_distance(costs, sources), []
    for label, set_up in ({"gridway": _gridway} | PEERS).items():
        alone, totals = answer_alone(set_up, costs, sources)
        seconds = alone.seconds if label in PEERS else min(alone.seconds, best_time(set_up(costs, sources)))
        result = Result(label, seconds, not _agree(totals, found.distance))
        measured.append((result, alone.peak_bytes + costs.nbytes))
    if has_grass():
        theirs = r_cost(costs, sources)
        idle = r_cost(np.ones((8, 8), np.float32), np.array([(0, 0)]))
        is_same = _agree(theirs.distance, found.distance) and np.array_equal(theirs.nearest, found.nearest)
        result = Result("GRASS r.cost", theirs.usage.seconds, not is_same)
        measured.append((result, theirs.usage.peak_bytes - idle.usage.peak_bytes))
    ours, *peers = (result for result, _ in measured)
    ours.wrong = 2 * sum(peer.wrong for peer in peers) > len(peers)
    return measured


def _agree(theirs: Totals, ours: Totals) -> bool:
    tolerance = 1e-5 if theirs.dtype == np.float32 else 1e-9
    return np.allclose(np.fmin(theirs, math.inf), ours, rtol=tolerance, atol=0)
