"""The strict and loose alternatives to the walls of a picture's normal reading."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.decode import Pixels
from gridway.formats.image.ink import COLOUR_TOLERANCE, contrast_with, most_common_colour
from gridway.formats.image.marks import LUMA, SHADE_TOLERANCE, VIVID
from gridway.formats.image.masks import Components, Widths, closed, dilate, label, measure_widths
from gridway.formats.image.patches import SOFT_EDGE_WIDTH

Strictness: TypeAlias = Literal["strict", "normal", "loose"]

# A corridor no wider than this, in pixels, has no room for a line that is not a wall.
NARROW_CORRIDOR = 4
# The minimum difference in grey level that shows as a line on a clean floor.
MIN_LINE_CONTRAST = 6
# A trace that is shorter than this, in pixels, and than half a corridor, is noise.
MAX_SPECK_LENGTH = 12
# Ink is pale if the strongest ink has this many times its contrast.
PALE_RATIO = 4
# The floor is fragmented if its largest region is less than this fraction of it.
MIN_CONNECTED_FLOOR = 0.3
# A line may be decoration if walls are this many times as thick, and corridors this many times as wide.
WALL_TO_LINE, CORRIDOR_TO_LINE = 4, 8
# Walls have a colour of their own if it makes up this fraction of them.
MAIN_COLOUR = 0.6
# The number of rows, and of columns, along which the thickness of walls is measured.
MEASURED_LINES = 24


class AnalysedPicture(NamedTuple):
    """A picture and its normal reading."""

    picture: Pixels
    ink: Mask
    walls: Mask
    widths: Widths
    ends: Ints


def has_uneven_walls(walls: Mask) -> bool:
    """Return whether a quick sample shows lines that are far thinner than some walls, with room around them."""
    if (corridor := measure_widths(walls, MEASURED_LINES // 4).corridor) <= NARROW_CORRIDOR:
        return False
    lengths = _crossings(walls)
    # The longest few may run along a wall, through a junction.
    return len(lengths) > 0 and WALL_TO_LINE * lengths[0] <= min(lengths[9 * len(lengths) // 10], corridor)


def strict_walls(drawing: AnalysedPicture) -> Mask:
    """Return the walls plus any trace of a wall: a line in glare, a JPEG crack, or a part hidden by a mark."""
    picture, ink, walls, widths, ends = drawing
    if widths.corridor <= NARROW_CORRIDOR or walls.all() or not ink.any():
        return walls
    contrast = contrast_with(picture, most_common_colour(picture[~walls]))
    if not contrast[~walls].any():
        return walls
    is_mark = ~walls & (contrast > VIVID)
    faint, is_trace = _faint_lines(drawing, walls | ink | is_mark)
    if faint.any() and _largest_region(walls | faint) < MIN_CONNECTED_FLOOR * _largest_region(walls):
        faint[:] = False  # Squared paper.
    solid = (walls & ink) | faint
    # Noise can fill a doorway with traces, so only a mark may hide a long stretch of wall.
    added, is_trace = faint, is_trace | is_mark | solid
    hidden = solid | ((is_trace | (contrast > COLOUR_TOLERANCE)) & dilate(is_mark, SOFT_EDGE_WIDTH))
    for traces, longest in (is_trace, widths.corridor // 2), (hidden, 2 * widths.pitch):
        added = added | _cracks(solid, traces, widths, longest) | _cracks(solid.T, traces.T, widths, longest).T
    added &= ~walls
    if added[*ends.T].any():
        parts = label(added, "king")
        added &= ~np.isin(parts, parts[*ends.T])
    return walls | added


def loose_walls(drawing: AnalysedPicture, is_cut_off: bool) -> Mask:
    """The walls without thin lines, such as door arcs and the lines between tiles.

    If the ends are disconnected, ink that is not the walls' colour is removed too: pencil, shadow or glare.
    """
    picture, ink, walls, widths, _ = drawing
    if widths.corridor <= NARROW_CORRIDOR or walls.all():
        return walls
    loose = walls
    if (
        is_cut_off
        and 3 * widths.wall <= widths.corridor
        and _largest_region(walls) < MIN_CONNECTED_FLOOR * np.count_nonzero(~walls)
    ):
        loose = _without_lines(walls, widths.wall + 1)
    elif line := min(_wall_thickness(walls) // WALL_TO_LINE, widths.corridor // CORRIDOR_TO_LINE):
        thick = _without_lines(walls, line)
        # Slanted hairlines measure as thick along rows and columns.
        if 2 * np.count_nonzero(thick & ink) > np.count_nonzero(walls & ink):
            loose = thick
    if is_cut_off and ink.any():
        contrast = contrast_with(picture, most_common_colour(picture[~walls]))
        bold = ink & (contrast > contrast[ink].max() // PALE_RATIO)
        is_main = bold & (
            contrast_with(picture, most_common_colour(picture[bold if bold.any() else ink])) <= SHADE_TOLERANCE
        )
        kept = is_main if np.count_nonzero(is_main) >= MAIN_COLOUR * np.count_nonzero(bold) else bold
        # Broad pale patches are uneven light, and the lines that show through them are walls.
        patches = _without_lines(ink & ~bold, SOFT_EDGE_WIDTH)
        loose = loose & (dilate(kept, 1) | ~ink) & ~patches
        if patches.any():
            near = dilate(patches, widths.corridor)
            loose |= _faint_lines(drawing._replace(ink=bold), np.zeros_like(ink))[0] & near
    return walls if loose is walls else loose | (walls & ~ink)


def _faint_lines(drawing: AnalysedPicture, known: Mask) -> tuple[Mask, Mask]:
    """Return the lines that do not touch `known`, and every pixel that could be part of a line."""
    picture, ink, walls, widths, _ = drawing
    grey = picture if picture.ndim == 2 else (picture @ LUMA.astype(np.float32)).astype(np.uint8)
    if np.median(grey[ink]) > np.median(grey[~walls]):
        grey = ~grey
    # A top-hat transform: how much darker a line is than the floor on both sides of it, whatever the light.
    depth = closed(grey, widths.wall + SOFT_EDGE_WIDTH) - grey
    is_clear = ~dilate(known, SOFT_EDGE_WIDTH)
    # Noise also makes specks that are lighter than the floor, which no line does.
    specks = (grey - ~closed(~grey, 1))[is_clear & ~walls]
    noise = 2 * float(np.quantile(specks, 0.99)) if specks.size else 0
    is_trace = depth > MIN_LINE_CONTRAST + noise
    if not (is_trace & is_clear).any():
        return np.zeros_like(ink), is_trace
    components = Components(is_trace & is_clear)
    lines = components.mask(components.lengths >= min(widths.corridor // 2, MAX_SPECK_LENGTH))
    return dilate(lines, SOFT_EDGE_WIDTH + 1) & is_trace, is_trace


def _cracks(solid: Mask, is_trace: Mask, widths: Widths, longest: int) -> Mask:
    """The breaks in walls that run along rows, where something is drawn from one side of the break to the other."""
    along = _opened(solid, 0, min(widths.corridor // 2, widths.wall + 2) + 2)
    # The padding keeps each row's runs apart from the next row's.
    is_solid, is_drawn, is_along = (np.pad(mask, ((0, 0), (1, 1))).ravel() for mask in (solid, is_trace, along))
    before, last = np.flatnonzero(np.diff(is_drawn & ~is_solid)).reshape(-1, 2).T
    strokes = np.flatnonzero(np.diff(is_drawn))[::2]
    if len(before) == 0:
        return np.zeros_like(solid)
    is_in_wall = np.logical_or.reduceat(is_along, strokes)[np.searchsorted(strokes, before, "right") - 1]
    is_crack = is_solid[before] & is_solid[last + 1] & is_in_wall & (last - before <= longest)
    edges = np.zeros(is_solid.size, np.int8)
    edges[before[is_crack] + 1], edges[last[is_crack] + 1] = 1, -1
    return edges.cumsum(dtype=np.int8).reshape(len(solid), -1)[:, 1:-1] > 0


def _largest_region(walls: Mask) -> int:
    return int(np.bincount(label(~walls).ravel())[1:].max(initial=0))


def _without_lines(walls: Mask, width: int) -> Mask:
    return _opened(np.pad(walls, width, constant_values=True), width, width)[width:-width, width:-width]


def _opened(mask: Mask, down: int, across: int) -> Mask:
    """Return the morphological opening of a mask by a rectangle of `down + 1` by `across + 1` pixels."""
    kept = mask.copy()
    for lines, reach in (kept, down), (kept.T, across):
        for _ in range(reach):
            lines[:-1] &= lines[1:]
            lines[-1] = False
    for lines, reach in (kept, down), (kept.T, across):
        for _ in range(reach):
            lines[1:] |= lines[:-1]
    return kept


def _wall_thickness(walls: Mask) -> int:
    """The thickness that a third of the walls reach, by length, without the outer wall, which is often thicker."""
    lengths = _crossings(walls)
    return int(lengths[2 * len(lengths) // 3]) if len(lengths) else 0


def _crossings(walls: Mask) -> Ints:
    """Return the sorted thicknesses of the inner walls, where sampled rows and columns cross them."""
    crossings = []
    for lines in (walls, walls.T):
        step = len(lines) // MEASURED_LINES | 1
        sample = lines[step // 2 :: step]
        rows, cols = np.nonzero(sample[:, 1:] != sample[:, :-1])
        is_wall = (rows[1:] == rows[:-1]) & sample[rows, cols + 1][:-1]
        lengths = np.diff(cols)[is_wall]
        rows, cols = rows[:-1][is_wall] * step + step // 2, cols[:-1][is_wall] + (lengths + 1) // 2
        # A run along a wall, and not across it, has floor close by on both sides.
        above, below = (lines[(rows + side * (lengths // 2)).clip(0, len(lines) - 1), cols] for side in (-1, 1))
        crossings.append(lengths[above | below])
    return np.sort(np.concatenate(crossings))
