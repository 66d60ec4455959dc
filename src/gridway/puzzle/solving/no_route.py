"""Explains why a maze has no route, in the cases that need no search of all its states."""

import math

import numpy as np

from gridway._kernels.errors import TooManyStatesError
from gridway._kernels.rules.astar_general import GeneralAStar
from gridway.base.arrays import Indices, Mask
from gridway.base.limits import MAX_STATES
from gridway.base.wording import counted
from gridway.model.cells import cell_at, indices_of
from gridway.puzzle.rules import NOWHERE, Rules
from gridway.puzzle.solving.compile import break_budget
from gridway.search.choice.rules import general_searcher
from gridway.search.engine import Engine
from gridway.search.fields import reach_of
from gridway.search.views.automaton import Flag, mark_cells
from gridway.search.views.step_tables import step_tables


def obstacle(engine: Engine, rules: Rules, max_states: int = MAX_STATES, has_lever: bool = False) -> str | None:
    """Return a reason why there is no route, or None if none is found. None does not prove that there is a route."""
    if rules.starts is None or len(rules.starts) == 0:
        return "The maze has no start."
    if rules.exits is not None and len(rules.exits) == 0:
        return "The maze has no exit."
    if rules.deadlines is not None and (rules.deadlines.ravel()[rules.starts] <= 0).all():
        return "The start's deadline has already passed."
    if rules.hazards is not None and rules.hazards[0].ravel()[rules.starts].all():
        return "A hazard is on the start."
    try:
        return _out_of_reach(_Reachability(engine, rules, max_states), rules, has_lever)
    except TooManyStatesError:
        return None


def _out_of_reach(search: "_Reachability", rules: Rules, has_lever: bool) -> str | None:
    reached = search.collect_keys()
    stops = [(f"stop {number}", stop) for number, stop in enumerate(rules.stops, 1)]
    if has_lever:
        stops[-1] = "the lever", rules.stops[-1]
    exits = [] if rules.exits is None else [("the exit", rules.exits)]
    missed = [("the cell to collect", cell) for cell in rules.collect[~reached[rules.collect]][:1, None]]
    for noun, cells in [*stops, *missed, *exits]:
        if len(cells) == 0:
            return f"The maze has no cell for {noun}."
        if not reached[cells].any():
            return f"{noun.capitalize()}{search.location(cells)} {search.what_blocks(cells)}."

    # With one-way moves or several starts, what can be reached from a start may still be out of reach later.
    previous, sources = "the start", search.starts
    for noun, cells in [*stops, *exits] if stops else []:
        sources = cells[search.reach(sources)[cells]]
        if len(sources) == 0:
            return f"{noun.capitalize()}{search.location(cells)} cannot be reached from {previous}."
        previous = noun
    return None


class _Reachability:
    """Finds what could be reached if every key within reach were collected at no cost."""

    def __init__(self, engine: Engine, rules: Rules, max_states: int) -> None:
        assert rules.starts is not None
        self.engine, self.rules, self.starts = engine, rules, rules.starts
        # Only breaks can make a cell take more than one state.
        self.max_states = min(max(max_states, 2 * engine.terrain.walls.size + 4096), 2**31)
        self.budget = break_budget(engine.terrain, rules)
        self.locked = {name: cells for name, cells in rules.doors.items() if len(cells)}
        self.tables = step_tables(engine.terrain, breakable=True) if self.locked or self.budget else None

    def collect_keys(self) -> Mask:
        while True:
            reached = self.reach(self.starts)
            opened = [name for name in self.locked if reached[self.rules.keys.get(name, NOWHERE)].any()]
            if not opened:
                return reached
            self.locked = {name: cells for name, cells in self.locked.items() if name not in opened}

    def reach(self, sources: Indices) -> Mask:
        if not (self.locked or self.budget):
            return reach_of(self.engine, sources).distance().ravel() < math.inf
        searcher = self._searcher(np.concatenate([NOWHERE, *self.locked.values()]))
        searcher.explore(sources, math.inf)
        reached = np.zeros(self.engine.terrain.walls.size, bool)
        reached[searcher.reached()[0]] = True
        return reached

    def what_blocks(self, cells: Indices) -> str:
        door = self._first_door(cells)
        if door is None:
            within = f" with {counted(self.budget, 'break')}" if self.budget else ""
            return f"cannot be reached from the start{within}"
        name, cell = door
        keys = self.rules.keys.get(name, NOWHERE)
        before_key = self._first_door(keys) if len(keys) else None
        if len(keys) == 0:
            key_status = "which has no key"
        elif before_key is None:
            key_status = f"whose key{self.location(keys)} cannot be reached"
        else:
            other = "its own door" if before_key[0] == name else f"door {before_key[0]!r}, which stays locked"
            key_status = f"whose key{self.location(keys)} lies behind {other}"
        return f"is behind door {name!r} at {cell_at(cell, self.engine.terrain.shape)}, {key_status}"

    def location(self, cells: Indices) -> str:
        return f" at {cell_at(cells[0], self.engine.terrain.shape)}" if len(cells) == 1 else ""

    def _first_door(self, goals: Indices) -> tuple[str, int] | None:
        """The first locked door on the route with all doors open or, if there is none, the nearest one to it."""
        route = self._searcher(NOWHERE).best_route(self.starts, goals, math.inf)[1] if self.locked else None
        if route is None:
            return None
        shape = self.engine.terrain.shape
        names = {cell: name for name, cells in self.locked.items() for cell in cells.tolist()}
        cells = route[:, : len(shape)]
        doors = [cell for cell in indices_of(cells[1:], shape).tolist() if cell in names]
        door = doors[0] if doors else min(names, key=lambda cell: np.abs(cells - cell_at(cell, shape)).sum(1).min())
        return names[door], door

    def _searcher(self, closed: Indices) -> GeneralAStar:
        assert self.tables is not None
        automaton = mark_cells(self.tables, [], [Flag(NOWHERE, closed, wanted=False)] if len(closed) else [])
        return general_searcher(self.tables, automaton._replace(budget=self.budget), self.max_states)
