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
@click.argument("file", default="-", help="The input; - is standard input, the default.")
def judge(problem: str, file: str) -> None:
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
    # Whoever writes to a pipe may wait for each answer.
    is_awaited = not os.path.isfile(0 if file == "-" else file)
    for answer in _answers(problem, file):
        print(answer, flush=is_awaited)


def _answers(name: str, file: str) -> Iterator[str]:
    """Kept apart from the printing, so that a failed write is not blamed on the input."""
    judge = judge_of(name)
    with blaming(file), open_text(file) as stream:
        if stream.isatty():
            print(f"Type or paste the input, and end it with {END_OF_INPUT}.", file=sys.stderr)
        yield from judge(LineReader(stream), partial(warn, file=file))
