"""The result of reading a picture, and its summary for the user."""

from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.base.wording import counted
from gridway.formats.image.decode import Pixels
from gridway.formats.image.ends import EndCandidates
from gridway.formats.image.marks import LUMA
from gridway.formats.image.masks import SAMPLED_LINES


class PictureReading(NamedTuple):
    ink: Mask
    walls: Mask  # The ink, and all outside the maze.
    ends: EndCandidates
    is_guess: bool = False  # True unless the outer wall is a nearly unbroken rectangle.
    is_exact: bool = False  # Whether the picture is of two flat colours, and so has no faint line.


def summary(reading: PictureReading, picture: Pixels, ends: dict[str, Ints | None], given: dict[str, Ints]) -> str:
    """Return one line that gives the colour of the walls, the source of the ends, and the floor that was left out."""
    parts = [_wall_colour(reading, picture)]
    for name, hue in (("start", "green"), ("exits", "red")):
        role, cell = name.removesuffix("s"), ends[name]
        if name in given:
            parts.append(f"{role} as given")
        elif cell is not None:
            is_mark = any(np.array_equal(cell, mark) for mark in reading.ends.marks.get(hue, []))
            parts.append(f"{role} at the {f'{hue} mark' if is_mark else 'gap'} ({cell[0]}, {cell[1]})")
    if outside := int(np.count_nonzero(reading.walls & ~reading.ink)):
        parts.append(f"{counted(outside, 'pixel')} of floor left outside the outline")
    else:
        parts.append("no floor left out")
    return f"read with {', '.join(parts)}"


def _wall_colour(reading: PictureReading, picture: Pixels) -> str:
    lines = slice(None, None, len(picture) // SAMPLED_LINES | 1) if reading.ink.mean() > 0.1 else slice(None)
    pixels, ink = np.atleast_3d(picture)[lines], reading.ink[lines]
    if not ink.any():
        return "no walls"
    wall = np.broadcast_to(np.median(pixels[ink], axis=0), 3)
    floor = np.broadcast_to(128 if ink.all() else np.median(pixels[~ink], axis=0), 3)
    return f"{'dark' if wall @ LUMA < floor @ LUMA else 'light'} walls (#{wall.astype(np.uint8).tobytes().hex()})"
