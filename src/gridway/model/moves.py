"""Move sets: the steps that a route may take, and their lengths."""

from __future__ import annotations

import copy
import itertools
import math
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from gridway.base.arguments import amount, count, is_list, number_array
from gridway.base.arrays import Ints
from gridway.base.errors import ArgumentError, LimitError
from gridway.base.limits import MAX_CELLS, MAX_MOVES
from gridway.base.wording import shown

MoveName: TypeAlias = Literal["orthogonal", "king", "octile", "knight", "hex", "sixteen"]
NAMES: tuple[MoveName, ...] = get_args(MoveName)
Corners: TypeAlias = Literal["never", "one", "always"]
CORNER_RULES: tuple[Corners, ...] = get_args(Corners)
Offset: TypeAlias = tuple[int, ...]

COMPASS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
HEX_FROM_EVEN_ROWS = ((0, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0))


@dataclass(frozen=True, init=False, repr=False)
class Moves:
    """A set of moves, each an offset with a length.

    By default a move is a jump: only the cell that it lands on must be open. Among the named sets, `"octile"` also
    needs the cells beside a diagonal open, `"sixteen"` needs those and the cells under a knight's move, and `"hex"`
    shifts its offsets on odd rows. The moves of a grid with a `spacing` have their lengths in the units of that
    spacing.

    Args:
        offsets: A `(row, col)` change for each move, or three numbers in 3-D. They need not be symmetric.
        lengths: A non-negative length for each move. By default all are 1.
        corners: When a diagonal move may pass walls: `"never"`, past `"one"` but not between two, or `"always"`.
            In 3-D, consider each order of making the move one axis at a time: `"never"` needs the cells of every
            order open, and `"one"` those of any order. Avoided cells and locked doors count as walls. It is an
            error to change `corners` for moves with no diagonal.

    Attributes:
        offsets: The offsets, as tuples, in the order that `move_costs` follows.
        lengths: The length of each move.
        name: The name of a named set, else None.

    Example:
        >>> Moves([(0, 1), (1, 0)], lengths=[1, 2.5])
        Moves([(0, 1), (1, 0)], lengths=[1.0, 2.5])
        >>> len(Moves.leaper(3, 1))
        8
    """

    offsets: tuple[tuple[int, ...], ...]
    lengths: tuple[float, ...]
    name: str | None
    _spacing: tuple[float, ...] | None = None
    _corners: Corners | None = None  # None for the set's default.

    def __init__(
        self, offsets: Iterable[Sequence[int]], lengths: Iterable[float] | None = None, corners: Corners = "always"
    ) -> None:
        table = number_array(_listed(offsets, "offsets"), "offsets")
        if table.ndim != 2 or table.shape[1] not in (2, 3) or table.dtype.kind not in "iu":
            raise ArgumentError("offsets must be one or more whole-number pairs (triples in 3-D), like [(0, 1)]")
        if table.max() > MAX_CELLS or table.min() < -MAX_CELLS:
            raise LimitError(f"an offset is longer than the limit of {MAX_CELLS:,} cells")
        if not table.any(axis=1).all():
            raise ArgumentError("an offset of all zeros is not a valid move")
        if lengths is not None and (isinstance(offsets, Set) or isinstance(lengths, Set)):
            raise ArgumentError("offsets and lengths are paired in order, so neither can be a set")
        given = [1.0] * len(table) if lengths is None else _listed(lengths, "lengths")
        if len(given) != len(table):
            raise ArgumentError(f"there are {len(table)} offsets but {len(given)} lengths")
        object.__setattr__(self, "offsets", tuple(map(tuple, table.tolist())))
        object.__setattr__(self, "lengths", tuple(amount(length, "a move's length") for length in given))
        object.__setattr__(self, "name", None)
        object.__setattr__(self, "_corners", _read_corners(corners, self))

    @classmethod
    def named(cls, name: MoveName, ndim: int = 2, *, corners: Corners | None = None) -> Moves:
        """Return the move set that `Grid(moves=name)` uses. The order of its offsets never changes.

        In 2-D, `"orthogonal"`, `"king"` and `"octile"` go clockwise from north. `"hex"` is E, NE, NW, W,
        SW, SE, with the offsets that they have on even rows. `"sixteen"` is octile and then the knight.
        Every other set is in sorted order. By default `corners` is `"never"` for octile and sixteen, else `"always"`.

        Example:
            >>> Moves.named("orthogonal").offsets
            ((-1, 0), (0, 1), (1, 0), (0, -1))
        """
        if not isinstance(name, str) or name.lower() not in NAMES:
            raise ArgumentError(f"moves must be a Moves or one of {', '.join(NAMES)}, not {shown(name)}")
        if count(ndim, "ndim") not in (2, 3) or (name.lower() in ("hex", "sixteen") and ndim == 3):
            raise ArgumentError(f"there are no {name} moves in {shown(int(ndim))}-D")
        moves = _named(name.lower(), int(ndim))
        return moves if corners is None else with_corners(moves, corners)

    @classmethod
    def leaper(cls, *spans: int) -> Moves:
        """Return all jumps of the given sizes, in every order and direction. `leaper(2, 1)` is the knight."""
        if len(spans) not in (2, 3):
            raise ArgumentError("a leaper takes two distances, or three in 3-D")
        signed = [(count(span, "a leaper's distance"), -int(span)) for span in spans]
        return cls(sorted({jump for order in itertools.permutations(signed) for jump in itertools.product(*order)}))

    @property
    def ndim(self) -> int:
        """The number of axes that the moves are for."""
        return len(self.offsets[0])

    @property
    def cuts_corners(self) -> bool:
        """True if every move needs only the cell that it lands on to be open."""
        return self.corners == "always" and self.name != "sixteen"

    @property
    def corners(self) -> Corners:
        """When a diagonal move may pass walls: `"never"`, `"one"` or `"always"`."""
        return self._corners or default_corners(self)

    @property
    def row_shift(self) -> float:
        """How far odd rows are shifted to the right, in cells: 0.5 for `"hex"`, and otherwise 0."""
        return 0.5 if self.name == "hex" else 0.0

    def __len__(self) -> int:
        return len(self.offsets)

    def __repr__(self) -> str:
        if self._spacing:
            return f"<{unspaced(self)!r} at spacing {self._spacing}>"
        corners = f", corners={self._corners!r}" if self._corners else ""
        if self.name:
            return f"Moves.named({self.name!r}{', 3' if self.ndim == 3 else ''}{corners})"
        lengths = "" if set(self.lengths) == {1} else f", lengths={list(self.lengths)}"
        return f"Moves({list(self.offsets)}{lengths}{corners})"


def _listed(items: object, name: str) -> list[Any]:
    if not is_list(items):
        raise ArgumentError(f"{name} must be a list, not {shown(items)}")
    listed = list(itertools.islice(items, MAX_MOVES + 1))
    if len(listed) > MAX_MOVES:
        raise LimitError(f"there are more {name} than the limit of {MAX_MOVES:,} moves")
    return listed


def default_corners(moves: Moves) -> Corners:
    return "never" if moves.name in ("octile", "sixteen") else "always"


def _read_corners(corners: object, moves: Moves) -> Corners | None:
    if not isinstance(corners, str) or corners not in CORNER_RULES:
        raise ArgumentError(f"corners must be 'never', 'one' or 'always', not {shown(corners)}")
    if corners == default_corners(moves):
        return None
    if moves.row_shift or not any(max(map(abs, offset)) == 1 < sum(map(abs, offset)) for offset in moves.offsets):
        raise ArgumentError(f"corners applies to diagonal moves, and {moves.name or 'these'} moves have none")
    return corners


def with_corners(moves: Moves, corners: object) -> Moves:
    changed = copy.copy(moves)
    vars(changed).update(_corners=_read_corners(corners, moves))
    return changed


@cache
def _named(name: str, ndim: int) -> Moves:
    around = COMPASS if ndim == 2 else [step for step in itertools.product((-1, 0, 1), repeat=3) if any(step)]
    if name == "orthogonal":
        moves = Moves(step for step in around if sum(map(abs, step)) == 1)
    elif name == "knight":
        moves = Moves.leaper(*(2, 1, 0)[:ndim])
    elif name == "sixteen":
        offsets = COMPASS + Moves.leaper(2, 1).offsets
        moves = Moves(offsets, [math.hypot(*offset) for offset in offsets])
    elif name == "hex":
        moves = Moves(HEX_FROM_EVEN_ROWS)
    else:
        moves = Moves(around, [math.sqrt(sum(map(abs, step))) for step in around] if name == "octile" else None)
    object.__setattr__(moves, "name", name)
    return moves


def spaced(moves: Moves, spacing: tuple[float, ...]) -> Moves:
    """Return the same moves with their Euclidean lengths on cells of the given size."""
    if moves.row_shift:
        raise ArgumentError("spacing needs square or rectangular cells, not hex ones; scale the costs instead")
    if unspaced(moves).lengths != moves.lengths and not (moves._spacing or moves.name):
        raise ArgumentError("spacing sets the length of each move, so these Moves cannot have lengths of their own")
    measured = Moves(moves.offsets, [math.hypot(*np.multiply(offset, spacing)) for offset in moves.offsets])
    vars(measured).update(name=moves.name, _spacing=spacing, _corners=moves._corners)
    return measured


def unspaced(moves: Moves) -> Moves:
    """Return the same moves with their default lengths."""
    return with_corners(_named(moves.name, moves.ndim) if moves.name else Moves(moves.offsets), moves.corners)


def given_spacing(moves: Moves) -> tuple[float, ...] | None:
    """Return the spacing, or None. None is not the same as ones, which make a king's diagonal √2 long."""
    return moves._spacing


def is_default_octile(moves: Moves) -> bool:
    """Return True for the eight octile moves with the default corner rule, on square cells of any size."""
    return moves.name == "octile" and not moves._corners and moves.ndim == 2 and len(set(moves._spacing or [1])) == 1


def line_step_lengths(moves: Moves) -> tuple[float, float]:
    """Return the lengths of a straight and a diagonal step. One is 0 unless a clear line of it has no tied route."""
    if moves.ndim != 2 or moves._spacing or moves.name not in ("orthogonal", "octile"):
        return 0, 0
    return 1, math.sqrt(2) if moves.name == "octile" else 0


def has_unusual_lengths(moves: Moves) -> bool:
    """Return True for non-square cells or sixteen moves, where the usual distance formulas underestimate."""
    return len(set(moves._spacing or [1])) > 1 or moves.name == "sixteen"


def has_jumps(moves: Moves) -> bool:
    """Return True if a move can jump over a wall."""
    if moves.name:
        return moves.name == "knight"
    return any(abs(step) > 1 for offset in moves.offsets for step in offset)


def offsets_by_row(moves: Moves) -> Ints:
    """Return the offsets from even rows and from odd rows, in an array of shape (2, moves, ndim)."""
    table = np.array([moves.offsets, moves.offsets], dtype=np.int64)
    if moves.row_shift:
        table[1, :, 1] += table[1, :, 0] != 0
    return table


def true_vector(moves: Moves, offset: Sequence[int]) -> tuple[float, ...]:
    """Return the Euclidean vector of an offset from an even row, with neighbouring cells one unit apart."""
    if moves.row_shift:
        return offset[0] * math.sqrt(3) / 2, offset[1] + offset[0] % 2 / 2
    return tuple(map(float, offset))


def straightest_first(moves: Moves) -> list[int]:
    """Return the moves' indices in the order that kernels try them, so that ties favour straight routes."""
    return sorted(range(len(moves)), key=lambda move: sum(step * step for step in moves.offsets[move]))


def passed_over(offset: Sequence[int]) -> list[tuple[int, ...]]:
    """Return the two cells that a knight's move crosses. They and its endpoints each hold a quarter of its line."""
    if max(map(abs, offset)) < 2:
        return []
    nearer = tuple(int(step / 2) for step in offset)
    return [nearer, tuple(step - part for step, part in zip(offset, nearer, strict=True))]


def passed_by(moves: Moves, offset: Sequence[int]) -> list[Offset]:
    """Return the intermediate cells that a move needs open, and may pay for. A jump has none."""
    return passed_over(offset) if moves.name == "sixteen" else []


def ways_of(moves: Moves, offset: Offset) -> list[list[Offset]]:
    """Return each way to make a move by crossing one side at a time, as cells from (0, 0). A jump has none."""
    origin = (0,) * len(offset)
    if moves.row_shift or passed_by(moves, offset):
        return [[origin, *passed_by(moves, offset), offset]]
    if max(map(abs, offset)) > 1:
        return []
    return [
        [tuple(step * (axis in order[:taken]) for axis, step in enumerate(offset)) for taken in range(len(order) + 1)]
        for order in itertools.permutations(axis for axis, step in enumerate(offset) if step)
    ]


def side_offsets(moves: Moves) -> list[list[Offset]]:
    """Return the offset across each side of a cell, from even rows and from odd rows."""
    sides = _named("hex" if moves.row_shift else "orthogonal", moves.ndim)
    return [list(map(tuple, offsets)) for offsets in offsets_by_row(sides).tolist()]
