"""Write a scene as SVG."""

import base64
import io
from html import escape
from typing import BinaryIO

import numpy as np

from gridway.base.arrays import Floats
from gridway.render import palette
from gridway.render.scene.shapes import Label, Lines, Scene, Shape, Stamps, Tiles

# More tiles than this are embedded as a PNG, since browsers slow down on so many outlines.
MAX_OUTLINED_TILES = 60_000


def write_svg(scene: Scene, file: BinaryIO) -> None:
    width, height, shapes = scene
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" '
        f'height="{height}" viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" '
        'stroke-linecap="round" stroke-linejoin="round">',
        f'<rect width="{width}" height="{height}" fill="{palette.PAPER}"/>',
        *filter(None, map(_element, shapes)),
        "</svg>\n",
    ]
    file.write("\n".join(elements).encode())


def _element(shape: Shape) -> str:
    match shape:
        case Tiles():
            is_small = shape.colours and shape.cells.size <= MAX_OUTLINED_TILES
            return _outlined(shape) if is_small else _embedded(shape)
        case Lines():
            dashes = f' stroke-dasharray="{shape.dash:.3g}"' if shape.dashed else ""
            # A closed line of one point shows as a dot.
            data = "".join(f"M{_numbers(line)}{'z' * (len(line) == 1)}" for line in shape.lines)
            return data and f'<path fill="none"{_stroke(shape.colour, shape.width)}{dashes} d="{data}"/>'
        case Stamps():
            sides = _numbers(np.diff(shape.outline.round(2), axis=0))
            data = "".join(f"M{_numbers(corner)}l{sides}z" for corner in shape.places + shape.outline[0])
            edge = "" if shape.edge is None else _stroke(shape.edge, shape.edge_width)
            return data and f'<path fill="{shape.fill}"{edge} d="{data}"/>'
        case Label():
            weight = ' font-weight="bold"' if shape.bold else ""
            return (
                f'<text x="{shape.x:.1f}" y="{shape.baseline:.1f}" font-size="{shape.size:.3g}" fill="{shape.colour}" '
                f'text-anchor="{shape.anchor}"{weight}>{escape(shape.text)}</text>'
            )


def _outlined(tiles: Tiles) -> str:
    """Return one SVG path per colour, with a rectangle for each run of tiles in a row."""
    (left, top, width, height), cells = tiles.box, tiles.cells
    down, across = cells.shape
    begins_run = np.ones(cells.shape, bool)
    begins_run[:, 1:] = cells[:, 1:] != cells[:, :-1]
    firsts = np.flatnonzero(begins_run)
    runs: dict[int, list[str]] = {}
    for first, length in zip(firsts.tolist(), np.diff(firsts, append=cells.size).tolist(), strict=True):
        runs.setdefault(cells.item(first), []).append(f"M{first % across} {first // across}h{length}v1h-{length}z")
    paths = "".join(f'<path fill="{tiles.colours[colour]}" d="{"".join(data)}"/>' for colour, data in runs.items())
    placing = f"translate({left} {top}) scale({width / across:g} {height / down:g})"
    return f'<g transform="{placing}" shape-rendering="crispEdges">{paths}</g>'


def _embedded(tiles: Tiles) -> str:
    from gridway.render.output.png import tiles_image

    buffer = io.BytesIO()
    tiles_image(tiles).save(buffer, "PNG", compress_level=3)
    left, top, width, height = tiles.box
    return (
        f'<image x="{left}" y="{top}" width="{width}" height="{height}" preserveAspectRatio="none" '
        'image-rendering="optimizeSpeed" style="image-rendering:pixelated" '
        f'xlink:href="data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"/>'
    )


def _stroke(colour: str, width: float) -> str:
    return f' stroke="{colour}" stroke-width="{width:.3g}"'


def _numbers(points: Floats) -> str:
    return " ".join(map("{:g}".format, points.round(2).ravel().tolist()))
