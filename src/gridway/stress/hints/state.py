"""The `state` experiment: each case alone, and then all together."""

from gridway.stress.hints.lab import Hint, Lab, failed
from gridway.stress.process.verdict import Verdict

RANDOM_CASES = 3


def state(lab: Lab) -> Hint | None:
    failure = lab.failure
    alone = [lab.trial(case) for case in failure.cases]
    if any(trial is None or failed(trial) for trial in alone):
        return None
    # If the separate times nearly add up to the limit, shared state is not the cause.
    if failure.verdict == Verdict.TLE and sum(trial.run.seconds for trial in alone if trial) > lab.limits.seconds / 2:
        return None
    # One case may pass by luck, so each runs twice. The input must also still fail with new cases added.
    if any((trial := lab.run((case,))) is None or failed(trial) for case in dict.fromkeys(failure.cases)):
        return None
    room = lab.problem.suite.max_cases - len(failure.cases)
    more = [case for case in lab.random_cases(min(RANDOM_CASES, room)) if lab.passes(case)]
    if (again := lab.run((*failure.cases, *more))) is None or not failed(again):
        return None
    if failure.verdict == Verdict.WA and len(failure.run.output.split()) < len(failure.expected.split()):
        advice = "Check that it reads every case, and prints each answer on a line of its own."
    else:
        advice = "Check that the visited array, the queue and every other variable are reset for each case."
    text = f"It passes each of these {len(failure.cases)} cases alone, but fails when they are in one input. {advice}"
    return Hint("state", text, covers=lambda trial: len(trial.cases) > 1)
