"""Reading `--legend`."""

import os
import re
from collections.abc import Sequence
from typing import Any

from gridway.base.errors import ArgumentError
from gridway.cli.values import read_amount, refusal
from gridway.puzzle.text.legend import ROLES, Legend, character_costs

FIELDS = (*ROLES, "costs", "portal_cost")
SINGULARS = {name.removesuffix("s"): name for name in FIELDS} | {"goal": "exit", "stop": "via", "lever": "via"}

SPAN = re.compile(r"[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]")
# Where another role begins within one flag, as in keys=a,doors=A.
NEXT_ROLE = re.compile(rf"(?<=[^=])(?:[,;]\s*|\s+)(?=(?:{'|'.join(SINGULARS).replace('_', '[-_]')})s?=)", re.IGNORECASE)
# Characters or ranges with commas between them, as in via=1,2 or keys=a-c,k.
LISTED = re.compile(rf"(?:{SPAN.pattern}|[^,])(?:, ?(?:{SPAN.pattern}|[^,]))+")
# A table's wall may be a number such as -1 or 255.
LONG_NUMBER = re.compile(r"-[0-9]+|[0-9]{2,}")
PRICE = re.compile(r"(:|[^:]+):([^:,]+)(?:,|\Z)")


def read_legend(entries: Sequence[str]) -> Legend:
    """A legend from ROLE=CHARACTERS entries. A role that comes again gains characters."""
    given: dict[str, Any] = dict.fromkeys(ROLES, "")
    walls: list[str] = []
    costs: dict[str, float] = {}
    for entry in (part for flag in entries for part in NEXT_ROLE.split(flag)):
        name, _, value = entry.partition("=")
        role = SINGULARS.get(name.strip().lower().replace("-", "_").removesuffix("s"))
        if role is None or not value:
            raise refusal("--legend", f"ROLE=CHARACTERS, like wall=1, with a role from {', '.join(FIELDS)}", entry)
        value = _with_tilde(value)
        if role == "portal_cost":
            given[role] = _agreed(costs, role, read_amount(value, "--legend portal_cost"))
        elif role != "costs":
            given[role] += _characters(value)
            walls += value.split(",") if role == "wall" else []
        elif value.strip().lower() in ("digit", "digits"):
            given[role] = character_costs(Legend(costs="digits")) | given.get(role, {})
        else:
            given[role] = given.get(role, {}) | _read_costs(value, costs)
    if len(walls) > 1 and (number := next((wall for wall in walls if LONG_NUMBER.fullmatch(wall.strip())), None)):
        raise ArgumentError(f"--legend wall={number.strip()} is a number, so it must be the only wall that is given")
    return Legend(**given)


def _characters(value: str) -> str:
    if value.lower() in ("space", "spaces"):
        return " "
    return _spelled_out(re.sub(", ?(?=.)", "", value) if LISTED.fullmatch(value) else value)


def _with_tilde(value: str) -> str:
    """Bash turns the ~ of an unquoted cost=~:5 or wall=~ into the home folder. This turns it back."""
    head, colon, rest = value.partition(":")
    return f"~{colon}{rest}" if len(head) > 1 and head == os.path.expanduser("~") else value


def _agreed(costs: dict[str, float], name: str, cost: float) -> float:
    """Record a cost, and refuse it if the same name already has another."""
    if costs.setdefault(name, cost) != cost:
        raise ArgumentError(f"--legend gives {name} both {costs[name]:g} and {cost:g}; give only one")
    return cost


def _read_costs(text: str, costs: dict[str, float]) -> dict[str, float]:
    if not re.fullmatch(f"(?:{PRICE.pattern})+", text):
        raise refusal("--legend cost", "digits, or CHARACTERS:COST like ~:5", text)
    return {
        character: _agreed(costs, f"the cost of {characters!r}", read_amount(cost, "--legend cost", endless=True))
        for characters, cost in PRICE.findall(text)
        for character in _spelled_out(characters)
    }


def _spelled_out(characters: str) -> str:
    """With each range of letters or digits, such as a-d or 3-1, written in full."""

    def spell(span: re.Match[str]) -> str:
        first, _, last = map(ord, span[0])
        step = 1 if first <= last else -1
        return "".join(map(chr, range(first, last + step, step)))

    return SPAN.sub(spell, characters)
