"""The walls that a drawing has between its cells."""

from dataclasses import replace
from typing import NamedTuple

from gridway.base.arrays import Mask
from gridway.base.errors import ArgumentError
from gridway.grid.grid import Grid, engine_of, grid_of
from gridway.model.moves import has_jumps
from gridway.model.thin_walls import sides_from_planes


class Fences(NamedTuple):
    """Walls that lie between cells, the outer ones included."""

    above: Mask  # One more row than the maze has.
    left: Mask  # One more column than the maze has.

    def planes(self) -> list[Mask]:
        """The walls below each cell, and to its right. Across a wrapped edge, a move passes both outer walls."""
        below, right = self.above[1:].copy(), self.left[:, 1:].copy()
        below[-1] |= self.above[0]
        right[:, -1] |= self.left[:, 0]
        return [below, right]


def with_fences(grid: Grid, fences: Fences) -> Grid:
    moves = grid.moves
    if moves.row_shift or has_jumps(moves):
        raise ArgumentError(
            "walls between square cells need moves that pass from cell to cell, "
            "such as orthogonal, king, octile and sixteen"
        )
    return grid_of(replace(engine_of(grid).terrain, thin_walls=sides_from_planes(fences.planes(), moves, grid.wrap)))
