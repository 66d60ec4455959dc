"""`gridway solve`: find and print the cheapest route through each maze."""

import glob
import os
import re
from types import SimpleNamespace
from typing import Any

import click

from gridway.base.errors import ArgumentError
from gridway.cli.messages import BAD_INPUT, NEGATIVE_FINDING
from gridway.cli.solve.job import FileResult, SolveJob
from gridway.cli.solve.out_files import is_geojson, picture_files
from gridway.cli.solve.reading_flags import READING_OPTIONS, picture_options, read_lines, world_options
from gridway.cli.solve.report import print_outcome
from gridway.cli.solve.rule_flags import RULE_OPTIONS, RuleFlags
from gridway.cli.solve.workers import outcomes
from gridway.cli.values import read_count, read_order
from gridway.formats.loading import format_named
from gridway.model.letters import check_letters

DETAILS = """
Legend syntax: A role may be singular or plural. goal is the same as exit, and stop and lever are the same as via.
a-d and 1-3 are ranges, and any other - is itself. The word space means a space. Commas may separate single
characters, as in via=1,2; to mean a comma, put it first or last. Costs can be listed, as in cost=~^:5,T:2, and a cost
of inf is a wall. --slide-cost needs the ice role. --wait is accepted, but no flag makes waiting useful.

Numbers in a legend: For a table, raster or tile layer, wall and floor take lists like 1,2,250-255. For a table or
raster, so does cost, as in cost=10:1,20,30:4.5. Other roles take only 0 to 9. wall=12 means the number 12, except in
a text maze or in a table with no number above 9. To be explicit, write 'wall=12,' or 'wall=1,2'.

The printed maze: An arrow shows how the route leaves a cell. A double arrow means both directions, and + means
several others. Jumps are numbered. Arrows are ASCII if the output is not Unicode, and on the legacy Windows console.
A line under the maze explains the other symbols. Colour is used only on a terminal, and NO_COLOR=1 turns it off. The
maze is left out if it is wider than the terminal, or taller than both the terminal and 60 lines. A pipe or a file has
120 columns, unless COLUMNS is set. A long list of events is cut to its first 40 and last 20 lines.

JSON: The keys are file, reachable, cost, steps, cells, events and reason. cells lists [row, col] pairs, including
both endpoints. Each event has a step, cell, kind and name. With no route, cost, steps, cells and events are null, and
reason says why. --count and --letters add keys of the same names. A map with coordinates adds length_metres, and
route_metres with an [x, y] for each cell or point. --any-angle gives length, points and stops (indices into points)
instead of cost, steps, cells and events. The key error is added if a picture could not be saved, or if one of several
files could not be read; the other values for an unread file are null.

On Windows, solve expands '*' and '?' in file names itself, and brackets are ordinary characters.
"""


def _letters(context: click.Context, option: click.Parameter, names: str | None) -> str | None:
    """Check --letters. Its value is optional, so Click may pass a file name, and `1.in` is four valid letters."""
    if names is not None:
        if names == "-" or os.path.isfile(names):
            raise ArgumentError(f"--letters took the file {names!r} as its letters; put --letters after the files")
        check_letters(names)
    return names


@click.command(params=[*RULE_OPTIONS, *READING_OPTIONS], epilog=DETAILS)
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", help="The mazes to solve. Use - for standard input."
)
@click.option(
    "--any-angle",
    is_flag=True,
    help="Find the shortest route made of straight lines at any angle, and list its points. It supports starts, "
    "stops and exits, but not --moves, --corners, thin walls, cells of different costs or other rules. A leg "
    "may have up to 250,000 pairs of endpoints.",
)
@click.option("--count", is_flag=True, help="Also print the number of cheapest routes.")
@click.option(
    "--prefer",
    metavar="ORDER",
    help="Break ties between cheapest routes with this order of moves: letters like DLRU, or offsets like "
    "1,0/0,-1/0,1/-1,0.",
)
@click.option(
    "--letters",
    is_flag=False,
    flag_value="URDL",
    metavar="[URDL]",
    callback=_letters,
    help="Also print the route as letters for up, right, down and left. You may give your own four, like NESW, so "
    "put this flag after the files.",
)
@click.option(
    "--out",
    "-o",
    metavar="FILE",
    help="Save a picture as .png, .svg, .gif or .html, even if there is no route, or save a GeoTIFF's route as "
    ".geojson. {name} is replaced by the input's name without its extension, and is required with several "
    "files. An input is never overwritten.",
)
@click.option(
    "--heat",
    is_flag=True,
    help="In the picture from --out, colour each cell by its distance from the start under the maze's rules.",
)
@click.option("--jobs", "-j", default="1", metavar="N", help="Solve the files in N processes.")
@click.option(
    "--scheduler", metavar="ADDRESS", help="Solve the files on the Dask cluster whose scheduler has this address."
)
@click.option("--json", "as_json", is_flag=True, help="Print each result as one line of JSON.")
def solve(files: tuple[str, ...], jobs: str, scheduler: str | None, as_json: bool, **values: Any) -> None:
    """Find and draw a maze's cheapest route.

    A file may be text, a table (CSV, TSV, JSON, .npy), a drawing with walls between cells, a Moving AI, ROS or
    Tiled map, a GeoTIFF or a picture. Several files are solved in order, and a bad file does not stop the rest.

    By default, S is the start, E is the exit, and L is a lever to pull first. # and X are walls. A dot, O, - and
    space are floor. A cell is written as ROW,COL, counted from 0. A flag that takes a cell may be repeated, and
    1,2/3,4 means both cells, except in a portal. Flags replace what the file says, and all rules can be combined.

    \b
    Roles for --legend:
      wall=1  floor=_  start=@  exit=X   the basic roles
      wall=dark  wall=light              in a picture, the shade of the walls
      via=123                            stops, in this order
      collect=*                          cells to visit, in any order
      keys=a-c  doors=A-C                the first key opens the first door, and so on
      portals=PQ  portal_cost=0          each character marks both ends of a portal
      arrows='^>v<'                      one-way cells: north, east, south, west
      fire=F                             spreads one cell per unit of cost
      fireproof=D                        fire never enters; may have another role too
      ice=_                              a move keeps sliding; may have another role too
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
    if os.name == "nt":  # Windows shells do not expand patterns.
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
    job = SolveJob(
        rules=RuleFlags(flags, metres=flags.metres),
        format=format_named(flags.format),
        world=world_options(flags),
        max_states=read_count(flags.max_states, "--max-states", minimum=1),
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
    with outcomes(job, tasks, read_count(jobs, "--jobs", minimum=1), scheduler) as results:
        for outcome in results:
            print_outcome(outcome, job, as_json=as_json, is_one_of_many=len(files) > 1)
            status = max(status, _status(outcome))
    if status:
        raise SystemExit(status)


def _matches(pattern: str) -> list[str]:
    """Expand * and ?, which no Windows file name can contain. If nothing matches, return the name unchanged."""
    name = os.path.expanduser(pattern)
    return (sorted(glob.glob(name.replace("[", "[[]"))) if re.search(r"[*?]", name) else []) or [name]


def _status(outcome: FileResult) -> int:
    return BAD_INPUT if outcome.failure else NEGATIVE_FINDING if outcome.path is None else 0
