"""Detects which judge's input format a solution reads."""

from gridway.stress.process.client import Supervisor
from gridway.stress.process.verdict import Limits, Verdict
from gridway.stress.solution import Command, Function


def adapt_inputs(solution: Command, supervisor: Supervisor, limits: Limits) -> str | None:
    """Switch to the input format that the solution reads. Return a warning if that is not the usual format."""
    usual = solution.problem
    for variant in usual.variants:
        if isinstance(solution, Function) and not variant.applies_to_functions:
            continue
        trial = solution.attempt(supervisor, variant.probe, limits)
        if variant.is_suspected(trial.verdict, trial.run.output):
            solution.problem = variant.adapt(usual)
            if not variant.must_pass or solution.attempt(supervisor, variant.probe, limits).verdict == Verdict.AC:
                return variant.note
            solution.problem = usual
    return None
