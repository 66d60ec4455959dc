"""`gridway judge`: contest input to contest output."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Annotated

import typer

from gridway.cli.messages import blaming, open_text, warn
from gridway.formats.lines import numbered_lines
from gridway.problems.registry import PROBLEMS, problem_named


def judge(
    problem: Annotated[str, typer.Argument(metavar="PROBLEM", help=f"One of {', '.join(PROBLEMS)}.")],
    file: Annotated[str, typer.Argument(metavar="FILE", help="The input; - is standard input.")] = "-",
) -> None:
    """Answer a contest problem's input as its judge expects.

    \b
    Problems:
      runner          T, then T cases of N M and N rows of S E . #
      knight          a count, that many blocked squares, the start and the goal
      knight-boards   such cases until a count of -1
      lever           lists of strings of S L E O X, or rows with a blank line between cases

    \b
    Examples:
      gridway judge runner cases.in
      echo '2 b3 c2 a1 h8' | gridway judge knight
      echo '["SOL", "XXO", "EOO"]' | gridway judge lever
    """
    for answer in _answers(problem, file):
        print(answer, flush=True)


def _answers(name: str, file: str) -> Iterator[str]:
    """Kept apart from the printing, so that a failed write is not blamed on the input."""
    problem = problem_named(name)
    with blaming(file), open_text(file) as stream:
        if stream.isatty():
            print("Type or paste the input, and end it with Ctrl-D.", file=sys.stderr)
        yield from problem.answers(numbered_lines(stream), partial(warn, file=file))
