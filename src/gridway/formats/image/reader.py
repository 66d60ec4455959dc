"""Mazes in picture files. The grid is the picture's pixels, and all outside the maze is wall.

Nothing in a picture says which colour is the floor, so each likely one is tried and the most maze-like reading wins.
If its negative does about as well, the user is asked.
"""

import io
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from gridway.base.arrays import Ints, Mask, frozen
from gridway.base.errors import CellError
from gridway.formats.image.decode import Pixels, decode
from gridway.formats.image.ends import Ends, choose_ends, nearest_gap
from gridway.formats.image.ink import flatten, floor_colours, inks
from gridway.formats.image.marks import HUES, Mark, erase, find_marks, floor_round, is_on_a_post
from gridway.formats.image.masks import Box, Gauge, Pieces, bounds, gauge, middle, nearest
from gridway.formats.image.outline import Outline, maze_box, outline, plain_gaps, strays, within_border, without_axes
from gridway.formats.image.shade import ADVICE, Shade, either_shade, wall_shade
from gridway.formats.image.signed_palette import read_signed_palette
from gridway.formats.image.two_colour import read_crisp
from gridway.formats.terrain_maze import unmarked_maze
from gridway.model.cells import cell_indices, cells_at
from gridway.puzzle.maze import Maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.legend import Legend
from gridway.puzzle.text.lines import read_whole

MAX_PIPED_PICTURE_BYTES = 2**30
# A reading with this score is taken without trying the rest.
CONVINCING = 3.8
# A reading must beat its negative by this much.
CLOSE = 0.3


class Reading(NamedTuple):
    ink: Mask
    walls: Mask  # The ink, and all outside the maze.
    ends: Ends
    score: float = CONVINCING
    wholeness: float = 1.0  # The share of the floor that is in its largest region.


def read_image(
    file: BinaryIO, legend: Legend, rules: dict[str, Any], origin: Origin, outline: bool, threshold: int | None
) -> Maze:
    """A generated maze by its exact colours, or else any picture."""
    if not file.seekable():
        file = io.BytesIO(read_whole(file, MAX_PIPED_PICTURE_BYTES, "a piped picture"))
    return read_signed_palette(file, rules, origin) or read_picture(file, legend, rules, origin)


def read_picture(file: BinaryIO, legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    """The maze in a picture, with `rules` in place of what it shows."""
    picture = flatten(*decode(file, upright=True))
    shape = picture.shape[:2]
    given = {
        name: cells_at(cell_indices(rules[name], shape, role), shape)
        for name, role in (("start", "start"), ("exits", "exit"))
        if rules.get(name) is not None
    }
    ends, shade = np.vstack([np.empty((0, 2), int), *given.values()]), wall_shade(legend)
    reading = (
        _plain_reading(picture, shade) or _crisp_reading(picture, ends, shade) or _best_reading(picture, ends, shade)
    )
    if shade is None and len(ends) > 1 and reading.ink[tuple(ends.T)].all():
        raise CellError(
            "every end is on a wall; cells are pixels, as (row, col)", advice=["if that is the floor, ", *ADVICE]
        )
    for name, cells in given.items():
        for cell in cells[reading.walls[tuple(cells.T)] & ~reading.ink[tuple(cells.T)]]:
            _let_in(reading, cell, name.removesuffix("s"))
    start, goal, no_ends = choose_ends(reading.ends, given.get("start"), given.get("exits"))
    found: dict[str, Any] = {"start": start, "exits": [] if goal is None else goal}
    origin = origin._replace(picture=frozen(picture), no_ends=no_ends)
    return unmarked_maze(reading.walls, None, found | rules | given, origin)


def _plain_reading(picture: Pixels, shade: Shade | None) -> Reading | None:
    """Two greys and a rectangle with two gaps need no search for regions, which is most of the work."""
    if picture.ndim == 3:
        return None
    dark, light = picture == picture.min(), picture == picture.max()
    if np.count_nonzero(dark) + np.count_nonzero(light) != picture.size:
        return None
    for name, ink, box in (("dark", dark, bounds(dark)), ("light", light, Box(0, 0, *picture.shape))):
        gaps = plain_gaps(ink, box) if box and shade in (None, name) else None
        if box is None or gaps is None or len(gaps) != 2:
            continue
        widths = gauge(ink[box.slices][:256, :256])
        if all(widths.corridor / 2 <= len(gap) <= 2 * widths.corridor for gap in gaps):
            walls = np.ones_like(ink)
            walls[box.slices] = ink[box.slices]
            return Reading(ink, walls, Ends(gaps, {}, widths, True))
    return None


def _crisp_reading(picture: Pixels, given: Ints, shade: Shade | None) -> Reading | None:
    if (crisp := read_crisp(picture, given, shade)) is None:
        return None
    ink, box, gaps, marks = crisp
    walls = np.ones_like(ink)
    walls[box.slices] = ink[box.slices]
    return Reading(ink, walls, Ends(gaps or [], marks, Gauge(1, 1), gaps is not None))


def _best_reading(picture: Pixels, given: Ints, shade: Shade | None) -> Reading:
    floors = floor_colours(picture)
    if shade is not None:
        floors = floors[-1:] if shade == "light" else floors[: max(len(floors) - 1, 1)]
    readings = []
    for rank, floor in enumerate(floors):
        tried = []
        for ink in inks(picture, floor):
            tried.append(_reading_of_page(picture, floor, ink, is_lightest=rank == 0))
            if tried[-1].wholeness > 0.3:
                break
        reading = tried[-1] if tried[-1].wholeness > 0.3 else tried[0]
        if reading.score >= CONVINCING and (
            _has_margin(reading.ink) or reading.ends.widths.corridor > 2 * reading.ends.widths.wall
        ):
            return reading
        is_denied = len(given) > 0 and reading.ink[tuple(given.T)].all()
        readings.append(reading._replace(score=reading.score + 0.3 * _has_margin(reading.ink) - is_denied))
    best, *others = sorted(readings, key=lambda reading: -reading.score)
    rivals = [other for other in others if best.score - other.score < CLOSE and _is_negative(other, best)]
    if shade is None and rivals and (len(given) > 0 or choose_ends(best.ends, None, None)[2] is None):
        raise either_shade()
    return best


def _is_negative(reading: Reading, other: Reading) -> bool:
    """Whether most of each reading's floor is the other's ink."""
    return all(2 * a.ink[~b.walls].sum() > (~b.walls).sum() for a, b in ((reading, other), (other, reading)))


def _has_margin(ink: Mask) -> bool:
    return bool(np.concatenate([ink[0], ink[-1], ink[:, 0], ink[:, -1]]).mean() < 0.1)


def _reading(picture: Pixels, floor: Ints, ink: Mask, pieces: Pieces, is_lightest: bool) -> Reading:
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
    if not shape.has_outer_wall and not any(marks.values()):
        marks = find_marks(picture, ink, pieces, Box(0, 0, *ink.shape), widths)
        for mark in marks["green"] + marks["red"]:
            erase(mark, picture, floor, ink, pieces, box, widths)
        shape = outline(ink, ink & is_wall, box, widths) if any(marks.values()) else shape

    cells = {hue: _places(marks[hue], shape, widths) for hue in HUES}
    ends = Ends(shape.gaps, cells, widths, shape.has_outer_wall)
    score, wholeness = _judge(shape, box, widths, is_lightest, has_marks=all(cells.values()))
    if len(clearances) == 2:
        score += 2 * min(sum(clearances) - 0.5, 0) - (on_posts == 2)  # Marks lie on the floor, not within walls.
    return Reading(ink, ~shape.floor, ends, score, wholeness)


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


def _reading_of_page(picture: Pixels, floor: Ints, ink: Mask, is_lightest: bool) -> Reading:
    """A bare closed frame is the border of a page if what it holds is a maze with an outer wall and its ends."""
    if not ink.any():
        return Reading(ink, ink.copy(), Ends([], {}, Gauge(1, 1), False), score=0)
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


def _let_in(reading: Reading, cell: Ints, role: str) -> None:
    """Open the way from an end that was given in the margin to the gap that it stands at."""
    gap = nearest_gap(reading.ends.gaps, cell, reading.ends.widths)
    if gap is None:
        raise CellError(f"{role} {tuple(cell.tolist())} is outside the maze; cells are pixels, as (row, col)")
    mouth = middle(gap)
    way = Box(*np.minimum(cell, mouth), *np.maximum(cell, mouth) + 1).slices
    reading.walls[way] &= reading.ink[way]
