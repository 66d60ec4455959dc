"""The shape of a problem's inputs: their layout, their cells, and the range of each number."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gridway.base.cached import cached_property
from gridway.problems._problem import Cell
from gridway.stress.custom.layout import CaseText, InputLayout, Words


class Range(NamedTuple):
    """The integers from `low` to `high`. If `size` is `rows` or `columns`, that size is added to `high`."""

    low: int
    high: int
    size: str = ""

    def __str__(self) -> str:
        high = f"{self.size}{self.high:+}".removesuffix("+0") if self.size else self.high
        return f"{self.low}..{high}"

    def top(self, height: int, width: int) -> int:
        return max(self.low, self.high + {"": 0, "rows": height, "columns": width}[self.size])


class Position(NamedTuple):
    """Two of a case's numbers that give a position: their indices, and whether they count from 0 or 1."""

    row: int
    col: int
    first: int


class Board(NamedTuple):
    """One case, without its border. Marks are stored separately from the cells, so that deleting a row keeps them."""

    cells: tuple[Words, ...]
    marks: tuple[Cell, ...]
    numbers: tuple[int, ...]
    margin: int = 0

    @property
    def height(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return len(self.cells[0])

    @property
    def size(self) -> int:
        return (self.height + self.margin) * (self.width + self.margin)


@dataclass(frozen=True)
class Shape:
    """Everything that is needed to make more inputs like a sample.

    Attributes:
        symbols: The possible cells: the floor, the wall, and then any others. Empty if `cells` has a range.
        marks: The cells that occur a fixed number of times in each grid, each listed that many times.
        corners: The value of the top left and bottom right cells, or "" if it varies.
        border: The cell that surrounds every grid, or "".
        ranges: The ranges of `rows`, `columns` and the other numbers, and of `cases` and `cells` where they apply.
        has_open_places: Whether positions are always on floor cells.
    """

    layout: InputLayout
    symbols: Words
    marks: Words
    corners: str
    border: str
    ranges: dict[str, Range]
    has_open_places: bool = False

    @cached_property
    def places(self) -> list[Position]:
        """The pairs of numbers that give a position, recognised by their ranges."""
        ranges = [self.ranges[name] for name in self.layout.others]
        sized = [index for index, each in enumerate(ranges) if each.size]
        pairs = (
            sorted(pair, key=lambda i: ranges[i].size != "rows") for pair in zip(sized[::2], sized[1::2], strict=False)
        )
        # A range is as far from one edge as from the other: 1..rows and 2..rows-1 count from 1, and 0..rows-1 from 0.
        return [
            Position(row, col, int(ranges[row].low + ranges[row].high > 0))
            for row, col in pairs
            if ranges[row].size != ranges[col].size
        ]

    @property
    def floor(self) -> str:
        """The floor cell, or the lowest value if cells are numbers."""
        return self.symbols[0] if self.symbols else str(self.ranges["cells"].low)

    @property
    def wall(self) -> str:
        return self.symbols[:2][-1] if self.symbols else str(self.ranges["cells"].high)

    @property
    def margin(self) -> int:
        return 2 if self.border else 0

    def sides(self, name: str) -> range:
        """Return the allowed heights (for `rows`) or widths (for `columns`), without the border."""
        low, high, _ = self.ranges[name]
        return range(max(1, low - self.margin), high - self.margin + 1)

    def allows(self, height: int, width: int) -> bool:
        return (
            height in self.sides("rows")
            and width in self.sides("columns")
            and (height == width or not self.layout.is_square)
            and height * width >= len(self.marks) + len(self.fixed_cells(height, width))
        )

    def fixed_cells(self, height: int, width: int) -> set[Cell]:
        return {(0, 0), (height - 1, width - 1)} if self.corners else set()

    def number_ranges(self, height: int, width: int) -> list[tuple[int, int]]:
        """Return the minimum and maximum of each number other than the sizes, on a board of this size."""
        ranges = (self.ranges[name] for name in self.layout.others)
        return [(each.low, each.top(height + self.margin, width + self.margin)) for each in ranges]

    def board(self, cells: Sequence[Sequence[str]], marks: Sequence[Cell], numbers: Sequence[int]) -> Board:
        """Make a valid board: set its corners, move its marks off them, and clamp its numbers to their ranges."""
        rows, places = [list(row) for row in cells], list(marks)
        height, width = len(rows), len(rows[0])
        fixed = self.fixed_cells(height, width)
        for index, place in enumerate(places):
            if place in fixed:
                everywhere = ((row, col) for row in range(height) for col in range(width))
                places[index] = next(cell for cell in everywhere if cell not in fixed and cell not in places)
        for row, col in places:
            rows[row][col] = self.floor
        ranges = zip(numbers, self.number_ranges(height, width), strict=True)
        kept = [min(max(number, low), high) for number, (low, high) in ranges]
        for named in self.places if self.has_open_places else ():
            first = named.first + self.margin // 2
            for index, size in (named.row, height), (named.col, width):
                kept[index] = min(max(kept[index], first), first + size - 1)
            rows[kept[named.row] - first][kept[named.col] - first] = self.floor
        for row, col in fixed:
            rows[row][col] = self.corners
        return Board(tuple(map(tuple, rows)), tuple(places), tuple(kept), self.margin)

    def boards_of(self, cases: Sequence[CaseText]) -> tuple[Board, ...]:
        """Convert a sample's cases to boards, leaving out any that the user's flags exclude."""
        boards = []
        for case in cases:
            cells = [row[1:-1] for row in case.cells[1:-1]] if self.border else case.cells
            if not cells or not self.allows(len(cells), len(cells[0])):
                continue
            places = defaultdict(list)
            for row, line in enumerate(cells):
                for col, cell in enumerate(line):
                    places[cell].append((row, col))
            has_marks = all(len(places[mark]) == self.marks.count(mark) for mark in self.marks)
            if has_marks and all(map(self._is_cell, places.keys() - self.marks)):
                numbers = [case.numbers[name] for name in self.layout.others]
                board = self.board(cells, [places[mark].pop(0) for mark in self.marks], numbers)
                if self._written(board) == case:
                    boards.append(board)
        return tuple(boards)

    def write(self, boards: Sequence[Board]) -> str:
        return self.layout.write([self._written(board) for board in boards])

    def _is_cell(self, cell: str) -> bool:
        if self.symbols:
            return cell in self.symbols
        return cell.removeprefix("-").isdecimal() and int(self.floor) <= int(cell) <= int(self.wall)

    def _written(self, board: Board) -> CaseText:
        rows = [list(row) for row in board.cells]
        for (row, col), mark in zip(board.marks, self.marks, strict=True):
            rows[row][col] = mark
        if self.border:
            edge = [self.border] * (board.width + 2)
            rows = [edge, *([self.border, *row, self.border] for row in rows), edge]
        return CaseText(tuple(map(tuple, rows)), dict(zip(self.layout.others, board.numbers, strict=True)))
