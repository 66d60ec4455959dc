"""Finds where the maze lies in a picture, and the gaps in its outer wall.

The outer wall may have any shape. Captions, arrows, a page border and a plot's axes are ignored. Of several mazes the
largest is read, and it must be larger than the letters of its caption.
"""

from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Indices, Ints, Mask
from gridway.formats.image.masks import (
    Box,
    Components,
    Widths,
    bounds,
    dilate,
    dilate_orthogonally,
    label,
    measure_widths,
)
from gridway.grid.grid import Grid

MAX_GAPS = 1000
# The maximum open fraction of an outer wall: one that is certain, any other rectangle, and any other shape.
PLAIN_OPENNESS, STRAIGHT_OPENNESS, TRACED_OPENNESS = 0.1, 0.25, 0.12
# Obstacles may by chance enclose an area fewer than this many corridors across.
FEW_CORRIDORS = 4
# A maze's largest region covers this fraction of its box. A map's obstacles, mistaken for floor, do not.
MIN_REGION = 0.12


class MazeOutline(NamedTuple):
    floor: Mask  # Inside the maze.
    regions: Indices  # Of that floor.
    gaps: list[Ints]  # The pixels across each.
    has_outer_wall: bool
    openness: float = 1  # The fraction of the outer wall that is missing.
    is_rectangle: bool = False

    @property
    def is_nearly_closed_rectangle(self) -> bool:
        return self.is_rectangle and self.openness <= PLAIN_OPENNESS


def maze_box(ink: Mask, components: Components) -> tuple[Box, Widths]:
    """The box around the maze's walls, without captions, and the widths within it."""
    spans = components.shapes.prod(axis=1)
    chosen = spans == spans.max()
    box = components.box(chosen)
    widths = measure_widths(ink[box.slices] if 4 * spans.max() > np.prod(components.box(spans > 0).shape) else ink)
    # Gaps split the walls into components that interlock or lie a corridor apart, and are longer than any letter.
    for _ in range(8):
        apart = components.distances(box)
        joining = (apart < 0) & (components.lengths > 2 * widths.pitch) & ~components.within(box)
        gaps = gaps_in_sides(ink, _tightened(ink, box, widths))
        if not joining.any() and len(gaps or []) != 2:
            is_long = (components.shapes >= 0.8 * np.array(box.shape)).any(axis=1) | (spans > spans.max() / 4)
            is_long |= (gaps is None) & (components.lengths > max(3 * widths.pitch, max(box.shape) // 8))
            joining = is_long & (apart <= 1.5 * widths.corridor) & ~components.within(box)
        if not joining.any():
            break
        chosen |= joining
        box = components.box(chosen)
    widths = measure_widths(ink[box.slices])
    tight = _tightened(ink, box, widths)
    return (tight if _is_walled(ink, tight) else box), widths


def within_border(ink: Mask, components: Components) -> Mask | None:
    """Return the ink inside the largest component, if that is a page border which does not touch it."""
    border = int(components.shapes.prod(axis=1).argmax())
    frame = components.box([border])
    is_inside = components.within(frame)
    is_inside[border] = False
    if not is_inside.any() or 8 * components.lengths[is_inside].max() < min(frame.shape):
        return None
    contents = components.box(is_inside & (2 * components.lengths >= components.lengths[is_inside].max()))
    if (components.labels[contents.slices] == border + 1).any():
        return None
    inner = components.mask(is_inside)
    widths = measure_widths(inner[contents.slices])
    if not _is_walled(ink & ~inner, contents.grown(widths.corridor + 1, ink.shape)):
        return inner
    # A frame just one corridor away is the maze's own wall, unless it holds a line drawing that has both its gaps.
    is_plot = (
        widths.corridor > 2 * widths.wall and len(gaps_in_sides(inner, _tightened(inner, contents, widths)) or []) == 2
    )
    return inner if is_plot else None


def without_axes(ink: Mask) -> Mask | None:
    """Return the ink without a plot's thin frame, which would close the gaps of a maze of thick blocks.

    Return None if there is no such frame.
    """
    narrowest = min(measure_widths(ink))
    reach = min(narrowest, 24) // 6 + 1
    if narrowest < 2 * reach + 3:
        return None
    drawn = ink != ink[0, 0]
    bold = dilate(~dilate(~drawn, reach), reach)
    if (box := bounds(bold)) is None:
        return None
    inside = box.grown(-2 * reach - 1, ink.shape).slices
    bold[inside] = drawn[inside]
    is_changed = np.count_nonzero(drawn & ~bold) > min(box.shape) // 8
    return bold != ink[0, 0] if is_changed else None


def non_wall_components(components: Components, box: Box, widths: Widths) -> Mask:
    """Return which components are not walls: those outside the box, and the arrows and specks in its gaps."""
    is_deep = components.within(Box(box.top + 1, box.left + 1, box.bottom - 1, box.right - 1))
    pokes_out = ~components.within(box.grown(widths.wall + 1, components.labels.shape)) & (
        components.lengths <= 3 * widths.pitch
    )
    is_speck = ~is_deep & (components.lengths < 0.9 * widths.corridor)
    return np.asarray((components.distances(box) >= 0) | pokes_out | is_speck)


def gaps_in_sides(ink: Mask, box: Box) -> list[Ints] | None:
    """Return the gaps in a box's sides, or None if the sides are not walls."""
    return _runs(ink, box) if _is_walled(ink, box) else None


def outline(ink: Mask, walls: Mask, box: Box, widths: Widths) -> MazeOutline:
    """Find the maze that the walls form within a box. `ink` also holds what is drawn around it."""
    gaps = gaps_in_sides(walls, box)
    if gaps is not None and _is_straight(walls, box, gaps, widths):
        floor = _floor_within(walls, box)
        regions = label(floor)
        openness = sum(map(len, gaps)) / (2 * sum(box.shape))
        gaps = _leading_in(gaps, regions, widths)
        if floor.any() and (len(gaps) <= 4 or 2 * sum(map(len, gaps)) <= sum(box.shape)):
            return MazeOutline(
                floor, regions, gaps or _protruding_corridors(regions, widths), True, openness, is_rectangle=True
            )
    elif traced := _traced(walls, box if gaps is None else box.grown(widths.corridor, ink.shape), widths):
        return traced._replace(is_rectangle=gaps is not None)
    return MazeOutline(~ink, label(~ink), [], False)


def is_clear(shape: MazeOutline, ink: Mask, box: Box, widths: Widths) -> bool:
    """Return whether an outline is surely a maze's outer wall, rather than obstacles around some floor."""
    if shape.openness > (STRAIGHT_OPENNESS if shape.is_rectangle else TRACED_OPENNESS):
        return False
    extent = bounds(shape.floor) or box
    if np.bincount(shape.regions[shape.floor]).max() < MIN_REGION * np.prod(extent.shape):
        return False
    is_large = min(extent.shape) >= FEW_CORRIDORS * widths.pitch
    if is_large and shape.is_nearly_closed_rectangle:
        return True
    beyond = ink.copy()
    beyond[box.grown(widths.wall, ink.shape).slices] = False
    if not shape.is_rectangle:
        return is_large and has_margin(ink) and 2 * beyond.sum() < ink.sum()
    return box.shape == ink.shape or (has_margin(ink) and 3 * beyond.sum() < ink.sum())


def has_margin(ink: Mask) -> bool:
    return bool(np.concatenate(_sides(ink, Box(0, 0, *ink.shape))).mean() < 0.1)


def may_have_margin(ink: Mask, widths: Widths) -> bool:
    """Return whether many walls stop along four straight lines short of the edge, as if only paper lay beyond."""
    box = bounds(ink)
    if box is None or 0 in (*box[:2], *np.subtract(ink.shape, box[2:])):
        return False
    return min(box.shape) > FEW_CORRIDORS * widths.pitch and _is_walled(ink, box, 0.15)


def _floor_within(walls: Mask, box: Box) -> Mask:
    floor = np.zeros_like(walls)
    floor[box.slices] = ~walls[box.slices]
    return floor


def _is_straight(walls: Mask, box: Box, gaps: list[Ints], widths: Widths) -> bool:
    """Return whether the breaks in a box's rim are true gaps, and not places where a slanted wall leaves the rim."""
    if widths.corridor <= 3:
        return True
    beyond = walls.copy()
    beyond[box.slices] = False
    is_backed = dilate(beyond, 1)
    return all(len(gap) <= 1.5 * widths.corridor + 2 and is_backed[tuple(gap.T)].mean() < 0.5 for gap in gaps)


def _traced(walls: Mask, box: Box, widths: Widths) -> MazeOutline | None:
    """Trace the outline of a maze of any shape. Return None if too little of its edge is wall."""
    # The box around a non-rectangular maze may hold text, so only long components count as its outer wall.
    components = Components(walls)
    is_long = components.lengths > min(max(2 * widths.pitch, max(box.shape) // 8), max(box.shape) // 3)
    outside = _outside(components.mask(is_long), box, widths)
    floor = ~(walls | outside)
    if not floor.any() or 4 * np.count_nonzero(~outside) < np.prod(box.shape):
        return None
    regions = label(floor)
    edge = (dilate(outside, 1) | dilate_orthogonally(outside)) & ~outside
    openings = Components(edge & floor)
    longest = np.argsort(-openings.areas, kind="stable")[:MAX_GAPS]
    gaps = _leading_in([openings.cells(component) for component in longest], regions, widths)
    openness = float(floor[edge].mean())
    return (
        MazeOutline(floor, regions, gaps, True, openness) if 4 * sum(map(len, gaps)) < np.count_nonzero(edge) else None
    )


def _sides(ink: Mask, box: Box) -> list[Mask]:
    part = ink[box.slices]
    return [part[0], part[:, 0], part[-1], part[:, -1]]


def _is_walled(ink: Mask, box: Box, share: float = 0.7) -> bool:
    """Return whether at least the fraction `share` of the box's edge is ink, with no side far below that."""
    shares = [side.mean() for side in _sides(ink, box)]
    return min(box.shape) >= 3 and bool(np.mean(shares) >= share and min(shares) >= share * 0.6)


def _tightened(ink: Mask, box: Box, widths: Widths) -> Box:
    """Move each side in to the first line that is fully wall, past soft edges and whatever sticks out."""
    part = ink[box.slices]
    insets = []
    for lines in (part, part.T, part[::-1], part.T[::-1]):
        shares = lines[: max(min(3 * widths.pitch, len(lines) // 3), 1)].mean(axis=1)
        first = int((shares >= min(0.45, shares.max())).argmax())
        wall = shares[first : first + widths.wall + 1 if widths.corridor > 2 else first + 1]
        inset = first + int((wall >= wall.max() - 0.03).argmax())
        # A straight wall starts at once. A slanted or curved one builds up, and is left to be traced.
        is_sudden = inset < 3 or shares[: inset - 2].max() < 0.25
        insets.append(inset if is_sudden else 0)
    return Box(box.top + insets[0], box.left + insets[1], box.bottom - insets[2], box.right - insets[3])


def _runs(ink: Mask, box: Box) -> list[Ints]:
    """The stretches of floor around the rim of a box."""
    top, left, bottom, right = box
    across, down = np.arange(left, right - 1), np.arange(top, bottom - 1)
    rows = np.concatenate([np.full_like(across, top), down, np.full_like(across, bottom - 1), down[::-1] + 1])
    cols = np.concatenate([across, np.full_like(down, right - 1), across[::-1] + 1, np.full_like(down, left)])
    # Starting on a wall keeps a gap at the first corner in one piece.
    rim = np.roll(np.column_stack([rows, cols]), -int(ink[rows, cols].argmax()), axis=0)
    changes = np.flatnonzero(np.diff(ink[tuple(rim.T)], append=True)) + 1
    return [rim[first:last] for first, last in changes.reshape(-1, 2)[:MAX_GAPS]]


def _leading_in(gaps: list[Ints], regions: Indices, widths: Widths) -> list[Ints]:
    """Return the gaps that lead into the maze, without dents in a wall and pockets outside a bend."""
    if not gaps:
        return []
    areas = np.bincount(regions.ravel())
    largest = areas[1:].max()
    kept = []
    for gap in gaps:
        area = areas[regions[tuple(gap.T)]].max()
        is_deep = area >= 0.7 * len(gap) * widths.corridor and area >= min(largest / 50, widths.corridor * widths.pitch)
        if (area == largest or (is_deep and 5 * area > len(gap) ** 2)) and 4 * len(gap) >= min(widths.corridor, 40):
            kept.append(gap)
    reaches = [areas[regions[tuple(gap.T)]].max() for gap in kept]
    if reaches.count(largest) >= 2:
        pocket = max(largest / 20, 2 * widths.corridor * widths.pitch)
        kept = [gap for gap, area in zip(kept, reaches, strict=True) if area == largest or area > pocket]
    # Gaps that lead only to tiny regions are caused by text that touches the wall.
    return _rejoined(kept, widths) if 20 * max(reaches, default=0) > largest else []


def _rejoined(gaps: list[Ints], widths: Widths) -> list[Ints]:
    """Keep only the wider half of any gap that an arrow has split in two."""
    if len(gaps) > 4 or widths.corridor < 4:
        return gaps
    kept: list[Ints] = []
    for gap in sorted(gaps, key=len, reverse=True):
        if all(np.ptp(np.vstack([gap, other]), axis=0).max() > 1.3 * widths.corridor for other in kept):
            kept.append(gap)
    return kept


def _protruding_corridors(regions: Indices, widths: Widths) -> list[Ints]:
    """Find the gaps when the margin is not the floor's colour.

    They show only as two corridors that reach further out than the rest.
    """
    areas = np.bincount(regions.ravel())
    areas[0] = 0
    floor = (areas > areas.max() / 10)[regions]
    box = bounds(floor)
    if box is None or min(box.shape) < 3:
        return []
    part = floor[box.slices]
    tips = np.zeros_like(part)
    for turns in range(4):
        depths = np.rot90(part, turns).argmax(axis=0)
        usual = np.sort(depths)[len(depths) // 2]
        reaching = np.flatnonzero(
            (depths <= usual - max((2 * widths.wall + 1) // 3, 1)) & np.rot90(part, turns).any(axis=0)
        )
        is_level = np.mean(abs(depths - usual) <= 1) >= 0.4  # The end of a slanted wall reaches past the rest too.
        if is_level and widths.corridor / 2 <= len(reaching) <= 0.45 * len(depths) and usual <= 2 * widths.wall + 2:
            reaching = reaching[depths[reaching] <= depths[reaching].min() + widths.wall // 2]
            np.rot90(tips, turns)[depths[reaching], reaching] = True
    groups = label(dilate(tips, widths.corridor // 4), "king") * tips
    return [np.argwhere(groups == group) + box[:2] for group in (1, 2)] if groups.max() == 2 else []


def _outside(walls: Mask, box: Box, widths: Widths) -> Mask:
    """Return the outside: all that a disc wider than any gap can cover as it rolls in from the margin."""
    part = walls[box.slices]
    radius = min(2 * widths.corridor + 2, min(part.shape) // 2)
    rim = radius + 2
    clear = label(~Grid(walls=np.pad(part, rim)).inflate(radius).walls)
    covered = Grid(walls=clear == 1).inflate(radius).walls
    outside = np.ones_like(walls)
    outside[box.slices] = covered[rim:-rim, rim:-rim]
    # Growing a little further removes slivers of margin along a ragged wall.
    for _ in range(min(widths.corridor // 4, 3)):
        outside |= dilate_orthogonally(outside) & ~walls
    return outside
