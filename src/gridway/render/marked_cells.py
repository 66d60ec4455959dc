"""List the marked cells of a maze and their names. Every output format draws this same list."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.base.wording import cost_text
from gridway.grid.field import Field, facts_of
from gridway.grid.grid import Grid, engine_of
from gridway.model.cells import cells_at, indices_of
from gridway.model.path import Event, Path
from gridway.puzzle.maze import Maze, origin_of, rules_of
from gridway.render import palette

LETTERS = {"start": "S", "exit": "E", "lever": "L", "stops short": "!"}
MAX_NUMBERED_PORTALS = 99
MAX_SOURCE_SHARE = 0.25
LONGEST_WAIT_LABEL = 4


class CellMark(NamedTuple):
    role: str
    cells: Ints
    label: str = ""  # Short and ASCII, since the PNG font has few other characters.
    name: str = ""  # Shown after the role, as in "key a".
    fill: str | None = None  # Overrides the role's colour.


def find_marks(maze: Maze, path: Path | None, field: Field | None = None) -> list[CellMark]:
    """Return the marks in drawing order, from back to front. Each has at least one cell."""
    events = () if path is None else path.events
    found = [
        *_waits(events),
        CellMark("end of slide", np.array([event.cell for event in events if event.kind == "slide"])),
        *_fire(maze),
        *_portals(maze.grid),
        CellMark("broken wall", np.array([event.cell for event in events if event.kind == "break"])),
        *_items(maze, [event for event in events if event.kind == "collect"]),
        *_stops(maze, [event for event in events if event.kind == "stop"]),
        *_doors_and_keys(maze),
        *(CellMark(role, cells, LETTERS[role]) for role, cells in _ends(maze, path) if cells is not None),
    ]
    if field is not None:
        found.insert(0, _sources(field, found))
    return [place for place in found if len(place.cells)]


def surfaces(maze: Maze) -> dict[str, Mask]:
    """Return masks of the open cells that are a hazard at some time, ice or fireproof."""
    origin, rules = origin_of(maze), rules_of(maze)
    found = {"hazard": None if rules.hazards is None else rules.hazards.any(axis=0), "ice": rules.slides}
    if origin.legend.fireproof and origin.characters and origin.characters.codes.shape == maze.grid.shape:
        found["fireproof"] = origin.characters.has(origin.legend.fireproof)
    on_floor = {name: cells & ~maze.grid.walls for name, cells in found.items() if cells is not None}
    return {name: cells for name, cells in on_floor.items() if cells.any()}


def is_lever(maze: Maze, stop: str | None) -> bool:
    """Return True if this stop is the maze's only one, or is the lever in the maze's text."""
    stops = len(rules_of(maze).stops)
    return stop == str(stops) and (stops == 1 or origin_of(maze).has_lever(stops))


def _sources(field: Field, others: list[CellMark]) -> CellMark:
    """Return a mark for the field's sources or goals, except those already marked as a start or an exit."""
    facts, shape = facts_of(field), field.distance.shape
    cells = facts.sources
    if facts.initial is not None:
        cells = cells[field.distance.take(cells) == facts.initial]
        # So many marks would hide the initial totals that the picture is meant to show.
        if len(cells) > MAX_SOURCE_SHARE * field.distance.size + 1:
            cells = cells[:0]
    ends = [indices_of(place.cells, shape) for place in others if place.role in ("start", "exit") and len(place.cells)]
    unmarked = np.setdiff1d(cells, np.concatenate([cells[:0], *ends]))
    return CellMark("goal" if facts.backward else "source", cells_at(unmarked, shape))


def _waits(events: Iterable[Event]) -> Iterator[CellMark]:
    """Yield a mark for each wait, labelled with the steps or time spent there if the label fits."""
    waits: defaultdict[tuple[int, ...], float] = defaultdict(float)
    for event in events:
        if event.kind == "wait":
            waits[event.cell] += float(event.name or 1)
    labelled = defaultdict(list)
    for cell in sorted(waits, key=waits.__getitem__):
        label = cost_text(waits[cell])
        labelled[label if len(label) <= LONGEST_WAIT_LABEL else ""].append(cell)
    for label, cells in labelled.items():
        yield CellMark("wait", np.array(cells), label)


def _fire(maze: Maze) -> Iterator[CellMark]:
    if maze.deadlines is not None and origin_of(maze).text_gives("deadlines"):
        yield CellMark("fire", np.argwhere(maze.deadlines <= 0))


def _portals(grid: Grid) -> Iterator[CellMark]:
    ends = np.sort(np.column_stack(engine_of(grid).terrain.portals[:2]))
    pairs, firsts = np.unique(ends, axis=0, return_index=True)
    if len(pairs) > MAX_NUMBERED_PORTALS:
        yield CellMark("portal", cells_at(np.unique(pairs), grid.shape))
    else:
        for number, pair in enumerate(pairs[firsts.argsort()], 1):
            yield CellMark("portal", cells_at(pair, grid.shape), str(number))


def _items(maze: Maze, taken: list[Event]) -> Iterator[CellMark]:
    shape = maze.grid.shape
    cells = np.array([event.cell for event in taken], np.int64).reshape(-1, len(shape))
    yield CellMark("item", maze.collect[~np.isin(indices_of(maze.collect, shape), indices_of(cells, shape))])
    for number, cell in enumerate(cells, 1):
        yield CellMark("item", cell[None], str(number))


def _stops(maze: Maze, made: list[Event]) -> Iterator[CellMark]:
    stops = [(str(number), cells) for number, cells in enumerate(maze.via, 1)]
    # If a grid is drawn without its maze, take the stops from the route.
    for name, cells in stops or [(event.name or "", np.array([event.cell])) for event in made]:
        yield (
            CellMark("lever", cells, LETTERS["lever"]) if is_lever(maze, name) else CellMark("stop", cells, name, name)
        )


def _doors_and_keys(maze: Maze) -> Iterator[CellMark]:
    """Yield keys and doors. A pair shares a colour and an initial, or a number if the initial is not unique ASCII."""
    names = maze.keys | maze.doors
    initials = Counter(name[:1] for name in names)
    for role, places in (("door", maze.doors), ("key", maze.keys)):
        for (number, name), colour in zip(enumerate(names, 1), cycle(palette.KEYS)):
            if name in places:
                has_unique_initial = "!" <= name[:1] <= "~" and initials[name[0]] == 1
                yield CellMark(role, places[name], name[0] if has_unique_initial else str(number), name, colour)


def _ends(maze: Maze, path: Path | None) -> Iterator[tuple[str, Ints | None]]:
    """Yield the starts and exits. If a grid is drawn without its maze, take them from the route."""
    starts, exits = maze.start, maze.exits
    if path is not None:
        if starts is None:
            starts = path.cells[:1]
        if path.partial:
            yield "stops short", path.cells[-1:]
        elif exits is not None and len(exits) == 0:
            exits = path.cells[-1:]
    yield "exit", exits
    yield "start", starts
