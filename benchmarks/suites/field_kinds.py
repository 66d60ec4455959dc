"""Fields on every kind of grid.

The time of `Grid.field` and its `distance` under other moves and rules, as a multiple of a plain 4-way field's on the
same map. One-way cells and thin walls are those of the suite `kinds`. Every field is compared with SciPy's on the exact
graph. The second table has the time of a field with its `next`, as a multiple of that with its `distance`.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

import gridway as gw
from benchmarks.entrants import Gridway, SciPy
from benchmarks.kinds import KINDS, Kind
from benchmarks.race import best_time
from benchmarks.tables import checked, duration, figure, table
from benchmarks.tasks import MAPS, Options, Task

TURNS = 5
PLAIN = {"4-way fields": Kind("orthogonal", ()), "Octile fields": Kind("octile", ())}
FIELD_KINDS = {
    **PLAIN,
    "Knight fields": Kind("knight", ()),
    **{title.replace("paths", "fields"): kind for title, kind in KINDS.items()},
    "4-way fields on cells of 3×4": Kind("orthogonal", (), partial(replace, spacing=(3, 4))),
}


def run(options: Options) -> str:
    kinds: dict[str, list[str]] = {title: [] for title in FIELD_KINDS}
    nexts: dict[str, list[str]] = {title: [] for title in PLAIN}
    four_way_times = []
    for name in MAPS:
        plain = PLAIN["4-way fields"].task(options, name, count=4)
        four_way = _fields(Gridway(plain).grid, plain, "distance")
        four_way_times.append(duration(min(best_time(four_way) for _ in range(TURNS)) / len(plain.queries)))
        for title, kind in FIELD_KINDS.items():
            task = kind.task(options, name, count=4)
            grid = Gridway(task).grid
            distance = _fields(grid, task, "distance")
            kinds[title].append(checked(_ratio(distance, four_way), _is_right(grid, task)))
            if title in PLAIN:
                nexts[title].append(_ratio(_fields(grid, task, "next"), distance))
    rows = [["time of a 4-way field", *four_way_times], *([title, *ratios] for title, ratios in kinds.items())]
    next_rows = [[title, *ratios] for title, ratios in nexts.items()]
    return f"{table(['`distance`', *MAPS], rows)}\n\n{table(['`next`', *MAPS], next_rows)}"


def _fields(grid: gw.Grid, task: Task, attribute: str) -> Callable[[], None]:
    def work() -> None:
        for source, _ in task.queries:
            getattr(grid.field(source), attribute)

    return work


def _ratio(*works: Callable[[], None]) -> str:
    """The ratio of two times. Taking turns spreads machine noise evenly."""
    turns = [[best_time(work) for work in works] for _ in range(TURNS)]
    first, second = np.min(turns, axis=0)
    return f"{figure(first / second)}×"


def _is_right(grid: gw.Grid, task: Task) -> bool:
    peer = SciPy(task)
    return all(
        np.allclose(grid.field(source).distance.ravel(), peer.field(source), rtol=1e-10, atol=0)
        for source, _ in task.queries
    )
