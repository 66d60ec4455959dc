"""Making a failing input smaller, for as long as it keeps its verdict and time allows."""

import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from random import Random

from gridway.problems._problem import Cases, Way
from gridway.stress.process.client import Supervisor
from gridway.stress.process.verdict import Limits, Verdict
from gridway.stress.solution import Command, Trial

# Shrinking heads for the very edge of a limit, where a failure would not repeat. So it must pass it by this much.
TIME_MARGIN, MEMORY_MARGIN = 1.5, 1.1
FRESH_TRIES = 100
SHARE_FOR_A_HANG = 0.2  # Of the time for shrinking.


class _OutOfTime(Exception):
    pass


class Shrinker:
    """Shrinks one failure, never to one that `is_known`.

    Attributes:
        best: The smallest failure so far.
        is_finished: Whether every way was tried before the time ran out.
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
        self._patience = _patience(failure, limits)
        self._has_hung = False
        self._tried: set[int] = set()

    def shrink(self, seconds: float, seed: int, advance: Callable[[int], None]) -> None:
        """Work for at most `seconds`, calling `advance` after each input tried."""
        self._deadline, self._advance = time.monotonic() + seconds, advance
        self._longest_wait = seconds * SHARE_FOR_A_HANG
        with suppress(_OutOfTime):
            self._descend(self.best)
            self._start_afresh(Random(seed))
            self.is_finished = True

    def _descend(self, failure: Trial) -> None:
        """Apply every way in turn, until none helps."""
        before = None
        while failure is not before:
            before = failure
            for way in self._solution.problem.ways_to_shrink():
                failure = self._apply(way, failure)

    def _apply(self, way: Way, failure: Trial) -> Trial:
        """After a success, go on from the same place in the new candidates: the bolder ones have just failed."""
        place, candidates = 0, way(failure.cases)
        while (cases := next(candidates, None)) is not None:
            if smaller := self._failure_on(cases):
                failure = smaller
                candidates = islice(way(failure.cases), place, None)
            else:
                place += 1
        return failure

    def _start_afresh(self, random: Random) -> None:
        """Look for a failure among tiny inputs, which no chain of deletions may lead to."""
        for _ in range(FRESH_TRIES):
            if max(case.size for case in self.best.cases) <= self._solution.problem.tiny:
                return
            fresh = self._solution.problem.suite.random_input(random, 0)
            cases = tuple(case for case in fresh if case.size < self.best.size)
            if cases and (failure := self._failure_on(cases)):
                self._descend(failure)

    def _failure_on(self, cases: Cases) -> Trial | None:
        if time.monotonic() >= self._deadline:
            raise _OutOfTime
        if hash(cases) in self._tried:
            return None
        self._tried.add(hash(cases))
        self._advance(1)
        if self._solution.problem.why_invalid(cases):
            return None
        # A crash or an answer that depends on stray memory comes and goes, so it must come twice.
        for _ in range(2 if self.best.verdict in (Verdict.WA, Verdict.RE) else 1):
            trial = self._attempt(cases)
            if trial.verdict != self.best.verdict or (trial.verdict == Verdict.TLE and trial.run.status is not None):
                return None
            if trial.verdict == Verdict.MLE and trial.run.megabytes <= self._patience.megabytes:
                return None
        if self._is_known(trial):
            return None
        if (trial.size, len(cases)) <= (self.best.size, len(self.best.cases)):
            self.best = trial
        return trial

    def _attempt(self, cases: Cases) -> Trial:
        patience = self._patience.seconds
        if not self._has_hung:  # A stall of the machine must not pass for a hang, so the first gets longer.
            patience = max(patience, min(self._limits.seconds, self._longest_wait))
        seconds = min(patience, self._deadline - time.monotonic())
        trial = self._solution.attempt(self._supervisor, cases, self._limits, self._patience._replace(seconds=seconds))
        if trial.run.stopped_for == "time":
            if seconds < patience:
                raise _OutOfTime
            self._has_hung = True
        return trial


def _patience(failure: Trial, limits: Limits) -> Limits:
    """When to stop the program on a candidate."""
    if failure.verdict == Verdict.TLE:
        return limits._replace(seconds=limits.seconds * TIME_MARGIN)
    if failure.verdict == Verdict.MLE:
        return limits._replace(megabytes=limits.megabytes * MEMORY_MARGIN)
    # A candidate that takes far longer than the failure did is hanging, and would waste the budget.
    return limits._replace(seconds=min(limits.seconds, 0.5 + 5 * failure.run.seconds))
