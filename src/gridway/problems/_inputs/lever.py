"""Inputs for the lever maze: plain rows, 5 to 100 a side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from random import Random

from gridway.problems._inputs.maze_cases import (
    MAX_SIDE,
    MazeCase,
    both_ways,
    drawn,
    open_ground,
    random_plan,
    serpentine,
    shut_out,
    solid,
)
from gridway.problems._inputs.misreadings import LEVER_MISREADINGS
from gridway.problems._inputs.shrinkers import plan_shrinkers
from gridway.problems._problem import Cell, Dialect, Geometry, Problem
from gridway.problems._suite import MAX_CASES, Named, Suite
from gridway.problems.lever import answers
from gridway.puzzle.maze import Maze

MIN_SIDE = 5
SMALLEST = drawn("SLEOO OOOOO OOOOO OOOOO OOOOO")

_random_case = partial(random_plan, least_side=MIN_SIDE, small_side=6, marks=3)

_SQUARES = {
    "sample-1": "SOOOL XXXXO OOOOO OXXXX OOOOE",
    "sample-2": "LOOXS OOOOX OOOOO OOOOO EOOOO",
    "exit-before-lever": "SELOO OOOOO OOOOO OOOOO OOOOO",
    "only-through-the-exit": "SELXO XXXOO OOOOO OOOOO OOOOO",
    "back-over-the-start": "LSEXO XXXOO OOOOO OOOOO OOOOO",
    "lever-shut-in": "SOEOO OOOOO OOOOO OOOOX OOOXL",
    "exit-shut-in": "SOLOO OOOOO OOOOO OOOOX OOOXE",
    "start-and-exit-shut-in": "SEXOO XXOOO OOLOO OOOOO OOOOO",
    "cut-in-two": "SOXOL OOXOO OOXOO OOXOO OOXOE",
    "cut-in-two-across": "OOOLE OOOOO XXXXX OOOOO OOOOS",
    "corners": "EOOOO OOOOO OOOOO OOOOO LOOOS",
    "two-ways-round": "OSOOO OXXXO OXXXE OXXXO OOLOO",
}


def _rows(plan: MazeCase) -> list[str]:
    return plan.rows(floor="O", wall="X")


def _write(cases: Sequence[MazeCase]) -> str:
    return "\n".join("\n".join([*_rows(plan), ""]) for plan in cases)


def _there_and_back(plan: MazeCase) -> MazeCase:
    """Put the lever where the exit was, and the exit beside the start, which nearly doubles the route."""
    return plan._replace(marks=(*plan.marks, (0, 1)))


def _lever_first(plan: MazeCase) -> MazeCase:
    """Put the lever beside the start."""
    start, goal = plan.marks
    return plan._replace(marks=(start, (0, 1), goal))


def _picked() -> Iterator[Named[MazeCase]]:
    yield "smallest", (SMALLEST,)
    for name, text in _SQUARES.items():
        yield name, (drawn(text),)
    yield from both_ways("far-corner", _there_and_back(open_ground(5, 6)))
    yield from both_ways("start-in-far-corner", _lever_first(open_ground(5, 6)).reversed())
    yield from both_ways("winding", _there_and_back(serpentine(5, 6)))
    yield "same-case-twice", (SMALLEST,) * 2
    yield "several-cases", tuple(map(drawn, _SQUARES.values()))
    yield "large-then-small", (_there_and_back(open_ground(6, 6)), drawn(_SQUARES["exit-shut-in"]))
    random = Random(0)
    for number in range(1, 4):
        yield f"many-tiny-{number}", tuple(_random_case(random, 0) for _ in range(MAX_CASES))
    for side in 8, 12, 20, 40, MAX_SIDE:
        yield f"no-walls-{side}", (_there_and_back(open_ground(side, side)),)
    for side in 5, 11, 15, 25, 50:
        yield f"serpentine-{side}", (_there_and_back(serpentine(side, side)),)
    yield from both_ways("strip", _there_and_back(open_ground(MIN_SIDE, MAX_SIDE)))
    yield from both_ways("strip-across", MazeCase(MIN_SIDE, MAX_SIDE, ((4, 0), (0, MAX_SIDE - 1), (3, MAX_SIDE - 1))))
    yield from both_ways("longest-serpentine", _there_and_back(serpentine(MAX_SIDE, MAX_SIDE)))
    largest, shut, last = open_ground(MAX_SIDE, MAX_SIDE), shut_out(MAX_SIDE, MAX_SIDE), MAX_SIDE - 1
    yield "lever-shut-in-largest", (_there_and_back(shut),)
    yield "exit-shut-in-largest", (_lever_first(shut),)
    yield "corners-largest", (largest._replace(marks=((last, last), (0, last), (last, 0))),)
    yield "from-the-middle", (largest._replace(marks=((last // 2, last // 2), (last, last), (0, 0))),)
    yield "all-walls", (solid(MAX_SIDE, MAX_SIDE, _lever_first(largest).marks),)
    yield "several-largest", tuple(map(_lever_first, [serpentine(MAX_SIDE, MAX_SIDE), shut, largest]))


def _build(height: int, width: int, ends: tuple[Cell, ...], walls: frozenset[Cell]) -> MazeCase | None:
    """Put the lever on the floor nearest to the start."""
    if min(height, width) < MIN_SIDE or max(height, width) > MAX_SIDE:
        return None
    (row, col), goal = ends
    floor = (cell for cell in product(range(height), range(width)) if cell not in walls and cell not in ends)
    lever = min(floor, key=lambda cell: abs(cell[0] - row) + abs(cell[1] - col), default=None)
    return lever and MazeCase(height, width, ((row, col), lever, goal), walls)


_ONE_MAZE = Dialect(
    probe=(SMALLEST,) * 2,
    # Given two mazes, a program that reads just one prints one answer, or trips over the blank line first.
    is_suspected=lambda verdict, output: (verdict, len(output.split())) in {("WA", 1), ("RE", 0)},
    adapt=lambda usual: replace(usual, suite=replace(usual.suite, has_many_cases=False)),
    note="the program does not answer two mazes in one input, so each input held one",
)

PROBLEM = Problem(
    answers,
    Suite(_picked, _random_case, _write),
    shrinkers=plan_shrinkers(MIN_SIDE),
    tiny=30,
    parameters=("maps",),
    arguments=lambda plan: [_rows(plan)],
    maze=lambda plan: Maze.parse(_rows(plan)),
    dialects=[_ONE_MAZE],
    geometry=Geometry(lambda plan: (plan.height, plan.width), _build, MazeCase.turned),
    misreadings=LEVER_MISREADINGS,
)
