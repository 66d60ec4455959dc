"""The caption under a picture, which explains each mark, line and colour scale."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridway.render import palette
from gridway.render.scene.background import LEVELS, ColourScale
from gridway.render.scene.layout import PanelLayout
from gridway.render.scene.shapes import Label, Lines, Scene, Shape, Stamps, Tiles, text_width

FONT_SIZE = 13
LINE_HEIGHT = 26
SAMPLE_WIDTH = 26
BAR_WIDTH = 4 * LEVELS
MIN_WIDTH = 360


class CaptionEntry(NamedTuple):
    text: str
    sample: Sequence[Lines | Stamps | Label] = ()  # Around (0, 0), and about 20 pixels across.
    bold: bool = False


def line_entry(text: str, colour: str, *, dashed: bool = False) -> CaptionEntry:
    return CaptionEntry(text, [Lines([np.array([[-9.0, 0], [9, 0]])], colour, 1.5 if dashed else 4, dashed)])


def with_caption(
    layout: PanelLayout, shapes: list[Shape], entries: list[CaptionEntry], scales: list[ColourScale]
) -> Scene:
    """Return the scene with a caption below the panels: the entries, wrapped into lines, and then the scales."""
    if not entries and not scales:
        return Scene(layout.width, layout.height, shapes)
    unit, shapes = layout.unit, list(shapes)
    left = max(float(layout.corners[0, 0]), 18 * unit)
    width = max(layout.width, round(MIN_WIDTH * unit))
    x, y = left, layout.height + (22 if layout.bare else 6) * unit

    def room_for(needed: float) -> float:
        nonlocal x, y
        if x > left and x + needed * unit > width - 8 * unit:
            x, y = left, y + LINE_HEIGHT * unit
        begin, x = x, x + (needed + 14) * unit
        return begin

    for text, sample, bold in entries:
        indent = SAMPLE_WIDTH if sample else 0
        begin = room_for(indent + text_width(text, FONT_SIZE))
        shapes += [_placed(shape, begin + 10 * unit, y, unit) for shape in sample]
        shapes.append(Label(begin + indent * unit, y, text, FONT_SIZE * unit, palette.INK, "start", bold))
    for number, scale in enumerate(scales):
        if number or entries:
            y += (LINE_HEIGHT + 12 * bool(number)) * unit
        shapes += _bar(scale, left, y, unit)
    return Scene(width, round(y + (34 if scales else 22) * unit), shapes)


def _bar(scale: ColourScale, x: float, y: float, unit: float) -> list[Shape]:
    left, width = round(x), round(BAR_WIDTH * unit)
    box = (left, round(y - 6 * unit), width, round(12 * unit))
    below, size = y + 16 * unit, 11 * unit
    title = scale.title + ", log scale" * scale.logarithmic
    return [
        Tiles(box, np.arange(LEVELS, dtype=np.uint8)[None], scale.colours),
        Label(left + width + 10 * unit, y, title, FONT_SIZE * unit, palette.INK, "start"),
        Label(left, below, _number(scale.low), size, palette.MUTED, "start"),
        Label(left + width / 2, below, _number(scale.middle), size, palette.MUTED),
        Label(left + width, below, _number(scale.high) + "+" * scale.is_capped, size, palette.MUTED, "end"),
    ]


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= value < 1e7 else f"{value:.4g}"


def _placed(shape: Lines | Stamps | Label, x: float, y: float, unit: float) -> Shape:
    if isinstance(shape, Label):
        return shape._replace(x=x + shape.x * unit, y=y + shape.y * unit, size=shape.size * unit)
    place = np.array([x, y])
    if isinstance(shape, Lines):
        return shape._replace(lines=[place + line * unit for line in shape.lines], width=shape.width * unit)
    return shape._replace(outline=shape.outline * unit, places=place + shape.places * unit)
