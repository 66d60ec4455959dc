"""Reads pictures with no outer wall as maps of obstacles. The floor runs to the edge, and there are no gaps."""

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.decode import Pixels
from gridway.formats.image.ends import EndCandidates
from gridway.formats.image.ink import most_common_colour, obstacles
from gridway.formats.image.marks import HUES, LUMA, erase, find_marks
from gridway.formats.image.masks import Box, Components, label, measure_widths, middle
from gridway.formats.image.outline import gaps_in_sides
from gridway.formats.image.patches import coloured_patches, painted_over
from gridway.formats.image.reading import PictureReading
from gridway.formats.image.shade import Shade, ambiguous_shade_error

# With no other evidence, dark is the floor only if it covers this fraction and the light is in fragments.
MIN_DARK_FLOOR = 2 / 3


def read_open_map(picture: Pixels, given: Ints, named: list[Mask], shade: Shade | None) -> PictureReading:
    """Read a map of obstacles.

    `given` holds the user's ends on unmarked floor, and `named` the marks under the user's other ends.
    """
    patches = coloured_patches(picture)
    covered = [*patches.values(), *named]
    floor = _floor(picture, given, covered, shade)
    unmarked = painted_over(picture, covered, floor)
    ink = obstacles(unmarked, floor)
    widths = measure_widths(ink)
    marks = {hue: [middle(np.argwhere(patch))] for hue, patch in patches.items()}
    if len(marks) < len(HUES) and ink.any() and widths.corridor > 3 and picture.ndim == 3:
        # A mark may be among obstacles of its own hue.
        components, whole = Components(ink), Box(0, 0, *ink.shape)
        for hue, found in find_marks(unmarked, ink, components, whole, widths).items():
            for mark in found:
                if hue not in patches and not mark.is_like_wall and len(mark.cells) >= 4 * widths.corridor:
                    erase(mark, unmarked, floor, ink, components, whole, widths)
                    marks.setdefault(hue, []).append(middle(mark.cells))
    for cells in marks.values():
        ink[*np.transpose(cells)] = False
    return PictureReading(ink, ink.copy(), EndCandidates([], marks, widths, has_outer_wall=False))


def _floor(picture: Pixels, given: Ints, marks: list[Mask], shade: Shade | None) -> Ints:
    """Return the floor's colour: the light one, unless dark is more common and other evidence says that it is floor."""
    is_unmarked = ~np.logical_or.reduce([np.zeros(picture.shape[:2], bool), *marks])
    grey = picture if picture.ndim == 2 else picture @ LUMA.astype(np.float32)
    darkest, lightest = float(grey[is_unmarked].min()), float(grey[is_unmarked].max())
    is_light = grey >= (darkest + lightest) / 2
    dark, light = is_unmarked & ~is_light, is_unmarked & is_light
    if shade is None and dark.sum() > light.sum():
        seen = given[is_unmarked[*given.T]]
        if len(seen):
            # Ends on a dark frame are more likely a mistake by the user.
            gaps = gaps_in_sides(~light, Box(0, 0, *dark.shape))
            is_frame = gaps is not None and sum(map(len, gaps)) <= 2
            shade = "light" if dark[*seen.T].all() and not is_frame else "dark"
        elif dark.mean() >= MIN_DARK_FLOOR and 2 * np.bincount(label(light)[light]).max() < light.sum():
            shade = "light"
        elif len(marks) > 1:
            raise ambiguous_shade_error()
    side = dark if shade == "light" and dark.any() else light
    return most_common_colour(picture[side])
