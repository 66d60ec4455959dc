"""Walls that lie between cells, and the moves that they ban."""

import math
from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Floats, Mask
from gridway.base.errors import ArgumentError
from gridway.model.moves import MoveName, Moves, unspaced

MOVES: tuple[MoveName, ...] = ("orthogonal", "king", "octile")


class Fences(NamedTuple):
    """Walls that lie between cells, the outer ones included."""

    above: Mask  # A row more than the maze has.
    left: Mask  # A column more.


def move_lengths(fences: Fences, moves: Moves) -> Floats:
    """Each move's length from each cell. A diagonal needs one way round its post open, and for octile both."""
    if unspaced(moves) not in [Moves.named(name) for name in MOVES]:
        raise ArgumentError(f"walls between cells work with {', '.join(MOVES)} moves, which pass from cell to cell")
    above, left = fences
    # Across a wrapped edge, a move passes both outer walls.
    north, west = ~above[:-1], ~left[:, :-1]
    north[0] &= ~above[-1]
    west[:, 0] &= ~left[:, -1]
    opens = {(-1, 0): north, (0, -1): west, (1, 0): np.roll(north, -1, 0), (0, 1): np.roll(west, -1, 1)}

    def is_open(down: int, right: int) -> Mask:
        if not (down and right):
            return opens[down, right]
        down_first = opens[down, 0] & np.roll(opens[0, right], -down, 0)
        right_first = opens[0, right] & np.roll(opens[down, 0], -right, 1)
        return down_first | right_first if moves.cuts_corners else down_first & right_first

    return np.where(np.stack([is_open(*offset) for offset in moves.offsets], axis=-1), moves.lengths, math.inf)
