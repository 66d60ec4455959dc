"""Calls a user's rule on behalf of a search, and numbers its states for the kernels."""

import math
from collections.abc import Hashable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.rules.rule_table import RuleTable
from gridway.base.arrays import Indices
from gridway.base.errors import ArgumentError, LimitError
from gridway.base.limits import MAX_COST, MAX_RULE_CALLS, MAX_RULE_STATES
from gridway.base.wording import shown
from gridway.model.cells import cells_at
from gridway.model.terrain import Terrain
from gridway.puzzle.rule import Rule
from gridway.search.views.automaton import CompiledRule
from gridway.search.views.step_tables import StepTables

FORBIDDEN = -1, 0.0


class RuleCaller:
    """Calls a rule and checks its results. A state's number is twice its index in `states`.

    The number has one added if a route may not end in that state.
    """

    def __init__(self, rule: Rule, letters: NDArray[Any] | None, terrain: Terrain, steps: StepTables) -> None:
        """`letters` are the code points of a parsed maze."""
        self.rule, self.calls = rule, 0
        self.states: list[Hashable] = []
        self.numbers: dict[Hashable, int] = {}
        self.cell_kinds, self.kinds = _numbered_kinds(rule.kinds, letters)
        jumps = cells_at(steps.portals.ends, terrain.shape) - cells_at(steps.portals.starts, terrain.shape)
        self.offsets = [*terrain.moves.offsets, (0,) * len(terrain.shape), *map(tuple, jumps.tolist())]
        self.last_arguments: tuple[Any, ...] = ()

    def compiled(self) -> CompiledRule:
        firsts: dict[tuple[int, ...], int] = {}
        names = [firsts.setdefault(offset, action) for action, offset in enumerate(self.offsets)]
        return CompiledRule(
            RuleTable(self.evaluate), self._add_state(self.rule.start), self.cell_kinds, np.array(names, np.int32)
        )

    def evaluate(self, state: int, action: int, here: int, there: int) -> tuple[int, float]:
        self.last_arguments = self.states[state >> 1], self.offsets[action], self.kinds[here], self.kinds[there]
        self.calls += 1
        if self.calls > MAX_RULE_CALLS:
            raise LimitError(f"the rule has had {MAX_RULE_CALLS:,} different calls; the last was {self.last_call}")
        try:
            answer = self.rule.function(*self.last_arguments)
        except Exception as error:
            raise ArgumentError(f"{self.last_call} raised {type(error).__name__}: {error}") from error
        if answer is None:
            return FORBIDDEN
        if not isinstance(answer, tuple) or len(answer) != 2:
            raise ArgumentError(f"{self.last_call} returned {shown(answer)}, not a pair of (state, cost) or None")
        after: Hashable = answer[0]
        cost: Any = answer[1]
        if isinstance(cost, np.generic):
            cost = cost.item()
        is_number: bool = type(cost) is int or isinstance(cost, Real)
        if not is_number or not (0 <= cost <= MAX_COST or cost == math.inf):
            kind = LimitError if is_number and cost > MAX_COST else ArgumentError
            raise kind(f"{self.last_call} gave the cost {shown(cost)}, not a number from 0 to {MAX_COST:g}")
        if cost == math.inf:
            return FORBIDDEN
        try:
            number = self.numbers.get(after)
        except TypeError:
            raise ArgumentError(f"{self.last_call} gave the state {shown(after)}, which is not hashable") from None
        return self._add_state(after) if number is None else number, float(cost)

    @property
    def last_call(self) -> str:
        name = getattr(self.rule.function, "__name__", "")
        arguments = zip(("state", "move", "here", "there"), self.last_arguments, strict=False)
        listed = ", ".join(f"{key}={shown(value)}" for key, value in arguments)
        return f"{name if name.isidentifier() else 'the rule'}({listed})"

    def _add_state(self, state: Hashable) -> int:
        if len(self.states) == MAX_RULE_STATES:
            raise LimitError(
                f"the rule has made {MAX_RULE_STATES:,} states, the last in {self.last_call}; "
                "it may have infinitely many, so put a limit on whatever it counts"
            )
        try:
            may_end = self.rule.done is None or bool(self.rule.done(state))
        except Exception as error:
            raise ArgumentError(f"the rule's done({shown(state)}) raised {type(error).__name__}: {error}") from error
        number = self.numbers[state] = 2 * len(self.states) + (not may_end)
        self.states.append(state)
        return number


def _numbered_kinds(kinds: NDArray[Any] | None, letters: NDArray[Any] | None) -> tuple[Indices, list[Any]]:
    """A number for each cell, and the plain Python value of each number."""
    if kinds is None:
        if letters is None:
            return np.empty(0, np.int32), [None]
        return letters.ravel().astype(np.int32), list(map(chr, range(int(letters.max()) + 1)))
    if kinds.dtype != object:
        values, numbers = np.unique(kinds, return_inverse=True)
        return numbers.ravel().astype(np.int32), values.tolist()
    known: dict[Any, int] = {}
    try:
        listed = [known.setdefault(kind, len(known)) for kind in kinds.flat]
    except TypeError as error:
        raise ArgumentError(f"a rule's kinds must be hashable: {error}") from None
    return np.array(listed, np.int32), [kind.item() if isinstance(kind, np.generic) else kind for kind in known]
