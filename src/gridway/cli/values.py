"""Parse the values of flags: cells, numbers, moves and directions."""

import re
from collections.abc import Sequence
from contextlib import suppress

from gridway.base.arguments import amount, count
from gridway.base.errors import ArgumentError
from gridway.base.limits import EXACT_BELOW
from gridway.base.wording import shown
from gridway.model.moves import COMPASS, CORNER_RULES, NAMES, Corners, MoveName, Moves

Cell = tuple[int, ...]

POINTS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
DIRECTIONS = {
    **dict(zip(POINTS, COMPASS, strict=True)),
    **dict(zip(("n", "ne", "e", "se", "s", "sw", "w", "nw"), COMPASS, strict=True)),
    **dict(zip(("up", "right", "down", "left"), COMPASS[::2], strict=True)),
}


def bad_value(flag: str, form: str, text: str) -> ArgumentError:
    """Return the error for a flag whose value `text` does not have the expected form."""
    return ArgumentError(f"{flag} takes {form}, not {shown(text)}")


def read_cell(text: str, flag: str) -> Cell:
    """Parse a cell written as ROW,COL, with or without brackets and spaces."""
    if cell := _integers(text):
        return cell
    raise bad_value(flag, "ROW,COL counted from 0, like 2,5", text)


def read_cells(texts: Sequence[str], flag: str) -> list[Cell]:
    """Parse the cells of a repeated flag. One value may hold several cells, separated by /."""
    return [read_cell(cell, flag) for text in texts for cell in text.split("/")]


def read_order(text: str, flag: str) -> str | tuple[Cell, ...]:
    """Parse an order of moves: letters, or offsets separated by /."""
    if not re.search(r"\d", text):
        return text
    offsets = tuple(_integers(offset) or () for offset in text.split("/"))
    if not all(offsets):
        raise bad_value(flag, "letters like DLRU, or offsets like 1,0/0,-1/0,1/-1,0", text)
    return offsets


def read_points(texts: Sequence[str], flag: str) -> list[tuple[float, float]]:
    """Like `read_cells`, for X,Y points in metres."""
    points = []
    for text in "/".join(texts).split("/"):
        try:
            x, y = map(float, re.split(r"\s*,\s*|\s+", text.strip("()[] ")))
        except ValueError:
            raise bad_value(flag, "X,Y with --metres, like -1.5,2", text) from None
        points.append((x, y))
    return points


def read_amount(text: str, flag: str, *, allow_inf: bool = False) -> float:
    """Parse a non-negative number. An integer stays an int, so that the library checks that totals are exact."""
    number = _number(text, flag)
    checked = amount(number, flag, endless=allow_inf)
    return number if checked < EXACT_BELOW else checked


def read_count(text: str, flag: str, minimum: int = 0) -> int:
    """Parse a whole number, which may be written as 5e7 or 50,000,000."""
    number = _number(text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text, flag)
    return count(int(number) if number % 1 == 0 else number, flag, minimum)


def read_moves(text: str) -> MoveName | Moves:
    """Parse the name of a move set, or the two or three distances of a leaper."""
    for name in NAMES:
        if name == text.strip().lower():
            return name
    if any(spans := _integers(text)):
        return Moves.leaper(*spans)
    raise bad_value("--moves", f"{', '.join(NAMES)} or a jump such as 3,1", text)


def read_corners(text: str) -> Corners:
    for rule in CORNER_RULES:
        if rule == text.strip().lower():
            return rule
    raise bad_value("--corners", "never, one or always", text)


def read_facing(text: str, moves: MoveName | Moves | None) -> Cell:
    """Parse a compass direction or an offset."""
    if point := DIRECTIONS.get(re.sub(r"[-_\s]", "", text.lower())):
        # On a hex grid, the cell due north or south is two rows away.
        is_hex = isinstance(moves, str) and Moves.named(moves).row_shift
        return (2 * point[0], 0) if is_hex and point[1] == 0 else point
    if any(offset := _integers(text)):
        return offset
    raise bad_value("--facing", "a compass word such as north or se, or an offset such as 0,1", text)


def _integers(text: str) -> Cell:
    """Parse two or three integers. Return an empty tuple for any other text."""
    is_list = re.fullmatch(r"[(\[]?\s*-?\d{1,12}((\s*,\s*|\s+)-?\d{1,12}){1,2}\s*[)\]]?", text.strip())
    return tuple(map(int, re.findall(r"-?\d+", text))) if is_list else ()


def _number(text: str, flag: str) -> float:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    raise bad_value(flag, "a number", text)
