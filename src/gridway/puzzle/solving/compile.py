"""Compiles rules to the tables of the general kernel."""

import math
from typing import NamedTuple

import numpy as np

from gridway._kernels.rules.rule_searcher import SLIPPERY
from gridway.base.arrays import Floats, Indices
from gridway.base.errors import LimitError
from gridway.model.moves import Moves, straightest_first, true_vector
from gridway.model.terrain import Terrain
from gridway.puzzle.rules import NOWHERE, Rules
from gridway.puzzle.solving.own_rule import RuleCaller
from gridway.search.views.automaton import MAX_FLAGS, Automaton, Flag, mark_cells
from gridway.search.views.step_tables import StepTables, step_tables


class RuleTables(NamedTuple):
    steps: StepTables
    automaton: Automaton
    caller: RuleCaller | None = None


def compile_rules(terrain: Terrain, rules: Rules) -> RuleTables:
    steps = step_tables(terrain, breakable=rules.breaks > 0, surcharge=2 * rules.turn_cost)
    automaton = mark_cells(steps, rules.stops, flags_of(rules))._replace(budget=break_budget(terrain, rules))
    if rules.turn_cost:
        automaton = automaton._replace(
            turns=rules.turn_cost * quarter_turns(terrain.moves, terrain.spacing, rules.facing)
        )
    if rules.deadlines is not None:
        automaton = automaton._replace(deadlines=with_margin(rules.deadlines.ravel()))
    if rules.opens is not None:
        automaton = automaton._replace(opens=rules.opens.ravel())
    if rules.slides is not None:
        slippery = rules.slides.ravel() * np.uint8(SLIPPERY)
        slippery |= steps.terrain if automaton.terrain is None else automaton.terrain
        automaton = automaton._replace(terrain=slippery, has_slides=True, slide_cost=rules.slide_cost)
        steps = steps._replace(weights=steps.weights * min(rules.slide_cost, 1))
    if rules.hazards is not None:
        automaton = automaton._replace(hazards=rules.hazards.reshape(len(rules.hazards), -1).view(np.uint8))
    if rules.wait is not None and (rules.rule is not None or rules.hazards is not None):
        automaton = automaton._replace(wait=rules.wait)
    if rules.rule is None:
        return RuleTables(steps, automaton)
    caller = RuleCaller(rules.rule, rules.letters, terrain, steps)
    return RuleTables(steps, automaton._replace(rule=caller.compiled()), caller)


def with_margin(deadlines: Floats) -> Floats:
    """Lower the deadlines so that a total within rounding error of one is late. Integer totals are unaffected."""
    return np.maximum(deadlines * (1 - 1e-9), deadlines - 0.25)


def break_budget(terrain: Terrain, rules: Rules) -> int:
    return min(rules.breaks, 2**31 - 1) if terrain.blocked.any() else 0


def flags_of(rules: Rules) -> list[Flag]:
    """A flag for each cell to collect and each kind of door. They share one if that cell is the door's only key."""
    too_many = LimitError(
        f"{len(rules.collect):,} cells to collect and {len(rules.doors):,} kinds of doors "
        f"are more than the {MAX_FLAGS} things that a search can keep track of"
    )
    if len(rules.collect) > MAX_FLAGS:
        raise too_many
    # Doors whose keys lie in the same cells, or nowhere, open together.
    doors_by_keys: dict[tuple[int, ...], list[Indices]] = {(cell,): [NOWHERE] for cell in rules.collect.tolist()}
    wanted = set(doors_by_keys)
    for name, doors in rules.doors.items():
        if len(doors):
            doors_by_keys.setdefault(tuple(np.unique(rules.keys.get(name, NOWHERE)).tolist()), []).append(doors)
    if len(doors_by_keys) > MAX_FLAGS:
        raise too_many
    return [
        Flag(np.array(keys, np.int32), np.concatenate(doors), keys in wanted) for keys, doors in doors_by_keys.items()
    ]


def quarter_turns(moves: Moves, spacing: tuple[float, ...], facing: tuple[int, ...] | None) -> Floats:
    """The angle from each heading to each move, both in the kernel's order. The last heading is `facing`."""
    offsets = [moves.offsets[move] for move in straightest_first(moves)]
    if facing is not None and moves.row_shift and facing in ((-1, 1), (1, 1)):
        facing = facing[0], 0  # North-east and south-east as an odd row writes them.
    vectors = np.array([true_vector(moves, offset) for offset in [*offsets, facing or offsets[0]]]) * spacing
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    turns = np.empty((len(units), len(offsets)))
    for heading, unit in enumerate(units):
        # Unlike an arc cosine, this stays accurate at small angles.
        apart, together = np.linalg.norm(unit - units[:-1], axis=1), np.linalg.norm(unit + units[:-1], axis=1)
        turns[heading] = np.arctan2(apart, together) * 4 / math.pi
    eighths = np.round(2 * turns) / 2
    turns = np.where(np.abs(turns - eighths) < 1e-14, eighths, turns)
    if facing is None:
        turns[-1] = 0
    return turns
