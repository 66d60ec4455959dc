"""Separates the ink of a picture from its floor, allowing for blur, JPEG noise and uneven light."""

from collections.abc import Iterator

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.decode import Pixels
from gridway.formats.image.marks import LUMA
from gridway.formats.image.masks import SAMPLED_LINES, Components, Widths, dilate, measure_widths

SAMPLES = 8192
# Colours are alike when no channel differs by more than this.
COLOUR_TOLERANCE = 24
# JPEG tints the floor beside a wall by no more than about this.
MAX_BLEED = 50
# In pixels.
MAX_SPECK_AREA = 8


def flatten(colours: Pixels, opacity: Pixels | None) -> Pixels:
    """Blend a transparent picture with a background (white, black, grey or its own colour) that shows its walls."""
    if opacity is None:
        return colours
    rows, cols = _sample_pixels(opacity.shape)
    is_solid = opacity[rows, cols] >= max(opacity.max() // 2, 1)
    solid = _channels(colours)[rows, cols][is_solid].astype(int)
    backdrop = np.array([255])
    if len(solid):
        centre = np.array([rows[is_solid].mean(), cols[is_solid].mean()])
        is_central = (abs(rows - centre[0]) <= rows[is_solid].std()) & (abs(cols - centre[1]) <= cols[is_solid].std())
        if is_central.any() and is_solid[is_central].mean() > 0.95:
            backdrop = _common_colours(solid)[0]  # Only the margin is transparent.
        else:
            backdrop[0] = min((255, 0, 128), key=lambda grey: round((abs(solid - grey).max(axis=1) < 64).mean(), 2))
    alpha = opacity[..., None].astype(np.uint16)
    mixed = (_channels(colours) * alpha + backdrop.astype(np.uint16) * (255 - alpha)) // 255
    return mixed.astype(np.uint8).reshape(colours.shape)


def thresholded(picture: Pixels, threshold: int, marks: list[Mask]) -> Pixels:
    """Make the pixels below a grey level black and the others white. Marks keep their colour."""
    grey = picture if picture.ndim == 2 else (picture @ LUMA.astype(np.float32)).round()
    plain = (grey >= threshold) * np.uint8(255)
    if marks and picture.ndim == 3:
        plain = np.dstack([plain] * 3)
    for mark in marks:
        plain[mark] = np.median(picture[mark], axis=0)
    return plain


def most_common_colour(pixels: Pixels) -> Ints:
    """Return the most common colour in a list of pixels."""
    sample = pixels[:: len(pixels) // SAMPLES | 1]
    return _common_colours(sample.reshape(len(sample), -1).astype(int))[0]


def floor_colours(picture: Pixels) -> list[Ints]:
    """The colours that cover enough of the picture to be its floor, lightest first."""
    rows, cols = _sample_pixels(picture.shape)
    sample = _channels(picture)[rows, cols].astype(int)
    colours = _common_colours(sample)
    # A wide margin would hide the others, so look again at just the part that differs from it.
    is_drawn = abs(sample - colours[0]).max(axis=1) > COLOUR_TOLERANCE
    if is_drawn.any():
        top, bottom, left, right = (
            rows[is_drawn].min(),
            rows[is_drawn].max(),
            cols[is_drawn].min(),
            cols[is_drawn].max(),
        )
        inner = _common_colours(sample[(rows >= top) & (rows <= bottom) & (cols >= left) & (cols <= right)])
        colours += [new for new in inner if all(abs(new - old).max() > COLOUR_TOLERANCE for old in colours)]
    return sorted(colours, key=lambda colour: -colour.sum())


def ink_masks(picture: Pixels, floor: Ints) -> Iterator[Mask]:
    """Yield masks of the pixels that differ from the floor: first with faint lines, and then without them.

    Too much ink is easy to detect, since it splits the floor into fragments. Too little would silently let a route
    cross a wall.
    """
    contrast = contrast_with(picture, floor)
    strong = _strong_contrast(contrast)
    sample = contrast[_sample_pixels(contrast.shape)]
    if _is_soft(sample):
        widths = measure_widths(contrast > 0.4 * strong)
        paper = _shading(picture, floor, sample < 0.4 * strong) if widths.corridor > 3 else floor
        contrast = _without_bleed(contrast_with(picture, paper), picture, paper)
        sample, strong = contrast[_sample_pixels(contrast.shape)], _strong_contrast(contrast)
        noise = 4 * float(np.median(np.append(sample[sample < 0.4 * strong], [0])))
        # Narrow corridors have no room for the blur and ringing around their walls.
        share = float(np.interp(widths.corridor, (2, 4, 6), (0.45, 0.22, 0.16)))
        faint = max(strong * share, min(noise + 10, strong / 2))
        yield _soft_ink(contrast, int(faint), strong, widths)
    else:
        faint = min(COLOUR_TOLERANCE, strong / 2)
        yield contrast > int(faint)
    for level in (0.3 * strong, 0.5 * strong):
        if level > faint and ((sample > faint) & (sample <= level)).any():
            yield contrast > int(level)
            faint = level


def obstacles(picture: Pixels, floor: Ints) -> Mask:
    """Return the pixels that differ from the floor, without JPEG specks.

    A map has no corridor width to compare specks with, so their maximum size is fixed.
    """
    ink, contrast = next(ink_masks(picture, floor)), contrast_with(picture, floor)
    if not ink.any() or not _is_soft(contrast[_sample_pixels(contrast.shape)]):
        return ink
    bold = ink & (_without_bleed(contrast, picture, floor) > 0.45 * _strong_contrast(contrast))
    pale = ink & ~dilate(bold, 1)
    if not pale.any():
        return bold
    components = Components(pale)
    return bold | (ink & dilate(components.mask(components.areas > MAX_SPECK_AREA), 1))


def _is_soft(contrasts: Pixels) -> bool:
    """Return whether there are many shades, as from blur, or several close to the floor's, as from noise."""
    tally = np.bincount(contrasts, minlength=9)[1:]
    is_noisy = np.count_nonzero(tally[:8]) > 4 and 4 * tally[:8].sum() > tally.sum()
    return bool(is_noisy or 4 * np.sort(tally)[:-10].sum() > tally.sum())


def _soft_ink(contrast: Pixels, faint: int, strong: float, widths: Widths) -> Mask:
    """Return the ink, without the blurred edges that would block narrow corridors."""
    ink = contrast > faint
    if 3 <= widths.corridor <= 7 and widths.wall >= 3:
        bold = contrast > strong / 2
        pale = ink & ~dilate(bold, 1)
        if 30 * np.count_nonzero(pale) < np.count_nonzero(bold):
            return bold | (ink & dilate(pale, 1))
    return ink


def _channels(picture: Pixels) -> Pixels:
    return picture.reshape(*picture.shape[:2], -1)


def _sample_pixels(shape: tuple[int, ...]) -> tuple[Ints, Ints]:
    """Return evenly spread sample pixels. The steps are irrational, so they never align with a maze's pattern."""
    steps = np.arange(SAMPLES)
    return (steps * 0.7548776662 % 1 * shape[0]).astype(int), (steps * 0.5698402910 % 1 * shape[1]).astype(int)


def _common_colours(sample: Ints) -> list[Ints]:
    """Return the most common colour, and up to two more that are common."""
    colours: list[Ints] = []
    minimum = len(sample) / 8
    while len(sample) and len(colours) < 3:
        bins = (sample // 16) @ (16 ** np.arange(sample.shape[1]))
        alike = np.sort(sample[bins == np.bincount(bins).argmax()], axis=0)
        colour = alike[len(alike) // 2]
        is_alike = abs(sample - colour).max(axis=1) <= COLOUR_TOLERANCE
        if colours and is_alike.sum() < minimum:
            break
        colours.append(colour)
        sample = sample[~is_alike]
    return colours


def contrast_with(picture: Pixels, floor: Ints | Pixels) -> Pixels:
    """Each pixel's greatest difference from the floor in any channel."""
    channels, floor = _channels(picture), floor.astype(np.uint8)
    contrast = np.zeros(picture.shape[:2], np.uint8)
    for channel in range(channels.shape[2]):
        values, level = np.ascontiguousarray(channels[..., channel]), floor[..., channel]
        np.maximum(contrast, np.maximum(values, level) - np.minimum(values, level), out=contrast)
    return contrast


def _without_bleed(contrast: Pixels, picture: Pixels, floor: Ints | Pixels) -> Pixels:
    """Reduce the contrast that comes from hue alone.

    JPEG smears a wall's hue over the floor, but not its brightness.
    """
    if picture.ndim == 2:
        return contrast
    weights = LUMA.astype(np.float32)
    brightness = abs(picture @ weights - floor.astype(np.uint8) @ weights)
    return np.clip(2 * brightness, contrast - np.minimum(contrast // 2, MAX_BLEED), contrast).astype(np.uint8)


def _strong_contrast(contrast: Pixels) -> float:
    """Return the contrast of the strongest walls. Each run of ink counts once, so large marks have little effect."""
    rows, cols = (side[:: len(side) // SAMPLED_LINES | 1] for side in (contrast, contrast.T))
    lines = np.concatenate([rows.ravel(), cols.ravel()])
    for minimum in (lines.max() // 4, lines.max() // 10):
        is_drawn = lines > max(minimum, COLOUR_TOLERANCE // 2)
        starts = np.flatnonzero(np.diff(is_drawn, prepend=False) & is_drawn)
        if 2 * len(starts) > len(rows) + len(cols):
            break  # With fewer runs than this, only the marks have so much contrast.
    return float(np.quantile(np.maximum.reduceat(lines, starts), 0.85)) if len(starts) else 255.0


def _shading(picture: Pixels, floor: Ints, is_floor: Mask) -> Ints | Pixels:
    """Return the floor's colour at each pixel, as a smooth surface fitted to samples. Scans are unevenly lit."""
    height, width = picture.shape[:2]
    rows, cols = _sample_pixels(picture.shape)
    sample = _channels(picture)[rows, cols]
    down, across = np.vander(np.linspace(-1, 1, height), 3), np.vander(np.linspace(-1, 1, width), 3)
    terms = (down[rows, :, None] * across[cols, None, :]).reshape(-1, 9)
    residuals = abs(sample - floor).max(axis=1)
    if is_floor.sum() < 100:
        return floor
    for _ in range(5):
        is_floor = residuals <= 2 * np.median(residuals[is_floor]) + 4
        weights = np.linalg.lstsq(terms[is_floor], sample[is_floor])[0]
        residuals = abs(terms @ weights - sample).max(axis=1)
    if abs(terms[is_floor] @ weights - floor).max() < COLOUR_TOLERANCE / 2:
        return floor
    surfaces = [(down @ channel.reshape(3, 3) @ across.T).clip(0, 255).astype(np.uint8) for channel in weights.T]
    return np.stack(surfaces, axis=-1)
