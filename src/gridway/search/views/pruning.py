"""Derives, from any set of up to eight moves, which turns a search on uniform ground may leave out.

A turn is a move into a cell and a move out of it. It is needless if a *witness* is open: a route of up to two moves
between the same ends that is cheaper, or as cheap and ends in a move of higher rank. Of the best routes to a cell, one
that ends in the highest rank has no witness, whichever best move came before it. So every cell still gets its total.

A turn with no witness is natural. One whose witness is closed at some cell is forced there, and sets one of that
cell's eight *hints*. Turns that swerve the same way share a hint, since the same wall usually forces them.
"""

from functools import lru_cache
from itertools import product
from operator import add
from typing import NamedTuple, TypeAlias

import numpy as np

from gridway.base.arrays import Indices
from gridway.model.moves import Moves, Offset, true_vector
from gridway.search.views.move_tables import Step, steps_of

MOST_PRUNED_MOVES = HINTS = 8
# A witness must save this share of the shortest move to count as cheaper, so that rounding cannot undo it.
LEAST_SAVING = 1e-3
ORIGIN = (0, 0, 0)

# For each move: the cell that it leaves, its position in the table, and the step.
Walk: TypeAlias = list[tuple[Offset, int, Step]]


class Pruning(NamedTuple):
    onward: bytes  # By the move into a cell and the cell's hints, a bit for each move to try.
    # By the row's parity and turn: its hint; the bits of its two moves and of the witness's two; the offsets of the
    # cells that the witness leaves.
    turns: Indices
    span: int  # The longest of those offsets along any axis.


@lru_cache(32)
def pruning(moves: Moves, lengths: tuple[float, ...], is_backward: bool, has_only_walls: bool) -> Pruning:
    """`lengths` are in the order of `moves`. With `has_only_walls`, there are no thin walls or forbidden moves."""
    count, first = len(moves), 2 * len(moves) * is_backward
    by_parity = [steps_of(moves, False)[first + count * parity :][:count] for parity in range(2)]
    vectors = np.array([true_vector(moves, moves.offsets[step.column]) for step in by_parity[0]])
    # Routes then end in straight runs along rows, which the search leaps over.
    ranks = [(not vector[:-1].any(), -round(vector @ vector), move) for move, vector in enumerate(vectors)]
    onward, hint_values = np.full((count, 1 << HINTS), 0xFF << count & 0xFF, np.uint8), np.arange(1 << HINTS)
    hints: dict[bytes, int] = {}
    turns: list[list[list[int]]] = [[], []]

    def walk(row: int, *taken: int) -> Walk:
        steps: Walk = []
        for move in taken:
            at = _end(steps)
            steps.append((at, move, by_parity[(row + at[1]) % 2][move]))
        return steps

    def cost(steps: Walk) -> float:
        return sum(lengths[step.column] for _, _, step in steps)

    for row in range(2 if moves.row_shift else 1):
        by_end: dict[Offset, list[Walk]] = {}
        for taken in (taken for length in range(3) for taken in product(range(count), repeat=length)):
            by_end.setdefault(_end(walk(row, *taken)), []).append(walk(row, *taken))
        for into, out in product(range(count), repeat=2):
            turn = walk(row, into, out)
            witnesses = [
                other
                for other in by_end[_end(turn)]
                if cost(other) < cost(turn) - LEAST_SAVING * min(lengths)
                or (cost(other) <= cost(turn) and ranks[other[-1][1]] > ranks[out])
            ]
            if not witnesses:
                onward[into] |= 1 << out
            elif witnesses[0] and not (has_only_walls and any(_implies(turn, other) for other in witnesses)):
                swerve = np.sign(vectors[out] - vectors[into]).astype(int).tobytes()
                hint = 1 << hints.setdefault(swerve, len(hints)) % HINTS
                onward[into, hint_values & hint != 0] |= 1 << out
                (start, first_leg, _), (middle, last_leg, _), cell = witnesses[0][0], witnesses[0][-1], turn[1][0]
                bits = [hint, 1 << into, 1 << out, 1 << first_leg, 1 << last_leg]
                turns[(row + cell[1]) % 2 if moves.row_shift else 0].append(
                    bits + [at - centre for leg in (start, middle) for at, centre in zip(leg, cell, strict=True)]
                )
    table = np.array(turns if moves.row_shift else turns[:1] * 2, np.int32).reshape(-1, 11)
    return Pruning(onward.tobytes(), table, int(np.abs(table[:, 5:]).max(initial=0)))


def _end(steps: Walk) -> Offset:
    return tuple(map(add, steps[-1][0], steps[-1][2].offset)) if steps else ORIGIN


def _ways(start: Offset, step: Step) -> list[set[Offset]]:
    """The cells that each way to make a step needs open."""
    cells = [tuple(map(add, start, (probe // 9 - 1, probe // 3 % 3 - 1, probe % 3 - 1))) for probe, _ in step.tests]
    size, end = len(cells) // max(step.way_count, 1), tuple(map(add, start, step.offset))
    return [{start, end, *cells[way * size :][:size]} for way in range(max(step.way_count, 1))]


def _implies(turn: Walk, witness: Walk) -> bool:
    """Whether no walls can close the witness and leave the turn open."""
    return all(
        any(way <= first | second for way in _ways(start, step))
        for first, second in product(*(_ways(start, step) for start, _, step in turn))
        for start, _, step in witness
    )
