"""Detects when walls and floor may be swapped: an open floor around obstacles can look like a thick outer wall."""

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.masks import SAMPLED_LINES, bounds, label
from gridway.formats.image.reading import PictureReading

# Ink that covers no more of its box than this is not suspected of being the floor.
MAX_INK = 0.55
# Half of a drawn outer wall is within this multiple of its thinnest part.
MAX_THICKNESS_RATIO = 1.5
# The two gaps of a maze differ in width by no more than this factor.
MAX_GAP_RATIO = 2


def may_be_negative(reading: PictureReading, start: Ints, exits: Ints) -> bool:
    """Return whether the walls are an irregular mass, and the ends do not confirm that the rest is the floor."""
    ink, gaps = reading.ink, reading.ends.gaps
    if not reading.ends.has_outer_wall or (box := bounds(ink)) is None:
        return False
    is_closed_at_edge = box.shape == ink.shape and not gaps
    if is_closed_at_edge or ink[box.slices].mean() <= MAX_INK or _has_even_rim(ink[box.slices]):
        return False
    regions = label(~reading.walls)
    end_regions = regions[*np.vstack([start, exits]).T]
    are_disconnected = len(set(end_regions.tolist())) > 1
    if len(gaps) == 2 and not any(reading.ends.marks.values()):
        narrow, wide = sorted(map(len, gaps))
        return are_disconnected or wide > MAX_GAP_RATIO * narrow
    # A mark inside the ink becomes an island of floor, no larger than itself.
    return are_disconnected and bool(np.bincount(regions.ravel())[end_regions].min() <= reading.ends.widths.corridor**2)


def _has_even_rim(ink: Mask) -> bool:
    """Return whether the first run of ink, seen from each of the four sides, has mostly one thickness."""
    depths = []
    for side in (ink, ink.T, ink[::-1].T, ink[:, ::-1]):
        lines = side[:: len(side) // SAMPLED_LINES | 1]
        is_first_run = lines & (np.cumsum(np.diff(lines, prepend=False), axis=1) == 1)
        depths.append(is_first_run.sum(axis=1)[lines.any(axis=1)])
    thinnest, usual = np.quantile(np.concatenate(depths), (0.05, 0.5))
    return bool(usual <= MAX_THICKNESS_RATIO * thinnest)
