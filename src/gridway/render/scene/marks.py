"""The marks on cells. Each kind has a shape of its own, so that colour is never the only clue."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Floats, Ints
from gridway.grid.field import Field
from gridway.model.path import Path
from gridway.puzzle.maze import Maze
from gridway.render import palette
from gridway.render.marked_cells import LETTERS, CellMark, find_marks
from gridway.render.scene.background import Background
from gridway.render.scene.caption import CaptionEntry
from gridway.render.scene.layout import PanelLayout
from gridway.render.scene.shapes import Label, Shape, Stamps, polygon

# If cells are smaller than their marks and a kind has more marks than this, only colour the cells.
MAX_OVERSIZED = 64
# Up to this many sources become dots instead, since a coloured cell would be lost in the heat map.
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


class MarkStyle(NamedTuple):
    outline: Floats
    fill: str
    text_colour: str = palette.INK
    letter_x: float = 0


MARK_STYLES = {
    "source": MarkStyle(DISC * 0.7, palette.PAPER),
    "goal": MarkStyle(SQUARE * 0.7, palette.PAPER),
    "wait": MarkStyle(DISC * 1.3, palette.PINK),  # Wide enough to show round another mark.
    "end of slide": MarkStyle(DISC * 0.42, palette.PAPER),
    "fire": MarkStyle(FLAME, palette.FIRE),
    "portal": MarkStyle(polygon(6) * 1.05, palette.PORTAL, palette.PAPER),
    "broken wall": MarkStyle(polygon(16, (1.15, 0.6)), palette.PAPER),
    "item": MarkStyle(polygon(10, (1.2, 0.62)), palette.YELLOW),
    "stop": MarkStyle(polygon(4) * 1.2, palette.YELLOW),
    "lever": MarkStyle(polygon(4) * 1.2, palette.YELLOW),
    "door": MarkStyle(ARCH, palette.KEYS[0]),
    "key": MarkStyle(KEY, palette.KEYS[0], letter_x=-0.45),
    "to plane": MarkStyle(polygon(5), palette.SKY),
    "stops short": MarkStyle(polygon(8), palette.PAPER),
    "exit": MarkStyle(SQUARE, palette.EXIT, palette.PAPER),
    "start": MarkStyle(DISC, palette.START, palette.PAPER),
}
SIGNS = {"hazard": polygon(3) * 1.1, "ice": polygon(12, (1.1, 0.4)), "fireproof": polygon(5) * -0.9}


def surface_signs(layout: PanelLayout, background: Background) -> tuple[list[Shape], list[CaptionEntry]]:
    """Return a small symbol for each cell with a surface, if there is room, since a ramp may hide the tint."""
    shapes: list[Shape] = []
    entries, middle = [], np.zeros((1, 2))
    for (name, tiles), corner in zip(background.surfaces.items(), [(-1, -1), (1, 1), (1, -1)], strict=False):
        tint, colour = palette.SURFACES[name]
        sample = [Stamps(SQUARE * 9, middle, tint)]
        if layout.cell >= SMALLEST_SIGNED_CELL:
            places = layout.centres(layout.cells_of(tiles)) + np.multiply(corner, 0.3 * layout.cell)
            shapes.append(Stamps(SIGNS[name] * 0.13 * layout.cell, places, colour))
            sample.append(Stamps(SIGNS[name] * 5, middle, colour))
        if layout.cell >= SMALLEST_SIGNED_CELL or background.shows(tiles):
            entries.append(CaptionEntry(name, sample))
    return shapes, entries


def marks(
    maze: Maze, path: Path | None, field: Field | None, layout: PanelLayout, background: Background
) -> tuple[list[Shape], list[CaptionEntry], Ints]:
    """Return the shapes, their entries in the caption, and the cells that they cover."""
    every = [*find_marks(maze, path, field), *_changes_of_plane(path)]
    found = [mark._replace(cells=mark.cells[layout.shows(mark.cells)]) for mark in every]
    radius = max(0.36 * layout.cell, (SMALLEST_RADIUS + 3 * (layout.cell < SMALLEST_RADIUS)) * layout.unit)
    shapes: list[Shape] = []
    entries: list[CaptionEntry] = []
    for kind, style in MARK_STYLES.items():
        of_kind = [mark for mark in found if mark.role == kind and len(mark.cells)]
        if not of_kind:
            continue
        count = sum(len(mark.cells) for mark in of_kind)
        is_crowded = radius > layout.cell / 2 and count > MAX_OVERSIZED
        if is_crowded and not (kind in ("source", "goal") and count <= MAX_DOTS):
            colour = palette.PINK if style.fill in (palette.PAPER, palette.EXIT) else style.fill
            for mark in of_kind:
                background.fill(layout.tile_of(mark.cells), mark.fill or colour)
            sample: list[Stamps | Label] = [Stamps(SQUARE * 7, np.zeros((1, 2)), colour)]
        else:
            size = DOT_RADIUS * layout.unit if is_crowded else radius
            for mark in of_kind:
                shapes += badges(style, _kept_inside(layout, mark.cells, size), size, mark.label, mark.fill)
            sample = badges(style, np.zeros((1, 2)), 8.5, LETTERS.get(kind, ""))
        entries.insert(0, CaptionEntry(kind, sample))
    return shapes, entries, np.concatenate([np.empty((0, len(maze.grid.shape)), np.int64), *(m.cells for m in found)])


def badges(style: MarkStyle, places: Floats, radius: float, text: str, fill: str | None = None) -> list[Stamps | Label]:
    edge = palette.PAPER if style.text_colour == palette.PAPER else palette.INK
    size = radius * min(1.2 + style.letter_x / 3, 2.3 / max(len(text), 1))
    labels = [
        Label(x + style.letter_x * radius, y, text, size, style.text_colour, bold=True) for x, y in places.tolist()
    ]
    stamps = Stamps(
        style.outline * radius, places, fill or style.fill, edge, max(1, radius / 12) if edge == palette.INK else 1.5
    )
    return [stamps, *labels] if text and size >= 6 else [stamps]


def _kept_inside(layout: PanelLayout, cells: Ints, radius: float) -> Floats:
    """Return the cells' positions, moved inward where the picture's edge would cut off a mark."""
    return layout.centres(cells).clip(radius, np.maximum([layout.width - radius, layout.height - radius], radius))


def _changes_of_plane(path: Path | None) -> Iterator[CellMark]:
    """Yield a mark for each step between planes. Planes are drawn side by side, so no line can show these."""
    if path is not None and path.cells.shape[1] == 3:
        steps = np.flatnonzero(np.diff(path.cells[:, 0]))
        planes = path.cells[steps + 1, 0]
        for plane in np.unique(planes).tolist():
            yield CellMark("to plane", path.cells[steps[planes == plane]], str(plane))
