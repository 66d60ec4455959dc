"""From a rectangle of characters to the arguments of a Grid and a Maze."""

from typing import Any

import numpy as np

from gridway.core.errors import FormatError
from gridway.core.grid import Grid
from gridway.core.numbers import first_cell
from gridway.puzzle.legend import Legend, meanings
from gridway.puzzle.text import Characters


def maze_arguments(characters: Characters, legend: Legend, given: dict[str, Any]) -> dict[str, Any]:
    """The arguments of Maze. Those that are given replace what the characters say."""
    roles = meanings(legend)
    present = _present(characters, roles)

    def having(role: str) -> list[str]:
        return [character for character in present if roles[character] == role]

    def cells(wanted: list[str] | str) -> Any:
        return np.argwhere(characters.has(wanted))

    given = dict(given)
    grid = Grid(
        walls=characters.has(having("wall")),
        moves=given.pop("moves", "orthogonal"),
        wrap=given.pop("wrap", False),
    )
    levers = [character for character in having("via") if character not in legend.via]
    return {
        "grid": grid,
        "start": cells(having("start")) if having("start") else None,
        "exits": cells(having("exit")),
        "via": [cells(stop) for stop in [*legend.via, *levers]],
    } | given


def _present(characters: Characters, roles: dict[str, str]) -> list[str]:
    """The characters that occur, all of which must be known."""
    seen = np.zeros(int(characters.codes.max()) + 1, bool)
    for band in np.array_split(characters.codes, characters.codes.size // 2**20 + 1):
        seen[band] = True
    present = [chr(code) for code in np.flatnonzero(seen)]
    if unknown := [character for character in present if character not in roles]:
        row, col = first_cell(characters.has(unknown[:1]) if len(unknown) == 1 else ~characters.has(roles))
        character = chr(characters.codes[row, col])
        if character.swapcase() in roles:
            advice = f"letter case matters, and the legend has {character.swapcase()!r}"
        elif character in "01":
            advice = "say which digit is a wall in the legend, with wall=1 or wall=0"
        else:
            advice = "give it a meaning in the legend"
        column = characters.first_column + col * characters.spacing
        raise FormatError(f"unknown character {character!r} in column {column}; {advice}", characters.lines[row])
    return present
