"""Pictures of just a floor colour, a wall colour and marks of one pixel. They are read pixel for pixel."""

from typing import NamedTuple

import numpy as np

from gridway.core.numbers import Ints, Mask
from gridway.formats.picture_marks import LUMA, hues_of
from gridway.formats.picture_outline import plain_gaps, within_border
from gridway.formats.picture_pixels import Pixels
from gridway.formats.picture_shapes import Box, Pieces, bounds, label

MOST_COLOURS = 4
# A maze's floor covers at least this much of it.
LEAST_FLOOR = 0.3


class Crisp(NamedTuple):
    ink: Mask
    box: Box  # The maze, without its margin.
    gaps: list[Ints] | None  # None if there is no outer wall.
    marks: dict[str, list[Ints]]


def read_crisp(picture: Pixels, given: list[Ints]) -> Crisp | None:
    """The reading of a picture whose floor and extent are beyond doubt. `given` holds the ends that a user named."""
    if (tones := _tones(picture)) is None:
        return None
    dark, light, marks = tones
    marked = np.array([cell for (cell,) in marks.values()], int).reshape(-1, 2)
    whole = Box(0, 0, *dark.shape)
    if _may_be_negative(dark, light):
        return Crisp(light, whole, [], marks) if _is_negative(dark, marked) else None
    ends, box = np.vstack([marked, *given]), bounds(dark) or whole
    if dark[tuple(ends.T)].any() or not ((ends >= box[:2]) & (ends < box[2:])).all():
        return None
    gaps = _thin_gaps(dark, box)
    if gaps is None:
        # With no outer wall, the floor runs to the picture's edge, unless that is a margin.
        return Crisp(dark, whole, None, marks) if box == whole and len(marked) == 2 else None
    if len(ends) < 2 and not gaps and _margin(bounds(light) or box, box) > 1:
        return None  # A thick frame may be a margin, into which two corridors stick out.
    if len(marked) == 0 and within_border(dark, Pieces(dark)) is not None:
        return None
    return Crisp(dark, box, gaps, marks)


def shows_its_floor(dark: Mask, light: Mask) -> bool:
    """Whether a picture with two marks is sure to be read as a light floor within a dark wall at its edge."""
    return _thin_gaps(dark, Box(0, 0, *dark.shape)) is not None and not _may_be_negative(dark, light)


def _tones(picture: Pixels) -> tuple[Mask, Mask, dict[str, list[Ints]]] | None:
    """The dark pixels, the light ones and the marks, if there is nothing else."""
    channels = np.atleast_3d(picture)
    rest = np.ones(picture.shape[:2], bool)
    tones: list[tuple[float, Mask]] = []
    marks: dict[str, list[Ints]] = {}
    for _ in range(MOST_COLOURS):
        cell = np.array(np.unravel_index(rest.argmax(), rest.shape))
        colour = channels[*cell]
        same = np.logical_and.reduce([channels[..., channel] == level for channel, level in enumerate(colour)])
        rgb = np.broadcast_to(colour, (1, 1, 3))
        hues = [hue for hue, tint in hues_of(rgb)[1].items() if tint.any() and hue not in marks]
        if hues and np.count_nonzero(same) == 1:
            marks[hues[0]] = [cell]
        else:
            tones.append((float(rgb[0, 0] @ LUMA), same))
        rest &= ~same
        if not rest.any():
            break
    if rest.any() or not 1 <= len(tones) <= 2:
        return None
    tones.sort(key=lambda tone: tone[0])
    if len(tones) == 2:
        return tones[0][1], tones[1][1], marks
    return (tones[0][1], rest, marks) if tones[0][0] < 128 else (rest, tones[0][1], marks)


def _may_be_negative(dark: Mask, light: Mask) -> bool:
    """Whether the light colour could be the walls: it frames enough of the dark, and is no margin or corridor."""
    box = bounds(light)
    if box is None or (gaps := plain_gaps(light, box)) is None:
        return False
    if len(gaps) > 2 or dark[box.slices][1:-1, 1:-1].mean() < LEAST_FLOOR:
        return False
    frame = bounds(dark) or box
    return _thin_gaps(dark, frame) is None or _margin(box, frame) > 1


def _is_negative(dark: Mask, marked: Ints) -> bool:
    """Whether two marks lead into most of the dark, which light closes in and which is no outer wall itself."""
    floor = dark.copy()
    floor[tuple(marked.T)] = True
    if len(marked) < 2 or floor[[0, -1]].any() or floor[:, [0, -1]].any():
        return False
    gaps = plain_gaps(dark, bounds(floor) or Box(0, 0, *dark.shape))
    if gaps is not None and len(gaps) <= 2:
        return False
    regions = label(floor)
    return bool(np.isin(regions[floor], regions[tuple(marked.T)]).mean() > 0.8)


def _margin(inner: Box, outer: Box) -> int:
    """The least distance between a side of one box and that of a box round it."""
    return min(inner.top - outer.top, inner.left - outer.left, outer.bottom - inner.bottom, outer.right - inner.right)


def _thin_gaps(ink: Mask, box: Box) -> list[Ints] | None:
    """The gaps round a box, if it is all wall but for two pixels at most."""
    gaps = plain_gaps(ink, box)
    return gaps if gaps is not None and sum(map(len, gaps)) <= 2 else None
