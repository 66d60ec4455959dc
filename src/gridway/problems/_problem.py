"""All that test sets and stress testing know of a problem, as one record."""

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
# One input.
Cases = tuple[Any, ...]
# Offers strictly simpler inputs, the boldest first.
Way = Callable[[Cases], Iterator[Cases]]


class Dialect(NamedTuple):
    """Another judge's form of input. A solution that follows that judge is not wrong for that.

    Attributes:
        probe: An input that tells the two forms apart.
        is_suspected: Whether a verdict and an output on the probe, in the usual form, point to this one.
        adapt: Gives the problem in this form.
        note: Tells the user of the change.
        must_pass: Whether the solution must then pass the probe in this form.
        suits_functions: Whether the form changes a function's arguments too, and not only the text.
    """

    probe: Cases
    is_suspected: Callable[[str, str], bool]
    adapt: Callable[["Problem[Any]"], "Problem[Any]"]
    note: str
    must_pass: bool = False
    suits_functions: bool = False


class Vague(Enum):
    """What a misreading predicts where its exact answer depends on the program."""

    WRONG = auto()
    UNKNOWN = auto()


class Misreading(NamedTuple):
    """A common mistake about a problem's rules.

    Attributes:
        behaviour: Completes "It behaves as if".
        advice: A sentence on what to check.
        answer: Gives the answer of a solution that makes this mistake, for a case and its right answer.
        is_directional: Whether the mistake favours some directions, so that a mirror image may hide it.
    """

    behaviour: str
    advice: str
    answer: Callable[[Any, int], int | Vague]
    is_directional: bool = False


class Geometry(NamedTuple):
    """How to make and turn a problem's maps. A function gives None for a map that the problem does not allow.

    Attributes:
        sides: Gives a case's height and width.
        build: Makes a case from a height, a width, the start and the exit, and the walls.
        turn: Gives a case with each cell moved by a function of its row and column, on a map of a new height and
            width. Cells that nothing moves to are walls.
        routes: Makes cases with a given answer, if a corridor of that length is not one.
        margin: The rows, and the columns, that a border adds to the sizes above.
    """

    sides: Callable[[Any], tuple[int, int]]
    build: Callable[[int, int, tuple[Cell, ...], frozenset[Cell]], Any]
    turn: Callable[[Any, Callable[[int, int], Cell], int, int], Any]
    routes: Callable[[int], list[Any]] | None = None
    margin: int = 0


def _steps_or_reason(maze: Maze, path: Path | None) -> str:
    return str(maze.why_unsolvable()) if path is None else f"{counted(path.steps, 'step')}."


@dataclass(frozen=True)
class Problem(Generic[Case]):
    """A problem's answers and inputs, and how to simplify, pass and show one of its cases.

    Attributes:
        judge: Answers an input.
        suite: Makes and writes the inputs.
        shrinkers: The ways to simplify a case that keep it valid.
        tiny: The size at which a failure is small enough not to look for another.
        parameters: What a function under test takes.
        arguments: Gives their values for a case.
        maze: Gives a case as a maze to draw, where the rules are known.
        answer_line: Writes the case of a given number and its answer as a line of output.
        unit: What a case's size counts.
        describe: Tells what the right route has, or why there is none.
        dialects: The other forms of input that a solution may read.
        objection: Tells why the text of an input is invalid, or nothing if it is valid.
        geometry: How to vary the maps, in experiments on a failure.
        misreadings: The usual mistakes, of which the first that fits is named.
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
    dialects: Sequence[Dialect] = ()
    objection: Callable[[str], str] | None = None
    geometry: Geometry | None = None
    misreadings: Sequence[Misreading] = ()

    def expected_output(self, text: str) -> str:
        """Answer an input, or raise `FormatError` if it breaks a rule."""
        return "".join(f"{answer}\n" for answer in self.judge(enumerate(text.splitlines(), 1), _refuse))

    def why_invalid(self, cases: Cases) -> str:
        return self.objection(self.suite.write(cases)) if self.objection else ""

    def ways_to_shrink(self) -> list[Way]:
        return ways_to_shrink(self.shrinkers)


def ways_to_shrink(shrinkers: Sequence[Callable[[Case], Iterator[Case]]]) -> list[Way]:
    """The ways for a whole input, given those for one case."""
    return [_fewer_cases, *(partial(_in_each_case, way) for way in shrinkers)]


def spans(length: int, longest: int) -> Iterator[range]:
    """Runs of indices to delete: the most allowed from either end, then runs of each power of two down to 1."""
    if longest < 1:
        return
    yield from dict.fromkeys([range(length - longest, length), range(longest)])
    for power in reversed(range(longest.bit_length())):
        yield from (range(max(0, stop - 2**power), stop) for stop in range(length, 0, -(2**power)))


def _refuse(fault: FormatError) -> None:
    raise fault


def _fewer_cases(cases: Cases) -> Iterator[Cases]:
    if len(cases) > 1:
        # Most faults need one case, and the smallest such case is the best start.
        yield from ((case,) for case in sorted(cases, key=lambda case: case.size))
    for span in spans(len(cases), len(cases) - 1):
        yield cases[: span.start] + cases[span.stop :]


def _in_each_case(way: Callable[[Any], Iterator[Any]], cases: Cases) -> Iterator[Cases]:
    for index, case in enumerate(cases):
        yield from ((*cases[:index], simpler, *cases[index + 1 :]) for simpler in way(case))
