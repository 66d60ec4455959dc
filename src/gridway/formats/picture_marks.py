"""Finding a green and a red mark among walls that may be green and red too."""

from typing import NamedTuple

import numpy as np

from gridway.core.numbers import Ints, Mask
from gridway.formats.picture_pixels import Pixels
from gridway.formats.picture_shapes import Box, Gauge, Pieces, grow

HUES = ("green", "red")
MAX_MARKS = 50


class Mark(NamedTuple):
    cells: Ints
    is_like_wall: bool
    is_sure: bool = False  # Otherwise it may be a piece of wall.


def find_marks(picture: Pixels, ink: Mask, pieces: Pieces, box: Box, widths: Gauge) -> dict[str, list[Mark]]:
    """The marks of each hue in the maze or, failing that, just outside it."""
    if picture.ndim == 2:
        return {hue: [] for hue in HUES}
    red, green, blue = (picture[..., channel].astype(np.int16) for channel in range(3))
    leads = {"green": green - np.maximum(red, blue), "red": red - np.maximum(green, blue)}
    # Orange and brown lead in red too, but their green is far above their blue.
    tints = {"green": leads["green"] > 30, "red": leads["red"] > np.maximum(50, 1.3 * abs(green - blue))}
    marks = {hue: _marks(tints[hue] & ink, pieces, box, widths) for hue in HUES}
    if any(len(found) != 1 for found in marks.values()):
        return marks
    # One of each bears the other out.
    return {hue: [mark._replace(is_sure=not mark.is_like_wall)] for hue, (mark,) in marks.items()}


def erase(mark: Mark, picture: Pixels, floor: Ints, ink: Mask, pieces: Pieces, widths: Gauge) -> None:
    """Take a mark out of the ink, with its soft edge and its border, but leave the walls that it touches or hides."""
    box = Box(*mark.cells.min(axis=0), *mark.cells.max(axis=0) + 1).grown(4 + widths.corridor // 2, ink.shape)
    drawn = ink[box.slices]
    body = np.zeros_like(drawn)
    body[tuple((mark.cells - box[:2]).T)] = True
    if widths.corridor > 2:
        # A soft edge is a blend of the mark's colour and the floor's.
        shift = np.median(picture[tuple(mark.cells.T)], axis=0) - floor
        shifts = picture[box.slices] - floor
        blend = (shifts @ shift / max(shift @ shift, 1)).clip(0, 1)
        is_blend = abs(shifts - blend[..., None] * shift).max(axis=2) < 25 + 40 * blend
        body |= grow(body, 2 + widths.corridor // 10) & is_blend & drawn
        owner = np.bincount(pieces.labels[tuple(mark.cells.T)]).argmax()
        if pieces.within(box)[owner - 1]:
            body |= pieces.labels[box.slices] == owner
    drawn &= ~body
    if widths.corridor > 4:
        drawn |= _bridges(body, drawn, widths) | _bridges(body.T, drawn.T, widths).T


def _marks(tint: Mask, pieces: Pieces, box: Box, widths: Gauge) -> list[Mark]:
    if not tint.any():
        return []
    longest = max(3 * widths.pitch, min(box.shape) // 12)
    patches = Pieces(tint)
    counts = (patches.areas >= min(patches.areas.max() / 6, widths.corridor**2 / 30)) & (
        patches.distances(box) <= 2 * widths.pitch
    )
    if (is_inside := counts & (patches.distances(box) < 0)).any():
        counts = is_inside
    is_small = counts & (patches.lengths <= longest)
    if counts.sum() == is_small.sum() == 1:
        piece = int(counts.argmax())
        cells = patches.cells(piece)
        is_bar = patches.lengths[piece] >= 1.8 * patches.shapes[piece].min()
        is_thin = len(cells) <= (1.3 * widths.wall + 1) * patches.shapes[piece].sum()
        is_bent = 2 * len(cells) < patches.shapes[piece].prod()
        is_alone = pieces.lengths[pieces.labels[tuple(cells[0])] - 1] <= longest
        is_like_wall = bool(is_thin and (is_bar or is_bent) and not is_alone)
        return [Mark(cells, is_like_wall, is_sure=not is_like_wall)]

    # Among walls of its colour, a mark is fatter than they are, or stands clear of them.
    half = (3 * widths.wall + 3) // 4 + (widths.wall > 1)
    fat = Pieces(grow(~grow(np.pad(~tint, 1, constant_values=True), half)[1:-1, 1:-1], half))
    is_fat = (fat.lengths <= longest) & (fat.distances(box) < 0) & (fat.lengths < 2 * fat.shapes.min(axis=1))
    found = [fat.cells(piece) for piece in np.flatnonzero(is_fat)[:MAX_MARKS]]
    if not found:
        tinted = np.bincount(pieces.labels[tint], minlength=len(pieces.areas) + 1)[1:]
        fits = (pieces.lengths < widths.corridor) & (4 * pieces.shapes.min(axis=1) >= widths.corridor)
        is_post = (pieces.shapes == widths.wall).all(axis=1)
        is_clear = fits & ~is_post & (3 * tinted > pieces.areas) & (pieces.distances(box) < 0)
        found = [pieces.cells(piece) for piece in np.flatnonzero(is_clear)[:MAX_MARKS]]
    if not found and counts.sum() == is_small.sum() <= 4:
        return [Mark(patches.cells(piece), is_like_wall=True) for piece in np.flatnonzero(counts)]
    return [Mark(cells, is_like_wall=False) for cells in found]


def _bridges(hidden: Mask, ink: Mask, widths: Gauge) -> Mask:
    """The hidden stretches of rows that have ink at both ends and are too short to be a way through."""
    places = np.arange(hidden.shape[1])
    before = np.maximum.accumulate(np.where(hidden, 0, places), axis=1)
    after = np.minimum.accumulate(np.where(hidden, places[-1], places)[:, ::-1], axis=1)[:, ::-1]
    is_held = np.take_along_axis(ink, before, axis=1) & np.take_along_axis(ink, after, axis=1)
    bridges: Mask = hidden & is_held & (after - before < 0.8 * widths.corridor)
    return bridges
