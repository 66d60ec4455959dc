"""Reads drawings of a maze within an outer wall.

A picture does not say which colour is the floor, so each likely colour is tried and scored, and the most maze-like
result wins. If its negative (walls and floor swapped) scores about as well, the user is asked.
"""

from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.decode import Pixels
from gridway.formats.image.ends import EndCandidates, choose_ends, nearest_gap
from gridway.formats.image.ink import ink_masks
from gridway.formats.image.marks import HUES, Mark, erase, find_marks, floor_fraction_around, is_on_wall_junction
from gridway.formats.image.masks import Box, Components, Widths, bounds, middle, nearest
from gridway.formats.image.outline import (
    MazeOutline,
    gaps_in_sides,
    has_margin,
    is_clear,
    maze_box,
    non_wall_components,
    outline,
    within_border,
    without_axes,
)
from gridway.formats.image.patches import painted_over
from gridway.formats.image.reading import PictureReading
from gridway.formats.image.shade import Shade, ambiguous_shade_error

# The score starts at up to 2: 1 for a connected floor, and 1 for a floor that covers half of its box. The weights below
# are heuristics. They are balanced against each other, so run the picture tests after changing any.

# A maze has an outer wall with at most two gaps.
OUTER_WALL_BONUS = 0.6
# Two gaps that lead to the same region are the strongest sign of a maze. Disconnected gaps are a weaker one.
CONNECTED_GAPS_BONUS, DISCONNECTED_GAPS_BONUS = 1.5, 0.6
# A closed maze and its negative differ only in their margins, so a light floor is preferred.
LIGHT_FLOOR_BONUS = 0.6
# A closed maze has no gaps to earn a bonus, so a mark of each hue counts instead.
CLOSED_WITH_MARKS_BONUS = 0.7
# A maze is usually drawn on a page of the floor's colour.
PAGE_MARGIN_BONUS = 0.3
# Corridors mistaken for walls leave an edge with many gaps, and the true walls as fragments behind them.
FRAGMENTS_PENALTY = 0.5
# Walls mistaken for floor look like thin corridors between thick walls. The penalty grows between these width ratios.
THICK_WALLS_PENALTY, THICK_WALL_RATIOS = 1.6, (2, 4)
# An outer wall mistaken for floor looks like a corridor all around the maze.
LIGHT_RING_PENALTY, DARK_RING_PENALTY = 1.2, 1.0
# A margin that is one corridor wide on every side is more likely the outer wall.
WALL_LIKE_MARGIN_PENALTY = 1.0
# Marks lie on the floor. The penalty grows as the floor fractions around the two marks add up to less than the minimum.
BURIED_MARKS_PENALTY, MIN_FLOOR_AROUND_MARKS = 2, 0.5
# In a negative, the rooms that hold the marks look like junctions of walls.
MARKS_ON_JUNCTIONS_PENALTY = 1
# Users put their ends on the floor.
ENDS_ON_INK_PENALTY = 1

# A candidate with this score is accepted without trying the other colours.
CONVINCING_SCORE = 3.8
# A candidate must beat its negative by this much.
MIN_LEAD = 0.3
# Faint ink is not wall if it leaves no region with more than this fraction of the floor.
MIN_CONNECTED_FRACTION = 0.3


class FloorCandidate(NamedTuple):
    """A reading that assumes one colour to be the floor."""

    ink: Mask
    walls: Mask
    ends: EndCandidates
    score: float = 0
    connected_fraction: float = 1.0  # The fraction of the floor that is in its largest region.
    is_clear: bool = False
    is_guess: bool = True


def read_walled(
    picture: Pixels, floors: list[Ints], given: Ints, named: list[Mask], shade: Shade | None
) -> PictureReading | None:
    """The most maze-like reading, or None if that has no clear outer wall."""
    if shade is not None:
        floors = floors[-1:] if shade == "light" else floors[: max(len(floors) - 1, 1)]
    candidates = []
    for rank, floor in enumerate(floors):
        candidate = _best_for_floor(painted_over(picture, named, floor), floor, is_lightest=rank == 0)
        is_on_page, widths = has_margin(candidate.ink), candidate.ends.widths
        if candidate.score >= CONVINCING_SCORE and (is_on_page or widths.corridor > 2 * widths.wall):
            candidates = [candidate]
            break
        are_ends_on_ink = len(given) > 0 and candidate.ink[tuple(given.T)].all()
        score = candidate.score + PAGE_MARGIN_BONUS * is_on_page - ENDS_ON_INK_PENALTY * are_ends_on_ink
        candidates.append(candidate._replace(score=score))
    best, *others = sorted(candidates, key=lambda candidate: -candidate.score)
    if not best.is_clear:
        return None
    rivals = [other for other in others if best.score - other.score < MIN_LEAD and _is_negative(other, best)]
    if shade is None and rivals and (len(given) > 0 or named or choose_ends(best.ends, None, None)[2] is None):
        raise ambiguous_shade_error()
    return PictureReading(best.ink, best.walls, best.ends, best.is_guess)


def _best_for_floor(picture: Pixels, floor: Ints, is_lightest: bool) -> FloorCandidate:
    """Read the picture with the faintest ink that does not split the floor into fragments."""
    tried = []
    for ink in ink_masks(picture, floor):
        tried.append(_candidate_within_border(picture, floor, ink, is_lightest))
        if tried[-1].connected_fraction > MIN_CONNECTED_FRACTION:
            return tried[-1]
    return tried[0]


def _is_negative(reading: FloorCandidate, other: FloorCandidate) -> bool:
    """Return whether most of each reading's floor is the other's ink."""
    return all(2 * a.ink[~b.walls].sum() > (~b.walls).sum() for a, b in ((reading, other), (other, reading)))


def _candidate(picture: Pixels, floor: Ints, ink: Mask, components: Components, is_lightest: bool) -> FloorCandidate:
    """Read and score the maze, assuming that one colour is its floor."""
    box, widths = maze_box(ink, components)
    is_wall = ~components.mask(non_wall_components(components, box, widths))
    marks = find_marks(picture, ink, components, box, widths)
    # An uncertain mark is a wall if there is no mark of the other hue, or if the maze already has two gaps.
    sure = {hue: [mark for mark in marks[hue] if mark.is_sure] for hue in HUES}
    is_in_doubt = any(len(sure[hue]) < len(marks[hue]) for hue in HUES)
    if is_in_doubt and (not all(marks.values()) or len(outline(ink, ink & is_wall, box, widths).gaps) >= 2):
        marks = sure
    clearances = [floor_fraction_around(mark, ink, widths) for hue in HUES for mark in marks[hue]]
    on_junctions = sum(is_on_wall_junction(mark, ink, widths) for hue in HUES for mark in marks[hue])
    for mark in marks["green"] + marks["red"]:
        erase(mark, picture, floor, ink, components, box, widths)
    shape = outline(ink, ink & is_wall, box, widths)

    cells = {hue: _mark_pixels(marks[hue], shape, widths) for hue in HUES}
    ends = EndCandidates(shape.gaps, cells, widths, shape.has_outer_wall)
    score, connected_fraction = _score(shape, box, widths, is_lightest, has_marks=all(cells.values()))
    if len(clearances) == 2:
        shortfall = max(MIN_FLOOR_AROUND_MARKS - sum(clearances), 0)
        score -= BURIED_MARKS_PENALTY * shortfall + MARKS_ON_JUNCTIONS_PENALTY * (on_junctions == 2)
    return FloorCandidate(
        ink,
        ~shape.floor,
        ends,
        score,
        connected_fraction,
        is_clear(shape, ink, box, widths),
        not shape.is_nearly_closed_rectangle,
    )


def _mark_pixels(marks: list[Mark], shape: MazeOutline, widths: Widths) -> list[Ints]:
    """Return a pixel for each mark: its middle or, if it is in the margin, the middle of its gap."""
    places: list[Ints] = []
    for cells, *_ in marks:
        regions = shape.regions[tuple(cells.T)]
        gap = nearest_gap(shape.gaps, middle(cells), widths)
        own_region = np.bincount(regions, weights=regions > 0).argmax()
        # In a margin that is not the floor's colour, a mark is an island of floor.
        if own_region and (gap is None or np.count_nonzero(shape.regions == own_region) > 3 * len(cells)):
            place = nearest(cells[regions == own_region], middle(cells))
        elif gap is not None and len(shape.gaps) <= 4:
            place = middle(gap)
        else:
            continue
        if all(abs(place - other).max() >= widths.corridor for other in places):
            places.append(place)
    return places


def _score(
    shape: MazeOutline, box: Box, widths: Widths, is_lightest: bool, has_marks: bool = False
) -> tuple[float, float]:
    """Return a score for how much a reading looks like a maze, and the fraction of its floor in the largest region."""
    areas = np.bincount(shape.regions.ravel())
    if not areas[1:].any():
        return -1, 0
    connected_fraction = areas[1:].max() / areas[1:].sum()
    extent = bounds(shape.floor) or box
    share = areas[1:].sum() / np.prod(extent.shape)
    score = connected_fraction + min(2 * share, 1)
    score += OUTER_WALL_BONUS * (shape.has_outer_wall and len(shape.gaps) <= 2)
    is_fragmented = (
        np.count_nonzero(areas[1:] > max(areas[1:].max() / 50, 2 * widths.corridor**2)) > 4 and connected_fraction < 0.8
    )
    score -= FRAGMENTS_PENALTY * (is_fragmented or len(shape.gaps) > 4)
    if len(shape.gaps) == 2:
        first, second = (shape.regions[tuple(gap.T)].max() for gap in shape.gaps)
        score += CONNECTED_GAPS_BONUS if first == second else DISCONNECTED_GAPS_BONUS
    score -= float(np.interp(widths.wall / widths.corridor, THICK_WALL_RATIOS, (0, THICK_WALLS_PENALTY)))
    rim = extent.grown(-(min(widths.corridor, *extent.shape) // 4), shape.floor.shape)  # Clear of ragged edges.
    breaks = gaps_in_sides(shape.floor, rim)
    is_ring = breaks is not None and len(breaks) <= 4 and share < 0.7
    if is_lightest:
        has_outer_wall = 0.8 <= max(abs(np.subtract(extent, box))) / widths.wall <= 1.3
        marks_bonus = CLOSED_WITH_MARKS_BONUS * (has_marks and len(shape.gaps) < 2)
        score += LIGHT_FLOOR_BONUS + (marks_bonus if has_outer_wall else -LIGHT_RING_PENALTY * is_ring)
    else:
        margins = np.array([*box[:2], *np.subtract(shape.floor.shape, box[2:])])
        is_outer_wall = (margins > 0).all() and (abs(margins - widths.corridor) <= widths.corridor // 3).all()
        score -= DARK_RING_PENALTY * float(is_ring) + WALL_LIKE_MARGIN_PENALTY * float(is_outer_wall)
    return float(score), float(connected_fraction)


def _candidate_within_border(picture: Pixels, floor: Ints, ink: Mask, is_lightest: bool) -> FloorCandidate:
    """Read the maze, ignoring a closed frame if it contains a maze with its own outer wall and ends."""
    if not ink.any():
        return FloorCandidate(ink, ink.copy(), EndCandidates([], {}, Widths(1, 1), False), score=0)
    components = Components(ink)
    inner = within_border(ink, components)
    inner = without_axes(ink) if inner is None else inner
    whole = _candidate(picture, floor, ink, components, is_lightest)
    if inner is None or not inner.any() or len(whole.ends.gaps) == 2:
        return whole
    part = _candidate(picture, floor, inner, Components(inner), is_lightest)
    gaps, marks = part.ends.gaps, part.ends.marks
    # A pair of marks out by the frame shows that it is the maze's own wall, unless they label the gaps.
    is_own_wall = any(
        not marks[hue] and nearest_gap(gaps if len(gaps) == 2 else [], cell, part.ends.widths) is None
        for hue in HUES
        for cell in whole.ends.marks[hue]
    ) and (len(gaps) < 2 or all(len(whole.ends.marks[hue]) == 1 for hue in HUES))
    ends = len(gaps) + sum(map(len, marks.values()))
    return part if part.ends.has_outer_wall and not is_own_wall and ends >= 2 and len(gaps) <= 2 else whole
