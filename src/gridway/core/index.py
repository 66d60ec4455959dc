"""Building the index of a prepared grid: a graph of corners, contracted to a core whose nodes have hub labels."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gridway._kernels.contraction import Contraction
from gridway._kernels.labelling import Labelling
from gridway._kernels.sight import Sight
from gridway.core.bitmaps import Words, corner_cells
from gridway.core.kernels import FOUR_WAYS, TINIEST_UNIT
from gridway.core.numbers import Floats, Indices
from gridway.core.terrain import Terrain

Report = Callable[[float], object]

# The kernels' stand-in for the square root of 2.
DIAGONAL = 759250125 / 2**29
# Labels answer faster than a search upward but take more room, so the core is as large as they can afford.
CELLS_A_CORE_NODE = 64
# A map that needs more than these gets no index, which keeps one within 200 bytes a cell.
MOST_EDGES_A_CELL = 3
MOST_ENTRIES_A_CELL = 5.5
SMALL_GRID_ALLOWANCE = 2**10
MOST_ITEMS = 2**30
PROGRESS_STEPS = 32


class Index(NamedTuple):
    """Nodes are corners, from the most important. The first `core` of them are hubs, and the rest were contracted."""

    core: int
    cells: Indices  # By node.
    ends: Indices  # By edge, two nodes: first the plain edges, then the shortcuts.
    halves: Indices  # By shortcut, the edge from each of its ends to the node between them.
    counts: Indices  # By node, how many edges it lists.
    listed: Indices  # A hub lists the tree of nodes that it labels, outward. Any other node lists its arcs upward.


def can_index(terrain: Terrain) -> bool:
    moves, (cheapest, dearest) = terrain.moves, terrain.cost_range
    is_four_way = set(moves.offsets) == FOUR_WAYS and len(set(moves.lengths)) == 1
    is_even = cheapest == dearest and cheapest * min(moves.lengths) > TINIEST_UNIT and terrain.move_costs is None
    return is_even and terrain.is_regular and moves.ndim == 2 and (is_four_way or moves.name == "octile")


def numbered(cells: Indices, terrain: Terrain) -> Indices:
    """The node at each cell that has one."""
    node_at = np.zeros(terrain.walls.size, np.int32)
    node_at[cells] = np.arange(len(cells))
    return node_at


def build_index(terrain: Terrain, planes: Words, report: Report) -> Index | None:
    """The index, or None if it would be too large. `report` is told the share of the work that is done."""
    allowance = terrain.walls.size + SMALL_GRID_ALLOWANCE
    most_edges, most_entries = (
        min(int(most * allowance), MOST_ITEMS) for most in (MOST_EDGES_A_CELL, MOST_ENTRIES_A_CELL)
    )
    cells = corner_cells(planes, terrain.shape)
    sight = Sight(planes, terrain.shape, numbered(cells, terrain), terrain.moves.name == "octile")
    if (ends := sight.edges(cells, most_edges)) is None:
        return None

    graph = Contraction(len(cells), ends, _lengths(terrain, cells, ends))
    core_size = min(len(cells), terrain.walls.size // CELLS_A_CORE_NODE)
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
    return Index(
        core=len(core),
        cells=cells[order],
        ends=np.argsort(order).astype(np.int32)[np.concatenate([ends, shortcuts[:, :2]])],
        halves=shortcuts[:, 2:].copy(),
        counts=np.concatenate([tree_sizes, arc_counts]),
        listed=np.concatenate([tree_edges, upward]),
    )


def _lengths(terrain: Terrain, cells: Indices, ends: Indices) -> Floats:
    rows, cols = (np.abs(axis[ends[:, 0]] - axis[ends[:, 1]]) for axis in np.divmod(cells, terrain.shape[1]))
    saving = 2 - DIAGONAL if terrain.moves.name == "octile" else 0.0
    return np.asarray(rows + cols - saving * np.minimum(rows, cols), np.float64)


def _hub_trees(
    core: Indices, counts: Indices, ends: Indices, edges: Indices, weights: Floats, most_entries: int, report: Report
) -> tuple[Indices, Indices, Indices] | None:
    """As Labelling.trees for the core and its arcs, in the whole graph's numbers."""
    pairs = np.column_stack([np.repeat(np.arange(len(core)), counts), np.searchsorted(core, ends)])
    once = pairs[:, 0] < pairs[:, 1]
    graph = Labelling(len(core), pairs[once].astype(np.int32), weights[once])
    while graph.hubs < len(core):
        # The first hubs take the longest.
        report(0.5 + math.log1p(graph.hubs) / math.log1p(len(core)) / 2)
        graph.add_hubs(min(graph.entries + 2**16, most_entries + 1))
        if graph.entries > most_entries:
            return None
    order, sizes, tree_edges = graph.trees()
    return core[order], sizes, edges[once][tree_edges]
