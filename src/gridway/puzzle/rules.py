"""A maze's ends and rules, checked against its grid."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.arguments import amount, count, is_integer, is_list, number_array
from gridway.base.arrays import Floats, Indices, Mask, first_cell, frozen
from gridway.base.cached import cached_property
from gridway.base.errors import ArgumentError
from gridway.base.limits import check_size
from gridway.base.wording import shape_text, shown
from gridway.model.cells import cell_indices, stop_indices
from gridway.model.moves import Moves
from gridway.puzzle.rule import Rule
from gridway.search.engine import Engine

NOWHERE = np.empty(0, np.int32)


@dataclass(frozen=True, eq=False)
class Rules:
    starts: Indices | None
    exits: Indices | None
    stops: list[Indices]
    collect: Indices
    keys: dict[str, Indices]
    doors: dict[str, Indices]
    breaks: int
    turn_cost: float
    facing: tuple[int, ...] | None
    deadlines: Floats | None
    rule: Rule | None = None
    wait: float | None = None
    hazards: Mask | None = None
    slides: Mask | None = None
    slide_cost: float = 1
    letters: NDArray[Any] | None = None  # The code points of a parsed maze, which are a rule's kinds by default.

    @property
    def is_dynamic(self) -> bool:
        """Whether a route's past matters beyond what it has gained. Only then can waiting help."""
        return self.rule is not None or self.hazards is not None or self.slides is not None

    @cached_property
    def door_cells(self) -> Indices:
        return np.concatenate([NOWHERE, *self.doors.values()])

    @property
    def has_only_stops(self) -> bool:
        has_marks = len(self.collect) or any(map(len, self.doors.values()))
        return not (has_marks or self.breaks or self.turn_cost or self.is_dynamic) and self.deadlines is None


def read_rules(engine: Engine, given: Mapping[str, Any], letters: NDArray[Any] | None) -> Rules:
    """Check and copy the arguments of Maze."""
    terrain = engine.base

    def cells(name: str, role: str) -> Indices | None:
        return None if given[name] is None else engine.cells_of(given[name], role)

    collect = cells("collect", "a cell to collect")
    return Rules(
        starts=cells("start", "start"),
        exits=cells("exits", "exit"),
        stops=stop_indices(given["via"], terrain.shape, engine.cells.blocked_at),
        collect=NOWHERE if collect is None else np.unique(collect),
        keys=_named_cells(given["keys"], "key", engine),
        doors=_named_cells(given["doors"], "door", engine),
        breaks=count(given["breaks"], "breaks"),
        turn_cost=amount(given["turn_cost"], "turn_cost"),
        facing=None if given["facing"] is None else _read_facing(given["facing"], len(terrain.shape)),
        deadlines=None if given["deadlines"] is None else _read_deadlines(given["deadlines"], terrain.shape),
        rule=None if given["rule"] is None else _checked_rule(given["rule"], terrain.shape),
        wait=None if given["wait"] is None else amount(given["wait"], "wait"),
        hazards=None if given["hazards"] is None else _read_hazards(given["hazards"], terrain.shape),
        slides=None if given["slides"] is None else _read_slides(given["slides"], terrain.shape),
        slide_cost=amount(given["slide_cost"], "slide_cost"),
        letters=letters if letters is not None and letters.shape == terrain.shape else None,
    )


def check_long_moves(rules: Rules, moves: Moves) -> None:
    """Refuse the rules that act only where a move ends, if a move could slip across the cells that they mark."""
    if moves.name != "sixteen":
        return
    marks = {
        "hazards": rules.hazards is not None and rules.hazards.any(),
        "slides or ice": rules.slides is not None,
        "fire or deadlines that differ between cells": rules.deadlines is not None
        and rules.deadlines.min() < rules.deadlines.max(),
    }
    for name, is_present in marks.items():
        if is_present:
            raise ArgumentError(
                f"sixteen moves do not work with {name}, since a long move would skip such a cell; use octile"
            )


def _named_cells(named: object, role: str, engine: Engine) -> dict[str, Indices]:
    if named is None:
        return {}
    if not isinstance(named, Mapping) or not all(isinstance(name, str) for name in named):
        raise ArgumentError(f"{role}s must map names, as strings, to cells, like {{'a': (2, 3)}}")
    return {name: engine.cells_of(cells, f"{role} {name!r}") for name, cells in named.items()}


def _read_facing(facing: object, ndim: int) -> tuple[int, ...]:
    steps = list(islice(facing, ndim + 1)) if is_list(facing) and not isinstance(facing, Set) else []
    is_offset = all(is_integer(step) and abs(int(step)) < 2**31 for step in steps)
    if len(steps) != ndim or not is_offset or not any(steps):
        east = (0,) * (ndim - 1) + (1,)
        raise ArgumentError(f"facing must be an offset other than zero, like {east} for east, not {shown(facing)}")
    return tuple(map(int, steps))


def _read_deadlines(deadlines: Any, shape: tuple[int, ...]) -> Floats:
    array = number_array(deadlines, "deadlines")
    if array.shape != shape or array.dtype.kind == "b":
        raise ArgumentError(f"deadlines must hold a number for each of the {shape_text(shape)} cells; inf is none")
    times = array.astype(np.float64, order="C")
    if np.isnan(times).any():
        raise ArgumentError(f"deadlines is NaN at {first_cell(np.isnan(times))}; use inf for no deadline")
    return frozen(times)


def _checked_rule(rule: object, shape: tuple[int, ...]) -> Rule:
    if not isinstance(rule, Rule):
        raise ArgumentError(f"rule must be a Rule, like Rule(function, start=0), not {shown(rule)}")
    if rule.kinds is not None and rule.kinds.shape != shape:
        raise ArgumentError(f"the rule's kinds are {shape_text(rule.kinds.shape)}, but the grid is {shape_text(shape)}")
    return rule


def _read_hazards(hazards: Any, shape: tuple[int, ...]) -> Mask:
    array = number_array(hazards, "hazards")
    if array.shape[1:] != shape or len(array) == 0:
        found = shape_text(array.shape) or "one number"
        raise ArgumentError(f"hazards must be one or more frames of {shape_text(shape)} bools, not {found}")
    check_size(array.shape)
    frames: Mask = np.not_equal(array, 0, order="C")
    if array.dtype != bool and not (frames == array).all():
        raise ArgumentError("hazards must be bools, or 0 and 1")
    return frozen(frames)


def _read_slides(slides: object, shape: tuple[int, ...]) -> Mask | None:
    is_slippery = np.zeros(shape, bool)
    is_slippery.flat[cell_indices(slides, shape, "slides")] = True
    return is_slippery if is_slippery.any() else None
