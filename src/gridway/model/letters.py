"""Moves written as letters, and an order of preference among moves."""

from collections.abc import Iterable, Sequence, Set
from itertools import islice
from typing import TypeAlias

import numpy as np

from gridway.base.arguments import is_integer, is_list
from gridway.base.arrays import Indices, Ints, Mask
from gridway.base.errors import ArgumentError, argument
from gridway.base.limits import MAX_MOVES
from gridway.base.wording import shown
from gridway.model.moves import COMPASS, Moves, Offset

Preference: TypeAlias = str | Iterable[Sequence[int]] | Ints

MAX_SHOWN = 26
SIDES = COMPASS[::2]  # North, east, south and west.
OFFSETS = {
    letter: side
    for names in ("URDL", "urdl", "NESW", "nesw", "^>v<")
    for letter, side in zip(names, SIDES, strict=True)
}


def read_preference(prefer: object, moves: Moves) -> Indices:
    """Return the rank of each move, where 0 is the most preferred."""
    order = _order_from_letters(prefer, moves) if isinstance(prefer, str) else _order_from_offsets(prefer, moves)
    known = set(moves.offsets)
    ranks: dict[Offset, int] = {}
    for offset, name in order:
        if offset not in known:
            hint = ", as offsets from even rows" if moves.row_shift else ""
            raise _bad_order(f"has {name}, which is not one of the grid's moves{hint}: {_offsets_text(moves)}")
        if offset in ranks:
            raise _bad_order(f"has {name} twice; list each move once")
        ranks[offset] = len(ranks)
    for offset in moves.offsets:
        if offset not in ranks:
            letter = f", which is {'URDL'[SIDES.index(offset)]}" if isinstance(prefer, str) else ""
            raise _bad_order(f"leaves out the move {offset}{letter}; list each move once")
    return np.array([ranks[offset] for offset in moves.offsets], np.int32)


def _order_from_letters(prefer: str, moves: Moves) -> list[tuple[Offset, str]]:
    if not set(moves.offsets) <= set(SIDES):
        raise _bad_order(
            f"is in letters, which name only north, east, south and west, but the grid's moves are "
            f"{moves.name or 'others'}{' in 3-D' * (moves.ndim == 3)}; list their offsets: {_offsets_text(moves)}"
        )
    for letter in prefer:
        if letter not in OFFSETS:
            raise _bad_order(f"has the letter {letter!r}; use those of URDL, NESW or ^>v<")
    return [(OFFSETS[letter], repr(letter)) for letter in prefer[: len(SIDES) + 1]]


def _order_from_offsets(prefer: object, moves: Moves) -> list[tuple[Offset, str]]:
    if is_list(prefer) and not isinstance(prefer, Set):
        rows = [list(islice(row, 4)) if is_list(row) else [] for row in islice(prefer, MAX_MOVES + 1)]
        if all(row and all(map(is_integer, row)) for row in rows):
            return [(offset := tuple(map(int, row)), shown(offset)) for row in rows]
    raise _bad_order(f"must be letters like 'DLRU', or a list of offsets like {moves.offsets[0]}, not {shown(prefer)}")


def _offsets_text(moves: Moves) -> str:
    return ", ".join(map(str, moves.offsets[:MAX_SHOWN])) + ", ..." * (len(moves) > MAX_SHOWN)


def _bad_order(cause: str) -> ArgumentError:
    return ArgumentError([argument("prefer"), f" {cause}"])


def check_letters(names: object) -> None:
    if not isinstance(names, str) or not len(names) == len(set(names)) == len(SIDES):
        cause = f" takes four different characters for north, east, south and west, like 'URDL', not {shown(names)}"
        raise ArgumentError([argument("letters"), cause])


def spell(directions: Ints, is_portal: Mask, names: str) -> str:
    """Return one letter per step."""
    if directions.shape[1] != 2:
        raise ArgumentError([argument("letters"), " cannot describe a route in 3-D"])
    matches = (directions[:, None] == SIDES).all(axis=2)
    if len(others := np.flatnonzero(is_portal | ~matches.any(axis=1))):
        step = int(others[0])
        offset = tuple(directions[step].tolist())
        kind = "goes through a portal" if is_portal[step] else f"is the move {offset}" if any(offset) else "is a wait"
        cause = f" has letters only for steps north, east, south and west, but step {step + 1} {kind}"
        raise ArgumentError([argument("letters"), cause])
    return "".join([names[side] for side in matches.argmax(axis=1).tolist()])
