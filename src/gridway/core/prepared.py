"""An engine whose queries between two cells are answered by an index."""

from functools import cached_property, partial

import numpy as np

from gridway._kernels.assembly import Assembly
from gridway._kernels.hubs import Hubs
from gridway.core.bitmaps import Words, corner_cells, corner_planes, floor_bytes
from gridway.core.engine import Engine
from gridway.core.errors import FormatError
from gridway.core.index import Index, Report, build_index, can_index, numbered
from gridway.core.kernels import Kernel
from gridway.core.terrain import Terrain


class PreparedEngine(Engine):
    """The index belongs to this very terrain. Every edit makes a new terrain, with a plain engine."""

    def __init__(self, terrain: Terrain, index: Index, planes: Words) -> None:
        super().__init__(terrain)
        self.index, self.planes, self.slanting = index, planes, terrain.moves.name == "octile"
        self.entries = Assembly(planes, terrain.shape, self.slanting, index)

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return restored, (self.terrain, self.index)

    @property
    def pairs_a_field(self) -> int:
        return 16 + self.terrain.walls.size // 1000

    @cached_property
    def pair(self) -> Kernel:
        terrain, node_at = self.terrain, numbered(self.index.cells, self.terrain)
        make = partial(Hubs, self.planes, terrain.shape, node_at, self.slanting, self.index, self.entries)
        return Kernel(make, terrain.cost_range[0] * min(terrain.moves.lengths))


def prepared(engine: Engine, report: Report) -> Engine:
    """The engine with an index, or as it is where none would pay."""
    if not isinstance(engine, PreparedEngine) and can_index(engine.terrain):
        planes = corner_planes(floor_bytes(engine.terrain.blocked))
        if (index := build_index(engine.terrain, planes, report)) is not None:
            engine = PreparedEngine(engine.terrain, index, planes)
    report(1.0)
    return engine


def restored(terrain: Terrain, index: Index) -> PreparedEngine:
    """The engine for an index that has been stored, and so must be checked against the terrain."""
    try:
        if not can_index(terrain):
            raise ValueError("a grid of this kind has none")
        planes = corner_planes(floor_bytes(terrain.blocked))
        if not np.array_equal(np.sort(index.cells), corner_cells(planes, terrain.shape)):
            raise ValueError("its nodes are not the corners of these walls")
        if index.core > len(index.cells) or len(index.halves) > len(index.ends):
            raise ValueError("its parts differ in size")
        if index.counts.min(initial=0) < 0 or index.counts.sum(dtype=np.int64) != len(index.listed):
            raise ValueError("its counts do not add up")
        return PreparedEngine(terrain, index, planes)
    except ValueError as error:
        raise FormatError(f"the index is inconsistent: {error}; prepare the grid again") from None
