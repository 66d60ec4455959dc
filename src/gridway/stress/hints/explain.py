"""Chooses the experiments to run on a failure. A specific hint suppresses the more general ones."""

from collections.abc import Iterator
from contextlib import suppress

from gridway.stress.hints.answers import longer, rule
from gridway.stress.hints.growth import exponential
from gridway.stress.hints.lab import Hint, Lab, OutOfTime
from gridway.stress.hints.memory import index_error, memory
from gridway.stress.hints.shape import mirror, non_square
from gridway.stress.hints.state import state
from gridway.stress.hints.threshold import threshold
from gridway.stress.process.verdict import Verdict

SECONDS = 20  # For all the experiments on one failure.
REPEATS = 4


def explain(lab: Lab) -> list[Hint]:
    """Return the hints that were confirmed before the time ran out. There are at most two."""
    hints = []
    with suppress(OutOfTime):
        for hint in _experiments(lab):
            if hint:
                hints.append(hint)
    return hints


def _experiments(lab: Lab) -> Iterator[Hint | None]:
    failure, geometry = lab.failure, lab.problem.geometry
    yield (overrun := memory(lab))
    if failure.verdict in (Verdict.TLE, Verdict.MLE):
        hint = state(lab) if len(failure.cases) > 1 and failure.verdict == Verdict.TLE else None
        yield hint or (geometry and exponential(lab, geometry.margin))
    elif not _repeats(lab):
        return
    elif len(failure.cases) > 1:
        yield state(lab)
    elif not overrun and (found := rule(lab)):
        hint, mistake = found
        yield hint
        if mistake.is_directional:
            yield mirror(lab)
    elif hint := geometry and (threshold(lab, geometry) or non_square(lab, geometry)):
        yield hint
    elif not overrun:
        # A search that returns its first route, or reads past an edge, also depends on the orientation.
        yield longer(lab) or index_error(lab) or mirror(lab)


def _repeats(lab: Lab) -> bool:
    """Return whether the solution fails in the same way each time. Experiments on a random one would be meaningless."""
    failure = lab.failure
    runs = (lab.run(failure.cases, lab.limits.seconds) for _ in range(REPEATS))
    return all(run and (run.verdict, run.run.output) == (failure.verdict, failure.run.output) for run in runs)
