"""What stress testing knows of each problem besides its inputs: how to simplify, pass and draw a case."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from gridway.problems import knight_boards
from gridway.problems._chess import CELLS
from gridway.problems.inputs import lever, runner
from gridway.problems.inputs.knight import Journey
from gridway.problems.inputs.plans import Plan
from gridway.problems.inputs.suite import Case
from gridway.problems.registry import judge_of
from gridway.puzzle.maze import Maze
from gridway.stress.simpler import WAYS_FOR_JOURNEYS, ways_for_plans


@dataclass(frozen=True)
class Form(Generic[Case]):
    """The form of a problem's cases.

    Attributes:
        ways: The ways to simplify a case.
        tiny: The size at which a failure is small enough not to look for another.
        parameters: What a function under test takes.
        arguments: Gives their values for a case.
        maze: Gives a case as a maze to draw.
        answer_line: Writes the case of a given number and its answer as a line of output.
    """

    ways: Sequence[Callable[[Case], Iterator[Case]]]
    tiny: int
    parameters: tuple[str, ...]
    arguments: Callable[[Case], list[object]]
    maze: Callable[[Case], Maze]
    answer_line: Callable[[int, int], str] = lambda number, answer: str(answer)


def _of_plans(rows_of: Callable[[Plan], list[str]], least_side: int, tiny: int, parameter: str) -> Form[Plan]:
    ways = ways_for_plans(least_side)
    return Form(ways, tiny, (parameter,), lambda plan: [rows_of(plan)], lambda plan: Maze.parse(rows_of(plan)))


def _of_journeys(**changes: Any) -> Form[Journey]:
    return Form(
        WAYS_FOR_JOURNEYS,
        tiny=4,
        parameters=("start", "goal", "blocked"),
        arguments=lambda journey: [journey.start, journey.goal, list(journey.blocked)],
        maze=lambda journey: Maze(journey.grid(), CELLS[journey.start], CELLS[journey.goal]),
        **changes,
    )


_FORMS: dict[str, Form[Any]] = {
    "runner": _of_plans(runner.rows_of, runner.LEAST_SIDE, tiny=9, parameter="rows"),
    "lever": _of_plans(lever.rows_of, lever.LEAST_SIDE, tiny=30, parameter="maps"),
    "knight": _of_journeys(),
    "knight-boards": _of_journeys(answer_line=knight_boards.sentence),
}


def form_of(problem: str) -> Form[Any]:
    """Look up a problem's form, or raise an error that lists the problems."""
    judge_of(problem)
    return _FORMS[problem]
