"""The flags of `gridway stress` that describe a problem of one's own."""

from collections.abc import Callable
from contextlib import ExitStack
from types import SimpleNamespace
from typing import Any

import click

from gridway.cli.messages import as_flag, fail
from gridway.cli.stress.samples import WiderProblem, sampled_problem
from gridway.problems._problem import Problem
from gridway.problems._registry import PROBLEMS, problem_named
from gridway.stress.custom.problem import generated_problem
from gridway.stress.custom.programs import Generator, Reference
from gridway.stress.process.client import NamedFiles
from gridway.stress.process.verdict import Limits
from gridway.stress.solution import build_command

SHAPE_FLAGS = ("layout", "cells", "marks", "corners", "border", "places", "max_size", "range")
_OPTIONS = [
    click.option(
        "--like", multiple=True, metavar="FILE", help="In place of PROBLEM: a sample input. Give all you have."
    ),
    click.option("--generator", metavar="COMMAND", help="In place of PROBLEM: prints an input, given a seed."),
    click.option("--reference", metavar="COMMAND", help="A trusted solution, for --like or --generator."),
    click.option("--checker", metavar="COMMAND", help="Given files INPUT ACTUAL EXPECTED, exits with 0 to accept."),
    click.option("--layout", metavar="LINES", help="The sample's lines, such as 'cases / rows columns k / grid'."),
    click.option("--cells", metavar="CELLS", help="What a cell may be: floor, wall and others, such as '.#~'."),
    click.option("--marks", metavar="CELLS", help="What occurs once in each grid, such as SE; CC is twice."),
    click.option("--corners", metavar="CELL", help="What the first and last cells always are."),
    click.option("--border", metavar="CELL", help="What always surrounds the grid."),
    click.option("--places", metavar="floor|any", help="What a cell may be if the input's numbers name it."),
    click.option("--max-size", metavar="SIZE", help="The largest grid, such as 50 or 20x30. By default, 100."),
    click.option("--range", multiple=True, metavar="NAME=LOW..HIGH", help="A number's range, such as k=0..10."),
]


def own_problem_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def chosen_problem(
    name: str | None, flags: SimpleNamespace, limits: Limits, stack: ExitStack, solution: Callable[[], list[str]]
) -> tuple[Problem[Any], list[WiderProblem]]:
    """The problem that the flags name or describe, and those that it may turn out to be.

    Its programs last as long as `stack`. `solution` gives the command under test.
    """
    if [name, flags.like or None, flags.generator].count(None) != 2:
        fail(f"give one of a PROBLEM ({', '.join(PROBLEMS)}), --like FILE and --generator COMMAND")
    for flag in SHAPE_FLAGS:
        if not flags.like and getattr(flags, flag) not in (None, ()):
            fail(f"{as_flag(flag)} goes with --like")
    if flags.function is not None and (name is None or flags.checker is not None):
        fail("--like, --generator and --checker test a program; give its source file or -c COMMAND, without --function")
    if name is not None:
        if flags.reference is not None:
            fail("--reference goes with --like or --generator; gridway answers its own problems")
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
