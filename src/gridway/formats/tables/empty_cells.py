"""Checks that a sheet's empty cells are floor, and not a margin or walls drawn with fill colours or borders."""

from typing import NamedTuple

import numpy as np

from gridway.base.errors import FormatError
from gridway.formats.tables.cells import NUMBER, read_cell


class Style(NamedTuple):
    """A cell's fill and borders. Those that look the same have the same number, and 0 is none."""

    fill: int
    border: int


PLAIN = Style(0, 0)


def check_empty_cells(rows: list[list[str]], styles: list[list[Style]], roles: dict[str, str]) -> None:
    """Reject a margin, or floor cells that differ in style, unless the values show both the walls and the floor."""
    values = {text.strip() for row in rows for text in row} - {""}
    kinds = {roles.get(text) for text in values}
    has_walls = "wall" in kinds
    has_numbers = any((cell := read_cell(text)) and cell[1] == NUMBER and text not in roles for text in values)
    if has_numbers or (has_walls and "floor" in kinds) or any(len(text) > 1 for text in values):
        return
    is_filled = np.array([[bool(text.strip()) for text in row] for row in rows])
    is_floor = np.array([[roles.get(text.strip() or " ") == "floor" for text in row] for row in rows])
    looks = np.array(styles)
    if not (values or looks.any()):
        return
    # Styles outside a maze with typed walls are decoration.
    used = np.argwhere(is_filled if has_walls else is_filled | looks.any(axis=2))
    (top, left), (bottom, right) = used.min(axis=0), used.max(axis=0) + 1
    corners = [rows[row][col].strip() for row in (top, bottom - 1) for col in (left, right - 1)]
    is_framed = min(bottom - top, right - left) > 2 and all(roles.get(corner) == "wall" for corner in corners)
    if has_walls and not is_framed and (top or left):
        raise FormatError(
            "the empty cells above or left of the maze may be floor or a margin", advice="type . in each floor cell"
        )
    fills, borders = looks[top:bottom, left:right][is_floor[top:bottom, left:right]].T
    if len(np.unique(fills)) > 1 or (fills.any() and not has_walls):
        drawn = "fill colours"
    elif len(np.unique(borders)) > 1 and not has_walls:
        drawn = "borders"
    else:
        return
    raise FormatError(
        f"the sheet's {drawn} may be walls, but only the cells' values are read",
        advice=f"type # in each wall and . in each floor cell, or clear the {drawn} if they mean nothing",
    )
