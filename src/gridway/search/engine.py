"""Runs checked queries on one version of a grid, and turns their units back into costs."""

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.one_pair import PairQueries
from gridway._kernels.common.searcher import Searcher, SearcherPool
from gridway._kernels.lines.wall_snapshot import WallSnapshot
from gridway._kernels.rules.astar_general import GeneralAStar
from gridway.base.arrays import Floats, Indices, Ints
from gridway.base.cached import cached_property
from gridway.base.errors import LimitError
from gridway.base.limits import EXACT_BELOW
from gridway.model.cells import cell_indices, indices_of
from gridway.model.moves import line_prices
from gridway.model.obstacles import Obstacles, ObstaclesOrReason
from gridway.model.path import Event, Path, Prices, route_to_path
from gridway.model.strides import crossed_costs, prices_of
from gridway.model.terrain import CostBounds, Terrain
from gridway.search.choice import Case, Job, best_searchers

# A real total that is over a limit by no more than rounding counts as within it.
LIMIT_SLACK = 5e-10
# Past this share of its cells, a version's edits take more memory than they save time.
MOST_EDITED_SHARE = 1 / 4
SMALL_GRID = 4096
# Versions whose costs differ in range need searchers of their own, and each pool holds a view of the whole grid.
MOST_POOLS = 8


class VersionKey(NamedTuple):
    """All that a kernel's exactness may assume about a version's edits. Versions with equal keys share searchers."""

    bounds: CostBounds
    has_opened: bool  # Whether an edit may have allowed a diagonal move where the base has none.


class Engine(PairQueries):
    """A version is a base terrain and the edits since. All versions of one base share their searchers.

    Kernels are chosen and set up from the base and a `VersionKey` alone, never from the version that asks first. So
    neither an answer nor a tie depends on earlier queries. Two threads may both set one up, to the same effect.
    """

    index: Any = None  # Of a prepared grid.
    any_angle_landmarks: tuple[Indices, Floats] | None = None  # Of a prepared grid, once they are first needed.
    # On the versions of a prepared grid: wraps searchers for pairs, so that they first ask its index.
    with_old_index: Callable[[SearcherPool], SearcherPool] | None = None

    def __init__(self, base: Terrain) -> None:
        self.base = base  # Its walls and costs are not this version's, but all else is.
        self.cells = self.base_cells = CellStore(base.walls, base.costs)
        self.has_costs, self.given_integers = base.costs is not None, base.given_integers
        self._shared: dict[object, SearcherPool] = {}
        self._pools: dict[Job, SearcherPool] = {}

    def with_cells(self, cells: CellStore, has_costs: bool, given_integers: bool) -> "Engine":
        """Another version. Once much has been edited, that becomes a base of its own."""
        engine = Engine.__new__(Engine)
        engine.base, engine.cells, engine._shared, engine._pools = self.base, cells, self._shared, {}
        engine.base_cells, engine.has_costs, engine.given_integers = self.base_cells, has_costs, given_integers
        engine.with_old_index = self.with_old_index
        if cells.edited_cells > MOST_EDITED_SHARE * self.base.walls.size + SMALL_GRID:
            return Engine(engine.terrain)
        return engine

    @cached_property
    def terrain(self) -> Terrain:
        """This version as whole arrays, which after an edit takes time in the size of the grid."""
        base = self.base
        if not self.cells.edited_cells and (self.has_costs, self.given_integers) == (
            base.costs is not None,
            base.given_integers,
        ):
            return base
        walls = base.walls.copy()
        costs = base.costs.copy() if base.costs is not None else np.ones(base.shape) if self.has_costs else None
        self.cells.write_edits(walls.ravel().view(np.uint8), np.empty(0) if costs is None else costs.ravel())
        return replace(base, walls=walls, costs=costs, given_integers=self.given_integers)

    def pool(self, job: Job) -> SearcherPool:
        if (pool := self._pools.get(job)) is None:
            key = VersionKey(self._edited_bounds(), self.cells.has_opened and not self.base.moves.cuts_corners)
            if (pool := self._shared.get((job, key))) is None:
                if len(self._shared) >= MOST_POOLS:
                    self._shared.clear()
                terrain = self._base_within(key.bounds)
                pool = best_searchers(Case(terrain, job, self.base_cells, key.has_opened))
                if job == "pair" and self.with_old_index and not terrain.blends_costs:
                    pool = self.with_old_index(pool)
                pool = self._shared.setdefault((job, key), pool)
            pool = self._pools.setdefault(job, pool)
        if job == "pair" and self.pair_pool is None:
            self._open_compiled_way(pool)
        return pool

    def _open_compiled_way(self, pool: SearcherPool) -> None:
        self.pair_pool = pool
        if self.base.is_bare and not self.has_costs:
            self.bare_obstacles = self.obstacles()
            self.bare_moves = moves = self.base.moves
            self.straight, self.diagonal = line_prices(moves)

    def wall_snapshot(self) -> WallSnapshot:
        return WallSnapshot(self.base.blocked_bits, self.base.shape, self.cells)

    def obstacles(self) -> ObstaclesOrReason:
        """What every path on this version keeps out of."""
        barrier = self.base.line_barrier
        return Obstacles(self.wall_snapshot()) if barrier is None else f"from another grid, which has {barrier}"

    def shared_pool(self, kind: type, maker: Callable[[], Callable[[], Searcher]]) -> SearcherPool:
        """Searchers that read only the walls, and so suit every version. `maker` gives a way to make one of this."""
        return self._shared.get(kind) or self._shared.setdefault(kind, SearcherPool(maker(), 1, self.cells))

    @property
    def has_even_ground(self) -> bool:
        """Whether all open cells cost the same. Only where edits leave that in doubt are they all read."""
        if not self.has_costs or (bounds := self._edited_bounds()).cheapest == bounds.dearest:
            return True
        return self.terrain.cost_range[0] == self.terrain.cost_range[1]

    def _base_within(self, bounds: CostBounds) -> Terrain:
        """The base, with room for any costs within these bounds."""
        base = self.base
        if bounds == (*base.cost_range, base.has_whole_costs):
            return base
        return replace(base, costs=np.ones(base.shape) if base.costs is None else base.costs, bounds=bounds)

    def _edited_bounds(self) -> CostBounds:
        """Bounds on the costs, rounded outward so that many edits share them."""
        base, cells = self.base, self.cells
        cheapest, dearest = base.cost_range
        if cells.least_written < cheapest:
            fraction, power = math.frexp(cells.least_written)
            cheapest = math.ldexp(math.floor(fraction * 16) / 16, power)
        if cells.most_written > dearest:
            # Up to 15, 255 and so on, which fill the kernels' fields of bits.
            dearest = 16.0 ** math.ceil(math.log(cells.most_written + 1, 16)) - 1 if cells.most_written >= 1 else 1.0
            dearest = max(dearest, cells.most_written)
        return CostBounds(cheapest, dearest, base.has_whole_costs and not cells.has_fraction)

    @property
    def is_whole(self) -> bool:
        return self.base.is_whole and not self.cells.has_fraction

    @property
    def pairs_a_field(self) -> int:
        """About how many queries between two cells take as long as one field."""
        return 3 if self.has_costs or not self.base.is_regular else 16

    def widened(self, limit: float) -> float:
        is_exact = limit == math.inf or (limit < EXACT_BELOW and self.is_whole)
        return limit if is_exact else limit * (1 + LIMIT_SLACK)

    def exact(self, cost: float) -> float:
        """The cost, unless it is a sum of integers that a float has had to round."""
        if EXACT_BELOW <= cost < math.inf and self.given_integers and self.is_whole:
            raise LimitError(
                f"a total cost of about {cost:.3g} is past 2**53, where whole numbers stop being exact; "
                "scale the costs down, or pass them as floats to accept rounding"
            )
        return cost

    def check_exact(self, costs: Floats) -> None:
        terrain, costliest = self.base, max(self.base.cost_range[1], self.cells.most_written)
        dearest = max(costliest * max(terrain.moves.lengths), terrain.portals.costs.max(initial=0))
        if terrain.move_costs is not None or dearest * terrain.walls.size >= EXACT_BELOW:
            self.exact(float(costs.max(where=costs < math.inf, initial=0)))

    def rates_along(self, route: Ints) -> Floats:
        """The cost that each step pays for a unit of its length."""
        costs_along = self.cells.costs_along
        return crossed_costs(self.base, route, costs_along) if self.base.charge == "crossed" else costs_along(route)

    def path(
        self, cost: float, route: Ints, events: Iterable[Event] = (), partial: bool = False, ground: object = None
    ) -> Path:
        """Wrap a route found here. It is drawn on this version, unless `ground` says otherwise."""
        prices: Prices = self.base.moves
        if self.has_costs or not self.base.is_bare:
            prices = prices_of(self.base, route, self.rates_along(route) if self.has_costs else 1.0)
        obstacles = (ground if isinstance(ground, Engine) else self).obstacles()
        return route_to_path(self.base, cost, route, events, partial, ground or self, prices, None, obstacles)

    def cells_of(self, cells: object, role: str, *, walls: bool = False, masks: bool = True) -> Indices:
        """Checked flat indices. `walls` and `masks` say whether those are allowed."""
        if (indices := self.cells.indices(cells, not walls)) is not None:
            return np.array(indices, np.int32)
        return cell_indices(cells, self.base.shape, role, None if walls else self.cells.blocked_at, masks=masks)

    def route(self, start: int, goal: int, limit: float) -> tuple[float, Ints | None]:
        cost, route = self.pool("pair").between(self.cells, start, goal, self.widened(limit), True)
        return self.exact(cost), route

    def best_route(self, starts: Indices, goals: Indices, limit: float) -> tuple[float, Ints | None]:
        if len(starts) == len(goals) == 1:
            return self.route(starts.item(), goals.item(), limit)
        if len(starts) * len(goals) <= self.pairs_a_field:
            best: tuple[float, Ints | None] = math.inf, None
            for start, goal in itertools.product(starts.tolist(), goals.tolist()):
                best = min(best, self.route(start, goal, min(limit, best[0])), key=lambda found: found[0])
            return best
        pool = self.pool("spread")
        searcher = pool.take(self.cells)
        cost, route = searcher.best_route(starts, goals, self.widened(limit) / pool.unit)
        pool.idle.append(searcher)
        if route is not None and isinstance(searcher, GeneralAStar) and len(goals) > 1:
            # Aiming at a box of goals can put a needless bend in a route; aiming at the one reached cannot.
            shape = self.base.shape
            start, goal = indices_of(route[[0, -1], : len(shape)], shape).tolist()
            return self.route(start, goal, math.inf)
        return self.exact(cost * pool.unit), route
