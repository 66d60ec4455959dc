"""Inputs for the maze runner: maps of 1 to 100 a side, with `.` for open ground unless another is asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations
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
from gridway.problems._inputs.misreadings import MAZE_MISREADINGS
from gridway.problems._inputs.shrinkers import plan_shrinkers
from gridway.problems._problem import Cell, Dialect, Geometry, Problem
from gridway.problems._suite import MAX_CASES, Named, Suite
from gridway.problems.runner import answers
from gridway.puzzle.maze import Maze

MIN_SIDE = 1

_random_case = partial(random_plan, least_side=MIN_SIDE, small_side=4, marks=2)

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


def _rows(plan: MazeCase, floor: str = ".") -> list[str]:
    return plan.rows(floor, wall="#")


def _write(cases: Sequence[MazeCase], floor: str = ".") -> str:
    lines = [line for plan in cases for line in [f"{plan.height} {plan.width}", *_rows(plan, floor)]]
    return "\n".join([str(len(cases)), *lines, ""])


def _picked() -> Iterator[Named[MazeCase]]:
    yield "smallest", (drawn("SE"),)
    yield "smallest-tall", (drawn("S E"),)
    yield "sample", tuple(map(drawn, _SAMPLE))
    for name, text in _SHAPES.items():
        yield from both_ways(name, drawn(text))
    yield "diagonal-gap", (drawn("S# #E"),)
    yield "same-case-twice", (drawn("S.E"),) * 2
    yield "route-then-none", tuple(map(drawn, ["S.E", "S#E", "E.S"]))
    yield "large-then-small", tuple(map(drawn, ["S.. ... ..E", "S#E", "S # E"]))
    for height, width in (2, 2), (2, 3), (3, 2):
        cells = [(row, col) for row in range(height) for col in range(width)]
        yield f"every-pair-{height}x{width}", tuple(MazeCase(height, width, ends) for ends in permutations(cells, 2))
    random = Random(0)
    for number in range(1, 5):
        tiny = (plan for _ in range(2 * MAX_CASES) if (plan := _random_case(random, 0)).size <= 12)
        yield f"many-tiny-{number}", tuple(tiny)[:MAX_CASES]
    for side in 5, 8, 12, 20, 40, MAX_SIDE:
        yield f"no-walls-{side}", (open_ground(side, side),)
    for side in 8, MAX_SIDE:
        yield f"exit-shut-in-{side}", (shut_out(side, side),)
    for side in 15, 25, 50:
        yield f"serpentine-{side}", (serpentine(side, side),)
    yield from both_ways("corridor", open_ground(1, MAX_SIDE))
    yield from both_ways("two-lanes", open_ground(2, MAX_SIDE).reversed())
    # In an array that is too narrow, the end of one row is overwritten by the start of the next.
    yield from both_ways("two-lanes-across", MazeCase(2, MAX_SIDE, ((1, 0), (0, MAX_SIDE - 1))))
    yield from both_ways("longest-serpentine", serpentine(MAX_SIDE, MAX_SIDE))
    largest, last = open_ground(MAX_SIDE, MAX_SIDE), MAX_SIDE - 1
    yield "no-walls-backward", (largest.reversed(),)
    yield "no-walls-across", (largest._replace(marks=((0, last), (last, 0))),)
    yield "from-the-middle", (largest._replace(marks=((last // 2, last // 2), (last, last))),)
    yield "all-walls", (solid(MAX_SIDE, MAX_SIDE, largest.marks),)
    yield "several-largest", (serpentine(MAX_SIDE, MAX_SIDE).reversed(), shut_out(MAX_SIDE, MAX_SIDE), largest)


def _build(height: int, width: int, ends: tuple[Cell, ...], walls: frozenset[Cell]) -> MazeCase | None:
    return MazeCase(height, width, ends, walls) if max(height, width) <= MAX_SIDE else None


_DASHES = Dialect(
    probe=(drawn("S.E"),),
    is_suspected=lambda verdict, output: verdict in ("WA", "RE"),
    adapt=lambda usual: replace(
        usual, suite=replace(usual.suite, write=partial(_write, floor="-")), arguments=lambda plan: [_rows(plan, "-")]
    ),
    note="the solution takes - for open ground, and not the usual dot, so the inputs use -",
    must_pass=True,
    suits_functions=True,
)

PROBLEM = Problem(
    answers,
    Suite(_picked, _random_case, _write),
    shrinkers=plan_shrinkers(MIN_SIDE),
    tiny=9,
    parameters=("rows",),
    arguments=lambda plan: [_rows(plan)],
    maze=lambda plan: Maze.parse(_rows(plan)),
    dialects=[_DASHES],
    geometry=Geometry(lambda plan: (plan.height, plan.width), _build, MazeCase.turned),
    misreadings=MAZE_MISREADINGS,
)
