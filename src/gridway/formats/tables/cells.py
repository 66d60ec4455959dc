"""Interprets the cells of a table, from any kind of file, as marks, walls or costs.

One character, or a digit that the legend names, is a mark, as in text. Any other number from 0 up is the cost of
entering the cell, and inf is a wall. If the legend names the walls and all other numbers are 0, those are plain floor.
Negative numbers, NaN and words are errors.
"""

import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats, Mask, first_cell
from gridway.base.errors import FormatError, Mention, Phrase, argument
from gridway.base.limits import check_size
from gridway.base.wording import quoted
from gridway.formats.legend_numbers import named_numbers
from gridway.formats.tables.coded import check_not_codes
from gridway.formats.terrain_maze import unmarked_maze
from gridway.puzzle.maze import Maze, maze_from
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.characters import Characters, character_for
from gridway.puzzle.text.legend import Legend, character_costs, meanings, role_characters

DIGITS = "0123456789"
WORDS = {"true": 1.0, "false": 0.0, "∞": math.inf}
NO_ENDS = "a table of numbers marks no start or exit"
DIGITS_ARE_COSTS = argument("legend", {"costs": "digits"})
# The code of a cell that holds a number, and of one that holds nothing.
NUMBER, EMPTY = 0, ord(" ")
# Rows of up to this many cells are faster to read one cell at a time.
FEW_CELLS = 64

Codes = NDArray[np.uint32]
Row = tuple[Floats, Codes]  # Each cell is a number, or NaN and the code of its character.


def read_number(text: str) -> float:
    """Like `float`, but a number that overflows stays finite, so that it is an error rather than a wall."""
    number = float(text)
    return sys.float_info.max if number == math.inf and "inf" not in text.lower() else number


@lru_cache(maxsize=4096)
def read_cell(text: str) -> tuple[float, int] | None:
    """A cell's number and code, or None if it is neither a number nor one character."""
    text = text.strip()
    try:
        return WORDS[text.lower()] if text.lower() in WORDS else read_number(text), NUMBER
    except ValueError:
        return (math.nan, ord(text or " ")) if len(text) <= 1 and text != chr(NUMBER) else None


def read_row(texts: Sequence[str], line: int | None, place: str = "") -> Row:
    joined = "".join(texts)
    if len(joined) == len(texts) > FEW_CELLS and "" not in texts and joined.isascii() and "\0" not in joined:
        return _read_characters(np.frombuffer(joined.encode(), np.uint8).astype(np.uint32))
    try:
        row = list(map(float, texts))
        return np.array(list(map(read_number, texts)) if math.inf in row else row), np.zeros(len(texts), np.uint32)
    except ValueError:
        cells = list(map(read_cell, texts))
    if None in cells:
        column = cells.index(None)
        found = f"{quoted(texts[column].strip())} in {place}column {column + 1}"
        raise FormatError(f"{found} is neither a number nor one character", line)
    numbers, codes = zip(*cells, strict=True)
    return np.array(numbers), np.array(codes, np.uint32)


def codes_of(role: str, roles: dict[str, str]) -> list[int]:
    return [ord(mark) for mark, its_role in roles.items() if its_role == role and mark != " "]


def _read_characters(codes: Codes) -> Row:
    """Read cells of one character each, where the code 0 is empty. Each distinct character is parsed once."""
    counts = np.bincount(codes.ravel(), minlength=1)
    numbers, cell_codes = np.empty(len(counts)), np.empty(len(counts), np.uint32)
    for code in np.flatnonzero(counts).tolist():
        numbers[code], cell_codes[code] = read_cell(chr(code)) or (math.nan, EMPTY)
    return numbers[codes], cell_codes[codes]


def characters_maze(codes: Codes, legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    """Return the maze in a table that has one character per cell."""
    return cells_maze(*_read_characters(codes), list(range(1, len(codes) + 1)), legend, rules, origin)


def cells_maze(
    numbers: Floats, codes: Codes, lines: list[int], legend: Legend, rules: dict[str, Any], origin: Origin
) -> Maze:
    """The maze in a table whose cells are numbers, marks or both. A digit that the legend names is a mark."""
    is_number = codes == NUMBER
    walls, listed_costs, legend = named_numbers(numbers, is_number, legend)
    is_listed = np.zeros_like(walls) if listed_costs is None else ~np.isnan(listed_costs) & ~walls
    roles = meanings(legend)
    is_mark = ~is_number | walls | is_listed
    is_digit = _is_digit(numbers)
    is_cost = ~is_mark & ~np.isin(numbers, [int(digit) for digit in DIGITS if digit in roles])
    marked = {end for end in ("start", "exit") if np.isin(codes, codes_of(end, roles)).any()}
    costs = _checked_costs(numbers, is_cost, walls, legend, lines, marked)
    if is_number.all():
        origin = origin._replace(no_ends=origin.no_ends or NO_ENDS)

    codes = np.where(is_digit, np.where(is_digit, numbers, 0).astype(np.uint32) + ord("0"), codes)
    if costs is not None and is_digit[is_cost].all():
        # As costs of the legend, the digits stay in the picture.
        unnamed = {digit: int(digit) for digit in DIGITS if digit not in roles}
        legend, costs = replace(legend, costs=unnamed | character_costs(legend)), None
    elif is_cost.any():
        codes[is_cost] = ord(character_for("floor", roles))
    if (unwritten := walls & ~np.isin(codes, [ord(mark) for mark in legend.wall])).any():
        codes[unwritten] = ord(character_for("wall", roles))

    costs = None if costs is None else np.where(is_cost, costs, math.nan)
    if listed_costs is not None and is_listed.any():
        codes[is_listed] = ord(character_for("floor", roles))
        costs = np.where(is_listed, listed_costs, math.nan if costs is None else costs)
    characters = Characters(codes, lines, costs=costs)
    return maze_from(characters, legend, rules, origin)


def numbers_maze(numbers: NDArray[Any], legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    """Return the maze in a 2-D or 3-D array of numbers. For bools, True is a wall unless the legend says otherwise."""
    if numbers.ndim not in (2, 3) or numbers.size == 0:
        found = "empty" if numbers.size == 0 else f"{numbers.ndim}-D"
        raise FormatError(f"the array is {found}; a maze has rows of cells, or planes of rows")
    check_size(numbers.shape)
    if numbers.dtype == bool:
        numbers = numbers.view(np.uint8).clip(max=1)
        if "1" not in meanings(legend):
            legend = replace(legend, wall=role_characters(legend, "wall") + "1")
    everywhere = np.ones(numbers.shape, bool)
    walls, listed_costs, plain = named_numbers(numbers, everywhere, legend)
    roles, legend_costs = meanings(plain), character_costs(plain)
    named = [digit for digit in DIGITS if digit in roles]
    if any(
        roles[digit] not in ("wall", "floor") or legend_costs.get(digit, int(digit)) != int(digit) for digit in named
    ):
        if numbers.ndim == 3:
            raise FormatError("in a 3-D array, the legend can name only the walls and the floor")
        codes = np.zeros(numbers.shape, np.uint32)
        return cells_maze(numbers.astype(float), codes, list(range(1, len(numbers) + 1)), legend, rules, origin)

    walls |= np.isin(numbers, [int(digit) for digit in named if roles[digit] == "wall"])
    is_cost = ~walls & ~np.isin(numbers, [int(digit) for digit in named if digit not in legend_costs])
    if listed_costs is not None:
        is_cost &= np.isnan(listed_costs)
    costs = _checked_costs(numbers, is_cost, walls, plain, None, set())
    origin = origin._replace(no_ends=origin.no_ends or NO_ENDS)
    if listed_costs is not None:
        others = 1 if costs is None else np.where(is_cost, costs, 1)
        return unmarked_maze(walls, np.where(np.isnan(listed_costs), others, listed_costs), rules, origin)
    if costs is None:
        return unmarked_maze(walls, None, rules, origin)
    return unmarked_maze(walls, np.where(is_cost, costs, 1), rules, origin)


def _is_digit(numbers: NDArray[Any]) -> Mask:
    return np.isin(numbers, range(10))


def _checked_costs(
    numbers: NDArray[Any], is_cost: Mask, walls: Mask, legend: Legend, lines: list[int] | None, marked: set[str]
) -> NDArray[Any] | None:
    """The numbers, if those that the legend does not name are costs, or None if they are plain floor."""
    values = numbers[is_cost]
    if len(values) == 0:
        return None
    if not values.min() >= 0:
        cell = first_cell(is_cost & ~(numbers >= 0))
        value = numbers[cell]
        advice: Phrase = "write a wall as inf" if np.isnan(value) else ["if it is a wall, pass ", _wall_is(value)]
        if value == -1:  # As in the empty cells of Tiled's CSV files.
            advice = [*advice, ", and if it is floor, ", argument("legend", {"floor": "-1"})]
        raise FormatError(f"{value:g} at {cell} is not a valid cost", lines[cell[0]] if lines else None, advice=advice)
    check_not_codes(numbers, is_cost, walls, legend, marked)
    if legend.costs is not None:
        return numbers
    has_named_walls = any(digit in legend.wall for digit in DIGITS) or (numbers[walls] != math.inf).any()
    is_mask = has_named_walls and (values.max() == 0 or values.min() == 255)
    return None if is_mask else numbers


def _wall_is(number: float) -> Mention:
    return argument("legend", {"wall": f"{number:g}"})
