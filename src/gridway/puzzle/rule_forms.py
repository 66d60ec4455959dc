"""The forms that an argument of `Maze` can take: how each is checked and stored, and how it is read back."""

from collections.abc import Callable, Mapping, Set
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from gridway.base.arguments import amount, count, is_integer, is_list, number_array
from gridway.base.arrays import Floats, Indices, Mask, first_cell, frozen
from gridway.base.errors import ArgumentError
from gridway.base.limits import check_size
from gridway.base.wording import shape_text, shown
from gridway.model.cells import cell_indices, cells_at, stop_indices
from gridway.puzzle.rule import Rule
from gridway.search.engine import Engine

NOWHERE = np.empty(0, np.int32)


class ArgumentForm(NamedTuple):
    read: Callable[[Any, str, Engine], Any]  # Takes the given value, and its name in messages.
    to_public: Callable[[Any, tuple[int, ...]], Any] = lambda value, _: value  # Takes the stored value and the shape.

    def or_none(self) -> "ArgumentForm":
        return ArgumentForm(
            lambda value, name, engine: None if value is None else self.read(value, name, engine),
            lambda value, shape: None if value is None else self.to_public(value, shape),
        )


def _read_cell_set(cells: Any, role: str, engine: Engine) -> Indices:
    return NOWHERE if cells is None else np.unique(engine.cells_of(cells, role))


def _read_named_cells(named: object, role: str, engine: Engine) -> dict[str, Indices]:
    if named is None:
        return {}
    if not isinstance(named, Mapping) or not all(isinstance(name, str) for name in named):
        raise ArgumentError(f"{role}s must map names, as strings, to cells, like {{'a': (2, 3)}}")
    return {name: engine.cells_of(cells, f"{role} {name!r}") for name, cells in named.items()}


def _read_offset(facing: object, name: str, engine: Engine) -> tuple[int, ...]:
    ndim = len(engine.base.shape)
    steps = list(islice(facing, ndim + 1)) if is_list(facing) and not isinstance(facing, Set) else []
    is_offset = all(is_integer(step) and abs(int(step)) < 2**31 for step in steps)
    if len(steps) != ndim or not is_offset or not any(steps):
        east = (0,) * (ndim - 1) + (1,)
        raise ArgumentError(f"{name} must be an offset other than zero, like {east} for east, not {shown(facing)}")
    return tuple(map(int, steps))


def _read_times(given: Any, name: str, engine: Engine) -> Floats:
    array, shape = number_array(given, name), engine.base.shape
    if array.shape != shape or array.dtype.kind == "b":
        raise ArgumentError(f"{name} must hold a number for each of the {shape_text(shape)} cells; inf is never")
    times = array.astype(np.float64, order="C")
    if np.isnan(times).any():
        raise ArgumentError(f"{name} is NaN at {first_cell(np.isnan(times))}; use inf for never")
    return frozen(times)


def _read_rule(rule: object, name: str, engine: Engine) -> Rule:
    shape = engine.base.shape
    if not isinstance(rule, Rule):
        raise ArgumentError(f"{name} must be a Rule, like Rule(function, start=0), not {shown(rule)}")
    if rule.kinds is not None and rule.kinds.shape != shape:
        raise ArgumentError(f"the rule's kinds are {shape_text(rule.kinds.shape)}, but the grid is {shape_text(shape)}")
    return rule


def _read_frames(given: Any, name: str, engine: Engine) -> Mask:
    array, shape = number_array(given, name), engine.base.shape
    if array.shape[1:] != shape or len(array) == 0:
        found = shape_text(array.shape) or "one number"
        raise ArgumentError(f"{name} must be one or more frames of {shape_text(shape)} bools, not {found}")
    check_size(array.shape)
    frames: Mask = np.not_equal(array, 0, order="C")
    if array.dtype != bool and not (frames == array).all():
        raise ArgumentError(f"{name} must be bools, or 0 and 1")
    return frozen(frames)


def _read_mask(cells: object, name: str, engine: Engine) -> Mask | None:
    if cells is None:
        return None
    mask = np.zeros(engine.base.shape, bool)
    mask.flat[cell_indices(cells, mask.shape, name)] = True
    return mask if mask.any() else None


CELLS = ArgumentForm(lambda cells, role, engine: engine.cells_of(cells, role), cells_at).or_none()
CELL_SET = ArgumentForm(_read_cell_set, cells_at)
STOPS = ArgumentForm(
    lambda via, _, engine: stop_indices(via, engine.base.shape, engine.cells.blocked_at),
    lambda stops, shape: [cells_at(stop, shape) for stop in stops],
)
NAMED_CELLS = ArgumentForm(
    _read_named_cells, lambda named, shape: {name: cells_at(at, shape) for name, at in named.items()}
)
MASK = ArgumentForm(_read_mask, lambda mask, shape: cells_at(NOWHERE, shape) if mask is None else np.argwhere(mask))
COUNT = ArgumentForm(lambda value, name, _: count(value, name))
AMOUNT = ArgumentForm(lambda value, name, _: amount(value, name))
OFFSET = ArgumentForm(_read_offset).or_none()
TIMES = ArgumentForm(_read_times, lambda times, _: frozen(times.view())).or_none()
FRAMES = ArgumentForm(_read_frames, lambda frames, _: frozen(frames.view())).or_none()
CUSTOM_RULE = ArgumentForm(_read_rule).or_none()
