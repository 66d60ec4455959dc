"""What happens along a route, found by replaying it against the rules."""

from collections.abc import Iterable

import numpy as np

from gridway.core.cells import indices_of
from gridway.core.journey import stop_events
from gridway.core.numbers import Indices, Ints
from gridway.core.path import Event
from gridway.core.terrain import Terrain
from gridway.puzzle.rules import Rules


def events_along(terrain: Terrain, rules: Rules, route: Ints) -> list[Event]:
    """Every broken wall, and the first time at each door, kind of key, cell to collect and stop."""
    if rules.has_only_stops and not rules.keys:
        return list(stop_events(route, rules.stops, terrain.shape))
    cells = route[:, : len(terrain.shape)]
    flat = indices_of(cells, terrain.shape)

    is_marked = np.zeros(terrain.walls.size, bool)
    is_marked[np.concatenate([rules.door_cells, rules.collect, *rules.keys.values()])] = True
    marked_steps = np.flatnonzero(is_marked[flat])
    first_visits: dict[int, int] = {}
    first_entries: dict[int, int] = {}
    for step, cell in zip(marked_steps.tolist(), flat[marked_steps].tolist(), strict=True):
        first_visits.setdefault(cell, step)
        if step:
            first_entries.setdefault(cell, step)

    def at(steps: Iterable[int], kind: str, name: str | None = None) -> list[Event]:
        return [Event(step, kind, tuple(cells[step].tolist()), name) for step in steps]

    def steps_to(places: Indices, firsts: dict[int, int]) -> list[int]:
        return sorted({firsts[cell] for cell in places.tolist() if cell in firsts})

    events = at(np.flatnonzero(terrain.blocked.ravel()[flat]).tolist(), "break") if rules.breaks else []
    for name, doors in rules.doors.items():
        events += at(steps_to(doors, first_entries), "door", name)
    for name, keys in rules.keys.items():
        events += at(steps_to(keys, first_visits)[:1], "key", name)
    events += at(steps_to(rules.collect, first_visits), "collect")
    events += stop_events(route, rules.stops, terrain.shape)
    return sorted(events, key=lambda event: event.step)
