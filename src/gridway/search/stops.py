"""Routes through stops in order.

A stop of one cell cuts the journey into independent legs, and each goes to the fastest kernel. A leg whose stops offer
a few choices is built from the distances between them. Only a leg with many choices needs a layered search.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gridway._kernels.rules.rule_searcher import situations_along
from gridway.base.arrays import Floats, Indices, Ints
from gridway.base.errors import LimitError
from gridway.base.limits import MAX_STATES
from gridway.model.cells import indices_of
from gridway.model.path import Event
from gridway.search.batches import Pairs, pair_distances
from gridway.search.choice.rules import general_searcher
from gridway.search.engine import Engine
from gridway.search.fields import explored, reach_of
from gridway.search.routes import best_route
from gridway.search.views.automaton import Automaton, mark_cells
from gridway.search.views.step_tables import StepTables, step_tables

# A layer of the general search takes about as long as this many of the fastest fields.
FIELDS_PER_LAYER = 8


class Journey(NamedTuple):
    cost: float
    route: Ints
    stop_steps: list[int]  # The step at which each stop is made.


def best_journey(
    engine: Engine, starts: Indices, stops: Sequence[Indices], goals: Indices, limit: float = math.inf
) -> Journey | None:
    """The best route from a start, through each stop, to a goal."""
    if not all(len(cells) for cells in (starts, *stops, goals)):
        return None
    if not stops:
        cost, route = best_route(engine, starts, goals, limit)
        return None if route is None else Journey(cost, route, [])
    places = [starts, *stops, goals]
    pairs = sum(len(one) * len(other) for one, other in pairwise(places))
    if len(places) - 1 < pairs <= FIELDS_PER_LAYER * engine.queries_per_field * len(places):
        return _by_best_choices(engine, places, limit)
    shape, total, steps = engine.base.shape, 0.0, 0
    routes: list[Ints] = []
    stop_steps: list[int] = []
    for leg_starts, choices, leg_goals in legs_of(starts, stops, goals):
        left = max(engine.rounding.widened(limit) - total, 0) if total else limit
        if choices:
            tables, automaton = stop_tables(engine, choices)
            cost, route = general_searcher(tables, automaton).best_route(
                leg_starts, leg_goals, engine.rounding.widened(left)
            )
        else:
            cost, route = best_route(engine, leg_starts, leg_goals, left)
        if route is None:
            return None
        if choices:
            stages = _stages_along(tables, automaton, indices_of(route, shape))
            stop_steps += (steps + steps_of_rises(stages)).tolist()
        total, steps = total + cost, steps + len(route) - 1
        stop_steps.append(steps)
        routes.append(route[1:] if routes else route)
    columns = len(shape) + (not engine.base.is_regular)
    joined = routes[0] if len(routes) == 1 else np.concatenate([route[:, :columns] for route in routes])
    return Journey(engine.rounding.exact(total), joined, stop_steps[:-1])


def _by_best_choices(engine: Engine, places: Sequence[Indices], limit: float) -> Journey | None:
    """Choose one cell of each place by dynamic programming, and join those."""
    totals, choices = np.zeros(len(places[0])), []
    for before, after in pairwise(places):
        legs = pair_distances(Pairs(engine, np.repeat(before, len(after)), np.tile(after, len(before))), 1, limit)
        through = totals[:, None] + legs.reshape(len(before), len(after))
        totals = through.min(axis=0)
        choices.append(through.argmin(axis=0))
    picks = [int(totals.argmin())]
    for choice in reversed(choices):
        picks.append(choice[picks[-1]])
    start, *stops, goal = (place[pick : pick + 1] for place, pick in zip(places, reversed(picks), strict=True))
    if (journey := best_journey(engine, start, stops, goal, limit)) is not None:
        # The route to a chosen cell may pass another cell of the same stop first.
        cells, step = indices_of(journey.route, engine.base.shape), 0
        for number, last in enumerate(journey.stop_steps):
            step = journey.stop_steps[number] = step + int(np.isin(cells[step : last + 1], places[number + 1]).argmax())
    return journey


def reached_past(engine: Engine, starts: Indices, stops: Sequence[Indices], limit: float) -> tuple[Ints, Floats]:
    """Return the flat cells within the limit of the starts by way of the stops, and their distances."""
    if not stops:
        return reach_of(engine, starts, limit).listed()
    searcher = general_searcher(*stop_tables(engine, stops))
    searcher.explore(starts, engine.rounding.widened(limit))
    return explored(engine, searcher).listed()


def _stages_along(tables: StepTables, automaton: Automaton, cells: Indices) -> Indices:
    situations, _ = situations_along(automaton, tables, cells, np.zeros_like(cells), np.ones(len(cells), np.uint8))
    return np.asarray(situations["progress"]["stage"])


def steps_of_rises(counts: Indices) -> Ints:
    """Return the step at which a count along a route, such as of its stops, first reaches 1, 2 and so on."""
    return np.searchsorted(counts, np.arange(1, counts[-1] + 1))


def stop_events(route: Ints, stop_steps: Sequence[int], ndim: int) -> list[Event]:
    return [
        Event(step, "stop", tuple(route[step, :ndim].tolist()), str(number))
        for number, step in enumerate(stop_steps, 1)
    ]


def legs_of(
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


def stop_tables(engine: Engine, stops: Sequence[Indices]) -> tuple[StepTables, Automaton]:
    cells = engine.base.walls.size
    if (len(stops) + 1) * cells > max(4 * MAX_STATES, min(4 * cells, 2**31)):
        raise LimitError(
            f"{len(stops)} stops in a row that each offer a choice of cells are too many for a grid of {cells:,} cells"
        )
    tables = step_tables(engine.terrain)
    return tables, mark_cells(tables, stops)
