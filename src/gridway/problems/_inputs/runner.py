"""Inputs for the runner problem: maps with 1 to 100 cells per side. The floor is `.` by default."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations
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
from gridway.problems._inputs.mistakes import MAZE_MISTAKES
from gridway.problems._inputs.shrinkers import maze_shrinkers
from gridway.problems._problem import Cell, InputVariant, MapGeometry, Problem
from gridway.problems._suite import MAX_CASES, NamedInput, Suite
from gridway.problems.runner import answers
from gridway.puzzle.maze import Maze

MIN_SIDE = 1

_random_case = partial(random_maze, min_side=MIN_SIDE, small_side=4, marks=2)

_SAMPLE = (
    "#### #S## #.E# ####",
    "##### #.S.# #.#.# #..## ##.E# #####",
    "#### #S## ##E# ####",
    "######## #.....## #.##...# #..#.#.# #S#..E.# ########",
)
_SHAPES = {
    "backward": "ES",
    "no-route": "S#E",
    "no-route-backward": "E#S",
    "ends-of-a-row": "S..E",
    "detour": "S#E ...",
    "detour-backward": "... E#S",
    "rows-do-not-join": ".#S E#.",
    "two-ways-round": ".S.. .##. ..E.",
    "away-from-the-exit": "...# .#S# .##E ....",
}


def _rows(maze: MazeCase, floor: str = ".") -> list[str]:
    return maze.rows(floor, wall="#")


def _write(cases: Sequence[MazeCase], floor: str = ".") -> str:
    lines = [line for maze in cases for line in [f"{maze.height} {maze.width}", *_rows(maze, floor)]]
    return "\n".join([str(len(cases)), *lines, ""])


def _fixed_inputs() -> Iterator[NamedInput[MazeCase]]:
    yield "smallest", (parse_maze("SE"),)
    yield "smallest-tall", (parse_maze("S E"),)
    yield "sample", tuple(map(parse_maze, _SAMPLE))
    for name, text in _SHAPES.items():
        yield from wide_and_tall(name, parse_maze(text))
    yield "diagonal-gap", (parse_maze("S# #E"),)
    yield "same-case-twice", (parse_maze("S.E"),) * 2
    yield "route-then-none", tuple(map(parse_maze, ["S.E", "S#E", "E.S"]))
    yield "large-then-small", tuple(map(parse_maze, ["S.. ... ..E", "S#E", "S # E"]))
    for height, width in (2, 2), (2, 3), (3, 2):
        cells = [(row, col) for row in range(height) for col in range(width)]
        yield (
            f"every-pair-{height}x{width}",
            tuple(MazeCase(height, width, endpoints) for endpoints in permutations(cells, 2)),
        )
    random = Random(0)
    for number in range(1, 5):
        tiny = (maze for _ in range(2 * MAX_CASES) if (maze := _random_case(random, 0)).size <= 12)
        yield f"many-tiny-{number}", tuple(tiny)[:MAX_CASES]
    for side in 5, 8, 12, 20, 40, MAX_SIDE:
        yield f"no-walls-{side}", (open_maze(side, side),)
    for side in 8, MAX_SIDE:
        yield f"exit-shut-in-{side}", (blocked_exit(side, side),)
    for side in 15, 25, 50:
        yield f"serpentine-{side}", (serpentine(side, side),)
    yield from wide_and_tall("corridor", open_maze(1, MAX_SIDE))
    yield from wide_and_tall("two-lanes", open_maze(2, MAX_SIDE).reversed())
    # In an array that is too narrow, the end of one row is overwritten by the start of the next.
    yield from wide_and_tall("two-lanes-across", MazeCase(2, MAX_SIDE, ((1, 0), (0, MAX_SIDE - 1))))
    yield from wide_and_tall("longest-serpentine", serpentine(MAX_SIDE, MAX_SIDE))
    largest, last = open_maze(MAX_SIDE, MAX_SIDE), MAX_SIDE - 1
    yield "no-walls-backward", (largest.reversed(),)
    yield "no-walls-across", (largest._replace(marks=((0, last), (last, 0))),)
    yield "from-the-middle", (largest._replace(marks=((last // 2, last // 2), (last, last))),)
    yield "all-walls", (all_walls(MAX_SIDE, MAX_SIDE, largest.marks),)
    yield "several-largest", (serpentine(MAX_SIDE, MAX_SIDE).reversed(), blocked_exit(MAX_SIDE, MAX_SIDE), largest)


def _build(height: int, width: int, endpoints: tuple[Cell, ...], walls: frozenset[Cell]) -> MazeCase | None:
    return MazeCase(height, width, endpoints, walls) if max(height, width) <= MAX_SIDE else None


_DASHES = InputVariant(
    probe=(parse_maze("S.E"),),
    is_suspected=lambda verdict, output: verdict in ("WA", "RE"),
    adapt=lambda usual: replace(
        usual, suite=replace(usual.suite, write=partial(_write, floor="-")), arguments=lambda maze: [_rows(maze, "-")]
    ),
    note="the solution expects - for floor instead of a dot, so the inputs use -",
    must_pass=True,
    applies_to_functions=True,
)

PROBLEM = Problem(
    answers,
    Suite(_fixed_inputs, _random_case, _write),
    shrinkers=maze_shrinkers(MIN_SIDE),
    tiny=9,
    parameters=("rows",),
    arguments=lambda maze: [_rows(maze)],
    maze=lambda maze: Maze.parse(_rows(maze)),
    variants=[_DASHES],
    geometry=MapGeometry(lambda maze: (maze.height, maze.width), _build, MazeCase.transformed),
    mistakes=MAZE_MISTAKES,
)
