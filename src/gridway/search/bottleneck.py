"""Bottleneck paths, whose most expensive step is as cheap as possible.

A flood finds that step's cost, and a search with that ceiling then finds the route.
"""

import math
from typing import cast

import numpy as np

from gridway._kernels.rules.astar_general import GeneralAStar
from gridway._kernels.weighted.bottleneck_flood import BottleneckFlood
from gridway.base.arrays import Indices, Ints
from gridway.model.path import Path, keep_out
from gridway.search.choice.case import Job
from gridway.search.engine import Engine
from gridway.search.routes import best_route


def bottleneck_path(engine: Engine, starts: Indices, goals: Indices) -> Path | None:
    if not (len(starts) and len(goals)):
        return None
    pool = engine.pool(Job(is_bottleneck=True))
    flood = cast(BottleneckFlood, pool.take(engine.cells))
    ceiling = flood.least_ceiling(starts, goals)
    pool.idle.append(flood)
    if ceiling == math.inf:
        return None
    if _bars_nothing(engine, ceiling):
        cost, route = best_route(engine, starts, goals, math.inf)
    else:
        cost, route = _best_route_under(engine, ceiling, starts, goals)
    if route is None:
        return None
    max_cost = float(engine.cells.costs_along(route).max(initial=0)) if engine.has_costs else math.inf
    return keep_out(engine.path(cost, route), max_cost=max_cost)


def _bars_nothing(engine: Engine, ceiling: float) -> bool:
    """Return whether no step on this grid costs more than the ceiling."""
    base = engine.base
    most = max(base.cost_range[1], engine.cells.most_written) * max(base.moves.lengths)
    return base.move_costs is None and not base.has_surface and ceiling >= base.portals.costs.max(initial=most)


def _best_route_under(engine: Engine, ceiling: float, starts: Indices, goals: Indices) -> tuple[float, Ints | None]:
    is_pair = len(starts) == len(goals) == 1
    pool = engine.pool(Job(is_pair=is_pair, has_ceiling=True))
    searcher = cast(GeneralAStar, pool.take(engine.cells))  # Or another kind with a ceiling.
    searcher.ceiling = ceiling
    if is_pair:
        costs = np.empty(1)
        route: Ints | None = searcher.routes(starts, goals, math.inf, costs)[0]
        cost = float(costs[0])
    else:
        cost, route = searcher.best_route(starts, goals, math.inf)
    pool.idle.append(searcher)
    return engine.rounding.exact(cost), route if cost < math.inf else None
