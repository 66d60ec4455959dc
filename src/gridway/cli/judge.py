"""`gridway judge`: contest input to contest output."""

from typing import Annotated

import typer

from gridway.cli.answers import print_answers
from gridway.problems.registry import PROBLEMS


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
    print_answers(problem, file)
