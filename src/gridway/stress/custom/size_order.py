"""Runs the reference to find whether rows or columns come first, which square samples cannot show."""

from collections.abc import Callable, Sequence
from random import Random

from gridway.stress.custom.boards import small_non_square_boards
from gridway.stress.custom.shape import Board, Shape

# Returns a program's output for an input, or None if the program fails.
Answer = Callable[[str], list[str] | None]


def confirmed_order(shapes: Sequence[Shape], reference: Answer, solution: Answer | None) -> Shape | None:
    """Return which of two shapes, differing only in the order of sizes, the reference reads. Return None if unclear.

    A maze padded with walls to a square is written the same in both orders, and in most problems has the same
    answer. So the correct order is the only one that gives that answer for every maze. If the order affects neither
    program, either is fine. That cannot be checked without a `solution`, as when writing a test set.
    """
    if len({*shapes[0].sides("rows"), *shapes[0].sides("columns")}) == 1:
        return shapes[0]  # Every grid will be square.
    boards = small_non_square_boards(shapes[0], Random(0))

    def answers(program: Answer, shape: Shape) -> list[list[str] | None]:
        return [program(shape.write([board])) for board in boards]

    first, second = (answers(reference, shape) for shape in shapes)
    if first == second:
        is_irrelevant = solution and any(first) and answers(solution, shapes[0]) == answers(solution, shapes[1])
        return shapes[0] if is_irrelevant else None
    padded = [reference(shapes[0].write([_padded(shapes[0], board)])) for board in boards]
    if not any(padded):
        return None
    return shapes[0] if first == padded else shapes[1] if second == padded else None


def _padded(shape: Shape, board: Board) -> Board:
    side = max(board.height, board.width)
    rows = [*board.cells, *[()] * (side - board.height)]
    return board._replace(cells=tuple((*row, *[shape.wall] * (side - len(row))) for row in rows))
