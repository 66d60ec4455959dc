"""Pictures with no outer wall: maps of obstacles, whose floor runs to the edge and whose gaps mean nothing."""

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.decode import Pixels
from gridway.formats.image.ends import Ends
from gridway.formats.image.ink import commonest_colour, obstacles
from gridway.formats.image.marks import HUES, LUMA, erase, find_marks
from gridway.formats.image.masks import Box, Pieces, gauge, label, middle
from gridway.formats.image.outline import plain_gaps
from gridway.formats.image.patches import coloured_patches, painted_over
from gridway.formats.image.reading import Reading
from gridway.formats.image.shade import Shade, either_shade

# With no other sign, dark is the floor only if it covers this much, and the light is in scraps.
MOSTLY = 2 / 3


def read_open_map(picture: Pixels, given: Ints, named: list[Mask], shade: Shade | None) -> Reading:
    """`given` holds the ends that a user put on bare floor, and `named` the marks under the others."""
    patches = coloured_patches(picture)
    covered = [*patches.values(), *named]
    floor = _floor(picture, given, covered, shade)
    bare = painted_over(picture, covered, floor)
    ink = obstacles(bare, floor)
    widths = gauge(ink)
    marks = {hue: [middle(np.argwhere(patch))] for hue, patch in patches.items()}
    if len(marks) < len(HUES) and ink.any() and widths.corridor > 3 and picture.ndim == 3:
        # A mark may be among obstacles of its own hue.
        pieces, whole = Pieces(ink), Box(0, 0, *ink.shape)
        for hue, found in find_marks(bare, ink, pieces, whole, widths).items():
            for mark in found:
                if hue not in patches and not mark.is_like_wall and len(mark.cells) >= 4 * widths.corridor:
                    erase(mark, bare, floor, ink, pieces, whole, widths)
                    marks.setdefault(hue, []).append(middle(mark.cells))
    for cells in marks.values():
        ink[*np.transpose(cells)] = False
    return Reading(ink, ink.copy(), Ends([], marks, widths, has_outer_wall=False))


def _floor(picture: Pixels, given: Ints, marks: list[Mask], shade: Shade | None) -> Ints:
    """The floor's colour. It is the light one, unless the dark one is commoner and something else bears that out."""
    is_bare = ~np.logical_or.reduce([np.zeros(picture.shape[:2], bool), *marks])
    grey = picture if picture.ndim == 2 else picture @ LUMA.astype(np.float32)
    darkest, lightest = float(grey[is_bare].min()), float(grey[is_bare].max())
    is_light = grey >= (darkest + lightest) / 2
    dark, light = is_bare & ~is_light, is_bare & is_light
    if shade is None and dark.sum() > light.sum():
        seen = given[is_bare[*given.T]]
        if len(seen):
            # Ends that are on a dark frame have more likely been misplaced.
            gaps = plain_gaps(~light, Box(0, 0, *dark.shape))
            is_frame = gaps is not None and sum(map(len, gaps)) <= 2
            shade = "light" if dark[*seen.T].all() and not is_frame else "dark"
        elif dark.mean() >= MOSTLY and 2 * np.bincount(label(light)[light]).max() < light.sum():
            shade = "light"
        elif len(marks) > 1:
            raise either_shade()
    side = dark if shade == "light" and dark.any() else light
    return commonest_colour(picture[side])
