"""Each kernel against the next exact one.

Each row is timed normally, and again with its kernel removed from the table. A kernel stays only while it gains
at least 1.5× on some realistic map.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any
from unittest import mock

import numpy as np

import gridway as gw
from benchmarks.race import best_time
from benchmarks.tables import checked, duration, figure, table
from benchmarks.tasks import Options, Query, map_task
from gridway.search.choice import table as choice
from gridway.search.choice.case import Kernel

# A name, the arguments of the grid, its queries, and the method to call on each.
Work = tuple[str, dict[str, Any], list[Query], str]
CALLS: dict[str, Callable[[gw.Grid, Query], float]] = {
    "paths": lambda grid, query: path.cost if (path := grid.path(*query)) else np.inf,
    "fields": lambda grid, query: grid.field(query[0]).distance[query[1]],
}


def run(options: Options) -> str:
    rows, measured = [], set()
    for work in _works(options):
        kernel, seconds, costs = _time(work, choice.KERNELS)
        following, slower, expected = _time(work, [other for other in choice.KERNELS if other is not kernel])
        measured.add(kernel)
        name = checked(f"{work[0]}, {work[3]}", bool(np.allclose(costs, expected, rtol=1e-9)))
        times = duration(seconds), following.kind.__name__, duration(slower), f"{figure(slower / seconds)}×"
        rows.append([kernel.kind.__name__, name, *times])
    others = ", ".join(kernel.kind.__name__ for kernel in choice.KERNELS if kernel not in measured)
    summary = table(["kernel", "work", "time", "next kernel", "its time", "gain"], sorted(rows))
    return f"{summary}\n\nIn no row: {others}."


def _works(options: Options) -> Iterator[Work]:
    def on_map(name: str, moves: str, call: str = "paths", **more: Any) -> Work:
        task = map_task(options, name, "octile", options.count(24 if call == "paths" else 4))
        if more.pop("portal", False):
            more["portals"] = [(*task.queries[-1], 1)]
        return (
            f"{name}, {moves}{', a portal' * bool(more)}",
            {"walls": task.walls, "moves": moves, **more},
            task.queries,
            call,
        )

    yield on_map("Berlin_0_1024", "octile", portal=True)
    yield on_map("maze512-1-0", "orthogonal")
    name, arguments, queries, call = on_map("maze512-1-0", "octile")
    yield f"{name}, cutting corners", arguments | {"moves": gw.Moves.named("octile", corners="always")}, queries, call
    for moves in ("orthogonal", "octile", "hex", "knight"):
        yield on_map("random512-30-0", moves)
        yield on_map("Berlin_0_1024", moves)
    yield on_map("Aftershock", "orthogonal", "fields")
    random = np.random.default_rng(0)
    for shape, moves in [
        ((700, 700), "orthogonal"),
        ((700, 700), "octile"),
        ((700, 700), "knight"),
        ((80,) * 3, "king"),
    ]:
        queries = [(tuple(a), tuple(b)) for a, b in random.integers(shape, size=(4, 2, len(shape))).tolist()]
        for call in CALLS:
            yield (
                f"{len(shape)}-D costs, {moves}",
                {"costs": random.uniform(1, 10, shape), "moves": moves},
                queries,
                call,
            )
    volume = random.random((80,) * 3) < 0.2
    ends = random.choice(np.argwhere(~volume), (8, 2)).tolist()
    yield "3-D noise, orthogonal", {"walls": volume}, [(tuple(a), tuple(b)) for a, b in ends], "paths"


def _time(work: Work, kernels: Sequence[Kernel]) -> tuple[Kernel, float, list[float]]:
    """The first kernel that is chosen, the time of a query, and the answers."""
    _, arguments, queries, call = work
    grid = gw.Grid(**arguments)
    with (
        mock.patch.object(choice, "KERNELS", kernels),
        mock.patch.object(Kernel, "pool", autospec=True, side_effect=Kernel.pool) as pool,
    ):
        costs = [CALLS[call](grid, query) for query in queries]
        seconds = best_time(lambda: [CALLS[call](grid, query) for query in queries]) / len(queries)
    return pool.call_args_list[0].args[0], seconds, costs
