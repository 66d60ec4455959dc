"""`gridway judge`: contest input to contest output."""

import os
import sys
from collections.abc import Iterator
from functools import partial

import click

from gridway.base.shell import END_OF_INPUT
from gridway.cli.messages import blaming, open_text, warn
from gridway.problems._line_reader import LineReader
from gridway.problems._registry import PROBLEMS, judge_of


@click.command()
@click.argument("problem", help=f"One of {', '.join(PROBLEMS)}.")
@click.argument("file", default="-", help="The input file. The default, -, is standard input.")
def judge(problem: str, file: str) -> None:
    """Read a contest problem's input, and print the output that its judge expects.

    Cases are read and answered one at a time. Input that cannot be read ends the command with exit
    status 2 and a message that names the line. Warnings do not change the exit status. Maps may be
    larger than in the contests.

    runner: the fewest steps from S to E, or -1. The input is a count T and then T cases. Each is a
    line N M and N rows of M characters: . or - for floor, and # for a wall. A case with a missing or
    repeated S or E, another character or a row of the wrong width gives -1 and a warning. Missing or
    extra rows and missing cases are errors. Extra cases are ignored with a warning.

    knight: a knight's fewest moves on an 8x8 board, or -1. The input is a count from 0 to 62, that
    many blocked squares, the start and the goal. Squares are a1 to h8 in upper or lower case,
    separated by white space or commas. A blocked start or goal gives -1 and a warning.

    knight-boards: several knight cases, ended by a count of -1. Each answer is a line such as
    "Board 1: 3 moves" or "Board 2: not reachable".

    lever: the fewest steps from S to the lever L and then to E, or -1. O is floor and X is a wall, in
    upper or lower case. Each maze needs one S, one L, one E and rows of equal width. The input is
    rows with a blank line between cases, or one list of strings per case, pasted from source code.

    \b
    Examples:
      gridway judge runner cases.in
      echo '2 b3 c2 a1 h8' | gridway judge knight
      echo '["SOL", "XXO", "EOO"]' | gridway judge lever
    """
    # A program that writes to a pipe may wait for each answer.
    is_pipe = not os.path.isfile(0 if file == "-" else file)
    for answer in _answers(problem, file):
        print(answer, flush=is_pipe)


def _answers(name: str, file: str) -> Iterator[str]:
    """Yield the answers. The caller prints them, so that a failed write is not reported as an error in the input."""
    judge = judge_of(name)
    with blaming(file), open_text(file) as stream:
        if stream.isatty():
            print(f"Type or paste the input, and end it with {END_OF_INPUT}.", file=sys.stderr)
        yield from judge(LineReader(stream), partial(warn, file=file))
