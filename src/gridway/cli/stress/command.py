"""`gridway stress`: find and shrink an input on which a solution fails."""

import math
import os
import re
from contextlib import ExitStack
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

import click

from gridway.base import shell
from gridway.cli.messages import NEGATIVE_FINDING, as_flag, fail, warn
from gridway.cli.progress import progress
from gridway.cli.stress.options import OWN_PROBLEM_OPTIONS
from gridway.cli.stress.own_problem import chosen_problem
from gridway.cli.stress.report import Report
from gridway.cli.stress.samples import ask
from gridway.problems._registry import PROBLEMS
from gridway.stress.custom.programs import CheckedCommand, Checker
from gridway.stress.failures import StressOptions, fails_any_input, find_failures
from gridway.stress.harnesses.compiling import Build, build, is_source
from gridway.stress.process.verdict import Limits
from gridway.stress.saving import save_hack
from gridway.stress.solution import build_command, solution_of

MAX_JOBS = 256
MAX_RUNS = 10**9


def _integer(text: object) -> int:
    """Parse an integer, which may be written as 200.0."""
    try:
        return int(re.sub(r"\.0+$", "", str(text)))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a whole number.") from None


@click.command()
@click.argument("problem", required=False, help=f"One of {', '.join(PROBLEMS)}.")
@click.argument("source", required=False, help="A C, C++, Java or Python file with a whole program or a function.")
@click.option(
    "--command",
    "-c",
    metavar="COMMAND",
    help="Test this command instead of SOURCE. Quotes work as in a shell, but variables, pipes and redirection do not.",
)
@click.option(
    "--function",
    metavar="[FILE:]NAME",
    help="The function to test. By default it is solution, or else the one that takes the problem's arguments and is "
    "not called by another such function. It may be a method of class Solution.",
)
@click.option(
    "--input-file",
    metavar="NAME",
    help="The file that the program reads, such as in.txt. Each run gets a temporary folder with links to your other "
    "files (on Windows it finds only the files in its command), so your own file is not changed.",
)
@click.option("--output-file", metavar="NAME", help="The file that the program writes its answers to.")
@click.option(
    "--tle",
    "-t",
    type=float,
    default=2,
    metavar="SECONDS",
    help="The wall-clock time limit per input. It includes start-up, but not compiling.",
)
@click.option(
    "--mle",
    type=float,
    default=1024,
    metavar="MB",
    help="The limit on resident memory, including child processes. The measured figure is at least about 15 MB.",
)
@click.option(
    "--jobs",
    "-j",
    type=_integer,
    default=1,
    metavar="N",
    help="How many inputs to try at once. This does not change which failure is found.",
)
@click.option("--seed", type=_integer, default=0, metavar="N", help="The seed for the random inputs.")
@click.option("--runs", type=_integer, default=200, metavar="N", help="How many valid inputs to try.")
@click.option("--shrink-time", type=float, default=15, metavar="SECONDS", help="The time limit for shrinking.")
@click.option(
    "--keep-going",
    is_flag=True,
    help="Continue after a failure, and report each one that has a new hint or verdict. After a TLE, slow inputs are "
    "stopped early and skipped.",
)
@click.option(
    "--directory",
    "-d",
    default="test",
    metavar="FOLDER",
    help="Where to save a failing input and its answer. No file is overwritten.",
)
@click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print one JSON object with the keys verdict, input, expected, actual, stderr, cause, hints, saved, runs, "
    "seed and repeat. For AC, input, expected, actual, stderr and cause are null. Each hint has a text and a kind: "
    "shape, threshold, state, memory, longer, exponential or rule. --keep-going adds failures, a list of such "
    "objects without runs, seed and repeat.",
)
def stress(problem: str | None, source: str | None, as_json: bool, **values: Any) -> None:
    """Find a small input on which a solution fails.

    The solution runs on fixed inputs that target common bugs, and then on random inputs up to the
    problem's limits. The first input that fails is shrunk (made as small as possible), shown with the
    correct route, and saved as test/hack-000.in and .out. Up to 20 seconds of experiments then look
    for the cause. Output is compared word by word, and standard error is only displayed.

    \b
    Verdicts (the exit status is 0 for AC, and 1 for the others):
      AC    accepted: every input passed
      WA    wrong answer, or too much output
      TLE   time limit exceeded, on two runs in a row
      RE    runtime error: a crash, an exit status other than 0, a memory error or too many processes
      MLE   memory limit exceeded

    A source file that has a main program and reads input is run as a program. Otherwise its function
    is called, and anything it prints counts as standard error. In C, the number of rows may be
    followed by a width, or an int* of widths. Globals are reset for each case, except in Python.

    C is compiled as C17 and C++ as C++20, with -O2 and ONLINE_JUDGE defined. Set CC or CXX to choose
    the compiler and add flags. <bits/stdc++.h> works with any compiler, and a function's file with no
    includes or imports gets the usual ones. A compile error gives exit status 2. Each input also runs
    on a second build with sanitizers, where an access out of bounds is RE even if the answer is right.
    Other findings, such as integer overflow, are shown only with a failure. Leaks are ignored.

    Judges differ, so the inputs adapt, with a warning: a lever program that answers only one maze
    gets one per input, and a runner solution that expects - for floor gets that.

    \b
    Examples:
      gridway stress runner main.c
      gridway stress lever maze.py --function escape
      gridway stress runner -c 'node main.js' -t 1 --mle 128
      gridway stress --like 1.in --like 2.in --reference slow.py fast.cpp
    """
    flags = SimpleNamespace(**values)
    _check(flags)
    if source is None and problem is not None and is_source(problem):
        problem, source = None, problem
    built = cache(partial(_build, source, flags))
    limits = Limits(flags.tle, flags.mle)
    options = StressOptions(flags.seed, flags.runs, flags.jobs, flags.shrink_time, flags.keep_going)
    with ExitStack() as stack:
        checker = None if flags.checker is None else Checker(build_command(flags.checker).words, limits, stack)
        chosen, relaxed = chosen_problem(problem, flags, limits, stack, lambda: built(()).words)
        made = built(() if checker else chosen.parameters)
        solution = CheckedCommand(chosen, made, checker) if checker else solution_of(chosen, made)
        solution.use_files(flags.input_file, flags.output_file)
        result = find_failures(solution, limits, options, progress, warn)
        for question, other in () if result.failures else relaxed:
            solution.problem = other
            if fails_any_input(solution, limits, options, progress, "testing without an inferred rule"):
                ask([question], "the verdict depends on a rule that the samples may follow only by chance")
            solution.problem = chosen
    report = Report(solution, result, flags.seed, _repeat([problem, source], values), flags.keep_going)
    try:
        for failure in result.failures:
            failure.saved = save_hack(flags.directory, failure.shrunk.text, failure.shrunk.expected)
    finally:
        report.print(as_json=as_json)  # Show the failure even if it cannot be saved.
    if result.failures:
        if not as_json and (hint := solution.hint(result.failures[0].shrunk, as_flag)):
            warn(hint)
        raise SystemExit(NEGATIVE_FINDING)


stress.params += OWN_PROBLEM_OPTIONS


def _check(flags: SimpleNamespace) -> None:
    for flag, value in ("--tle", flags.tle), ("--mle", flags.mle):
        if not 0 < value < math.inf:
            fail(f"{flag} must be a number above 0, not {value:g}")
    if not flags.shrink_time >= 0:
        fail(f"--shrink-time must be 0 or more, not {flags.shrink_time:g}")
    for flag, count, maximum in ("--jobs", flags.jobs, MAX_JOBS), ("--runs", flags.runs, MAX_RUNS):
        if not 1 <= count <= maximum:
            fail(f"{flag} must be from 1 to {maximum:,}, not {count}")
    if os.path.lexists(flags.directory) and not os.path.isdir(flags.directory):
        fail("this is not a folder; choose another with -d", flags.directory)


def _build(source: str | None, flags: SimpleNamespace, parameters: tuple[str, ...]) -> Build:
    file, _, name = (flags.function or "").rpartition(":")
    if flags.function is not None and not (name.isidentifier() and (file or source)):
        fail(
            f"--function takes FILE:NAME, such as maze.py:solution, or NAME after a source file, not {flags.function!r}"
        )
    if len({source, file or None} - {None}) + (flags.command is not None) != 1:
        fail("give either a source file such as main.c, a command with -c COMMAND, or --function FILE:NAME")
    if flags.command is not None:
        return build_command(flags.command, parameters, sanitize=True)
    return build(source or file, parameters, name, sanitize=True)


def _repeat(arguments: list[str | None], values: dict[str, Any]) -> str:
    """Return the command that repeats this search, with the seed and every flag that differs from its default."""
    words = ["gridway stress", *map(shell.quote, filter(None, arguments))]
    for option in stress.params:
        value = values.get(option.name)
        if isinstance(value, tuple):
            words += [as_flag(option.name, each) for each in value]
        elif isinstance(value, bool):
            words += [as_flag(option.name)] * value
        elif option.name == "seed" or value not in (None, option.default):
            words.append(as_flag(option.name, f"{value:g}" if isinstance(value, float) else value))
    return " ".join(words)
