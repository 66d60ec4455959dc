"""Finds marks by their colour alone, without using the walls around them."""

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.decode import Pixels
from gridway.formats.image.ink import COLOUR_TOLERANCE, contrast_with
from gridway.formats.image.marks import LUMA, SHADE_TOLERANCE, VIVID, hues_of
from gridway.formats.image.masks import Box, Components, bounds, dilate, label

# JPEG stores one hue per 2×2 pixels, so a patch with fewer pixels than this cannot be located.
MIN_SOFT_PATCH = 12
# How far a patch's soft edge reaches, in pixels.
SOFT_EDGE_WIDTH = 2
# JPEG smears hue but keeps brightness, so hue has only this weight when colours are compared.
HUE_WEIGHT = 0.25
# A colour that is found in more places than this is the colour of some walls.
MAX_SAME_COLOUR_MARKS = 4


def named_patches(picture: Pixels, given: Ints, floors: list[Ints]) -> list[Mask]:
    """The marks under the ends that a user gave, if their colours are found almost nowhere else."""
    channels = np.atleast_3d(picture)
    patches = []
    for colour in np.unique(channels[*given.T], axis=0).astype(np.int16):
        if abs(colour - floors[0]).max() <= COLOUR_TOLERANCE:
            continue
        alike = abs(channels - colour).max(axis=2) <= SHADE_TOLERANCE
        regions = label(alike, "king")
        named = [regions == region for region in np.unique(regions[*given.T]) if region]
        rest = channels[~dilate(alike, SOFT_EDGE_WIDTH)]
        # If nothing else is drawn, the patch is an obstacle. A grey speck is the edge of a wall.
        is_colourful = np.ptp(colour) > VIVID
        stands_out = is_colourful or (rest.size and np.ptp(rest, axis=0).max() > VIVID and colour.max() > VIVID)
        share = sum(patch.sum() for patch in named) / alike.sum()
        # If the walls clearly have another colour, a mark may have any shape, and a few others may share its colour.
        drawn = np.count_nonzero(contrast_with(picture, floors[0]) > SHADE_TOLERANCE)
        if is_colourful and share >= 1 / MAX_SAME_COLOUR_MARKS and 3 * alike.sum() <= drawn:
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
        components = Components(tint & (lead > lead[tint].max() // 2))
        patch = components.mask(6 * components.areas >= components.areas.max())
        is_flat = (
            np.ptp(lead[patch]) == 0
            and np.count_nonzero(dilate(patch, 1) & (lead > COLOUR_TOLERANCE // 4)) == patch.sum()
        )
        is_sure = is_flat or (patch.sum() >= MIN_SOFT_PATCH and lead[patch].max() > VIVID)
        if is_sure and np.count_nonzero(6 * components.areas >= components.areas.max()) == 1 and _is_blob(patch):
            patches[hue] = patch
    return patches


def painted_over(picture: Pixels, patches: list[Mask], floor: Ints) -> Pixels:
    """The picture with floor in place of some patches and their soft edges."""
    if not patches:
        return picture
    channels = np.atleast_3d(picture).copy()
    around = channels[~dilate(np.logical_or.reduce(patches), SOFT_EDGE_WIDTH)]
    contrast = abs(around - floor.astype(np.int16)).max(axis=1)
    walls = around[contrast > max(contrast.max(initial=0) // 2, COLOUR_TOLERANCE)]
    for patch in patches:
        near = dilate(patch, SOFT_EDGE_WIDTH)
        shifts, own = _hue_weighted(channels[near] - floor), _hue_weighted(np.median(channels[patch], axis=0) - floor)
        blend = (shifts @ own / max(float(own @ own), 1)).clip(0, 1)
        residuals = np.linalg.norm(shifts - blend[:, None] * own, axis=1)
        is_own = (residuals < SHADE_TOLERANCE) | patch[near]
        if len(walls):
            is_own &= residuals <= np.linalg.norm(shifts - _hue_weighted(np.median(walls, axis=0) - floor), axis=1)
        near[near] = is_own
        channels[near] = floor
    return channels.reshape(picture.shape)


def _hue_weighted(shifts: Ints) -> Ints:
    """Return colour differences with their hue scaled by `HUE_WEIGHT`."""
    brightness = (shifts @ LUMA)[..., None] if shifts.shape[-1] == len(LUMA) else shifts
    toned: Ints = (brightness + HUE_WEIGHT * (shifts - brightness)) / np.sqrt(shifts.shape[-1])
    return toned


def _is_small(patch: Mask) -> bool:
    return bool(2 * max((bounds(patch) or Box(0, 0, 0, 0)).shape) <= max(patch.shape))


def _is_blob(patch: Mask) -> bool:
    """Return whether a patch is small and compact, unlike a piece of wall."""
    box = bounds(patch) or Box(0, 0, 0, 0)
    short, long = sorted(box.shape)
    return bool(long <= 2 * short and _is_small(patch) and 5 * patch.sum() >= 2 * short * long)
