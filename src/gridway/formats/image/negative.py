"""Noticing a reading that may be in negative: an open floor round some obstacles, taken for a thick outer wall."""

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.masks import SAMPLED_LINES, bounds, label
from gridway.formats.image.reading import Reading

# Ink that covers no more of its box than this is not suspected of being the floor.
MAX_INK = 0.55
# Half of a drawn outer wall is within this multiple of its thinnest part.
EVEN = 1.5
# The two gaps of a maze differ in width by no more than this factor.
ALIKE_GAPS = 2


def may_be_negative(reading: Reading, start: Ints, exits: Ints) -> bool:
    """Whether the walls are a shapeless mass, and the ends do not bear out that what is left is the floor."""
    ink, gaps = reading.ink, reading.ends.gaps
    if not reading.ends.has_outer_wall or (box := bounds(ink)) is None:
        return False
    is_shut_at_edge = box.shape == ink.shape and not gaps
    if is_shut_at_edge or ink[box.slices].mean() <= MAX_INK or _has_even_rim(ink[box.slices]):
        return False
    regions = label(~reading.walls)
    homes = regions[*np.vstack([start, exits]).T]
    is_parted = len(set(homes.tolist())) > 1
    if len(gaps) == 2 and not any(reading.ends.marks.values()):
        narrow, wide = sorted(map(len, gaps))
        return is_parted or wide > ALIKE_GAPS * narrow
    # A mark that stands in the ink is an island of floor, no larger than itself.
    return is_parted and bool(np.bincount(regions.ravel())[homes].min() <= reading.ends.widths.corridor**2)


def _has_even_rim(ink: Mask) -> bool:
    """Whether the ink that is met first, coming in from the four sides, is mostly of one thickness."""
    depths = []
    for side in (ink, ink.T, ink[::-1].T, ink[:, ::-1]):
        lines = side[:: len(side) // SAMPLED_LINES | 1]
        is_first_run = lines & (np.cumsum(np.diff(lines, prepend=False), axis=1) == 1)
        depths.append(is_first_run.sum(axis=1)[lines.any(axis=1)])
    thinnest, usual = np.quantile(np.concatenate(depths), (0.05, 0.5))
    return bool(usual <= EVEN * thinnest)
