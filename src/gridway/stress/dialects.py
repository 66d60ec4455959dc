"""Finding which judge's form of input a solution reads."""

from gridway.stress.process.client import Supervisor
from gridway.stress.process.verdict import Limits, Verdict
from gridway.stress.solution import Command, Function


def adapt_inputs(solution: Command, supervisor: Supervisor, limits: Limits) -> str | None:
    """Give a solution its inputs in the form that it reads, and say so if that is not the usual one."""
    usual = solution.problem
    for dialect in usual.dialects:
        if isinstance(solution, Function) and not dialect.suits_functions:
            continue
        trial = solution.attempt(supervisor, dialect.probe, limits)
        if dialect.is_suspected(trial.verdict, trial.run.output):
            solution.problem = dialect.adapt(usual)
            if not dialect.must_pass or solution.attempt(supervisor, dialect.probe, limits).verdict == Verdict.AC:
                return dialect.note
            solution.problem = usual
    return None
