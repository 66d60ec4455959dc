"""Reads pictures made of square blocks in two tones, by shrinking each block to one pixel."""

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.decode import Pixels
from gridway.formats.image.ends import EndCandidates
from gridway.formats.image.marks import LUMA, SHADE_TOLERANCE, VIVID
from gridway.formats.image.masks import Widths, bounds, dilate, label, middle
from gridway.formats.image.open_map import read_open_map
from gridway.formats.image.outline import gaps_in_sides
from gridway.formats.image.patches import SOFT_EDGE_WIDTH, coloured_patches
from gridway.formats.image.reading import PictureReading
from gridway.formats.image.shade import Shade
from gridway.formats.image.two_colour import read_exact_pixels

# Any picture consists of one-pixel blocks, so those are accepted only up to this many per side.
FEW_BLOCKS = 32
# JPEG changes a pixel by less than this fraction of the difference between the two tones.
MAX_NOISE = 0.35
# A picture in flat colours has at most this many levels of saturation.
FLAT_TINTS = 6
FEW_GREYS = 24
HUE_COLOURS = {"green": (0, 255, 0), "red": (255, 0, 0)}
NAMED_COLOUR = (0, 128, 255)


def read_blocks(picture: Pixels, given: Ints, named: list[Mask], shade: Shade | None) -> PictureReading | None:
    """Read a picture of blocks that has a simple outer wall or none. Return None for any other picture."""
    patches = coloured_patches(picture)
    marks = [*patches.values(), *(patch for patch in named if not any((patch & p).any() for p in patches.values()))]
    is_marked = np.logical_or.reduce([np.zeros(picture.shape[:2], bool), *marks])
    is_small = max(is_marked.shape) <= FEW_BLOCKS
    is_unmarked = ~(dilate(is_marked, SOFT_EDGE_WIDTH) if any(mark.sum() > 1 for mark in marks) else is_marked)
    is_light = _light_pixels(picture, is_unmarked)
    may_hide_marks = is_small and len(given) < 2 and is_marked.sum() <= len(marks)
    if may_hide_marks and (_has_smeared_marks(picture, is_marked) or (is_light is None and _is_noisy(picture))):
        # The gaps may not be the ends, and the marks cannot be located, so the user must give the ends.
        return read_open_map(picture, given, named, shade)._replace(ends=EndCandidates([], {}, Widths(1, 1), False))
    if is_light is None:
        return None
    side = _block_side(is_light, is_unmarked)
    if (side == 1 and not is_small) or any(not 0.5 < mark.sum() / side**2 < 1.6 for mark in marks):
        return None
    light = is_light[side // 2 :: side, side // 2 :: side]
    cells = light * np.uint8(255)
    places = [middle(np.argwhere(mark)) // side for mark in marks]
    if marks:
        cells = np.dstack([cells] * 3)
    for hue, place in zip(patches, places, strict=False):
        cells[*place] = HUE_COLOURS[hue]
    named_cells = [np.zeros_like(light) for _ in places[len(patches) :]]
    for named_cell, place in zip(named_cells, places[len(patches) :], strict=True):
        named_cell[*place], cells[*place] = True, NAMED_COLOUR
    ends = given // side
    reading = read_exact_pixels(cells, ends, named_cells, shade)
    if reading is None and _is_open(light):
        reading = read_open_map(cells, ends, named_cells, shade)
    return reading and _enlarged(reading, side)


def _has_smeared_marks(picture: Pixels, is_marked: Mask) -> bool:
    """Return whether a grey picture has a little colour that fades out, as marks of a pixel do in a JPEG."""
    tints = np.ptp(np.atleast_3d(picture), axis=2)
    return bool(np.median(tints) < SHADE_TOLERANCE and len(np.unique(tints[~is_marked])) > FLAT_TINTS)


def _is_noisy(picture: Pixels) -> bool:
    """Return whether there are many shades, or many for so few pixels."""
    return len(np.unique(picture)) > min(FEW_GREYS, picture.size // 4)


def _light_pixels(picture: Pixels, is_unmarked: Mask) -> Mask | None:
    """Return the light pixels, or None unless the unmarked pixels have exactly two tones."""
    grey = picture if picture.ndim == 2 else picture @ LUMA.astype(np.float32)
    levels = grey[is_unmarked]
    if levels.size == 0 or np.ptp(levels) < VIVID:
        return None
    is_light: Mask = grey > (float(levels.min()) + float(levels.max())) / 2
    noise = MAX_NOISE * float(np.ptp(levels))
    for tone in (picture[is_unmarked & is_light], picture[is_unmarked & ~is_light]):
        spread = np.ptp(tone, axis=0).max()
        if spread > noise or (spread > SHADE_TOLERANCE / 2 and _is_flat(tone)):
            return None
    return is_light


def _is_flat(pixels: Pixels) -> bool:
    """Return whether there are a few distinct shades. Noise gives many shades or, in a tiny picture, isolated ones."""
    counts = np.unique(pixels, return_counts=True)[1]
    return len(counts) < 10 and bool(np.count_nonzero(counts == 1) < 3)


def _block_side(is_light: Mask, is_unmarked: Mask) -> int:
    """Return the greatest common divisor of the picture's sides and the position of every change of tone."""
    changes = [
        np.flatnonzero(((tone[1:] != tone[:-1]) & bare[1:] & bare[:-1]).any(axis=1)) + 1
        for tone, bare in ((is_light, is_unmarked), (is_light.T, is_unmarked.T))
    ]
    return int(np.gcd.reduce(np.concatenate([is_light.shape, *changes])))


def _is_open(light: Mask) -> bool:
    """Return whether there are few blocks or no margin, and neither tone encloses much of the other."""
    boxes = [bounds(light), bounds(~light)]
    for walls, box in zip((light, ~light), boxes, strict=True):
        if box is None or (max(light.shape) > FEW_BLOCKS and box.shape != light.shape):
            return False
        gaps, regions = gaps_in_sides(walls, box), label(~walls[box.slices])
        if gaps is not None and len(gaps) <= 4 and min(box.shape) > 7:
            is_edge = box.shape == light.shape
            if np.bincount(regions.ravel())[1:].max(initial=0) > regions.size / (3 if is_edge else 5):
                return False
    return True


def _enlarged(reading: PictureReading, side: int) -> PictureReading:
    ink, walls = (mask.repeat(side, 0).repeat(side, 1) for mask in (reading.ink, reading.walls))
    gaps, marks, widths, has_outer_wall = reading.ends
    box, block = bounds(~walls), np.argwhere(np.ones((side, side)))
    # A gap is the outermost line of its blocks.
    pixels = [(gap[:, None] * side + block).reshape(-1, 2) for gap in gaps]
    gaps = [_outermost(gap, box[:2], box[2:]) for gap in pixels] if box else []
    marks = {hue: [cell * side + (side - 1) // 2 for cell in cells] for hue, cells in marks.items()}
    return PictureReading(
        ink, walls, EndCandidates(gaps, marks, Widths(widths.corridor * side, widths.wall * side), has_outer_wall)
    )


def _outermost(pixels: Ints, first: tuple[int, ...], stop: tuple[int, ...]) -> Ints:
    is_edge = (pixels == first) | (pixels + 1 == stop)
    lines = [pixels[is_edge[:, axis]] for axis in (0, 1)]
    return max(lines, key=len) if is_edge.any() else pixels
