"""Pieces and its Solution."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

from gridway._kernels.errors import TooManyStatesError
from gridway._kernels.pieces.search import PieceSearch
from gridway.base.arguments import amount, count
from gridway.base.arrays import Ints
from gridway.base.errors import ArgumentError, LimitError, argument
from gridway.base.limits import MAX_STATES
from gridway.base.wording import cost_text, counted, shape_text
from gridway.grid.grid import Grid, engine_of
from gridway.grid.grid_base import read_limit
from gridway.model.cells import Cell, Cells, cell_at
from gridway.pieces.arguments import (
    ANYWHERE,
    PiecesSetup,
    check_grid,
    read_cells,
    read_fatal,
    read_flag,
    read_goals,
    refuse_shared,
)
from gridway.search.views.move_tables import move_table

Move: TypeAlias = tuple[int | None, tuple[int, ...]]
MAX_NUMBERED_STATES = 2**31 - 2  # The kernel numbers states with 32 bits.


class Pieces:
    """A puzzle in which pieces block each other and push boxes, such as Sokoban or Ricochet Robots.

    It is immutable, and may be shared between threads. The rules for unusual cases are:

    - A slide enters every cell that it crosses, so a hole or a fatal cell on the way takes effect. A slide that never
      stops, on a wrapped row, is forbidden.
    - A sliding piece pushes a box until the box is blocked, and pays `push_cost` for each cell.
    - With `together`, each piece may push one box, also into a cell that another piece has just left. Each push is
      paid for. If pieces fill a wrapped row, none is in front, so all stay.
    - A filled hole is floor, but a fatal cell there stays fatal. The dropped piece keeps that cell in `Solution.cells`.
    - A piece that starts on its own hole has already dropped. It may start on, and leave, any other hole or fatal cell.
    - Boxes treat holes and fatal cells as floor. Extra boxes may end anywhere. With too few, there is no solution.

    Args:
        grid: Any grid on which each move costs 1. It may have wrap, thin walls, and `move_costs` of 1 or inf.
        starts: One cell for each piece.
        goals: For each piece, the cell on which it must end, or None for anywhere. No two may be the same.
        together: Each move moves every piece, the front one first, and a blocked piece stays. Otherwise one piece
            moves at a time.
        slide: A piece keeps moving until it is blocked.
        holes: Goals are holes. A piece that enters its own drops in and fills it. A move that takes a piece into
            another open hole is forbidden.
        fatal: For each piece, cells or None. A move that takes the piece into one is forbidden.
        boxes: The cells of boxes. A piece pushes one box at a time into a free cell.
        targets: Cells that must each hold a box at the end.
        push_cost: The extra cost of pushing a box by one cell.

    Raises:
        ArgumentError: The grid has costs, portals, elevation or moves whose length is not 1, or two items share a cell.

    Example:
        >>> Pieces(Grid(walls=[[0, 0, 0, 0]]), [(0, 0)], boxes=[(0, 1)], targets=[(0, 3)]).solve()
        Solution(cost=2, 2 moves)
    """

    __module__ = "gridway"
    __slots__ = ("__weakref__", "_grid", "_setup")

    def __init__(
        self,
        grid: Grid,
        starts: Cells,
        goals: Cell | Iterable[Cell | None] | None = None,
        together: bool = False,
        slide: bool = False,
        holes: bool = False,
        fatal: Iterable[Cells | None] | None = None,
        boxes: Cells | None = None,
        targets: Cells | None = None,
        push_cost: float = 0,
    ) -> None:
        if not isinstance(grid, Grid):
            raise ArgumentError(f"Pieces needs a Grid first, not {type(grid).__name__}")
        engine = engine_of(grid)
        pieces = read_cells(engine, starts, "start", masks=False)
        if not pieces:
            raise ArgumentError("starts must have a cell for at least one piece")
        check_grid(engine.terrain, len(pieces))
        box_cells = read_cells(engine, boxes, "box")
        refuse_shared(engine, pieces + box_cells, "pieces or boxes")
        self._grid = grid
        self._setup = PiecesSetup(
            pieces,
            read_goals(engine, goals, len(pieces)),
            read_fatal(engine, fatal, len(pieces)),
            box_cells,
            [] if targets is None else sorted(set(read_cells(engine, targets, "target"))),
            read_flag(together, "together"),
            read_flag(slide, "slide"),
            read_flag(holes, "holes"),
            amount(push_cost, "push_cost"),
        )

    @property
    def grid(self) -> Grid:
        """The grid on which the pieces move."""
        return self._grid

    def solve(self, limit: float | None = None, max_states: int = MAX_STATES) -> Solution | None:
        """Return a solution of minimum cost, or None if there is none. Ctrl-C stops the search.

        A stored position takes about 30 bytes if it fits in 128 bits, as eight pieces or boxes do on up to 65,535 open
        cells. Each further 32 bits add 4 bytes. The board's own tables take about 100 bytes per open cell.

        Args:
            limit: The maximum cost of a solution, pushes included. The search goes no further.
            max_states: The maximum number of positions to store. A position of more than 256 bits counts once for each
                256 bits, so this also limits the memory.

        Raises:
            LimitError: The search needs more than `max_states`.
        """
        limit, max_states = read_limit(limit), count(max_states, "max_states", 1)
        try:
            found = search_of(self).solve(limit, min(max_states, MAX_NUMBERED_STATES), self._grid.moves.offsets)
        except TooManyStatesError:
            advice = ("raise ", argument("max_states"), ", or cap the cost with ", argument("limit"))
            raise LimitError(f"the search is past the limit of {counted(max_states, 'state')}", advice=advice) from None
        if found is None:
            return None
        pushes, moves, cells = found
        push_cost = self._setup.push_cost
        cost = len(moves) + pushes * (int(push_cost) if push_cost.is_integer() else push_cost)
        return Solution(self, cost, moves, cells)

    def __reduce__(self) -> tuple[type[Pieces], tuple[Any, ...]]:
        def cells(indices: list[int]) -> list[tuple[int, ...] | None]:
            return [None if index == ANYWHERE else cell_at(index, self._grid.shape) for index in indices]

        starts, goals, fatal, boxes, targets, *flags, push_cost = self._setup
        places = [cells(starts), cells(goals)], [list(map(cells, fatal)), cells(boxes), cells(targets)]
        return Pieces, (self._grid, *places[0], *flags, *places[1], push_cost)

    def __repr__(self) -> str:
        setup, boxes = self._setup, len(self._setup.boxes)
        parts = [shape_text(self._grid.shape), counted(len(setup.starts), "piece")]
        parts += [f"{boxes:,} {'box' if boxes == 1 else 'boxes'}"] if boxes else []
        return f"Pieces({', '.join(parts + [flag for flag in ('together', 'slide', 'holes') if getattr(setup, flag)])})"


class Solution:
    """The moves that solve a puzzle. It is returned by `Pieces.solve`, and is immutable."""

    __module__ = "gridway"
    __slots__ = ("__weakref__", "_cells", "_cost", "_moves", "_puzzle")

    def __init__(self, puzzle: Pieces, cost: float, moves: tuple[Move, ...], cells: Ints) -> None:
        cells.setflags(write=False)
        self._puzzle, self._cost, self._moves, self._cells = puzzle, cost, moves, cells

    @property
    def cost(self) -> float:
        """The number of moves, plus `push_cost` for each push. It is an int if `push_cost` is an integer."""
        return self._cost

    @property
    def moves(self) -> tuple[Move, ...]:
        """A `(piece, offset)` pair for each move.

        The piece is an index, or None with `together`. The offset is one of `grid.moves`; on a hex grid, it is the
        offset from an even row.
        """
        return self._moves

    @property
    def cells(self) -> Ints:
        """A `(pieces, moves + 1, ndim)` array of each piece's cell, at the start and after each move."""
        return self._cells[: len(self._puzzle._setup.starts)]

    @property
    def boxes(self) -> Ints:
        """A `(boxes, moves + 1, ndim)` array of each box's cell, with the boxes in the order given."""
        return self._cells[len(self._puzzle._setup.starts) :]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Solution):
            return NotImplemented
        return self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[object, ...]:
        return self._cost, self._moves, self.cells.shape, self._cells.tobytes()

    def __reduce__(self) -> tuple[type[Solution], tuple[Any, ...]]:
        return Solution, (self._puzzle, self._cost, self._moves, self._cells)

    def __repr__(self) -> str:
        return f"Solution(cost={cost_text(float(self._cost))}, {counted(len(self._moves), 'move')})"


def search_of(puzzle: Pieces) -> PieceSearch:
    engine = engine_of(puzzle._grid)
    return PieceSearch(move_table(engine.terrain), engine.cells, *puzzle._setup)


def setup_of(puzzle: Pieces) -> PiecesSetup:
    return puzzle._setup


def puzzle_of(solution: Solution) -> Pieces:
    return solution._puzzle
