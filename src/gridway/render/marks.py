"""The marks on cells. Each kind has a shape of its own, so that colour is never the only clue."""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np

from gridway.core.numbers import Floats, Ints
from gridway.core.path import Path
from gridway.puzzle.maze import Maze
from gridway.render import palette
from gridway.render.ground import Ground
from gridway.render.key import Entry
from gridway.render.layout import Layout
from gridway.render.scene import Label, Shape, Stamps, polygon

# Where cells are too small to hold a mark, more than this many of a kind just colour their cells.
MOST_OVERSIZED = 64
SMALLEST_RADIUS = 7

DISC = polygon(32)
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * 0.88
ARCH = np.vstack([np.roll(DISC, 8, axis=0)[:17] * 0.85 - [0, 0.2], [[0.85, 1], [-0.85, 1]]])
KEY_BIT = [[1.25, -0.2], [1.25, 0.6], [0.95, 0.6], [0.95, 0.2], [0.8, 0.2], [0.8, 0.5], [0.55, 0.5], [0.55, 0.2]]
KEY = np.vstack([np.roll(DISC, -9, axis=0)[:31] * 0.76 - [0.45, 0], [[0.3, -0.2]], KEY_BIT])
FLAME = np.array(
    [
        [0, 0.25, 0.62, 0.8, 0.72, 0.42, 0, -0.42, -0.72, -0.8, -0.55, -0.35, -0.2],
        [-1.15, -0.62, -0.2, 0.25, 0.65, 0.92, 1, 0.92, 0.65, 0.2, -0.45, -0.12, -0.6],
    ]
).T


class Look(NamedTuple):
    outline: Floats
    fill: str
    lettering: str = palette.INK
    letter_x: float = 0


LOOKS = {
    "fire": Look(FLAME, palette.FIRE),
    "portal": Look(polygon(6) * 1.05, palette.PORTAL, palette.PAPER),
    "broken wall": Look(polygon(16, (1.15, 0.6)), palette.PAPER),
    "item": Look(polygon(10, (1.2, 0.62)), palette.YELLOW),
    "stop": Look(polygon(4) * 1.2, palette.YELLOW),
    "lever": Look(polygon(4) * 1.2, palette.YELLOW),
    "door": Look(ARCH, palette.KEYS[0]),
    "key": Look(KEY, palette.KEYS[0], letter_x=-0.45),
    "to plane": Look(polygon(5), palette.SKY),
    "stops short": Look(polygon(8), palette.PAPER),
    "exit": Look(SQUARE, palette.EXIT, palette.PAPER),
    "start": Look(DISC, palette.START, palette.PAPER),
}
LETTERS = {"start": "S", "exit": "E", "lever": "L", "stops short": "!"}


class Mark(NamedTuple):
    kind: str
    cells: Ints
    text: str = ""
    fill: str | None = None


def marks(maze: Maze, path: Path | None, layout: Layout, ground: Ground) -> tuple[list[Shape], list[Entry], Ints]:
    """The shapes, their entries in the key, and the cells that they cover."""
    found = [mark._replace(cells=mark.cells[layout.shows(mark.cells)]) for mark in _marks(maze, path)]
    radius = max(0.36 * layout.cell, (SMALLEST_RADIUS + 3 * (layout.cell < SMALLEST_RADIUS)) * layout.unit)
    shapes: list[Shape] = []
    entries: list[Entry] = []
    for kind, look in LOOKS.items():
        of_kind = [mark for mark in found if mark.kind == kind and len(mark.cells)]
        if not of_kind:
            continue
        if radius > layout.cell / 2 and sum(len(mark.cells) for mark in of_kind) > MOST_OVERSIZED:
            colour = palette.PINK if look.fill in (palette.PAPER, palette.EXIT) else look.fill
            for mark in of_kind:
                ground.fill(layout.tile_of(mark.cells), mark.fill or colour)
            sample: list[Stamps | Label] = [Stamps(SQUARE * 7, np.zeros((1, 2)), colour)]
        else:
            for mark in of_kind:
                shapes += badges(look, _kept_inside(layout, mark.cells, radius), radius, mark.text, mark.fill)
            sample = badges(look, np.zeros((1, 2)), 8.5, LETTERS.get(kind, ""))
        entries.insert(0, Entry(kind, sample))
    return shapes, entries, np.concatenate([np.empty((0, len(maze.grid.shape)), np.int64), *(m.cells for m in found)])


def badges(look: Look, places: Floats, radius: float, text: str, fill: str | None = None) -> list[Stamps | Label]:
    edge = palette.PAPER if look.lettering == palette.PAPER else palette.INK
    size = radius * min(1.2 + look.letter_x / 3, 2.3 / max(len(text), 1))
    labels = [Label(x + look.letter_x * radius, y, text, size, look.lettering, bold=True) for x, y in places.tolist()]
    stamps = Stamps(
        look.outline * radius, places, fill or look.fill, edge, max(1, radius / 12) if edge == palette.INK else 1.5
    )
    return [stamps, *labels] if text and size >= 6 else [stamps]


def lever_number(maze: Maze) -> int | None:
    """Which stop, from 1, is the lever: the one in a maze's text beyond those that its legend lists."""
    if maze._source is None or not maze._text_gives("via"):
        return None
    return len(maze._source.legend.via) + 1


def _kept_inside(layout: Layout, cells: Ints, radius: float) -> Floats:
    """The cells' places, moved in where the picture's edge would cut a mark."""
    return layout.centres(cells).clip(radius, np.maximum([layout.width - radius, layout.height - radius], radius))


def _marks(maze: Maze, path: Path | None) -> Iterator[Mark]:
    if maze.deadlines is not None and maze._text_gives("deadlines"):
        yield Mark("fire", np.argwhere(maze.deadlines <= 0))
    pairs = dict.fromkeys(tuple(sorted(portal[:2])) for portal in maze.grid.portals)
    for number, ends in enumerate(pairs, 1):
        yield Mark("portal", np.array(ends), str(number))
    for number, cells in enumerate(maze.via, 1):
        yield Mark("lever", cells, "L") if number == lever_number(maze) else Mark("stop", cells, str(number))
    keys, doors = maze.keys, maze.doors
    for (number, name), colour in zip(enumerate(keys | doors, 1), cycle(palette.KEYS)):
        # The font of a PNG has little beyond ASCII.
        text = name[0] if "!" <= name[:1] <= "~" else str(number)
        yield from (Mark(kind, of[name], text, colour) for kind, of in (("key", keys), ("door", doors)) if name in of)
    yield Mark("item", maze.collect)
    if path is not None:
        yield from _marks_of_route(maze, path)
    yield from (Mark(kind, cells, LETTERS[kind]) for kind, cells in ends_shown(maze, path))


def ends_shown(maze: Maze, path: Path | None) -> Iterator[tuple[str, Ints]]:
    """Each kind of end with its cells, the start last. On a bare grid, only the route knows them."""
    starts, exits = maze.start, maze.exits
    if path is not None:
        if starts is None:
            starts = path.cells[:1]
        if path.partial:
            yield "stops short", path.cells[-1:]
        elif exits is not None and len(exits) == 0:
            exits = path.cells[-1:]
    yield from ((kind, cells) for kind, cells in (("exit", exits), ("start", starts)) if cells is not None)


def _marks_of_route(maze: Maze, path: Path) -> Iterator[Mark]:
    collected = 0
    for event in path.events:
        if event.kind == "break":
            yield Mark("broken wall", np.array([event.cell]))
        elif event.kind == "collect":
            collected += 1
            yield Mark("item", np.array([event.cell]), str(collected))
        elif event.kind == "stop" and not maze._rules.stops:
            yield Mark("stop", np.array([event.cell]), event.name or "")
    if len(maze.grid.shape) == 3:
        steps = np.flatnonzero(np.diff(path.cells[:, 0]))
        planes = path.cells[steps + 1, 0]
        for plane in np.unique(planes).tolist():
            yield Mark("to plane", path.cells[steps[planes == plane]], str(plane))
