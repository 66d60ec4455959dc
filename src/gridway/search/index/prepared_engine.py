"""An engine whose queries between two cells are answered by an index, and the choice of that index."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.searcher import Searcher, SearcherPool
from gridway._kernels.index.edited_query import EditedQuery
from gridway.base.errors import FormatError
from gridway.model.terrain import Terrain
from gridway.search.choice.case import PAIR, Case
from gridway.search.engine import Engine
from gridway.search.family import Family, store_of
from gridway.search.index.corner_graph import (
    CornerGraph,
    Report,
    allowance,
    bits_of,
    corner_graph,
    numbered_corners,
    suits_corner_graph,
)
from gridway.search.index.hierarchy import Hierarchy, build_hierarchy
from gridway.search.index.landmarks import Landmarks, build_landmarks
from gridway.search.index.overlay import Overlay, build_overlay, restored_searchers, suits_overlay
from gridway.search.views.bit_planes import corner_cells

Index: TypeAlias = Hierarchy | Landmarks | Overlay

# A graph with more independent loops takes ten times as long to contract as to give landmarks, or never fits.
MAX_LOOPS_PER_CELL = 1 / 3
# If each corner sees many others, half as many loops are enough for that.
MANY_EDGES_PER_NODE = 6
# On large maps of small obstacles, such as caves, labels take tens of times as long to build as landmarks.
MANY_LOOPS = 80_000
MANY_LOOPS_PER_CELL = 1 / 16
# Between closer endpoints, an unindexed search is as fast as asking the old index and checking its route.
MIN_INDEXED_SPAN = 24


class Geometry(NamedTuple):
    """A route costs at least `rate` times the sum of its longer span and `slant` times its shorter one."""

    rate: float
    slant: float
    cheapest: float
    longest_move: float
    checks_corners: bool


class PreparedEngine(Engine):
    """An engine with an index. Its edited versions have no index of their own, but try this one first."""

    def __init__(self, terrain: Terrain, index: Index, make: Callable[[], Searcher]) -> None:
        super().__init__(Family(terrain))
        self.index = index
        unit = 1.0 if isinstance(index, Overlay) else terrain.cheapest_step
        self._pools[PAIR] = pool = SearcherPool(make, unit, self.cells)
        self.family.with_old_index = partial(_with_old_index, pool, terrain, self.cells)

    @property
    def queries_per_field(self) -> int:
        return 16 + self.terrain.walls.size // (25_000 if isinstance(self.index, Overlay) else 1000)


def _with_old_index(indexed: SearcherPool, terrain: Terrain, cells: CellStore, plain: SearcherPool) -> SearcherPool:
    moves, cheapest = terrain.moves, terrain.cost_range[0]
    spans = np.sort(np.abs(moves.offsets))
    slant = math.sqrt(2) - 1 if not moves.cuts_corners else 0.0 if spans[:, 0].any() else 1.0
    rate = cheapest * float(np.min(moves.lengths / (spans[:, 1] + slant * spans[:, 0])))
    geometry = Geometry(rate, slant, cheapest, max(moves.lengths), not moves.cuts_corners)
    return SearcherPool(partial(EditedQuery, indexed, plain, terrain.shape, geometry, MIN_INDEXED_SPAN), 1.0, cells)


def prepared(engine: Engine, report: Report) -> Engine:
    """Return the engine with an index, or unchanged if no index would help."""
    if engine.index is None:
        case = _case_of(engine.terrain)
        if suits_corner_graph(case.terrain):
            engine = _by_corners(case.terrain, report) or engine
        elif suits_overlay(case) and not case.unusual:
            engine = _by_blocks(case, report) or engine
    report(1.0)
    return engine


def _case_of(terrain: Terrain) -> Case:
    return Case(terrain, PAIR, store_of(terrain))


def _by_blocks(case: Case, report: Report) -> PreparedEngine | None:
    built = build_overlay(case, report)
    return None if built is None else PreparedEngine(case.terrain, *built)


def _by_corners(terrain: Terrain, report: Report) -> PreparedEngine | None:
    bits = bits_of(terrain)
    graph = corner_graph(terrain, bits)
    if graph is None or (index := _best_index(terrain, graph, report)) is None:
        return None
    return PreparedEngine(terrain, index, index.searchers(numbered_corners(terrain, bits, index.cells)))


def _best_index(terrain: Terrain, graph: CornerGraph, report: Report) -> Hierarchy | Landmarks | None:
    nodes, edges = len(graph.cells), len(graph.ends)
    has_many_loops = edges - nodes > allowance(terrain, MAX_LOOPS_PER_CELL) / (
        2 if edges > MANY_EDGES_PER_NODE * nodes else 1
    )
    if terrain.moves.cuts_corners:
        # With four moves, an unindexed search of such a map is faster than either index.
        return None if has_many_loops else build_hierarchy(terrain, graph, report)
    if has_many_loops or edges - nodes > max(MANY_LOOPS, allowance(terrain, MANY_LOOPS_PER_CELL)):
        return build_landmarks(terrain, graph, report)
    hierarchy = build_hierarchy(terrain, graph, lambda share: report(0.9 * share))
    return hierarchy or build_landmarks(terrain, graph, lambda share: report(0.9 + 0.1 * share))


def restored(terrain: Terrain, index: Index) -> PreparedEngine:
    """Return the engine for a stored index, after checking the index against the terrain."""
    try:
        case = _case_of(terrain)
        if not (suits_overlay(case) if isinstance(index, Overlay) else suits_corner_graph(case.terrain)):
            raise ValueError("a grid of this kind has none")
        if isinstance(index, Overlay):
            return PreparedEngine(terrain, index, restored_searchers(case, index))
        bits = bits_of(terrain)
        if not np.array_equal(np.sort(index.cells), corner_cells(bits, terrain.shape)):
            raise ValueError("its nodes are not the corners of these walls")
        return PreparedEngine(terrain, index, index.searchers(numbered_corners(terrain, bits, index.cells)))
    except ValueError as error:
        raise FormatError(f"the index is inconsistent: {error}; prepare the grid again") from None
