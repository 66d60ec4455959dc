"""Converts a rectangle of characters to the arguments of a Grid and a Maze."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.arguments import number_array
from gridway.base.arrays import Floats, Ints, first_cell
from gridway.base.errors import FormatError
from gridway.grid.grid import Grid
from gridway.model.moves import COMPASS, Moves, passed_by, true_vector
from gridway.model.terrain import Portal
from gridway.model.terrain_input import read_moves
from gridway.puzzle.text.characters import Characters
from gridway.puzzle.text.fences import with_fences
from gridway.puzzle.text.fire import burning_times
from gridway.puzzle.text.legend import Legend, character_costs, meanings


def maze_arguments(characters: Characters, legend: Legend, given: dict[str, Any]) -> dict[str, Any]:
    """Return the arguments of Maze. The `given` ones, including grid options, override the characters."""
    roles = meanings(legend)
    present = _present(characters, roles)

    def having(role: str) -> list[str]:
        return [character for character in present if roles[character] == role]

    def cells(marks: Iterable[str]) -> Ints:
        return np.argwhere(characters.has(marks))

    given = dict(given)
    moves = read_moves(given.pop("moves", "orthogonal"), 2, given.pop("spacing", None), given.pop("corners", None))
    costs = _costs(characters, character_costs(legend), present)
    if characters.costs is not None:
        costs = np.where(np.isnan(characters.costs), 1 if costs is None else costs, characters.costs)
    lengths = _arrow_lengths(characters, legend.arrows, moves) if having("arrows") else None
    grid = Grid(
        walls=characters.has(having("wall")),
        costs=costs,
        moves=moves,
        move_costs=lengths,
        wrap=given.pop("wrap", False),
        charge=given.pop("charge", None),
        elevation=given.pop("elevation", None),
        max_slope=given.pop("max_slope", None),
        portals=[portal for mark in having("portals") for portal in _portal(characters, mark, legend.portal_cost)],
    )
    if characters.fences:
        grid = with_fences(grid, characters.fences)
    levers = [character for character in having("via") if character not in legend.via]
    doors: dict[str, str] = {}
    for key, door in zip(legend.keys, legend.doors, strict=False):
        if door in present:
            doors[key] = doors.get(key, "") + door
    return {
        "grid": grid,
        "start": cells(having("start")) if having("start") else None,
        "exits": cells(having("exit")),
        "via": [cells(stop) for stop in [*legend.via, *levers]],
        "collect": cells(legend.collect) if legend.collect else None,
        "keys": {key: cells(key) for key in legend.keys if key in present},
        "doors": {key: cells(marks) for key, marks in doors.items()},
        "deadlines": burning_times(characters, legend, grid) if having("fire") else None,
        "slides": characters.has(legend.ice) if legend.ice else None,
    } | given


def _costs(characters: Characters, costs: dict[str, float], present: list[str]) -> NDArray[Any] | None:
    if not any(character in costs for character in present):
        return None
    values = number_array([costs.get(character, 1) for character in present], "costs")
    table = np.ones(ord(present[-1]) + 1, values.dtype)
    table[[ord(character) for character in present]] = values
    return table.take(characters.codes)


def _arrow_lengths(characters: Characters, arrows: str, moves: Moves) -> Floats:
    vectors = np.array([true_vector(moves, offset) for offset in moves.offsets])
    lengths = np.tile(moves.lengths, (*characters.codes.shape, 1))
    for arrow, direction in zip(arrows, COMPASS[::2], strict=True):
        cells = characters.has(arrow)
        for move in np.flatnonzero(vectors @ direction <= 0):
            lengths[cells, move] = math.inf
            # A long move that is not a jump also exits the cells under its line, so their arrows apply.
            for down, right in passed_by(moves, moves.offsets[move]):
                lengths[np.roll(cells, (-down, -right), (0, 1)), move] = math.inf
    return lengths


def _portal(characters: Characters, mark: str, cost: float) -> list[Portal]:
    ends = np.argwhere(characters.has(mark))
    if len(ends) != 2:
        raise FormatError(f"portal {mark!r} needs two ends, but has {len(ends)}", characters.lines[ends[-1][0]])
    return [(ends[0], ends[1], cost), (ends[1], ends[0], cost)]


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
        elif character.isdecimal() and set(unknown) & set("23456789"):
            advice = (
                "if the digits are costs, say so in the legend, with costs=digits; if codes, list them, like wall=1,2"
            )
        elif character in "01":
            advice = "say which digit is a wall in the legend, with wall=1 or wall=0"
        else:
            advice = "give it a meaning in the legend"
        column = characters.first_column + col * characters.spacing
        raise FormatError(f"unknown character {character!r} in column {column}; {advice}", characters.lines[row])
    return present
