"""Small task graphs, each of which reads one chunk of some Dask arrays."""

import sys
from collections.abc import Callable
from typing import Any, TypeAlias

import dask
from dask.delayed import Delayed
from dask.optimization import cull

from gridway.raster.borders import Chunk

Graph: TypeAlias = dict[Any, Any]


class ChunkGraphs:
    """Extracts the tasks for one chunk from a graph that is optimised once, in time proportional to their number.

    Results that all chunks need, such as the `x.max()` of `x / x.max()`, are computed once and kept.
    """

    def __init__(self, arrays: list[Any]) -> None:
        self.blocks = [array.to_delayed() for array in arrays]
        self.graph: Graph = {}
        for array, blocks in zip(arrays, self.blocks, strict=True):
            self.graph.update(blocks[0, 0].__dask_graph__())
            if "distributed" in sys.modules:
                from distributed import futures_of

                # Optimising may leave out the chunks that a cluster already holds.
                self.graph.update((future.key, future) for future in futures_of(array))
        shared = [Delayed(key, cull(self.graph, [key])[0]) for key in self._shared_keys()]
        for kept in dask.persist(*shared, optimize_graph=False):
            self.graph.update(kept.__dask_graph__())

    def applying(self, task: Callable[..., object], chunk: Chunk, key: Any) -> Graph:
        """A graph in which `key` is the task's result for one chunk of each array."""
        inputs = self._keys(chunk)
        return {**cull(self.graph, inputs)[0], key: (task, *inputs)}

    def _keys(self, chunk: Chunk) -> list[Any]:
        return [blocks[chunk].key for blocks in self.blocks]

    def _shared_keys(self) -> set[Any]:
        """The keys that each of a few far-apart chunks reads from its own tasks."""
        rows, cols = self.blocks[0].shape
        samples = {(0, 0), (0, cols - 1), (rows // 2, cols // 2), (rows - 1, 0), (rows - 1, cols - 1)}
        needs = [cull(self.graph, self._keys(chunk))[1] for chunk in samples]
        common = set.intersection(*map(set, needs))
        return common.intersection(*({read for key in need.keys() - common for read in need[key]} for need in needs))
