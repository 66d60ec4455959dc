"""The problems by the names that the commands know them by."""

from collections.abc import Callable, Iterable, Iterator

from gridway.base.errors import ArgumentError
from gridway.base.wording import quoted
from gridway.problems import knight, knight_boards, lever, runner
from gridway.problems._contest import Warn
from gridway.puzzle.text.lines import Line

# Turns lines of input into lines of output, a case at a time. It raises `FormatError` where it can read no further,
# and hands lesser faults to its second argument.
Judge = Callable[[Iterable[Line], Warn], Iterator[str]]

PROBLEMS: dict[str, Judge] = {
    "runner": runner.answers,
    "knight": knight.answers,
    "knight-boards": knight_boards.answers,
    "lever": lever.answers,
}


def judge_of(problem: str) -> Judge:
    """Look a problem up, or raise an error that lists the names."""
    if problem not in PROBLEMS:
        raise ArgumentError(f"no problem is named {quoted(problem)}; choose from {', '.join(PROBLEMS)}")
    return PROBLEMS[problem]
