"""The knight problem in the contest's original format: several boards, ended by a count of -1."""

from collections.abc import Iterable, Iterator

from gridway.base.errors import FormatError
from gridway.problems._chess import END_OF_BOARDS, check_not_square, read_board, words_of
from gridway.problems._reading import NO_ROUTE, Warn, first_of
from gridway.puzzle.text.lines import Line


def answers(lines: Iterable[Line], warn: Warn) -> Iterator[str]:
    """Answer each board with a sentence."""
    words = words_of(lines)
    count = first_of(words)
    case = 0
    while count[1] != END_OF_BOARDS:
        case += 1
        yield sentence(case, read_board(count, words, case, warn).fewest_moves())
        following = next(words, None)
        if following is None:
            advice = "; for one case without it, use `gridway judge knight`" if case == 1 else ""
            raise FormatError(f"the input is incomplete: no closing -1 follows board {case}{advice}", count[0])
        check_not_square(following, case)
        count = following
    if extra := next(words, None):
        warn(FormatError("the text after the closing -1 is ignored", extra[0]))


def sentence(case: int, moves: int) -> str:
    """Return the line of output for one board."""
    return f"Board {case}: not reachable" if moves == NO_ROUTE else f"Board {case}: {moves} moves"
