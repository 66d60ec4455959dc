"""What happens along a route, found by replaying it against the rules."""

from collections.abc import Iterator

import numpy as np

from gridway.core.cells import indices_of
from gridway.core.journey import stop_events
from gridway.core.numbers import Indices, Ints
from gridway.core.path import Event
from gridway.core.terrain import Terrain
from gridway.puzzle.rules import Rules


def events_along(terrain: Terrain, rules: Rules, route: Ints) -> list[Event]:
    """Every broken wall, and the first time at each door, kind of key, cell to collect and stop."""
    cells = route[:, : len(terrain.shape)]
    flat = indices_of(cells, terrain.shape)

    def at(steps: Ints, kind: str, name: str | None = None) -> Iterator[Event]:
        return (Event(step, kind, tuple(cells[step].tolist()), name) for step in steps.tolist())

    def first_visits(places: Indices, since: int = 0) -> Ints:
        steps = since + np.flatnonzero(np.isin(flat[since:], places))
        return np.sort(steps[np.unique(flat[steps], return_index=True)[1]])

    events = list(at(np.flatnonzero(terrain.blocked.ravel()[flat]), "break")) if rules.breaks else []
    for name, doors in rules.doors.items():
        events += at(first_visits(doors, since=1), "door", name)
    for name, keys in rules.keys.items():
        events += at(first_visits(keys)[:1], "key", name)
    if len(rules.collect):
        events += at(first_visits(rules.collect), "collect")
    events += stop_events(route, rules.stops, terrain.shape)
    return sorted(events, key=lambda event: event.step)
