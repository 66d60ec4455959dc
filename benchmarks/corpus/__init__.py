"""Right and faulty solutions to the built-in problems, in a TOML file for each language.

An entry has a `problem` and a `source`, or is `like` another with some `edits`. A faulty one has `hints`: the kinds
that are true of it, of which the first is the one that it should get. The programs and labels are model-written.
Those marked `held_out` were written after the experiments were finished.
"""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Solution(NamedTuple):
    """`hints` is None for a right solution, and empty for a faulty one that no hint explains."""

    file: str
    problem: str
    source: str
    hints: list[str] | None
    is_held_out: bool


def solutions() -> Iterator[Solution]:
    for file in sorted(Path(__file__).parent.glob("*.toml")):
        entries = tomllib.loads(file.read_text(encoding="utf-8"))
        for name, entry in entries.items():
            base = entries[entry.get("like", name)]
            source = base["source"]
            for old, new in entry.get("edits", ()):
                if source.count(old) != 1:
                    raise ValueError(f"{file.name}: {name} edits {old!r}, which must occur once")
                source = source.replace(old, new)
            yield Solution(f"{name}.{file.stem}", base["problem"], source, entry.get("hints"), "held_out" in entry)
