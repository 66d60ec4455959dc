"""The best route between two sets of cells: pair by pair if there are few, else by one search from all the starts."""

import itertools
import math

from gridway._kernels.rules.astar_general import GeneralAStar
from gridway.base.arrays import Indices, Ints
from gridway.model.cells import indices_of
from gridway.search.choice.case import PAIR, Job
from gridway.search.engine import Engine


def _pair_route(engine: Engine, start: int, goal: int, limit: float) -> tuple[float, Ints | None]:
    cost, route = engine.pool(PAIR).between(engine.cells, start, goal, engine.rounding.widened(limit), True)
    return engine.rounding.exact(cost), route


def best_route(engine: Engine, starts: Indices, goals: Indices, limit: float) -> tuple[float, Ints | None]:
    if len(starts) == len(goals) == 1:
        return _pair_route(engine, starts.item(), goals.item(), limit)
    if len(starts) * len(goals) <= engine.queries_per_field:
        best: tuple[float, Ints | None] = math.inf, None
        for start, goal in itertools.product(starts.tolist(), goals.tolist()):
            best = min(best, _pair_route(engine, start, goal, min(limit, best[0])), key=lambda found: found[0])
        return best
    pool = engine.pool(Job())
    searcher = pool.take(engine.cells)
    cost, route = searcher.best_route(starts, goals, engine.rounding.widened(limit) / pool.unit)
    pool.idle.append(searcher)
    if route is not None and isinstance(searcher, GeneralAStar) and len(goals) > 1:
        # A heuristic for a box of goals can put a needless bend in a route, so search again for the goal reached.
        shape = engine.base.shape
        start, goal = indices_of(route[[0, -1], : len(shape)], shape).tolist()
        return _pair_route(engine, start, goal, math.inf)
    return engine.rounding.exact(cost * pool.unit), route
