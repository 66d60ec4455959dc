"""Parse `--legend`."""

import os
import re
from collections.abc import Sequence
from typing import Any

from gridway.base.errors import ArgumentError, LimitError
from gridway.cli.values import bad_value, read_amount
from gridway.puzzle.text.legend import NUMBER, ROLES, Legend, character_costs

FIELDS = (*ROLES, "costs", "portal_cost")
SINGULARS = {name.removesuffix("s"): name for name in FIELDS} | {"goal": "exit", "stop": "via", "lever": "via"}

SPAN = re.compile(r"[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]")
# Matches where the next role begins within one flag, as in keys=a,doors=A.
NEXT_ROLE = re.compile(rf"(?<=[^=])(?:[,;]\s*|\s+)(?=(?:{'|'.join(SINGULARS).replace('_', '[-_]')})s?=)", re.IGNORECASE)
# Characters or ranges with commas between them, as in via=1,2 or keys=a-c,k.
LISTED = re.compile(rf"(?:{SPAN.pattern}|[^,])(?:, ?(?:{SPAN.pattern}|[^,]))+")
NUMBER_RANGE = re.compile(r"(0|[1-9][0-9]{0,9})-(0|[1-9][0-9]{0,9})")
MAX_IN_RANGE = 10_000
COST_ENTRY = re.compile(r"(:|[^:]+):([^:,]+)(?:,|\Z)")


def read_legend(entries: Sequence[str]) -> Legend:
    """Build a legend from ROLE=CHARACTERS entries. A repeated role collects the characters of all its entries."""
    given: dict[str, Any] = dict.fromkeys(ROLES, "")
    terrain: dict[str, list[str]] = {"wall": [], "floor": []}
    costs: dict[str, float] = {}
    for entry in (part for flag in entries for part in NEXT_ROLE.split(flag)):
        name, _, value = entry.partition("=")
        role = SINGULARS.get(name.strip().lower().replace("-", "_").removesuffix("s"))
        if role is None or not value:
            raise bad_value("--legend", f"ROLE=CHARACTERS, like wall=1, with a role from {', '.join(FIELDS)}", entry)
        value = _restore_tilde(value)
        if role == "portal_cost":
            given[role] = _record_cost(costs, role, read_amount(value, "--legend portal_cost"))
        elif role in terrain:
            terrain[role].append(value)
        elif role != "costs":
            given[role] += _characters(value)
        elif value.strip().lower() in ("digit", "digits"):
            given[role] = character_costs(Legend(costs="digits")) | given.get(role, {})
        else:
            given[role] = given.get(role, {}) | _read_costs(value, costs)
    given |= {role: _terrain(role, values) for role, values in terrain.items()}
    return Legend(**given)


def _terrain(role: str, values: list[str]) -> str:
    """Join the values for `wall` or `floor`. Numbers keep their commas, so that 1,2 is never read as 12."""
    values = list(dict.fromkeys(values))
    if len(values) == 1 and NUMBER.fullmatch(values[0]):
        return values[0]
    if values and all(lists := [_numbers(value) for value in values]):
        numbers = [number for each in lists for number in each]
        return ",".join(numbers) + "," * (len(numbers) == 1)
    parts = [part.strip() for value in values for part in value.split(",")]
    if len(parts) > 1 and (long := [part for part in parts if len(part) > 1 and NUMBER.fullmatch(part)]):
        raise ArgumentError(f"--legend {role}={long[0]} is a number, so it can be listed only with other numbers")
    return "".join(map(_characters, values))


def _numbers(text: str) -> list[str]:
    """Expand a list such as 1,4-6,255. Return an empty list for any other text."""
    numbers: list[str] = []
    for part in map(str.strip, text.removesuffix(",").split(",")):
        if ends := NUMBER_RANGE.fullmatch(part):
            low, high = sorted(map(int, ends.groups()))
            if high - low >= MAX_IN_RANGE:
                raise LimitError(f"--legend has the range {part}, past the limit of {MAX_IN_RANGE:,} numbers")
            numbers += map(str, range(low, high + 1))
        elif NUMBER.fullmatch(part):
            numbers.append(part)
        else:
            return []
    return numbers


def _characters(value: str) -> str:
    if value.lower() in ("space", "spaces"):
        return " "
    return _expand_ranges(re.sub(", ?(?=.)", "", value) if LISTED.fullmatch(value) else value)


def _restore_tilde(value: str) -> str:
    """Undo Bash's expansion of ~ to the home folder in an unquoted cost=~:5 or wall=~."""
    head, colon, rest = value.partition(":")
    return f"~{colon}{rest}" if len(head) > 1 and head == os.path.expanduser("~") else value


def _record_cost(costs: dict[str, float], name: str, cost: float) -> float:
    """Record a cost. Raise an error if the same name already has a different one."""
    if costs.setdefault(name, cost) != cost:
        raise ArgumentError(f"--legend gives {name} both {costs[name]:g} and {cost:g}; give only one")
    return cost


def _read_costs(text: str, costs: dict[str, float]) -> dict[str, float]:
    if not re.fullmatch(f"(?:{COST_ENTRY.pattern})+", text):
        raise bad_value("--legend cost", "digits, or CHARACTERS:COST like ~:5, or NUMBER:COST like 10:1,20:5", text)
    return {
        key: _record_cost(
            costs, f"the cost of {key.rstrip(',') or key!r}", read_amount(cost, "--legend cost", allow_inf=True)
        )
        for named, cost in COST_ENTRY.findall(text)
        for key in _cost_keys(named)
    }


def _cost_keys(text: str) -> list[str]:
    if NUMBER.fullmatch(text.strip()) and len(text.strip()) > 1:
        return [text.strip()]
    return [number if len(number) == 1 else f"{number}," for number in _numbers(text)] or list(_expand_ranges(text))


def _expand_ranges(characters: str) -> str:
    """Expand each range of letters or digits, such as a-d or 3-1."""

    def expand(span: re.Match[str]) -> str:
        first, _, last = map(ord, span[0])
        step = 1 if first <= last else -1
        return "".join(map(chr, range(first, last + step, step)))

    return SPAN.sub(expand, characters)
