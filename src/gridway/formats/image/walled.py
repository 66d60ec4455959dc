"""Drawings of a maze within an outer wall.

Nothing in a picture says which colour is the floor, so each likely one is tried and the most maze-like reading wins.
If its negative does about as well, the user is asked.
"""

from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.formats.image.decode import Pixels
from gridway.formats.image.ends import Ends, choose_ends, nearest_gap
from gridway.formats.image.ink import inks
from gridway.formats.image.marks import HUES, Mark, erase, find_marks, floor_round, is_on_a_post
from gridway.formats.image.masks import Box, Gauge, Pieces, bounds, middle, nearest
from gridway.formats.image.outline import (
    Outline,
    has_margin,
    is_clear,
    maze_box,
    outline,
    plain_gaps,
    strays,
    within_border,
    without_axes,
)
from gridway.formats.image.patches import painted_over
from gridway.formats.image.reading import Reading
from gridway.formats.image.shade import Shade, either_shade

# A reading with this score is taken without trying the rest.
CONVINCING = 3.8
# A reading must beat its negative by this much.
CLOSE = 0.3


class Trial(NamedTuple):
    """A reading that supposes one colour to be the floor."""

    ink: Mask
    walls: Mask
    ends: Ends
    score: float = 0
    wholeness: float = 1.0  # The share of the floor that is in its largest region.
    is_clear: bool = False
    is_guess: bool = True


def read_walled(
    picture: Pixels, floors: list[Ints], given: Ints, named: list[Mask], shade: Shade | None
) -> Reading | None:
    """The most maze-like reading, or None if that has no clear outer wall."""
    if shade is not None:
        floors = floors[-1:] if shade == "light" else floors[: max(len(floors) - 1, 1)]
    trials = []
    for rank, floor in enumerate(floors):
        trial = _trial(painted_over(picture, named, floor), floor, is_lightest=rank == 0)
        is_on_page, widths = has_margin(trial.ink), trial.ends.widths
        if trial.score >= CONVINCING and (is_on_page or widths.corridor > 2 * widths.wall):
            trials = [trial]
            break
        is_denied = len(given) > 0 and trial.ink[tuple(given.T)].all()
        trials.append(trial._replace(score=trial.score + 0.3 * is_on_page - is_denied))
    best, *others = sorted(trials, key=lambda trial: -trial.score)
    if not best.is_clear:
        return None
    rivals = [other for other in others if best.score - other.score < CLOSE and _is_negative(other, best)]
    if shade is None and rivals and (len(given) > 0 or named or choose_ends(best.ends, None, None)[2] is None):
        raise either_shade()
    return Reading(best.ink, best.walls, best.ends, best.is_guess)


def _trial(picture: Pixels, floor: Ints, is_lightest: bool) -> Trial:
    """With the faintest ink that does not cut the floor to bits."""
    tried = []
    for ink in inks(picture, floor):
        tried.append(_reading_of_page(picture, floor, ink, is_lightest))
        if tried[-1].wholeness > 0.3:
            return tried[-1]
    return tried[0]


def _is_negative(reading: Trial, other: Trial) -> bool:
    """Whether most of each reading's floor is the other's ink."""
    return all(2 * a.ink[~b.walls].sum() > (~b.walls).sum() for a, b in ((reading, other), (other, reading)))


def _reading(picture: Pixels, floor: Ints, ink: Mask, pieces: Pieces, is_lightest: bool) -> Trial:
    """The maze, supposing that one colour is its floor."""
    box, widths = maze_box(ink, pieces)
    is_wall = ~pieces.mask(strays(pieces, box, widths))
    marks = find_marks(picture, ink, pieces, box, widths)
    # What may be a mark or a wall is a wall if it has no partner, or the maze has its two gaps anyway.
    sure = {hue: [mark for mark in marks[hue] if mark.is_sure] for hue in HUES}
    is_in_doubt = any(len(sure[hue]) < len(marks[hue]) for hue in HUES)
    if is_in_doubt and (not all(marks.values()) or len(outline(ink, ink & is_wall, box, widths).gaps) >= 2):
        marks = sure
    clearances = [floor_round(mark, ink, widths) for hue in HUES for mark in marks[hue]]
    on_posts = sum(is_on_a_post(mark, ink, widths) for hue in HUES for mark in marks[hue])
    for mark in marks["green"] + marks["red"]:
        erase(mark, picture, floor, ink, pieces, box, widths)
    shape = outline(ink, ink & is_wall, box, widths)

    cells = {hue: _places(marks[hue], shape, widths) for hue in HUES}
    ends = Ends(shape.gaps, cells, widths, shape.has_outer_wall)
    score, wholeness = _judge(shape, box, widths, is_lightest, has_marks=all(cells.values()))
    if len(clearances) == 2:
        score += 2 * min(sum(clearances) - 0.5, 0) - (on_posts == 2)  # Marks lie on the floor, not within walls.
    return Trial(ink, ~shape.floor, ends, score, wholeness, is_clear(shape, ink, box, widths), not shape.is_plain)


def _places(marks: list[Mark], shape: Outline, widths: Gauge) -> list[Ints]:
    """The pixel that each mark stands for: its middle or, if it is in the margin, that of its gap."""
    places: list[Ints] = []
    for cells, *_ in marks:
        regions = shape.regions[tuple(cells.T)]
        gap = nearest_gap(shape.gaps, middle(cells), widths)
        home = np.bincount(regions, weights=regions > 0).argmax()
        # In a margin that is not the floor's colour, a mark is an island of floor.
        if home and (gap is None or np.count_nonzero(shape.regions == home) > 3 * len(cells)):
            place = nearest(cells[regions == home], middle(cells))
        elif gap is not None and len(shape.gaps) <= 4:
            place = middle(gap)
        else:
            continue
        if all(abs(place - other).max() >= widths.corridor for other in places):
            places.append(place)
    return places


def _judge(shape: Outline, box: Box, widths: Gauge, is_lightest: bool, has_marks: bool = False) -> tuple[float, float]:
    """How much a reading looks like a maze, and the share of its floor that is in one piece."""
    areas = np.bincount(shape.regions.ravel())
    if not areas[1:].any():
        return -1, 0
    wholeness = areas[1:].max() / areas[1:].sum()
    extent = bounds(shape.floor) or box
    share = areas[1:].sum() / np.prod(extent.shape)
    score = wholeness + min(2 * share, 1)
    score += 0.6 * (shape.has_outer_wall and len(shape.gaps) <= 2)
    # Corridors mistaken for walls leave a rim with many breaks, and the true walls as scraps behind them.
    is_in_scraps = (
        np.count_nonzero(areas[1:] > max(areas[1:].max() / 50, 2 * widths.corridor**2)) > 4 and wholeness < 0.8
    )
    score -= 0.5 * (is_in_scraps or len(shape.gaps) > 4)
    if len(shape.gaps) == 2:
        first, second = (shape.regions[tuple(gap.T)].max() for gap in shape.gaps)
        score += 1.5 if first == second else 0.6
    # Walls mistaken for floor show as threads between broad walls, or as a corridor right round the maze.
    score -= float(np.interp(widths.wall / widths.corridor, (2, 4), (0, 1.6)))
    rim = extent.grown(-(min(widths.corridor, *extent.shape) // 4), shape.floor.shape)  # Clear of ragged edges.
    breaks = plain_gaps(shape.floor, rim)
    is_ring = breaks is not None and len(breaks) <= 4 and share < 0.7
    if is_lightest:
        # A closed maze and its negative differ only in their margins, so a light floor has the benefit of the doubt.
        has_outer_wall = 0.8 <= max(abs(np.subtract(extent, box))) / widths.wall <= 1.3
        score += 0.6 + (0.7 * (has_marks and len(shape.gaps) < 2) if has_outer_wall else -1.2 * is_ring)
    else:
        margins = np.array([*box[:2], *np.subtract(shape.floor.shape, box[2:])])
        is_outer_wall = (margins > 0).all() and (abs(margins - widths.corridor) <= widths.corridor // 3).all()
        score -= float(is_ring) + float(is_outer_wall)
    return float(score), float(wholeness)


def _reading_of_page(picture: Pixels, floor: Ints, ink: Mask, is_lightest: bool) -> Trial:
    """A bare closed frame is the border of a page if what it holds is a maze with an outer wall and its ends."""
    if not ink.any():
        return Trial(ink, ink.copy(), Ends([], {}, Gauge(1, 1), False), score=0)
    pieces = Pieces(ink)
    inner = within_border(ink, pieces)
    inner = without_axes(ink) if inner is None else inner
    whole = _reading(picture, floor, ink, pieces, is_lightest)
    if inner is None or not inner.any() or len(whole.ends.gaps) == 2:
        return whole
    part = _reading(picture, floor, inner, Pieces(inner), is_lightest)
    gaps, marks = part.ends.gaps, part.ends.marks
    # A pair of marks out by the frame shows that it is the maze's own wall, unless they label the gaps.
    is_own_wall = any(
        not marks[hue] and nearest_gap(gaps if len(gaps) == 2 else [], cell, part.ends.widths) is None
        for hue in HUES
        for cell in whole.ends.marks[hue]
    ) and (len(gaps) < 2 or all(len(whole.ends.marks[hue]) == 1 for hue in HUES))
    ends = len(gaps) + sum(map(len, marks.values()))
    return part if part.ends.has_outer_wall and not is_own_wall and ends >= 2 and len(gaps) <= 2 else whole
