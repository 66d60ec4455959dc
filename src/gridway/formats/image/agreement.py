"""Checks that the route does not depend on how strictly the picture is read.

The check follows the route through the start, `via`, exits and `collect` that the maze is loaded with, by orthogonal
moves. It is skipped with a `threshold`, and where corridors are at most `NARROW_CORRIDOR` pixels wide.
"""

from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.base.errors import FormatError, Mention, argument
from gridway.base.wording import counted
from gridway.formats.image.masks import label
from gridway.formats.image.strictness import NARROW_CORRIDOR, AnalysedPicture, Strictness, loose_walls, strict_walls
from gridway.grid.grid import Grid

# Going around a speck or a soft edge adds no more steps than this.
SMALL_DETOUR = 12
MEANINGS: dict[Strictness, str] = {
    "strict": "if faint or broken lines are walls",
    "normal": "if only clearly drawn lines are walls",
    "loose": "if thin lines and other colours are floor",
}


class RouteSegment(NamedTuple):
    """A part of the route, from any of the starts to any of the goals."""

    starts: Ints
    goals: Ints


def chosen_walls(drawing: AnalysedPicture, legs: list[RouteSegment], strictness: Strictness) -> Mask:
    if strictness == "loose":
        return loose_walls(drawing, _is_cut_off(drawing.walls, legs))
    return strict_walls(drawing) if strictness == "strict" else drawing.walls


def check_agreement(drawing: AnalysedPicture, legs: list[RouteSegment]) -> None:
    """Raise an error if the strict or the loose walls give a clearly different route from the normal ones."""
    if not legs or drawing.widths.corridor <= NARROW_CORRIDOR:
        return
    normal, corridor = drawing.walls, drawing.widths.corridor
    strict, loose = chosen_walls(drawing, legs, "strict"), chosen_walls(drawing, legs, "loose")
    for leg in legs:
        readings: dict[Strictness, Mask] = {}
        if _blocks_route(strict, normal, leg, corridor):
            readings["strict"] = strict
        readings["normal"] = normal
        if _blocks_route(normal, loose, leg, corridor):
            readings["loose"] = loose
        if len(readings) > 1:
            raise _disagreement_error(readings, leg)


def are_connected(floor: Mask, starts: Ints, goals: Ints) -> bool:
    regions = label(floor)
    return bool(np.intersect1d(regions[*starts.T], regions[*goals.T]).any())


def _is_cut_off(walls: Mask, legs: list[RouteSegment]) -> bool:
    return not all(are_connected(~walls, *leg) for leg in legs)


def _blocks_route(more: Mask, fewer: Mask, leg: RouteSegment, corridor: int) -> bool:
    """Return whether the walls in `more` block the route found with `fewer`, and force a real detour."""
    if more is fewer or np.array_equal(more, fewer) or (path := Grid(walls=fewer).path(*leg)) is None:
        return False
    if not more[*path.cells.T].any():
        return False
    distances = Grid(walls=more).field(leg.starts).distance
    slack = max(SMALL_DETOUR, min(corridor, path.steps // 10))
    total = distances[*leg.goals.T].min() - path.steps
    # Thicker walls add a little at every bend. A wall across the route adds much at one place.
    excess = distances[*path.cells.T] - np.arange(len(path.cells))
    jump = np.diff(excess[np.isfinite(excess)], prepend=0).max(initial=0)
    return bool(np.isinf(total) or min(total, jump) > slack)


def _disagreement_error(readings: dict[Strictness, Mask], leg: RouteSegment) -> FormatError:
    advice: list[str | Mention] = []
    for strictness, walls in readings.items():
        path = Grid(walls=walls).path(*leg)
        result = "no route" if path is None else counted(path.steps, "step")
        advice += [", or " if advice else "pass ", argument("reading", strictness)]
        advice.append(f" {MEANINGS[strictness]} ({result})")
    return FormatError("the route depends on what counts as a wall in this picture", advice=advice)
