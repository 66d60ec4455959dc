"""Finding whether rows or columns come first, which square samples cannot show, by running the reference."""

from collections.abc import Callable, Sequence
from random import Random

from gridway.stress.custom.boards import small_oblong_boards
from gridway.stress.custom.shape import Board, Shape

# A program's output for an input, or None if it fails.
Answer = Callable[[str], list[str] | None]


def confirmed_order(shapes: Sequence[Shape], reference: Answer, solution: Answer | None) -> Shape | None:
    """The one of two shapes, alike but for the order of their sizes, that the reference reads. None if that is unclear.

    A maze padded with walls to a square is written the same in both orders, and in most problems has the same answer.
    So the right order is the only one that gives that answer for every maze. If neither program is affected by the
    order, either will do. With no `solution`, as for a test set, some other program may be affected.
    """
    if len({*shapes[0].sides("rows"), *shapes[0].sides("columns")}) == 1:
        return shapes[0]  # Every grid will be square.
    boards = small_oblong_boards(shapes[0], Random(0))

    def answers(program: Answer, shape: Shape) -> list[list[str] | None]:
        return [program(shape.write([board])) for board in boards]

    first, second = (answers(reference, shape) for shape in shapes)
    if first == second:
        is_immaterial = solution and any(first) and answers(solution, shapes[0]) == answers(solution, shapes[1])
        return shapes[0] if is_immaterial else None
    padded = [reference(shapes[0].write([_padded(shapes[0], board)])) for board in boards]
    if not any(padded):
        return None
    return shapes[0] if first == padded else shapes[1] if second == padded else None


def _padded(shape: Shape, board: Board) -> Board:
    side = max(board.height, board.width)
    rows = [*board.cells, *[()] * (side - board.height)]
    return board._replace(cells=tuple((*row, *[shape.wall] * (side - len(row))) for row in rows))
