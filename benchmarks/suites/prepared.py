"""Prepared grids on the seven maps, on one thread."""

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
from benchmarks.tables import MEAN, SPEEDUP, duration, figure, table, verdict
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
        _distances("octile `distances`", octile, each=40, mean=500),
        _distances("4-way `distances`", orthogonal, each=None, mean=300),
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
        peer=race.rival.seconds,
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


def _mean_cells(speedups: list[float], target: float, maps: dict[str, Figures]) -> list[str]:
    mean = geometric_mean(speedups)
    return [f"{figure(mean)}×", verdict(f"{target}×", mean >= target, all(row.right for row in maps.values()))]


def _distances(title: str, maps: dict[str, Figures], each: float | None, mean: float) -> str:
    speedups = [row.peer / row.distance for row in maps.values()]
    rows = [
        [
            name,
            duration(row.distance),
            duration(row.peer),
            f"{figure(speedup)}×",
            "" if each is None else verdict(f"{each}×", speedup >= each, row.right),
        ]
        for (name, row), speedup in zip(maps.items(), speedups, strict=True)
    ]
    rows.append([MEAN, "", "", *_mean_cells(speedups, mean, maps)])
    return table([title, "prepared", "fastest peer", SPEEDUP, "target"], rows)


def _paths(maps: dict[str, Figures]) -> str:
    speedups = [row.peer / row.path for row in maps.values()]
    rows = [
        [
            name,
            duration(row.path),
            duration(row.plain_path),
            f"{figure(speedup)}×",
            verdict("no slower than unprepared", row.path <= row.plain_path, row.right),
        ]
        for (name, row), speedup in zip(maps.items(), speedups, strict=True)
    ]
    rows.append([MEAN, "", "", *_mean_cells(speedups, 120, maps)])
    return table(["octile `path`", "prepared", "unprepared", "against the fastest peer", "target"], rows)


def _preparing(title: str, maps: dict[str, Figures], octile: dict[str, Figures]) -> str:
    rows = []
    for name, row in maps.items():
        queries, saved, gain = (
            row.preparing / octile[name].peer,
            row.plain_distance - row.distance,
            row.preparing / row.loading,
        )
        rows.append(
            [
                name,
                duration(row.preparing),
                verdict(figure(queries), queries <= 500),
                verdict(figure(row.kept_bytes), row.kept_bytes <= 200),
                f"{math.ceil(row.preparing / saved):,} distances" if saved > 0 else "never",
                figure(row.file_bytes),
                duration(row.loading),
                verdict(f"{figure(gain)}×", gain >= 10),
            ]
        )
    header = ["time", "in the peer's octile queries (at most 500)", "bytes a cell (at most 200)", "pays after"]
    return table([title, *header, "file's bytes a cell", "loading", "against preparing (at least 10×)"], rows)
