"""Common mistakes about each problem's rules, and the answers that they produce.

They run only on tiny cases, and several have rules that `Grid` does not support, so they share one simple
breadth-first search.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import pairwise, product
from typing import Any

from gridway.problems._chess import CELLS
from gridway.problems._inputs.maze_cases import MazeCase
from gridway.problems._problem import Cell, Mistake, Prediction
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
    maze: MazeCase, start: Cell, moves: Sequence[Cell] = _STRAIGHT, closed: Collection[Cell] = (), wrap: bool = False
) -> dict[Cell, int]:
    floor = set(product(range(maze.height), range(maze.width))).difference(maze.walls, closed)

    def neighbours(row: int, col: int) -> set[Cell]:
        cells = ((row + down, col + right) for down, right in moves)
        return floor.intersection(((row % maze.height, col % maze.width) for row, col in cells) if wrap else cells)

    return _distances(start, neighbours)


def _leg(maze: MazeCase, start: int, goal: int, **rules: Any) -> int:
    """Return the number of steps between the marks with these indices."""
    return _field(maze, maze.marks[start], **rules).get(maze.marks[goal], NO_ROUTE)


def _total(*legs: int) -> int:
    return NO_ROUTE if NO_ROUTE in legs else sum(legs)


def _walk(maze: MazeCase, right: int, **rules: Any) -> int:
    return _total(*(_leg(maze, *leg, **rules) for leg in pairwise(range(len(maze.marks)))))


def _without_edges(edge: int, maze: MazeCase, right: int) -> int:
    """Return the answer when the first (`edge` is 0) or last (-1) row and column cannot be entered."""
    row, col = edge % maze.height, edge % maze.width
    cells = product(range(maze.height), range(maze.width))
    return _walk(maze, right, closed=[cell for cell in cells if cell[0] == row or cell[1] == col])


def _off_by(extra: int, case: object, right: int) -> int:
    return right if right == NO_ROUTE else right + extra


def _wrong_if(condition: Callable[[Any, int], bool]) -> Callable[[Any, int], int | Prediction]:
    return lambda case, right: Prediction.WRONG if condition(case, right) else right


_COUNTING = [
    Mistake("it counts the cells of the route, not the moves", "The start is at distance 0.", partial(_off_by, 1)),
    Mistake("one move is not counted", "Count the move onto the goal too.", partial(_off_by, -1)),
]
_ALWAYS_A_ROUTE = Mistake(
    "there is always a route",
    "Check what it does when the search ends without reaching the goal.",
    _wrong_if(lambda case, right: right == NO_ROUTE),
)
_BOUNDS = "Check the bounds: an index runs from 0 to the size minus 1, both included."
_FOUR_MOVES = "Check that the moves are exactly up, down, left and right."

MAZE_MISTAKES = [
    *_COUNTING,
    Mistake(
        "there are no walls",
        "Check the test for a wall, and the character that it looks for.",
        lambda maze, right: _walk(maze._replace(walls=frozenset()), right),
    ),
    Mistake("diagonal moves are allowed", _FOUR_MOVES, partial(_walk, moves=list(product((-1, 0, 1), repeat=2)))),
    Mistake("the map wraps around at its edges", "No move may leave the map.", partial(_walk, wrap=True)),
    Mistake("a route only goes down and right", _FOUR_MOVES, partial(_walk, moves=[(1, 0), (0, 1)]), True),
    *(
        Mistake(f"a route never goes {name}", _FOUR_MOVES, partial(_walk, moves=list({*_STRAIGHT} - {step})), True)
        for name, step in _STEPS.items()
    ),
    *(
        Mistake(f"the {name} row and column cannot be entered", _BOUNDS, partial(_without_edges, edge))
        for name, edge in (("first", 0), ("last", -1))
    ),
    _ALWAYS_A_ROUTE,
]


def _shared_visited(maze: MazeCase, right: int) -> int | Prediction:
    """Predict the answer when both searches share one visited array.

    Which cells the first search marks depends on its order, but it always marks those that are nearer than the
    lever.
    """
    start, lever, goal = maze.marks
    if right == NO_ROUTE or _leg(maze, 0, 2, closed=[lever]) == NO_ROUTE:
        return right
    first = _field(maze, start)
    marked = {cell for cell in first if first[cell] < first[lever]} - {goal}
    return NO_ROUTE if _leg(maze, 1, 2, closed=marked) == NO_ROUTE else Prediction.UNKNOWN


def _missing_legs(*patterns: tuple[bool, bool]) -> Callable[[Any, int], int | Prediction]:
    return _wrong_if(lambda maze, _: (_leg(maze, 0, 1) == NO_ROUTE, _leg(maze, 1, 2) == NO_ROUTE) in patterns)


_BOTH_ROUTES = "The answer is -1 if there is no route from S to L, or none from L to E."

LEVER_MISTAKES = [
    Mistake(
        "the exit blocks the way until the lever is pulled",
        "A route may cross E on its way to L.",
        lambda maze, _: _total(_leg(maze, 0, 1, closed=maze.marks[2:]), _leg(maze, 1, 2)),
    ),
    Mistake(
        "the start becomes a wall after the first step",
        "A route may cross S again on its way from L to E.",
        lambda maze, _: _total(_leg(maze, 0, 1), _leg(maze, 1, 2, closed=maze.marks[:1])),
    ),
    Mistake(
        "a route may not cross S or E",
        "Every cell except X is open, before and after the lever.",
        lambda maze, _: _total(_leg(maze, 0, 1, closed=maze.marks[2:]), _leg(maze, 1, 2, closed=maze.marks[:1])),
    ),
    Mistake("there is no lever", "The route goes from S to L, and then to E.", lambda maze, _: _leg(maze, 0, 2)),
    Mistake(
        "the second search starts from S",
        "Start the second search at L, with its distances cleared.",
        lambda maze, _: _total(_leg(maze, 0, 1), _leg(maze, 0, 2)),
    ),
    Mistake("both searches count cells, not moves", "Each search starts at distance 0.", partial(_off_by, 2)),
    *MAZE_MISTAKES,
    Mistake("the lever can always be reached", _BOTH_ROUTES, _missing_legs((True, False))),
    Mistake("the exit can always be reached from the lever", _BOTH_ROUTES, _missing_legs((False, True))),
    Mistake(
        "only one of the two searches must find a route", _BOTH_ROUTES, _missing_legs((True, False), (False, True))
    ),
    Mistake(
        "cells seen on the way to the lever cannot be entered again",
        "Check that each of the two searches has its own visited array.",
        _shared_visited,
    ),
]


def _knight_moves(
    board: Any, right: int, jumps: Sequence[Cell] = _JUMPS, passed: Callable[[int, int], list[Cell]] = lambda *_: []
) -> int:
    """Return the knight's fewest moves. `passed` lists the squares along a jump that must also be free."""
    blocked = {CELLS[name] for name in board.blocked}
    free = set(CELLS.values()) - blocked

    def neighbours(row: int, col: int) -> set[Cell]:
        clear = (jump for jump in jumps if blocked.isdisjoint((row + r, col + c) for r, c in passed(*jump)))
        return free.intersection((row + down, col + across) for down, across in clear)

    return _distances(CELLS[board.start], neighbours).get(CELLS[board.goal], NO_ROUTE)


def _first_square(down: int, right: int) -> list[Cell]:
    return [(int(down / 2), int(right / 2))]


def _long_side(down: int, right: int) -> list[Cell]:
    return [*_first_square(down, right), (2 * int(down / 2), 2 * int(right / 2))]


def _describe_jump(down: int, right: int) -> str:
    return f"{abs(down)} {'down' if down > 0 else 'up'} and {abs(right)} {'right' if right > 0 else 'left'}"


KNIGHT_MISTAKES = [
    *_COUNTING,
    Mistake(
        "the start is never the goal",
        "If the start is the goal, the answer is 0. Test for that before the first move.",
        _wrong_if(lambda board, right: right == 0),
    ),
    Mistake(
        "no square is blocked",
        "Check how the blocked squares are read and tested.",
        lambda board, right: _knight_moves(board._replace(blocked=()), right),
    ),
    *(
        Mistake(
            "the knight cannot jump over a blocked square", "Only the square that it lands on must be free.", answer
        )
        for answer in (partial(_knight_moves, passed=_first_square), partial(_knight_moves, passed=_long_side))
    ),
    *(
        Mistake(
            f"the knight cannot move {_describe_jump(*jump)} (with rank 8 at the top)",
            "Check that there are eight different moves, and that all are tried.",
            partial(_knight_moves, jumps=[other for other in _JUMPS if other != jump]),
            is_directional=True,
        )
        for jump in _JUMPS
    ),
    _ALWAYS_A_ROUTE,
]
