"""Paint a scene as a PNG.

Pillow draws with hard edges, so a picture of ordinary size is painted larger and then reduced. A large one is painted
as it is, on a palette, which is several times faster to fill and to compress.
"""

import io
import math
from functools import lru_cache
from itertools import pairwise
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gridway.base.arrays import Floats
from gridway.render import palette
from gridway.render.scene.shapes import Label, Lines, Scene, Stamps, Tiles

MAX_SMOOTHED_PIXELS = 10_000_000  # The maximum size of the enlarged image.
ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}


def write_png(scene: Scene, file: BinaryIO) -> None:
    image = painted(scene)
    buffer = io.BytesIO()
    # If the file name gives the format, Pillow loads one plugin instead of five.
    buffer.name = "picture.png"
    image.save(buffer, compress_level=6 if image.width * image.height < 1_500_000 else 1)
    file.write(buffer.getbuffer())


def painted(scene: Scene, *, smooth: bool = True) -> Image.Image:
    factor = min(3, max(1, math.isqrt(MAX_SMOOTHED_PIXELS // (scene.width * scene.height)))) if smooth else 1
    canvas = Canvas(scene, factor)
    for shape in scene.shapes:
        match shape:
            case Tiles():
                canvas.tiles(shape)
            case Lines():
                canvas.lines(shape)
            case Stamps():
                canvas.stamps(shape)
            case Label():
                canvas.label(shape)
    return canvas.finished()


def tiles_image(tiles: Tiles) -> Image.Image:
    """Return an image with one pixel per tile."""
    image = Image.fromarray(np.ascontiguousarray(tiles.cells))
    if tiles.colours:
        image.putpalette(_palette_bytes(list(tiles.colours)))
    return image


class Canvas:
    def __init__(self, scene: Scene, factor: int) -> None:
        self._factor = factor
        tiles = [shape for shape in scene.shapes if isinstance(shape, Tiles)]
        self._is_indexed = factor == 1 and bool(tiles) and all(shape.colours for shape in tiles)
        # The first tiles are the large ones. Starting from their palette, they are copied unchanged.
        self._colours = list(tiles[0].colours) if self._is_indexed else []
        size = scene.width * factor, scene.height * factor
        self._image = Image.new("P" if self._is_indexed else "RGB", size, self._ink(palette.PAPER))
        self._draw = ImageDraw.Draw(self._image)

    def tiles(self, tiles: Tiles) -> None:
        left, top, width, height = (self._factor * length for length in tiles.box)
        if not self._is_indexed:
            image = tiles_image(tiles).convert("RGB")
        elif list(tiles.colours) == self._colours[: len(tiles.colours)]:
            image = tiles_image(tiles)
        else:
            inks = np.array([self._ink(colour) for colour in tiles.colours], np.uint8)
            image = tiles_image(tiles._replace(cells=inks[tiles.cells]))
        if image.size != (width, height):
            image = image.resize((width, height), Image.Resampling.NEAREST)
        self._image.paste(image, (left, top))

    def lines(self, lines: Lines) -> None:
        strokes = _dashes(lines) if lines.dashed else lines.lines
        self._stroke([self._pixels(line) for line in strokes], lines.colour, lines.width)

    def stamps(self, stamps: Stamps) -> None:
        fill = self._ink(stamps.fill)
        rings = self._pixels(stamps.places[:, None] + np.vstack([stamps.outline, stamps.outline[:1]]))
        for ring in rings:
            self._draw.polygon(ring.ravel().tolist(), fill)
        if stamps.edge is not None:
            self._stroke(list(rings), stamps.edge, stamps.edge_width)

    def label(self, label: Label) -> None:
        size = label.size * self._factor
        place = label.x * self._factor, label.baseline * self._factor
        weight = round(size / 40) if label.bold and not self._is_indexed else 0
        font = _font(round(size))
        self._draw.text(place, label.text, self._ink(label.colour), font, ANCHORS[label.anchor], stroke_width=weight)

    def finished(self) -> Image.Image:
        if self._is_indexed:
            self._image.putpalette(_palette_bytes(self._colours))
        return self._image.reduce(self._factor) if self._factor > 1 else self._image

    def _stroke(self, lines: list[Floats], colour: str, width: float) -> None:
        ink, across = self._ink(colour), max(1, round(width * self._factor))
        radius = (across - 1) / 2
        for line in lines:
            self._draw.line(line.ravel().tolist(), ink, across)
            if across > 5:
                for box in np.hstack([line - radius, line + radius]).round().tolist():
                    self._draw.ellipse(box, ink)

    def _pixels(self, points: Floats) -> Floats:
        """Return the pixel that contains each point."""
        return np.floor(points * self._factor - 1e-6)

    def _ink(self, colour: str) -> int | tuple[int, int, int]:
        if not self._is_indexed:
            return palette.rgb(colour)
        if colour not in self._colours:
            self._colours.append(colour)
        return self._colours.index(colour)


def _palette_bytes(colours: list[str]) -> bytes:
    return bytes.fromhex("".join(colour[1:] for colour in colours))


def _dashes(lines: Lines) -> list[Floats]:
    dashes: list[Floats] = []
    for line in lines.lines:
        for begin, end in pairwise(line):
            length = max(math.dist(begin, end), 1e-9)
            spans = np.arange(0, length, 2 * lines.dash)[:, None] + [0, lines.dash]
            dashes.extend(begin + (end - begin) * np.minimum(spans / length, 1)[..., None])
    return dashes


@lru_cache(maxsize=32)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
