"""The knight's journey, with many boards an input."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gridway.problems._chess import END_OF_BOARDS
from gridway.problems._inputs import knight
from gridway.problems._inputs.knight import SAMPLE, Journey, read_journey, single_boards
from gridway.problems._suite import MAX_CASES, Named, Suite
from gridway.problems.knight_boards import answers, sentence


def _picked_boards() -> Iterator[Named[Journey]]:
    singles = list(single_boards())
    yield from singles
    yield "sample", tuple(SAMPLE)
    yield "same-board-twice", (read_journey("a1 h8"),) * 2
    yield "blocked-then-open", (read_journey("a1 h8 b3 c2"), read_journey("a1 h8"))
    yield "many-boards", tuple(cases[0] for _, cases in reversed(singles))[:MAX_CASES]


def _write_boards(cases: Sequence[Journey]) -> str:
    boards = (f"{len(blocked)}\n{' '.join(blocked)}\n{start} {goal}\n" for start, goal, blocked in cases)
    return f"{''.join(boards)}{END_OF_BOARDS}\n"


_SUITE = Suite(_picked_boards, knight.PROBLEM.suite.random_case, _write_boards)
PROBLEM = replace(knight.PROBLEM, judge=answers, suite=_SUITE, answer_line=sentence)
