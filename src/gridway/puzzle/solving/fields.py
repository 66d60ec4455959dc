"""A maze's distance field, and the cells on its optimal routes."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from gridway._kernels.errors import TooManyStatesError
from gridway._kernels.geometry.parent_forest import mark_ancestors
from gridway._kernels.rules.astar_general import GeneralAStar
from gridway.base.arrays import Indices, Ints, Mask, frozen
from gridway.grid.field import Field
from gridway.model.cells import Cell, one_index
from gridway.model.path import Path
from gridway.puzzle.rule import Rule
from gridway.puzzle.rules import NOWHERE, Rules
from gridway.puzzle.solving.compile import RuleTables, compile_rules
from gridway.puzzle.solving.strategy import MAX_KERNEL_STATES, best_path, state_limit_error
from gridway.search.choice.rules import general_searcher
from gridway.search.engine import Engine
from gridway.search.fields import Reach


class RuledField(Field):
    """A field under rules. Its optimal routes do not form a tree of cells, so `path_to` runs a new search."""

    def __init__(self, engine: Engine, rules: Rules, max_states: int, remake: tuple[Callable[..., Field], Any]) -> None:
        """`remake` is the public call that gives this field, for a pickle."""
        assert rules.starts is not None
        size = engine.base.walls.size
        distance, (parents, origins) = np.full(size, math.inf), np.full((2, size), -1, np.int32)
        with searching(engine, rules, compile_rules(engine.terrain, rules), max_states) as searcher:
            if len(rules.starts):
                searcher.explore(rules.starts, math.inf)
                searcher.read_rests(distance, parents, origins)
        engine.rounding.check_exact(distance)
        if rules.opens is not None:
            engine.rounding.exact(float(distance.max(where=distance < math.inf, initial=0)))
        super().__init__(engine, rules.starts, math.inf, False, reach=Reach(engine, None, distance, parents))
        self._search, self._origins, self._remake = (engine, rules, max_states), origins, remake

    @property
    def nearest(self) -> Ints:
        engine, rules, _ = self._search
        assert rules.starts is not None
        places = np.full(len(self._origins) + 1, -1)
        places[rules.starts[::-1]] = np.arange(len(rules.starts))[::-1]
        return frozen(places[self._origins]).reshape(engine.base.shape)

    def path_to(self, cell: Cell) -> Path | None:
        engine, rules, max_states = self._search
        index = one_index(cell, engine.base.shape, "the cell", None if rules.breaks else engine.cells.blocked_at)
        return best_path(engine, replace(rules, exits=np.array([index], np.int32)), max_states)

    def __reduce__(self) -> tuple[Callable[..., Field], Any]:
        return self._remake


def without_goal_conditions(rules: Rules) -> Rules:
    """Keep the rules that limit where a route can go, and drop those that say when it may end."""
    rule = rules.rule and Rule(rules.rule.function, rules.rule.start, None, rules.rule.kinds)
    return replace(rules, stops=[], collect=NOWHERE, rule=rule)


def cells_on_best_paths(engine: Engine, rules: Rules, max_states: int) -> Mask:
    is_on = np.zeros(engine.base.shape, bool)
    if (best := best_path(engine, rules, max_states)) is not None:
        assert rules.starts is not None
        goals: Indices = NOWHERE if rules.exits is None else rules.exits
        limit = best.cost + min(best.cost * 1e-9, 0.25)
        if rules.opens is not None:  # A long wait makes the total large, but adds little rounding.
            limit = min(limit, best.cost + max(best.cost * 1e-12, 1e-3))
        with searching(engine, rules, compile_rules(engine.terrain, rules), max_states) as searcher:
            arcs, cells, end_totals, _, _ = searcher.tied_steps(rules.starts, goals, limit, 0.25)
        is_kept = end_totals < math.inf
        if rules.opens is None:
            mark_ancestors(arcs, is_kept.view(np.uint8))
        else:
            searcher.mark_in_time(is_kept, limit)
        is_on.flat[cells[is_kept]] = True
    return is_on


@contextmanager
def searching(engine: Engine, rules: Rules, tables: RuleTables, max_states: int) -> Iterator[GeneralAStar]:
    """Yield a general searcher, and raise LimitError if it needs too many states."""
    try:
        yield general_searcher(tables.steps, tables.automaton, min(max_states, MAX_KERNEL_STATES // 2))
    except TooManyStatesError:
        raise state_limit_error(engine, rules, tables, max_states) from None
