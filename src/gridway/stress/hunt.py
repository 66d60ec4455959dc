"""Trying a solution on one input after another, until it fails, and shrinking and explaining that input."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from gridway.base.errors import ArgumentError
from gridway.problems._problem import Cases
from gridway.stress.dialects import adapt_inputs
from gridway.stress.hints.explain import SECONDS, explain
from gridway.stress.hints.lab import Hint, Lab
from gridway.stress.process.client import Supervisor
from gridway.stress.process.verdict import Limits, Verdict
from gridway.stress.shrink import Shrinker
from gridway.stress.solution import Command, Trial

# Opens a display of progress with a label and a total, which takes the number of items just done.
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]

SKIPS_PER_INPUT = 10  # With more invalid inputs than this for each valid one, the search gives up.
# Where a hunt that keeps going stops.
MAX_FAILURES = 10
MAX_REPEATS = 3  # For each verdict: failures that are shrunk, and turn out to be like an earlier one.
MAX_TIME_OUTS = 12  # Inputs grow, so after these nearly all would time out.
MAX_SUSPECTS = 3  # The cases of a failing input that are tried alone.


class Effort(NamedTuple):
    """How far a hunt goes: `runs` valid inputs from `seed`, `jobs` at once, and then `shrink_time` seconds."""

    seed: int
    runs: int
    jobs: int
    shrink_time: float
    keep_going: bool = False


@dataclass
class Failure:
    """One way in which a solution fails.

    Attributes:
        number: Which input it was found on, counted from 1, with its `name`.
        is_finished: Whether shrinking ended before its time ran out.
        saved: The files that hold the shrunk input and its answer.
    """

    number: int
    name: str
    first: Trial
    shrunk: Trial
    is_finished: bool
    hints: list[Hint]
    saved: list[str] = field(default_factory=list)

    def is_like(self, other: "Failure") -> bool:
        """Whether they share a hint, or have the same verdict and no hint to tell them apart."""
        if not (self.hints and other.hints):
            return self.shrunk.verdict == other.shrunk.verdict and not self.hints
        return any((mine.kind, mine.cause) == (each.kind, each.cause) for mine in self.hints for each in other.hints)


@dataclass
class Hunt:
    """What a hunt found.

    Attributes:
        runs: The inputs tried, failing ones included.
        failures: The distinct failures, of which there are none if the solution passed.
        repeats: How many failures of each verdict turned out, once shrunk, to be like an earlier one.
        skipped: The invalid inputs, which `runs` leaves out.
        objection: Why the first of those was invalid.
    """

    runs: int = 0
    failures: list[Failure] = field(default_factory=list)
    repeats: Counter[Verdict] = field(default_factory=Counter)
    skipped: int = 0
    objection: str = ""
    most_seconds: float = 0
    most_megabytes: float = 0

    @property
    def has_timed_out(self) -> bool:
        return any(each.shrunk.verdict == Verdict.TLE for each in self.failures)

    def add(self, failure: Failure) -> None:
        if any(map(failure.is_like, self.failures)):
            self.repeats[failure.shrunk.verdict] += 1
        else:
            self.failures.append(failure)

    def explains(self, trial: Trial) -> bool:
        alike = (each for each in self.failures if each.shrunk.verdict == trial.verdict)
        return any(hint.covers(trial) for each in alike for hint in each.hints)


def hunt(solution: Command, limits: Limits, effort: Effort, progress: Progress, warn: Callable[[str], None]) -> Hunt:
    """Find the smallest input that a solution fails, and why. With `keep_going`, do so for each distinct failure."""
    seen = Hunt()
    with ExitStack() as stack:
        supervisors = _supervisors(solution, effort, stack)
        solution.check(supervisors[0], limits)
        adaptation = adapt_inputs(solution, supervisors[0], limits)
        trials = _trials(solution, supervisors, limits, effort, seen)

        def next_failure() -> tuple[str, Trial] | None:
            with progress("testing", effort.runs) as advance:
                advance(seen.runs)
                for name, trial in trials:
                    if trial.verdict != Verdict.AC and (
                        new := _new_part(solution, supervisors[0], limits, trial, seen)
                    ):
                        return name, new
                    advance(1)
            return None

        found = next_failure()
        if found is None and seen.runs < effort.runs:
            raise _too_few_inputs(seen)
        # A program that fails its very first input has shown no form that it reads.
        if adaptation and (found is None or seen.runs > 1):
            warn(adaptation)
        while found:
            name, trial = found
            # Near a limit, one run with sanitizers would take all the time for shrinking.
            judged = solution.plain if trial.verdict in (Verdict.TLE, Verdict.MLE) else solution
            shrinker = Shrinker(judged, supervisors[0], limits, trial, seen.explains)
            with progress(f"{trial.verdict} found, shrinking", None) as advance:
                shrinker.shrink(effort.shrink_time, effort.seed, advance)
            with progress("experimenting to find why", None) as advance:
                hints = explain(Lab(solution, supervisors[0], limits, shrinker.best, SECONDS, advance))
            seen.add(Failure(seen.runs, name, trial, shrinker.best, shrinker.is_finished, hints))
            found = next_failure() if effort.keep_going and len(seen.failures) < MAX_FAILURES else None
    return seen


def finds_failure(solution: Command, limits: Limits, effort: Effort, progress: Progress, label: str) -> bool:
    """Whether a solution fails any input. Nothing is shrunk."""
    with ExitStack() as stack, progress(label, effort.runs) as advance:
        for _, trial in _trials(solution, _supervisors(solution, effort, stack), limits, effort, Hunt()):
            if trial.verdict != Verdict.AC:
                return True
            advance(1)
    return False


def _new_part(solution: Command, supervisor: Supervisor, limits: Limits, trial: Trial, seen: Hunt) -> Trial | None:
    """The failure, or one of its cases, unless it is like those already found."""
    if not seen.failures:
        return trial
    if seen.repeats[trial.verdict] >= MAX_REPEATS or (trial.verdict == Verdict.TLE and seen.has_timed_out):
        return None
    if len(trial.cases) > 1:
        suspects = (trial.cases[index] for index in trial.suspects()[:MAX_SUSPECTS])
        alone = (solution.attempt(supervisor, (case,), limits) for case in suspects)
        if same := [each for each in alone if each.verdict == trial.verdict]:
            return next((each for each in same if not seen.explains(each)), None)
    return None if seen.explains(trial) else trial


def _too_few_inputs(seen: Hunt) -> ArgumentError:
    share = f"{seen.skipped:,} of {seen.skipped + seen.runs:,} inputs" if seen.runs else "every input"
    error = ArgumentError(f"the reference failed on {share}, so there is no verdict: {seen.objection}")
    error.add_note(
        "Fix the reference, or make inputs that it accepts: with --like, see --max-size, --range and --cells."
    )
    return error


def _supervisors(solution: Command, effort: Effort, stack: ExitStack) -> list[Supervisor]:
    return [stack.enter_context(Supervisor(solution.words)) for _ in range(min(effort.jobs, effort.runs))]


def _trials(
    solution: Command, supervisors: Sequence[Supervisor], limits: Limits, effort: Effort, seen: Hunt
) -> Iterator[tuple[str, Trial]]:
    """Try each input and count it in `seen`. The order is the same for any number of supervisors."""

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
    fastest, time_outs = limits.seconds, 0
    while time_outs < MAX_TIME_OUTS and (batch := list(islice(inputs, len(supervisors)))):
        # Once a time-out is known, waiting for more of them tells nothing.
        brief = limits._replace(seconds=min(limits.seconds, 0.25 + 4 * fastest))
        trials = solution.attempt_together(
            supervisors, [cases for _, cases in batch], brief if seen.has_timed_out else limits
        )
        for (name, cases), trial in zip(batch, trials, strict=True):
            if trial.verdict == Verdict.TLE and not seen.has_timed_out:
                # A busy machine or a cold start may be to blame, so it gets a second run, alone.
                trial = solution.attempt(supervisors[0], cases, limits)
            fastest, time_outs = min(fastest, trial.run.seconds), time_outs + (trial.run.stopped_for == "time")
            seen.runs += 1
            seen.most_seconds = max(seen.most_seconds, trial.run.seconds)
            seen.most_megabytes = max(seen.most_megabytes, trial.run.megabytes)
            yield name, trial
