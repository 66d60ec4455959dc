"""Octile distances on prepared grids.

`distances` over every query of each scenario, and `path` over the 48 that the peers are timed on. The times of
preparing and loading include the first query. Bytes are the memory that a prepared grid keeps after its queries.
"Break-even" compares with `distances` on the unprepared grid.
"""

import math
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np

import gridway as gw
from benchmarks.entrants import PATH_PEERS
from benchmarks.race import PASSES, best_time, race_paths, timed
from benchmarks.tables import MEAN, SPEEDUP, checked, duration, figure, table
from benchmarks.tasks import MAPS, Options, Task, map_task

PEER_QUERIES = 48


class Figures(NamedTuple):
    """Times are for one query, except those of preparing and loading."""

    peer: float
    plain_path: float
    plain_distance: float
    path: float
    distance: float
    preparing: float
    loading: float
    kept_bytes: float
    file_bytes: float
    right: bool


def run(options: Options) -> str:
    octile, orthogonal = ({name: _measure(options, name, moves) for name in MAPS} for moves in ("octile", "orthogonal"))
    tables = [
        _distances("octile `distances`", octile),
        _distances("4-way `distances`", orthogonal),
        _paths(octile),
        _preparing("preparing, octile", octile, octile),
        _preparing("preparing, 4-way", orthogonal, octile),
    ]
    return "\n\n".join(tables)


def _measure(options: Options, name: str, moves: str) -> Figures:
    sample = map_task(options, name, moves, options.count(PEER_QUERIES))
    race = race_paths(sample, PATH_PEERS[moves])
    whole = map_task(options, name, moves, None)
    starts, goals = np.array(whole.queries).transpose(1, 0, 2)
    plain = gw.Grid(walls=whole.walls, moves=moves)

    def first_answer(make_grid: partial[gw.Grid]) -> None:
        make_grid().distance(*whole.queries[-1])

    preparing = best_time(partial(first_answer, partial(plain.prepare)))
    tracemalloc.start()
    grid = plain.prepare()
    costs = grid.distances(starts, goals, workers=1)
    kept_bytes = tracemalloc.get_traced_memory()[0] - costs.nbytes
    tracemalloc.stop()
    with tempfile.TemporaryDirectory() as folder:
        grid.save(file := Path(folder) / "grid")
        loading = best_time(partial(first_answer, partial(gw.Grid.load, file)))
        file_bytes = file.stat().st_size

    plain_seconds, plain_costs = timed(partial(plain.distances, starts, goals, workers=1))
    right = np.array_equal(costs, plain_costs) and all(
        math.isclose(sample.walk(query, grid.path(*query).cells), plain.distance(*query)) for query in sample.queries
    )
    right &= all(abs(cost - row.length) <= row.tolerance for cost, row in zip(costs, whole.published, strict=False))
    paths = np.min([[_time_paths(each, sample) for each in (plain, grid)] for _ in range(PASSES)], axis=0)
    return Figures(
        peer=race.fastest_peer.seconds,
        plain_path=paths[0],
        plain_distance=plain_seconds / len(starts),
        path=paths[1],
        distance=best_time(partial(grid.distances, starts, goals, workers=1)) / len(starts),
        preparing=preparing,
        loading=loading,
        kept_bytes=kept_bytes / whole.walls.size,
        file_bytes=file_bytes / whole.walls.size,
        right=right,
    )


def _time_paths(grid: gw.Grid, task: Task) -> float:
    return timed(lambda: [grid.path(*query).cells for query in task.queries])[0] / len(task.queries)


def _speedup_table(header: list[str], rows: list[list[str]], speedups: list[float]) -> str:
    rows = [*rows, [MEAN, "", ""]]
    speedups = [*speedups, geometric_mean(speedups)]
    return table(header, ([*row, f"{figure(speedup)}×"] for row, speedup in zip(rows, speedups, strict=True)))


def _distances(title: str, maps: dict[str, Figures]) -> str:
    rows = [[checked(name, row.right), duration(row.distance), duration(row.peer)] for name, row in maps.items()]
    speedups = [row.peer / row.distance for row in maps.values()]
    return _speedup_table([title, "prepared", "fastest peer", SPEEDUP], rows, speedups)


def _paths(maps: dict[str, Figures]) -> str:
    rows = [[checked(name, row.right), duration(row.path), duration(row.plain_path)] for name, row in maps.items()]
    speedups = [row.peer / row.path for row in maps.values()]
    return _speedup_table(["octile `path`", "prepared", "unprepared", "against the fastest peer"], rows, speedups)


def _preparing(title: str, maps: dict[str, Figures], octile: dict[str, Figures]) -> str:
    rows = []
    for name, row in maps.items():
        saved = row.plain_distance - row.distance
        rows.append(
            [
                name,
                duration(row.preparing),
                figure(row.preparing / octile[name].peer),
                figure(row.kept_bytes),
                f"{math.ceil(row.preparing / saved):,} distances" if saved > 0 else "never",
                figure(row.file_bytes),
                duration(row.loading),
                f"{figure(row.preparing / row.loading)}×",
            ]
        )
    header = ["time", "in the peer's octile queries", "bytes per cell", "break-even"]
    return table([title, *header, "file's bytes per cell", "loading", "against preparing"], rows)
