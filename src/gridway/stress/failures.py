"""The main loop: run a solution on inputs until it fails, then shrink that input and explain the failure."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from gridway.base.errors import ArgumentError
from gridway.problems._problem import Cases
from gridway.stress.hints.explain import SECONDS, explain
from gridway.stress.hints.lab import Hint, Lab
from gridway.stress.input_variants import adapt_inputs
from gridway.stress.process.client import Supervisor
from gridway.stress.process.verdict import Limits, Verdict
from gridway.stress.shrink import Shrinker
from gridway.stress.solution import Command, Trial

# Opens a progress bar with a label and a total. It provides a function that takes the number of items just done.
Progress = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]

SKIPS_PER_INPUT = 10  # With more invalid inputs than this for each valid one, the search gives up.
# Limits for `--keep-going`.
MAX_FAILURES = 10
MAX_REPEATS = 3  # Per verdict: failures that, after shrinking, are duplicates of an earlier one.
MAX_TIMEOUTS = 12  # Inputs grow, so after these nearly all would time out.
MAX_SUSPECTS = 3  # How many cases of a failing input are tried alone.


class StressOptions(NamedTuple):
    """The options of a stress test: try `runs` valid inputs, `jobs` at once, and shrink for `shrink_time` seconds."""

    seed: int
    runs: int
    jobs: int
    shrink_time: float
    keep_going: bool = False


@dataclass
class Failure:
    """One way in which a solution fails.

    Attributes:
        number: The number of the input that failed, counted from 1.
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

    def duplicates(self, other: "Failure") -> bool:
        """Return whether this duplicates `other`: they share a hint, or this has the same verdict and no hints."""
        if not (self.hints and other.hints):
            return self.shrunk.verdict == other.shrunk.verdict and not self.hints
        return any((mine.kind, mine.cause) == (each.kind, each.cause) for mine in self.hints for each in other.hints)


@dataclass
class StressResult:
    """The result of a stress test.

    Attributes:
        runs: The number of inputs tried, including those that failed.
        failures: The distinct failures. Empty if the solution passed.
        repeats: The number of duplicate failures for each verdict.
        skipped: The number of invalid inputs. They do not count in `runs`.
        invalid_reason: Why the first skipped input was invalid.
    """

    runs: int = 0
    failures: list[Failure] = field(default_factory=list)
    repeats: Counter[Verdict] = field(default_factory=Counter)
    skipped: int = 0
    invalid_reason: str = ""
    max_seconds: float = 0
    max_megabytes: float = 0

    @property
    def has_timed_out(self) -> bool:
        return any(each.shrunk.verdict == Verdict.TLE for each in self.failures)

    def add(self, failure: Failure) -> None:
        if any(map(failure.duplicates, self.failures)):
            self.repeats[failure.shrunk.verdict] += 1
        else:
            self.failures.append(failure)

    def explains(self, trial: Trial) -> bool:
        alike = (each for each in self.failures if each.shrunk.verdict == trial.verdict)
        return any(hint.covers(trial) for each in alike for hint in each.hints)


def find_failures(
    solution: Command, limits: Limits, options: StressOptions, progress: Progress, warn: Callable[[str], None]
) -> StressResult:
    """Find, shrink and explain an input on which a solution fails. With `keep_going`, find each distinct failure."""
    result = StressResult()
    with ExitStack() as stack:
        supervisors = _supervisors(solution, options, stack)
        solution.check(supervisors[0], limits)
        adaptation = adapt_inputs(solution, supervisors[0], limits)
        trials = _trials(solution, supervisors, limits, options, result)

        def next_failure() -> tuple[str, Trial] | None:
            with progress("testing", options.runs) as advance:
                advance(result.runs)
                for name, trial in trials:
                    if trial.verdict != Verdict.AC and (
                        new := _new_part(solution, supervisors[0], limits, trial, result)
                    ):
                        return name, new
                    advance(1)
            return None

        found = next_failure()
        if found is None and result.runs < options.runs:
            raise _too_few_inputs(result)
        # If the very first input fails, there is no evidence of which format the program reads.
        if adaptation and (found is None or result.runs > 1):
            warn(adaptation)
        while found:
            name, trial = found
            # Near a limit, one run with sanitizers would take all the time for shrinking.
            judged = solution.plain if trial.verdict in (Verdict.TLE, Verdict.MLE) else solution
            shrinker = Shrinker(judged, supervisors[0], limits, trial, result.explains)
            with progress(f"{trial.verdict} found, shrinking", None) as advance:
                shrinker.shrink(options.shrink_time, options.seed, advance)
            with progress("experimenting to find why", None) as advance:
                hints = explain(Lab(solution, supervisors[0], limits, shrinker.best, SECONDS, advance))
            result.add(Failure(result.runs, name, trial, shrinker.best, shrinker.is_finished, hints))
            found = next_failure() if options.keep_going and len(result.failures) < MAX_FAILURES else None
    return result


def fails_any_input(solution: Command, limits: Limits, options: StressOptions, progress: Progress, label: str) -> bool:
    """Return whether a solution fails on any input, without shrinking it."""
    with ExitStack() as stack, progress(label, options.runs) as advance:
        for _, trial in _trials(solution, _supervisors(solution, options, stack), limits, options, StressResult()):
            if trial.verdict != Verdict.AC:
                return True
            advance(1)
    return False


def _new_part(
    solution: Command, supervisor: Supervisor, limits: Limits, trial: Trial, result: StressResult
) -> Trial | None:
    """Return the failed trial, or a trial of one of its cases. Return None if it duplicates a known failure."""
    if not result.failures:
        return trial
    if result.repeats[trial.verdict] >= MAX_REPEATS or (trial.verdict == Verdict.TLE and result.has_timed_out):
        return None
    if len(trial.cases) > 1:
        suspects = (trial.cases[index] for index in trial.suspects()[:MAX_SUSPECTS])
        alone = (solution.attempt(supervisor, (case,), limits) for case in suspects)
        if same := [each for each in alone if each.verdict == trial.verdict]:
            return next((each for each in same if not result.explains(each)), None)
    return None if result.explains(trial) else trial


def _too_few_inputs(result: StressResult) -> ArgumentError:
    share = f"{result.skipped:,} of {result.skipped + result.runs:,} inputs" if result.runs else "every input"
    error = ArgumentError(f"the reference failed on {share}, so there is no verdict: {result.invalid_reason}")
    error.add_note(
        "Fix the reference, or make inputs that it accepts: with --like, see --max-size, --range and --cells."
    )
    return error


def _supervisors(solution: Command, options: StressOptions, stack: ExitStack) -> list[Supervisor]:
    return [stack.enter_context(Supervisor(solution.words)) for _ in range(min(options.jobs, options.runs))]


def _trials(
    solution: Command, supervisors: Sequence[Supervisor], limits: Limits, options: StressOptions, result: StressResult
) -> Iterator[tuple[str, Trial]]:
    """Try each input and count it in `result`. The order is the same for any number of supervisors."""

    def valid_inputs() -> Iterator[tuple[str, Cases]]:
        valid = 0
        for name, cases in solution.problem.suite.inputs(options.seed):
            if invalid_reason := solution.problem.why_invalid(cases):
                result.skipped, result.invalid_reason = result.skipped + 1, result.invalid_reason or invalid_reason
                if result.skipped >= max(options.runs, SKIPS_PER_INPUT * valid):
                    return
            else:
                valid += 1
                yield name, cases

    inputs = islice(valid_inputs(), options.runs)
    fastest, timeouts = limits.seconds, 0
    while timeouts < MAX_TIMEOUTS and (batch := list(islice(inputs, len(supervisors)))):
        # After the first timeout, waiting the full time for others gives no new information.
        brief = limits._replace(seconds=min(limits.seconds, 0.25 + 4 * fastest))
        trials = solution.attempt_together(
            supervisors, [cases for _, cases in batch], brief if result.has_timed_out else limits
        )
        for (name, cases), trial in zip(batch, trials, strict=True):
            if trial.verdict == Verdict.TLE and not result.has_timed_out:
                # The cause may be a busy machine or a cold start, so run it again, alone.
                trial = solution.attempt(supervisors[0], cases, limits)
            fastest, timeouts = min(fastest, trial.run.seconds), timeouts + (trial.run.stopped_for == "time")
            result.runs += 1
            result.max_seconds = max(result.max_seconds, trial.run.seconds)
            result.max_megabytes = max(result.max_megabytes, trial.run.megabytes)
            yield name, trial
