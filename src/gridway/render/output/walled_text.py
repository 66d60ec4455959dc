"""Cells as text, with room between them for thin walls."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Mask
from gridway.grid.grid import engine_of
from gridway.model.thin_walls import wall_planes
from gridway.puzzle.maze import Maze, origin_of
from gridway.puzzle.text.fences import Fences
from gridway.render.thin_walls import crossed_sides, has_barriers

# A piece of text, and its role: "wall", "floor", "route", "note" or the role of a mark.
Span = tuple[str, str]
Spans = NDArray[Any]  # A span for each cell.

NARROWEST = 3  # Columns inside a cell.
# For each side of a hexagon: its character, and its line and column relative to the cell's centre.
HEX_SIDES = [("|", 0, 2), ("\\", -1, 1), ("/", -1, -1), ("|", 0, -2), ("\\", 1, -1), ("/", 1, 1)]


def is_walled(maze: Maze) -> bool:
    return engine_of(maze.grid).terrain.thin_walls is not None or _drawn_fences(maze) is not None


def walled_size(maze: Maze, cell_width: int) -> tuple[int, int]:
    """Return the number of lines and columns that `walled_lines` needs."""
    *planes, height, width = maze.grid.shape
    lines = (2 * height + 2) * (planes[0] if planes else 1) - 1
    return lines, 4 * width + 3 if maze.grid.moves.row_shift else (max(cell_width, NARROWEST) + 1) * width + 1


def walled_lines(maze: Maze, cells: Spans, cell_width: int) -> Iterator[list[Span]]:
    if maze.grid.moves.row_shift:
        yield from _hexagons(maze, cells)
        return
    planes = (array.reshape(-1, *array.shape[-2:]) for array in (cells, *_intact_fences(maze)))
    for number, (plane, above, left) in enumerate(zip(*planes, strict=True)):
        if number:
            yield []
        yield from _squares(plane, above, left, max(cell_width, NARROWEST))


def _squares(cells: Spans, above: Mask, left: Mask, width: int) -> Iterator[list[Span]]:
    for row, walls in enumerate(above):
        yield [("+" + "".join(("-" if is_wall else " ") * width + "+" for is_wall in walls), "wall")]
        if row < len(cells):
            line: list[Span] = []
            for is_wall, (text, role) in zip(left[row], cells[row], strict=False):
                inside = "" if (text, role) == (".", "floor") else text
                line += [("|" if is_wall else " ", "wall"), (inside.center(width), role)]
            yield [*line, ("|" if left[row, -1] else " ", "wall")]


def _hexagons(maze: Maze, cells: Spans) -> Iterator[list[Span]]:
    sides = engine_of(maze.grid).terrain.thin_walls
    assert sides is not None
    height, width = walled_size(maze, NARROWEST)
    lines: list[list[Span]] = [[(" ", "floor")] * width for _ in range(height)]
    for (row, col), bits in np.ndenumerate(sides):
        y, x = 2 * row + 1, 4 * col + 2 + row % 2 * 2
        lines[y][x] = cells[row, col]
        for side, (text, down, right) in enumerate(HEX_SIDES):
            if bits >> side & 1:
                lines[y + down][x + right] = text, "wall"
    return iter(lines)


def _drawn_fences(maze: Maze) -> Fences | None:
    """Return the walls drawn in the maze's text, or None if its grid has been replaced by a different kind."""
    grid, origin = maze.grid, origin_of(maze)
    if not origin.characters or origin.characters.codes.shape != grid.shape:
        return None
    is_current = origin.text_gives("grid") or (has_barriers(grid) and not grid.moves.row_shift)
    return origin.characters.fences if is_current else None


def _intact_fences(maze: Maze) -> Fences:
    """Return the thin walls of the grid and of its text, except those that a move crosses."""
    grid, sides, drawn = maze.grid, engine_of(maze.grid).terrain.thin_walls, _drawn_fences(maze)
    axes = len(grid.shape) - 2, len(grid.shape) - 1
    planes = np.zeros((2, *grid.shape), bool) if sides is None else np.array(wall_planes(sides, grid.moves)[-2:])
    for axis, plane in zip(axes, planes, strict=True):
        plane.swapaxes(0, axis)[-1] |= not grid.wrap[axis]
    fences = [_with_first_edge(plane, axis) for axis, plane in zip(axes, planes, strict=True)]
    if drawn is not None:
        planes |= drawn.planes()
        for axis, ours, theirs in zip(axes, fences, drawn, strict=True):
            # The gaps in the text's outer wall stay open.
            ours.swapaxes(0, axis)[[0, -1]] &= ~theirs.swapaxes(0, axis)[[0, -1]].any(axis=0) & grid.wrap[axis]
            ours |= theirs
    crossed = crossed_sides(maze, dict(zip(axes, planes, strict=True)))
    return Fences(*(walls & ~_with_first_edge(crossed[axis], axis) for axis, walls in zip(axes, fences, strict=True)))


def _with_first_edge(plane: Mask, axis: int) -> Mask:
    """Take the walls that follow each cell, and prepend a copy of those on the last edge."""
    return np.concatenate([plane.take([-1], axis), plane], axis)
