"""Detects a table whose numbers may be codes for floor, walls and ends rather than costs.

The user is asked when the numbers that the legend does not name are:

- 0 and one other number, or only 0s, or only 1s.
- 0 and up to `FEW_CODES` of the usual `CODES`.
- 0 and up to about 20 whole numbers, such as tile IDs, if 0 and one other fill three quarters of the table.
- One or two digits that could be the ends, among 1s, with `wall=0`.

This holds even if the legend makes 0 floor, or names a -1 that is used instead of 0. A table that has inf as a wall
always holds costs.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Mask
from gridway.base.errors import FormatError, Mention, argument
from gridway.puzzle.text.legend import Legend, character_costs, meanings

# Digits, an occupancy grid's probabilities and percentages, a mask's greys, and the usual stand-ins for infinity.
CODES = frozenset([*range(10), 0.5, 25, 50, 75, 100, 127, 128, 205, 254, 255, 99, 999, 9999])
# Besides 0: a wall, a start, an exit and one more.
FEW_CODES = 4
# With more codes than that, or with tile IDs, the floor and the wall still fill this fraction of a maze.
FLOOR_AND_WALL_SHARE = 0.75
# Enough cells to show that most tables of costs are not codes, without sorting them.
SAMPLE = 4096

Interpretation = tuple[dict[str, Any], str]  # A legend's entries, and what they say of the table.


def check_not_codes(numbers: NDArray[Any], is_cost: Mask, walls: Mask, legend: Legend, marked: set[str]) -> None:
    """Reject to read numbers as costs if they may be codes, and give the legend for each meaning.

    `is_cost` marks the cells that would be costs, `walls` those that the legend names, and `marked` holds the roles
    of the table's marks.
    """
    roles, legend_costs = meanings(legend), character_costs(legend)
    # Only a table of costs writes its walls as inf.
    if "0" in legend_costs or (numbers[walls] == math.inf).any():
        return
    values = numbers[is_cost & ~np.isin(numbers, [int(digit) for digit in legend_costs if digit in "0123456789"])]
    if len(np.unique(values[:SAMPLE])) > len(CODES):
        return
    counts = dict(zip(*(part.tolist() for part in np.unique(values, return_counts=True)), strict=True))
    zeros = int(np.count_nonzero(numbers == 0))
    # Tiled's CSV files have -1 in their empty cells. By now the legend has named it.
    empties = 0 if zeros else int(np.count_nonzero((numbers == -1) & ~walls))
    others = {number: count for number, count in counts.items() if number}
    named_walls = np.unique(numbers[walls | np.isin(numbers, _digits(roles, "wall"))]).tolist()
    ends = _likely_ends(others, roles, marked) if numbers.ndim == 2 and (numbers == 1).any() else {}

    if not others:
        # Marks on a floor of 0, which could also be a cost of 0.
        is_ambiguous = 0 in counts and not named_walls and legend.costs is None
    elif roles.get("0", "floor") != "floor":
        is_ambiguous = bool(zeros and ends)
    elif not (zeros or empties):
        is_ambiguous = list(others) == [1] and not named_walls and legend.costs is None
    else:
        top_count = max(int(np.count_nonzero(np.isin(numbers, named_walls))), *others.values())
        is_mostly_two = zeros + empties + top_count >= FLOOR_AND_WALL_SHARE * numbers.size
        is_ambiguous = (
            (len(others) <= FEW_CODES and others.keys() <= CODES)
            or (is_mostly_two and all(number in CODES or number % 1 == 0 for number in others))
            or (len(others) == 1 and not named_walls)
        )
    if not is_ambiguous:
        return

    given = {end: digits for end in ("start", "exit") if (digits := getattr(legend, end))}
    floors = [digit for digit in _digits(roles, "floor") if digit > 1 and str(digit) not in legend_costs]
    is_floor_named = "0" in roles or bool(empties)
    interpretations = _interpretations(
        sorted(others) or [1], named_walls, [-1] * bool(empties) + floors, ends, is_floor_named
    )
    legends = [argument("legend", entries | given) for entries, _ in interpretations]
    if len(others) < 2 and not (named_walls or ends or is_floor_named):
        wall, zero_wall, costs = legends
        raise FormatError(
            f"a table of 0 and {_listed(others or [1])} does not say which is a wall",
            advice=["pass ", wall, " or ", zero_wall, ", or ", costs, " if they are costs"],
        )
    advice: list[str | Mention] = ["pass "]
    for place, (_, meaning) in enumerate(interpretations):
        separator = "" if place == 0 else ", or " if place == len(interpretations) - 1 else ", "
        advice += [separator, legends[place], f" {meaning}"]
    shown = _listed(sorted(counts), ", ")
    raise FormatError(
        f"the table's {shown} may be {'codes or costs' if len(counts) > 1 else 'a code or a cost'}", advice=advice
    )


def _interpretations(
    others: list[float], walls: list[float], floors: list[int], ends: dict[str, str], is_zero_named: bool
) -> list[Interpretation]:
    """The likely meanings of the numbers other than 0 that the legend does not name. It names `walls` and `floors`."""

    def terrain(more_walls: list[float], more_floors: list[float]) -> dict[str, Any]:
        roles = {"wall": sorted([*walls, *more_walls]), "floor": sorted([*floors, *more_floors])}
        return {role: _listed(numbers) for role, numbers in roles.items() if numbers}

    interpretations: list[Interpretation] = []
    if ends:
        interpretations.append((terrain([1] * (1 in others), []) | ends, "if they mark the start and exit"))
    interpretations.append((terrain(others, []), "for walls"))
    if walls or is_zero_named:
        interpretations.append((terrain([], others), "for floor"))
    else:
        if len(others) > 1:
            wall = 1 if 1 in others else others[-1]
            interpretations.append(
                (terrain([wall], [n for n in others if n != wall]), f"if only {_listed([wall])} is a wall")
            )
        # If 0 is the wall, 1 and 255 are floor already.
        interpretations.append((terrain([0], [] if others in ([1], [255]) else others), "if 0 is the wall"))
    # Where 0 is already floor or wall, costs=digits would make it free.
    costs = {_listed([number]): _int_if_whole(number) for number in others} if is_zero_named else "digits"
    return [*interpretations, (terrain([], []) | {"costs": costs}, "for costs")]


def _likely_ends(others: dict[float, int], roles: dict[str, str], marked: set[str]) -> dict[str, str]:
    """Return the digits other than 0 and 1 as ends, if each occurs once. 3 may occur more often, as several exits."""
    counts = {number: count for number, count in others.items() if number != 1}
    missing = [end for end in ("start", "exit") if end not in marked and not _digits(roles, end)]
    are_ends = all(count == 1 or (number == 3 and len(counts) == len(missing)) for number, count in counts.items())
    if not (are_ends and 0 < len(counts) <= len(missing) and counts.keys() <= set(range(10))):
        return {}
    return {end: _listed([number]) for end, number in zip(missing[-len(counts) :], counts, strict=True)}


def _digits(roles: dict[str, str], role: str) -> list[int]:
    return [digit for digit in range(10) if roles.get(str(digit)) == role]


def _int_if_whole(number: float) -> float:
    return int(number) if number % 1 == 0 else number


def _listed(numbers: Iterable[float], separator: str = ",") -> str:
    return separator.join(str(_int_if_whole(number)) for number in numbers)
