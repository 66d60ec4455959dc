"""Fixed and random mazes that the runner and lever problems share."""

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from gridway.grid.grid import Grid
from gridway.problems._problem import Cell

MAX_SIDE = 100


class MazeCase(NamedTuple):
    """A maze, independent of the characters that a problem uses for it.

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
        """Return the rows as text."""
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

    def transformed(self, move: Callable[[int, int], Cell], height: int, width: int) -> "MazeCase":
        """Return a maze of the given size with each cell moved by `move`. The remaining cells are walls."""
        floor = {move(*cell) for cell in np.ndindex(self.height, self.width) if cell not in self.walls}
        marks = tuple(move(*mark) for mark in self.marks)
        return MazeCase(height, width, marks, all_walls(height, width, marks).walls - floor)

    def reversed(self) -> "MazeCase":
        """Return the same maze with the marks in reverse order."""
        return self._replace(marks=self.marks[::-1])


def parse_maze(text: str) -> MazeCase:
    """Parse rows that are separated by spaces. They may use the characters of either problem."""
    rows = text.split()
    cells = {(row, col): character for row, line in enumerate(rows) for col, character in enumerate(line)}
    marks = tuple(cell for letter in "SLE" for cell in cells if cells[cell] == letter)
    return MazeCase(len(rows), len(rows[0]), marks, frozenset(cell for cell in cells if cells[cell] in "#X"))


def open_maze(height: int, width: int) -> MazeCase:
    """Return a maze with no walls, and with the start and exit in opposite corners."""
    return MazeCase(height, width, ((0, 0), (height - 1, width - 1)))


def blocked_exit(height: int, width: int) -> MazeCase:
    """Return an open maze whose exit is walled in, so that a search must visit every cell."""
    return open_maze(height, width)._replace(walls=frozenset({(height - 2, width - 1), (height - 1, width - 2)}))


def serpentine(height: int, width: int) -> MazeCase:
    """Return a maze with one corridor that winds back and forth from the start to the exit."""
    gaps = {(row, width - 1 if row % 4 == 1 else 0) for row in range(1, height, 2)}
    walls = frozenset((row, col) for row in range(1, height, 2) for col in range(width)) - gaps
    return MazeCase(height, width, ((0, 0), (height - 1, width - 1 if height % 4 in (1, 2) else 0)), walls)


def all_walls(height: int, width: int, marks: tuple[Cell, ...]) -> MazeCase:
    """Return a maze with a wall on every cell except the marks."""
    return MazeCase(height, width, marks, frozenset(np.ndindex(height, width)) - set(marks))


def wide_and_tall(name: str, maze: MazeCase) -> Iterator[tuple[str, tuple[MazeCase]]]:
    """Yield a wide maze and its transpose as two inputs."""
    yield f"{name}-wide", (maze,)
    yield f"{name}-tall", (maze.transposed(),)


def random_maze(random: Random, scale: float, *, min_side: int, small_side: int, marks: int) -> MazeCase:
    """Make a maze whose sides reach `small_side` at a scale of 0, and the limit at 1."""
    max_side = small_side + round(scale * (MAX_SIDE - small_side))
    height = width = 0
    while height * width < marks:
        height, width = (max_side if random.random() < 0.25 else random.randint(min_side, max_side) for _ in range(2))
    return maze_of_size(random, height, width, marks)


def maze_of_size(random: Random, height: int, width: int, marks: int) -> MazeCase:
    cells = [(row, col) for row in range(height) for col in range(width)]
    places = tuple(random.sample(cells, marks))
    walls = _bars(random, height, width) if random.random() < 0.3 else _noise(random, cells)
    maze = MazeCase(height, width, places, frozenset(walls) - set(places))
    return _move_marks_apart(maze, random) if random.random() < 0.6 else maze


def _noise(random: Random, cells: list[Cell]) -> Iterable[Cell]:
    # Near a density of 0.4 (the percolation threshold), the floor is barely connected and routes are longest.
    density = random.choice([0.05, 0.15, 0.25, 0.3, 0.35, 0.4, 0.5])
    return [cell for cell in cells if random.random() < density]


def _bars(random: Random, height: int, width: int) -> Iterator[Cell]:
    """Yield the cells of straight walls, which trap a greedy search."""
    for _ in range(random.randint(1, (height + width) // 2)):
        row, col = random.randrange(height), random.randrange(width)
        if random.random() < 0.5:
            yield from ((row, other) for other in _span(random, width))
        else:
            yield from ((other, col) for other in _span(random, height))


def _span(random: Random, length: int) -> range:
    first = random.randrange(length)
    return range(first, random.randint(first + 1, length))


def _move_marks_apart(maze: MazeCase, random: Random) -> MazeCase:
    """Move each mark after the first to a distant reachable cell. Random cells give short routes or none."""
    grid, marks = maze.grid(), [maze.marks[0]]
    for _ in maze.marks[1:]:
        distance = grid.field(marks[-1]).distance.copy()
        distance[np.isinf(distance)] = 0
        distance[tuple(np.transpose(marks))] = 0
        if not distance.any():
            return maze
        row, col = random.choice(np.argwhere(distance > 0.6 * distance.max()).tolist())
        marks.append((row, col))
    return maze._replace(marks=tuple(marks))
