"""`gridway solve`: mazes in, their cheapest routes out."""

import os
from dataclasses import dataclass
from typing import Annotated

from typer import Argument, Exit, Option

from gridway.base.errors import ArgumentError
from gridway.base.limits import MAX_STATES
from gridway.cli.groups import with_groups
from gridway.cli.job import Job, Outcome
from gridway.cli.messages import BAD_INPUT, NEGATIVE_FINDING
from gridway.cli.options import read_amount, read_count, refusal
from gridway.cli.outputs import picture_files
from gridway.cli.report import print_outcome
from gridway.cli.rules import Once, RuleFlags, StatedRules
from gridway.cli.workers import outcomes
from gridway.formats.loading import FORMATS, RobotOptions, format_named


@dataclass(frozen=True)
class FileFlags:
    """How to read the files, and where to draw them."""

    format: Annotated[Once, Option(metavar="NAME", help=f"Read the files as {', '.join(FORMATS)}.")] = None
    out: Annotated[
        Once, Option("--out", "-o", metavar="PICTURE", help="Draw a .png, .svg, .gif or .html; {name} is the file's.")
    ] = None
    heat: Annotated[bool, Option("--heat", help="In the picture, colour cells by distance from the start.")] = False
    metres: Annotated[
        bool, Option("--metres", "--meters", help="ROS: --start, --goal, --via and --collect are X,Y in metres.")
    ] = False
    radius: Annotated[str, Option(metavar="METRES", help="ROS: keep this far from walls.")] = "0"
    unknown: Annotated[str, Option(metavar="wall|free", help="ROS: what unknown cells are.")] = "wall"


@with_groups
def solve(
    files: Annotated[list[str], Argument(metavar="FILE...", help="The mazes; - is standard input.")],
    rule_flags: RuleFlags,
    file_flags: FileFlags,
    max_states: Annotated[
        str, Option(metavar="N", help="The most states to search, at about 20 bytes each.")
    ] = f"{MAX_STATES:,}",
    jobs: Annotated[str, Option("--jobs", "-j", metavar="N", help="Solve the files in N processes.")] = "1",
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Solve the files on the Dask cluster with this scheduler.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print each result as a line of JSON.")] = False,
) -> None:
    """Find a maze's cheapest route, draw it, and tell what happens on the way.

    A file may be text, a table (CSV, TSV, JSON, .npy), a drawing with walls between cells, a Moving AI or ROS map,
    or a picture. With several files, each gets its result, and a bad one does not stop the rest.

    By default S is the start, E the exit and L a lever to pull first; # and X are walls; and . O - and space
    are floor. Rows and columns count from 0. All rules work together. --legend and every flag that takes a cell
    may be repeated.

    \b
    Roles for --legend:
      wall=1  floor=_  start=@  exit=X   the plain roles
      wall=dark  wall=light              in a picture, the shade of the walls
      via=123                            stops, in this order
      collect=*                          cells to visit, in any order
      keys=a-c  doors=A-C                each key opens the door in its place
      portals=PQ  portal_cost=0          each character marks two ends
      arrows='^>v<'                      one-way cells: north, east, south, west
      fire=F                             spreads a cell for each unit of cost
      costs=digits  cost=~:5             the cost of entering a cell

    \b
    Examples:
      gridway solve maze.txt
      gridway solve maze.txt --moves knight --json
      gridway solve maze.png --out solved.png --heat
      gridway solve mazes/*.txt --out 'solved/{name}.svg' -j 4
      gridway solve map.yaml --metres --start -1.5,2 --goal 4,0.5 --radius 0.2
      gridway solve bits.txt --legend wall=1 --start 0,0 --goal 4,7
      gridway solve vault.txt --legend keys=abc --legend doors=ABC
      gridway solve maze.txt --key red=0,3 --door red=4,4 --portal 1,1:6,2
      gridway solve maze.txt --collect 1,1 --collect 5,2 --no-exit
      gridway solve maze.txt --breaks 2 --turn-cost 0.5 --facing east --deadline 40
    """
    if files.count("-") > 1:
        raise ArgumentError("standard input can be read only once, but - is given again")
    if file_flags.heat and file_flags.out is None:
        raise ArgumentError("--heat colours a picture; name one with --out")
    job = Job(
        rules=StatedRules(rule_flags, metres=file_flags.metres),
        format=format_named(file_flags.format),
        robot=_robot_options(file_flags),
        max_states=read_count(max_states, "--max-states", least=1),
        heat=file_flags.heat,
        folder="" if scheduler is None else os.getcwd(),
    )
    pictures = [None] * len(files) if file_flags.out is None else picture_files(file_flags.out, files, job.format)
    status = 0
    tasks = list(zip(files, pictures, strict=True))
    with outcomes(job, tasks, read_count(jobs, "--jobs", least=1), scheduler) as results:
        for outcome in results:
            print_outcome(outcome, as_json=as_json, is_one_of_many=len(files) > 1)
            status = max(status, _status(outcome))
    if status:
        raise Exit(status)


def _robot_options(flags: FileFlags) -> RobotOptions:
    if (unknown := flags.unknown.strip().lower()) not in ("wall", "free"):
        raise refusal("--unknown", "wall or free", flags.unknown)
    return RobotOptions(flags.metres, read_amount(flags.radius, "--radius"), unknown_is_free=unknown == "free")


def _status(outcome: Outcome) -> int:
    return BAD_INPUT if outcome.fault else NEGATIVE_FINDING if outcome.path is None else 0
