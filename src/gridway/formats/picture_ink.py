"""Telling what is drawn from the floor that it is drawn on."""

from collections.abc import Iterator

import numpy as np

from gridway.core.numbers import Ints, Mask
from gridway.formats.picture_pixels import Pixels
from gridway.formats.picture_shapes import gauge

SAMPLES = 8192
# Colours are alike when no channel differs by more than this.
ALIKE = 24


def flatten(colours: Pixels, opacity: Pixels | None) -> Pixels:
    """Lay a transparent picture on a backdrop against which its walls show."""
    if opacity is None:
        return colours
    rows, cols = _spread(opacity.shape)
    is_solid = opacity[rows, cols] >= max(opacity.max() // 2, 1)
    solid = _channels(colours)[rows, cols][is_solid].astype(int)
    backdrop = np.array([255])
    if len(solid):
        centre = np.array([rows[is_solid].mean(), cols[is_solid].mean()])
        is_central = (abs(rows - centre[0]) <= rows[is_solid].std()) & (abs(cols - centre[1]) <= cols[is_solid].std())
        if is_central.any() and is_solid[is_central].mean() > 0.95:
            backdrop = _common_colours(solid)[0]  # Only the margin is clear.
        else:
            backdrop[0] = min((255, 0, 128), key=lambda grey: round((abs(solid - grey).max(axis=1) < 64).mean(), 2))
    alpha = opacity[..., None].astype(np.uint16)
    mixed = (_channels(colours) * alpha + backdrop.astype(np.uint16) * (255 - alpha)) // 255
    return mixed.astype(np.uint8).reshape(colours.shape)


def floor_colours(picture: Pixels) -> list[Ints]:
    """The colours that cover enough of the picture to be its floor, lightest first."""
    rows, cols = _spread(picture.shape)
    sample = _channels(picture)[rows, cols].astype(int)
    colours = _common_colours(sample)
    # A wide margin would hide the others, so look again at just the part that differs from it.
    is_drawn = abs(sample - colours[0]).max(axis=1) > ALIKE
    if is_drawn.any():
        top, bottom, left, right = (
            rows[is_drawn].min(),
            rows[is_drawn].max(),
            cols[is_drawn].min(),
            cols[is_drawn].max(),
        )
        inner = _common_colours(sample[(rows >= top) & (rows <= bottom) & (cols >= left) & (cols <= right)])
        colours += [new for new in inner if all(abs(new - old).max() > ALIKE for old in colours)]
    return sorted(colours, key=lambda colour: -colour.sum())


def inks(picture: Pixels, floor: Ints) -> Iterator[Mask]:
    """What differs from the floor: first with faint lines and then, in case those are no walls, without.

    Too much ink shows, since it breaks the floor into bits. Too little would let a route through a wall unseen.
    """
    contrast = _contrast(picture, floor)
    strong = _strong_contrast(contrast)
    sample = contrast[_spread(contrast.shape)]
    tally = np.sort(np.bincount(sample)[1:])
    is_soft = 4 * tally[:-10].sum() > tally.sum()
    faint = min(ALIKE, strong / 2)
    if is_soft:
        corridor = gauge(contrast > 0.4 * strong).corridor
        if corridor > 3:
            contrast = _contrast(picture, _shading(picture, floor, sample < 0.4 * strong))
            sample = contrast[_spread(contrast.shape)]
        noise = 4 * float(np.median(np.append(sample[sample < 0.4 * strong], 0)))
        # Narrow corridors have no room for the blur and ringing round their walls.
        faint = max(strong * float(np.interp(corridor, (2, 4, 6), (0.45, 0.22, 0.16))), min(noise + 10, strong / 2))
    yield contrast > int(faint)
    for level in (0.3 * strong, 0.5 * strong):
        if level > faint and ((sample > faint) & (sample <= level)).any():
            yield contrast > int(level)
            faint = level


def _channels(picture: Pixels) -> Pixels:
    return picture.reshape(*picture.shape[:2], -1)


def _spread(shape: tuple[int, ...]) -> tuple[Ints, Ints]:
    """Pixels spread evenly, by irrational steps so that they fall in with no maze's rhythm."""
    steps = np.arange(SAMPLES)
    return (steps * 0.7548776662 % 1 * shape[0]).astype(int), (steps * 0.5698402910 % 1 * shape[1]).astype(int)


def _common_colours(sample: Ints) -> list[Ints]:
    """The commonest colour, and up to two more that are common."""
    colours: list[Ints] = []
    least = len(sample) / 8
    while len(sample) and len(colours) < 3:
        bins = (sample // 16) @ (16 ** np.arange(sample.shape[1]))
        alike = np.sort(sample[bins == np.bincount(bins).argmax()], axis=0)
        colour = alike[len(alike) // 2]
        is_alike = abs(sample - colour).max(axis=1) <= ALIKE
        if colours and is_alike.sum() < least:
            break
        colours.append(colour)
        sample = sample[~is_alike]
    return colours


def _contrast(picture: Pixels, floor: Ints | Pixels) -> Pixels:
    """Each pixel's greatest difference from the floor in any channel."""
    channels, floor = _channels(picture), floor.astype(np.uint8)
    contrast = np.zeros(picture.shape[:2], np.uint8)
    for channel in range(channels.shape[2]):
        values, level = np.ascontiguousarray(channels[..., channel]), floor[..., channel]
        np.maximum(contrast, np.maximum(values, level) - np.minimum(values, level), out=contrast)
    return contrast


def _strong_contrast(contrast: Pixels) -> float:
    """The contrast of the boldest walls."""
    sample = contrast[_spread(contrast.shape)]
    drawn = np.sort(sample[sample > max(sample.max() // 4, ALIKE // 2)])
    return float(drawn[len(drawn) * 9 // 10]) if len(drawn) else 255.0


def _shading(picture: Pixels, floor: Ints, is_floor: Mask) -> Ints | Pixels:
    """The floor's colour at each pixel, as a smooth surface through the sampled ones: scans are unevenly lit."""
    height, width = picture.shape[:2]
    rows, cols = _spread(picture.shape)
    sample = _channels(picture)[rows, cols]
    down, across = np.vander(np.linspace(-1, 1, height), 3), np.vander(np.linspace(-1, 1, width), 3)
    terms = (down[rows, :, None] * across[cols, None, :]).reshape(-1, 9)
    misses = abs(sample - floor).max(axis=1)
    if is_floor.sum() < 100:
        return floor
    for _ in range(5):
        is_floor = misses <= 2 * np.median(misses[is_floor]) + 4
        weights = np.linalg.lstsq(terms[is_floor], sample[is_floor])[0]
        misses = abs(terms @ weights - sample).max(axis=1)
    if abs(terms[is_floor] @ weights - floor).max() < ALIKE / 2:
        return floor
    surfaces = [(down @ channel.reshape(3, 3) @ across.T).clip(0, 255).astype(np.uint8) for channel in weights.T]
    return np.stack(surfaces, axis=-1)
