"""The usual misreadings of each problem's statement, and the answers that they lead to.

They run on tiny cases only, and several have rules that no `Grid` has, so they share one plain search.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import pairwise, product
from typing import Any

from gridway.problems._chess import CELLS
from gridway.problems._inputs.maze_cases import MazeCase
from gridway.problems._problem import Cell, Misreading, Vague
from gridway.problems._reading import NO_ROUTE

_STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_STRAIGHT = tuple(_STEPS.values())
_JUMPS = [(down, right) for down, right in product(range(-2, 3), repeat=2) if abs(down * right) == 2]


def _distances(start: Cell, neighbours: Callable[[int, int], Iterable[Cell]]) -> dict[Cell, int]:
    distances, queue = {start: 0}, [start]
    for cell in queue:
        for other in neighbours(*cell):
            if other not in distances:
                distances[other] = distances[cell] + 1
                queue.append(other)
    return distances


def _field(
    plan: MazeCase, start: Cell, moves: Sequence[Cell] = _STRAIGHT, closed: Collection[Cell] = (), wrap: bool = False
) -> dict[Cell, int]:
    floor = set(product(range(plan.height), range(plan.width))).difference(plan.walls, closed)

    def neighbours(row: int, col: int) -> set[Cell]:
        cells = ((row + down, col + right) for down, right in moves)
        return floor.intersection(((row % plan.height, col % plan.width) for row, col in cells) if wrap else cells)

    return _distances(start, neighbours)


def _leg(plan: MazeCase, start: int, goal: int, **rules: Any) -> int:
    """The steps between the marks with these indices."""
    return _field(plan, plan.marks[start], **rules).get(plan.marks[goal], NO_ROUTE)


def _total(*legs: int) -> int:
    return NO_ROUTE if NO_ROUTE in legs else sum(legs)


def _walk(plan: MazeCase, right: int, **rules: Any) -> int:
    return _total(*(_leg(plan, *leg, **rules) for leg in pairwise(range(len(plan.marks)))))


def _without_edges(edge: int, plan: MazeCase, right: int) -> int:
    """With the row and the column at this index closed: 0 for the first, or -1 for the last."""
    row, col = edge % plan.height, edge % plan.width
    cells = product(range(plan.height), range(plan.width))
    return _walk(plan, right, closed=[cell for cell in cells if cell[0] == row or cell[1] == col])


def _off_by(extra: int, case: object, right: int) -> int:
    return right if right == NO_ROUTE else right + extra


def _wrong_if(condition: Callable[[Any, int], bool]) -> Callable[[Any, int], int | Vague]:
    return lambda case, right: Vague.WRONG if condition(case, right) else right


_COUNTING = [
    Misreading("it counts the cells of the route, not the moves", "The start is at distance 0.", partial(_off_by, 1)),
    Misreading("one move is not counted", "Count the move onto the goal too.", partial(_off_by, -1)),
]
_ALWAYS_A_ROUTE = Misreading(
    "there is always a route",
    "Check what it does when the search ends without reaching the goal.",
    _wrong_if(lambda case, right: right == NO_ROUTE),
)
_BOUNDS = "Check the bounds: an index runs from 0 to the size minus 1, both included."
_FOUR_WAYS = "Check that the moves are exactly up, down, left and right."

MAZE_MISREADINGS = [
    *_COUNTING,
    Misreading(
        "there are no walls",
        "Check the test for a wall, and the character that it looks for.",
        lambda plan, right: _walk(plan._replace(walls=frozenset()), right),
    ),
    Misreading("diagonal moves are allowed", _FOUR_WAYS, partial(_walk, moves=list(product((-1, 0, 1), repeat=2)))),
    Misreading("the map wraps around at its edges", "No move may leave the map.", partial(_walk, wrap=True)),
    Misreading("a route only goes down and right", _FOUR_WAYS, partial(_walk, moves=[(1, 0), (0, 1)]), True),
    *(
        Misreading(f"a route never goes {name}", _FOUR_WAYS, partial(_walk, moves=list({*_STRAIGHT} - {step})), True)
        for name, step in _STEPS.items()
    ),
    *(
        Misreading(f"the {name} row and column cannot be entered", _BOUNDS, partial(_without_edges, edge))
        for name, edge in (("first", 0), ("last", -1))
    ),
    _ALWAYS_A_ROUTE,
]


def _shared_visited(plan: MazeCase, right: int) -> int | Vague:
    """Which cells the first search marks depends on its order, but those nearer than the lever are always marked."""
    start, lever, goal = plan.marks
    if right == NO_ROUTE or _leg(plan, 0, 2, closed=[lever]) == NO_ROUTE:
        return right
    first = _field(plan, start)
    marked = {cell for cell in first if first[cell] < first[lever]} - {goal}
    return NO_ROUTE if _leg(plan, 1, 2, closed=marked) == NO_ROUTE else Vague.UNKNOWN


def _missing_legs(*patterns: tuple[bool, bool]) -> Callable[[Any, int], int | Vague]:
    return _wrong_if(lambda plan, _: (_leg(plan, 0, 1) == NO_ROUTE, _leg(plan, 1, 2) == NO_ROUTE) in patterns)


_EITHER_LEG = "The answer is -1 if either leg has no route."

LEVER_MISREADINGS = [
    Misreading(
        "the exit blocks the way until the lever is pulled",
        "A route may cross E on its way to L.",
        lambda plan, _: _total(_leg(plan, 0, 1, closed=plan.marks[2:]), _leg(plan, 1, 2)),
    ),
    Misreading(
        "the start is a wall once it is left",
        "A route may cross S again on its way from L to E.",
        lambda plan, _: _total(_leg(plan, 0, 1), _leg(plan, 1, 2, closed=plan.marks[:1])),
    ),
    Misreading(
        "a route may not cross S or E",
        "Every cell but X is open, on both legs.",
        lambda plan, _: _total(_leg(plan, 0, 1, closed=plan.marks[2:]), _leg(plan, 1, 2, closed=plan.marks[:1])),
    ),
    Misreading("there is no lever", "The route goes from S to L, and then to E.", lambda plan, _: _leg(plan, 0, 2)),
    Misreading(
        "the second leg is measured from S",
        "Start the second search at L, with its distances cleared.",
        lambda plan, _: _total(_leg(plan, 0, 1), _leg(plan, 0, 2)),
    ),
    Misreading("it counts the cells of each leg, not the moves", "Each leg starts at 0.", partial(_off_by, 2)),
    *MAZE_MISREADINGS,
    Misreading("the lever can always be reached", _EITHER_LEG, _missing_legs((True, False))),
    Misreading("the exit can always be reached from the lever", _EITHER_LEG, _missing_legs((False, True))),
    Misreading("one leg with a route is enough", _EITHER_LEG, _missing_legs((True, False), (False, True))),
    Misreading(
        "cells seen on the way to the lever cannot be entered again",
        "Check that each leg has a visited array of its own.",
        _shared_visited,
    ),
]


def _ride(
    journey: Any, right: int, jumps: Sequence[Cell] = _JUMPS, passed: Callable[[int, int], list[Cell]] = lambda *_: []
) -> int:
    """A knight's moves, if the squares that a jump has `passed` must be free too."""
    blocked = {CELLS[name] for name in journey.blocked}
    free = set(CELLS.values()) - blocked

    def neighbours(row: int, col: int) -> set[Cell]:
        clear = (jump for jump in jumps if blocked.isdisjoint((row + r, col + c) for r, c in passed(*jump)))
        return free.intersection((row + down, col + across) for down, across in clear)

    return _distances(CELLS[journey.start], neighbours).get(CELLS[journey.goal], NO_ROUTE)


def _first_square(down: int, right: int) -> list[Cell]:
    return [(int(down / 2), int(right / 2))]


def _long_side(down: int, right: int) -> list[Cell]:
    return [*_first_square(down, right), (2 * int(down / 2), 2 * int(right / 2))]


def _named(down: int, right: int) -> str:
    return f"{abs(down)} {'down' if down > 0 else 'up'} and {abs(right)} {'right' if right > 0 else 'left'}"


KNIGHT_MISREADINGS = [
    *_COUNTING,
    Misreading(
        "the start is never the goal",
        "The answer is then 0: test the start before the first move.",
        _wrong_if(lambda journey, right: right == 0),
    ),
    Misreading(
        "no square is blocked",
        "Check how the blocked squares are read and tested.",
        lambda journey, right: _ride(journey._replace(blocked=()), right),
    ),
    *(
        Misreading(
            "the knight cannot jump over a blocked square", "Only the square that it lands on must be free.", ride
        )
        for ride in (partial(_ride, passed=_first_square), partial(_ride, passed=_long_side))
    ),
    *(
        Misreading(
            f"the knight lacks the move {_named(*jump)}, with rank 8 at the top",
            "Check that the table has eight different moves, and that all are tried.",
            partial(_ride, jumps=[other for other in _JUMPS if other != jump]),
            is_directional=True,
        )
        for jump in _JUMPS
    ),
    _ALWAYS_A_ROUTE,
]
