"""Fields of many grids.

One call on one thread, with one source in each grid. The peers loop over the grids. Each is handed arrays in its
own type and order, made beforehand, and tcod writes into one array for the whole batch. A fifth of the cells are walls,
or costs run from 1 to 9. Times are for one grid.
"""

from collections.abc import Callable
from typing import Any

import dijkstra3d
import numpy as np
import tcod.path
from numpy.typing import NDArray

import gridway as gw
from benchmarks.race import Race, Result, timed
from benchmarks.tables import race_tables
from benchmarks.tasks import Options

CELLS = 2**21  # In a batch.
ROUNDS = 8
CASES = [
    ((32, 32), "orthogonal", "walls"),
    ((32, 32), "orthogonal", "integer costs"),
    ((32, 32), "orthogonal", "real costs"),
    ((32, 32), "king", "walls"),
    ((32, 32), "king", "real costs"),
    ((8, 8), "orthogonal", "walls"),
    ((8, 8), "orthogonal", "real costs"),
    ((200, 200), "orthogonal", "walls"),
    ((200, 200), "orthogonal", "real costs"),
    ((16, 16, 16), "orthogonal", "real costs"),
]


def run(options: Options) -> str:
    return race_tables([_race(*case, options.count(ROUNDS)) for case in CASES])


def _race(shape: tuple[int, ...], moves: Any, ground: str, rounds: int) -> Race:
    random, count = np.random.default_rng(0), CELLS // int(np.prod(shape))
    sources = random.integers(0, shape, (count, len(shape)))
    at_sources = (np.arange(count), *sources.T)
    walls = random.random((count, *shape)) < (0.2 if ground == "walls" else 0)
    walls[at_sources] = False
    costs = np.ones(walls.shape, np.float32)
    if ground != "walls":
        costs = random.uniform(1, 9, walls.shape).astype(np.uint8 if ground == "integer costs" else np.float32)
    given = {"walls": walls} if ground == "walls" else {"costs": costs}
    floats, whole = np.where(walls, np.float32(np.inf), costs), np.where(walls, 0, costs).astype(np.int8)
    # A transposed grid is in Fortran order, and has the transposed field.
    transposed = [(grid.T, tuple(cell[::-1])) for grid, cell in zip(floats, sources.tolist(), strict=True)]
    neighbours = 2 * len(shape) if moves == "orthogonal" else 8

    def tcod_fields() -> NDArray[np.int32]:
        fields = tcod.path.maxarray(walls.shape, np.int32)
        fields[at_sources] = 0
        for field, grid in zip(fields, whole, strict=True):
            tcod.path.dijkstra2d(field, grid, 1, 1 if moves == "king" else None, out=field)
        return fields

    calls: dict[str, Callable[[], Any]] = {
        "gridway": lambda: gw.batch_fields(sources, **given, moves=moves, workers=1),
        "dijkstra3d": lambda: [dijkstra3d.distance_field(*each, connectivity=neighbours).T for each in transposed],
    } | ({} if ground == "real costs" else {"tcod": tcod_fields})
    answers = [np.asarray(call()) for call in calls.values()]
    answers = [np.where(fields < 2**30, fields, np.inf).reshape(count, -1) for fields in answers]
    best = np.fmin.reduce(answers)
    passes = [[timed(call)[0] for call in calls.values()] for _ in range(rounds)]
    ours, *peers = (
        Result(label, min(seconds) / count, int((~np.isclose(fields, best, rtol=1e-5, atol=0)).any(axis=1).sum()))
        for label, fields, *seconds in zip(calls, answers, *passes, strict=True)
    )
    return Race(f"{'×'.join(map(str, shape))}, {moves}, {ground}", ours, peers)
