"""The table of a maze's arguments. It drives their checks, attributes, repr, pickles, messages and flags."""

# ruff: noqa: RUF009  (`row` returns a dataclass field)

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats, Indices, Mask
from gridway.base.cached import cached_property
from gridway.base.errors import ArgumentError
from gridway.base.wording import shown
from gridway.model.moves import Moves
from gridway.puzzle import rule_forms as forms
from gridway.puzzle.rule import Rule
from gridway.puzzle.rule_forms import NOWHERE as NOWHERE
from gridway.search.engine import Engine


class RuleSpec(NamedTuple):
    form: forms.ArgumentForm
    default: Any = None
    argument: str = ""  # Its name in `Maze`, if not that of the field.
    role: str = ""  # What an error calls one of its cells.
    in_repr: str = ""  # "size", "value" or "name".
    noun: str = ""  # The name in messages of a restriction: a rule that limits a route's steps, and is None if absent.
    blame: str = ""  # The explanation when there is a route only without this restriction.
    flag: tuple[str, str] | None = None  # The metavar and help of a flag that takes one number.


def row(form: forms.ArgumentForm, default: Any = None, **options: Any) -> Any:
    return field(default=default, metadata={"row": RuleSpec(form, default, **options)})


@dataclass(frozen=True, eq=False)
class Rules:
    """Pickles hold these fields by name. One that an older pickle lacks takes its default."""

    starts: Indices | None = row(forms.CELLS, argument="start")
    exits: Indices | None = row(forms.CELLS, role="exit")
    stops: list[Indices] = row(forms.STOPS, argument="via", in_repr="size")
    collect: Indices = row(forms.CELL_SET, role="a cell to collect", in_repr="size")
    keys: dict[str, Indices] = row(forms.NAMED_CELLS, role="key")
    doors: dict[str, Indices] = row(forms.NAMED_CELLS, role="door", in_repr="size")
    breaks: int = row(forms.COUNT, 0, in_repr="value", flag=("N", "How many steps may land on a wall."))
    turn_cost: float = row(forms.AMOUNT, 0, in_repr="value", flag=("COST", "Added for each quarter turn."))
    facing: tuple[int, ...] | None = row(forms.OFFSET)
    deadlines: Floats | None = row(
        forms.TIMES, in_repr="name", noun="deadlines", blame="Every route misses a deadline."
    )
    rule: Rule | None = row(
        forms.CUSTOM_RULE, in_repr="name", noun="the maze's own rule", blame="The rule forbids every route."
    )
    wait: float | None = row(
        forms.AMOUNT.or_none(), in_repr="name", flag=("COST", "Allow staying in place for a step, at this cost.")
    )
    hazards: Mask | None = row(forms.FRAMES, in_repr="name", noun="hazards", blame="Every route meets a hazard.")
    slides: Mask | None = row(
        forms.MASK, in_repr="name", noun="slides", blame="Every route slides past where it would have to stop or turn."
    )
    slide_cost: float = row(
        forms.AMOUNT, 1, flag=("SHARE", "The fraction of a step's cost that each further cell of a slide pays.")
    )
    opens: Floats | None = row(
        forms.TIMES, in_repr="name", noun="opening times", blame="Every route needs a cell that never opens."
    )
    letters: NDArray[Any] | None = None  # The code points of a parsed maze, which are a rule's kinds by default.

    @property
    def is_dynamic(self) -> bool:
        """True if a route's history matters beyond what it has picked up. Only then can waiting help."""
        return self.rule is not None or self.hazards is not None or self.slides is not None

    @property
    def is_timed(self) -> bool:
        """True if a step depends on the total so far. Then the legs of a route are not independent."""
        return self.deadlines is not None or self.opens is not None

    @cached_property
    def door_cells(self) -> Indices:
        return np.concatenate([NOWHERE, *self.doors.values()])

    @property
    def has_only_stops(self) -> bool:
        has_marks = len(self.collect) or any(map(len, self.doors.values()))
        return not (has_marks or self.breaks or self.turn_cost or self.is_dynamic or self.is_timed)

    @property
    def restrictions(self) -> dict[str, RuleSpec]:
        return {name: row for name, row in TABLE.items() if row.noun and getattr(self, name) is not None}

    def summary(self) -> list[str]:
        """Return the rules in use, as the repr of a maze lists them."""
        parts = []
        for name, row in TABLE.items():
            value = getattr(self, name)
            if row.in_repr == "name" and value is not None:
                parts.append(name)
            elif row.in_repr == "size" and len(value):
                parts.append(f"{name}={len(value)}")
            elif row.in_repr == "value" and value:
                parts.append(f"{name}={shown(value) if row.form is forms.COUNT else format(value, 'g')}")
        return parts


TABLE: dict[str, RuleSpec] = {item.name: item.metadata["row"] for item in fields(Rules) if item.metadata}
FIELD_OF = {row.argument or name: name for name, row in TABLE.items()}
NOT_WITH_OPENS = {
    "hazards": "which count steps, while a wait for a cell to open is a cost; mark closed cells in the hazards",
    "slides": "since a slide cannot wait for a cell to open",
}


def read_rules(engine: Engine, given: Mapping[str, Any], letters: NDArray[Any] | None) -> Rules:
    """Check and copy the arguments of Maze."""
    checked = {}
    for argument, name in FIELD_OF.items():
        row = TABLE[name]
        checked[name] = row.form.read(given.get(argument, row.default), row.role or argument, engine)
    for other, reason in NOT_WITH_OPENS.items():
        if checked["opens"] is not None and checked[other] is not None:
            raise ArgumentError(f"opens does not work with {other}, {reason}")
    return Rules(**checked, letters=letters if letters is not None and letters.shape == engine.base.shape else None)


def check_long_moves(rules: Rules, moves: Moves) -> None:
    """Reject sixteen moves with rules that act only where a move ends, since a long move could skip their cells."""
    if moves.name != "sixteen":
        return
    marks = {
        "hazards": rules.hazards is not None and rules.hazards.any(),
        "slides or ice": rules.slides is not None,
        "fire or deadlines that differ between cells": rules.deadlines is not None
        and rules.deadlines.min() < rules.deadlines.max(),
        "opens": rules.opens is not None and rules.opens.max() > 0,
    }
    for name, is_present in marks.items():
        if is_present:
            raise ArgumentError(
                f"sixteen moves do not work with {name}, since a long move would skip such a cell; use octile"
            )
