"""Times every entrant on the same work, and compares every answer."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gridway as gw
from benchmarks.entrants import Entrant, Gridway, Peers
from benchmarks.tasks import Query, Task

PASSES = 3
# A peer this many times slower than the fastest peer is timed only once.
SLOW_PEER_RATIO = 3


@dataclass
class Result:
    """One entrant's figures. `seconds` is for one query, and `wrong` counts answers."""

    label: str
    seconds: float
    wrong: int = 0
    build: float | None = None


@dataclass(frozen=True)
class Race:
    """The results of gridway and its peers on one piece of work."""

    name: str
    ours: Result
    peers: list[Result]

    @property
    def fastest_peer(self) -> Result:
        """The fastest of the peers whose answers were all right, if there are any."""
        return min(self.peers, key=lambda peer: (peer.wrong > 0, peer.seconds))

    @property
    def speedup(self) -> float:
        return self.fastest_peer.seconds / self.ours.seconds


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    answer = work()
    return time.perf_counter() - began, answer


def best_time(work: Callable[[], Any]) -> float:
    return min(timed(work)[0] for _ in range(PASSES))


def path_times(grids: Sequence[gw.Grid], queries: Sequence[Query]) -> list[float]:
    """The time of a path on each of several grids, which take turns."""

    def one_pass(grid: gw.Grid) -> list[Any]:
        return [path and path.cells for path in (grid.path(*query) for query in queries)]

    passes = [[timed(partial(one_pass, grid))[0] for grid in grids] for _ in range(PASSES)]
    return [min(seconds) / len(queries) for seconds in zip(*passes, strict=True)]


def race_paths(task: Task, peers: Peers) -> Race:
    """Race the call that returns a whole path."""
    entrants, builds = _build(task, peers, lambda entrant: entrant.path(*task.queries[-1]))

    def one_pass(entrant: Entrant) -> list[Any]:
        return [entrant.path(start, goal) for start, goal in task.queries]

    seconds, answers = _take_turns([partial(one_pass, entrant) for entrant in entrants])
    return _race(task, entrants, seconds, count_wrong_paths(task, entrants, answers), builds)


def race_fields(task: Task, peers: Peers) -> Race:
    """Race the distance field from each query's start."""
    sources = [start for start, _ in task.queries]
    entrants, builds = _build(task, peers, lambda entrant: entrant.field(sources[-1]))

    def one_pass(entrant: Entrant) -> None:
        for source in sources:
            entrant.field(source)

    seconds, _ = _take_turns([partial(one_pass, entrant) for entrant in entrants])
    # Fields are compared in a pass of their own: they are large, and scikit-image overwrites its last one.
    wrong = np.zeros(len(entrants), dtype=int)
    for source in sources:
        fields = [entrant.distances(entrant.field(source)) for entrant in entrants]
        wrong += [2 * sum(_agree(one, other) for other in fields) <= len(fields) for one in fields]
    return _race(task, entrants, seconds, wrong.tolist(), builds)


def _agree(one: NDArray[np.float64], other: NDArray[np.float64]) -> bool:
    """Integer distances must be equal. Real ones need only be close, since some peers use single precision."""
    are_whole = np.array_equal(one, one.round()) and np.array_equal(other, other.round())
    return np.allclose(one, other, rtol=0 if are_whole else 1e-5, atol=0)


def count_wrong_paths(task: Task, entrants: Sequence[Entrant], answers: Sequence[list[Any]]) -> list[int]:
    """Count each entrant's routes that break a rule, cost more than another's or miss the published length."""
    costs = np.array(
        [
            [
                entrant.task.walk(query, entrant.route(answer, query[0]))
                for query, answer in zip(task.queries, own, strict=True)
            ]
            for entrant, own in zip(entrants, answers, strict=True)
        ]
    )
    # Several peers add in single precision, which is no reason to leave them out.
    tolerance = np.array([[1e-9 if isinstance(entrant, Gridway) else 1e-5] for entrant in entrants])
    # A peer that lacks one of the rules was given the map without it, and is compared with others of its kind.
    is_exact = np.array([entrant.task is task for entrant in entrants])
    right = costs <= np.array([np.fmin.reduce(costs[is_exact == own]) for own in is_exact]) * (1 + tolerance)
    for query, row in enumerate(task.published):
        right[:, query] &= abs(costs[:, query] - row.length) <= row.tolerance
    return [int(count) for count in (~right).sum(axis=1)]


def _build(task: Task, peers: Peers, query: Callable[[Entrant], Any]) -> tuple[list[Entrant], list[float]]:
    """Build gridway and then each peer. The extra time of a first query over a second counts as build time."""
    entrants, builds = [], []
    kinds: Peers = (Gridway, *peers)
    for kind in kinds:
        seconds, entrant = timed(partial(kind, task))
        first, second = (timed(partial(query, entrant))[0] for _ in range(2))
        entrants.append(entrant)
        builds.append(seconds + max(0, first - second))
    return entrants, builds


def _take_turns(works: Sequence[Callable[[], Any]]) -> tuple[list[float], list[Any]]:
    """Return each work's best time and its answer. Taking turns spreads machine noise evenly."""
    seconds, answers = [math.inf] * len(works), [None] * len(works)
    for _ in range(PASSES):
        cutoff = SLOW_PEER_RATIO * min(seconds[1:])
        for index, work in enumerate(works):
            if index == 0 or seconds[index] <= cutoff:
                elapsed, answers[index] = timed(work)
                seconds[index] = min(seconds[index], elapsed)
    return seconds, answers


def _race(task: Task, entrants: list[Entrant], seconds: list[float], wrong: list[int], builds: list[float]) -> Race:
    ours, *peers = (
        Result(entrant.label(), total / len(task.queries), count, build)
        for entrant, total, count, build in zip(entrants, seconds, wrong, builds, strict=True)
    )
    return Race(task.name, ours, peers)
