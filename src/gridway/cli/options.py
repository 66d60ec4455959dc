"""Reading the values of flags that several commands share."""

import re
from typing import Any

from gridway.core.errors import ArgumentError
from gridway.puzzle.legend import ROLES, Legend


def read_cell(text: str, flag: str) -> tuple[int, ...]:
    """A cell written as ROW,COL, with or without brackets and spaces."""
    if not re.fullmatch(r"[(\[]?\s*-?\d{1,12}(\s*[,\s]\s*-?\d{1,12}){1,2}\s*[)\]]?", text.strip()):
        raise ArgumentError(f"{flag} takes ROW,COL counted from 0, like 2,5, not {text!r}")
    return tuple(map(int, re.findall(r"-?\d+", text)))


def read_legend(entries: list[str]) -> Legend:
    """A legend from ROLE=CHARACTERS entries. A role that comes again gains characters."""
    roles: dict[str, Any] = dict.fromkeys(ROLES, "")
    for entry in entries:
        role, _, characters = entry.partition("=")
        if role.lower() not in roles or not characters:
            raise ArgumentError(
                f"--legend takes ROLE=CHARACTERS, like wall=1, not {entry!r}; the roles are {', '.join(roles)}"
            )
        roles[role.lower()] += characters
    return Legend(**roles)
