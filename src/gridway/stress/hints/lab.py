"""Support for the experiments: runs the solution within a time budget, and makes inputs for it."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from gridway.problems._inputs.maze_cases import MazeCase
from gridway.problems._problem import Cases
from gridway.stress.process.client import Supervisor
from gridway.stress.process.verdict import Limits, Verdict
from gridway.stress.solution import Command, Trial

_WHOLE = re.compile(r"-?[0-9]{1,20}")


class Hint(NamedTuple):
    """One explanation of a failure.

    Attributes:
        cause: Identifies the bug. Two hints with the same kind and cause are duplicates.
        covers: Returns whether this hint also explains another failure.
    """

    kind: str
    text: str
    cause: str = ""
    covers: Callable[[Trial], bool] = lambda trial: False


class OutOfTime(Exception):
    pass


class Lab:
    """Runs experiments on one failure, for at most `seconds`. `advance` is called after each run."""

    def __init__(
        self,
        solution: Command,
        supervisor: Supervisor,
        limits: Limits,
        failure: Trial,
        seconds: float,
        advance: Callable[[int], None],
    ) -> None:
        # Sanitizers would take most of the time, so they run only if they are what found the failure.
        self.solution = solution if failure.finding and failure.finding.is_memory_error else solution.plain
        self.problem, self.failure = solution.problem, failure
        self.supervisor, self.limits, self._advance = supervisor, limits, advance
        self.random = Random(0)
        self._deadline = time.monotonic() + seconds
        self._seen: dict[Cases, Trial | None] = {failure.cases: failure}

    def run(self, cases: Cases, seconds: float | None = None) -> Trial | None:
        """Run the solution without using the cache. Return None if the input is invalid."""
        # By default, a run that takes far longer than the failure did is hanging, and would waste the budget.
        seconds = seconds or min(self.limits.seconds, 0.5 + 5 * self.failure.run.seconds)
        if time.monotonic() >= self._deadline:
            raise OutOfTime
        if None in cases or self.problem.why_invalid(cases):
            return None
        self._advance(1)
        return self.solution.attempt(self.supervisor, cases, self.limits, self.limits._replace(seconds=seconds))

    def trial(self, *cases: Any) -> Trial | None:
        """Return the cached result for an input, or None if the input is invalid or the run timed out."""
        if cases not in self._seen:
            trial = self.run(cases)
            self._seen[cases] = None if trial is None or trial.verdict == Verdict.TLE else trial
        return self._seen[cases]

    def trials(self, cases: Iterable[Any]) -> Iterator[Trial]:
        """Run each case alone. Duplicates, invalid cases and timeouts are left out."""
        return (trial for case in dict.fromkeys(cases) if (trial := self.trial(case)))

    def passes(self, *cases: Any) -> bool:
        return (trial := self.trial(*cases)) is not None and not failed(trial)

    def fails(self, *cases: Any) -> bool:
        return (trial := self.trial(*cases)) is not None and failed(trial)

    def random_cases(self, count: int, scale: float = 0) -> list[Any]:
        """Return up to `count` distinct random cases. They are tiny at a scale of 0."""
        inputs = (self.problem.suite.random_input(self.random, scale) for _ in range(count))
        return list(dict.fromkeys(islice((case for cases in inputs for case in cases), count)))

    def build(self, maze: MazeCase) -> Any:
        """Convert a maze with a start and an exit to a case of the problem, or return None if it is not allowed."""
        geometry = self.problem.geometry
        return geometry.build(*maze) if geometry and len(set(maze.marks)) == 2 else None

    def orientations(self, case: Any) -> dict[str, Any]:
        """Return the case transposed and mirrored, by name. These may have different answers."""
        if not (geometry := self.problem.geometry):
            return {}
        height, width = geometry.sides(case)
        return {
            "transposed": geometry.transform(case, lambda row, col: (col, row), width, height),
            "mirrored left to right": geometry.transform(case, lambda row, col: (row, width - 1 - col), height, width),
            "mirrored top to bottom": geometry.transform(case, lambda row, col: (height - 1 - row, col), height, width),
        }


def failed(trial: Trial) -> bool:
    return trial.verdict != Verdict.AC


def parse_integer(word: str) -> int | None:
    return int(word) if _WHOLE.fullmatch(word) else None


def answer_in(output: str) -> int | None:
    """Return the last integer in the output for one case, or None."""
    numbers = [number for word in output.split() if (number := parse_integer(word)) is not None]
    return numbers[-1] if numbers else None
