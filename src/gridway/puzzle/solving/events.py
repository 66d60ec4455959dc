"""Builds a `Path` from a route under rules, with the cost and the events of each step."""

from collections.abc import Iterable

import numpy as np

from gridway._kernels.rules.rule_searcher import situations_along
from gridway.base.arrays import Floats, Indices, Ints, Mask
from gridway.base.wording import cost_text
from gridway.model.cells import indices_of
from gridway.model.path import Event, Path, route_to_path
from gridway.model.strides import BY_PORTAL, BY_WAIT, portals_taken, step_costs_along
from gridway.puzzle.rules import Rules
from gridway.puzzle.solving.compile import RuleTables
from gridway.puzzle.solving.obstacles import with_obstacles
from gridway.search.engine import Engine
from gridway.search.stops import Journey, steps_of_rises, stop_events


def path_of_journey(engine: Engine, rules: Rules, journey: Journey, ground: object) -> Path:
    """Build the path for a maze whose only rules are stops, and keys with no doors."""
    cost, route, stop_steps = journey
    if rules.exits is None:
        # Legs of zero cost may continue after the last stop.
        route = route[: max(stop_steps, default=0) + 1]
    events = stop_events(route, stop_steps, len(engine.base.shape))
    if rules.keys:
        events = sorted(
            _item_events(engine, rules, route, np.ones(len(route), bool)) + events, key=lambda event: event.step
        )
    return engine.path(cost, route, events, ground=ground)


def path_by_rules(engine: Engine, rules: Rules, tables: RuleTables, cost: float, route: Ints, ground: object) -> Path:
    """Build the path for a route that a rule kernel found."""
    terrain, ndim = engine.terrain, len(engine.base.shape)
    cells, moves = indices_of(route, terrain.shape), route[1:, ndim]
    repeats = route[1:, -1] > 0 if rules.slides is not None else np.zeros(len(moves), bool)
    rests, wait_action = np.append(~repeats, True), len(terrain.moves)
    actions = np.where(moves == BY_WAIT, wait_action, moves).astype(np.int32)
    actions[moves == BY_PORTAL] = wait_action + 1 + portals_taken(tables.steps.portals, cells, moves)
    situations, step_costs = situations_along(tables.automaton, tables.steps, cells, actions, rests.view(np.uint8))

    step_costs += step_costs_along(terrain, route, engine.rates_along(route)) * np.where(repeats, rules.slide_cost, 1)
    step_costs[moves == BY_WAIT] += rules.wait or 0
    if len(turns := tables.automaton.turns):
        headings = np.argsort(tables.steps.moves.columns)[moves[moves >= 0]]
        step_costs[moves >= 0] += turns[np.append(-1, headings)[:-1], headings]

    events = [
        *_events_at(route, ndim, steps_of_rises(situations["progress"]["spent"]).tolist(), "break"),
        *_events_at(route, ndim, (np.flatnonzero(moves == BY_WAIT) + 1).tolist(), "wait"),
        *_events_at(route, ndim, (np.flatnonzero(repeats & rests[1:]) + 1).tolist(), "slide"),
        *_item_events(engine, rules, route, rests),
        *stop_events(route, steps_of_rises(situations["progress"]["stage"]).tolist(), ndim),
    ]
    last = len(moves)
    if rules.exits is None and not rules.is_dynamic:
        last = max((event.step for event in events if event.kind in ("stop", "collect")), default=0)
    if rules.opens is not None:
        times = np.where(moves == BY_WAIT, 0, rules.opens.ravel()[cells[1:]])
        waits = _waits(times, step_costs)
        step_costs += waits
        for step in np.flatnonzero(waits[:last] > np.clip(times[:last] * 1e-12, 0, 0.25)).tolist():
            events += _events_at(route, ndim, [step], "wait", cost_text(float(waits[step])))
    events = sorted((event for event in events if event.step <= last), key=lambda event: event.step)
    caller = tables.caller
    states = None if caller is None else tuple(caller.states[number >> 1] for number in situations["state"].tolist())
    route, step_costs = route[: last + 1, : ndim + 1], step_costs[:last]
    path = route_to_path(terrain, cost, route, events, False, ground, step_costs, states, engine.obstacles())
    return with_obstacles(path, rules)


def _waits(times: Floats, step_costs: Floats) -> Floats:
    """How long a route waits before each step, if no step may begin before its time."""
    before = np.append(0, step_costs).cumsum()[:-1]
    return np.diff(np.maximum.accumulate(np.append(0, times - before)))


def _events_at(route: Ints, ndim: int, steps: Iterable[int], kind: str, name: str | None = None) -> list[Event]:
    return [Event(step, kind, tuple(route[step, :ndim].tolist()), name) for step in steps]


def _item_events(engine: Engine, rules: Rules, route: Ints, rests: Mask) -> list[Event]:
    """Events for the first pass through each door, and the first rest on each kind of key and cell to collect."""
    ndim, cells = len(engine.base.shape), indices_of(route, engine.base.shape)
    has_moved = np.append(False, cells[1:] != cells[:-1]) if rules.wait is not None else np.arange(len(cells)) > 0
    marked = np.flatnonzero(np.isin(cells, np.concatenate([rules.door_cells, rules.collect, *rules.keys.values()])))
    first_rests: dict[int, int] = {}
    first_entries: dict[int, int] = {}
    for step, cell in zip(marked.tolist(), cells[marked].tolist(), strict=True):
        if rests[step]:
            first_rests.setdefault(cell, step)
        if has_moved[step]:
            first_entries.setdefault(cell, step)

    def steps_to(places: Indices, firsts: dict[int, int]) -> list[int]:
        return sorted({firsts[cell] for cell in places.tolist() if cell in firsts})

    events = []
    for name, doors in rules.doors.items():
        events += _events_at(route, ndim, steps_to(doors, first_entries), "door", name)
    for name, keys in rules.keys.items():
        events += _events_at(route, ndim, steps_to(keys, first_rests)[:1], "key", name)
    return events + _events_at(route, ndim, steps_to(rules.collect, first_rests), "collect")
