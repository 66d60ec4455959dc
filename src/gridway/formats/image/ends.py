"""Chooses a picture's start and exit from its gaps and marks, or explains why that is not possible.

A green mark is the start and a red one the exit. With no marks, the ends are two gaps up to about two corridors wide,
and the upper or left one is the start. With one end known, the other is the one gap that it is not in. An end is the
middle pixel of its mark or gap.
"""

from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Ints
from gridway.formats.image.masks import Widths, middle

MAX_LISTED = 6


class EndCandidates(NamedTuple):
    """The gaps and marks in a picture, which may be its start and exit."""

    gaps: list[Ints]  # The pixels across each.
    marks: dict[str, list[Ints]]  # A pixel for each, by hue.
    widths: Widths
    has_outer_wall: bool


def choose_ends(
    ends: EndCandidates, start: Ints | None, goal: Ints | None
) -> tuple[Ints | None, Ints | None, str | None]:
    """Return the start and the goal, finding those that are not given.

    If one stays None, the third result describes what was found.
    """
    greens, reds = ends.marks.get("green", []), ends.marks.get("red", [])
    if len(greens) == len(reds) == 1 and (greens[0] == reds[0]).all():
        greens = reds = []  # Both were moved to the one gap that was found.
    if start is None and len(greens) == 1:
        start = greens[0]
    if goal is None and len(reds) == 1:
        goal = reds[0]
    gaps = sorted(ends.gaps, key=lambda gap: middle(gap).tolist())
    if start is None and goal is None:
        # Such a wide gap may be a missing part of a frame around the maze.
        is_wide = any(len(gap) > 2.6 * ends.widths.pitch for gap in gaps) and ends.widths.corridor > 3
        if len(gaps) == 2 and not (greens and reds) and not is_wide:
            start, goal = map(middle, gaps)
    elif start is None and not greens:
        start = _other_gap(gaps, goal, ends.widths)
    elif goal is None and not reds:
        goal = _other_gap(gaps, start, ends.widths)
    if start is not None and goal is not None:
        return start, goal, None
    found = [
        _listed("gap", [middle(gap) for gap in gaps], " in the outer wall") if ends.has_outer_wall else "no outer wall"
    ]
    found += [_listed("green mark", greens), _listed("red mark", reds)]
    return start, goal, f"the picture has {found[0]}, {found[1]} and {found[2]}"


def nearest_gap(gaps: list[Ints], cell: Ints, widths: Widths) -> Ints | None:
    """Return the gap within three pitches of a pixel in the margin, or None."""
    gap = min(gaps, key=lambda gap: _distance(gap, cell), default=None)
    return gap if gap is not None and _distance(gap, cell) <= 3 * widths.pitch else None


def _other_gap(gaps: list[Ints], known: Ints | None, widths: Widths) -> Ints | None:
    """Return the middle of the only gap that does not hold the known end, or None."""
    if known is None or known.size == 0 or len(gaps) > 2:
        return None
    cell = known.reshape(-1, 2)[0]
    gaps = sorted(gaps, key=lambda gap: _distance(gap, cell))
    if gaps and _distance(gaps[0], cell) <= widths.pitch:
        gaps = [gap for gap in gaps[1:] if _distance(gap, cell) >= widths.corridor]
    return middle(gaps[0]) if len(gaps) == 1 else None


def _distance(gap: Ints, cell: Ints) -> int:
    return int(np.abs(gap - cell).max(axis=1).min())


def _listed(noun: str, cells: list[Ints], where: str = "") -> str:
    if not cells:
        return f"no {noun}{where}"
    if len(cells) > MAX_LISTED:
        return f"many {noun}s{where}"
    places = " and ".join(f"{row},{col}" for row, col in cells)
    return f"{len(cells)} {noun}{'s' * (len(cells) > 1)}{where} (at {places})"
