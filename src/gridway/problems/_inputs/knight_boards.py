"""Inputs for the knight-boards problem, with several boards each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gridway.problems._chess import END_OF_BOARDS
from gridway.problems._inputs import knight
from gridway.problems._inputs.knight import SAMPLE, KnightCase, parse_case, single_boards
from gridway.problems._suite import MAX_CASES, NamedInput, Suite
from gridway.problems.knight_boards import answers, sentence


def _fixed_inputs() -> Iterator[NamedInput[KnightCase]]:
    singles = list(single_boards())
    yield from singles
    yield "sample", tuple(SAMPLE)
    yield "same-board-twice", (parse_case("a1 h8"),) * 2
    yield "blocked-then-open", (parse_case("a1 h8 b3 c2"), parse_case("a1 h8"))
    yield "many-boards", tuple(cases[0] for _, cases in reversed(singles))[:MAX_CASES]


def _write_boards(cases: Sequence[KnightCase]) -> str:
    boards = (f"{len(blocked)}\n{' '.join(blocked)}\n{start} {goal}\n" for start, goal, blocked in cases)
    return f"{''.join(boards)}{END_OF_BOARDS}\n"


_SUITE = Suite(_fixed_inputs, knight.PROBLEM.suite.random_case, _write_boards)
PROBLEM = replace(knight.PROBLEM, judge=answers, suite=_SUITE, answer_line=sentence)
