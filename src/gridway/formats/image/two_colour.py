"""Reads pictures with exactly one floor colour, one wall colour and one-pixel marks, pixel for pixel.

The walls are the colour of the outer wall. In detail:

- An unbroken dark frame within a light edge is the wall, and the edge is a margin.
- A colour on every other row and column, with marks in the rooms between, is the wall.
- A light outer wall counts if the marks lie well inside the dark, or if the picture is not small and the dark forms no
  frame.
- With no outer wall, dark is the wall, unless it covers most of the picture.

In other cases the user is asked.
"""

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.decode import Pixels
from gridway.formats.image.ends import EndCandidates
from gridway.formats.image.marks import LUMA, hues_of
from gridway.formats.image.masks import Box, Components, Widths, bounds, label, measure_widths
from gridway.formats.image.outline import gaps_in_sides, within_border
from gridway.formats.image.reading import PictureReading
from gridway.formats.image.shade import Shade, ambiguous_shade_error

MAX_COLOURS = 4
# A maze's floor covers at least this much of it.
MIN_FLOOR = 0.3
# In a picture with a shorter side than this, an outer wall or a margin may be there by chance.
SMALL_SIDE = 12


def read_exact_pixels(picture: Pixels, given: Ints, named: list[Mask], shade: Shade | None) -> PictureReading | None:
    """Read a two-colour picture, or return None if its floor or its extent is uncertain.

    `given` holds the user's ends on unmarked floor, and `named` the marks under the user's other ends.
    """
    return _read_with_two_gaps(picture, given, shade) or _read_any_layout(picture, given, named, shade)


def _read_with_two_gaps(picture: Pixels, given: Ints, shade: Shade | None) -> PictureReading | None:
    """The fast path for two greys and a rectangle with two gaps, which needs no search for regions."""
    if picture.ndim == 3:
        return None
    dark, light = picture == picture.min(), picture == picture.max()
    if np.count_nonzero(dark) + np.count_nonzero(light) != picture.size:
        return None
    for name, ink, box in (("dark", dark, bounds(dark)), ("light", light, Box(0, 0, *picture.shape))):
        gaps = gaps_in_sides(ink, box) if box and shade in (None, name) else None
        if box is None or gaps is None or len(gaps) != 2 or (len(given) and ink[*given.T].all()):
            continue
        widths = measure_widths(ink[box.slices][:256, :256])
        is_maze = all(widths.corridor / 2 <= len(gap) <= 2 * widths.corridor for gap in gaps)
        if is_maze and 1 - ink[box.slices].mean() >= MIN_FLOOR:
            return _within(ink, box, EndCandidates(gaps, {}, widths, has_outer_wall=True))
    return None


def _read_any_layout(picture: Pixels, given: Ints, named: list[Mask], shade: Shade | None) -> PictureReading | None:
    """The general case, which allows marks, any number of gaps, or no outer wall."""
    if any(patch.sum() > 1 for patch in named) or (tones := _tones(picture, named)) is None:
        return None
    dark, light, marks = tones
    marked = np.argwhere(~(dark | light))
    if shade is None and len(marked) == 2:
        if (shade := _shade_by_marks(dark, light, marked)) is None:
            raise ambiguous_shade_error()
    elif (shade := shade or _shade_by_frames(dark, light, given)) is None:
        return None
    ink, floor = (dark, light) if shade == "dark" else (light, dark)
    whole = Box(0, 0, *ink.shape)
    ends, box = np.vstack([marked, given]), bounds(ink) or whole
    gaps = _thin_gaps(ink, box) if ((ends >= box[:2]) & (ends < box[2:])).all() else None
    if gaps is None:
        # With no outer wall, the floor runs to the picture's edge, unless that is a margin.
        is_map = len(marked) == 2 or (len(ends) > 1 and measure_widths(ink).corridor <= 3)
        return (
            _within(ink, whole, EndCandidates([], marks, Widths(1, 1), False))
            if is_map and (box == whole or min(ink.shape) < SMALL_SIDE)
            else None
        )
    if len(ends) < 2 and not gaps and _margin(bounds(floor) or box, box) > 1:
        return None  # A thick frame may be a margin, into which two corridors stick out.
    if (
        len(marked) == 0
        and len(gaps) < 2
        and min(box.shape) >= SMALL_SIDE
        and within_border(ink, Components(ink)) is not None
    ):
        return None
    return _within(ink, box, EndCandidates(gaps, marks, Widths(1, 1), True))


def _within(ink: Mask, box: Box, ends: EndCandidates) -> PictureReading:
    walls = np.ones_like(ink)
    walls[box.slices] = ink[box.slices]
    return PictureReading(ink, walls, ends, is_exact=True)


def shows_its_floor(dark: Mask, light: Mask) -> bool:
    """Return whether a picture with two marks is sure to be read as a light floor within a dark wall at its edge."""
    is_framed = _thin_gaps(dark, Box(0, 0, *dark.shape)) is not None
    return is_framed and _shade_by_marks(dark, light, np.argwhere(~(dark | light))) == "dark"


def _shade_by_marks(dark: Mask, light: Mask, marks: Ints) -> Shade | None:
    """The shade of the walls around two marks, or None if it could be either."""
    dark_gaps, light_gaps = _outer_wall(dark), _outer_wall(light)
    is_amid_dark = all(not light[Box(*mark, *mark + 1).grown(1, dark.shape).slices].any() for mark in marks)
    if light_gaps is None or not _leads_through(dark, light, marks):
        box = bounds(light)
        if box and _is_in_wide_margin(light):
            if is_amid_dark and gaps_in_sides(light, box) is not None:
                return "light"
            if light_gaps is not None and dark[box.slices].mean() >= MIN_FLOOR:
                return None  # A light frame on a dark page, or a corridor all around inside a thick wall.
        is_sure = dark_gaps == [] or (dark_gaps is not None and (min(dark.shape) >= SMALL_SIDE or _is_lattice(dark)))
        # With no outer wall, dark is assumed to be obstacles, which seldom cover half of a map.
        return "dark" if is_sure or dark.mean() <= light.mean() else None
    if dark_gaps == [] and light[0, 0]:
        return None if is_amid_dark else "dark"
    if _is_lattice(dark) != _is_lattice(light):
        return "dark" if _is_lattice(dark) else "light"
    is_alone = dark_gaps is None or _is_in_wide_margin(light)
    return (
        "light" if is_amid_dark or (is_alone and min(dark.shape) >= SMALL_SIDE and dark.mean() >= MIN_FLOOR) else None
    )


def _shade_by_frames(dark: Mask, light: Mask, given: Ints) -> Shade | None:
    """Return the shade of the outer wall, or None if it is uncertain."""
    dark_gaps, light_gaps = _outer_wall(dark), _outer_wall(light)
    is_given_dark = len(given) > 0 and dark[tuple(given.T)].all()
    is_light_walled = light_gaps is not None and _is_lattice(light) and not (dark_gaps == [] and light[0, 0])
    has_ends = is_given_dark if len(given) else len(light_gaps or []) == 2 and dark_gaps is None
    is_on_dark_page = len(given) == 0 and len(light_gaps or []) == 2 and _is_in_wide_margin(light)
    if (is_light_walled and has_ends) or is_on_dark_page:
        return "light"
    if dark_gaps is None and len(given) > 1:
        # With no outer wall, the ends show the floor, if it is the greater part.
        shade: Shade = "light" if is_given_dark else "dark"
        floor = dark if is_given_dark else light
        return shade if floor[tuple(given.T)].all() and floor.mean() >= 0.5 else None
    is_in_doubt = is_given_dark or (light_gaps is not None and _is_in_wide_margin(light))
    return "dark" if dark_gaps is not None and not is_in_doubt else None


def _outer_wall(ink: Mask) -> list[Ints] | None:
    """Return the gaps in the outermost ink, or None if that is not an outer wall."""
    box = bounds(ink)
    return _thin_gaps(ink, box) if box else None


def _is_lattice(ink: Mask) -> bool:
    """Return whether every other pixel of every other row is a post, with rooms between, as in most pixel mazes."""
    part = ink[(bounds(ink) or Box(0, 0, 0, 0)).slices]
    is_odd = all(side % 2 and side > 1 for side in part.shape)
    return is_odd and bool(part[::2, ::2].all()) and bool(part[1::2, 1::2].mean() <= 0.25)


def _leads_through(floor: Mask, walls: Mask, marks: Ints) -> bool:
    """Return whether the marks lie within some walls, and lead to most of the floor there."""
    box = bounds(walls)
    if box is None or not ((marks >= box[:2]) & (marks < box[2:])).all():
        return False
    regions = label(~walls[box.slices])
    reached = np.isin(regions, regions[tuple((marks - box[:2]).T)]) & floor[box.slices]
    return bool(2 * reached.sum() > floor[box.slices].sum())


def _tones(picture: Pixels, named: list[Mask]) -> tuple[Mask, Mask, dict[str, list[Ints]]] | None:
    """Return the dark pixels, the light pixels and the marks, or None if the picture has other colours."""
    channels = np.atleast_3d(picture)
    rest = np.ones(picture.shape[:2], bool)
    for patch in named:
        rest &= ~patch
    tones: list[tuple[float, Mask]] = []
    marks: dict[str, list[Ints]] = {}
    for _ in range(MAX_COLOURS):
        cell = np.array(np.unravel_index(rest.argmax(), rest.shape))
        colour = channels[*cell]
        same = np.logical_and.reduce([channels[..., channel] == level for channel, level in enumerate(colour)])
        rgb = np.broadcast_to(colour, (1, 1, 3))
        hues = [hue for hue, tint in hues_of(rgb)[1].items() if tint.any() and hue not in marks]
        if hues and np.count_nonzero(same) == 1:
            marks[hues[0]] = [cell]
        else:
            tones.append((float(rgb[0, 0] @ LUMA), same))
        rest &= ~same
        if not rest.any():
            break
    if rest.any() or not 1 <= len(tones) <= 2:
        return None
    tones.sort(key=lambda tone: tone[0])
    if len(tones) == 2:
        return tones[0][1], tones[1][1], marks
    return (tones[0][1], rest, marks) if tones[0][0] < 128 else (rest, tones[0][1], marks)


def _is_in_wide_margin(ink: Mask) -> bool:
    whole = Box(0, 0, *ink.shape)
    return _margin(bounds(ink) or whole, whole) > 1


def _margin(inner: Box, outer: Box) -> int:
    """Return the minimum distance between a side of the inner box and the same side of the outer box."""
    return min(inner.top - outer.top, inner.left - outer.left, outer.bottom - inner.bottom, outer.right - inner.right)


def _thin_gaps(ink: Mask, box: Box) -> list[Ints] | None:
    """Return the gaps in a box's sides, or None unless they total at most two pixels."""
    gaps = gaps_in_sides(ink, box)
    return gaps if gaps is not None and sum(map(len, gaps)) <= 2 else None
