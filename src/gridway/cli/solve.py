"""`gridway solve`: a maze in, its cheapest route out."""

from typing import Annotated

import typer

from gridway.cli.groups import with_groups
from gridway.cli.messages import NEGATIVE_FINDING, blaming, open_text
from gridway.cli.options import read_count
from gridway.cli.report import print_json, print_result
from gridway.cli.rules import RuleFlags, StatedRules
from gridway.core.errors import ArgumentError, LimitError
from gridway.core.limits import MAX_STATES
from gridway.core.path import Path
from gridway.formats.lines import collect_rows, numbered_lines
from gridway.puzzle.maze import Maze


@with_groups
def solve(
    file: Annotated[str, typer.Argument(metavar="FILE", help="The maze; - is standard input.")],
    rule_flags: RuleFlags,
    max_states: Annotated[
        str, typer.Option(metavar="N", help="The most states to search, at about 20 bytes each.")
    ] = f"{MAX_STATES:,}",
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Find a maze's cheapest route, draw it, and tell what happens on the way.

    By default S is the start, E the exit and L a lever to pull first; # and X are walls; and . O - and space
    are floor. Rows and columns count from 0. All rules work together. --legend and every flag that takes a cell
    may be repeated.

    \b
    Roles for --legend:
      wall=1  floor=_  start=@  exit=X   the plain roles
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
      gridway solve bits.txt --legend wall=1 --start 0,0 --goal 4,7
      gridway solve vault.txt --legend keys=abc --legend doors=ABC
      gridway solve maze.txt --key red=0,3 --door red=4,4 --portal 1,1:6,2
      gridway solve maze.txt --collect 1,1 --collect 5,2 --no-exit
      gridway solve maze.txt --breaks 2 --turn-cost 0.5 --facing east --deadline 40
    """
    rules = StatedRules(rule_flags)
    most_states = read_count(max_states, "--max-states", least=1)
    with blaming(file):
        maze = _read_maze(file, rules)
        path, reason = _answer(maze, most_states)
    if as_json:
        print_json(file, path, reason)
    else:
        print_result(maze, path, reason)
    if path is None:
        print(end="", flush=True)
        raise typer.Exit(NEGATIVE_FINDING)


def _read_maze(file: str, rules: StatedRules) -> Maze:
    with open_text(file) as stream:
        rows = [row for _, row in collect_rows(numbered_lines(stream))]
    maze = rules.added_to(Maze.parse(rows, rules.legend, **rules.keywords))
    if maze.start is None:
        raise ArgumentError("the maze has no start; mark one with S, or pass --start ROW,COL")
    if maze.exits is None and not maze.via and len(maze.collect) == 0:
        raise ArgumentError("--no-exit needs a stop or a cell to collect, and the maze has neither")
    return maze


def _answer(maze: Maze, max_states: int) -> tuple[Path | None, str | None]:
    """The route, or why there is none."""
    try:
        path = maze.solve(max_states)
        return path, None if path else maze.why_unsolvable(max_states)
    except LimitError as error:
        raise LimitError(str(error).replace("max_states", "--max-states").replace("turn_cost", "--turn-cost")) from None
