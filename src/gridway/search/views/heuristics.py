"""Heuristics for any move set: lower bounds on the cost of a given offset."""

import itertools
import math
from functools import lru_cache

import numpy as np

from gridway.base.arrays import Floats
from gridway.model.moves import Moves, has_unusual_lengths

MAX_WEIGHTS = 16
MAX_FITTED_MOVES = 7  # As many as 3-D octile has, signs aside.

# Weightings of a gap's axes, largest first, that are tight for orthogonal, king, knight, hex and octile moves.
SHAPES: dict[int, list[tuple[float, ...]]] = {
    2: [(1, 1), (1, 0), (1, 0.5), (1, math.sqrt(2) - 1)],
    3: [(1, 1, 1), (1, 0, 0), (1, math.sqrt(2) - 1, math.sqrt(3) - math.sqrt(2))],
}


def heuristic_weights(moves: Moves, lengths: tuple[float, ...], cheapest: float) -> list[tuple[float, ...]]:
    """Return rows w, in 3-D, such that no route across an offset costs less than w · |offset|.

    Args:
        lengths: The least length of each move; inf for one that is never allowed.
        cheapest: The least cost of a cell.
    """
    return [(z * cheapest, y * cheapest, x * cheapest) for z, y, x in _unit_weights(moves, lengths) if cheapest]


@lru_cache(64)
def _unit_weights(moves: Moves, lengths: tuple[float, ...]) -> list[tuple[float, ...]]:
    """Return the rows for a cell cost of 1, scaled so that no move is shorter than w · |move| and one equals it."""
    spans, step_costs = np.array(moves.offsets, np.float64), np.array(lengths)
    spans[:, -1] += moves.row_shift * (spans[:, -2] % 2)
    spans = np.abs(spans)
    ndim = spans.shape[1]
    rows = np.array(sorted({order for shape in SHAPES[ndim] for order in itertools.permutations(shape)}))
    if has_unusual_lengths(moves):
        rows = np.vstack([rows, _fitted_rows(spans, step_costs)])
    covered = rows @ spans.T
    scales = np.divide(step_costs, covered, out=np.full(covered.shape, math.inf), where=covered > 0).min(axis=1)
    useful = (scales > 0) & (scales < math.inf)
    rows = rows[useful] * scales[useful, None]
    # Keep a row only if it alone gives the best bound in some direction.
    gaps = np.array(list(itertools.product((0, 1, 2, 5, 11), repeat=ndim)))
    bounds = rows @ gaps.T
    kept = list(range(len(rows)))
    for row in range(len(rows)):
        others = [other for other in kept if other != row]
        if others and (bounds[row] <= bounds[others].max(axis=0) * (1 + 1e-12)).all():
            kept = others
    return [(0.0,) * (3 - ndim) + tuple(row) for row in rows[kept][:MAX_WEIGHTS].tolist()]


def _fitted_rows(spans: Floats, step_costs: Floats) -> Floats:
    """Return the weightings that give exactly the costs of as many moves as there are axes."""
    ndim, is_allowed = spans.shape[1], step_costs < math.inf
    spans, firsts = np.unique(spans[is_allowed], axis=0, return_index=True)
    step_costs = step_costs[is_allowed][firsts]
    groups = map(list, itertools.combinations(range(min(len(spans), MAX_FITTED_MOVES)), ndim))
    rows = [
        np.linalg.solve(spans[group], step_costs[group]) for group in groups if abs(np.linalg.det(spans[group])) > 0.5
    ]
    return np.maximum(np.reshape(rows, (-1, ndim)), 0)
