"""The marks on cells. Each kind has a shape of its own, so that colour is never the only clue."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Floats, Ints
from gridway.grid.field import Field
from gridway.model.path import Path
from gridway.puzzle.maze import Maze
from gridway.render import palette
from gridway.render.marked_cells import LETTERS, Place, marked_places
from gridway.render.scene.caption import Entry
from gridway.render.scene.ground import Ground
from gridway.render.scene.layout import Layout
from gridway.render.scene.shapes import Label, Shape, Stamps, polygon

# Where cells are too small to hold a mark, more than this many of a kind just colour their cells.
MAX_OVERSIZED = 64
# A field's sources then become dots, since a coloured cell would be lost in the heat map.
MAX_DOTS, DOT_RADIUS = 2000, 5
SMALLEST_RADIUS = 7
SMALLEST_SIGNED_CELL = 16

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
    "source": Look(DISC * 0.7, palette.PAPER),
    "goal": Look(SQUARE * 0.7, palette.PAPER),
    "wait": Look(DISC * 1.3, palette.PINK),  # Wide enough to show round another mark.
    "end of slide": Look(DISC * 0.42, palette.PAPER),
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
SIGNS = {"hazard": polygon(3) * 1.1, "ice": polygon(12, (1.1, 0.4)), "fireproof": polygon(5) * -0.9}


def surface_signs(layout: Layout, ground: Ground) -> tuple[list[Shape], list[Entry]]:
    """A small sign in a corner of each cell with a surface, where there is room, since a ramp may hide its tint."""
    shapes: list[Shape] = []
    entries, middle = [], np.zeros((1, 2))
    for (name, tiles), corner in zip(ground.surfaces.items(), [(-1, -1), (1, 1), (1, -1)], strict=False):
        tint, colour = palette.SURFACES[name]
        sample = [Stamps(SQUARE * 9, middle, tint)]
        if layout.cell >= SMALLEST_SIGNED_CELL:
            places = layout.centres(layout.cells_of(tiles)) + np.multiply(corner, 0.3 * layout.cell)
            shapes.append(Stamps(SIGNS[name] * 0.13 * layout.cell, places, colour))
            sample.append(Stamps(SIGNS[name] * 5, middle, colour))
        if layout.cell >= SMALLEST_SIGNED_CELL or ground.shows(tiles):
            entries.append(Entry(name, sample))
    return shapes, entries


def marks(
    maze: Maze, path: Path | None, field: Field | None, layout: Layout, ground: Ground
) -> tuple[list[Shape], list[Entry], Ints]:
    """The shapes, their entries in the key, and the cells that they cover."""
    every = [*marked_places(maze, path, field), *_changes_of_plane(path)]
    found = [mark._replace(cells=mark.cells[layout.shows(mark.cells)]) for mark in every]
    radius = max(0.36 * layout.cell, (SMALLEST_RADIUS + 3 * (layout.cell < SMALLEST_RADIUS)) * layout.unit)
    shapes: list[Shape] = []
    entries: list[Entry] = []
    for kind, look in LOOKS.items():
        of_kind = [mark for mark in found if mark.role == kind and len(mark.cells)]
        if not of_kind:
            continue
        count = sum(len(mark.cells) for mark in of_kind)
        is_crowded = radius > layout.cell / 2 and count > MAX_OVERSIZED
        if is_crowded and not (kind in ("source", "goal") and count <= MAX_DOTS):
            colour = palette.PINK if look.fill in (palette.PAPER, palette.EXIT) else look.fill
            for mark in of_kind:
                ground.fill(layout.tile_of(mark.cells), mark.fill or colour)
            sample: list[Stamps | Label] = [Stamps(SQUARE * 7, np.zeros((1, 2)), colour)]
        else:
            size = DOT_RADIUS * layout.unit if is_crowded else radius
            for mark in of_kind:
                shapes += badges(look, _kept_inside(layout, mark.cells, size), size, mark.label, mark.fill)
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


def _kept_inside(layout: Layout, cells: Ints, radius: float) -> Floats:
    """The cells' places, moved in where the picture's edge would cut a mark."""
    return layout.centres(cells).clip(radius, np.maximum([layout.width - radius, layout.height - radius], radius))


def _changes_of_plane(path: Path | None) -> Iterator[Place]:
    """Planes lie side by side, so no line joins the ends of a step between them."""
    if path is not None and path.cells.shape[1] == 3:
        steps = np.flatnonzero(np.diff(path.cells[:, 0]))
        planes = path.cells[steps + 1, 0]
        for plane in np.unique(planes).tolist():
            yield Place("to plane", path.cells[steps[planes == plane]], str(plane))
