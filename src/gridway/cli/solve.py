"""`gridway solve`: a maze in, its cheapest route out."""

from typing import Annotated, Any

import typer

from gridway.cli.messages import NEGATIVE_FINDING, blaming, open_text
from gridway.cli.options import read_cell, read_legend
from gridway.cli.report import print_json, print_result
from gridway.core.errors import ArgumentError
from gridway.core.moves import NAMES, Moves
from gridway.formats.lines import collect_rows, numbered_lines
from gridway.puzzle.maze import Maze


def solve(
    file: Annotated[str, typer.Argument(metavar="FILE", help="The maze; - is standard input.")],
    moves: Annotated[str | None, typer.Option(metavar="NAME", help=f"One of {', '.join(NAMES)}.")] = None,
    start: Annotated[list[str] | None, typer.Option(metavar="ROW,COL", help="Start here, not at S.")] = None,
    goal: Annotated[list[str] | None, typer.Option(metavar="ROW,COL", help="End here, not at E.")] = None,
    legend: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=CHARS", help="What characters mean, like wall=1.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Find a maze's shortest route, and draw it.

    By default S is the start, E the exit and L a lever to pull first; # and X are walls; and . O - and space
    are floor. Rows and columns count from 0. --start, --goal and --legend may be repeated.

    \b
    Examples:
      gridway solve maze.txt
      gridway solve maze.txt --moves knight --json
      gridway solve bits.txt --legend wall=1 --start 0,0 --goal 4,7
    """
    rules: dict[str, Any] = {}
    if moves is not None:
        rules["moves"] = Moves.named(moves).name
    if start:
        rules["start"] = [read_cell(cell, "--start") for cell in start]
    if goal:
        rules["exits"] = [read_cell(cell, "--goal") for cell in goal]
    meanings = read_legend(legend or [])

    with blaming(file):
        with open_text(file) as stream:
            rows = [row for _, row in collect_rows(numbered_lines(stream))]
        maze = Maze.parse(rows, meanings, **rules)
        if maze.start is None:
            raise ArgumentError("the maze has no start; mark one with S, or pass --start ROW,COL")
        path = maze.solve()
        reason = None if path else maze.why_unsolvable()
    if as_json:
        print_json(file, path, reason)
    else:
        print_result(maze, path, reason)
    if path is None:
        print(end="", flush=True)
        raise typer.Exit(NEGATIVE_FINDING)
