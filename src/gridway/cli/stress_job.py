"""The steps of `gridway stress`, loaded only when it runs."""

import math
import os
from contextlib import ExitStack

from gridway.cli.messages import NEGATIVE_FINDING, fail, warn
from gridway.cli.progress import progress
from gridway.cli.stress import StressFlags
from gridway.cli.stress_report import Report
from gridway.stress.dialects import adapt_inputs
from gridway.stress.running import Keeper, Limits
from gridway.stress.saving import save_hack
from gridway.stress.search import search
from gridway.stress.shrink import Shrinker
from gridway.stress.solution import Command, Function, split_command

MOST_JOBS = 256
MOST_RUNS = 10**9
SHELL_OPERATORS = {"<", ">", ">>", "|", "||", "&&", ";", "2>&1"}


def run_stress(flags: StressFlags) -> None:
    """Search, shrink, save and report."""
    _check(flags)
    report = _examine(_solution(flags), flags)
    if report.shrunk is None:
        report.print()
        return
    try:
        report.saved = save_hack(flags.directory, report.shrunk.text, report.shrunk.expected)
    finally:
        report.print()  # A folder that cannot be written must not lose the finding.
    raise SystemExit(NEGATIVE_FINDING)


def _check(flags: StressFlags) -> None:
    for flag, value in ("--tle", flags.tle), ("--mle", flags.mle):
        if not 0 < value < math.inf:
            fail(f"{flag} must be a number above 0, not {value:g}")
    if not flags.shrink_time >= 0:
        fail(f"--shrink-time must be 0 or more, not {flags.shrink_time:g}")
    for flag, count, most in ("--jobs", flags.jobs, MOST_JOBS), ("--runs", flags.runs, MOST_RUNS):
        if not 1 <= count <= most:
            fail(f"{flag} must be from 1 to {most:,}, not {count}")
    if os.path.lexists(flags.directory) and not os.path.isdir(flags.directory):
        fail("this is not a folder; choose another with -d", flags.directory)


def _solution(flags: StressFlags) -> Command:
    if flags.function is not None and flags.command is None:
        return Function(flags.problem, flags.function)
    if flags.command is None or flags.function is not None:
        fail("give either a program with -c COMMAND, or a Python function with --function FILE.py:NAME")
    words = split_command(flags.command)
    if operator := next((word for word in words if word in SHELL_OPERATORS), None):
        warn(f"no shell runs the command, so {operator} reaches the program as an argument")
    return Command(flags.problem, words)


def _examine(solution: Command, flags: StressFlags) -> Report:
    limits = Limits(flags.tle, flags.mle)
    with ExitStack() as stack:
        keepers = [stack.enter_context(Keeper(solution.words)) for _ in range(min(flags.jobs, flags.runs))]
        solution.check(keepers[0], limits)
        adaptation = adapt_inputs(solution, keepers[0], limits)
        with progress("testing", flags.runs) as advance:
            seen = search(solution, keepers, limits, flags.seed, flags.runs, advance)
        # A program that fails its very first input has shown no form that it reads.
        if adaptation and (seen.failure is None or seen.runs > 1):
            warn(adaptation)
        if seen.failure is None:
            return Report(flags, solution, seen)
        shrinker = Shrinker(solution, keepers[0], limits, seen.failure)
        with progress(f"{seen.failure.verdict} found, shrinking", None) as advance:
            shrinker.shrink(flags.shrink_time, flags.seed, advance)
    return Report(flags, solution, seen, shrinker.best, shrinker.is_finished)
