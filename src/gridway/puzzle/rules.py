"""A maze's ends and rules, checked against its grid."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from gridway.base.arguments import amount, count, is_integer, is_list, number_array
from gridway.base.arrays import Floats, Indices, first_cell, frozen
from gridway.base.errors import ArgumentError
from gridway.base.wording import shape_text, shown
from gridway.model.cells import cell_indices, stop_indices
from gridway.model.terrain import Terrain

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

    @cached_property
    def door_cells(self) -> Indices:
        return np.concatenate([NOWHERE, *self.doors.values()])

    @cached_property
    def has_only_stops(self) -> bool:
        has_marks = len(self.collect) or len(self.door_cells)
        return not (has_marks or self.breaks or self.turn_cost) and self.deadlines is None


def read_rules(terrain: Terrain, given: Mapping[str, Any]) -> Rules:
    """Check and copy the arguments of Maze."""

    def cells(name: str, role: str) -> Indices | None:
        return None if given[name] is None else cell_indices(given[name], terrain.shape, role, terrain.blocked.take)

    collect = cells("collect", "a cell to collect")
    return Rules(
        starts=cells("start", "start"),
        exits=cells("exits", "exit"),
        stops=stop_indices(given["via"], terrain.shape, terrain.blocked.take),
        collect=NOWHERE if collect is None else np.unique(collect),
        keys=_named_cells(given["keys"], "key", terrain),
        doors=_named_cells(given["doors"], "door", terrain),
        breaks=count(given["breaks"], "breaks"),
        turn_cost=amount(given["turn_cost"], "turn_cost"),
        facing=None if given["facing"] is None else _read_facing(given["facing"], len(terrain.shape)),
        deadlines=None if given["deadlines"] is None else _read_deadlines(given["deadlines"], terrain.shape),
    )


def _named_cells(named: object, role: str, terrain: Terrain) -> dict[str, Indices]:
    if named is None:
        return {}
    if not isinstance(named, Mapping) or not all(isinstance(name, str) for name in named):
        raise ArgumentError(f"{role}s must map names, as strings, to cells, like {{'a': (2, 3)}}")
    return {
        name: cell_indices(cells, terrain.shape, f"{role} {name!r}", terrain.blocked.take)
        for name, cells in named.items()
    }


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
