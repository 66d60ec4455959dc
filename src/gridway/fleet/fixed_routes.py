"""Fixed routes, indexed for the two searches that avoid them: a bit-parallel wavefront, and SIPP."""

import math
import threading
from contextlib import suppress

import numpy as np

from gridway._kernels.errors import TooManyStatesError
from gridway._kernels.fleet.distances import distances_to
from gridway._kernels.fleet.sipp import Sipp
from gridway._kernels.fleet.wavefront import Wavefront
from gridway.base.arrays import Indices, Ints
from gridway.base.cached import cached_property
from gridway.fleet.graph import FleetGraph
from gridway.fleet.problem import FAR, margin_for
from gridway.fleet.steps import anchors_and_spans
from gridway.model.terrain import Terrain

# The wavefront is ten times as fast as SIPP in a crowd, but its time and memory grow with cells times ticks.
MAX_MASK_WORDS = 2**22
MAX_WAVE_WORDS = 2**21


class FixedRoutes:
    """Routes of flat indices, on one graph. They may collide with one another, jump, and cross its walls."""

    def __init__(self, terrain: Terrain, graph: FleetGraph, routes: list[Indices]) -> None:
        self.graph = graph
        self._lock = threading.Lock()
        self._visits = _visits(terrain, graph, routes) if routes else np.empty((0, 4), np.int32)
        # By node: the first tick after which no fixed route visits it.
        self._free_from = np.zeros(graph.node_count, np.int32)
        stays = self._visits[self._visits[:, 0] < graph.node_count]
        np.maximum.at(self._free_from, stays[:, 0], stays[:, 2] + 1)
        self._wavefront = _wavefront(graph, self._visits, max(map(len, routes), default=1))

    def route(self, start: int, goal: int, ticks: int, avoided: Indices, closed: Indices) -> Indices | Ints | None:
        """Return the flat indices of the quickest route from start to goal, if it takes at most `ticks` ticks.

        It enters none of the open cells in `avoided`, and takes no step in `closed`, which has rows of node and move.
        """
        graph, nodes = self.graph, self.graph.nodes
        with self._lock:
            if self._wavefront is not None:
                with suppress(TooManyStatesError):
                    return self._wavefront.route(start, goal, self._free_from[nodes[goal]], ticks, avoided, closed)
            starts, goals = nodes[start : start + 1], nodes[goal : goal + 1]
            to_goal = distances_to(graph, starts, goals, margin_for(graph), nodes[avoided], math.inf)
            route = self._sipp.route(nodes[start], nodes[goal], to_goal[0], ticks, closed)
            return None if route is None else graph.indices.take(route)

    @cached_property
    def _sipp(self) -> Sipp:
        # Merged visits do not record their agents, so swap conflicts must be found by midpoints.
        sipp = Sipp(self.graph, True)
        sipp.reserve(self._visits)
        return sipp


def _wavefront(graph: FleetGraph, visits: Indices, last_tick: int) -> Wavefront | None:
    """Return a wavefront search, or None if it would be too large. No fixed route moves after `last_tick`."""
    words, shifts = len(graph.nodes) // 64 + 1, np.unique(graph.forward[graph.forward != 0])
    if (last_tick + 1) * (len(shifts) + 1) * words > MAX_MASK_WORDS:
        return None
    wavefront = Wavefront(graph, shifts, words, last_tick, min(last_tick + graph.node_count, MAX_WAVE_WORDS // words))
    wavefront.allow(visits)
    return wavefront


def _visits(terrain: Terrain, graph: FleetGraph, routes: list[Indices]) -> Indices:
    """Rows for `Sipp.reserve`: the stays on open cells, and the crossings of the graph's midpoints."""
    cells = np.concatenate(routes)
    ticks = np.concatenate([np.arange(len(route)) for route in routes])
    arrivals = np.flatnonzero((ticks == 0) | (cells != np.roll(cells, 1)))
    cells, firsts = cells[arrivals], ticks[arrivals]
    lasts = np.where(np.roll(firsts, -1) == 0, FAR, np.roll(firsts, -1) - 1)
    stays = np.column_stack([graph.open_nodes(cells), firsts, lasts])

    steps = np.flatnonzero(firsts)
    corners, spans = anchors_and_spans(terrain, cells[steps - 1], cells[steps])
    anchors, span_numbers = graph.nodes[corners], np.searchsorted(graph.spans, spans)
    midpoints = anchors * len(graph.spans) + span_numbers
    crossings = np.column_stack([graph.node_count + midpoints, firsts[steps], firsts[steps]])
    is_known = (anchors >= 0) & (np.append(graph.spans, [0])[span_numbers] == spans)
    return _merged(np.concatenate([stays[stays[:, 0] >= 0], crossings[is_known]]))


def _merged(visits: Ints) -> Indices:
    """Rows of place, first tick and last tick, merged where they overlap or touch, with a column for the agent."""
    # Laying the places' timelines end to end lets a single running maximum merge them all.
    span = 2 * FAR
    firsts, lasts = (visits[:, 0] * span + visits[:, 1:].T)[:, np.lexsort((visits[:, 1], visits[:, 0]))]
    lasts = np.maximum.accumulate(lasts)
    is_new = firsts > np.append(-2, lasts)[:-1] + 1
    firsts, lasts = firsts[is_new], lasts[np.roll(is_new, -1)]
    return np.column_stack([firsts // span, firsts % span, lasts % span, np.zeros_like(firsts)]).astype(np.int32)
