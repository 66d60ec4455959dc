"""Marks that are told by their colour alone, with no help from the walls round them."""

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.decode import Pixels
from gridway.formats.image.ink import ALIKE, contrast_with
from gridway.formats.image.marks import LUMA, OTHER_SHADE, VIVID, hues_of
from gridway.formats.image.masks import Box, Pieces, bounds, grow, label

# JPEG keeps a hue for each 2×2 pixels, so a patch with fewer pixels than this has lost its place.
MIN_SOFT_PATCH = 12
# How far a patch's soft edge reaches, in pixels.
FRINGE = 2
# JPEG smears hue but keeps brightness, so hue counts for this much in telling colours apart.
HUE_WEIGHT = 0.25
# A colour that is found in more places than this is the colour of some walls.
MAX_TWINS = 4


def named_patches(picture: Pixels, given: Ints, floors: list[Ints]) -> list[Mask]:
    """The marks under the ends that a user gave, if their colours are found almost nowhere else."""
    channels = np.atleast_3d(picture)
    patches = []
    for colour in np.unique(channels[*given.T], axis=0).astype(np.int16):
        if abs(colour - floors[0]).max() <= ALIKE:
            continue
        alike = abs(channels - colour).max(axis=2) <= OTHER_SHADE
        regions = label(alike, "king")
        named = [regions == region for region in np.unique(regions[*given.T]) if region]
        rest = channels[~grow(alike, FRINGE)]
        # The only thing drawn is an obstacle, and a speck of grey is the edge of a wall.
        is_colourful = np.ptp(colour) > VIVID
        stands_out = is_colourful or (rest.size and np.ptp(rest, axis=0).max() > VIVID and colour.max() > VIVID)
        share = sum(patch.sum() for patch in named) / alike.sum()
        # Where the walls are plainly of another colour, a mark may have any shape, and a few twins.
        drawn = np.count_nonzero(contrast_with(picture, floors[0]) > OTHER_SHADE)
        if is_colourful and share >= 1 / MAX_TWINS and 3 * alike.sum() <= drawn:
            patches += [patch for patch in named if _is_small(patch)]
        elif stands_out and share > 1 / 2:
            patches += [patch for patch in named if _is_blob(patch)]
    return patches


def coloured_patches(picture: Pixels) -> dict[str, Mask]:
    """The green blob and the red one, where a hue is found in just one place."""
    if picture.ndim == 2:
        return {}
    leads, tints = hues_of(picture)
    patches = {}
    for hue, tint in tints.items():
        if not tint.any():
            continue
        lead = leads[hue]
        pieces = Pieces(tint & (lead > lead[tint].max() // 2))
        patch = pieces.mask(6 * pieces.areas >= pieces.areas.max())
        is_flat = np.ptp(lead[patch]) == 0 and np.count_nonzero(grow(patch, 1) & (lead > ALIKE // 4)) == patch.sum()
        is_sure = is_flat or (patch.sum() >= MIN_SOFT_PATCH and lead[patch].max() > VIVID)
        if is_sure and np.count_nonzero(6 * pieces.areas >= pieces.areas.max()) == 1 and _is_blob(patch):
            patches[hue] = patch
    return patches


def painted_over(picture: Pixels, patches: list[Mask], floor: Ints) -> Pixels:
    """The picture with floor in place of some patches and their soft edges."""
    if not patches:
        return picture
    channels = np.atleast_3d(picture).copy()
    around = channels[~grow(np.logical_or.reduce(patches), FRINGE)]
    contrast = abs(around - floor.astype(np.int16)).max(axis=1)
    walls = around[contrast > max(contrast.max(initial=0) // 2, ALIKE)]
    for patch in patches:
        near = grow(patch, FRINGE)
        shifts, own = _seen(channels[near] - floor), _seen(np.median(channels[patch], axis=0) - floor)
        blend = (shifts @ own / max(float(own @ own), 1)).clip(0, 1)
        misses = np.linalg.norm(shifts - blend[:, None] * own, axis=1)
        is_own = (misses < OTHER_SHADE) | patch[near]
        if len(walls):
            is_own &= misses <= np.linalg.norm(shifts - _seen(np.median(walls, axis=0) - floor), axis=1)
        near[near] = is_own
        channels[near] = floor
    return channels.reshape(picture.shape)


def _seen(shifts: Ints) -> Ints:
    """Differences of colour, with their hue toned down."""
    brightness = (shifts @ LUMA)[..., None] if shifts.shape[-1] == len(LUMA) else shifts
    toned: Ints = (brightness + HUE_WEIGHT * (shifts - brightness)) / np.sqrt(shifts.shape[-1])
    return toned


def _is_small(patch: Mask) -> bool:
    return bool(2 * max((bounds(patch) or Box(0, 0, 0, 0)).shape) <= max(patch.shape))


def _is_blob(patch: Mask) -> bool:
    """Whether a patch is small and plump, unlike a stretch of wall."""
    box = bounds(patch) or Box(0, 0, 0, 0)
    short, long = sorted(box.shape)
    return bool(long <= 2 * short and _is_small(patch) and 5 * patch.sum() >= 2 * short * long)
