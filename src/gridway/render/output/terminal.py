"""A maze and its route as lines of text, each character with a role that a terminal can colour."""

import unicodedata
from collections.abc import Iterator
from itertools import chain, groupby, pairwise

import numpy as np

from gridway.base.arrays import Ints
from gridway.model.moves import passed_over
from gridway.model.path import Path
from gridway.puzzle.maze import Maze, origin_of
from gridway.puzzle.text.legend import meanings
from gridway.render.marked_cells import find_marks, surfaces
from gridway.render.output.walled_text import Span, Spans, is_walled, walled_lines, walled_size
from gridway.render.thin_walls import HIDDEN_WALLS, has_walls_between_planes
from gridway.render.traced_line import TracedLine

# A cell with no character of its own gets the first symbol that the maze does not use for something else.
MARKS = {
    "start": "S@&",
    "exit": "E$)",
    "stops short": "!:,",
    "lever": "Ll'",
    "stop": '?"',
    "key": "kK(",
    "door": "Dd[",
    "item": "*o;",
    "portal": "P{`",
    "fire": "F~}",
    "broken wall": "%x]",
    "wait": "wWz",
}
# Unlike marks, these are overwritten by the route.
SURFACES = {"hazard": "hHy", "ice": "_~i", "fireproof": "fQq"}
SYMBOLS = MARKS | SURFACES | {"floor": "._ ", "wall": "#X"}
# These roles have another name in a legend, or share the colour of another role.
FAMILIES = {"lever": "stop", "item": "collect", "stops short": "route"}
OVERLAPPING_ROLES = {"key", "stop", "collect"}
DRAWN_AS = {"keys": "key", "doors": "door", "portals": "portal", "via": "stop", "arrows": "floor"}

ARROWS = dict(zip([(-1, 0), (0, 1), (1, 0), (0, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)], "↑→↓←↗↘↙↖", strict=True))
BOTH_WAYS = {frozenset("←→"): "↔", frozenset("↑↓"): "↕"}
CROSSING = "+"
TO_ASCII = str.maketrans("↑→↓←↗↘↙↖↔↕", "^>v</\\/\\=|")


def text_size(maze: Maze, path: Path | None) -> tuple[int, int]:
    """Return the number of lines and columns that `text_lines` needs, without its caption."""
    *planes, height, width = maze.grid.shape
    if is_walled(maze):
        return walled_size(maze, _cell_width(maze, path))
    lines = (height + 1) * planes[0] - 1 if planes else height
    return lines, width * _cell_width(maze, path) + (maze.grid.moves.row_shift > 0)


def text_lines(maze: Maze, path: Path | None, *, ascii_only: bool = False) -> Iterator[list[Span]]:
    """Draw a route as arrows or, with jumps or in 3-D, as numbered landings. Planes are stacked."""
    cells = _backdrop(maze, path)
    if path is not None:
        for cell, glyph in _route_glyphs(maze, path).items():
            if cells[cell][1] not in MARKS:
                cells[cell] = (glyph.translate(TO_ASCII) if ascii_only else glyph, "route")
    lines = (walled_lines if is_walled(maze) else _packed)(maze, cells, _cell_width(maze, path))
    note = [(HIDDEN_WALLS, "note")] * has_walls_between_planes(maze.grid)
    for line in chain(lines, filter(None, [_caption(cells), note])):
        yield [(text, FAMILIES.get(role, role)) for text, role in line]


def spaced_lines(maze: Maze, path: Path, *, ascii_only: bool = False) -> list[list[Span]] | None:
    """Draw a route with its arrows between the cells, if it steps from one mark straight to another.

    `text_lines` has nowhere to show such a step. The route must go north, east, south and west on a plain 2-D grid.
    """
    cells, steps = _backdrop(maze, path), list(pairwise(map(tuple, path.cells.tolist())))
    if _is_numbered(maze) or not any(cells[here][1] in MARKS and cells[there][1] in MARKS for here, there in steps):
        return None
    spaced = np.empty([2 * side - 1 for side in cells.shape], object)
    spaced.fill((" ", "floor"))
    spaced[::2, ::2] = cells
    arrows: dict[tuple[int, int], set[str]] = {}
    for (row, col), (next_row, next_col) in steps:
        arrows.setdefault((row + next_row, col + next_col), set()).add(ARROWS[next_row - row, next_col - col])
    for between, glyphs in arrows.items():
        spaced[between] = (_joined(glyphs).translate(TO_ASCII) if ascii_only else _joined(glyphs), "route")
    return [[(f"{text} ", FAMILIES.get(role, role)) for text, role in line] for line in spaced]


def _packed(maze: Maze, cells: Spans, cell_width: int) -> Iterator[list[Span]]:
    *_, height, across = maze.grid.shape
    for line, row in enumerate(cells.reshape(-1, across)):
        if line and line % height == 0:
            yield []
        shift = [(" ", "floor")] if maze.grid.moves.row_shift and line % 2 else []
        runs = groupby(row, key=lambda cell: cell[1])
        yield shift + [("".join(text.rjust(cell_width) for text, _ in run), role) for role, run in runs]


def _is_numbered(maze: Maze) -> bool:
    moves = maze.grid.moves
    return moves.name != "sixteen" and not all(offset in ARROWS for offset in moves.offsets)


def _cell_width(maze: Maze, path: Path | None) -> int:
    if path is not None and not isinstance(path, TracedLine) and _is_numbered(maze):
        return len(str(path.steps)) + 1
    return 2 if maze.grid.moves.row_shift else 1


def _backdrop(maze: Maze, path: Path | None) -> Spans:
    """Return a span per cell. It uses the maze's own character if that is one column wide and still correct."""
    grid, origin = maze.grid, origin_of(maze)
    own, role_of = np.full(grid.shape, "", object), {}
    if origin.characters and origin.characters.codes.shape == grid.shape:
        own.flat[:] = [chr(code) for code in origin.characters.codes.flat]
        roles = meanings(origin.legend)
        role_of = {text: DRAWN_AS.get(roles[text], roles[text]) for text in set(own.flat) if _fits_a_column(text)}
    cells = np.empty(grid.shape, object)

    def paint(where: Ints, role: str, preferred: str = "") -> None:
        symbols, family = preferred + SYMBOLS[role], FAMILIES.get(role, role)
        symbol = next((text for text in symbols if role_of.get(text, family) == family), symbols[-1])
        # A character may be a key, a stop and a thing to collect at once.
        accepted = OVERLAPPING_ROLES if family in OVERLAPPING_ROLES else {family} - {"start", "exit"}
        for cell in map(tuple, where.tolist()):
            cells[cell] = (own[cell] if role_of.get(own[cell]) in accepted else symbol, role)

    paint(np.argwhere(~grid.walls), "floor")
    paint(np.argwhere(grid.walls), "wall")
    for role, mask in surfaces(maze).items():
        paint(np.argwhere(mask), role)
    for role, where, label, *_ in find_marks(maze, path):
        if role in MARKS:
            paint(where, role, label if role == "stop" and len(label) == 1 else "")
    return cells


def _fits_a_column(text: str) -> bool:
    return text.isprintable() and unicodedata.east_asian_width(text) not in "WF" and not unicodedata.combining(text)


def _caption(cells: Spans) -> list[Span]:
    """Return a line that explains the symbols in a picture, other than the usual S, E and L."""
    shown = set(cells.flat) - {("S", "start"), ("E", "exit"), ("L", "lever")}
    caption: list[Span] = []
    for role in MARKS | SURFACES:
        if symbols := "".join(sorted(text for text, its_role in shown if its_role == role)):
            caption += [("  ", "note")] * bool(caption) + [(symbols, role), (f" {role}", "note")]
    return caption


def _headings(line: TracedLine) -> Ints:
    """Return the nearest of the eight directions at each point, or zeros for a bend at the corner of a wall."""
    angles = np.rint(np.arctan2(*np.diff(line.places, axis=0).T) / (np.pi / 4)) * (np.pi / 4)
    headings: Ints = np.rint(np.column_stack([np.sin(angles), np.cos(angles)])).astype(np.int64)
    headings[(line.places[:-1] % 1 == 0.5).all(axis=1)] = 0
    return headings


def _route_glyphs(maze: Maze, path: Path) -> dict[tuple[int, ...], str]:
    cells = list(map(tuple, path.cells.tolist()))
    if _is_numbered(maze) and not isinstance(path, TracedLine):
        return {cell: str(step) for step, cell in reversed(list(enumerate(cells)))}
    directions = _headings(path) if isinstance(path, TracedLine) else path.directions
    if maze.grid.moves.row_shift:
        # In half columns, every move that changes row is a diagonal.
        directions[:, 1] = np.sign(2 * directions[:, 1] + np.diff(path.cells[:, 0] % 2))
    arrows: dict[tuple[int, ...], set[str]] = {}
    by_portal = {event.step for event in path.events if event.kind == "portal"}
    for step, (cell, (down, right)) in enumerate(zip(cells, directions.tolist(), strict=False), 1):
        if step not in by_portal and (passed := passed_over((down, right))):
            # A knight's offset has no arrow, so it gets two: straight onto a cell under its line, and then diagonal.
            between = tuple((np.add(cell, passed[0]) % maze.grid.shape).tolist())
            for place, part in zip((cell, between), passed, strict=True):
                arrows.setdefault(place, set()).add(ARROWS[part[0], part[1]])
        elif down or right:
            arrows.setdefault(cell, set()).add(ARROWS.get((down, right), CROSSING))
    return {cell: _joined(glyphs) for cell, glyphs in arrows.items()}


def _joined(arrows: set[str]) -> str:
    return min(arrows) if len(arrows) == 1 else BOTH_WAYS.get(frozenset(arrows), CROSSING)
