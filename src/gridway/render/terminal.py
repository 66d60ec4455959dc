"""A maze and its route as lines of text, each character with a role that a terminal can colour."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from gridway.core.numbers import Ints
from gridway.core.path import Path
from gridway.puzzle.maze import Maze

# A piece of text, and its role: "wall", "floor", "route", "start", "exit" or "mark".
Span = tuple[str, str]

ARROWS = dict(zip([(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)], "↑→↓←↗↘↙↖", strict=True))
BOTH_WAYS = {frozenset("←→"): "↔", frozenset("↑↓"): "↕"}
CROSSING = "+"
TO_ASCII = str.maketrans("↑→↓←↗↘↙↖↔↕", "^>v</\\/\\=|")


def text_size(maze: Maze, path: Path | None) -> tuple[int, int]:
    """The lines and columns that `text_lines` takes."""
    *planes, height, width = maze.grid.shape
    lines = (height + 1) * planes[0] - 1 if planes else height
    return lines, width * _cell_width(maze, path) + (maze.grid.moves.name == "hex")


def text_lines(maze: Maze, path: Path | None, *, ascii_only: bool = False) -> Iterator[list[Span]]:
    """Draw a route of single steps as arrows, and any other as numbered landings. Planes follow each other."""
    cells = _backdrop(maze)
    if path is not None:
        for cell, glyph in _route_glyphs(maze, path).items():
            text, role = cells[cell]
            is_landmark = role in ("start", "exit", "mark")
            cells[cell] = (text, role) if is_landmark else (glyph.translate(TO_ASCII) if ascii_only else glyph, "route")
    width = _cell_width(maze, path)
    *_, height, across = maze.grid.shape
    for line, row in enumerate(cells.reshape(-1, across)):
        if line and line % height == 0:
            yield []
        shift = [(" ", "floor")] if maze.grid.moves.name == "hex" and line % 2 else []
        runs = groupby(row, key=lambda cell: cell[1])
        yield shift + [("".join(text.rjust(width) for text, _ in run), role) for role, run in runs]


def _is_numbered(maze: Maze) -> bool:
    return not all(offset in ARROWS for offset in maze.grid.moves.offsets)


def _cell_width(maze: Maze, path: Path | None) -> int:
    if path is not None and _is_numbered(maze):
        return len(str(path.steps)) + 1
    return 2 if maze.grid.moves.name == "hex" else 1


def _backdrop(maze: Maze) -> "np.ndarray[tuple[int, ...], np.dtype[np.object_]]":
    """A span for each cell: the maze's own character where it has one that prints in one column."""
    grid, source = maze.grid, maze._characters
    own = source.codes if source is not None and source.codes.shape == grid.shape else None
    cells = np.empty(grid.shape, object)

    def paint(where: Ints, fallback: str, role: str) -> None:
        for cell in map(tuple, where.tolist()):
            text = fallback if own is None or role in ("start", "exit") else chr(own[cell])
            is_narrow = text.isprintable() and unicodedata.east_asian_width(text) not in "WF"
            cells[cell] = (text if is_narrow and not unicodedata.combining(text) else fallback, role)

    paint(np.argwhere(~grid.walls), ".", "floor")
    paint(np.argwhere(grid.walls), "#", "wall")
    for number, stop in enumerate(maze.via, 1):
        paint(stop, "L" if len(maze.via) == 1 else str(number % 10), "mark")
    if maze.exits is not None:
        paint(maze.exits, "E", "exit")
    if maze.start is not None:
        paint(maze.start, "S", "start")
    return cells


def _route_glyphs(maze: Maze, path: Path) -> dict[tuple[int, ...], str]:
    cells = list(map(tuple, path.cells.tolist()))
    if _is_numbered(maze):
        return {cell: str(step) for step, cell in reversed(list(enumerate(cells)))}
    directions = path.directions
    if maze.grid.moves.name == "hex":
        # In half columns, every move that changes row is a diagonal.
        directions[:, 1] = np.sign(2 * directions[:, 1] + np.diff(path.cells[:, 0] % 2))
    arrows: dict[tuple[int, ...], set[str]] = {}
    for cell, (down, right) in zip(cells, directions.tolist(), strict=False):
        arrows.setdefault(cell, set()).add(ARROWS.get((down, right), CROSSING))
    return {
        cell: min(ways) if len(ways) == 1 else BOTH_WAYS.get(frozenset(ways), CROSSING) for cell, ways in arrows.items()
    }
