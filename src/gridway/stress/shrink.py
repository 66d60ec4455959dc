"""Makes a failing input smaller while its verdict stays the same, until the time runs out."""

import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from random import Random

from gridway.problems._problem import Cases, InputShrinker
from gridway.stress.process.client import Supervisor
from gridway.stress.process.verdict import Limits, Verdict
from gridway.stress.solution import Command, Trial

# Shrinking moves toward the limit, where a failure may not repeat. So a candidate must exceed it by this factor.
TIME_MARGIN, MEMORY_MARGIN = 1.5, 1.1
RANDOM_TRIES = 100
SHARE_FOR_A_HANG = 0.2  # The share of the shrinking time that the first hanging run may use.


class _OutOfTime(Exception):
    pass


class Shrinker:
    """Shrinks one failure. It rejects any candidate for which `is_known` returns true.

    Attributes:
        best: The smallest failure so far.
        is_finished: Whether every shrinker was tried before the time ran out.
    """

    def __init__(
        self,
        solution: Command,
        supervisor: Supervisor,
        limits: Limits,
        failure: Trial,
        is_known: Callable[[Trial], bool] = lambda trial: False,
    ) -> None:
        self.best, self.is_finished, self._is_known = failure, False, is_known
        self._solution, self._supervisor, self._limits = solution, supervisor, limits
        self._stop_limits = _stop_limits(failure, limits)
        self._has_hung = False
        self._tried: set[int] = set()

    def shrink(self, seconds: float, seed: int, advance: Callable[[int], None]) -> None:
        """Work for at most `seconds`, calling `advance` after each input tried."""
        self._deadline, self._advance = time.monotonic() + seconds, advance
        self._longest_wait = seconds * SHARE_FOR_A_HANG
        with suppress(_OutOfTime):
            self._minimize(self.best)
            self._try_random_inputs(Random(seed))
            self.is_finished = True

    def _minimize(self, failure: Trial) -> None:
        """Apply each shrinker in turn, until none makes progress."""
        before = None
        while failure is not before:
            before = failure
            for shrinker in self._solution.problem.input_shrinkers():
                failure = self._apply(shrinker, failure)

    def _apply(self, shrinker: InputShrinker, failure: Trial) -> Trial:
        """Apply one shrinker. After a success, skip as many candidates as have failed, since they would fail again."""
        place, candidates = 0, shrinker(failure.cases)
        while (cases := next(candidates, None)) is not None:
            if smaller := self._failure_on(cases):
                failure = smaller
                candidates = islice(shrinker(failure.cases), place, None)
            else:
                place += 1
        return failure

    def _try_random_inputs(self, random: Random) -> None:
        """Look for a failure among tiny random inputs, which deletions alone may never reach."""
        for _ in range(RANDOM_TRIES):
            if max(case.size for case in self.best.cases) <= self._solution.problem.tiny:
                return
            random_cases = self._solution.problem.suite.random_input(random, 0)
            cases = tuple(case for case in random_cases if case.size < self.best.size)
            if cases and (failure := self._failure_on(cases)):
                self._minimize(failure)

    def _failure_on(self, cases: Cases) -> Trial | None:
        if time.monotonic() >= self._deadline:
            raise _OutOfTime
        if hash(cases) in self._tried:
            return None
        self._tried.add(hash(cases))
        self._advance(1)
        if self._solution.problem.why_invalid(cases):
            return None
        # A result that depends on uninitialised memory is not reliable, so it must occur twice.
        for _ in range(2 if self.best.verdict in (Verdict.WA, Verdict.RE) else 1):
            trial = self._attempt(cases)
            if trial.verdict != self.best.verdict or (trial.verdict == Verdict.TLE and trial.run.status is not None):
                return None
            if trial.verdict == Verdict.MLE and trial.run.megabytes <= self._stop_limits.megabytes:
                return None
        if self._is_known(trial):
            return None
        if (trial.size, len(cases)) <= (self.best.size, len(self.best.cases)):
            self.best = trial
        return trial

    def _attempt(self, cases: Cases) -> Trial:
        stop_at = self._stop_limits.seconds
        if not self._has_hung:  # The first timeout is longer, so that a busy machine is not mistaken for a hang.
            stop_at = max(stop_at, min(self._limits.seconds, self._longest_wait))
        seconds = min(stop_at, self._deadline - time.monotonic())
        trial = self._solution.attempt(
            self._supervisor, cases, self._limits, self._stop_limits._replace(seconds=seconds)
        )
        if trial.run.stopped_for == "time":
            if seconds < stop_at:
                raise _OutOfTime
            self._has_hung = True
        return trial


def _stop_limits(failure: Trial, limits: Limits) -> Limits:
    """Return the limits at which to stop the program on a candidate."""
    if failure.verdict == Verdict.TLE:
        return limits._replace(seconds=limits.seconds * TIME_MARGIN)
    if failure.verdict == Verdict.MLE:
        return limits._replace(megabytes=limits.megabytes * MEMORY_MARGIN)
    # A candidate that takes far longer than the failure did is hanging, and would waste the budget.
    return limits._replace(seconds=min(limits.seconds, 0.5 + 5 * failure.run.seconds))
