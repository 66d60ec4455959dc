"""What happens along a route, from the search's states and the cells first visited."""

from collections.abc import Iterable

import numpy as np

from gridway.base.arrays import Indices, Ints
from gridway.model.cells import indices_of
from gridway.model.path import Event
from gridway.model.terrain import Terrain
from gridway.puzzle.rules import Rules
from gridway.search.stops import stop_events


def events_along(terrain: Terrain, rules: Rules, route: Ints, stop_steps: list[int], breaks: list[int]) -> list[Event]:
    """Every broken wall, and the first time at each door, kind of key, cell to collect and stop."""
    stops = stop_events(route, stop_steps, len(terrain.shape))
    if rules.has_only_stops and not rules.keys:
        return stops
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

    events = at(breaks, "break")
    for name, doors in rules.doors.items():
        events += at(steps_to(doors, first_entries), "door", name)
    for name, keys in rules.keys.items():
        events += at(steps_to(keys, first_visits)[:1], "key", name)
    events += at(steps_to(rules.collect, first_visits), "collect")
    return sorted(events + stops, key=lambda event: event.step)
