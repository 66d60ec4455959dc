"""Trying a solution on one input after another, until it fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from gridway.stress.running import Keeper, Limits, Verdict
from gridway.stress.solution import Command, Trial


@dataclass
class Search:
    """What a search saw.

    Attributes:
        runs: The inputs tried, the failing one included.
        name: The last one's name.
    """

    runs: int = 0
    name: str = ""
    failure: Trial | None = None
    most_seconds: float = 0
    most_megabytes: float = 0


def search(
    solution: Command, keepers: Sequence[Keeper], limits: Limits, seed: int, runs: int, advance: Callable[[int], None]
) -> Search:
    """Find the first input that fails. Results are taken in order, so it is the same for any number of keepers."""
    seen = Search()
    inputs = islice(solution.suite.inputs(seed), runs)
    while batch := list(islice(inputs, len(keepers))):
        trials = solution.attempt_together(keepers, [cases for _, cases in batch], limits)
        for (name, cases), trial in zip(batch, trials, strict=True):
            if trial.verdict == Verdict.TLE:
                # A busy machine or a cold start may be to blame, so it gets a second run, alone.
                trial = solution.attempt(keepers[0], cases, limits)
            seen.runs, seen.name = seen.runs + 1, name
            seen.most_seconds = max(seen.most_seconds, trial.run.seconds)
            seen.most_megabytes = max(seen.most_megabytes, trial.run.megabytes)
            if trial.verdict != Verdict.AC:
                return replace(seen, failure=trial)
            advance(1)
    return seen
