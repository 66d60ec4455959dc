"""Routes that end as close as possible to goals that are walls or cannot be reached."""

import math
from collections.abc import Sequence

import numpy as np

from gridway.base.arrays import Indices
from gridway.model.cells import cells_at, indices_of
from gridway.model.path import Path
from gridway.search.batches import Pairs, pair_paths
from gridway.search.clearance import closest_reached, is_least, least_squared_gaps
from gridway.search.engine import Engine
from gridway.search.stops import Journey, best_journey, reached_past, stop_events
from gridway.search.ties import first_journey

# Open cells are looked for in a growing box around a goal, while that compares fewer pairs of cells than this.
MAX_PAIRS = 2**18


def best_path(
    engine: Engine,
    starts: Indices,
    stops: Sequence[Indices],
    goals: Indices,
    limit: float,
    closest: bool,
    ground: Engine,
    ranks: Indices | None = None,
) -> Path | None:
    """Return the result of Grid.path. Goals may be walls, the path is drawn on `ground`, and `ranks` break ties."""
    open_goals = _open(engine, goals) if closest else goals
    if ranks is None:
        journey = best_journey(engine, starts, stops, open_goals, limit)
    else:
        journey = first_journey(engine, starts, stops, open_goals, limit, ranks)
    partial = journey is None and closest
    if partial and len(goals) and all(len(cells) for cells in (starts, *stops)):
        if not len(open_goals):
            journey = best_journey(engine, starts, stops, _beside(engine, goals), limit)
        journey = journey or _to_nearest_reached(engine, starts, stops, goals, limit)
    if journey is None:
        return None
    cost, route, stop_steps = journey
    return engine.path(cost, route, stop_events(route, stop_steps, engine.base.walls.ndim), partial, ground)


def closest_paths(pairs: Pairs, workers: int | None, limit: float) -> list[Path | None]:
    """As `pair_paths`, but a route that cannot reach its goal goes as near as it can."""
    engine, is_open = pairs.engine, ~pairs.has_closed_goal()
    found = iter(pair_paths(Pairs(engine, pairs.starts[is_open], pairs.goals[is_open], pairs.avoided), workers, limit))

    def closest(pair: int) -> Path | None:
        searched = engine.version(pairs.cells_for(pair)) if pairs.is_exempt[pair] else pairs.walled
        start, goal = pairs.starts[pair : pair + 1], pairs.goals[pair : pair + 1]
        return pairs.with_obstacles(pair, best_path(searched, start, [], goal, limit, True, engine))

    return [(next(found) if was_searched else None) or closest(pair) for pair, was_searched in enumerate(is_open)]


def _open(engine: Engine, cells: Indices) -> Indices:
    return cells[~engine.cells.blocked_at(cells)]


def _beside(engine: Engine, goals: Indices) -> Indices:
    """Return the open cells that are nearest to some walls, or none if finding them would take long."""
    shape = engine.base.shape
    if any(engine.base.wrap) or engine.base.moves.row_shift or engine.base.row_spacing is not None:
        return goals[:0]
    walls, reach = cells_at(goals, shape), 1
    while True:
        low, high = np.maximum(walls.min(axis=0) - reach, 0), np.minimum(walls.max(axis=0) + reach + 1, shape)
        if math.prod((high - low).tolist()) * len(goals) > MAX_PAIRS or reach > 2 * sum(shape):
            return goals[:0]
        near = _open(engine, indices_of(np.indices(tuple(high - low)).reshape(len(shape), -1).T + low, shape))
        gaps = least_squared_gaps(engine.base, cells_at(near, shape), walls)
        # Whatever lies outside the box is more than `reach` cells away.
        if len(near) and gaps.min() * (1 + 1e-9) < ((reach + 1) * min(engine.base.spacing)) ** 2:
            return np.asarray(near[is_least(gaps)])
        reach *= 2


def _to_nearest_reached(
    engine: Engine, starts: Indices, stops: Sequence[Indices], goals: Indices, limit: float
) -> Journey | None:
    reached, costs = reached_past(engine, starts, stops, limit)
    nearest = closest_reached(engine.base, cells_at(reached, engine.base.shape), costs, goals)
    return best_journey(engine, starts, stops, nearest)
