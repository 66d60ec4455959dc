"""Why a maze that has no route has none."""

import math

import numpy as np

from gridway.core.cells import cell_at
from gridway.core.engine import Engine
from gridway.core.numbers import Indices
from gridway.puzzle.rules import Rules


def reason(engine: Engine, rules: Rules) -> str:
    if rules.starts is None or len(rules.starts) == 0:
        return "The maze has no start."
    if len(rules.exits) == 0:
        return "The maze has no exit."
    nouns = ["the lever"] if len(rules.stops) == 1 else [f"stop {n + 1}" for n in range(len(rules.stops))]
    behind, sources = "the start", rules.starts
    for noun, cells in zip([*nouns, "the exit"], [*rules.stops, rules.exits], strict=True):
        if len(cells) == 0:
            return f"The maze has no cell for {noun}."
        distance, _ = engine.field(sources, math.inf, backward=False, linked=False)
        sources = cells[np.isfinite(distance[cells])]
        if len(sources) == 0:
            return f"{noun.capitalize()}{_place(cells, engine)} cannot be reached from {behind}."
        behind = noun
    raise AssertionError("the maze has a route")


def _place(cells: Indices, engine: Engine) -> str:
    return f" at {cell_at(cells[0], engine.terrain.shape)}" if len(cells) == 1 else ""
