"""The description of a problem that test sets and stress testing use."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any, Generic, NamedTuple

from gridway.base.errors import FormatError
from gridway.base.wording import counted
from gridway.model.path import Path
from gridway.problems._reading import Judge
from gridway.problems._suite import Case, Suite
from gridway.puzzle.maze import Maze

Cell = tuple[int, int]
# The cases of one input.
Cases = tuple[Any, ...]
# Yields strictly simpler inputs, with the largest reductions first.
InputShrinker = Callable[[Cases], Iterator[Cases]]


class InputVariant(NamedTuple):
    """An input format that another judge uses for the same problem. A solution that reads it is not wrong.

    Attributes:
        probe: An input that distinguishes this format from the usual one.
        is_suspected: Given the verdict and output on the probe in the usual format, returns whether to try this one.
        adapt: Returns the problem with its inputs in this format.
        note: The warning that tells the user about the change.
        must_pass: Whether the solution must then pass the probe in this format.
        applies_to_functions: Whether the format also changes a function's arguments, and not only the input text.
    """

    probe: Cases
    is_suspected: Callable[[str, str], bool]
    adapt: Callable[["Problem[Any]"], "Problem[Any]"]
    note: str
    must_pass: bool = False
    applies_to_functions: bool = False


class Prediction(Enum):
    """The result that a mistake predicts when the exact answer depends on the program."""

    WRONG = auto()
    UNKNOWN = auto()


class Mistake(NamedTuple):
    """A common mistake about a problem's rules.

    Attributes:
        behaviour: Completes "It behaves as if".
        advice: A sentence on what to check.
        answer: Given a case and its correct answer, returns the answer of a solution that makes this mistake.
        is_directional: Whether the mistake favours some directions, so that a mirror image may hide it.
    """

    behaviour: str
    advice: str
    answer: Callable[[Any, int], int | Prediction]
    is_directional: bool = False


class MapGeometry(NamedTuple):
    """Functions that build and transform a problem's maps. They return None for a map that the problem does not allow.

    Attributes:
        sides: Returns a case's height and width.
        build: Makes a case from a height, a width, the start and exit, and the walls.
        transform: Moves each cell of a case, by a function of its row and column, to a map of a new height and width.
            The remaining cells are walls.
        routes: Makes cases that have a given answer. Needed only if a corridor of that length is not such a case.
        margin: The number of rows, and of columns, that a border adds to these sizes.
    """

    sides: Callable[[Any], tuple[int, int]]
    build: Callable[[int, int, tuple[Cell, ...], frozenset[Cell]], Any]
    transform: Callable[[Any, Callable[[int, int], Cell], int, int], Any]
    routes: Callable[[int], list[Any]] | None = None
    margin: int = 0


def _steps_or_reason(maze: Maze, path: Path | None) -> str:
    return str(maze.why_unsolvable()) if path is None else f"{counted(path.steps, 'step')}."


@dataclass(frozen=True)
class Problem(Generic[Case]):
    """A problem's answers and inputs, and how to shrink and display its cases.

    Attributes:
        judge: Answers an input.
        suite: Makes and writes the inputs.
        shrinkers: Functions that yield simpler, still valid versions of a case.
        tiny: If a failing case has at most this size, shrinking does not look for a smaller one at random.
        parameters: The parameter names of a function under test.
        arguments: Returns the values of those parameters for a case.
        maze: Converts a case to a maze for drawing. None if the rules are unknown.
        answer_line: Formats a case number and its answer as a line of output.
        unit: The unit of a case's size.
        describe: Describes the correct route, or says why there is none.
        variants: Other input formats that a solution may read.
        invalid_reason: Returns the reason why an input text is invalid, or "" if it is valid.
        geometry: Varies the maps for the experiments on a failure.
        mistakes: Common mistakes. A hint names the first one that matches.
    """

    judge: Judge
    suite: Suite[Case]
    shrinkers: Sequence[Callable[[Case], Iterator[Case]]]
    tiny: int
    parameters: tuple[str, ...] = ()
    arguments: Callable[[Case], list[object]] = lambda case: []
    maze: Callable[[Case], Maze] | None = None
    answer_line: Callable[[int, int], str] = lambda number, answer: str(answer)
    unit: str = "cell"
    describe: Callable[[Maze, Path | None], str] = _steps_or_reason
    variants: Sequence[InputVariant] = ()
    invalid_reason: Callable[[str], str] | None = None
    geometry: MapGeometry | None = None
    mistakes: Sequence[Mistake] = ()

    def expected_output(self, text: str) -> str:
        """Answer an input, or raise `FormatError` if it breaks a rule."""
        return "".join(f"{answer}\n" for answer in self.judge(enumerate(text.splitlines(), 1), _raise))

    def why_invalid(self, cases: Cases) -> str:
        return self.invalid_reason(self.suite.write(cases)) if self.invalid_reason else ""

    def input_shrinkers(self) -> list[InputShrinker]:
        return input_shrinkers(self.shrinkers)


def input_shrinkers(shrinkers: Sequence[Callable[[Case], Iterator[Case]]]) -> list[InputShrinker]:
    """Return the shrinkers for a whole input, given the shrinkers for one case."""
    return [_fewer_cases, *(partial(_in_each_case, shrinker) for shrinker in shrinkers)]


def spans(length: int, longest: int) -> Iterator[range]:
    """Yield ranges of indices to delete: `longest` from each end, then each power of two down to 1."""
    if longest < 1:
        return
    yield from dict.fromkeys([range(length - longest, length), range(longest)])
    for power in reversed(range(longest.bit_length())):
        yield from (range(max(0, stop - 2**power), stop) for stop in range(length, 0, -(2**power)))


def _raise(error: FormatError) -> None:
    raise error


def _fewer_cases(cases: Cases) -> Iterator[Cases]:
    if len(cases) > 1:
        # Most bugs need only one case, so try each case alone, smallest first.
        yield from ((case,) for case in sorted(cases, key=lambda case: case.size))
    for span in spans(len(cases), len(cases) - 1):
        yield cases[: span.start] + cases[span.stop :]


def _in_each_case(shrinker: Callable[[Any], Iterator[Any]], cases: Cases) -> Iterator[Cases]:
    for index, case in enumerate(cases):
        yield from ((*cases[:index], simpler, *cases[index + 1 :]) for simpler in shrinker(case))
