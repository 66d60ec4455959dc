"""Inputs for the lever problem: plain rows, with 5 to 100 cells per side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from random import Random

from gridway.problems._inputs.maze_cases import (
    MAX_SIDE,
    MazeCase,
    all_walls,
    blocked_exit,
    open_maze,
    parse_maze,
    random_maze,
    serpentine,
    wide_and_tall,
)
from gridway.problems._inputs.mistakes import LEVER_MISTAKES
from gridway.problems._inputs.shrinkers import maze_shrinkers
from gridway.problems._problem import Cell, InputVariant, MapGeometry, Problem
from gridway.problems._suite import MAX_CASES, NamedInput, Suite
from gridway.problems.lever import answers
from gridway.puzzle.maze import Maze

MIN_SIDE = 5
SMALLEST = parse_maze("SLEOO OOOOO OOOOO OOOOO OOOOO")

_random_case = partial(random_maze, min_side=MIN_SIDE, small_side=6, marks=3)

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


def _rows(maze: MazeCase) -> list[str]:
    return maze.rows(floor="O", wall="X")


def _write(cases: Sequence[MazeCase]) -> str:
    return "\n".join("\n".join([*_rows(maze), ""]) for maze in cases)


def _there_and_back(maze: MazeCase) -> MazeCase:
    """Put the lever where the exit was, and the exit beside the start, which nearly doubles the route."""
    return maze._replace(marks=(*maze.marks, (0, 1)))


def _lever_first(maze: MazeCase) -> MazeCase:
    """Put the lever beside the start."""
    start, goal = maze.marks
    return maze._replace(marks=(start, (0, 1), goal))


def _fixed_inputs() -> Iterator[NamedInput[MazeCase]]:
    yield "smallest", (SMALLEST,)
    for name, text in _SQUARES.items():
        yield name, (parse_maze(text),)
    yield from wide_and_tall("far-corner", _there_and_back(open_maze(5, 6)))
    yield from wide_and_tall("start-in-far-corner", _lever_first(open_maze(5, 6)).reversed())
    yield from wide_and_tall("winding", _there_and_back(serpentine(5, 6)))
    yield "same-case-twice", (SMALLEST,) * 2
    yield "several-cases", tuple(map(parse_maze, _SQUARES.values()))
    yield "large-then-small", (_there_and_back(open_maze(6, 6)), parse_maze(_SQUARES["exit-shut-in"]))
    random = Random(0)
    for number in range(1, 4):
        yield f"many-tiny-{number}", tuple(_random_case(random, 0) for _ in range(MAX_CASES))
    for side in 8, 12, 20, 40, MAX_SIDE:
        yield f"no-walls-{side}", (_there_and_back(open_maze(side, side)),)
    for side in 5, 11, 15, 25, 50:
        yield f"serpentine-{side}", (_there_and_back(serpentine(side, side)),)
    yield from wide_and_tall("strip", _there_and_back(open_maze(MIN_SIDE, MAX_SIDE)))
    yield from wide_and_tall(
        "strip-across", MazeCase(MIN_SIDE, MAX_SIDE, ((4, 0), (0, MAX_SIDE - 1), (3, MAX_SIDE - 1)))
    )
    yield from wide_and_tall("longest-serpentine", _there_and_back(serpentine(MAX_SIDE, MAX_SIDE)))
    largest, shut, last = open_maze(MAX_SIDE, MAX_SIDE), blocked_exit(MAX_SIDE, MAX_SIDE), MAX_SIDE - 1
    yield "lever-shut-in-largest", (_there_and_back(shut),)
    yield "exit-shut-in-largest", (_lever_first(shut),)
    yield "corners-largest", (largest._replace(marks=((last, last), (0, last), (last, 0))),)
    yield "from-the-middle", (largest._replace(marks=((last // 2, last // 2), (last, last), (0, 0))),)
    yield "all-walls", (all_walls(MAX_SIDE, MAX_SIDE, _lever_first(largest).marks),)
    yield "several-largest", tuple(map(_lever_first, [serpentine(MAX_SIDE, MAX_SIDE), shut, largest]))


def _build(height: int, width: int, endpoints: tuple[Cell, ...], walls: frozenset[Cell]) -> MazeCase | None:
    """Put the lever on the floor nearest to the start."""
    if min(height, width) < MIN_SIDE or max(height, width) > MAX_SIDE:
        return None
    (row, col), goal = endpoints
    floor = (cell for cell in product(range(height), range(width)) if cell not in walls and cell not in endpoints)
    lever = min(floor, key=lambda cell: abs(cell[0] - row) + abs(cell[1] - col), default=None)
    return lever and MazeCase(height, width, ((row, col), lever, goal), walls)


_ONE_MAZE = InputVariant(
    probe=(SMALLEST,) * 2,
    # Given two mazes, a program that reads only one prints one answer, or crashes on the blank line.
    is_suspected=lambda verdict, output: (verdict, len(output.split())) in {("WA", 1), ("RE", 0)},
    adapt=lambda usual: replace(usual, suite=replace(usual.suite, has_many_cases=False)),
    note="the program does not answer two mazes in one input, so each input had only one maze",
)

PROBLEM = Problem(
    answers,
    Suite(_fixed_inputs, _random_case, _write),
    shrinkers=maze_shrinkers(MIN_SIDE),
    tiny=30,
    parameters=("maps",),
    arguments=lambda maze: [_rows(maze)],
    maze=lambda maze: Maze.parse(_rows(maze)),
    variants=[_ONE_MAZE],
    geometry=MapGeometry(lambda maze: (maze.height, maze.width), _build, MazeCase.transformed),
    mistakes=LEVER_MISTAKES,
)
