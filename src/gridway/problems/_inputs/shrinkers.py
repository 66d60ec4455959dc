"""Ways to make a maze simpler that keep it valid. Each offers its boldest candidates first.

Every candidate is strictly simpler than its maze: by cells, then walls, then the places of the marks.
So shrinking ends.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise, product

from gridway.problems._inputs.maze_cases import MazeCase
from gridway.problems._problem import Cell, spans

# Up to this many cells, it is cheap to try every place for a mark or a cut.
FEW_CELLS = 64
_NOTHING = range(0)


def plan_shrinkers(least_side: int) -> list[Callable[[MazeCase], Iterator[MazeCase]]]:
    """The ways for a maze whose sides must stay at least `least_side`."""
    cuts = [partial(way, least_side) for way in (_fewer_rows, _fewer_columns, _fewer_of_both)]
    return [*cuts, _fewer_walls, nearer_marks]


def _fewer_rows(least_side: int, plan: MazeCase) -> Iterator[MazeCase]:
    for rows in spans(plan.height, plan.height - least_side):
        yield from cut(plan, rows, _NOTHING)


def _fewer_columns(least_side: int, plan: MazeCase) -> Iterator[MazeCase]:
    for cols in spans(plan.width, plan.width - least_side):
        yield from cut(plan, _NOTHING, cols)


def _fewer_of_both(least_side: int, plan: MazeCase) -> Iterator[MazeCase]:
    """Delete a row and a column at once, for faults that depend on the maze's proportions."""
    if plan.size <= FEW_CELLS and min(plan.height, plan.width) > least_side:
        for row, col in product(range(plan.height), range(plan.width)):
            yield from cut(plan, range(row, row + 1), range(col, col + 1))


def cut(plan: MazeCase, rows: range, cols: range) -> Iterator[MazeCase]:
    """Delete rows and columns, if that leaves room for the marks. A mark on them moves to the nearest cell."""
    height, width = plan.height - len(rows), plan.width - len(cols)
    if height * width < len(plan.marks):
        return

    def moved(cell: Cell) -> Cell:
        return min(_closed_up(cell[0], rows), height - 1), min(_closed_up(cell[1], cols), width - 1)

    marks: list[Cell] = []
    reach = max(2, len(plan.marks) - 1)
    for row, col in map(moved, plan.marks):
        around = product(
            range(height)[max(row - reach, 0) : row + reach + 1], range(width)[max(col - reach, 0) : col + reach + 1]
        )
        marks.append(min((cell for cell in around if cell not in marks), key=partial(_apart, (row, col))))
    walls = frozenset(moved(cell) for cell in plan.walls if cell[0] not in rows and cell[1] not in cols)
    yield MazeCase(height, width, tuple(marks), walls - set(marks))


def _closed_up(index: int, gap: range) -> int:
    return index if index < gap.start else max(gap.start, index - len(gap))


def _fewer_walls(plan: MazeCase) -> Iterator[MazeCase]:
    walls = sorted(plan.walls)
    for span in spans(len(walls), len(walls)):
        yield plan._replace(walls=plan.walls.difference(walls[span.start : span.stop]))


def nearer_marks(plan: MazeCase) -> Iterator[MazeCase]:
    """Move a mark toward the others, or else toward the top left, which frees rows and columns to delete."""
    for index, mark in enumerate(plan.marks):
        options = [(*plan.marks[:index], cell, *plan.marks[index + 1 :]) for cell in _places(plan, mark)]
        for marks in sorted(options, key=_spread):
            if _spread(marks) < _spread(plan.marks):
                yield plan._replace(marks=marks, walls=plan.walls - set(marks))


def _places(plan: MazeCase, mark: Cell) -> Iterator[Cell]:
    if plan.size <= FEW_CELLS:
        cells = list(product(range(plan.height), range(plan.width)))
    else:
        jumps = [sign * 2**power for power in range(7) for sign in (-1, 1)]
        cells = [(mark[0] + jump, mark[1]) for jump in jumps] + [(mark[0], mark[1] + jump) for jump in jumps]
    return (
        cell for cell in cells if 0 <= cell[0] < plan.height and 0 <= cell[1] < plan.width and cell not in plan.marks
    )


def _spread(marks: tuple[Cell, ...]) -> tuple[int, tuple[Cell, ...]]:
    return sum(_apart(*leg) for leg in pairwise(marks)), marks


def _apart(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
