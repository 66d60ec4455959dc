"""Asking about a table whose numbers may be codes for floor, walls and ends, and not costs."""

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
# Beside 0: a wall, a start, an exit and one more.
FEW_CODES = 4
# With more codes than that, or with tile IDs, the floor and the wall still fill this share of a maze.
FLOOR_AND_WALL_SHARE = 0.75
# Enough cells to show that most tables of costs are not codes, without sorting them.
SAMPLE = 4096

Reading = tuple[dict[str, Any], str]  # A legend's entries, and what they say of the table.


def check_not_codes(numbers: NDArray[Any], is_cost: Mask, walls: Mask, legend: Legend, marked: set[str]) -> None:
    """Refuse to read numbers as costs if they may be codes, and give the legend for each meaning.

    `is_cost` marks the cells that would be costs, `walls` those that the legend names, and `marked` holds the roles
    of the table's marks.
    """
    roles, prices = meanings(legend), character_costs(legend)
    # Only a table of costs writes its walls as inf.
    if "0" in prices or (numbers[walls] == math.inf).any():
        return
    values = numbers[is_cost & ~np.isin(numbers, [int(digit) for digit in prices if digit in "0123456789"])]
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
        # Marks on a floor of 0: it may cost nothing.
        is_doubtful = 0 in counts and not named_walls and legend.costs is None
    elif roles.get("0", "floor") != "floor":
        is_doubtful = bool(zeros and ends)
    elif not (zeros or empties):
        is_doubtful = list(others) == [1] and not named_walls and legend.costs is None
    else:
        most = max(int(np.count_nonzero(np.isin(numbers, named_walls))), *others.values())
        is_mostly_two = zeros + empties + most >= FLOOR_AND_WALL_SHARE * numbers.size
        is_doubtful = (
            (len(others) <= FEW_CODES and others.keys() <= CODES)
            or (is_mostly_two and all(number in CODES or number % 1 == 0 for number in others))
            or (len(others) == 1 and not named_walls)
        )
    if not is_doubtful:
        return

    given = {end: digits for end in ("start", "exit") if (digits := getattr(legend, end))}
    floors = [digit for digit in _digits(roles, "floor") if digit > 1 and str(digit) not in prices]
    is_floor_named = "0" in roles or bool(empties)
    readings = _readings(sorted(others) or [1], named_walls, [-1] * bool(empties) + floors, ends, is_floor_named)
    legends = [argument("legend", entries | given) for entries, _ in readings]
    if len(others) < 2 and not (named_walls or ends or is_floor_named):
        wall, zero_wall, costs = legends
        raise FormatError(
            f"a table of 0 and {_listed(others or [1])} does not say which is a wall",
            advice=["pass ", wall, " or ", zero_wall, ", or ", costs, " if they are costs"],
        )
    advice: list[str | Mention] = ["pass "]
    for place, (_, meaning) in enumerate(readings):
        separator = "" if place == 0 else ", or " if place == len(readings) - 1 else ", "
        advice += [separator, legends[place], f" {meaning}"]
    shown = _listed(sorted(counts), ", ")
    raise FormatError(
        f"the table's {shown} may be {'codes or costs' if len(counts) > 1 else 'a code or a cost'}", advice=advice
    )


def _readings(
    others: list[float], walls: list[float], floors: list[int], ends: dict[str, str], is_zero_named: bool
) -> list[Reading]:
    """The likely meanings of the numbers other than 0 that the legend does not name. It names `walls` and `floors`."""

    def terrain(more_walls: list[float], more_floors: list[float]) -> dict[str, Any]:
        roles = {"wall": sorted([*walls, *more_walls]), "floor": sorted([*floors, *more_floors])}
        return {role: _listed(numbers) for role, numbers in roles.items() if numbers}

    readings: list[Reading] = []
    if ends:
        readings.append((terrain([1] * (1 in others), []) | ends, "if they mark the ends"))
    readings.append((terrain(others, []), "for walls"))
    if walls or is_zero_named:
        readings.append((terrain([], others), "for floor"))
    else:
        if len(others) > 1:
            wall = 1 if 1 in others else others[-1]
            readings.append((terrain([wall], [n for n in others if n != wall]), f"if only {_listed([wall])} is a wall"))
        # Beside a wall of 0, these two are floor already.
        readings.append((terrain([0], [] if others in ([1], [255]) else others), "if 0 is the wall"))
    # Where 0 is already floor or wall, costs=digits would make it free.
    costs = {_listed([number]): _plain(number) for number in others} if is_zero_named else "digits"
    return [*readings, (terrain([], []) | {"costs": costs}, "for costs")]


def _likely_ends(others: dict[float, int], roles: dict[str, str], marked: set[str]) -> dict[str, str]:
    """The digits beside 0 and 1, if each stands once, though 3 may be several exits."""
    counts = {number: count for number, count in others.items() if number != 1}
    missing = [end for end in ("start", "exit") if end not in marked and not _digits(roles, end)]
    are_ends = all(count == 1 or (number == 3 and len(counts) == len(missing)) for number, count in counts.items())
    if not (are_ends and 0 < len(counts) <= len(missing) and counts.keys() <= set(range(10))):
        return {}
    return {end: _listed([number]) for end, number in zip(missing[-len(counts) :], counts, strict=True)}


def _digits(roles: dict[str, str], role: str) -> list[int]:
    return [digit for digit in range(10) if roles.get(str(digit)) == role]


def _plain(number: float) -> float:
    return int(number) if number % 1 == 0 else number


def _listed(numbers: Iterable[float], separator: str = ",") -> str:
    return separator.join(str(_plain(number)) for number in numbers)
