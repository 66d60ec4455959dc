"""Many queries at once. Threads take chunks of them, and a kernel runs each chunk without the GIL."""

import math
import os
from collections import deque
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from gridway._kernels.common.searcher import Searcher, SearcherPool
from gridway.base.arguments import count
from gridway.base.arrays import Floats, Indices
from gridway.base.limits import check_size
from gridway.base.waiting import wait_for
from gridway.model.path import Path
from gridway.search.choice.case import PAIR, Job
from gridway.search.engine import Engine
from gridway.search.fields import reach_by

CHUNKS_A_WORKER = 32
MOST_WORKERS = 256


def pair_distances(
    engine: Engine, starts: Indices, goals: Indices, workers: int | None, limit: float = math.inf
) -> Floats:
    pool, costs = engine.pool(PAIR), np.empty(len(starts))

    def run(searcher: Searcher, chunk: slice) -> None:
        searcher.distances(starts[chunk], goals[chunk], engine.widened(limit) / pool.unit, costs[chunk])

    share_out(engine, pool, run, len(starts), workers)
    costs *= pool.unit
    engine.check_exact(costs)
    return costs


def pair_paths(engine: Engine, starts: Indices, goals: Indices, workers: int | None, limit: float) -> list[Path | None]:
    pool, costs = engine.pool(PAIR), np.empty(len(starts))
    paths: list[Path | None] = [None] * len(starts)

    def run(searcher: Searcher, chunk: slice) -> None:
        routes, ends = searcher.routes(starts[chunk], goals[chunk], engine.widened(limit) / pool.unit, costs[chunk])
        paths[chunk] = [
            engine.path(engine.exact(cost * pool.unit), routes[begin:end].copy()) if cost < math.inf else None
            for cost, (begin, end) in zip(costs[chunk].tolist(), pairwise([0, *ends.tolist()]), strict=True)
        ]

    share_out(engine, pool, run, len(starts), workers)
    return paths


def distance_table(engine: Engine, starts: Indices, goals: Indices, workers: int | None) -> Floats:
    """Pair by pair, or by a field from each cell on the shorter side where that is faster."""
    check_size((len(starts), len(goals)))
    if max(len(starts), len(goals)) <= engine.pairs_a_field or min(len(starts), len(goals)) == 0:
        costs = pair_distances(engine, np.repeat(starts, len(goals)), np.tile(goals, len(starts)), workers)
        return costs.reshape(len(starts), len(goals))
    table = np.empty((len(starts), len(goals)))
    backward = len(goals) < len(starts)
    pool = engine.pool(Job(is_backward=backward))
    sources, ends, rows = (goals, starts, table.T) if backward else (starts, goals, table)

    def run(searcher: Searcher, chunk: slice) -> None:
        for row in range(len(sources))[chunk]:
            if not searcher.cancelled:
                rows[row] = reach_by(engine, pool, searcher, sources[row : row + 1], math.inf, None).totals_at(ends)

    share_out(engine, pool, run, len(sources), workers)
    return table


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share_out(
    engine: Engine, pool: SearcherPool, run: Callable[[Searcher, slice], None], total: int, workers: int | None
) -> None:
    """Call `run` on chunks of range(total), from up to `workers` threads that each have a searcher."""
    workers = usable_cores() if workers is None else count(workers, "workers", least=1)
    workers = max(1, min(workers, total, MOST_WORKERS))
    size = -(-total // (workers * CHUNKS_A_WORKER)) or 1
    # A None ends each worker. Threads may share a deque without the GIL, but not an iterator.
    firsts = deque([*range(0, total, size), *[None] * workers])
    searchers = [pool.take(engine.cells) for _ in range(workers)]

    def work(searcher: Searcher) -> None:
        while (first := firsts.popleft()) is not None:
            if not searcher.cancelled:
                run(searcher, slice(first, first + size))

    if workers == 1:
        work(searchers[0])
    else:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(workers - 1) as threads:
            try:
                helpers = [threads.submit(work, searcher) for searcher in searchers[1:]]
                work(searchers[0])
                for helper in helpers:
                    wait_for(helper)
                    helper.result()
            except BaseException:
                for searcher in searchers:
                    searcher.cancel()
                raise
    pool.idle.extend(searchers)
