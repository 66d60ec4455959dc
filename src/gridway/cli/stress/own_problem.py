"""The flags of `gridway stress` that describe a problem of one's own."""

from collections.abc import Callable
from contextlib import ExitStack
from types import SimpleNamespace
from typing import Any

import click

from gridway.base.errors import FormatError
from gridway.base.wording import counted
from gridway.cli.messages import as_flag, blaming, fail, note, open_text, worded
from gridway.problems._problem import Problem
from gridway.problems._registry import PROBLEMS, problem_named
from gridway.stress.custom.find_layout import read_sample
from gridway.stress.custom.infer import Stated, as_flags, infer_shape
from gridway.stress.custom.layout import Layout
from gridway.stress.custom.problem import generated_problem, problem_like
from gridway.stress.custom.programs import Generator, Reference
from gridway.stress.custom.shape import Board, Shape
from gridway.stress.process.client import NamedFiles
from gridway.stress.process.verdict import Limits
from gridway.stress.solution import split_command

MOST_SAMPLE = 2**22  # Characters.
SHAPE_FLAGS = ("layout", "cells", "marks", "corners", "border", "max_size", "range")
_OPTIONS = [
    click.option("--like", metavar="FILE", help="In place of PROBLEM: make inputs shaped like this sample."),
    click.option("--generator", metavar="COMMAND", help="In place of PROBLEM: prints an input, given a seed."),
    click.option("--reference", metavar="COMMAND", help="A trusted solution, for --like or --generator."),
    click.option("--checker", metavar="COMMAND", help="Given files INPUT ACTUAL EXPECTED, exits with 0 to accept."),
    click.option("--layout", metavar="LINES", help="The sample's lines, such as 'cases / rows columns k / grid'."),
    click.option("--cells", metavar="CELLS", help="What a cell may be: floor, wall and others, such as '.#~'."),
    click.option("--marks", metavar="CELLS", help="What occurs once in each grid, such as SE."),
    click.option("--corners", metavar="CELL", help="What the first and last cells always are."),
    click.option("--border", metavar="CELL", help="What always surrounds the grid."),
    click.option("--max-size", metavar="SIZE", help="The largest grid, such as 50 or 20x30. By default, 100."),
    click.option("--range", multiple=True, metavar="NAME=LOW..HIGH", help="A number's range, such as k=0..10."),
]


def own_problem_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def chosen_problem(name: str | None, flags: SimpleNamespace, limits: Limits, stack: ExitStack) -> Problem[Any]:
    """The problem that the flags name or describe. Its programs last as long as `stack`."""
    if [name, flags.like, flags.generator].count(None) != 2:
        fail(f"give one of a PROBLEM ({', '.join(PROBLEMS)}), --like FILE and --generator COMMAND")
    for flag in SHAPE_FLAGS:
        if flags.like is None and getattr(flags, flag) not in (None, ()):
            fail(f"{as_flag(flag)} goes with --like")
    if flags.function is not None and (name is None or flags.checker is not None):
        fail("--like, --generator and --checker test a program; give it with -c COMMAND, in place of --function")
    if name is not None:
        if flags.reference is not None:
            fail("--reference goes with --like or --generator; gridway answers its own problems")
        return problem_named(name)
    if flags.reference is None:
        fail("give a trusted solution, which may be slow, with --reference COMMAND")
    files = NamedFiles(flags.input_file, flags.output_file)
    reference = Reference(split_command(flags.reference), limits, files, stack)
    if flags.like is None:
        return generated_problem(Generator(split_command(flags.generator), limits, stack), flags.seed, reference)
    return problem_like(*_sample(flags), reference)


def _sample(flags: SimpleNamespace) -> tuple[Shape, tuple[Board, ...]]:
    given = None if flags.layout is None else Layout.parse(flags.layout)
    with blaming(flags.like), open_text(flags.like) as file:
        text = file.read(MOST_SAMPLE + 1)
    if len(text) > MOST_SAMPLE:
        fail(f"a sample may have at most {MOST_SAMPLE:,} characters", flags.like)
    if not "".join(text.split()).isprintable():
        fail("the sample is not plain text; save it as UTF-8", flags.like)
    try:
        layout, cases = read_sample(text, given)
    except FormatError as fault:
        advice = "name its lines with --layout, or make inputs with a program of your own and --generator"
        fail(f"{worded(fault)}; {advice}", flags.like)
    stated = Stated(flags.cells, flags.marks, flags.corners, flags.border, flags.max_size, flags.range)
    shape = infer_shape(layout, cases, stated)
    spelled = " ".join(as_flag(name, value) for name, value in as_flags(shape))
    note(f"from {counted(len(cases), 'case')}, inputs are made as if by {spelled}", flags.like)
    if all(len(cells) == len(cells[0]) for cells, _ in cases) and "columns" in str(layout) and not given:
        note("the sample is square, so it cannot show whether rows or columns come first", flags.like)
    return shape, shape.boards_of(cases)
