"""The chess board and the input reading that the two knight problems share."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from gridway.base.errors import CellError, FormatError
from gridway.base.wording import quoted
from gridway.grid.grid import Grid
from gridway.problems._reading import COUNT, NO_ROUTE, Warn, as_answer
from gridway.puzzle.text.lines import Line

MAX_BLOCKED = 62
END_OF_BOARDS = "-1"

# Row 0 is rank 8, as a board is drawn.
CELLS = {f"{file}{8 - row}": (row, col) for row in range(8) for col, file in enumerate("abcdefgh")}

_WORD = re.compile(r"[^\s,]+")


class KnightBoard(NamedTuple):
    """One case of a knight problem. Square names are in lower case."""

    start: str
    goal: str
    blocked: frozenset[str]

    def fewest_moves(self) -> int:
        """Return the minimum number of moves from the start to the goal, or -1 if there is no route."""
        if self.start in self.blocked or self.goal in self.blocked:
            return NO_ROUTE
        return as_answer(board_grid(self.blocked).distance(CELLS[self.start], CELLS[self.goal]))


def board_grid(blocked: Iterable[str]) -> Grid:
    walls = np.zeros((8, 8), bool)
    for name in blocked:
        walls[CELLS[name]] = True
    return Grid(walls=walls, moves="knight")


def square(name: object) -> str:
    """Check a square's name, and return it in lower case."""
    if not isinstance(name, str) or name.lower() not in CELLS:
        raise CellError(f"{quoted(str(name))} is not a square from a1 to h8")
    return name.lower()


def words_of(lines: Iterable[Line]) -> Iterator[Line]:
    """Yield each word with the number of its line."""
    return ((number, found[0]) for number, text in lines for found in _WORD.finditer(text))


def read_board(count: Line, words: Iterator[Line], case: int, warn: Warn) -> KnightBoard:
    """Read the squares that follow a count, and warn of a blocked start or goal."""
    line, text = count
    if not COUNT.fullmatch(text) or int(text) > MAX_BLOCKED:
        raise FormatError(f"expected a count of blocked squares, 0 to {MAX_BLOCKED}, found {quoted(text)}", line)
    needed = int(text) + 2
    squares: list[Line] = []
    while len(squares) < needed:
        word = next(words, None)
        line = word[0] if word else line
        if word is None or word[1] == END_OF_BOARDS or COUNT.fullmatch(word[1]):
            raise FormatError(
                f"case {case} is incomplete: it has {len(squares)} of {needed} squares "
                f"({needed - 2} blocked, the start and the goal)",
                line,
            )
        try:
            squares.append((line, square(word[1])))
        except CellError as error:
            raise FormatError(str(error), line) from None
    *others, start, goal = squares
    blocked = frozenset(name for _, name in others)
    for role, (line, name) in ("start", start), ("goal", goal):
        if name in blocked:
            warn(FormatError(f"case {case}: the {role} {name} is blocked, so there is no route", line))
    return KnightBoard(start[1], goal[1], blocked)


def check_not_square(word: Line, case: int) -> None:
    """Raise `FormatError` if a square follows the goal, which means that the case's count was too low."""
    line, text = word
    if text.lower() in CELLS:
        raise FormatError(f"case {case} has more squares than its count allows, starting at {quoted(text)}", line)
