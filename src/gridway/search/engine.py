"""One version of a grid: its cells, its searchers, and the paths that are found on it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.one_pair import PairQueries
from gridway._kernels.common.searcher import SearcherPool
from gridway._kernels.lines.wall_snapshot import WallSnapshot
from gridway.base.arrays import Floats, Indices, Ints
from gridway.base.cached import cached_property
from gridway.model.cells import cell_indices, indices_of
from gridway.model.moves import line_step_lengths
from gridway.model.obstacles import Obstacles, ObstaclesOrReason
from gridway.model.path import Event, Path, StepCosts, route_to_path
from gridway.model.strides import crossed_costs, lazy_step_costs, moves_along
from gridway.model.terrain import Terrain
from gridway.search.choice.case import PAIR, Job
from gridway.search.family import Family
from gridway.search.rounding import Rounding
from gridway.search.views.move_tables import move_table

# Past this share of its cells, a version's edits take more memory than they save time.
MAX_EDITED_SHARE = 1 / 4
FEW_EDITED_CELLS = 4096


class Engine(PairQueries):
    """One version of a grid: a family's base terrain, and the edits made to it."""

    index: Any = None  # Set on a prepared grid.
    any_angle_landmarks: tuple[Indices, Floats] | None = None  # Set on a prepared grid, on first use.

    def __init__(self, family: Family) -> None:
        self.family, self.cells = family, family.cells
        self.base = base = family.base  # This version may have other walls, thin walls and costs.
        self.has_costs, self.given_integers = base.costs is not None, base.given_integers
        self._pools: dict[Job, SearcherPool] = {}

    def version(self, cells: CellStore) -> "Engine":
        """Return another version of the same family, with costs of the same kind."""
        engine = Engine(self.family)
        engine.cells, engine.has_costs, engine.given_integers = cells, self.has_costs, self.given_integers
        return engine

    def with_cells(self, cells: CellStore, has_costs: bool, given_integers: bool) -> "Engine":
        """Return another version. If much of it has been edited, it becomes the base of a new family."""
        engine = Engine(self.family)
        engine.cells, engine.has_costs, engine.given_integers = cells, has_costs, given_integers
        if cells.edited_cells > MAX_EDITED_SHARE * cells.count + FEW_EDITED_CELLS:
            return Engine(Family(engine.terrain))
        return engine

    @cached_property
    def terrain(self) -> Terrain:
        """This version as whole arrays.

        After an edit, building them takes time proportional to the size of the grid.
        """
        base, cells = self.base, self.cells
        is_same_kind = (self.has_costs, self.given_integers) == (base.costs is not None, base.given_integers)
        if is_same_kind and not cells.edited_cells:
            return base
        walls, costs, sides = base.walls.copy(), np.empty(0), np.empty(0, np.uint8)
        if self.has_costs:
            costs = np.ones(base.shape) if base.costs is None else base.costs.astype(np.float64)
        if cells.has_thin_walls:
            sides = np.zeros(base.shape, np.uint8) if base.thin_walls is None else base.thin_walls.copy()
        cells.write_edits(walls.ravel().view(np.uint8), costs.ravel(), sides.ravel())
        return replace(
            base,
            walls=walls,
            costs=costs if self.has_costs else None,
            thin_walls=sides if sides.any() else None,
            given_integers=self.given_integers,
        )

    def pool(self, job: Job) -> SearcherPool:
        return self._pools.get(job) or self._pools.setdefault(job, self.family.pool(job, self.cells))

    def drop_searchers(self) -> None:
        for pool in self._pools.values():
            pool.idle.clear()

    def choose_pair_pool(self) -> None:
        """Set up the compiled fast path of the base class."""
        if self.base.is_bare and not self.has_costs:
            self.bare_obstacles = self.obstacles()
            self.bare_moves = moves = self.base.moves
            if not self.cells.has_thin_walls:
                self.straight, self.diagonal = line_step_lengths(moves)
        self.pair_pool = self.pool(PAIR)

    def wall_snapshot(self) -> WallSnapshot:
        return WallSnapshot(self.base.blocked_bits, self.base.shape, self.cells, self.base.thin_walls)

    def obstacles(self) -> ObstaclesOrReason:
        """Return the obstacles that every path on this version avoids."""
        barrier = self.base.line_barrier
        return Obstacles(self.wall_snapshot()) if barrier is None else f"from another grid, which has {barrier}"

    @property
    def has_uniform_cost(self) -> bool:
        """Whether all open cells cost the same. The cells are read only if the cost bounds leave that in doubt."""
        if not self.has_costs or (bounds := self.family.bounds_of(self.cells)).cheapest == bounds.most_expensive:
            return True
        return self.terrain.cost_range[0] == self.terrain.cost_range[1]

    @cached_property
    def rounding(self) -> Rounding:
        return Rounding(self.base, self.cells, self.given_integers)

    @property
    def queries_per_field(self) -> int:
        """About how many queries between two cells take as long as one field."""
        return 3 if self.has_costs or self.base.has_surface or not self.base.is_regular else 16

    def rates_along(self, route: Ints) -> Floats:
        """Return each step's cost per unit of length. On a surface, the length is one of `level_lengths`."""
        base, costs_along = self.base, self.cells.costs_along
        rates = crossed_costs(base, route, costs_along) if base.charge == "crossed" else costs_along(route)
        if base.surface is not None:
            moves = moves_along(base.moves, route).astype(np.int32)
            origins = indices_of(route, base.shape)[:-1][moves >= 0]
            rates[moves >= 0] *= base.surface.multipliers(move_table(base), origins, moves[moves >= 0])
        return rates

    def path(
        self, cost: float, route: Ints, events: Iterable[Event] = (), partial: bool = False, ground: object = None
    ) -> Path:
        """Build a Path from a route found here. It is drawn on this version, unless `ground` is given."""
        step_costs: StepCosts = self.base.moves
        if self.has_costs or not self.base.is_bare:
            has_rates = self.has_costs or self.base.has_surface
            step_costs = lazy_step_costs(self.base, route, self.rates_along(route) if has_rates else 1.0)
        obstacles = (ground if isinstance(ground, Engine) else self).obstacles()
        return route_to_path(self.base, cost, route, events, partial, ground or self, step_costs, None, obstacles)

    def cells_of(self, cells: object, role: str, *, walls: bool = False, masks: bool = True) -> Indices:
        """Check cells and return their flat indices. `walls` and `masks` say whether those are allowed."""
        if (indices := self.cells.indices(cells, not walls)) is not None:
            return np.array(indices, np.int32)
        return cell_indices(cells, self.base.shape, role, None if walls else self.cells.blocked_at, masks=masks)
