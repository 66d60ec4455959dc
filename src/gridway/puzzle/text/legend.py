"""The meaning of the characters in a text maze, and of the numbers in a table, raster or tile layer."""

import re
import string
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any, Literal, cast

from gridway.base.arguments import amount
from gridway.base.errors import ArgumentError
from gridway.base.wording import shown

DEFAULTS = {"S": "start", "E": "exit", "L": "via", "#": "wall", "X": "wall"} | dict.fromkeys(".O- ", "floor")
# Surface roles, which combine with any other role.
SURFACES = ("ice", "fireproof")
ROLES = ("wall", "floor", "start", "exit", "keys", "doors", "portals", "arrows", "fire", "via", "collect", *SURFACES)
# A character may have several of these at once.
SHARED_ROLES = {"keys", "via", "collect"}
NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?")
# Numbers separated by commas. A comma after a single number shows that it is not several digits.
NUMBER_LIST = re.compile(rf"(?:{NUMBER.pattern}, *)+(?:{NUMBER.pattern})?")


@dataclass(frozen=True, kw_only=True, repr=False)
class Legend:
    """The meaning of each character, beyond the defaults.

    By default `S` is the start, `E` the exit and `L` a lever; `#` and `X` are walls; and `.`, `O`, `-`
    and space are floor. A character given here loses its default meaning, and the others keep theirs.
    In text drawn with block characters such as `█` and `░`, the darkest is a wall and a pale one floor.

    Args:
        wall: Characters that are walls. If `1` is a wall then `0` is floor, and vice versa.
            For a table, raster or tile layer, it may list numbers, such as `"1,2"` or `"-1,255"`.
        floor: Characters that are plain floor, or a list of numbers.
        start: Characters that mark a start.
        exit: Characters that mark an exit.
        via: Stops in order, one character each, before the lever if there is one. Where a character
            occurs several times, any of its cells will do.
        collect: Characters whose cells must all be visited, in any order. They may be keys too.
        keys: Characters that are keys. Each is its own name.
        doors: The door of each key, in the same order.
        portals: Characters that each mark the two ends of a two-way portal.
        portal_cost: The cost of a step through a portal.
        arrows: Four characters for north, east, south and west, such as `"^>v<"`. A cell with an
            arrow can be left only by a move that goes at least partly in that direction.
        fire: Characters on fire at the start. It spreads orthogonally, one cell per unit of cost.
        costs: The cost of entering each character, or `"digits"` for 0 to 9. Any other costs 1. A
            character with a cost and no other role here is floor. For a table or raster, the keys may be
            numbers, such as the land-cover classes in `{10: 1, 20: 4.5}`.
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
    costs: Mapping[Any, float] | Literal["digits"] | None = field(default=None, hash=False)
    ice: str = ""
    fireproof: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.costs, Mapping):
            object.__setattr__(self, "costs", dict(self.costs))
        meanings(self)
        if numbers := set(listed_numbers(self.wall)) & set(listed_numbers(self.floor)):
            raise ArgumentError(f"{min(numbers):g} cannot be both wall and floor")
        amount(self.portal_cost, "portal_cost")
        if self.doors and len(self.doors) != len(self.keys):
            raise ArgumentError(f"keys and doors are paired, but there are {len(self.keys)} and {len(self.doors)}")
        if len(set(self.doors)) < len(self.doors):
            raise ArgumentError(f"each door has one key, but {self.doors!r} repeats a character")
        if both := set(self.fire) & set(self.fireproof):
            raise ArgumentError(f"{min(both)!r} cannot be both fire and fireproof")
        if self.arrows and not len(self.arrows) == len(set(self.arrows)) == 4:
            raise ArgumentError(f"arrows must be four characters, north first, like '^>v<', not {self.arrows!r}")

    def __repr__(self) -> str:
        values = [(item.name, getattr(self, item.name), item.default) for item in fields(self)]
        return f"Legend({', '.join(f'{name}={value!r}' for name, value, usual in values if value != usual)})"


def meanings(legend: Legend) -> dict[str, str]:
    """Return each known character with the name of its first role. Floor with a surface has the surface's name."""
    given: dict[str, str] = {}
    default_ends = [end for end in ("start", "exit") if str(getattr(legend, end)) == ""]
    for role in ROLES:
        if not isinstance(text := getattr(legend, role), str):
            numbers = ", or of numbers like '1,2'" * (role in ("wall", "floor"))
            raise ArgumentError(f"a legend's {role} must be a string of characters{numbers}, not {shown(text)}")
        for character in role_characters(legend, role):
            if role in SURFACES and DEFAULTS.get(character) in default_ends:
                given.setdefault(character, DEFAULTS[character])
            earlier = given.setdefault(character, role)
            if role in SURFACES:
                given[character] = role if earlier == "floor" else earlier
            elif earlier != role and not {earlier, role} <= SHARED_ROLES:
                raise ArgumentError(f"{character!r} cannot be both {earlier} and {role}")
    given = dict.fromkeys(character_costs(legend), "floor") | given
    for digit, other in ("01", "10"):
        for role, opposite in (("wall", "floor"), ("floor", "wall")):
            if digit in role_characters(legend, role):
                given.setdefault(other, opposite)
    return DEFAULTS | given


def character_costs(legend: Legend) -> dict[str, float]:
    if legend.costs is None:
        return {}
    if isinstance(legend.costs, str) and legend.costs == "digits":
        return {digit: int(digit) for digit in string.digits}
    if not isinstance(legend.costs, Mapping) or not all(map(_is_cost_key, legend.costs)):
        expected = "'digits' or a cost for each character or number"
        raise ArgumentError(f"a legend's costs must be {expected}, not {shown(legend.costs)}")
    for key, cost in legend.costs.items():
        amount(cost, f"the cost of {key!r}", endless=True)
    return {character: cost for key, cost in legend.costs.items() for character in key_characters(key)}


def role_characters(legend: Legend, role: str) -> str:
    """Return the characters that have a role. For a list of numbers, these are the numbers from 0 to 9."""
    text: str = getattr(legend, role)
    if role not in ("wall", "floor"):
        return text
    if len(text) > 1 and NUMBER.fullmatch(text):
        others = [str(getattr(legend, other)) for other in ROLES if other not in (role, *SURFACES)]
        # As in wall=255 with start=2, a digit that has another role shows that this is one number.
        if any(set(text) & set(key_characters(other)) for other in others if other != text):
            return ""
    return key_characters(text)


def key_characters(key: str | float) -> str:
    """Return the characters that a number, a list of numbers or any other string names."""
    if isinstance(key, str) and not NUMBER_LIST.fullmatch(key):
        return key
    return "".join(str(int(number)) for number in listed_numbers(key) if number in range(10))


def listed_numbers(key: str | float) -> list[float]:
    """Return the numbers in a number, its text or a comma-separated list. Any other string gives none."""
    if not isinstance(key, str):
        return [key]
    texts = NUMBER.findall(key) if NUMBER.fullmatch(key) or NUMBER_LIST.fullmatch(key) else []
    # A float cannot hold every 64-bit integer.
    return [int(text) if re.fullmatch("-?[0-9]{1,20}", text) else float(text) for text in texts]


def _is_cost_key(key: object) -> bool:
    if isinstance(key, str):
        return len(key) == 1 or bool(listed_numbers(key))
    return isinstance(key, Real) and not isinstance(key, bool) and abs(cast(float, key)) < sys.float_info.max
