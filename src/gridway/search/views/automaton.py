"""Rules as tables: the state that the general kernel keeps along a route, and what changes it.

A layer is (flags, stage, spent). Each cell that matters has a mark. Entering it needs some flags, gives some flags and
may advance the stage. Entering a wall uses one unit of the budget. A route is finished when it is at the last stage and
has every flag in `wanted`.

Dynamic rules add state that can repeat: the state of a user's rule, the hazards' phase, and a slide in progress.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.rules.rule_searcher import MARKED
from gridway._kernels.rules.rule_table import RuleTable
from gridway.base.arrays import Floats, Indices
from gridway.base.errors import LimitError
from gridway.base.limits import MAX_STATES
from gridway.search.views.step_tables import StepTables

MAX_FLAGS = 64


class CompiledRule(NamedTuple):
    table: RuleTable
    first_state: int
    kinds: Indices  # By cell, or empty.
    offset_names: Indices  # By action: the moves' columns, then a wait, then the portals. Equal offsets share a name.


class Automaton(NamedTuple):
    terrain: NDArray[np.uint8] | None = None  # The step tables' terrain, with marked cells flagged.
    marks: Indices = np.empty(0, np.int32)  # Mark 0 needs nothing and does nothing.
    needs: NDArray[np.uint64] = np.zeros(1, np.uint64)
    gives: NDArray[np.uint64] = np.zeros(1, np.uint64)
    next_stage: Indices = np.zeros((1, 1), np.int32)  # By stage and mark.
    wanted: int = 0
    budget: int = 0
    turns: Floats = np.empty((0, 0))  # By heading and move's rank. The last heading is the start's.
    deadlines: Floats = np.empty(0)
    opens: Floats = np.empty(0)
    rule: CompiledRule | None = None
    hazards: NDArray[np.uint8] = np.empty((0, 0), np.uint8)  # By phase and cell.
    wait: float = math.inf
    has_slides: bool = False
    slide_cost: float = 1

    @property
    def is_dynamic(self) -> bool:
        return self.rule is not None or len(self.hazards) > 0 or self.has_slides


NO_RULES = Automaton()


class Flag(NamedTuple):
    """One bit of state, such as a key, with the cells that give it and the cells that need it."""

    keys: Indices
    doors: Indices
    wanted: bool


def mark_cells(tables: StepTables, stops: Sequence[Indices], flags: Sequence[Flag] = ()) -> Automaton:
    """Return the automaton for stops in order and for up to MAX_FLAGS flags."""
    groups = [*stops, *(flag.keys for flag in flags), *(flag.doors for flag in flags)]
    if not groups:
        return NO_RULES
    # Cells share a mark if they belong to the same groups. Each group splits the marks so far.
    cells = np.unique(np.concatenate(groups))
    members = [np.searchsorted(cells, group) for group in groups]
    names, fresh = np.zeros(len(cells), np.int64), 1
    for group in members:
        old, renamed = np.unique(names[group], return_inverse=True) if len(group) > 1 else (group, 0)
        names[group] = fresh + renamed
        fresh += len(old)
    kinds, marks = np.unique(np.append(names, 0), return_inverse=True)

    if len(stops) * len(kinds) > MAX_STATES:
        raise LimitError(f"{len(stops):,} stops are too many to search together")
    next_stage = np.repeat(np.arange(len(stops) + 1, dtype=np.int32)[:, None], len(kinds), axis=1)
    for stage in reversed(range(len(stops))):
        # One cell may serve several stops in a row.
        at_stop = marks[members[stage]]
        next_stage[stage, at_stop] = next_stage[stage + 1, at_stop]
    gives, needs = np.zeros((2, len(kinds)), np.uint64)
    for bit in range(len(flags)):
        gives[marks[members[len(stops) + bit]]] |= np.uint64(1 << bit)
        needs[marks[members[len(stops) + len(flags) + bit]]] |= np.uint64(1 << bit)

    terrain = tables.terrain.copy()
    terrain[cells] |= MARKED
    cell_marks = np.zeros(len(terrain), np.int32)
    cell_marks[cells] = marks[:-1]
    wanted = sum(flag.wanted << bit for bit, flag in enumerate(flags))
    return Automaton(terrain, cell_marks, needs, gives, next_stage, wanted)
