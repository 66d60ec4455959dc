"""Decide which sides between cells are drawn as walls: only those that no move crosses.

`move_costs` can forbid the step between two neighbours while a diagonal or a longer move still gets past. A move
follows the line between its cells' centres. Where that line meets a corner, it crosses the walls there only if they
block every path around the corner. A wall cell blocks a path too, unless moves may pass between wall cells.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple, TypeAlias

import numpy as np

from gridway.base.arrays import Ints, Mask
from gridway.grid.grid import Grid, engine_of
from gridway.model.thin_walls import walled_toward
from gridway.puzzle.maze import Maze
from gridway.search.views.allowed_moves import allowed_moves

# For each of the last two axes, a mask of cells. It refers to each cell's side toward the next row or column.
Sides: TypeAlias = dict[int, Mask]
HIDDEN_WALLS = "thin walls between planes are not shown"


class ThinWalls(NamedTuple):
    """The sides between open square cells where the direct step is forbidden both ways."""

    solid: Sides
    crossed: Sides  # Crossed by some other move.


def has_barriers(grid: Grid) -> bool:
    """Return True if the grid may have walls or one-way sides between its cells."""
    return grid.move_costs is not None or engine_of(grid).terrain.thin_walls is not None


def has_walls_between_planes(grid: Grid) -> bool:
    sides = engine_of(grid).terrain.thin_walls
    return sides is not None and sides.ndim == 3 and bool(walled_toward(sides, grid.moves, (1, 0, 0)).any())


def thin_walls(maze: Maze) -> ThinWalls:
    grid, sides = maze.grid, engine_of(maze.grid).terrain.thin_walls
    ndim, closed = len(grid.shape), {}
    for axis in (ndim - 2, ndim - 1):
        step = np.eye(ndim, dtype=np.int64)[axis]
        direct = [move for move, offset in enumerate(grid.moves.offsets) if (np.abs(offset) == step).all()]
        closed[axis] = _stays_inside(maze, step) & bool(direct)
        for move in direct:
            is_forward = grid.moves.offsets[move][axis] > 0
            closed[axis] &= _at(_is_forbidden(maze, move), 0 * step if is_forward else step)
        if sides is not None:
            closed[axis] |= walled_toward(sides, grid.moves, tuple(step.tolist()))
        closed[axis] &= ~grid.walls & _at(~grid.walls, step)
    crossed = crossed_sides(maze, closed)
    return ThinWalls({axis: closed[axis] & ~crossed[axis] for axis in closed}, crossed)


def crossed_sides(maze: Maze, walls: Sides) -> Sides:
    """Return those of the given walls that some allowed move crosses."""
    crossed = {axis: np.zeros_like(mask) for axis, mask in walls.items()}
    if not any(mask.any() for mask in walls.values()):
        return crossed
    grid = maze.grid
    allowed = allowed_moves(engine_of(grid).terrain, range(len(grid.moves)), onto_walls=bool(maze.breaks))
    for offset, starts in zip(grid.moves.offsets, allowed, strict=True):
        if not starts.any():
            continue
        # Full turns around a wrapped axis are not drawn.
        laps = [
            int(math.fmod(step, size)) if abs(step) > size else step
            for step, size in zip(offset, grid.shape, strict=True)
        ]
        signs = np.sign(laps)
        for cell, axes in _borders(laps):
            is_blocked, sides = starts, []
            for order in permutations(axes):
                here, is_closed = cell.copy(), np.zeros_like(starts)
                for axis in order:
                    if (here != cell).any() and not grid.moves.cuts_corners:
                        is_closed |= _at(grid.walls, here)
                    side = here.copy()
                    here[axis] += signs[axis]
                    if axis in walls:
                        side = np.minimum(side, here)
                        is_closed |= _at(walls[axis], side)
                        sides.append((axis, side))
                is_blocked = is_blocked & is_closed
            for axis, side in sides:
                crossed[axis] |= _at(is_blocked, -side) & walls[axis]
    return crossed


def _borders(offset: Sequence[int]) -> Iterator[tuple[Ints, list[int]]]:
    """Yield each cell that a move's line leaves, relative to its start, with the axes along which it leaves."""
    axes_at = defaultdict(list)
    for axis, step in enumerate(offset):
        for border in range(abs(step)):
            axes_at[Fraction(2 * border + 1, 2 * abs(step))].append(axis)
    cell = np.zeros(len(offset), np.int64)
    for _, axes in sorted(axes_at.items()):
        yield cell.copy(), axes
        cell[axes] += np.sign(offset)[axes]


def _is_forbidden(maze: Maze, move: int) -> Mask:
    lengths = maze.grid.move_costs
    return np.zeros(maze.grid.shape, bool) if lengths is None else np.isinf(lengths[..., move])


def _stays_inside(maze: Maze, offset: Sequence[int] | Ints) -> Mask:
    grid = maze.grid
    inside = np.ones(grid.shape, bool)
    for index, step, size, wraps in zip(
        np.indices(grid.shape, sparse=True), offset, grid.shape, grid.wrap, strict=True
    ):
        inside &= wraps | ((index + step >= 0) & (index + step < size))
    return inside


def _at(mask: Mask, offset: Sequence[int] | Ints) -> Mask:
    """Return the mask's value at an offset from each cell, wrapping around the edges."""
    return np.roll(mask, tuple(-step for step in offset), tuple(range(mask.ndim)))
