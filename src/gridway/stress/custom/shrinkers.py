"""Shrinkers for a board. They extend those of `problems._inputs.shrinkers` to other cells and to numbers.

Every candidate keeps the shape, and is strictly simpler than its board: first by size, then by cells, positions of
the marks and numbers. So shrinking always ends.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from gridway.problems._inputs.maze_cases import MazeCase
from gridway.problems._inputs.shrinkers import SIZE_SHRINKERS, SizeRules, cut, nearer_marks
from gridway.problems._problem import Cell, spans
from gridway.stress.custom.shape import Board, Shape


def board_shrinkers(shape: Shape) -> list[Callable[[Board], Iterator[Board]]]:
    rules = SizeRules(partial(_cut, shape), shape.sides("rows")[0], shape.sides("columns")[0], shape.layout.is_square)
    return [*(partial(each, rules) for each in SIZE_SHRINKERS), *(partial(each, shape) for each in _CONTENT_SHRINKERS)]


def _cut(shape: Shape, board: Board, rows: range, cols: range) -> Iterator[Board]:
    if shape.allows(board.height - len(rows), board.width - len(cols)):
        kept = board.cells[: rows.start] + board.cells[rows.stop :]
        cells = [row[: cols.start] + row[cols.stop :] for row in kept]
        for maze in cut(MazeCase(board.height, board.width, board.marks), rows, cols):
            yield shape.board(cells, maze.marks, board.numbers)


def _plainer_cells(shape: Shape, board: Board) -> Iterator[Board]:
    places = _not_floor(shape, board)
    for span in spans(len(places), len(places)):
        yield _changed(shape, board, dict.fromkeys(places[span.start : span.stop], shape.floor))


def _lower_cells(shape: Shape, board: Board) -> Iterator[Board]:
    """Turn a special cell into a wall. Lower numeric cells all at once, keeping their order, and then one by one."""
    values = {(row, col): board.cells[row][col] for row, col in _not_floor(shape, board)}
    if shape.symbols:
        yield from (_changed(shape, board, {place: shape.wall}) for place in values if values[place] != shape.wall)
    elif values:
        low = int(shape.floor)
        ranks = {value: str(low + rank) for rank, value in enumerate(sorted(set(values.values()), key=int), 1)}
        if any(value != rank for value, rank in ranks.items()):
            yield _changed(shape, board, {place: ranks[value] for place, value in values.items()})
        yield _changed(shape, board, {place: str((low + int(value)) // 2) for place, value in values.items()})
        for place, value in values.items():
            yield from (_changed(shape, board, {place: str(lower)}) for lower in _below(int(value), low))


def _lower_numbers(shape: Shape, board: Board) -> Iterator[Board]:
    for index, (low, _) in enumerate(shape.number_ranges(board.height, board.width)):
        for lower in _below(board.numbers[index], low):
            lowered = shape.board(
                board.cells, board.marks, (*board.numbers[:index], lower, *board.numbers[index + 1 :])
            )
            if lowered.numbers != board.numbers:  # A position cannot move onto the border, so it may be unchanged.
                yield lowered


def _nearer_marks(shape: Shape, board: Board) -> Iterator[Board]:
    fixed = shape.fixed_cells(board.height, board.width)
    for maze in nearer_marks(MazeCase(board.height, board.width, board.marks)):
        if fixed.isdisjoint(maze.marks):
            yield shape.board(board.cells, maze.marks, board.numbers)


def _below(value: int, low: int) -> Iterator[int]:
    """Yield `low`, and then values that halve the remaining distance to `value`."""
    return (value - ((value - low) >> halvings) for halvings in range((value - low).bit_length()))


def _not_floor(shape: Shape, board: Board) -> list[Cell]:
    fixed, floor = shape.fixed_cells(board.height, board.width), shape.floor
    places = product(range(board.height), range(board.width))
    return [(row, col) for row, col in places if board.cells[row][col] != floor and (row, col) not in fixed]


def _changed(shape: Shape, board: Board, changes: dict[Cell, str]) -> Board:
    cells = [list(row) for row in board.cells]
    for (row, col), cell in changes.items():
        cells[row][col] = cell
    return shape.board(cells, board.marks, board.numbers)


_CONTENT_SHRINKERS = _plainer_cells, _lower_numbers, _nearer_marks, _lower_cells
SHRINKER_COUNT = len(SIZE_SHRINKERS) + len(_CONTENT_SHRINKERS)
