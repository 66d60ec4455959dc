"""The index for scattered walls, where many tied routes make a hierarchy too large: distances from landmarks."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from gridway._kernels.common.searcher import Searcher
from gridway._kernels.index.corners.corner_sight import CornerSight
from gridway._kernels.index.landmarks.landmark_distances import LandmarkDistances, are_consistent
from gridway._kernels.index.landmarks.landmark_query import LandmarkQuery
from gridway.base.arrays import Floats, Indices
from gridway.model.terrain import Terrain
from gridway.search.index.corner_graph import CornerGraph, Corners, Report, allowance

MAX_LANDMARKS = 32
# With the limit on edges, this keeps the index within 200 bytes per cell.
MAX_DISTANCES_PER_CELL = 11
TILE = 8


class Landmarks(NamedTuple):
    cells: Indices  # By node.
    ends: Indices  # By edge, two nodes.
    distances: Floats  # By landmark and node. Each connected part of the graph has landmarks of its own.

    def searchers(self, corners: Corners) -> Callable[[], Searcher]:
        """Return a factory of searchers.

        Raise ValueError unless the edges are open and the distances are consistent.
        """
        lengths = CornerSight(*corners).lengths(self.cells, self.ends)
        if not (1 <= len(self.distances) <= MAX_LANDMARKS and are_consistent(self.distances, self.ends, lengths)):
            raise ValueError("its distances do not fit its edges")
        network = LandmarkDistances(len(self.cells), self.ends, lengths)
        return partial(LandmarkQuery, *corners, self, network.firsts, network.targets, network.parts)


def build_landmarks(terrain: Terrain, graph: CornerGraph, report: Report) -> Landmarks:
    graph = _in_tiles(graph, terrain.shape[1])
    nodes = len(graph.cells)
    count = max(1, min(MAX_LANDMARKS, allowance(terrain, MAX_DISTANCES_PER_CELL) // max(nodes, 1)))
    network = LandmarkDistances(nodes, graph.ends, graph.lengths)
    landmarks, sectors = outermost(graph.cells, terrain.shape[1], network.parts, count)
    distances = np.empty((count, nodes))
    for sector in range(count):
        report(sector / count)
        distances[sector] = network.distances_from(landmarks[sectors == sector])
    return Landmarks(graph.cells, graph.ends, distances)


def _in_tiles(graph: CornerGraph, width: int) -> CornerGraph:
    """Return the graph numbered tile by tile, so that neighbours lie together in memory."""
    rows, cols = np.divmod(graph.cells, width)
    order = np.lexsort((cols // TILE, rows // TILE))
    return CornerGraph(graph.cells[order], np.argsort(order).astype(np.int32)[graph.ends], graph.lengths)


def outermost(cells: Indices, width: int, parts: Indices, count: int) -> tuple[Indices, Indices]:
    """Cut each component into sectors around its centre. Return the farthest node in each, and that sector's number."""
    sizes = np.bincount(parts)[parts]
    down, right = (axis - np.bincount(parts, axis)[parts] / sizes for axis in np.divmod(cells, width))
    sectors = np.round(np.arctan2(down, right) * count / math.tau).astype(np.int32) % count
    farthest_first = np.argsort(-np.hypot(down, right), kind="stable")
    _, firsts = np.unique((parts.astype(np.int64) * count + sectors)[farthest_first], return_index=True)
    return farthest_first[firsts].astype(np.int32), sectors[farthest_first[firsts]]
