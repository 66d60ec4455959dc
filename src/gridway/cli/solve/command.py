"""`gridway solve`: mazes in, their cheapest routes out."""

import glob
import os
import re
from types import SimpleNamespace
from typing import Any

import click

from gridway.base.errors import ArgumentError
from gridway.cli.messages import BAD_INPUT, NEGATIVE_FINDING
from gridway.cli.solve.job import Job, Outcome
from gridway.cli.solve.out_files import is_geojson, picture_files
from gridway.cli.solve.reading_flags import READING_OPTIONS, picture_options, read_lines, world_options
from gridway.cli.solve.report import print_outcome
from gridway.cli.solve.rule_flags import RULE_OPTIONS, StatedRules
from gridway.cli.solve.workers import outcomes
from gridway.cli.values import read_count, read_order
from gridway.formats.loading import format_named
from gridway.model.letters import check_letters


def _letters(context: click.Context, option: click.Parameter, names: str | None) -> str | None:
    """The value is optional, so a file that follows the flag is taken for it. `1.in` would be four valid letters."""
    if names is not None:
        if names == "-" or os.path.isfile(names):
            raise ArgumentError(f"--letters took the file {names!r} as its letters; put --letters after the files")
        check_letters(names)
    return names


@click.command(params=[*RULE_OPTIONS, *READING_OPTIONS])
@click.argument("files", nargs=-1, required=True, metavar="FILE...", help="The mazes; - is standard input.")
@click.option("--any-angle", is_flag=True, help="Find the shortest curve, in straight lines at any angle.")
@click.option("--count", is_flag=True, help="Also print how many cheapest routes there are.")
@click.option("--prefer", metavar="ORDER", help="Of tied routes, take the first in this order: DLRU, or 1,0/0,1.")
@click.option(
    "--letters",
    is_flag=False,
    flag_value="URDL",
    metavar="[URDL]",
    callback=_letters,
    help="Also print the route as letters.",
)
@click.option("--out", "-o", metavar="FILE", help="Save a .png, .svg, .gif, .html or .geojson; {name} is the maze's.")
@click.option("--heat", is_flag=True, help="In the picture, colour cells by distance from the start.")
@click.option("--jobs", "-j", default="1", metavar="N", help="Solve the files in N processes.")
@click.option("--scheduler", metavar="ADDRESS", help="Solve the files on the Dask cluster with this scheduler.")
@click.option("--json", "as_json", is_flag=True, help="Print each result as a line of JSON.")
def solve(files: tuple[str, ...], jobs: str, scheduler: str | None, as_json: bool, **values: Any) -> None:
    """Find a maze's cheapest route, draw it, and tell what happens on the way.

    A file may be text, a table (CSV, TSV, JSON, .npy), a drawing with walls between cells, a Moving AI, ROS or
    Tiled map, a GeoTIFF or a picture. With several, each gets its result, and a bad one does not stop the rest.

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
      fireproof=D                        fire never enters; may have another role too
      ice=_                              a move slides on; may have another role too
      costs=digits  cost=~:5             the cost of entering a cell
      wall=1,2  cost=10:1,20:5           numbers in a table or raster

    \b
    Examples:
      gridway solve maze.txt
      gridway solve maze.txt --moves knight --json
      gridway solve maze.txt --count --prefer DLRU --letters
      gridway solve maze.png --out solved.png --heat
      gridway solve mazes/*.txt --out 'solved/{name}.svg' -j 4
      gridway solve map.yaml --metres --start -1.5,2 --goal 4,0.5 --radius 0.2
      gridway solve costs.tif --start 0,0 --goal 90,120 --out route.geojson
      gridway solve bits.txt --legend wall=1 --start 0,0 --goal 4,7
      gridway solve vault.txt --legend keys=abc --legend doors=ABC
      gridway solve maze.txt --key red=0,3 --door red=4,4 --portal 1,1:6,2
      gridway solve maze.txt --collect 1,1 --collect 5,2 --no-exit
      gridway solve rink.txt --legend ice=. --slide-cost 0
      gridway solve maze.txt --breaks 2 --turn-cost 0.5 --facing east --deadline 40
    """
    flags = SimpleNamespace(**values)
    if os.name == "nt":  # Its shells leave patterns to the program.
        files = tuple(name for pattern in files for name in _matches(pattern))
    if files.count("-") > 1:
        raise ArgumentError("standard input can be read only once, but - is given again")
    if flags.heat and (flags.out is None or is_geojson(flags.out)):
        raise ArgumentError("--heat colours a picture; name one with --out")
    for name in ("moves", "corners"):
        if flags.any_angle and getattr(flags, name) is not None:
            raise ArgumentError(f"--any-angle goes in every direction, so it does not work with --{name}")
    for name in ("count", "prefer", "letters"):
        if flags.any_angle and getattr(flags, name) not in (None, False):
            raise ArgumentError(f"--any-angle takes no steps, so it does not work with --{name}")
    job = Job(
        rules=StatedRules(flags, metres=flags.metres),
        format=format_named(flags.format),
        world=world_options(flags),
        max_states=read_count(flags.max_states, "--max-states", least=1),
        heat=flags.heat,
        any_angle=flags.any_angle,
        folder="" if scheduler is None else os.getcwd(),
        picture=picture_options(flags),
        lines=read_lines(flags.lines),
        count=flags.count,
        prefer=None if flags.prefer is None else read_order(flags.prefer, "--prefer"),
        letters=flags.letters,
    )
    pictures = [None] * len(files) if flags.out is None else picture_files(flags.out, files, job.format)
    status = 0
    tasks = list(zip(files, pictures, strict=True))
    with outcomes(job, tasks, read_count(jobs, "--jobs", least=1), scheduler) as results:
        for outcome in results:
            print_outcome(outcome, job, as_json=as_json, is_one_of_many=len(files) > 1)
            status = max(status, _status(outcome))
    if status:
        raise SystemExit(status)


def _matches(pattern: str) -> list[str]:
    """Only * and ? are wild, since no Windows name can hold them. With no match, the name is left to fail."""
    name = os.path.expanduser(pattern)
    return (sorted(glob.glob(name.replace("[", "[[]"))) if re.search(r"[*?]", name) else []) or [name]


def _status(outcome: Outcome) -> int:
    return BAD_INPUT if outcome.fault else NEGATIVE_FINDING if outcome.path is None else 0
