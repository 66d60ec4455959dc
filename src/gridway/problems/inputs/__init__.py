"""Test inputs for the contest problems. Every one keeps its problem's rules and limits."""

from collections.abc import Iterator
from typing import Any

from gridway.base.errors import FormatError
from gridway.problems.inputs.knight import KNIGHT, KNIGHT_BOARDS
from gridway.problems.inputs.lever import LEVER
from gridway.problems.inputs.runner import RUNNER
from gridway.problems.inputs.suite import Suite
from gridway.problems.registry import judge_of

_SUITES: dict[str, Suite[Any]] = {"runner": RUNNER, "knight": KNIGHT, "knight-boards": KNIGHT_BOARDS, "lever": LEVER}


def suite_of(problem: str) -> Suite[Any]:
    """Look up a problem's inputs, or raise an error that lists the problems."""
    judge_of(problem)
    return _SUITES[problem]


def input_texts(problem: str, seed: int) -> Iterator[tuple[str, str]]:
    """Give short names and inputs without end: the fixed ones from small to the limits, then random ones.

    Examples:
        >>> next(input_texts("runner", seed=0))
        ('smallest', '1\\n1 2\\nSE\\n')
    """
    suite = suite_of(problem)
    return ((name, suite.write(cases)) for name, cases in suite.inputs(seed))


def fixed_count(problem: str) -> int:
    """Count the inputs that come first whatever the seed."""
    return len(suite_of(problem).fixed)


def expected_output(problem: str, text: str) -> str:
    """Answer an input, or raise `FormatError` if it breaks a rule.

    Examples:
        >>> expected_output("lever", "SEL\\n")
        '3\\n'
    """
    answers = judge_of(problem)(enumerate(text.splitlines(), 1), _refuse)
    return "".join(f"{answer}\n" for answer in answers)


def _refuse(fault: FormatError) -> None:
    raise fault
