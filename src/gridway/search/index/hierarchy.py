"""The index for most maps: the corner graph, contracted to a core whose nodes have hub labels."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gridway._kernels.common.searcher import Searcher
from gridway._kernels.index.corners.corner_sight import CornerSight
from gridway._kernels.index.hubs.contraction import Contraction
from gridway._kernels.index.hubs.hub_assembly import HubAssembly
from gridway._kernels.index.hubs.hub_gates import HubGates
from gridway._kernels.index.hubs.hub_labelling import HubLabelling
from gridway._kernels.index.hubs.hub_query import HubQuery
from gridway.base.arrays import Floats, Indices
from gridway.model.terrain import Terrain
from gridway.search.index.corner_graph import MAX_EDGES_PER_CELL, CornerGraph, Corners, Report, allowance

# Labels answer faster than an upward search but take more memory, so the core is as large as memory allows.
CELLS_PER_CORE_NODE = 64
# Labelling time is nearly quadratic in the size of the core, while contraction is close to linear.
LARGEST_CORE = 2**14
# With the limit on edges, this keeps the index within 200 bytes per cell.
MAX_ENTRIES_PER_CELL = 5
# Lists of gates save a query its climb to the core, and at this rate add about a fifth to the memory.
GATES_PER_ENTRY = 0.42
PROGRESS_STEPS = 32


class Hierarchy(NamedTuple):
    """Nodes are corners, from the most important. The first `core` of them are hubs, and the rest were contracted."""

    core: int
    cells: Indices  # By node.
    ends: Indices  # By edge, two nodes: first the plain edges, then the shortcuts.
    halves: Indices  # By shortcut, the edge from each of its ends to the node between them.
    counts: Indices  # By node, how many edges it lists.
    listed: Indices  # A hub lists the tree of nodes that it labels, outward. Any other node lists its arcs upward.

    def searchers(self, corners: Corners) -> Callable[[], Searcher]:
        """Return a factory of searchers. Raise ValueError unless the parts fit each other and the walls."""
        if self.core > len(self.cells) or len(self.halves) > len(self.ends):
            raise ValueError("its parts differ in size")
        if self.counts.min(initial=0) < 0 or self.counts.sum(dtype=np.int64) != len(self.listed):
            raise ValueError("its counts do not add up")
        lengths = CornerSight(*corners).lengths(self.cells, self.ends[: len(self.ends) - len(self.halves)])
        most_gates = int(GATES_PER_ENTRY * len(self.listed)) + len(self.cells) - self.core
        return partial(HubQuery, *corners, HubGates(HubAssembly(self, lengths, corners.shape), most_gates))


def build_hierarchy(terrain: Terrain, corners: CornerGraph, report: Report) -> Hierarchy | None:
    """Return the index, or None if it would be too large."""
    most_edges, most_entries = allowance(terrain, MAX_EDGES_PER_CELL), allowance(terrain, MAX_ENTRIES_PER_CELL)
    cells, ends, lengths = corners
    graph = Contraction(len(cells), ends, lengths)
    core_size = min(len(cells), terrain.walls.size // CELLS_PER_CORE_NODE, LARGEST_CORE)
    for share in np.linspace(0, 1, PROGRESS_STEPS).tolist():
        report(share / 2)
        # The last nodes take the longest.
        graph.reduce_to(round(core_size + (len(cells) - core_size) * (1 - share) ** 3), most_edges)
    removed, shortcuts = graph.removed()
    core, lower = np.setdiff1d(np.arange(len(cells), dtype=np.int32), removed), removed[::-1].copy()
    core_arcs, (arc_counts, _, upward, _) = graph.arcs_of(core), graph.arcs_of(lower)
    del graph

    if (trees := _hub_trees(core, *core_arcs, most_entries - len(upward), report)) is None:
        return None
    hubs, tree_sizes, tree_edges = trees
    order = np.concatenate([hubs, lower])
    return Hierarchy(
        core=len(core),
        cells=cells[order],
        ends=np.argsort(order).astype(np.int32)[np.concatenate([ends, shortcuts[:, :2]])],
        halves=shortcuts[:, 2:].copy(),
        counts=np.concatenate([tree_sizes, arc_counts]),
        listed=np.concatenate([tree_edges, upward]),
    )


def _hub_trees(
    core: Indices, counts: Indices, ends: Indices, edges: Indices, weights: Floats, most_entries: int, report: Report
) -> tuple[Indices, Indices, Indices] | None:
    """As HubLabelling.trees for the core and its arcs, in the whole graph's numbers."""
    pairs = np.column_stack([np.repeat(np.arange(len(core)), counts), np.searchsorted(core, ends)])
    once = pairs[:, 0] < pairs[:, 1]
    graph = HubLabelling(len(core), pairs[once].astype(np.int32), weights[once])
    while graph.hubs < len(core):
        # The first hubs take the longest.
        report(0.5 + math.log1p(graph.hubs) / math.log1p(len(core)) / 2)
        graph.add_hubs(min(graph.entries + 2**16, most_entries + 1))
        if graph.entries > most_entries:
            return None
    order, sizes, tree_edges = graph.trees()
    return core[order], sizes, edges[once][tree_edges]
