"""`gridway stress`: find and shrink an input that someone's solution gets wrong."""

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
from gridway.stress.harnesses.compiling import Build, build, is_source
from gridway.stress.hunt import Effort, finds_failure, hunt
from gridway.stress.process.verdict import Limits
from gridway.stress.saving import save_hack
from gridway.stress.solution import build_command, solution_of

MAX_JOBS = 256
MAX_RUNS = 10**9


def _whole(text: object) -> int:
    """A whole number, which may be written as 200.0."""
    try:
        return int(re.sub(r"\.0+$", "", str(text)))
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a whole number.") from None


@click.command()
@click.argument("problem", required=False, help=f"One of {', '.join(PROBLEMS)}.")
@click.argument("source", required=False, help="A C, C++, Java or Python file: a whole program, or a function.")
@click.option("--command", "-c", metavar="COMMAND", help="In place of SOURCE: a command. No shell runs it.")
@click.option("--function", metavar="[FILE:]NAME", help="The function to test, where a file has several.")
@click.option("--input-file", metavar="NAME", help="The file that the program reads, such as in.txt.")
@click.option("--output-file", metavar="NAME", help="The file that it writes its answers to.")
@click.option("--tle", "-t", type=float, default=2, metavar="SECONDS", help="The time limit for an input.")
@click.option("--mle", type=float, default=1024, metavar="MB", help="The memory limit.")
@click.option("--jobs", "-j", type=_whole, default=1, metavar="N", help="How many inputs to try at once.")
@click.option("--seed", type=_whole, default=0, metavar="N", help="Chooses the random inputs.")
@click.option("--runs", type=_whole, default=200, metavar="N", help="How many inputs to try.")
@click.option("--shrink-time", type=float, default=15, metavar="SECONDS", help="The most time to spend on shrinking.")
@click.option("--keep-going", is_flag=True, help="Go on after a failure, and list each distinct one.")
@click.option("--directory", "-d", default="test", metavar="FOLDER", help="Where to save a failing input.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def stress(problem: str | None, source: str | None, as_json: bool, **values: Any) -> None:
    """Find the smallest input that breaks a solution.

    Inputs go from tiny to the problem's limits. The first that fails is shrunk, shown with the right
    route, and saved as test/hack-000.in and .out. Experiments then look for the cause. The verdict is
    AC, WA, TLE, RE or MLE, and the exit status is 1 unless it is AC.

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
    effort = Effort(flags.seed, flags.runs, flags.jobs, flags.shrink_time, flags.keep_going)
    with ExitStack() as stack:
        checker = None if flags.checker is None else Checker(build_command(flags.checker).words, limits, stack)
        chosen, wider = chosen_problem(problem, flags, limits, stack, lambda: built(()).words)
        made = built(() if checker else chosen.parameters)
        solution = CheckedCommand(chosen, made, checker) if checker else solution_of(chosen, made)
        solution.use_files(flags.input_file, flags.output_file)
        seen = hunt(solution, limits, effort, progress, warn)
        for question, other in () if seen.failures else wider:
            solution.problem = other
            if finds_failure(solution, limits, effort, progress, "testing without an unstated rule"):
                ask([question], "the verdict depends on a rule that the samples keep, perhaps by chance")
            solution.problem = chosen
    report = Report(solution, seen, flags.seed, _repeat([problem, source], values), flags.keep_going)
    try:
        for failure in seen.failures:
            failure.saved = save_hack(flags.directory, failure.shrunk.text, failure.shrunk.expected)
    finally:
        report.print(as_json=as_json)  # A folder that cannot be written must not lose the finding.
    if seen.failures:
        if not as_json and (hint := solution.hint(seen.failures[0].shrunk, as_flag)):
            warn(hint)
        raise SystemExit(NEGATIVE_FINDING)


stress.params += OWN_PROBLEM_OPTIONS


def _check(flags: SimpleNamespace) -> None:
    for flag, value in ("--tle", flags.tle), ("--mle", flags.mle):
        if not 0 < value < math.inf:
            fail(f"{flag} must be a number above 0, not {value:g}")
    if not flags.shrink_time >= 0:
        fail(f"--shrink-time must be 0 or more, not {flags.shrink_time:g}")
    for flag, count, most in ("--jobs", flags.jobs, MAX_JOBS), ("--runs", flags.runs, MAX_RUNS):
        if not 1 <= count <= most:
            fail(f"{flag} must be from 1 to {most:,}, not {count}")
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
    """The command again, with the seed and every flag that differs from its default."""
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
