"""Routes that avoid some cells, or that end as near as they can, with work in proportion to the route.

Walling off a cell means setting up the kernels anew. So the route is first sought with nothing
avoided, and if it is in the way, in a window round the starts that grows until it holds the answer.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gridway.base.arrays import Indices, Ints
from gridway.model.cells import cells_at, indices_of
from gridway.model.edits import walled
from gridway.model.path import Path, route_to_path
from gridway.model.terrain import Terrain
from gridway.search.clearance import closest_reached
from gridway.search.engine import Engine
from gridway.search.stops import Journey, best_journey, distances_past, stop_events

# A window with more of the grid than this is made the whole grid, so that no search is done many times over.
LARGEST_SHARE = 1 / 4
# On a grid with fewer cells, cutting out a window takes longer than it saves.
SMALL_GRID = 2**17
STEPS_TO_SPARE = 16


def best_path(
    engine: Engine,
    starts: Indices,
    stops: Sequence[Indices],
    goals: Indices,
    avoid: Indices,
    limit: float,
    closest: bool,
) -> Path | None:
    """What Grid.path returns. No start or goal may be among the cells to avoid."""
    terrain, window = engine.terrain, None
    if len(avoid):
        stops = [stop[~np.isin(stop, avoid)] for stop in stops]
    journey = best_journey(engine, starts, stops, goals, limit)
    if journey is not None and len(avoid) and _meets(terrain, journey.route, avoid):
        reach, journey = journey.cost, None
        while journey is None and (window is None or window.reach < limit):
            reach = min(limit, 2 * reach + STEPS_TO_SPARE * terrain.cheapest_step)
            window = _Window(engine, starts, stops, avoid, reach)
            journey = window.journey_to(goals, min(limit, window.reach))

    partial = journey is None and closest and len(starts) > 0
    if partial:
        window = window or _Window(engine, starts, stops, avoid, limit)
        journey = window.journey_to(window.closest_to(goals, limit), math.inf)
    if journey is None:
        return None
    cost, route, stop_steps = journey
    return route_to_path(terrain, cost, route, stop_events(route, stop_steps, len(terrain.shape)), partial)


def _meets(terrain: Terrain, route: Ints, cells: Indices) -> bool:
    """Whether a route enters one of the cells or, with octile moves, passes its corner."""
    ndim = len(terrain.shape)
    passed = route[:, :ndim]
    if not terrain.moves.cuts_corners:
        mixes = itertools.product((False, True), repeat=ndim)
        passed = np.concatenate([np.where(mix, passed[:-1], passed[1:]) for mix in mixes])
    return bool(np.isin(indices_of(passed, terrain.shape), cells).any())


class _Window:
    """A box with every route from the starts that costs at most `reach`, as a grid with the avoided cells walled."""

    def __init__(self, engine: Engine, starts: Indices, stops: Sequence[Indices], avoid: Indices, reach: float) -> None:
        self.whole = terrain = engine.terrain
        self.low, self.high = _box(terrain, starts, engine.widened(reach))
        self.reach = reach
        if terrain.walls.size < SMALL_GRID or math.prod(self.high - self.low) > LARGEST_SHARE * terrain.walls.size:
            self.low, self.high, self.reach = 0 * self.low, np.array(terrain.shape), math.inf
        else:
            box = tuple(map(slice, self.low, self.high))
            costs = None if terrain.costs is None else terrain.costs[box].copy()
            terrain = replace(terrain, walls=terrain.walls[box].copy(), costs=costs)
        self.shape = terrain.shape
        terrain = walled(terrain, self._inside(avoid))
        self.engine = engine if terrain is self.whole else Engine(terrain)
        self.starts, self.stops = self._inside(starts), [self._inside(stop) for stop in stops]

    def journey_to(self, goals: Indices, limit: float) -> Journey | None:
        journey = best_journey(self.engine, self.starts, self.stops, self._inside(goals), limit)
        if journey is not None:
            journey.route[:, : len(self.shape)] += self.low
        return journey

    def closest_to(self, goals: Indices, limit: float) -> Indices:
        """The reachable cell nearest a goal, if any."""
        if not all(map(len, self.stops)):
            return goals[:0]
        distance = distances_past(self.engine, self.starts, self.stops, limit)
        reached = np.flatnonzero(distance < math.inf)
        return closest_reached(self.whole, cells_at(reached, self.shape) + self.low, distance[reached], goals)

    def _inside(self, indices: Indices) -> Indices:
        """Those of the whole grid's cells that are in the window, by its own indices."""
        if self.shape == self.whole.shape:
            return indices
        cells = cells_at(indices, self.whole.shape)
        return indices_of(cells[((self.low <= cells) & (cells < self.high)).all(axis=1)] - self.low, self.shape)


def _box(terrain: Terrain, starts: Indices, limit: float) -> tuple[Ints, Ints]:
    """The corners of a box that no route within the limit leaves. The second is just outside it."""
    shape = np.array(terrain.shape)
    if not terrain.is_regular or terrain.move_costs is not None or limit >= terrain.cheapest_step * shape.max():
        return 0 * shape, shape
    margin = np.abs(terrain.moves.offsets).max(axis=0) * math.ceil(limit / terrain.cheapest_step)
    cells = cells_at(starts, terrain.shape)
    return np.maximum(cells.min(axis=0) - margin, 0), np.minimum(cells.max(axis=0) + margin + 1, shape)
