"""Runs checked queries on the kernels of one terrain, and turns their units back into costs."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gridway._kernels.common.searcher import FieldSearcher, Searcher
from gridway._kernels.rules.astar_general import GeneralAStar
from gridway.base.arrays import Floats, Indices, Ints
from gridway.base.errors import LimitError
from gridway.base.limits import EXACT_BELOW
from gridway.model.cells import indices_of
from gridway.model.terrain import Terrain
from gridway.search.choice import best_searchers
from gridway.search.pool import SearcherPool

# A real total that is over a limit by no more than rounding counts as within it.
LIMIT_SLACK = 5e-10


class Links(NamedTuple):
    """The tree of a field's best routes."""

    parents: Indices  # A source is its own parent, and an unreached cell has -1.
    moves: Indices | None  # The move between a cell and its parent, if the kernel keeps it.


class Engine:
    """Kernels are set up on first use. Two threads may both do that, to the same effect."""

    index: Any = None  # Of a prepared grid.

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain

    @cached_property
    def pair(self) -> SearcherPool:
        return best_searchers(self.terrain, "pair")

    @cached_property
    def spread(self) -> SearcherPool:
        return best_searchers(self.terrain, "spread")

    @cached_property
    def gather(self) -> SearcherPool:
        return best_searchers(self.terrain, "gather")

    @property
    def pairs_a_field(self) -> int:
        """About how many queries between two cells take as long as one field."""
        return 3 if self.terrain.costs is not None or not self.terrain.is_regular else 16

    def widened(self, limit: float) -> float:
        is_exact = limit == math.inf or (limit < EXACT_BELOW and self.terrain.is_whole)
        return limit if is_exact else limit * (1 + LIMIT_SLACK)

    def exact(self, cost: float) -> float:
        """The cost, unless it is a sum of integers that a float has had to round."""
        if EXACT_BELOW <= cost < math.inf and self.terrain.given_integers and self.terrain.is_whole:
            raise LimitError(
                f"a total cost of about {cost:.3g} is past 2**53, where whole numbers stop being exact; "
                "scale the costs down, or pass them as floats to accept rounding"
            )
        return cost

    def check_exact(self, costs: Floats) -> None:
        terrain = self.terrain
        dearest = max(terrain.cost_range[1] * max(terrain.moves.lengths), terrain.portals.costs.max(initial=0))
        if terrain.move_costs is not None or dearest * terrain.walls.size >= EXACT_BELOW:
            self.exact(float(costs.max(where=costs < math.inf, initial=0)))

    def distance(self, start: int, goal: int, limit: float) -> float:
        kernel = self.pair
        searcher = kernel.take()
        cost = searcher.distance(start, goal, self.widened(limit) / kernel.unit)
        kernel.idle.append(searcher)
        return self.exact(cost * kernel.unit)

    def route(self, start: int, goal: int, limit: float) -> tuple[float, Ints | None]:
        kernel = self.pair
        searcher = kernel.take()
        cost, route = searcher.route(start, goal, self.widened(limit) / kernel.unit)
        kernel.idle.append(searcher)
        return self.exact(cost * kernel.unit), route

    def best_route(self, starts: Indices, goals: Indices, limit: float) -> tuple[float, Ints | None]:
        if len(starts) == 0 or len(goals) == 0:
            return math.inf, None
        if len(starts) == len(goals) == 1:
            return self.route(int(starts[0]), int(goals[0]), limit)
        kernel = self.spread
        searcher = kernel.take()
        cost, route = searcher.best_route(starts, goals, self.widened(limit) / kernel.unit)
        kernel.idle.append(searcher)
        if route is not None and isinstance(searcher, GeneralAStar) and len(goals) > 1:
            # Aiming at a box of goals can put a needless bend in a route; aiming at the one reached cannot.
            shape = self.terrain.shape
            start, goal = indices_of(route[[0, -1], : len(shape)], shape).tolist()
            return self.route(start, goal, math.inf)
        return self.exact(cost * kernel.unit), route

    def field(self, sources: Indices, limit: float, backward: bool, linked: bool) -> tuple[Floats, Links | None]:
        """Flat distances, with their links if those are asked for or come at little cost."""
        size = self.terrain.walls.size
        if len(sources) == 0:
            return np.full(size, math.inf), Links(np.full(size, -1, np.int32), None)
        kernel = self.gather if backward else self.spread
        searcher = kernel.take()
        field = self.field_by(kernel, searcher, sources, limit, linked)
        kernel.idle.append(searcher)
        return field

    def field_by(
        self, kernel: SearcherPool, searcher: Searcher, sources: Indices, limit: float, linked: bool
    ) -> tuple[Floats, Links | None]:
        size, limit = self.terrain.walls.size, self.widened(limit) / kernel.unit
        links = None
        if isinstance(searcher, FieldSearcher):
            distance = np.empty(size)
            searcher.field(sources, limit, distance)
            if linked:
                links = Links(np.empty(size, np.int32), None)
                searcher.parents(links.parents)
        else:
            assert isinstance(searcher, GeneralAStar)
            distance, parents, moves = (
                np.full(size, math.inf),
                np.full(size, -1, np.int32),
                np.empty(size, np.int32),
            )
            searcher.explore(sources, limit)
            searcher.read_field(distance, parents, moves)
            links = Links(parents, None if self.terrain.is_regular else moves)
        if kernel.unit != 1:
            distance *= kernel.unit
        self.check_exact(distance)
        return distance, links
