"""A base terrain, and the searchers that all its edited versions share."""

import math
from collections.abc import Callable
from typing import NamedTuple

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.searcher import Searcher, SearcherPool
from gridway.base.arrays import Floats
from gridway.model.terrain import CostBounds, Terrain
from gridway.search.choice.case import PAIR, Case, Job
from gridway.search.choice.table import best_searchers

# Versions with different keys need searchers of their own, and each pool holds a view of the whole grid.
MAX_POOLS = 8


class VersionKey(NamedTuple):
    """Everything about a version's edits that a kernel may rely on to be exact."""

    bounds: CostBounds
    has_opened: bool  # Whether an edit may have allowed a diagonal move where the base has none.
    has_thin_walls: bool


def store_of(terrain: Terrain) -> CellStore:
    return CellStore(terrain.walls, terrain.costs, terrain.thin_walls, terrain.move_costs)


class Family:
    """A base terrain and the pools of searchers that its versions share.

    Kernels are chosen and set up from the base and a `VersionKey` alone, never from the version that asks first. So
    neither an answer nor a tie depends on earlier queries. Two threads may both set one up, with the same result.
    """

    # Set on a prepared grid. It wraps the pair searchers of edited versions, so that they try the index first.
    with_old_index: Callable[[SearcherPool], SearcherPool] | None = None

    def __init__(self, base: Terrain) -> None:
        self.base, self.cells = base, store_of(base)
        self._pools: dict[object, SearcherPool] = {}
        self.blank_fields: list[Floats] = []  # For `dense_totals`.

    def pool(self, job: Job, version: CellStore) -> SearcherPool:
        key = VersionKey(
            self.bounds_of(version), version.has_opened and not self.base.moves.cuts_corners, version.has_thin_walls
        )
        if (pool := self._pools.get((job, key))) is None:
            if len(self._pools) >= MAX_POOLS:
                self._pools.clear()
            terrain = self.base if version is self.cells else self.base.with_room(key.bounds, key.has_thin_walls)
            pool = best_searchers(Case(terrain, job, self.cells, key.has_opened))
            if job == PAIR and self.with_old_index and not (terrain.blends_costs or key.has_thin_walls):
                pool = self.with_old_index(pool)
            pool = self._pools.setdefault((job, key), pool)
        return pool

    def pool_of(self, kind: type, maker: Callable[[Terrain], Callable[[], Searcher]]) -> SearcherPool:
        """Return a pool of searchers that read only the walls, and so suit every version. `maker` is given the base."""
        return self._pools.get(kind) or self._pools.setdefault(kind, SearcherPool(maker(self.base), 1, self.cells))

    def bounds_of(self, version: CellStore) -> CostBounds:
        """Return bounds on a version's costs, rounded outward so that many edits share them."""
        least, most = self.base.cost_range
        if version.least_written < least:
            fraction, power = math.frexp(version.least_written)
            least = math.ldexp(math.floor(fraction * 16) / 16, power)
        if (written := version.most_written) > most:
            # Round up to 15, 255 and so on, which fill the kernels' bit fields.
            most = max(16.0 ** math.ceil(math.log(written + 1, 16)) - 1 if written >= 1 else 1.0, written)
        return CostBounds(least, most, self.base.has_whole_costs and not version.has_fraction)
