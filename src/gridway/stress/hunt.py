"""Trying a solution on one input after another, until it fails, and shrinking that input."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from gridway.base.errors import ArgumentError
from gridway.problems._problem import Cases
from gridway.stress.dialects import adapt_inputs
from gridway.stress.process.client import Supervisor
from gridway.stress.process.verdict import Limits, Verdict
from gridway.stress.shrink import Shrinker
from gridway.stress.solution import Command, Trial

# Opens a display of progress with a label and a total, which takes the number of items just done.
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]

SKIPS_PER_INPUT = 10  # With more invalid inputs than this for each valid one, the search gives up.


class Effort(NamedTuple):
    """How far a hunt goes: `runs` valid inputs from `seed`, `jobs` at once, and then `shrink_time` seconds."""

    seed: int
    runs: int
    jobs: int
    shrink_time: float


@dataclass
class Hunt:
    """What a hunt found.

    Attributes:
        runs: The inputs tried, the failing one included.
        name: The last one's name.
        shrunk: The smallest failure, or None if the solution passed.
        is_finished: Whether shrinking ended before its time ran out.
        skipped: The invalid inputs, which `runs` leaves out.
        objection: Why the first of those was invalid.
    """

    runs: int = 0
    name: str = ""
    failure: Trial | None = None
    shrunk: Trial | None = None
    is_finished: bool = True
    skipped: int = 0
    objection: str = ""
    most_seconds: float = 0
    most_megabytes: float = 0


def hunt(solution: Command, limits: Limits, effort: Effort, progress: Progress, warn: Callable[[str], None]) -> Hunt:
    """Find the smallest input that a solution fails."""
    with ExitStack() as stack:
        supervisors = _supervisors(solution, effort, stack)
        solution.check(supervisors[0], limits)
        adaptation = adapt_inputs(solution, supervisors[0], limits)
        with progress("testing", effort.runs) as advance:
            seen = _first_failure(solution, supervisors, limits, effort, advance)
        if seen.failure is None and seen.runs < effort.runs:
            raise _too_few_inputs(seen)
        # A program that fails its very first input has shown no form that it reads.
        if adaptation and (seen.failure is None or seen.runs > 1):
            warn(adaptation)
        if seen.failure is None:
            return seen
        shrinker = Shrinker(solution, supervisors[0], limits, seen.failure)
        with progress(f"{seen.failure.verdict} found, shrinking", None) as advance:
            shrinker.shrink(effort.shrink_time, effort.seed, advance)
    return replace(seen, shrunk=shrinker.best, is_finished=shrinker.is_finished)


def finds_failure(solution: Command, limits: Limits, effort: Effort, progress: Progress, label: str) -> bool:
    """Whether a solution fails any input. Nothing is shrunk."""
    with ExitStack() as stack, progress(label, effort.runs) as advance:
        supervisors = _supervisors(solution, effort, stack)
        return _first_failure(solution, supervisors, limits, effort, advance).failure is not None


def _too_few_inputs(seen: Hunt) -> ArgumentError:
    share = f"{seen.skipped:,} of {seen.skipped + seen.runs:,} inputs" if seen.runs else "every input"
    error = ArgumentError(f"the reference failed on {share}, so there is no verdict: {seen.objection}")
    error.add_note(
        "Fix the reference, or make inputs that it accepts: with --like, see --max-size, --range and --cells."
    )
    return error


def _supervisors(solution: Command, effort: Effort, stack: ExitStack) -> list[Supervisor]:
    return [stack.enter_context(Supervisor(solution.words)) for _ in range(min(effort.jobs, effort.runs))]


def _first_failure(
    solution: Command, supervisors: Sequence[Supervisor], limits: Limits, effort: Effort, advance: Callable[[int], None]
) -> Hunt:
    """Results are taken in order, so the failure is the same for any number of supervisors."""
    seen = Hunt()

    def valid_inputs() -> Iterator[tuple[str, Cases]]:
        valid = 0
        for name, cases in solution.problem.suite.inputs(effort.seed):
            if objection := solution.problem.why_invalid(cases):
                seen.skipped, seen.objection = seen.skipped + 1, seen.objection or objection
                if seen.skipped >= max(effort.runs, SKIPS_PER_INPUT * valid):
                    return
            else:
                valid += 1
                yield name, cases

    inputs = islice(valid_inputs(), effort.runs)
    while batch := list(islice(inputs, len(supervisors))):
        trials = solution.attempt_together(supervisors, [cases for _, cases in batch], limits)
        for (name, cases), trial in zip(batch, trials, strict=True):
            if trial.verdict == Verdict.TLE:
                # A busy machine or a cold start may be to blame, so it gets a second run, alone.
                trial = solution.attempt(supervisors[0], cases, limits)
            seen.runs, seen.name = seen.runs + 1, name
            seen.most_seconds = max(seen.most_seconds, trial.run.seconds)
            seen.most_megabytes = max(seen.most_megabytes, trial.run.megabytes)
            if trial.verdict != Verdict.AC:
                return replace(seen, failure=trial)
            advance(1)
    return seen
