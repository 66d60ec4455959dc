"""A stricter and a looser idea of what is wall than the one that a picture was read with."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.decode import Pixels
from gridway.formats.image.ink import ALIKE, commonest_colour, contrast_with
from gridway.formats.image.marks import LUMA, OTHER_SHADE, VIVID
from gridway.formats.image.masks import Gauge, Pieces, closed, gauge, grow, label
from gridway.formats.image.patches import FRINGE

Strictness: TypeAlias = Literal["strict", "normal", "loose"]

# A corridor no wider than this, in pixels, has no room for a line that is not a wall.
NARROW = 4
# The least difference of grey that shows as a line on a clean floor.
VISIBLE = 6
# A trace that is shorter than this, in pixels, and than half a corridor, is noise.
LONGEST_SPECK = 12
# Ink is pale if the boldest has this many times its contrast.
PALE = 4
# Floor is in fragments if its largest region is less than this share of it.
WHOLE = 0.3
# Walls are at least this many times as thick as a line that may be no wall, and corridors this many times as wide.
WALL_TO_LINE, CORRIDOR_TO_LINE = 4, 8
# Walls have a colour of their own if it makes up this share of them.
MAIN_COLOUR = 0.6
# The rows, and the columns, along which the thickness of walls is measured.
MEASURED_LINES = 24


class Drawing(NamedTuple):
    """A picture and its normal reading."""

    picture: Pixels
    ink: Mask
    walls: Mask
    widths: Gauge
    ends: Ints


def has_uneven_walls(walls: Mask) -> bool:
    """Whether a sample shows lines that are far thinner than some walls, with room round them. This is quick."""
    if (corridor := gauge(walls, MEASURED_LINES // 4).corridor) <= NARROW:
        return False
    lengths = _crossings(walls)
    # The longest few may run along a wall, through a junction.
    return len(lengths) > 0 and WALL_TO_LINE * lengths[0] <= min(lengths[9 * len(lengths) // 10], corridor)


def strict_walls(drawing: Drawing) -> Mask:
    """The walls, and any trace of more: a line in glare, a crack that JPEG left, or a stretch hidden by a mark."""
    picture, ink, walls, widths, ends = drawing
    if widths.corridor <= NARROW or walls.all() or not ink.any():
        return walls
    contrast = contrast_with(picture, commonest_colour(picture[~walls]))
    if not contrast[~walls].any():
        return walls
    is_mark = ~walls & (contrast > VIVID)
    faint, is_trace = _faint_lines(drawing, walls | ink | is_mark)
    if faint.any() and _largest_region(walls | faint) < WHOLE * _largest_region(walls):
        faint[:] = False  # Squared paper.
    solid = (walls & ink) | faint
    # Noise can fill a doorway with traces, so only a mark may hide a long stretch of wall.
    added, is_trace = faint, is_trace | is_mark | solid
    hidden = solid | ((is_trace | (contrast > ALIKE)) & grow(is_mark, FRINGE))
    for traces, longest in (is_trace, widths.corridor // 2), (hidden, 2 * widths.pitch):
        added = added | _cracks(solid, traces, widths, longest) | _cracks(solid.T, traces.T, widths, longest).T
    added &= ~walls
    if added[*ends.T].any():
        parts = label(added, "king")
        added &= ~np.isin(parts, parts[*ends.T])
    return walls | added


def loose_walls(drawing: Drawing, is_cut_off: bool) -> Mask:
    """The walls without thin lines, such as door arcs and the lines between tiles.

    If the ends are cut off from each other, what is not in the walls' own colour goes too: pencil, shadow or glare.
    """
    picture, ink, walls, widths, _ = drawing
    if widths.corridor <= NARROW or walls.all():
        return walls
    loose = walls
    if is_cut_off and 3 * widths.wall <= widths.corridor and _largest_region(walls) < WHOLE * np.count_nonzero(~walls):
        loose = _without_lines(walls, widths.wall + 1)
    elif line := min(_wall_thickness(walls) // WALL_TO_LINE, widths.corridor // CORRIDOR_TO_LINE):
        thick = _without_lines(walls, line)
        # Slanted hairlines measure as thick along rows and columns.
        if 2 * np.count_nonzero(thick & ink) > np.count_nonzero(walls & ink):
            loose = thick
    if is_cut_off and ink.any():
        contrast = contrast_with(picture, commonest_colour(picture[~walls]))
        bold = ink & (contrast > contrast[ink].max() // PALE)
        is_main = bold & (contrast_with(picture, commonest_colour(picture[bold if bold.any() else ink])) <= OTHER_SHADE)
        kept = is_main if np.count_nonzero(is_main) >= MAIN_COLOUR * np.count_nonzero(bold) else bold
        # Broad pale patches are uneven light, and the lines that show through them are walls.
        patches = _without_lines(ink & ~bold, FRINGE)
        loose = loose & (grow(kept, 1) | ~ink) & ~patches
        if patches.any():
            near = grow(patches, widths.corridor)
            loose |= _faint_lines(drawing._replace(ink=bold), np.zeros_like(ink))[0] & near
    return walls if loose is walls else loose | (walls & ~ink)


def _faint_lines(drawing: Drawing, known: Mask) -> tuple[Mask, Mask]:
    """The lines that stand clear of what is already known, and every pixel that could be part of a line."""
    picture, ink, walls, widths, _ = drawing
    grey = picture if picture.ndim == 2 else (picture @ LUMA.astype(np.float32)).astype(np.uint8)
    if np.median(grey[ink]) > np.median(grey[~walls]):
        grey = ~grey
    # A top-hat transform: how much darker a line is than the floor on both sides of it, whatever the light.
    depth = closed(grey, widths.wall + FRINGE) - grey
    is_clear = ~grow(known, FRINGE)
    # Noise also makes specks that are lighter than the floor, which no line does.
    specks = (grey - ~closed(~grey, 1))[is_clear & ~walls]
    noise = 2 * float(np.quantile(specks, 0.99)) if specks.size else 0
    is_trace = depth > VISIBLE + noise
    if not (is_trace & is_clear).any():
        return np.zeros_like(ink), is_trace
    pieces = Pieces(is_trace & is_clear)
    lines = pieces.mask(pieces.lengths >= min(widths.corridor // 2, LONGEST_SPECK))
    return grow(lines, FRINGE + 1) & is_trace, is_trace


def _cracks(solid: Mask, is_trace: Mask, widths: Gauge, longest: int) -> Mask:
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
    """The morphological opening: all that a rectangle, a pixel larger than this each way, covers within a mask."""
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
    """The thickness of the inner walls where some rows and columns cross them, in rising order."""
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
