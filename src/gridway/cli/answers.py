"""The work of `gridway judge`, kept free of Typer so that the entry point can go straight to it."""

import sys
from collections.abc import Iterator
from functools import partial

from gridway.cli.messages import blaming, open_text, warn
from gridway.problems.registry import judge_of
from gridway.puzzle.text.lines import numbered_lines


def print_answers(problem: str, file: str = "-") -> None:
    """Print each answer as soon as it is found."""
    for answer in _answers(problem, file):
        print(answer, flush=True)


def _answers(name: str, file: str) -> Iterator[str]:
    """Kept apart from the printing, so that a failed write is not blamed on the input."""
    judge = judge_of(name)
    with blaming(file), open_text(file) as stream:
        if stream.isatty():
            print("Type or paste the input, and end it with Ctrl-D.", file=sys.stderr)
        yield from judge(numbered_lines(stream), partial(warn, file=file))
