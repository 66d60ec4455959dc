"""The fields of a stack of grids of one shape. One searcher is set up for them all, and pointed at each in turn."""

import math
from dataclasses import replace

from gridway._kernels.common.searcher import Searcher
from gridway._kernels.fields.field_searcher import FieldSearcher
from gridway._kernels.rules.astar_general import GeneralAStar
from gridway.base.arrays import Floats, Indices, Ints
from gridway.model.terrain import CostBounds, Terrain
from gridway.search.engine import Engine
from gridway.search.family import Family, store_of
from gridway.search.fields import FORWARD, explored


class StackSolver:
    """Finds the fields of a stack of grids on one thread. Another thread may cancel it."""

    cancelled = False
    _searcher: Searcher | None = None

    def cancel(self) -> None:
        self.cancelled = True
        if (searcher := self._searcher) is not None:
            searcher.cancel()

    def solve(self, stack: Terrain, sources: Indices, firsts: Ints, fields: Floats) -> None:
        """Fill `fields`. `stack` has the grids end to end, and `firsts` says where each one's sources begin and end."""
        engine, searcher = self._set_up(stack, 0, fields.shape[1:])
        if isinstance(searcher, FieldSearcher):
            searcher.stacked_fields(store_of(stack), sources, firsts, fields)
        else:
            # With so many or such long moves, setting up takes little of the time.
            for grid, field in enumerate(fields):
                if firsts[grid] == firsts[grid + 1]:
                    field.fill(math.inf)
                    continue
                if grid:
                    engine, searcher = self._set_up(stack, grid, field.shape)
                assert isinstance(searcher, GeneralAStar)
                searcher.explore(sources[firsts[grid] : firsts[grid + 1]], math.inf, None)
                field[...] = explored(engine, searcher).distance()
        self._searcher = None
        engine.rounding.check_exact(fields)

    def _set_up(self, stack: Terrain, grid: int, shape: tuple[int, ...]) -> tuple[Engine, Searcher]:
        """Return an engine and searcher for one grid, with a kernel that is exact for all of them."""
        walls = stack.walls.reshape(-1, *shape)[grid]
        costs = None if stack.costs is None else stack.costs.reshape(-1, *shape)[grid]
        bounds = CostBounds(*stack.cost_range, stack.has_whole_costs)
        engine = Engine(Family(replace(stack, walls=walls, costs=costs, bounds=bounds)))
        self._searcher = searcher = engine.pool(FORWARD).take(engine.cells)
        if self.cancelled:
            searcher.cancel()
        return engine, searcher
