"""`gridway stress`: find and shrink an input that someone's solution gets wrong."""

from dataclasses import dataclass
from typing import Annotated

import typer

from gridway.cli.groups import with_groups
from gridway.problems.registry import PROBLEMS


@dataclass(frozen=True)
class StressFlags:
    problem: Annotated[str, typer.Argument(metavar="PROBLEM", help=f"One of {', '.join(PROBLEMS)}.")]
    command: Annotated[
        str | None, typer.Option("--command", "-c", metavar="COMMAND", help="The program to test. No shell runs it.")
    ] = None
    function: Annotated[
        str | None, typer.Option("--function", metavar="FILE.py:NAME", help="Test a Python function instead.")
    ] = None
    tle: Annotated[float, typer.Option("--tle", "-t", metavar="SECONDS", help="The time limit for an input.")] = 2
    mle: Annotated[float, typer.Option("--mle", metavar="MB", help="The memory limit.")] = 1024
    jobs: Annotated[int, typer.Option("--jobs", "-j", metavar="N", help="How many inputs to try at once.")] = 1
    seed: Annotated[int, typer.Option("--seed", metavar="N", help="Chooses the random inputs.")] = 0
    runs: Annotated[int, typer.Option("--runs", metavar="N", help="How many inputs to try.")] = 200
    shrink_time: Annotated[
        float, typer.Option("--shrink-time", metavar="SECONDS", help="The most time to spend on shrinking.")
    ] = 15
    directory: Annotated[
        str, typer.Option("--directory", "-d", metavar="FOLDER", help="Where to save a failing input.")
    ] = "test"
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")] = False


@with_groups
def stress(flags: StressFlags) -> None:
    """Find the smallest input that breaks a solution.

    Inputs go from tiny to the problem's limits. The first that fails is shrunk, shown with the right
    route, and saved as test/hack-000.in and .out. The verdict is AC, WA, TLE, RE or MLE, and the exit
    status is 1 unless it is AC.

    \b
    Examples:
      gridway stress runner -c ./a.out
      gridway stress runner -c 'python3 main.py' -t 1 --mle 128
      gridway stress lever --function maze.py:solution
    """
    from gridway.cli.stress_job import run_stress

    run_stress(flags)
