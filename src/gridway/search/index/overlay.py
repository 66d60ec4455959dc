"""The index for grids whose costs vary: a table of distances across each block, and landmarks for a heuristic."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.searcher import Searcher
from gridway._kernels.index.overlay.block_tables import fill_table
from gridway._kernels.index.overlay.overlay_query import OverlayQuery, OverlaySearch
from gridway.base.arrays import Floats, Indices
from gridway.search.choice.case import Case
from gridway.search.choice.table import best_searchers
from gridway.search.index.blocks import Blocks, block_counts, blocks_of
from gridway.search.index.corner_graph import Report, allowance
from gridway.search.index.landmarks import outermost

# Wider blocks leave fewer nodes to search, but take longer to tabulate and to search at a query's ends.
SPAN = 32
# A kernel keeps a bit for each line of a block.
WIDEST_SPAN = 56
# Between endpoints within this many spans, the unindexed search is faster.
NEAR_SPANS = 2
MAX_LANDMARKS = 32
MAX_BYTES_PER_CELL = 200
# A cell's steps are the bits of a byte.
MAX_OVERLAY_MOVES = 8
# Past this ratio of the most expensive step to the cheapest, a step could be lost in the rounding of a total.
WIDEST_RANGE = 2**16
# The inverse of a cheaper step could overflow.
CHEAPEST_STEP = 1e-150
# Whole numbers below this are exact in a float32, and any other number is rounded by at most its inverse.
FLOAT32_EXACT = 2**24
SEED_TRIES = 8


class Overlay(NamedTuple):
    """The stored part of the index. The tables are rebuilt from the terrain, so every cost is that of an open route."""

    span: int
    potentials: NDArray[np.float32]  # By potential and node.


class Potentials(NamedTuple):
    potentials: NDArray[np.float32]
    unit: float
    slack: float  # The most that rounding can add to the heuristic.


def suits_overlay(case: Case) -> bool:
    terrain, moves = case.terrain, case.moves
    return (
        terrain.is_bare
        and not terrain.blends_costs
        and terrain.cost_range[0] < terrain.cost_range[1]
        and moves.ndim == 2
        and len(moves) <= MAX_OVERLAY_MOVES
        and int(np.abs(moves.offsets).max()) == 1
        and terrain.cheapest_step > CHEAPEST_STEP
        and terrain.cost_range[1] * max(moves.lengths) <= WIDEST_RANGE * terrain.cheapest_step
    )


def build_overlay(case: Case, report: Report) -> tuple[Overlay, Callable[[], Searcher]] | None:
    """Return the index and a factory of its searchers, or None if it would be too large."""
    if (count := _landmarks_that_fit(case, SPAN)) < 1:
        return None
    blocks = blocks_of(case.terrain, SPAN)
    tables = _tables(blocks, lambda share: report(share / 2))
    search = OverlaySearch(blocks, tables)
    landmarks = _landmarks(blocks, search, count).tolist()
    potentials = np.empty((2 * len(landmarks), len(blocks.rows_of)), np.float32)
    for direction, sign in enumerate((1, -1)):
        for which, landmark in enumerate(landmarks, direction * len(landmarks)):
            report(0.5 + which / len(landmarks) / 4)
            potentials[which] = sign / _unit(case) * search.distances_from(landmark)
        # This reverses every route, and the second time puts them back.
        for table in tables:
            table[:] = table.T.copy()
    return Overlay(SPAN, potentials), _searchers(case, blocks, tables, potentials)


def restored_searchers(case: Case, overlay: Overlay) -> Callable[[], Searcher]:
    """Return a factory of searchers for a stored index. Raise ValueError unless it fits the terrain."""
    if not 2 <= overlay.span <= WIDEST_SPAN or _landmarks_that_fit(case, overlay.span) < 1:
        raise ValueError("its blocks do not match the grid")
    blocks = blocks_of(case.terrain, overlay.span)
    if overlay.potentials.shape[1:] != (len(blocks.rows_of),):
        raise ValueError("its parts differ in size")
    return _searchers(case, blocks, _tables(blocks, lambda share: None), overlay.potentials)


def _landmarks_that_fit(case: Case, span: int) -> int:
    down, across = block_counts(case.terrain.shape, span)
    nodes = (down + 1) * (across + 1) * 2 * span
    tables_and_cells = down * across * (8 * (4 * span) ** 2 + 10 * (span + 1) ** 2)
    room = allowance(case.terrain, MAX_BYTES_PER_CELL) - tables_and_cells - 32 * nodes
    return min(room // (8 * nodes), MAX_LANDMARKS)


def _unit(case: Case) -> float:
    """Return a power of two, which brings any costs within the range of a float32 and rounds nothing."""
    return math.ldexp(1, math.frexp(case.terrain.cheapest_step)[1])


def _tables(blocks: Blocks, report: Report) -> Floats:
    tables = np.empty((len(blocks.costs), len(blocks.perimeter), len(blocks.perimeter)))
    for block, table in enumerate(tables):
        if block % blocks.counts[1] == 0:
            report(block / len(tables))
        fill_table(blocks, block, table)
    return tables


def _landmarks(blocks: Blocks, search: OverlaySearch, count: int) -> Indices:
    """Return nodes around the edge of the largest connected component that a few tries find."""
    seeds = np.unique(blocks.node_of[blocks.legal[0][:, blocks.perimeter].ravel() > 0])
    part = np.zeros(1, np.intp)
    for seed in np.random.default_rng(0).permutation(seeds)[:SEED_TRIES].tolist():
        if 2 * len(part) <= len(seeds):
            part = max(part, np.flatnonzero(search.distances_from(seed) < math.inf), key=len)
    rows, cols = blocks.positions[:, part]
    width = int(cols.max()) + 1
    chosen, _ = outermost(rows * width + cols, width, np.zeros(len(part), np.int32), count)
    return part[chosen].astype(np.int32)


def _searchers(case: Case, blocks: Blocks, tables: Floats, potentials: NDArray[np.float32]) -> Callable[[], Searcher]:
    largest = float(np.abs(potentials).max(where=np.isfinite(potentials), initial=0)) * _unit(case)
    is_exact = case.terrain.is_whole and 4 * largest < FLOAT32_EXACT
    bounds = Potentials(potentials, _unit(case), 0 if is_exact else 8 * largest / FLOAT32_EXACT)
    return partial(OverlayQuery, blocks, tables, bounds, best_searchers(case), NEAR_SPANS * blocks.span)
