"""Routes through stops in order.

A stop of one cell cuts the journey into legs that do not depend on each other, and each goes to
the fastest kernel. Only a leg with a choice of cells on its way needs layers.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gridway._kernels.rules.rule_searcher import progress_along
from gridway.base.arrays import Floats, Indices, Ints
from gridway.base.errors import LimitError
from gridway.base.limits import MAX_STATES
from gridway.model.cells import indices_of
from gridway.model.path import Event
from gridway.search.choice import general_searcher
from gridway.search.engine import Engine
from gridway.search.views.automaton import Automaton, mark_cells
from gridway.search.views.step_tables import StepTables, step_tables


class Journey(NamedTuple):
    cost: float
    route: Ints
    stop_steps: list[int]  # When each stop is made.


def best_journey(
    engine: Engine, starts: Indices, stops: Sequence[Indices], goals: Indices, limit: float = math.inf
) -> Journey | None:
    """The best route from a start, through each stop, to a goal."""
    if not all(len(cells) for cells in (starts, *stops, goals)):
        return None
    shape, total, steps = engine.terrain.shape, 0.0, 0
    routes: list[Ints] = []
    stop_steps: list[int] = []
    for leg_starts, choices, leg_goals in _legs(starts, stops, goals):
        left = max(engine.widened(limit) - total, 0) if total else limit
        if choices:
            tables, automaton = _stop_tables(engine, choices)
            cost, route = general_searcher(tables, automaton).best_route(leg_starts, leg_goals, engine.widened(left))
        else:
            cost, route = engine.best_route(leg_starts, leg_goals, left)
        if route is None:
            return None
        if choices:
            stages = progress_along(automaton, tables, indices_of(route, shape))["stage"]
            stop_steps += (steps + steps_of_rises(stages)).tolist()
        total, steps = total + cost, steps + len(route) - 1
        stop_steps.append(steps)
        routes.append(route[1:] if routes else route)
    columns = len(shape) + (not engine.terrain.is_regular)
    joined = routes[0] if len(routes) == 1 else np.concatenate([route[:, :columns] for route in routes])
    return Journey(engine.exact(total), joined, stop_steps[:-1])


def distances_past(engine: Engine, starts: Indices, stops: Sequence[Indices], limit: float) -> Floats:
    """Each cell's flat distance from the starts by way of the stops."""
    if not stops:
        return engine.field(starts, limit, backward=False, linked=False)[0]
    distance, unwanted = np.full(engine.terrain.walls.size, math.inf), np.empty(0, np.int32)
    searcher = general_searcher(*_stop_tables(engine, stops))
    searcher.explore(starts, engine.widened(limit))
    searcher.read_field(distance, unwanted, unwanted)
    return distance


def steps_of_rises(counts: Indices) -> Ints:
    """The step at which a count along a route, such as of its stops, first reaches 1, 2 and so on."""
    return np.searchsorted(counts, np.arange(1, counts[-1] + 1))


def stop_events(route: Ints, stop_steps: Sequence[int], ndim: int) -> list[Event]:
    return [
        Event(step, "stop", tuple(route[step, :ndim].tolist()), str(number))
        for number, step in enumerate(stop_steps, 1)
    ]


def _legs(
    starts: Indices, stops: Sequence[Indices], goals: Indices
) -> Iterator[tuple[Indices, list[Indices], Indices]]:
    choices: list[Indices] = []
    for stop in stops:
        if len(stop) == 1:
            yield starts, choices, stop
            starts, choices = stop, []
        else:
            choices.append(stop)
    yield starts, choices, goals


def _stop_tables(engine: Engine, stops: Sequence[Indices]) -> tuple[StepTables, Automaton]:
    cells = engine.terrain.walls.size
    if (len(stops) + 1) * cells > max(4 * MAX_STATES, min(4 * cells, 2**31)):
        raise LimitError(
            f"{len(stops)} stops in a row that each offer a choice of cells are too many for a grid of {cells:,} cells"
        )
    tables = step_tables(engine.terrain)
    return tables, mark_cells(tables, stops)
