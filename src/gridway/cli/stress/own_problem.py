"""Builds the problem that the options of `gridway stress` name or describe."""

from collections.abc import Callable
from contextlib import ExitStack
from types import SimpleNamespace
from typing import Any

from gridway.cli.messages import as_flag, fail
from gridway.cli.stress.options import SHAPE_OPTIONS
from gridway.cli.stress.samples import RelaxedProblem, sampled_problem
from gridway.problems._problem import Problem
from gridway.problems._registry import PROBLEMS, problem_named
from gridway.stress.custom.problem import generated_problem
from gridway.stress.custom.programs import Generator, Reference
from gridway.stress.process.client import NamedFiles
from gridway.stress.process.verdict import Limits
from gridway.stress.solution import build_command


def chosen_problem(
    name: str | None, flags: SimpleNamespace, limits: Limits, stack: ExitStack, solution: Callable[[], list[str]]
) -> tuple[Problem[Any], list[RelaxedProblem]]:
    """Return the problem, and a version of it without each rule that was only inferred from the samples.

    The reference and generator stay available until `stack` closes. `solution` returns the command under test.
    """
    if [name, flags.like or None, flags.generator].count(None) != 2:
        fail(f"give one of a PROBLEM ({', '.join(PROBLEMS)}), --like FILE and --generator COMMAND")
    for flag in "layout", *(option.name for option in SHAPE_OPTIONS):
        if not flags.like and getattr(flags, flag) not in (None, ()):
            fail(f"{as_flag(flag)} can only be used with --like")
    if flags.function is not None and (name is None or flags.checker is not None):
        fail("--like, --generator and --checker test a program; give its source file or -c COMMAND, without --function")
    if name is not None:
        if flags.reference is not None:
            fail("--reference can only be used with --like or --generator; a built-in problem does not need one")
        return problem_named(name), []
    if flags.reference is None:
        fail("give a trusted solution, which may be slow, with --reference COMMAND")
    files = NamedFiles(flags.input_file, flags.output_file)
    reference = Reference(build_command(flags.reference).words, limits, files, stack)
    if not flags.like:
        return generated_problem(
            Generator(build_command(flags.generator).words, limits, stack), flags.seed, reference
        ), []
    return sampled_problem(flags, reference, lambda: Reference(solution(), limits, files, stack))
