"""Cost distances over a Dask array. Chunks are solved, least total first, until no border changes (see borders.py)."""

import heapq
import math
import os
from collections.abc import Callable
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.highlevelgraph import HighLevelGraph
from dask.optimization import cull

from gridway.base.arrays import Indices, Ints
from gridway.base.errors import LimitError
from gridway.base.limits import MAX_CELLS
from gridway.base.wording import shape_text
from gridway.raster.borders import Borders, Chunk
from gridway.raster.result import CostDistance
from gridway.raster.rules import Rules, float_type, sources_on_walls
from gridway.raster.scheduling import Graph, Runner, current_runner
from gridway.raster.windows import BorderSolve, FinalSolve, Gains, distance_in, nearest_in

NO_SOURCES = np.empty(0, np.int32)


def solve_chunked(
    friction: Any,
    sources: Ints,
    rules: Rules,
    elevation: Any = None,
    progress: Callable[[int, int], object] | None = None,
) -> CostDistance:
    """Settle the borders on Dask's current scheduler, and return lazy results.

    Args:
        sources: An `(n, 2)` array of cells inside the raster.
        progress: Called after each solve with the number done and the number known to remain, which may grow.
    """
    if any(0 in sizes for sizes in friction.chunks):
        friction = friction.rechunk(tuple(tuple(filter(None, sizes)) for sizes in friction.chunks))
    if math.prod(side + 2 * rules.reach + 1 for side in friction.chunksize) > MAX_CELLS:
        raise LimitError(
            f"a chunk of {shape_text(friction.chunksize)} and its border are past the limit of {MAX_CELLS:,} cells; "
            "use friction.rechunk(2000)"
        )
    rasters = [friction]
    if isinstance(elevation, da.Array):
        rasters.append(elevation.rechunk(friction.chunks))
    elif elevation is not None:
        rasters.append(da.from_array(elevation, friction.chunks, name=False))
    search = ChunkedSearch(rasters, sources, rules)
    with current_runner(friction) as runner:
        search.settle(runner, progress or (lambda done, left: None))
    return search.result()


def cells_of_mask(mask: Any) -> Ints:
    """As `np.argwhere`. Dask's own would first rechunk the mask into whole rows."""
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
    """`rasters` is the friction, and the elevation if there is one."""

    def __init__(self, rasters: list[Any], sources: Ints, rules: Rules) -> None:
        self.rasters, self.sources, self.rules = rasters, sources, rules
        self.token = os.urandom(16).hex()
        friction = rasters[0]
        height_type = float_type(rasters[1].dtype) if len(rasters) > 1 else None
        self.borders = Borders(friction.chunks, rules.reach, rules.wrap, float_type(friction.dtype), height_type)
        self.solves = np.zeros(friction.numblocks, np.int64)
        self.is_read = np.zeros(friction.numblocks, bool)
        self.sources_in = self._sources_by_chunk()
        # Each chunk that has work, with the least total that it must spread. The queue may hold older entries too.
        self.pending = dict.fromkeys(self.sources_in, -math.inf)
        self.queue = sorted((total, chunk) for chunk, total in self.pending.items())
        # The graph is optimised once. Taking one chunk's tasks from it then takes time in proportion to their number.
        self.optimised = dask.optimize(*rasters)
        self.graph: Graph = {}
        for raster in self.optimised:
            self.graph.update(raster.__dask_graph__())

    def settle(self, runner: Runner, progress: Callable[[int, int], object]) -> None:
        on_walls: list[int] = []
        unchecked, done = set(self.sources_in), 0
        while self.pending or runner.running:
            while len(runner.running) < runner.width() and (chunk := self._take_next(runner)) is not None:
                runner.submit(chunk, *self._border_solve(chunk))
            chunk, gains = runner.next_result()
            self._record(chunk, gains)
            if chunk in unchecked:
                unchecked.remove(chunk)
                on_walls += gains.sources_on_walls.tolist()
            if on_walls and not unchecked:
                raise sources_on_walls(self.sources[sorted(on_walls)])
            done += 1
            progress(done, len(self.pending) + len(runner.running))

    def result(self) -> CostDistance:
        name, friction = f"cost-distance-solve-{self.token}", self.rasters[0]
        solves = {}
        for chunk in np.ndindex(friction.numblocks):
            if self.is_read[chunk]:
                totals, nearest = self.borders.rim(chunk)
                if chunk in self.sources_in or totals.min() < math.inf:
                    task = FinalSolve(*self._place(chunk, has_sources=True), totals, nearest)
                    solves[(name, *chunk)] = (task, *((raster.name, *chunk) for raster in self.rasters))
        graph = HighLevelGraph.from_collections(name, solves, self.rasters)

        def lazy(part: str, take: Callable[..., Any], unreached: Any) -> Any:
            own, tasks = f"cost-distance-{part}-{self.token}", {}
            for chunk in np.ndindex(friction.numblocks):
                is_reached = (name, *chunk) in solves
                tasks[(own, *chunk)] = (
                    (take, (name, *chunk)) if is_reached else (np.full, self._shape(chunk), unreached)
                )
            layers = HighLevelGraph({**graph.layers, own: tasks}, {**graph.dependencies, own: {name}})
            return da.Array(layers, own, friction.chunks, meta=np.empty((0, 0), unreached.dtype))

        distance = lazy("distance", distance_in, np.float64(math.inf))
        return CostDistance(distance, lazy("nearest", nearest_in, np.int32(-1)), self.solves)

    def _sources_by_chunk(self) -> dict[Chunk, Indices]:
        rows, cols = self.borders.rows.owners[self.sources[:, 0]], self.borders.cols.owners[self.sources[:, 1]]
        owners = rows * self.solves.shape[1] + cols
        order = np.argsort(owners, kind="stable").astype(np.int32)
        firsts = np.unique(owners[order], return_index=True)[1]
        groups = np.split(order, firsts)[1:]
        return {(int(rows[group[0]]), int(cols[group[0]])): group for group in groups}

    def _take_next(self, runner: Runner) -> Chunk | None:
        """The pending chunk of least total that can start now."""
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

    def _must_wait(self, chunk: Chunk, runner: Runner) -> bool:
        """Neighbours may run together only once each knows the other's ground."""
        return any(
            other in runner.running and (other == chunk or not (self.is_read[chunk] and self.is_read[other]))
            for other in self.borders.neighbours(chunk)
        )

    def _border_solve(self, chunk: Chunk) -> tuple[Graph, Any]:
        is_first = not self.is_read[chunk]
        task = BorderSolve(*self._place(chunk, is_first), self.borders.band(chunk, is_first), is_first)
        inputs = [(raster.name, *chunk) for raster in self.optimised]
        key = (f"cost-distance-border-{self.token}", *chunk, int(self.solves[chunk]))
        return {**cull(self.graph, inputs)[0], key: (task, *inputs)}, key

    def _record(self, chunk: Chunk, gains: Gains) -> None:
        borders = self.borders
        self.solves[chunk] += 1
        # A chunk that wraps onto itself learns the ground of its halo from its first solve, so it starts again.
        starts_again = self.solves[chunk] == 1 and (
            borders.rows.wraps_onto(chunk[0]) or borders.cols.wraps_onto(chunk[1])
        )
        self.is_read[chunk] = not starts_again
        work = borders.record(chunk, gains, self.is_read)
        if starts_again:
            work[chunk] = -math.inf
        for other, total in work.items():
            if total < self.pending.get(other, math.inf):
                self.pending[other] = total
                heapq.heappush(self.queue, (total, other))

    def _shape(self, chunk: Chunk) -> tuple[int, int]:
        return len(self.borders.rows.span(chunk[0])), len(self.borders.cols.span(chunk[1]))

    def _place(
        self, chunk: Chunk, has_sources: bool
    ) -> tuple[tuple[int, int], tuple[int, int], int, Rules, Ints, Indices]:
        """The fields of `ChunkTask`."""
        rows, cols, depth = self.borders.rows.span(chunk[0]), self.borders.cols.span(chunk[1]), self.borders.depth
        rules = self.rules.for_rows(np.arange(rows.start - depth - 1, rows.stop + depth))
        numbers = self.sources_in.get(chunk, NO_SOURCES) if has_sources else NO_SOURCES
        corner = rows.start, cols.start
        return corner, self._shape(chunk), depth, rules, self.sources[numbers] - corner, numbers
