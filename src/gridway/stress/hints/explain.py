"""Which experiments run on a failure, and which of their hints make others needless."""

from collections.abc import Iterator
from contextlib import suppress

from gridway.stress.hints.answers import longer, rule
from gridway.stress.hints.growth import exponential
from gridway.stress.hints.lab import Hint, Lab, OutOfTime
from gridway.stress.hints.memory import index_error, memory
from gridway.stress.hints.shape import mirror, oblong
from gridway.stress.hints.state import state
from gridway.stress.hints.threshold import threshold
from gridway.stress.process.verdict import Verdict

SECONDS = 20  # For all the experiments on one failure.
REPEATS = 4


def explain(lab: Lab) -> list[Hint]:
    """At most two hints: those that were confirmed before the time ran out."""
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
        hint, misreading = found
        yield hint
        if misreading.is_directional:
            yield mirror(lab)
    elif hint := geometry and (threshold(lab, geometry) or oblong(lab, geometry)):
        yield hint
    elif not overrun:
        # A search that returns its first route, or reads past an edge, also depends on the orientation.
        yield longer(lab) or index_error(lab) or mirror(lab)


def _repeats(lab: Lab) -> bool:
    """Whether it fails in the same way each time. Experiments on a random solution would show only chance."""
    failure = lab.failure
    runs = (lab.run(failure.cases, lab.limits.seconds) for _ in range(REPEATS))
    return all(run and (run.verdict, run.run.output) == (failure.verdict, failure.run.output) for run in runs)
