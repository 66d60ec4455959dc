"""Maze: a grid with a start, exits and rules."""

from collections.abc import Iterable
from typing import Any

from gridway.core.cells import Cells, cells_at
from gridway.core.errors import ArgumentError
from gridway.core.grid import Grid, grid_of
from gridway.core.journey import journey
from gridway.core.numbers import Ints, shape_text
from gridway.core.path import Path
from gridway.core.terrain import remoulded
from gridway.puzzle.legend import Legend, meanings
from gridway.puzzle.reading import maze_arguments
from gridway.puzzle.reasons import reason
from gridway.puzzle.rules import read_rules
from gridway.puzzle.text import Characters, numbered_rows, to_characters


class Maze:
    """A grid with a start, exits and rules. It never changes.

    Example:
        >>> Maze.parse("LSE").solve()
        Path(cost=3, steps=3, from (0, 1) to (0, 2))
    """

    def __init__(self, grid: Grid, start: Cells | None, exits: Cells, *, via: Iterable[Cells] | None = None) -> None:
        if not isinstance(grid, Grid):
            raise ArgumentError(f"a maze needs a Grid, not {type(grid).__name__}; Maze.parse reads text")
        self._grid = grid
        self._rules = read_rules(grid._engine.terrain, start, exits, via)
        self._characters: Characters | None = None

    @classmethod
    def parse(cls, text: str | Iterable[Iterable[str]], legend: Legend | None = None, **rules: Any) -> "Maze":
        """Read a maze from text or from a list of rows."""
        legend = Legend() if legend is None else legend
        characters = to_characters(numbered_rows(text), meanings(legend))
        maze = cls(**maze_arguments(characters, legend, rules))
        maze._characters = characters
        return maze

    @property
    def grid(self) -> Grid:
        """The maze's grid."""
        return self._grid

    @property
    def start(self) -> Ints | None:
        """An `(n, ndim)` array of the starts, or None if the maze has not been given one."""
        return None if self._rules.starts is None else cells_at(self._rules.starts, self._grid.shape)

    @property
    def exits(self) -> Ints:
        """An `(n, ndim)` array of the exits."""
        return cells_at(self._rules.exits, self._grid.shape)

    @property
    def via(self) -> list[Ints]:
        """The cells of each stop."""
        return [cells_at(stop, self._grid.shape) for stop in self._rules.stops]

    def replace(self, **changes: Any) -> "Maze":
        """A copy with some arguments changed. It also takes the grid's `moves` and `wrap`."""
        grid = self._grid
        if moulding := {name: changes.pop(name) for name in ("moves", "wrap") if name in changes}:
            grid = grid_of(remoulded(grid._engine.terrain, **moulding))
        kept: dict[str, Any] = {"grid": grid, "start": self.start, "exits": self.exits, "via": self.via}
        maze = Maze(**kept | changes)
        maze._characters = self._characters
        return maze

    def solve(self) -> Path | None:
        """The cheapest route that keeps the rules, or None."""
        if self._rules.starts is None:
            raise ArgumentError("the maze has no start; mark one with S, or give its cell")
        return journey(self._grid._engine, self._rules.starts, self._rules.stops, self._rules.exits)

    def why_unsolvable(self) -> str | None:
        """A sentence that says what blocks the way, or None if there is a route."""
        if self._rules.starts is not None and self.solve() is not None:
            return None
        return reason(self._grid._engine, self._rules)

    def __repr__(self) -> str:
        return f"Maze({shape_text(self._grid.shape)})"
