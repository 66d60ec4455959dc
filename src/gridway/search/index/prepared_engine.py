"""An engine whose queries between two cells are answered by an index, and the choice of that index."""

from typing import TypeAlias

import numpy as np

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.searcher import SearcherPool
from gridway.base.errors import FormatError
from gridway.model.terrain import Terrain
from gridway.search.choice import Case
from gridway.search.engine import Engine
from gridway.search.index.corner_graph import CornerGraph, Report, allowance, bits_of, corner_graph, numbered_corners
from gridway.search.index.hierarchy import Hierarchy, build_hierarchy
from gridway.search.index.landmarks import Landmarks, build_landmarks
from gridway.search.views.bit_planes import CornerBits, corner_cells

Index: TypeAlias = Hierarchy | Landmarks

# A graph with more independent loops takes ten times as long to contract as to give landmarks, or never fits.
MOST_LOOPS_A_CELL = 1 / 3
# Where each corner sees many others, that comes sooner.
MANY_EDGES_A_NODE = 6


class PreparedEngine(Engine):
    """The index belongs to this very terrain. Every edit makes a new terrain, with a plain engine."""

    def __init__(self, terrain: Terrain, index: Index, bits: CornerBits) -> None:
        super().__init__(terrain)
        self.index = index
        self._pools["pair"] = SearcherPool(
            index.searchers(numbered_corners(terrain, bits, index.cells)), terrain.cheapest_step, self.cells
        )

    @property
    def pairs_a_field(self) -> int:
        return 16 + self.terrain.walls.size // 1000


def prepared(engine: Engine, report: Report) -> Engine:
    """The engine with an index, or as it is where none would pay."""
    terrain = engine.terrain
    if engine.index is None and Case(terrain, "pair", CellStore(terrain.walls, terrain.costs)).suits_bits:
        bits = bits_of(terrain)
        graph = corner_graph(terrain, bits)
        if graph is not None and (index := _best_index(terrain, graph, report)) is not None:
            engine = PreparedEngine(terrain, index, bits)
    report(1.0)
    return engine


def _best_index(terrain: Terrain, graph: CornerGraph, report: Report) -> Index | None:
    nodes, edges = len(graph.cells), len(graph.ends)
    is_tangled = edges - nodes > allowance(terrain, MOST_LOOPS_A_CELL) / (2 if edges > MANY_EDGES_A_NODE * nodes else 1)
    if terrain.moves.cuts_corners:
        # With four moves, the plain search of such a map is faster than either index.
        return None if is_tangled else build_hierarchy(terrain, graph, report)
    if is_tangled:
        return build_landmarks(terrain, graph, report)
    hierarchy = build_hierarchy(terrain, graph, lambda share: report(0.9 * share))
    return hierarchy or build_landmarks(terrain, graph, lambda share: report(0.9 + 0.1 * share))


def restored(terrain: Terrain, index: Index) -> PreparedEngine:
    """The engine for an index that has been stored, and so must be checked against the terrain."""
    try:
        if not Case(terrain, "pair", CellStore(terrain.walls, terrain.costs)).suits_bits:
            raise ValueError("a grid of this kind has none")
        bits = bits_of(terrain)
        if not np.array_equal(np.sort(index.cells), corner_cells(bits, terrain.shape)):
            raise ValueError("its nodes are not the corners of these walls")
        return PreparedEngine(terrain, index, bits)
    except ValueError as error:
        raise FormatError(f"the index is inconsistent: {error}; prepare the grid again") from None
