"""Works out which turns a search on a uniform-cost grid may skip, for any moves to neighbouring cells in 2-D.

A turn is a move into a cell and a move out of it. It can be pruned if a *witness* is open: a route of up to two moves
between the same cells that is cheaper, or as cheap and ends in a move of higher rank. Among the best routes to a cell,
the one that ends in the highest rank has no witness, whichever best move came before it. So every cell still gets its
total.

A cell's own exits show which of its neighbours are open, and so which witnesses are. With only axis moves they show too
little, so the exits then also record, or *sense*, the diagonals.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from gridway.model.moves import Moves
from gridway.search.views.move_tables import Step, steps_of

DIAGONALS = ((-1, -1), (-1, 1), (1, -1), (1, 1))
# A witness must save this share of the shortest move to count as cheaper, so that rounding cannot undo it.
MIN_SAVING = 1e-3

Place: TypeAlias = tuple[int, ...]  # From the cell of the turn, which is on an even row.
Walk: TypeAlias = tuple[int, ...]  # Positions in the table of moves.


class Pruning(NamedTuple):
    sensed: Moves  # The moves themselves come first in its table.
    onward: bytes  # By the move into a cell and the cell's sensed exits, a bit for each move to try.
    senses_thin_walls: bool  # Whether it also holds beside thin walls, since an open diagonal has none at its corner.


@lru_cache(32)
def pruning(moves: Moves, lengths: tuple[float, ...], is_backward: bool) -> Pruning | None:
    """Return the pruning of some moves, or None if they have none. `lengths` are in the order of `moves`."""
    spans, count = np.abs(moves.offsets), len(moves)
    if moves.ndim != 2 or count > 8 or spans.max() > 1:
        return None
    sensed = moves
    if count <= 4 and not (spans.all(axis=1).any() or moves.row_shift):
        sensed = Moves(moves.offsets + DIAGONALS, corners="never")
    table = steps_of(sensed, False)[2 * len(sensed) * is_backward :]
    steps = [table[len(sensed) * parity :][: len(sensed)] for parity in range(2)]
    # Routes then end in straight runs along rows, which the search leaps over.
    ranks = [(not step.offset[1], not step.offset[2], move) for move, step in enumerate(steps[0])]

    def follow(at: Place, walk: Walk) -> Iterator[tuple[Place, Step]]:
        for move in walk:
            yield at, (step := steps[at[0] % 2][move])
            at = _end(at, step)

    def cost(walk: Walk) -> float:
        return sum(lengths[steps[0][move].column] for move in walk)

    exits, is_open = np.arange(256), np.zeros(256, int)
    for move, step in enumerate(steps[0]):
        is_open[exits >> move & 1 == 1] |= np.bitwise_and.reduce(_ways((0, 0), step))
    onward = np.tile(exits, (count, 1))
    onward &= (1 << count) - 1 | 0x80 * bool(moves.row_shift)
    for into in range(count):
        start = next(at for at in product((-1, 0, 1), repeat=2) if _end(at, steps[at[0] % 2][into]) == (0, 0))
        known = is_open | _bit(start)
        outs: dict[Place, list[int]] = {}
        for out in range(count):
            outs.setdefault(_end((0, 0), steps[0][out]), []).append(out)
        for walk in (walk for length in range(3) for walk in product(range(count), repeat=length)):
            legs = list(follow(start, walk))
            for out in outs.get(_end(*legs[-1]) if legs else start, []):
                saving = cost((into, out)) - cost(walk)
                if saving > MIN_SAVING * min(lengths) or (saving >= 0 and ranks[walk[-1]] > ranks[out]):
                    is_witness = np.ones(256, bool)
                    for leg in legs:
                        is_witness &= np.any([known & way == way for way in _ways(*leg)], axis=0)
                    onward[into, is_witness] &= ~(1 << out)
    return Pruning(sensed, onward.astype(np.uint8).tobytes(), sensed.corners == "never")


def _end(start: Place, step: Step) -> Place:
    return start[0] + step.offset[1], start[1] + step.offset[2]


def _bit(place: Place) -> int:
    return 1 << 7 * place[0] + place[1] + 24


def _ways(start: Place, step: Step) -> list[int]:
    """For each way to make a step, a bit for each cell that it needs open."""
    cells = [_bit((start[0] + probe // 3 % 3 - 1, start[1] + probe % 3 - 1)) for probe, _ in step.tests]
    count = max(step.way_count, 1)
    size = len(cells) // count
    return [sum({_bit(start), _bit(_end(start, step)), *cells[way * size :][:size]}) for way in range(count)]
