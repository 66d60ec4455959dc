"""Shrinkers, which yield simpler versions of a maze that are still valid, with the largest reductions first.

Every candidate is strictly simpler than its maze: first by size, then by walls, then by the positions of the marks.
So shrinking always ends. `stress.custom.shrinkers` adds those that only a user's own problem needs.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise, product
from typing import Any, NamedTuple

from gridway.problems._inputs.maze_cases import MazeCase
from gridway.problems._problem import Cell, spans

# Up to this many cells, it is cheap to try every position for a mark or a cut.
FEW_CELLS = 64
_NOTHING = range(0)


class SizeRules(NamedTuple):
    """The sizes to which a case may shrink, and the function that deletes its rows and columns."""

    cut: Callable[[Any, range, range], Iterator[Any]]
    min_height: int
    min_width: int
    is_square: bool = False


def maze_shrinkers(min_side: int) -> list[Callable[[MazeCase], Iterator[MazeCase]]]:
    """Return the shrinkers for a maze whose sides must stay at least `min_side`."""
    rules = SizeRules(cut, min_side, min_side)
    return [*(partial(shrinker, rules) for shrinker in SIZE_SHRINKERS), _fewer_walls, nearer_marks]


def _fewer_rows(rules: SizeRules, case: Any) -> Iterator[Any]:
    for rows in spans(case.height, case.height - rules.min_height):
        yield from rules.cut(case, rows, rows if rules.is_square else _NOTHING)


def _fewer_columns(rules: SizeRules, case: Any) -> Iterator[Any]:
    for cols in spans(case.width, case.width - rules.min_width):
        mirrored = range(case.width - cols.stop, case.width - cols.start)
        yield from rules.cut(case, mirrored if rules.is_square else _NOTHING, cols)


def _fewer_of_both(rules: SizeRules, case: Any) -> Iterator[Any]:
    """Delete a row and a column at once, for bugs that depend on the maze's proportions."""
    if case.size <= FEW_CELLS and case.height > rules.min_height and case.width > rules.min_width:
        for row, col in product(range(case.height), range(case.width)):
            yield from rules.cut(case, range(row, row + 1), range(col, col + 1))


# These work on any case that has a height, a width and a size.
SIZE_SHRINKERS = _fewer_rows, _fewer_columns, _fewer_of_both


def cut(maze: MazeCase, rows: range, cols: range) -> Iterator[MazeCase]:
    """Delete rows and columns, if that leaves room for the marks. A mark on them moves to the nearest cell."""
    height, width = maze.height - len(rows), maze.width - len(cols)
    if height * width < len(maze.marks):
        return

    def moved(cell: Cell) -> Cell:
        return min(_index_after_cut(cell[0], rows), height - 1), min(_index_after_cut(cell[1], cols), width - 1)

    marks: list[Cell] = []
    reach = max(2, len(maze.marks) - 1)
    for row, col in map(moved, maze.marks):
        around = product(
            range(height)[max(row - reach, 0) : row + reach + 1], range(width)[max(col - reach, 0) : col + reach + 1]
        )
        marks.append(min((cell for cell in around if cell not in marks), key=partial(_manhattan, (row, col))))
    walls = frozenset(moved(cell) for cell in maze.walls if cell[0] not in rows and cell[1] not in cols)
    yield MazeCase(height, width, tuple(marks), walls - set(marks))


def _index_after_cut(index: int, gap: range) -> int:
    return index if index < gap.start else max(gap.start, index - len(gap))


def _fewer_walls(maze: MazeCase) -> Iterator[MazeCase]:
    walls = sorted(maze.walls)
    for span in spans(len(walls), len(walls)):
        yield maze._replace(walls=maze.walls.difference(walls[span.start : span.stop]))


def nearer_marks(maze: MazeCase) -> Iterator[MazeCase]:
    """Move a mark toward the others, or else toward the top left, so that more rows and columns can be deleted."""
    for index, mark in enumerate(maze.marks):
        options = [(*maze.marks[:index], cell, *maze.marks[index + 1 :]) for cell in _candidate_cells(maze, mark)]
        for marks in sorted(options, key=_mark_order):
            if _mark_order(marks) < _mark_order(maze.marks):
                yield maze._replace(marks=marks, walls=maze.walls - set(marks))


def _candidate_cells(maze: MazeCase, mark: Cell) -> Iterator[Cell]:
    if maze.size <= FEW_CELLS:
        cells = list(product(range(maze.height), range(maze.width)))
    else:
        jumps = [sign * 2**power for power in range(7) for sign in (-1, 1)]
        cells = [(mark[0] + jump, mark[1]) for jump in jumps] + [(mark[0], mark[1] + jump) for jump in jumps]
    return (
        cell for cell in cells if 0 <= cell[0] < maze.height and 0 <= cell[1] < maze.width and cell not in maze.marks
    )


def _mark_order(marks: tuple[Cell, ...]) -> tuple[int, tuple[Cell, ...]]:
    return sum(_manhattan(*leg) for leg in pairwise(marks)), marks


def _manhattan(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
