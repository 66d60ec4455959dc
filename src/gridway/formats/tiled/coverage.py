"""Finds the cells whose centres are covered by objects, with a scanline fill.

Each shape is mapped to cell coordinates and cut into spans along each line of cells, so the time is proportional to its
outline and not its area. A centre on a top or left edge is covered. A tile object covers the rectangle of its image.
"""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from gridway.base.arrays import Floats, Mask
from gridway.base.errors import FormatError, LimitError
from gridway.formats.tiled.objects import MapObject
from gridway.formats.tiled.projection import Projection
from gridway.puzzle.frame import EDGE_DECIMALS, Frame

MAX_CROSSINGS = 2**23
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)

Spans = tuple[Floats, Floats, Floats]  # Lines, and where on each a shape begins and ends.


def covered(objects: Iterable[MapObject], projection: Projection, frame: Frame, shape: tuple[int, int]) -> Mask:
    # Lines are rows, unless it is the columns that are staggered.
    axis, parity = projection.stagger or (0, None)
    count, length = shape[axis], shape[1 - axis]
    to_cells = np.linalg.inv(_matrix(frame.transform))[[axis, 1 - axis]]
    to_cells[:, 2] -= 0.5  # Centres have whole coordinates.
    changes, scanner = np.zeros((count, length + 1), np.int32), _Scanner(count)
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        for each in objects:
            for lines, *ends in scanner.spans(each, to_cells @ _to_screen(each, projection)):
                shift = 0 if parity is None else (lines % 2 == parity) / 2
                for end, change in zip(ends, (1, -1), strict=True):
                    places = np.ceil((end - shift).round(EDGE_DECIMALS)).clip(0, length)
                    np.add.at(changes, (lines.astype(np.intp), places.astype(np.intp)), change)
    is_covered: Mask = changes.cumsum(axis=1, dtype=np.int32)[:, :-1] > 0
    return is_covered.T if axis else is_covered


def _matrix(transform: tuple[float, ...]) -> Floats:
    return np.array([*transform, 0, 0, 1], float).reshape(3, 3)


def _to_screen(item: MapObject, projection: Projection) -> Floats:
    """Return the matrix from an object's coordinates to pixels. Tiled rotates an object after projecting it."""
    if not np.isfinite([*item.position, *item.size, *item.layer.offset, item.rotation, *np.ravel(item.points)]).all():
        raise FormatError("an object's position, size, rotation or points are not finite")
    local = _matrix(projection.object_transform)
    x, y = (local @ (*item.position, 1))[:2] + item.layer.offset
    local[:2, 2] = 0
    if tile := item.tile:  # Its image is drawn upright, whatever the projection.
        alignment = tile.alignment
        if alignment == "unspecified":
            alignment = "bottom" if projection.orientation == "isometric" else "bottomleft"
        across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
        down = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
        left, top = (
            offset * (size / default if default else 1) - share * size
            for offset, size, default, share in zip(tile.offset, item.size, tile.size, (across, down), strict=True)
        )
        local = _matrix((1, 0, left, 0, 1, top))
    cos, sin = math.cos(math.radians(item.rotation)), math.sin(math.radians(item.rotation))
    return _matrix((cos, -sin, x, sin, cos, y)) @ local


class _Scanner:
    """Cuts shapes along lines 0 to `count - 1`. A transform gives a place along a line, and then the line."""

    def __init__(self, count: int) -> None:
        self._count, self._crossings = count, 0

    def spans(self, item: MapObject, transform: Floats) -> Iterator[Spans]:
        size = np.array(item.size)
        if item.shape == "ellipse":
            yield self._ellipse(size / 2, size / 2, transform)
        elif item.shape == "capsule":
            radii = np.full(2, size.min() / 2)
            inset = np.where(size > size.min(), radii, 0)
            yield self._polygon(inset + SQUARE * (size - 2 * inset), transform)
            yield self._ellipse(radii, radii, transform)
            yield self._ellipse(size - radii, radii, transform)
        else:
            yield self._polygon(np.array(item.points) if item.points else SQUARE * size, transform)

    def _lines(self, lows: Floats, highs: Floats) -> tuple[Floats, np.typing.NDArray[np.intp]]:
        """The lines within each half-open range, and the index of the range that each is from."""
        firsts, ends = (np.ceil(each.round(EDGE_DECIMALS)).clip(0, self._count) for each in (lows, highs))
        counts = (ends - firsts).astype(np.intp)
        self._crossings += int(counts.sum())
        if self._crossings > MAX_CROSSINGS:
            raise LimitError(f"the objects' edges are past the limit of {MAX_CROSSINGS:,} crossings of a row")
        ranges = np.repeat(np.arange(len(counts)), counts)
        return np.arange(len(ranges)) + (firsts - counts.cumsum() + counts)[ranges], ranges

    def _polygon(self, points: Floats, transform: Floats) -> Spans:
        """Return a polygon's spans by the even-odd rule, as Tiled fills it."""
        x, y = transform[:, :2] @ points.T + transform[:, 2:]
        next_x, next_y = np.roll(x, -1), np.roll(y, -1)
        lines, edges = self._lines(np.minimum(y, next_y), np.maximum(y, next_y))
        places = x[edges] + (lines - y[edges]) * (next_x - x)[edges] / (next_y - y)[edges]
        order = np.lexsort((places, lines))
        return lines[order[::2]], places[order[::2]], places[order[1::2]]

    def _ellipse(self, centre: Floats, radii: Floats, transform: Floats) -> Spans:
        x, y = transform @ (*centre, 1)
        along, across = transform[:, :2] * radii
        reach = np.hypot(*across)
        lines, _ = self._lines(np.array([y - reach]), np.array([y + reach]))
        heights = (lines - y) / reach
        middles = x + heights * (along @ across) / reach
        halves = np.sqrt((1 - heights**2).clip(0)) * abs(along[0] * across[1] - along[1] * across[0]) / reach
        return lines, middles - halves, middles + halves
