"""The problems by the names that the commands know them by."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from gridway.core.errors import ArgumentError
from gridway.formats.lines import Line, quoted
from gridway.problems import knight, knight_boards, lever, runner
from gridway.problems._contest import Warn


@dataclass(frozen=True)
class Problem:
    """A contest problem.

    Attributes:
        answers: Turns lines of input into lines of output, a case at a time. It raises
            `FormatError` where it can read no further, and hands lesser faults to its second argument.
    """

    answers: Callable[[Iterable[Line], Warn], Iterator[str]]


PROBLEMS = {
    "runner": Problem(runner.answers),
    "knight": Problem(knight.answers),
    "knight-boards": Problem(knight_boards.answers),
    "lever": Problem(lever.answers),
}


def problem_named(name: str) -> Problem:
    """Look a problem up, or raise an error that lists the names."""
    if name not in PROBLEMS:
        raise ArgumentError(f"no problem is named {quoted(name)}; choose from {', '.join(PROBLEMS)}")
    return PROBLEMS[name]
