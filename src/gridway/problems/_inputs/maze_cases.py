"""Mazes as the runner and lever problems have them in common: drawn to order, or at random."""

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from gridway.grid.grid import Grid
from gridway.problems._problem import Cell

MAX_SIDE = 100


class MazeCase(NamedTuple):
    """A maze apart from its alphabet.

    Attributes:
        marks: The cells to visit, in order: the start, the lever if there is one, and the exit.
    """

    height: int
    width: int
    marks: tuple[Cell, ...]
    walls: frozenset[Cell] = frozenset()

    @property
    def size(self) -> int:
        return self.height * self.width

    def rows(self, floor: str, wall: str) -> list[str]:
        """Spell the maze in a problem's characters."""
        cells = [[floor] * self.width for _ in range(self.height)]
        for row, col in self.walls:
            cells[row][col] = wall
        for (row, col), letter in zip(self.marks, "SLE" if len(self.marks) == 3 else "SE", strict=True):
            cells[row][col] = letter
        return ["".join(row) for row in cells]

    def grid(self) -> Grid:
        walls = np.zeros((self.height, self.width), bool)
        for cell in self.walls.difference(self.marks):
            walls[cell] = True
        return Grid(walls=walls)

    def transposed(self) -> "MazeCase":
        marks = tuple((col, row) for row, col in self.marks)
        return MazeCase(self.width, self.height, marks, frozenset((col, row) for row, col in self.walls))

    def turned(self, move: Callable[[int, int], Cell], height: int, width: int) -> "MazeCase":
        """With each cell moved, on a map whose other cells are walls."""
        floor = {move(*cell) for cell in np.ndindex(self.height, self.width) if cell not in self.walls}
        marks = tuple(move(*mark) for mark in self.marks)
        return MazeCase(height, width, marks, solid(height, width, marks).walls - floor)

    def reversed(self) -> "MazeCase":
        """The same maze, walked from the exit to the start."""
        return self._replace(marks=self.marks[::-1])


def drawn(text: str) -> MazeCase:
    """Read rows that stand between spaces, in either problem's characters."""
    rows = text.split()
    cells = {(row, col): character for row, line in enumerate(rows) for col, character in enumerate(line)}
    marks = tuple(cell for letter in "SLE" for cell in cells if cells[cell] == letter)
    return MazeCase(len(rows), len(rows[0]), marks, frozenset(cell for cell in cells if cells[cell] in "#X"))


def open_ground(height: int, width: int) -> MazeCase:
    """No walls, from corner to corner."""
    return MazeCase(height, width, ((0, 0), (height - 1, width - 1)))


def shut_out(height: int, width: int) -> MazeCase:
    """Open ground with the exit walled in, so that a search must visit all of it."""
    return open_ground(height, width)._replace(walls=frozenset({(height - 2, width - 1), (height - 1, width - 2)}))


def serpentine(height: int, width: int) -> MazeCase:
    """One corridor to and fro, from end to end."""
    gaps = {(row, width - 1 if row % 4 == 1 else 0) for row in range(1, height, 2)}
    walls = frozenset((row, col) for row in range(1, height, 2) for col in range(width)) - gaps
    return MazeCase(height, width, ((0, 0), (height - 1, width - 1 if height % 4 in (1, 2) else 0)), walls)


def solid(height: int, width: int, marks: tuple[Cell, ...]) -> MazeCase:
    """Walls on every cell but the marks."""
    return MazeCase(height, width, marks, frozenset(np.ndindex(height, width)) - set(marks))


def both_ways(name: str, plan: MazeCase) -> Iterator[tuple[str, tuple[MazeCase]]]:
    """A wide maze and its tall twin, an input each."""
    yield f"{name}-wide", (plan,)
    yield f"{name}-tall", (plan.transposed(),)


def random_plan(random: Random, scale: float, *, least_side: int, small_side: int, marks: int) -> MazeCase:
    """Make a maze whose sides reach `small_side` at a scale of 0, and the limit at 1."""
    most = small_side + round(scale * (MAX_SIDE - small_side))
    height = width = 0
    while height * width < marks:
        height, width = (most if random.random() < 0.25 else random.randint(least_side, most) for _ in range(2))
    return plan_of_size(random, height, width, marks)


def plan_of_size(random: Random, height: int, width: int, marks: int) -> MazeCase:
    cells = [(row, col) for row in range(height) for col in range(width)]
    places = tuple(random.sample(cells, marks))
    walls = _bars(random, height, width) if random.random() < 0.3 else _noise(random, cells)
    plan = MazeCase(height, width, places, frozenset(walls) - set(places))
    return _spread_out(plan, random) if random.random() < 0.6 else plan


def _noise(random: Random, cells: list[Cell]) -> Iterable[Cell]:
    # Near two walls in five, open ground is about to fall apart and routes wind the most.
    density = random.choice([0.05, 0.15, 0.25, 0.3, 0.35, 0.4, 0.5])
    return [cell for cell in cells if random.random() < density]


def _bars(random: Random, height: int, width: int) -> Iterator[Cell]:
    """Straight walls, which make traps for a search that heads for its goal."""
    for _ in range(random.randint(1, (height + width) // 2)):
        row, col = random.randrange(height), random.randrange(width)
        if random.random() < 0.5:
            yield from ((row, other) for other in _span(random, width))
        else:
            yield from ((other, col) for other in _span(random, height))


def _span(random: Random, length: int) -> range:
    first = random.randrange(length)
    return range(first, random.randint(first + 1, length))


def _spread_out(plan: MazeCase, random: Random) -> MazeCase:
    """Move each later mark to a far cell that can be reached, since chance alone gives short routes or none."""
    grid, marks = plan.grid(), [plan.marks[0]]
    for _ in plan.marks[1:]:
        distance = grid.field(marks[-1]).distance.copy()
        distance[np.isinf(distance)] = 0
        distance[tuple(np.transpose(marks))] = 0
        if not distance.any():
            return plan
        row, col = random.choice(np.argwhere(distance > 0.6 * distance.max()).tolist())
        marks.append((row, col))
    return plan._replace(marks=tuple(marks))
