"""Types for the keywords that override what a text or a file says."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import TypeAlias, TypedDict

from numpy.typing import ArrayLike

from gridway.base.arrays import Floats
from gridway.base.errors import ArgumentError
from gridway.grid.grid import Grid
from gridway.model.cells import Cells
from gridway.model.moves import Corners, MoveName, Moves
from gridway.model.terrain import Charge, Spacing
from gridway.puzzle.rule import Rule

# Cells, or points in metres.
Places: TypeAlias = Cells | Sequence[float] | Iterable[Sequence[float]] | Floats


class RuleKeywords(TypedDict, total=False):
    """The keywords that are not places. Places have two types, since a file may take them in metres."""

    breaks: int
    turn_cost: float
    facing: Sequence[int] | None
    deadlines: ArrayLike | None
    rule: Rule | None
    wait: float | None
    hazards: ArrayLike | None
    slide_cost: float
    opens: ArrayLike | None
    moves: MoveName | Moves
    corners: Corners
    wrap: bool | Sequence[bool]
    charge: Charge
    spacing: Spacing
    elevation: ArrayLike | PathLike[str] | None
    max_slope: float | None


class MazeKeywords(RuleKeywords, total=False):
    start: Cells | None
    exits: Cells | None
    via: Iterable[Cells] | None
    collect: Cells | None
    keys: Mapping[str, Cells] | None
    doors: Mapping[str, Cells] | None
    slides: Cells | None


class PlaceKeywords(RuleKeywords, total=False):
    start: Places | None
    exits: Places | None
    via: Iterable[Places] | None
    collect: Places | None
    keys: Mapping[str, Places] | None
    doors: Mapping[str, Places] | None
    slides: Places | None


class MazeChanges(PlaceKeywords, total=False):
    grid: Grid
    metres: bool
    meters: bool


def uses_metres(metres: bool | None, meters: bool | None) -> bool:
    """Return the value of the `metres` keyword, which may also be spelt `meters`. None means not given."""
    if metres is not None and meters is not None:
        raise ArgumentError("metres and meters are the same keyword; give only one")
    return bool(metres or meters)
