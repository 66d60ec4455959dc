"""A picture as a list of simple shapes, for both PNG and SVG. Positions are `(x, y)` in pixels."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats

Bytes: TypeAlias = NDArray[np.uint8]


class Tiles(NamedTuple):
    """An array stretched over a box, with hard edges."""

    box: tuple[int, int, int, int]  # Left, top, width and height.
    cells: Bytes  # Indices into `colours`, or RGB values if `colours` is empty.
    colours: Sequence[str] = ()


class Lines(NamedTuple):
    """Lines with round ends and bends."""

    lines: Sequence[Floats] | Floats  # Each is an array of points.
    colour: str
    width: float
    dashed: bool = False

    @property
    def dash(self) -> float:
        """The length of a dash, and of a gap."""
        return 2.5 * self.width


class Stamps(NamedTuple):
    """One polygon, repeated at many positions."""

    outline: Floats  # Around (0, 0).
    places: Floats
    fill: str
    edge: str | None = None
    edge_width: float = 1


class Label(NamedTuple):
    x: float
    y: float  # The vertical centre of a capital letter.
    text: str
    size: float
    colour: str
    anchor: Literal["start", "middle", "end"] = "middle"
    bold: bool = False

    @property
    def baseline(self) -> float:
        return self.y + 0.36 * self.size


Shape: TypeAlias = Tiles | Lines | Stamps | Label


class Scene(NamedTuple):
    width: int
    height: int
    shapes: list[Shape]  # From the back to the front.


def text_width(text: str, size: float) -> float:
    """Estimate the width of text in a common sans-serif font."""
    return 0.56 * size * len(text)


def polygon(sides: int, radii: Sequence[float] = (1,)) -> Floats:
    """Return a polygon with one corner straight up. The corners use the distances in `radii` in turn."""
    angles = np.arange(sides) * 2 * np.pi / sides
    corners: Floats = np.column_stack([np.sin(angles), -np.cos(angles)]) * np.resize(radii, sides)[:, None]
    return corners


def chevrons(tips: Floats, headings: Floats, size: float) -> Floats:
    """Return a line of three points for each arrowhead. Headings must have length 1."""
    sideways = headings[:, ::-1] * [-size, size]
    backs = tips - size * headings
    return np.stack([backs + sideways, tips, backs - sideways], axis=1)


def unit_vectors(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(np.hypot(*vectors.T), 1e-9)[:, None]
    return units
