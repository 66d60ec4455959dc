"""What the characters of a text maze mean."""

import string
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Literal

from gridway.base.arguments import amount
from gridway.base.errors import ArgumentError
from gridway.base.wording import shown

DEFAULTS = {"S": "start", "E": "exit", "L": "via", "#": "wall", "X": "wall"} | dict.fromkeys(".O- ", "floor")
# What a cell is made of, whatever else is there.
SURFACES = ("ice", "fireproof")
ROLES = ("wall", "floor", "start", "exit", "keys", "doors", "portals", "arrows", "fire", "via", "collect", *SURFACES)
# A character may have several of these at once.
SHARED_ROLES = {"keys", "via", "collect"}


@dataclass(frozen=True, kw_only=True, repr=False)
class Legend:
    """The meaning of each character, beyond the defaults.

    By default `S` is the start, `E` the exit and `L` a lever; `#` and `X` are walls; and `.`, `O`, `-`
    and space are floor. A character given here loses its default meaning, and the others keep theirs.
    In text drawn with block characters such as `█` and `░`, the darkest is a wall and a pale one floor.

    Args:
        wall: Characters that are walls. If `1` or `0` is one, the other digit is floor, and the reverse.
        floor: Characters that are plain floor.
        start: Characters that mark a start.
        exit: Characters that mark an exit.
        via: Stops in order, a character each, before the lever if there is one. Where a character
            occurs several times, any of its cells will do.
        collect: Characters whose cells must all be visited, in any order. They may be keys too.
        keys: Characters that are keys. Each is its own name.
        doors: The door of each key, in the same order.
        portals: Characters that each mark the two ends of a two-way portal.
        portal_cost: The price of a step through a portal.
        arrows: Four characters for north, east, south and west, such as `"^>v<"`. A cell with an
            arrow can be left only by a move that goes some way in that direction.
        fire: Characters on fire at the start. It spreads orthogonally, a cell for each unit of cost.
        costs: The cost of entering each character, or `"digits"` for 0 to 9. Any other costs 1. A
            character with a cost and no other role here is floor.
        ice: Characters that are slippery, as in `Maze(slides=...)`. They may have another role, or else are floor.
            `S` and `E` stay the start and the exit, unless the legend names others.
        fireproof: Characters that fire neither enters nor passes. They share roles as `ice` does.

    Example:
        >>> Legend(start="*", exit="X", keys="byrg", doors="BYRG")
        Legend(start='*', exit='X', keys='byrg', doors='BYRG')
    """

    wall: str = ""
    floor: str = ""
    start: str = ""
    exit: str = ""
    via: str = ""
    collect: str = ""
    keys: str = ""
    doors: str = ""
    portals: str = ""
    portal_cost: float = 1
    arrows: str = ""
    fire: str = ""
    costs: Mapping[str, float] | Literal["digits"] | None = field(default=None, hash=False)
    ice: str = ""
    fireproof: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.costs, Mapping):
            object.__setattr__(self, "costs", dict(self.costs))
        meanings(self)
        amount(self.portal_cost, "portal_cost")
        if self.doors and len(self.doors) != len(self.keys):
            raise ArgumentError(f"keys and doors are paired, but there are {len(self.keys)} and {len(self.doors)}")
        if len(set(self.doors)) < len(self.doors):
            raise ArgumentError(f"each door has one key, but {self.doors!r} repeats a character")
        if both := set(self.fire) & set(self.fireproof):
            raise ArgumentError(f"{min(both)!r} cannot be both fire and fireproof")
        if self.arrows and not len(self.arrows) == len(set(self.arrows)) == 4:
            raise ArgumentError(f"arrows are four characters, north first, like '^>v<', not {self.arrows!r}")

    def __repr__(self) -> str:
        values = [(item.name, getattr(self, item.name), item.default) for item in fields(self)]
        return f"Legend({', '.join(f'{name}={value!r}' for name, value, usual in values if value != usual)})"


def meanings(legend: Legend) -> dict[str, str]:
    """Each known character, with the name of its first role. Floor with a surface goes by the surface's name."""
    given: dict[str, str] = {}
    ends_left_unsaid = [end for end in ("start", "exit") if str(getattr(legend, end)) == ""]
    for role in ROLES:
        characters = getattr(legend, role)
        if not isinstance(characters, str):
            raise ArgumentError(f"a legend's {role} is a string of characters, not {shown(characters)}")
        for character in characters:
            if role in SURFACES and DEFAULTS.get(character) in ends_left_unsaid:
                given.setdefault(character, DEFAULTS[character])
            earlier = given.setdefault(character, role)
            if role in SURFACES:
                given[character] = role if earlier == "floor" else earlier
            elif earlier != role and not {earlier, role} <= SHARED_ROLES:
                raise ArgumentError(f"{character!r} cannot be both {earlier} and {role}")
    given = dict.fromkeys(character_costs(legend), "floor") | given
    for digit, other in ("01", "10"):
        if digit in legend.wall + legend.floor:
            given.setdefault(other, "floor" if digit in legend.wall else "wall")
    return DEFAULTS | given


def character_costs(legend: Legend) -> dict[str, float]:
    if legend.costs is None:
        return {}
    if isinstance(legend.costs, str) and legend.costs == "digits":
        return {digit: int(digit) for digit in string.digits}
    if not isinstance(legend.costs, Mapping) or not all(isinstance(c, str) and len(c) == 1 for c in legend.costs):
        raise ArgumentError(f"a legend's costs are 'digits' or a cost for each character, not {shown(legend.costs)}")
    for character, cost in legend.costs.items():
        amount(cost, f"the cost of {character!r}", endless=True)
    return dict(legend.costs)
