"""Many queries at once. Threads take chunks of them, and a kernel runs each chunk without the GIL."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Protocol, TypeVar

import numpy as np

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.searcher import Searcher, SearcherPool
from gridway._kernels.fields.field_searcher import FieldSearcher
from gridway._kernels.rules.astar_general import GeneralAStar
from gridway.base.arguments import count
from gridway.base.arrays import Floats, Indices, Mask
from gridway.base.limits import check_size
from gridway.base.waiting import wait_for
from gridway.model.obstacles import closed_cells
from gridway.model.path import Path, keep_out
from gridway.search.choice.case import PAIR, Job
from gridway.search.engine import Engine

CHUNKS_PER_WORKER = 32
MAX_WORKERS = 256


class Cancellable(Protocol):
    @property
    def cancelled(self) -> bool: ...
    def cancel(self) -> None: ...


Worker = TypeVar("Worker", bound=Cancellable)


class Pairs:
    """Pairs of starts and goals. Each pair sees the avoided cells as walls, except for its own start."""

    def __init__(self, engine: Engine, starts: Indices, goals: Indices, avoided: Indices | None = None) -> None:
        self.engine, self.starts, self.goals = engine, starts, goals
        self.walled, self.avoided, self.is_exempt = engine, None, np.zeros(len(starts), bool)
        if avoided is not None and len(avoided):
            self.walled = engine.version(engine.cells.edited(avoided.tolist(), (), (), ()))
            self.avoided, self.is_exempt = avoided, self.walled.cells.blocked_at(starts)

    def has_closed_goal(self) -> Mask:
        return np.asarray(self.walled.cells.blocked_at(self.goals) & (self.goals != self.starts))

    def cells_for(self, pair: int) -> CellStore:
        cells = self.walled.cells
        return cells.edited((), [int(self.starts[pair])], (), ()) if self.is_exempt[pair] else cells

    def runs(self, searcher: Searcher, chunk: slice) -> Iterator[slice]:
        """Split a chunk into runs that share a version, and patch the searcher to each in turn."""
        if self.avoided is None:
            yield chunk
            return
        first, end, _ = chunk.indices(len(self.starts))
        spared = (first + np.flatnonzero(self.is_exempt[chunk])).tolist()
        for begin, stop in pairwise(sorted({first, end, *spared, *(pair + 1 for pair in spared)})):
            # These versions only add walls to the engine's own, so the searcher is exact for them all.
            searcher.patch_to(self.cells_for(begin))
            yield slice(begin, stop)

    def with_obstacles(self, pair: int, path: Path | None) -> Path | None:
        if path is None or self.avoided is None:
            return path
        closed = self.avoided[self.avoided != self.starts[pair]] if self.is_exempt[pair] else self.avoided
        return keep_out(path, closed_cells(closed, path.cells, self.engine.base.shape))


def pair_distances(pairs: Pairs, workers: int | None, limit: float) -> Floats:
    """Return the distance of each pair, or inf if there is no route within the limit."""
    engine, pool, costs = pairs.walled, pairs.walled.pool(PAIR), np.empty(len(pairs.starts))

    def run(searcher: Searcher, chunk: slice) -> None:
        for part in pairs.runs(searcher, chunk):
            searcher.distances(
                pairs.starts[part], pairs.goals[part], engine.rounding.widened(limit) / pool.unit, costs[part]
            )

    run_in_threads(engine, pool, run, len(costs), workers)
    costs *= pool.unit
    engine.rounding.check_exact(costs)
    return costs


def pair_paths(pairs: Pairs, workers: int | None, limit: float) -> list[Path | None]:
    """Return the path of each pair, or None if there is no route within the limit."""
    engine, pool, costs = pairs.engine, pairs.walled.pool(PAIR), np.empty(len(pairs.starts))
    paths: list[Path | None] = [None] * len(costs)

    def run(searcher: Searcher, chunk: slice) -> None:
        for part in pairs.runs(searcher, chunk):
            most = engine.rounding.widened(limit) / pool.unit
            routes, ends = searcher.routes(pairs.starts[part], pairs.goals[part], most, costs[part])
            paths[part] = [
                engine.path(engine.rounding.exact(cost * pool.unit), routes[begin:end].copy())
                if cost < math.inf
                else None
                for cost, (begin, end) in zip(costs[part].tolist(), pairwise([0, *ends.tolist()]), strict=True)
            ]

    run_in_threads(pairs.walled, pool, run, len(costs), workers)
    return paths if pairs.avoided is None else [pairs.with_obstacles(*each) for each in enumerate(paths)]


def distance_table(engine: Engine, starts: Indices, goals: Indices, workers: int | None, limit: float) -> Floats:
    """Return the distance from each start to each goal.

    This searches pair by pair or, if that is faster, makes one search from each cell of the shorter list.
    """
    check_size((len(starts), len(goals)))
    if max(len(starts), len(goals)) <= engine.queries_per_field or min(len(starts), len(goals)) == 0:
        pairs = Pairs(engine, np.repeat(starts, len(goals)), np.tile(goals, len(starts)))
        return pair_distances(pairs, workers, limit).reshape(len(starts), len(goals))
    table = np.empty((len(starts), len(goals)))
    backward = len(goals) < len(starts)
    pool = engine.pool(Job(is_backward=backward))
    sources, ends, rows = (goals, starts, table.T) if backward else (starts, goals, table)

    def run(searcher: Searcher, chunk: slice) -> None:
        assert isinstance(searcher, FieldSearcher | GeneralAStar)
        rows[chunk] = searcher.table_rows(sources[chunk], ends, engine.rounding.widened(limit))

    run_in_threads(engine, pool, run, len(sources), workers)
    engine.rounding.check_exact(table)
    return table


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def worker_count(workers: int | None, jobs: int) -> int:
    workers = usable_cores() if workers is None else count(workers, "workers", least=1)
    return max(1, min(workers, jobs, MAX_WORKERS))


def run_in_threads(
    engine: Engine, pool: SearcherPool, run: Callable[[Searcher, slice], None], total: int, workers: int | None
) -> None:
    """Call `run` on chunks of range(total), from up to `workers` threads that each have a searcher."""
    searchers = [pool.take(engine.cells) for _ in range(worker_count(workers, total))]
    run_chunks(searchers, run, total, -(-total // (len(searchers) * CHUNKS_PER_WORKER)) or 1)
    pool.idle.extend(searchers)


def run_chunks(workers: Sequence[Worker], run: Callable[[Worker, slice], None], total: int, size: int) -> None:
    """Call `run` on chunks of range(total), started in order.

    The first worker runs on this thread, the rest on their own.
    """
    # A None ends each worker. Threads may share a deque without the GIL, but not an iterator.
    firsts = deque([*range(0, total, size), *[None] * len(workers)])

    def work(worker: Worker) -> None:
        while (first := firsts.popleft()) is not None:
            if not worker.cancelled:
                run(worker, slice(first, first + size))

    if len(workers) == 1:
        work(workers[0])
    else:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(len(workers) - 1) as threads:
            try:
                helpers = [threads.submit(work, worker) for worker in workers[1:]]
                work(workers[0])
                for helper in helpers:
                    wait_for(helper)
                    helper.result()
            except BaseException:
                for worker in workers:
                    worker.cancel()
                raise
