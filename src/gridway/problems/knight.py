"""The knight problem: the fewest moves across a chess board with blocked squares."""

from collections.abc import Iterable, Iterator

from gridway.base.errors import ArgumentError, FormatError
from gridway.base.wording import quoted
from gridway.problems._chess import END_OF_BOARDS, KnightBoard, check_not_square, read_board, square, words_of
from gridway.problems._reading import COUNT, Warn, first_of
from gridway.puzzle.text.lines import Line

__all__ = ["solve"]

_OTHER_FORM = "knight takes one case; for boards that end with -1, use `gridway judge knight-boards`"


def solve(start: str, goal: str, blocked: Iterable[str] = ()) -> int:
    """Return the minimum number of knight moves between two squares of an 8×8 board.

    Args:
        start: A square from `a1` to `h8`, in upper or lower case.
        goal: The square to reach. It may be the same as `start`.
        blocked: Squares that the knight may jump over but not land on, in a list or in one string.

    Returns:
        The number of moves, or -1 when there is no route or the start or goal is blocked.

    Raises:
        CellError: A name is not a square from `a1` to `h8`.
        ArgumentError: `blocked` is not a list or a string.

    Examples:
        >>> solve("a1", "h8")
        6
        >>> solve("a1", "h8", blocked=["b3", "c2"])
        -1
    """
    if isinstance(blocked, str):
        blocked = [word for _, word in words_of([(1, blocked)])]
    if not isinstance(blocked, Iterable):
        raise ArgumentError("blocked must be a list of squares, such as ['c1', 'd1']")
    return KnightBoard(square(start), square(goal), frozenset(map(square, blocked))).fewest_moves()


def answers(lines: Iterable[Line], warn: Warn) -> Iterator[str]:
    """Answer one case: a count, that many blocked squares, the start and the goal."""
    words = words_of(lines)
    count = first_of(words)
    if count[1] == END_OF_BOARDS:
        raise FormatError(f"the count is -1: {_OTHER_FORM}", count[0])
    board = read_board(count, words, 1, warn)
    if extra := next(words, None):
        check_not_square(extra, 1)
        line, text = extra
        advice = f": {_OTHER_FORM}" if text == END_OF_BOARDS or COUNT.fullmatch(text) else ""
        raise FormatError(f"{quoted(text)} follows the goal{advice}", line)
    yield str(board.fewest_moves())
