"""Mazes whose walls lie between the cells, drawn with `+--+` or `o---o` and bars, or with box-drawing characters.

Cells may have any width and height. If all have one size, a `+` may be left out of a straight wall. Lines of words
above or below the drawing are ignored. With no marks, two gaps in the outer wall are the ends, and the first in reading
order is the start. If one end is known, the one other gap is the other end.
"""

import math
import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from gridway.base.errors import FormatError, argument
from gridway.base.limits import check_size
from gridway.base.wording import quoted
from gridway.puzzle.maze import Maze, maze_from
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.characters import Characters, character_for
from gridway.puzzle.text.fences import Fences
from gridway.puzzle.text.legend import SURFACES, Legend, character_costs, meanings
from gridway.puzzle.text.lines import Line
from gridway.puzzle.text.preamble import SIZE_LINE, check_stated_size, stated_size, without_title

POSTS = "+oO"

_EDGE = re.compile(rf"([{POSTS}])(?:(?:-++|[^-|{POSTS}]++)\1)++")
_DRAWING = dict.fromkeys(f"{POSTS}-|", "wall")
_BOXES = "─━═│┃║┌┐└┘├┤┬┴┼╭╮╰╯╴╵╶╷┏┓┗┛┣┫┳┻╋╸╹╺╻╔╗╚╝╠╣╦╩╬"
_AS_ASCII = str.maketrans(_BOXES, "---|||".ljust(len(_BOXES), "+"))
_AS_CHARACTERS = ("for one cell per character, pass ", argument("legend", {"wall": "+-|"}))

Cell = tuple[int, int]


def has_thin_walls(lines: list[Line], top: list[Line], legend: Legend) -> bool:
    """Return whether text is drawn with posts and bars that the legend does not make into cells."""
    roles = meanings(legend)
    edges = (text for _, line in _in_ascii(top, roles) if _EDGE.fullmatch(text := line.strip()))
    edge = next(edges, None)
    if edge is None or "|" in roles:
        return False
    return ("-" in edge and edge[0] not in roles) or any("|" in text for _, text in lines)


def read_thin_walls(lines: list[Line], legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    """Read a maze whose steps count cells. `G` is an exit too, and without marks the outer gaps are the ends."""
    if "G" not in meanings(legend):
        exits = "".join(mark for mark, role in meanings(legend).items() if role == "exit")
        legend = replace(legend, exit=exits + "G")
    roles, costs = meanings(legend), character_costs(legend)
    characters = _DrawingParser(lines, roles).characters
    assert characters.fences is not None
    walls = characters.has(mark for mark in roles if roles[mark] == "wall" or costs.get(mark) == math.inf)
    gaps = [cell for cell in _outer_gaps(characters.fences) if not walls[cell]]
    found = f"the outer wall has {len(gaps) or 'no'} gap{'' if len(gaps) == 1 else 's'}"
    no_ends = f"the start (S) and the exit (E or G) are not both marked, and {found}"
    maze = maze_from(characters, legend, rules, origin._replace(no_ends=no_ends))
    return maze.replace(**_ends_at_gaps(maze, gaps, rules))


def _in_ascii(lines: list[Line], roles: dict[str, str]) -> list[Line]:
    """Redraw box-drawing characters as posts, dashes and bars, unless the legend makes them cells."""
    if not roles.keys().isdisjoint(_BOXES):
        return lines
    return [(line, text if text.isascii() else text.translate(_AS_ASCII)) for line, text in lines]


def _without_caption(lines: list[Line]) -> list[Line]:
    """Drop the lines of words below the bottom edge."""
    end = len(lines)
    while end > 1 and "|" not in (text := lines[end - 1][1]) and (not text or re.search(r"[^\W\doO]{3}", text)):
        end -= 1
    return lines[:end]


class _DrawingParser:
    """Parses a drawing, in which lines of posts (corner characters) alternate with lines of cells."""

    def __init__(self, lines: list[Line], roles: dict[str, str]) -> None:
        self.roles = roles
        lines = [(line, text.rstrip()) for line, text in without_title(_in_ascii(lines, roles), roles | _DRAWING)]
        filled = [place for place, (_, text) in enumerate(lines) if text]
        if not filled:
            raise FormatError("the maze is empty")
        size_line, first = lines[filled[0]]
        size = SIZE_LINE.fullmatch(first.strip()) if len(filled) > 1 else None
        lines = _without_caption(lines[filled[bool(size)] :])
        edge = lines[0][1]
        if not _EDGE.fullmatch(edge.lstrip()):
            raise FormatError(f"expected a top edge like +--+--+ or o---o---o, found {quoted(edge)}", lines[0][0])
        post = edge.lstrip()[0]
        self.indent = edge[: edge.index(post)]
        self.columns = [found.start() for found in re.finditer(re.escape(post), edge)]
        post_lines = [place for place, (_, text) in enumerate(lines) if text.startswith(self.indent + post)]
        if len(post_lines) < 2 or post_lines[-1] != len(lines) - 1:
            raise FormatError(f"the maze must end with a bottom edge, drawn with {post} like the top", lines[-1][0])
        if post == "+" and post not in roles:
            post_lines = self._restore_posts(lines, post_lines)

        shape = len(post_lines) - 1, len(self.columns) - 1
        check_size(shape)
        if size:
            check_stated_size(stated_size(size), shape, size_line)
        for place in post_lines:
            self._check_width(*lines[place], is_whole=True)
        self.marks: dict[Cell, str] = {}
        self.height = shape[0]
        above = [self._horizontal_walls(row, *lines[place]) for row, place in enumerate(post_lines)]
        left = [
            self._vertical_walls(row, lines[top : bottom + 1]) for row, (top, bottom) in enumerate(pairwise(post_lines))
        ]
        blank = " " if roles[" "] in SURFACES else character_for("floor", roles)
        codes = np.full(shape, ord(blank), np.uint32)
        for cell, mark in self.marks.items():
            codes[cell] = ord(mark)
        numbers = [lines[place][0] + 1 for place in post_lines[:-1]]
        self.characters = Characters(codes, numbers, fences=Fences(np.array(above), np.array(left)))

    def _restore_posts(self, lines: list[Line], post_lines: list[int]) -> list[int]:
        """Find the even spacing of the posts, in a drawing that shows them only at the joints and ends of walls."""
        left, right = self.columns[0], self.columns[-1]
        posted = [place for place, (_, text) in enumerate(lines) if "+" in text]
        posts = {found.start() for place in posted for found in re.finditer(r"\+", lines[place][1])}
        if posted == post_lines and posts == set(self.columns):
            return post_lines
        across, down = math.gcd(*(column - left for column in posts)), math.gcd(*posted)
        if across < 2 or down < 2:
            return post_lines
        self.columns = list(range(left, right + 1, across))
        return list(range(0, len(lines), down))

    def _check_width(self, line: int, text: str, *, is_whole: bool) -> None:
        width = self.columns[-1] + 1
        if len(text) > width or (is_whole and len(text) < width) or text[: len(self.indent)].strip():
            raise FormatError(f"this line must lie in columns {self.columns[0] + 1} to {width}, like the top", line)

    def _horizontal_walls(self, row: int, line: int, text: str) -> list[bool]:
        """The walls in a line of posts."""
        walls = []
        for col, (before, after) in enumerate(pairwise(self.columns)):
            between = text[before + 1 : after]
            if text[after] not in f"{POSTS}-| " or ("-" in between and between.strip("-")):
                found = quoted(text[before : after + 1])
                raise FormatError(f"{found} at column {before + 1} is neither a whole wall nor a gap", line)
            walls.append("-" in between)
            if "-" not in between and not between.isspace():
                cell = (min(row, self.height - 1), col) if row in (0, self.height) else None
                self._mark(cell, between, line, before + 1)
        return walls

    def _vertical_walls(self, row: int, lines: list[Line]) -> list[bool]:
        """The bars between two lines of posts. Cells may be several lines tall."""
        if len(lines) == 2:
            raise FormatError("a line of cells is missing above this line of corners", lines[1][0])
        walls: list[bool] | None = None
        for line, text in [(line, text) for line, text in lines[1:-1] if text] or [lines[1]]:
            self._check_width(line, text, is_whole=False)
            text = text.ljust(self.columns[-1] + 1)
            bars = [text[column] == "|" for column in self.columns]
            if walls not in (None, bars):
                raise FormatError("the bars differ from those above; is a line of corners missing?", line)
            walls = bars
            last = len(self.columns) - 2
            for col, column in enumerate(self.columns):
                if text[column] not in "| ":
                    self._mark((row, min(col, last)) if col in (0, last + 1) else None, text[column], line, column)
                if col <= last and not (inside := text[column + 1 : self.columns[col + 1]]).isspace():
                    self._mark((row, col), inside, line, column + 1)
        assert walls is not None
        return walls

    def _mark(self, cell: Cell | None, text: str, line: int, before: int) -> None:
        """Record a cell's mark. A mark in a gap of the outer wall belongs to the cell behind it."""
        mark = text.strip()
        place = f"{quoted(mark)} in column {before + text.index(mark) + 1}"
        if "|" in mark:
            raise FormatError(f"{place} is not in line with the corners", line)
        if len(set(mark)) > 1 or mark[0] not in self.roles:
            advice = _AS_CHARACTERS if set(mark) <= self.roles.keys() else ()
            raise FormatError(f"{place} is not a character of the legend", line, advice=advice)
        if self.roles[mark[0]] == "floor" and mark[0] in ". ":
            return
        if cell is None:
            raise FormatError(f"{place} is between two cells; move it into one", line)
        if self.marks.setdefault(cell, mark[0]) != mark[0]:
            raise FormatError(f"{place} is a second mark for its cell", line)


def _outer_gaps(fences: Fences) -> list[Cell]:
    """The cells behind the gaps in the outer wall, in reading order."""
    above, left = fences
    is_gap = np.zeros(above[1:].shape, bool)
    for side in (0, -1):
        is_gap[side] |= ~above[side]
        is_gap[:, side] |= ~left[:, side]
    return [(row, col) for row, col in np.argwhere(is_gap).tolist()]


def _ends_at_gaps(maze: Maze, gaps: list[Cell], rules: dict[str, Any]) -> dict[str, Any]:
    """Return gaps for the ends that are still missing, if there are exactly as many unused gaps as missing ends."""
    ends = {"start": maze.start, "exits": maze.exits}
    missing = [name for name, cells in ends.items() if name not in rules and (cells is None or len(cells) == 0)]
    taken = {(row, col) for cells in ends.values() if cells is not None for row, col in cells.tolist()}
    free = [cell for cell in gaps if cell not in taken]
    return dict(zip(missing, free, strict=True)) if len(missing) == len(free) else {}
