"""Judges differ on two points of input. A solution that follows another judge is not wrong for that."""

from dataclasses import replace
from functools import partial

from gridway.problems.inputs import lever, runner
from gridway.problems.inputs.plans import drawn
from gridway.stress.running import Keeper, Limits, Verdict
from gridway.stress.solution import Command, Function


def adapt_inputs(solution: Command, keeper: Keeper, limits: Limits) -> str | None:
    """Give a solution its inputs in the form that it reads, and say so if that is not the usual one."""
    if solution.problem == "lever" and not isinstance(solution, Function):
        return _one_maze_an_input(solution, keeper, limits)
    if solution.problem == "runner":
        return _dashes_for_ground(solution, keeper, limits)
    return None


def _one_maze_an_input(solution: Command, keeper: Keeper, limits: Limits) -> str | None:
    """Given two mazes, a program that reads just one prints one answer, or trips over the blank line first."""
    trial = solution.attempt(keeper, (lever.SMALLEST,) * 2, limits)
    if (trial.verdict, len(trial.run.output.split())) not in {(Verdict.WA, 1), (Verdict.RE, 0)}:
        return None
    solution.suite = replace(solution.suite, has_many_cases=False)
    return "the program does not answer two mazes in one input, so each input held one"


def _dashes_for_ground(solution: Command, keeper: Keeper, limits: Limits) -> str | None:
    """A solution for a judge that writes `-` fails on `S.E` and passes on `S-E`."""
    cases = (drawn("S.E"),)
    if solution.attempt(keeper, cases, limits).verdict not in (Verdict.WA, Verdict.RE):
        return None
    usual = solution.suite, solution.form
    solution.suite = replace(solution.suite, write=partial(runner.write, floor="-"))
    solution.form = replace(solution.form, arguments=lambda plan: [runner.rows_of(plan, "-")])
    if solution.attempt(keeper, cases, limits).verdict != Verdict.AC:
        solution.suite, solution.form = usual
        return None
    return "the solution takes - for open ground, and not the usual dot, so the inputs use -"
