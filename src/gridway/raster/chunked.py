"""Cost distances over a Dask array. Chunks are solved, lowest total first, until no border changes (see borders.py).

The totals equal those of one search in memory, except that the last digit may differ where routes tie. Each solve
computes its chunk of friction again. A chunk is solved again whenever a neighbour lowers its border, so a route that
enters it 40 times takes about 40 solves. Neighbouring chunks seldom run together, and with few sources only the chunks
on the advancing front have work, which limits the useful number of threads.
"""

import heapq
import math
import os
from collections.abc import Callable
from itertools import product
from operator import methodcaller
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.highlevelgraph import HighLevelGraph

from gridway.base.arrays import Indices, Ints
from gridway.base.errors import LimitError
from gridway.base.limits import MAX_CELLS
from gridway.base.wording import shape_text
from gridway.raster.borders import MAX_MARGIN, Borders, Chunk
from gridway.raster.graphs import ChunkGraphs
from gridway.raster.result import CostDistance
from gridway.raster.rules import RasterOptions, sources_on_walls
from gridway.raster.scheduling import TaskRunner, current_runner
from gridway.raster.windows import BorderSolve, ChunkLocation, FinalSolve

NO_SOURCES = np.empty(0, np.int32)


def solve_chunked(
    friction: Any,
    sources: Ints,
    rules: RasterOptions,
    elevation: Any = None,
    progress: Callable[[int, int], object] | None = None,
) -> CostDistance:
    """Compute the final border totals on Dask's current scheduler, and return lazy results.

    Args:
        sources: An `(n, 2)` array of cells inside the raster.
        progress: Called after each solve with the number done and the number known to remain, which may grow.
    """
    if any(0 in sizes for sizes in friction.chunks):
        friction = friction.rechunk(tuple(tuple(filter(None, sizes)) for sizes in friction.chunks), method="tasks")
    if math.prod(side + 2 * max(rules.reach, MAX_MARGIN) + 1 for side in friction.chunksize) > MAX_CELLS:
        raise LimitError(
            f"a chunk of {shape_text(friction.chunksize)} and its border are past the limit of {MAX_CELLS:,} cells; "
            "use friction.rechunk(2000)"
        )
    rasters = [friction]
    if isinstance(elevation, da.Array):
        rasters.append(elevation.rechunk(friction.chunks, method="tasks"))
    elif elevation is not None:
        rasters.append(da.from_array(elevation, friction.chunks, name=False))
    search = ChunkedSearch(rasters, sources, rules)
    with current_runner(friction) as runner:
        search.settle(runner, progress or (lambda done, left: None))
    return search.result()


def cells_of_mask(mask: Any) -> Ints:
    """Like `np.argwhere`. Dask's version would first rechunk the mask into whole rows."""
    tops, lefts = (np.cumsum([0, *sizes]) for sizes in mask.chunks)
    blocks = mask.to_delayed()
    parts = dask.compute(*(dask.delayed(_marked)(block) for block in blocks.flat))
    cells = np.concatenate(
        [
            np.add(part, (tops[row], lefts[col]))
            for part, (row, col) in zip(parts, np.ndindex(blocks.shape), strict=True)
        ]
    )
    return np.asarray(cells[np.lexsort(cells.T[::-1])])


def _marked(mask: Any) -> Ints:
    return np.argwhere(np.ma.filled(mask, False))


class ChunkedSearch:
    """Schedules the chunk solves. `rasters` holds the friction, and the elevation if there is one."""

    def __init__(self, rasters: list[Any], sources: Ints, rules: RasterOptions) -> None:
        self.rasters, self.sources, self.borders = rasters, sources, Borders(rules, *rasters)
        self.token = os.urandom(16).hex()
        self.sources_in = self._sources_by_chunk()
        # Each chunk that has work, with the lowest total that it must search from. The queue may also hold stale
        # entries.
        self.pending = dict.fromkeys(self.sources_in, -math.inf)
        self.queue = sorted((total, chunk) for chunk, total in self.pending.items())

    def settle(self, runner: TaskRunner, progress: Callable[[int, int], object]) -> None:
        """Solve chunks until none has work."""
        graphs = ChunkGraphs(self.rasters)
        on_walls: list[int] = []
        unchecked, done = set(self.sources_in), 0
        while self.pending or runner.running:
            while (chunk := self._take_next(runner)) is not None:
                key = (f"cost-distance-border-{self.token}", *chunk, int(self.borders.solves[chunk]))
                runner.submit(chunk, graphs.applying(self._border_solve(chunk), chunk, key), key)
            chunk, update = runner.next_result()
            for other, total in self.borders.record(chunk, update).items():
                if total < self.pending.get(other, math.inf):
                    self.pending[other] = total
                    heapq.heappush(self.queue, (total, other))
            if chunk in unchecked:
                unchecked.remove(chunk)
                on_walls += update.sources_on_walls.tolist()
            if on_walls and not unchecked:
                raise sources_on_walls(self.sources[sorted(on_walls)])
            done += 1
            progress(done, len(self.pending) + len(runner.running))

    def result(self) -> CostDistance:
        """Lazy arrays that share one task for each chunk that was reached. The others are not read."""
        name, friction, borders = f"cost-distance-solve-{self.token}", self.rasters[0], self.borders
        solves = {}
        for row, col in np.argwhere(borders.is_read).tolist():
            chunk = row, col
            rim, location = borders.reached_rim(chunk), borders.location(chunk)
            if chunk in self.sources_in or len(rim.places):
                task = FinalSolve(location, *self._sources(location, self.sources_in.get(chunk, NO_SOURCES)), rim)
                solves[(name, *chunk)] = (task, *((raster.name, *chunk) for raster in self.rasters))
        graph = HighLevelGraph.from_collections(name, solves, self.rasters)

        def lazy(part: str, unreached: Any) -> Any:
            own, tasks = f"cost-distance-{part}-{self.token}", dict[Any, Any]()
            for chunk in product(range(friction.numblocks[0]), range(friction.numblocks[1])):
                if (name, *chunk) in solves:
                    tasks[(own, *chunk)] = (methodcaller(part), (name, *chunk))
                else:
                    tasks[(own, *chunk)] = (np.full, borders.shape(chunk), unreached)
            layers = HighLevelGraph({**graph.layers, own: tasks}, {**graph.dependencies, own: {name}})
            return da.Array(layers, own, friction.chunks, meta=np.empty((0, 0), unreached.dtype))

        return CostDistance(lazy("distance", np.float64(math.inf)), lazy("nearest", np.int32(-1)), borders.solves)

    def _sources_by_chunk(self) -> dict[Chunk, Indices]:
        rows, cols = self.borders.rows.owners[self.sources[:, 0]], self.borders.cols.owners[self.sources[:, 1]]
        owners = rows * len(self.borders.cols.sizes) + cols
        order = np.argsort(owners, kind="stable").astype(np.int32)
        groups = np.split(order, np.unique(owners[order], return_index=True)[1])[1:]
        return {(int(rows[group[0]]), int(cols[group[0]])): group for group in groups}

    def _sources(self, location: ChunkLocation, numbers: Indices) -> tuple[Ints, Indices]:
        return self.sources[numbers] - location.corner, numbers

    def _take_next(self, runner: TaskRunner) -> Chunk | None:
        """Remove and return the pending chunk with the lowest total that can start now, or None."""
        if len(runner.running) >= runner.width:
            return None
        found, skipped = None, []
        while self.queue and found is None:
            total, chunk = entry = heapq.heappop(self.queue)
            if self.pending.get(chunk) != total:
                continue
            if self._must_wait(chunk, runner):
                skipped.append(entry)
            else:
                found = chunk
                del self.pending[chunk]
        for entry in skipped:
            heapq.heappush(self.queue, entry)
        return found

    def _must_wait(self, chunk: Chunk, runner: TaskRunner) -> bool:
        """Return whether a chunk must wait for a running neighbour.

        Neighbours that run together may repeat work, so they do so only to keep a thread busy, and never before each
        has the other's terrain.
        """
        is_read = self.borders.is_read
        may_overlap = is_read[chunk] and len(runner.running) < runner.threads
        return any(
            other in runner.running and not (may_overlap and is_read[other] and other != chunk)
            for other in self.borders.neighbours(chunk)
        )

    def _border_solve(self, chunk: Chunk) -> BorderSolve:
        borders = self.borders
        location, is_first = borders.location(chunk), not borders.is_read[chunk]
        sources = self._sources(location, self.sources_in.get(chunk, NO_SOURCES) if is_first else NO_SOURCES)
        seeds, known = borders.take_work(chunk)
        return BorderSolve(location, *sources, seeds, borders.around(chunk), known, is_first)
